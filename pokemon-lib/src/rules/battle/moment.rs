//! What is happening to a creature, as the rules of its ability and item see it.

use super::fighter::Fighter;
use crate::{
    content::{
        TypeId,
        model::{Cues, LinkedMove, Move, Signs, Situation, Status, Trigger, Weather},
    },
    rules::creature::formulas::NEUTRAL_EFFECTIVENESS,
};

#[derive(Clone, Copy)]
pub struct Moment {
    cues: Cues,
    signs: Signs,
    kind: TypeId,
    power: u8,
    pub effectiveness: u8,
    /// The damage that the move has dealt or, in `Defending`, is about to.
    pub dealt: u32,
    /// The status that is about to be given.
    incoming: Option<Status>,
}

impl Moment {
    /// Nothing in particular.
    pub const QUIET: Self = Self {
        cues: Cues::ALWAYS,
        signs: Signs::NONE,
        kind: TypeId::NONE,
        power: 0,
        effectiveness: 0,
        dealt: 0,
        incoming: None,
    };

    #[inline]
    pub const fn of_move(used: &Move, effectiveness: u8) -> Self {
        let LinkedMove { type_id, signs, cues, .. } = used.digest;
        Self { cues, signs, kind: type_id, power: used.power, effectiveness, ..Self::QUIET }
    }

    pub const fn of_status(status: Status) -> Self {
        Self { incoming: Some(status), ..Self::QUIET }
    }

    #[inline]
    pub const fn dealing(self, dealt: u32) -> Self {
        Self { dealt, ..self }
    }

    /// Whether any of a creature's rules for a trigger is worth looking at.
    #[inline(always)]
    pub const fn may_concern(&self, fighter: &Fighter, trigger: Trigger, weather: Option<Weather>) -> bool {
        fighter.awaits(
            trigger,
            self.cues.union(Cues::of_state(trigger, fighter.hp, fighter.max_hp(), weather, self.dealt)),
        )
    }

    #[inline(always)]
    pub fn situation(&self, fighter: &Fighter, weather: Option<Weather>) -> Situation {
        let signs = self.signs
            | Signs::SUPER_EFFECTIVE.when(self.effectiveness > NEUTRAL_EFFECTIVENESS)
            | Signs::HP_FULL.when(fighter.hp == fighter.max_hp())
            | Signs::AILING.when(fighter.status.is_some())
            | self.incoming.or(fighter.status).map_or(Signs::NONE, Signs::status)
            | weather.map_or(Signs::NONE, Signs::weather);
        Situation { signs, kind: self.kind, power: self.power, hp: fighter.hp, max_hp: fighter.max_hp() }
    }
}
