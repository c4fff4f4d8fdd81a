//! A conservative abstraction of the graph that is much faster to search. If it has no soft-lock, neither has the game.
//!
//! The respawn tile and the set of visited towns multiply the state count, and seldom affect the verdict, so the
//! abstraction drops both. A defeat or fast travel may instead lead to any destination whose milestones the player has:
//! those that every player who has been there has. Neither counts toward reaching the ending.

use std::collections::{BTreeSet, HashSet};

use super::{milestones::MilestoneAnalysis, reduction::ReducedGraph};
use crate::analysis::proof::model::{
    facts::{Fact, FactId, FactOp, FactRule, FactValues},
    graph::{ENDING, Edge, EdgeKind, FAST_TRAVEL, FIXED_NODE_COUNT, ProofGraph, RESPAWN, START},
    world_model::WorldModel,
};

pub(crate) fn build_abstraction(world: &WorldModel, values: &FactValues) -> ProofGraph {
    let is_teleport_fact = |fact: FactId| world.facts[fact].is_teleport_destination();
    let reduced = ReducedGraph::new(&merge_teleport_hubs(world), values.len(), &BTreeSet::new());
    let graph = &reduced.graph;
    let hub = reduced.node_class[RESPAWN];
    let milestones = MilestoneAnalysis::new(&reduced, &world.facts, values);

    let mut abstraction = ProofGraph {
        is_field_node: [&[false; FIXED_NODE_COUNT], &graph.is_field_node[..]].concat(),
        edges: Vec::new(),
    };
    let create_edge = |from, rule, to| Edge { from, to, rule, kind: EdgeKind::Controllable };
    let [start, ending] = [START, ENDING].map(|node| reduced.node_class[node] + FIXED_NODE_COUNT);
    abstraction.edges.extend([
        create_edge(START, None, start),
        create_edge(ending, None, ENDING),
        create_edge(RESPAWN, None, ENDING),
    ]);
    let is_teleport_edge = |edge: &Edge| edge.rule.is_some_and(|rule| rule.is_test() && is_teleport_fact(rule.fact));
    let has_hub = graph.edges.iter().any(is_teleport_edge);
    for edge in graph.edges.iter().chain(&build_failed_test_edges(graph, is_teleport_fact)) {
        let from = edge.from + FIXED_NODE_COUNT;
        let mut to = if has_hub && edge.to == hub { RESPAWN } else { edge.to + FIXED_NODE_COUNT };
        match edge.rule {
            Some(rule) if is_teleport_edge(edge) => {
                let Some(needed) = milestones.find_latest_prerequisites(rule) else { continue };
                for fact in needed {
                    let point = abstraction.is_field_node.len();
                    abstraction.is_field_node.push(false);
                    let [has, lacks] = [FactOp::AtLeast(1), FactOp::Below(1)].map(|op| Some(FactRule { fact, op }));
                    abstraction.edges.extend([create_edge(point, has, to), create_edge(point, lacks, ENDING)]);
                    to = point;
                }
                abstraction.edges.push(create_edge(RESPAWN, None, to));
            }
            Some(rule) if is_teleport_fact(rule.fact) => abstraction.edges.push(Edge { from, to, rule: None, ..*edge }),
            _ => abstraction.edges.extend(milestones.simplify_edge(edge.from, *edge).map(|edge| Edge {
                from,
                to,
                ..edge
            })),
        }
    }
    abstraction
}

/// Returns the self-loops by which a test fails. Reduction removes them, but a second reduction requires them.
fn build_failed_test_edges(graph: &ProofGraph, is_teleport_fact: impl Fn(FactId) -> bool) -> Vec<Edge> {
    let rules: HashSet<_> = graph.edges.iter().map(|edge| (edge.from, edge.rule)).collect();
    let to_failed_test = |edge: &Edge| {
        let FactRule { fact, op } = edge.rule.filter(|rule| !is_teleport_fact(rule.fact))?;
        Some(Edge { to: edge.from, rule: Some(FactRule { fact, op: op.negate()? }), ..*edge })
    };
    graph.edges.iter().filter_map(to_failed_test).filter(|edge| !rules.contains(&(edge.from, edge.rule))).collect()
}

/// Returns the full graph with fast travel treated as a defeat: its edges are uncontrollable and go through
/// [`RESPAWN`].
fn merge_teleport_hubs(world: &WorldModel) -> ProofGraph {
    let mut graph = world.graph.clone();
    // Losing a battle with an empty party is a controllable edge in the full graph, but here it is a dead end.
    let dead_end = graph.is_field_node.len();
    graph.is_field_node.push(true);
    for edge in &mut graph.edges {
        let tests_any_town = edge.rule.is_some_and(|rule| rule.is_test() && world.facts[rule.fact] == Fact::AnyTown);
        *edge = match (edge.from, edge.to, edge.kind) {
            (FAST_TRAVEL, ..) => Edge { from: RESPAWN, ..*edge },
            (_, FAST_TRAVEL, _) => Edge { to: RESPAWN, rule: None, kind: EdgeKind::Uncontrollable, ..*edge },
            (_, RESPAWN, EdgeKind::Controllable) => Edge { to: dead_end, ..*edge },
            _ if tests_any_town => Edge { rule: None, ..*edge },
            _ => continue,
        };
    }
    graph
}
