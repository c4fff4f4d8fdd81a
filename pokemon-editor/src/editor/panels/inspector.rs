//! The right panel: the running game and, below it, the details of the open page or the game's state.

use eframe::egui::{Align, Align2, FontId, Layout, ScrollArea, Stroke, StrokeKind, Ui, vec2};
use pokemon_lib::{content::Kind, engine::SCREEN};

use super::{pages::PageRouter, rewind_bar};
use crate::{
    editor::{
        forms::show_labelled,
        state::{action::Page, panel_context::PanelContext},
        widgets::{icon::Icon, theme, thumbnail},
    },
    player::Player,
};

#[derive(Default)]
pub struct Inspector {
    shows_game_state: bool,
    /// Whether the game is hidden to give the details its space, which a long script needs.
    pub is_maximized: bool,
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        page: &Page,
        pages: &mut PageRouter,
        player: &mut Player,
    ) {
        if !self.is_maximized {
            show_game(ui, player);
        }
        let mut has_details = false;
        ui.horizontal(|ui| {
            let tab_selected = pages.show_tabs(ui, panel, page, !self.shows_game_state);
            has_details = tab_selected.is_some();
            // Show the game again if this page has no details.
            self.is_maximized &= has_details;
            self.shows_game_state &= tab_selected != Some(true) && !panel.scroll_to_target;
            self.shows_game_state |= ui.selectable_label(self.shows_game_state || !has_details, "Game state").clicked();
            if !has_details {
                return;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (icon, name) = if self.is_maximized {
                    (Icon::EXPANDED, "Show the game")
                } else {
                    (Icon::CHEVRON_UP, "Hide the game, for more room")
                };
                self.is_maximized ^= icon.show_button(ui, name).clicked();
            });
        });
        ui.separator();
        ScrollArea::vertical().id_salt((page, self.shows_game_state)).auto_shrink(false).show(ui, |ui| {
            if has_details && !self.shows_game_state {
                pages.show_inspector(ui, panel, page);
            } else {
                show_game_state(ui, panel);
            }
        });
    }
}

fn show_game(ui: &mut Ui, player: &mut Player) {
    let height = (ui.available_width() * SCREEN.h as f32 / SCREEN.w as f32).min(ui.available_height() * 0.65);
    let screen = ui.allocate_ui(vec2(ui.available_width(), height), |ui| player.show(ui)).inner.rect;
    let has_focus = player.view.has_focus();
    if has_focus {
        ui.painter().rect_stroke(screen, 2, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
    }
    rewind_bar::show(ui, player);
    let (status_rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), eframe::egui::Sense::hover());
    let font = FontId::proportional(11.0);
    let weak_colour = ui.visuals().weak_text_color();
    let focus_hint = if has_focus { "Keys go to the game" } else { "Click the game to play" };
    ui.painter().text(status_rect.left_center(), Align2::LEFT_CENTER, focus_hint, font.clone(), weak_colour);
    if player.saves.sandbox.is_some() {
        ui.painter().text(
            status_rect.right_center(),
            Align2::RIGHT_CENTER,
            "Play-test: real saves are untouched",
            font,
            weak_colour,
        );
    }
}

fn show_game_state(ui: &mut Ui, panel: &mut PanelContext) {
    let observation = panel.game.observe();
    let progress = &panel.game.context().progress;
    let show_row = |ui: &mut Ui, label: &str, text: String| show_labelled(ui, label, |ui| drop(ui.label(text)));
    let join_or_none = |parts: Vec<String>| if parts.is_empty() { "none".into() } else { parts.join(", ") };
    show_row(ui, "State stack", observation.screens.join("  ›  "));
    show_row(ui, "Tick", panel.game.context().ticks.to_string());
    let Some((map, position)) = observation.map.zip(observation.position) else {
        ui.weak("No game is under way. Start one in the game, or right-click a map and choose Play from here.");
        return;
    };
    show_labelled(ui, "Place", |ui| {
        thumbnail::show_document_link(ui, panel, Kind::Map, &map);
        ui.label(format!("{}, {}", position.x, position.y));
    });
    show_row(ui, "Clock", format!("{:02}:{:02}", progress.clock / 60, progress.clock % 60));
    for (slot, member) in observation.party.iter().enumerate() {
        show_labelled(ui, &format!("Party {}", slot + 1), |ui| {
            thumbnail::show_document_link(ui, panel, Kind::Species, &member.species);
            ui.label(format!("Lv {}, {}/{} HP", member.level, member.hp, member.max_hp));
        });
    }
    show_row(ui, "Flags", join_or_none(progress.flags.iter().map(|flag| flag.to_string()).collect()));
    show_row(
        ui,
        "Counters",
        join_or_none(progress.counters.iter().map(|(name, value)| format!("{name} = {value}")).collect()),
    );
}
