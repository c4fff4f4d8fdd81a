//! The markers, map objects and cells that a file's objects are converted to.

use std::collections::{BTreeMap, BTreeSet};

use super::map_element::{FieldValues, MapElement, select_fields};
use crate::{
    authoring::import::tiled::{
        file::format::{CustomProperties, TmxObject},
        round_trip::baseline::{ObjectRecord, decode_record},
        tiles::{flat_layer::FlatLayer, passability::CellRules},
    },
    content::{Name, model::TiledObject, normalize_name},
    engine::Point,
};

/// A marker or a map object, as the file defines it.
pub struct ImportCandidate {
    /// The description of it in the report.
    pub label: String,
    /// Has only its id, position and size set. `fields` holds the other values.
    pub element: MapElement,
    pub fields: FieldValues,
    /// As in [`TiledObject::key`].
    pub key: (u32, u32),
    /// The name of the Tiled object.
    pub name: String,
    pub record: Option<ObjectRecord>,
}

impl ImportCandidate {
    /// `element` is converted from the cell `cell_index` of `source`, and `properties` are those that it imports.
    pub fn new(
        label: &str,
        element: MapElement,
        source: &TmxObject,
        cell_index: u32,
        properties: &CustomProperties,
    ) -> Self {
        Self {
            label: label.into(),
            fields: select_fields(element.class(), properties),
            element,
            key: (source.id, cell_index),
            name: normalize_name(source.name.trim()),
            record: decode_record(properties),
        }
    }

    /// The id of the object of the export `export_id` that this is, or is a copy of.
    pub fn get_source(&self, export_id: u64) -> Option<u32> {
        self.record.as_ref().filter(|record| record.export_id == export_id).map(|record| record.object_id)
    }

    /// The baseline entry that pairs this with `element` of the pack, into which `properties` have been imported.
    pub fn create_entry(
        &self,
        element: &MapElement,
        properties: FieldValues,
        export_id: u64,
        origin: Point,
    ) -> TiledObject {
        TiledObject {
            key: self.key,
            source: self.get_source(export_id),
            class: element.class().into(),
            name: self.name.clone(),
            at: self.element.position() - origin,
            size: self.element.size(),
            properties,
            pack_id: element.id().map(ToString::to_string).unwrap_or_default(),
            pack_at: element.position() - origin,
            pack_hash: element.hash_content(),
        }
    }
}

/// An object of the file that was not converted to a marker or a map object.
pub struct SkippedObject {
    pub id: u32,
    pub record: Option<ObjectRecord>,
}

/// Map objects, markers and cell flags converted from Tiled's layers.
#[derive(Default)]
pub struct ImportedObjects {
    pub solid_cells: BTreeSet<Point>,
    pub wild_cells: BTreeSet<Point>,
    pub cell_rules: CellRules,
    pub candidates: Vec<ImportCandidate>,
    pub object_ids: NameAllocator,
    pub marker_names: NameAllocator,
}

impl ImportedObjects {
    /// The objects of `layers` that no candidate was made from.
    pub fn list_skipped(&self, layers: &[FlatLayer]) -> Vec<SkippedObject> {
        let converted_ids: BTreeSet<u32> = self.candidates.iter().map(|candidate| candidate.key.0).collect();
        let objects = layers
            .iter()
            .flat_map(|layer| &layer.source.objects)
            .filter(|tiled_object| !converted_ids.contains(&tiled_object.id));
        objects.map(|object| SkippedObject { id: object.id, record: decode_record(&object.properties) }).collect()
    }
}

/// The allocated names, each with the last numeric suffix that was given to a duplicate of it.
#[derive(Default)]
pub struct NameAllocator(BTreeMap<Name, u32>);

impl NameAllocator {
    /// Allocates `stem`, or `stem` with the next unused numeric suffix if it is taken.
    pub fn allocate_name(&mut self, stem: &str) -> Name {
        let mut name = Name::from(stem);
        while self.0.contains_key(&name) {
            let suffix = self.0.entry(stem.into()).or_default();
            *suffix += 1;
            name = format!("{stem}_{suffix}").into();
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
