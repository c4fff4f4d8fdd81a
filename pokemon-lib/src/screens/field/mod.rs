//! The field screen: player movement, and the warps, triggers, encounters and interactions that it starts.

mod click_path;
mod cutscene;
pub mod map_view;
mod scripted_walk;
mod view;

use click_path::{ClickPath, PathAction};
use cutscene::Cutscene;

use super::{
    context::Context,
    route::{Fade, Play, Reply, Route, Step},
};
use crate::{
    content::{
        MapId, get_id_or_none,
        model::{Command, MapObject, Script},
    },
    engine::{
        Button, Direction, Painter, Presses, Timer,
        stack::{Reading, State},
    },
    rules::{
        Position, field,
        field::{ArrivalEvent, MapTile, TileStep, WALK_TICKS, WorldView},
        script::runner::ScriptRunner,
    },
    save::Slot,
};

const RUN_TICKS: u32 = 8;
const JUMP_TICKS: u32 = 26;
/// A direction released within this many ticks turns the player without a step.
const TURN_TICKS: u32 = 4;
const BUMP_TICKS: u32 = 18;
/// The number of bumps after which a wandering NPC that blocks the player swaps tiles with them.
const BUMPS_TO_SWAP: u8 = 3;
const BANNER_TICKS: u32 = 150;

#[derive(Clone)]
pub(crate) struct FieldScreen {
    cutscene: Option<Cutscene>,
    movement_state: MovementState,
    bump_count: u8,
    /// A button pressed during a step, buffered until the step ends.
    buffered_button: Option<Button>,
    /// The remaining path to a clicked tile.
    click_path: ClickPath,
    /// Whether the next click also acts as confirm. A direction button sets it; a click or a cutscene clears it.
    click_confirms: bool,
    /// The map for which the music and the name banner were last updated.
    announced_map: Option<MapId>,
    banner_timer: Timer,
    is_autosave_due: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum MovementState {
    Standing,
    Turning,
    Stepping,
}

impl FieldScreen {
    pub fn new(opening: Option<Script>) -> Self {
        let cutscene =
            opening.map(|script| Cutscene::from_routes([Route::Fade(Fade::FROM_WHITE)], ScriptRunner::new(script)));
        Self {
            cutscene,
            movement_state: MovementState::Standing,
            bump_count: 0,
            buffered_button: None,
            click_path: ClickPath::default(),
            click_confirms: true,
            announced_map: None,
            banner_timer: Timer::default(),
            is_autosave_due: false,
        }
    }

    fn start_cutscene(&mut self, cx: &mut Context, cutscene: Cutscene) -> Step {
        self.movement_state = MovementState::Standing;
        self.buffered_button = None;
        self.click_path = ClickPath::default();
        self.click_confirms = false;
        let step = self.cutscene.insert(cutscene).advance_steps(cx);
        self.handle_cutscene_step(cx, step)
    }

    /// Returns the cutscene's `step`. If `step` is `None`, the cutscene has ended, and control returns to the player.
    fn handle_cutscene_step(&mut self, cx: &mut Context, step: Option<Step>) -> Step {
        if let Some(step) = step {
            return step;
        }
        let Some(finished_cutscene) = self.cutscene.take() else { return Step::Stay };
        self.is_autosave_due |= finished_cutscene.has_battled;
        self.sync_with_position(cx);
        // The trigger starts on the next tick, so that triggers which warp to each other cannot loop within one tick.
        let trigger = field::find_trigger(cx.get_world_view(), cx.progress.position.to_map_tile())
            .filter(|_| finished_cutscene.has_warped);
        self.cutscene = trigger.map(|script| Cutscene::new(ScriptRunner::new(script.clone())));
        Step::Stay
    }

    /// Moves the player off an impassable tile, and updates the NPCs, the music and the banner for the position.
    fn sync_with_position(&mut self, cx: &mut Context) {
        cx.progress.position.at =
            cx.get_world_view().find_nearest_passable(cx.progress.position.to_map_tile()).position;
        cx.refresh_scene();
        let map = cx.progress.position.map.id();
        cx.play_music(get_id_or_none(&cx.content[map].music));
        if let Some(previous_map) = self.announced_map.replace(map).filter(|&previous_map| previous_map != map) {
            self.is_autosave_due = true;
            let has_banner = !cx.content[map].indoors || !cx.content[map].encounters.is_empty();
            self.banner_timer = Timer::new(if has_banner && cx.content[previous_map].name != cx.content[map].name {
                BANNER_TICKS
            } else {
                0
            });
        }
    }

