//! The NPCs near the player, and the animation of steps between tiles.
//!
//! Only nearby NPCs are active, so the cost of a tick is independent of the map's size. The others are at their initial
//! positions.

use super::world_view::{MapTile, WorldView};
use crate::{
    content::{
        Content, MapId, Name,
        model::{MapObject, NpcBehaviour, NpcDefinition},
    },
    engine::{Direction, Ease, Point, RandomSource, Rect, SeededRandom, Timer},
};

/// A quarter of a second a tile.
pub const WALK_TICKS: u32 = 15;
const NPC_WALK_TICKS: u32 = 24;
/// NPCs within this many tiles of the player are active: the screen, plus the maximum wander and sight distances.
const ACTIVATION_RANGE: Point = Point::new(24, 19);

/// The animation of a step. The character's position is already the destination tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepAnimation {
    /// The offset in tiles from the destination to the origin.
    origin_offset: Point,
    pub timer: Timer,
    pub is_left_foot: bool,
}

impl StepAnimation {
    /// Starts a step of `tile_count` tiles that lasts `ticks`: 0 walks in place, and 2 is a jump.
    pub fn start(&mut self, direction: Direction, tile_count: i32, ticks: u32) {
        *self = Self {
            origin_offset: direction.offset() * -tile_count,
            timer: Timer::new(ticks),
            is_left_foot: !self.is_left_foot,
        };
    }

    pub fn is_moving(self) -> bool {
        !self.timer.is_done()
    }

    pub fn is_jumping(self) -> bool {
        self.is_moving() && self.origin_offset.distance(Point::ZERO) > 1
    }

    /// The offset from the destination at which the character is drawn, for tiles of `tile_size` pixels.
    pub fn get_pixel_offset(self, tile_size: i32) -> Point {
        self.timer.lerp_point(self.origin_offset * tile_size, Point::ZERO, Ease::Linear)
    }

    /// The tile that a character at `position` is leaving, or `position` if it is not moving.
    pub fn get_origin(self, position: Point) -> Point {
        if self.is_moving() { position + self.origin_offset } else { position }
    }
}

/// The run-time state of an active NPC.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Npc {
    pub id: Name,
    pub tile: MapTile,
    pub facing: Direction,
    pub animation: StepAnimation,
    /// An index into the objects of its map.
    object_index: usize,
    /// The position and direction in its definition. If an edit changes these, the NPC is reset to them.
    initial_pose: (Point, Direction),
    /// The ticks until its next action.
    idle_ticks: u8,
    /// The number of steps that it has taken on its patrol.
    patrol_step_count: usize,
    /// Whether the running script refers to it. It stays active until the script ends, at any distance.
    is_scripted: bool,
    /// Whether a script has sent it away from its initial position, even if the player blocked its path.
    pub is_dismissed: bool,
}

impl Npc {
    /// The object that defines it on its map.
    pub fn get_object<'a>(&self, content: &'a Content) -> Option<&'a MapObject> {
        content[self.tile.map].things.get(self.object_index)
    }

    pub fn get_definition<'a>(&self, content: &'a Content) -> Option<&'a NpcDefinition> {
        if let MapObject::Person(definition) = self.get_object(content)? { Some(definition) } else { None }
    }

    /// Starts a step in `direction` that lasts `ticks`, ignoring obstacles.
    pub fn start_step(&mut self, direction: Direction, ticks: u32) {
        self.tile.position = self.tile.position + direction;
        self.facing = direction;
        self.animation.start(direction, 1, ticks);
    }

    /// Whether it moves aside for a player who keeps pushing. A stationary NPC at its initial position is a deliberate
    /// barrier, and does not.
    pub fn yields_to_player(&self, content: &Content) -> bool {
        let is_mobile = self
            .get_definition(content)
            .is_some_and(|definition| matches!(definition.habit, NpcBehaviour::Wander(_) | NpcBehaviour::Patrol(_)));
        !self.animation.is_moving() && (is_mobile || self.is_dismissed || self.tile.position != self.initial_pose.0)
    }
}

/// The unsaved state of the field: the player's step animation and the active NPCs.
#[derive(Clone, Debug)]
pub struct FieldScene {
    pub player_animation: StepAnimation,
    pub npcs: Vec<Npc>,
    random: SeededRandom,
}

impl FieldScene {
    pub fn new(random: SeededRandom) -> Self {
        Self { player_animation: StepAnimation::default(), npcs: Vec::new(), random }
    }

