//! Mutual exclusion between processes, through a lock file that exists only while it is held.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// The name of a directory's lock file.
pub const LOCK_FILE_NAME: &str = ".lock";

/// An exclusive file lock. The OS releases it when the process exits, so a crash cannot leave it held.
pub struct FileLock {
    path: PathBuf,
    _file: Handle,
}

impl FileLock {
    /// Blocks until it holds the write lock of `directory`, which it creates if necessary.
    pub fn acquire(directory: &Path) -> io::Result<Self> {
        fs::create_dir_all(directory)
            .and_then(|()| Self::acquire_file(&directory.join(LOCK_FILE_NAME), File::lock))
            .map_err(|error| add_directory_context(directory, &error))
    }

    /// Locks the file at `path` without blocking. Returns `None` if it is already locked or cannot be created.
    #[cfg(feature = "authoring")]
    pub fn try_acquire_file(path: &Path) -> Option<Self> {
        Self::acquire_file(path, |file| Ok(file.try_lock()?)).ok()
    }

    fn acquire_file(path: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<Self> {
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            lock(&file)
                .or_else(|error| if error.kind() == io::ErrorKind::Unsupported { Ok(()) } else { Err(error) })?;
            // The previous holder removes the file, and a third process may have recreated it. Retry unless the locked
            // file is still the one at `path`.
            let file = Handle::from_file(file)?;
            match Handle::from_path(path) {
                Ok(current) if current == file => return Ok(Self { path: path.into(), _file: file }),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // A leftover lock file does not block later acquisitions.
        let _ = fs::remove_file(&self.path);
    }
}

/// Returns `error` with a message that names `directory` as unwritable.
pub fn add_directory_context(directory: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write in {}: {error}", directory.display()))
}