    /// Counts a completed step, and returns the cutscene that it starts, if any: a trigger, a warp, a trainer's
    /// challenge, an egg hatching or a wild encounter, in that order of priority.
    fn handle_arrival(&mut self, cx: &mut Context) -> Option<Cutscene> {
        let tile = cx.progress.position.to_map_tile();
        let hatching_slot = cx.progress.count_step(&cx.content, &mut cx.random);
        match field::find_arrival_event(cx.get_world_view(), tile) {
            Some(ArrivalEvent::Trigger(script)) => return Some(Cutscene::new(ScriptRunner::new(script.clone()))),
            Some(ArrivalEvent::Warp(destination)) => {
                let cutscene = Cutscene::from_warp(cx, destination);
                cx.play_sound("door");
                return Some(cutscene);
            }
            None => {}
        }
        let create_hatch_cutscene = |slot| {
            Cutscene::from_routes(
                [Route::Evolution { slot, target_species: None }, Route::Fade(Fade::FROM_BLACK)],
                ScriptRunner::default(),
            )
        };
        find_trainer_challenge(cx).or(hatching_slot.map(create_hatch_cutscene)).or_else(|| {
            field::roll_encounter(WorldView::new(&cx.content, &cx.progress), tile, &mut cx.random).map(Cutscene::new)
        })
    }

    /// Buffers a press or a click until the player can act on it. Any button cancels `click_path`.
    fn buffer_input(&mut self, cx: &Context, presses: &Presses) {
        let buttons = [Button::Menu, Button::Cancel, Button::Confirm, Button::Heal];
        let pressed = buttons.into_iter().find(|&button| presses.pressed(button));
        self.buffered_button = pressed.or(self.buffered_button);
        self.click_confirms |= presses.steering().is_some();
        if pressed.is_some() || presses.steering().is_some() {
            self.click_path = ClickPath::default();
        }
        if presses.pressed(Button::Click) && self.buffered_button.is_none() {
            let goal = presses.clicked().map_or(cx.progress.position.at, |click| view::screen_to_tile(cx, click));
            self.click_path = ClickPath::plan(cx, goal);
            // A click also acts as the confirm button, wherever the pointer is. If there is nothing to interact with,
            // the player follows the path.
            self.buffered_button = std::mem::take(&mut self.click_confirms).then_some(Button::Click);
        }
    }

    /// Performs the next action of `click_path`, if any. The path is discarded if an NPC now blocks it.
    fn follow_click_path(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        match self.click_path.pop_action() {
            Some(PathAction::Step(direction)) => {
                cx.progress.position.facing = direction;
                self.start_walking(cx, direction, presses);
                if self.movement_state != MovementState::Stepping {
                    self.click_path = ClickPath::default();
                }
            }
            Some(PathAction::Interact(direction)) => {
                cx.progress.position.facing = direction;
                return self.handle_button(cx, Button::Confirm);
            }
            None => self.movement_state = MovementState::Standing,
        }
        Step::Stay
    }

    fn handle_button(&mut self, cx: &mut Context, button: Button) -> Step {
        self.movement_state = MovementState::Standing;
        let runner = match button {
            Button::Menu | Button::Cancel => {
                cx.play_sound("confirm");
                self.banner_timer = Timer::default();
                return Step::Push(Route::FieldMenu);
            }
            Button::Heal => {
                cx.content.manifest().heal_button.then(|| ScriptRunner::new([Command::Heal].into_iter().collect()))
            }
            _ => interact_ahead(cx),
        };
        runner.map_or(Step::Stay, |runner| self.start_cutscene(cx, Cutscene::new(runner)))
    }

    fn start_walking(&mut self, cx: &mut Context, direction: Direction, presses: &Presses) {
        let previous_facing = std::mem::replace(&mut cx.progress.position.facing, direction);
        if previous_facing != direction && self.movement_state == MovementState::Standing {
            self.movement_state = MovementState::Turning;
            self.bump_count = 0;
            return cx.scene.player_animation.start(direction, 0, TURN_TICKS);
        }
        let from = cx.progress.position.to_map_tile();
        let stride = cx.get_world_view().try_step(from, direction, |tile| cx.scene.find_occupant(tile).is_some());
        let Some(TileStep { destination, is_jump }) = stride.or_else(|| self.try_swap_with_npc(cx, direction)) else {
            self.movement_state = MovementState::Turning;
            self.bump_count = self.bump_count.saturating_add(1);
            cx.play_sound("bump");
            return cx.scene.player_animation.start(direction, 0, BUMP_TICKS);
        };
        let is_running = presses.held(Button::Run) != cx.options.always_run;
        if is_jump {
            cx.play_sound("jump");
        }
        cx.scene.player_animation.start(
            direction,
            1 + i32::from(is_jump),
            if is_jump {
                JUMP_TICKS
            } else if is_running {
                RUN_TICKS
            } else {
                WALK_TICKS
            },
        );
        cx.progress.move_to(Position {
            map: cx.content.get_reference(destination.map),
            at: destination.position,
            facing: direction,
        });
        self.movement_state = MovementState::Stepping;
        self.bump_count = 0;
        self.sync_with_position(cx);
    }

