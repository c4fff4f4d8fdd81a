//! Relaxed reachability: once a fact has had a value, that value is assumed to be available everywhere.
//!
//! It takes time proportional to the size of the graph, and only over-approximates.

use std::collections::{BTreeSet, VecDeque};

use crate::{
    analysis::proof::model::{
        facts::{FactId, FactValues},
        graph::{NodeId, ProofGraph},
        regions::RegionMap,
        route_step::MapObjectId,
        world_model::WorldModel,
    },
    content::MapId,
    rules::field::MapTile,
};

pub(crate) struct RelaxedReachability {
    /// For each node, whether it is reached.
    pub is_reached: Vec<bool>,
    /// For each reached node, the number of nodes reached before it.
    pub discovery_indices: Vec<usize>,
    /// For each fact, the values that it may have.
    pub possible_values: Vec<Vec<u16>>,
    /// The entries of `possible_values` in order of discovery, excluding the initial values.
    pub discovered_values: Vec<(FactId, u16)>,
}

impl RelaxedReachability {
    pub fn new(graph: &ProofGraph, start: NodeId, values: &FactValues) -> Self {
        let outgoing = graph.index_outgoing_edges();
        let mut rules_by_fact = vec![Vec::new(); values.len()];
        let mut reachability = Self {
            is_reached: vec![false; graph.is_field_node.len()],
            discovery_indices: vec![0; graph.is_field_node.len()],
            possible_values: values.iter().map(|&value| vec![value]).collect(),
            discovered_values: Vec::new(),
        };
        let mut known: BTreeSet<(FactId, u16)> = values.iter().copied().enumerate().collect();
        let mut queue = VecDeque::from([start]);
        let mut pending_rules = Vec::new();
        let mut discovery_index = 0;
        while let Some(node) = queue.pop_front() {
            if std::mem::replace(&mut reachability.is_reached[node], true) {
                continue;
            }
            reachability.discovery_indices[node] = discovery_index;
            discovery_index += 1;
            for edge in outgoing.get(node).iter().map(|&edge| &graph.edges[edge]) {
                let Some(rule) = edge.rule else {
                    queue.push_back(edge.to);
                    continue;
                };
                rules_by_fact[rule.fact].push((rule, edge.to));
                pending_rules
                    .extend(reachability.possible_values[rule.fact].iter().map(|&value| (rule, edge.to, value)));
            }
            while let Some((rule, to, value)) = pending_rules.pop() {
                let Some(after) = rule.op.apply(value) else { continue };
                if !reachability.is_reached[to] && queue.back() != Some(&to) {
                    queue.push_back(to);
                }
                if after != value && known.insert((rule.fact, after)) {
                    reachability.possible_values[rule.fact].push(after);
                    reachability.discovered_values.push((rule.fact, after));
                    pending_rules.extend(rules_by_fact[rule.fact].iter().map(|&(rule, to)| (rule, to, after)));
                }
            }
        }
        reachability
    }
}

/// The tiles, maps and map objects that a player can reach, before or after the credits. It is an over-approximation:
/// when in doubt, a query returns `true`.
#[derive(Clone, Default)]
pub struct Reach(Option<ReachedSets>);

#[derive(Clone)]
struct ReachedSets {
    regions: RegionMap,
    is_reached: Vec<bool>,
    maps: BTreeSet<MapId>,
    objects: BTreeSet<MapObjectId>,
}

impl Reach {
    pub(crate) fn new(world: WorldModel, RelaxedReachability { mut is_reached, .. }: RelaxedReachability) -> Self {
        let reached_edges = world.graph.edges.iter().zip(&world.steps).filter(|(edge, _)| is_reached[edge.from]);
        let steps: Vec<_> = reached_edges.filter_map(|(_, step)| step.as_ref()).collect();
        // A warp's tile counts as reached, although the player never has control there.
        for node in steps.iter().filter_map(|step| world.regions.get_node(step.tile)) {
            is_reached[node] = true;
        }
        let reached_tiles =
            (0..is_reached.len()).filter(|&node| is_reached[node]).filter_map(|node| world.regions.get_sample(node));
        let maps = reached_tiles.map(|(tile, _)| tile.map).collect();
        let objects = steps.iter().filter_map(|step| step.object).collect();
        Self(Some(ReachedSets { regions: world.regions, is_reached, maps, objects }))
    }

    /// Whether the player can stand on `tile`, or step onto its warp or trigger.
    pub fn contains_tile(&self, tile: MapTile) -> bool {
        self.0
            .as_ref()
            .is_none_or(|reached| reached.regions.get_node(tile).is_some_and(|node| reached.is_reached[node]))
    }

    /// Whether the player can reach any tile of `map`.
    pub fn contains_map(&self, map: MapId) -> bool {
        self.0.as_ref().is_none_or(|reached| reached.maps.contains(&map))
    }

    /// Whether the player can interact with or step on `object` while it is present. It is `false` for a prop with no
    /// script.
    pub fn contains_object(&self, object: MapObjectId) -> bool {
        self.0.as_ref().is_none_or(|reached| reached.objects.contains(&object))
    }
}
