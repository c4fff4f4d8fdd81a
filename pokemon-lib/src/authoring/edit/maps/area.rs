//! Copying and moving rectangular areas of a map with their contents, and resizing a map.

use super::paint::{CellValue, create_terrain_layer, get_map_mut, iter_row, paint_cells, paint_passability};
use crate::{
    authoring::edit::draft::EditError,
    content::{
        Name, Pack,
        model::{Connection, Layer, MAX_MAP_SIDE, Map, MapObject, Passability},
        tag,
    },
    engine::{Direction, Point, Rect},
};

/// A copy of an area.
#[derive(Clone, Debug)]
pub struct MapClipboard {
    pub size: Point,
    /// Each layer's index, and its cells row by row.
    layers: Vec<(usize, Vec<Option<CellValue>>)>,
    /// Positions are relative to the area's top-left corner.
    objects: Vec<MapObject>,
    /// The map's `passability` entry for each cell, row by row. Empty for a copy of a single object.
    passability: Vec<Option<Passability>>,
}

impl From<MapObject> for MapClipboard {
    fn from(mut object: MapObject) -> Self {
        *object.position_mut() = Point::ZERO;
        Self { size: Point::new(1, 1), layers: Vec::new(), objects: vec![object], passability: Vec::new() }
    }
}

impl MapClipboard {
    /// Copies the `layers` of `area`, and the objects and `passability` entries in it.
    pub fn copy(map: &Map, area: Rect, layers: &[usize]) -> Self {
        let area = area.intersection(map.bounds());
        let read_row = |layer, y| iter_row(map, layer, y).skip(area.x as usize).take(area.w.max(0) as usize);
        let read_layer = |&layer: &usize| (layer, (area.y..area.bottom()).flat_map(|y| read_row(layer, y)).collect());
        let mut objects: Vec<MapObject> =
            map.things.iter().filter(|object| area.contains(object.position())).cloned().collect();
        for object in &mut objects {
            *object.position_mut() = object.position() - area.corner();
        }
        let passability = area.points().map(|position| map.passability.get(&position).copied()).collect();
        Self { size: area.size(), layers: layers.iter().map(read_layer).collect(), objects, passability }
    }

    /// As [`copy`](Self::copy), leaving the area empty.
    pub fn cut(map: &mut Map, area: Rect, layers: &[usize]) -> Self {
        let clipboard = Self::copy(map, area, layers);
        for &layer in layers {
            paint_cells(map, layer, area.points().map(|position| (position, None)));
        }
        map.things.retain(|object| !area.contains(object.position()));
        map.passability.retain(|&position, _| !area.contains(position));
        clipboard
    }

    /// Pastes at `corner`, into those of `layers` that were copied. An object whose id is in use gets a new id.
    pub fn paste(&self, map: &mut Map, corner: Point, layers: &[usize]) {
        for (layer, cells) in self.layers.iter().filter(|(layer, _)| layers.contains(layer)) {
            paint_cells(map, *layer, Rect::at(corner, self.size).points().zip(cells.iter().cloned()));
        }
        paint_passability(map, Rect::at(corner, self.size).points().zip(self.passability.iter().copied()));
        for mut object in self.objects.iter().cloned() {
            *object.position_mut() = object.position() + corner;
            let position = object.position();
            let is_npc = matches!(object, MapObject::Person(_));
            if let Some(id) = object.id_mut().filter(|id| map.has_id(id)) {
                *id = if is_npc {
                    generate_unique_id(id, |id| map.has_id(id))
                } else {
                    generate_persistent_id(map, id, position)
                };
            }
            if map.bounds().contains(object.position()) {
                map.things.push(object);
            }
        }
    }
}

