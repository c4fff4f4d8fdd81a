//! The balance lab: the simulations that cover the whole pack.

use eframe::egui::Ui;

use super::{heat_map::HeatMap, level_curve::LevelCurve};
use crate::editor::state::panel_context::PanelContext;

#[derive(Default)]
pub struct BalanceLab {
    shows_curve: bool,
    heat_map: HeatMap,
    curve: LevelCurve,
}

impl BalanceLab {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.horizontal(|ui| {
            ui.heading("Balance lab");
            ui.add_space(12.0);
            ui.selectable_value(&mut self.shows_curve, false, "Matchups");
            ui.selectable_value(&mut self.shows_curve, true, "Level curve");
        });
        if self.shows_curve { self.curve.show(ui, panel) } else { self.heat_map.show(ui, panel) }
    }
}
