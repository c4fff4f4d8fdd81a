//! A game together with its save store.

use super::game::{Game, Input};
use crate::{
    engine::{Button, Buttons, Canvas, audio::Cue},
    save::{MemorySaves, SaveStore, StoreReply},
};

/// Runs a [`Game`], passes its requests to a [`SaveStore`], and returns the replies in the next tick's input.
#[derive(Clone, Debug)]
pub struct Session<S = MemorySaves> {
    /// The game. Tick it through the session, so that its store requests are served.
    pub game: Game,
    /// The store for the save slots and the options.
    pub store: S,
    pending_replies: Vec<StoreReply>,
}

impl Session {
    /// Creates a session whose saves are held in memory and dropped with it.
    pub fn in_memory(game: Game) -> Self {
        Self::new(game, MemorySaves::default())
    }
}

impl<S: SaveStore> Session<S> {
    /// Creates a session that saves to `store`.
    pub fn new(game: Game, store: S) -> Self {
        Self { game, store, pending_replies: Vec::new() }
    }

    /// Advances the game by one tick, and returns the audio cues to play.
    pub fn tick(&mut self, input: impl Into<Input>) -> Vec<Cue> {
        let mut input = input.into();
        input.replies.append(&mut self.pending_replies);
        let effects = self.game.tick(input);
        self.pending_replies = self.store.serve(&effects.requests);
        effects.cues
    }

    /// Runs `ticks` ticks with `buttons` held, and discards the audio cues.
    pub fn hold(&mut self, buttons: impl Into<Buttons>, ticks: u32) {
        let buttons = buttons.into();
        for _ in 0..ticks {
            self.tick(buttons);
        }
    }

    /// Runs `ticks` ticks with no button held, and discards the audio cues.
    pub fn wait(&mut self, ticks: u32) {
        self.hold(Buttons::NONE, ticks);
    }

    /// Runs one tick with `button` held and one with it released.
    pub fn tap(&mut self, button: Button) {
        self.hold(button, 1);
        self.wait(1);
    }

    /// Draws the current screen into a new canvas.
    pub fn screenshot(&self) -> Canvas {
        self.game.screenshot()
    }
}
