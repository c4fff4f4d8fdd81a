//! The arcade minigame, in which the player flaps through gaps between obstacles. It depends only on
//! [`engine`](crate::engine), and it has its own state stack.

mod context;
mod flight;
mod states;

pub use context::ArcadeAssets;
use context::{ArcadeContext, ArcadeRoute, ArcadeStage};
pub use flight::Flight;

use crate::engine::{
    Painter, Presses,
    audio::Cue,
    stack::{Reading, StateStack},
};

/// The minigame: its state stack and the context that the states share.
#[derive(Clone)]
pub struct Arcade {
    stack: StateStack<ArcadeStage>,
    context: ArcadeContext,
}

impl Arcade {
    pub fn new(assets: ArcadeAssets, high_score: u32, seed: u64) -> Self {
        let mut context = ArcadeContext::new(assets, high_score, seed);
        Self { stack: StateStack::new(states::create_state, ArcadeRoute::Title, &mut context), context }
    }

    /// Advances one tick, and returns the sound cues that it produced.
    pub fn tick(&mut self, presses: &Presses) -> Vec<Cue> {
        self.stack.update(&mut self.context, presses);
        std::mem::take(&mut self.context.cues)
    }

    pub fn draw(&self, painter: &mut dyn Painter) {
        self.context.draw(painter);
        self.stack.draw(&self.context, painter);
    }

    pub fn read_top_state(&self) -> Reading {
        self.stack.states().next_back().map(|state| state.read(&self.context)).unwrap_or_default()
    }

    pub fn high_score(&self) -> u32 {
        self.context.high_score
    }

    pub fn has_quit(&self) -> bool {
        self.context.has_quit
    }
}
