//! Keeps tile numbers valid when a tileset's image changes width.

use crate::content::{
    Name, Pack,
    model::{Layer, TileRow, Tileset},
    tag,
};

/// Records `columns` in each tileset that uses the image `art` and has none. Call it before the image is replaced.
pub fn record_columns(pack: &mut Pack, art: &str) {
    let Some(size) = pack.get::<tag::Image>(art).map(|image| image.size()) else { return };
    for (name, document) in &pack.documents::<tag::Tileset>().clone() {
        if **document.value.art.name() == *art
            && document.value.columns.is_none()
            && let Some(tileset) = pack.get_mut::<tag::Tileset>(name)
        {
            tileset.record_columns(size);
        }
    }
}

/// The `columns` of the tileset `name` and the number of columns in its image, if the image has more.
pub fn find_added_columns(pack: &Pack, name: &str) -> Option<(u16, u16)> {
    let tileset = pack.get::<tag::Tileset>(name)?;
    let size = pack.get::<tag::Image>(tileset.art.name())?.size();
    let counts = (tileset.columns?, u16::try_from(tileset.measure_grid(size).x).ok()?);
    Some(counts).filter(|&(recorded, measured)| (1..measured).contains(&recorded))
}

/// Makes the columns that were added to the image of the tileset `name` usable. Renumbers its tiles in the tileset and
/// in every map, so that no map's appearance changes.
pub fn adopt_added_columns(pack: &mut Pack, name: &str) {
    let Some((old_count, new_count)) = find_added_columns(pack, name) else { return };
    let renumber = |number: u32| {
        let (row, column) = (number / u32::from(old_count), number % u32::from(old_count));
        row.saturating_mul(new_count.into()).saturating_add(column)
    };
    let Some(tileset) = pack.get_mut::<tag::Tileset>(name) else { return };
    tileset.columns = Some(new_count);
    renumber_tileset(tileset, renumber);

    let is_target = |tileset_name: &Name| **tileset_name == *name;
    for (map_name, document) in &pack.documents::<tag::Map>().clone() {
        let tilesets = &document.value.tilesets;
        if !tilesets.iter().any(|tileset| is_target(tileset.name())) {
            continue;
        }
        for layer in pack.get_mut::<tag::Map>(map_name).into_iter().flat_map(|map| &mut map.layers) {
            let Layer::Tiles(layer) = layer else { continue };
            for row in &mut layer.rows {
                let mut tiles = row.0.to_vec();
                for tile in tiles.iter_mut().flatten() {
                    if tilesets.get(usize::from(tile.tileset_index)).is_some_and(|tileset| is_target(tileset.name())) {
                        tile.number = renumber(tile.number);
                    }
                }
                *row = TileRow(tiles.into());
            }
        }
    }
}

fn renumber_tileset(tileset: &mut Tileset, renumber: impl Fn(u32) -> u32) {
    let Tileset { solid, wild, passability, animations, .. } = tileset;
    let frames = animations.values_mut().flatten().map(|(number, _)| number);
    for number in solid.iter_mut().chain(wild).chain(frames) {
        *number = renumber(*number);
    }
    *passability = passability.iter().map(|(&number, &entry)| (renumber(number), entry)).collect();
    *animations = animations.iter().map(|(&number, frames)| (renumber(number), frames.clone())).collect();
}
