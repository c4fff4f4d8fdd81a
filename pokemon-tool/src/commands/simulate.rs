//! The `simulate` subcommand.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use anyhow::ensure;
use clap::{Args, Subcommand, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use pokemon_lib::{
    analysis::simulation::{BattleStatistics, SimulationMonitor, Simulator, create_typical_creature},
    content::{Content, SpeciesId, TrainerId, model::AiSkill, tag},
    rules::Creature,
};
use serde_json::{Value, json};

use super::save;
use crate::{
    output,
    output::{CommandStatus, OutputFormat, escape_control_characters},
    pack,
    pack::PackOption,
};

/// Plays many battles, for balance or for speed. Results depend on the seed, and not on the threads
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool simulate matchups --level 50")]
pub struct SimulateCommand {
    #[command(subcommand)]
    kind: SimulationKind,
    /// How many battles to play at once [default: one for each core]
    #[arg(long, global = true, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The same seed gives the same results
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// How to print the results
    #[arg(long, global = true, value_enum, default_value_t)]
    format: OutputFormat,
}

#[derive(Subcommand)]
enum SimulationKind {
    /// Six against six at level 50: random species, moves and held items, and random legal choices
    #[command(after_help = "Example:\n  pokemon-tool simulate random --battles 100000 --threads 1")]
    Random {
        /// In all
        #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
        battles: u64,
    },
    /// Every species against every other, one against one
    #[command(after_help = "Example:\n  pokemon-tool simulate matchups --level 50 --final-forms")]
    Matchups {
        /// Of every creature
        #[arg(long, default_value_t = 50, value_parser = value_parser!(u8).range(1..=100))]
        level: u8,
        /// For each pair
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
        battles: u32,
        /// Leaves out species that evolve
        #[arg(long)]
        final_forms: bool,
        /// How well both sides are played
        #[arg(long, value_enum, default_value_t = SkillOption::Greedy)]
        skill: SkillOption,
    },
    /// A trainer against a save's party or, without one, against each species alone
    #[command(after_help = "Example:\n  pokemon-tool simulate trainer rival_1 --save slot1.json")]
    Trainer {
        /// The trainer
        id: String,
        /// A save whose party, healed, is the challenger
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
        /// Of each species [default: that of the trainer's strongest]
        #[arg(long, conflicts_with = "save", value_parser = value_parser!(u8).range(1..=100))]
        level: Option<u8>,
        /// For each party
        #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
        battles: u32,
        /// How well the party is played
        #[arg(long, value_enum, default_value_t = SkillOption::Greedy)]
        skill: SkillOption,
    },
    /// Each level of computer player against the one below, on random teams
    #[command(after_help = "Example:\n  pokemon-tool simulate skills --battles 2000")]
    Skills {
        /// For each pair
        #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
        battles: u32,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum SkillOption {
    Random,
    Greedy,
    Lookahead,
}

impl From<SkillOption> for AiSkill {
    fn from(level: SkillOption) -> Self {
        [Self::Random, Self::Greedy, Self::Lookahead][level as usize]
    }
}

/// One row of the results table.
struct ResultRow {
    name: String,
    tally: BattleStatistics,
    /// The results against each other row. Only `matchups` fills it.
    matchups: Vec<(String, BattleStatistics)>,
}

impl ResultRow {
    fn new(name: impl Into<String>, tally: BattleStatistics) -> Self {
        Self { name: name.into(), tally, matchups: Vec::new() }
    }
}

impl SimulateCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let content = pack_option.load_content()?;
        let watch = SimulationMonitor::default();
        let progress_bar = ProgressBar::no_length();
        ensure!(!content.ids::<tag::Species>().is_empty(), "the pack has no species");
        progress_bar.set_style(ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} battles, {eta} left")?);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let simulator = Simulator { content: &content, seed: self.seed, monitor: &watch };
        let (done_sender, done_receiver) = mpsc::channel::<()>();
        let (rows, seconds) = std::thread::scope(|scope| {
            let (progress_bar, watch) = (&progress_bar, &watch);
            scope.spawn(move || {
                while done_receiver.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                    progress_bar.set_position(watch.battle_count());
                }
                progress_bar.finish_and_clear();
            });
            let _done_sender = done_sender;
            let start = Instant::now();
            (pool.install(|| self.kind.run_battles(simulator, progress_bar)), start.elapsed().as_secs_f64())
        });
        self.print_report(rows?, seconds)?;
        Ok(CommandStatus::Success)
    }

    fn print_report(&self, mut rows: Vec<ResultRow>, seconds: f64) -> std::io::Result<()> {
        let BattleStatistics { battles, turns, .. } = rows.iter().map(|row| row.tally).sum();
        rows.sort_by(|a, b| b.tally.win_rate().total_cmp(&a.tally.win_rate()));
        if self.format == OutputFormat::Json {
            let to_json = |ResultRow { name, tally, matchups }: &ResultRow| {
                let matchups: Value = matchups.iter().map(|(name, tally)| (name, tally.win_rate())).collect();
                json!({ "name": name, "win_rate": tally.win_rate(), "margin": tally.margin_of_error(), "tally": tally, "against": matchups })
            };
            let rows: Value = rows.iter().map(to_json).collect();
            return output::print_json(
                &json!({ "battles": battles, "turns": turns, "seconds": seconds, "rows": rows }),
            );
        }
        let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
        for ResultRow { name, tally, matchups } in &rows {
            let mut line = format!(
                "{name:width$}  wins {:5.1}% ± {:4.1}  {:5.1} turns",
                tally.win_rate() * 100.0,
                tally.margin_of_error() * 100.0,
                tally.turns_per_battle()
            );
            let compare_win_rates = |a: &&(String, BattleStatistics), b: &&(String, BattleStatistics)| {
                a.1.win_rate().total_cmp(&b.1.win_rate())
            };
            if let Some(((best, _), (worst, _))) =
                matchups.iter().max_by(compare_win_rates).zip(matchups.iter().min_by(compare_win_rates))
            {
                line += &format!("  best against {best:width$}  worst against {worst}");
            }
            output::print_line(escape_control_characters(&line))?;
        }
        output::print_line(format_args!(
            "{battles} battles, {turns} turns in {seconds:.3} s: {:.0} turns a second",
            turns as f64 / seconds
        ))
    }
}

