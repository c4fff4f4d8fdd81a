//! A creature as a battle sees it: numbers and ids only.

use crate::{
    content::{
        AbilityId, Content, ItemId, MoveId, SpeciesId, TypeId, get_id_or_none,
        model::{Cues, ItemEffect, MAX_MOVES, Stat, Stats, Status, Trigger, Triggers},
    },
    rules::creature::formulas,
};

/// The default fighter has no HP and no maximum. It fills a team's empty places, and stands in for an egg.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// A switch copies it, in whole vectors.
#[repr(align(16))]
pub struct Fighter {
    pub species: SpeciesId,
    pub level: u8,
    pub types: [TypeId; 2],
    pub stats: Stats<u16>,
    pub hp: u16,
    pub status: Option<Status>,
    /// Turns that it will still sleep through.
    pub sleep: u8,
    /// A place with no PP holds no usable move.
    pub moves: [MoveId; MAX_MOVES],
    pub pp: [u8; MAX_MOVES],
    pub ability: AbilityId,
    item: ItemId,
    triggers: Triggers,
    /// The percentage by which its ability and item always scale its speed.
    pub(super) pace: u16,
    /// The HP that it regains at the end of every turn, if that is all that its rules do then.
    pub(super) mending: u16,
    /// Kept here because a lookup in the content would stay in the simulator, which tells nothing.
    pub(super) mended_by_item: bool,
}

impl Fighter {
    /// A healthy fighter with no moves or item. `own` is as for [`formulas::compute_stat`].
    #[inline]
    pub fn new(content: &Content, species: SpeciesId, level: u8, own: Stats<u16>) -> Self {
        let (kind, formula) = (&content[species], content.formulas().stats);
        let stats = Stats::from_fn(|stat| formulas::compute_stat(formula, stat, kind.base[stat], own[stat], level));
        let (types, ability) = (kind.type_ids(), get_id_or_none(&kind.ability));
        let mut fighter = Self { species, level, types, stats, hp: stats[Stat::Hp], ability, ..Self::default() };
        fighter.hold(content, ItemId::NONE);
        fighter
    }

    /// Puts a move, with all its PP, in one of the four places.
    #[inline]
    pub fn teach(&mut self, content: &Content, place: usize, taught: MoveId) {
        (self.moves[place], self.pp[place]) = (taught, content[taught].pp);
    }

    /// Gives it an item, and works out afresh what its rules come to. Call it after changing its ability or stats too.
    #[inline]
    pub fn hold(&mut self, content: &Content, item: ItemId) {
        let (own, held) = (&content[self.ability].rules, &content[item].held);
        (self.item, self.triggers) = (item, own.triggers().union(held.triggers()));
        self.pace = (u32::from(own.pace()) * u32::from(held.pace()) / 100) as u16;
        (self.mending, self.mended_by_item) = (0, !held.on(Trigger::TurnEnd).is_empty());
        if let ([only], []) | ([], [only]) = (&own.on(Trigger::TurnEnd)[..], &held.on(Trigger::TurnEnd)[..])
            && only.steady_healing > 0
        {
            self.mending = self.share(only.steady_healing.into(), 100) as u16;
            self.triggers.forget(Trigger::TurnEnd);
        }
    }

    pub const fn item(&self) -> ItemId {
        self.item
    }

    /// Whether it has a rule for a trigger that may apply, given these cues.
    #[inline]
    pub(super) const fn awaits(&self, trigger: Trigger, cues: Cues) -> bool {
        self.triggers.await_any(trigger, cues)
    }

    #[inline]
    pub const fn max_hp(&self) -> u16 {
        self.stats.0[Stat::Hp as usize]
    }

    /// A fraction of its maximum HP, and never nothing.
    #[inline]
    pub fn share(&self, parts: u32, whole: u32) -> u32 {
        (u32::from(self.max_hp()) * parts / whole).max(1)
    }

    /// Applies the effects of an item that touch HP, status and PP, and says whether any did something.
    pub fn take_medicine(&mut self, content: &Content, item: ItemId) -> bool {
        let before = *self;
        for &effect in &content[item].effects {
            match effect {
                ItemEffect::Revive(percent) if self.hp == 0 => {
                    self.hp = (self.share(percent.into(), 100) as u16).min(self.max_hp());
                }
                _ if self.hp == 0 => {}
                ItemEffect::Heal(hp) => self.hp = self.hp.saturating_add(hp).min(self.max_hp()),
                ItemEffect::Cure(status) => self.status = self.status.filter(|&own| own != status),
                ItemEffect::CureAll => self.status = None,
                ItemEffect::RestorePp(amount) => {
                    for (pp, known) in self.pp.iter_mut().zip(self.moves).filter(|(_, known)| !known.is_none()) {
                        *pp = pp.saturating_add(amount).min(content[known].pp);
                    }
                }
                ItemEffect::Revive(_) | ItemEffect::Raise(..) | ItemEffect::LevelUp | ItemEffect::Catch(_) => {}
            }
        }
        *self != before
    }
}
