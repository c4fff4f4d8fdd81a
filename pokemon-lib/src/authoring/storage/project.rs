//! A pack that is open for editing: its draft, its compiled content, and synchronization with its directory.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    auxiliary_files::AuxiliaryFiles,
    journal::{Journal, finish_interrupted_save},
    pack_directory,
    pack_directory::{PackLocation, SaveError},
    template,
};
use crate::{
    authoring::{
        bake::{EditedPng, bake_stale_images},
        edit::{
            aliases::{Alias, list_undone_renames},
            draft::{Draft, FileChange},
        },
    },
    content::{Content, Diagnostic, MANIFEST_PATH, OpenError, Pack, SourceFile, check_references, io::files, migrate},
};

/// The result of [`Project::reload`]: the files that were loaded from disk.
#[derive(Debug, Default)]
pub struct ReloadReport {
    pub paths: Vec<Arc<str>>,
    /// The errors from baking the art sources among `paths`.
    pub diagnostics: Vec<Diagnostic>,
}

/// Which version of a file wins, when it was changed both in the editor and on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictResolution {
    KeepEdits,
    KeepDisk,
}

/// A pack being edited. To undo, keep a [`Draft`] as a snapshot and restore it with [`set_draft`](Self::set_draft).
#[derive(Clone)]
pub struct Project {
    directory: Option<PathBuf>,
    draft: Draft,
    /// The files as they are on disk, except those in `conflicts`.
    saved: Draft,
    /// Changes on disk to files that have edits.
    conflicts: Vec<FileChange>,
    /// Renames that were undone, new id first. A running game still holds the new id, and needs an alias to the old
    /// one.
    undone_renames: Vec<Alias>,
    content: Arc<Content>,
    /// The pack has been deleted from `directory`, so all of it is unsaved.
    is_deleted: bool,
    was_save_interrupted: bool,
}

impl Project {
    /// `directory` is `None` for a built-in pack.
    pub fn new(draft: impl Into<Draft>, directory: Option<PathBuf>) -> Self {
        let draft = draft.into();
        let content = Content::compile(&draft.pack);
        Self {
            directory,
            content,
            saved: draft.clone(),
            draft,
            conflicts: Vec::new(),
            undone_renames: Vec::new(),
            is_deleted: false,
            was_save_interrupted: false,
        }
    }

    /// Opens the pack in `directory`, first completing any interrupted save.
    pub fn open(directory: &Path) -> Result<Self, OpenError> {
        let (draft, was_save_interrupted) = pack_directory::open_draft(directory)?;
        Ok(Self { was_save_interrupted, ..Self::new(draft, Some(directory.into())) })
    }

    /// Opens a built-in pack or a pack directory.
    pub fn from_location(location: PackLocation) -> Result<Self, OpenError> {
        match location {
            PackLocation::BuiltIn(files) => Ok(Self::new(Draft::from_files(&files), None)),
            PackLocation::Directory(directory) => Self::open(directory),
        }
    }

    /// Whether opening the pack completed an interrupted save.
    pub fn was_save_interrupted(&self) -> bool {
        self.was_save_interrupted
    }

    /// Whether the last [`reload`](Self::reload) found the pack deleted from its directory. Saving writes all of it
    /// again.
    pub fn is_deleted(&self) -> bool {
        self.is_deleted
    }

    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn pack(&self) -> &Pack {
        &self.draft.pack
    }

