//! Saves as files in a directory.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use etcetera::BaseStrategy;

use super::{
    backend::{BackendStore, SaveBackend, get_slot_file_name},
    lock::FileLock,
};
use crate::{
    content::io::files,
    save::{slot::Slot, time::SaveTime},
};

/// One pack's slots and options on disk.
pub type SaveFolder = BackendStore<DirectoryBackend>;

impl SaveFolder {
    /// Creates a store in `directory` for the pack whose id is `pack`. The directory is created at the first write.
    pub fn new(directory: impl Into<PathBuf>, pack: &str) -> Self {
        Self::with_backend(DirectoryBackend { directory: directory.into() }, pack)
    }

    /// Creates a store in `pokemon-kit/saves/<pack>` under the platform's data directory. Fails if the platform has
    /// none.
    pub fn in_data_directory(pack: &str) -> io::Result<Self> {
        let platform = etcetera::base_strategy::choose_native_strategy().map_err(io::Error::other)?;
        Ok(Self::new(platform.data_dir().join("pokemon-kit").join("saves").join(pack), pack))
    }

    /// The directory that holds the files.
    pub fn directory(&self) -> &Path {
        &self.backend.directory
    }

    /// Returns the path of the file for `slot`, which may not exist.
    pub fn get_slot_path(&self, slot: Slot) -> PathBuf {
        self.directory().join(get_slot_file_name(slot))
    }
}

/// The files of a directory, which is created at the first write.
#[derive(Clone, Debug)]
pub struct DirectoryBackend {
    directory: PathBuf,
}

impl DirectoryBackend {
    /// Formats `error` for the player. Common causes precede the path, which may not fit on the screen.
    fn describe_error(&self, error: &io::Error) -> String {
        let cause = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full",
            io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied => "the folder is read-only",
            _ => return error.to_string(),
        };
        format!("{cause} ({})", self.directory.display())
    }
}

impl SaveBackend for DirectoryBackend {
    fn read_file(&self, name: &str) -> Option<Result<Vec<u8>, String>> {
        let path = self.directory.join(name);
        let is_absent = fs::symlink_metadata(&path).is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied);
        (!is_absent).then(|| files::read_bytes(&path).map_err(|diagnostic| diagnostic.message))
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        files::write_atomically(&self.directory.join(name), bytes).map_err(|error| self.describe_error(&error))
    }

    fn remove_file(&self, name: &str) -> Result<(), String> {
        match fs::remove_file(self.directory.join(name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.describe_error(&error)),
            _ => Ok(()),
        }
    }

    fn list_files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.directory).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn run_locked(&self, operation: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
        let _lock = FileLock::acquire(&self.directory).map_err(|error| self.describe_error(&error))?;
        operation()
    }

    fn get_current_time(&self) -> Option<SaveTime> {
        SaveTime::from_system_time(SystemTime::now())
    }

    fn get_modified_time(&self, name: &str) -> Option<SaveTime> {
        SaveTime::from_system_time(fs::metadata(self.directory.join(name)).ok()?.modified().ok()?)
    }

    /// Unlike `read_file`, this has no size limit, so that a file past the limit can be preserved.
    fn copy_file(&self, source: &str, target: &str) -> Result<(), String> {
        match fs::read(self.directory.join(source)) {
            Ok(bytes) => self.write_file(target, &bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(format!("cannot read {source}: {error}")),
        }
    }
}