    /// Swaps tiles with a wandering NPC that blocks `direction`, so that an NPC cannot trap the player permanently.
    fn try_swap_with_npc(&self, cx: &mut Context, direction: Direction) -> Option<TileStep> {
        let from = cx.progress.position.to_map_tile();
        let stride = cx
            .get_world_view()
            .try_step(from, direction, |_| false)
            .filter(|_| self.bump_count >= BUMPS_TO_SWAP - 1)?;
        let index = cx
            .scene
            .find_occupant(stride.destination)
            .filter(|&index| cx.scene.npcs[index].yields_to_player(&cx.content))?;
        if !stride.is_jump && stride.destination.map == from.map {
            cx.scene.npcs[index].start_step(direction.opposite(), WALK_TICKS);
        }
        Some(stride)
    }
}

fn find_trainer_challenge(cx: &Context) -> Option<Cutscene> {
    cx.scene
        .iter_trainers_seeing_player(cx.get_world_view())
        .find_map(|npc| field::create_trainer_challenge(cx.get_world_view(), npc, true))
        .map(Cutscene::new)
}

/// Returns the script of the NPC or map object that the player faces. An NPC turns to face the player.
fn interact_ahead(cx: &mut Context) -> Option<ScriptRunner> {
    let content = cx.content.clone();
    let facing = cx.progress.position.facing;
    let world_view = WorldView::new(&content, &cx.progress);
    let tile_ahead = world_view.reach_across_edge(cx.progress.position.to_map_tile(), facing)?;
    let npc_index = field::iter_reachable_tiles(world_view, tile_ahead, facing)
        .find_map(|tile: MapTile| cx.scene.find_occupant(tile));
    if let Some(npc) = npc_index.map(|index| &mut cx.scene.npcs[index]) {
        npc.facing = facing.opposite();
        return field::interact_with_object(&content, &mut cx.progress, npc.tile.map, npc.get_object(&content)?);
    }
    let objects = content
        .get_layout(tile_ahead.map)
        .iter_objects_at(tile_ahead.position)
        .map(|index| &content[tile_ahead.map].things[index]);
    let present_objects: Vec<&MapObject> = objects
        .filter(|object| !matches!(object, MapObject::Person(_)) && world_view.is_present(tile_ahead.map, object))
        .collect();
    present_objects
        .into_iter()
        .find_map(|object| field::interact_with_object(&content, &mut cx.progress, tile_ahead.map, object))
}

impl State<Play> for FieldScreen {
    fn name(&self) -> &'static str {
        "field"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        cx.is_playing = true;
        cx.scene.reset(WorldView::new(&cx.content, &cx.progress));
        self.sync_with_position(cx);
        self.cutscene.take().map_or(Step::Stay, |opening| self.start_cutscene(cx, opening))
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        self.banner_timer.tick();
        cx.scene.tick(WorldView::new(&cx.content, &cx.progress), self.cutscene.is_none());
        if let Some(cutscene) = &mut self.cutscene {
            let step = cutscene.update(cx);
            return self.handle_cutscene_step(cx, step);
        }
        self.buffer_input(cx, presses);
        // New input interrupts a turn or bump animation, but not a step.
        let is_interrupted =
            self.buffered_button.is_some() || presses.steering().is_some_and(|way| way != cx.progress.position.facing);
        if cx.scene.player_animation.is_moving() && (self.movement_state == MovementState::Stepping || !is_interrupted)
        {
            return Step::Stay;
        }
        cx.scene.player_animation.timer = Timer::default();
        if let Some(cutscene) = if self.movement_state == MovementState::Stepping {
            self.handle_arrival(cx)
        } else {
            find_trainer_challenge(cx)
        } {
            return self.start_cutscene(cx, cutscene);
        }
        if std::mem::take(&mut self.is_autosave_due) {
            cx.request_save(Slot::Auto);
        }
        match (self.buffered_button.take(), presses.steering()) {
            (None, Some(direction)) => self.start_walking(cx, direction, presses),
            (None, None) => return self.follow_click_path(cx, presses),
            (Some(button), _) => return self.handle_button(cx, button),
        }
        Step::Stay
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match (&mut self.cutscene, reply) {
            (Some(cutscene), reply) => {
                let step = cutscene.resume(cx, reply);
                self.handle_cutscene_step(cx, step)
            }
            (None, Reply::Travel(destination)) => self.start_cutscene(cx, Cutscene::from_warp(cx, &destination)),
            (None, _) => {
                self.sync_with_position(cx);
                Step::Stay
            }
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if self.cutscene.is_some() { cx.refresh_scene() } else { self.sync_with_position(cx) }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        view::draw_world(cx, painter);
        match &self.cutscene {
            Some(cutscene) => cutscene.draw(cx, painter),
            None if !self.banner_timer.is_done() => {
                view::draw_banner(painter, &cx.content[&cx.progress.position.map].name, self.banner_timer);
            }
            None => {}
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, _cx: &Context) -> Reading {
        Reading {
            busy: self.cutscene.is_some() || self.movement_state == MovementState::Stepping,
            ..Reading::default()
        }
    }
}
