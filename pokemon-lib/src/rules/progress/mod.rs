//! A player's progress: the state that a save holds.

pub mod bag;
pub(super) mod removed_objects;

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::repeat,
};

use serde::{Deserialize, Serialize};

use super::creature::Creature;
use crate::{
    content::{
        Content, ItemRef, Kind, MapRef, Name, SpeciesRef, TrainerRef,
        link::visitor::{Visit, Visitor, fields},
        model::{Condition, MAX_PARTY, MarkerRef, TimeOfDay},
        syntax::{PathSegment, is_default, unique_keys},
    },
    engine::{Direction, Point, RandomSource, TICKS_PER_SECOND},
};

/// The number of creatures that a storage box holds.
pub const BOX_SIZE: usize = 20;
/// The maximum amount of money.
pub const MAX_MONEY: u32 = 9_999_999;
/// The maximum count of one item in the bag.
pub const MAX_ITEM_COUNT: u16 = 999;
const MINUTES_PER_DAY: u32 = 24 * 60;
/// A minute of the game's clock passes in two seconds of play.
const TICKS_PER_MINUTE: u32 = 2 * TICKS_PER_SECOND;
const INITIAL_CLOCK: u32 = 8 * 60;

/// Everything that a player has done and owns. A save holds one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    /// The player's name.
    pub name: String,
    /// The player's map, tile and direction.
    pub position: Position,
    /// The position at which the player respawns after a defeat. `None` means the start of the game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wake: Option<Position>,
    /// The creatures that the player carries, the lead first.
    pub party: Vec<Creature>,
    /// The storage boxes, each of at most [`BOX_SIZE`] creatures.
    #[serde(default, skip_serializing_if = "is_default")]
    pub storage: Vec<Vec<Creature>>,
    /// The creatures and the egg at the nursery.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nursery: Nursery,
    /// The count of each item that the player has.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub bag: BTreeMap<ItemRef, u16>,
    /// The player's money, at most [`MAX_MONEY`].
    #[serde(default)]
    pub money: u32,
    /// The flags that are set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: BTreeSet<Name>,
    /// The value of each counter. An absent counter is 0.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub counters: BTreeMap<Name, u8>,
    /// The trainers that the player has defeated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beaten: BTreeSet<TrainerRef>,
    /// For each map, the ids of the items and obstacles that were removed from it.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub removed: BTreeMap<MapRef, BTreeSet<Name>>,
    /// For each id in `removed`, the item that the object held or required. It distinguishes the object from one that
    /// reuses its id.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub removal_items: BTreeMap<MapRef, BTreeMap<Name, Name>>,
    /// The maps that the player has entered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visited: BTreeSet<MapRef>,
    /// The species that are marked as seen in the creature index.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seen: BTreeSet<SpeciesRef>,
    /// The species that are marked as caught in the creature index.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caught: BTreeSet<SpeciesRef>,
    /// The best score in the arcade game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arcade_best: u32,
    /// Whether the player has reached the ending.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished: bool,
    /// The number of steps walked. It wraps on overflow.
    #[serde(default)]
    pub steps: u32,
    /// The play time, in ticks.
    #[serde(default)]
    pub played: u64,
    /// The game's clock, in minutes since midnight.
    #[serde(default)]
    pub clock: u32,
}

/// A tile of a map, and a direction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// The map.
    pub map: MapRef,
    /// The tile, from (0, 0) at the map's top left.
    pub at: Point,
    /// The direction that the player faces.
    #[serde(default)]
    pub facing: Direction,
}

impl Position {
    /// The position of a marker. `facing` is used if the marker has no direction. A missing marker resolves to the
    /// centre of its map.
    pub fn from_marker(content: &Content, MarkerRef(map, marker): &MarkerRef, facing: Direction) -> Self {
        let marker = content[map].markers.get(marker);
        let at = marker.map_or(content[map].bounds().centre(), |marker| marker.at);
        Self { map: map.clone(), at, facing: marker.and_then(|marker| marker.facing).unwrap_or(facing) }
    }

    /// The position at which a new game starts.
    pub fn from_start(content: &Content) -> Self {
        Self::from_marker(content, &content.manifest().start.place, Direction::Down)
    }
}

/// The state of the nursery.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nursery {
    /// The deposited creatures.
    pub guests: Vec<Creature>,
    /// Steps that a compatible pair has spent together.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: u16,
    /// An egg that has not been collected.
    #[serde(default, skip_serializing_if = "is_default")]
    pub egg: Option<Creature>,
}

/// A slot in the party or in storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreatureLocation {
    /// An index into the party.
    Party(usize),
    /// A box index, and a slot in that box.
    Storage(usize, usize),
}

