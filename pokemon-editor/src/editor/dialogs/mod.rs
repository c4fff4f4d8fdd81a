//! Modal dialogs.

mod active_dialog;
mod dialog_form;
mod documents;
mod file_picker;
mod files;
mod jump;
mod recovery;
mod replays;

pub use active_dialog::ActiveDialog;
pub use recovery::{show_conflict_dialog, show_recovery_dialog};
