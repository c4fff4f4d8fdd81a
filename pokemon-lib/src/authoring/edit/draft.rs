//! An in-memory snapshot of a pack's files, and the difference between two snapshots.

use std::{collections::BTreeMap, sync::Arc};

use imbl::OrdMap;

use super::patch::render_document;
use crate::content::{Diagnostic, Document, DocumentValue, Kind, Pack, Tag, diff_documents, each_kind, normalize_name};

/// The reason that an edit was rejected, as a message for the designer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub String);

/// A pack, plus the files that the game does not read. A clone shares all data, so it serves as an undo snapshot.
#[derive(Clone, Default)]
pub struct Draft {
    pub pack: Pack,
    /// Files that are not documents, such as art sources, by path.
    extra_files: OrdMap<Arc<str>, Arc<[u8]>>,
}

/// The creation, replacement or removal of a file. `None` means that the file does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: Arc<str>,
    pub before: Option<Arc<[u8]>>,
    pub after: Option<Arc<[u8]>>,
}

/// Common interface to documents and raw files.
trait PackFile {
    /// The bytes that were read, without edits.
    fn source(&self) -> &Arc<[u8]>;

    /// The bytes with edits applied.
    fn to_bytes(&self) -> Arc<[u8]>;

    fn error(&self) -> Option<&Diagnostic> {
        None
    }
}

impl<T: DocumentValue> PackFile for Document<T> {
    fn source(&self) -> &Arc<[u8]> {
        &self.source
    }

    fn to_bytes(&self) -> Arc<[u8]> {
        render_document(self)
    }

    fn error(&self) -> Option<&Diagnostic> {
        self.error.as_deref()
    }
}

impl PackFile for Arc<[u8]> {
    fn source(&self) -> &Arc<[u8]> {
        self
    }

    fn to_bytes(&self) -> Arc<[u8]> {
        self.clone()
    }
}

impl From<Pack> for Draft {
    fn from(pack: Pack) -> Self {
        Self { pack, extra_files: OrdMap::new() }
    }
}

impl Draft {
    /// Parses `files`, given as pack-relative paths and their bytes.
    pub fn from_files(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let mut draft = Self::from(Pack::from_files(files.iter().map(|(path, bytes)| (path, bytes))));
        for (path, bytes) in files.iter().filter(|(path, _)| !Pack::is_document_path(path.as_ref())) {
            draft.set_file(path.as_ref(), Some(bytes.as_ref().into()));
        }
        draft
    }

    /// The path and bytes of every file, with edits applied.
    pub fn list_files(&self) -> Vec<(Arc<str>, Arc<[u8]>)> {
        self.list_entries().into_iter().map(|(path, file)| (path.clone(), file.to_bytes())).collect()
    }

    /// The bytes of the file at `path`, with edits applied.
    pub fn get_file(&self, path: &str) -> Option<Arc<[u8]>> {
        self.find_file(path).map(PackFile::to_bytes)
    }

    pub(crate) fn contains_file(&self, path: &str) -> bool {
        self.find_file(path).is_some()
    }

    /// The read or parse error of the file at `path`, if it has one.
    pub fn get_error(&self, path: &str) -> Option<&Diagnostic> {
        self.find_file(path)?.error()
    }

    /// The path of the document of `kind` with the id `name`.
    pub fn get_document_path(&self, kind: Kind, name: &str) -> Option<Arc<str>> {
        each_kind!(K => if kind == K::KIND { return self.pack.documents::<K>().get(name).map(|document| document.path.clone()) });
        None
    }

    /// Replaces the file at `path`, or removes it if `bytes` is `None`.
    pub fn set_file(&mut self, path: &str, bytes: Option<Arc<[u8]>>) {
        match (bytes, Pack::identify_path(path)) {
            (Some(bytes), _) if Pack::is_document_path(path) => self.pack.add_file(path, Ok(bytes)),
            (Some(bytes), _) => drop(self.extra_files.insert(path.into(), bytes)),
            (None, _) if !self.contains_file(path) => {}
            (None, Some((kind, name))) => each_kind!(K => if kind == K::KIND {
                self.pack.documents_mut::<K>().remove(&*normalize_name(name));
            }),
            (None, None) => drop(self.extra_files.remove(path)),
        }
    }

