//! Items.

use serde::{Deserialize, Serialize};

use super::{
    battle::{effect::Status, rule::Rules},
    stats::Stage,
};
use crate::content::{
    id::ImageId,
    link::visitor::{Visit, Visitor, fields},
    syntax::is_default,
};

/// `items/<id>.ron`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub pocket: Pocket,
    /// The price in a shop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub price: u32,
    /// The price that a shop pays. The default is half of `price`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sells_for: Option<u32>,
    /// The effects of using it. It is consumed if any of them changes something.
    #[serde(rename = "use", default, skip_serializing_if = "is_default")]
    pub effects: Vec<ItemEffect>,
    /// The rules that apply to a creature that holds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: Rules,
    /// `art/items/<id>.png`
    #[serde(skip)]
    pub icon: ImageId,
}

impl Item {
    /// Whether it can leave the bag by being sold, tossed or given to a creature.
    pub fn is_disposable(&self) -> bool {
        self.pocket != Pocket::Key
    }

    /// The price that a shop pays. `None` if the item cannot be sold.
    pub fn get_sale_price(&self) -> Option<u32> {
        Some(self.sells_for.unwrap_or(self.price / 2)).filter(|&price| price > 0 && self.is_disposable())
    }

    /// The catch multiplier in tenths, if the item has a `Catch` effect.
    pub fn get_catch_strength(&self) -> Option<u8> {
        self.effects.iter().find_map(|effect| if let ItemEffect::Catch(tenths) = effect { Some(*tenths) } else { None })
    }
}

impl Visit for Item {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child("use", &mut self.effects);
        fields!(visitor, self: held);
        visitor.check_range("price", &mut self.price, 0..=999_999);
        if let Some(price) = &mut self.sells_for {
            visitor.check_range("sells_for", price, 0..=999_999);
        }
        self.icon = visitor.link_implied_file("items/", "", true);
    }
}

/// A section of the bag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pocket {
    Medicine,
    Catching,
    #[default]
    Goods,
    /// Never sold, tossed or held.
    Key,
}

impl Pocket {
    pub const ALL: [Self; 4] = [Self::Medicine, Self::Catching, Self::Goods, Self::Key];
}

/// What using an item does to the creature that it is used on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ItemEffect {
    /// Restores this many HP.
    Heal(u16),
    /// Revives a fainted creature with this percentage of its HP.
    Revive(u8),
    Cure(Status),
    /// Ends any status, and confusion.
    CureAll,
    /// Restores this many PP to each move.
    RestorePp(u8),
    /// Only in battle.
    Raise(Stage, u8),
    /// Only outside battle.
    LevelUp,
    /// Thrown at a wild creature. The multiplier is in tenths, so 10 is neutral.
    Catch(u8),
}

impl Visit for ItemEffect {
    fn visit(&mut self, visitor: &mut Visitor) {
        match self {
            Self::Heal(hp) => visitor.check_range(0, hp, 1..=9999),
            Self::Revive(percent) => visitor.check_range(0, percent, 1..=100),
            Self::RestorePp(amount) | Self::Catch(amount) => visitor.check_range(0, amount, 1..=255),
            Self::Raise(_, stage_count) => visitor.check_range(1, stage_count, 1..=6),
            Self::Cure(_) | Self::CureAll | Self::LevelUp => {}
        }
    }
}
