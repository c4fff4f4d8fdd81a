//! Reading packs from a directory or from memory, and the file operations that this needs.

pub mod file_names;
pub mod files;
pub(super) mod pack;
pub(super) mod unrecognized_files;
