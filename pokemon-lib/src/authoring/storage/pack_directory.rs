//! Reads a pack's directory into a draft, and writes changes to it so that each file is either fully old or fully new.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::journal::{Journal, finish_interrupted_save};
use crate::{
    authoring::edit::draft::{Draft, FileChange},
    content::{MANIFEST_PATH, OpenError, Pack, io::files, model::FORMAT},
    save::stores::lock::{FileLock, LOCK_FILE_NAME, add_directory_context},
};

/// Staging directories for a new pack. The first holds its files while they are written, and is renamed to the second
/// while they are moved into place.
const UNFINISHED_PACK_DIRECTORY: &str = ".unfinished-pack";
const FINISHED_PACK_DIRECTORY: &str = ".finished-pack";

/// The reason that a pack could not be saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("the pack has no folder yet")]
    NoDirectory,
    #[error("{0} was changed by another program since it was opened, so nothing was saved")]
    ChangedOnDisk(PathBuf),
    #[error("{0} has a syntax error, so the pack cannot be converted to format {FORMAT} and nothing was saved")]
    Unconverted(PathBuf),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Where a pack that the user has named is stored.
pub enum PackLocation<'a> {
    /// Embedded in the executable: each file's path and bytes.
    BuiltIn(Vec<(&'static str, &'static [u8])>),
    Directory(&'a Path),
}

impl<'a> PackLocation<'a> {
    /// Resolves `name` to the pack that `find_built_in` returns, unless `name` is also a pack directory.
    pub fn from_name(
        name: &'a Path,
        find_built_in: impl FnOnce(&str) -> Option<Vec<(&'static str, &'static [u8])>>,
    ) -> Self {
        name.to_str()
            .filter(|_| !Pack::is_pack_directory(name))
            .and_then(find_built_in)
            .map_or(Self::Directory(name), Self::BuiltIn)
    }
}

/// Reads the pack in `directory`, applies `edit` and saves, all under the directory's lock. Returns the number of
/// changed files.
pub fn edit_in_place<E>(directory: &Path, edit: impl FnOnce(&mut Draft) -> Result<(), E>) -> Result<usize, E>
where
    E: From<OpenError> + From<SaveError>,
{
    if !Pack::is_pack_directory(directory) {
        return Err(OpenError::NotAPack(directory.into()).into());
    }
    let lock = FileLock::acquire(directory).map_err(SaveError::Io)?;
    Journal::finish_pending(directory, &lock).map_err(SaveError::Io)?;
    let saved = read_draft(directory)?;
    let mut draft = saved.clone();
    edit(&mut draft)?;
    let changes = saved.add_migration(draft.iter_changes_from(&saved).collect());
    write_changes(directory, &lock, &saved, changes.clone())?;
    Ok(changes.len())
}

/// Reads a pack. Also returns whether an interrupted save was completed first.
pub(crate) fn open_draft(directory: &Path) -> Result<(Draft, bool), OpenError> {
    let was_save_interrupted =
        finish_interrupted_save(directory).map_err(|error| OpenError::Directory(directory.into(), error))?;
    Ok((read_draft(directory)?, was_save_interrupted))
}

fn read_draft(directory: &Path) -> Result<Draft, OpenError> {
    let mut draft = Draft::from(Pack::open(directory)?);
    let sources = files::read_directory(directory, files::is_art_source)
        .map_err(|error| OpenError::Directory(directory.into(), error))?;
    for (path, bytes) in sources {
        if let Ok(bytes) = bytes {
            draft.set_file(&path, Some(bytes.into()));
        }
    }
    Ok(draft)
}

/// Writes `changes` to the pack that was read as `saved`. If the pack has since been deleted, its missing files are
/// written too.
pub(crate) fn save_changes(directory: &Path, saved: &Draft, changes: &[FileChange]) -> Result<(), SaveError> {
    let lock = FileLock::acquire(directory)?;
    let mut changes = changes.to_vec();
    Journal::finish_pending(directory, &lock)?;
    if !Pack::is_pack_directory(directory) {
        let is_missing = |path: &str| !directory.join(path).exists();
        let changed_paths: BTreeSet<_> = changes.iter().map(|change| change.path.clone()).collect();
        for change in changes.iter_mut().filter(|change| is_missing(&change.path)) {
            change.before = None;
        }
        let missing_files = saved.collect_sources(|path| !changed_paths.contains(path) && is_missing(path)).into_iter();
        changes.extend(missing_files.map(|(path, bytes)| FileChange { path, before: None, after: Some(bytes) }));
    }
    write_changes(directory, &lock, saved, changes)
}

