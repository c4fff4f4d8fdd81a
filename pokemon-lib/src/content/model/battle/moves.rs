//! Moves.

use serde::{Deserialize, Serialize};

use super::{
    circumstance::Signs,
    cues::Cues,
    effect::{Category, Effect},
    types::Particles,
};
use crate::content::{
    diagnostic::Code,
    id::{TypeId, TypeRef, get_id_or_none},
    link::visitor::{Visit, Visitor, fields},
    syntax::{byte, is_byte, is_default},
};

/// `moves/<id>.ron`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// A move with no type is neutral against everything.
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub kind: Option<TypeRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: Category,
    #[serde(default, skip_serializing_if = "is_default")]
    pub power: u8,
    /// Damage that ignores power and stats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed_damage: Option<FixedDamage>,
    #[serde(default = "byte::<100>", skip_serializing_if = "is_byte::<100>")]
    pub accuracy: u8,
    /// Whether it hits regardless of the accuracy and evasion stages.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never_misses: bool,
    #[serde(default = "byte::<20>", skip_serializing_if = "is_byte::<20>")]
    pub pp: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i8,
    /// The minimum and maximum number of hits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hits: Option<(u8, u8)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub high_critical: bool,
    /// The message for a first turn spent charging. `{name}` is the user.
    #[serde(default, skip_serializing_if = "is_default")]
    pub charge: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<MoveEffect>,
    /// Overrides the particles of its type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub particles: Option<Particles>,
    #[serde(skip)]
    pub digest: LinkedMove,
}

/// The properties that a battle reads on every use of a move, precomputed during linking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkedMove {
    pub type_id: TypeId,
    targets_opponent: bool,
    /// The chance of the first effect, or 0 if there is none.
    pub first_chance: u8,
    pub signs: Signs,
    pub cues: Cues,
}

impl LinkedMove {
    fn new(type_id: TypeId, category: Category, power: u8, effects: &[MoveEffect]) -> Self {
        Self {
            type_id,
            targets_opponent: category != Category::Status
                || effects.iter().any(|move_effect| move_effect.effect.targets_foe()),
            first_chance: effects.first().map_or(0, |move_effect| move_effect.chance),
            signs: Signs::category(category) | Signs::POWERED.when(power > 0),
            cues: Cues::of_move(type_id, category),
        }
    }
}

/// The properties of the default move.
impl Default for LinkedMove {
    fn default() -> Self {
        Self::new(TypeId::NONE, Category::Physical, 1, &[])
    }
}

impl Move {
    #[inline]
    pub fn is_attack(&self) -> bool {
        self.category != Category::Status
    }

    /// Whether it can miss, or be blocked by the opponent.
    #[inline]
    pub const fn targets_opponent(&self) -> bool {
        self.digest.targets_opponent
    }
}

/// The placeholder for a missing move: a basic attack.
impl Default for Move {
    fn default() -> Self {
        Self {
            name: "???".into(),
            description: String::new(),
            kind: None,
            category: Category::Physical,
            power: 40,
            fixed_damage: None,
            accuracy: 100,
            never_misses: false,
            pp: 20,
            priority: 0,
            hits: None,
            high_critical: false,
            charge: None,
            effects: Vec::new(),
            particles: None,
            digest: LinkedMove::default(),
        }
    }
}

impl Visit for Move {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child("type", &mut self.kind);
        fields!(visitor, self: effects, particles);
        visitor.check_range("accuracy", &mut self.accuracy, 1..=100);
        visitor.check_range("pp", &mut self.pp, 1..=99);
        visitor.check_range("priority", &mut self.priority, -7..=7);
        if let Some((min_hits, max_hits)) = &mut self.hits {
            visitor.with_segment("hits", |visitor| {
                visitor.check_range(0, min_hits, 1..=10);
                visitor.check_range(1, max_hits, *min_hits..=10);
            });
        }
        if let Some(FixedDamage::Amount(amount)) = &mut self.fixed_damage {
            visitor.check_range("fixed_damage", amount, 1..=999);
        }
        match (self.is_attack(), self.power > 0 || self.fixed_damage.is_some()) {
            (true, false) => {
                visitor.report_invalid("power", Code::Mismatch, "an attack needs `power` or `fixed_damage`");
            }
            (false, true) => {
                visitor.report_invalid("power", Code::Mismatch, "a move of category `Status` does no damage");
            }
            _ => {}
        }
        self.digest = LinkedMove::new(get_id_or_none(&self.kind), self.category, self.power, &self.effects);
    }
}

/// Damage that ignores power and stats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FixedDamage {
    Amount(u16),
    /// Equal to the user's level.
    Level,
    /// Half of the HP that the target has left.
    Half,
}

/// An effect that is applied after a move hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveEffect {
    #[serde(rename = "do")]
    pub effect: Effect,
    #[serde(default = "byte::<100>", skip_serializing_if = "is_byte::<100>")]
    pub chance: u8,
}

impl Visit for MoveEffect {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child("do", &mut self.effect);
        visitor.check_range("chance", &mut self.chance, 1..=100);
        if !self.effect.suits(None) {
            visitor.report_invalid(
                "do",
                Code::Mismatch,
                format!("`{:?}` belongs in an ability or a held item", self.effect),
            );
        }
    }
}
