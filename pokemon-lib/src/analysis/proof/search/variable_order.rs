//! The variable order of the decision diagrams. A diagram stays small if related facts are adjacent.

use super::reachability::RelaxedReachability;
use crate::analysis::proof::model::{
    facts::{FactId, FactValues},
    graph::{ProofGraph, UnionFind},
};

/// The maximum number of facts in one cluster.
const MAX_CLUSTER_SIZE: usize = 6;
/// A fact is not clustered if it has more possible values than this, or if more than four times this many scripts use
/// it.
const MAX_VALUE_COUNT: usize = 4;

/// Returns every non-zero value that each fact can have, in order of discovery, with the facts of each cluster
/// adjacent.
pub(crate) fn compute_variable_order(
    graph: &ProofGraph,
    start: &FactValues,
    reachability: &RelaxedReachability,
) -> Vec<(FactId, u16)> {
    let mut clusters = cluster_facts(graph, reachability);
    let mut atoms: Vec<_> =
        start.iter().copied().enumerate().chain(reachability.discovered_values.iter().copied()).collect();
    atoms.retain(|&(_, value)| value != 0);
    let mut cluster_starts = vec![None; start.len()];
    let sort_key = |(discovery_index, (fact, value)): (usize, (FactId, u16))| {
        let is_simple = reachability.possible_values[fact].len() <= MAX_VALUE_COUNT;
        (
            if is_simple {
                *cluster_starts[clusters.find(fact)].get_or_insert(discovery_index)
            } else {
                discovery_index
            },
            discovery_index,
            fact,
            value,
        )
    };
    let mut keyed_atoms: Vec<_> = atoms.into_iter().enumerate().map(sort_key).collect();
    keyed_atoms.sort_unstable();
    keyed_atoms.into_iter().map(|(.., fact, value)| (fact, value)).collect()
}

/// Clusters the facts that a script updates with the other facts that it uses.
fn cluster_facts(graph: &ProofGraph, reachability: &RelaxedReachability) -> UnionFind {
    let mut scripts = UnionFind::new(graph.is_field_node.len());
    let is_inner = graph.find_inner_nodes();
    let fact_count = reachability.possible_values.len();

    for edge in graph.edges.iter().filter(|edge| is_inner[edge.from] && is_inner[edge.to]) {
        scripts.merge(edge.from, edge.to);
    }
    let mut uses = Vec::new();
    let mut has_update = vec![false; graph.is_field_node.len()];
    for (edge, rule) in graph.edges.iter().filter_map(|edge| Some((edge, edge.rule?))) {
        let script = scripts.find(if graph.is_field_node[edge.from] { edge.to } else { edge.from });
        has_update[script] |= !rule.is_test();
        uses.push((script, rule.fact));
    }
    uses.retain(|&(script, fact)| has_update[script] && reachability.possible_values[fact].len() <= MAX_VALUE_COUNT);
    uses.sort_unstable();
    uses.dedup();
    let mut script_counts = vec![0; fact_count];
    for &(_, fact) in &uses {
        script_counts[fact] += 1;
    }
    uses.retain(|&(_, fact)| script_counts[fact] <= 4 * MAX_VALUE_COUNT);

    let mut clusters = UnionFind::new(fact_count);
    let mut sizes = vec![1; fact_count];
    for script in uses.chunk_by(|left, right| left.0 == right.0).filter(|used| used.len() <= MAX_CLUSTER_SIZE) {
        for pair in script.windows(2) {
            let [left, right] = [pair[0].1, pair[1].1].map(|fact| clusters.find(fact));
            if left != right && sizes[left] + sizes[right] <= MAX_CLUSTER_SIZE {
                clusters.merge(left, right);
                sizes[right] += sizes[left];
            }
        }
    }
    clusters
}
