//! Maps: terrain and tile layers, objects, markers, connections and encounters.

pub(super) mod object;
pub(super) mod passability;
pub(super) mod scenery;
pub(super) mod tiles;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{script::condition::TimeOfDay, species::MAX_LEVEL, tiled_state::TiledState};
use crate::{
    content::{
        diagnostic::Code,
        id::{ImageRef, MapRef, MusicRef, Name, SpeciesRef, TerrainId, TerrainRef, TilesetRef},
        link::visitor::{Visit, Visitor, fields},
        syntax::{LIMIT_PHRASE, PathSegment, at_most, byte, is_byte, is_default, unique_keys},
    },
    engine::{Direction, Point, Rect, SCREEN},
};
use object::{MapObject, StepTrigger};
use passability::Passability;
use scenery::TILE_SIZE;
use tiles::{MAX_MAP_SIDE, TileRow};

pub const MAX_LAYERS: usize = 32;
const MAX_ROWS: usize = MAX_MAP_SIDE as usize;
const MAX_OBJECTS: usize = 60_000;
/// The limit on the total area of a map's triggers, each of which is indexed in every chunk that it covers.
const MAX_TRIGGER_TILES: i64 = 16_000_000;

/// `maps/<id>.ron`. Positions are in tiles, from (0, 0) at the top left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub name: String,
    #[serde(deserialize_with = "size_within_limit")]
    pub size: Point,
    /// Indoors there is no night and no name banner, and the area outside the map is black.
    #[serde(default, skip_serializing_if = "is_default")]
    pub indoors: bool,
    /// If `None`, the map is silent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub music: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub backdrop: Option<ImageRef>,
    /// The map's position on the town map, in pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pin: Option<Point>,
    /// The marker at which fast travel arrives. It makes the map a town, which a player can travel to after visiting
    /// it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub landing: Option<Name>,
    /// The terrain under all the layers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ground: Option<TerrainRef>,
    /// The size in pixels of a cell in the tilesets' images. The default is 16 by 16.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile_size: Option<Point>,
    /// Decides which tile is on top where tiles that are larger than a cell overlap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub render_order: RenderOrder,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tilesets: Vec<TilesetRef>,
    /// Bottom to top.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "at_most::<MAX_LAYERS, _, _>")]
    pub layers: Vec<Layer>,
    /// The blocked sides of single cells. An entry overrides the `passability` of the cell's tiles.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub passability: BTreeMap<Point, Passability>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub connections: Vec<Connection>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub markers: BTreeMap<Name, Marker>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "at_most::<MAX_OBJECTS, _, _>")]
    pub things: Vec<MapObject>,
    /// The new id of each renamed item or obstacle, so that old saves still record it as removed.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub aliases: BTreeMap<Name, Name>,
    /// The first table that matches the tile and the time of day is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encounters: Vec<EncounterTable>,
    /// Written by the import of an exported Tiled file, for the next import of that file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tiled: Option<Arc<TiledState>>,
}

/// Rejects an oversized map during deserialization, before its tiles are allocated.
fn size_within_limit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Point, D::Error> {
    match Point::deserialize(deserializer)? {
        size if size.x.max(size.y) <= MAX_MAP_SIDE => Ok(size),
        Point { x, y } => {
            Err(de::Error::custom(format!("{x} x {y} tiles is {LIMIT_PHRASE} {MAX_MAP_SIDE} x {MAX_MAP_SIDE}")))
        }
    }
}

impl Map {
    pub fn bounds(&self) -> Rect {
        Rect::at(Point::ZERO, self.size)
    }

    pub fn tile_size(&self) -> Point {
        self.tile_size.unwrap_or(Point::new(TILE_SIZE, TILE_SIZE))
    }

    /// Whether an object has `id`, or had it when a save may have been written.
    pub fn has_id(&self, id: &str) -> bool {
        self.aliases.contains_key(id)
            || self.things.iter().filter_map(MapObject::id).any(|object_id| **object_id == *id)
    }

