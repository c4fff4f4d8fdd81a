//! Soft-locks that a pack accepts by name, and the search for any other.
//!
//! Every soft-lock is a transition from a state that can win to one that cannot. A name identifies where the
//! transition happens and one fact that the player then lacks, so it covers a subset of those transitions. The graph is
//! never changed: the covered transitions are subtracted until none remains, or one remains that no name covers.

use std::collections::BTreeSet;

use super::{
    model::{
        facts::{Fact, FactId},
        graph::{AdjacencyLists, Edge, EdgeKind, ProofGraph, RESPAWN},
        route_step::{PlayerAction, RouteStep},
        world_model::WorldModel,
    },
    search::{reduction::ReducedGraph, solver::StateSearch, trace::GraphTrace, zdd::StateSet},
    soft_lock::SoftLock,
};
use crate::content::{Content, model::MapObject};

/// The maximum number of transitions that one search traces. Past it, the proof is inconclusive.
const MAX_TRACED_TRANSITIONS: usize = 5000;

impl SoftLock {
    /// The name that accepts this soft-lock in the manifest's `accepted_soft_locks`, such as `cliff/ledge@4,7/item:key`.
    /// `None` if a new game cannot be won, which cannot be accepted.
    pub fn name(&self, content: &Content) -> Option<String> {
        self.list_names(content).into_iter().next().map(|(name, _)| name)
    }

    /// Every name that covers this soft-lock, with the missing fact that it mentions.
    fn list_names(&self, content: &Content) -> Vec<(String, Option<&Fact>)> {
        let Some(step) = self.get_irreversible_step() else { return Vec::new() };
        let location = format_location(content, step);
        if self.missing.is_empty() {
            return vec![(location, None)];
        }
        let facts = self.missing.iter().map(|need| &need.fact);
        let mut names: Vec<_> =
            facts.map(|fact| (format!("{location}/{}", format_fact(content, fact)), Some(fact))).collect();
        names.sort_by(|first, second| first.0.cmp(&second.0));
        names
    }
}

/// Uses ids where they exist and coordinates otherwise, never indices or text, so unrelated edits keep the name.
fn format_location(content: &Content, step: &RouteStep) -> String {
    let map = content.get_reference(step.object.map_or(step.tile.map, |object| object.map));
    let object = step.object.and_then(|object| object.get(content));
    let format_tile = |label: &str| {
        let tile = object.map_or(step.tile.position, MapObject::position);
        format!("{label}@{},{}", tile.x, tile.y)
    };
    let source = match (&step.action, object) {
        (PlayerAction::Discard(_), _) => return "discard".into(),
        (_, Some(object)) if let Some(id) = object.id() => id.to_string(),
        (_, Some(MapObject::Warp(_))) => format_tile("warp"),
        (_, Some(MapObject::Trigger(_))) => format_tile("trigger"),
        (_, Some(_)) => format_tile("prop"),
        (PlayerAction::Jump(_), None) => format_tile("ledge"),
        (PlayerAction::Enter(_, destination), None) => format!("exit:{}", content.get_reference(*destination).name()),
        (PlayerAction::Lose | PlayerAction::Respawn, None) => "defeat".into(),
        (PlayerAction::Travel, None) => "fast-travel".into(),
        (_, None) => format_tile("tile"),
    };
    format!("{}/{source}", map.name())
}

fn format_fact(content: &Content, fact: &Fact) -> String {
    match fact {
        Fact::Flag(flag) => format!("flag:{flag}"),
        Fact::Counter(counter) => format!("counter:{counter}"),
        Fact::Item(item) => format!("item:{}", content.get_reference(*item).name()),
        Fact::Beaten(trainer) => format!("beaten:{}", content.get_reference(*trainer).name()),
        Fact::Removed(map, id) => format!("removed:{}:{id}", content.get_reference(*map).name()),
        Fact::Visited(map) => format!("visited:{}", content.get_reference(*map).name()),
        Fact::AnyTown => "any-town".into(),
        Fact::Caught(species) | Fact::Owns(species) => format!("species:{}", content.get_reference(*species).name()),
        Fact::AnyCreature => "any-creature".into(),
        Fact::Night => "time-of-day".into(),
        Fact::Respawn => "wake-point".into(),
    }
}

/// Why a search did not end with every soft-lock accepted.
pub(super) enum Interruption {
    SoftLock(Box<SoftLock>),
    /// The reduction moved this defeat to where it cannot happen. It must be pinned, and the search repeated.
    MisplacedDefeat(Edge),
    /// The budget ran out, mostly owing to these facts.
    Exhausted(Vec<FactId>),
}

impl From<Vec<FactId>> for Interruption {
    fn from(facts: Vec<FactId>) -> Self {
        Self::Exhausted(facts)
    }
}

