//! Win rates for a species or against a trainer, simulated again after each edit.

use std::ops::RangeInclusive;

use eframe::egui::{ProgressBar, Ui};
use pokemon_lib::{
    analysis::simulation::{BattleStatistics, SimulationMonitor, Simulator},
    content::{
        Content, Kind, SpeciesId, TrainerId,
        model::{AiSkill, OpponentSpec},
    },
    rules::Creature,
};

use super::saves::{self, SaveSources};
use crate::editor::{
    jobs::background_query::BackgroundQuery,
    state::{action::Action, panel_context::PanelContext, playtest},
    widgets::{theme, thumbnail},
};

/// The number of battles simulated for each pair of species.
pub const BATTLES_PER_MATCHUP: u64 = 200;
const TRAINER_BATTLES: u64 = 1000;
const BALANCED_WIN_RATES: RangeInclusive<f64> = 0.25..=0.75;
const MAX_LISTED_MATCHUPS: usize = 3;

#[derive(Default)]
pub struct BalanceView {
    matchups: BackgroundQuery<(SpeciesId, u8), Vec<(SpeciesId, BattleStatistics)>>,
    /// A species and level, and its win rate when it was first shown.
    baseline: Option<((SpeciesId, u8), f64)>,
    trainer: BackgroundQuery<(TrainerId, Vec<Creature>), BattleStatistics>,
}

impl BalanceView {
    pub fn show_species(&mut self, ui: &mut Ui, panel: &mut PanelContext, id: SpeciesId, level: u8) {
        let Some(matchups) = self.matchups.poll(ui.ctx(), panel.content, (id, level), simulate_matchups) else {
            ui.weak("Playing battles…");
            return;
        };
        if matchups.is_empty() {
            ui.weak("There is no other species to measure it against.");
            return;
        }
        let total: BattleStatistics = matchups.iter().map(|&(_, tally)| tally).sum();
        self.baseline.take_if(|(subject, _)| *subject != (id, level));
        let change = 100.0 * (total.win_rate() - self.baseline.get_or_insert(((id, level), total.win_rate())).1);
        let change = if change.abs() < 0.05 { String::new() } else { format!(", {change:+.1} since you began") };
        show_win_rate_bar(ui, total, &format!("Wins {}{change}", format_win_rate(total)));
        if !BALANCED_WIN_RATES.contains(&total.win_rate()) {
            let comparison = if total.win_rate() > 0.5 { "stronger" } else { "weaker" };
            ui.colored_label(theme::WARNING, format!("Far {comparison} than most species at level {level}"));
        }
        let listed_count = MAX_LISTED_MATCHUPS.min(matchups.len().div_ceil(2));
        let rankings = [
            ("Best against", Vec::from_iter(matchups.iter().rev().take(listed_count))),
            ("Worst against", Vec::from_iter(&matchups[..listed_count])),
        ];
        ui.columns(2, |columns| {
            for (ui, (title, entries)) in columns.iter_mut().zip(rankings) {
                ui.weak(title);
                for (other, tally) in entries {
                    ui.horizontal(|ui| {
                        ui.monospace(format!("{:>3.0}%", 100.0 * tally.win_rate()));
                        thumbnail::show_document_link(
                            ui,
                            panel,
                            Kind::Species,
                            panel.content.get_reference(*other).name(),
                        );
                    });
                }
            }
        });
    }

    /// Shows the win rate of the selected save's party against the trainer `id`, and a button that starts the battle.
    pub fn show_trainer(&mut self, ui: &mut Ui, panel: &mut PanelContext, id: TrainerId, sources: SaveSources) {
        let save = sources.0.current.as_ref().and_then(|path| sources.0.files.get(path));
        let mut progress = save.map_or_else(|| playtest::get_progress(panel.game), |save| save.file.progress.clone());
        ui.horizontal(|ui| {
            if theme::show_primary_button(ui, "Fight this now").clicked() {
                if save.is_some() {
                    panel.push_action(Action::LoadProgress(progress.clone().into()));
                }
                panel.push_action(Action::StartBattle(OpponentSpec::Trainer(panel.content.get_reference(id))));
            }
            ui.weak("with the party of");
            saves::show_source_selector(ui, panel, sources);
        });
        progress.link(panel.content);
        progress.heal_party(panel.content);
        let owner = if save.is_some() { "This save" } else { "The running game" };
        if !progress.can_fight() {
            ui.weak(format!("{owner} has no party yet, so there are no odds to show."));
            return;
        }
        let party = progress
            .party
            .iter()
            .map(|creature| format!("{} {}", panel.content[&creature.species].name, creature.level));
        let party = Vec::from_iter(party).join(", ");
        match self.trainer.poll(ui.ctx(), panel.content, (id, progress.party), simulate_trainer_battles) {
            Some(&tally) => show_win_rate_bar(ui, tally, &format!("{owner}'s party wins {}", format_win_rate(tally))),
            None => drop(ui.weak("Playing battles…")),
        }
        ui.weak(party);
    }
}

fn format_win_rate(tally: BattleStatistics) -> String {
    format!("{:.1}% ± {:.1}", 100.0 * tally.win_rate(), 100.0 * tally.margin_of_error())
}

fn show_win_rate_bar(ui: &mut Ui, tally: BattleStatistics, text: &str) {
    let is_balanced = BALANCED_WIN_RATES.contains(&tally.win_rate());
    ui.label(text);
    let bar = ProgressBar::new(tally.win_rate() as f32).desired_height(6.0);
    ui.add(bar.fill(if is_balanced { theme::SUCCESS } else { theme::WARNING }));
}

/// Returns the results of `species` against every other species, sorted by wins, ascending.
fn simulate_matchups(content: &Content, &(species, level): &(SpeciesId, u8)) -> Vec<(SpeciesId, BattleStatistics)> {
    let others: Vec<SpeciesId> = content.ids().iter().copied().filter(|&other| other != species).collect();
    let simulator = Simulator { content, seed: 0, monitor: &SimulationMonitor::default() };
    let mut results: Vec<_> = others
        .iter()
        .copied()
        .zip(simulator.simulate_matchups(species, &others, level, AiSkill::Greedy, BATTLES_PER_MATCHUP))
        .collect();
    results.sort_by_key(|(_, tally)| tally.wins);
    results
}

fn simulate_trainer_battles(content: &Content, (trainer, party): &(TrainerId, Vec<Creature>)) -> BattleStatistics {
    Simulator { content, seed: 0, monitor: &SimulationMonitor::default() }.simulate_trainer(
        *trainer,
        party,
        AiSkill::Greedy,
        TRAINER_BATTLES,
    )
}
