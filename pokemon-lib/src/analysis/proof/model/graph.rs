//! The game as a graph. A field node is a map region in which the player has control, and a script node is a position
//! in a running script. An edge tests or updates at most one fact.

use super::facts::FactRule;

pub(crate) type NodeId = usize;

pub(crate) const START: NodeId = 0;
pub(crate) const ENDING: NodeId = 1;
/// The target of every defeat. It has an edge to each respawn tile.
pub(crate) const RESPAWN: NodeId = 2;
/// The town map. It has an edge to each fast-travel town.
pub(crate) const FAST_TRAVEL: NodeId = 3;
/// The number of reserved nodes at the start of every graph.
pub(crate) const FIXED_NODE_COUNT: usize = 4;
/// A script node with more incoming edges than this is treated as a hub that several scripts share.
const MAX_INNER_IN_DEGREE: usize = 4;

/// Whether the player controls an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum EdgeKind {
    /// The player can choose to take the edge.
    Controllable,
    /// The edge may be taken against the player's will, as in a defeat. It never counts toward reaching the ending.
    Uncontrollable,
    /// The edge does not affect the ending, such as one after the credits.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub rule: Option<FactRule>,
    pub kind: EdgeKind,
}

impl Edge {
    pub fn is_update(&self) -> bool {
        self.rule.is_some_and(|rule| !rule.is_test())
    }
}

/// Invariant: for any fact values, every script node has an outgoing edge that can be taken. The reductions rely on it.
#[derive(Clone, Default)]
pub(crate) struct ProofGraph {
    /// For each node, `true` for a field node and `false` for a script node.
    pub is_field_node: Vec<bool>,
    pub edges: Vec<Edge>,
}

impl ProofGraph {
    /// Returns the indices of each node's outgoing edges.
    pub fn index_outgoing_edges(&self) -> AdjacencyLists {
        AdjacencyLists::new(self.is_field_node.len(), self.edges.iter().map(|edge| edge.from).zip(0..))
    }

    /// Returns, for each node, whether it is internal to one script: neither a field node nor a hub such as
    /// [`FAST_TRAVEL`].
    pub fn find_inner_nodes(&self) -> Vec<bool> {
        let incoming = self.index_incoming_edges();
        self.is_field_node
            .iter()
            .zip(0..)
            .map(|(is_field_node, node)| !is_field_node && incoming.get(node).len() <= MAX_INNER_IN_DEGREE)
            .collect()
    }

    /// Returns the indices of each node's incoming edges.
    pub fn index_incoming_edges(&self) -> AdjacencyLists {
        AdjacencyLists::new(self.is_field_node.len(), self.edges.iter().map(|edge| edge.to).zip(0..))
    }
}

/// A list of indices for each node, in compressed sparse row form.
pub(crate) struct AdjacencyLists {
    offsets: Vec<usize>,
    entries: Vec<usize>,
}

impl AdjacencyLists {
    pub fn new(node_count: usize, pairs: impl Iterator<Item = (NodeId, usize)> + Clone) -> Self {
        let mut offsets = vec![0; node_count + 2];
        for (node, _) in pairs.clone() {
            offsets[node + 2] += 1;
        }
        for node in 1..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let mut entries = vec![0; offsets[node_count + 1]];
        for (node, entry) in pairs {
            entries[offsets[node + 1]] = entry;
            offsets[node + 1] += 1;
        }
        Self { offsets, entries }
    }

    pub fn get(&self, node: NodeId) -> &[usize] {
        &self.entries[self.offsets[node]..self.offsets[node + 1]]
    }
}

/// Disjoint sets of indices, each identified by its root.
pub(crate) struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Merges the set of `member` into the set of `into`, whose root remains the root.
    pub fn merge(&mut self, member: usize, into: usize) {
        let root = self.find(member);
        let into = self.find(into);
        self.0[root] = into;
    }
}
