//! The results of playtest runs.

use serde::Serialize;

use crate::{content::Name, engine::Canvas};

/// The statistics of one playthrough by the bot.
#[derive(Clone, Default, Serialize)]
pub struct PlaytestRun {
    /// The random seed of the run.
    pub seed: u64,
    /// The species of the first creature that the player had.
    pub starter: Option<Name>,
    /// Whether the credits rolled.
    pub finished: bool,
    /// The length of the run, in sixtieths of a second.
    pub ticks: u64,
    /// The number of tiles walked.
    pub steps: u32,
    /// The number of words in text pages that wait for a button press.
    pub words: u32,
    /// The number of battles, wild and trainer.
    pub battles: u32,
    /// The number of battle turns in which the bot made a choice.
    pub turns: u32,
    /// The number of `battles` that were wild encounters sought to gain levels after repeated defeats.
    pub training_battles: u32,
    /// The number of defeats after which the player respawned.
    pub blackouts: u32,
    /// In the order in which they were met.
    pub bosses: Vec<BossFight>,
    /// The entries of [`Choices::answers`](super::Choices::answers) that no question offered.
    #[serde(skip)]
    pub unused_answers: Vec<String>,
    /// Set if the bot gave up.
    pub failure: Option<PlaytestFailure>,
}

/// All the battles with one boss.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BossFight {
    /// The boss's trainer id.
    pub trainer: Name,
    /// The level of the boss's strongest creature.
    pub boss_level: u8,
    /// The party's levels at the first try, highest first.
    pub party_levels: Vec<u8>,
    /// The number of battles with this boss.
    pub tries: u32,
    /// Whether the bot won in the end.
    pub won: bool,
    /// The ticks elapsed at the first try.
    pub ticks: u64,
    /// The turn count of each battle since the previous boss, excluding those in which the bot tried to flee or catch.
    pub turns_on_the_way: Vec<u32>,
}

/// The means for one boss, over the runs that met it.
#[derive(Clone, Debug, PartialEq)]
pub struct BossSummary {
    /// The boss's trainer id.
    pub trainer: Name,
    /// The number of runs that met the boss.
    pub run_count: usize,
    /// The level of the boss's strongest creature.
    pub level: u8,
    /// The party's highest level at the first try.
    pub party_max_level: f64,
    /// The party's mean level at the first try.
    pub party_mean_level: f64,
    /// The mean number of battles with this boss in a run.
    pub mean_tries: f64,
    /// The highest number of tries in any run.
    pub max_tries: u32,
    /// The share of runs that won at the first try, from 0 to 1.
    pub first_try_win_rate: f64,
    /// The mean ticks elapsed at the first try.
    pub ticks: u64,
}

impl BossSummary {
    /// Summarizes each boss that `runs` met, sorted by `ticks`.
    pub fn from_runs(runs: &[PlaytestRun]) -> Vec<Self> {
        let mut fights: Vec<&BossFight> = runs.iter().flat_map(|run| &run.bosses).collect();
        fights.sort_by_key(|fight| fight.trainer.clone());
        let mut bosses: Vec<_> = fights.chunk_by(|left, right| left.trainer == right.trainer).map(Self::new).collect();
        bosses.sort_by_key(|boss| boss.ticks);
        bosses
    }

    fn new(fights: &[&BossFight]) -> Self {
        let mean = |value: fn(&BossFight) -> f64| fights.iter().copied().map(value).sum::<f64>() / fights.len() as f64;
        Self {
            trainer: fights[0].trainer.clone(),
            run_count: fights.len(),
            level: fights[0].boss_level,
            party_max_level: mean(|fight| fight.party_levels.first().copied().unwrap_or(0).into()),
            party_mean_level: mean(|fight| {
                fight.party_levels.iter().copied().map(f64::from).sum::<f64>() / fight.party_levels.len().max(1) as f64
            }),
            mean_tries: mean(|fight| fight.tries.into()),
            max_tries: fights.iter().map(|fight| fight.tries).max().unwrap_or(0),
            first_try_win_rate: mean(|fight| f64::from(fight.won && fight.tries == 1)),
            ticks: mean(|fight| fight.ticks as f64) as u64,
        }
    }
}

/// The reason that a run failed, and the data to reproduce it.
#[derive(Clone, Serialize)]
pub struct PlaytestFailure {
    /// Why the bot gave up.
    pub reason: String,
    /// The whole run, as [`Replay::parse`](crate::Replay::parse) reads it.
    #[serde(skip)]
    pub replay: String,
    /// The screen at the moment of failure.
    #[serde(skip)]
    pub screenshot: Canvas,
}
