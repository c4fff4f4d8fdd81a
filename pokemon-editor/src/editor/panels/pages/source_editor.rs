//! The page for a file that cannot be parsed: its error, and its source text to edit.

use std::sync::Arc;

use eframe::egui::{TextEdit, Ui};
use pokemon_lib::content::io::files;

use crate::editor::{state::panel_context::PanelContext, widgets::theme};

/// In bytes. A longer file must be edited in an external editor.
const MAX_TEXT_LENGTH: usize = 200_000;

#[derive(Default)]
pub struct SourceEditor {
    /// The file contents that `text` was decoded from.
    source: Arc<[u8]>,
    text: Option<String>,
}

impl SourceEditor {
    /// Returns whether the file at `path` failed to parse. Shows nothing if it parsed.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, path: &str) -> bool {
        let draft = panel.project.draft();
        let Some((error, source)) = draft.get_error(path).and_then(|error| Some((error, draft.get_file(path)?))) else {
            return false;
        };
        if !Arc::ptr_eq(&source, &self.source) {
            let is_editable = (1..MAX_TEXT_LENGTH).contains(&source.len());
            self.text = files::decode_text(&source).ok().filter(|_| is_editable).map(String::from);
            self.source = source;
        }
        theme::show_card(ui, "This file cannot be read", |ui| {
            ui.colored_label(theme::ERROR, error.to_string());
            ui.weak("It is left as it is. Fix it in any program and it reloads.");
            let Some(text) = &mut self.text else { return };
            if ui
                .button("Try this text")
                .on_hover_text("On saving, the broken file is kept beside the new one")
                .clicked()
            {
                panel.edit_draft(format!("Fix {path}"), |draft| {
                    draft.set_file(path, Some(text.as_bytes().into()));
                    Ok(())
                });
            }
            ui.add(TextEdit::multiline(text).code_editor().desired_width(f32::INFINITY)).accessible_name("Text");
        });
        true
    }
}