    /// Applies `changes`. Removals go first, because a sound may be replaced by one with the same id in another format.
    pub fn apply_changes<'a>(&mut self, changes: impl IntoIterator<Item = &'a FileChange>) {
        let mut changes: Vec<_> = changes.into_iter().collect();
        changes.sort_by_key(|change| change.after.is_some());
        for change in changes {
            self.set_file(&change.path, change.after.clone());
        }
    }

    /// The changes from `base`, which must have no edits, to this draft. Each file is rendered lazily.
    pub fn iter_changes_from<'a>(&'a self, base: &'a Self) -> impl Iterator<Item = FileChange> + 'a {
        let mut pairs: BTreeMap<_, [Option<&dyn PackFile>; 2]> = BTreeMap::new();
        let mut record_side =
            |side: usize, path: &'a Arc<str>, file: &'a dyn PackFile| pairs.entry(path).or_default()[side] = Some(file);
        if base.pack.manifest != self.pack.manifest {
            for (side, manifest) in [&base.pack.manifest, &self.pack.manifest].into_iter().enumerate() {
                record_side(side, &manifest.path, manifest);
            }
        }
        each_kind!(K => for (_, versions) in diff_documents(base.pack.documents::<K>(), self.pack.documents::<K>()) {
            for (side, document) in versions.into_iter().enumerate() {
                if let Some(document) = document {
                    record_side(side, &document.path, document);
                }
            }
        });
        for (path, versions) in diff_documents(&base.extra_files, &self.extra_files) {
            for (side, bytes) in versions.into_iter().enumerate() {
                if let Some(bytes) = bytes {
                    record_side(side, path, bytes);
                }
            }
        }
        let change = |(path, [old, new]): (&Arc<str>, [Option<&dyn PackFile>; 2])| FileChange {
            path: path.clone(),
            before: old.map(|old| old.source().clone()),
            after: new.map(PackFile::to_bytes),
        };
        pairs.into_iter().map(change).filter(|change| change.before != change.after)
    }

    /// Converts `changes` to this draft, which must have no edits, into changes to its stored files. If those are in
    /// an older format, the result includes their migration.
    pub(crate) fn add_migration(&self, mut changes: Vec<FileChange>) -> Vec<FileChange> {
        for (path, original) in self.pack.migration.iter().flat_map(|migration| &migration.originals) {
            let before = Some(original.clone());
            match changes.iter_mut().find(|change| *change.path == **path) {
                Some(change) => change.before = before,
                None => changes.push(FileChange { path: path.as_str().into(), before, after: self.get_file(path) }),
            }
        }
        changes
    }

    /// The unedited bytes of the files whose paths pass `should_include`.
    pub(crate) fn collect_sources(&self, should_include: impl Fn(&str) -> bool) -> BTreeMap<Arc<str>, Arc<[u8]>> {
        self.list_entries()
            .into_iter()
            .filter(|(path, _)| should_include(path))
            .map(|(path, file)| (path.clone(), file.source().clone()))
            .collect()
    }

    /// The paths of the files that have a read or parse error.
    pub(crate) fn list_unreadable_paths(&self) -> Vec<Arc<str>> {
        self.list_entries()
            .into_iter()
            .filter(|(_, file)| file.error().is_some())
            .map(|(path, _)| path.clone())
            .collect()
    }

    fn find_file(&self, path: &str) -> Option<&dyn PackFile> {
        if let Some((kind, name)) = Pack::identify_path(path) {
            each_kind!(K => if kind == K::KIND {
                let document = self.pack.documents::<K>().get(&*normalize_name(name));
                return document.filter(|candidate| *candidate.path == *path).map(|candidate| candidate as &dyn PackFile);
            });
        }
        if *path == *self.pack.manifest.path {
            Some(&self.pack.manifest)
        } else {
            self.extra_files.get(path).map(|bytes| bytes as &dyn PackFile)
        }
    }

    fn list_entries(&self) -> Vec<(&Arc<str>, &dyn PackFile)> {
        let mut files = vec![(&self.pack.manifest.path, &self.pack.manifest as &dyn PackFile)];
        each_kind!(K => files.extend(self.pack.documents::<K>().values().map(|document| (&document.path, document as &dyn PackFile))));
        files.extend(self.extra_files.iter().map(|(path, bytes)| (path, bytes as &dyn PackFile)));
        files
    }
}

/// The paths of the source files that the image `image_id` may be baked from.
pub(crate) fn get_art_source_paths(image_id: &str) -> [String; 2] {
    ["svg", "pixels"].map(|extension| format!("sources/{image_id}.{extension}"))
}
