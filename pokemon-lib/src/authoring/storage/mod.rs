//! Packs on disk: opening, journaled saves, crash recovery, and creating a pack directory.

pub(crate) mod auxiliary_files;
pub(super) mod cleanup;
pub(super) mod journal;
pub(crate) mod pack_directory;
pub(super) mod project;
pub(super) mod recovery;
pub mod template;
