//! The nursery, eggs, and the other effects of the player's steps.

use super::Creature;
use crate::{
    content::{
        Content, SpeciesId,
        model::{CreatureSpec, MAX_PARTY, Stat},
    },
    engine::RandomSource,
    rules::progress::{Nursery, Progress},
};

pub const NURSERY_CAPACITY: usize = 2;
const STEPS_TO_LAY: u16 = 150;
const STEPS_TO_HATCH: u16 = 300;
const STEPS_PER_FRIENDSHIP_POINT: u32 = 64;
const HATCHING_LEVEL: u8 = 5;
const INHERITED_IVS: usize = 4;

impl Nursery {
    /// The two deposited creatures, if they can produce an egg.
    pub fn get_compatible_pair(&self, content: &Content) -> Option<[&Creature; 2]> {
        let [first, second] = &self.guests[..] else { return None };
        let [first_group, second_group] = [first, second].map(|creature| content[&creature.species].egg_group.as_ref());
        (first_group.is_some() && first_group == second_group).then_some([first, second])
    }

    fn count_step(&mut self, content: &Content, random: &mut impl RandomSource) {
        let Some(parents) = self.get_compatible_pair(content).filter(|_| self.egg.is_none()) else { return };
        if self.steps >= STEPS_TO_LAY {
            self.egg = Some(create_egg(content, parents, random));
            self.steps = 0;
        } else {
            self.steps += 1;
        }
    }
}

/// Creates an egg of the base species of a random parent, with four IVs inherited from `parents`.
fn create_egg(content: &Content, parents: [&Creature; 2], random: &mut impl RandomSource) -> Creature {
    let species = find_base_species(content, parents[random.roll("parent", 2) as usize].species.id());
    let mut egg = Creature::new(content, &CreatureSpec::new(content.get_reference(species), HATCHING_LEVEL), random);
    let mut stats = Stat::ALL.to_vec();
    for _ in 0..INHERITED_IVS {
        let stat = stats.swap_remove(random.roll("inherited", stats.len() as u32) as usize);
        egg.ivs[stat] = parents[random.roll("parent", 2) as usize].ivs[stat];
    }
    egg.heal(content);
    Creature { egg: Some(STEPS_TO_HATCH), ..egg }
}

/// The first species in the evolution chain of `species`.
fn find_base_species(content: &Content, species: SpeciesId) -> SpeciesId {
    // Evolutions may form a cycle.
    std::iter::successors(Some(species), |&evolved_species| content.find_pre_evolution(evolved_species))
        .take(16)
        .last()
        .unwrap_or(species)
}

impl Progress {
    /// Counts a step for the nursery, eggs and friendship. Returns the party slot of an egg that is ready to hatch.
    pub fn count_step(&mut self, content: &Content, random: &mut impl RandomSource) -> Option<usize> {
        self.steps = self.steps.wrapping_add(1);
        self.nursery.count_step(content, random);
        for creature in self.party.iter_mut().filter(|creature| !creature.is_species_missing()) {
            creature.egg = creature.egg.map(|steps| steps.saturating_sub(1));
            creature.friendship =
                creature.friendship.saturating_add(self.steps.is_multiple_of(STEPS_PER_FRIENDSHIP_POINT).into());
        }
        self.party.iter().position(|creature| creature.egg == Some(0) && !creature.is_species_missing())
    }

    /// Hatches the egg at the party's `slot`, and registers its species as caught.
    pub fn hatch_egg(&mut self, slot: usize) {
        if let Some(creature) = self.party.get_mut(slot) {
            creature.egg = None;
            let species = creature.species.clone();
            self.register_caught(&species);
        }
    }

    /// Deposits the party creature at `slot`. Returns false if the nursery is full, it is an egg, or no other party
    /// creature can fight.
    pub fn leave_at_nursery(&mut self, content: &Content, slot: usize) -> bool {
        let is_accepted = self.nursery.guests.len() < NURSERY_CAPACITY
            && self.party.get(slot).is_some_and(|creature| creature.egg.is_none());
        let Some(mut creature) = is_accepted.then(|| self.remove_from_party(slot)).flatten() else { return false };
        creature.heal(content);
        self.nursery.guests.push(creature);
        self.nursery.steps = 0;
        true
    }

    /// Withdraws the creature at `guest_index` or, if that is `None`, the egg. Returns false if the party is full or
    /// there is nothing to withdraw.
    pub fn collect_from_nursery(&mut self, guest_index: Option<usize>) -> bool {
        let collected = match guest_index {
            _ if self.party.len() >= MAX_PARTY => None,
            Some(index) => (index < self.nursery.guests.len()).then(|| self.nursery.guests.remove(index)),
            None => self.nursery.egg.take(),
        };
        let Some(creature) = collected else { return false };
        self.party.push(creature);
        true
    }
}
