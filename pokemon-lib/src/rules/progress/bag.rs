//! Items outside battle: using, holding, buying and selling.

use super::Progress;
use crate::{
    content::{Content, ItemRef, SpeciesId, SpeciesRef, model::ItemEffect},
    engine::RandomSource,
    rules::creature::growth::LevelUp,
};

/// The result of using an item on a creature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemUseResult {
    Restored,
    LevelledUp(LevelUp),
    /// The item is consumed only if the player lets the evolution finish.
    Evolves(SpeciesRef),
}

/// Whether `item` can have an effect on some creature outside battle.
pub fn is_usable_outside_battle(content: &Content, item: &ItemRef) -> bool {
    let evolves = |&species: &SpeciesId| {
        content[species].evolutions.iter().any(|evolution| evolution.item.as_ref() == Some(item))
    };
    let works_outside_battle = |effect: &ItemEffect| !matches!(effect, ItemEffect::Raise(..) | ItemEffect::Catch(_));
    content[item].effects.iter().any(works_outside_battle) || content.ids().iter().any(evolves)
}

impl Progress {
    /// Uses `item` from the bag on the party creature at `slot`. Returns `None`, and keeps the item, if it has no
    /// effect.
    pub fn use_item(
        &mut self,
        content: &Content,
        item: &ItemRef,
        slot: usize,
        random: &mut impl RandomSource,
    ) -> Option<ItemUseResult> {
        let time = self.get_time_of_day(content);
        let is_owned = self.bag.contains_key(item);
        let creature = self.party.get_mut(slot).filter(|creature| is_owned && !creature.is_inactive())?;
        if let Some(evolved_species) = creature.find_evolution(content, Some(item.id()), time) {
            return Some(ItemUseResult::Evolves(evolved_species));
        }
        let mut battler = creature.to_battler(content);
        let restored = battler.take_medicine(content, item.id()).then_some(ItemUseResult::Restored);
        creature.update_from_battler(&battler);
        let level_up =
            content[item].effects.contains(&ItemEffect::LevelUp).then(|| creature.gain_level(content, random));
        let result = level_up.flatten().map(ItemUseResult::LevelledUp).or(restored)?;
        self.remove_item(item, 1);
        Some(result)
    }

    /// Makes the party creature at `slot` hold `item` from the bag, or nothing, and returns its previous item to the
    /// bag. Returns false, and changes nothing, if the slot is empty or an egg, the bag lacks `item`, or the previous
    /// item does not fit.
    pub fn set_held_item(&mut self, slot: usize, item: Option<&ItemRef>) -> bool {
        let fits_in_bag = |held_item: &ItemRef| self.count_free_space(held_item) > 0;
        let can_hold = self
            .party
            .get(slot)
            .is_some_and(|creature| creature.egg.is_none() && creature.item.as_ref().is_none_or(fits_in_bag));
        if !can_hold || item.is_some_and(|item| self.remove_item(item, 1) == 0) {
            return false;
        }
        if let Some(held_item) = std::mem::replace(&mut self.party[slot].item, item.cloned()) {
            self.add_item(&held_item, 1);
        }
        true
    }

    /// The number of `item` that the player can pay for and carry.
    pub fn count_purchasable(&self, content: &Content, item: &ItemRef) -> u16 {
        let affordable_count = self.money.checked_div(content[item].price).unwrap_or(u32::MAX);
        affordable_count.min(self.count_free_space(item).into()) as u16
    }

    /// Buys up to `count` of `item`.
    pub fn buy_item(&mut self, content: &Content, item: &ItemRef, count: u16) {
        let count = count.min(self.count_purchasable(content, item));
        if count > 0 {
            self.money -= content[item].price * u32::from(count);
            self.add_item(item, count);
        }
    }

    /// Sells up to `count` of `item`, if it can be sold.
    pub fn sell_item(&mut self, content: &Content, item: &ItemRef, count: u16) {
        if let Some(price) = content[item].get_sale_price() {
            let sold_count = self.remove_item(item, count);
            self.add_money(price.saturating_mul(sold_count.into()));
        }
    }
}
