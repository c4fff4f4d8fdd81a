//! Runs the game on the desktop, and supplies its timing, audio, input and save storage.

pub(crate) mod audio;
pub(crate) mod caption;
pub mod file_dialog;
pub(crate) mod input;
pub(crate) mod painter;
pub mod quit_prompt;
pub mod save_dialogs;
pub(crate) mod saves;
pub(crate) mod view;

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

use eframe::egui::{self, Response, Ui};
use pokemon_lib::{
    Input, Replay, Timeline,
    content::Content,
    engine::{
        Controls, TICKS_PER_SECOND,
        audio::{Cue, Sound},
    },
    replay::{Start, format_ticks},
    save::SaveStore,
};

use audio::AudioOutput;
use caption::Caption;
use input::gamepad::Gamepads;
use saves::DesktopSaves;
use view::GameView;

/// The running game with its view, audio output, gamepads and saves.
pub struct Player {
    pub timeline: Timeline,
    pub saves: DesktopSaves,
    pub view: GameView,
    pub caption: Caption,
    pub paused: bool,
    /// The speed multiplier: game ticks per real-time tick.
    pub speed: u8,
    pub muted: bool,
    seed: Option<u64>,
    /// Opened lazily, after the first frame and only when unmuted or previewing.
    audio_output: Option<AudioOutput>,
    /// The game's music as last sent to `audio_output`.
    music: Option<Arc<Sound>>,
    /// Whether audio keeps playing while the game is paused.
    is_previewing_audio: bool,
    gamepads: Gamepads,
    /// The egui time of the previous `advance`, or `None` if the game was not running then.
    last_time: Option<f64>,
}

impl Player {
    pub fn new(content: Arc<Content>, seed: Option<u64>, saves: DesktopSaves, muted: bool) -> Self {
        let mut view = GameView::default();
        view.focus();
        Self {
            timeline: Timeline::new(content, build_title_start(seed, &saves)),
            saves,
            seed,
            view,
            caption: Caption::default(),
            paused: false,
            speed: 1,
            muted,
            audio_output: None,
            is_previewing_audio: false,
            music: None,
            gamepads: Gamepads::open(),
            last_time: None,
        }
    }

    /// Runs the ticks that are due since the last frame, and requests a repaint if the game is running.
    pub fn advance(&mut self, context: &egui::Context) {
        let (now, minimised) = context.input(|input| (input.time, input.viewport().minimized == Some(true)));
        let is_running = !self.paused && !minimised;
        let previous_time = std::mem::replace(&mut self.last_time, is_running.then_some(now));
        let elapsed =
            Duration::try_from_secs_f64(now - previous_time.filter(|_| is_running).unwrap_or(now)).unwrap_or_default();
        self.gamepads.poll(&mut self.view.pacer);
        for controls in self.view.advance_time(elapsed) {
            let held = Controls { held: controls.held, pointer: controls.pointer, ..Controls::default() };
            for controls in std::iter::once(controls).chain(std::iter::repeat(held)).take(self.speed.into()) {
                if !self.paused {
                    self.tick(controls);
                }
            }
        }
        // Finding a device can be slow, so the first frame does not wait for it.
        if !self.muted && previous_time.is_some() {
            self.open_audio_output();
        }
        self.is_previewing_audio &= !is_running;
        // Polling the game's music instead of using its cues also gives the right music after a seek.
        let music = self.timeline.game().music().cloned();
        if music.as_ref().map(Arc::as_ptr) != self.music.as_ref().map(Arc::as_ptr) {
            self.play_cue(&Cue::Music(music.clone()));
            self.music = music;
        }
        if let Some(audio_output) = &mut self.audio_output {
            audio_output.update(
                self.timeline.game().options(),
                self.muted || !is_running && !self.is_previewing_audio,
                elapsed,
            );
        }
        if is_running {
            context.request_repaint_after(Duration::from_secs(1) / TICKS_PER_SECOND);
        }
    }

    /// Goes back to the title screen.
    pub fn restart(&mut self) {
        self.timeline.begin(build_title_start(self.seed, &self.saves));
        self.paused = false;
    }

