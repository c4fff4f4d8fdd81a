//! The game: a deterministic value that a host ticks, draws and observes.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    content::{
        Content, Kind, Name, Pack, Text,
        locale::text,
        model::{BattleCommand, Command, OpponentSpec, Script, Status},
    },
    engine::{
        Button, Buttons, Canvas, Controls, Direction, Painter, Point, Presses, RandomSource, Rect,
        audio::Sound,
        stack::{Reading, StateStack},
        widgets::{Panel, theme},
    },
    rules::{Creature, Progress},
    save::{Options, SaveFile, Slot, StoreReply},
    screens,
    screens::{Context, Effects, Play, Route, Screen, Step},
};

/// All external input to a game for one tick. The same seed and the same inputs produce the same game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The buttons, the pointer and the typed text.
    pub controls: Controls,
    /// The local time in minutes since midnight. It is used only if the player has enabled the real-clock option.
    pub time_of_day: Option<u16>,
    /// The store's replies to earlier [`Effects::requests`].
    pub replies: Vec<StoreReply>,
}

impl From<Controls> for Input {
    fn from(controls: Controls) -> Self {
        Self { controls, ..Self::default() }
    }
}

impl From<Buttons> for Input {
    fn from(held: Buttons) -> Self {
        Controls { held, ..Controls::default() }.into()
    }
}

impl From<Button> for Input {
    fn from(held: Button) -> Self {
        Buttons::from(held).into()
    }
}

/// What a player sees, as data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Observation {
    /// The names of the states, bottom to top.
    pub screens: Vec<&'static str>,
    /// The id of the player's map, or `None` if no game is in progress.
    pub map: Option<Name>,
    /// The player's tile, or `None` if no game is in progress. During a step, it is the destination tile.
    pub position: Option<Point>,
    /// The direction in which the player is facing.
    pub facing: Direction,
    /// The top state's text and choices.
    #[serde(flatten)]
    pub reading: Reading,
    /// A temporary message that is drawn over every screen, such as an autosave failure.
    pub notice: Option<String>,
    /// The player's party, in order.
    pub party: Vec<PartyMember>,
    /// The player's money.
    pub money: u32,
}

/// A party creature in an [`Observation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PartyMember {
    /// The species' id.
    pub species: Name,
    /// The creature's level.
    pub level: u8,
    /// The current HP. It is 0 if the creature has fainted.
    pub hp: u16,
    /// The maximum HP.
    pub max_hp: u16,
    /// The status condition, if any.
    pub status: Option<Status>,
}

/// A complete game. It has no clock, threads or global state, so a clone is a snapshot that behaves identically.
#[derive(Clone)]
pub struct Game {
    stack: StateStack<Play>,
    context: Context,
    presses: Presses,
    /// Replacement content that is deferred until every state is settled.
    pending_content: Option<Arc<Content>>,
    /// A replacement party that is deferred until every state is settled.
    pending_party: Option<Vec<Creature>>,
    /// Whether there is an external change for which the states have not been refreshed.
    has_pending_changes: bool,
}

impl Game {
    /// Creates a game on its title screen. `seed` initialises its random source.
    pub fn new(content: Arc<Content>, seed: u64) -> Self {
        let mut context = Context::new(content, seed);
        let stack = StateStack::new(screens::create_screen, Route::Title, &mut context);
        Self {
            stack,
            context,
            presses: Presses::default(),
            pending_content: None,
            pending_party: None,
            has_pending_changes: false,
        }
    }

    /// Replaces the current screens with the field, at the position in `progress`.
    ///
    /// Returns the references in `progress` that the content does not define. They are preserved in case it defines
    /// them later.
    pub fn load(&mut self, mut progress: Progress) -> Vec<(Kind, Name)> {
        self.context.content = self.pending_content.take().unwrap_or_else(|| self.context.content.clone());
        let missing = progress.link(&self.context.content);
        self.context.reset_progress(progress);
        self.pending_party = None;
        self.stack.apply_step(Step::Reset(Route::Field { opening: None }), &mut self.context);
        missing
    }