fn write_changes(directory: &Path, lock: &FileLock, saved: &Draft, changes: Vec<FileChange>) -> Result<(), SaveError> {
    let mut unconverted_paths = saved.pack.migration.iter().flat_map(|migration| &migration.unconverted_paths);
    if let Some(path) = unconverted_paths.find(|&path| changes.iter().all(|change| *change.path != **path)) {
        return Err(SaveError::Unconverted(directory.join(path)));
    }
    let removed = changes.iter().filter(|change| change.after.is_none());
    let removed = BTreeSet::from_iter(removed.map(|change| change.path.to_lowercase()));
    let mut pending_changes = Vec::new();
    for change in changes {
        let path = directory.join(&*change.path);
        let on_disk =
            if path.exists() { Some(files::read_bytes(&path).map_err(io::Error::other)?.into()) } else { None };
        // On a case-insensitive file system, a new path may resolve to a file that is about to be removed.
        let is_case_only_rename = change.before.is_none() && removed.contains(&change.path.to_lowercase());
        if on_disk == change.before || is_case_only_rename {
            pending_changes.push(change);
        } else if on_disk != change.after {
            return Err(SaveError::ChangedOnDisk(path));
        }
    }
    for change in pending_changes.iter().filter(|change| saved.get_error(&change.path).is_some()) {
        files::copy_to_backup(&directory.join(&*change.path))?;
    }
    Ok(Journal::commit(directory, lock, &pending_changes)?)
}

/// Writes `files` as a pack in a new or empty `directory`. After a failure or an interruption, calling it again
/// completes the pack.
pub(crate) fn create_pack_directory(folder: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> io::Result<()> {
    if folder.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::NotADirectory,
            format!("{} is a file, not a folder", folder.display()),
        ));
    }
    let absolute_path = std::path::absolute(folder)?;
    let new_directories: Vec<&Path> = absolute_path.ancestors().take_while(|path| !path.exists()).collect();
    let _lock = FileLock::acquire(folder)?;
    let unfinished = folder.join(UNFINISHED_PACK_DIRECTORY);
    let finished = folder.join(FINISHED_PACK_DIRECTORY);
    if finished.exists() {
        move_entries(&finished, folder)?;
        let message =
            format!("{} held a pack whose creation was interrupted, and that pack is now complete", folder.display());
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
    }
    if list_entry_names(folder)?.iter().any(|name| name != LOCK_FILE_NAME && name != UNFINISHED_PACK_DIRECTORY) {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("{} is not empty", folder.display())));
    }
    let remove_unfinished = || if unfinished.exists() { fs::remove_dir_all(&unfinished) } else { Ok(()) };
    let write_pack = || {
        remove_unfinished()?;
        write_and_sync(&unfinished, files)?;
        fs::rename(&unfinished, &finished)?;
        files::sync_directory(folder)?;
        move_entries(&finished, folder)?;
        new_directories.iter().filter_map(|directory| directory.parent()).try_for_each(files::sync_directory)
    };
    write_pack().and(remove_unfinished()).map_err(|error| add_directory_context(folder, &error))
}

/// Writes `contents` under `root`, and syncs every file and directory to disk.
fn write_and_sync(root: &Path, contents: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> io::Result<()> {
    let contents = Vec::from_iter(contents.iter().map(|(path, bytes)| (root.join(path.as_ref()), bytes.as_ref())));
    let ancestors = contents.iter().flat_map(|(path, _)| path.ancestors().skip(1));
    let directories = BTreeSet::from_iter(ancestors.filter(|directory| directory.starts_with(root)));
    directories.iter().try_for_each(fs::create_dir_all)?;
    contents.par_iter().try_for_each(|(path, bytes)| {
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    })?;
    directories.into_iter().try_for_each(files::sync_directory)
}

/// Completes a [`create_pack_directory`] that was killed after it wrote every file, or discards one that was killed
/// earlier.
pub(crate) fn recover_interrupted_creation(directory: &Path) -> io::Result<()> {
    let is_directory = |path: &Path| fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir());
    let unfinished = directory.join(UNFINISHED_PACK_DIRECTORY);
    let finished = directory.join(FINISHED_PACK_DIRECTORY);
    if !is_directory(&unfinished) && !is_directory(&finished) {
        return Ok(());
    }
    // A running `create_pack_directory` holds the lock until both directories are gone.
    let _lock = FileLock::acquire(directory)?;
    if is_directory(&unfinished) {
        fs::remove_dir_all(&unfinished)?;
    }
    if is_directory(&finished) {
        move_entries(&finished, directory)?;
    }
    Ok(())
}

fn move_entries(source_directory: &Path, directory: &Path) -> io::Result<()> {
    // The manifest is moved last, because its presence marks the directory as a pack.
    let mut names = list_entry_names(source_directory)?;
    names.sort_by_key(|name| name == MANIFEST_PATH);
    for name in names {
        let destination = directory.join(&name);
        if destination.exists() {
            let message = format!(
                "cannot move {} to {}, which exists",
                source_directory.join(name).display(),
                destination.display()
            );
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
        }
        fs::rename(source_directory.join(name), destination)?;
    }
    fs::remove_dir(source_directory)?;
    files::sync_directory(directory)
}

fn list_entry_names(directory: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name())).collect()
}
