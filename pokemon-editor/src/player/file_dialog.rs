//! Waits for the system's file dialog.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use rfd::FileHandle;

/// A dialog that fails to open returns the same value as a cancelled one. One that returns sooner than this is treated
/// as failed.
const MIN_CANCEL_TIME: Duration = Duration::from_millis(400);

#[derive(Debug, PartialEq)]
pub enum PickerResult {
    Picked(PathBuf),
    Cancelled,
    Unavailable,
}

/// Blocks until `dialog` closes, so it must not be called on the window's thread.
pub fn wait_for_dialog(dialog: impl Future<Output = Option<FileHandle>>) -> PickerResult {
    let start = Instant::now();
    match pollster::block_on(dialog) {
        Some(file) => PickerResult::Picked(file.path().into()),
        None if start.elapsed() < MIN_CANCEL_TIME => PickerResult::Unavailable,
        None => PickerResult::Cancelled,
    }
}
