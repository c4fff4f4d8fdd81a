//! A map's precomputed per-tile data, which makes the cost of movement and drawing independent of the map's size.

use std::sync::Arc;

use crate::{
    content::{
        id::{ItemId, PropId, TerrainId, get_id_or_none},
        model::{
            Layer, MAX_LAYERS, Map, MapObject, Passability, Prop, Sides, Terrain, TerrainLayer, TerrainPassability,
            TileLayer, TileRole, Tileset,
        },
    },
    engine::{Direction, Point, Rect},
};

/// The side of a chunk in the spatial index of map objects, in tiles.
const CHUNK_SIZE: i32 = 16;

/// The linked rows that a layout depends on, by index.
pub(crate) struct SceneryTables<'a> {
    pub terrains: &'a [Arc<Terrain>],
    pub props: &'a [Arc<Prop>],
    pub tilesets: &'a [Arc<Tileset>],
}

/// A value for each tile of a map.
#[derive(Clone, Debug, Default)]
pub struct Grid<T> {
    bounds: Rect,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(size: Point, value: T) -> Self {
        Self { bounds: Rect::at(Point::ZERO, size), values: vec![value; (size.x * size.y).max(0) as usize] }
    }

    #[inline]
    pub fn get(&self, position: Point) -> Option<T> {
        self.bounds.contains(position).then(|| self.values[(position.y * self.bounds.w + position.x) as usize])
    }

    pub fn get_mut(&mut self, position: Point) -> Option<&mut T> {
        self.bounds.contains(position).then(|| &mut self.values[(position.y * self.bounds.w + position.x) as usize])
    }

    /// The value at `position` clamped to the grid, so that a map's edges appear to continue.
    #[inline]
    pub fn get_clamped(&self, position: Point) -> Option<T> {
        self.get(self.bounds.clamp(position))
    }

    /// The values of one row.
    #[inline]
    pub fn get_row(&self, y: i32) -> &[T] {
        &self.values[(y * self.bounds.w) as usize..][..self.bounds.w as usize]
    }

    /// Sets a value, if the tile is on the map.
    pub fn set(&mut self, position: Point, value: T) {
        if let Some(slot) = self.get_mut(position) {
            *slot = value;
        }
    }
}

/// Whether a tile can be entered, considering terrain and tile layers but not objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Walkability {
    #[default]
    Open,
    Solid,
    Ledge(Direction),
    RequiresItem(ItemId),
}

/// The gameplay properties of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub walkability: Walkability,
    pub passability: Passability,
    /// The topmost terrain.
    pub terrain: TerrainId,
    pub has_encounters: bool,
}

impl Cell {
    /// Whether the edge to `next`, the neighbour in `direction`, can be crossed in that direction.
    #[inline]
    pub fn allows_step(self, direction: Direction, next: Self) -> bool {
        self.passability.allows_step(direction, next.passability)
    }

    /// Whether the edge to `next`, the neighbour in `direction`, can be crossed in both directions.
    #[inline]
    pub fn allows_round_trip(self, direction: Direction, next: Self) -> bool {
        self.allows_step(direction, next) && next.allows_step(direction.opposite(), self)
    }
}

/// A tile of a terrain layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerrainTile {
    pub terrain: TerrainId,
    /// A bit for each neighbour that it does not join, in the order of [`TerrainTile::NEIGHBOUR_OFFSETS`].
    edges: u8,
}

impl TerrainTile {
    const NEIGHBOUR_OFFSETS: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

    /// A tile that joins all eight neighbours.
    pub const fn new_interior(terrain: TerrainId) -> Self {
        Self { terrain, edges: 0 }
    }

    pub const fn is_interior(self) -> bool {
        self.edges == 0
    }

    /// Whether it joins the neighbour at the offset (`x`, `y`), each from -1 to 1.
    #[inline]
    pub const fn joins_neighbour(self, x: i32, y: i32) -> bool {
        let index = (y + 1) * 3 + x + 1;
        self.edges & 1 << if index > 4 { index - 1 } else { index } == 0
    }
}

/// The per-tile data and the spatial index that are computed from a map's document.
#[derive(Debug, Default)]
pub struct MapLayout {
    pub cells: Grid<Cell>,
    /// For each of the map's layers, its tiles if it is a terrain layer.
    pub terrain_tiles: Vec<Option<Grid<TerrainTile>>>,
    /// The props that fill terrains, each at the bottom left tile of its footprint.
    pub terrain_props: Grid<PropId>,
    /// For each chunk, the indices of the objects that overlap it.
    chunks: Vec<Vec<u32>>,
    chunk_bounds: Rect,
    /// The tiles that each object covers.
    extents: Vec<Rect>,
}

