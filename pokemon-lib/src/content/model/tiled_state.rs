//! What a map and its exported Tiled file last had in common. An import compares both with it, to merge their changes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{content::syntax::is_default, engine::Point};

/// A map at its export, or after the last import of the exported file. The game does not read it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TiledState {
    pub export_id: u64,
    /// The hash of the imported file, if the import left nothing out, so that an export may overwrite it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file_hash: Option<u64>,
    /// The file's `name` property.
    pub name: String,
    pub size: Point,
    /// The cell that was (0, 0) at the export. The positions in `objects` are relative to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Point,
    /// The hash of the layers that the file describes.
    pub layers_hash: u64,
    /// In a pack, only the entries that differ from those of the export.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objects: Vec<TiledObject>,
    /// In a pack, the keys of the export's entries that no longer exist.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: Vec<(u32, u32)>,
}

/// A Tiled object, and the marker or map object that it corresponds to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TiledObject {
    /// Tiled's id of the object, and the index of the cell for a warp that covers several.
    pub key: (u32, u32),
    /// The id of the exported object that it is, or is a copy of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<u32>,
    pub class: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub at: Point,
    /// The size of a trigger that covers several cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Point>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: BTreeMap<String, String>,
    /// The id of the marker or map object, if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack_id: String,
    pub pack_at: Point,
    /// The hash of its other fields.
    pub pack_hash: u64,
}
