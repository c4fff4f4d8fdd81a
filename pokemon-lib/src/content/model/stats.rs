//! The six stats, and the stages that raise and lower them in battle.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::content::syntax::is_default;

/// One of a creature's six stats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stat {
    Hp,
    Attack,
    Defense,
    SpAttack,
    SpDefense,
    Speed,
}

impl Stat {
    pub const ALL: [Self; 6] = [Self::Hp, Self::Attack, Self::Defense, Self::SpAttack, Self::SpDefense, Self::Speed];
    /// The stats that the classic formulas use.
    pub const CLASSIC: [Self; 4] = [Self::Hp, Self::Attack, Self::Defense, Self::Speed];

    /// The stat's name in files.
    pub const fn field_name(self) -> &'static str {
        ["hp", "attack", "defense", "sp_attack", "sp_defense", "speed"][self as usize]
    }
}

/// A battle stat that has a stage from -6 to 6, which resets when the creature leaves the battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Attack,
    Defense,
    SpAttack,
    SpDefense,
    Speed,
    Accuracy,
    Evasion,
}

/// One number for each stat. A stat that a file leaves out is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StatFields<T>", into = "StatFields<T>")]
pub struct Stats<T: Copy + Default + PartialEq>(pub [T; 6]);

impl<T: Copy + Default + PartialEq> Stats<T> {
    #[inline]
    pub fn from_fn(mut value: impl FnMut(Stat) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Stat::ALL[index])))
    }
}

impl Stats<u8> {
    pub fn total(self) -> u32 {
        self.0.into_iter().map(u32::from).sum()
    }
}

impl<T: Copy + Default + PartialEq> Index<Stat> for Stats<T> {
    type Output = T;
    fn index(&self, stat: Stat) -> &T {
        &self.0[stat as usize]
    }
}

impl<T: Copy + Default + PartialEq> IndexMut<Stat> for Stats<T> {
    fn index_mut(&mut self, stat: Stat) -> &mut T {
        &mut self.0[stat as usize]
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Stats", default, deny_unknown_fields)]
struct StatFields<T: Default + PartialEq> {
    hp: T,
    attack: T,
    defense: T,
    #[serde(skip_serializing_if = "is_default")]
    sp_attack: T,
    #[serde(skip_serializing_if = "is_default")]
    sp_defense: T,
    speed: T,
}

impl<T: Copy + Default + PartialEq> From<StatFields<T>> for Stats<T> {
    fn from(StatFields { hp, attack, defense, sp_attack, sp_defense, speed }: StatFields<T>) -> Self {
        Self([hp, attack, defense, sp_attack, sp_defense, speed])
    }
}

impl<T: Copy + Default + PartialEq> From<Stats<T>> for StatFields<T> {
    fn from(Stats([hp, attack, defense, sp_attack, sp_defense, speed]): Stats<T>) -> Self {
        Self { hp, attack, defense, sp_attack, sp_defense, speed }
    }
}
