//! Converts Tiled's tile layers to a map's layers, preserving their draw order when the player is drawn between them.

use super::{flat_layer::FlatLayer, tileset_loader::TilesetLoader};
use crate::{
    authoring::import::tiled::{
        objects::imported_objects::ImportedObjects,
        report::ImportReport,
        round_trip::baseline::{LayerRecord, decode_record},
    },
    content::{
        Diagnostic,
        link::layout::Grid,
        model::{Layer, Tile, TileLayer, TileRole, TileRow},
    },
    engine::Point,
};

/// The converted layers of a map, from bottom to top.
pub struct LayerStack {
    size: Point,
    pub layers: Vec<Layer>,
    /// Whether each cell has a tile that is drawn above the player, in the layers added so far.
    has_tile_above: Grid<bool>,
}

impl LayerStack {
    pub fn new(size: Point) -> Self {
        Self { size, layers: Vec::new(), has_tile_above: Grid::new(size, false) }
    }

    /// Converts and appends `layer`. Its tiles that cover an `Above` tile go to an additional `Above` layer.
    pub fn add_layer(
        &mut self,
        layer: &FlatLayer,
        tileset_loader: &mut TilesetLoader,
        imported_objects: &mut ImportedObjects,
        report: &mut ImportReport,
    ) -> Result<(), Diagnostic> {
        let name = &layer.source.name;
        let role = layer.attributes.role;
        let hidden = layer.attributes.is_hidden;
        let mut regular_tiles = Vec::new();
        let mut promoted_tiles = Vec::new();
        // The game drew an exported layer under the player wherever it was in the list, and must do so again.
        let is_exported = decode_record::<LayerRecord>(&layer.source.properties).is_some();
        for &(position, gid) in &layer.cells {
            let Some(tile) = tileset_loader.load_tile(gid)? else {
                report.add_omission(format!("a tile on \"{name}\" that no tileset has"));
                continue;
            };
            if let Some(rule) = tileset_loader.get_rule(tile) {
                imported_objects.cell_rules.add_tile(position, rule, tile.orientation, hidden);
            }
            // A tile that covers an `Above` tile must be `Above` too, or their draw order would be reversed.
            let is_promoted =
                !is_exported && !hidden && role != TileRole::Above && self.has_tile_above.get(position) == Some(true);
            if is_promoted { &mut promoted_tiles } else { &mut regular_tiles }.push((position, tile));
            if role == TileRole::Above && !hidden {
                self.has_tile_above.set(position, true);
            }
        }
        let opacity = (layer.attributes.opacity * 100.0).round() as u8;
        self.push_layer(TileLayer { opacity, hidden, ..TileLayer::new(name, role) }, regular_tiles);
        if !promoted_tiles.is_empty() {
            imported_objects
                .solid_cells
                .extend(promoted_tiles.iter().map(|&(position, _)| position).filter(|_| role == TileRole::Solid));
            imported_objects
                .wild_cells
                .extend(promoted_tiles.iter().map(|&(position, _)| position).filter(|_| role == TileRole::Wild));
            report.layers.push((format!("{name}, where it covers such a layer"), TileRole::Above));
            self.push_layer(
                TileLayer { opacity, ..TileLayer::new(format!("{name} (above)"), TileRole::Above) },
                promoted_tiles,
            );
        }
        Ok(())
    }

    /// Appends `layer` with its rows filled from `tiles`, omitting trailing empty cells and rows.
    pub fn push_layer(&mut self, layer: TileLayer, tiles: impl IntoIterator<Item = (Point, Tile)>) {
        let mut tiles = tiles.into_iter().peekable();
        if tiles.peek().is_none() {
            return self.layers.push(Layer::Tiles(layer));
        }
        let mut grid = Grid::new(self.size, None);
        for (position, tile) in tiles {
            grid.set(position, Some(tile));
        }
        let get_trimmed_length =
            |row: &[Option<Tile>]| row.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let mut rows: Vec<TileRow> = (0..self.size.y)
            .map(|y| grid.get_row(y))
            .map(|row| TileRow(row[..get_trimmed_length(row)].into()))
            .collect();
        while rows.pop_if(|row| row.0.is_empty()).is_some() {}
        self.layers.push(Layer::Tiles(TileLayer { rows, ..layer }));
    }
}
