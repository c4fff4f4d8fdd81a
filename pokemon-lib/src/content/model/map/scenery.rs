//! The documents that maps are drawn with: terrains, props and tilesets.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::passability::Passability;
use crate::{
    content::{
        diagnostic::Code,
        id::{ImageId, ImageRef, ItemRef, PropRef, TerrainRef},
        link::visitor::{Visit, Visitor, fields},
        syntax::{byte, is_byte, is_default, unique_keys},
    },
    engine::{Direction, Point, Rect},
};

/// The side of a map's cell on the virtual screen, in pixels. Terrain, prop and character art uses this size.
pub const TILE_SIZE: i32 = 16;
/// The longest side of a prop's footprint, in tiles.
pub const MAX_FOOTPRINT: usize = 12;

/// `terrains/<id>.ron`, drawn from `art/terrains/<id>.png`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    /// Whether the image is an auto-tile template. Otherwise it holds tile variants that are picked at random.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edges: bool,
    /// The number of animation frames, which are side by side in the image.
    #[serde(default = "byte::<1>", skip_serializing_if = "is_byte::<1>")]
    pub frames: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub footing: TerrainPassability,
    /// Whether wild encounters occur on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wild: bool,
    /// Whether its lower half is drawn over characters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub covers_legs: bool,
    /// Whether it is drawn undimmed at night.
    #[serde(default, skip_serializing_if = "is_default")]
    pub glows: bool,
    /// Terrains that it shows no edge against.
    #[serde(default, skip_serializing_if = "is_default")]
    pub joins: Vec<TerrainRef>,
    /// Props that fill its area, the largest that fits first. A terrain with props needs no image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub props: Vec<PropRef>,
    /// Overrides the map's backdrop for battles on this terrain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backdrop: Option<ImageRef>,
    #[serde(skip)]
    pub art: ImageId,
}

impl Visit for Terrain {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: joins, props, backdrop);
        visitor.check_range("frames", &mut self.frames, 1..=16);
        if let TerrainPassability::Needs(item) = &mut self.footing {
            visitor.with_segment("footing", |visitor| visitor.visit_child(0, item));
        }
        self.art = visitor.link_implied_file("terrains/", "", self.props.is_empty());
    }
}

/// Whether a terrain can be entered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TerrainPassability {
    #[default]
    Open,
    Solid,
    /// Jumped over in this direction, and solid from every other.
    Ledge(Direction),
    /// Crossed, on the pack's raft, by a player who has the item.
    Needs(ItemRef),
}

/// `props/<id>.ron`, drawn from `art/props/<id>.png` with its bottom centre on the footprint's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    /// Rows of tiles, in which `#` is solid and `.` is open. If empty, the footprint is one solid tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub footprint: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: PropLayer,
    #[serde(default = "byte::<1>", skip_serializing_if = "is_byte::<1>")]
    pub frames: u8,
    /// Whether the player can talk to an NPC across it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counter: bool,
    #[serde(skip)]
    pub art: ImageId,
    /// `art/props/<id>-lit.png`, if there is one: drawn over it at night, undimmed.
    #[serde(skip)]
    pub lights: ImageId,
}

impl Prop {
    /// The size of the footprint, in tiles.
    pub fn size(&self) -> Point {
        let width = self.footprint.first().map_or(1, String::len);
        let height = self.footprint.len();
        Point::new(width.clamp(1, MAX_FOOTPRINT) as i32, height.clamp(1, MAX_FOOTPRINT) as i32)
    }

    /// Whether `tile`, relative to the footprint's top left, is solid.
    pub fn is_solid(&self, tile: Point) -> bool {
        let symbol = || self.footprint.get(tile.y as usize).and_then(|row| row.as_bytes().get(tile.x as usize));
        Rect::at(Point::ZERO, self.size()).contains(tile) && symbol() != Some(&b'.')
    }
}

impl Visit for Prop {
    fn visit(&mut self, visitor: &mut Visitor) {
        let size = self.size();
        let is_valid_row =
            |row: &String| row.len() == size.x as usize && row.bytes().all(|symbol| b"#.".contains(&symbol));
        if self.footprint.len() > MAX_FOOTPRINT || !self.footprint.iter().all(is_valid_row) {
            let message = format!("a footprint is a rectangle of `#` and `.`, at most {MAX_FOOTPRINT} tiles a side");
            visitor.report_invalid("footprint", Code::Mismatch, message);
        }
        visitor.check_range("frames", &mut self.frames, 1..=16);
        self.art = visitor.link_implied_file("props/", "", true);
        self.lights = visitor.link_implied_file("props/", "-lit", false);
    }
}

