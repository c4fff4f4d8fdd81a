//! Reading and writing the cells of a layer. Rows that do not change stay shared with earlier snapshots.

use std::collections::BTreeMap;

use crate::{
    authoring::edit::draft::EditError,
    content::{
        Pack, TerrainRef, TilesetRef,
        link::layout::Grid,
        model::{Layer, Map, Passability, TerrainLayer, Tile, TileRow},
        tag,
    },
    engine::{Direction, Orientation, Point},
};

/// The contents of a cell, independent of any map's legend or tileset list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellValue {
    Terrain(TerrainRef),
    Tile(TilesetRef, u32, Orientation),
}

impl CellValue {
    pub fn is_valid_for(&self, layer: &Layer) -> bool {
        matches!((self, layer), (Self::Terrain(_), Layer::Terrain(_)) | (Self::Tile(..), Layer::Tiles(_)))
    }
}

pub(super) fn get_map_mut<'a>(pack: &'a mut Pack, name: &str) -> Result<&'a mut Map, EditError> {
    pack.get_mut::<tag::Map>(name).ok_or_else(|| EditError(format!("the map `{name}` cannot be edited")))
}

/// A map of `size` with one empty terrain layer.
pub fn create_empty_map(size: Point) -> Map {
    Map { size, layers: vec![create_terrain_layer("land", size)], ..Map::default() }
}

pub fn create_terrain_layer(name: &str, size: Point) -> Layer {
    let row = TerrainLayer::EMPTY_SYMBOL.to_string().repeat(size.x.max(0) as usize);
    let rows = vec![row.into(); size.y.max(0) as usize];
    Layer::Terrain(TerrainLayer { name: name.into(), legend: BTreeMap::new(), rows })
}

pub fn get_cell_value(map: &Map, layer: usize, position: Point) -> Option<CellValue> {
    iter_row(map, layer, position.y).nth(usize::try_from(position.x).ok()?)?
}

/// The cells of row `y` from the left, followed by an endless sequence of `None`.
pub(super) fn iter_row(map: &Map, layer: usize, y: i32) -> impl Iterator<Item = Option<CellValue>> {
    let cells: Vec<Option<CellValue>> = match map.layers.get(layer) {
        Some(Layer::Terrain(layer)) => {
            let symbols = layer.rows.get(y as usize).map_or("", |row| row).chars();
            symbols.map(|symbol| layer.legend.get(&symbol).cloned().map(CellValue::Terrain)).collect()
        }
        Some(Layer::Tiles(layer)) => {
            let to_cell_value = |Tile { tileset_index, number, orientation }| {
                Some(CellValue::Tile(map.tilesets.get(usize::from(tileset_index))?.clone(), number, orientation))
            };
            layer.rows.get(y as usize).iter().flat_map(|row| &*row.0).map(|tile| tile.and_then(to_cell_value)).collect()
        }
        None => Vec::new(),
    };
    cells.into_iter().chain(std::iter::repeat(None))
}

/// Sets cells of `layer`; `None` erases. Cells outside the map, and values for the other kind of layer, are skipped.
pub fn paint_cells(map: &mut Map, layer: usize, cells: impl IntoIterator<Item = (Point, Option<CellValue>)>) {
    let bounds = map.bounds();
    let Map { layers, tilesets, .. } = map;
    let Some(layer) = layers.get_mut(layer) else { return };
    let mut cells_by_row: BTreeMap<usize, Vec<(usize, Option<CellValue>)>> = BTreeMap::new();
    for (position, value) in cells {
        if bounds.contains(position) && value.as_ref().is_none_or(|value| value.is_valid_for(layer)) {
            cells_by_row.entry(position.y as usize).or_default().push((position.x as usize, value));
        }
    }
    for (y, cells) in cells_by_row {
        match layer {
            Layer::Terrain(layer) => paint_terrain_row(layer, y, bounds.w as usize, cells),
            Layer::Tiles(layer) => {
                let mut row = layer.rows.get(y).map_or_else(Vec::new, |row| row.0.to_vec());
                for (x, value) in cells {
                    let tile = value.and_then(|value| convert_to_tile(tilesets, value));
                    if tile.is_some() || x < row.len() {
                        row.resize(row.len().max(x + 1), None);
                        row[x] = tile;
                    }
                }
                if layer.rows.get(y).map_or(&[][..], |old| &old.0) != row {
                    layer.rows.resize(layer.rows.len().max(y + 1), TileRow::default());
                    layer.rows[y] = TileRow(row.into());
                }
            }
        }
    }
}

