//! Builds the edges for the actions that a player can choose on the field.

use std::collections::{BTreeSet, HashSet};

use super::graph_builder::GraphBuilder;
use crate::{
    analysis::proof::model::{
        facts::{Fact, FactOp},
        graph::{EdgeKind, FAST_TRAVEL, FIXED_NODE_COUNT, NodeId, RESPAWN},
        regions::is_stationary,
        route_step::{MapObjectId, PlayerAction, RouteStep},
        world_model::is_fast_travel_town,
    },
    content::{
        MapId, TerrainId,
        link::layout::Walkability,
        model::{EncounterTable, MapObject, MarkerRef, TimeOfDay},
    },
    engine::Direction,
    rules::{
        Progress, field,
        field::{MapTile, TileStep},
    },
};

impl GraphBuilder<'_> {
    /// Adds the steps out of each region of `map`, and its wild encounters.
    pub fn add_movement_edges(&mut self, map: MapId) {
        let cells = &self.content.get_layout(map).cells;
        let mut connected_regions = HashSet::new();
        let mut encounter_regions = BTreeSet::new();
        for position in self.content[map].bounds().points() {
            let tile = MapTile { map, position };
            let Some((from, cell)) = self.world.regions.get_node(tile).zip(cells.get(position)) else { continue };
            if self.is_exhausted() {
                return;
            } else if cell.has_encounters && encounter_regions.insert((from, cell.terrain)) {
                self.add_encounter_edges(from, tile, cell.terrain);
            }
            for direction in Direction::ALL {
                // Fast path: nearly every step stays in its region or hits a wall, and the full step rule is slow.
                let stays_in_region = self.world.regions.get_node(MapTile { map, position: position + direction })
                    == Some(from)
                    || cells.get(position + direction).is_some_and(|next| next.walkability == Walkability::Solid);
                if !stays_in_region
                    && let Some(stride) = self.world_view.compute_step(tile, direction)
                    && let Some(to) = self.world.regions.get_node(stride.destination).filter(|&to| to != from)
                    && connected_regions.insert((from, to))
                {
                    self.add_stride_edge((from, tile), direction, stride, to);
                }
            }
        }
    }

    fn add_stride_edge(
        &mut self,
        (from, tile): (NodeId, MapTile),
        direction: Direction,
        TileStep { destination, is_jump }: TileStep,
        region: NodeId,
    ) {
        let arrived = self.build_arrival(destination, region);
        let entered =
            if destination.map == tile.map { arrived } else { self.build_town_visit(destination.map, arrived) };
        let attempt_node = self.branch_on_unoccupied(destination, self.get_terrain_item(tile), entered, from);
        let action = match is_jump {
            true => PlayerAction::Jump(direction),
            false if destination.map != tile.map => PlayerAction::Enter(direction, destination.map),
            false if self.world_view.is_two_way(tile, direction) => PlayerAction::Walk(direction),
            false => PlayerAction::Cross(direction),
        };
        if attempt_node != from {
            self.add_step_edge(from, RouteStep { tile, action, object: None }, attempt_node);
        }
    }

    fn add_encounter_edges(&mut self, from: NodeId, tile: MapTile, terrain: TerrainId) {
        let content = self.content;
        let times =
            [TimeOfDay::Day, TimeOfDay::Night].into_iter().take(1 + usize::from(content.manifest().day_and_night));
        let find_table = |time| {
            content[tile.map].encounters.iter().find(|table: &&EncounterTable| {
                table.terrain.as_ref().is_none_or(|required| required.id() == terrain)
                    && table.time.is_none_or(|required| required == time)
            })
        };
        let entries = times.filter_map(find_table).filter(|table| table.rate > 0).flat_map(|table| &table.creatures);
        let wild_species: BTreeSet<_> = entries.map(|entry| entry.species.id()).collect();
        if wild_species.is_empty() {
            return;
        }
        let battle = self.add_script_node();
        let create_step = |action| RouteStep { tile, action, object: None };
        self.add_plain_edge(battle, from, EdgeKind::Controllable);
        self.add_step_edge(battle, create_step(PlayerAction::Lose), RESPAWN);
        for species in wild_species {
            let caught =
                if self.world.summary.has_species_tests() { self.build_species_gain(species, from) } else { from };
            if caught != from {
                self.add_step_edge(battle, create_step(PlayerAction::Catch(species)), caught);
            }
        }
        let encounter_node = self.branch_on_can_fight(battle, from);
        self.add_plain_edge(from, encounter_node, EdgeKind::Controllable);
    }

    /// Adds the interactions with each object of `map`, from every side.
    pub fn add_interaction_edges(&mut self, map: MapId) {
        let content = self.content;
        let mut added = HashSet::new();
        for (index, object) in content[map].things.iter().enumerate().filter(|(_, object)| is_interactive(object)) {
            let is_mobile = matches!(object, MapObject::Person(npc) if !is_stationary(npc));
            for position in content.get_layout(map).get_extent(index).points() {
                for (tile, ahead, facing) in self.find_interaction_tiles(MapTile { map, position }, object) {
                    let Some(from) = self.world.regions.get_node(tile) else { continue };
                    let id = MapObjectId { map, index };
                    let candidates =
                        if is_mobile { vec![(id, None)] } else { self.find_interaction_candidates(ahead, facing) };
                    if added.insert((from, candidates.clone())) {
                        self.add_interaction_edge(from, tile, facing, &candidates);
                    }
                }
            }
        }
    }

    /// Returns each tile from which the player might interact with `target`, with the tile ahead and the facing
    /// direction.
    fn find_interaction_tiles(&self, target: MapTile, object: &MapObject) -> Vec<(MapTile, MapTile, Direction)> {
        let max_distance = if matches!(object, MapObject::Person(_)) { 2 } else { 1 };
        let from_side = |facing: Direction| {
            let behind = move |ahead: MapTile| {
                let tile = self.world_view.find_neighbour(ahead, facing.opposite())?;
                (self.world_view.reach_across_edge(tile, facing) == Some(ahead)).then_some((tile, ahead, facing))
            };
            let across = move |&(tile, ..): &(MapTile, MapTile, Direction)| {
                self.find_counter_at(tile).and_then(|_| behind(tile))
            };
            std::iter::successors(behind(target), across).take(max_distance)
        };
        Direction::ALL.into_iter().flat_map(from_side).collect()
    }

    fn find_counter_at(&self, tile: MapTile) -> Option<MapObjectId> {
        let is_counter =
            |(_, object): &(MapObjectId, &MapObject)| object.prop().is_some_and(|prop| self.content[prop].counter);
        self.get_objects_at(tile).into_iter().rfind(is_counter).map(|(id, _)| id)
    }

    /// Returns the objects that may respond to a player who faces `ahead`, lowest priority first, each with the counter
    /// that it is behind, if any.
    fn find_interaction_candidates(
        &self,
        ahead: MapTile,
        facing: Direction,
    ) -> Vec<(MapObjectId, Option<MapObjectId>)> {
        let is_stationary_npc = |object: &MapObject| matches!(object, MapObject::Person(npc) if is_stationary(npc));
        let is_interactive_object =
            |object: &MapObject| is_interactive(object) && !matches!(object, MapObject::Person(_));
        let find_matching = |tile, predicate: fn(&MapObject) -> bool, counter| {
            self.get_objects_at(tile)
                .into_iter()
                .filter(move |(_, object)| predicate(object))
                .map(move |(id, _)| (id, counter))
        };
        let counter = self.find_counter_at(ahead);
        let beyond = counter.and_then(|_| self.world_view.reach_across_edge(ahead, facing));
        let behind_counter = beyond.into_iter().flat_map(|beyond| find_matching(beyond, is_stationary_npc, counter));
        find_matching(ahead, is_interactive_object, None)
            .chain(behind_counter)
            .chain(find_matching(ahead, is_stationary_npc, None))
            .collect()
    }

    fn add_interaction_edge(
        &mut self,
        from: NodeId,
        tile: MapTile,
        facing: Direction,
        candidates: &[(MapObjectId, Option<MapObjectId>)],
    ) {
        let mut next = from;
        for &(id, counter) in candidates {
            let Some(object) = id.get(self.content) else { continue };
            let used = self.build_interaction(
                from,
                object,
                RouteStep { tile, action: PlayerAction::Use(facing), object: Some(id) },
            );
            let found = self.branch_on_presence(id, object, used, next);
            next = match counter.and_then(|id| Some((id, id.get(self.content)?))) {
                Some((id, counter)) => self.branch_on_presence(id, counter, found, next),
                None => found,
            };
        }
        self.add_step_edge(from, RouteStep { tile, action: PlayerAction::Walk(facing), object: None }, next);
    }

    fn build_interaction(&mut self, from: NodeId, object: &MapObject, step: RouteStep) -> NodeId {
        let field_state = self.create_field_state(step.tile);
        let id = step.object;
        let map = id.map_or(step.tile.map, |id| id.map);
        // With an empty party, even a trainer runs its ordinary script instead of a battle.
        let runner = field::interact_with_object(self.content, &mut Progress::default(), map, object);
        let mut next = runner.map_or(from, |runner| self.build_script(runner, id, field_state.clone()));
        if let (MapObject::Item(_) | MapObject::Obstacle(_), Some(name)) = (object, object.id()) {
            next = self.build_operation(Fact::Removed(map, name.clone()), FactOp::Set(1), next);
        }
        if let MapObject::Obstacle(obstacle) = object {
            next = self.branch_on_fact(Fact::Item(obstacle.needs.id()), next, from);
        }
        let used = self.build_forced_step(step.clone(), next);
        if let MapObject::Person(npc) = object { self.branch_on_challenge(npc, step, field_state, used) } else { used }
    }

    /// Adds the edges for waiting in the line of sight of a trainer that turns.
    pub fn add_sight_line_edges(&mut self) {
        let sight_lines = self.world.regions.sight_lines.clone();
        let mut added = HashSet::new();
        for (tile, sight_line) in sight_lines
            .iter()
            .flat_map(|(&tile, tile_sight_lines)| tile_sight_lines.iter().map(move |&sight_line| (tile, sight_line)))
        {
            let Some(from) = self.world.regions.get_node(tile).filter(|_| !sight_line.is_fixed) else { continue };
            if added.insert((from, sight_line.npc_index, sight_line.direction, sight_line.distance > 1)) {
                let seen = self.branch_on_spotted(sight_line, self.create_field_state(tile), from);
                self.add_plain_edge(from, seen, EdgeKind::Controllable);
            }
        }
    }

    pub fn add_fast_travel_edges(&mut self) {
        let content = self.content;
        let Some(condition) = &content.manifest().fast_travel else { return };
        let towns: Vec<MapId> =
            content.ids().iter().copied().filter(|&map| is_fast_travel_town(content, map)).collect();
        for &town in &towns {
            let tile = self.resolve_marker(&MarkerRef(
                content.get_reference(town),
                content[town].landing.clone().unwrap_or_default(),
            ));
            let landed = self.build_warp(tile);
            let travel_node =
                self.build_forced_step(RouteStep { tile, action: PlayerAction::Travel, object: None }, landed);
            self.add_rule_edge(FAST_TRAVEL, Fact::Visited(town), FactOp::AtLeast(1), travel_node);
        }
        // A node with an edge to plain outdoor ground needs no fast-travel edge of its own: the player can travel from
        // there.
        let regions = &self.world.regions;
        let is_outdoors = |node| regions.get_sample(node).is_some_and(|(tile, _)| !content[tile.map].indoors);
        let edges_to_plain =
            self.world.graph.edges.iter().filter(|edge| self.is_plain(edge.to) && is_outdoors(edge.to));
        let redundant_origins: HashSet<NodeId> =
            edges_to_plain.map(|edge| edge.from).filter(|&node| !self.is_plain(node)).collect();
        let region_nodes = FIXED_NODE_COUNT..FIXED_NODE_COUNT + regions.samples.len();
        let origins: Vec<NodeId> = region_nodes
            .filter(|&node| !towns.is_empty() && is_outdoors(node) && !redundant_origins.contains(&node))
            .collect();
        for from in origins {
            let if_any_town = self.branch_on_fact(Fact::AnyTown, FAST_TRAVEL, from);
            let if_allowed = self.branch_on_condition(condition, if_any_town, from);
            self.add_plain_edge(from, if_allowed, EdgeKind::Controllable);
        }
    }

    /// Adds the edges for discarding an item and for waiting until day or night. Either action can be deferred until
    /// just before its fact is tested, so the edges are added only at those field nodes.
    pub fn add_discard_and_wait_edges(&mut self) {
        let graph = &self.world.graph;
        let incoming = self.world.graph.index_incoming_edges();
        let is_player_mutable = |fact: &Fact| match fact {
            Fact::Item(item) => self.content[*item].is_disposable(),
            fact => *fact == Fact::Night,
        };
        let tests =
            graph.edges.iter().filter_map(|edge| Some((edge.from, edge.rule.filter(|rule| rule.is_test())?.fact)));
        let mut frontier: Vec<_> = tests.filter(|&(_, fact)| is_player_mutable(&self.world.facts[fact])).collect();
        let mut visited = BTreeSet::new();
        while let Some((node, fact)) = frontier.pop().filter(|_| !self.is_exhausted()) {
            if visited.insert((node, fact)) && !graph.is_field_node[node] {
                self.work += 1;
                frontier.extend(incoming.get(node).iter().map(|&edge| (graph.edges[edge].from, fact)));
            }
        }
        for (from, fact) in visited {
            let Some((tile, _)) = self.world.regions.get_sample(from) else { continue };
            let (action, action_node) = match self.world.facts[fact] {
                Fact::Item(item) => {
                    let field_node = self.build_placement(tile, self.get_terrain_item(tile), |builder, tile| {
                        builder.build_field_entry(tile, 0)
                    });
                    let discarded = self.build_item_update(&self.content.get_reference(item), -1, field_node);
                    (PlayerAction::Discard(item), self.branch_on_fact(Fact::Item(item), discarded, from))
                }
                _ => {
                    let [day, night] = [0, 1].map(|value| self.build_operation(Fact::Night, FactOp::Set(value), from));
                    (PlayerAction::Wait, self.branch_on_fact(Fact::Night, day, night))
                }
            };
            self.add_step_edge(from, RouteStep { tile, action, object: None }, action_node);
        }
    }
}

/// Whether pressing Confirm at `object` can have an effect.
fn is_interactive(object: &MapObject) -> bool {
    match object {
        MapObject::Prop(placed) => !placed.script.is_empty(),
        MapObject::Person(_) | MapObject::Sign(_) | MapObject::Item(_) | MapObject::Obstacle(_) => true,
        MapObject::Trigger(_) | MapObject::Warp(_) => false,
    }
}
