//! The bot's top-level decisions: whether to heal, shop, train, do a side task on the current map, or advance the
//! story.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::{
    input_driver::{BotError, BotResult},
    navigation::find_path,
    report::{PlaytestFailure, PlaytestRun},
    screen_handler::ScreenHandler,
    tactics,
    tactics::{CORE_PARTY_SIZE, compute_health_percent, get_core_slots},
    task::{BotTask, TaskGoal, TaskStatus, take_script_steps},
};
use crate::{
    analysis::proof::{
        MapObjectId, PlayerAction,
        planner::{PlannerState, RoutePlan, RoutePlanner},
    },
    content::{Content, SpeciesId, model::MapObject, tag},
    engine::{Button, SeededRandom},
    rules::Progress,
};

/// The maximum route cost to a healer and to a shop, roughly in tiles.
const HEALER_RANGE: u32 = 900;
const SHOP_RANGE: u32 = 150;
/// Percentages of HP: below the first the party needs a healer, and below the second it heals before a boss.
const LOW_HEALTH_PERCENT: u32 = 50;
const BOSS_HEALTH_PERCENT: u32 = 85;
/// The bot retries after a defeat, and trains on wild encounters only after this many defeats in one story state.
const DEFEATS_BEFORE_TRAINING: u32 = 3;
/// The total levels that the core party should gain in one training session, and the maximum number of battles for it.
const TRAINING_LEVELS: u32 = 2;
const MAX_TRAINING_BATTLES: u32 = 30;
/// The run fails after this many consecutive tasks with no new story state. A side task is abandoned sooner.
const MAX_STALLED_TASKS: u32 = 400;
const MAX_SIDE_TASK_TRIES: u8 = 3;
/// The maximum number of attempts at one task. Each attempt crosses a map or ends at a battle.
const MAX_TASK_ATTEMPTS: usize = 2000;

/// Options for how the bot plays.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// One of [`Bot::starters`](super::Bot::starters). Without it, the seed picks each in turn.
    pub starter: Option<SpeciesId>,
    /// Answers to give, each the first time that it is offered.
    pub answers: Vec<String>,
    /// Whether the bot plays at a person's pace: it pauses to read and decide, does not skip battle animations, and
    /// walks.
    pub unhurried: bool,
    /// Whether the bot never trains, however many defeats it has had.
    pub never_trains: bool,
}

/// Plays one run.
pub struct BotPlayer<'a> {
    handler: ScreenHandler,
    content: Arc<Content>,
    planner: &'a RoutePlanner,
    planner_state: PlannerState,
    starter: Option<SpeciesId>,
    never_trains: bool,
    /// The story states reached so far. `stalled_task_count` counts the tasks since the last new one.
    visited_story_states: HashSet<Vec<u16>>,
    stalled_task_count: u32,
    side_task_tries: BTreeMap<MapObjectId, u8>,
    /// The blackout count at the last training session or new story state.
    handled_blackouts: u32,
    /// The blackout count at the last restock.
    blackouts_at_restock: u32,
    /// The total of tries at bosses when the bot last healed for one.
    boss_tries_at_heal: Option<u32>,
    /// The battle count when the bot last searched for a healer.
    battles_at_healer_search: Option<u32>,
}

/// Plans a route on which `species` is the first creature that the player receives.
pub fn plan_starter_route(
    planner: &RoutePlanner,
    player: (&Content, &Progress),
    species: SpeciesId,
) -> Option<RoutePlan> {
    let (content, progress) = player;
    // A player without a creature cannot earn the money for a purchase.
    let is_barred = |action: &PlayerAction| match *action {
        PlayerAction::Buy(item) => progress.count_purchasable(content, &content.get_reference(item)) == 0,
        _ => matches!(action, PlayerAction::Receive(_)),
    };
    planner.plan_to_action(player, u32::MAX, |action| *action == PlayerAction::Receive(species), is_barred)
}

impl<'a> BotPlayer<'a> {
    pub fn new(content: &Arc<Content>, planner: &'a RoutePlanner, seed: u64, choices: Choices) -> Self {
        let Choices { starter, answers, unhurried, never_trains } = choices;
        Self {
            handler: ScreenHandler::new(content, seed, answers, unhurried),
            content: content.clone(),
            planner,
            planner_state: PlannerState::default(),
            starter,
            never_trains,
            visited_story_states: HashSet::new(),
            stalled_task_count: 0,
            side_task_tries: BTreeMap::new(),
            handled_blackouts: 0,
            blackouts_at_restock: 0,
            boss_tries_at_heal: None,
            battles_at_healer_search: None,
        }
    }

