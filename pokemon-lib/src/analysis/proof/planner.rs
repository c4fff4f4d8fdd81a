//! Plans routes on the proof's graph: to the ending, or to the nearest step that performs a given action.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap, HashSet},
    rc::Rc,
};

use super::{
    build::build_world_model,
    model::{
        facts::{FactOp, FactValues},
        graph::{AdjacencyLists, ENDING, Edge, EdgeKind, NodeId, RESPAWN, START},
        route_step::{PlayerAction, RouteStep},
        script_summary::ScriptSummary,
        world_model::WorldModel,
    },
    search::{
        reduction::ReducedGraph,
        solver::StateSearch,
        trace::{GraphTrace, apply_edge},
    },
};
use crate::{
    content::{Content, SpeciesId},
    rules::{Progress, field::MapTile},
};

/// The number of states that planning normally examines, and the hard limit.
const LOCAL_SEARCH_STATES: usize = 1500;
const MAX_STATES: usize = 60_000;
/// The cost of a battle and of any other edge, in tiles walked.
const BATTLE_COST: u32 = 300;
const EDGE_COST: u32 = 1;

/// Plans routes for one pack. It is immutable, so any number of players can share it.
pub struct RoutePlanner {
    world: WorldModel,
    reduced: ReducedGraph,
    outgoing: AdjacencyLists,
}

/// The search results that a [`RoutePlanner`] caches for one player.
#[derive(Default)]
pub struct PlannerState {
    search: Option<StateSearch>,
    /// The rank of the state that the last plan led to.
    target_rank: Option<usize>,
}

/// The steps of a planned route, and a tile of the region in which it ends.
pub struct RoutePlan {
    pub steps: Vec<RouteStep>,
    pub end: Option<MapTile>,
}

impl RoutePlanner {
    /// Returns `None` if the pack's scripts have too many paths to follow.
    pub fn new(content: &Content) -> Option<Self> {
        let mut world = build_world_model(content, ScriptSummary::new(content))?;
        // The bot replans after a defeat, so the respawn tile need not be tracked.
        for edge in &mut world.graph.edges {
            match edge.rule.filter(|_| edge.from == RESPAWN).map(|rule| rule.op) {
                Some(FactOp::Is(0)) => edge.rule = None,
                respawn_test if respawn_test.is_some() || edge.kind == EdgeKind::Uncontrollable => {
                    edge.kind = EdgeKind::Ignored;
                }
                _ => {}
            }
        }
        let reduced = ReducedGraph::new(&world.graph, world.facts.len(), &BTreeSet::new());
        Some(Self { outgoing: world.graph.index_outgoing_edges(), world, reduced })
    }

    pub fn has_ending(&self) -> bool {
        self.world.summary.has_ending
    }

    /// Returns the species that some script gives.
    pub fn list_gift_species(&self) -> BTreeSet<SpeciesId> {
        let get_gift_species = |step: &RouteStep| {
            if let PlayerAction::Receive(species) = step.action { species.to_option() } else { None }
        };
        self.world.steps.iter().flatten().filter_map(get_gift_species).collect()
    }

    /// Returns the values in `progress` of the facts that affect the ending.
    pub fn compute_story_state(&self, content: &Content, progress: &Progress) -> Vec<u16> {
        self.reduced.project_values(&self.world.extract_values(content, progress))
    }

    /// Plans the next segment of a route to the ending. If `progress.played` is 0, it starts with the opening script.
    pub fn plan_toward_ending(
        &self,
        content: &Content,
        progress: &Progress,
        planner_state: &mut PlannerState,
    ) -> Option<RoutePlan> {
        let reduced = &self.reduced;
        let mut trace = self.start_trace(content, progress)?;
        let current = (reduced.node_class[trace.node], reduced.project_values(&trace.values));
        if planner_state.search.as_ref().is_none_or(|search| search.get_rank(current.0, &current.1).is_none()) {
            *planner_state = PlannerState {
                search: StateSearch::new(&reduced.graph, current.clone(), reduced.node_class[ENDING]).ok(),
                target_rank: None,
            };
        }
        let path = self.find_path_to_best_state(current, planner_state)?;
        let last = path.last().map_or(reduced.node_class[trace.node], |edge| edge.to);
        let is_replayed = path.into_iter().all(|edge| trace.take_reduced_edge(reduced, edge));
        if last == reduced.node_class[ENDING] {
            trace.move_to_node(reduced, ENDING);
        }
        is_replayed.then(|| self.finish_plan(trace))
    }

