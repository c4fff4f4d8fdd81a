//! The file watcher that detects changes by other programs, and the writer of the crash recovery file.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, channel},
    },
    time::Duration,
};

use eframe::egui::Context;
use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer_opt,
    notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode},
};
use pokemon_lib::{
    authoring::{Journal, Project, RecoveryFile, UnsavedEdits},
    save::SaveFile,
};

use super::worker::Worker;
use crate::editor::state::workspace::Workspace;

/// Long enough for a program to finish writing a file.
const DEBOUNCE_TIMEOUT: Duration = Duration::from_millis(150);

/// The changed files and directories, relative to the pack's root. The empty path stands for the whole pack.
pub struct ChangedPaths(HashSet<PathBuf>);

impl ChangedPaths {
    pub fn all() -> Self {
        Self([PathBuf::new()].into())
    }

    /// Whether `path` or one of its ancestors has changed.
    pub fn contains(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|component| self.0.contains(component))
    }
}

/// Watches a pack's directory recursively, ignoring hidden files.
pub struct PackWatcher {
    _debouncer: Debouncer<RecommendedWatcher>,
    changes: Receiver<Vec<PathBuf>>,
}

impl PackWatcher {
    pub fn new(context: &Context, directory: &Path) -> notify::Result<Self> {
        let (sender, changes) = channel();
        let context = context.clone();
        let directory = fs::canonicalize(directory)?;
        let root = directory.clone();
        let handle_events = move |events: DebounceEventResult| {
            let to_relative = |path: &Path| path.strip_prefix(&root).unwrap_or(Path::new("")).to_owned();
            let mut paths = match events {
                Ok(DebouncedEventBatch::Events(events)) => {
                    events.iter().map(|event| to_relative(&event.path)).collect()
                }
                _ => vec![PathBuf::new()],
            };
            paths.retain(|path| !path.iter().any(|component| component.as_encoded_bytes().starts_with(b".")));
            if !paths.is_empty() && sender.send(paths).is_ok() {
                context.request_repaint();
            }
        };
        let only_changes = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(DEBOUNCE_TIMEOUT).with_notify_config(only_changes);
        let mut debouncer: Debouncer<RecommendedWatcher> = new_debouncer_opt(config, handle_events)?;
        debouncer.watcher().watch(&directory, RecursiveMode::Recursive)?;
        Ok(Self { _debouncer: debouncer, changes })
    }

    /// Returns the paths that have changed since the last call, if any.
    pub fn poll_changes(&self) -> Option<ChangedPaths> {
        let paths: HashSet<_> = self.changes.try_iter().flatten().collect();
        (!paths.is_empty()).then_some(ChangedPaths(paths))
    }
}

/// The project, and the save files that have unsaved edits.
type RecoverySnapshot = (Project, BTreeMap<PathBuf, SaveFile>);

/// Writes the unsaved edits to a recovery file, off the UI thread.
pub struct RecoveryWriter {
    /// The unsaved edits of an earlier run, until they are restored or discarded.
    pub recovered_edits: Option<UnsavedEdits>,
    file: Arc<Mutex<RecoveryFile>>,
    writer: Worker<Option<RecoverySnapshot>, io::Result<()>>,
}

impl RecoveryWriter {
    /// Opens the recovery file for `project` in `directory`. Also returns the error if an earlier run's file cannot be
    /// read.
    pub fn new(context: &Context, directory: &Path, project: &Project) -> (Self, Option<io::Error>) {
        let (file, left_over) = RecoveryFile::open(directory, project);
        let (recovered_edits, read_error) = left_over.map_or_else(|error| (None, Some(error)), |found| (found, None));
        let file = Arc::new(Mutex::new(file));
        // The writer thread may outlive `self`, and must not keep the file locked against the next editor instance.
        let weak_file = Arc::downgrade(&file);
        let write = move |snapshot: Option<RecoverySnapshot>| {
            let unsaved = snapshot.map_or_else(UnsavedEdits::default, |(project, saves)| UnsavedEdits {
                pack: Journal::new(&Vec::from_iter(project.iter_changes())),
                saves,
            });
            weak_file
                .upgrade()
                .map_or(Ok(()), |file| file.lock().unwrap_or_else(PoisonError::into_inner).write(&unsaved))
        };
        (Self { recovered_edits, file, writer: Worker::new(context, write) }, read_error)
    }

    /// Queues a write of the unsaved edits in `workspace`, unless that would overwrite `recovered_edits`.
    pub fn request_write(&mut self, workspace: &Workspace) {
        if self.recovered_edits.is_none() {
            let edited = workspace.saves.files.iter().filter(|(_, open_save)| open_save.is_edited());
            let saves = edited.map(|(path, open_save)| (path.clone(), open_save.file.clone())).collect();
            self.writer.submit(Some((workspace.project.clone(), saves)));
        }
    }

    /// Like [`request_write`](Self::request_write), but blocks until the write is done. Returns the recovery file's
    /// path, if the file exists.
    pub fn write_blocking(&mut self, workspace: &Workspace) -> io::Result<Option<PathBuf>> {
        if workspace.is_edited() {
            self.request_write(workspace);
            self.writer
                .wait_for_response()
                .ok_or_else(|| io::Error::other("the thread that writes the recovery file has stopped"))??;
        }
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Some(file.path().to_owned()).filter(|path| path.exists()))
    }

    /// Deletes the recovery file, and blocks until that is done.
    pub fn discard(&mut self) {
        self.recovered_edits = None;
        self.writer.submit(None);
        self.writer.wait_for_response();
    }

    /// Returns the error of the most recently completed write, once.
    pub fn poll_error(&mut self) -> Option<io::Error> {
        self.writer.poll_response()?.err()
    }
}
