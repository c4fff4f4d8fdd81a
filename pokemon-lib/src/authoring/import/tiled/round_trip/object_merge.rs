//! Merges the objects of a Tiled file into a map. With a baseline, the changes of both the file and the pack are kept.

use std::collections::BTreeSet;

use super::matching::{CandidateIdentity, find_common_offset, identify_candidates, locate_entries};
use crate::{
    authoring::{
        Draft,
        edit::maps::{generate_persistent_id, generate_unique_id, rename_marker, rename_object, shift_connections},
        import::tiled::{
            file::properties::EXPORT_PROPERTY,
            objects::{
                imported_objects::{ImportCandidate, SkippedObject},
                map_element::{FieldValues, MapElement, list_elements, store_elements},
                object_classes,
                object_classes::MARKER_CLASS,
            },
            report::ImportReport,
        },
    },
    content::{
        Code, Diagnostic, Name, Pack,
        model::{Map, TiledObject, TiledState},
        tag,
    },
    engine::Point,
};

/// Why a baseline entry has no match in the pack.
const MISSING_CAUSE: &str = "in the pack it was deleted, or both moved and edited, after the export";

/// The objects of a Tiled file.
pub struct FileObjects<'a> {
    pub candidates: &'a [ImportCandidate],
    pub skipped: &'a [SkippedObject],
    /// Zero for a file that was not exported.
    pub export_id: u64,
    /// The cell that was (0, 0) at the export, if the file still tracks it.
    pub origin: Option<Point>,
}

/// A three-way merge of a file's objects, a map's markers and objects, and their baseline.
pub struct ObjectMerge<'a> {
    pack: &'a mut Pack,
    map_id: &'a str,
    report: &'a mut ImportReport,
    file: &'a FileObjects<'a>,
    /// The markers and objects of the map. A deleted one is `None`, so that indices stay valid.
    elements: Vec<Option<MapElement>>,
    entries: Vec<TiledObject>,
    /// For each of `entries`, its index in `elements`.
    indices: Vec<Option<usize>>,
    /// For each of the file's candidates.
    identities: Vec<CandidateIdentity>,
    has_baseline: bool,
    /// The cell that the positions in `entries` are relative to.
    origin: Point,
    /// The ids of deleted items and obstacles, which saves may still record.
    retired_ids: BTreeSet<Name>,
}

impl<'a> ObjectMerge<'a> {
    /// `pack` has the map `map_id` with its new layers, and with the markers and objects of `old_map`.
    pub fn new(
        pack: &'a mut Pack,
        map_id: &'a str,
        old_map: &Map,
        file: &'a FileObjects<'a>,
        baseline: Option<&TiledState>,
        report: &'a mut ImportReport,
    ) -> Self {
        let mut merge = Self {
            pack,
            map_id,
            report,
            file,
            elements: list_elements(old_map).into_iter().map(Some).collect(),
            entries: Vec::new(),
            indices: Vec::new(),
            identities: vec![CandidateIdentity::New; file.candidates.len()],
            has_baseline: baseline.is_some(),
            origin: file.origin.unwrap_or_default(),
            retired_ids: BTreeSet::new(),
        };
        match baseline {
            Some(baseline) => merge.match_by_baseline(old_map, baseline),
            None => merge.match_by_similarity(old_map),
        }
        merge
    }

    /// Changes the pack, and returns the origin and the entries of the next baseline.
    pub fn apply(mut self) -> Result<(Point, Vec<TiledObject>), Diagnostic> {
        self.check_identified_objects()?;
        self.delete_objects();
        self.rename_objects()?;
        let originals = self.elements.clone();
        let mut outcomes = vec![None; self.file.candidates.len()];
        // Markers come first, because a warp may lead to one of them.
        for is_marker_pass in [true, false] {
            for (index, candidate) in self.file.candidates.iter().enumerate() {
                if (candidate.element.class() == MARKER_CLASS) == is_marker_pass {
                    outcomes[index] = self.import_candidate(candidate, self.identities[index], &originals);
                }
            }
            self.write_elements_to_pack();
        }
        let added_count =
            self.elements[originals.len()..].iter().flatten().filter(|element| element.class() != MARKER_CLASS).count();
        if added_count > 0 {
            self.report.notes.push(format!("Added {added_count} thing(s) from objects."));
        }
        let mut entries = Vec::new();
        for ((candidate, outcome), identity) in self.file.candidates.iter().zip(outcomes).zip(&self.identities) {
            if let Some((index, fields)) = outcome
                && let Some(object) = &self.elements[index]
            {
                entries.push(candidate.create_entry(object, fields, self.file.export_id, self.origin));
            } else if let CandidateIdentity::Original(entry) = *identity {
                // The entry of an object that was deleted in the pack stays, so that no later import restores it.
                entries.push(TiledObject { key: candidate.key, ..self.entries[entry].clone() });
            }
        }
        entries.sort_by_key(|entry| entry.key);
        Ok((self.origin, entries))
    }

