//! Reduces a graph to the facts and nodes that determine whether the ending can be reached.
//!
//! Initially no fact is relevant, so every update is an unconditional edge. Nodes that are strongly connected by
//! unconditional edges are merged, and a node whose edges all lead to one successor is merged into it. A test that
//! remains between two nodes makes its fact relevant, and the merging restarts.

use std::collections::BTreeSet;

use crate::analysis::proof::model::{
    facts::FactValues,
    graph::{AdjacencyLists, Edge, EdgeKind, NodeId, ProofGraph, RESPAWN, START, UnionFind},
};

/// The maximum number of nodes in a subgraph that `merge_dead_ends` merges.
const MAX_DEAD_END_SIZE: usize = 100;

pub(crate) struct ReducedGraph {
    pub graph: ProofGraph,
    /// For each node of the full graph, the reduced node that contains it.
    pub node_class: Vec<NodeId>,
    /// For each fact, whether it can affect the ending.
    pub is_relevant: Vec<bool>,
}

impl ReducedGraph {
    /// Reduces `full_graph`. A defeat edge does not prevent its node from being merged: the defeat is then possible
    /// anywhere in the merged node, which can add soft-locks but not hide one. The defeat edges whose indices are in
    /// `pinned_edges` are not moved.
    pub fn new(full_graph: &ProofGraph, fact_count: usize, pinned_edges: &BTreeSet<usize>) -> Self {
        let mut is_relevant = vec![false; fact_count];
        loop {
            let mut merger = NodeMerger::new(full_graph, &is_relevant, pinned_edges);
            while merger.merge_into_successors()
                || merger.merge_strong_components()
                || merger.merge_dead_ends(full_graph)
            {}
            let tests = merger.edges.iter().filter(|(edge, _)| edge.from != edge.to).filter_map(|(edge, _)| edge.rule);
            let newly_relevant: Vec<_> = tests.filter(|rule| !is_relevant[rule.fact]).collect();
            if newly_relevant.is_empty() {
                merger.merge_script_entries(full_graph);
                return merger.finish(full_graph, is_relevant);
            }
            for rule in newly_relevant {
                is_relevant[rule.fact] = true;
            }
        }
    }

    /// Returns `values` with every irrelevant fact set to 0.
    pub fn project_values(&self, values: &FactValues) -> FactValues {
        values.iter().zip(&self.is_relevant).map(|(&value, &is_relevant)| if is_relevant { value } else { 0 }).collect()
    }

    /// Maps an edge of the full graph to the reduced graph.
    pub fn map_edge(&self, edge: Edge) -> Edge {
        let rule = edge.rule.filter(|rule| self.is_relevant[rule.fact]);
        Edge { from: self.node_class[edge.from], to: self.node_class[edge.to], rule, ..edge }
    }
}

struct NodeMerger {
    /// For each node of the full graph, the merged node that currently contains it.
    node_class: Vec<NodeId>,
    node_count: usize,
    /// Each edge, with whether it is a defeat that may be moved.
    edges: Vec<(Edge, bool)>,
}

fn is_unconditional(edge: &Edge) -> bool {
    edge.rule.is_none() && edge.kind == EdgeKind::Controllable
}

impl NodeMerger {
    fn new(full_graph: &ProofGraph, is_relevant: &[bool], pinned_edges: &BTreeSet<usize>) -> Self {
        let simplify = |(index, edge): (usize, &Edge)| {
            let rule = edge.rule.filter(|rule| rule.is_test() || is_relevant[rule.fact]);
            (
                Edge { rule, ..*edge },
                edge.kind == EdgeKind::Uncontrollable && edge.to == RESPAWN && !pinned_edges.contains(&index),
            )
        };
        let edges =
            full_graph.edges.iter().enumerate().filter(|(_, edge)| edge.kind != EdgeKind::Ignored).map(simplify);
        Self {
            node_class: (0..full_graph.is_field_node.len()).collect(),
            node_count: full_graph.is_field_node.len(),
            edges: edges.collect(),
        }
    }