    pub fn play(mut self) -> PlaytestRun {
        let failure = self.play_to_ending().err().map(|BotError(reason)| {
            let input = &self.handler.input;
            let tile = self.handler.get_player_tile();
            let reason = format!(
                "{reason}, at ({}, {}) on `{}`",
                tile.position.x,
                tile.position.y,
                self.content.get_reference(tile.map).name()
            );
            PlaytestFailure { reason, replay: input.build_replay(), screenshot: input.take_screenshot() }
        });
        let ticks = self.handler.input.ticks;
        let steps = self.progress().steps;
        PlaytestRun {
            ticks,
            steps,
            unused_answers: self.handler.preferred_answers,
            failure,
            ..self.handler.recorder.run
        }
    }

    /// Plays to the credits, then seeks wild encounters on each map in turn until `ticks` have elapsed. Returns the
    /// replay text.
    pub fn record_long_run(mut self, ticks: u64) -> BotResult<String> {
        self.play_to_ending()?;
        self.handler.run_until_field()?;
        let content = self.content.clone();
        let mut maps = content.ids::<tag::Map>().iter().cycle();
        while self.handler.input.ticks < ticks {
            let task = TaskGoal::FindEncounter(maps.next().copied(), None).into();
            self.handler.input.reset_timeout();
            self.heal_if_needed()?;
            self.complete_task(&task, false)?;
            self.handler.input.wait_ticks(1)?;
        }
        Ok(self.handler.input.build_replay())
    }

    fn play_to_ending(&mut self) -> BotResult {
        let opening = self.plan_story_route(&Progress::new(&self.content, &mut SeededRandom::new(0)));
        self.handler.prepare_for_script(&take_script_steps(opening.as_ref().map_or(&[], |plan| &plan.steps)));
        self.handler.run_until_field()?;
        while !self.handler.recorder.run.finished {
            let progress = self.progress().clone();
            let task = self.plan_story_route(&progress).and_then(|plan| BotTask::from_plan(&self.content, &plan));
            self.run_story_task(&task.ok_or_else(|| BotError("no route to the ending was found".into()))?)?;
            self.stalled_task_count += 1;
            if self.visited_story_states.insert(self.compute_story_state()) {
                self.stalled_task_count = 0;
                self.handled_blackouts = self.handler.recorder.run.blackouts;
                self.handler.input.reset_timeout();
            } else if self.stalled_task_count > MAX_STALLED_TASKS {
                return Err(BotError(format!("{} consecutive tasks made no story progress", self.stalled_task_count)));
            }
        }
        Ok(())
    }

    fn progress(&self) -> &Progress {
        self.handler.input.progress()
    }

    fn compute_story_state(&self) -> Vec<u16> {
        self.planner.compute_story_state(&self.content, self.progress())
    }

    fn plan_story_route(&mut self, progress: &Progress) -> Option<RoutePlan> {
        let starter = self.starter.filter(|_| progress.party.is_empty());
        let plan = starter.and_then(|species| plan_starter_route(self.planner, (&self.content, progress), species));
        plan.or_else(|| self.planner.plan_toward_ending(&self.content, progress, &mut self.planner_state))
    }

    /// Attempts a story `task` until it is done or impossible, or a detour requires a new plan.
    fn run_story_task(&mut self, task: &BotTask) -> BotResult {
        for _ in 0..MAX_TASK_ATTEMPTS {
            let is_boss_on_map =
                task.has_boss_battle(&self.content) && task.get_map() == Some(self.handler.get_player_tile().map);
            if self.train_if_needed()?
                || self.restock_after_blackout()?
                || self.heal_if_needed()?
                || self.run_side_task()?
                || is_boss_on_map && self.heal_before_boss()?
            {
                self.stalled_task_count = self.stalled_task_count.saturating_sub(1);
                break;
            }
            if is_boss_on_map {
                self.use_medicine(BOSS_HEALTH_PERCENT)?;
            }
            self.choose_lead(is_boss_on_map)?;
            if self.attempt_task(task, is_boss_on_map)? != TaskStatus::InProgress {
                break;
            }
        }
        Ok(())
    }

    /// Attempts `task` once. A blackout or the ending makes any task impossible, since the player is then somewhere
    /// else.
    fn attempt_task(&mut self, task: &BotTask, should_flee: bool) -> BotResult<TaskStatus> {
        let get_interruptions = |run: &PlaytestRun| (run.blackouts, run.finished);
        let before = get_interruptions(&self.handler.recorder.run);
        let boss_count = self.handler.recorder.run.bosses.len();
        self.handler.catch_policy.should_flee = should_flee;
        self.handler.catch_policy.target_party_size = CORE_PARTY_SIZE + boss_count / 2;
        let status = self.handler.attempt_task(task)?;
        Ok(if get_interruptions(&self.handler.recorder.run) == before { status } else { TaskStatus::Impossible })
    }

