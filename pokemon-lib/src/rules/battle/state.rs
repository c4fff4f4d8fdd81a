//! The whole state of a battle.

use std::{
    hint::select_unpredictable,
    ops::{Index, IndexMut},
};

use serde::Serialize;

use super::{choice::Options, fighter::Fighter};
use crate::content::model::{MAX_PARTY, Stage, Weather};

/// A battle that reaches this many turns is a draw, so every battle ends.
pub const LONGEST_BATTLE: u16 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Player,
    Foe,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Player, Self::Foe];

    #[inline]
    pub const fn other(self) -> Self {
        match self {
            Self::Player => Self::Foe,
            Self::Foe => Self::Player,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// How a battle ended, for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    Won,
    Lost,
    /// Both sides fell together, or time ran out. The game treats it as a defeat.
    Draw,
    Caught,
    Fled,
}

impl Outcome {
    pub const fn is_defeat(self) -> bool {
        matches!(self, Self::Lost | Self::Draw)
    }
}

/// What a battle is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A choice from each side.
    Turn,
    /// A switch from each side whose creature has fainted. The other side waits.
    Replacement,
    Over(Outcome),
}

/// What is forgotten when a creature leaves the battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Volatile {
    pub stages: [i8; 7],
    /// Turns until it snaps out, or 0.
    pub confusion: u8,
    pub flinched: bool,
    pub protected: bool,
    pub protections_in_a_row: u8,
    /// The place of the move that it is charging, where the fallback move's is 4.
    pub charging: Option<u8>,
}

/// One side's creatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Team {
    /// The creature in battle, kept apart from the rest so that reaching it takes no indexing.
    pub(super) active: Fighter,
    pub(super) volatile: Volatile,
    /// Everyone by slot. The active one's place is stale until it leaves.
    bench: [Fighter; MAX_PARTY],
    slot: u8,
    /// A bit for each slot that has HP.
    pub(super) standing: u8,
    /// The moves and switches open to it when it is not charging. They change far less often than they are asked for.
    choices: Options,
}

impl Team {
    /// Up to six fighters, led by the first that has HP.
    pub fn new(fighters: impl IntoIterator<Item = Fighter>) -> Self {
        let mut bench = [Fighter::default(); MAX_PARTY];
        bench.iter_mut().zip(fighters).for_each(|(place, fighter)| *place = fighter);
        Self::of(bench)
    }

    /// As [`new`](Self::new), where a default fighter is an empty place.
    #[inline]
    pub fn of(bench: [Fighter; MAX_PARTY]) -> Self {
        let standing = (0..MAX_PARTY).fold(0, |standing, slot| standing | u8::from(bench[slot].hp > 0) << slot);
        let slot = if standing == 0 { 0 } else { standing.trailing_zeros() as u8 };
        let mut team = Self {
            active: bench[usize::from(slot)],
            bench,
            slot,
            standing,
            volatile: Volatile::default(),
            choices: Options::WAITING,
        };
        team.review_choices();
        team
    }

    #[inline]
    pub const fn active(&self) -> &Fighter {
        &self.active
    }

    /// The slot of the active fighter.
    #[inline]
    pub const fn slot(&self) -> u8 {
        self.slot
    }

