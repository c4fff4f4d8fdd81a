//! Adds nodes and edges to a [`WorldModel`]. Subgraphs are built backward: a `build_*` or `branch_on_*` method takes
//! the successor nodes, and returns the subgraph's entry node.

use std::{cell::Cell, collections::HashMap};

use crate::{
    analysis::proof::model::{
        facts::{Fact, FactId, FactOp, FactRule},
        graph::{Edge, EdgeKind, NodeId},
        regions::{is_solid_at, is_stationary},
        route_step::{MapObjectId, PlayerAction, RouteStep},
        world_model::WorldModel,
    },
    content::{
        Content, ItemId,
        link::layout::Walkability,
        model::{Command, Condition, MapObject, TimeOfDay},
        tag,
    },
    rules::{
        field::{MapTile, WorldView},
        script::runner::ScriptRunner,
    },
};

/// The budget for edges added and commands read. Scripts that call each other can have exponentially many paths.
const MAX_WORK: usize = 3_000_000;
/// The budget for map objects looked up. The cost is quadratic in the number of objects on one tile.
const MAX_OBJECT_LOOKUPS: usize = 10_000_000;

/// A position in a running script.
#[derive(Clone)]
pub struct ScriptCursor {
    pub runner: ScriptRunner,
    /// Distinguishes this run of a script from every other.
    pub run_id: usize,
    pub object: Option<MapObjectId>,
    pub field_state: ScriptFieldState,
}

/// The field state that a running script tracks and changes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ScriptFieldState {
    pub tile: MapTile,
    pub has_warped: bool,
    /// The NPCs that have left their home tiles, as indices into the map's object list.
    pub moved_npcs: Vec<usize>,
    /// The number of fixed sight lines on `tile` that have already been checked.
    pub checked_sight_lines: usize,
    /// Whether the player is known to have a creature.
    pub has_creature: bool,
    /// See [`GraphBuilder::get_terrain_item`].
    pub terrain_item: Option<ItemId>,
}

/// The cache key of a subgraph that is built once and shared by every edge that leads to it.
#[derive(PartialEq, Eq, Hash)]
pub enum SubgraphKey {
    Arrival(NodeId),
    Trigger(NodeId, usize),
    SightLines(NodeId, usize),
    Command(usize, Vec<(usize, usize)>, ScriptFieldState),
}

