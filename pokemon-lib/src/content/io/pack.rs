//! The editable form of a pack: documents that keep their source text.

// Embedders use this module, though its parent is hidden.
#![deny(missing_docs)]

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

use imbl::{OrdMap, ordmap::DiffItem};
use unicode_normalization::UnicodeNormalization;

use super::{files, unrecognized_files};
use crate::content::{
    diagnostic::{Code, Diagnostic},
    id::{Kind, Name, Tag, tag},
    link::catalogue::{CollectionFamily, DocumentKind, DocumentValue, PerKind, each_kind},
    migrate::{Migration, SourceFile, migrate},
    model::Manifest,
};

/// The file that makes a directory a pack.
pub const MANIFEST_PATH: &str = "pack.ron";
const MAX_DOCUMENTS_PER_KIND: usize = 60_000;
/// The limit for all maps together. A few bytes can declare a million tiles, each of which takes memory.
const MAX_TOTAL_TILES: i64 = 32 << 20;

pub(crate) fn is_manifest(path: &str) -> bool {
    path.eq_ignore_ascii_case(MANIFEST_PATH)
}

/// `name` in Unicode NFC. macOS stores file names decomposed, and text editors write composed text.
pub(crate) fn normalize_name(name: &str) -> String {
    name.nfc().collect()
}

/// One file of a pack.
#[derive(Clone, Default)]
pub struct Document<T> {
    /// The path relative to the pack, with forward slashes.
    pub path: Arc<str>,
    /// The file's bytes as they were read. Editing `value` does not change them.
    pub source: Arc<[u8]>,
    /// The parsed value, or a placeholder if there is an `error`.
    pub value: Arc<T>,
    /// Why the file could not be read or parsed.
    pub error: Option<Arc<Diagnostic>>,
    /// The value that was parsed from `source`. Any edit moves `value` to another address.
    pub(crate) parsed_value: Weak<T>,
}

impl<T: DocumentValue> Document<T> {
    /// Parses `source`, the contents of the file at `path`. A failure is stored in `error`.
    pub fn parse(path: &str, source: Result<Arc<[u8]>, Diagnostic>) -> Self {
        let (value, error) = match source.clone().and_then(|source| T::parse(path, &source)) {
            Ok(value) => (Arc::new(value), None),
            Err(error) => (Arc::default(), Some(Arc::new(error.with_file(path)))),
        };
        Self {
            path: path.into(),
            source: source.unwrap_or_default(),
            parsed_value: Arc::downgrade(&value),
            value,
            error,
        }
    }

    /// Whether `value` may differ from what `source` parses to.
    pub fn is_edited(&self) -> bool {
        self.error.is_none() && self.parsed_value.as_ptr() != Arc::as_ptr(&self.value)
    }

    /// The value for editing. `None` if the file is broken, so that a placeholder is never saved over it.
    pub fn value_mut(&mut self) -> Option<&mut T> {
        self.error.is_none().then(|| Arc::make_mut(&mut self.value))
    }
}

/// Pointer equality: two documents are equal only if one is an unedited clone of the other.
impl<T> PartialEq for Document<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }
}

/// The documents of one kind, by id. It is a persistent map, so an edited clone shares the unchanged entries.
pub type DocumentMap<K> = OrdMap<Name, Document<<K as DocumentKind>::Value>>;

/// Each id whose entry differs between `old` and `new`, with both entries. Shared subtrees are skipped.
pub(crate) fn diff_documents<'a, V: PartialEq>(
    old: &'a OrdMap<Name, V>,
    new: &'a OrdMap<Name, V>,
) -> impl Iterator<Item = (&'a Name, [Option<&'a V>; 2])> {
    old.diff(new).map(|difference| match difference {
        DiffItem::Add(name, new) => (name, [None, Some(new)]),
        DiffItem::Update { old: (name, old), new: (_, new) } => (name, [Some(old), Some(new)]),
        DiffItem::Remove(name, old) => (name, [Some(old), None]),
    })
}

#[derive(Clone, Default)]
struct DocumentMapFamily;

impl CollectionFamily for DocumentMapFamily {
    type Of<K: DocumentKind> = DocumentMap<K>;
}

/// Why a directory cannot be opened as a pack.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The directory cannot be read.
    #[error("cannot open {0}: {1}")]
    Directory(PathBuf, io::Error),
    /// The directory has no `pack.ron`.
    #[error("{0} is not a pack: it has no {MANIFEST_PATH}")]
    NotAPack(PathBuf),
}

/// Every document of a game. A clone shares them all, so it serves as a snapshot.
#[derive(Clone, Default)]
pub struct Pack {
    /// The document `pack.ron`.
    #[doc(hidden)]
    pub manifest: Document<Manifest>,
    document_maps: PerKind<DocumentMapFamily>,
    /// Diagnostics about files that were not loaded as documents.
    pub(crate) file_diagnostics: Vec<Diagnostic>,
    /// Set if the stored files are in an older format. The documents and their sources are in the current one.
    #[doc(hidden)]
    pub migration: Option<Arc<Migration>>,
}

