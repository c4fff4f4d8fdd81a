//! Elemental types: their row of the type chart, and their attack particles.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::effect::{Status, Weather};
use crate::{
    content::{
        diagnostic::Code,
        id::{ImageRef, SoundId, TypeId, TypeRef},
        link::visitor::{Visit, Visitor, fields},
        syntax::{byte, is_byte, is_default},
    },
    engine::Colour,
};

/// `types/<id>.ron`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Type {
    pub name: String,
    pub colour: Colour,
    /// Its attacks do double damage to these types.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strong_against: Vec<TypeRef>,
    /// Its attacks do half damage to these types.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weak_against: Vec<TypeRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub useless_against: Vec<TypeRef>,
    /// The statuses that its creatures cannot get.
    #[serde(default, skip_serializing_if = "is_default")]
    pub immune_to: Vec<Status>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boosted_by: Option<Weather>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weakened_by: Option<Weather>,
    /// Whether its creatures are unhurt by a sandstorm.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sandproof: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub particles: Option<Particles>,
    /// `sounds/types/<id>`, if there is one.
    #[serde(skip)]
    pub sound: SoundId,
    /// The three lists as multipliers in halves, by the defender's index.
    #[serde(skip)]
    chart: Vec<u8>,
}

impl Type {
    /// The multiplier of an attack of this type against the types `defender`, in quarters: 4 is neutral.
    #[inline]
    pub fn get_effectiveness(&self, defender: [TypeId; 2]) -> u8 {
        let halves = |type_id: TypeId| self.chart.get(type_id.index()).copied().unwrap_or(2);
        halves(defender[0]) * halves(defender[1])
    }
}

impl Visit for Type {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: strong_against, weak_against, useless_against, particles);
        let mut listed = BTreeSet::new();
        let lists = [
            ("strong_against", &self.strong_against),
            ("weak_against", &self.weak_against),
            ("useless_against", &self.useless_against),
        ];
        for (field, list) in lists {
            for (index, type_ref) in list.iter().enumerate().filter(|&(_, type_ref)| !listed.insert(type_ref)) {
                let message = format!("`{}` is in this type's chart twice", type_ref.name());
                visitor.with_segment(field, |visitor| visitor.report_invalid(index, Code::Mismatch, message));
            }
        }
        self.sound = visitor.link_implied_file("types/", "", false);
        // Long enough for a typical pack, so that the bounds check in a battle is predictable.
        self.chart = vec![2; 32];
        for (list, halves) in [(&self.strong_against, 4), (&self.weak_against, 1), (&self.useless_against, 0)] {
            for index in list.iter().filter_map(|type_ref| type_ref.id().to_option()).map(TypeId::index) {
                self.chart.resize(self.chart.len().max(index + 1), 2);
                self.chart[index] = halves;
            }
        }
    }
}

/// A particle effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Particles {
    /// A strip of square frames, played over each particle's life.
    pub art: ImageRef,
    pub flight: ParticleMotion,
    #[serde(default = "byte::<8>", skip_serializing_if = "is_byte::<8>")]
    pub count: u8,
    /// How far they scatter, in pixels.
    #[serde(default = "byte::<24>", skip_serializing_if = "is_byte::<24>")]
    pub spread: u8,
}

impl Visit for Particles {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: art);
        visitor.check_range("count", &mut self.count, 1..=32);
    }
}

/// The path that particles take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParticleMotion {
    /// Outward from the target.
    Burst,
    /// Inward on the target.
    Converge,
    /// Up from the target's feet.
    Rise,
    /// Down from above the target.
    Fall,
    /// Around the target.
    Swirl,
    /// Straight from the user to the target.
    Stream,
    /// In an arc from the user to the target.
    Lob,
    /// Weaving from the user to the target.
    Wave,
    /// At random positions on the target.
    Flicker,
    /// Diagonally across the target.
    Slash,
}
