//! Finds the references to a document.

use std::sync::Arc;

use rayon::prelude::*;

use crate::content::{
    Document, DocumentKind, DocumentValue, Kind, Pack, Tag, diff_documents, each_kind,
    link::visitor::{VisitItem, Visitor},
    normalize_name,
    syntax::PathSegment,
};

/// The location of a reference to a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentUse {
    pub file: Arc<str>,
    /// The fields and indices that lead to the reference. Empty if the id of `file` implies the document.
    pub path: Vec<String>,
}

/// Every reference to the document of `kind` with the id `name`.
pub fn find_uses(pack: &Pack, kind: Kind, name: &str) -> Vec<DocumentUse> {
    find_uses_since(pack, kind, name, (&Pack::default(), &[]))
}

/// As [`find_uses`], given its result `earlier_uses` for the pack `earlier`. Only changed documents are searched.
pub fn find_uses_since(
    pack: &Pack,
    kind: Kind,
    name: &str,
    (earlier, earlier_uses): (&Pack, &[DocumentUse]),
) -> Vec<DocumentUse> {
    let is_unchanged = |usage: &&DocumentUse| match Pack::identify_path(&usage.file) {
        None => pack.manifest == earlier.manifest,
        Some((owner_kind, owner)) => {
            each_kind!(K => if owner_kind == K::KIND { return is_shared::<K>(pack, earlier, &normalize_name(owner)) });
            false
        }
    };
    let new_uses = find_uses_of_each(pack, earlier, &[(kind, name)]).into_iter().map(|(_, usage)| usage);
    let mut all_uses = Vec::from_iter(earlier_uses.iter().filter(is_unchanged).cloned().chain(new_uses));
    all_uses.sort_by(|a, b| a.file.cmp(&b.file));
    all_uses
}

fn is_shared<K: DocumentKind>(pack: &Pack, other: &Pack, name: &str) -> bool {
    pack.get::<K>(name)
        .zip(other.get::<K>(name))
        .is_some_and(|(document, other_document)| std::ptr::eq(document, other_document))
}

/// The uses of several documents in one pass, each with the index of its document in `targets`. Documents that `pack`
/// shares with `baseline` are skipped.
pub(crate) fn find_uses_of_each(pack: &Pack, baseline: &Pack, targets: &[(Kind, &str)]) -> Vec<(usize, DocumentUse)> {
    fn search_document<T: DocumentValue>(
        document: &Document<T>,
        owner: &str,
        targets: &[(Kind, &str)],
    ) -> Vec<(usize, DocumentUse)> {
        let format_segment = |segment: &PathSegment| match segment {
            PathSegment::Field(field) => field.to_string(),
            PathSegment::Index(index) => index.to_string(),
            PathSegment::Key(key) => key.clone(),
        };
        let mut found_uses = Vec::new();
        if document.error.is_none() {
            Visitor::run(&mut T::clone(&document.value), owner, |path, item| {
                let (target, path) = match item {
                    VisitItem::Reference { kind, name, .. } => ((kind, &**name), path),
                    VisitItem::Implied { kind, name, .. } => ((kind, name), &[][..]),
                    _ => return,
                };
                if let Some(index) = targets.iter().position(|candidate| *candidate == target) {
                    found_uses.push((
                        index,
                        DocumentUse { file: document.path.clone(), path: path.iter().map(format_segment).collect() },
                    ));
                }
            });
        }
        found_uses
    }
    let mut found_uses =
        if pack.manifest == baseline.manifest { Vec::new() } else { search_document(&pack.manifest, "", targets) };
    each_kind!(K => if <K as DocumentKind>::Value::EXTENSIONS == ["ron"] {
        let changed = diff_documents(baseline.documents::<K>(), pack.documents::<K>()).filter_map(|(owner, [_, it])| Some((owner, it?)));
        let changed = Vec::from_iter(changed);
        found_uses.par_extend(changed.into_par_iter().with_min_len(8).flat_map_iter(|(owner, it)| search_document(it, owner, targets)));
    });
    found_uses
}
