//! Reduces an imported map to [`MAX_LAYERS`] layers without changing its appearance or its collisions.

use crate::{
    authoring::import::tiled::report::ImportReport,
    content::{
        Code, Diagnostic,
        link::layout::Grid,
        model::{Layer, MAX_LAYERS, Tile, TileLayer, TileRow},
    },
    engine::Point,
};

/// If there are too many `layers`, removes the empty ones and then merges others until they fit.
///
/// `size` is the map's size in tiles. `is_overhanging` returns whether a tile can be drawn outside its cell.
pub fn reduce_layer_count(
    mut layers: Vec<Layer>,
    size: Point,
    is_overhanging: impl Fn(Tile) -> bool,
    report: &mut ImportReport,
) -> Result<Vec<Layer>, Diagnostic> {
    if layers.len() <= MAX_LAYERS {
        return Ok(layers);
    }
    let is_empty = |layer: &mut Layer| matches!(layer, Layer::Tiles(layer) if list_tiles(layer).next().is_none());
    let empty_count = layers.extract_if(.., is_empty).count();
    if empty_count > 0 {
        report.notes.push(format!("Removed {empty_count} empty layer(s), to fit the limit of {MAX_LAYERS} layers."));
    }
    let mut excess_count = layers.len().saturating_sub(MAX_LAYERS);
    let mut merged_layers: Vec<Layer> = Vec::new();
    // For each cell, and for the whole map, the lowest index in `merged_layers` at which a further tile keeps its draw
    // order.
    let mut cell_minimum = Grid::new(size, 0);
    let mut map_minimum = 0;
    for layer in layers {
        let layer = match layer {
            Layer::Tiles(layer) if !list_tiles(&layer).any(|(_, tile)| is_overhanging(tile)) => layer,
            other => {
                merged_layers.push(other);
                map_minimum = merged_layers.len();
                continue;
            }
        };
        let minimum_index =
            list_tiles(&layer).filter_map(|(position, _)| cell_minimum.get(position)).fold(map_minimum, usize::max);
        let is_compatible = |&index: &usize| {
            matches!(&merged_layers[index], Layer::Tiles(other)
                if (other.role, other.opacity, other.hidden) == (layer.role, layer.opacity, layer.hidden))
        };
        let index = (minimum_index..merged_layers.len())
            .find(is_compatible)
            .filter(|_| excess_count > 0)
            .unwrap_or(merged_layers.len());
        for (position, _) in list_tiles(&layer) {
            cell_minimum.set(position, index + 1);
        }
        if let Some(Layer::Tiles(target)) = merged_layers.get_mut(index) {
            report.notes.push(format!("Merged the layer \"{}\" into \"{}\".", layer.name, target.name));
            copy_tiles(&layer, target);
            excess_count -= 1;
        } else {
            merged_layers.push(Layer::Tiles(layer));
        }
    }
    if excess_count > 0 {
        let message = format!("the map needs {} layers, past the limit of {MAX_LAYERS}", merged_layers.len());
        return Err(Diagnostic::new(Code::Limit, message));
    }
    Ok(merged_layers)
}

fn list_tiles(layer: &TileLayer) -> impl Iterator<Item = (Point, Tile)> {
    let rows = (0..).zip(&layer.rows);
    rows.flat_map(|(y, row)| (0..).zip(row.0.iter()).filter_map(move |(x, tile)| Some((Point::new(x, y), (*tile)?))))
}

/// Copies the tiles of `source` into the empty cells of `target`.
fn copy_tiles(source: &TileLayer, target: &mut TileLayer) {
    target.rows.resize(target.rows.len().max(source.rows.len()), TileRow::default());
    for (target_row, source_row) in target.rows.iter_mut().zip(&source.rows) {
        let get_tile = |x: usize| [&*target_row, source_row].into_iter().find_map(|row| *row.0.get(x)?);
        *target_row = TileRow((0..target_row.0.len().max(source_row.0.len())).map(get_tile).collect());
    }
}