pub struct GraphBuilder<'a> {
    pub content: &'a Content,
    /// For the rules that do not depend on progress. Its progress has one creature and nothing else.
    pub world_view: WorldView<'a>,
    pub world: WorldModel,
    pub subgraphs: HashMap<SubgraphKey, NodeId>,
    /// Script nodes whose outgoing edges are not built yet, each with its command.
    pub pending_commands: Vec<(NodeId, Command, ScriptCursor)>,
    pub work: usize,
    object_lookups: Cell<usize>,
    fact_ids: HashMap<Fact, FactId>,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(world_view: WorldView<'a>, world: WorldModel) -> Self {
        Self {
            content: world_view.content,
            world_view,
            world,
            subgraphs: HashMap::new(),
            pending_commands: Vec::new(),
            work: 0,
            object_lookups: Cell::new(0),
            fact_ids: HashMap::new(),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK || self.object_lookups.get() > MAX_OBJECT_LOOKUPS
    }

    /// Adds a script node with no edges.
    pub fn add_script_node(&mut self) -> NodeId {
        self.world.graph.is_field_node.push(false);
        self.world.graph.is_field_node.len() - 1
    }

    /// Returns the entry node of the subgraph for `key`, calling `build` only if it is not cached.
    pub fn build_once(&mut self, key: SubgraphKey, build: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        self.subgraphs.get(&key).copied().unwrap_or_else(|| {
            let node = build(self);
            self.subgraphs.insert(key, node);
            node
        })
    }

    pub fn create_rule(&mut self, fact: Fact, op: FactOp) -> Option<FactRule> {
        let facts = &mut self.world.facts;
        let fact = *self.fact_ids.entry(fact).or_insert_with_key(|fact| {
            facts.push(fact.clone());
            facts.len() - 1
        });
        Some(FactRule { fact, op })
    }

    pub fn add_edge(&mut self, edge: Edge, step: Option<RouteStep>) {
        self.work += 1;
        self.world.graph.edges.push(edge);
        self.world.steps.push(step);
    }

    pub fn add_plain_edge(&mut self, from: NodeId, to: NodeId, kind: EdgeKind) {
        self.add_edge(Edge { from, to, rule: None, kind }, None);
    }

    /// Adds an edge labelled with `step`. The edge is uncontrollable if the step is a defeat.
    pub fn add_step_edge(&mut self, from: NodeId, step: RouteStep, to: NodeId) {
        let kind = if step.action == PlayerAction::Lose { EdgeKind::Uncontrollable } else { EdgeKind::Controllable };
        self.add_edge(Edge { from, to, rule: None, kind }, Some(step));
    }

    /// Builds a node whose only outgoing edge performs `step` and leads to `next`.
    pub fn build_forced_step(&mut self, step: RouteStep, next: NodeId) -> NodeId {
        let node = self.add_script_node();
        self.add_step_edge(node, step, next);
        node
    }

    pub fn add_rule_edge(&mut self, from: NodeId, fact: Fact, op: FactOp, to: NodeId) {
        let rule = self.create_rule(fact, op);
        self.add_edge(Edge { from, to, rule, kind: EdgeKind::Controllable }, None);
    }

    /// Builds a node with an edge that applies `op` to `fact` and leads to `next`.
    pub fn build_operation(&mut self, fact: Fact, op: FactOp, next: NodeId) -> NodeId {
        let node = self.add_script_node();
        self.add_rule_edge(node, fact, op, next);
        node
    }

    pub fn branch_on_test(&mut self, fact: Fact, op: FactOp, on_true: NodeId, on_false: NodeId) -> NodeId {
        let Some(negated) = op.negate().filter(|_| on_true != on_false) else { return on_true };
        let node = self.build_operation(fact.clone(), op, on_true);
        self.add_rule_edge(node, fact, negated, on_false);
        node
    }

    /// Branches on whether `fact` is at least 1.
    pub fn branch_on_fact(&mut self, fact: Fact, on_true: NodeId, on_false: NodeId) -> NodeId {
        self.branch_on_test(fact, FactOp::AtLeast(1), on_true, on_false)
    }

    /// Branches on a condition that the player can eventually make true, but that may be false at any time.
    fn branch_on_attainable(&mut self, on_true: NodeId, on_false: NodeId) -> NodeId {
        let node = self.add_script_node();
        self.add_plain_edge(node, on_true, EdgeKind::Controllable);
        self.add_plain_edge(node, on_false, EdgeKind::Uncontrollable);
        node
    }

    pub fn branch_on_condition(&mut self, condition: &Condition, on_true: NodeId, on_false: NodeId) -> NodeId {
        match condition {
            _ if on_true == on_false => on_true,
            Condition::Always | Condition::Money(0) | Condition::Score(0) | Condition::CaughtAtLeast(0) => on_true,
            Condition::Flag(flag) => self.branch_on_fact(Fact::Flag(flag.clone()), on_true, on_false),
            Condition::Equals(counter, value) => {
                self.branch_on_test(Fact::Counter(counter.clone()), FactOp::Is((*value).into()), on_true, on_false)
            }
            Condition::AtLeast(counter, value) => {
                self.branch_on_test(Fact::Counter(counter.clone()), FactOp::AtLeast((*value).into()), on_true, on_false)
            }
            Condition::Has(item) => self.branch_on_fact(Fact::Item(item.id()), on_true, on_false),
            Condition::Beaten(trainer) => self.branch_on_fact(Fact::Beaten(trainer.id()), on_true, on_false),
            Condition::Caught(species) => self.branch_on_fact(Fact::Caught(species.id()), on_true, on_false),
            Condition::InParty(species) => {
                let in_party = self.branch_on_attainable(on_true, on_false);
                self.branch_on_fact(Fact::Owns(species.id()), in_party, on_false)
            }
            Condition::CaughtAtLeast(count) if usize::from(*count) > self.content.ids::<tag::Species>().len() => {
                on_false
            }
            Condition::Money(_) | Condition::Score(_) | Condition::CaughtAtLeast(_) => {
                self.branch_on_attainable(on_true, on_false)
            }
            Condition::Time(time) => {
                let (night, day) = if *time == TimeOfDay::Night { (on_true, on_false) } else { (on_false, on_true) };
                if self.content.manifest().day_and_night { self.branch_on_fact(Fact::Night, night, day) } else { day }
            }
            Condition::Not(inner) => self.branch_on_condition(inner, on_false, on_true),
            Condition::All(parts) => {
                parts.iter().rfold(on_true, |rest, part| self.branch_on_condition(part, rest, on_false))
            }
            Condition::Any(parts) => {
                parts.iter().rfold(on_false, |rest, part| self.branch_on_condition(part, on_true, rest))
            }
        }
    }

    pub fn branch_on_can_fight(&mut self, on_true: NodeId, on_false: NodeId) -> NodeId {
        if self.content.manifest().start.party.is_empty() {
            self.branch_on_fact(Fact::AnyCreature, on_true, on_false)
        } else {
            on_true
        }
    }

    pub fn branch_on_presence(
        &mut self,
        id: MapObjectId,
        object: &MapObject,
        on_true: NodeId,
        on_false: NodeId,
    ) -> NodeId {
        let unless_removed = match (object, object.id()) {
            (MapObject::Item(_) | MapObject::Obstacle(_), Some(name)) => {
                self.branch_on_fact(Fact::Removed(id.map, name.clone()), on_false, on_true)
            }
            _ => on_true,
        };
        self.branch_on_condition(object.condition(), unless_removed, on_false)
    }

    /// Returns the map objects that cover `tile`, present or not, in reverse order, since a chain of tests is built
    /// from its end.
    pub fn get_objects_at(&self, tile: MapTile) -> Vec<(MapObjectId, &'a MapObject)> {
        if self.is_exhausted() {
            return Vec::new();
        }
        let content = self.content;
        let map = tile.map;
        let covering = content.get_layout(map).iter_objects_at(tile.position);
        let mut objects: Vec<_> =
            covering.map(|index| (MapObjectId { map, index }, &content[map].things[index])).collect();
        objects.reverse();
        self.object_lookups.update(|count| count + objects.len());
        objects
    }

    /// Returns the permanent item that the terrain of `tile` requires, if any. A player who has stood there must have
    /// it.
    pub fn get_terrain_item(&self, tile: MapTile) -> Option<ItemId> {
        let Walkability::RequiresItem(item) = self.world_view.get_cell(tile).walkability else { return None };
        self.world.summary.is_item_permanent(self.content, item).then_some(item)
    }

    /// Returns the initial field state of a script that starts with the player on `tile`.
    pub fn create_field_state(&self, tile: MapTile) -> ScriptFieldState {
        ScriptFieldState { tile, terrain_item: self.get_terrain_item(tile), ..ScriptFieldState::default() }
    }

    /// Branches on whether `tile` is passable, ignoring NPCs. The player is known to have `terrain_item`.
    pub fn branch_on_passable(
        &mut self,
        tile: MapTile,
        terrain_item: Option<ItemId>,
        mut on_true: NodeId,
        on_false: NodeId,
    ) -> NodeId {
        for (id, object) in self.get_objects_at(tile) {
            if is_solid_at(self.content, object, tile.position) {
                on_true = self.branch_on_presence(id, object, on_false, on_true);
            }
        }
        match self.world_view.get_cell(tile).walkability {
            Walkability::Open => on_true,
            Walkability::RequiresItem(item) if terrain_item == Some(item) => on_true,
            Walkability::RequiresItem(item) => self.branch_on_fact(Fact::Item(item), on_true, on_false),
            Walkability::Solid | Walkability::Ledge(_) => on_false,
        }
    }

    /// Branches on whether `tile` is passable and has no stationary NPC on it.
    pub fn branch_on_unoccupied(
        &mut self,
        tile: MapTile,
        terrain_item: Option<ItemId>,
        mut on_true: NodeId,
        on_false: NodeId,
    ) -> NodeId {
        for (id, object) in self.get_objects_at(tile) {
            if matches!(object, MapObject::Person(npc) if is_stationary(npc)) {
                on_true = self.branch_on_presence(id, object, on_false, on_true);
            }
        }
        self.branch_on_passable(tile, terrain_item, on_true, on_false)
    }

    /// Whether `node` is a region of plain ground, with no trigger, warp, obstacle or fixed sight line.
    pub fn is_plain(&self, node: NodeId) -> bool {
        self.world.regions.get_sample(node).is_some_and(|(_, plain)| plain)
    }
}
