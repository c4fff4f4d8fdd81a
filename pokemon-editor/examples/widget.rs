//! Embeds the game as a widget in another egui app. Clicking the widget gives it keyboard focus.
//!
//! `cargo run -p pokemon-editor --example widget`

use std::{error::Error, time::Duration};

use eframe::egui::{CentralPanel, Panel, ProgressBar};
use pokemon_editor::GameView;
use pokemon_lib::{
    Game, Session,
    content::{Content, Pack},
};

fn main() -> Result<(), Box<dyn Error>> {
    let pack = Pack::from_files(pokemon_content::pack("classic").ok_or("no such pack")?);
    let mut session = Session::in_memory(Game::new(Content::compile(&pack), 7));
    let mut view = GameView::default();
    let mut notes = String::from("Typing here does not move the hero.");

    let options = eframe::NativeOptions { renderer: eframe::Renderer::Glow, ..Default::default() };
    eframe::run_ui_native("Someone else's app", options, move |ui, _frame| {
        for controls in view.advance_time(Duration::from_secs_f32(ui.input(|input| input.stable_dt))) {
            session.tick(controls);
        }
        Panel::left("notes").show(ui, |ui| {
            ui.heading("Notes");
            ui.text_edit_multiline(&mut notes);
            for member in session.game.observe().party {
                ui.add(ProgressBar::new(f32::from(member.hp) / f32::from(member.max_hp)).text(&*member.species));
            }
        });
        CentralPanel::default().show(ui, |ui| view.show(ui, &session.game));
        ui.ctx().request_repaint();
    })?;
    Ok(())
}