    /// The pack as it was last read or saved.
    pub fn saved_pack(&self) -> &Pack {
        &self.saved.pack
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    pub fn collect_diagnostics(&self) -> Vec<Diagnostic> {
        check_references(self.pack())
    }

    /// Replaces the draft with an edited one or an earlier snapshot, and recompiles the content.
    pub fn set_draft(&mut self, draft: Draft) {
        let before = std::mem::replace(&mut self.draft, draft).pack;
        let mut pack = self.draft.pack.clone();
        self.undone_renames.extend(list_undone_renames(&before, &pack));
        self.undone_renames.retain(|(namespace, new, _)| !pack.list_ids(*namespace).contains(new));
        for (namespace, new, old) in &self.undone_renames {
            if let Some(manifest) = pack.manifest.value_mut() {
                manifest.aliases.entry(*namespace).or_default().insert(new.clone(), old.clone());
            }
        }
        self.content = self.content.recompile(&pack);
    }

    /// The changes that saving would write.
    pub fn iter_changes(&self) -> impl Iterator<Item = FileChange> {
        self.draft.iter_changes_from(&self.saved)
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.is_deleted || self.iter_changes().next().is_some()
    }

    /// The pack as it would be parsed after saving, so that diagnostics have correct line numbers.
    pub fn render_draft(&self) -> Draft {
        let mut draft = self.saved.clone();
        draft.apply_changes(&Vec::from_iter(self.iter_changes()));
        draft
    }

    /// Writes the files that have changed, all or none, and returns how many there were. A pack that is stored in an
    /// older format is converted.
    pub fn save(&mut self) -> Result<usize, SaveError> {
        let directory = self.directory.as_ref().ok_or(SaveError::NoDirectory)?;
        let changes = self.saved.add_migration(self.iter_changes().collect());
        pack_directory::save_changes(directory, &self.saved, &changes)?;
        self.saved.apply_changes(&changes);
        self.saved.pack.migration = None;
        self.is_deleted = false;
        // The content is not recompiled, so that a running game does not treat a save as an edit.
        self.draft = self.saved.clone();
        Ok(changes.len())
    }

    /// Writes the whole pack and its auxiliary files to a new or empty `directory`, which becomes the project's
    /// directory. A built-in pack gets a new id, so that it does not share the original's saves. Returns an error
    /// message for each auxiliary file that could not be copied.
    pub fn save_as(&mut self, directory: &Path) -> io::Result<Vec<String>> {
        let mut saved = self.render_draft();
        let mut auxiliary_files = AuxiliaryFiles::default();
        saved.pack.migration = None;
        let pack_files = saved.collect_sources(|_| true);
        let mut files = Vec::from_iter(pack_files.iter().map(|(path, bytes)| (&**path, &**bytes)));
        if let Some(old_directory) = &self.directory {
            auxiliary_files = AuxiliaryFiles::read(old_directory, |path| {
                !self.saved.contains_file(path) && !saved.contains_file(path)
            });
            files.extend(auxiliary_files.files.iter().map(|(path, bytes)| (&**path, &**bytes)));
            pack_directory::create_pack_directory(directory, &files)?;
            for (path, _) in &auxiliary_files.files {
                // This keeps scripts executable. Not every file system has permissions.
                let _ = fs::metadata(old_directory.join(path))
                    .and_then(|metadata| fs::set_permissions(directory.join(path), metadata.permissions()));
            }
        } else {
            template::create_pack(directory, &files)?;
            saved.set_file(MANIFEST_PATH, Some(fs::read(directory.join(MANIFEST_PATH))?.into()));
        }
        self.directory = Some(directory.into());
        self.saved = saved.clone();
        self.is_deleted = false;
        self.conflicts.clear();
        self.set_draft(saved);
        Ok(auxiliary_files.errors)
    }

    /// Loads external changes to the files whose paths pass `may_have_changed`. A file with unsaved edits becomes a
    /// conflict instead. A changed art source is baked again, as an edit.
    pub fn reload(&mut self, may_have_changed: impl Fn(&str) -> bool) -> io::Result<ReloadReport> {
        let Some(directory) = &self.directory else { return Ok(ReloadReport::default()) };
        finish_interrupted_save(directory)?;
        let was_deleted = std::mem::replace(&mut self.is_deleted, !Pack::is_pack_directory(directory));
        if self.is_deleted {
            return Ok(ReloadReport::default());
        }
        let should_reload = |path: &str| {
            was_deleted || may_have_changed(path) || self.conflicts.iter().any(|conflict| *conflict.path == *path)
        };
        let read_sources = |should_reload: &dyn Fn(&str) -> bool| {
            let should_read =
                |path: &str| should_reload(path) && (Pack::is_document_path(path) || files::is_art_source(path));
            let disk_files = files::read_directory(directory, should_read)?.into_iter();
            let mut disk_files: Vec<SourceFile> =
                disk_files.map(|(path, bytes)| (path, bytes.map(Arc::from))).collect();
            let migration = migrate(&mut disk_files);
            io::Result::Ok((self.saved.collect_sources(should_read), disk_files, migration))
        };
        let (mut known_files, mut disk_files, mut migration) = read_sources(&should_reload)?;
        if migration.is_some() || self.saved.pack.migration.is_some() {
            // The conversion of one file can depend on any other.
            (known_files, disk_files, migration) = read_sources(&|_| true)?;
        }
        let mut changes = Vec::new();
        for (path, bytes) in disk_files {
            let before = known_files.remove(&*path);
            if let Some(bytes) = bytes.ok().filter(|bytes| before.as_ref() != Some(bytes)) {
                changes.push(FileChange { path: path.into(), before, after: Some(bytes) });
            }
        }
        let removed_files = known_files.into_iter().filter(|(path, _)| *path != self.saved.pack.manifest.path);
        changes.extend(removed_files.map(|(path, before)| FileChange { path, before: Some(before), after: None }));
        // A second file with the same id is already reported as a diagnostic, and is not a change.
        changes.retain(|change| {
            let existing_path =
                Pack::identify_path(&change.path).and_then(|(kind, name)| self.saved.get_document_path(kind, name));
            existing_path
                .is_none_or(|existing_path| existing_path == change.path || !directory.join(&*existing_path).exists())
        });
        let is_edited =
            |change: &FileChange| ![&change.before, &change.after].contains(&&self.draft.get_file(&change.path));
        let (conflicts, clean): (Vec<_>, Vec<_>) = changes.into_iter().partition(is_edited);
        self.conflicts = conflicts;
        self.saved.pack.migration = migration.map(Arc::new);
        let diagnostics = if clean.is_empty() { Vec::new() } else { self.apply_disk_changes(&clean) };
        Ok(ReloadReport { paths: clean.into_iter().map(|change| change.path).collect(), diagnostics })
    }

    /// The next unresolved change on disk to a file that has unsaved edits.
    pub fn get_conflict(&self) -> Option<&FileChange> {
        self.conflicts.last()
    }

    /// Resolves the conflict that [`get_conflict`](Self::get_conflict) returns.
    pub fn resolve_conflict(&mut self, resolution: ConflictResolution) {
        match (self.conflicts.pop(), resolution) {
            (Some(change), ConflictResolution::KeepDisk) => drop(self.apply_disk_changes(&[change])),
            (Some(change), ConflictResolution::KeepEdits) => self.saved.apply_changes([&change]),
            (None, _) => {}
        }
    }

    /// Restores the unsaved edits in `journal`. A file that has since changed on disk becomes a conflict.
    pub fn recover_edits(&mut self, journal: &Journal) {
        let mut edits = Vec::new();
        for entry in &journal.entries {
            let path = Arc::<str>::from(&*entry.path);
            let on_disk = self.saved.get_file(&entry.path);
            if !entry.matches_original(on_disk.as_deref()) && on_disk.as_deref() != entry.after.as_deref() {
                self.conflicts.push(FileChange { path: path.clone(), before: None, after: on_disk.clone() });
                // Until the conflict is resolved, the saved contents differ from the disk, which stops a save from
                // overwriting the file.
                self.saved.set_file(&path, Some(Arc::default()));
            }
            edits.push(FileChange { path, before: on_disk, after: entry.after.clone() });
        }
        let mut draft = self.draft.clone();
        draft.apply_changes(&edits);
        self.set_draft(draft);
    }

    /// Applies `changes` to both drafts and bakes the art sources among them. Returns the baking errors.
    fn apply_disk_changes(&mut self, changes: &[FileChange]) -> Vec<Diagnostic> {
        let mut draft = self.draft.clone();
        draft.apply_changes(changes);
        self.saved.apply_changes(changes);
        let sources = changes.iter().filter_map(|change| Some((&*change.path, change.after.as_deref()?)));
        let (stale_images, diagnostics) =
            bake_stale_images(sources.collect(), |path| draft.get_file(path), EditedPng::Keep);
        for (path, png) in stale_images {
            draft.set_file(&path, Some(png.into()));
        }
        self.set_draft(draft);
        diagnostics
    }
}
