//! Trainers.

use serde::{Deserialize, Serialize};

use super::species::{CreatureSpec, MAX_PARTY};
use crate::content::{
    id::{ImageRef, ItemRef, MusicRef},
    link::visitor::{Visit, Visitor, fields},
    syntax::is_default,
};

/// `trainers/<id>.ron`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trainer {
    pub name: String,
    pub sprite: ImageRef,
    pub team: Vec<CreatureSpec>,
    /// Each is used once, on a creature with low HP.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: Vec<ItemRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub skill: AiSkill,
    #[serde(default, skip_serializing_if = "is_default")]
    pub prize: u32,
    /// The dialogue on the field, before the battle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub challenge: String,
    /// The dialogue in the battle, when the trainer loses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub defeat: String,
    /// Overrides the pack's trainer battle music.
    #[serde(default, skip_serializing_if = "is_default")]
    pub music: Option<MusicRef>,
    /// Whether balance and playtest reports list this trainer separately.
    #[serde(default, skip_serializing_if = "is_default")]
    pub boss: bool,
}

impl Visit for Trainer {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: sprite, items, music);
        visitor.visit_dialogue("challenge", &mut self.challenge);
        visitor.visit_dialogue("defeat", &mut self.defeat);
        visitor.visit_list("team", &mut self.team, 1..=MAX_PARTY);
        visitor.check_range("prize", &mut self.prize, 0..=999_999);
    }
}

/// The strategy of a computer player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AiSkill {
    /// A random usable move.
    Random,
    /// The move that does the most damage now.
    #[default]
    Greedy,
    /// The move or switch with the best result when the following turns are simulated.
    Lookahead,
}
