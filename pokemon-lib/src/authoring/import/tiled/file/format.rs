//! Tiled's documents, with the field names of its JSON format. The XML format is parsed into the same types.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

pub use super::properties::CustomProperties;
use crate::{content::syntax::is_default, engine::Orientation};

/// A global tile id: unique across a map's tilesets, with the flip flags in the top bits. Number 0 is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gid(pub u32);

impl Gid {
    pub fn new(number: u32, Orientation { swap_axes, flip_x, flip_y }: Orientation) -> Self {
        Self(number | u32::from(flip_x) << 31 | u32::from(flip_y) << 30 | u32::from(swap_axes) << 29)
    }

    /// The id without its four flag bits. The fourth flag rotates hexagonal tiles, and may remain set in a map that is
    /// no longer hexagonal.
    pub const fn number(self) -> u32 {
        self.0 & u32::MAX >> 4
    }

    pub const fn orientation(self) -> Orientation {
        Orientation { flip_x: self.0 >> 31 == 1, flip_y: self.0 >> 30 & 1 == 1, swap_axes: self.0 >> 29 & 1 == 1 }
    }

    /// The entry for this tile in `tilesets`, which are sorted by `firstgid`.
    pub fn find_tile(self, tilesets: &[TmxTileset]) -> Option<&TmxTile> {
        let tileset = tilesets.iter().rfind(|tileset| tileset.firstgid <= self.number())?;
        tileset.tiles.iter().find(|tile| tile.id == self.number() - tileset.firstgid)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, tag = "type", rename = "map")]
