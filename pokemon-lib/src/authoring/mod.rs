//! Creating and editing packs. The editor and the command-line tool both call this code.

pub mod bake;
pub mod edit;
pub mod import;
pub mod storage;

pub use edit::{
    aliases::retire_id,
    draft::{Draft, EditError, FileChange},
    history::UndoHistory,
    variables::rename_id,
};
pub use storage::{
    journal::{Journal, finish_interrupted_save},
    pack_directory::{PackLocation, SaveError, edit_in_place},
    project::{ConflictResolution, Project, ReloadReport},
    recovery::{RecoveryFile, UnsavedEdits},
};