    /// If `position` is outside `bounds`, reports it and clamps it.
    fn check_position(bounds: Rect, visitor: &mut Visitor, position: &mut Point) {
        if !bounds.contains(*position) {
            let message =
                format!("({}, {}) is outside the map, which is {} by {}", position.x, position.y, bounds.w, bounds.h);
            visitor.report_invalid("at", Code::OutOfRange, message);
            *position = bounds.clamp(*position);
        }
    }

    fn visit_objects(&mut self, visitor: &mut Visitor) {
        let bounds = self.bounds();
        let mut ids = BTreeSet::new();
        let mut remaining_tiles = MAX_TRIGGER_TILES;
        for (index, object) in self.things.iter_mut().enumerate() {
            visitor.with_segment(index, |visitor| {
                object.visit(visitor);
                Self::check_position(bounds, visitor, object.position_mut());
                if let MapObject::Trigger(StepTrigger { size: Some(size), .. }) = object {
                    visitor.check_range("size", &mut size.x, 1..=bounds.w);
                    visitor.check_range("size", &mut size.y, 1..=bounds.h);
                    let tile_count = i64::from(size.x * size.y);
                    if (0..tile_count).contains(&remaining_tiles) {
                        let message = format!("the map's triggers are {LIMIT_PHRASE} {MAX_TRIGGER_TILES} tiles in all");
                        visitor.report_invalid("size", Code::Limit, message);
                    }
                    remaining_tiles -= tile_count;
                    if remaining_tiles < 0 {
                        *size = Point::new(1, 1);
                    }
                }
                if let Some(id) = object.id().filter(|&id| !ids.insert(id.clone())) {
                    visitor.report_invalid(
                        "id",
                        Code::DuplicateId,
                        format!("another thing on this map has the id `{id}`"),
                    );
                } else if let Some((id, new_id)) = object.id().and_then(|id| self.aliases.get_key_value(id)) {
                    visitor.report_invalid(
                        "id",
                        Code::DuplicateId,
                        format!("under `aliases`, `{id}` is an old id of `{new_id}`"),
                    );
                }
            });
        }
    }
}

impl Visit for Map {
    fn visit(&mut self, visitor: &mut Visitor) {
        // Deserialization enforces this limit, but an edit can exceed it.
        if self.layers.len() > MAX_LAYERS {
            visitor.report_invalid("layers", Code::Limit, format!("the map is {LIMIT_PHRASE} {MAX_LAYERS} layers"));
        }
        visitor.check_range("size", &mut self.size.x, 1..=MAX_MAP_SIDE);
        visitor.check_range("size", &mut self.size.y, 1..=MAX_MAP_SIDE);
        for side in self.tile_size.iter_mut().flat_map(|size| [&mut size.x, &mut size.y]) {
            visitor.check_range("tile_size", side, 1..=4096);
        }
        if let Some(pin) = self.pin.as_mut().filter(|pin| !SCREEN.contains(**pin)) {
            let message = format!(
                "the pin ({}, {}) is off the town map, which is {} by {} pixels",
                pin.x, pin.y, SCREEN.w, SCREEN.h
            );
            visitor.report_invalid("pin", Code::OutOfRange, message);
            *pin = SCREEN.clamp(*pin);
        }
        fields!(visitor, self: music, backdrop, ground, connections, encounters);
        visitor.visit_list("tilesets", &mut self.tilesets, 0..=256);
        let bounds = self.bounds();
        for (index, layer) in self.layers.iter_mut().enumerate() {
            visitor.with_segment("layers", |visitor| {
                visitor.with_segment(index, |visitor| layer.visit(visitor, bounds.size(), self.tilesets.len()));
            });
        }
        if let Some(Point { x, y }) = self.passability.keys().find(|&&position| !bounds.contains(position)) {
            let message = format!("({x}, {y}) is outside the map, which is {} by {}", bounds.w, bounds.h);
            let key = PathSegment::Key(format!("({x}, {y})"));
            visitor.with_segment("passability", |visitor| visitor.report_invalid(key, Code::OutOfRange, message));
        }
        for (name, marker) in &mut self.markers {
            let key = PathSegment::Key(name.to_string());
            visitor.with_segment("markers", |visitor| {
                visitor.with_segment(key, |visitor| Self::check_position(bounds, visitor, &mut marker.at));
            });
        }
        visitor.with_segment("things", |visitor| self.visit_objects(visitor));
    }
}