    /// Attempts `task` until it is done or impossible, at most [`MAX_TASK_ATTEMPTS`] times.
    fn complete_task(&mut self, task: &BotTask, should_flee: bool) -> BotResult<TaskStatus> {
        let mut statuses = (0..MAX_TASK_ATTEMPTS).map(|_| self.attempt_task(task, should_flee));
        statuses.find(|status| !matches!(status, Ok(TaskStatus::InProgress))).unwrap_or(Ok(TaskStatus::InProgress))
    }

    /// Goes to and performs the nearest action that satisfies `is_target`. Returns whether there was one within
    /// `range`.
    fn perform_nearest_action(&mut self, range: u32, is_target: impl Fn(&PlayerAction) -> bool) -> BotResult<bool> {
        let content = self.content.clone();
        let is_forbidden = |action: &PlayerAction| match *action {
            PlayerAction::Win(Some(trainer)) => content[trainer].boss,
            PlayerAction::Discard(_)
            | PlayerAction::Wait
            | PlayerAction::Catch(_)
            | PlayerAction::Receive(_)
            | PlayerAction::Buy(_) => true,
            _ => false,
        };
        for round in 0..MAX_STALLED_TASKS {
            let plan = self.planner.plan_to_action(
                (&content, self.progress()),
                range << u32::from(round > 0),
                &is_target,
                is_forbidden,
            );
            let Some(task) = plan.and_then(|plan| BotTask::from_plan(&content, &plan)) else { return Ok(round > 0) };
            let status = self.complete_task(&task, true)?;
            if status == TaskStatus::Impossible || task.script_steps.iter().any(|step| is_target(&step.action)) {
                break;
            }
        }
        Ok(true)
    }

    /// Returns the mean health percentage of the core party, with the strongest creature counted twice.
    fn compute_party_health(&self) -> u32 {
        let party = &self.progress().party;
        let core_slots = get_core_slots(&self.progress().party);
        let health_percentages = core_slots
            .iter()
            .chain(core_slots.first())
            .map(|&slot| compute_health_percent(&self.content, &party[slot]));
        if core_slots.is_empty() { 100 } else { health_percentages.sum::<u32>() / (core_slots.len() as u32 + 1) }
    }

    /// Heals the party if its health is below [`LOW_HEALTH_PERCENT`]. Returns whether the player moved to do so.
    fn heal_if_needed(&mut self) -> BotResult<bool> {
        if self.compute_party_health() >= LOW_HEALTH_PERCENT {
            return Ok(false);
        }
        let has_moved = self.visit_healer()?;
        self.use_medicine(LOW_HEALTH_PERCENT)?;
        Ok(has_moved)
    }

    /// Visits a healer at most once before each try at a boss. Returns whether the player moved to do so.
    fn heal_before_boss(&mut self) -> BotResult<bool> {
        let tries = self.handler.recorder.run.bosses.iter().map(|boss| boss.tries).sum();
        Ok(self.compute_party_health() < BOSS_HEALTH_PERCENT
            && self.boss_tries_at_heal.replace(tries) != Some(tries)
            && self.visit_healer()?)
    }

    /// Heals the party, then buys any missing supplies. Returns whether the player moved to do so.
    fn visit_healer(&mut self) -> BotResult<bool> {
        if self.content.manifest().heal_button {
            self.handler.input.tap_button(Button::Heal)?;
            return self.handler.run_until_field().map(|()| false);
        }
        // A healer that is unreachable, or does not heal, is not tried again until after another battle.
        let battles = self.handler.recorder.run.battles;
        if self.battles_at_healer_search.replace(battles) == Some(battles)
            || !self.perform_nearest_action(HEALER_RANGE, |action| *action == PlayerAction::Heal)?
        {
            return Ok(false);
        }
        self.buy_supplies().map(|_| true)
    }

    /// Buys supplies once after each blackout. Returns whether the player moved to do so.
    fn restock_after_blackout(&mut self) -> BotResult<bool> {
        let blackouts = self.handler.recorder.run.blackouts;
        Ok(std::mem::replace(&mut self.blackouts_at_restock, blackouts) != blackouts && self.buy_supplies()?)
    }

    /// Returns whether a shop within [`SHOP_RANGE`] sold anything that was needed.
    fn buy_supplies(&mut self) -> BotResult<bool> {
        let content = self.content.clone();
        let progress = self.progress().clone();
        let is_needed_purchase = |action: &PlayerAction| {
            let &PlayerAction::Buy(item) = action else { return false };
            tactics::compute_purchase_count(&content, &progress, item)
                .min(progress.count_purchasable(&content, &content.get_reference(item)))
                > 1
        };
        self.perform_nearest_action(SHOP_RANGE, is_needed_purchase)
    }

