//! A data-flow analysis of the milestones that are guaranteed at each node. A milestone is a fact that never returns to
//! 0, and it is guaranteed if every path to the node sets it.
//!
//! A test that always passes, such as a gate approached from behind, becomes an unconditional edge, and its fact may
//! become irrelevant.

use std::collections::{HashMap, VecDeque};

use super::reduction::ReducedGraph;
use crate::analysis::proof::model::{
    facts::{Fact, FactId, FactOp, FactRule, FactValues},
    graph::{AdjacencyLists, ENDING, Edge, EdgeKind, NodeId, ProofGraph, START},
};

/// A bit set of milestones.
type MilestoneSet = Vec<u64>;

/// An event that gets an extra node, numbered after the graph's nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum VirtualNode {
    /// Just before a fact takes a value. For a milestone, every non-zero value is represented by 1.
    Before(FactId, u16),
    /// The first position after a milestone is gained at which it could be tested.
    After(FactId),
}

pub(crate) struct MilestoneAnalysis {
    milestones: Vec<FactId>,
    /// For each fact, its index in `milestones`.
    bit_indices: Vec<Option<usize>>,
    /// For each fact, whether it is never more than 1.
    is_flag: Vec<bool>,
    virtual_nodes: HashMap<VirtualNode, NodeId>,
    /// For each node, its guaranteed milestones, or `None` if it is unreachable.
    guaranteed: Vec<Option<MilestoneSet>>,
}

/// Returns the value that `op` sets or tests for equality, or 1 for any other operation.
fn get_operand(op: FactOp) -> u16 {
    if let FactOp::Is(value) | FactOp::Set(value) = op { value } else { 1 }
}

/// Whether the fact is always non-zero after `op` succeeds.
fn implies_nonzero(op: FactOp) -> bool {
    matches!(
        op,
        FactOp::AtLeast(1..)
            | FactOp::Is(1..)
            | FactOp::IsNot(0)
            | FactOp::Set(1..)
            | FactOp::Add { delta: 1.., maximum: 1.. }
    )
}

impl MilestoneAnalysis {
    pub fn new(reduced: &ReducedGraph, facts: &[Fact], values: &FactValues) -> Self {
        let mut is_milestone: Vec<bool> = facts
            .iter()
            .zip(&reduced.is_relevant)
            .map(|(fact, &is_relevant)| is_relevant && !fact.is_teleport_destination())
            .collect();
        let mut is_flag: Vec<bool> = values.iter().map(|&value| value <= 1).collect();
        for rule in reduced.graph.edges.iter().filter_map(|edge| edge.rule) {
            is_flag[rule.fact] &= rule.is_test() || rule.op == FactOp::Set(1);
            is_milestone[rule.fact] &=
                !matches!(rule.op, FactOp::Set(0) | FactOp::Add { delta: ..0, .. } | FactOp::Add { maximum: 0, .. });
        }
        let milestones: Vec<FactId> = (0..facts.len()).filter(|&fact| is_milestone[fact]).collect();
        let mut bit_indices = vec![None; facts.len()];
        for (bit, &fact) in milestones.iter().enumerate() {
            bit_indices[fact] = Some(bit);
        }
        let guaranteed = vec![None; reduced.graph.is_field_node.len()];
        let mut analysis = Self { milestones, bit_indices, is_flag, virtual_nodes: HashMap::new(), guaranteed };
        let edges = analysis.build_augmented_edges(reduced, facts, values);
        analysis.propagate(reduced.node_class[START], &edges);
        analysis
    }