pub struct TmxMap {
    pub version: Value,
    #[serde(skip_serializing)]
    pub class: String,
    pub orientation: String,
    pub renderorder: String,
    pub width: i32,
    pub height: i32,
    pub tilewidth: i32,
    pub tileheight: i32,
    pub infinite: bool,
    /// Without this field, Tiled would reuse the ids of existing objects.
    #[serde(skip_deserializing)]
    pub nextobjectid: u32,
    #[serde(skip_serializing)]
    pub backgroundcolor: Option<String>,
    pub properties: CustomProperties,
    pub tilesets: Vec<TmxTileset>,
    pub layers: Vec<TmxLayer>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TmxLayerKind {
    #[default]
    TileLayer,
    ObjectGroup,
    ImageLayer,
    Group,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TmxLayer {
    #[serde(rename = "type")]
    pub kind: TmxLayerKind,
    pub name: String,
    #[serde(skip_serializing)]
    pub class: String,
    #[serde(skip_serializing_if = "is_default")]
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub opacity: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    #[serde(skip_serializing)]
    pub offsetx: f64,
    #[serde(skip_serializing)]
    pub offsety: f64,
    #[serde(skip_serializing)]
    pub parallaxx: Option<f64>,
    #[serde(skip_serializing)]
    pub parallaxy: Option<f64>,
    #[serde(skip_serializing)]
    pub tintcolor: Option<String>,
    #[serde(skip_serializing)]
    pub mode: Option<String>,
    pub properties: CustomProperties,
    #[serde(skip_serializing)]
    pub encoding: String,
    #[serde(skip_serializing)]
    pub compression: Option<String>,
    /// The tiles of a finite map.
    #[serde(flatten)]
    pub whole: TileChunk,
    /// The tiles of an infinite map.
    #[serde(skip_serializing)]
    pub chunks: Vec<TileChunk>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<TmxObject>,
    #[serde(skip_serializing_if = "is_default")]
    pub image: String,
    #[serde(skip_serializing)]
    pub layers: Vec<TmxLayer>,
}

/// A rectangle of tiles.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TileChunk {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<LayerData>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a layer's data must be text, or a list of whole numbers from 0 to 4294967295")]
pub enum LayerData {
    Numbers(Vec<Gid>),
    Text(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TmxObject {
    pub id: u32,
    pub name: String,
    /// Only Tiled 1.9 names this key `class`.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing)]
    pub class: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// Degrees clockwise, about `x` and `y`.
    pub rotation: f64,
    pub visible: Option<bool>,
    pub properties: CustomProperties,
    #[serde(skip_serializing)]
    pub gid: Option<Gid>,
    #[serde(skip_serializing)]
    pub ellipse: bool,
    #[serde(skip_serializing)]
    pub polygon: Vec<Vertex>,
    #[serde(skip_serializing)]
    pub polyline: Vec<Vertex>,
    #[serde(skip_serializing)]
    pub text: Option<Value>,
    #[serde(skip_serializing)]
    pub template: Option<String>,
}

impl TmxObject {
    pub fn class(&self) -> &str {
        if self.class.is_empty() { &self.kind } else { &self.class }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Vertex {
    pub x: f64,
    pub y: f64,
}

/// An object stored in its own file. Its instances inherit the fields that they do not set.
#[derive(Deserialize)]
pub struct ObjectTemplate {
    pub tileset: Option<TmxTileset>,
    pub object: TmxObject,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TmxTileset {
    pub firstgid: u32,
    /// The path of the external tileset file, or `None` if the tileset is embedded in the map.
    #[serde(skip_serializing)]
    pub source: Option<String>,
    /// The file that the tileset was read from. Image paths are relative to it.
    #[serde(skip)]
    pub file: PathBuf,
    pub name: String,
    #[serde(skip_serializing)]
    pub class: String,
    pub properties: CustomProperties,
    pub tilewidth: i32,
    pub tileheight: i32,
    pub margin: u16,
    pub spacing: u16,
    pub columns: i32,
    pub tilecount: i32,
    /// Empty in an image collection, where each tile has its own image.
    pub image: String,
    pub imagewidth: i32,
    pub imageheight: i32,
    #[serde(skip_serializing)]
    pub transparentcolor: Option<String>,
    #[serde(skip_serializing)]
    pub tileoffset: Vertex,
    #[serde(skip_serializing)]
    pub objectalignment: String,
    #[serde(skip_serializing)]
    pub tilerendersize: String,
    #[serde(deserialize_with = "deserialize_tiles")]
    pub tiles: Vec<TmxTile>,
    /// The properties of the tiles, in files from before Tiled 1.2.
    #[serde(skip_serializing)]
    pub tileproperties: BTreeMap<u32, CustomProperties>,
    #[serde(skip_serializing)]
    pub wangsets: Vec<WangSet>,
}

/// A set of Tiled's terrain brush, or one colour of such a set. Only its properties are read, for the report.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WangSet {
    pub name: String,
    pub properties: CustomProperties,
    pub colors: Vec<WangSet>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TmxTile {
    pub id: u32,
    #[serde(rename = "type", alias = "class", skip_serializing)]
    pub class: String,
    #[serde(skip_serializing)]
    pub image: String,
    /// The tile's region of `image`. A width or height of 0 extends to the image's edge.
    #[serde(flatten, skip_serializing)]
    pub part: TileChunk,
    pub properties: CustomProperties,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animation: Vec<TmxFrame>,
    /// The tile's collision shapes.
    #[serde(skip_serializing)]
    pub objectgroup: Option<TmxLayer>,
}

#[derive(Serialize, Deserialize)]
pub struct TmxFrame {
    pub tileid: u32,
    /// Milliseconds.
    pub duration: u32,
}

/// A JSON array, or the object keyed by name that Tiled wrote instead before version 1.2.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of tiles or properties has an entry that Tiled would not write")]
pub enum ListOrMap<New, Old> {
    List(Vec<New>),
    ByName(BTreeMap<String, Old>),
}

fn deserialize_tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TmxTile>, D::Error> {
    match ListOrMap::<TmxTile, TmxTile>::deserialize(deserializer)? {
        ListOrMap::List(tiles) => Ok(tiles),
        ListOrMap::ByName(tiles) => {
            tiles.into_iter().map(|(id, tile)| Ok(TmxTile { id: id.parse().map_err(Error::custom)?, ..tile })).collect()
        }
    }
}