impl Pack {
    /// Reads the pack in `directory`. A broken file is not an error here; [`check_references`](crate::content::check_references)
    /// reports it.
    pub fn open(directory: &Path) -> Result<Self, OpenError> {
        fs::read_dir(directory).map_err(|error| OpenError::Directory(directory.into(), error))?;
        if !Self::is_pack_directory(directory) {
            return Err(OpenError::NotAPack(directory.into()));
        }
        let mut unloaded_paths = Vec::new();
        let source_files = files::read_directory(directory, |path| {
            unloaded_paths.extend((!Self::is_document_path(path)).then(|| path.to_owned()));
            Self::is_document_path(path)
        });
        let source_files = source_files.map_err(|error| OpenError::Directory(directory.into(), error))?;
        Ok(Self::from_sources(
            source_files.into_iter().map(|(path, source)| (path, source.map(Arc::from))),
            &unloaded_paths,
        ))
    }

    /// Reads a pack from memory. Each of `files` is a path relative to the pack, and its bytes.
    pub fn from_files<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let (document_files, unloaded_paths): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(path, _)| Self::is_document_path(path.as_ref()));
        let unloaded_paths: Vec<String> = unloaded_paths.iter().map(|(path, _)| path.as_ref().to_owned()).collect();
        Self::from_sources(
            document_files.iter().map(|(path, bytes)| (path.as_ref().to_owned(), Ok(bytes.as_ref().into()))),
            &unloaded_paths,
        )
    }

    /// `unloaded_paths` are the paths of the files that are not documents.
    fn from_sources(source_files: impl Iterator<Item = SourceFile>, unloaded_paths: &[String]) -> Self {
        let mut source_files = Vec::from_iter(source_files);
        let mut pack = Self { migration: migrate(&mut source_files).map(Arc::new), ..Self::default() };
        pack.add_file(MANIFEST_PATH, Err(Diagnostic::new(Code::MissingFile, "a pack needs this file")));
        let insertions = files::map_in_parallel(source_files, |(path, source)| Self::parse_file(&path, source));
        for insert_document in insertions {
            insert_document(&mut pack);
        }
        pack.enforce_tile_limit();
        // The files of a nested pack are not reported.
        let nested_packs =
            unloaded_paths.iter().filter_map(|path| path.rsplit_once('/')).filter(|(_, name)| is_manifest(name));
        let nested_packs: Vec<String> = nested_packs.map(|(directory, _)| format!("{directory}/")).collect();
        let own_paths =
            unloaded_paths.iter().filter(|path| !nested_packs.iter().any(|directory| path.starts_with(directory)));
        pack.file_diagnostics.extend(own_paths.filter_map(|path| unrecognized_files::diagnose_unloaded_file(path)));
        pack
    }

    fn enforce_tile_limit(&mut self) {
        let mut tile_count = 0;
        for (_, document) in self.documents_mut::<tag::Map>().iter_mut() {
            tile_count += i64::from(document.value.size.x.max(0)) * i64::from(document.value.size.y.max(0));
            if tile_count > MAX_TOTAL_TILES && document.error.is_none() {
                let message = format!("with this map, the pack is past the limit of {MAX_TOTAL_TILES} tiles in all");
                let error = Diagnostic::new(Code::Limit, message).with_file(&*document.path);
                document.value = Arc::default();
                document.error = Some(Arc::new(error));
            }
        }
    }

    /// Whether `directory` contains a manifest.
    #[doc(hidden)]
    pub fn is_pack_directory(directory: &Path) -> bool {
        let mut entries = fs::read_dir(directory).into_iter().flatten().flatten();
        entries.any(|entry| is_manifest(&entry.file_name().to_string_lossy()))
    }

    /// Whether `path`, relative to a pack, is the path of a document or of the manifest.
    #[doc(hidden)]
    pub fn is_document_path(path: &str) -> bool {
        is_manifest(path) || Self::identify_path(path).is_some()
    }

    /// The kind and id of the document at `path`, relative to a pack. `None` for any other file.
    #[doc(hidden)]
    pub fn identify_path(path: &str) -> Option<(Kind, &str)> {
        let (directory, rest) = path.split_once('/')?;
        let kind = *Kind::ALL.iter().find(|kind| kind.directory() == directory)?;
        let name = rest.rsplit_once('.')?.0;
        let extension = files::get_extension(rest);
        let is_clutter = unrecognized_files::is_hidden(path) || unrecognized_files::is_copy(name);
        (unrecognized_files::get_extensions(kind).contains(&extension.as_str()) && !is_clutter).then_some((kind, name))
    }

    /// Parses `source` and adds it to the pack, replacing the document at `path`.
    pub fn add_file(&mut self, path: &str, source: Result<Arc<[u8]>, Diagnostic>) {
        Self::parse_file(path, source)(self);
    }

    /// Parses a file without access to the pack, so that files can be parsed in parallel. The returned closure inserts
    /// the document.
    fn parse_file(path: &str, source: Result<Arc<[u8]>, Diagnostic>) -> Box<dyn FnOnce(&mut Self) + Send> {
        if let Some((kind, name)) = Self::identify_path(path) {
            each_kind!(K => if kind == K::KIND {
                let name = normalize_name(name);
                let document = Document::parse(path, source);
                return Box::new(move |pack| pack.add_document::<K>(&name, document));
            });
        }
        if is_manifest(path) {
            let manifest = Document::parse(path, source);
            return Box::new(|pack| pack.manifest = manifest);
        }
        Box::new(|pack| pack.file_diagnostics.extend(source.err()))
    }

    fn add_document<K: DocumentKind>(&mut self, name: &str, document: Document<K::Value>) {
        let documents = self.documents::<K>();
        let noun = K::KIND.noun();
        let diagnostic = match documents.get(name) {
            Some(other) if get_format_rank(&other.path) != get_format_rank(&document.path) => {
                let mut paths = [other.path.clone(), document.path.clone()];
                paths.sort_by_key(|path| get_format_rank(path));
                let [loaded, ignored] = paths;
                if loaded == document.path {
                    self.documents_mut::<K>().insert(name.into(), document);
                }
                Diagnostic::new(Code::StrayFile, format!("not loaded, because {loaded} is the {noun} `{name}`"))
                    .with_file(&*ignored)
            }
            Some(other) if other.path != document.path => {
                Diagnostic::new(Code::DuplicateId, format!("{} is also the {noun} `{name}`", other.path))
                    .with_file(&*document.path)
            }
            None if documents.len() >= MAX_DOCUMENTS_PER_KIND => {
                Diagnostic::new(Code::Limit, format!("past the limit of {MAX_DOCUMENTS_PER_KIND} of one kind"))
                    .with_file(K::KIND.directory())
            }
            _ => {
                self.documents_mut::<K>().insert(name.into(), document);
                return;
            }
        };
        if self.file_diagnostics.last() != Some(&diagnostic) {
            self.file_diagnostics.push(diagnostic);
        }
    }

    /// The documents of kind `K`, by id.
    #[doc(hidden)]
    pub fn documents<K: DocumentKind>(&self) -> &DocumentMap<K> {
        K::select(&self.document_maps)
    }

    /// The documents of kind `K`, for editing.
    #[doc(hidden)]
    pub fn documents_mut<K: DocumentKind>(&mut self) -> &mut DocumentMap<K> {
        K::select_mut(&mut self.document_maps)
    }

    /// The value of the document of kind `K` called `name`. For a broken file it is the placeholder.
    #[doc(hidden)]
    pub fn get<K: DocumentKind>(&self, name: &str) -> Option<&K::Value> {
        self.documents::<K>().get(name).map(|document| &*document.value)
    }

    /// The value of the document called `name`, for editing. `None` if it is missing or its file is broken.
    #[doc(hidden)]
    pub fn get_mut<K: DocumentKind>(&mut self, name: &str) -> Option<&mut K::Value> {
        self.documents_mut::<K>().get_mut(name)?.value_mut()
    }

    /// Sets the value of the document called `name`, creating the document if necessary. No file is written.
    #[doc(hidden)]
    pub fn insert<K: DocumentKind>(&mut self, name: &str, value: K::Value) {
        let path = format!("{}/{name}.{}", K::KIND.directory(), K::Value::EXTENSIONS[0]).into();
        let document =
            self.documents_mut::<K>().entry(name.into()).or_insert_with(|| Document { path, ..Document::default() });
        document.value = Arc::new(value);
        document.error = None;
    }

    /// The bytes that the document at `path` was read from.
    #[doc(hidden)]
    pub fn get_source(&self, path: &str) -> Option<&Arc<[u8]>> {
        let Some((kind, name)) = Self::identify_path(path) else {
            return is_manifest(path).then_some(&self.manifest.source);
        };
        each_kind!(K => if kind == K::KIND { return Some(&self.documents::<K>().get(&*normalize_name(name))?.source) });
        None
    }

    /// The ids of the documents of `kind`, sorted.
    #[doc(hidden)]
    pub fn list_names(&self, kind: Kind) -> Vec<&Name> {
        each_kind!(K => if kind == K::KIND { return self.documents::<K>().keys().collect() });
        Vec::new()
    }

    /// The number of documents of `kind`.
    #[doc(hidden)]
    pub fn count_documents(&self, kind: Kind) -> usize {
        each_kind!(K => if kind == K::KIND { return self.documents::<K>().len() });
        0
    }

    /// Whether a document has this id, or had it when a save may have been written.
    #[doc(hidden)]
    pub fn is_id_taken(&self, kind: Kind, id: &str) -> bool {
        self.contains(kind, id) || self.manifest.value.describe_former_use(kind.into(), id).is_some()
    }

    /// Whether the pack has a document of `kind` called `name`.
    #[doc(hidden)]
    pub fn contains(&self, kind: Kind, name: &str) -> bool {
        each_kind!(K => if kind == K::KIND { return self.documents::<K>().contains_key(name) });
        false
    }
}

/// Of two files with one id, the one of lower rank is loaded. A FLAC or MP3 is often the source of the file beside it.
fn get_format_rank(path: &str) -> u8 {
    match files::get_extension(path).as_str() {
        "flac" => 1,
        "mp3" => 2,
        _ => 0,
    }
}
