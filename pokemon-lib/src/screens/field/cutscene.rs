//! Runs a script on the field, converting the interpreter's requests into screens and movement.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::VecDeque;

use super::{scripted_walk::plan_walk, view::draw_emote};
use crate::{
    content::{
        ImageId, MusicId, Name, get_id_or_none,
        model::{Actor, Emote, MarkerRef, Movement, OpponentSpec, Presentation, ScriptScreen},
    },
    engine::{Direction, Painter, Point, Timer, audio::Cue},
    rules::{
        CreatureLocation, Position,
        battle::Outcome,
        field::{MapTile, WALK_TICKS, WorldView},
        script::{
            runner::{ScriptRequest, ScriptRunner},
            state_op::Announcement,
        },
    },
    screens::{
        components::{format_item_count, format_money, get_display_name, get_portrait_image},
        context::{Context, phrase},
        route::{Dialogue, Fade, Reply, Route, Step},
    },
};

const EMOTE_TICKS: u32 = 40;

/// The index of an NPC in the field scene, or `None` for the player.
type ActorIndex = Option<usize>;

#[derive(Clone)]
enum CutsceneStep {
    Open(Route),
    /// Opens a question or a battle, and passes its reply to the script.
    OpenForReply(Route),
    Step(Actor, Direction),
    /// Starts a step out of a walking actor's path, or back afterwards. It does not wait, and does not change the
    /// facing.
    Displace(Actor, Direction),
    Face(Actor, Direction),
    FaceEachOther(Actor),
    MoveTo(Position),
    Music,
}

#[derive(Clone, Default)]
pub struct Cutscene {
    runner: ScriptRunner,
    steps: VecDeque<CutsceneStep>,
    wait_timer: Timer,
    is_awaiting_reply: bool,
    emote: Option<(Actor, Emote)>,
    /// The image for the next dialogue.
    next_image: Option<ImageId>,
    /// The indices of the badges that were unearned when the script started and have not been shown since.
    unearned_badge_indices: Option<Vec<usize>>,
    /// Replaces the map's music until the script ends.
    music_override: Option<MusicId>,
    /// Whether the player was teleported.
    pub has_warped: bool,
    /// Whether a battle took place.
    pub has_battled: bool,
}

impl Cutscene {
    pub fn new(runner: ScriptRunner) -> Self {
        Self { runner, ..Self::default() }
    }

    pub fn from_warp(cx: &Context, destination: &MarkerRef) -> Self {
        let mut cutscene = Self::default();
        cutscene.queue_warp(cx, destination);
        cutscene
    }

    /// Creates a cutscene that opens each of `routes` in order, and then runs `runner`.
    pub fn from_routes(routes: impl IntoIterator<Item = Route>, runner: ScriptRunner) -> Self {
        Self { steps: routes.into_iter().map(CutsceneStep::Open).collect(), ..Self::new(runner) }
    }

    /// Advances one tick. Returns `None` when the cutscene has ended.
    pub fn update(&mut self, cx: &mut Context) -> Option<Step> {
        if self.wait_timer.tick() { self.advance_steps(cx) } else { Some(Step::Stay) }
    }

