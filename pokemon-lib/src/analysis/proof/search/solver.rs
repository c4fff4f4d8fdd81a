//! The exact search: forward to every reachable state, then backward from the ending to the winning states, from which
//! the ending is reachable.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    reachability::RelaxedReachability,
    variable_order::compute_variable_order,
    zdd::{StateSet, ZddManager},
};
use crate::analysis::proof::model::{
    facts::{FactId, FactOp, FactRule, FactValues},
    graph::{AdjacencyLists, Edge, EdgeKind, NodeId, ProofGraph},
};

/// One enlargement of a node's set of states.
#[derive(Clone, Copy)]
struct SetUpdate {
    /// A sequence number shared by all nodes.
    time: usize,
    /// The edge that caused the update, or `None` for the seed.
    edge: Option<Edge>,
    states: StateSet,
}

/// For each node, the history of its set of states.
struct Fixpoint(Vec<Vec<SetUpdate>>);

impl Fixpoint {
    /// Propagates `seed` from `origin` until no set grows. `dependent_edges` lists the edges to queue when a node's set
    /// grows, and those with a higher `priority` run first. `transfer` returns the node that an edge updates, with the
    /// states to add to it.
    fn compute(
        graph: &ProofGraph,
        zdd: &mut ZddManager,
        (origin, seed): (NodeId, StateSet),
        (dependent_edges, priority): (&AdjacencyLists, impl Fn(Edge) -> usize),
        transfer: impl Fn(&mut ZddManager, &Self, Edge) -> (NodeId, StateSet),
    ) -> Self {
        let mut fixpoint = Self(vec![Vec::new(); graph.is_field_node.len()]);
        let mut visit_counts = vec![0u32; graph.edges.len()];
        let mut is_queued = vec![false; graph.edges.len()];
        // Once a round, a script is followed to its end before another is started. Otherwise the least visited edge
        // goes first, so that the search advances through the story before it revisits earlier nodes.
        let inner_nodes = graph.find_inner_nodes();
        let mut worklist = BinaryHeap::new();
        let mut time = 0;
        let mut round = 0;
        let mut pending_update = Some((origin, None, seed));
        while !zdd.is_exhausted() {
            if let Some((node, edge, states)) = pending_update.take() {
                time += 1;
                fixpoint.0[node].push(SetUpdate { time, edge, states });
                let unqueued =
                    dependent_edges.get(node).iter().filter(|&&index| !std::mem::replace(&mut is_queued[index], true));
                worklist.extend(unqueued.map(|&index| {
                    (
                        inner_nodes[node] && visit_counts[index] <= round,
                        Reverse(visit_counts[index]),
                        priority(graph.edges[index]),
                        index,
                    )
                }));
            }
            let Some((is_inner, .., index)) = worklist.pop() else { break };
            round = if is_inner { round } else { visit_counts[index] };
            is_queued[index] = false;
            visit_counts[index] += 1;
            let (node, gained) = transfer(zdd, &fixpoint, graph.edges[index]);
            let states = zdd.union(fixpoint.get_states(node), gained);
            pending_update = (states != fixpoint.get_states(node)).then_some((node, Some(graph.edges[index]), states));
        }
        fixpoint
    }

    fn get_states(&self, node: NodeId) -> StateSet {
        self.0[node].last().map_or(StateSet::EMPTY, |update| update.states)
    }

    /// Returns the update that added `state` to `node`.
    fn find_first_update(&self, zdd: &ZddManager, node: NodeId, state: &FactValues) -> Option<SetUpdate> {
        self.0[node].get(self.0[node].partition_point(|update| !zdd.contains(update.states, state))).copied()
    }
}

/// The reachable states and the winning states at each node of a graph.
pub(crate) struct StateSearch {
    zdd: ZddManager,
    reachability: RelaxedReachability,
    start: FactValues,
    reached: Fixpoint,
    winning: Fixpoint,
}

impl StateSearch {
    /// If the budget runs out, the error lists the facts, the most expensive first.
    pub fn new(graph: &ProofGraph, (origin, start): (NodeId, FactValues), ending: NodeId) -> Result<Self, Vec<FactId>> {
        let reachability = RelaxedReachability::new(graph, origin, &start);
        let mut zdd = ZddManager::new(start.len(), compute_variable_order(graph, &start, &reachability));
        let seed = (origin, zdd.create_singleton(&start));
        let earliest = |edge: Edge| {
            usize::MAX - reachability.discovery_indices[edge.from].max(reachability.discovery_indices[edge.to])
        };
        let reached = Fixpoint::compute(
            graph,
            &mut zdd,
            seed,
            (&graph.index_outgoing_edges(), earliest),
            |zdd, reached, edge| (edge.to, zdd.compute_image(reached.get_states(edge.from), edge.rule)),
        );
        let controllable = graph.edges.iter().zip(0..).filter(|(edge, _)| edge.kind == EdgeKind::Controllable);
        let incoming =
            AdjacencyLists::new(graph.is_field_node.len(), controllable.map(|(edge, index)| (edge.to, index)));
        let seed = (ending, reached.get_states(ending));
        let latest = |edge| usize::MAX - earliest(edge);
        let winning = Fixpoint::compute(graph, &mut zdd, seed, (&incoming, latest), |zdd, winning, edge| {
            let source = reached.get_states(edge.from);
            let known = winning.get_states(edge.from);
            let gained = match winning.get_states(edge.to) {
                _ if known == source => known,
                // If every state at the target wins, so does every source state that passes the edge's test.
                all if all == reached.get_states(edge.to) => {
                    zdd.compute_image(source, edge.rule.filter(|rule| rule.is_test()))
                }
                some => zdd.compute_preimage(source, edge.rule, some),
            };
            (edge.from, gained)
        });
        if zdd.is_exhausted() {
            Err(zdd.sort_facts_by_cost())
        } else {
            Ok(Self { zdd, reachability, start, reached, winning })
        }
    }

