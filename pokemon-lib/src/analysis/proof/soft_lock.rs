//! The report of a soft-lock: the route, the irreversible step, and the missing facts.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    model::{
        facts::{Fact, FactId, FactOp, FactValues, MissingFact},
        graph::{ENDING, EdgeKind, NodeId},
        route_step::{PlayerAction, RouteStep},
        world_model::WorldModel,
    },
    search::{reachability::RelaxedReachability, reduction::ReducedGraph, solver::StateSearch, trace::GraphTrace},
};
use crate::{
    content::Content,
    rules::{Position, Progress},
};

/// The maximum number of missing facts that [`SoftLock::describe`] lists.
const MAX_LISTED_FACTS: usize = 4;

/// A reachable state from which the ending is unreachable.
#[derive(Clone, Debug, PartialEq)]
pub struct SoftLock {
    /// The steps from a new game through the irreversible step. It is empty if even a new game cannot be won.
    pub route: Vec<RouteStep>,
    /// The fact values that would make the ending reachable from there. It is empty if none would.
    pub missing: Vec<MissingFact>,
    /// The progress just before the irreversible step, or before the script that contains it.
    pub before: Progress,
}

impl SoftLock {
    /// Returns the last step of `route`, after which the ending is unreachable.
    pub fn get_irreversible_step(&self) -> Option<&RouteStep> {
        self.route.last()
    }

    /// Returns a one-sentence description, without the route.
    pub fn describe(&self, content: &Content) -> String {
        let mut descriptions: Vec<_> =
            self.missing.iter().take(MAX_LISTED_FACTS).map(|missing_fact| missing_fact.describe(content)).collect();
        descriptions.extend(
            (self.missing.len() > MAX_LISTED_FACTS).then(|| format!("{} more", self.missing.len() - MAX_LISTED_FACTS)),
        );
        let suffix =
            if descriptions.is_empty() { String::new() } else { format!("; missing: {}", descriptions.join(", ")) };
        match self.get_irreversible_step() {
            Some(step) => format!("the ending is out of reach for good if you {}{suffix}", step.describe(content)),
            None => format!("the ending cannot be reached from a new game{suffix}"),
        }
    }

    /// Reports a game that cannot be won at all. `missing` holds the values that tests on the paths to the ending
    /// require and that nothing provides.
    pub(super) fn from_unwinnable_start(
        world: &WorldModel,
        reduced: &ReducedGraph,
        reachability: &RelaxedReachability,
        before: Progress,
    ) -> Self {
        let graph = &reduced.graph;
        let incoming = reduced.graph.index_incoming_edges();
        let sources = |&node: &usize| incoming.get(node).iter().map(|&edge| graph.edges[edge].from);
        let leads_to_ending: BTreeSet<_> =
            pathfinding::prelude::bfs_reach(reduced.node_class[ENDING], sources).collect();
        let blocked_edges = world
            .graph
            .edges
            .iter()
            .filter(|edge| reachability.is_reached[edge.from] && !reachability.is_reached[edge.to]);
        let blocked_edges =
            blocked_edges.map(|&edge| reduced.map_edge(edge)).filter(|edge| leads_to_ending.contains(&edge.to));
        let required: BTreeSet<_> = (blocked_edges.filter_map(|edge| edge.rule))
            .filter_map(|rule| {
                if let FactOp::Is(value) | FactOp::AtLeast(value) = rule.op { Some((rule.fact, value)) } else { None }
            })
            .collect();
        Self { route: Vec::new(), missing: select_missing_facts(world, required), before }
    }

