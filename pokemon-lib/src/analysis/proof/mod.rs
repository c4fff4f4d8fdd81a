//! The proof that a game has no soft-lock: from every state that a player can reach, the ending can still be reached.
//!
//! The pack is compiled into a graph of field nodes (map regions) and script nodes. The graph is reduced to the facts
//! that affect the ending, then searched exactly, on whole sets of states at a time.

mod acceptance;
mod build;
mod model;
pub(super) mod planner;
#[doc(hidden)]
pub mod route_tiles;
mod search;
mod soft_lock;

use std::collections::BTreeSet;

pub use model::{
    facts::{Fact, MissingFact},
    route_step::{MapObjectId, PlayerAction, RouteStep},
};
pub use search::reachability::Reach;
pub use soft_lock::SoftLock;

use self::acceptance::{Interruption, SoftLockFinder};
use crate::content::Content;
use model::{
    facts::{FactId, FactValues},
    graph::{ENDING, Edge, EdgeKind, ProofGraph, START},
    script_summary::ScriptSummary,
    world_model::{WorldModel, create_initial_progress},
};
use search::{
    abstraction::build_abstraction, milestones::MilestoneAnalysis, reachability::RelaxedReachability,
    reduction::ReducedGraph, solver::StateSearch, trace::GraphTrace,
};

/// The maximum number of facts in a [`Verdict::Inconclusive`].
const MAX_REPORTED_FACTS: usize = 8;
/// The maximum number of searches of one graph. The search is repeated when its counterexample uses a defeat that
/// cannot happen.
const MAX_REFINEMENTS: usize = 24;

/// The result of [`prove`].
#[derive(Clone)]
pub struct Proof {
    /// Whether the game can always be finished.
    pub verdict: Verdict,
    /// The tiles, maps and objects that a player can reach.
    pub reach: Reach,
}

/// Whether the ending is reachable from every reachable state.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The ending can be reached from every reachable state.
    Proved,
    /// The only soft-locks are those that these entries of the manifest's `accepted_soft_locks` name.
    Accepted(Vec<String>),
    /// A soft-lock that the pack does not accept.
    SoftLock(Box<SoftLock>),
    /// The search exceeded its budget, mostly owing to these facts. If the list is empty, there were too many paths
    /// through scripts.
    Inconclusive(Vec<Fact>),
    /// The pack has no ending.
    Skipped,
}

impl Verdict {
    /// The name that reports use, such as `proved`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Accepted(_) => "accepted-soft-lock",
            Self::SoftLock(_) => "soft-lock",
            Self::Inconclusive(_) => "inconclusive",
            Self::Skipped => "skipped",
        }
    }
}

/// Checks `content` for soft-locks, within a work budget of a few seconds. Assumes that every battle can eventually be
/// won, that money can be earned again, and that wandering NPCs do not block a tile permanently.
pub fn prove(content: &Content) -> Proof {
    let summary = ScriptSummary::new(content);
    let has_ending = summary.has_ending;
    let Some(world) = build::build_world_model(content, summary) else {
        let verdict = if has_ending { Verdict::Inconclusive(Vec::new()) } else { Verdict::Skipped };
        return Proof { verdict, reach: Reach::default() };
    };
    let values = world.extract_values(content, &create_initial_progress(content));
    let reachability = RelaxedReachability::new(&world.graph, START, &values);
    let to_inconclusive = |facts: Vec<FactId>| {
        Verdict::Inconclusive(
            facts.into_iter().take(MAX_REPORTED_FACTS).map(|fact| world.facts[fact].clone()).collect(),
        )
    };
    let verdict = if has_ending {
        compute_verdict(content, &world, &values, &reachability).unwrap_or_else(to_inconclusive)
    } else {
        Verdict::Skipped
    };
    Proof { verdict, reach: Reach::new(world, reachability) }
}

/// Searches the abstraction, then if necessary the full graph. If the budget runs out, the error lists the facts, the
/// most expensive first.
fn compute_verdict(
    content: &Content,
    world: &WorldModel,
    values: &FactValues,
    reachability: &RelaxedReachability,
) -> Result<Verdict, Vec<FactId>> {
    let abstraction = ReducedGraph::new(&build_abstraction(world, values), values.len(), &BTreeSet::new());
    if run_search(&abstraction, values)?.find_soft_lock_path()?.is_none() {
        return Ok(Verdict::Proved);
    }
    // Most soft-locks need no defeat. Those are quicker to find, and their routes are easier to follow.
    let ignore_uncontrollable = |&edge: &Edge| {
        if edge.kind == EdgeKind::Uncontrollable { Edge { kind: EdgeKind::Ignored, ..edge } } else { edge }
    };
    let controllable_graph = ProofGraph {
        is_field_node: world.graph.is_field_node.clone(),
        edges: world.graph.edges.iter().map(ignore_uncontrollable).collect(),
    };
    let mut matched_names = BTreeSet::new();
    for graph in [&controllable_graph, &world.graph] {
        if let Some(soft_lock) = find_soft_lock(content, world, graph, values, reachability, &mut matched_names)? {
            return Ok(Verdict::SoftLock(Box::new(soft_lock)));
        }
    }
    Ok(if matched_names.is_empty() { Verdict::Proved } else { Verdict::Accepted(Vec::from_iter(matched_names)) })
}

fn run_search(reduced: &ReducedGraph, values: &FactValues) -> Result<StateSearch, Vec<FactId>> {
    StateSearch::new(
        &reduced.graph,
        (reduced.node_class[START], reduced.project_values(values)),
        reduced.node_class[ENDING],
    )
}

/// Finds a soft-lock that is not accepted, and adds the names of accepted ones to `matched_names`. `graph` has an edge
/// for each of the world's.
fn find_soft_lock(
    content: &Content,
    world: &WorldModel,
    graph: &ProofGraph,
    values: &FactValues,
    reachability: &RelaxedReachability,
    matched_names: &mut BTreeSet<String>,
) -> Result<Option<SoftLock>, Vec<FactId>> {
    let outgoing = graph.index_outgoing_edges();
    let mut pinned_edges = BTreeSet::new();
    let unsimplified = ReducedGraph::new(graph, values.len(), &pinned_edges);
    let graph = &MilestoneAnalysis::new(&unsimplified, &world.facts, values).simplify_graph(graph, &unsimplified);
    for _ in 0..MAX_REFINEMENTS {
        let reduced = ReducedGraph::new(graph, values.len(), &pinned_edges);
        let mut search = run_search(&reduced, values)?;
        let Some(path) = search.find_soft_lock_path()? else { return Ok(None) };
        if path.is_empty() {
            return Ok(Some(SoftLock::from_unwinnable_start(
                world,
                &unsimplified,
                reachability,
                create_initial_progress(content),
            )));
        }
        let start = GraphTrace::new(graph, &outgoing, START, values.clone());
        let mut finder =
            SoftLockFinder { content, world, graph, reduced: &reduced, pinned: &pinned_edges, start, matched_names };
        let spurious_edge = match finder.require_all_accepted(&mut search, &path) {
            Ok(()) => return Ok(None),
            Err(Interruption::SoftLock(soft_lock)) => return Ok(Some(*soft_lock)),
            Err(Interruption::Exhausted(facts)) => return Err(facts),
            Err(Interruption::MisplacedDefeat(edge)) => edge,
        };
        pinned_edges
            .extend((0..graph.edges.len()).filter(|&index| reduced.map_edge(graph.edges[index]) == spurious_edge));
    }
    Err(world.facts.iter().position(|fact| *fact == Fact::Respawn).into_iter().collect())
}