    /// Returns the path from the start to the earliest reached state that cannot win, or `None` if every state wins.
    pub fn find_soft_lock_path(&mut self) -> Result<Option<Vec<Edge>>, Vec<FactId>> {
        let Self { zdd, reached, winning, .. } = self;
        let find_first_losing = |node: NodeId| {
            let mut losing_states = |update: &SetUpdate| zdd.difference(update.states, winning.get_states(node));
            let update = reached.0[node]
                .get(reached.0[node].partition_point(|update| losing_states(update) == StateSet::EMPTY))?;
            Some((update.time, node, losing_states(update)))
        };
        let losing_nodes = (0..reached.0.len()).filter(|&node| reached.get_states(node) != winning.get_states(node));
        let earliest = losing_nodes.filter_map(find_first_losing).min_by_key(|&(time, ..)| time);
        if zdd.is_exhausted() {
            return Err(zdd.sort_facts_by_cost());
        }
        Ok(earliest.and_then(|(_, node, losing_states)| {
            Some(self.reconstruct_path(node, self.zdd.find_nearest(losing_states, &self.start)?))
        }))
    }

    /// The states at `edge.from` that can win, but no longer can once they take `edge`.
    pub fn find_losing_states(&mut self, edge: Edge) -> Result<StateSet, Vec<FactId>> {
        let lost_states = self.zdd.difference(self.reached.get_states(edge.to), self.winning.get_states(edge.to));
        if lost_states == StateSet::EMPTY {
            return self.check_budget(lost_states);
        }
        let states = self.zdd.compute_preimage(self.winning.get_states(edge.from), edge.rule, lost_states);
        self.check_budget(states)
    }

    /// Removes from `states` each one in which any of `facts` has the same value as in `example`.
    pub fn exclude_matching(
        &mut self,
        mut states: StateSet,
        example: &FactValues,
        facts: &[FactId],
    ) -> Result<StateSet, Vec<FactId>> {
        for &fact in facts {
            states = self.zdd.compute_image(states, Some(FactRule { fact, op: FactOp::IsNot(example[fact]) }));
        }
        self.check_budget(states)
    }

    /// The member of `states` that is most like a new game, and the edges that lead to it at `node`.
    pub fn find_path(&self, node: NodeId, states: StateSet) -> Option<(FactValues, Vec<Edge>)> {
        let state = self.zdd.find_nearest(states, &self.start)?;
        Some((state.clone(), self.reconstruct_path(node, state)))
    }

    pub fn list_costliest_facts(&self) -> Vec<FactId> {
        self.zdd.sort_facts_by_cost()
    }

    /// A set that was computed after the budget ran out is meaningless.
    fn check_budget(&self, states: StateSet) -> Result<StateSet, Vec<FactId>> {
        if self.zdd.is_exhausted() { Err(self.zdd.sort_facts_by_cost()) } else { Ok(states) }
    }

    fn reconstruct_path(&self, mut node: NodeId, mut state: FactValues) -> Vec<Edge> {
        let mut edges = Vec::new();
        while let Some(edge) = self.reached.find_first_update(&self.zdd, node, &state).and_then(|update| update.edge) {
            if let Some(rule) = edge.rule {
                let after = state[rule.fact];
                let previous_values = self.reachability.possible_values[rule.fact]
                    .iter()
                    .filter(|&&value| rule.op.apply(value) == Some(after));
                let first_reached = |&value: &u16| {
                    state[rule.fact] = value;
                    Some((self.reached.find_first_update(&self.zdd, edge.from, &state)?.time, value))
                };
                state[rule.fact] = previous_values.filter_map(first_reached).min().map_or(after, |(_, value)| value);
            }
            edges.push(edge);
            node = edge.from;
        }
        edges.reverse();
        edges
    }

    /// Returns a number that decreases at every edge of some path to the ending, or `None` if `state` is not a winning
    /// state at `node`.
    pub fn get_rank(&self, node: NodeId, state: &FactValues) -> Option<usize> {
        self.winning.find_first_update(&self.zdd, node, state).map(|update| update.time)
    }

    /// Returns the winning state at `node` that differs least from `state`.
    pub fn find_nearest_winning_state(&self, node: NodeId, state: &FactValues) -> Option<FactValues> {
        self.zdd.find_nearest(self.winning.get_states(node), state)
    }
}
