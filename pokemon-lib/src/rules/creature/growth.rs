//! Experience, levels, new moves and evolution.

use super::{Creature, KnownMove};
use crate::{
    content::{
        Content, ItemId, MoveRef, SpeciesRef,
        model::{Evolution, Formula, LearnsetEntry, MAX_LEVEL, MAX_MOVES, Stat, Stats, TimeOfDay},
    },
    engine::RandomSource,
};

const FRIENDSHIP_PER_LEVEL: u8 = 4;

/// A level that was gained.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelUp {
    pub level: u8,
    pub before: Stats<u16>,
    pub after: Stats<u16>,
    /// The creature's HP after this level-up.
    pub hp: u16,
    /// The moves of that level. The caller offers each, with [`Creature::learn_move`].
    pub new_moves: Vec<MoveRef>,
}

impl Creature {
    /// Adds `amount` experience, and returns each level gained. Experience beyond the maximum level is discarded.
    pub fn gain_experience(&mut self, content: &Content, amount: u32, random: &mut impl RandomSource) -> Vec<LevelUp> {
        let mut levels = Vec::new();
        let mut remaining = self.experience.saturating_add(amount);
        while let Some(rest) = remaining.checked_sub(self.get_level_experience(content))
            && let Some(level) = self.gain_level(content, random)
        {
            levels.push(level);
            remaining = rest;
        }
        self.experience = if self.level < MAX_LEVEL { remaining } else { 0 };
        levels
    }

    /// Gains one level. Returns `None` at the maximum level.
    pub fn gain_level(&mut self, content: &Content, random: &mut impl RandomSource) -> Option<LevelUp> {
        if self.level >= MAX_LEVEL {
            return None;
        }
        let before = self.compute_stats(content);
        self.level += 1;
        self.experience = 0;
        self.friendship = self.friendship.saturating_add(FRIENDSHIP_PER_LEVEL);
        if content.formulas().stats == Formula::Classic {
            self.roll_gains(content, random);
        }
        self.preserve_damage(content, before[Stat::Hp]);
        Some(LevelUp {
            level: self.level,
            before,
            after: self.compute_stats(content),
            hp: self.hp,
            new_moves: self.list_new_moves(content),
        })
    }

    /// The moves that its species learns at exactly its level, and that it does not know.
    pub fn list_new_moves(&self, content: &Content) -> Vec<MoveRef> {
        let entries = content[&self.species]
            .learnset
            .iter()
            .filter(|LearnsetEntry(level, move_ref)| *level == self.level && !self.knows_move(move_ref));
        entries.map(|LearnsetEntry(_, move_ref)| move_ref.clone()).collect()
    }

    /// Learns `move_ref`, replacing the move at `replaced_index` or else using a free slot. Returns false if there is
    /// none.
    pub fn learn_move(&mut self, content: &Content, move_ref: &MoveRef, replaced_index: Option<usize>) -> bool {
        let known_move = KnownMove::with_full_pp(content, move_ref);
        let has_free_slot = self.moves.len() < MAX_MOVES;
        match replaced_index.and_then(|index| self.moves.get_mut(index)) {
            Some(forgotten) => *forgotten = known_move,
            None if has_free_slot => self.moves.push(known_move),
            None => return false,
        }
        true
    }

    /// The species that it evolves into when `item` is used on it or, if `item` is `None`, when it gains a level.
    pub fn find_evolution(&self, content: &Content, item: Option<ItemId>, time: TimeOfDay) -> Option<SpeciesRef> {
        let is_ready = |evolution: &&Evolution| {
            evolution.item.as_ref().map(|item| item.id()) == item
                && self.level >= evolution.level
                && self.friendship >= evolution.friendship
                && evolution.time.is_none_or(|required_time| required_time == time)
                && !evolution.into.id().is_none()
        };
        let evolution = content[&self.species].evolutions.iter().find(is_ready);
        evolution.filter(|_| self.egg.is_none()).map(|evolution| evolution.into.clone())
    }

    pub fn evolve(&mut self, content: &Content, species: SpeciesRef) {
        let old_max_hp = self.compute_max_hp(content);
        self.species = species;
        self.preserve_damage(content, old_max_hp);
    }

    /// Changes its HP by the difference between its maximum HP and `old_max_hp`, unless it has fainted.
    fn preserve_damage(&mut self, content: &Content, old_max_hp: u16) {
        if self.hp > 0 {
            self.hp = self.compute_max_hp(content).saturating_sub(old_max_hp.saturating_sub(self.hp)).max(1);
        }
    }
}
