//! Predicates on a player's progress, used by scripts and maps.

use serde::{Deserialize, Serialize};

use crate::content::{
    id::{ItemRef, Name, SpeciesRef, TrainerRef},
    link::visitor::{Visit, Visitor},
};

/// Day runs from 06:00 to 19:00.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeOfDay {
    Day,
    Night,
}

/// A predicate on a player's progress.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    #[default]
    Always,
    Flag(Name),
    /// The counter equals this value.
    Equals(Name, u8),
    AtLeast(Name, u8),
    /// The bag holds the item.
    Has(ItemRef),
    /// The player has at least this much money.
    Money(u32),
    Beaten(TrainerRef),
    Caught(SpeciesRef),
    /// At least this many species have been caught.
    CaughtAtLeast(u16),
    InParty(SpeciesRef),
    /// The best score at the arcade is at least this.
    Score(u32),
    Time(TimeOfDay),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// The conditions in this tree other than `Not`, `All` and `Any`.
    pub fn list_leaves(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.list_leaves(),
            Self::All(operands) | Self::Any(operands) => operands.iter().flat_map(Self::list_leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

impl Visit for Condition {
    fn visit(&mut self, visitor: &mut Visitor) {
        match self {
            Self::Equals(counter, _) | Self::AtLeast(counter, _) => visitor.visit_counter(0, counter),
            Self::Flag(flag) => visitor.visit_flag(0, flag),
            Self::Has(item) => visitor.visit_child(0, item),
            Self::Beaten(trainer) => visitor.visit_child(0, trainer),
            Self::Caught(species) | Self::InParty(species) => visitor.visit_child(0, species),
            Self::Not(inner) => visitor.visit_child(0, inner.as_mut()),
            Self::All(operands) | Self::Any(operands) => visitor.visit_child(0, operands),
            Self::Always | Self::Money(_) | Self::CaughtAtLeast(_) | Self::Score(_) | Self::Time(_) => {}
        }
    }
}