    /// Merges each node that always leads to one successor, with no update, into that successor. Returns whether any
    /// were merged.
    fn merge_into_successors(&mut self) -> bool {
        let outgoing = self.index_fixed_edges();
        let mut groups = UnionFind::new(self.node_count);
        let mut merged = vec![false; self.node_count];
        for node in (0..self.node_count).chain((0..self.node_count).rev()) {
            let edges = outgoing.get(node).iter().map(|&index| &self.edges[index].0);
            if let Some(target) = (!merged[node]).then(|| find_sole_successor(node, edges, &mut groups)).flatten() {
                groups.merge(node, target);
                merged[node] = true;
            }
        }
        self.edges.retain(|(edge, is_movable)| *is_movable || !merged[edge.from]);
        self.renumber(groups)
    }

    fn index_fixed_edges(&self) -> AdjacencyLists {
        let fixed = self.edges.iter().zip(0..).filter(|((_, is_movable), _)| !is_movable);
        AdjacencyLists::new(self.node_count, fixed.map(|((edge, _), index)| (edge.from, index)))
    }

    /// Merges each small subgraph whose only exits lead unconditionally to one other node, such as the tiles under a
    /// wide conditional prop. Returns whether any nodes were merged.
    fn merge_dead_ends(&mut self, full_graph: &ProofGraph) -> bool {
        let outgoing = self.index_fixed_edges();
        let is_field_node = self.find_field_nodes(full_graph);
        let mut groups = UnionFind::new(self.node_count);
        let mut merged = vec![false; self.node_count];
        let edges_from = |node: NodeId| outgoing.get(node).iter().map(|&index| self.edges[index].0);
        for exit_edge in (0..self.node_count)
            .flat_map(edges_from)
            .filter(|edge| is_unconditional(edge) && is_field_node[edge.from] && is_field_node[edge.to])
        {
            let is_untouched = |nodes: &Vec<NodeId>| nodes.iter().chain([&exit_edge.to]).all(|&node| !merged[node]);
            for node in find_dead_end(exit_edge, &is_field_node, edges_from).filter(is_untouched).unwrap_or_default() {
                groups.merge(node, exit_edge.to);
                merged[node] = true;
            }
        }
        self.edges.retain(|(edge, is_movable)| *is_movable || !merged[edge.from]);
        self.renumber(groups)
    }

    /// Merges the strongly connected components of the unconditional edges, by Kosaraju's algorithm. Returns whether
    /// any nodes were merged.
    fn merge_strong_components(&mut self) -> bool {
        let unconditional = self.edges.iter().map(|(edge, _)| edge).filter(|edge| is_unconditional(edge));
        let successors = AdjacencyLists::new(self.node_count, unconditional.clone().map(|edge| (edge.from, edge.to)));
        let predecessors = AdjacencyLists::new(self.node_count, unconditional.map(|edge| (edge.to, edge.from)));
        let mut visited = vec![false; self.node_count];
        let mut finished = Vec::new();
        let mut stack: Vec<(NodeId, bool)> = (0..self.node_count).map(|node| (node, false)).collect();
        while let Some((node, is_done)) = stack.pop() {
            if is_done {
                finished.push(node);
            } else if !std::mem::replace(&mut visited[node], true) {
                stack.push((node, true));
                stack.extend(successors.get(node).iter().map(|&next| (next, false)));
            }
        }
        let mut groups = UnionFind::new(self.node_count);
        let mut stack = Vec::new();
        for root in finished.into_iter().rev() {
            stack.push(root);
            while let Some(node) = stack.pop() {
                if std::mem::take(&mut visited[node]) {
                    groups.merge(node, root);
                    stack.extend(predecessors.get(node));
                }
            }
        }
        self.renumber(groups)
    }

    /// Merges the first test of a script into its only predecessor, so that a failed test needs no edge.
    fn merge_script_entries(&mut self, full_graph: &ProofGraph) {
        let incoming = AdjacencyLists::new(self.node_count, self.edges.iter().map(|(edge, _)| edge.to).zip(0..));
        let mut groups = UnionFind::new(self.node_count);
        let is_field_node = self.find_field_nodes(full_graph);
        // A non-terminating script has no controllable exit, and must remain a separate node to be detected.
        let mut has_controllable_exit = vec![false; self.node_count];
        for (edge, _) in &self.edges {
            has_controllable_exit[edge.from] |= edge.kind == EdgeKind::Controllable;
        }
        for node in (0..self.node_count)
            .filter(|&node| !is_field_node[node] && has_controllable_exit[node] && node != self.node_class[START])
        {
            let mut sources = incoming.get(node).iter().map(|&index| self.edges[index].0);
            if let Some(first) = sources.clone().next()
                && sources.all(|edge| is_unconditional(&edge) && edge.from == first.from)
            {
                groups.merge(node, first.from);
            }
        }
        self.renumber(groups);
    }