impl CreatureLocation {
    const fn slot(self) -> usize {
        let (Self::Party(slot) | Self::Storage(_, slot)) = self;
        slot
    }

    const fn is_valid(self) -> bool {
        self.slot() < if matches!(self, Self::Party(_)) { MAX_PARTY } else { BOX_SIZE }
    }
}

impl Progress {
    /// The progress at the start of a new game.
    pub fn new(content: &Content, random: &mut impl RandomSource) -> Self {
        let manifest = content.manifest();
        let name = manifest.hero.name.clone();
        let money = manifest.start.money.min(MAX_MONEY);
        let mut progress = Self { name, money, clock: INITIAL_CLOCK, ..Self::default() };
        progress.move_to(Position::from_start(content));
        for spec in &manifest.start.party {
            progress.add_creature(Creature::new(content, spec, random));
        }
        progress
    }

    /// Links the progress to `content`, and corrects values that are out of range. Returns the references that the pack
    /// does not have.
    pub fn link(&mut self, content: &Content) -> Vec<(Kind, Name)> {
        let missing = content.link(self);
        self.link_removed_objects(content);
        let groups = [(&mut self.party, MAX_PARTY)].into_iter().chain(self.storage.iter_mut().zip(repeat(BOX_SIZE)));
        let surplus: Vec<Creature> =
            groups.flat_map(|(group, capacity)| group.split_off(capacity.min(group.len()))).collect();
        for creature in surplus {
            self.get_group_mut(self.find_free_storage_slot(0)).push(creature);
        }
        self.bag.retain(|_, count| *count > 0);
        for creature in self.creatures_mut().filter(|creature| !creature.is_species_missing()) {
            creature.hp = creature.hp.min(creature.compute_max_hp(content));
            for known_move in creature.moves.iter_mut().filter(|known_move| !known_move.known.id().is_none()) {
                known_move.pp = known_move.pp.min(content[&known_move.known].pp);
            }
        }
        if self.position.map.id().is_none() {
            self.position = self.get_respawn_position(content);
        }
        missing
    }

    /// Relinks from the content `old` to its edited version `new`. Each creature keeps its fraction of HP.
    pub fn relink(&mut self, old: &Content, new: &Content) {
        let get_max_hp =
            |creature: &mut Creature| (!creature.is_species_missing()).then(|| creature.compute_max_hp(old));
        let old_max_hps: Vec<Option<u16>> = self.creatures_mut().map(get_max_hp).collect();
        // After an undo, `new` may predate a rename. Otherwise, linking removes these ids again.
        for (map, ids) in &mut self.removed {
            let former_ids = old[map].aliases.iter().filter(|(_, id)| ids.contains(*id));
            ids.extend(Vec::from_iter(former_ids.map(|(id, _)| id.clone())));
        }
        new.link(self);
        for (creature, old_max_hp) in self.creatures_mut().zip(old_max_hps) {
            if let Some(old_max_hp) = old_max_hp {
                creature.rescale_hp(new, old_max_hp);
            }
        }
        self.link(new);
    }

    fn creatures_mut(&mut self) -> impl Iterator<Item = &mut Creature> {
        let stored = self.storage.iter_mut().flatten();
        self.party.iter_mut().chain(stored).chain(&mut self.nursery.guests).chain(&mut self.nursery.egg)
    }

    /// Evaluates `condition`.
    pub fn is_condition_met(&self, content: &Content, condition: &Condition) -> bool {
        match condition {
            Condition::Always => true,
            Condition::Flag(flag) => self.flags.contains(flag),
            Condition::Equals(counter, value) => self.get_counter(counter) == *value,
            Condition::AtLeast(counter, value) => self.get_counter(counter) >= *value,
            Condition::Has(item) => self.bag.contains_key(item),
            Condition::Money(amount) => self.money >= *amount,
            Condition::Beaten(trainer) => self.beaten.contains(trainer),
            Condition::Caught(species) => self.caught.contains(species),
            Condition::CaughtAtLeast(count) => self.caught.len() >= usize::from(*count),
            Condition::InParty(species) => self.find_party_slot(species).is_some(),
            Condition::Score(score) => self.arcade_best >= *score,
            Condition::Time(time) => self.get_time_of_day(content) == *time,
            Condition::Not(inner) => !self.is_condition_met(content, inner),
            Condition::All(operands) => operands.iter().all(|operand| self.is_condition_met(content, operand)),
            Condition::Any(operands) => operands.iter().any(|operand| self.is_condition_met(content, operand)),
        }
    }

    /// The value of the counter `name`, or 0 if it is not set.
    pub fn get_counter(&self, name: &str) -> u8 {
        self.counters.get(name).copied().unwrap_or(0)
    }