impl MapLayout {
    pub(crate) fn new(map: &Map, scenery: &SceneryTables) -> Self {
        let ground = scenery.create_cell(get_id_or_none(&map.ground));
        let mut layout = Self {
            cells: Grid::new(map.size, ground),
            terrain_props: Grid::new(map.size, PropId::NONE),
            ..Self::default()
        };
        for layer in map.layers.iter().take(MAX_LAYERS) {
            let terrain_tiles = match layer {
                Layer::Terrain(layer) => Some(layout.add_terrain(map, layer, scenery)),
                Layer::Tiles(layer) => {
                    layout.add_tiles(map, layer, scenery);
                    None
                }
            };
            layout.terrain_tiles.push(terrain_tiles);
        }
        layout.resolve_passability(map);
        layout.place_terrain_props(map, scenery);
        layout.index_objects(map, scenery);
        layout
    }

    /// The indices of the objects that overlap `area`, in ascending order.
    pub fn find_objects_in(&self, area: Rect) -> Vec<usize> {
        let mut indices: Vec<usize> = (self.iter_chunks_in(area).flat_map(|chunk| &self.chunks[chunk]))
            .map(|&index| index as usize)
            .filter(|&index| self.extents[index].overlaps(area))
            .collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    /// The indices of the objects that cover `position`, in ascending order.
    pub fn iter_objects_at(&self, position: Point) -> impl Iterator<Item = usize> {
        let candidates =
            self.iter_chunks_in(Rect::at(position, Point::new(1, 1))).flat_map(|chunk| &self.chunks[chunk]);
        candidates.map(|&index| index as usize).filter(move |&index| self.extents[index].contains(position))
    }

    /// The tiles that the object at `object_index` covers.
    pub fn get_extent(&self, object_index: usize) -> Rect {
        self.extents[object_index]
    }

    fn iter_chunks_in(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let [left, top, right, bottom] =
            [area.x, area.y, area.right() - 1, area.bottom() - 1].map(|tile| tile.div_euclid(CHUNK_SIZE));
        let chunks = Rect::new(left, top, right - left + 1, bottom - top + 1);
        let columns = self.chunk_bounds.w;
        chunks.intersection(self.chunk_bounds).points().map(move |chunk| (chunk.y * columns + chunk.x) as usize)
    }

    fn add_terrain(&mut self, map: &Map, layer: &TerrainLayer, scenery: &SceneryTables) -> Grid<TerrainTile> {
        let mut terrain_tiles = Grid::new(map.size, TerrainTile::default());
        for (y, row) in (0..map.size.y).zip(&layer.rows) {
            for (x, symbol) in (0..map.size.x).zip(row.chars()) {
                if let Some(terrain) = layer.legend.get(&symbol).and_then(|terrain| terrain.id().to_option()) {
                    terrain_tiles.set(Point::new(x, y), TerrainTile::new_interior(terrain));
                    self.cells.set(Point::new(x, y), scenery.create_cell(terrain));
                }
            }
        }
        for position in map.bounds().points() {
            let Some(TerrainTile { terrain: terrain_id, .. }) = terrain_tiles.get(position) else { continue };
            let terrain = &scenery.terrains[terrain_id.index()];
            if terrain.edges {
                let joins = |other: TerrainTile| {
                    other.terrain == terrain_id || terrain.joins.iter().any(|joined| joined.id() == other.terrain)
                };
                let is_edge =
                    |offset: (i32, i32)| !terrain_tiles.get_clamped(position + Point::from(offset)).is_some_and(joins);
                let edges = TerrainTile::NEIGHBOUR_OFFSETS
                    .into_iter()
                    .rev()
                    .fold(0, |edges, offset| edges << 1 | u8::from(is_edge(offset)));
                terrain_tiles.set(position, TerrainTile { terrain: terrain_id, edges });
            }
        }
        terrain_tiles
    }

    fn add_tiles(&mut self, map: &Map, layer: &TileLayer, scenery: &SceneryTables) {
        for (y, row) in (0..).zip(&layer.rows) {
            for (x, tile) in (0..).zip(row.0.iter()) {
                let Some((tile, cell)) = tile.zip(self.cells.get_mut(Point::new(x, y))) else { continue };
                let tileset = &scenery.tilesets
                    [map.tilesets.get(usize::from(tile.tileset_index)).map_or(0, |set| set.id().index())];
                if layer.role == TileRole::Solid || tileset.solid.contains(&tile.number) {
                    cell.walkability = Walkability::Solid;
                }
                if let Some(passability) = tileset.passability.get(&tile.number) {
                    cell.passability = passability.apply_orientation(tile.orientation);
                }
                cell.has_encounters |= layer.role == TileRole::Wild || tileset.wild.contains(&tile.number);
            }
        }
    }

    /// Applies the `passability` of `map` over that of its tiles, and makes solid each cell that cannot be entered.
    /// A cell that is solid for another reason has no blocked sides.
    fn resolve_passability(&mut self, map: &Map) {
        for (&position, &passability) in &map.passability {
            if let Some(cell) = self.cells.get_mut(position) {
                cell.passability = passability;
            }
        }
        for cell in &mut self.cells.values {
            if cell.walkability == Walkability::Solid {
                cell.passability = Passability::OPEN;
            } else if cell.passability.no_entry == Sides::ALL {
                cell.walkability = Walkability::Solid;
            }
        }
    }

    /// Fills terrains with their props, in row-major order.
    fn place_terrain_props(&mut self, map: &Map, scenery: &SceneryTables) {
        let mut occupied = Grid::new(map.size, false);
        for position in map.bounds().points() {
            let terrain = self.cells.get(position).unwrap_or_default().terrain;
            let is_free = |tile: Point| {
                occupied.get(tile) == Some(false) && self.cells.get(tile).is_some_and(|cell| cell.terrain == terrain)
            };
            let fits = |size: Point| Rect::at(position, size).points().all(is_free);
            if let Some((prop, size)) = choose_prop(
                &scenery.terrains[terrain.index()],
                position,
                |prop| scenery.props[prop.index()].size(),
                fits,
            ) {
                for tile in Rect::at(position, size).points() {
                    occupied.set(tile, true);
                }
                self.terrain_props.set(position + Point::new(0, size.y - 1), prop);
            }
        }
    }

    fn index_objects(&mut self, map: &Map, scenery: &SceneryTables) {
        self.chunk_bounds =
            Rect::new(0, 0, (map.size.x + CHUNK_SIZE - 1) / CHUNK_SIZE, (map.size.y + CHUNK_SIZE - 1) / CHUNK_SIZE);
        self.chunks = vec![Vec::new(); (self.chunk_bounds.w * self.chunk_bounds.h) as usize];
        for (index, object) in (0..).zip(&map.things) {
            let size = match object {
                MapObject::Trigger(trigger) => trigger.size,
                _ => object.prop().map(|prop| scenery.props[prop.id().index()].size()),
            };
            let extent = Rect::at(object.position(), size.unwrap_or(Point::new(1, 1)));
            self.extents.push(extent);
            for chunk in self.iter_chunks_in(extent) {
                self.chunks[chunk].push(index);
            }
        }
    }
}

/// The largest prop of `terrain` that fits at `position`, with its size. A hash of `position` breaks ties.
pub fn choose_prop(
    terrain: &Terrain,
    position: Point,
    size_of: impl Fn(PropId) -> Point,
    fits: impl Fn(Point) -> bool,
) -> Option<(PropId, Point)> {
    let sized = (0..).zip(&terrain.props).map(|(index, prop)| (index, prop.id(), size_of(prop.id())));
    let best = sized
        .filter(|&(_, _, size)| fits(size))
        .max_by_key(|&(index, _, size)| (size.x * size.y, (position + Point::new(index * 97, 0)).compute_hash()));
    best.map(|(_, prop, size)| (prop, size))
}

impl SceneryTables<'_> {
    fn create_cell(&self, terrain: TerrainId) -> Cell {
        let Terrain { footing, wild, .. } = &*self.terrains[terrain.index()];
        let walkability = match footing {
            TerrainPassability::Open => Walkability::Open,
            TerrainPassability::Solid => Walkability::Solid,
            TerrainPassability::Ledge(direction) => Walkability::Ledge(*direction),
            TerrainPassability::Needs(item) => Walkability::RequiresItem(item.id()),
        };
        Cell { walkability, passability: Passability::OPEN, terrain, has_encounters: *wild }
    }
}