    fn match_by_baseline(&mut self, old_map: &Map, baseline: &TiledState) {
        let entries = &baseline.objects;
        let elements = list_elements(old_map);
        self.entries.clone_from(entries);
        self.identities = identify_candidates(self.file.candidates, entries, baseline.export_id);
        let mut old_origin = baseline.origin;
        self.indices = locate_entries(entries, old_map, &elements, old_origin);
        if old_map.size != baseline.size {
            // A resize in the editor has moved all objects by one offset.
            let offsets = entries
                .iter()
                .zip(&self.indices)
                .filter_map(|(entry, &element_index)| Some(elements[element_index?].position() - entry.pack_at));
            old_origin = find_common_offset(offsets).unwrap_or(old_origin);
            self.indices = locate_entries(entries, old_map, &elements, old_origin);
        }
        self.origin = self.file.origin.unwrap_or_else(|| {
            let offsets =
                self.iter_originals().map(|(candidate, entry)| candidate.element.position() - entries[entry].at);
            find_common_offset(offsets).filter(|_| self.report.size != baseline.size).unwrap_or(baseline.origin)
        });
        let offset = self.origin - old_origin;
        if offset != Point::ZERO {
            for element in self.elements.iter_mut().flatten() {
                element.set_position(element.position() + offset);
            }
            shift_connections(self.pack, self.map_id, offset);
            self.report.notes.push(format!("The map's contents moved by ({}, {}).", offset.x, offset.y));
        }
    }

    /// Without a baseline, each candidate that resembles an object of the map gets an entry with no fields.
    fn match_by_similarity(&mut self, old_map: &Map) {
        let elements = list_elements(old_map);
        let pairs = object_classes::match_candidates(self.file.candidates, &elements, &old_map.aliases);
        for ((candidate, identity), pair) in self.file.candidates.iter().zip(&mut self.identities).zip(pairs) {
            let Some(index) = pair else { continue };
            let entry = candidate.create_entry(&elements[index], FieldValues::new(), self.file.export_id, self.origin);
            *identity = CandidateIdentity::Original(self.entries.len());
            self.entries.push(TiledObject { at: entry.pack_at, size: elements[index].size(), ..entry });
            self.indices.push(Some(index));
        }
        let paired_count = self.entries.iter().filter(|entry| entry.class != MARKER_CLASS).count();
        let kept_count = old_map.things.len() - paired_count;
        if kept_count > 0 {
            self.report.notes.push(format!("Kept {kept_count} thing(s) that the file does not have, where they were."));
        }
    }

    /// Each candidate that is the original of an entry, with the entry's index.
    fn iter_originals(&self) -> impl Iterator<Item = (&'a ImportCandidate, usize)> {
        self.file.candidates.iter().zip(&self.identities).filter_map(|(candidate, identity)| match *identity {
            CandidateIdentity::Original(entry) => Some((candidate, entry)),
            CandidateIdentity::Duplicate(_) | CandidateIdentity::New => None,
        })
    }

    /// Rejects a file in which an object of the map has become unusable, which must not be mistaken for a deletion.
    fn check_identified_objects(&self) -> Result<(), Diagnostic> {
        for (candidate, identity) in self.file.candidates.iter().zip(&self.identities) {
            if let CandidateIdentity::Original(entry) | CandidateIdentity::Duplicate(entry) = *identity
                && self.entries[entry].class != candidate.element.class()
            {
                let message =
                    format!("{} was exported with the class `{}`", candidate.label, self.entries[entry].class);
                let help = format!("restore the class, or remove its `{EXPORT_PROPERTY}` property to make it new");
                return Err(Diagnostic::new(Code::Mismatch, message).with_help(help));
            }
        }
        for entry in self.list_absent_entries().into_iter().map(|index| &self.entries[index]) {
            let is_same_object = |object: &&SkippedObject| {
                let source = object.record.as_ref().filter(|record| record.export_id == self.file.export_id);
                object.id == entry.key.0 || source.is_some_and(|record| Some(record.object_id) == entry.source)
            };
            if let Some(SkippedObject { id, .. }) = self.file.skipped.iter().find(is_same_object) {
                let message =
                    format!("{} (object {id}) is outside the map or has lost its class", describe_entry(entry));
                let help = "in Tiled, move it onto the map, restore its class or delete it";
                return Err(Diagnostic::new(Code::OutOfRange, message).with_help(help));
            }
        }
        Ok(())
    }

