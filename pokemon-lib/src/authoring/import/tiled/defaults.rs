//! Adds defaults for what Tiled's files do not specify: a start marker, and encounters for wild cells.

use super::report::ImportReport;
use crate::{
    content::{
        Content, MapId, Pack,
        link::layout::Grid,
        model::{EncounterTable, Layer, Map, Marker},
        tag,
    },
    engine::{Direction, Point},
    rules::{
        Progress,
        field::{MapTile, WorldView},
    },
};

/// The name of the marker that every new map has.
pub const START_MARKER: &str = "start";

/// Adds the defaults to `map`, and inserts it into `pack` as `id`. `old_map` is the map that it replaces, as compiled
/// in `old_content`.
pub fn insert_with_defaults(
    pack: &mut Pack,
    id: &str,
    mut map: Map,
    old_map: Option<&Map>,
    old_content: &Content,
    report: &mut ImportReport,
) {
    pack.insert::<tag::Map>(id, map.clone());
    let content = Content::compile(pack);
    let progress = Progress::default();
    let world = WorldView::new(&content, &progress);
    let map_id = content.find_id(id).unwrap_or_default();
    let has_terrain =
        |map: &Map| map.ground.is_some() || map.layers.iter().any(|layer| matches!(layer, Layer::Terrain(_)));
    if old_map.is_some_and(has_terrain) && !has_terrain(&map) {
        report.notes.push("Tiles have taken the place of the map's terrain.".into());
        if map.encounters.iter().all(|table| table.terrain.is_some()) {
            let first_terrain = map.encounters.first().and_then(|table| table.terrain.clone());
            for table in map.encounters.iter_mut().filter(|table| table.terrain == first_terrain) {
                table.terrain = None;
            }
        }
    }
    let is_wild = |position: Point| world.get_cell(MapTile { map: map_id, position }).has_encounters;
    // A map that had wild cells and no encounters is meant to have none.
    let had_wild_cells = old_content.find_id::<tag::Map>(id).is_some_and(|old_id| {
        let cells = &old_content.get_layout(old_id).cells;
        old_content[old_id]
            .bounds()
            .points()
            .any(|position| cells.get(position).is_some_and(|cell| cell.has_encounters))
    });
    if map.encounters.is_empty()
        && !had_wild_cells
        && map.bounds().points().any(is_wild)
        && let Some((source_map_id, table)) = find_lowest_level_encounters(pack)
    {
        report.notes.push(format!("Copied the wild creatures of `{source_map_id}`."));
        map.encounters.push(EncounterTable { terrain: None, time: None, ..table.clone() });
    }
    for (name, _) in
        map.markers.iter().filter(|(_, marker)| !world.is_passable(MapTile { map: map_id, position: marker.at }))
    {
        report.notes.push(format!("The marker `{name}` is on a solid tile."));
    }
    if old_map.is_none() && !map.markers.contains_key(START_MARKER) {
        let position = find_start_position(world, map_id);
        report.notes.push(format!("Put the marker `{START_MARKER}` at ({}, {}).", position.x, position.y));
        map.markers.insert(START_MARKER.into(), Marker { at: position, facing: None });
    }
    pack.insert::<tag::Map>(id, map);
}

fn find_lowest_level_encounters(pack: &Pack) -> Option<(&str, &EncounterTable)> {
    let tables = pack
        .documents::<tag::Map>()
        .iter()
        .flat_map(|(id, map)| map.value.encounters.iter().map(|table| (&**id, table)));
    tables.min_by_key(|(_, table)| table.creatures.iter().map(|encounter| encounter.levels.1).max())
}

/// Returns the cell nearest to the map's centre, in the largest connected area of cells that are drawn and walkable.
fn find_start_position(world: WorldView, id: MapId) -> Point {
    let map = &world.content[id];
    let is_drawn = |position: Point| {
        !world.get_cell(MapTile { map: id, position }).terrain.is_none()
            || map.layers.iter().any(|layer| match layer {
                Layer::Tiles(layer) if !layer.hidden => layer
                    .rows
                    .get(position.y as usize)
                    .and_then(|row| row.0.get(position.x as usize))
                    .is_some_and(Option::is_some),
                _ => false,
            })
    };
    let mut visited = Grid::new(map.size, false);
    let mut largest_area = Vec::new();
    let mut try_visit = |position: &Point| {
        let is_new = visited.get_mut(*position).is_some_and(|visited| !std::mem::replace(visited, true));
        is_new && is_drawn(*position) && world.is_passable(MapTile { map: id, position: *position })
    };
    for seed_cell in map.bounds().points() {
        let mut area = Vec::from_iter(Some(seed_cell).filter(&mut try_visit));
        let mut next_index = 0;
        while let Some(&position) = area.get(next_index) {
            let directions = Direction::ALL
                .into_iter()
                .filter(|&direction| world.is_two_way(MapTile { map: id, position }, direction));
            area.extend(directions.map(|direction| position + direction).filter(&mut try_visit));
            next_index += 1;
        }
        largest_area = std::cmp::max_by_key(area, largest_area, Vec::len);
    }
    let centre = map.bounds().centre();
    let nearest = largest_area
        .into_iter()
        .min_by_key(|&position| (!world.is_passable_for_npc(MapTile { map: id, position }), position.distance(centre)));
    nearest.unwrap_or_else(|| world.find_nearest_passable(MapTile { map: id, position: centre }).position)
}
