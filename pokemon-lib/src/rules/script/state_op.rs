//! Applies the state operations of script commands to a player's progress.

#![deny(clippy::wildcard_enum_match_arm)]

use std::cmp::Ordering;

use crate::{
    content::{
        Content, ItemRef,
        model::{StateOp, Update, Variable},
    },
    engine::RandomSource,
    rules::{
        creature::Creature,
        progress::{CreatureLocation, MAX_ITEM_COUNT, MAX_MONEY, Progress},
    },
};

/// A change to progress that is announced to the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Announcement {
    GotItem(ItemRef, u16),
    /// A gift of which none fit in the bag.
    BagFull(ItemRef),
    GaveItem(ItemRef, u16),
    GotMoney(u32),
    GaveMoney(u32),
    GotCreature(CreatureLocation),
    GaveCreature(Creature),
    Healed,
}

/// The largest value that `variable` can have.
pub fn get_maximum(variable: Variable, content: &Content) -> u32 {
    match variable {
        Variable::Flag(_) => 1,
        Variable::Counter(name) => content.manifest().counters.get(name).map_or(0, |&maximum| maximum.into()),
        Variable::Item(_) => MAX_ITEM_COUNT.into(),
        Variable::Money => MAX_MONEY,
    }
}

impl Progress {
    /// Applies `op`, and returns what to announce.
    pub(crate) fn apply_state_op(
        &mut self,
        op: StateOp,
        content: &Content,
        random: &mut impl RandomSource,
    ) -> Option<Announcement> {
        match op {
            StateOp::Update(variable, update) => self.update_variable(variable, update, content),
            StateOp::GiveCreature(spec) => {
                Some(Announcement::GotCreature(self.add_creature(Creature::new(content, spec, random))))
            }
            StateOp::TakeCreature(species) => {
                self.remove_from_party(self.find_party_slot(species)?).map(Announcement::GaveCreature)
            }
            StateOp::HealParty => {
                self.heal_party(content);
                Some(Announcement::Healed)
            }
            StateOp::SetRespawn => {
                self.wake = Some(self.position.clone());
                None
            }
        }
    }

    fn update_variable(&mut self, variable: Variable, update: Update, content: &Content) -> Option<Announcement> {
        let apply_update = |value: u32| update.apply(value, get_maximum(variable, content));
        match variable {
            Variable::Flag(flag) => {
                if apply_update(self.flags.remove(flag).into()) > 0 {
                    self.flags.insert(flag.clone());
                }
                None
            }
            Variable::Counter(counter) => {
                self.set_counter(content, counter, apply_update(self.get_counter(counter).into()) as i32);
                None
            }
            Variable::Item(item) => {
                let old_count = self.bag.remove(item).unwrap_or(0);
                let new_count = apply_update(old_count.into()) as u16;
                if new_count > 0 {
                    self.bag.insert(item.clone(), new_count);
                }
                match new_count.cmp(&old_count) {
                    Ordering::Greater => Some(Announcement::GotItem(item.clone(), new_count - old_count)),
                    Ordering::Less => Some(Announcement::GaveItem(item.clone(), old_count - new_count)),
                    Ordering::Equal => matches!(update, Update::Add(1..)).then(|| Announcement::BagFull(item.clone())),
                }
            }
            Variable::Money => {
                let old_amount = self.money;
                self.money = apply_update(old_amount);
                match self.money.cmp(&old_amount) {
                    Ordering::Greater => Some(Announcement::GotMoney(self.money - old_amount)),
                    Ordering::Less => Some(Announcement::GaveMoney(old_amount - self.money)),
                    Ordering::Equal => None,
                }
            }
        }
    }
}
