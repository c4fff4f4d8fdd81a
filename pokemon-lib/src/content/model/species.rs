//! Species, and the specification of one creature.

use serde::{Deserialize, Serialize};

use super::{
    script::condition::TimeOfDay,
    stats::{Stat, Stats},
};
use crate::content::{
    diagnostic::Code,
    id::{AbilityRef, ImageId, ItemRef, MoveRef, Name, SoundId, SpeciesRef, TypeId, TypeRef},
    link::visitor::{Visit, Visitor, fields},
    syntax::{at_most, byte, is_byte, is_default},
};

pub const MAX_LEVEL: u8 = 100;
pub const MAX_MOVES: usize = 4;
pub const MAX_PARTY: usize = 6;
const MAX_LEARNSET_LENGTH: usize = 256;

/// `species/<id>.ron`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Species {
    pub name: String,
    /// The species' number in the creature index.
    #[serde(default, skip_serializing_if = "is_default")]
    pub number: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: Vec<TypeRef>,
    pub base: Stats<u8>,
    /// For the classic formulas: the growth rate of each stat, from 1 to 5.
    #[serde(default, skip_serializing_if = "is_default")]
    pub growth: Stats<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub curve: ExperienceCurve,
    /// For the standard formula: the base experience for defeating one.
    #[serde(default = "byte::<60>", skip_serializing_if = "is_byte::<60>")]
    pub experience: u8,
    #[serde(default = "byte::<120>", skip_serializing_if = "is_byte::<120>")]
    pub catch_rate: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: Option<AbilityRef>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "at_most::<MAX_LEARNSET_LENGTH, _, _>")]
    pub learnset: Vec<LearnsetEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evolutions: Vec<Evolution>,
    /// Two creatures with the same group can produce an egg. A species with `None` cannot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub egg_group: Option<Name>,
    #[serde(skip)]
    pub looks: SpeciesAssets,
}

impl Species {
    /// Its types, padded with [`TypeId::NONE`].
    #[inline]
    pub fn type_ids(&self) -> [TypeId; 2] {
        let id = |index: usize| self.types.get(index).map_or(TypeId::NONE, TypeRef::id);
        [id(0), id(1)]
    }

    /// The moves that it learns up to `level`, without duplicates, the highest level first.
    pub fn list_moves_up_to(&self, level: u8) -> Vec<&MoveRef> {
        let mut entries: Vec<_> = self.learnset.iter().filter(|entry| entry.0 <= level).collect();
        entries.sort_by_key(|entry| entry.0);
        entries.into_iter().rev().fold(Vec::new(), |mut moves, LearnsetEntry(_, move_ref)| {
            if !moves.contains(&move_ref) {
                moves.push(move_ref);
            }
            moves
        })
    }
}

/// The placeholder for a missing species.
impl Default for Species {
    fn default() -> Self {
        Self {
            name: "???".into(),
            number: 0,
            description: String::new(),
            types: Vec::new(),
            base: Stats([50; 6]),
            growth: Stats::default(),
            curve: ExperienceCurve::default(),
            experience: 60,
            catch_rate: 120,
            ability: None,
            learnset: Vec::new(),
            evolutions: Vec::new(),
            egg_group: None,
            looks: SpeciesAssets::default(),
        }
    }
}

impl Visit for Species {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_list("types", &mut self.types, 0..=2);
        if self.types.len() == 2 && self.types[0] == self.types[1] {
            visitor.report_invalid(
                "types",
                Code::Mismatch,
                format!("the two types are the same: `{}`", self.types[0].name()),
            );
        }
        fields!(visitor, self: ability, learnset, evolutions);
        for stat in Stat::ALL {
            visitor.with_segment("growth", |visitor| {
                visitor.check_range(stat.field_name(), &mut self.growth[stat], 0..=5);
            });
        }
        visitor.check_range("catch_rate", &mut self.catch_rate, 1..=255);
        let [front, back, icon] =
            ["-front", "-back", "-icon"].map(|suffix| visitor.link_implied_file("creatures/", suffix, true));
        self.looks = SpeciesAssets { front, back, icon, cry: visitor.link_implied_file("cries/", "", false) };
    }
}

/// The files whose names derive from a species' id: `art/creatures/<id>-front.png` and so on, and `sounds/cries/<id>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpeciesAssets {
    pub front: ImageId,
    pub back: ImageId,
    pub icon: ImageId,
    pub cry: SoundId,
}

/// How much experience each level takes, under the standard formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExperienceCurve {
    Fast,
    #[default]
    MediumFast,
    MediumSlow,
    Slow,
}

/// A level, and the move learned at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Lesson")]
pub struct LearnsetEntry(pub u8, pub MoveRef);

impl Visit for LearnsetEntry {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.check_range(0, &mut self.0, 1..=MAX_LEVEL);
        visitor.visit_child(1, &mut self.1);
    }
}

/// An evolution. All of its requirements must hold when `item` is used or, if that is `None`, when a level is gained.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evolution {
    pub into: SpeciesRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<ItemRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub friendship: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: Option<TimeOfDay>,
}

impl Visit for Evolution {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: into, item);
        visitor.check_range("level", &mut self.level, 0..=MAX_LEVEL);
    }
}

/// The specification from which a creature is created, for a gift or a member of a team.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Specimen")]
pub struct CreatureSpec {
    /// If `None`, a species of the pack is picked at random.
    #[serde(default, skip_serializing_if = "is_default")]
    pub species: Option<SpeciesRef>,
    pub level: u8,
    /// If empty, the creature knows the last four moves that it would have learned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves: Vec<MoveRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<ItemRef>,
}

impl CreatureSpec {
    pub fn new(species: SpeciesRef, level: u8) -> Self {
        Self { species: Some(species), level, ..Self::default() }
    }
}

impl Visit for CreatureSpec {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: species, item);
        visitor.check_range("level", &mut self.level, 1..=MAX_LEVEL);
        visitor.visit_list("moves", &mut self.moves, 0..=MAX_MOVES);
    }
}
