//! Edits to a pack in memory: drafts, undo, renaming, map editing, and writing values back to RON source.

pub(super) mod aliases;
pub(super) mod draft;
pub(super) mod history;
pub mod maps;
pub mod new_document;
pub mod patch;
pub mod references;
pub mod save_repair;
pub(super) mod uses;
pub(super) mod variables;
