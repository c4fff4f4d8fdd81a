//! The game as an egui widget, which draws the screen and collects its keyboard and pointer input.

use std::time::Duration;

use eframe::egui::{
    self, Color32, Event, EventFilter, FontId, IMEPurpose, PointerButton, Pos2, Response, Sense, Ui,
    accesskit::{Live, Role},
    output::IMEOutput,
    vec2,
};
use pokemon_lib::{
    Game, Keyboard,
    engine::{Button, Controls, Pacer, Point, SCREEN, stack::Reading},
};

use super::{
    input::key_events::KeyEvents,
    painter::{EguiPainter, TextureCache},
};

/// Where the IME's text and candidate list appear, in the game's pixels: below the naming screen's text field.
const IME_POSITION: egui::Vec2 = vec2(146.0, 63.0);
const IME_FONT_SIZE: f32 = 12.0;

/// Shows a [`Game`]. Keys go to it only while it has the keyboard's focus, which a click gives it.
#[derive(Default)]
pub struct GameView {
    pub(crate) textures: TextureCache,
    pub(crate) pacer: Pacer,
    key_events: KeyEvents,
    is_focus_requested: bool,
    has_focus: bool,
}

impl GameView {
    /// Requests keyboard focus for the next call to [`show`](Self::show).
    pub fn focus(&mut self) {
        self.is_focus_requested = true;
    }

    /// Whether the view had keyboard focus when it was last shown.
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Returns whether the player has toggled mute since the last call.
    pub fn take_mute_toggle(&mut self) -> bool {
        self.key_events.keyboard.take_mute_toggle()
    }

    /// Advances time by `elapsed`, and returns the controls for each tick that is due. Tick the game once with each.
    pub fn advance_time(&mut self, elapsed: Duration) -> Vec<Controls> {
        self.pacer.advance(elapsed)
    }

    /// Draws `game` in the remaining space of `ui`, at the largest scale that fits. From 2x up, the scale is an
    /// integer.
    pub fn show(&mut self, ui: &mut Ui, game: &Game) -> Response {
        let (available_rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
        let (screen, scale) = fit_screen(available_rect, ui.pixels_per_point());
        let reading = game.read();
        if std::mem::take(&mut self.is_focus_requested) || response.is_pointer_button_down_on() || response.clicked() {
            response.request_focus();
        }
        let had_focus = std::mem::replace(&mut self.has_focus, response.has_focus());
        if self.has_focus {
            let event_filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, event_filter));
            let to_screen = |position: Pos2| {
                Point::new(
                    ((position.x - screen.left()) / scale).floor() as i32,
                    ((position.y - screen.top()) / scale).floor() as i32,
                )
            };
            self.pacer.point(response.hover_pos().map(to_screen));
            // The click that restores focus is not passed to the game.
            let is_hovered = had_focus && response.contains_pointer();
            for event in ui.input(|input| input.events.clone()) {
                self.key_events.handle_event(&event, &mut self.pacer, game, reading.typing);
                self.handle_pointer_event(&event, game, is_hovered);
            }
        } else if had_focus {
            self.key_events.release_all(&mut self.pacer);
        }
        ui.painter().rect_filled(available_rect, 0.0, Color32::BLACK);
        game.draw(&mut EguiPainter::new(&ui.painter_at(screen), &mut self.textures, screen.min, scale));
        if self.has_focus && Keyboard::is_ime_allowed(game) {
            self.show_ime(ui, screen.min + IME_POSITION * scale, scale);
        } else {
            self.key_events.preedit.clear();
        }
        update_accessibility_node(ui, &response, &reading);
        response
    }

    /// Enables the IME for this frame, and draws the text that it is composing at `position`.
    fn show_ime(&self, ui: &Ui, position: Pos2, scale: f32) {
        let font = FontId::proportional(IME_FONT_SIZE * scale);
        let galley = ui.painter().layout_no_wrap(self.key_events.preedit.clone(), font, Color32::WHITE);
        let rect = egui::Rect::from_min_size(position, galley.size());
        ui.painter().rect_filled(rect, 0.0, Color32::BLACK);
        ui.painter().galley(position, galley, Color32::WHITE);
        let ime =
            IMEOutput { purpose: IMEPurpose::Normal, rect, cursor_rect: rect, should_interrupt_composition: false };
        ui.output_mut(|output| output.ime = Some(ime));
    }

    fn handle_pointer_event(&mut self, event: &Event, game: &Game, is_hovered: bool) {
        match *event {
            Event::PointerButton { button: PointerButton::Primary, pressed, .. } => {
                self.pacer.set(Button::Click, pressed && is_hovered);
            }
            Event::PointerButton { button: PointerButton::Secondary, pressed, .. } => {
                self.pacer.set(Button::Cancel, pressed && is_hovered);
            }
            // The wheel moves a menu's cursor, but must not move the hero.
            Event::MouseWheel { delta, .. } if is_hovered && delta.y != 0.0 && !game.read().menu.is_empty() => {
                let button = if delta.y > 0.0 { Button::Up } else { Button::Down };
                self.pacer.set(button, true);
                self.pacer.set(button, false);
            }
            _ => {}
        }
    }
}

/// Returns the game screen's rectangle within `available_rect`, and the egui points per game pixel. From 2x up, a game
/// pixel is an integer number of physical pixels, so that all have the same size.
fn fit_screen(available_rect: egui::Rect, pixels_per_point: f32) -> (egui::Rect, f32) {
    let size = vec2(SCREEN.w as f32, SCREEN.h as f32);
    let max_scale = (available_rect.size() / size).min_elem().max(0.01) * pixels_per_point;
    let scale = if max_scale >= 2.0 { (max_scale + 1e-3).floor() } else { max_scale } / pixels_per_point;
    let corner = ((available_rect.center() - size * scale / 2.0) * pixels_per_point).round() / pixels_per_point;
    (egui::Rect::from_min_size(corner, size * scale), scale)
}

/// Passes the current text and choice to screen readers.
fn update_accessibility_node(ui: &Ui, response: &Response, reading: &Reading) {
    ui.ctx().accesskit_node_builder(response.id, |node| {
        let choice = reading
            .cursor
            .and_then(|index| Some(format!("{}, {} of {}", reading.menu.get(index)?, index + 1, reading.menu.len())));
        let label_parts: Vec<String> =
            std::iter::once("Game".to_owned()).chain(reading.text.clone()).chain(choice).collect();
        node.set_role(Role::Application);
        node.set_live(Live::Polite);
        node.set_label(label_parts.join(". "));
    });
}