/// Sets the `passability` entries of `cells`; `None` removes an entry. Cells outside the map are skipped.
pub fn paint_passability(map: &mut Map, cells: impl IntoIterator<Item = (Point, Option<Passability>)>) {
    let bounds = map.bounds();
    for (position, passability) in cells.into_iter().filter(|&(position, _)| bounds.contains(position)) {
        match passability {
            Some(passability) => map.passability.insert(position, passability),
            None => map.passability.remove(&position),
        };
    }
}

fn paint_terrain_row(layer: &mut TerrainLayer, y: usize, width: usize, cells: Vec<(usize, Option<CellValue>)>) {
    layer.rows.resize(layer.rows.len().max(y + 1), TerrainLayer::EMPTY_SYMBOL.to_string().repeat(width).into());
    let mut row: Vec<char> = layer.rows[y].chars().collect();
    row.resize(row.len().max(width), TerrainLayer::EMPTY_SYMBOL);
    for (x, value) in cells {
        row[x] = match value {
            Some(CellValue::Terrain(terrain)) if layer.legend.get(&row[x]) == Some(&terrain) => row[x],
            Some(CellValue::Terrain(terrain)) => assign_symbol(&mut layer.legend, terrain),
            _ => TerrainLayer::EMPTY_SYMBOL,
        };
    }
    let row = String::from_iter(row);
    if *layer.rows[y] != row {
        layer.rows[y] = row.into();
    }
}

/// The symbol of `terrain` in `legend`, which is added if missing. A new symbol is a letter of the terrain's id if
/// possible, so that the rows stay readable.
fn assign_symbol(legend: &mut BTreeMap<char, TerrainRef>, terrain: TerrainRef) -> char {
    if let Some((&symbol, _)) = legend.iter().find(|(_, existing)| **existing == terrain) {
        return symbol;
    }
    let letters = terrain.name().chars().flat_map(|letter| [letter, letter.to_ascii_uppercase()]);
    let mut candidates = letters.chain('0'..).filter(|symbol| symbol.is_alphanumeric());
    let symbol = candidates.find(|symbol| !legend.contains_key(symbol)).unwrap_or(char::MAX);
    legend.insert(symbol, terrain);
    symbol
}

fn convert_to_tile(tilesets: &mut Vec<TilesetRef>, value: CellValue) -> Option<Tile> {
    let CellValue::Tile(tileset, number, orientation) = value else { return None };
    let tileset_index =
        u8::try_from(tilesets.iter().position(|existing| *existing == tileset).unwrap_or(tilesets.len())).ok()?;
    if usize::from(tileset_index) == tilesets.len() {
        tilesets.push(tileset);
    }
    Some(Tile { tileset_index, number, orientation })
}

/// The connected cells that have the same value as `start`.
pub fn find_flood_fill_cells(map: &Map, layer: usize, start: Point) -> Vec<Point> {
    let start_value = get_cell_value(map, layer, start);
    let mut is_fillable = Grid::new(map.size, false);
    for y in 0..map.size.y {
        for (x, value) in (0..map.size.x).zip(iter_row(map, layer, y)) {
            is_fillable.set(Point::new(x, y), value == start_value);
        }
    }
    let mut cells = Vec::new();
    let mut stack = vec![start];
    while let Some(position) = stack.pop() {
        if is_fillable.get_mut(position).is_some_and(std::mem::take) {
            cells.push(position);
            stack.extend(Direction::ALL.map(|direction| position + direction));
        }
    }
    cells
}
