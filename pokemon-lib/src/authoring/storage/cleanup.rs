//! Removes the hidden files that a killed process leaves in a pack's directory.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use walkdir::{DirEntry, WalkDir};

use super::pack_directory;
use crate::{
    content::{Pack, io::files},
    save::stores::lock::{FileLock, LOCK_FILE_NAME},
};

/// Leaves any file that a running process holds. Errors are ignored, because a read-only pack must still open.
pub(crate) fn remove_abandoned_files(pack_directory: &Path) {
    let _ = pack_directory::recover_interrupted_creation(pack_directory);
    if !Pack::is_pack_directory(pack_directory) {
        return;
    }
    let is_hidden_directory = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in WalkDir::new(pack_directory).into_iter().filter_entry(|entry| !is_hidden_directory(entry)).flatten() {
        if entry.file_type().is_file() && files::is_temporary_name(&entry.file_name().to_string_lossy()) {
            let _ = remove_if_unlocked(entry.path());
        }
    }
    let lock_path = pack_directory.join(LOCK_FILE_NAME);
    if fs::symlink_metadata(&lock_path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
        // Releasing a lock removes its file.
        drop(FileLock::try_acquire_file(&lock_path));
    }
}

fn remove_if_unlocked(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    file.try_lock()?;
    fs::remove_file(path)
}
