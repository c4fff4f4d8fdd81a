//! Parallel battle simulation, for balancing and benchmarks.
//!
//! Work is split into numbered batches, each with its own random source, so results do not depend on the thread count.

use std::{
    hint::select_unpredictable,
    iter::Sum,
    sync::atomic::{AtomicBool, AtomicU64, Ordering},
};

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    content::{
        Content, ItemId, MoveId, SpeciesId, TrainerId,
        model::{AiSkill, CreatureSpec, MAX_LEVEL, MAX_MOVES, MAX_PARTY, OpponentSpec},
    },
    engine::{RandomSource, SeededRandom},
    rules::{
        Creature,
        battle::{Battle, Choice, Fighter, Need, Outcome, Side, Team, ai, session::Opponent},
    },
};

const BATCH_SIZE: u64 = 256;
const RANDOM_TEAM_LEVEL: u8 = 50;

/// The aggregate results of a set of battles, from the first side's point of view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct BattleStatistics {
    pub battles: u64,
    pub turns: u64,
    pub wins: u64,
    pub draws: u64,
}

impl BattleStatistics {
    /// From 0 to 1. A draw counts as half.
    pub fn win_rate(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.battles.max(1) as f64
    }

    /// The half-width of the 95% confidence interval around [`win_rate`](Self::win_rate) (Agresti and Coull).
    pub fn margin_of_error(self) -> f64 {
        let trials = self.battles as f64 + 4.0;
        let rate = (self.win_rate() * self.battles as f64 + 2.0) / trials;
        1.96 * (rate * (1.0 - rate) / trials).sqrt()
    }

    pub fn turns_per_battle(self) -> f64 {
        self.turns as f64 / self.battles.max(1) as f64
    }
}

impl Sum for BattleStatistics {
    fn sum<I: Iterator<Item = Self>>(results: I) -> Self {
        results.fold(Self::default(), |sum, result| Self {
            battles: sum.battles + result.battles,
            turns: sum.turns + result.turns,
            wins: sum.wins + result.wins,
            draws: sum.draws + result.draws,
        })
    }
}

/// Lets another thread read a simulation's progress and stop it. A stopped simulation returns its partial results.
#[derive(Debug, Default)]
pub struct SimulationMonitor {
    battle_count: AtomicU64,
    stopped: AtomicBool,
}

impl SimulationMonitor {
    /// Battles played so far.
    pub fn battle_count(&self) -> u64 {
        self.battle_count.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}

/// Runs battle simulations on `content`. The same `seed` gives the same results.
#[derive(Clone, Copy)]
pub struct Simulator<'a> {
    pub content: &'a Content,
    pub seed: u64,
    pub monitor: &'a SimulationMonitor,
}

impl Simulator<'_> {
    /// Teams of six at level 50, with random species, learnable moves and held items. Each choice is uniform over the
    /// legal moves and switches.
    pub fn simulate_random_battles(self, battle_count: u64) -> BattleStatistics {
        let pool = RandomTeamPool::new(self.content);
        self.run_batches(battle_count, self.seed, |random| {
            let battle =
                Battle::new(pool.generate_team(self.content, random), pool.generate_team(self.content, random));
            play_battle(self.content, battle, random, |battle, side, random| battle.options(side).pick(random))
        })
    }

    /// Plays the two AI levels in `skills` against each other, on teams generated as for
    /// [`simulate_random_battles`](Self::simulate_random_battles).
    pub fn simulate_skills(self, skills: [AiSkill; 2], battle_count: u64) -> BattleStatistics {
        let pool = RandomTeamPool::new(self.content);
        self.run_batches(battle_count, self.seed, |random| {
            let battle =
                Battle::new(pool.generate_team(self.content, random), pool.generate_team(self.content, random));
            play_battle(self.content, battle, random, |battle, side, random| {
                ai::choose(skills[side], battle, self.content, side, random)
            })
        })
    }

    /// Plays `species` against each of `others`, one on one, with the last four moves that each has learned by `level`.
    pub fn simulate_matchups(
        self,
        species: SpeciesId,
        others: &[SpeciesId],
        level: u8,
        skill: AiSkill,
        battle_count: u64,
    ) -> Vec<BattleStatistics> {
        let create_team = |species: SpeciesId| {
            Team::new([create_typical_creature(self.content, species, level).to_battler(self.content)])
        };
        let own_team = create_team(species);
        let simulate_against = |&other: &SpeciesId| {
            let battle = Battle::new(own_team, create_team(other));
            let seed = self.seed ^ (species.index() as u64) << 48 ^ (other.index() as u64) << 32;
            self.run_batches(battle_count, seed, |random| {
                play_battle(self.content, battle, random, |battle, side, random| {
                    ai::choose(skill, battle, self.content, side, random)
                })
            })
        };
        others.par_iter().map(simulate_against).collect()
    }

    /// Plays `party`, with the AI level `skill` and no items, against `trainer`, who plays as in the game.
    pub fn simulate_trainer(
        self,
        trainer: TrainerId,
        party: &[Creature],
        skill: AiSkill,
        battle_count: u64,
    ) -> BattleStatistics {
        let trainer_opponent = OpponentSpec::Trainer(self.content.get_reference(trainer));
        self.run_batches(battle_count, self.seed, |random| {
            let mut opponent = Opponent::new(self.content, &trainer_opponent, random);
            play_battle(self.content, opponent.create_battle(self.content, party), random, |battle, side, random| {
                match side {
                    Side::Player => ai::choose(skill, battle, self.content, side, random),
                    Side::Foe => opponent.choose_action(self.content, battle, random),
                }
            })
        })
    }

    fn run_batches(
        self,
        battle_count: u64,
        seed: u64,
        play: impl Fn(&mut SeededRandom) -> BattleStatistics + Sync,
    ) -> BattleStatistics {
        let run_batch = |batch_index: u64| {
            let mut random = SeededRandom::from_seed_and_index(seed, batch_index);
            let count = BATCH_SIZE.min(battle_count - batch_index * BATCH_SIZE);
            let statistics: BattleStatistics = (0..count).map(|_| play(&mut random)).sum();
            self.monitor.battle_count.fetch_add(count, Ordering::Relaxed);
            statistics
        };
        (0..battle_count.div_ceil(BATCH_SIZE))
            .into_par_iter()
            .take_any_while(|_| !self.monitor.is_stopped())
            .map(run_batch)
            .sum()
    }
}