    /// Heals each creature of the core party to `percent` of its HP, as far as the bag allows.
    fn use_medicine(&mut self, percent: u32) -> BotResult {
        for slot in get_core_slots(&self.progress().party).into_iter().flat_map(|slot| [slot; 3]) {
            let creature = &self.progress().party[slot];
            let is_low = 100 * u32::from(creature.hp) < percent * u32::from(creature.compute_max_hp(&self.content));
            if let Some(item) = tactics::choose_medicine(&self.content, self.progress(), creature).filter(|_| is_low) {
                self.handler.use_item_on(item, slot)?;
            }
        }
        Ok(())
    }

    /// Puts the strongest healthy creature first if `for_boss`. Otherwise the weakest healthy one of the core party
    /// leads, so that their levels stay even.
    fn choose_lead(&mut self, for_boss: bool) -> BotResult {
        let party = &self.progress().party;
        let healthy_slots = get_core_slots(party)
            .into_iter()
            .filter(|&slot| compute_health_percent(&self.content, &party[slot]) >= LOW_HEALTH_PERCENT);
        let lead =
            healthy_slots.min_by_key(|&slot| (if for_boss { !party[slot].level } else { party[slot].level }, slot));
        lead.filter(|&slot| slot > 0).map_or(Ok(()), |slot| self.handler.set_party_lead(slot))
    }

    /// After [`DEFEATS_BEFORE_TRAINING`] blackouts, fights the nearest wild encounters. Returns whether it did.
    fn train_if_needed(&mut self) -> BotResult<bool> {
        if self.never_trains || self.handler.recorder.run.blackouts - self.handled_blackouts < DEFEATS_BEFORE_TRAINING {
            return Ok(false);
        }
        let sum_core_levels = |player: &Self| -> u32 {
            get_core_slots(&player.progress().party)
                .into_iter()
                .map(|slot| u32::from(player.progress().party[slot].level))
                .sum()
        };
        let target_level_sum = sum_core_levels(self) + TRAINING_LEVELS;
        let battles = self.handler.recorder.run.battles;
        for _ in 0..MAX_TASK_ATTEMPTS {
            self.heal_if_needed()?;
            self.choose_lead(false)?;
            let is_enough = sum_core_levels(self) >= target_level_sum
                || self.handler.recorder.run.battles - battles >= MAX_TRAINING_BATTLES;
            if is_enough
                || self.attempt_task(&TaskGoal::FindEncounter(None, None).into(), false)? == TaskStatus::Impossible
            {
                break;
            }
        }
        self.handler.recorder.run.training_battles += self.handler.recorder.run.battles - battles;
        self.handled_blackouts = self.handler.recorder.run.blackouts;
        self.buy_supplies().map(|_| true)
    }

    /// Fights the nearest trainer on the current map, or picks up the nearest visible item. Returns whether there was
    /// one.
    fn run_side_task(&mut self) -> BotResult<bool> {
        let cx = self.handler.input.get_knowledge();
        let map = self.handler.get_player_tile().map;
        let is_side_task = |object: &MapObject| match object {
            MapObject::Person(npc) => npc.trainer.as_ref().is_some_and(|trainer| {
                cx.progress.can_fight() && !cx.content[trainer].boss && !cx.progress.beaten.contains(trainer)
            }),
            MapObject::Item(pickup) => pickup.prop.is_some(),
            _ => false,
        };
        let objects = cx.content[map].things.iter().enumerate();
        let candidates =
            objects.filter(|(_, object)| is_side_task(object) && cx.get_world_view().is_present(map, object));
        let has_tries_left =
            |id: &MapObjectId| self.side_task_tries.get(id).is_none_or(|&tries| tries < MAX_SIDE_TASK_TRIES);
        let candidates: Vec<MapObjectId> =
            candidates.map(|(index, _)| MapObjectId { map, index }).filter(has_tries_left).collect();
        let find_target_from =
            |tile| candidates.iter().copied().find(|&id| TaskGoal::Interact(id, None).is_achievable_from(cx, tile));
        let find_walk = || find_path(cx, |tile| find_target_from(tile).is_some(), |tile| tile.map == map);
        let nearest = || {
            find_target_from(self.handler.get_player_tile())
                .or_else(|| find_target_from(find_walk()?.last()?.destination))
        };
        let Some(target) = (!candidates.is_empty()).then(nearest).flatten() else { return Ok(false) };
        *self.side_task_tries.entry(target).or_default() += 1;
        for _ in 0..MAX_TASK_ATTEMPTS {
            self.choose_lead(false)?;
            if self.attempt_task(&TaskGoal::Interact(target, None).into(), false)? != TaskStatus::InProgress
                || self.compute_party_health() < LOW_HEALTH_PERCENT
            {
                break;
            }
        }
        Ok(true)
    }
}