/// One layer of a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layer {
    Terrain(TerrainLayer),
    Tiles(TileLayer),
}

impl Layer {
    pub fn name(&self) -> &str {
        match self {
            Self::Terrain(TerrainLayer { name, .. }) | Self::Tiles(TileLayer { name, .. }) => name,
        }
    }

    fn visit(&mut self, visitor: &mut Visitor, size: Point, tileset_count: usize) {
        let width = size.x as usize;
        let height = size.y as usize;
        let (row_count, row_errors): (usize, Vec<Option<String>>) = match self {
            Self::Terrain(layer) => {
                for (symbol, terrain) in &mut layer.legend {
                    visitor.with_segment("legend", |visitor| {
                        visitor.visit_child(PathSegment::Key(symbol.to_string()), terrain);
                    });
                }
                (layer.rows.len(), layer.rows.iter().map(|row| layer.check_row(row, width)).collect())
            }
            Self::Tiles(layer) => {
                visitor.check_range("opacity", &mut layer.opacity, 0..=100);
                (
                    layer.rows.len(),
                    layer.rows.iter().map(|row| TileLayer::check_row(row, width, tileset_count)).collect(),
                )
            }
        };
        // One error usually affects many rows, so only the first is reported.
        if let Some((index, message)) =
            row_errors.into_iter().enumerate().find_map(|(index, error)| Some((index, error?)))
        {
            visitor.with_segment("rows", |visitor| visitor.report_invalid(index, Code::Mismatch, message));
        }
        if row_count > height || row_count < height && matches!(self, Self::Terrain(_)) {
            visitor.report_invalid(
                "rows",
                Code::Mismatch,
                format!("there are {row_count} rows, but the map's size says {height}"),
            );
        }
    }
}

/// A layer with one character for each tile. `.` is empty, and `legend` maps the other characters to terrains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainLayer {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(deserialize_with = "unique_keys")]
    pub legend: BTreeMap<char, TerrainRef>,
    #[serde(deserialize_with = "at_most::<MAX_ROWS, _, _>")]
    pub rows: Vec<Arc<str>>,
}

impl TerrainLayer {
    pub const EMPTY_SYMBOL: char = '.';

    fn check_row(&self, row: &str, width: usize) -> Option<String> {
        let length = row.chars().count();
        let unknown = row.chars().find(|symbol| *symbol != Self::EMPTY_SYMBOL && !self.legend.contains_key(symbol));
        (unknown.map(|symbol| format!("{symbol:?} is not in the legend"))).or_else(|| {
            (length != width).then(|| format!("this row has {length} tiles, but the map's size says {width}"))
        })
    }
}

/// A layer of numbered tiles from the map's tilesets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileLayer {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: TileRole,
    /// Percent.
    #[serde(default = "byte::<100>", skip_serializing_if = "is_byte::<100>")]
    pub opacity: u8,
    /// A hidden layer is not drawn, but keeps its role.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(deserialize_with = "at_most::<MAX_ROWS, _, _>")]
    pub rows: Vec<TileRow>,
}

impl TileLayer {
    pub fn new(name: impl Into<String>, role: TileRole) -> Self {
        Self { name: name.into(), role, opacity: 100, hidden: false, rows: Vec::new() }
    }