    /// The fighter in a slot, from 0 to 5.
    pub fn fighter(&self, slot: u8) -> &Fighter {
        if slot == self.slot { &self.active } else { &self.bench[usize::from(slot)] }
    }

    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        (0..MAX_PARTY as u8).map(|slot| self.fighter(slot))
    }

    /// Replaces the fighter in a slot, as when it has grown or been edited.
    pub fn set(&mut self, slot: u8, fighter: Fighter) {
        *(if slot == self.slot { &mut self.active } else { &mut self.bench[usize::from(slot)] }) = fighter;
        self.standing = self.standing & !(1 << slot) | u8::from(fighter.hp > 0) << slot;
        self.review_choices();
    }

    #[inline]
    pub const fn stage(&self, stage: Stage) -> i8 {
        self.volatile.stages[stage as usize]
    }

    pub const fn is_confused(&self) -> bool {
        self.volatile.confusion > 0
    }

    /// Whether its next move is already decided.
    pub const fn is_charging(&self) -> bool {
        self.volatile.charging.is_some() && self.active.hp > 0
    }

    #[inline]
    const fn switches(&self) -> Options {
        Options::switches(self.standing & !(1 << self.slot))
    }

    #[inline]
    fn turn_options(&self) -> Options {
        self.volatile.charging.map_or(self.choices, Options::only_move)
    }

    #[inline]
    fn review_choices(&mut self) {
        self.choices = Options::moves(self.active.pp).or(self.switches());
    }

    /// Takes a PP from the move in a place. The fallback move costs none.
    #[inline]
    pub(super) fn spend_pp(&mut self, place: u8) {
        if let Some(pp) = self.active.pp.get_mut(usize::from(place)) {
            *pp = pp.saturating_sub(1);
            if *pp == 0 {
                self.review_choices();
            }
        }
    }

    #[inline]
    pub(super) fn switch_to(&mut self, slot: u8) {
        self.bench[usize::from(self.slot)] = self.active;
        (self.active, self.slot, self.volatile) = (self.bench[usize::from(slot)], slot, Volatile::default());
        self.review_choices();
    }
}

/// A battle between two teams, one creature against one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Battle {
    pub(super) teams: [Team; 2],
    pub(super) weather: Option<Weather>,
    pub(super) weather_turns: u8,
    pub(super) need: Need,
    /// Each side's legal moves and switches, worked out once for whoever chooses and for the check that follows.
    options: [Options; 2],
    pub(super) turns: u16,
    pub(super) escape_tries: u8,
    /// A bit for each of the player's slots that has faced the foe's active creature.
    pub(super) fought: u8,
    pub(super) wild: bool,
}

impl Battle {
    /// A battle from which nobody can run. [`begin`](Self::begin) starts it.
    #[inline]
    pub fn new(player: Team, foe: Team) -> Self {
        let fought = 1 << player.slot;
        let mut battle = Self {
            teams: [player, foe],
            weather: None,
            weather_turns: 0,
            need: Need::Turn,
            options: [Options::WAITING; 2],
            turns: 0,
            escape_tries: 0,
            fought,
            wild: false,
        };
        battle.settle();
        battle
    }

    /// A battle in which the player may run, or catch the foe.
    pub fn wild(player: Team, foe: Fighter) -> Self {
        Self { wild: true, ..Self::new(player, Team::new([foe])) }
    }

    #[inline]
    pub const fn need(&self) -> Need {
        self.need
    }

    #[inline]
    pub fn team(&self, side: Side) -> &Team {
        &self.teams[side]
    }

    /// The legal moves and switches. It is never empty.
    #[inline]
    pub fn options(&self, side: Side) -> Options {
        self.options[side]
    }

    /// Changes a team between turns, and works out afresh what the battle needs.
    pub fn edit_team(&mut self, side: Side, edit: impl FnOnce(&mut Team)) {
        edit(&mut self.teams[side]);
        self.settle();
    }

    pub const fn weather(&self) -> Option<Weather> {
        self.weather
    }

    /// Turns played. Replacing a fainted creature is not a turn.
    pub const fn turns(&self) -> u16 {
        self.turns
    }

    pub const fn is_wild(&self) -> bool {
        self.wild
    }

    #[inline(always)]
    pub(super) fn settle(&mut self) {
        let [player, foe] = &self.teams;
        let is_over = matches!(self.need, Need::Over(_));
        if (player.active.hp > 0) & (foe.active.hp > 0) & (self.turns < LONGEST_BATTLE) & !is_over {
            (self.need, self.options) = (Need::Turn, [player.turn_options(), foe.turn_options()]);
            return;
        }
        self.need = match (player.standing, foe.standing) {
            _ if is_over => self.need,
            (0, 0) => Need::Over(Outcome::Draw),
            (0, _) => Need::Over(Outcome::Lost),
            (_, 0) => Need::Over(Outcome::Won),
            _ if self.turns >= LONGEST_BATTLE => Need::Over(Outcome::Draw),
            _ => Need::Replacement,
        };
        let options = |team: &Team| {
            let must_switch = (self.need == Need::Replacement) & (team.active.hp == 0);
            select_unpredictable(must_switch, team.switches(), Options::WAITING)
        };
        self.options = [options(player), options(foe)];
    }
}
