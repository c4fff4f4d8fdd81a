//! The rules of abilities and held items that scale a number, block an action, or let a creature endure.

use super::{arena::Arena, event::Sink, moment::Moment, state::Side};
use crate::{
    content::model::{Effect, Linked, Trigger},
    engine::RandomSource,
};

/// However many rules scale a number, it is never more than this percentage.
pub const LARGEST_SCALE: u32 = 1600;

/// What a hit is about to take.
#[derive(Clone, Copy, Default)]
pub struct Damage {
    pub amount: u32,
    pub is_fixed: bool,
}

impl Damage {
    #[inline]
    pub fn scaled(self, percent: u32) -> Self {
        if self.is_fixed { self } else { Self { amount: (self.amount * percent / 100).max(1), ..self } }
    }
}

/// What a creature's rules do to a number or an action.
#[derive(Clone, Copy)]
pub struct Modifiers {
    pub percent: u32,
    pub blocks: bool,
    pub endures: bool,
}

impl Modifiers {
    const NONE: Self = Self { percent: 100, blocks: false, endures: false };

    /// Adds one of a rule's effects, and says whether that is to be told.
    #[inline(always)]
    fn take(&mut self, effect: Effect, rule: &Linked, damage: Damage, hp: u16) -> bool {
        match effect {
            Effect::Scale(percent) => {
                self.percent = (self.percent * u32::from(percent) / 100).min(LARGEST_SCALE);
                // Scaling goes untold unless it costs the item: it would be said on every turn.
                return rule.consumed;
            }
            Effect::Block => self.blocks = true,
            Effect::Endure if !self.endures && damage.scaled(self.percent).amount >= hp.into() => self.endures = true,
            _ => return false,
        }
        true
    }
}

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    /// Consults a creature's rules for a trigger that scales, blocks or endures.
    /// `damage` is what it is about to take, for a rule that lets it endure.
    #[inline(always)]
    pub fn modifiers(&mut self, side: Side, trigger: Trigger, moment: &Moment, damage: Damage) -> Option<Modifiers> {
        self.may_apply(side, trigger, &moment.dealing(damage.amount))
            .then(|| self.consult(side, trigger, moment, damage))
    }

    #[inline(never)]
    fn consult(&mut self, side: Side, trigger: Trigger, moment: &Moment, damage: Damage) -> Modifiers {
        self.fold_rules(
            (side, trigger),
            Modifiers::NONE,
            #[inline(always)]
            |arena, mut modifiers, source, rule| {
                if arena.fits(side, rule, moment) && arena.is_lucky(rule) {
                    let hp = arena.fighter(side).hp;
                    let mut noticed = modifiers.take(rule.first, rule, damage, hp);
                    for &effect in &rule.rest {
                        noticed |= modifiers.take(effect, rule, damage, hp);
                    }
                    if noticed {
                        arena.announce(side, source, rule);
                    }
                }
                (modifiers, false)
            },
        )
    }
}
