//! A bot that plays any pack from New game to the credits, using only a player's buttons.
//!
//! It plans routes on the proof's graph, so no pack needs a scripted route.

mod input_driver;
#[doc(hidden)]
pub mod monkey;
mod navigation;
mod player;
mod recorder;
mod report;
mod screen_handler;
mod tactics;
mod task;

use std::sync::Arc;

pub use player::Choices;
use rayon::prelude::*;
pub use report::{BossFight, BossSummary, PlaytestFailure, PlaytestRun};

use self::player::BotPlayer;
use super::proof::planner::RoutePlanner;
use crate::{
    content::{Content, SpeciesId},
    engine::SeededRandom,
    rules::Progress,
};
use input_driver::BotError;

/// Why a pack cannot be played at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unplayable {
    /// No script of the pack runs `End`.
    #[error("the pack has no ending: no script has the command `End`")]
    NoEnding,
    /// The scripts have too many paths for the planner to follow.
    #[error("the pack's scripts have too many paths to follow")]
    TooManyScriptPaths,
}

/// Plays one pack any number of times, on any threads.
pub struct Bot {
    content: Arc<Content>,
    planner: RoutePlanner,
    starters: Vec<SpeciesId>,
}

impl Bot {
    /// Builds the route planner for `content`.
    pub fn new(content: Arc<Content>) -> Result<Self, Unplayable> {
        let planner = RoutePlanner::new(&content).ok_or(Unplayable::TooManyScriptPaths)?;
        if !planner.has_ending() {
            return Err(Unplayable::NoEnding);
        }
        let start = Progress::new(&content, &mut SeededRandom::new(0));
        let is_starter = |&species: &SpeciesId| {
            start.party.is_empty() && player::plan_starter_route(&planner, (&content, &start), species).is_some()
        };
        Ok(Self { starters: planner.list_gift_species().into_iter().filter(is_starter).collect(), content, planner })
    }

    /// The species that can be the player's first creature. It is empty if the pack has a starting party.
    pub fn starters(&self) -> &[SpeciesId] {
        &self.starters
    }

    /// Plays a game for each seed, on all cores.
    pub fn play_all(&self, seeds: impl IntoIterator<Item = u64>, choices: &Choices) -> Vec<PlaytestRun> {
        Vec::from_iter(seeds).into_par_iter().map(|seed| self.play(seed, choices)).collect()
    }

    /// Plays a game. The same seed and choices give the same run.
    pub fn play(&self, seed: u64, choices: &Choices) -> PlaytestRun {
        self.create_player(seed, choices).play()
    }

    /// Plays a game, and continues after the credits until it has lasted `ticks`. Returns the replay text for
    /// [`Replay::parse`](crate::Replay::parse), or the reason that the bot failed.
    pub fn record_long_run(&self, seed: u64, ticks: u64) -> Result<String, String> {
        self.create_player(seed, &Choices::default()).record_long_run(ticks).map_err(|BotError(reason)| reason)
    }

    fn create_player(&self, seed: u64, choices: &Choices) -> BotPlayer<'_> {
        let default_starter = seed.checked_rem(self.starters.len() as u64).map(|index| self.starters[index as usize]);
        let choices = Choices { starter: choices.starter.or(default_starter), ..choices.clone() };
        BotPlayer::new(&self.content, &self.planner, seed, choices)
    }
}
