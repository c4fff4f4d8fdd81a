//! The brush that paints blocked sides on cells and tiles, and the marks that show them.

use eframe::egui::{self, Color32, Painter, Shape, Stroke, Ui, vec2};
use pokemon_lib::{
    content::model::{Passability, Sides},
    engine::Direction,
};

use crate::editor::{forms::show_labelled, widgets::theme};

#[derive(Clone, Copy)]
pub struct PassabilityBrush {
    passability: Passability,
    is_erasing: bool,
}

impl Default for PassabilityBrush {
    fn default() -> Self {
        Self { passability: Passability::with_walls(Direction::Up.into()), is_erasing: false }
    }
}

impl PassabilityBrush {
    /// The entry that the brush writes, or `None` if it removes entries.
    pub fn get_entry(self) -> Option<Passability> {
        (!self.is_erasing).then_some(self.passability)
    }

    pub fn show_settings(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.is_erasing, |ui| {
            show_side_toggles(ui, "No entry", &mut self.passability.no_entry);
            show_side_toggles(ui, "No exit", &mut self.passability.no_exit);
        });
        ui.checkbox(&mut self.is_erasing, "Erase blocked sides");
        ui.weak("A side in both rows is a wall. A side in one row is a one-way edge.");
    }
}

fn show_side_toggles(ui: &mut Ui, label: &str, sides: &mut Sides) {
    show_labelled(ui, label, |ui| {
        for side in Direction::ALL {
            let toggle = ui.selectable_label(sides.contains(side), format!("{side:?}"));
            if toggle.accessible_name(format!("{label}: {side:?}")).clicked() {
                sides.toggle(side);
            }
        }
    });
}

/// Marks the blocked sides of the cell drawn at `cell`: a bar for a wall, and for a one-way edge an arrow in the
/// direction in which it can be crossed. An entry that blocks no side is a dot.
pub fn draw_passability(painter: &Painter, cell: egui::Rect, passability: Passability) {
    let half_size = cell.size() / 2.0;
    let outline = Stroke::new(1.0, Color32::BLACK);
    if passability == Passability::OPEN {
        painter.circle(cell.center(), half_size.min_elem() * 0.25, theme::SUCCESS, outline);
    } else if passability.no_entry == Sides::ALL {
        painter.rect_filled(cell, 0, theme::ERROR.gamma_multiply(0.5));
        return;
    }
    for side in (passability.no_entry | passability.no_exit).iter() {
        let outward = vec2(side.offset().x as f32, side.offset().y as f32);
        // Both coordinates run from -1 to 1: `depth` towards the side, and `offset` along it.
        let locate = |depth: f32, offset: f32| cell.center() + (outward * depth + outward.rot90() * offset) * half_size;
        let (vertices, colour) = match (passability.no_entry.contains(side), passability.no_exit.contains(side)) {
            (true, true) => {
                (vec![locate(1.0, -1.0), locate(1.0, 1.0), locate(0.65, 1.0), locate(0.65, -1.0)], theme::ERROR)
            }
            (true, false) => (vec![locate(1.0, 0.0), locate(0.4, 0.5), locate(0.4, -0.5)], theme::WARNING),
            (false, _) => (vec![locate(1.0, -0.5), locate(1.0, 0.5), locate(0.4, 0.0)], theme::WARNING),
        };
        painter.add(Shape::convex_polygon(vertices, colour, outline));
    }
}
