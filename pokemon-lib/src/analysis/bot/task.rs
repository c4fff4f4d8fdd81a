//! The bot's tasks, and their execution.

use super::{
    input_driver::{BotKnowledge, BotResult},
    navigation::{find_displaced_npc, find_facing_direction, find_path},
    screen_handler::ScreenHandler,
};
use crate::{
    analysis::proof::{MapObjectId, PlayerAction, RouteStep, planner::RoutePlan},
    content::{Content, ItemId, MapId, SpeciesId, Text, model::MapObject},
    engine::{Button, Direction, Point, RandomSource, SeededRandom},
    rules::field::{MapTile, find_trigger},
};

/// How long to wait in the line of sight of a turning trainer, or for the time of day to change, before replanning.
const IDLE_TICKS: u32 = 600;

/// What a task must achieve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaskGoal {
    /// Interacts with a map object, from the given tile if there is one.
    Interact(MapObjectId, Option<MapTile>),
    /// Steps onto a tile, stepping off it first if necessary.
    StepOn(MapTile),
    /// Waits on a tile for up to [`IDLE_TICKS`].
    WaitAt(MapTile),
    /// Walks on encounter tiles until a battle starts, optionally on a given map and to catch a given species.
    FindEncounter(Option<MapId>, Option<SpeciesId>),
    FastTravel(MapId),
    Toss(ItemId),
}

#[derive(Clone, Debug)]
pub struct BotTask {
    pub goal: TaskGoal,
    /// The expected steps of the script that the goal starts.
    pub script_steps: Vec<RouteStep>,
}

/// The result of one attempt at a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskStatus {
    Done,
    /// The attempt made progress, and the task may be attempted again.
    InProgress,
    Impossible,
}

impl From<TaskGoal> for BotTask {
    fn from(goal: TaskGoal) -> Self {
        Self { goal, script_steps: Vec::new() }
    }
}

/// Returns the prefix of `steps` before the player next has control.
pub fn take_script_steps(steps: &[RouteStep]) -> Vec<RouteStep> {
    let is_movement = |step: &RouteStep| {
        matches!(
            step.action,
            PlayerAction::Walk(_)
                | PlayerAction::Jump(_)
                | PlayerAction::Cross(_)
                | PlayerAction::Enter(..)
                | PlayerAction::Travel
        )
    };
    steps.iter().take_while(|step| !is_movement(step)).cloned().collect()
}

impl BotTask {
    /// Returns the task for the first step of `plan` that is not just movement. The bot finds its own, shorter path to
    /// it.
    pub fn from_plan(content: &Content, plan: &RoutePlan) -> Option<Self> {
        let to_goal = |step: &RouteStep| match (&step.action, step.object) {
            (PlayerAction::Use(_), Some(object)) => Some(TaskGoal::Interact(object, Some(step.tile))),
            (PlayerAction::StepOn, Some(object)) if matches!(object.get(content), Some(MapObject::Trigger(_))) => {
                Some(TaskGoal::StepOn(step.tile))
            }
            (PlayerAction::Spotted | PlayerAction::Wait, _) => Some(TaskGoal::WaitAt(step.tile)),
            (&PlayerAction::Catch(species), None) => Some(TaskGoal::FindEncounter(Some(step.tile.map), Some(species))),
            (PlayerAction::Travel, _) => Some(TaskGoal::FastTravel(step.tile.map)),
            (&PlayerAction::Discard(item), _) => Some(TaskGoal::Toss(item)),
            _ => None,
        };
        let to_task = |(index, step)| {
            Some(Self { goal: to_goal(step)?, script_steps: take_script_steps(&plan.steps[index + 1..]) })
        };
        plan.steps.iter().enumerate().find_map(to_task).or(plan.end.map(|end| TaskGoal::StepOn(end).into()))
    }

    /// Returns the map on which the task is done, if it is tied to one.
    pub fn get_map(&self) -> Option<MapId> {
        match self.goal {
            TaskGoal::Interact(object, _) => Some(object.map),
            TaskGoal::StepOn(tile) | TaskGoal::WaitAt(tile) => Some(tile.map),
            TaskGoal::FindEncounter(..) | TaskGoal::FastTravel(_) | TaskGoal::Toss(_) => None,
        }
    }

    pub fn has_boss_battle(&self, content: &Content) -> bool {
        self.script_steps
            .iter()
            .any(|step| matches!(step.action, PlayerAction::Win(Some(trainer)) if content[trainer].boss))
    }
}

impl TaskGoal {
    /// Whether the goal can be achieved from `tile`.
    pub fn is_achievable_from(self, cx: BotKnowledge, tile: MapTile) -> bool {
        let has_no_trigger =
            || find_trigger(cx.get_world_view(), tile).is_none() || tile == cx.progress.position.to_map_tile();
        match self {
            Self::Interact(object, Some(required_tile)) if find_displaced_npc(cx, object).is_none() => {
                tile == required_tile
            }
            Self::Interact(object, _) => {
                tile.map == object.map && find_facing_direction(cx, tile, object).is_some() && has_no_trigger()
            }
            Self::StepOn(target) | Self::WaitAt(target) => tile == target,
            Self::FindEncounter(map, _) => {
                let has_creatures = !cx.content[tile.map].encounters.is_empty();
                has_creatures
                    && map.is_none_or(|map| map == tile.map)
                    && cx.get_world_view().get_cell(tile).has_encounters
                    && has_no_trigger()
            }
            Self::FastTravel(town) if cx.progress.visited.contains(&cx.content.get_reference(town)) => {
                !cx.content[tile.map].indoors
            }
            Self::FastTravel(town) => tile.map == town,
            Self::Toss(_) => true,
        }
    }
}

