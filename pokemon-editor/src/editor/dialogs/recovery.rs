//! The crash recovery and file conflict dialogs. They cannot be dismissed without an answer, since unsaved work depends
//! on it.

use eframe::egui::Context;
use pokemon_lib::authoring::{ConflictResolution, FileChange, UnsavedEdits};

use super::dialog_form::{show_buttons, show_modal};
use crate::editor::state::{action::Action, panel_context::PanelContext};

const MAX_LISTED_FILES: usize = 8;

pub fn show_recovery_dialog(context: &Context, panel: &mut PanelContext, unsaved: &UnsavedEdits) {
    show_modal(context, |ui| {
        ui.heading("Unsaved edits were found");
        ui.label("The editor stopped before these files were saved:");
        for path in unsaved.iter_paths().take(MAX_LISTED_FILES) {
            ui.monospace(path);
        }
        if let remaining_count @ 1.. = unsaved.iter_paths().skip(MAX_LISTED_FILES).count() {
            ui.weak(format!("and {remaining_count} more"));
        }
        if let Some(clicked_index) = show_buttons(ui, &["Restore the edits", "Discard them"]) {
            panel.push_action(Action::Recover(clicked_index == 0));
        }
    });
}

pub fn show_conflict_dialog(context: &Context, panel: &mut PanelContext, change: &FileChange) {
    show_modal(context, |ui| {
        ui.heading("Which version do you want?");
        let verb = if change.after.is_some() { "changed" } else { "deleted" };
        ui.label(format!("{} has unsaved edits here, and another program has {verb} it.", change.path));
        ui.weak("Taking the one on disk can be undone. Keeping yours replaces that one when you next save.");
        if let Some(clicked_index) = show_buttons(ui, &["Keep mine", "Take the one on disk"]) {
            panel.push_action(Action::ResolveConflict(
                [ConflictResolution::KeepEdits, ConflictResolution::KeepDisk][clicked_index],
            ));
        }
    });
}
