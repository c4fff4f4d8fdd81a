//! The open dialog, and the dispatch to the function that draws it.

use eframe::egui::{Context, Grid, ScrollArea, Ui};

use super::{
    dialog_form::{DialogForm, DialogResult, show_buttons, show_modal},
    documents, files, jump, replays,
};
use crate::editor::state::{
    action::{Action, Dialog, Page},
    panel_context::PanelContext,
};

const SHORTCUTS: [(&str, &str); 15] = [
    ("F1", "Hide or show the editor"),
    ("F4, F5, F6", "Step back one tick; pause the game; step on one tick"),
    ("F9", "Write a replay of the run"),
    ("Ctrl+S", "Save"),
    ("Ctrl+Z, Ctrl+Y", "Undo; redo"),
    ("Ctrl+P", "Jump to anything"),
    ("Wheel", "Zoom the map"),
    ("Right or middle drag", "Pan the map"),
    ("Right click", "Play from a tile; open the thing that a field names"),
    ("V", "Select a thing or an area, and drag to move it"),
    ("B, R, G, N", "Pencil, rectangle, fill, random brush"),
    ("E, I", "Eraser, picker"),
    ("D, P, F", "Link a door; play from a tile; fit the map in view"),
    ("Ctrl+X, C, V; Delete", "Cut, copy, paste or clear the selection"),
    ("Shift+click", "Add a terrain or tile to the mix"),
];

/// The open dialog and the values entered in it.
pub struct ActiveDialog {
    dialog: Dialog,
    form: DialogForm,
}

impl ActiveDialog {
    pub fn new(dialog: Dialog) -> Self {
        Self { dialog, form: DialogForm::default() }
    }

    /// Returns the dialog for a file that was dropped on the window and that no page has handled. The dialog's path
    /// field reads the dropped path.
    pub fn from_dropped_file(context: &Context, panel: &mut PanelContext) -> Option<Self> {
        let dialog =
            context.input(|input| Some(files::get_dialog_for_path(input.raw.dropped_files.first()?.path())))?;
        if matches!(dialog, Dialog::OpenSave) {
            panel.push_action(Action::OpenPage(Page::Saves, Vec::new()));
        }
        Some(Self::new(dialog))
    }

    /// Returns whether the dialog should close.
    pub fn show(&mut self, context: &Context, panel: &mut PanelContext) -> bool {
        let (result, is_dismissed) = show_modal(context, |ui| self.show_contents(ui, panel));
        result.inspect_err(|error| self.form.error_message = Some(format!("{error:#}"))).unwrap_or(false)
            || is_dismissed
    }

    fn show_contents(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> DialogResult {
        let sheet = &mut self.form;
        match &mut self.dialog {
            Dialog::Create(kind) => documents::show_create(ui, panel, sheet, *kind),
            Dialog::Duplicate(kind, name) => documents::show_duplicate(ui, panel, sheet, *kind, name),
            Dialog::Rename(kind, name) => documents::show_rename(ui, panel, sheet, *kind, name),
            Dialog::RenameVariable(namespace, name) => {
                documents::show_rename_variable(ui, panel, sheet, *namespace, name)
            }
            Dialog::Delete(kind, name) => documents::show_delete(ui, panel, sheet, *kind, name),
            Dialog::RenameMarker(map, name) => documents::show_rename_marker(ui, panel, sheet, map, name),
            Dialog::RenameObject(map, index) => documents::show_rename_object(ui, panel, sheet, map, *index),
            Dialog::Jump => Ok(jump::show(ui, panel, sheet)),
            Dialog::Import(kind) => files::show_import(ui, panel, sheet, *kind),
            Dialog::Replace(kind, name) => files::show_replace(ui, panel, sheet, *kind, name),
            Dialog::ImportTiled => files::show_import_tiled(ui, panel, sheet),
            Dialog::ExportTiled(name) => files::show_export_tiled(ui, panel, sheet, name),
            Dialog::OverwriteTiled(name, file, conflicts) => {
                files::confirm_overwrite(ui, panel, sheet, name, file, conflicts)
            }
            Dialog::NewPack => files::show_new_pack(ui, panel, sheet),
            Dialog::OpenPack => files::show_open_pack(ui, panel, sheet),
            Dialog::SaveAs(next) => files::show_save_as(ui, panel, sheet, next),
            Dialog::ExportGame => files::show_export_game(ui, panel, sheet),
            Dialog::OpenSave => files::show_open_save(ui, panel, sheet),
            Dialog::WriteSave(save) => files::show_write_save(ui, panel, sheet, save),
            Dialog::OpenReplay => replays::show_open_replay(ui, panel, sheet),
            Dialog::ExportReplay(text, is_edited) => replays::show_export_replay(ui, panel, sheet, text, *is_edited),
            Dialog::ConfirmUnsavedChanges(next) => {
                ui.heading("Save your changes first?");
                ui.label("Without saving, the edits since the last save are lost.");
                let clicked_index = show_buttons(ui, &["Save changes", "Discard changes", "Cancel"]);
                if let Some(wrap_action) =
                    clicked_index.and_then(|index| [Action::SaveThen, Action::DiscardThen].into_iter().nth(index))
                {
                    panel.push_action(wrap_action(std::mem::replace(next, Action::Quit.into())));
                }
                Ok(clicked_index.is_some())
            }
            Dialog::Error(message) => Ok(show_message(ui, "That cannot be done", message)),
            Dialog::Report(heading, text) => Ok(show_message(ui, heading, text)),
            Dialog::Shortcuts => {
                ui.heading("Keys and mouse");
                Grid::new("shortcuts").show(ui, |ui| {
                    for (shortcut, description) in SHORTCUTS {
                        ui.weak(shortcut);
                        ui.label(description);
                        ui.end_row();
                    }
                });
                Ok(show_buttons(ui, &["Close"]).is_some())
            }
        }
    }
}

/// Returns whether Close was clicked.
fn show_message(ui: &mut Ui, heading: &str, text: &str) -> bool {
    ui.heading(heading);
    ScrollArea::vertical().max_height(360.0).show(ui, |ui| ui.label(text));
    show_buttons(ui, &["Close"]).is_some()
}
