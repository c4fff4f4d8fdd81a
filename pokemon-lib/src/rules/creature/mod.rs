//! One creature. It stores the inputs of its stats, such as IVs and rolled gains, so that an edit to its species takes
//! effect immediately.

pub mod formulas;
pub mod growth;
pub mod nursery;

use serde::{Deserialize, Serialize};

use super::battle::Fighter;
use crate::{
    content::{
        Content, ItemRef, MoveRef, SpeciesId, SpeciesRef, get_id_or_none,
        link::visitor::{Visit, Visitor, fields},
        model::{CreatureSpec, Formula, MAX_LEVEL, MAX_MOVES, Stat, Stats, Status},
        syntax::is_default,
    },
    engine::RandomSource,
};
use formulas::MAX_IV;

/// In characters, for the hero and for nicknames.
pub const MAX_NAME_LENGTH: usize = 10;
const STARTING_FRIENDSHIP: u8 = 70;
/// A fixed IV, so that a trainer's creatures are the same in every playthrough.
const TRAINER_IV: u8 = 15;

/// A creature, as it is stored in a save.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub species: SpeciesRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nickname: Option<String>,
    pub level: u8,
    /// Earned since it reached its level.
    #[serde(default)]
    pub experience: u32,
    pub hp: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<Status>,
    /// For the standard formula.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ivs: Stats<u8>,
    /// For the classic formula: the total that its levels have added to each stat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gains: Stats<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves: Vec<KnownMove>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<ItemRef>,
    #[serde(default)]
    pub friendship: u8,
    /// While it is an egg, the steps until it hatches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub egg: Option<u16>,
}

/// A move that a creature knows, with its remaining PP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownMove {
    #[serde(rename = "move")]
    pub known: MoveRef,
    pub pp: u8,
}

impl KnownMove {
    pub fn with_full_pp(content: &Content, move_ref: &MoveRef) -> Self {
        Self { known: move_ref.clone(), pp: content[move_ref].pp }
    }
}

impl Creature {
    /// Creates a creature from `spec`, with full HP and random IVs or gains.
    pub fn new(content: &Content, spec: &CreatureSpec, random: &mut impl RandomSource) -> Self {
        let pick_species = |random: &mut _| {
            RandomSource::pick_element(random, "species", content.ids()).copied().unwrap_or(SpeciesId::NONE)
        };
        let species = spec.species.clone().unwrap_or_else(|| content.get_reference(pick_species(random)));
        let moves: Vec<&MoveRef> = match spec.moves.is_empty() {
            true => content[&species].list_moves_up_to(spec.level).into_iter().take(MAX_MOVES).rev().collect(),
            false => spec.moves.iter().take(MAX_MOVES).collect(),
        };
        let mut creature = Self {
            moves: moves.into_iter().map(|move_ref| KnownMove::with_full_pp(content, move_ref)).collect(),
            species,
            nickname: None,
            level: spec.level,
            experience: 0,
            hp: 0,
            status: None,
            ivs: Stats::default(),
            gains: Stats::default(),
            item: spec.item.clone(),
            friendship: STARTING_FRIENDSHIP,
            egg: None,
        };
        match content.formulas().stats {
            Formula::Standard => creature.ivs = Stats::from_fn(|_| random.roll_between("iv", 0, MAX_IV)),
            Formula::Classic => {
                for _ in 0..spec.level {
                    creature.roll_gains(content, random);
                }
            }
        }
        creature.hp = creature.compute_max_hp(content);
        creature
    }

    /// As [`new`](Self::new), with the fixed IVs of a trainer's creature.
    pub fn new_for_trainer(content: &Content, spec: &CreatureSpec, random: &mut impl RandomSource) -> Self {
        let mut creature = Self { ivs: Stats([TRAINER_IV; 6]), ..Self::new(content, spec, random) };
        creature.hp = creature.compute_max_hp(content);
        creature
    }

    /// Rolls what one level adds under the classic formula.
    pub(super) fn roll_gains(&mut self, content: &Content, random: &mut impl RandomSource) {
        for stat in Stat::CLASSIC {
            self.gains[stat] = self.gains[stat]
                .saturating_add(formulas::roll_classic_gain(content[&self.species].growth[stat], random));
        }
    }

    /// Its nickname, or else its species' name.
    pub fn get_name<'a>(&'a self, content: &'a Content) -> &'a str {
        self.nickname.as_deref().unwrap_or(&content[&self.species].name)
    }

    pub fn compute_stats(&self, content: &Content) -> Stats<u16> {
        self.create_base_battler(content).stats
    }