    fn find_field_nodes(&self, full_graph: &ProofGraph) -> Vec<bool> {
        let mut is_field_node = vec![false; self.node_count];
        for (&class, &is_field) in self.node_class.iter().zip(&full_graph.is_field_node) {
            is_field_node[class] |= is_field;
        }
        is_field_node
    }

    /// Replaces each set in `groups` with one node. Returns whether the node count decreased.
    fn renumber(&mut self, mut groups: UnionFind) -> bool {
        let mut new_ids = vec![0; self.node_count];
        let old_count = std::mem::take(&mut self.node_count);
        for node in (0..old_count).filter(|&node| groups.find(node) == node) {
            new_ids[node] = self.node_count;
            self.node_count += 1;
        }
        let new_ids: Vec<NodeId> = (0..old_count).map(|node| new_ids[groups.find(node)]).collect();
        for class in &mut self.node_class {
            *class = new_ids[*class];
        }
        self.edges.retain_mut(|(edge, _)| {
            edge.from = new_ids[edge.from];
            edge.to = new_ids[edge.to];
            edge.from != edge.to || edge.rule.is_some()
        });
        self.node_count < old_count
    }

    fn finish(self, full_graph: &ProofGraph, is_relevant: Vec<bool>) -> ReducedGraph {
        let is_field_node = self.find_field_nodes(full_graph);
        let mut edges: Vec<Edge> = self.edges.into_iter().map(|(edge, _)| edge).collect();
        edges.retain(|edge| edge.from != edge.to || edge.is_update());
        edges.sort_unstable();
        edges.dedup();
        ReducedGraph { graph: ProofGraph { is_field_node, edges }, node_class: self.node_class, is_relevant }
    }
}

/// Returns the only other node that `edges` lead to, if the player can always get there and no edge is an update.
fn find_sole_successor<'a>(
    node: NodeId,
    edges: impl Iterator<Item = &'a Edge>,
    groups: &mut UnionFind,
) -> Option<NodeId> {
    let mut target = None;
    let mut has_controllable_exit = false;
    let mut has_unconditional_exit = false;
    let mut has_conditional_loop = false;
    for edge in edges {
        let to = groups.find(edge.to);
        if edge.is_update() || to != node && *target.get_or_insert(to) != to {
            return None;
        }
        has_controllable_exit |= to != node && edge.kind == EdgeKind::Controllable;
        has_unconditional_exit |= to != node && is_unconditional(edge);
        has_conditional_loop |= to == node && edge.rule.is_some();
    }
    target.filter(|_| has_unconditional_exit || has_controllable_exit && !has_conditional_loop)
}

/// Returns the nodes reachable from `exit_edge.from` without passing `exit_edge.to`, if they all always lead to
/// `exit_edge.to` and none has an update.
fn find_dead_end<I: Iterator<Item = Edge>>(
    exit_edge: Edge,
    is_field_node: &[bool],
    edges_from: impl Fn(NodeId) -> I,
) -> Option<Vec<NodeId>> {
    let mut nodes = vec![exit_edge.from];
    let mut next_index = 0;
    while let Some(&node) = nodes.get(next_index) {
        for edge in edges_from(node) {
            if edge.is_update() || nodes.len() > MAX_DEAD_END_SIZE {
                return None;
            }
            nodes.extend(Some(edge.to).filter(|to| *to != exit_edge.to && !nodes.contains(to)));
        }
        if is_field_node[node] && !edges_from(node).any(|edge| is_unconditional(&edge) && edge.to == exit_edge.to) {
            return None;
        }
        next_index += 1;
    }
    // Every script in the subgraph must terminate.
    let mut script_nodes: Vec<NodeId> = nodes.iter().copied().filter(|&node| !is_field_node[node]).collect();
    let terminates = |script_nodes: &[NodeId], node: NodeId| {
        edges_from(node).any(|edge| edge.kind == EdgeKind::Controllable)
            && edges_from(node).all(|edge| !script_nodes.contains(&edge.to))
    };
    while let Some(index) = script_nodes.iter().rposition(|&node| terminates(&script_nodes, node)) {
        script_nodes.remove(index);
    }
    script_nodes.is_empty().then_some(nodes)
}