    /// Returns the edges of `reduced`, and those to and from virtual nodes. A respawn or fast-travel destination is
    /// reached from the virtual node at which it was recorded.
    fn build_augmented_edges(&mut self, reduced: &ReducedGraph, facts: &[Fact], values: &FactValues) -> Vec<Edge> {
        let graph = &reduced.graph;
        let outgoing = reduced.graph.index_outgoing_edges();
        let mut edges = Vec::new();
        let create_edge = |from, to| Edge { from, to, rule: None, kind: EdgeKind::Controllable };
        let next_forced_update = |edge: &Edge| match outgoing.get(edge.to) {
            &[only] if !graph.is_field_node[edge.to] => Some(graph.edges[only]).filter(Edge::is_update),
            _ => None,
        };
        for &edge in &graph.edges {
            match edge.rule {
                Some(rule @ FactRule { fact, op }) if facts[fact].is_teleport_destination() => {
                    let virtual_node = self.add_virtual_node(VirtualNode::Before(fact, get_operand(op)));
                    edges.extend(if rule.is_test() {
                        vec![create_edge(virtual_node, edge.to)]
                    } else {
                        vec![edge, create_edge(edge.from, virtual_node)]
                    });
                }
                Some(FactRule { fact, .. }) if edge.is_update() && self.bit_indices[fact].is_some() => {
                    let forced_updates =
                        std::iter::successors(Some(edge), next_forced_update).take(graph.is_field_node.len());
                    let before = self.add_virtual_node(VirtualNode::Before(fact, 1));
                    let after = self.add_virtual_node(VirtualNode::After(fact));
                    edges.extend([edge, create_edge(edge.from, before)]);
                    // No fact is tested after the ending.
                    let is_past_ending =
                        |last: &Edge| last.to == reduced.node_class[ENDING] && outgoing.get(last.to).is_empty();
                    edges.extend(
                        forced_updates
                            .last()
                            .filter(|last| !is_past_ending(last))
                            .map(|last| Edge { to: after, ..last }),
                    );
                }
                _ => edges.push(edge),
            }
        }
        for (fact, &value) in values.iter().enumerate() {
            let initial_nodes = match self.bit_indices[fact] {
                Some(_) if value > 0 => vec![VirtualNode::Before(fact, 1), VirtualNode::After(fact)],
                None if facts[fact].is_teleport_destination() => vec![VirtualNode::Before(fact, value)],
                _ => Vec::new(),
            };
            edges.extend(
                initial_nodes
                    .into_iter()
                    .map(|virtual_node| create_edge(reduced.node_class[START], self.add_virtual_node(virtual_node))),
            );
        }
        edges
    }

    fn add_virtual_node(&mut self, virtual_node: VirtualNode) -> NodeId {
        *self.virtual_nodes.entry(virtual_node).or_insert_with(|| {
            self.guaranteed.push(None);
            self.guaranteed.len() - 1
        })
    }

    fn propagate(&mut self, start: NodeId, edges: &[Edge]) {
        // An edge is re-evaluated when the guaranteed set shrinks at its source, or at the `After` node of the
        // milestone that it requires.
        let dependencies = |(edge, index): (&Edge, usize)| {
            let required =
                self.get_required_milestone(*edge).and_then(|fact| self.virtual_nodes.get(&VirtualNode::After(fact)));
            [edge.from].into_iter().chain(required.copied()).map(move |node| (node, index))
        };
        let dependants = AdjacencyLists::new(self.guaranteed.len(), edges.iter().zip(0..).flat_map(dependencies));
        self.guaranteed[start] = Some(vec![0; self.milestones.len().div_ceil(64)]);
        let mut worklist = VecDeque::from([start]);
        while let Some(node) = worklist.pop_front() {
            for edge in dependants.get(node).iter().map(|&index| edges[index]) {
                let Some(mut after) = self.compute_after_edge(edge) else { continue };
                for (word, known) in after.iter_mut().zip(self.guaranteed[edge.to].iter().flatten()) {
                    *word &= known;
                }
                if self.guaranteed[edge.to].as_ref() != Some(&after) {
                    self.guaranteed[edge.to] = Some(after);
                    worklist.push_back(edge.to);
                }
            }
        }
    }

    /// Returns the milestone that must be non-zero for the test of `edge` to pass, if any.
    fn get_required_milestone(&self, edge: Edge) -> Option<FactId> {
        let rule = edge.rule.filter(|rule| rule.is_test() && implies_nonzero(rule.op))?;
        self.bit_indices[rule.fact].map(|_| rule.fact)
    }