    /// Sets the counter `name` to `value`, clamped between 0 and its maximum.
    pub fn set_counter(&mut self, content: &Content, name: &Name, value: i32) {
        let maximum = content.manifest().counters.get(name).copied().unwrap_or(0);
        match value.clamp(0, maximum.into()) as u8 {
            0 => self.counters.remove(name),
            value => self.counters.insert(name.clone(), value),
        };
    }

    /// Counts one tick of play. If `real_time` is given, in minutes since midnight, it sets the clock.
    pub fn advance_clock(&mut self, real_time: Option<u16>) {
        self.played = self.played.saturating_add(1);
        let elapsed_minutes = u32::from(self.played.is_multiple_of(TICKS_PER_MINUTE.into()));
        self.clock = real_time.map_or(self.clock.saturating_add(elapsed_minutes), u32::from) % MINUTES_PER_DAY;
    }

    /// The time of day by the game's clock. It is always day unless the pack enables `day_and_night`.
    pub fn get_time_of_day(&self, content: &Content) -> TimeOfDay {
        let is_day = !content.manifest().day_and_night || (6 * 60..19 * 60).contains(&self.clock);
        if is_day { TimeOfDay::Day } else { TimeOfDay::Night }
    }

    /// The text of the last objective whose condition holds.
    pub fn get_objective<'a>(&self, content: &'a Content) -> Option<&'a str> {
        let current =
            content.manifest().objectives.iter().rfind(|objective| self.is_condition_met(content, &objective.when));
        current.map(|objective| objective.text.as_str())
    }

    /// Sets the player's position, and marks its map as visited.
    pub fn move_to(&mut self, position: Position) {
        self.visited.insert(position.map.clone());
        self.position = position;
    }

    /// The position at which the player respawns after a defeat: `wake` if its map exists, or else the start.
    pub fn get_respawn_position(&self, content: &Content) -> Position {
        self.wake.clone().filter(|respawn| !respawn.map.id().is_none()).unwrap_or_else(|| Position::from_start(content))
    }

    /// The count of `item` in the bag.
    pub fn count_item(&self, item: &ItemRef) -> u16 {
        self.bag.get(item).copied().unwrap_or(0)
    }

    /// How many more of an item fit in the bag.
    pub fn count_free_space(&self, item: &ItemRef) -> u16 {
        MAX_ITEM_COUNT.saturating_sub(self.count_item(item))
    }

    /// Adds `count` of `item` to the bag, up to [`MAX_ITEM_COUNT`].
    pub fn add_item(&mut self, item: &ItemRef, count: u16) {
        self.bag.insert(item.clone(), self.count_item(item).saturating_add(count).min(MAX_ITEM_COUNT));
    }

    /// Removes up to `count` of `item` from the bag, and returns the number removed.
    pub fn remove_item(&mut self, item: &ItemRef, count: u16) -> u16 {
        let old_count = self.bag.remove(item).unwrap_or(0);
        if old_count > count {
            self.add_item(item, old_count - count);
        }
        old_count.min(count)
    }

    /// Adds `amount` to the player's money, up to [`MAX_MONEY`].
    pub fn add_money(&mut self, amount: u32) {
        self.money = self.money.saturating_add(amount).min(MAX_MONEY);
    }

    /// Adds `creature` to the party or, if that is full, to storage, and returns its location. Unless it is an egg, its
    /// species is registered as caught.
    pub fn add_creature(&mut self, creature: Creature) -> CreatureLocation {
        if creature.egg.is_none() {
            self.register_caught(&creature.species);
        }
        let location = self.find_free_party_slot().unwrap_or_else(|| self.find_free_storage_slot(0));
        self.get_group_mut(location).push(creature);
        location
    }

    /// The first free party slot, if the party is not full.
    pub fn find_free_party_slot(&self) -> Option<CreatureLocation> {
        (self.party.len() < MAX_PARTY).then_some(CreatureLocation::Party(self.party.len()))
    }

    /// The first free slot in the box at `box_index` or a later one.
    pub fn find_free_storage_slot(&self, box_index: usize) -> CreatureLocation {
        let full_box_count =
            self.storage.iter().skip(box_index).take_while(|creatures| creatures.len() >= BOX_SIZE).count();
        CreatureLocation::Storage(
            box_index + full_box_count,
            self.storage.get(box_index + full_box_count).map_or(0, Vec::len),
        )
    }

    /// The party or the box that contains `location`. A box is created on first use.
    fn get_group_mut(&mut self, location: CreatureLocation) -> &mut Vec<Creature> {
        let CreatureLocation::Storage(box_index, _) = location else { return &mut self.party };
        self.storage.resize_with(self.storage.len().max(box_index + 1), Vec::new);
        &mut self.storage[box_index]
    }

    /// Marks a species as caught in the creature index.
    pub fn register_caught(&mut self, species: &SpeciesRef) {
        self.seen.insert(species.clone());
        self.caught.insert(species.clone());
    }

    /// The creature at `location`, if there is one.
    pub fn get_creature(&self, location: CreatureLocation) -> Option<&Creature> {
        match location {
            CreatureLocation::Party(slot) => self.party.get(slot),
            CreatureLocation::Storage(box_index, slot) => self.storage.get(box_index)?.get(slot),
        }
    }

    /// The creature at `location`, for modification.
    pub fn get_creature_mut(&mut self, location: CreatureLocation) -> Option<&mut Creature> {
        match location {
            CreatureLocation::Party(slot) => self.party.get_mut(slot),
            CreatureLocation::Storage(box_index, slot) => self.storage.get_mut(box_index)?.get_mut(slot),
        }
    }

    /// The slot of the first party creature of `species` that is not an egg.
    pub fn find_party_slot(&self, species: &SpeciesRef) -> Option<usize> {
        self.party.iter().position(|creature| creature.species == *species && creature.egg.is_none())
    }

    /// Whether any party creature can fight.
    pub fn can_fight(&self) -> bool {
        self.party.iter().any(Creature::can_fight)
    }

    /// Removes the party creature at `slot`. Returns `None` if no other party creature can fight.
    pub fn remove_from_party(&mut self, slot: usize) -> Option<Creature> {
        let has_another = self.party.iter().enumerate().any(|(other, creature)| other != slot && creature.can_fight());
        (has_another && slot < self.party.len()).then(|| self.party.remove(slot))
    }

    /// Moves the creature at `from` to `to`, swapping if that is occupied. A creature that enters or leaves a box is
    /// healed. Returns false, and changes nothing, if a location is invalid or the party would be left unable to fight.
    pub fn move_creature(&mut self, content: &Content, from: CreatureLocation, to: CreatureLocation) -> bool {
        let Some(moved_creature) = self.get_creature(from).cloned().filter(|_| to.is_valid()) else { return false };
        let heal_if_stored = |mut creature: Creature| {
            if !matches!((from, to), (CreatureLocation::Party(_), CreatureLocation::Party(_))) {
                creature.heal(content);
            }
            creature
        };
        let mut updated = self.clone();
        if let Some(displaced_creature) = updated.get_creature_mut(to) {
            let displaced_creature =
                heal_if_stored(std::mem::replace(displaced_creature, heal_if_stored(moved_creature)));
            updated.get_group_mut(from)[from.slot()] = displaced_creature;
        } else {
            updated.get_group_mut(from).remove(from.slot());
            updated.get_group_mut(to).push(heal_if_stored(moved_creature));
        }
        while updated.storage.pop_if(|creatures| creatures.is_empty()).is_some() {}
        let is_allowed = updated.can_fight() || !self.can_fight();
        if is_allowed {
            *self = updated;
        }
        is_allowed
    }

    /// Restores the HP and PP of every party creature, and cures its status.
    pub fn heal_party(&mut self, content: &Content) {
        for creature in &mut self.party {
            creature.heal(content);
        }
    }
}

