//! Pathfinding, walking along a path, and facing map objects.

use super::{
    input_driver::{BotKnowledge, BotResult},
    screen_handler::ScreenHandler,
};
use crate::{
    analysis::proof::MapObjectId,
    content::model::{MapObject, NpcBehaviour},
    engine::{Button, Buttons, Direction},
    rules::{
        Position, field,
        field::{ArrivalEvent, MapTile},
    },
};

/// How long a direction is held before the step counts as blocked. It is long enough to push past an NPC.
const STEP_TIMEOUT_TICKS: u32 = 100;
/// Long enough for a turn in place to finish.
const TURN_TICKS: u32 = 5;

/// One step: its direction, the tile entered, and the player's tile after any warp there.
#[derive(Clone, Copy)]
pub struct PathStep {
    direction: Direction,
    entered_tile: MapTile,
    pub destination: MapTile,
}

/// Whether a stationary NPC is on its home tile at `tile`, and so blocks it.
fn is_blocked_by_npc(cx: BotKnowledge, tile: MapTile) -> bool {
    cx.get_world_view().iter_objects_at(tile).any(|object| {
        let MapObject::Person(npc) = object else { return false };
        let is_away = cx.scene.find_npc(tile.map, &npc.id).is_some_and(|index| cx.scene.npcs[index].tile != tile);
        matches!(npc.habit, NpcBehaviour::Stand | NpcBehaviour::Turn) && !is_away
    })
}

fn list_steps_from(cx: BotKnowledge, from: MapTile) -> impl Iterator<Item = PathStep> {
    let world_view = cx.get_world_view();
    Direction::ALL.into_iter().filter_map(move |direction| {
        let entered_tile = world_view.try_step(from, direction, |tile| is_blocked_by_npc(cx, tile))?.destination;
        let destination = match field::find_arrival_event(world_view, entered_tile) {
            Some(ArrivalEvent::Warp(marker)) => {
                world_view.find_nearest_passable(Position::from_marker(cx.content, marker, direction).to_map_tile())
            }
            _ => entered_tile,
        };
        Some(PathStep { direction, entered_tile, destination })
    })
}

/// Returns the shortest path of at least one step to a tile that satisfies `is_goal`, over tiles that satisfy
/// `is_allowed`. Only its last tile may have a trigger.
pub fn find_path(
    cx: BotKnowledge,
    is_goal: impl Fn(MapTile) -> bool,
    is_allowed: impl Fn(MapTile) -> bool,
) -> Option<Vec<PathStep>> {
    let successors = |&(tile, has_moved): &(MapTile, bool)| {
        let is_stopped = has_moved && field::find_trigger(cx.get_world_view(), tile).is_some();
        list_steps_from(cx, tile)
            .take(if is_stopped { 0 } else { 4 })
            .filter(|step| is_allowed(step.destination))
            .map(|step| (step.destination, true))
    };
    let start = (cx.progress.position.to_map_tile(), false);
    let tiles = pathfinding::prelude::bfs(&start, successors, |&(tile, has_moved)| has_moved && is_goal(tile))?;
    tiles.windows(2).map(|pair| list_steps_from(cx, pair[0].0).find(|step| step.destination == pair[1].0)).collect()
}

/// Returns the current tile of the object `id`, if it is an NPC that has left its home tile.
pub fn find_displaced_npc(cx: BotKnowledge, id: MapObjectId) -> Option<MapTile> {
    let object = id.get(cx.content)?;
    let tile = cx.scene.npcs[cx.scene.find_npc(id.map, object.id()?)?].tile;
    (tile.position != object.position()).then_some(tile)
}

/// Returns the direction to face on `from` to interact with the object `id`, if it is in range.
pub fn find_facing_direction(cx: BotKnowledge, from: MapTile, id: MapObjectId) -> Option<Direction> {
    let world_view = cx.get_world_view();
    let displaced_tile = find_displaced_npc(cx, id);
    let is_object_tile = |tile: MapTile| {
        displaced_tile.map_or_else(
            || tile.map == id.map && cx.content.get_layout(id.map).get_extent(id.index).contains(tile.position),
            |npc_tile| npc_tile == tile,
        )
    };
    let max_distance = if matches!(id.get(cx.content), Some(MapObject::Person(_))) { 2 } else { 1 };
    let reaches = |&direction: &Direction| {
        world_view.reach_across_edge(from, direction).is_some_and(|ahead| {
            field::iter_reachable_tiles(world_view, ahead, direction).take(max_distance).any(is_object_tile)
        })
    };
    Direction::ALL.into_iter().find(reaches)
}

impl ScreenHandler {
    pub fn get_player_tile(&self) -> MapTile {
        self.input.progress().position.to_map_tile()
    }

    /// Follows `path` until it ends, leads to another map, or is interrupted by an event. Returns whether the last step
    /// was taken.
    pub fn follow_path(&mut self, path: &[PathStep]) -> BotResult<bool> {
        let map = self.get_player_tile().map;
        let mut step_count = 0;
        for step in path {
            let from = self.get_player_tile();
            for _ in 0..STEP_TIMEOUT_TICKS {
                if self.get_player_tile() != from || !self.input.is_top_screen("field") {
                    break;
                }
                let buttons = Buttons::from(Button::from(step.direction));
                self.input.hold_buttons(if self.input.uses_human_pace {
                    buttons
                } else {
                    buttons.with(Button::Run)
                })?;
            }
            step_count += usize::from(self.get_player_tile() == step.entered_tile);
            if self.get_player_tile() != step.entered_tile
                || step.entered_tile != step.destination
                || step.destination.map != map
            {
                break;
            }
        }
        self.input.wait_ticks(1)?;
        self.run_until_field().map(|()| step_count == path.len())
    }

    pub fn interact_toward(&mut self, direction: Direction) -> BotResult {
        if self.input.progress().position.facing != direction {
            self.input.hold_buttons(Button::from(direction))?;
            self.input.wait_ticks(TURN_TICKS)?;
        }
        if self.input.is_top_screen("field") {
            self.input.tap_button(Button::Confirm)?;
        }
        self.run_until_field()
    }
}
