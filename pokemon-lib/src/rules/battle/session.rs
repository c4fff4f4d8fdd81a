//! A battle as part of a player's game: the opponent's choices, experience, catches and prizes.

use super::{Battle, Choice, Event, Fighter, Need, Outcome, Refusal, Side, Team, ai};
use crate::{
    content::{
        Content, ItemId, TrainerId,
        model::{AiSkill, MAX_LEVEL, MAX_PARTY, OpponentSpec},
    },
    engine::{RandomSource, SeededRandom},
    rules::{
        creature::{Creature, formulas, growth::LevelUp},
        progress::{CreatureLocation, Progress},
    },
};

/// An event to show to the player. A turn returns these in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BattleReport {
    Battle(Event),
    /// The battle is won. The reports of its rewards follow.
    Victory,
    /// `final_experience` is the creature's experience within its level, after any level-ups.
    ExperienceGained {
        slot: u8,
        amount: u32,
        levels: Vec<LevelUp>,
        final_experience: u32,
    },
    CreatureAdded(CreatureLocation),
    Prize(u32),
}

/// The other side of a battle: its creatures, and its trainer if it has one.
#[derive(Clone, Debug)]
pub struct Opponent {
    pub creatures: Vec<Creature>,
    pub trainer: Option<TrainerId>,
    items: Vec<ItemId>,
    skill: AiSkill,
}

impl Opponent {
    pub fn new(content: &Content, opponent_spec: &OpponentSpec, random: &mut impl RandomSource) -> Self {
        match opponent_spec {
            OpponentSpec::Wild(spec) => Self {
                creatures: vec![Creature::new(content, spec, random)],
                trainer: None,
                items: Vec::new(),
                skill: AiSkill::Random,
            },
            OpponentSpec::Trainer(id) => {
                let trainer = &content[id];
                let creatures =
                    trainer.team.iter().take(MAX_PARTY).map(|spec| Creature::new_for_trainer(content, spec, random));
                let items = trainer.items.iter().map(|item| item.id()).collect();
                Self { creatures: creatures.collect(), trainer: Some(id.id()), items, skill: trainer.skill }
            }
        }
    }

    /// Creates a battle against `party`, which has not begun.
    pub fn create_battle(&self, content: &Content, party: &[Creature]) -> Battle {
        let party = Team::new(party.iter().map(|creature| creature.to_battler(content)));
        match (self.trainer, self.creatures.first()) {
            (None, Some(wild)) => Battle::wild(party, wild.to_opponent_battler(content)),
            _ => Battle::new(
                party,
                Team::new(self.creatures.iter().map(|creature| creature.to_opponent_battler(content))),
            ),
        }
    }

    /// Returns the opponent's next choice. A chosen item is consumed.
    pub fn choose_action(&mut self, content: &Content, battle: &Battle, random: &mut impl RandomSource) -> Choice {
        let team = battle.team(Side::Foe);
        let has_low_hp = team.active().hp <= team.active().max_hp() / 4;
        let is_usable = |&item: &ItemId| battle.allows(content, Side::Foe, Choice::Item(item, team.slot())).is_ok();
        match self.items.iter().position(|item| has_low_hp && is_usable(item)) {
            Some(index) => Choice::Item(self.items.remove(index), team.slot()),
            None => ai::choose(self.skill, battle, content, Side::Foe, random),
        }
    }
}

/// A battle in progress, which keeps the player's [`Progress`] up to date after every turn.
#[derive(Clone, Debug)]
pub struct BattleSession {
    battle: Battle,
    opponent: Opponent,
    /// The opponent's AI has its own random source, so it cannot predict the battle's rolls.
    ai_random: SeededRandom,
    has_levelled_up: [bool; MAX_PARTY],
}

impl BattleSession {
    pub fn begin(
        content: &Content,
        progress: &mut Progress,
        opponent_spec: &OpponentSpec,
        random: &mut impl RandomSource,
    ) -> (Self, Vec<BattleReport>) {
        let opponent = Opponent::new(content, opponent_spec, random);
        let (battle, ai_random) = (
            opponent.create_battle(content, &progress.party),
            SeededRandom::new(random.roll("thoughts", u32::MAX).into()),
        );
        let (mut session, mut events) =
            (Self { battle, opponent, ai_random, has_levelled_up: [false; MAX_PARTY] }, Vec::new());
        session.battle.begin(content, random, &mut events);
        let reports = session.apply_events(content, progress, events, random);
        (session, reports)
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    pub fn opponent(&self) -> &Opponent {
        &self.opponent
    }

    /// The party slots that have gained a level, and so may evolve.
    pub fn iter_levelled_up_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let has_levelled_up = self.has_levelled_up;
        (0..MAX_PARTY).filter(move |&slot| has_levelled_up[slot])
    }

    /// The player's only choice, while the opponent is replacing a creature or the player's move is charging.
    pub fn get_forced_choice(&self) -> Option<Choice> {
        let team = self.battle.team(Side::Player);
        let is_forced = team.is_charging() || self.battle.need() == Need::Replacement && team.active().hp > 0;
        self.battle.options(Side::Player).iter().next().filter(|_| is_forced)
    }

