//! Runs the game on the page's input events.

use std::{sync::Arc, time::Duration};

use pokemon_lib::{
    Game, Input, Keyboard,
    content::Content,
    engine::{Button, Pacer, Point},
    save::{Options, StoreReply},
};
use serde::Deserialize;
use serde_json::json;

use crate::{audio::WebAudioOutput, page, saves::BrowserSaves};

/// An input event from the page. The `bool` of a key or button is true for a press and false for a release.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PageEvent {
    Key(String, bool),
    Button(Button, bool),
    Text(String),
    Pointer(Option<Point>),
    Blur,
}

/// The running game with its input state, audio output and saves.
pub struct WebHost {
    game: Game,
    pub saves: BrowserSaves,
    /// The store replies to pass to the next tick.
    replies: Vec<StoreReply>,
    pacer: Pacer,
    keyboard: Keyboard,
    pub audio_output: WebAudioOutput,
    muted: bool,
}

impl WebHost {
    pub fn new(content: Arc<Content>, seed: u64) -> Self {
        let saves = BrowserSaves::new(&content.manifest().id);
        Self {
            game: Game::new(content, seed),
            muted: saves.is_muted(),
            saves,
            replies: Vec::new(),
            pacer: Pacer::default(),
            keyboard: Keyboard::default(),
            audio_output: WebAudioOutput::default(),
        }
    }

    pub fn run_frame(&mut self, events: Vec<PageEvent>, elapsed: Duration, time_of_day: u16) {
        for event in events {
            self.handle_event(event);
        }
        let ticks = self.pacer.advance(elapsed);
        if ticks.is_empty() {
            return;
        }
        for controls in ticks {
            let replies = std::mem::take(&mut self.replies);
            let effects = self.game.tick(Input { controls, time_of_day: Some(time_of_day), replies });
            for cue in &effects.cues {
                self.audio_output.play(cue);
            }
            self.saves.pending_requests.extend(effects.requests);
        }
        let game = &self.game;
        let to_gain = |volume: u8| {
            if self.muted { 0.0 } else { f32::from(volume.min(Options::FULL_VOLUME)) / f32::from(Options::FULL_VOLUME) }
        };
        page::draw_pixels(game.screenshot().bitmap());
        page::report_status(&json!({
            "title": game.context().content.manifest().title,
            "heals": game.context().content.manifest().heal_button,
            "volumes": [to_gain(game.options().music_volume), to_gain(game.options().effect_volume)],
            "ime": Keyboard::is_ime_allowed(game),
            "seen": game.observe(),
        }));
    }

    pub fn serve_store(&mut self) {
        self.replies.extend(self.saves.serve_requests());
    }

    pub fn has_unsaved_progress(&self) -> bool {
        self.game.has_unsaved_progress() || self.saves.has_pending_write()
    }

    fn handle_event(&mut self, event: PageEvent) {
        let game = &self.game;
        match event {
            PageEvent::Key(key, is_down) => {
                self.keyboard.set(&mut self.pacer, game, &key, is_down);
                if self.keyboard.take_mute_toggle() {
                    self.muted = !self.muted;
                    if let Err(cause) = self.saves.store_muted(self.muted) {
                        self.replies.push(StoreReply::Failed(None, cause));
                    }
                }
            }
            PageEvent::Button(button, is_down) => self.pacer.set(button, is_down),
            PageEvent::Text(text) if game.read().typing => self.pacer.type_text(&text),
            PageEvent::Text(_) => {}
            PageEvent::Pointer(position) => self.pacer.point(position),
            PageEvent::Blur => self.keyboard.release_all(&mut self.pacer),
        }
    }
}
