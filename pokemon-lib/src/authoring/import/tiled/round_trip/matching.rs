//! Matches the entries of a baseline with the objects of the Tiled file, and with the markers and objects of the pack.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use crate::{
    authoring::import::tiled::objects::{imported_objects::ImportCandidate, map_element::MapElement},
    content::model::{Map, TiledObject},
    engine::Point,
};

/// How an object of the file relates to the baseline. The value is the index of a baseline entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CandidateIdentity {
    Original(usize),
    Duplicate(usize),
    New,
}

/// The identity of each of `candidates` among `entries`, which belong to the export `export_id`.
pub fn identify_candidates(
    candidates: &[ImportCandidate],
    entries: &[TiledObject],
    export_id: u64,
) -> Vec<CandidateIdentity> {
    let by_key: BTreeMap<_, usize> = entries.iter().enumerate().map(|(index, entry)| (entry.key, index)).collect();
    let mut by_source = BTreeMap::<u32, Vec<usize>>::new();
    for (index, entry) in entries.iter().enumerate() {
        if let Some(source) = entry.source {
            by_source.entry(source).or_default().push(index);
        }
    }
    let mut identities = vec![CandidateIdentity::New; candidates.len()];
    let mut claimed = BTreeSet::new();
    for (candidate, identity) in candidates.iter().zip(&mut identities) {
        let source = candidate.get_source(export_id);
        if let Some(&index) = by_key.get(&candidate.key)
            && entries[index].class == candidate.element.class()
            && (source.is_none() || source == entries[index].source)
            && claimed.insert(index)
        {
            *identity = CandidateIdentity::Original(index);
        }
    }
    // An object with a new id is a duplicate, unless its original is gone, as after cut and paste. One that kept the
    // original's name has precedence, then the oldest.
    let list_related_entries = |candidate: &ImportCandidate| {
        let related_entries = candidate.get_source(export_id).and_then(|source| by_source.get(&source));
        let mut related_entries = related_entries.cloned().unwrap_or_default();
        related_entries.sort_by_key(|&index| entries[index].name != candidate.name);
        related_entries
    };
    let mut remaining: Vec<usize> =
        (0..candidates.len()).filter(|&index| identities[index] == CandidateIdentity::New).collect();
    remaining.sort_by_cached_key(|&index| {
        let candidate = &candidates[index];
        (
            list_related_entries(candidate).first().is_none_or(|&entry| entries[entry].name != candidate.name),
            candidate.key,
        )
    });
    for index in remaining {
        let related_entries = list_related_entries(&candidates[index]);
        if let Some(&entry) = related_entries.iter().find(|&&entry| claimed.insert(entry)) {
            identities[index] = CandidateIdentity::Original(entry);
        } else if let Some(&entry) = related_entries.first() {
            identities[index] = CandidateIdentity::Duplicate(entry);
        }
    }
    identities
}

/// For each of `entries`, the index of its marker or object in `elements`, or `None` if that was deleted in the pack.
/// `elements` are those of `map`, and `origin` is the cell of `map` that the positions of `entries` are relative to.
pub fn locate_entries(
    entries: &[TiledObject],
    map: &Map,
    elements: &[MapElement],
    origin: Point,
) -> Vec<Option<usize>> {
    type Key<'a> = (&'a str, Option<&'a str>, Option<u64>, Option<Point>);
    /// The keys by which two objects match, from the strongest to the weakest.
    fn list_keys<'a>(class: &'a str, id: &'a str, hash: u64, position: Point) -> [Option<Key<'a>>; 4] {
        [
            (!id.is_empty()).then_some((class, Some(id), None, None)),
            Some((class, None, Some(hash), Some(position))),
            id.is_empty().then_some((class, None, Some(hash), None)),
            Some((class, None, None, Some(position))),
        ]
    }
    let mut entry_keys = Vec::new();
    for entry in entries {
        let alias = map
            .aliases
            .get(entry.pack_id.as_str())
            .filter(|_| entry.class != crate::authoring::import::tiled::objects::object_classes::MARKER_CLASS);
        let id = alias.map_or(entry.pack_id.as_str(), |id| id);
        entry_keys.push(list_keys(&entry.class, id, entry.pack_hash, entry.pack_at + origin));
    }
    let element_keys: Vec<_> = (elements.iter())
        .map(|element| {
            list_keys(element.class(), element.id().map_or("", |id| id), element.hash_content(), element.position())
        })
        .collect();
    let mut indices = vec![None; entries.len()];
    let mut is_matched = vec![false; elements.len()];
    for key_index in 0..4 {
        let mut unmatched = BTreeMap::<Key, VecDeque<usize>>::new();
        for (index, keys) in element_keys.iter().enumerate().filter(|&(index, _)| !is_matched[index]) {
            if let Some(key) = keys[key_index] {
                unmatched.entry(key).or_default().push_back(index);
            }
        }
        for (keys, index) in entry_keys.iter().zip(&mut indices).filter(|(_, index)| index.is_none()) {
            *index = keys[key_index].and_then(|key| unmatched.get_mut(&key)?.pop_front());
            if let Some(index) = *index {
                is_matched[index] = true;
            }
        }
    }
    indices
}

/// The most frequent of `offsets`.
pub fn find_common_offset(offsets: impl Iterator<Item = Point>) -> Option<Point> {
    let mut counts = BTreeMap::<Point, usize>::new();
    for offset in offsets {
        *counts.entry(offset).or_default() += 1;
    }
    let best = counts.into_iter().max_by_key(|&(offset, count)| (count, Reverse(offset.distance(Point::ZERO))));
    best.map(|(offset, _)| offset)
}