/// An id for a new item or obstacle. It includes `position`, so that it differs from the id of an object deleted
/// elsewhere on the map, which saves may record as removed.
pub fn generate_persistent_id(map: &Map, base_id: &str, position: Point) -> Name {
    let stem = base_id.trim_end_matches(|character: char| character.is_ascii_digit() || character == '_');
    generate_unique_id(&format!("{stem}_{}_{}", position.x, position.y), |id| map.has_id(id))
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that is not taken.
pub fn generate_unique_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut ids = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    ids.find(|id| !is_taken(id)).unwrap_or_default().into()
}

/// Moves the `layers` of `area` by `offset`, with its objects and markers, whose positions are clamped to the map.
pub fn move_area(map: &mut Map, area: Rect, offset: Point, layers: &[usize]) {
    let bounds = map.bounds();
    let objects = std::mem::take(&mut map.things);
    MapClipboard::cut(map, area, layers).paste(map, area.intersection(bounds).corner() + offset, layers);
    map.things = objects;
    for position in iter_positions_mut(map).filter(|position| area.contains(**position)) {
        *position = bounds.clamp(*position + offset);
    }
}

fn iter_positions_mut(map: &mut Map) -> impl Iterator<Item = &mut Point> {
    map.things.iter_mut().map(MapObject::position_mut).chain(map.markers.values_mut().map(|marker| &mut marker.at))
}

/// Makes `area`, in the map's current coordinates, the whole map. Its contents and connected maps keep their world
/// positions. Objects outside `area` are removed. Markers, which other maps may refer to, are clamped to it.
pub fn resize_map(pack: &mut Pack, name: &str, area: Rect) -> Result<(), EditError> {
    if ![area.w, area.h].iter().all(|side| (1..=MAX_MAP_SIDE).contains(side)) {
        return Err(EditError(format!(
            "the size {} x {} is out of range: each side must be 1 to {MAX_MAP_SIDE} tiles",
            area.w, area.h
        )));
    }
    let map = get_map_mut(pack, name)?;
    let objects = std::mem::take(&mut map.things);
    let all_layers = Vec::from_iter(0..map.layers.len());
    let clipboard = MapClipboard::copy(map, area, &all_layers);
    let corner = area.intersection(map.bounds()).corner() - area.corner();
    map.size = area.size();
    map.passability.clear();
    for layer in &mut map.layers {
        match (layer, create_terrain_layer("", area.size())) {
            (Layer::Terrain(layer), Layer::Terrain(blank)) => layer.rows = blank.rows,
            (Layer::Tiles(layer), _) => layer.rows.clear(),
            _ => {}
        }
    }
    clipboard.paste(map, corner, &all_layers);
    map.things = objects.into_iter().filter(|object| area.contains(object.position())).collect();
    for position in iter_positions_mut(map) {
        *position = area.clamp(*position) - area.corner();
    }
    shift_connections(pack, name, Point::ZERO - area.corner());
    Ok(())
}

/// Keeps the neighbours of the map `name` aligned with it, after its contents have moved by `offset` tiles.
pub fn shift_connections(pack: &mut Pack, name: &str, offset: Point) {
    let get_shift = |connection: &Connection| {
        if matches!(connection.side, Direction::Up | Direction::Down) { offset.x } else { offset.y }
    };
    if let Some(map) = pack.get_mut::<tag::Map>(name) {
        map.connections.iter_mut().for_each(|connection| connection.offset += get_shift(connection));
    }
    edit_connections_to(pack, name, |connections| {
        connections
            .iter_mut()
            .filter(|connection| **connection.map.name() == *name)
            .for_each(|connection| connection.offset -= get_shift(connection));
    });
}

/// Calls `edit` on the connections of each map that has a connection to `name`.
pub(super) fn edit_connections_to(pack: &mut Pack, name: &str, mut edit: impl FnMut(&mut Vec<Connection>)) {
    for (other, document) in &pack.documents::<tag::Map>().clone() {
        if document.value.connections.iter().any(|connection| **connection.map.name() == *name)
            && let Some(other) = pack.get_mut::<tag::Map>(other)
        {
            edit(&mut other.connections);
        }
    }
}
