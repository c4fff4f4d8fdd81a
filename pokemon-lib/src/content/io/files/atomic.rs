//! Atomic file replacement through a temporary file.
//!
//! The writer holds a lock on its temporary file, and the name has a suffix that no other program uses. Together they
//! distinguish a file abandoned by a killed process from one that is being written and from a user's hidden file.

use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

const TEMPORARY_SUFFIX: &str = ".pokemon-tmp";

/// Whether `file_name` is the name of a temporary file created by [`write_atomically`](super::write_atomically).
pub fn is_temporary_name(file_name: &str) -> bool {
    file_name.starts_with('.') && file_name.ends_with(TEMPORARY_SUFFIX)
}

/// Replaces `path` with the output of `write_contents`, keeping its permissions, and syncs the result to disk.
pub(super) fn replace_file(
    path: &Path,
    write_contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let (temporary_path, file) = create_temporary_file(directory)?;
    let commit = || {
        if let Ok(metadata) = fs::metadata(path) {
            // Some file systems have no permissions, and only root can change an owner.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()));
            }
            let _ = file.set_permissions(metadata.permissions());
        }
        let mut writer = BufWriter::new(&file);
        write_contents(&mut writer)?;
        writer.flush()?;
        file.sync_all()?;
        fs::rename(&temporary_path, path)
    };
    if let Err(error) = commit() {
        let _ = fs::remove_file(&temporary_path);
        return Err(error);
    }
    drop(file);
    sync_directory(directory)
}

/// Creates and locks a file with a unique name in `directory`.
fn create_temporary_file(directory: &Path) -> io::Result<(PathBuf, File)> {
    loop {
        let path = directory.join(format!(".{:016x}{TEMPORARY_SUFFIX}", RandomState::new().hash_one(directory)));
        let file = File::create_new(&path)?;
        // On a file system without locks, cleanup cannot lock the file either, and leaves it.
        let _ = file.lock();
        // Cleanup in another process may have removed the file before it was locked.
        if path.try_exists()? {
            return Ok((path, file));
        }
    }
}

/// Makes the creation, removal and renaming of the entries of `directory` durable. Windows cannot sync a directory.
pub fn sync_directory(directory: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(directory)?.sync_all() } else { Ok(()) }
}
