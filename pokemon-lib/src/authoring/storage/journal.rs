//! A journal of changes to several files, used to complete an interrupted save and to recover edits after a crash.

use std::{
    fs, io,
    path::{Component, Path},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh3::xxh3_64;

use super::cleanup::remove_abandoned_files;
use crate::{
    authoring::edit::draft::FileChange,
    content::{Pack, io::files},
    save::stores::lock::FileLock,
};

/// Exists in a pack's directory while a save is in progress.
const JOURNAL_FILE: &str = ".unfinished-save";

/// A serializable list of file changes.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub(crate) entries: Vec<JournalEntry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct JournalEntry {
    pub path: String,
    /// The hash of the file before the change. `None` if it did not exist.
    before: Option<u64>,
    #[serde(serialize_with = "serialize_base64", deserialize_with = "deserialize_base64")]
    pub after: Option<Arc<[u8]>>,
}

fn serialize_base64<S: Serializer>(bytes: &Option<Arc<[u8]>>, serializer: S) -> Result<S::Ok, S::Error> {
    bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)).serialize(serializer)
}

fn deserialize_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arc<[u8]>>, D::Error> {
    let decode = |text: String| BASE64_STANDARD.decode(text).map(Arc::from).map_err(de::Error::custom);
    Option::deserialize(deserializer)?.map(decode).transpose()
}

impl JournalEntry {
    /// Whether `file` still has the contents that it had before the change.
    pub fn matches_original(&self, file: Option<&[u8]>) -> bool {
        file.map(xxh3_64) == self.before
    }

    fn apply(&self, directory: &Path) -> io::Result<()> {
        let path = directory.join(&self.path);
        if !self.matches_original(fs::read(&path).ok().as_deref()) {
            return Ok(());
        }
        let resolved_path = path.ancestors().find_map(|ancestor| fs::canonicalize(ancestor).ok()).unwrap_or_default();
        if !resolved_path.starts_with(fs::canonicalize(directory)?) {
            return Err(io::Error::other(format!("{} leads outside the pack's folder", path.display())));
        }
        match &self.after {
            Some(bytes) => files::write_atomically(&path, bytes),
            None => remove_if_exists(&path),
        }
    }
}

impl Journal {
    pub fn new(changes: &[FileChange]) -> Self {
        let create_entry = |FileChange { path, before, after }: &FileChange| JournalEntry {
            path: path.to_string(),
            before: before.as_deref().map(xxh3_64),
            after: after.clone(),
        };
        Self { entries: changes.iter().map(create_entry).collect() }
    }

    /// `None` if there is no such file.
    fn read(path: &Path) -> io::Result<Option<Self>> {
        let read = || {
            let journal: Self = serde_json::from_slice(&fs::read(path)?)?;
            journal.check_paths().map(|()| journal)
        };
        path.exists().then(read).transpose().map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    }

    /// Returns an error if any path in the journal is not a pack file or an art source.
    pub(crate) fn check_paths(&self) -> io::Result<()> {
        let is_relative_and_normal =
            |path: &str| Path::new(path).components().all(|component| matches!(component, Component::Normal(_)));
        match self
            .iter_paths()
            .find(|path| !is_relative_and_normal(path) || !Pack::is_document_path(path) && !files::is_art_source(path))
        {
            Some(invalid_path) => Err(io::Error::other(format!("`{invalid_path}` is not a file of a pack"))),
            None => Ok(()),
        }
    }

    pub fn iter_paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.path.as_str())
    }

    /// Applies `changes` in `directory`. If one fails, the others are rolled back. If the process is killed,
    /// [`finish_interrupted_save`] applies the rest.
    pub(crate) fn commit(directory: &Path, _: &FileLock, changes: &[FileChange]) -> io::Result<()> {
        let journal = Self::new(changes);
        // A single file is replaced atomically, so it needs no journal.
        let needs_journal = changes.len() > 1;
        let journal_result = match needs_journal {
            true => files::write_atomically(&directory.join(JOURNAL_FILE), &serde_json::to_vec(&journal)?),
            false => Ok(()),
        };
        // A write can fail after its file is in place, so a failure to write the journal is rolled back too.
        journal_result.and_then(|()| journal.apply(directory)).map_err(|error| {
            let reverse = |FileChange { path, before, after }| FileChange { path, before: after, after: before };
            let outcome = match Self::new(&Vec::from_iter(changes.iter().cloned().map(reverse))).apply(directory) {
                Ok(()) => "no file was changed",
                Err(_) if directory.join(JOURNAL_FILE).exists() => {
                    "the rest will be written when the pack is next opened"
                }
                Err(_) if needs_journal => "no file was changed",
                Err(_) => "the file is intact, but may have either the old or the new contents",
            };
            io::Error::new(error.kind(), format!("{error}; {outcome}"))
        })
    }

    /// Waits for the lock on `directory` and completes any interrupted save. The lock is held until the result is
    /// dropped.
    pub fn lock_pack(directory: &Path) -> io::Result<impl Sized + use<>> {
        let lock = FileLock::acquire(directory)?;
        Self::finish_pending(directory, &lock).map(|_| lock)
    }

    /// As [`finish_interrupted_save`], for a caller that has the lock.
    pub(crate) fn finish_pending(directory: &Path, _: &FileLock) -> io::Result<bool> {
        let Some(journal) = Self::read(&directory.join(JOURNAL_FILE))? else { return Ok(false) };
        journal.apply(directory).map(|()| true)
    }

    fn apply(&self, directory: &Path) -> io::Result<()> {
        // Removals go first: on a case-insensitive file system, a new path may be the same file as an old one.
        let (removals, writes): (Vec<_>, Vec<_>) = self.entries.iter().partition(|entry| entry.after.is_none());
        removals.into_iter().chain(writes).try_for_each(|entry| entry.apply(directory))?;
        remove_if_exists(&directory.join(JOURNAL_FILE))
    }
}

/// Completes an interrupted save, and returns whether there was one. A file that has changed since is left as it is.
/// Waits for a save that another process is running. Also removes the temporary files of killed processes.
pub fn finish_interrupted_save(directory: &Path) -> io::Result<bool> {
    remove_abandoned_files(directory);
    if !directory.join(JOURNAL_FILE).exists() {
        return Ok(false);
    }
    FileLock::acquire(directory)
        .and_then(|lock| Journal::finish_pending(directory, &lock))
        .map_err(|error| io::Error::new(error.kind(), format!("an interrupted save cannot be finished: {error}")))
}

/// Removes the file at `path`. A missing file is not an error.
pub(crate) fn remove_if_exists(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(io::Error::new(error.kind(), format!("cannot remove {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}
