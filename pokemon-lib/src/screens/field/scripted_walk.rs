//! Plans the steps of a scripted walk, during which no two actors share a tile.

use crate::{
    content::model::Actor,
    engine::{Direction, Point},
    rules::field::MapTile,
    screens::context::Context,
};

/// One step of the walking actor.
pub struct WalkStep {
    pub direction: Direction,
    /// The steps that other actors take at the same time.
    pub displaced: Vec<(Actor, Direction)>,
}

/// Plans a walk from `start` to within `stop_distance` tiles of `goal`.
///
/// The path avoids other actors if possible. Otherwise each blocking actor swaps tiles with the walking actor, and
/// returns once it has passed. If walls block every path, the walk ignores them, so that a script always terminates.
/// The player always arrives; an NPC stops before an occupied goal.
pub fn plan_walk(cx: &Context, start: MapTile, goal: Point, stop_distance: i32, is_player: bool) -> Vec<WalkStep> {
    let find_occupant = |position: Point| {
        let tile = MapTile { position, ..start };
        let find_npc = || cx.scene.npcs.iter().find(|npc| npc.tile == tile).map(|npc| Actor::Person(npc.id.clone()));
        if tile == cx.progress.position.to_map_tile() { Some(Actor::Player) } else { find_npc() }
    };
    let has_arrived = |position: Point| position.distance(goal) <= stop_distance;
    let is_blocked = |tile: MapTile| tile.position != goal && find_occupant(tile.position).is_some();
    let walk_straight = || {
        let tiles = std::iter::successors(Some(start.position), |&position| Some(position + position.toward(goal)));
        tiles.take_while(|&position| !has_arrived(position)).map(|position| position.toward(goal)).collect()
    };
    let world_view = cx.get_world_view();
    let path = world_view
        .find_path(start, has_arrived, is_blocked)
        .or_else(|| world_view.find_path(start, has_arrived, |_| false));

    let mut steps = Vec::new();
    let mut return_steps = Vec::new();
    let mut position = start.position;
    for direction in path.unwrap_or_else(walk_straight) {
        position = position + direction;
        let displaced = match find_occupant(position) {
            Some(occupant) => {
                return_steps.push((occupant.clone(), direction));
                vec![(occupant, direction.opposite())]
            }
            None => std::mem::take(&mut return_steps),
        };
        steps.push(WalkStep { direction, displaced });
    }
    if !is_player {
        steps.truncate(steps.len() - return_steps.len());
    }
    steps
}