/// Traces the losing transitions of a search on the whole graph, and matches them against the accepted names.
pub(super) struct SoftLockFinder<'a> {
    pub content: &'a Content,
    pub world: &'a WorldModel,
    /// The whole graph that was reduced.
    pub graph: &'a ProofGraph,
    pub reduced: &'a ReducedGraph,
    /// The indices of the defeats that the reduction did not move.
    pub pinned: &'a BTreeSet<usize>,
    /// A trail that has taken no edge.
    pub start: GraphTrace<'a>,
    /// Receives each accepted name that covers a soft-lock.
    pub matched_names: &'a mut BTreeSet<String>,
}

impl<'a> SoftLockFinder<'a> {
    /// Succeeds if every soft-lock is accepted. `first_path` is the reduced path to the earliest one.
    pub fn require_all_accepted(&mut self, search: &mut StateSearch, first_path: &[Edge]) -> Result<(), Interruption> {
        self.match_names(self.follow_path(first_path)?, search)?;
        let entrances = self.graph.index_incoming_edges();
        let mut traced_count = 0;
        for &edge in &self.reduced.graph.edges {
            let losing_states = search.find_losing_states(edge)?;
            if losing_states == StateSet::EMPTY {
                continue;
            }
            for origin in self.list_origins(edge, &entrances) {
                let mut remaining_states = losing_states;
                while let Some((state, path)) = search.find_path(edge.from, remaining_states) {
                    traced_count += 1;
                    if traced_count > MAX_TRACED_TRANSITIONS {
                        return Err(search.list_costliest_facts().into());
                    }
                    let Some(trail) = self.trace_origin(&path, &origin)? else { break };
                    let Some(facts) = self.match_names(trail, search)? else { break };
                    remaining_states = search.exclude_matching(remaining_states, &state, &facts)?;
                }
            }
        }
        Ok(())
    }

    /// The reduction merges edges with the same effect, such as two people who take the same item, and each is a
    /// separate soft-lock. Lists each edge that became `reduced_edge`, alone and after each edge by which the player
    /// can start its script.
    fn list_origins(&self, reduced_edge: Edge, entrances: &AdjacencyLists) -> Vec<Vec<usize>> {
        let edges = &self.graph.edges;
        let mut origins = Vec::new();
        for index in (0..edges.len()).filter(|&index| self.reduced.map_edge(edges[index]) == reduced_edge) {
            origins.push(vec![index]);
            let mut visited = BTreeSet::new();
            let mut stack = vec![edges[index].from];
            while let Some(node) = stack.pop() {
                // A defeat is reached the same way from everywhere in a merged node.
                if self.graph.is_field_node[node]
                    || reduced_edge.kind == EdgeKind::Uncontrollable
                    || !visited.insert(node)
                {
                    continue;
                }
                for &entrance in entrances.get(node) {
                    let source = edges[entrance].from;
                    if edges[entrance].kind != EdgeKind::Controllable
                        || self.reduced.node_class[source] != reduced_edge.from
                    {
                        continue;
                    }
                    if self.graph.is_field_node[source] {
                        origins.push(vec![entrance, index]);
                    }
                    stack.push(source);
                }
            }
        }
        origins
    }

    fn follow_path(&self, path: &[Edge]) -> Result<GraphTrace<'a>, Interruption> {
        let mut trail = self.start.clone();
        match path.iter().find(|&&edge| !trail.take_reduced_edge(self.reduced, edge)) {
            Some(&edge) => Err(Interruption::MisplacedDefeat(edge)),
            None => Ok(trail),
        }
    }

    /// Follows `path` and then the edges of `origin`. `None` if the player cannot get to them.
    fn trace_origin(&self, path: &[Edge], origin: &[usize]) -> Result<Option<GraphTrace<'a>>, Interruption> {
        let mut trail = self.follow_path(path)?;
        for index in origin {
            let edge = self.graph.edges[*index];
            if !trail.cross_exact(self.reduced, *index) {
                let is_movable =
                    edge.kind == EdgeKind::Uncontrollable && edge.to == RESPAWN && !self.pinned.contains(index);
                return if is_movable {
                    Err(Interruption::MisplacedDefeat(self.reduced.map_edge(edge)))
                } else {
                    Ok(None)
                };
            }
        }
        Ok(Some(trail))
    }

    /// Fails unless the soft-lock at the end of `trail` is accepted. Returns the facts that its accepted names
    /// mention, or `None` if its name mentions none and so covers every state.
    fn match_names(
        &mut self,
        trail: GraphTrace<'a>,
        search: &StateSearch,
    ) -> Result<Option<Vec<FactId>>, Interruption> {
        let lock = SoftLock::from_trace(trail, self.start.clone(), self.content, (self.world, self.reduced, search));
        let mut names = lock.list_names(self.content);
        names.retain(|(name, _)| self.content.manifest().accepted_soft_locks.contains(name));
        if names.is_empty() {
            return Err(Interruption::SoftLock(Box::new(lock)));
        }
        let find_id = |fact: Option<&Fact>| self.world.facts.iter().position(|known| Some(known) == fact);
        let facts = names.iter().map(|(_, fact)| find_id(*fact)).collect();
        self.matched_names.extend(names.into_iter().map(|(name, _)| name));
        Ok(facts)
    }
}
