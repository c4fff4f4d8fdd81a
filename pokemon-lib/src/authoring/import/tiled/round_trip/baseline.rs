//! The data that an export stores in a Tiled file, from which an import determines what has changed on either side.
//!
//! All of it is in custom properties, object ids and one layer's offset, which Tiled preserves when it saves a map.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    authoring::import::tiled::{
        file::{
            format,
            format::{CustomProperties, Vertex},
            properties::EXPORT_PROPERTY,
        },
        objects::outline::floor_with_tolerance,
    },
    content::{
        Code, Content, Diagnostic, MapRef, TerrainRef,
        model::{Layer, Map, TileRow, TiledObject, TiledState},
        syntax,
    },
    engine::Point,
};

/// The `export` property of a map.
#[derive(Serialize, Deserialize)]
pub struct MapRecord {
    pub map: MapRef,
    pub state: TiledState,
}

/// The `export` property of a layer.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum LayerRecord {
    Ground(TerrainRef),
    /// The legend of a terrain layer.
    Terrain(BTreeMap<char, TerrainRef>),
    Tiles,
    /// An empty image layer. Tiled adds the offset of a resize to its offset, and never crops it.
    Origin,
}

/// The `export` property of an object. Tiled copies it to a duplicate, and gives the duplicate a new id.
#[derive(Serialize, Deserialize)]
pub struct ObjectRecord {
    pub export_id: u64,
    pub object_id: u32,
}

/// A record as a property's name and value.
pub fn encode_record(record: &impl Serialize) -> (&'static str, String) {
    (EXPORT_PROPERTY, syntax::to_compact_ron(record))
}

pub fn decode_record<T: DeserializeOwned>(properties: &CustomProperties) -> Option<T> {
    syntax::from_ron(properties.get(EXPORT_PROPERTY)?).ok()
}

pub fn hash_value(value: &impl Serialize) -> u64 {
    xxh3_64(syntax::to_compact_ron(value).as_bytes())
}

/// Hashes the fields of `map` that come from a file's tile layers. Empty cells at the end of a row do not count.
pub fn hash_layers(map: &Map) -> u64 {
    let mut layers = map.layers.clone();
    for layer in &mut layers {
        let Layer::Tiles(layer) = layer else { continue };
        for row in &mut layer.rows {
            let length = row.0.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            *row = TileRow(row.0[..length].into());
        }
        while layer.rows.pop_if(|row| row.0.is_empty()).is_some() {}
    }
    hash_value(&(map.size, map.tile_size(), map.render_order, &map.ground, &map.tilesets, layers, &map.passability))
}

impl MapRecord {
    /// The record of `source`, or `None` if it was not exported. A damaged record is an error.
    pub fn read(source: &format::TmxMap) -> Result<Option<Self>, Diagnostic> {
        let text = source.properties.get(EXPORT_PROPERTY).filter(|text| text.contains("export_id"));
        let Some(text) = text else {
            if find_origin(&source.layers, Vertex::default(), Point::new(1, 1)).is_none() {
                return Ok(None);
            }
            let message = format!("the map is an export, but has lost its `{EXPORT_PROPERTY}` property");
            let help = "restore the property, or delete the layer `origin` to import it as any other Tiled map";
            return Err(Diagnostic::new(Code::Mismatch, message).with_help(help));
        };
        syntax::from_ron(text).map(Some).map_err(|diagnostic| {
            let message = format!("the map's `{EXPORT_PROPERTY}` property cannot be read: {}", diagnostic.message);
            Diagnostic::new(Code::Syntax, message).with_help("undo the edit of that property in Tiled")
        })
    }

    /// The state that the file and `map` last had in common, or `None` if the file is not an export of `map`.
    pub fn find_baseline(&self, content: &Content, id: &str, map: &Map) -> Option<TiledState> {
        if let Some(stored) = map.tiled.as_deref().filter(|stored| stored.export_id == self.state.export_id) {
            let mut objects = index_by_key(&self.state.objects);
            for key in &stored.removed {
                objects.remove(key);
            }
            objects.extend(index_by_key(&stored.objects));
            let objects = objects.into_values().cloned().collect();
            return Some(TiledState { objects, removed: Vec::new(), ..stored.clone() });
        }
        // Linking follows the alias of a map that was renamed after the export.
        let mut exported_map = self.map.clone();
        content.link(&mut exported_map);
        (**exported_map.name() == *id).then(|| self.state.clone())
    }

    /// Reduces `state` to its differences from the export, which is the form that a pack stores.
    pub fn compute_difference(&self, mut state: TiledState) -> TiledState {
        let exported = index_by_key(&self.state.objects);
        let current = index_by_key(&state.objects);
        state.removed = exported.keys().filter(|key| !current.contains_key(key)).copied().collect();
        state.objects.retain(|object| exported.get(&object.key) != Some(&object));
        state
    }
}

fn index_by_key(objects: &[TiledObject]) -> BTreeMap<(u32, u32), &TiledObject> {
    objects.iter().map(|object| (object.key, object)).collect()
}

/// The cell of the Tiled map that was (0, 0) at the export, unless the layer that tracks it was deleted.
pub fn find_origin(layers: &[format::TmxLayer], parent_offset: Vertex, cell_size: Point) -> Option<Point> {
    layers.iter().find_map(|layer| {
        let offset = Vertex { x: parent_offset.x + layer.offsetx, y: parent_offset.y + layer.offsety };
        if decode_record(&layer.properties) != Some(LayerRecord::Origin) {
            return find_origin(&layer.layers, offset, cell_size);
        }
        let to_cells = |pixels: f64, cell_side: i32| floor_with_tolerance(pixels / f64::from(cell_side) + 0.5);
        Some(Point::new(to_cells(offset.x, cell_size.x), to_cells(offset.y, cell_size.y)))
    })
}
