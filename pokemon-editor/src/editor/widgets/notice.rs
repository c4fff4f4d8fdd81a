//! A temporary message in the menu bar.

use std::time::Duration;

use eframe::egui::{Context, Label, Ui};

const DURATION_SECONDS: f64 = 6.0;

pub struct Notice {
    text: String,
    expiry_time: f64,
}

impl Notice {
    pub fn new(context: &Context, text: String) -> Self {
        Self { text, expiry_time: context.input(|input| input.time) + DURATION_SECONDS }
    }

    pub fn show(&self, ui: &mut Ui) {
        if let Ok(remaining) = Duration::try_from_secs_f64(self.expiry_time - ui.input(|input| input.time)) {
            ui.add_space(12.0);
            ui.add(Label::new(&self.text).truncate());
            ui.ctx().request_repaint_after(remaining);
        }
    }
}
