//! The slider below the game, which seeks through the last ten minutes of play.

use eframe::egui::{Align, Layout, RichText, Slider, Ui};
use pokemon_lib::replay::format_ticks;

use crate::{
    editor::widgets::{icon::Icon, theme},
    player::Player,
};

pub fn show(ui: &mut Ui, player: &mut Player) {
    let span = player.timeline.span();
    let mut current_tick = player.timeline.now();
    ui.horizontal(|ui| {
        if Icon::STEP_BACK.show_toggle(ui, "Step back one tick", "F4", false).clicked() {
            player.rewind(|timeline| timeline.step_back());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (icon, name) = match (player.paused, player.timeline.is_rewound()) {
                (_, true) => (Icon::PLAY, "Go on from here"),
                (true, _) => (Icon::PLAY, "Go on"),
                _ => (Icon::PAUSE, "Hold here"),
            };
            if icon.show_toggle(ui, name, "F5", player.paused).clicked() {
                player.paused ^= true;
                player.view.focus();
            }
            // The label has a fixed width, so that the slider does not move under the pointer.
            ui.label(match span.end() - current_tick {
                0 => RichText::new("   now").monospace().weak(),
                ticks_ago => RichText::new(format!("{:>6}", format!("-{}", format_ticks(ticks_ago))))
                    .monospace()
                    .color(theme::WARNING),
            });
            ui.spacing_mut().slider_width = ui.available_width();
            let slider = ui
                .add(Slider::new(&mut current_tick, span).show_value(false).smart_aim(false))
                .accessible_name("Rewind");
            if slider.changed() || slider.is_pointer_button_down_on() {
                player.rewind(|timeline| timeline.seek(current_tick));
            }
            if slider.drag_stopped() {
                player.view.focus();
            }
        });
    });
    player.show_caption(ui);
}