    pub fn compute_max_hp(&self, content: &Content) -> u16 {
        self.compute_stats(content)[Stat::Hp]
    }

    /// Whether the pack no longer has its species. No rule changes such a creature, so it is intact if the species is
    /// restored.
    pub fn is_species_missing(&self) -> bool {
        self.species.id().is_none()
    }

    /// Whether battles and items skip it: it is an egg, or its species is missing.
    pub fn is_inactive(&self) -> bool {
        self.egg.is_some() || self.is_species_missing()
    }

    pub fn can_fight(&self) -> bool {
        self.hp > 0 && !self.is_inactive()
    }

    /// The experience from the start of its level to the next.
    pub fn get_level_experience(&self, content: &Content) -> u32 {
        formulas::compute_level_experience(content.formulas().experience, content[&self.species].curve, self.level)
    }

    pub fn knows_move(&self, move_ref: &MoveRef) -> bool {
        self.moves.iter().any(|known_move| known_move.known == *move_ref)
    }

    pub fn heal(&mut self, content: &Content) {
        if self.is_species_missing() {
            return;
        }
        self.hp = self.compute_max_hp(content);
        self.status = None;
        for known_move in self.moves.iter_mut().filter(|known_move| !known_move.known.id().is_none()) {
            known_move.pp = content[&known_move.known].pp;
        }
    }

    /// Keeps its fraction of HP after its maximum has changed from `old_max_hp`. It neither faints nor revives.
    pub fn rescale_hp(&mut self, content: &Content, old_max_hp: u16) {
        if self.is_species_missing() {
            return;
        }
        let hp = u32::from(self.hp);
        let max_hp = u32::from(self.compute_max_hp(content));
        let old_max_hp = u32::from(old_max_hp.max(1));
        self.hp = if hp == 0 { 0 } else { ((hp * max_hp + old_max_hp / 2) / old_max_hp).clamp(1, max_hp) as u16 };
    }

    fn create_base_battler(&self, content: &Content) -> Fighter {
        let individual_values = match content.formulas().stats {
            Formula::Classic => self.gains,
            Formula::Standard => Stats::from_fn(|stat| self.ivs[stat].into()),
        };
        Fighter::new(content, self.species.id(), self.level, individual_values)
    }

    /// The creature as it would enter a battle. A move that the pack no longer has cannot be used.
    pub fn to_battler(&self, content: &Content) -> Fighter {
        if self.is_inactive() { Fighter::default() } else { self.to_opponent_battler(content) }
    }

    /// As [`to_battler`](Self::to_battler), for a creature that is not saved. A missing species uses the placeholder.
    pub(crate) fn to_opponent_battler(&self, content: &Content) -> Fighter {
        let mut battler = self.create_base_battler(content);
        battler.hp = self.hp.min(battler.hp);
        battler.status = self.status;
        // The sleep counter is not saved, so a creature that enters asleep sleeps for one turn.
        battler.sleep = 1;
        battler.hold(content, get_id_or_none(&self.item));
        for (index, known_move) in
            self.moves.iter().take(MAX_MOVES).enumerate().filter(|(_, known_move)| !known_move.known.id().is_none())
        {
            battler.teach(content, index, known_move.known.id());
            battler.pp[index] = battler.pp[index].min(known_move.pp);
        }
        battler
    }

    /// Copies HP, status, PP and the loss of a held item back from `battler`.
    pub fn update_from_battler(&mut self, battler: &Fighter) {
        let was_inactive = battler.max_hp() == 0;
        if was_inactive {
            return;
        }
        self.hp = battler.hp;
        self.status = battler.status;
        for (known_move, pp) in
            self.moves.iter_mut().zip(battler.pp).filter(|(known_move, _)| !known_move.known.id().is_none())
        {
            known_move.pp = pp;
        }
        self.item.take_if(|item| item.id() != battler.item());
    }
}

impl Visit for Creature {
    fn visit(&mut self, visitor: &mut Visitor) {
        fields!(visitor, self: species, item);
        visitor.check_range("level", &mut self.level, 1..=MAX_LEVEL);
        visitor.visit_list("moves", &mut self.moves, 0..=MAX_MOVES);
        for stat in Stat::ALL {
            visitor
                .with_segment("ivs", |visitor| visitor.check_range(stat.field_name(), &mut self.ivs[stat], 0..=MAX_IV));
            visitor.with_segment("gains", |visitor| {
                visitor.check_range(stat.field_name(), &mut self.gains[stat], 0..=999);
            });
        }
    }
}

impl Visit for KnownMove {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child("move", &mut self.known);
    }
}
