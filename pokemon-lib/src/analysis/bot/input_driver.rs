//! The bot's only access to the game: it sends button input and observes the result.

use std::sync::Arc;

use crate::{
    content::{Content, Text, TrainerId, model::OpponentSpec},
    engine::{Button, Buttons, Canvas, TICKS_PER_SECOND, stack::Reading},
    rules::{
        Progress,
        field::{FieldScene, WorldView},
    },
    runtime::{
        game::Game,
        replay::{MAX_REPLAY_TICKS, Start},
        session::Session,
        timeline::Timeline,
    },
    save::MemorySaves,
};

/// The time limit for reaching a new story state: about seven hours of play.
const TIMEOUT_TICKS: u64 = 1_500_000;
/// The limit on button presses when navigating a menu, for each entry that the menu has.
const MAX_PRESSES_PER_ENTRY: usize = 60;
/// The pace of a human player: four presses a second, 200 words a minute, and three seconds for a decision.
const PRESS_TICKS: u32 = TICKS_PER_SECOND / 4;
const WORD_TICKS: u32 = TICKS_PER_SECOND * 60 / 200;
const DECISION_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// The reason that the bot cannot continue.
pub struct BotError(pub String);

pub type BotResult<T = ()> = Result<T, BotError>;

/// All that the bot may read beyond [`Game::observe`]: what a player with a strategy guide would know. It excludes the
/// random source and the opponent's creatures.
#[derive(Clone, Copy)]
pub struct BotKnowledge<'a> {
    pub content: &'a Content,
    /// The player's own creatures, bag and story progress.
    pub progress: &'a Progress,
    /// The NPCs near the player.
    pub scene: &'a FieldScene,
}

impl<'a> BotKnowledge<'a> {
    pub fn get_world_view(self) -> WorldView<'a> {
        WorldView::new(self.content, self.progress)
    }
}

pub struct InputDriver {
    session: Session,
    /// Whether to play at a person's pace.
    pub uses_human_pace: bool,
    seed: u64,
    /// The buttons held so far, run-length encoded with their tick counts.
    input_log: Vec<(Buttons, u32)>,
    pub ticks: u64,
    deadline: u64,
}

impl InputDriver {
    pub fn new(content: &Arc<Content>, seed: u64, uses_human_pace: bool) -> Self {
        Self {
            session: Session::in_memory(Game::new(content.clone(), seed)),
            uses_human_pace,
            seed,
            input_log: Vec::new(),
            ticks: 0,
            deadline: TIMEOUT_TICKS,
        }
    }

    pub fn get_knowledge(&self) -> BotKnowledge<'_> {
        let cx = self.session.game.context();
        BotKnowledge { content: &cx.content, progress: &cx.progress, scene: &cx.scene }
    }

    /// Returns the opposing trainer in the current battle, or `None` in a wild encounter.
    pub fn get_opponent_trainer(&self) -> Option<TrainerId> {
        if let Some(OpponentSpec::Trainer(trainer)) = &self.session.game.context().opponent {
            Some(trainer.id())
        } else {
            None
        }
    }

    pub fn progress(&self) -> &Progress {
        self.get_knowledge().progress
    }

    /// The names of the screens, bottom to top, and what the top one shows.
    pub fn observe(&self) -> (Vec<&'static str>, Reading) {
        let view = self.session.game.observe();
        (view.screens, view.reading)
    }

    pub fn is_top_screen(&self, screen: &str) -> bool {
        self.observe().0.last() == Some(&screen)
    }

    pub fn reset_timeout(&mut self) {
        self.deadline = MAX_REPLAY_TICKS.min(self.ticks + TIMEOUT_TICKS);
    }

    /// Plays one tick with `buttons` held. Fails if `deadline` has been reached.
    pub fn hold_buttons(&mut self, buttons: impl Into<Buttons>) -> BotResult {
        if self.ticks >= self.deadline {
            return Err(BotError(format!("timed out at tick {} with no story progress", self.ticks)));
        }
        let buttons = buttons.into();
        match self.input_log.last_mut() {
            Some((held, ticks)) if *held == buttons => *ticks += 1,
            _ => self.input_log.push((buttons, 1)),
        }
        self.ticks += 1;
        self.session.tick(buttons);
        Ok(())
    }

    pub fn wait_ticks(&mut self, ticks: u32) -> BotResult {
        (0..ticks).try_for_each(|_| self.hold_buttons(Buttons::NONE))
    }

    pub fn tap_button(&mut self, button: Button) -> BotResult {
        self.hold_buttons(button)?;
        self.wait_ticks(if self.uses_human_pace { PRESS_TICKS - 1 } else { 1 })
    }

    pub fn wait_for_reading(&mut self, word_count: u32) -> BotResult {
        self.wait_ticks(if self.uses_human_pace { word_count * WORD_TICKS } else { 0 })
    }

    pub fn wait_for_decision(&mut self) -> BotResult {
        self.wait_ticks(if self.uses_human_pace { DECISION_TICKS } else { 0 })
    }

    /// Moves the cursor of a list, or of a two-column grid, to `index` and confirms. Returns whether it succeeded.
    pub fn choose_index(&mut self, index: usize) -> BotResult<bool> {
        let mut expected = None;
        let mut is_grid = false;
        let next_button = |cursor: usize| {
            let (button, next) = if cursor < index { (Button::Down, cursor + 1) } else { (Button::Up, cursor - 1) };
            is_grid |= expected.replace(next).is_some_and(|expected| expected != cursor);
            if is_grid && cursor / 2 == index / 2 { Button::Right } else { button }
        };
        self.navigate_to_entry(index, next_button)
    }

    /// Presses the button that `next_button` returns for the cursor's index until the cursor is at `index`, then
    /// confirms. Returns whether it succeeded.
    pub fn navigate_to_entry(&mut self, index: usize, mut next_button: impl FnMut(usize) -> Button) -> BotResult<bool> {
        let entry_count = self.session.game.read().menu.len();
        for _ in 0..if index < entry_count { MAX_PRESSES_PER_ENTRY * entry_count } else { 0 } {
            match self.session.game.read().cursor {
                Some(cursor) if cursor == index => return self.tap_button(Button::Confirm).map(|()| true),
                Some(cursor) => self.tap_button(next_button(cursor))?,
                None => break,
            }
        }
        Ok(false)
    }

    pub fn choose_label(&mut self, label: &str) -> BotResult<bool> {
        let index = self.session.game.read().menu.iter().position(|entry| entry == label);
        index.map_or(Ok(false), |index| self.choose_index(index))
    }

    /// Chooses the entry labelled with the pack's string for `text`.
    pub fn choose_text(&mut self, text: Text) -> BotResult<bool> {
        let label = self.get_knowledge().content.get_text(text).to_owned();
        self.choose_label(&label)
    }

    pub fn take_screenshot(&self) -> Canvas {
        self.session.screenshot()
    }

    /// Returns the run so far as replay text. Few runs need it, so it is recorded on demand by replaying `input_log`.
    pub fn build_replay(&self) -> String {
        let mut timeline = Timeline::new(self.session.game.content().clone(), Start::seeded(self.seed));
        let mut saves = MemorySaves::default();
        for &(held, ticks) in &self.input_log {
            for _ in 0..ticks {
                let _ = timeline.tick(held, &mut saves);
            }
        }
        timeline.replay().unwrap_or_else(|error| format!("# {error}\n"))
    }
}