    /// Reports the soft-lock at the end of `trace`, whose last choice is the irreversible step. `start` is the same
    /// trace before its first edge.
    pub(super) fn from_trace(
        mut trace: GraphTrace,
        mut start: GraphTrace,
        content: &Content,
        (world, reduced, search): (&WorldModel, &ReducedGraph, &StateSearch),
    ) -> Self {
        let irreversible_index = trace.find_last_choice(&world.graph);
        let leaves_field_node = |&index: &usize| world.graph.is_field_node[world.graph.edges[index].from];
        let prefix_length = trace.taken_edges.iter().rposition(leaves_field_node).unwrap_or(0);
        trace.finish_script();
        let step_at = |place: usize| Some((place, world.steps[trace.taken_edges[place]].as_ref()?));
        let steps = (0..trace.taken_edges.len()).filter_map(step_at);
        let (mut route, mut remainder): (Vec<_>, Vec<_>) = steps.partition(|&(place, _)| place < irreversible_index);
        // A `Walk` toward an object is less informative than the step that follows it.
        let informative_index =
            remainder.iter().position(|(_, step)| !matches!(step.action, PlayerAction::Walk(_))).unwrap_or(0);
        let first = route.iter().chain(&remainder).find(|&&(place, _)| place >= prefix_length).map(|&(_, step)| step);
        route.retain(|(_, step)| !matches!(step.action, PlayerAction::Walk(_)));
        route.extend(remainder.drain(..).nth(informative_index));

        for &index in &trace.taken_edges[..prefix_length] {
            start.take_edge(index);
        }
        let get_gift_species = |(_, step): &(usize, &RouteStep)| {
            if let PlayerAction::Receive(species) = step.action { species.to_option() } else { None }
        };
        let mut before = world.build_progress(content, &start.values, route.iter().find_map(get_gift_species));
        if let Some(RouteStep { tile, action, .. }) = first {
            let facing = match *action {
                PlayerAction::Walk(direction)
                | PlayerAction::Jump(direction)
                | PlayerAction::Cross(direction)
                | PlayerAction::Enter(direction, _) => direction,
                _ => before.position.facing,
            };
            let tile = if *action == PlayerAction::Travel {
                world.regions.get_sample(start.node).map_or(*tile, |sample| sample.0)
            } else {
                *tile
            };
            before.move_to(Position { map: content.get_reference(tile.map), at: tile.position, facing });
        }

        let losing_state = reduced.project_values(&trace.values);
        let node = reduced.node_class[trace.node];
        let winning_state = search.find_nearest_winning_state(node, &losing_state).unwrap_or_default();
        let mut missing = select_missing_facts(
            world,
            find_essential_differences(world, reduced, node, &losing_state, &winning_state),
        );
        // If the irreversible step is a win over a trainer, listing that win as a missing fact is redundant.
        if let Some((_, RouteStep { action: PlayerAction::Win(Some(trainer)), .. })) = route.last() {
            missing.retain(|missing_fact| missing_fact.fact != Fact::Beaten(*trainer));
        }
        Self { route: route.into_iter().map(|(_, step)| step.clone()).collect(), missing, before }
    }
}

/// Returns the values in which `winning_state` differs from `losing_state`, excluding those that do not help from
/// `node`, such as badges gained on the intended route. If relaxed reachability is too coarse to detect the soft-lock,
/// every difference is returned.
fn find_essential_differences(
    world: &WorldModel,
    reduced: &ReducedGraph,
    node: NodeId,
    losing_state: &FactValues,
    winning_state: &FactValues,
) -> Vec<(FactId, u16)> {
    let mut differences =
        Vec::from_iter(winning_state.iter().copied().enumerate().filter(|&(fact, value)| losing_state[fact] != value));
    let mut controllable_graph = reduced.graph.clone();
    controllable_graph.edges.retain(|edge| edge.kind == EdgeKind::Controllable);
    let may_win = |values: &FactValues| {
        RelaxedReachability::new(&controllable_graph, node, values).is_reached[reduced.node_class[ENDING]]
    };
    if !may_win(losing_state) {
        let mut values = winning_state.clone();
        // If either of two differences is sufficient, the vaguer one is dropped.
        differences.sort_by_key(|&(fact, value)| Reverse(rank_vagueness(&world.facts[fact], value)));
        differences.retain(|&(fact, value)| {
            values[fact] = losing_state[fact];
            let is_needed = !may_win(&values);
            if is_needed {
                values[fact] = value;
            }
            is_needed
        });
    }
    differences
}

/// Returns how uninformative `fact` at `value` is in a report. 0 is the most informative.
fn rank_vagueness(fact: &Fact, value: u16) -> u8 {
    match fact {
        Fact::Respawn | Fact::Night | Fact::AnyTown | Fact::Visited(_) => 3,
        Fact::Removed(..) => 1,
        _ if value == 0 => 2,
        _ => 0,
    }
}

/// Returns the most informative entries of `required`: for example an item, but not also the removal of its pickup.
fn select_missing_facts(world: &WorldModel, required: impl IntoIterator<Item = (FactId, u16)>) -> Vec<MissingFact> {
    let rank = |missing_fact: &MissingFact| rank_vagueness(&missing_fact.fact, missing_fact.value);
    let mut missing: Vec<_> =
        required.into_iter().map(|(fact, value)| MissingFact { fact: world.facts[fact].clone(), value }).collect();
    let best = missing.iter().map(rank).min();
    missing.retain(|missing_fact| Some(rank(missing_fact)) == best);
    missing
}