    /// Resets every NPC to its initial position, as after a warp.
    pub fn reset(&mut self, world: WorldView) {
        self.player_animation = StepAnimation::default();
        self.npcs.clear();
        self.refresh(world);
    }

    /// Activates the NPCs that are near and present, drops the others, and moves any NPC off the player's tile.
    pub fn refresh(&mut self, world: WorldView) {
        let player = world.progress.position.to_map_tile();
        let active_area = Rect::centred(player.position, ACTIVATION_RANGE * 2);
        let mut previous_npcs = std::mem::take(&mut self.npcs);
        for (map, area) in world.iter_connected_maps(player.map).filter(|(_, area)| area.overlaps(active_area)) {
            let objects = &world.content[map].things;
            let active_area = active_area.shifted(Point::ZERO - area.corner());
            let mut indices = world.content.get_layout(map).find_objects_in(active_area);
            // A script can bring an NPC whose initial position is out of range.
            let displaced_npcs =
                previous_npcs.iter().filter(|npc| npc.tile.map == map && !active_area.contains(npc.initial_pose.0));
            let displaced_npcs =
                displaced_npcs.filter(|npc| npc.is_scripted || active_area.contains(npc.tile.position));
            indices.extend(displaced_npcs.filter_map(|npc| find_npc_object(objects, &npc.id)));
            for index in indices {
                let MapObject::Person(definition) = &objects[index] else { continue };
                if world.is_present(map, &objects[index]) && self.find_npc(map, &definition.id).is_none() {
                    let initial_pose = (definition.at, definition.facing);
                    let previous_index = previous_npcs.iter().position(|npc| {
                        npc.tile.map == map && npc.id == definition.id && npc.initial_pose == initial_pose
                    });
                    let npc = previous_index
                        .map(|previous_index| previous_npcs.swap_remove(previous_index))
                        .unwrap_or_else(|| self.create_npc(map, definition));
                    self.npcs.push(Npc { object_index: index, ..npc });
                }
            }
        }
        for index in 0..self.npcs.len() {
            if self.npcs[index].tile == player {
                self.npcs[index].tile = self.find_free_tile(world, player);
            }
        }
    }

    /// The nearest tile to `origin` on which an NPC can stand, by walking distance if there is a path.
    fn find_free_tile(&self, world: WorldView, origin: MapTile) -> MapTile {
        let is_free =
            |tile: MapTile| tile != origin && world.is_passable_for_npc(tile) && self.find_occupant(tile).is_none();
        match world.find_path(origin, |position| is_free(MapTile { position, ..origin }), |_| false) {
            Some(path) => MapTile {
                position: path.into_iter().fold(origin.position, |position, direction| position + direction),
                ..origin
            },
            None => world.iter_tiles_by_distance(origin).find(|&tile| is_free(tile)).unwrap_or(origin),
        }
    }

    /// Activates the NPC with `id` on the player's map, if present, and keeps it active until the script ends.
    pub fn activate_for_script(&mut self, world: WorldView, id: &str) {
        let map = world.progress.position.map.id();
        let objects = &world.content[map].things;
        if let Some(index) = self.find_npc(map, id) {
            self.npcs[index].is_scripted = true;
        } else if let Some(index) = find_npc_object(objects, id).filter(|&index| world.is_present(map, &objects[index]))
            && let MapObject::Person(definition) = &objects[index]
        {
            let npc = self.create_npc(map, definition);
            self.npcs.push(Npc { object_index: index, is_scripted: true, ..npc });
        }
    }

    fn create_npc(&mut self, map: MapId, definition: &NpcDefinition) -> Npc {
        Npc {
            id: definition.id.clone(),
            tile: MapTile { map, position: definition.at },
            facing: definition.facing,
            animation: StepAnimation::default(),
            object_index: 0,
            initial_pose: (definition.at, definition.facing),
            idle_ticks: self.random.roll_between("rest", 10, 120),
            patrol_step_count: 0,
            is_scripted: false,
            is_dismissed: false,
        }
    }

    /// The index in [`npcs`](Self::npcs) of the NPC with `id` on `map`.
    pub fn find_npc(&self, map: MapId, id: &str) -> Option<usize> {
        self.npcs.iter().position(|npc| npc.tile.map == map && *npc.id == *id)
    }

