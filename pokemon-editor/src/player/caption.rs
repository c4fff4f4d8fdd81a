//! The app's status messages, displayed over the game.

use std::time::Duration;

use eframe::egui::{Color32, Frame, RichText, Sense, Ui};

const INFO_DURATION_SECONDS: f64 = 8.0;
const WARNING_COLOUR: Color32 = Color32::from_rgb(0xff, 0xc1, 0x5e);

/// An info message, which expires, or a warning, which stays until it is clicked.
#[derive(Default)]
pub struct Caption {
    text: Option<String>,
    is_warning: bool,
    /// The egui time at which an info message expires. Set when it is first drawn.
    expiry_time: Option<f64>,
}

impl Caption {
    /// Shows `text` as an info message. It is appended to any current warning, and both then expire together.
    pub fn show_info(&mut self, text: impl Into<String>) {
        let warning = self.text.take().filter(|_| self.is_warning);
        let text = warning.map_or_else(String::new, |warning| warning + "\n") + &text.into();
        *self = Self { text: Some(text), is_warning: false, expiry_time: None };
    }

    /// Replaces the current message with the warning `text`.
    pub fn show_warning(&mut self, text: String) {
        *self = Self { text: Some(text), is_warning: true, expiry_time: None };
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_none()
    }

    /// Draws the message, and `replay_progress` if a replay is playing. Returns whether the player clicked "Take over".
    pub fn show(&mut self, ui: &mut Ui, replay_progress: Option<String>) -> bool {
        if self.text.is_some() && !self.is_warning {
            let now = ui.input(|input| input.time);
            match Duration::try_from_secs_f64(*self.expiry_time.get_or_insert(now + INFO_DURATION_SECONDS) - now) {
                Ok(remaining) => ui.ctx().request_repaint_after(remaining),
                Err(_) => self.text = None,
            }
        }
        if self.is_empty() && replay_progress.is_none() {
            return false;
        }
        let frame = Frame::new().fill(Color32::from_black_alpha(210)).corner_radius(4).inner_margin(6);
        let mut should_stop_replay = false;
        frame.show(ui, |ui| {
            if let Some(progress) = replay_progress {
                ui.horizontal(|ui| {
                    ui.colored_label(Color32::WHITE, progress);
                    should_stop_replay = ui.small_button("Take over").clicked();
                });
            }
            let colour = if self.is_warning { WARNING_COLOUR } else { Color32::WHITE };
            self.text.take_if(|text| ui.label(RichText::new(&*text).color(colour)).interact(Sense::click()).clicked());
        });
        should_stop_replay
    }
}
