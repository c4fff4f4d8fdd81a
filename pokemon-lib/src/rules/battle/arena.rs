//! A battle in motion, and the smallest things that can be done to the creatures in it.

use std::hint::select_unpredictable;

use super::{
    event::{Cause, Event, Sink},
    fighter::Fighter,
    state::{Battle, Side, Volatile},
};
use crate::{
    content::{Content, model::Stage},
    engine::RandomSource,
    rules::creature::formulas::MAX_STAGE,
};

pub struct Arena<'a, D, S> {
    pub battle: &'a mut Battle,
    pub content: &'a Content,
    pub dice: &'a mut D,
    pub sink: &'a mut S,
}

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    #[inline]
    pub fn fighter(&self, side: Side) -> &Fighter {
        &self.battle.teams[side].active
    }

    #[inline]
    pub fn fighter_mut(&mut self, side: Side) -> &mut Fighter {
        &mut self.battle.teams[side].active
    }

    #[inline]
    pub fn volatile(&mut self, side: Side) -> &mut Volatile {
        &mut self.battle.teams[side].volatile
    }

    #[inline]
    pub fn stands(&self, side: Side) -> bool {
        self.fighter(side).hp > 0
    }

    /// Takes HP, and returns how much there was to take. [`check_faint`](Self::check_faint) must follow.
    #[inline]
    pub fn wound(&mut self, side: Side, amount: u32) -> u32 {
        let fighter = self.fighter_mut(side);
        let taken = select_unpredictable(amount < fighter.hp.into(), amount, fighter.hp.into());
        fighter.hp -= taken as u16;
        taken
    }

    /// Hurts a creature that stands, other than by striking it.
    pub fn hurt(&mut self, side: Side, amount: u32, cause: Cause) {
        if self.wound(side, amount) > 0 {
            self.sink.tell(Event::Hurt { side, hp: self.fighter(side).hp, cause });
            self.check_faint(side);
        }
    }

    /// Notes that a creature has fainted, if it just has. Its stages and the like go when it is replaced.
    #[inline]
    pub fn check_faint(&mut self, side: Side) {
        let team = &mut self.battle.teams[side];
        if team.active.hp == 0 {
            let slot = team.slot();
            team.standing &= !(1 << slot);
            team.active.status = None;
            self.sink.tell(Event::Fainted { side, slot, fought: self.battle.fought });
        }
    }

    #[inline]
    pub fn can_heal(&self, side: Side) -> bool {
        (1..self.fighter(side).max_hp()).contains(&self.fighter(side).hp)
    }

    #[inline]
    pub fn heal(&mut self, side: Side, amount: u32) {
        let fighter = self.fighter_mut(side);
        let before = fighter.hp;
        fighter.hp = (u32::from(before) + amount).min(fighter.max_hp().into()) as u16;
        if fighter.hp > before {
            self.sink.tell(Event::Healed { side, slot: self.battle.teams[side].slot(), hp: self.fighter(side).hp });
        }
    }

    pub fn cure(&mut self, side: Side) {
        if let Some(status) = self.fighter_mut(side).status.take() {
            self.sink.tell(Event::Cured { side, slot: self.battle.teams[side].slot(), status });
        }
    }

    pub fn clear_confusion(&mut self, side: Side) {
        if std::mem::take(&mut self.volatile(side).confusion) > 0 {
            self.sink.tell(Event::SnappedOut { side });
        }
    }

    pub fn shift_stage(&mut self, side: Side, stage: Stage, by: i8) {
        let level = &mut self.volatile(side).stages[stage as usize];
        let before = *level;
        *level = (before + by).clamp(-MAX_STAGE, MAX_STAGE);
        let change = *level - before;
        self.sink.tell(Event::Staged { side, stage, by: change, raising: by > 0 });
    }
}
