//! A rough test that spares a battle from looking at most rules.

use super::{
    circumstance::Circumstance,
    effect::{Category, Effect, Trigger, Weather},
};
use crate::content::id::TypeId;

/// A rule waits for one cue, which it cannot apply without. A moment gives every cue that might be true of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues(u16);

impl Cues {
    pub const ALWAYS: Self = Self(1);
    /// Its meaning depends on the trigger: see [`of_state`](Self::of_state).
    const STATE: Self = Self(1 << 1);

    /// What a creature's state adds to the cues of a moment.
    #[inline]
    pub const fn of_state(trigger: Trigger, hp: u16, max_hp: u16, weather: Option<Weather>, damage: u32) -> Self {
        let holds = match trigger {
            Trigger::Wounded => hp <= max_hp / 2,
            Trigger::TurnEnd => hp < max_hp,
            Trigger::Defending => damage >= hp as u32,
            Trigger::Ordering => weather.is_some(),
            _ => false,
        };
        Self(Self::STATE.0 * holds as u16)
    }

    pub(crate) const fn of_move(kind: TypeId, category: Category) -> Self {
        Self(Self::ALWAYS.0 | Self::kind(kind).0 | Self::category(category).0)
    }

    /// A status move shares a cue with special ones.
    const fn category(category: Category) -> Self {
        Self(if matches!(category, Category::Physical) { 1 << 2 } else { 1 << 3 })
    }

    /// Types share twelve cues.
    const fn kind(kind: TypeId) -> Self {
        Self(1 << 4 << (kind.index() % 12))
    }

    /// The cue that a rule waits for.
    pub(crate) fn awaited(trigger: Trigger, circumstances: &[Circumstance], effects: &[Effect]) -> Self {
        let cue = |circumstance: &Circumstance| match *circumstance {
            Circumstance::MoveType(ref kind) => Self::kind(kind.id()),
            Circumstance::Category(category) => Self::category(category),
            Circumstance::HpAtMost(..=50) if trigger == Trigger::Wounded => Self::STATE,
            Circumstance::Weather(_) if trigger == Trigger::Ordering => Self::STATE,
            _ => Self::ALWAYS,
        };
        let only = |is: fn(&Effect) -> bool| effects.iter().all(is);
        let least = match trigger {
            Trigger::TurnEnd if only(|effect| matches!(effect, Effect::Heal(_))) => Self::STATE,
            Trigger::Defending if only(|effect| *effect == Effect::Endure) => return Self::STATE,
            _ => Self::ALWAYS,
        };
        // The higher a bit, the more rarely it is given.
        circumstances.iter().map(cue).fold(least, |rarest, cue| Self(rarest.0.max(cue.0)))
    }

    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