impl SimulationKind {
    fn run_battles(&self, simulator: Simulator, progress_bar: &ProgressBar) -> anyhow::Result<Vec<ResultRow>> {
        let content = simulator.content;
        let name = |species: SpeciesId| content.get_reference(species).name().to_string();
        Ok(match *self {
            Self::Random { battles } => {
                progress_bar.set_length(battles);
                vec![ResultRow::new("first side", simulator.simulate_random_battles(battles))]
            }
            Self::Skills { battles } => {
                progress_bar.set_length(2 * u64::from(battles));
                let pairs = [[AiSkill::Greedy, AiSkill::Random], [AiSkill::Lookahead, AiSkill::Greedy]];
                pairs
                    .map(|pair| {
                        ResultRow::new(
                            format!("{:?} against {:?}", pair[0], pair[1]),
                            simulator.simulate_skills(pair, battles.into()),
                        )
                    })
                    .into()
            }
            Self::Matchups { level, battles, final_forms, skill } => {
                let species: Vec<SpeciesId> = content
                    .ids()
                    .iter()
                    .copied()
                    .filter(|&id: &SpeciesId| !final_forms || content[id].evolutions.is_empty())
                    .collect();
                progress_bar.set_length((species.len() * species.len().saturating_sub(1)) as u64 * u64::from(battles));
                let simulate_species = |&species_id: &SpeciesId| {
                    let others: Vec<SpeciesId> = species.iter().copied().filter(|&other| other != species_id).collect();
                    let tallies = simulator.simulate_matchups(species_id, &others, level, skill.into(), battles.into());
                    ResultRow {
                        name: name(species_id),
                        tally: tallies.iter().copied().sum(),
                        matchups: others.into_iter().map(name).zip(tallies).collect(),
                    }
                };
                species.iter().map(simulate_species).collect()
            }
            Self::Trainer { ref id, ref save, level, battles, skill } => {
                let trainer = pack::resolve_id(content, id)?;
                let parties = create_challenger_parties(content, trainer, save.as_deref(), level)?;
                progress_bar.set_length(parties.len() as u64 * u64::from(battles));
                parties
                    .into_iter()
                    .map(|(name, party)| {
                        ResultRow::new(name, simulator.simulate_trainer(trainer, &party, skill.into(), battles.into()))
                    })
                    .collect()
            }
        })
    }
}

/// The healed parties that challenge `trainer`, each with its name.
fn create_challenger_parties(
    content: &Content,
    trainer: TrainerId,
    save: Option<&Path>,
    level: Option<u8>,
) -> anyhow::Result<Vec<(String, Vec<Creature>)>> {
    if let Some(file) = save {
        let mut progress = save::load_progress(file, content)?;
        progress.link(content);
        progress.heal_party(content);
        ensure!(progress.can_fight(), "{}: the party has no creature that can fight", file.display());
        return Ok(vec![(progress.name, progress.party)]);
    }
    let level = level.or(content[trainer].team.iter().map(|member| member.level).max()).unwrap_or(1);
    let create_solo_party = |&species: &SpeciesId| {
        (
            format!("{} at level {level}", content.get_reference(species).name()),
            vec![create_typical_creature(content, species, level)],
        )
    };
    Ok(content.ids().iter().map(create_solo_party).collect())
}
