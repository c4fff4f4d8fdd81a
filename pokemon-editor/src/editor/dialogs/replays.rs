//! Dialogs that export the current run as a replay, and that play a replay.

use eframe::egui::Ui;
use pokemon_lib::{Replay, content::io::files};

use super::{
    dialog_form::{DialogForm, DialogResult},
    file_picker::PickerMode,
};
use crate::editor::{
    state::{action::Action, panel_context::PanelContext},
    widgets::theme,
};

const REPLAY_EXTENSIONS: &[&str] = &["txt"];

pub fn show_open_replay(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    ui.heading("Watch a replay");
    let path = form.show_path_field(ui, "File", PickerMode::File(REPLAY_EXTENSIONS));
    form.show_footer(ui, "Watch", |_| {
        panel.push_action(Action::PlayReplay(Replay::read(&path)?.into()));
        Ok(())
    })
}

pub fn show_export_replay(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    text: &str,
    is_edited: bool,
) -> DialogResult {
    ui.heading("Export a replay");
    ui.weak("It runs from when the editor last started the game, or put it somewhere.");
    if is_edited {
        let warning = "The pack was edited during this run, so the replay may go differently. If so, it will say so.";
        ui.colored_label(theme::WARNING, warning);
    }
    let path = form.show_path_field(ui, "File", PickerMode::NewFile(REPLAY_EXTENSIONS));
    form.show_footer(ui, if path.is_file() { "Replace the file" } else { "Export" }, |_| {
        files::write_atomically(&path, text.as_bytes())?;
        panel.push_action(Action::ShowNotice(format!("Wrote {}", path.display())));
        Ok(())
    })
}