    /// Returns the milestones guaranteed after `edge`, or `None` if it is never taken. A required milestone implies all
    /// those guaranteed when it was gained.
    fn compute_after_edge(&self, edge: Edge) -> Option<MilestoneSet> {
        self.simplify_edge(edge.from, edge)?;
        let mut guaranteed = self.guaranteed[edge.from].clone()?;
        if let Some(fact) = self.get_required_milestone(edge) {
            for (word, implied) in guaranteed.iter_mut().zip(self.get_guaranteed(VirtualNode::After(fact))?) {
                *word |= implied;
            }
        }
        if let Some(bit) =
            edge.rule.filter(|rule| implies_nonzero(rule.op)).and_then(|rule| self.bit_indices[rule.fact])
        {
            guaranteed[bit / 64] |= 1 << (bit % 64);
        }
        Some(guaranteed)
    }

    fn has_milestone(&self, milestones: &MilestoneSet, fact: FactId) -> bool {
        self.bit_indices[fact].is_some_and(|bit| milestones[bit / 64] >> (bit % 64) & 1 == 1)
    }

    fn get_guaranteed(&self, virtual_node: VirtualNode) -> Option<&MilestoneSet> {
        self.guaranteed[*self.virtual_nodes.get(&virtual_node)?].as_ref()
    }

    /// Returns `edge` without a test that always passes at `node` or an update that is redundant there, or `None` if
    /// the edge is never taken.
    pub fn simplify_edge(&self, node: NodeId, edge: Edge) -> Option<Edge> {
        let guaranteed = self.guaranteed[node].as_ref()?;
        let Some(rule @ FactRule { fact, op }) = edge.rule.filter(|rule| self.bit_indices[rule.fact].is_some()) else {
            return Some(edge);
        };
        match op {
            FactOp::AtLeast(1) | FactOp::IsNot(0) if self.has_milestone(guaranteed, fact) => {
                Some(Edge { rule: None, ..edge })
            }
            FactOp::Set(1) if self.is_flag[fact] && self.has_milestone(guaranteed, fact) => {
                Some(Edge { rule: None, ..edge })
            }
            FactOp::Below(1) | FactOp::Is(0) if self.has_milestone(guaranteed, fact) => None,
            _ if rule.is_test() && self.get_guaranteed(VirtualNode::After(fact)).is_none() => {
                op.apply(0).map(|_| Edge { rule: None, ..edge })
            }
            _ => Some(edge),
        }
    }

    /// Returns `full_graph` with each edge simplified. An edge that is never taken becomes [`EdgeKind::Ignored`].
    pub fn simplify_graph(&self, full_graph: &ProofGraph, reduced: &ReducedGraph) -> ProofGraph {
        let simplified = |&edge: &Edge| {
            self.simplify_edge(reduced.node_class[edge.from], edge).unwrap_or(Edge { kind: EdgeKind::Ignored, ..edge })
        };
        ProofGraph {
            is_field_node: full_graph.is_field_node.clone(),
            edges: full_graph.edges.iter().map(simplified).collect(),
        }
    }

    /// Returns the milestones guaranteed when the destination in `test` is recorded, excluding those that another
    /// implies, or `None` if it is never recorded.
    pub fn find_latest_prerequisites(&self, test: FactRule) -> Option<Vec<FactId>> {
        let prerequisites = self.get_guaranteed(VirtualNode::Before(test.fact, get_operand(test.op)))?;
        let mut latest = prerequisites.clone();
        let held = self.milestones.iter().filter(|&&fact| self.has_milestone(prerequisites, fact));
        for earlier in held.filter_map(|&fact| self.get_guaranteed(VirtualNode::Before(fact, 1))) {
            for (word, implied) in latest.iter_mut().zip(earlier) {
                *word &= !implied;
            }
        }
        Some(self.milestones.iter().copied().filter(|&fact| self.has_milestone(&latest, fact)).collect())
    }
}