    /// The indices of the entries that the pack still has and no candidate corresponds to.
    fn list_absent_entries(&self) -> Vec<usize> {
        let present: BTreeSet<usize> = self.iter_originals().map(|(_, entry)| entry).collect();
        (0..self.entries.len()).filter(|entry| !present.contains(entry) && self.indices[*entry].is_some()).collect()
    }

    fn delete_objects(&mut self) {
        for entry_index in self.list_absent_entries() {
            let entry = &self.entries[entry_index];
            let Some(slot) = self.indices[entry_index].map(|index| &mut self.elements[index]) else { continue };
            let is_unchanged = |element: &mut MapElement| {
                element.hash_content() == entry.pack_hash && element.position() == entry.pack_at + self.origin
            };
            let label = describe_entry(entry);
            if let Some(element) = slot.take_if(is_unchanged) {
                self.retired_ids.extend(element.id().filter(|_| element.is_saved_by_id()).cloned());
                self.report.notes.push(format!("Deleted {label}."));
            } else {
                self.report.notes.push(format!("Kept {label}, which was deleted in Tiled but edited in the pack."));
            }
        }
    }

    fn rename_objects(&mut self) -> Result<(), Diagnostic> {
        let mut renames = Vec::new();
        for (candidate, entry) in self.iter_originals() {
            if let Some(index) = self.indices[entry]
                && let Some(id) = self.elements[index].as_ref().and_then(MapElement::id)
                && ![self.entries[entry].name.as_str(), id, ""].contains(&candidate.name.as_str())
            {
                renames.push((index, id.clone(), candidate));
            }
        }
        // Objects may exchange names, so one whose name another takes gets a temporary name first.
        for (index, old_id, candidate) in &renames {
            let is_name_taken_over = renames.iter().any(|(_, _, other)| other.name == **old_id);
            if is_name_taken_over && !self.elements[*index].as_ref().is_some_and(MapElement::is_saved_by_id) {
                self.rename_object(*index, candidate, &format!("renaming_{index}"))?;
            }
        }
        for (index, old_id, candidate) in renames {
            let new_id = self.rename_object(index, candidate, &candidate.name)?;
            self.report.notes.push(format!("Renamed the {} `{old_id}` to `{new_id}`.", candidate.element.class()));
        }
        Ok(())
    }

    /// Renames `elements[index]` and all references to it. Returns the new id, which is `name` unless that is taken.
    fn rename_object(&mut self, index: usize, candidate: &ImportCandidate, name: &str) -> Result<Name, Diagnostic> {
        self.write_elements_to_pack();
        let old_id = self.elements[index].as_ref().and_then(MapElement::id).cloned().unwrap_or_default();
        let is_own_alias = |id: &str| self.get_map().is_some_and(|map| map.aliases.get(id) == Some(&old_id));
        let is_marker = candidate.element.class() == MARKER_CLASS;
        let is_available = |id: &str| !self.is_id_taken(is_marker, id) || !is_marker && is_own_alias(id);
        let new_id = generate_unique_id(name, |id| !is_available(id));
        let mut draft = Draft::from(self.pack.clone());
        let result = if is_marker {
            rename_marker(&mut draft, self.map_id, &old_id, &new_id)
        } else {
            let map_object_index =
                self.elements[..index].iter().flatten().filter(|element| element.class() != MARKER_CLASS).count();
            rename_object(&mut draft, self.map_id, map_object_index, &new_id)
        };
        result.map_err(|cause| {
            Diagnostic::new(Code::Mismatch, format!("`{old_id}` cannot be renamed to `{}`: {cause}", candidate.name))
        })?;
        *self.pack = draft.pack;
        // The rename may have changed the scripts of this map's objects.
        let mut map_objects = self.get_map().map(|map| map.things.clone()).unwrap_or_default().into_iter();
        for (element_index, element) in self.elements.iter_mut().enumerate() {
            match element {
                Some(MapElement::Marker(name, _)) if element_index == index => *name = new_id.clone(),
                Some(MapElement::Object(_)) => *element = map_objects.next().map(MapElement::Object),
                Some(MapElement::Marker(..)) | None => {}
            }
        }
        Ok(new_id)
    }