    /// Replaces the current screens with the field, and starts a battle against `opponent`. A loss has no penalty.
    pub(crate) fn start_battle(&mut self, opponent: OpponentSpec) {
        let battle = BattleCommand { foe: opponent, win: Script::default(), lose: Some(Script::default()) };
        let mut script = Script::from_iter([Command::Battle(battle)]);
        self.context.content.link(&mut script);
        self.stack.apply_step(Step::Reset(Route::Field { opening: Some(script) }), &mut self.context);
    }

    /// Advances the game by one tick, a sixtieth of a second. A [`Session`](crate::Session) calls this and serves the
    /// store requests in the result.
    pub fn tick(&mut self, input: impl Into<Input>) -> Effects {
        let Input { controls, time_of_day, replies } = input.into();
        for reply in replies {
            self.handle_store_reply(reply);
        }
        self.apply_pending_changes();
        let cx = &mut self.context;
        cx.ticks = cx.ticks.wrapping_add(1) % (u32::MAX / 2);
        cx.notice.take_if(|(_, timer)| timer.tick());
        if cx.is_playing {
            cx.progress.advance_clock(time_of_day.filter(|_| cx.options.real_clock));
        }
        self.presses.update(controls);
        self.stack.update(cx, &self.presses);
        std::mem::take(&mut cx.effects)
    }

    /// Draws the entire virtual screen.
    pub fn draw(&self, painter: &mut dyn Painter) {
        self.stack.draw(&self.context, painter);
        if let Some((notice, _)) = &self.context.notice {
            let area = Rect::new(4, 4, 376, 40);
            Panel::from_colour(theme::RED).draw(painter, area);
            theme::TEXT.draw_paragraph(painter, area.inset(8), notice);
        }
    }

    /// Draws the current screen into a new canvas.
    pub fn screenshot(&self) -> Canvas {
        let mut canvas = Canvas::screen();
        self.draw(&mut canvas);
        canvas
    }

    /// Returns what the player sees, as data.
    pub fn observe(&self) -> Observation {
        let Context { content, progress, is_playing, .. } = &self.context;
        let observe_member = |creature: &Creature| {
            let Creature { level, hp, status, .. } = *creature;
            PartyMember {
                species: creature.species.name().clone(),
                level,
                hp,
                max_hp: creature.compute_max_hp(content),
                status,
            }
        };
        Observation {
            screens: self.stack.states().map(Screen::name).collect(),
            map: is_playing.then(|| progress.position.map.name().clone()),
            position: is_playing.then_some(progress.position.at),
            facing: progress.position.facing,
            reading: self.read(),
            notice: self.context.notice.as_ref().map(|(notice, _)| notice.clone()),
            party: progress.party.iter().map(observe_member).collect(),
            money: progress.money,
        }
    }

    /// Returns the top state's text and choices: the part of an [`Observation`] that a screen reader needs.
    pub fn read(&self) -> Reading {
        self.stack.states().next_back().map(|top| top.read(&self.context)).unwrap_or_default()
    }

    /// Recompiles the content from the edited `pack`. It takes effect when every state is settled: immediately on most
    /// screens, and at the next decision in a battle.
    pub fn set_pack(&mut self, pack: &Pack) {
        self.set_content(self.content().recompile(pack));
    }

    /// As [`set_pack`](Self::set_pack), for a host that shares the compiled content. `content` must come from
    /// [`Content::recompile`] of the game's own content, so that ids remain valid.
    #[doc(hidden)]
    pub fn set_content(&mut self, content: Arc<Content>) {
        self.pending_content = Some(content);
        self.has_pending_changes = true;
        self.apply_pending_changes();
    }

    /// Replaces the progress without changing the screen. The party takes effect when every state is settled, and the
    /// other fields immediately. Does nothing if no game is in progress.
    pub fn set_progress(&mut self, mut progress: Progress) {
        let cx = &mut self.context;
        if !cx.is_playing {
            return;
        }
        let party = std::mem::replace(&mut progress.party, std::mem::take(&mut cx.progress.party));
        self.pending_party = Some(party).filter(|party| *party != progress.party);
        self.has_pending_changes = true;
        progress.link(&cx.content);
        cx.progress = progress;
        self.apply_pending_changes();
    }

