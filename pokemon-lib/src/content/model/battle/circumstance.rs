//! What must hold for a rule to apply: as designers list it, and folded into one test for battles.

use serde::{Deserialize, Serialize};

use super::effect::{Category, Status, Weather};
use crate::content::{
    id::{TypeId, TypeRef},
    link::visitor::{Visit, Visitor},
};

/// Something that must hold for a rule to apply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Circumstance {
    /// The move being used has this type.
    MoveType(TypeRef),
    Category(Category),
    PowerAtMost(u8),
    SuperEffective,
    /// Its HP is at most this percentage.
    HpAtMost(u8),
    HpFull,
    Weather(Weather),
    /// It has any status.
    Ailing,
    /// It has this status or, under `Resisting`, is about to get it.
    Status(Status),
}

impl Visit for Circumstance {
    fn visit(&mut self, walk: &mut Visitor) {
        match self {
            Self::MoveType(kind) => walk.visit_child(0, kind),
            Self::HpAtMost(percent) => walk.check_range(0, percent, 1..=100),
            _ => {}
        }
    }
}

/// The circumstances that take no number or type, a bit for each that holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs(u16);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const SUPER_EFFECTIVE: Self = Self(1);
    pub const HP_FULL: Self = Self(1 << 1);
    pub const AILING: Self = Self(1 << 2);
    /// The move being used has some power.
    pub const POWERED: Self = Self(1 << 3);
    const NEVER: Self = Self(1 << 4);

    #[inline]
    pub const fn category(category: Category) -> Self {
        Self(1 << 5 << category as u16)
    }

    #[inline]
    pub const fn weather(weather: Weather) -> Self {
        Self(1 << 8 << weather as u16)
    }

    #[inline]
    pub const fn status(status: Status) -> Self {
        Self(1 << 11 << status as u16)
    }

    #[inline]
    pub const fn when(self, holds: bool) -> Self {
        Self(self.0 * holds as u16)
    }
}

impl std::ops::BitOr for Signs {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// All that circumstances are judged against.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub signs: Signs,
    /// Of the move being used.
    pub kind: TypeId,
    pub power: u8,
    pub hp: u16,
    pub max_hp: u16,
}

/// A list of circumstances, as one test that has no branches to mispredict.
#[derive(Clone, Copy, Debug)]
pub struct Requirement {
    signs: Signs,
    /// Or none, for any.
    kind: TypeId,
    most_power: u8,
    most_hp_percent: u8,
    is_empty: bool,
}

impl Requirement {
    pub(crate) fn of(circumstances: &[Circumstance]) -> Self {
        let mut all = Self {
            signs: Signs::NONE,
            kind: TypeId::NONE,
            most_power: u8::MAX,
            most_hp_percent: u8::MAX,
            is_empty: circumstances.is_empty(),
        };
        for circumstance in circumstances {
            all.signs = all.signs
                | match *circumstance {
                    Circumstance::MoveType(ref kind) => {
                        let earlier = std::mem::replace(&mut all.kind, kind.id());
                        Signs::NEVER
                            .when(all.kind.is_none() || earlier.to_option().is_some_and(|kind| kind != all.kind))
                    }
                    Circumstance::PowerAtMost(power) => {
                        all.most_power = all.most_power.min(power);
                        Signs::POWERED
                    }
                    Circumstance::HpAtMost(percent) => {
                        all.most_hp_percent = all.most_hp_percent.min(percent);
                        continue;
                    }
                    Circumstance::Category(category) => Signs::category(category),
                    Circumstance::SuperEffective => Signs::SUPER_EFFECTIVE,
                    Circumstance::HpFull => Signs::HP_FULL,
                    Circumstance::Weather(weather) => Signs::weather(weather),
                    Circumstance::Ailing => Signs::AILING,
                    Circumstance::Status(status) => Signs::status(status),
                };
        }
        all
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.is_empty
    }

    #[inline]
    pub fn is_met(self, situation: Situation) -> bool {
        (self.signs.0 & !situation.signs.0 == 0)
            & (self.kind.is_none() | (self.kind == situation.kind))
            & (situation.power <= self.most_power)
            & (u32::from(situation.hp) * 100 <= u32::from(situation.max_hp) * u32::from(self.most_hp_percent))
    }
}
