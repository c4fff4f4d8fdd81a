//! Expands a soft-lock's route into the tiles that the player walks over.

use pathfinding::prelude::dijkstra;

use super::{PlayerAction, SoftLock};
use crate::{
    content::{Content, model::MapObject},
    engine::{Direction, SeededRandom},
    rules::{
        Position, Progress, field,
        field::{ArrivalEvent, MapTile, WorldView},
    },
};

/// The path cost of a tile that has an NPC or a trigger. Any other tile costs 1.
const AVOIDED_TILE_COST: u32 = 200;

/// Returns the paths from a new game through the irreversible step of `soft_lock`. Consecutive tiles of a path are one
/// stride apart. A new path starts wherever the player is teleported, as by a warp or a script.
pub fn compute_route_tiles(content: &Content, soft_lock: &SoftLock) -> Vec<Vec<MapTile>> {
    // The route does not record intermediate progress, so a tile counts as passable if it is passable at the start or
    // the end.
    let initial_progress = Progress::new(content, &mut SeededRandom::new(0));
    let world_views = [&initial_progress, &soft_lock.before].map(|progress| WorldView::new(content, progress));
    let mut tiles = vec![initial_progress.position.to_map_tile()];
    for step in &soft_lock.route {
        let is_teleport = matches!(step.action, PlayerAction::Travel | PlayerAction::Arrive | PlayerAction::Respawn);
        let path = tiles.last().filter(|_| !is_teleport).and_then(|&from| find_path(world_views, from, step.tile));
        tiles.extend(path.unwrap_or_else(|| vec![step.tile]));
        if let PlayerAction::Jump(direction) | PlayerAction::Cross(direction) | PlayerAction::Enter(direction, _) =
            step.action
        {
            tiles.extend(world_views[1].compute_step(step.tile, direction).map(|stride| stride.destination));
        }
    }
    tiles.dedup();
    let is_stride = |&from: &MapTile, &to: &MapTile| {
        Direction::ALL.into_iter().any(|direction| {
            world_views[1].compute_step(from, direction).is_some_and(|stride| stride.destination == to)
        })
    };
    tiles.chunk_by(is_stride).map(Vec::from).collect()
}

fn find_path(world_views: [WorldView; 2], from: MapTile, to: MapTile) -> Option<Vec<MapTile>> {
    let cost = |world_view: WorldView, tile: MapTile| {
        let is_avoided = |object: &MapObject| matches!(object, MapObject::Person(_) | MapObject::Trigger(_));
        if world_view.iter_objects_at(tile).any(is_avoided) { AVOIDED_TILE_COST } else { 1 }
    };
    // Each search node records whether its tile was stepped on, since a warp does not fire for a player who arrives by
    // another warp.
    let successors = |&(tile, is_stepped_on): &(MapTile, bool)| {
        let mut next = Vec::new();
        for world_view in world_views {
            match field::find_arrival_event(world_view, tile) {
                Some(ArrivalEvent::Warp(marker)) if is_stepped_on => {
                    let destination = Position::from_marker(world_view.content, marker, Direction::Down).to_map_tile();
                    next.push(((world_view.find_nearest_passable(destination), false), 1));
                }
                _ => {
                    let strides = Direction::ALL
                        .into_iter()
                        .filter_map(|direction| world_view.try_step(tile, direction, |_| false));
                    next.extend(
                        strides.map(|stride| ((stride.destination, true), cost(world_view, stride.destination))),
                    );
                }
            }
        }
        next
    };
    let (path, _) = dijkstra(&(from, true), successors, |&(tile, _)| tile == to)?;
    Some(path.into_iter().map(|(tile, _)| tile).collect())
}