    /// Pushes a `screen` that the host implements onto the state stack.
    pub fn push(&mut self, screen: Box<Screen>) {
        self.stack.push(screen, &mut self.context);
    }

    /// Pushes the built-in screen for `route` onto the state stack.
    pub fn open(&mut self, route: Route) {
        self.stack.apply_step(Step::Push(route), &mut self.context);
    }

    /// The state that all screens share, including the content, the progress and the active NPCs.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The content, including a replacement that has not taken effect yet.
    pub fn content(&self) -> &Arc<Content> {
        self.pending_content.as_ref().unwrap_or(&self.context.content)
    }

    /// A copy of the progress, with the [`party`](Self::party).
    pub fn progress(&self) -> Progress {
        Progress { party: self.party().to_vec(), ..self.context.progress.clone() }
    }

    /// The party, including a replacement that has not taken effect yet.
    pub fn party(&self) -> &[Creature] {
        self.pending_party.as_ref().unwrap_or(&self.context.progress.party)
    }

    /// The player's options. The host applies the volumes and the key bindings.
    pub fn options(&self) -> &Options {
        &self.context.options
    }

    pub(crate) fn set_options(&mut self, options: Options) {
        self.context.options = options;
    }

    /// The current music track, for a host that has been unmuted or has just opened an audio device.
    pub fn music(&self) -> Option<&Arc<Sound>> {
        self.context.music()
    }

    /// Returns the progress as a save file, or `None` on the title screen.
    pub fn save_file(&self) -> Option<SaveFile> {
        self.context.is_playing.then(|| self.context.create_save_file())
    }

    /// Whether closing the game now would lose anything that the player has done. A host should then ask first.
    pub fn has_unsaved_progress(&self) -> bool {
        self.context.has_unsaved_progress()
    }

    /// Returns a hash of the observation, the progress and the random source, to detect that two games have diverged.
    pub fn fingerprint(&self) -> u64 {
        let state = (self.observe(), &self.context.progress, self.context.random.clone().roll("fingerprint", u32::MAX));
        xxh3_64(&serde_json::to_vec(&state).expect("the game state serialises to JSON"))
    }

    fn handle_store_reply(&mut self, reply: StoreReply) {
        let cx = &mut self.context;
        if let StoreReply::Failed(Some(_), _) = reply {
            cx.saved_hash = None;
        }
        let (message_key, cause) = match reply {
            StoreReply::Slots(slots) => return cx.slots = slots,
            StoreReply::Options(options) => return cx.options = options,
            StoreReply::Written(Slot::Auto) => return,
            StoreReply::Failed(Some(Slot::Auto), cause) => (Text::CouldNotAutosave, cause),
            StoreReply::Failed(None, cause) => (Text::CouldNotKeepOptions, cause),
            StoreReply::Summaries(_)
            | StoreReply::Loaded(_)
            | StoreReply::Written(_)
            | StoreReply::Failed(Some(_), _)
            | StoreReply::Deleted(_)
            | StoreReply::Transferred(_) => return cx.store_reply = Some(reply),
        };
        cx.show_notice(text::fill_template(cx.content.get_text(message_key), |name| {
            (name == "cause").then_some(&cause)
        }));
    }

    fn apply_pending_changes(&mut self) {
        if !self.has_pending_changes || !self.stack.states().all(Screen::is_settled) {
            return;
        }
        self.has_pending_changes = false;
        let cx = &mut self.context;
        if let Some(party) = self.pending_party.take().filter(|_| cx.is_playing) {
            cx.progress.party = party;
            cx.progress.link(&cx.content);
        }
        if let Some(content) = self.pending_content.take() {
            let old_content = std::mem::replace(&mut cx.content, content);
            if cx.is_playing {
                cx.progress.relink(&old_content, &cx.content);
            }
            cx.play_music(cx.get_music_id());
        }
        self.stack.refresh(cx);
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Game").field(&self.observe()).finish()
    }
}
