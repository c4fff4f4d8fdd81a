//! The `SaveStore` trait, its implementations, and the file lock and options merge that they use.

pub(super) mod backend;
pub(super) mod background;
pub(super) mod directory;
pub(crate) mod lock;
pub(super) mod memory;
pub(super) mod options_merge;
pub(super) mod store;
