//! A heat map of the win rate of every species against every other, filled in as the battles are simulated.

use std::sync::Arc;

use eframe::egui::{
    Color32, ColorImage, Context, ProgressBar, Rect, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, accesskit::Role, pos2, vec2,
};
use pokemon_lib::{
    analysis::simulation::{BattleStatistics, Simulator, create_typical_creature},
    content::{
        Content, Kind, SpeciesId,
        model::{AiSkill, CreatureSpec, MAX_LEVEL, OpponentSpec},
    },
    rules::Progress,
};

use super::balance::BATTLES_PER_MATCHUP;
use crate::editor::{
    forms::edit_number,
    jobs::batch_job::BatchJob,
    state::{action::Action, panel_context::PanelContext, playtest},
    widgets::{theme, thumbnail},
};

/// The minimum cell size, in points, at which species thumbnails are drawn.
const MIN_THUMBNAIL_CELL_SIZE: f32 = 9.0;

pub struct HeatMap {
    level: u8,
    sort_by_strength: bool,
    run: Option<HeatMapRun>,
}

struct HeatMapRun {
    content: Arc<Content>,
    level: u8,
    species: Vec<SpeciesId>,
    rows: BatchJob<Vec<BattleStatistics>>,
    /// Indices into `species` in display order, and the texture rendered in that order.
    rendered: Option<(Vec<usize>, TextureHandle)>,
}

impl Default for HeatMap {
    fn default() -> Self {
        Self { level: 30, sort_by_strength: true, run: None }
    }
}

impl HeatMap {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        self.run.take_if(|run| !Arc::ptr_eq(&run.content, panel.content) || run.level != self.level);
        let run = self.run.get_or_insert_with(|| HeatMapRun::start(ui.ctx(), panel.content, self.level));
        if run.rows.poll_results() {
            run.rendered = None;
        }
        ui.weak("A row fights a column, one against one: blue if it wins, orange if it loses. Click a cell to play that fight.");
        let mut should_restart = false;
        ui.horizontal(|ui| {
            ui.name_inputs("Level", |ui| edit_number(ui, &mut self.level, 1..=MAX_LEVEL, "Lv "));
            if ui.checkbox(&mut self.sort_by_strength, "Strongest first").changed() {
                run.rendered = None;
            }
            if run.rows.results.len() == run.species.len() {
                ui.weak(format!("{BATTLES_PER_MATCHUP} battles a cell"));
            } else if !run.rows.is_running() {
                should_restart = ui.button("Start again").clicked();
            } else {
                if ui.button("Cancel").clicked() {
                    run.rows.cancel();
                }
                ui.weak(format!("{} of {} rows", run.rows.results.len(), run.species.len()));
                ui.add(ProgressBar::new(run.rows.results.len() as f32 / run.species.len() as f32).desired_height(6.0));
            }
        });
        let available_size = ui.available_size().min_elem() - 8.0;
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| run.show_grid(ui, panel, self.sort_by_strength, available_size));
        self.run.take_if(|_| should_restart);
    }
}

impl HeatMapRun {
    fn start(context: &Context, content: &Arc<Content>, level: u8) -> Self {
        let species = content.list_species_by_number();
        let shared_content = content.clone();
        let rows = BatchJob::start(context, move |monitor, send_result| {
            let simulator = Simulator { content: &shared_content, seed: 0, monitor };
            let all_species = shared_content.list_species_by_number();
            all_species.iter().all(|&row_species| {
                send_result(simulator.simulate_matchups(
                    row_species,
                    &all_species,
                    level,
                    AiSkill::Greedy,
                    BATTLES_PER_MATCHUP,
                ))
            });
        });
        Self { content: content.clone(), level, species, rows, rendered: None }
    }

    fn render_texture(&self, ui: &Ui, sort_by_strength: bool) -> (Vec<usize>, TextureHandle) {
        let mut order = Vec::from_iter(0..self.species.len());
        if sort_by_strength {
            let wins =
                |row: &usize| self.rows.results.get(*row).map(|row| row.iter().map(|tally| tally.wins).sum::<u64>());
            order.sort_by_cached_key(|row| std::cmp::Reverse(wins(row)));
        }
        let colour = |row: usize, column: usize| {
            let Some(rate) = self.rows.results.get(row).map(|row| row[column].win_rate() as f32) else {
                return Color32::TRANSPARENT;
            };
            let winner_colour = if rate > 0.5 { theme::ACCENT } else { theme::WARNING };
            Color32::from_gray(225).lerp_to_gamma(winner_colour, (2.0 * rate - 1.0).abs())
        };
        let pixels = order.iter().flat_map(|&row| order.iter().map(move |&column| colour(row, column))).collect();
        let texture =
            ui.ctx().load_texture("heat map", ColorImage::new([order.len(); 2], pixels), TextureOptions::NEAREST);
        (order, texture)
    }

    fn show_grid(&mut self, ui: &mut Ui, panel: &mut PanelContext, sort_by_strength: bool, available_size: f32) {
        let count = self.species.len();
        let content = panel.content;
        if count == 0 {
            return;
        }
        let (order, texture) = self.rendered.take().unwrap_or_else(|| self.render_texture(ui, sort_by_strength));
        let cell_size = (available_size / (count + 1) as f32).clamp(2.0, 56.0).floor();
        let (grid_rect, response) = ui.allocate_exact_size(Vec2::splat(cell_size * (count + 1) as f32), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Heat map"));
        let cells = Rect::from_min_max(grid_rect.min + Vec2::splat(cell_size), grid_rect.max);
        ui.painter().image(texture.id(), cells, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        for (display_index, &index) in order.iter().enumerate().filter(|_| cell_size >= MIN_THUMBNAIL_CELL_SIZE) {
            let offset = cell_size * (display_index + 1) as f32;
            for corner in [vec2(offset, 0.0), vec2(0.0, offset)] {
                let square = Rect::from_min_size(grid_rect.min + corner, Vec2::splat(cell_size));
                thumbnail::paint_thumbnail(
                    ui,
                    panel,
                    Kind::Species,
                    content.get_reference(self.species[index]).name(),
                    square,
                );
            }
        }
        let hovered_cell = response
            .hover_pos()
            .filter(|&position| cells.contains(position))
            .map(|position| (position - cells.min) / cell_size);
        let pair = hovered_cell
            .and_then(|position| Some((*order.get(position.y as usize)?, *order.get(position.x as usize)?)));
        if let Some((row, column)) = pair.filter(|(row, _)| *row < self.rows.results.len()) {
            let player_species = self.species[row];
            let opponent = self.species[column];
            let rate = 100.0 * self.rows.results[row][column].win_rate();
            if response
                .on_hover_text_at_pointer(format!(
                    "{} wins {rate:.0}% against {}",
                    content[player_species].name, content[opponent].name
                ))
                .clicked()
            {
                let party = vec![create_typical_creature(content, player_species, self.level)];
                panel
                    .push_action(Action::LoadProgress(Progress { party, ..playtest::get_progress(panel.game) }.into()));
                panel.push_action(Action::StartBattle(OpponentSpec::Wild(CreatureSpec::new(
                    content.get_reference(opponent),
                    self.level,
                ))));
            }
        }
        self.rendered = Some((order, texture));
    }
}
