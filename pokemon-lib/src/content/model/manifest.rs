//! `pack.ron`: the settings of the whole game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    script::{
        command::{MarkerRef, Script},
        condition::Condition,
    },
    species::{CreatureSpec, MAX_PARTY},
    stats::Stat,
};
use crate::content::{
    diagnostic::{Code, Severity},
    id::{ImageRef, MoveRef, MusicRef, Name, Namespace, SpeciesRef},
    link::visitor::{Visit, Visitor, fields},
    locale::text::Text,
    syntax::{is_default, nested_unique_keys, unique_keys},
};

/// The version of the pack format that this library writes. Earlier versions are migrated on loading.
pub const FORMAT: u32 = 2;

/// `pack.ron`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    /// The name of the game's save directory, so it must not change once the game is released.
    pub id: String,
    pub title: String,
    /// Whether the app disables its editor, as for an exported game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play_only: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formulas: Formulas,
    /// Used by a creature that has no other move left, or none at all.
    pub fallback_move: MoveRef,
    /// Whether the heal button restores the party.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heal_button: bool,
    /// Whether the player is asked to name each new creature.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offer_nicknames: bool,
    /// Whether there is a day and night cycle. Otherwise it is always day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub day_and_night: bool,
    /// The condition for fast travel on the town map. `None` disables it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fast_travel: Option<Condition>,
    pub hero: Hero,
    pub start: StartSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub music: Soundtrack,
    /// The species on the title screen. If empty, all species are shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carousel: Vec<SpeciesRef>,
    /// The species that the player controls in the arcade game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arcade_flyer: Option<SpeciesRef>,
    /// The name and maximum value of each counter.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub counters: BTreeMap<Name, u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub badges: Vec<Badge>,
    /// The last one whose condition holds is the current one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objectives: Vec<Objective>,
    /// Lines of the credits. One that starts with `#` is a heading.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credits: Vec<String>,
    /// Overrides of the engine's text.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub text: BTreeMap<Text, String>,
    /// For each namespace, the new id of each old id, so that old saves still load.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "nested_unique_keys")]
    pub aliases: BTreeMap<Namespace, BTreeMap<Name, Name>>,
    /// For each namespace, ids that were deleted. Old saves may hold them, so they cannot be used again.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub retired: BTreeMap<Namespace, Vec<Name>>,
    /// The codes of warnings that are not to be reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: Vec<String>,
    /// The names of soft-locks that are not errors. A soft-lock's diagnostic gives its name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted_soft_locks: Vec<String>,
}

impl Manifest {
    /// Whether `allow` suppresses `code`. An error cannot be suppressed.
    pub fn allows(&self, code: Code) -> bool {
        code.severity() == Severity::Warning && self.allow.iter().any(|name| name == code.name())
    }

    /// `name`, and then each id that its chain of aliases leads to. It ends even if the aliases form a cycle.
    pub fn follow_aliases<'a>(&'a self, namespace: Namespace, name: &'a Name) -> impl Iterator<Item = &'a Name> {
        let aliases = self.aliases.get(&namespace);
        std::iter::successors(Some(name), move |name| aliases?.get(*name)).take(aliases.map_or(0, BTreeMap::len) + 1)
    }

    pub fn is_retired(&self, namespace: Namespace, name: &str) -> bool {
        self.retired.get(&namespace).is_some_and(|names| names.iter().any(|retired| **retired == *name))
    }

    /// Explains why old saves would misread a new use of `name`. `None` if it was never renamed or retired.
    pub fn describe_former_use(&self, namespace: Namespace, name: &str) -> Option<String> {
        let noun = namespace.noun();
        match self.aliases.get(&namespace).and_then(|aliases| aliases.get(name)) {
            Some(current) => Some(format!("old saves know the {noun} `{current}` as `{name}` (`aliases` in pack.ron)")),
            None => (self.is_retired(namespace, name))
                .then(|| format!("old saves may hold a deleted {noun} `{name}` (`retired` in pack.ron)")),
        }
    }

    /// Whether `id` is safe as a directory name on every platform.
    pub fn is_valid_id(id: &str) -> bool {
        (1..=64).contains(&id.len())
            && id.chars().all(|character| character.is_alphanumeric() || "_-".contains(character))
    }
}

impl Visit for Manifest {
    fn visit(&mut self, visitor: &mut Visitor) {
        if !(1..=FORMAT).contains(&self.format) {
            let message = format!("the pack is in format {}, but this version reads 1 to {FORMAT}", self.format);
            visitor.report_invalid("format", Code::OutOfRange, message);
        }
        if !Self::is_valid_id(&self.id) {
            let message = format!("`{}` is not valid: an id is 1 to 64 letters, digits, `_` and `-`", self.id);
            visitor.report_invalid("id", Code::Mismatch, message);
            self.id = "unnamed".into();
        }
        fields!(visitor, self: fallback_move, fast_travel, hero, start, music, carousel, arcade_flyer, objectives);
        visitor.visit_list("badges", &mut self.badges, 0..=8);
        for (index, line) in self.credits.iter_mut().enumerate() {
            visitor.with_segment("credits", |visitor| visitor.visit_dialogue(index, line));
        }
    }
}

/// A family of formulas for stats, damage, experience, catching or escaping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formula {
    /// Small numbers and dice rolls: one basic attack, and no moves, items or types.
    Classic,
    #[default]
    Standard,
}

/// Which formula each part of the rules uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Formulas {
    pub stats: Formula,
    pub damage: Formula,
    pub experience: Formula,
    pub catch: Formula,
    pub escape: Formula,
}

impl Formulas {
    /// The stats that creatures have.
    pub const fn stats_in_use(self) -> &'static [Stat] {
        match self.stats {
            Formula::Classic => &Stat::CLASSIC,
            Formula::Standard => &Stat::ALL,
        }
    }
}

/// The player's character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hero {
    /// The default name, until the player enters another.
    pub name: String,
    pub sprite: ImageRef,
    /// The back sprite, shown at the start of a battle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub back: Option<ImageRef>,
}

impl Visit for Hero {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: sprite, back);
    }
}

/// The initial state of a new game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Start")]
pub struct StartSettings {
    pub place: MarkerRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub party: Vec<CreatureSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub money: u32,
    /// Runs once the field has faded in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Script,
}

impl Visit for StartSettings {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: place, script);
        visitor.visit_list("party", &mut self.party, 0..=MAX_PARTY);
    }
}

/// The music of screens other than the field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Soundtrack {
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wild: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trainer: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub victory: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evolution: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub credits: Option<MusicRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arcade: Option<MusicRef>,
}

impl Visit for Soundtrack {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: title, wild, trainer, victory, evolution, credits, arcade);
    }
}

/// Shown on the player's card once its condition holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Badge {
    pub name: String,
    pub art: ImageRef,
    pub when: Condition,
}

impl Visit for Badge {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: art, when);
    }
}

/// What the player should do next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
    pub text: String,
}

impl Visit for Objective {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: when);
        visitor.visit_dialogue("text", &mut self.text);
    }
}
