//! Observes battles, and records the statistics of a run.

use super::{
    input_driver::InputDriver,
    report::{BossFight, PlaytestRun},
    tactics::{BattleStrategy, OpponentKind},
};
use crate::{
    content::{Content, TrainerId},
    engine::stack::Gauge,
};

/// The battle in progress.
pub struct TrackedBattle {
    trainer: Option<TrainerId>,
    pub strategy: BattleStrategy,
    /// The opponent's HP gauge when it was last displayed.
    pub opponent_gauge: Option<Gauge>,
    pub turn_count: u32,
    /// Whether the bot has tried neither to flee nor to catch.
    pub is_attack_only: bool,
    is_lost: bool,
}

#[derive(Default)]
pub struct RunRecorder {
    pub run: PlaytestRun,
    pub battle: Option<TrackedBattle>,
    turn_counts_since_boss: Vec<u32>,
}

impl RunRecorder {
    pub fn new(seed: u64) -> Self {
        Self { run: PlaytestRun { seed, ..PlaytestRun::default() }, ..Self::default() }
    }

    /// Records the changes since the last call. Returns whether a battle has just ended in defeat.
    pub fn update(&mut self, input: &InputDriver, in_battle: bool) -> bool {
        if self.run.starter.is_none() {
            self.run.starter = input.progress().party.first().map(|first| first.species.name().clone());
        }
        match &mut self.battle {
            Some(battle) if in_battle => battle.is_lost |= !input.progress().can_fight(),
            None if in_battle => self.begin_battle(input),
            _ => {
                return self
                    .battle
                    .take()
                    .inspect(|battle| self.end_battle(input, battle))
                    .is_some_and(|battle| battle.is_lost);
            }
        }
        false
    }

    fn begin_battle(&mut self, input: &InputDriver) {
        self.run.battles += 1;
        let trainer = input.get_opponent_trainer();
        let opponent_kind = match trainer {
            None => OpponentKind::Wild,
            Some(boss) if input.get_knowledge().content[boss].boss => {
                self.register_boss(input, boss);
                OpponentKind::Boss
            }
            Some(_) => OpponentKind::Trainer,
        };
        let strategy = BattleStrategy::new(opponent_kind, input.ticks);
        self.battle = Some(TrackedBattle {
            trainer,
            strategy,
            opponent_gauge: None,
            turn_count: 0,
            is_attack_only: true,
            is_lost: false,
        });
    }

    fn find_boss_fight(&mut self, content: &Content, boss: TrainerId) -> Option<&mut BossFight> {
        let boss = content.get_reference(boss);
        self.run.bosses.iter_mut().find(|fight| fight.trainer == *boss.name())
    }

    fn register_boss(&mut self, input: &InputDriver, boss: TrainerId) {
        let content = input.get_knowledge().content;
        if self.find_boss_fight(content, boss).is_some() {
            return;
        }
        let battlers = input.progress().party.iter().filter(|creature| !creature.is_inactive());
        let mut party_levels: Vec<u8> = battlers.map(|creature| creature.level).collect();
        party_levels.sort_by(|left, right| right.cmp(left));
        self.run.bosses.push(BossFight {
            trainer: content.get_reference(boss).name().clone(),
            boss_level: content[boss].team.iter().map(|member| member.level).max().unwrap_or(0),
            party_levels,
            tries: 0,
            won: false,
            ticks: input.ticks,
            turns_on_the_way: std::mem::take(&mut self.turn_counts_since_boss),
        });
    }

    fn end_battle(&mut self, input: &InputDriver, battle: &TrackedBattle) {
        let content = input.get_knowledge().content;
        let progress = input.progress();
        self.run.turns += battle.turn_count;
        if let Some(boss) = battle.trainer.and_then(|trainer| self.find_boss_fight(content, trainer)) {
            boss.tries += u32::from(!boss.won);
            boss.won |= !battle.is_lost;
        } else if battle.is_attack_only {
            self.turn_counts_since_boss.push(battle.turn_count);
        }
        // A defeat after which the script continues, with no respawn, is not a blackout.
        if battle.is_lost && progress.position.to_map_tile() == progress.get_respawn_position(content).to_map_tile() {
            self.run.blackouts += 1;
        }
    }
}
