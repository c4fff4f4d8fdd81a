//! The bot's party levels at each boss, simulated again after each edit.

use std::sync::Arc;

use eframe::egui::{Color32, Context, Grid, ProgressBar, RichText, ScrollArea, Ui};
use egui_plot::{AxisHints, Corner, GridMark, Legend, Line, Plot, Points};
use pokemon_lib::{
    analysis::bot::{BossSummary, Bot, Choices, PlaytestRun, Unplayable},
    content::{Content, Kind, SpeciesId},
};

use crate::editor::{
    jobs::{background_query::BackgroundQuery, batch_job::BatchJob},
    state::panel_context::PanelContext,
    widgets::{theme, thumbnail},
};

const RUN_COUNT: u64 = 5;
const PLOT_HEIGHT: f32 = 300.0;

type PlotSeries = (&'static str, Color32, fn(&BossSummary) -> f64);

#[derive(Default)]
pub struct LevelCurve {
    /// The pack's starters, or why the bot cannot play it.
    starters: BackgroundQuery<(), Result<Vec<SpeciesId>, Unplayable>>,
    /// Runs with different starters may meet different bosses, so they are not mixed.
    starter: Option<SpeciesId>,
    curve: Option<LevelCurveRun>,
}

struct LevelCurveRun {
    content: Arc<Content>,
    starter: Option<SpeciesId>,
    runs: BatchJob<PlaytestRun>,
    bosses: Vec<BossSummary>,
}

impl LevelCurve {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.weak(format!(
            "A bot plays the whole game {RUN_COUNT} times. These are its levels as it first meets each boss."
        ));
        let find_starters = |content: &Content, (): &()| Ok(Bot::new(content.clone().into())?.starters().to_vec());
        let starters = match self.starters.poll(ui.ctx(), panel.content, (), find_starters) {
            None => return drop(ui.weak("Finding a way through the game…")),
            Some(Err(error)) => {
                return drop(ui.colored_label(theme::WARNING, format!("The bot cannot play: {error}.")));
            }
            Some(Ok(starters)) => starters,
        };
        self.starter = self.starter.filter(|selected| starters.contains(selected)).or(starters.first().copied());
        self.curve.take_if(|curve| !Arc::ptr_eq(&curve.content, panel.content) || curve.starter != self.starter);
        let curve = self.curve.get_or_insert_with(|| LevelCurveRun::start(ui.ctx(), panel.content, self.starter));
        if curve.runs.poll_results() {
            curve.bosses = BossSummary::from_runs(&curve.runs.results);
        }
        ui.horizontal(|ui| {
            if !starters.is_empty() {
                ui.label("Starting with");
            }
            for &species in starters {
                ui.selectable_value(&mut self.starter, Some(species), &panel.content[species].name);
            }
            if curve.runs.is_running() {
                ui.weak(format!("{} of {RUN_COUNT} runs", curve.runs.results.len()));
                ui.add(ProgressBar::new(curve.runs.results.len() as f32 / RUN_COUNT as f32).desired_height(6.0));
            }
        });
        if !curve.runs.results.is_empty() {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| curve.show(ui, panel));
        }
    }
}

impl LevelCurveRun {
    /// The runs are sequential, which leaves the other cores for the proof and the battle simulations.
    fn start(context: &Context, content: &Arc<Content>, starter: Option<SpeciesId>) -> Self {
        let shared_content = content.clone();
        let choices = Choices { starter, ..Choices::default() };
        let runs = BatchJob::start(context, move |_, send_result| {
            if let Ok(bot) = Bot::new(shared_content) {
                (0..RUN_COUNT).all(|seed| send_result(bot.play(seed, &choices)));
            }
        });
        Self { content: content.clone(), starter, runs, bosses: Vec::new() }
    }

    fn show(&self, ui: &mut Ui, panel: &mut PanelContext) {
        let failures: Vec<_> = self.runs.results.iter().filter_map(|run| run.failure.as_ref()).collect();
        if let Some(failure) = failures.first() {
            let count = failures.len();
            let run_count = self.runs.results.len();
            ui.colored_label(theme::WARNING, format!("It gave up in {count} of {run_count} runs: {}.", failure.reason));
        }
        if self.bosses.is_empty() {
            ui.label("It met no boss. Tick Boss on a trainer's page to plot that fight.");
            return;
        }
        self.show_plot(ui, panel.content);
        ui.add_space(8.0);
        Grid::new("bosses").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
            for title in ["", "Boss", "Level", "Party's best", "Party's mean", "Tries", "Won at the first try"] {
                ui.weak(title);
            }
            ui.end_row();
            for (number, boss) in (1..).zip(&self.bosses) {
                ui.weak(number.to_string());
                thumbnail::show_document_link(ui, panel, Kind::Trainer, &boss.trainer);
                ui.label(boss.level.to_string());
                for value in [boss.party_max_level, boss.party_mean_level, boss.mean_tries] {
                    ui.label(format!("{value:.1}"));
                }
                let first_try_text = RichText::new(format!("{:.0}%", 100.0 * boss.first_try_win_rate));
                ui.label(if boss.first_try_win_rate < 0.5 {
                    first_try_text.color(theme::WARNING)
                } else {
                    first_try_text
                });
                ui.end_row();
            }
        });
    }

    fn show_plot(&self, ui: &mut Ui, content: &Content) {
        let series: [PlotSeries; 3] = [
            ("Boss", theme::WARNING, |boss| boss.level.into()),
            ("Party's best", theme::ACCENT, |boss| boss.party_max_level),
            ("Party's mean", theme::SUCCESS, |boss| boss.party_mean_level),
        ];
        let count = self.bosses.len();
        let plot = Plot::new("levels")
            .height(PLOT_HEIGHT)
            .legend(Legend::default().position(Corner::LeftTop))
            .custom_x_axes(vec![AxisHints::new_x().label("Bosses, in the order met").label_spacing(12.0..=18.0)])
            .grid_color(ui.visuals().window_stroke.color)
            .y_axis_label("Level")
            .x_grid_spacer(|_| {
                (1..=count).map(|boss_number| GridMark { value: boss_number as f64, step_size: 1.0 }).collect()
            })
            .include_y(0.0)
            .include_x(0.5)
            .include_x(count as f64 + 0.5)
            .show_crosshair(false)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false);
        let plot_response = plot.show(ui, |plot| {
            for (name, colour, value) in series {
                let points: Vec<_> =
                    (1..).zip(&self.bosses).map(|(boss_number, boss)| [f64::from(boss_number), value(boss)]).collect();
                plot.line(Line::new(name, points.clone()).color(colour).width(2.0).allow_hover(false));
                plot.points(Points::new(name, points).color(colour).radius(3.5).allow_hover(false));
            }
            self.bosses.get((plot.pointer_coordinate()?.x.round() as usize).checked_sub(1)?)
        });
        let plot = plot_response.response.accessible_name("Levels at each boss");
        if let Some(BossSummary { trainer, level, party_max_level, .. }) = plot_response.inner {
            let name = thumbnail::get_display_name(content, Kind::Trainer, trainer);
            plot.on_hover_text_at_pointer(format!("{name}: level {level}, against {party_max_level:.1}"));
        }
    }
}