    /// Updates or adds the element of `candidate`. Returns its index in `elements`, and the fields that are imported.
    fn import_candidate(
        &mut self,
        candidate: &ImportCandidate,
        identity: CandidateIdentity,
        originals: &[Option<MapElement>],
    ) -> Option<(usize, FieldValues)> {
        let (CandidateIdentity::Original(entry_index) | CandidateIdentity::Duplicate(entry_index)) = identity else {
            let element = self.apply_fields(candidate.element.clone(), &FieldValues::new(), candidate)?;
            if candidate.record.is_some() {
                self.report
                    .add_omission("the script, condition and other unexported fields of an object from another map");
            }
            return Some((self.add_object(element), candidate.fields.clone()));
        };
        let entry = self.entries[entry_index].clone();
        let is_moved = candidate.element.position() != entry.at + self.origin;
        let is_original = identity == CandidateIdentity::Original(entry_index);
        let Some((index, mut element)) = self.indices[entry_index]
            .and_then(|element_index| Some((element_index, originals[element_index].clone()?)))
        else {
            if is_original && !is_moved && candidate.fields == entry.properties {
                self.report.notes.push(format!("Skipped {}: {MISSING_CAUSE}.", candidate.label));
            } else {
                self.report.add_omission(format!("{}: {MISSING_CAUSE}", candidate.label));
            }
            return None;
        };
        if is_moved || !is_original {
            element.set_position(candidate.element.position());
        }
        if candidate.element.size() != entry.size {
            element.set_size(candidate.element.size());
        }
        // Fields that fail keep their baseline values, so that the next import tries them again.
        let (mut element, fields) = match self.apply_fields(element.clone(), &entry.properties, candidate) {
            Some(updated) => (updated, candidate.fields.clone()),
            None => (element, entry.properties),
        };
        if is_original {
            self.elements[index] = Some(element);
            return Some((index, fields));
        }
        if let Some(id) = element.id_mut().filter(|_| ![&*entry.name, ""].contains(&&*candidate.name)) {
            *id = candidate.name.as_str().into();
        }
        Some((self.add_object(element), fields))
    }

    /// Applies the fields of `candidate` that differ from `old_fields`. If the result is invalid, reports the cause.
    fn apply_fields(
        &mut self,
        mut element: MapElement,
        old_fields: &FieldValues,
        candidate: &ImportCandidate,
    ) -> Option<MapElement> {
        let is_new = element == candidate.element;
        let previous = element.clone();
        let result = element.update_fields(old_fields, &candidate.fields).and_then(|ignored_names| match &element {
            MapElement::Object(map_object) if is_new || element != previous => {
                object_classes::find_object_error(map_object, self.pack).map_or(Ok(ignored_names), Err)
            }
            _ => Ok(ignored_names),
        });
        match result {
            Ok(ignored_names) => {
                for name in ignored_names {
                    self.report.add_omission(format!("the `{name}` of {}: it has another script", candidate.label));
                }
                Some(element)
            }
            Err(cause) => {
                self.report.add_omission(format!("{}: {cause}", candidate.label));
                // A marker is usable without its only field.
                (is_new && previous.class() == MARKER_CLASS).then_some(previous)
            }
        }
    }

    /// Adds `element`, with a new id if its own is taken, and returns its index.
    fn add_object(&mut self, mut element: MapElement) -> usize {
        let is_marker = element.class() == MARKER_CLASS;
        if let Some(id) = element.id().filter(|id| self.has_baseline && self.is_id_taken(is_marker, id)) {
            let stem = if element.is_saved_by_id() {
                generate_persistent_id(&Map::default(), id, element.position())
            } else {
                id.clone()
            };
            let new_id = generate_unique_id(&stem, |id| self.is_id_taken(is_marker, id));
            self.report.notes.push(format!("Named another {} `{new_id}`, as `{id}` is taken.", element.class()));
            if let Some(id) = element.id_mut() {
                *id = new_id;
            }
        }
        self.elements.push(Some(element));
        self.elements.len() - 1
    }

    /// Markers and map objects have separate namespaces.
    fn is_id_taken(&self, is_marker: bool, id: &str) -> bool {
        let has_id = |element: &MapElement| {
            element.id().is_some_and(|element_id| **element_id == *id)
                && matches!(element, MapElement::Marker(..)) == is_marker
        };
        let is_retired =
            self.retired_ids.contains(id) || self.get_map().is_some_and(|map| map.aliases.contains_key(id));
        !is_marker && is_retired || self.elements.iter().flatten().any(has_id)
    }

    fn get_map(&self) -> Option<&Map> {
        self.pack.get::<tag::Map>(self.map_id)
    }

    fn write_elements_to_pack(&mut self) {
        if let Some(map) = self.pack.get_mut::<tag::Map>(self.map_id) {
            store_elements(map, self.elements.iter().flatten());
        }
    }
}

fn describe_entry(entry: &TiledObject) -> String {
    match entry.pack_id.as_str() {
        "" => format!("the {} that was at ({}, {})", entry.class, entry.at.x, entry.at.y),
        id => format!("the {} `{id}`", entry.class),
    }
}
