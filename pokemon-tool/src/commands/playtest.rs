//! The `playtest` subcommand.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use anyhow::anyhow;
use clap::Args;
use pokemon_lib::{
    analysis::bot::{BossFight, BossSummary, Bot, Choices, PlaytestRun, monkey},
    content::{Content, io::files},
    engine::TICKS_PER_SECOND,
};

use crate::{
    output::{self, CommandStatus, OutputFormat, escape_control_characters},
    overwrite::OverwriteOption,
    pack::PackOption,
};

/// Has a bot play from New game to the credits, and reports on each boss
#[derive(Args)]
#[command(after_help = "Examples:\n  pokemon-tool playtest --runs 20\n  pokemon-tool playtest --monkey 1000000")]
pub struct PlaytestCommand {
    /// The first run's seed. Each further run adds 1
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    runs: u64,
    /// The species to take as the first creature. Without it, the seeds take each in turn
    #[arg(long, value_name = "SPECIES")]
    starter: Option<String>,
    /// An answer to give the first time that it is offered. May be repeated
    #[arg(long, value_name = "TEXT")]
    answer: Vec<String>,
    /// Takes as long as a person would: reads, thinks, watches the battles and walks
    #[arg(long)]
    unhurried: bool,
    /// Never seeks battles to grow stronger, however often it is beaten
    #[arg(long)]
    no_training: bool,
    /// Where a run that fails leaves its replay and screenshot
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Presses buttons at random for this many ticks instead, from starts spread across maps and screens
    #[arg(long, value_name = "TICKS", conflicts_with_all = ["runs", "starter", "answer", "unhurried", "no_training", "out"])]
    monkey: Option<u64>,
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl PlaytestCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let content = pack_option.load_content()?;
        match self.monkey {
            Some(ticks) => self.run_monkey(&content, ticks),
            None => self.run_bot(&content),
        }
    }

    fn run_bot(&self, content: &Arc<Content>) -> anyhow::Result<CommandStatus> {
        let bot = Bot::new(content.clone())?;
        let starters: BTreeMap<_, _> =
            bot.starters().iter().map(|&id| (content.get_reference(id).name().to_string(), id)).collect();
        let find_starter = |name: &String| {
            let starter_names =
                if starters.is_empty() { "none".into() } else { Vec::from_iter(starters.keys().cloned()).join(", ") };
            starters
                .get(name)
                .copied()
                .ok_or_else(|| anyhow!("`{name}` is not a starter; the pack offers {starter_names}"))
        };
        let choices = Choices {
            starter: self.starter.as_ref().map(find_starter).transpose()?,
            answers: self.answer.clone(),
            unhurried: self.unhurried,
            never_trains: self.no_training,
        };
        let runs = bot.play_all((0..self.runs).map(|run| self.seed.wrapping_add(run)), &choices);
        for run in &runs {
            self.write_failure_files(run)?;
        }
        for answer in self.answer.iter().filter(|answer| runs.iter().all(|run| run.unused_answers.contains(answer))) {
            output::print_note(format_args!("warning: no question on the bot's way offered the answer {answer:?}"));
        }
        if self.format == OutputFormat::Json {
            output::print_json(&BTreeMap::from([("runs", &runs)]))?;
        } else {
            let mut lines =
                runs.iter().map(format_run_summary).chain(format_boss_table(&runs)).chain(format_starter_table(&runs));
            lines.try_for_each(|line| output::print_line(escape_control_characters(&line)))?;
        }
        Ok(CommandStatus::from_success(runs.iter().all(|run| run.finished)))
    }

    fn write_failure_files(&self, run: &PlaytestRun) -> anyhow::Result<()> {
        let Some(failure) = &run.failure else { return Ok(()) };
        let seed = run.seed;
        let [replay_path, screenshot_path] =
            ["txt", "png"].map(|extension| self.out.join(format!("playtest-{seed}.{extension}")));
        files::write_atomically(&replay_path, failure.replay.as_bytes())?;
        OverwriteOption::default().write_png(&screenshot_path, failure.screenshot.bitmap())?;
        let (replay_path, screenshot_path) = (replay_path.display(), screenshot_path.display());
        output::print_note(format_args!(
            "seed {seed} ended at {screenshot_path}; repeat it with `play --input {replay_path}`"
        ));
        Ok(())
    }

    fn run_monkey(&self, content: &Arc<Content>, ticks: u64) -> anyhow::Result<CommandStatus> {
        let report = monkey::run_monkey_test(content, self.seed, ticks);
        if self.format == OutputFormat::Json {
            output::print_json(&report)?;
        } else {
            let screens: Vec<&str> = report.screens.keys().copied().collect();
            output::print_line(format_args!(
                "{} ticks from {} starts, on these screens: {}",
                report.ticks,
                report.starts,
                screens.join(", ")
            ))?;
            for (start, screens) in &report.stuck {
                output::print_line(format_args!("start {start} could not leave: {}", screens.join(" > ")))?;
            }
        }
        Ok(CommandStatus::from_success(report.stuck.is_empty()))
    }
}