impl Visit for Progress {
    fn visit(&mut self, visitor: &mut Visitor) {
        // A missing reference is reported at its first occurrence, so creatures are visited before `seen` and `caught`.
        visitor.visit_list("party", &mut self.party, 0..=MAX_PARTY);
        let nursery = &mut self.nursery;
        visitor.with_segment("nursery", |visitor| fields!(visitor, nursery: guests, egg));
        fields!(visitor, self: position, wake, storage, bag, beaten, removed, removal_items, visited, seen, caught);
        for (index, mut flag) in std::mem::take(&mut self.flags).into_iter().enumerate() {
            visitor.with_segment("flags", |visitor| visitor.visit_flag(index, &mut flag));
            self.flags.insert(flag);
        }
        for (mut counter, value) in std::mem::take(&mut self.counters) {
            visitor.with_segment("counters", |visitor| {
                visitor.visit_counter(PathSegment::Key(counter.to_string()), &mut counter);
            });
            // Aliases can merge two counters.
            self.counters.insert(counter.clone(), value.max(self.get_counter(&counter)));
        }
        visitor.check_range("money", &mut self.money, 0..=MAX_MONEY);
        visitor.check_range("clock", &mut self.clock, 0..=MINUTES_PER_DAY - 1);
    }
}

impl Visit for Position {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: map);
        for coordinate in [&mut self.at.x, &mut self.at.y] {
            visitor.check_range("at", coordinate, 0..=crate::content::model::MAX_MAP_SIDE - 1);
        }
    }
}