    fn check_row(TileRow(row): &TileRow, width: usize, tileset_count: usize) -> Option<String> {
        let invalid_tile = row.iter().flatten().find(|tile| usize::from(tile.tileset_index) >= tileset_count);
        (invalid_tile.map(|tile| format!("the tile `{tile}` needs a tileset that is not in the map's `tilesets`")))
            .or_else(|| {
                (row.len() > width)
                    .then(|| format!("this row has {} tiles, but the map's size says {width}", row.len()))
            })
    }
}

/// The behaviour of every tile of a layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TileRole {
    #[default]
    Floor,
    Solid,
    Wild,
    /// Drawn over characters.
    Above,
}

/// The order in which the tiles of a layer are drawn: the direction along each row, then the direction of the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RenderOrder {
    #[default]
    RightDown,
    LeftDown,
    RightUp,
    LeftUp,
}

impl RenderOrder {
    /// The cells of `area`, in drawing order.
    pub fn iter_cells(self, area: Rect) -> impl Iterator<Item = Point> {
        let is_leftward = matches!(self, Self::LeftDown | Self::LeftUp);
        let is_upward = matches!(self, Self::RightUp | Self::LeftUp);
        area.points().map(move |Point { x, y }| Point {
            x: if is_leftward { area.x + area.right() - 1 - x } else { x },
            y: if is_upward { area.y + area.bottom() - 1 - y } else { y },
        })
    }
}

/// A named tile that warps and scripts refer to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub at: Point,
    /// If `None`, an arriving character keeps its direction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<Direction>,
}

/// Another map that touches one side of this one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Connection {
    pub side: Direction,
    pub map: MapRef,
    /// The offset in tiles along the side, rightward or downward, at which the other map starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: i32,
}

impl Connection {
    /// The bounds of the other map, in this map's tile coordinates.
    pub fn compute_area(&self, own_size: Point, other_size: Point) -> Rect {
        let corner = match self.side {
            Direction::Up => Point::new(self.offset, -other_size.y),
            Direction::Down => Point::new(self.offset, own_size.y),
            Direction::Left => Point::new(-other_size.x, self.offset),
            Direction::Right => Point::new(own_size.x, self.offset),
        };
        Rect::at(corner, other_size)
    }
}

impl Visit for Connection {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: map);
        visitor.check_range("offset", &mut self.offset, -MAX_MAP_SIDE..=MAX_MAP_SIDE);
    }
}

/// The wild creatures of a map for one terrain and time of day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EncounterTable {
    /// If `None`, the table applies to every wild tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Option<TerrainRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: Option<TimeOfDay>,
    /// The percentage of steps that start a battle.
    #[serde(default = "byte::<10>", skip_serializing_if = "is_byte::<10>")]
    pub rate: u8,
    pub creatures: Vec<Encounter>,
}

impl EncounterTable {
    /// Whether the table applies to a wild tile of `terrain` at `time`.
    pub fn applies_to(&self, terrain: TerrainId, time: TimeOfDay) -> bool {
        self.terrain.as_ref().is_none_or(|required| required.id() == terrain)
            && self.time.is_none_or(|required| required == time)
    }
}

impl Visit for EncounterTable {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: terrain);
        visitor.check_range("rate", &mut self.rate, 0..=100);
        visitor.visit_list("creatures", &mut self.creatures, 1..=1000);
    }
}

/// One entry of an [`EncounterTable`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    pub species: SpeciesRef,
    /// The minimum and maximum level, inclusive.
    pub levels: (u8, u8),
    /// The probability, relative to the other entries of the table.
    #[serde(default = "byte::<10>", skip_serializing_if = "is_byte::<10>")]
    pub weight: u8,
}

impl Visit for Encounter {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: species);
        visitor.check_range("weight", &mut self.weight, 1..=255);
        let (min_level, max_level) = &mut self.levels;
        visitor.with_segment("levels", |visitor| {
            visitor.check_range(0, min_level, 1..=MAX_LEVEL);
            visitor.check_range(1, max_level, *min_level..=MAX_LEVEL);
        });
    }
}