/// A prop's draw order relative to characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PropLayer {
    /// Under all characters.
    Floor,
    /// Sorted with the characters, by its bottom edge.
    #[default]
    Standing,
    /// Over all characters.
    Above,
}

/// `tilesets/<id>.ron`: a sheet of tiles, numbered from 0 along its rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tileset {
    pub art: ImageRef,
    /// In pixels, 16 by 16 by default. A tile larger than the map's cell is aligned to the cell's bottom left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile_size: Option<Point>,
    /// The pixels around the edge of the sheet. `spacing` is the pixels between tiles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: u16,
    /// The number of tiles in a row, so that a wider image does not renumber them. By default, as many as fit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: Option<u16>,
    /// The tiles that block movement, on any layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solid: Vec<u32>,
    /// The tiles on which wild encounters occur, on any layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wild: Vec<u32>,
    /// The blocked sides of tiles. In each cell, the topmost tile that has an entry applies.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub passability: BTreeMap<u32, Passability>,
    /// For each animated tile, its frames: a tile number and a duration in milliseconds.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub animations: BTreeMap<u32, Vec<(u32, u32)>>,
}

impl Tileset {
    pub fn tile_size(&self) -> Point {
        self.tile_size.unwrap_or(Point::new(TILE_SIZE, TILE_SIZE))
    }

    /// The columns and rows by which tiles are numbered, on a sheet of this many pixels.
    pub fn compute_grid_size(&self, sheet_size: Point) -> Point {
        let measured = self.measure_grid(sheet_size);
        Point::new(self.columns.map_or(measured.x, i32::from), measured.y)
    }

    /// Sets `columns` to the number that fit in an image of `sheet` pixels.
    pub fn record_columns(&mut self, sheet_size: Point) {
        self.columns = u16::try_from(self.measure_grid(sheet_size).x).ok().filter(|&count| count > 0);
    }

    /// The columns and rows of tiles that fit in an image of `sheet` pixels, regardless of `columns`.
    pub fn measure_grid(&self, sheet_size: Point) -> Point {
        let size = self.tile_size();
        let margin = i32::from(self.margin);
        let spacing = i32::from(self.spacing);
        let count = |sheet_size: i32, tile: i32| ((sheet_size - margin + spacing) / (tile + spacing).max(1)).max(0);
        Point::new(count(sheet_size.x, size.x), count(sheet_size.y, size.y))
    }

    /// The pixel bounds of `tile` on a sheet of `sheet_size` pixels. `None` if the sheet has no such tile.
    pub fn find_tile_region(&self, sheet_size: Point, tile: u32) -> Option<Rect> {
        let grid = self.compute_grid_size(sheet_size);
        let size = self.tile_size();
        let tile = i32::try_from(tile).ok()?;
        let start = |index: i32, side: i32| i32::from(self.margin) + index * (side + i32::from(self.spacing));
        (tile < grid.x * grid.y && tile % grid.x < self.measure_grid(sheet_size).x)
            .then(|| Rect::new(start(tile % grid.x, size.x), start(tile / grid.x, size.y), size.x, size.y))
    }

    /// The tile that is shown for `tile` at the time `milliseconds`.
    pub fn get_animation_frame(&self, tile: u32, milliseconds: u64) -> u32 {
        let Some(frames) = self.animations.get(&tile) else { return tile };
        let cycle: u64 = frames.iter().map(|&(_, duration)| u64::from(duration)).sum();
        let mut remaining_time = milliseconds % cycle.max(1);
        let frame = frames.iter().find(|&&(_, duration)| {
            remaining_time.checked_sub(duration.into()).map(|rest| remaining_time = rest).is_none()
        });
        frame.map_or(tile, |&(frame, _)| frame)
    }
}

impl Visit for Tileset {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: art);
        if let Some(columns) = &mut self.columns {
            visitor.check_range("columns", columns, 1..=u16::MAX);
        }
        if let Some(size) = &mut self.tile_size {
            visitor.check_range("tile_size", &mut size.x, 1..=4096);
            visitor.check_range("tile_size", &mut size.y, 1..=4096);
        }
    }
}
