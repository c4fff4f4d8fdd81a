//! Asks before the window closes on progress that no save holds.

use eframe::egui::{Context, Id, Modal, ViewportCommand};
use pokemon_lib::content::Text;

use crate::player::Player;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuitPrompt {
    #[default]
    Hidden,
    Open,
    /// The player has agreed, so the next close request goes ahead.
    Confirmed,
}

impl QuitPrompt {
    /// Cancels a close request and opens the prompt, if there is unsaved progress. A play-test has none to lose.
    pub fn intercept_close(&mut self, context: &Context, player: &mut Player) {
        if !context.input(|input| input.viewport().close_requested()) {
            return;
        }
        if *self == Self::Confirmed {
            *self = Self::Hidden;
        } else if player.saves.sandbox.is_none() && player.timeline.game().has_unsaved_progress() {
            *self = Self::Open;
            player.paused = true;
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                context.send_viewport_cmd(command);
            }
        }
    }

    pub fn show(&mut self, context: &Context, player: &Player) {
        if *self != Self::Open {
            return;
        }
        let content = player.timeline.content();
        let modal = Modal::new(Id::unique("quit prompt")).show(context, |ui| {
            ui.heading(content.get_text(Text::QuitWithoutSaving));
            ui.add_space(8.0);
            ui.horizontal(|ui| [Text::Yes, Text::No].map(|answer| ui.button(content.get_text(answer)))).inner
        });
        let [yes, no] = &modal.inner;
        if yes.clicked() {
            *self = Self::Confirmed;
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if no.clicked() || modal.should_close() {
            *self = Self::Hidden;
        } else if !yes.has_focus() && !no.has_focus() {
            no.request_focus();
        }
    }
}