    /// Restarts at the title screen of another pack, with its `content` and `saves`.
    pub fn switch_pack(&mut self, content: Arc<Content>, saves: DesktopSaves) {
        self.timeline = Timeline::new(content, build_title_start(self.seed, &saves));
        self.saves = saves;
        self.paused = false;
    }

    /// Prepares for a playtest: redirects saves to the sandbox, unpauses the game and focuses its view.
    pub fn start_playtest(&mut self) {
        self.saves.enter_sandbox();
        self.paused = false;
        self.view.focus();
    }

    /// Pauses the game and calls `seek` on its timeline. If that rewinds it, saves go to the sandbox from then on.
    pub fn rewind(&mut self, seek: impl FnOnce(&mut Timeline)) {
        self.paused = true;
        seek(&mut self.timeline);
        if self.timeline.is_rewound() {
            self.saves.enter_sandbox();
        }
    }

    /// Advances a paused game by one tick. A rewound game follows its recorded input.
    pub fn step_one_tick(&mut self) {
        if self.timeline.is_rewound() {
            self.timeline.seek(self.timeline.now() + 1);
        } else {
            let controls = self.view.pacer.next_controls();
            self.tick(controls);
        }
    }

    /// Starts `replay` as a playtest, with a warning if it may not match the current content.
    pub fn play_replay(&mut self, replay: Replay) {
        self.start_playtest();
        match replay.check_content(self.timeline.content()) {
            Some(warning) => self.caption.show_warning(format!("Warning: {warning}.")),
            None => self.caption = Caption::default(),
        }
        self.timeline.repeat(replay);
    }

    /// Shows the game in the space that is left in `ui`.
    pub fn show(&mut self, ui: &mut Ui) -> Response {
        let game = self.timeline.game();
        let response = self.view.show(ui, game);
        self.muted ^= self.view.take_mute_toggle();
        response
    }

    /// Draws the status message and the progress of any replay.
    pub fn show_caption(&mut self, ui: &mut Ui) {
        let replay_progress = self.timeline.repeating().map(|(current_tick, total_ticks)| {
            format!("Replay {} of {}", format_ticks(current_tick), format_ticks(total_ticks))
        });
        if self.caption.show(ui, replay_progress) {
            self.timeline.stop_repeating();
            self.view.focus();
        }
    }

    fn tick(&mut self, controls: Controls) {
        let now = self.timeline.game().options().real_clock.then(jiff::Zoned::now);
        let time_of_day = now.map(|now| now.hour() as u16 * 60 + now.minute() as u16);
        let is_last_replay_tick =
            self.timeline.repeating().is_some_and(|(current_tick, total_ticks)| current_tick + 1 == total_ticks);
        let cues = self.timeline.tick(Input { controls, time_of_day, replies: Vec::new() }, &mut self.saves);
        for cue in cues.iter().filter(|cue| !matches!(cue, Cue::Music(_))) {
            self.play_cue(cue);
        }
        if is_last_replay_tick {
            match self.timeline.take_replay_warning() {
                Some(warning) => self.caption.show_warning(format!("Warning: {warning}.")),
                None => self.caption.show_info("The replay is over. The game is yours from here."),
            }
            // Pausing keeps the replay's last frame visible in the editor.
            self.paused = true;
        }
    }

    /// Plays a cue for the designer, even if the game is muted or paused. Returns false if there is no device.
    pub fn preview_cue(&mut self, cue: &Cue) -> bool {
        self.open_audio_output();
        self.muted = false;
        self.is_previewing_audio = true;
        self.music = self.timeline.game().music().cloned();
        self.play_cue(cue);
        self.audio_output.as_ref().is_some_and(AudioOutput::is_connected)
    }

    fn open_audio_output(&mut self) {
        if self.audio_output.is_none() {
            self.audio_output = Some(AudioOutput::open());
            self.music = None;
        }
    }

    fn play_cue(&mut self, cue: &Cue) {
        if let Some(audio_output) = &mut self.audio_output
            && let Err(error) = audio_output.play(cue)
        {
            eprintln!("warning: {error}");
        }
    }
}

fn build_title_start(seed: Option<u64>, saves: &DesktopSaves) -> Start {
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    Start { options: saves.options().unwrap_or_default(), ..Start::seeded(seed) }
}