    /// The index of the NPC that is on `tile`, or still leaving it.
    pub fn find_occupant(&self, tile: MapTile) -> Option<usize> {
        let is_on_tile = |npc: &Npc| {
            npc.tile.map == tile.map
                && (npc.tile.position == tile.position || npc.animation.get_origin(npc.tile.position) == tile.position)
        };
        self.npcs.iter().position(is_on_tile)
    }

    /// Advances every animation by a tick. NPCs start new actions only if `is_idle`, which is false during a script.
    pub fn tick(&mut self, world: WorldView, is_idle: bool) {
        self.player_animation.timer.tick();
        for index in 0..self.npcs.len() {
            let npc = &mut self.npcs[index];
            npc.is_scripted &= !is_idle;
            if npc.animation.timer.tick() && is_idle {
                npc.idle_ticks = npc.idle_ticks.saturating_sub(1);
                if npc.idle_ticks == 0 {
                    self.run_behaviour(world, index);
                }
            }
        }
    }

    fn run_behaviour(&mut self, world: WorldView, index: usize) {
        let Some(definition) = self.npcs[index].get_definition(world.content) else { return };
        let tile = self.npcs[index].tile;
        let patrol_step_count = self.npcs[index].patrol_step_count;
        let random_direction = Direction::ALL[self.random.roll("way", 4) as usize];
        let (direction, should_walk, idle_ticks) = match &definition.habit {
            NpcBehaviour::Stand => {
                self.npcs[index].idle_ticks = u8::MAX;
                return;
            }
            NpcBehaviour::Turn => (random_direction, false, self.random.roll_between("rest", 50, 140)),
            NpcBehaviour::Wander(radius) => {
                let [now, next] =
                    [tile.position, tile.position + random_direction].map(|position| position.distance(definition.at));
                (random_direction, next <= i32::from(*radius) || next < now, self.random.roll_between("rest", 40, 180))
            }
            NpcBehaviour::Patrol(segments) => {
                let outbound =
                    segments.iter().flat_map(|&(direction, steps)| std::iter::repeat_n(direction, steps.into()));
                let round_trip = outbound.clone().chain(outbound.rev().map(Direction::opposite));
                let Some(direction) = round_trip.clone().nth(patrol_step_count % round_trip.count().max(1)) else {
                    return;
                };
                (direction, true, 1)
            }
        };
        let next = MapTile { position: tile.position + direction, ..tile };
        let player = world.progress.position.to_map_tile();
        let is_player_tile = next.map == player.map
            && [player.position, self.player_animation.get_origin(player.position)].contains(&next.position);
        // A person who crossed a one-way edge could not return home.
        let can_cross = should_walk && world.is_two_way(tile, direction);
        let is_free =
            can_cross && !is_player_tile && self.find_occupant(next).is_none() && world.is_passable_for_npc(next);
        let npc = &mut self.npcs[index];
        npc.facing = direction;
        npc.idle_ticks = idle_ticks;
        if is_free {
            npc.start_step(direction, NPC_WALK_TICKS);
            npc.patrol_step_count += 1;
        }
    }

    /// The trainers that have an unobstructed line of sight to the player.
    pub fn iter_trainers_seeing_player<'a>(&'a self, world: WorldView<'a>) -> impl Iterator<Item = &'a NpcDefinition> {
        let player = world.progress.position.to_map_tile();
        self.npcs.iter().filter(move |npc| npc.tile.map == player.map).filter_map(move |npc| {
            let definition = npc.get_definition(world.content).filter(|definition| definition.trainer.is_some())?;
            let distance = npc.tile.position.distance(player.position);
            let ahead = |tiles: i32| MapTile { position: npc.tile.position + npc.facing.offset() * tiles, ..player };
            let is_clear = |tile: MapTile| world.is_passable(tile) && self.find_occupant(tile).is_none();
            let sees = (1..=definition.sight.into()).contains(&distance)
                && ahead(distance) == player
                && (1..distance).map(ahead).all(is_clear)
                && (0..distance).map(ahead).all(|tile| world.cross_edge(tile, npc.facing).is_some());
            sees.then_some(definition)
        })
    }
}

/// The index in `objects` of the NPC with `id`.
fn find_npc_object(objects: &[MapObject], id: &str) -> Option<usize> {
    objects.iter().position(|object| matches!(object, MapObject::Person(definition) if *definition.id == *id))
}
