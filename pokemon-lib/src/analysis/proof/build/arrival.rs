//! Builds the events that occur when the player arrives on a tile: by a step, by a warp, or at the end of a script.

use super::graph_builder::{GraphBuilder, ScriptFieldState, SubgraphKey};
use crate::{
    analysis::proof::model::{
        facts::{Fact, FactOp},
        graph::{NodeId, RESPAWN},
        regions::{SightLine, is_solid_at},
        route_step::{MapObjectId, PlayerAction, RouteStep},
        world_model::is_fast_travel_town,
    },
    content::{
        ItemId, MapId,
        link::layout::Walkability,
        model::{MapObject, MarkerRef, NpcDefinition},
    },
    engine::Direction,
    rules::{Position, field, field::MapTile, script::runner::ScriptRunner},
};

impl GraphBuilder<'_> {
    pub fn resolve_marker(&self, marker: &MarkerRef) -> MapTile {
        Position::from_marker(self.content, marker, Direction::Down).to_map_tile()
    }

    /// Builds the updates that mark `map` as visited, if it is a fast-travel town.
    pub fn build_town_visit(&mut self, map: MapId, next: NodeId) -> NodeId {
        if !is_fast_travel_town(self.content, map) {
            return next;
        }
        let visited = self.build_operation(Fact::Visited(map), FactOp::Set(1), next);
        self.build_operation(Fact::AnyTown, FactOp::Set(1), visited)
    }

    /// Builds a step onto `tile`. A trigger takes priority over a warp, and a warp over a trainer.
    pub fn build_arrival(&mut self, tile: MapTile, node: NodeId) -> NodeId {
        if self.is_plain(node) {
            return node;
        }
        self.build_once(SubgraphKey::Arrival(node), |builder| {
            let mut next = builder.build_field_entry(tile, 0);
            for (id, object) in builder.get_objects_at(tile) {
                if let MapObject::Warp(warp) = object {
                    let destination = builder.build_warp(builder.resolve_marker(&warp.to));
                    let taken = builder.build_forced_step(
                        RouteStep { tile, action: PlayerAction::StepOn, object: Some(id) },
                        destination,
                    );
                    next = builder.branch_on_presence(id, object, taken, next);
                }
            }
            builder.build_triggers(tile, next)
        })
    }

    /// Builds a warp to `tile` with no script to resume.
    pub fn build_warp(&mut self, tile: MapTile) -> NodeId {
        let landed = self.build_placement(tile, None, Self::build_landing);
        self.build_town_visit(tile.map, landed)
    }

    /// Builds the triggers and trainer checks that follow a warp, once the player is on a passable tile.
    pub fn build_landing(&mut self, tile: MapTile) -> NodeId {
        let field_node = self.build_field_entry(tile, 0);
        self.build_triggers(tile, field_node)
    }

    fn build_triggers(&mut self, tile: MapTile, mut next: NodeId) -> NodeId {
        let Some(node) = self.world.regions.get_node(tile) else { return next };
        for (id, object) in self.get_objects_at(tile) {
            if let MapObject::Trigger(trigger) = object {
                let fired = self.build_once(SubgraphKey::Trigger(node, id.index), |builder| {
                    let field_state = builder.create_field_state(tile);
                    let script = builder.build_script(ScriptRunner::new(trigger.script.clone()), Some(id), field_state);
                    builder
                        .build_forced_step(RouteStep { tile, action: PlayerAction::StepOn, object: Some(id) }, script)
                });
                next = self.branch_on_presence(id, object, fired, next);
            }
        }
        next
    }

    /// Builds the placement of the player on the passable tile nearest to `tile`. `build_next` builds what follows, for
    /// each tile that may be the nearest.
    pub fn build_placement(
        &mut self,
        tile: MapTile,
        terrain_item: Option<ItemId>,
        mut build_next: impl FnMut(&mut Self, MapTile) -> NodeId,
    ) -> NodeId {
        let mut conditional_tiles = Vec::<(NodeId, MapTile)>::new();
        let mut fallback = tile;
        for other in self.world_view.iter_tiles_by_distance(tile) {
            let Some(node) = self.world.regions.get_node(other) else { continue };
            let is_solid = |&(_, object): &(MapObjectId, &MapObject)| is_solid_at(self.content, object, other.position);
            let is_passable = self.world_view.get_cell(other).walkability == Walkability::Open
                || terrain_item.is_some() && self.get_terrain_item(other) == terrain_item;
            if self.is_plain(node) || is_passable && !self.get_objects_at(other).iter().any(is_solid) {
                fallback = other;
                break;
            } else if conditional_tiles.iter().all(|&(known, _)| known != node) && !self.is_exhausted() {
                self.work += conditional_tiles.len();
                conditional_tiles.push((node, other));
            }
        }
        let fallback = build_next(self, fallback);
        conditional_tiles.into_iter().rfold(fallback, |further, (_, other)| {
            let here = build_next(self, other);
            self.branch_on_passable(other, terrain_item, here, further)
        })
    }

    /// Builds the return of control to the player, after checking the fixed sight lines on `tile` from index
    /// `checked_sight_lines`.
    pub fn build_field_entry(&mut self, tile: MapTile, checked_sight_lines: usize) -> NodeId {
        let Some(node) = self.world.regions.get_node(tile) else {
            // A map with no passable tile is a dead end.
            let stuck = self.add_script_node();
            self.world.graph.is_field_node[stuck] = true;
            return stuck;
        };
        let sight_lines = self.world.regions.sight_lines.get(&tile).into_iter().flatten();
        let Some(&sight_line) = sight_lines.filter(|sight_line| sight_line.is_fixed).nth(checked_sight_lines) else {
            return node;
        };
        self.build_once(SubgraphKey::SightLines(node, checked_sight_lines), |builder| {
            let unseen = builder.build_field_entry(tile, checked_sight_lines + 1);
            builder.branch_on_spotted(
                sight_line,
                ScriptFieldState { checked_sight_lines: checked_sight_lines + 1, ..builder.create_field_state(tile) },
                unseen,
            )
        })
    }

    pub fn branch_on_spotted(
        &mut self,
        sight_line: SightLine,
        field_state: ScriptFieldState,
        on_false: NodeId,
    ) -> NodeId {
        let tile = field_state.tile;
        let id = MapObjectId { map: field_state.tile.map, index: sight_line.npc_index };
        let Some(object @ MapObject::Person(npc)) = id.get(self.content) else { return on_false };
        let step = RouteStep { tile, action: PlayerAction::Spotted, object: Some(id) };
        let mut seen = self.branch_on_challenge(npc, step, field_state, on_false);
        for distance in 1..sight_line.distance {
            seen = self.branch_on_unoccupied(
                MapTile { position: npc.at + sight_line.direction.offset() * distance, ..tile },
                self.get_terrain_item(tile),
                seen,
                on_false,
            );
        }
        self.branch_on_presence(id, object, seen, on_false)
    }

    /// Branches to the battle with `npc` if it is an unbeaten trainer, and otherwise to `on_false`.
    pub fn branch_on_challenge(
        &mut self,
        npc: &NpcDefinition,
        step: RouteStep,
        field_state: ScriptFieldState,
        on_false: NodeId,
    ) -> NodeId {
        let runner = field::create_trainer_challenge(self.world_view, npc, step.action == PlayerAction::Spotted);
        let Some((trainer, runner)) = npc.trainer.as_ref().zip(runner) else { return on_false };
        let battle = self.build_script(runner, step.object, ScriptFieldState { has_creature: true, ..field_state });
        let challenge_node = self.build_forced_step(step, battle);
        let ready = self.branch_on_can_fight(challenge_node, on_false);
        self.branch_on_fact(Fact::Beaten(trainer.id()), on_false, ready)
    }

    /// Returns the value of [`Fact::Respawn`] for `tile`, adding a respawn edge if its region has none yet.
    pub fn register_respawn_tile(&mut self, tile: MapTile) -> u16 {
        let regions = &self.world.regions;
        let respawn_tiles = &self.world.respawn_tiles;
        let is_same = |&other: &MapTile| {
            other == tile || regions.get_node(other).is_some_and(|node| regions.get_node(tile) == Some(node))
        };
        let value = respawn_tiles.iter().position(is_same).unwrap_or(respawn_tiles.len()) as u16;
        if usize::from(value) == respawn_tiles.len() {
            self.work += respawn_tiles.len() / 16;
            self.world.respawn_tiles.push(tile);
            let landed = self.build_warp(tile);
            let respawn_node =
                self.build_forced_step(RouteStep { tile, action: PlayerAction::Respawn, object: None }, landed);
            self.add_rule_edge(RESPAWN, Fact::Respawn, FactOp::Is(value), respawn_node);
        }
        value
    }
}