    pub fn resume(&mut self, cx: &mut Context, reply: Reply) -> Option<Step> {
        match (std::mem::take(&mut self.is_awaiting_reply), reply) {
            (true, Reply::Chose(index)) => self.runner.select_answer(index),
            (true, Reply::Battle(outcome)) => {
                let is_defeat = self.conclude_battle(cx, outcome);
                let respawn = is_defeat.then(|| CutsceneStep::MoveTo(cx.progress.get_respawn_position(&cx.content)));
                let dialogue = is_defeat.then(|| CutsceneStep::Open(Route::say(phrase!(cx, WokeHealed))));
                self.steps.extend(
                    respawn
                        .into_iter()
                        .chain([CutsceneStep::Music, CutsceneStep::Open(Route::Fade(Fade::FROM_BLACK))])
                        .chain(dialogue),
                );
            }
            _ => {}
        }
        self.advance_steps(cx)
    }

    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        if let Some((target, emote)) = &self.emote
            && let Some(actor_index) = self.resolve_actor(cx, target)
        {
            let gait = actor_index.map_or(cx.scene.player_animation, |index| cx.scene.npcs[index].animation);
            draw_emote(cx, painter, (get_actor_tile(cx, actor_index), gait), *emote, self.wait_timer);
        }
    }

    /// Runs steps and script requests until one waits or opens a screen. Returns `None` when the cutscene has ended.
    pub fn advance_steps(&mut self, cx: &mut Context) -> Option<Step> {
        self.emote = None;
        self.unearned_badge_indices.get_or_insert_with(|| {
            (0..cx.content.manifest().badges.len())
                .filter(|&badge_index| get_earned_badge_image(cx, badge_index).is_none())
                .collect()
        });
        // The iteration limit prevents instantaneous requests from stalling a frame.
        for _ in 0..256 {
            if let Some(step) = self.steps.pop_front() {
                if let Some(route) = self.run_step(cx, step) {
                    return Some(Step::Push(route));
                }
            } else {
                let request = self.runner.run_until_request(&cx.content, &mut cx.progress, &mut cx.random);
                cx.refresh_scene();
                self.handle_request(cx, request?);
            }
            if !self.wait_timer.is_done() {
                break;
            }
        }
        Some(Step::Stay)
    }

    /// Returns the image of a badge earned during this script. Each badge is returned only once.
    fn take_new_badge_image(&mut self, cx: &Context) -> Option<ImageId> {
        let badge_index = self
            .unearned_badge_indices
            .as_mut()?
            .extract_if(.., |badge_index| get_earned_badge_image(cx, *badge_index).is_some())
            .next()?;
        get_earned_badge_image(cx, badge_index)
    }

    fn conclude_battle(&mut self, cx: &mut Context, outcome: Outcome) -> bool {
        self.has_battled = true;
        self.runner.finish_battle(&cx.content, &mut cx.progress, outcome)
    }

    fn run_step(&mut self, cx: &mut Context, step: CutsceneStep) -> Option<Route> {
        match step {
            CutsceneStep::Open(route) => return Some(route),
            CutsceneStep::OpenForReply(route) => {
                self.is_awaiting_reply = true;
                return Some(route);
            }
            CutsceneStep::Step(target, direction) => {
                let actor_index = self.resolve_actor(cx, &target)?;
                start_step(cx, actor_index, direction);
                self.wait_timer = Timer::new(WALK_TICKS);
                return self.run_step(cx, CutsceneStep::Face(target, direction));
            }
            CutsceneStep::Displace(target, direction) => {
                let actor_index = self.resolve_actor(cx, &target)?;
                start_step(cx, actor_index, direction);
            }
            CutsceneStep::Face(target, direction) => match self.resolve_actor(cx, &target)? {
                Some(index) => cx.scene.npcs[index].facing = direction,
                None => cx.progress.position.facing = direction,
            },
            CutsceneStep::FaceEachOther(target) => {
                let index = self.resolve_actor(cx, &target)??;
                let npc = &mut cx.scene.npcs[index];
                let player = &mut cx.progress.position;
                npc.facing = npc.tile.position.toward(player.at);
                player.facing = player.at.toward(npc.tile.position);
            }
            CutsceneStep::MoveTo(position) => {
                cx.progress.move_to(position);
                cx.progress.position.at =
                    cx.get_world_view().find_nearest_passable(cx.progress.position.to_map_tile()).position;
                cx.scene.reset(WorldView::new(&cx.content, &cx.progress));
                self.has_warped = true;
            }
            CutsceneStep::Music => cx.play_music(
                self.music_override.unwrap_or(get_id_or_none(&cx.content[&cx.progress.position.map].music)),
            ),
        }
        None
    }

    fn handle_request(&mut self, cx: &mut Context, request: ScriptRequest) {
        match request {
            ScriptRequest::Speak { speaker, text, answers } => {
                let image = self.next_image.take().or_else(|| self.take_new_badge_image(cx));
                let create_step = if answers.is_empty() { CutsceneStep::Open } else { CutsceneStep::OpenForReply };
                let cursor = self.runner.find_default_answer(&cx.content);
                self.steps.push_back(create_step(Route::Dialogue(Dialogue { speaker, text, answers, cursor, image })));
            }
            ScriptRequest::Battle(_) if !cx.progress.can_fight() => {
                self.steps.push_back(CutsceneStep::Open(Route::say(phrase!(cx, NobodyCanFight))));
                if self.conclude_battle(cx, Outcome::Lost) {
                    self.queue_teleport(cx.progress.get_respawn_position(&cx.content));
                }
            }
            ScriptRequest::Battle(opponent) => {
                let music = &cx.content.manifest().music;
                cx.play_music(match &opponent {
                    OpponentSpec::Wild(_) => self.music_override.unwrap_or(get_id_or_none(&music.wild)),
                    OpponentSpec::Trainer(trainer) => {
                        get_id_or_none(&cx.content[trainer].music).to_option().unwrap_or(get_id_or_none(&music.trainer))
                    }
                });
                cx.play_sound("encounter");
                self.steps.extend([
                    CutsceneStep::Open(Route::Fade(Fade::Wipe)),
                    CutsceneStep::OpenForReply(Route::Battle(opponent)),
                ]);
            }
            ScriptRequest::Announce(announcement) => self.queue_announcement(cx, announcement),
            ScriptRequest::Present(presentation) => self.apply_presentation(cx, presentation),
            ScriptRequest::Move(movement) => self.queue_movement(cx, movement),
            ScriptRequest::Open(screen) => self.queue_screen(screen),
        }
    }

    fn queue_announcement(&mut self, cx: &mut Context, announcement: Announcement) {
        let player = &cx.progress.name;
        let mut naming = None;
        let mut image = self.next_image.take();
        let (jingle, text) = match announcement {
            Announcement::GotItem(item, count) => {
                image = cx.content[&item].icon.to_option();
                ("item", phrase!(cx, Got, player = player, what = format_item_count(cx, &item, count)))
            }
            Announcement::BagFull(item) => ("", phrase!(cx, NoRoomInBag, item = cx.content[&item].name)),
            Announcement::GaveItem(item, count) => {
                ("", phrase!(cx, HandedOver, player = player, what = format_item_count(cx, &item, count)))
            }
            Announcement::GotMoney(amount) => {
                ("item", phrase!(cx, Got, player = player, what = format_money(cx, amount)))
            }
            Announcement::GaveMoney(amount) => {
                ("", phrase!(cx, HandedOver, player = player, what = format_money(cx, amount)))
            }
            Announcement::GaveCreature(creature) => {
                ("", phrase!(cx, HandedOver, player = player, what = get_display_name(cx, &creature)))
            }
            Announcement::Healed => ("heal", phrase!(cx, PartyHealed)),
            Announcement::GotCreature(location) => {
                let name = cx.progress.get_creature(location).map_or("", |creature| get_display_name(cx, creature));
                image = cx.progress.get_creature(location).map(|creature| get_portrait_image(cx, creature));
                naming = Route::offer_nickname(cx, location);
                (
                    "caught",
                    if let CreatureLocation::Party(_) = location {
                        phrase!(cx, JoinedParty, name = name)
                    } else {
                        phrase!(cx, SentToStorage, name = name)
                    },
                )
            }
        };
        cx.play_jingle(jingle);
        let dialogue = Route::Dialogue(Dialogue { text, image, ..Dialogue::default() });
        self.steps.extend([dialogue].into_iter().chain(naming).map(CutsceneStep::Open));
    }

    fn apply_presentation(&mut self, cx: &mut Context, presentation: Presentation) {
        match presentation {
            Presentation::Face(target, direction) => {
                self.activate_actor(cx, &target);
                self.steps.push_back(CutsceneStep::Face(target, direction));
            }
            Presentation::Emote(target, emote) => {
                self.activate_actor(cx, &target);
                cx.play_sound(if emote == Emote::Surprise { "spotted" } else { "text" });
                self.emote = Some((target, emote));
                self.wait_timer = Timer::new(EMOTE_TICKS);
            }
            Presentation::Wait(ticks) => self.wait_timer = Timer::new(ticks.into()),
            Presentation::Sound(sound) => cx.push_sound_cue(sound.id(), Cue::Effect),
            Presentation::Jingle(sound) => cx.push_sound_cue(sound.id(), Cue::Jingle),
            Presentation::Music(music) => {
                self.music_override = Some(music.id());
                self.steps.push_back(CutsceneStep::Music);
            }
            Presentation::ShowSpecies(species) => {
                self.next_image = Some(cx.content[&species].looks.front);
                cx.push_sound_cue(cx.content[&species].looks.cry, Cue::Effect);
            }
        }
    }

    fn queue_movement(&mut self, cx: &mut Context, movement: Movement) {
        match movement {
            Movement::Walk(target, marker) => {
                let Some(marker) = cx.content[&cx.progress.position.map].markers.get(&marker).copied() else { return };
                self.queue_walk(cx, &target, marker.at, 0);
                self.steps.extend(marker.facing.map(|facing| CutsceneStep::Face(target, facing)));
            }
            Movement::Approach(target) => {
                self.queue_walk(cx, &target, cx.progress.position.at, 1);
                self.steps.push_back(CutsceneStep::FaceEachOther(target));
            }
            Movement::Warp(destination) => self.queue_warp(cx, &destination),
        }
    }

    fn queue_screen(&mut self, screen: ScriptScreen) {
        match screen {
            ScriptScreen::Shop(stock) => self.steps.push_back(CutsceneStep::Open(Route::Shop(stock))),
            ScriptScreen::Storage => self.steps.push_back(CutsceneStep::Open(Route::Storage)),
            ScriptScreen::Nursery => self.steps.push_back(CutsceneStep::Open(Route::Nursery)),
            ScriptScreen::HeroNaming => {
                self.steps.push_back(CutsceneStep::Open(Route::Naming { location: None, ask_first: false }));
            }
            ScriptScreen::Arcade => self.queue_with_fade(CutsceneStep::Open(Route::Arcade)),
            ScriptScreen::Ending => self.queue_with_fade(CutsceneStep::Open(Route::Credits)),
        }
    }

    /// Adds the NPC that `target` refers to to the field scene, regardless of its distance from the player.
    fn activate_actor(&self, cx: &mut Context, target: &Actor) {
        if let Some(id) = self.get_npc_id(target) {
            cx.scene.activate_for_script(WorldView::new(&cx.content, &cx.progress), id);
        }
    }

    fn queue_warp(&mut self, cx: &Context, destination: &MarkerRef) {
        self.queue_teleport(Position::from_marker(&cx.content, destination, cx.progress.position.facing));
    }

    fn queue_teleport(&mut self, position: Position) {
        self.queue_with_fade(CutsceneStep::MoveTo(position));
    }

    /// Queues `step` between a fade out and a fade in.
    fn queue_with_fade(&mut self, step: CutsceneStep) {
        self.steps.extend([
            CutsceneStep::Open(Route::Fade(Fade::TO_BLACK)),
            step,
            CutsceneStep::Music,
            CutsceneStep::Open(Route::Fade(Fade::FROM_BLACK)),
        ]);
    }

    /// Queues a walk that ends `stop_distance` tiles from `goal`.
    fn queue_walk(&mut self, cx: &mut Context, target: &Actor, goal: Point, stop_distance: i32) {
        self.activate_actor(cx, target);
        let Some(actor_index) = self.resolve_actor(cx, target) else { return };
        if let Some(npc) = actor_index.map(|index| &mut cx.scene.npcs[index]) {
            npc.is_dismissed =
                npc.get_definition(&cx.content).is_some_and(|definition| definition.at.distance(goal) > stop_distance);
        }
        for step in plan_walk(cx, get_actor_tile(cx, actor_index), goal, stop_distance, actor_index.is_none()) {
            self.steps
                .extend(step.displaced.into_iter().map(|(other, direction)| CutsceneStep::Displace(other, direction)));
            self.steps.push_back(CutsceneStep::Step(target.clone(), step.direction));
        }
    }

    /// Returns the id of the NPC that `target` refers to. `None` for the player, and for `This` outside an NPC's
    /// script.
    fn get_npc_id<'a>(&'a self, target: &'a Actor) -> Option<&'a Name> {
        match target {
            Actor::Player => None,
            Actor::This => self.runner.owner_id(),
            Actor::Person(id) => Some(id),
        }
    }

    /// Resolves `target` to the player or an NPC index. Returns `None` if the NPC is not in the field scene.
    fn resolve_actor(&self, cx: &Context, target: &Actor) -> Option<ActorIndex> {
        if *target == Actor::Player {
            return Some(None);
        }
        cx.scene.find_npc(cx.progress.position.map.id(), self.get_npc_id(target)?).map(Some)
    }
}

fn get_earned_badge_image(cx: &Context, badge_index: usize) -> Option<ImageId> {
    let badge = cx.content.manifest().badges.get(badge_index)?;
    cx.progress.is_condition_met(&cx.content, &badge.when).then(|| badge.art.id())
}

fn get_actor_tile(cx: &Context, actor_index: ActorIndex) -> MapTile {
    actor_index.map_or(cx.progress.position.to_map_tile(), |index| cx.scene.npcs[index].tile)
}

/// Moves the actor one tile in `direction`, ignoring collisions and keeping its facing.
fn start_step(cx: &mut Context, actor_index: ActorIndex, direction: Direction) {
    let (position, gait) = match actor_index {
        Some(index) => {
            let npc = &mut cx.scene.npcs[index];
            (&mut npc.tile.position, &mut npc.animation)
        }
        None => (&mut cx.progress.position.at, &mut cx.scene.player_animation),
    };
    *position = *position + direction;
    gait.start(direction, 1, WALK_TICKS);
}