impl ScreenHandler {
    /// Sets the answers, purchase and catch target that the script's `steps` require.
    pub fn prepare_for_script(&mut self, steps: &[RouteStep]) {
        self.planned_answers = steps
            .iter()
            .filter_map(|step| if let PlayerAction::Answer(index, _) = step.action { Some(index) } else { None })
            .collect();
        self.required_purchase =
            steps.iter().find_map(|step| if let PlayerAction::Buy(item) = step.action { Some(item) } else { None });
        self.catch_policy.required_species = steps
            .iter()
            .find_map(|step| if let PlayerAction::Catch(species) = step.action { Some(species) } else { None });
    }

    pub fn attempt_task(&mut self, BotTask { goal, script_steps }: &BotTask) -> BotResult<TaskStatus> {
        self.prepare_for_script(script_steps);
        let cx = self.input.get_knowledge();
        let requires_step = matches!(goal, TaskGoal::StepOn(_) | TaskGoal::FindEncounter(..));
        if let TaskGoal::FindEncounter(_, Some(species)) = *goal {
            self.catch_policy.required_species = Some(species);
        }
        if requires_step || !goal.is_achievable_from(cx, self.get_player_tile()) {
            let Some(path) = find_path(cx, |tile| goal.is_achievable_from(cx, tile), |_| true) else {
                return Ok(TaskStatus::Impossible);
            };
            let before = self.get_player_tile();
            let battles = self.recorder.run.battles;
            let has_arrived = self.follow_path(&path)?;
            let is_done = match goal {
                TaskGoal::StepOn(_) => has_arrived,
                TaskGoal::WaitAt(_) | TaskGoal::FindEncounter(..) => has_arrived && self.recorder.run.battles > battles,
                _ => false,
            };
            if !is_done {
                return Ok(if self.get_player_tile() == before && self.recorder.run.battles == battles {
                    TaskStatus::Impossible
                } else {
                    TaskStatus::InProgress
                });
            }
        } else {
            self.perform_goal(*goal)?;
        }
        if let Some(slip_past_step) = script_steps.iter().find(|step| step.action == PlayerAction::SlipPast)
            && let Some(path) = find_path(
                self.input.get_knowledge(),
                |tile| tile == slip_past_step.tile,
                |tile| tile.map == slip_past_step.tile.map,
            )
        {
            self.follow_path(&path)?;
        }
        Ok(TaskStatus::Done)
    }

    fn perform_goal(&mut self, goal: TaskGoal) -> BotResult {
        match goal {
            TaskGoal::Interact(object, _) => {
                return self.interact_toward(
                    find_facing_direction(self.input.get_knowledge(), self.get_player_tile(), object)
                        .unwrap_or(Direction::Up),
                );
            }
            TaskGoal::FastTravel(town) => self.fast_travel(town)?,
            TaskGoal::Toss(item) => {
                self.input.tap_button(Button::Menu)?;
                if self.choose_bag_item(item)? && self.input.choose_text(Text::Toss)? {
                    self.confirm_quantity()?;
                }
            }
            TaskGoal::WaitAt(_) | TaskGoal::StepOn(_) | TaskGoal::FindEncounter(..) => {
                for _ in 0..IDLE_TICKS {
                    if self.input.is_top_screen("field") {
                        self.input.wait_ticks(1)?;
                    }
                }
            }
        }
        self.run_until_field()
    }

    fn fast_travel(&mut self, town: MapId) -> BotResult {
        self.input.tap_button(Button::Menu)?;
        if !self.input.choose_text(Text::Map)? {
            return Ok(());
        }
        let names = self.input.observe().1.menu;
        let Some(index) = names.iter().position(|name| *name == self.content[town].name) else { return Ok(()) };
        // The cursor jumps to the nearest pin in a direction, so always heading for the target can cycle. Random moves
        // break the cycle.
        let pins: Vec<Point> = self.content.list_town_map_pins().into_iter().map(|(_, pin)| pin).collect();
        let mut random = SeededRandom::new(self.input.ticks);
        let choose_button = |cursor: usize| match random.roll("way", 12) as usize {
            direction_index @ 0..4 => Direction::ALL[direction_index].into(),
            _ => pins[cursor].toward(pins[index]).into(),
        };
        if self.input.navigate_to_entry(index, choose_button)? {
            while self.input.is_top_screen("dialogue") {
                self.input.tap_button(Button::Confirm)?;
            }
        }
        Ok(())
    }

    pub fn set_party_lead(&mut self, slot: usize) -> BotResult {
        self.input.tap_button(Button::Menu)?;
        let _ = self.input.choose_text(Text::Party)?
            && self.input.choose_index(slot)?
            && self.input.choose_text(Text::Lead)?;
        self.run_until_field()
    }

    pub fn use_item_on(&mut self, item: ItemId, slot: usize) -> BotResult {
        self.input.tap_button(Button::Menu)?;
        let _ = self.choose_bag_item(item)? && self.input.choose_text(Text::Use)? && self.input.choose_index(slot)?;
        self.run_until_field()
    }
}
