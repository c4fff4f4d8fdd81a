//! Pathfinding to a clicked tile.

use std::collections::{BTreeSet, VecDeque};

use crate::{
    engine::{Direction, Point},
    rules::{
        field,
        field::{ArrivalEvent, MapTile},
    },
    screens::context::Context,
};

/// The maximum number of steps in a path.
const MAX_PATH_LENGTH: usize = 48;

/// Path to a clicked tile. If an object occupies the tile, the player interacts with it on arrival.
#[derive(Clone, Default)]
pub struct ClickPath {
    steps: VecDeque<Direction>,
    /// The direction to face and interact in after the last step.
    interact_direction: Option<Direction>,
}

pub enum PathAction {
    Step(Direction),
    Interact(Direction),
}

/// A reachable tile in the breadth-first search.
#[derive(Clone, Copy)]
struct SearchNode {
    tile: MapTile,
    /// The tile's position in the coordinates of the starting map.
    position: Point,
    step_count: usize,
    /// The index of the previous node, and the direction of the step from it.
    predecessor: Option<(usize, Direction)>,
}

impl ClickPath {
    /// Finds the shortest path to `goal`, or to the nearest reachable tile. If `goal` is the player's tile, the path
    /// has no steps and only interacts.
    pub fn plan(cx: &Context, goal: Point) -> Self {
        let position = &cx.progress.position;
        if goal == position.at {
            return Self { interact_direction: Some(position.facing), ..Self::default() };
        }
        let nodes = find_reachable_tiles(cx);
        // Among equally near tiles, prefer one in the row or column of `goal`, which allows interaction across a
        // counter.
        let is_aligned = |at: Point| at.x == goal.x || at.y == goal.y;
        let is_behind_wall =
            |node: &SearchNode| cx.get_world_view().reach_across_edge(node.tile, node.position.toward(goal)).is_none();
        let nearest = nodes
            .iter()
            .min_by_key(|node| (node.position.distance(goal), !is_aligned(node.position), is_behind_wall(node)));
        nearest.map_or_else(Self::default, |end| {
            let reverse_path =
                std::iter::successors(end.predecessor, |&(previous_index, _)| nodes[previous_index].predecessor);
            let mut steps: Vec<Direction> = reverse_path.map(|(_, direction)| direction).collect();
            steps.reverse();
            let is_within_reach = is_aligned(end.position) && (1..=2).contains(&end.position.distance(goal));
            Self { steps: steps.into(), interact_direction: is_within_reach.then(|| end.position.toward(goal)) }
        })
    }

    pub fn pop_action(&mut self) -> Option<PathAction> {
        self.steps
            .pop_front()
            .map(PathAction::Step)
            .or_else(|| self.interact_direction.take().map(PathAction::Interact))
    }
}

/// Returns the tiles within `MAX_PATH_LENGTH` steps of the player, in breadth-first order. The search does not continue
/// through warps.
fn find_reachable_tiles(cx: &Context) -> Vec<SearchNode> {
    let world_view = cx.get_world_view();
    let start = cx.progress.position.to_map_tile();
    let mut nodes = vec![SearchNode { tile: start, position: start.position, step_count: 0, predecessor: None }];
    let mut visited = BTreeSet::from([start]);
    for index in 0.. {
        let Some(&current) = nodes.get(index).filter(|node| node.step_count < MAX_PATH_LENGTH) else { break };
        if index > 0 && matches!(field::find_arrival_event(world_view, current.tile), Some(ArrivalEvent::Warp(_))) {
            continue;
        }
        for direction in Direction::ALL {
            if let Some(stride) =
                world_view.try_step(current.tile, direction, |spot| cx.scene.find_occupant(spot).is_some())
                && visited.insert(stride.destination)
            {
                let position = current.position + direction.offset() * (1 + i32::from(stride.is_jump));
                nodes.push(SearchNode {
                    tile: stride.destination,
                    position,
                    step_count: current.step_count + 1,
                    predecessor: Some((index, direction)),
                });
            }
        }
    }
    nodes
}
