//! The game as a WebAssembly module. The scripts in `site/` supply its input, canvas, audio output and storage.
//!
//! Only numbers and bytes cross the boundary, so the build needs no tool other than Cargo.

mod audio;
pub mod bundle;
mod exports;
mod host;
mod page;
mod saves;

pub use exports::{
    cancel_import, fail_import, finish_import, frame, has_store_work, has_unsaved_progress, inbox, more_music,
    serve_store, start,
};
