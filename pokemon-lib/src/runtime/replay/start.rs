//! The initial state of a run.

use std::sync::Arc;

use crate::{
    content::{Content, model::OpponentSpec},
    rules::Progress,
    runtime::game::Game,
    save::Options,
};

/// Everything that is needed to create a game, except its content.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The seed of the game's random source.
    pub seed: u64,
    /// The player's options.
    pub options: Options,
    /// The progress to load. If it is `None`, the run starts on the title screen.
    pub progress: Option<Progress>,
    /// The opponent in a battle that starts immediately. It is ignored if `progress` is `None`.
    pub opponent: Option<OpponentSpec>,
}

impl Start {
    /// Starts on the title screen, with `seed` and the default options.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Creates the game in its state before the first tick.
    pub fn create_game(&self, content: Arc<Content>) -> Game {
        let mut game = Game::new(content, self.seed);
        game.set_options(self.options.clone());
        if let Some(progress) = &self.progress {
            game.load(progress.clone());
            if let Some(opponent) = &self.opponent {
                game.start_battle(opponent.clone());
            }
        }
        game
    }
}