    /// Returns the shortest path to the nearby state of lowest rank. Descending the ranks edge by edge would get there
    /// too, but with whatever detours the search happened to take.
    fn find_path_to_best_state(
        &self,
        (node, state): (NodeId, FactValues),
        planner_state: &mut PlannerState,
    ) -> Option<Vec<Edge>> {
        let graph = &self.reduced.graph;
        let search = planner_state.search.as_ref()?;
        let ending = self.reduced.node_class[ENDING];
        let outgoing = graph.index_outgoing_edges();
        let current_rank = search.get_rank(node, &state)?;
        let start = (node, Rc::new(state));
        let mut visited = HashSet::from([start.clone()]);
        let mut entries = vec![(start, None::<(usize, Edge)>)];
        let mut best = (current_rank, 0);
        let target_rank =
            planner_state.target_rank.map_or(current_rank - 1, |target_rank| target_rank.min(current_rank - 1));
        for entry_index in 0..MAX_STATES {
            let Some(((node, state), _)) = entries.get(entry_index).cloned() else { break };
            let Some(rank) = search.get_rank(node, &state) else { continue };
            if graph.is_field_node[node] || node == ending {
                best = best.min((rank, entry_index));
            }
            if node == ending || entry_index > LOCAL_SEARCH_STATES && best.0 <= target_rank {
                break;
            }
            for edge in outgoing
                .get(node)
                .iter()
                .map(|&index| graph.edges[index])
                .filter(|edge| edge.kind == EdgeKind::Controllable)
            {
                let next =
                    apply_edge(edge, &state).map(|state| (edge.to, state)).filter(|next| visited.insert(next.clone()));
                entries.extend(next.map(|next| (next, Some((entry_index, edge)))));
            }
        }
        planner_state.target_rank = Some(best.0);
        let reversed_path: Vec<_> =
            std::iter::successors(entries[best.1].1, |&(before, _)| entries[before].1).collect();
        Some(reversed_path.into_iter().rev().map(|(_, edge)| edge).collect())
    }

    /// Plans the cheapest route to a step that satisfies `is_target`, with a cost of at most `max_cost` (roughly in
    /// tiles) and no step that satisfies `is_forbidden`.
    pub fn plan_to_action(
        &self,
        (content, progress): (&Content, &Progress),
        max_cost: u32,
        is_target: impl Fn(&PlayerAction) -> bool,
        is_forbidden: impl Fn(&PlayerAction) -> bool,
    ) -> Option<RoutePlan> {
        let graph = &self.world.graph;
        let mut trace = self.start_trace(content, progress)?;
        let start = SearchEntry {
            node: trace.node,
            values: trace.values.clone(),
            state_id: 0,
            tile: progress.position.to_map_tile(),
            parent: None,
        };
        let mut state_ids = HashMap::from([(self.reduced.project_values(&start.values), 0)]);
        let mut entries = vec![start];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        let mut visited = HashSet::new();
        while let Some(Reverse((cost, entry_index))) =
            queue.pop().filter(|next| next.0.0 <= max_cost && visited.len() < MAX_STATES)
        {
            let entry = entries[entry_index].clone();
            if !visited.insert((entry.node, entry.state_id)) {
                continue;
            }
            for &index in self.outgoing.get(entry.node) {
                let edge = graph.edges[index];
                let step = self.world.steps[index].as_ref();
                if step.is_some_and(|step| is_target(&step.action)) {
                    let reversed_path =
                        std::iter::successors(Some((entry_index, index)), |&(from, _)| entries[from].parent);
                    let is_taken =
                        reversed_path.collect::<Vec<_>>().into_iter().rev().all(|(_, index)| trace.take_edge(index));
                    return is_taken.then(|| self.finish_plan(trace));
                }
                let is_allowed =
                    edge.kind == EdgeKind::Controllable && !step.is_some_and(|step| is_forbidden(&step.action));
                let Some(values) = is_allowed.then(|| apply_edge(edge, &entry.values)).flatten() else { continue };
                let state_count = state_ids.len();
                let tile = step.map_or(entry.tile, |step| step.tile);
                let state_id = match Rc::ptr_eq(&values, &entry.values) {
                    true => entry.state_id,
                    false => *state_ids.entry(self.reduced.project_values(&values)).or_insert(state_count),
                };
                // A route does not record where it enters a map, so the distance is estimated from the map's centre.
                let from =
                    if tile.map == entry.tile.map { entry.tile.position } else { content[tile.map].bounds().centre() };
                let walk_cost = tile.position.distance(from).unsigned_abs();
                let edge_cost = if step.is_some_and(|step| matches!(step.action, PlayerAction::Win(_))) {
                    BATTLE_COST
                } else {
                    EDGE_COST
                };
                queue.push(Reverse((cost + walk_cost + edge_cost, entries.len())));
                entries.push(SearchEntry { node: edge.to, values, state_id, tile, parent: Some((entry_index, index)) });
            }
        }
        None
    }

    fn start_trace(&self, content: &Content, progress: &Progress) -> Option<GraphTrace<'_>> {
        let node =
            if progress.played == 0 { START } else { self.world.regions.get_node(progress.position.to_map_tile())? };
        Some(GraphTrace::new(&self.world.graph, &self.outgoing, node, self.world.extract_values(content, progress)))
    }

    fn finish_plan(&self, mut trace: GraphTrace) -> RoutePlan {
        trace.finish_script();
        let steps = trace.taken_edges.iter().filter_map(|&index| self.world.steps[index].clone()).collect();
        RoutePlan { steps, end: self.world.regions.get_sample(trace.node).map(|(tile, _)| tile) }
    }
}

#[derive(Clone)]
struct SearchEntry {
    node: NodeId,
    values: Rc<FactValues>,
    /// Identifies the values of the relevant facts.
    state_id: usize,
    tile: MapTile,
    /// The index of the previous entry, and of the edge from it.
    parent: Option<(usize, usize)>,
}
