//! Replays a path through a reduced graph on the full graph, with every fact and every step.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    rc::Rc,
};

use super::reduction::ReducedGraph;
use crate::analysis::proof::model::{
    facts::FactValues,
    graph::{AdjacencyLists, Edge, EdgeKind, NodeId, ProofGraph},
};

/// A path through the full graph, with its current node and fact values.
#[derive(Clone)]
pub(crate) struct GraphTrace<'a> {
    graph: &'a ProofGraph,
    outgoing: &'a AdjacencyLists,
    pub node: NodeId,
    pub values: Rc<FactValues>,
    /// The index of each edge taken.
    pub taken_edges: Vec<usize>,
}

/// Returns `values` after taking `edge`, or `None` if they fail its test.
pub(crate) fn apply_edge(edge: Edge, values: &Rc<FactValues>) -> Option<Rc<FactValues>> {
    let mut values = values.clone();
    if let Some(rule) = edge.rule {
        let after = rule.op.apply(values[rule.fact])?;
        if after != values[rule.fact] {
            Rc::make_mut(&mut values)[rule.fact] = after;
        }
    }
    Some(values)
}

impl<'a> GraphTrace<'a> {
    pub fn new(graph: &'a ProofGraph, outgoing: &'a AdjacencyLists, node: NodeId, values: FactValues) -> Self {
        Self { graph, outgoing, node, values: Rc::new(values), taken_edges: Vec::new() }
    }

    /// Takes the edge at `index`. Returns `false` if its test fails.
    pub fn take_edge(&mut self, index: usize) -> bool {
        let Some(values) = apply_edge(self.graph.edges[index], &self.values) else { return false };
        self.node = self.graph.edges[index].to;
        self.values = values;
        self.taken_edges.push(index);
        true
    }

    /// Moves to and takes an edge that maps to `target` in `reduced`, updating no other relevant fact. Returns `false`
    /// if `target` is a defeat that cannot happen in this state.
    pub fn take_reduced_edge(&mut self, reduced: &ReducedGraph, target: Edge) -> bool {
        self.advance_to_edge(reduced, |_, edge| reduced.map_edge(edge) == target)
    }

    /// As [`take_reduced_edge`](Self::take_reduced_edge), for the edge of the whole graph at `edge_index`.
    pub fn cross_exact(&mut self, reduced: &ReducedGraph, edge_index: usize) -> bool {
        self.advance_to_edge(reduced, |index, _| index == edge_index)
    }

    /// Moves to `node`, which `reduced` must have merged with the current node. Returns whether it succeeded.
    pub fn move_to_node(&mut self, reduced: &ReducedGraph, node: NodeId) -> bool {
        self.node == node
            || self.advance_to_edge(reduced, |_, edge| edge.to == node && edge.kind == EdgeKind::Controllable)
    }

    fn advance_to_edge(&mut self, reduced: &ReducedGraph, is_target: impl Fn(usize, Edge) -> bool) -> bool {
        let mut parent_edges = HashMap::from([(self.node, None)]);
        let mut frontier = VecDeque::from([(self.node, self.values.clone())]);
        while let Some((node, values)) = frontier.pop_front() {
            for &index in self.outgoing.get(node) {
                let edge = self.graph.edges[index];
                let reduced_edge = reduced.map_edge(self.graph.edges[index]);
                let Some(after) = apply_edge(edge, &values) else { continue };
                if is_target(index, edge) {
                    let reversed_path =
                        std::iter::successors(Some(index), |&later| parent_edges[&self.graph.edges[later].from]);
                    return reversed_path.collect::<Vec<_>>().into_iter().rev().all(|index| self.take_edge(index));
                }
                let is_internal =
                    reduced_edge.to == reduced_edge.from && reduced_edge.rule.is_none_or(|rule| rule.is_test());
                if is_internal && edge.kind == EdgeKind::Controllable && !parent_edges.contains_key(&edge.to) {
                    parent_edges.insert(edge.to, Some(index));
                    frontier.push_back((edge.to, after));
                }
            }
        }
        false
    }

    /// Returns the index in [`taken_edges`](Self::taken_edges) of the last edge that had an alternative. `full_graph`
    /// must still have all its tests.
    pub fn find_last_choice(&self, full_graph: &ProofGraph) -> usize {
        let is_choice = |edge: Edge| edge.rule.is_none() && self.outgoing.get(edge.from).len() > 1;
        self.taken_edges.iter().rposition(|&index| is_choice(full_graph.edges[index])).unwrap_or(0)
    }

    /// Runs the current script to a field node, taking the first controllable edge at each choice.
    pub fn finish_script(&mut self) {
        let mut visited = HashSet::new();
        while !self.graph.is_field_node[self.node] {
            let controllable = self
                .outgoing
                .get(self.node)
                .iter()
                .filter(|&&index| self.graph.edges[index].kind == EdgeKind::Controllable);
            let mut enabled =
                controllable.filter(|&&index| apply_edge(self.graph.edges[index], &self.values).is_some());
            let Some(&index) = enabled.find(|&&index| visited.insert(index)) else { return };
            self.take_edge(index);
        }
    }
}
