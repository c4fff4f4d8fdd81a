//! Crash recovery: a copy of the unsaved edits, stored outside the pack and offered at the next start.

use std::{
    collections::BTreeMap,
    fs,
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    journal::{Journal, remove_if_exists},
    project::Project,
};
use crate::{
    content::io::files,
    save::{SaveFile, stores::lock::FileLock},
};

/// Unsaved edits to a pack, and to save files by path.
#[derive(Default, Serialize, Deserialize)]
pub struct UnsavedEdits {
    pub pack: Journal,
    pub saves: BTreeMap<PathBuf, SaveFile>,
}

impl UnsavedEdits {
    fn is_empty(&self) -> bool {
        self.iter_paths().next().is_none()
    }

    /// The paths of the edited files.
    pub fn iter_paths(&self) -> impl Iterator<Item = String> {
        self.pack.iter_paths().map(String::from).chain(self.saves.keys().map(|path| path.display().to_string()))
    }
}

/// The file in which one editor process stores its [`UnsavedEdits`]. Two editors on one pack have separate files.
pub struct RecoveryFile {
    path: PathBuf,
    /// Held while the file exists, which shows other editors that this one has not crashed.
    lock: Option<FileLock>,
}

impl RecoveryFile {
    /// Takes over a file in `directory` that a crashed editor left for `project`, and returns its edits. If there is
    /// none, chooses a path for a new file.
    pub fn open(directory: &Path, project: &Project) -> (Self, io::Result<Option<UnsavedEdits>>) {
        let pack_key = match project.directory() {
            Some(pack_key) => fs::canonicalize(pack_key).unwrap_or_else(|_| pack_key.into()),
            None => project.content().manifest().id.as_str().into(),
        };
        let stem = format!("unsaved-{:016x}", xxh3_64(pack_key.as_os_str().as_encoded_bytes()));
        let names =
            fs::read_dir(directory).into_iter().flatten().flatten().flat_map(|entry| entry.file_name().into_string());
        let mut candidates =
            names.filter(|name| name.starts_with(&stem) && name.ends_with(".json")).map(|name| directory.join(name));
        match candidates.find_map(|path| Some((FileLock::try_acquire_file(&path.with_extension("lock"))?, path))) {
            Some((lock, path)) => {
                let mut file = Self { path, lock: Some(lock) };
                let recovered_edits = file.read_remaining_edits(project);
                (file, recovered_edits)
            }
            None => {
                let path = directory.join(format!("{stem}-{:08x}.json", RandomState::new().hash_one(0) as u32));
                (Self { path, lock: None }, Ok(None))
            }
        }
    }

    /// Omits the edits that are already on disk, because the crash may have interrupted a save that has since been
    /// completed.
    fn read_remaining_edits(&mut self, project: &Project) -> io::Result<Option<UnsavedEdits>> {
        let mut unsaved = read_edits(&self.path)?;
        unsaved.pack.entries.retain(|entry| project.draft().get_file(&entry.path) != entry.after);
        unsaved.saves.retain(|path, save| !SaveFile::read(path).is_ok_and(|on_disk| on_disk == *save));
        if unsaved.is_empty() { self.write(&unsaved).map(|()| None) } else { Ok(Some(unsaved)) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file's contents with `unsaved`, or removes the file if `unsaved` is empty.
    pub fn write(&mut self, unsaved: &UnsavedEdits) -> io::Result<()> {
        if unsaved.is_empty() {
            return self.lock.take().map_or(Ok(()), |_lock| remove_if_exists(&self.path));
        }
        if self.lock.is_none() {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            self.lock = FileLock::try_acquire_file(&self.path.with_extension("lock"));
        }
        files::write_atomically(&self.path, &serde_json::to_vec(unsaved)?)
    }
}

/// A file that cannot be read is renamed to the extension `.damaged`.
fn read_edits(path: &Path) -> io::Result<UnsavedEdits> {
    let parse = || {
        let unsaved: UnsavedEdits = serde_json::from_slice(&fs::read(path)?)?;
        unsaved.pack.check_paths().map(|()| unsaved)
    };
    parse().or_else(|error| {
        let damaged_path = path.with_extension("damaged");
        fs::rename(path, &damaged_path)?;
        Err(io::Error::other(format!("{}: {error}", damaged_path.display())))
    })
}