/// Creates a creature as a trainer would have it: average IVs, and the last four moves that it has learned by `level`.
pub fn create_typical_creature(content: &Content, species: SpeciesId, level: u8) -> Creature {
    Creature::new_for_trainer(
        content,
        &CreatureSpec::new(content.get_reference(species), level),
        &mut SeededRandom::new(0),
    )
}

/// Plays `battle`, which must not have begun, to its end. `choose` returns each side's choice.
#[inline]
pub fn play_battle<D: RandomSource>(
    content: &Content,
    mut battle: Battle,
    random: &mut D,
    mut choose: impl FnMut(&Battle, Side, &mut D) -> Choice,
) -> BattleStatistics {
    let mut request = battle.begin(content, random, &mut ());
    loop {
        if let Need::Over(outcome) = request {
            let wins = u64::from(outcome == Outcome::Won);
            let draws = u64::from(outcome == Outcome::Draw);
            return BattleStatistics { battles: 1, turns: battle.turns().into(), wins, draws };
        }
        let choices = [choose(&battle, Side::Player, random), choose(&battle, Side::Foe, random)];
        request = battle.advance(content, choices, random, &mut ()).expect("computer players make only legal choices");
    }
}

/// The species, moves and held items from which random teams are generated.
pub struct RandomTeamPool {
    /// Each species with no moves yet, and the moves that it can learn with their PP.
    species: Vec<(Fighter, Vec<(MoveId, u8)>)>,
    items: Vec<ItemId>,
}

impl RandomTeamPool {
    pub fn new(content: &Content) -> Self {
        let create_entry = |&species: &SpeciesId| {
            let without_moves =
                Creature { moves: Vec::new(), ..create_typical_creature(content, species, RANDOM_TEAM_LEVEL) };
            (
                without_moves.to_battler(content),
                content[species]
                    .list_moves_up_to(MAX_LEVEL)
                    .into_iter()
                    .map(|known| (known.id(), content[known.id()].pp))
                    .collect(),
            )
        };
        let items = content.ids().iter().copied().filter(|&item: &ItemId| !content[item].held.list.is_empty());
        Self { species: content.ids().iter().map(create_entry).collect(), items: items.collect() }
    }

    #[inline]
    pub fn generate_team(&self, content: &Content, random: &mut impl RandomSource) -> Team {
        let mut battlers = [Fighter::default(); MAX_PARTY];
        for battler in &mut battlers {
            self.generate_battler(battler, content, random);
        }
        Team::of(battlers)
    }

    #[inline]
    fn generate_battler(&self, battler: &mut Fighter, content: &Content, random: &mut impl RandomSource) {
        let Some((without_moves, moves)) = random.pick_element("species", &self.species) else { return };
        *battler = *without_moves;
        let mut taken = [usize::MAX; MAX_MOVES];
        // Floyd's algorithm for sampling without replacement: one roll for each move, and no shuffle.
        for (move_index, last) in (0..MAX_MOVES).zip(moves.len().saturating_sub(MAX_MOVES)..moves.len()) {
            let drawn = random.roll("move", last as u32 + 1) as usize;
            let is_repeat = taken.iter().fold(false, |found, &earlier| found | (earlier == drawn));
            taken[move_index] = select_unpredictable(is_repeat, last, drawn);
            (battler.moves[move_index], battler.pp[move_index]) = moves[taken[move_index]];
        }
        battler.hold(content, random.pick_element("item", &self.items).copied().unwrap_or_default());
    }
}
