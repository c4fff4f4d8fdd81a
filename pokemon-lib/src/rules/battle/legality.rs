//! Which choices a battle allows, and why it refuses the rest.

use super::{
    choice::Choice,
    state::{Battle, Need, Side},
};
use crate::{
    content::{
        Content, ItemId,
        model::{Formula, ItemEffect, MAX_PARTY},
    },
    rules::creature::formulas::MAX_STAGE,
};

/// Why a choice is not allowed. A refused choice changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the battle is not waiting for that")]
    NotNow,
    #[error("that move cannot be used")]
    NoPp,
    #[error("that creature is in the battle already")]
    AlreadyIn,
    #[error("that creature cannot fight")]
    CannotFight,
    #[error("the item would do nothing")]
    NoEffect,
    #[error("only a wild creature can be caught")]
    NotWild,
    #[error("the party is full")]
    PartyFull,
    #[error("there is no running from a trainer")]
    NoEscape,
}

impl Battle {
    /// Whether a side may make a choice now.
    #[inline]
    pub fn allows(&self, content: &Content, side: Side, choice: Choice) -> Result<(), Refusal> {
        if self.options(side).contains(choice) { Ok(()) } else { self.allows_otherwise(content, side, choice) }
    }

    #[cold]
    fn allows_otherwise(&self, content: &Content, side: Side, choice: Choice) -> Result<(), Refusal> {
        let team = &self.teams[side];
        let require = |holds: bool, refusal: Refusal| if holds { Ok(()) } else { Err(refusal) };
        let is_free = self.need == Need::Turn && !team.is_charging();
        let faces_wild = self.wild && side == Side::Player;
        match choice {
            Choice::Switch(slot) if slot == team.slot() && team.active.hp > 0 => Err(Refusal::AlreadyIn),
            Choice::Switch(slot) if usize::from(slot) >= MAX_PARTY || team.fighter(slot).hp == 0 => {
                Err(Refusal::CannotFight)
            }
            Choice::Move(_) if is_free => Err(Refusal::NoPp),
            Choice::Item(item, slot) if is_free => {
                require(self.would_help(content, side, item, slot), Refusal::NoEffect)
            }
            Choice::Catch(item) if is_free => {
                require(faces_wild, Refusal::NotWild)?;
                if content.formulas().catch == Formula::Classic {
                    require(team.fighters().any(|fighter| fighter.max_hp() == 0), Refusal::PartyFull)
                } else {
                    require(item.is_some_and(|item| content[item].get_catch_strength().is_some()), Refusal::NoEffect)
                }
            }
            Choice::Run if is_free => require(faces_wild, Refusal::NoEscape),
            _ => Err(Refusal::NotNow),
        }
    }

    fn would_help(&self, content: &Content, side: Side, item: ItemId, slot: u8) -> bool {
        let team = &self.teams[side];
        let helps_in_battle = |effect: &ItemEffect| match *effect {
            ItemEffect::Raise(stage, _) => team.stage(stage) < MAX_STAGE,
            ItemEffect::CureAll => team.is_confused(),
            _ => false,
        };
        usize::from(slot) < MAX_PARTY && { *team.fighter(slot) }.take_medicine(content, item)
            || slot == team.slot() && content[item].effects.iter().any(helps_in_battle)
    }
}