    /// Resolves a turn from the player's `choice` and the opponent's.
    pub fn play_turn(
        &mut self,
        content: &Content,
        progress: &mut Progress,
        choice: Choice,
        random: &mut impl RandomSource,
    ) -> Result<Vec<BattleReport>, Refusal> {
        self.battle.allows(content, Side::Player, choice)?;
        if let Choice::Item(item, _) | Choice::Catch(Some(item)) = choice
            && progress.remove_item(&content.get_reference(item), 1) == 0
        {
            return Err(Refusal::NoEffect);
        }
        let (choices, mut events) =
            ([choice, self.opponent.choose_action(content, &self.battle, &mut self.ai_random)], Vec::new());
        self.battle.advance(content, choices, random, &mut events)?;
        Ok(self.apply_events(content, progress, events, random))
    }

    /// Updates the battle from the creatures, which may have levelled up, learned a move or been edited.
    pub fn sync_creatures(&mut self, content: &Content, progress: &Progress) {
        for (creature, battler) in self.opponent.creatures.iter_mut().zip(self.battle.team(Side::Foe).fighters()) {
            content.link(creature);
            creature.rescale_hp(content, battler.max_hp());
        }
        for (side, creatures) in [(Side::Player, &progress.party), (Side::Foe, &self.opponent.creatures)] {
            let to_battler = if side == Side::Foe { Creature::to_opponent_battler } else { Creature::to_battler };
            self.battle.edit_team(side, |team| {
                for slot in 0..MAX_PARTY as u8 {
                    let previous = *team.fighter(slot);
                    let mut battler = creatures.get(usize::from(slot)).map_or_else(Fighter::default, |creature| {
                        // An edit never causes a faint, so a creature whose species was just deleted keeps its battler.
                        let is_same = content.get_reference(previous.species).name() == creature.species.name();
                        if creature.is_species_missing() && is_same { previous } else { to_battler(creature, content) }
                    });
                    battler.sleep = previous.sleep;
                    team.set(slot, battler);
                }
            });
        }
    }

    fn apply_events(
        &mut self,
        content: &Content,
        progress: &mut Progress,
        events: Vec<Event>,
        random: &mut impl RandomSource,
    ) -> Vec<BattleReport> {
        for (side, creatures) in [(Side::Player, &mut progress.party), (Side::Foe, &mut self.opponent.creatures)] {
            creatures
                .iter_mut()
                .zip(self.battle.team(side).fighters())
                .for_each(|(creature, battler)| creature.update_from_battler(battler));
        }
        let mut reports: Vec<BattleReport> = events.iter().copied().map(BattleReport::Battle).collect();
        reports.extend((self.battle.need() == Need::Over(Outcome::Won)).then_some(BattleReport::Victory));
        for event in events {
            match event {
                Event::Entered { side: Side::Foe, slot, .. } => {
                    progress.seen.extend(
                        self.opponent.creatures.get(usize::from(slot)).map(|opponent| opponent.species.clone()),
                    );
                }
                Event::Fainted { side: Side::Foe, slot, fought: participant_mask } => {
                    reports.extend(self.award_experience(content, progress, slot, participant_mask, random));
                }
                _ => {}
            }
        }
        match (self.battle.need(), self.opponent.trainer) {
            (Need::Over(Outcome::Caught), _) => {
                reports.push(BattleReport::CreatureAdded(progress.add_creature(self.opponent.creatures[0].clone())));
            }
            (Need::Over(Outcome::Won), Some(trainer)) if content[trainer].prize > 0 => {
                progress.add_money(content[trainer].prize);
                reports.push(BattleReport::Prize(content[trainer].prize));
            }
            _ => {}
        }
        reports
    }

    /// Divides the experience for a fainted opponent among the participants that can still fight.
    fn award_experience(
        &mut self,
        content: &Content,
        progress: &mut Progress,
        opponent: u8,
        participant_mask: u8,
        random: &mut impl RandomSource,
    ) -> Vec<BattleReport> {
        let opponent = &self.opponent.creatures[usize::from(opponent)];
        let participants = (0..MAX_PARTY as u8)
            .zip(&mut progress.party)
            .filter(|(slot, creature)| participant_mask & 1 << slot != 0 && creature.can_fight());
        let participants: Vec<_> = participants.collect();
        let (formula, is_trainer_battle) = (content.formulas().experience, self.opponent.trainer.is_some());
        let amount = formulas::compute_experience_reward(
            formula,
            &content[&opponent.species],
            opponent.level,
            participants.len() as u32,
            is_trainer_battle,
        );
        let award = |(slot, creature): (u8, &mut Creature)| {
            let levels = creature.gain_experience(content, amount, random);
            self.has_levelled_up[usize::from(slot)] |= !levels.is_empty();
            BattleReport::ExperienceGained { slot, amount, levels, final_experience: creature.experience }
        };
        participants.into_iter().filter(|(_, creature)| creature.level < MAX_LEVEL).map(award).collect()
    }
}
