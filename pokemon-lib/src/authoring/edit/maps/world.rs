//! World layout: computes map positions from connections, and connections from map positions.

use std::collections::BTreeMap;

use super::area::edit_connections_to;
use crate::{
    content::{
        Name, Pack, Ref,
        model::{Connection, MAX_MAP_SIDE},
        tag,
    },
    engine::{Direction, Point, Rect},
};

/// The space between unconnected groups of maps, in tiles.
const GROUP_GAP: i32 = 8;
/// The distance in tiles within which a dragged map snaps to an edge.
const SNAP_DISTANCE: i32 = 5;

/// The area of each map in world coordinates, in tiles. A group of connected maps keeps its position from
/// `previous_layout`. Other groups are placed below the rest.
pub fn arrange_maps(pack: &Pack, previous_layout: &BTreeMap<Name, Rect>) -> BTreeMap<Name, Rect> {
    let mut world: BTreeMap<Name, Rect> = BTreeMap::new();
    let mut roots: Vec<_> = pack.documents::<tag::Map>().iter().collect();
    roots.sort_by_key(|(name, map)| {
        (!previous_layout.contains_key(*name), map.value.connections.is_empty(), map.value.indoors)
    });
    let get_bottom =
        |world: &BTreeMap<Name, Rect>| world.values().map(|area| area.bottom() + GROUP_GAP).max().unwrap_or(0);
    // Rows of this width make the layout roughly square.
    let padded = |side: i32| i64::from(side.clamp(1, MAX_MAP_SIDE) + GROUP_GAP);
    let total_area: i64 = roots.iter().map(|(_, map)| padded(map.value.size.x) * padded(map.value.size.y)).sum();
    let width = 2 * total_area.isqrt() as i32;
    let mut cursor = Point::new(width, 0);
    for (root, _) in roots {
        if world.contains_key(root) {
            continue;
        }
        let group = arrange_connected_maps(pack, root);
        let corner = previous_layout.get(root).map(|area| area.corner()).unwrap_or_else(|| {
            let find_minimum = |side: fn(&Rect) -> i32| group.values().map(side).min().unwrap_or(0);
            let top_left = Point::new(find_minimum(|bounds| bounds.x), find_minimum(|bounds| bounds.y));
            let right = -find_minimum(|bounds| -bounds.right());
            if cursor.x + right - top_left.x > width {
                cursor = Point::new(0, get_bottom(&world));
            }
            let corner = cursor - top_left;
            cursor.x += right - top_left.x + GROUP_GAP;
            corner
        });
        for (name, area) in group {
            world.entry(name).or_insert(area.shifted(corner));
        }
    }
    world
}

/// The areas of the maps that are reachable from `root` through connections, relative to its top-left corner.
fn arrange_connected_maps(pack: &Pack, root: &Name) -> BTreeMap<Name, Rect> {
    let get_size = |name: &str| {
        pack.get::<tag::Map>(name)
            .map(|map| Point::new(map.size.x.clamp(1, MAX_MAP_SIDE), map.size.y.clamp(1, MAX_MAP_SIDE)))
    };
    let mut group = BTreeMap::new();
    let mut stack = vec![(root.clone(), Rect::at(Point::ZERO, get_size(root).unwrap_or_default()))];
    while let Some((name, area)) = stack.pop() {
        let Some(map) = pack.get::<tag::Map>(&name).filter(|_| !group.contains_key(&name)) else { continue };
        stack.extend(
            map.connections
                .iter()
                .filter(|connection| connection.offset.unsigned_abs() <= MAX_MAP_SIDE as u32)
                .filter_map(|connection| {
                    Some((
                        connection.map.name().clone(),
                        connection.compute_area(area.size(), get_size(connection.map.name())?).shifted(area.corner()),
                    ))
                }),
        );
        group.insert(name, area);
    }
    group
}

/// The final area of the map `name` after a drag to `area`. It snaps to the nearest edge if one is close, and never
/// overlaps another map.
pub fn snap_map_area(world: &BTreeMap<Name, Rect>, name: &str, area: Rect) -> Option<Rect> {
    let others = || world.iter().filter(|(other, _)| ***other != *name).map(|(_, &other)| other);
    let list_adjacent_areas = |other: Rect| {
        let (columns, rows) = ([other.x - area.w, other.right()], [other.y - area.h, other.bottom()]);
        let candidates = columns.map(|x| Rect { x, ..area }).into_iter().chain(rows.map(|y| Rect { y, ..area }));
        candidates.filter(move |&candidate| find_shared_edge(candidate, other).is_some())
    };
    let is_free = |candidate: &Rect| others().all(|other| !other.overlaps(*candidate));
    let distance = |candidate: &Rect| candidate.corner().distance(area.corner());
    let nearest = others().flat_map(list_adjacent_areas).filter(is_free).min_by_key(distance);
    nearest.filter(|candidate| distance(candidate) <= SNAP_DISTANCE || !is_free(&area)).or(Some(area).filter(is_free))
}

/// Replaces the connections of the map `name` with two-way connections to the maps that it touches in `world`.
pub fn connect_adjacent_maps(pack: &mut Pack, world: &BTreeMap<Name, Rect>, name: &Name) {
    let Some(&area) = world.get(name) else { return };
    edit_connections_to(pack, name, |links| links.retain(|connection| connection.map.name() != name));
    let mut connections = Vec::new();
    for (other, &other_area) in world {
        if let Some((side, offset)) = find_shared_edge(area, other_area)
            && let Some(map) = pack.get_mut::<tag::Map>(other)
        {
            map.connections.push(Connection { side: side.opposite(), map: Ref::new(name.clone()), offset: -offset });
            connections.push(Connection { side, map: Ref::new(other.clone()), offset });
        }
    }
    if let Some(map) = pack.get_mut::<tag::Map>(name) {
        map.connections = connections;
    }
}

/// The side of `area` that `other` is adjacent to, and the offset of `other` along that side.
fn find_shared_edge(area: Rect, other: Rect) -> Option<(Direction, i32)> {
    let side = Direction::ALL.into_iter().find(|side| area.shifted(side.offset()).overlaps(other))?;
    let offset = if matches!(side, Direction::Up | Direction::Down) { other.x - area.x } else { other.y - area.y };
    (!area.overlaps(other)).then_some((side, offset))
}
