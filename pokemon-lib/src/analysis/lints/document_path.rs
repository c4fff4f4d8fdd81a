//! Paths to values in a pack's documents, and a collector of diagnostics at those paths.

use std::{collections::BTreeMap, sync::Arc};

use crate::content::{
    Content, Diagnostic, DocumentKind, Id, Kind, Name, Pack, Tag,
    check::{DiagnosticCollector, locate_diagnostics},
    each_kind,
    syntax::PathSegment,
};

/// Identifies a document and a value inside it.
#[derive(Clone, Debug)]
pub struct DocumentPath {
    /// `None` is the manifest.
    document: Option<(Kind, Name)>,
    last_node: Option<Arc<PathNode>>,
}

/// The last segment of a path. The prefix is shared, so cloning or extending a path takes constant time.
#[derive(Debug)]
struct PathNode {
    parent: Option<Arc<PathNode>>,
    segment: PathSegment,
}

impl DocumentPath {
    pub const MANIFEST: Self = Self { document: None, last_node: None };

    /// Returns the path of the root value of the document `id`.
    pub fn from_id<K: DocumentKind>(content: &Content, id: Id<K>) -> Self {
        Self { document: Some((K::KIND, content.get_reference(id).name().clone())), last_node: None }
    }

    /// Returns the path of a field or a list element of this value.
    pub fn join(&self, segment: impl Into<PathSegment>) -> Self {
        let node = PathNode { parent: self.last_node.clone(), segment: segment.into() };
        Self { document: self.document.clone(), last_node: Some(Arc::new(node)) }
    }

    /// Appends each of `segments` to this path.
    pub fn join_all(&self, segments: &[PathSegment]) -> Self {
        segments.iter().fold(self.clone(), |path, segment| path.join(segment.clone()))
    }

    /// Returns the path of the entry `key` in the key-value map at this path.
    pub fn join_key(&self, key: impl ToString) -> Self {
        self.join(PathSegment::Key(key.to_string()))
    }

    /// Pairs each element of `list`, which is the value at this path, with its own path.
    pub fn enumerate_elements<T>(self, list: &[T]) -> impl Iterator<Item = (Self, &T)> {
        list.iter().enumerate().map(move |(index, element)| (self.join(index), element))
    }
}

/// Collects diagnostics by document, before their paths are resolved to lines and columns.
#[derive(Default)]
pub struct DiagnosticSink(BTreeMap<Option<(Kind, Name)>, DiagnosticCollector>);

impl DiagnosticSink {
    pub fn add(&mut self, document_path: DocumentPath, diagnostic: Diagnostic) {
        let segments = || {
            let nodes = std::iter::successors(document_path.last_node.as_deref(), |node| node.parent.as_deref());
            let mut segments: Vec<PathSegment> = nodes.map(|node| node.segment.clone()).collect();
            segments.reverse();
            segments
        };
        self.0.entry(document_path.document).or_default().add(segments, diagnostic);
    }

    /// Resolves each diagnostic's path to a line and column. Omits the codes in the manifest's `allow` list.
    pub fn locate(self, pack: &Pack) -> Vec<Diagnostic> {
        let locate_in_document =
            |(document, DiagnosticCollector { mut diagnostics, .. }): (Option<(Kind, Name)>, DiagnosticCollector)| {
                diagnostics.retain(|(_, diagnostic)| !pack.manifest.value.allows(diagnostic.code));
                let Some((kind, name)) = document else { return locate_diagnostics(&pack.manifest, diagnostics) };
                each_kind!(K => if kind == K::KIND && let Some(document) = pack.documents::<K>().get(&name) {
                    return locate_diagnostics(document, diagnostics);
                });
                Vec::new()
            };
        self.0.into_iter().flat_map(locate_in_document).collect()
    }
}
