//! Builds the subgraphs of scripts by running them on the game's interpreter, forking at every `If`, question and
//! battle outcome.

#![deny(clippy::wildcard_enum_match_arm)]

use super::graph_builder::{GraphBuilder, ScriptCursor, ScriptFieldState, SubgraphKey};
use crate::{
    analysis::proof::model::{
        facts::{Fact, FactOp},
        graph::{ENDING, EdgeKind, NodeId, RESPAWN},
        regions::is_stationary,
        route_step::{MapObjectId, PlayerAction, RouteStep},
    },
    content::{
        ItemRef, SpeciesId, get_id_or_none,
        model::{
            Actor, BattleCommand, Branch, Command, CommandClass, Condition, MapObject, MarkerRef, Movement,
            OpponentSpec, Passability, ScriptScreen, StateOp, Update, Variable,
        },
    },
    engine::{Point, SeededRandom},
    rules::{
        Progress,
        battle::Outcome,
        field::MapTile,
        script::{runner::ScriptRunner, state_op::get_maximum},
    },
};

/// The offsets of a tile's eight neighbours, clockwise. Those at odd indices are orthogonal.
const NEIGHBOUR_OFFSETS: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];

impl GraphBuilder<'_> {
    pub fn build_script(
        &mut self,
        runner: ScriptRunner,
        object: Option<MapObjectId>,
        field_state: ScriptFieldState,
    ) -> NodeId {
        self.work += 1;
        self.build_continuation(ScriptCursor { runner, run_id: self.work, object, field_state })
    }

    /// Builds the outgoing edges of every node in `pending_commands`.
    pub fn build_pending_commands(&mut self) {
        while let Some((node, command, cursor)) = self.pending_commands.pop().filter(|_| !self.is_exhausted()) {
            self.build_command(node, &command, cursor);
        }
    }

    /// Advances `cursor` to the next command that the proof models, and returns its node. The node's edges are built
    /// later, so a long script does not recurse deeply.
    fn build_continuation(&mut self, mut cursor: ScriptCursor) -> NodeId {
        while let Some(command) = cursor.runner.fetch_command().filter(|_| !self.is_exhausted()) {
            self.work += 1;
            match command.classify() {
                CommandClass::Branch(Branch::Call(_) | Branch::Stop) => self.run_control_flow(&mut cursor, &command),
                CommandClass::Speech(..) | CommandClass::Presentation(_) => {}
                // The proof assumes that money, creatures and scores are attainable, so it tracks none of them.
                CommandClass::State(StateOp::Update(Variable::Money, _))
                | CommandClass::Screen(
                    ScriptScreen::Storage | ScriptScreen::Nursery | ScriptScreen::Arcade | ScriptScreen::HeroNaming,
                ) => {}
                CommandClass::Movement(Movement::Walk(actor, marker)) => {
                    if let Some(marker) = self.content[cursor.field_state.tile.map].markers.get(&marker) {
                        self.apply_scripted_walk(&mut cursor, &actor, marker.at, 0);
                    }
                }
                CommandClass::Movement(Movement::Approach(actor)) => {
                    let goal = cursor.field_state.tile.position;
                    self.apply_scripted_walk(&mut cursor, &actor, goal, 1);
                }
                CommandClass::State(_)
                | CommandClass::Branch(Branch::Ask(..) | Branch::If(_) | Branch::Battle(_))
                | CommandClass::Movement(Movement::Warp(_))
                | CommandClass::Screen(ScriptScreen::Shop(_) | ScriptScreen::Ending) => {
                    let key = SubgraphKey::Command(
                        cursor.run_id,
                        cursor.runner.get_position_key(),
                        cursor.field_state.clone(),
                    );
                    return self.build_once(key, |builder| {
                        let node = builder.add_script_node();
                        builder.pending_commands.push((node, command, cursor));
                        node
                    });
                }
            }
        }
        self.build_script_end(&cursor.field_state)
    }

    /// Runs `command` on the interpreter, only for its effect on control flow.
    fn run_control_flow(&self, cursor: &mut ScriptCursor, command: &Command) {
        cursor.runner.execute_command(command, self.content, &mut Progress::default(), &mut SeededRandom::new(0));
    }

    fn build_command(&mut self, node: NodeId, command: &Command, mut cursor: ScriptCursor) {
        let tile = cursor.field_state.tile;
        let object = cursor.object;
        let create_step = |action| RouteStep { tile, action, object };
        let start = match command.classify() {
            CommandClass::Branch(Branch::If(branch)) => {
                let [on_true, on_false] = [true, false].map(|holds| {
                    let mut forked = cursor.clone();
                    forked.runner.take_branch(branch, holds);
                    self.build_continuation(forked)
                });
                self.branch_on_condition(&branch.when, on_true, on_false)
            }
            CommandClass::Branch(Branch::Ask(_, answers)) if !answers.is_empty() => {
                self.run_control_flow(&mut cursor, command);
                for (index, (text, _)) in answers.iter().enumerate() {
                    let mut forked = cursor.clone();
                    forked.runner.select_answer(index);
                    let next = self.build_continuation(forked);
                    self.add_step_edge(node, create_step(PlayerAction::Answer(index, text.clone())), next);
                }
                return;
            }
            CommandClass::Branch(Branch::Battle(battle)) => {
                self.run_control_flow(&mut cursor, command);
                self.build_battle(battle, &cursor)
            }
            CommandClass::Movement(Movement::Warp(place)) => self.build_script_warp(&place, &cursor),
            CommandClass::State(op) => {
                let next = self.build_continuation(cursor);
                let (action, changed) = self.build_state_op(op, tile, next);
                match action {
                    Some(action) => return self.add_step_edge(node, create_step(action), changed),
                    None => changed,
                }
            }
            CommandClass::Screen(ScriptScreen::Ending) => {
                let after = self.build_continuation(cursor);
                self.add_plain_edge(node, after, EdgeKind::Ignored);
                ENDING
            }
            CommandClass::Screen(ScriptScreen::Shop(stock)) => {
                for item in &stock {
                    let bought = self.build_item_update(item, 1, node);
                    self.add_step_edge(node, create_step(PlayerAction::Buy(item.id())), bought);
                }
                self.build_continuation(cursor)
            }
            // A question with no answers changes nothing, and `build_continuation` creates no node for the others.
            CommandClass::Branch(Branch::Ask(..) | Branch::Call(_) | Branch::Stop)
            | CommandClass::Speech(..)
            | CommandClass::Presentation(_)
            | CommandClass::Movement(Movement::Walk(..) | Movement::Approach(_))
            | CommandClass::Screen(
                ScriptScreen::Storage | ScriptScreen::Nursery | ScriptScreen::Arcade | ScriptScreen::HeroNaming,
            ) => self.build_continuation(cursor),
        };
        self.add_plain_edge(node, start, EdgeKind::Controllable);
    }

    fn build_script_warp(&mut self, marker: &MarkerRef, cursor: &ScriptCursor) -> NodeId {
        let goal = self.resolve_marker(marker);
        let landed = self.build_placement(goal, None, |builder, tile| {
            let field_state = ScriptFieldState { tile, has_warped: true, ..ScriptFieldState::default() };
            let next = builder.build_continuation(ScriptCursor { field_state, ..cursor.clone() });
            builder.build_forced_step(RouteStep { tile, action: PlayerAction::Arrive, object: cursor.object }, next)
        });
        self.build_town_visit(goal.map, landed)
    }

    /// Builds the nodes that apply `op` at `tile` and lead to `next`. Returns the action that a route reports for it,
    /// if any, and the entry node.
    fn build_state_op(&mut self, op: StateOp, tile: MapTile, next: NodeId) -> (Option<PlayerAction>, NodeId) {
        match op {
            StateOp::Update(variable, update) => (None, self.build_update(variable, update, next)),
            StateOp::GiveCreature(gift) => {
                let species = get_id_or_none(&gift.species);
                let owned = self.build_species_gain(species, next);
                (Some(PlayerAction::Receive(species)), self.build_operation(Fact::AnyCreature, FactOp::Set(1), owned))
            }
            StateOp::TakeCreature(species) => {
                (None, self.build_operation(Fact::Owns(species.id()), FactOp::Set(0), next))
            }
            StateOp::HealParty => (Some(PlayerAction::Heal), next),
            StateOp::SetRespawn => {
                let respawn_index = self.register_respawn_tile(tile);
                (None, self.build_operation(Fact::Respawn, FactOp::Set(respawn_index), next))
            }
        }
    }

    fn build_update(&mut self, variable: Variable, update: Update, next: NodeId) -> NodeId {
        let fact = match variable {
            Variable::Flag(flag) => Fact::Flag(flag.clone()),
            Variable::Counter(counter) => Fact::Counter(counter.clone()),
            Variable::Item(item) => Fact::Item(item.id()),
            Variable::Money => return next,
        };
        // Every tracked variable's maximum fits in a `u16`.
        let maximum = get_maximum(variable, self.content);
        let op = match update {
            Update::Set(_) => FactOp::Set(update.apply(0, maximum) as u16),
            Update::Add(delta) => {
                FactOp::Add { delta: delta.clamp(i16::MIN.into(), i16::MAX.into()) as i16, maximum: maximum as u16 }
            }
        };
        self.build_operation(fact, op, next)
    }

    /// Builds the update that adds `delta` to the count of `item` in the bag.
    pub fn build_item_update(&mut self, item: &ItemRef, delta: i16, next: NodeId) -> NodeId {
        self.build_update(Variable::Item(item), Update::Add(delta.into()), next)
    }

    /// Builds the updates that mark `species` and its evolutions as caught and owned, for those that a condition tests
    /// for.
    pub fn build_species_gain(&mut self, species: SpeciesId, next: NodeId) -> NodeId {
        let forms = self.world.summary.find_tested_forms(self.content, species);
        let facts = forms.into_iter().flat_map(|form| [Fact::Caught(form), Fact::Owns(form)]);
        facts.fold(next, |next, fact| self.build_operation(fact, FactOp::Set(1), next))
    }

    fn build_battle(&mut self, battle: &BattleCommand, cursor: &ScriptCursor) -> NodeId {
        let create_step = |action| RouteStep { tile: cursor.field_state.tile, action, object: cursor.object };
        let build_outcome = |builder: &mut Self, outcome| {
            let mut forked = cursor.clone();
            let respawns = forked.runner.finish_battle(builder.content, &mut Progress::default(), outcome);
            if respawns { RESPAWN } else { builder.build_continuation(forked) }
        };
        let battle_node = self.add_script_node();
        let won = build_outcome(self, Outcome::Won);
        let lost = build_outcome(self, Outcome::Lost);
        match &battle.foe {
            OpponentSpec::Trainer(trainer) => {
                let beaten = self.build_operation(Fact::Beaten(trainer.id()), FactOp::Set(1), won);
                self.add_step_edge(battle_node, create_step(PlayerAction::Win(Some(trainer.id()))), beaten);
            }
            OpponentSpec::Wild(wild) => {
                let species = get_id_or_none(&wild.species);
                let caught = self.build_species_gain(species, won);
                let fled = build_outcome(self, Outcome::Fled);
                for (action, next) in
                    [(PlayerAction::Win(None), won), (PlayerAction::Catch(species), caught), (PlayerAction::Flee, fled)]
                {
                    self.add_step_edge(battle_node, create_step(action), next);
                }
            }
        }
        self.add_step_edge(battle_node, create_step(PlayerAction::Lose), lost);
        if cursor.field_state.has_creature { battle_node } else { self.branch_on_can_fight(battle_node, lost) }
    }

    /// Moves the player to `goal`, or records in `moved_npcs` whether an NPC's walk to within `stop_distance` of `goal`
    /// vacates a chokepoint.
    fn apply_scripted_walk(&self, cursor: &mut ScriptCursor, actor: &Actor, goal: Point, stop_distance: i32) {
        let ScriptFieldState { tile, moved_npcs, .. } = &mut cursor.field_state;
        let map = &self.content[tile.map];
        let id = match actor {
            Actor::Player => {
                tile.position = goal;
                return;
            }
            Actor::This => cursor.runner.owner_id(),
            Actor::Person(id) => Some(id),
        };
        let is_target = |object: &MapObject| matches!(object, MapObject::Person(npc) if Some(&npc.id) == id);
        let Some(index) = map.things.iter().position(is_target) else { return };
        moved_npcs.retain(|&other| other != index);
        let home = MapTile { position: map.things[index].position(), ..*tile };
        if is_potential_obstacle(&map.things[index])
            && home.position.distance(goal) > stop_distance
            && self.is_chokepoint(home)
        {
            moved_npcs.push(index);
        }
    }

    /// Whether an NPC on `tile` prevents the player from walking around it from one side to another.
    fn is_chokepoint(&self, tile: MapTile) -> bool {
        let get_region = |index: usize| {
            self.world
                .regions
                .get_node(MapTile { position: tile.position + Point::from(NEIGHBOUR_OFFSETS[index % 8]), ..tile })
        };
        let is_open = |index: usize| get_region(index).is_some();
        let is_on_edge = !self.content[tile.map].bounds().inset(1).contains(tile.position);
        let is_last_of_arc =
            |&side_index: &usize| is_open(side_index) && !(is_open(side_index + 1) && is_open(side_index + 2));
        let has_blocked_side = |&offset: &(i32, i32)| {
            self.world_view.get_cell(MapTile { position: tile.position + Point::from(offset), ..tile }).passability
                != Passability::OPEN
        };
        is_on_edge
            || NEIGHBOUR_OFFSETS.iter().any(has_blocked_side)
            || [1, 3, 5, 7].into_iter().filter(is_last_of_arc).count() > 1
    }

    /// Builds the return to the field after a script. An NPC that the script moved returns to its home tile when the
    /// player leaves the map or loads a save. Until then, that tile is passable.
    fn build_script_end(&mut self, field_state: &ScriptFieldState) -> NodeId {
        let ScriptFieldState { tile, has_warped, checked_sight_lines, terrain_item, .. } = *field_state;
        let field_node = self.build_placement(tile, terrain_item, |builder, final_tile| {
            if has_warped {
                builder.build_landing(final_tile)
            } else {
                builder.build_field_entry(final_tile, checked_sight_lines)
            }
        });
        if field_state.moved_npcs.is_empty() {
            return field_node;
        }
        let choice = self.add_script_node();
        self.add_plain_edge(choice, field_node, EdgeKind::Controllable);
        for &index in &field_state.moved_npcs {
            let home_tile = MapTile { position: self.content[tile.map].things[index].position(), ..tile };
            let is_blocked = |other: MapTile| {
                other != home_tile && self.get_objects_at(other).iter().any(|(_, object)| is_potential_obstacle(object))
            };
            if let Some(node) = self.world.regions.get_node(home_tile)
                && self.world_view.find_path(tile, |position| position == home_tile.position, is_blocked).is_some()
            {
                let step = RouteStep {
                    tile: home_tile,
                    action: PlayerAction::SlipPast,
                    object: Some(MapObjectId { map: tile.map, index }),
                };
                self.add_step_edge(choice, step, node);
            }
        }
        choice
    }
}

/// Whether `object` may stop a player who walks over its tile, when the terrain there is passable.
fn is_potential_obstacle(object: &MapObject) -> bool {
    match object {
        MapObject::Person(npc) => is_stationary(npc),
        MapObject::Warp(_) => true,
        MapObject::Prop(_)
        | MapObject::Sign(_)
        | MapObject::Item(_)
        | MapObject::Obstacle(_)
        | MapObject::Trigger(_) => object.prop().is_some() && *object.condition() != Condition::Always,
    }
}