fn format_run_summary(run: &PlaytestRun) -> String {
    let starter = run.starter.as_ref().map_or_else(String::new, |starter| format!(" with {starter}"));
    let end = run.failure.as_ref().map_or_else(|| "finished".into(), |failure| format!("GAVE UP: {}", failure.reason));
    format!(
        "seed {}{starter}: {end}; {} played, {} battles ({} to train), {} blackouts",
        run.seed,
        format_duration(run.ticks),
        run.battles,
        run.training_battles,
        run.blackouts
    )
}

/// For each boss, the means over the runs that reached it, and each starter's first-try win rate.
fn format_boss_table(runs: &[PlaytestRun]) -> Vec<String> {
    let starters = group_by_starter(runs);
    let starters = starters.iter().filter(|_| starters.len() > 1);
    let format_row = |boss: BossSummary| {
        let is_this_boss = |fight: &&BossFight| fight.trainer == boss.trainer;
        let cells = [
            boss.trainer.to_string(),
            boss.run_count.to_string(),
            boss.level.to_string(),
            format_decimal(Some(boss.party_max_level)),
            format_decimal(Some(boss.party_mean_level)),
            format_decimal(compute_mean(
                iter_boss_fights(runs).filter(is_this_boss).flat_map(|fight| &fight.turns_on_the_way).copied(),
            )),
            format_duration(boss.ticks),
            format_decimal(Some(boss.mean_tries)),
            boss.max_tries.to_string(),
            format!("{:.0}%", 100.0 * boss.first_try_win_rate),
        ];
        let first_try_rates = starters
            .clone()
            .map(|(_, runs)| format_first_try_rate(iter_boss_fights(runs.iter().copied()).filter(is_this_boss)));
        cells.into_iter().chain(first_try_rates).collect()
    };
    let headings =
        ["boss", "runs", "level", "party best", "party mean", "turns", "played", "tries", "most", "first try"];
    format_table(
        headings.into_iter().chain(starters.clone().map(|(&name, _)| name)),
        BossSummary::from_runs(runs).into_iter().map(format_row),
    )
}

/// For each starter, the means over its runs.
fn format_starter_table(runs: &[PlaytestRun]) -> Vec<String> {
    let format_row = |(starter, runs): (&str, Vec<&PlaytestRun>)| {
        let format_mean =
            |value: fn(&PlaytestRun) -> u32| format_decimal(compute_mean(runs.iter().copied().map(value)));
        vec![
            starter.to_owned(),
            runs.len().to_string(),
            runs.iter().filter(|run| run.finished).count().to_string(),
            format_first_try_rate(iter_boss_fights(runs.iter().copied())),
            format_mean(|run| run.blackouts),
            format_mean(|run| run.battles),
            format_mean(|run| run.training_battles),
            runs.iter().filter(|run| run.training_battles > 0).count().to_string(),
            format_duration(runs.iter().map(|run| run.ticks).sum::<u64>() / runs.len() as u64),
        ]
    };
    let headings =
        ["starter", "runs", "finished", "first try", "blackouts", "battles", "to train", "runs that trained", "played"];
    format_table(headings, group_by_starter(runs).into_iter().filter(|_| runs.len() > 1).map(format_row))
}

fn group_by_starter(runs: &[PlaytestRun]) -> BTreeMap<&str, Vec<&PlaytestRun>> {
    let mut groups: BTreeMap<&str, Vec<&PlaytestRun>> = BTreeMap::new();
    for run in runs {
        groups.entry(run.starter.as_deref().unwrap_or("none")).or_default().push(run);
    }
    groups
}

fn iter_boss_fights<'a>(runs: impl IntoIterator<Item = &'a PlaytestRun>) -> impl Iterator<Item = &'a BossFight> {
    runs.into_iter().flat_map(|run| &run.bosses)
}

fn format_first_try_rate<'a>(fights: impl Iterator<Item = &'a BossFight>) -> String {
    let rate = compute_mean(fights.map(|fight| fight.won && fight.tries == 1));
    rate.map_or_else(|| "-".into(), |rate| format!("{:.0}%", 100.0 * rate))
}

fn compute_mean(values: impl Iterator<Item = impl Into<f64>>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value.into()));
    (count > 0.0).then(|| sum / count)
}

fn format_decimal(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.1}"))
}

/// A blank line, then `headings` and `rows` aligned in columns. Empty if there are no rows.
fn format_table<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Vec<String> {
    let rows: Vec<Vec<String>> = [headings.into_iter().map(String::from).collect()].into_iter().chain(rows).collect();
    let get_width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let format_cell = |(column, text): (usize, &String)| match column {
        0 => format!("{text:0$}", get_width(0)),
        _ => format!("  {text:>0$}", get_width(column)),
    };
    let lines = rows.iter().map(|row| row.iter().enumerate().map(format_cell).collect());
    [String::new()].into_iter().chain(lines).filter(|_| rows.len() > 1).collect()
}

fn format_duration(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
