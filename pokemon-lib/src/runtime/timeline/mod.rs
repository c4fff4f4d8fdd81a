//! A game with a history, for rewinding, recording replays and playing them back.

mod snapshot_buffer;

use std::{iter::Peekable, sync::Arc};

use super::{
    game::{Game, Input},
    replay::{ExternalChange, ProgressPatch, Replay, ReplayEvent, ReplayEvents, ReplayTooLong, ReplayWarning, Start},
};
use crate::{
    content::{Content, model::OpponentSpec},
    engine::{RandomSource, audio::Cue},
    rules::Progress,
    save::{MemorySaves, SaveStore, StoreReply, StoreRequest},
};
use snapshot_buffer::SnapshotBuffer;

/// Runs a [`Game`] as a [`Session`](crate::Session) does, and retains its last ten minutes. The game is modified only
/// through the timeline, so every input and change is recorded.
pub struct Timeline {
    game: Game,
    content: Arc<Content>,
    now: u64,
    snapshots: SnapshotBuffer,
    pending_replies: Vec<StoreReply>,
    /// Whether the game's slot listing may differ from the store's, after a rewind or a replay.
    are_slots_stale: bool,
    playback: Option<ReplayPlayback>,
    replay_warning: Option<ReplayWarning>,
}

/// The state of a replay that is being played back.
struct ReplayPlayback {
    replay: Replay,
    start_tick: u64,
    events: Peekable<ReplayEvents>,
    /// A temporary store, so that playback does not read or write the host's saves.
    saves: MemorySaves,
}

impl Timeline {
    /// Creates a timeline at tick 0, with a game created from `content` and `start`.
    pub fn new(content: Arc<Content>, start: Start) -> Self {
        let game = start.create_game(content.clone());
        let snapshots = SnapshotBuffer::new(ExternalChange::NewRun(start.into()), &game);
        Self {
            game,
            content,
            now: 0,
            snapshots,
            pending_replies: Vec::new(),
            are_slots_stale: false,
            playback: None,
            replay_warning: None,
        }
    }

    /// The game at the tick [`now`](Self::now).
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The newest content. A rewound game may still be using an older version.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The current tick, counted across all runs since the timeline was created.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The range of ticks that [`seek`](Self::seek) can reach.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        self.snapshots.get_first_tick()..=self.snapshots.get_end_tick()
    }

    /// Whether there are recorded ticks after the current one. The next tick or change discards them.
    pub fn is_rewound(&self) -> bool {
        self.now < self.snapshots.get_end_tick()
    }

    /// Restores the game to its state at `tick`, with the content that it had then. No cues are emitted and no saves
    /// are written.
    ///
    /// After many edits, some snapshots are evicted to stay within the memory budget. Seeking a tick in an evicted
    /// range restores the next retained tick.
    pub fn seek(&mut self, tick: u64) {
        (self.now, self.game) = self.snapshots.restore_game(tick);
    }

    /// Seeks the last retained tick before the current one, if there is one.
    pub fn step_back(&mut self) {
        if let Some(tick) = self.snapshots.find_previous_tick(self.now) {
            self.seek(tick);
        }
    }

    /// Advances the game by one tick, and returns the audio cues to play. During replay playback, the replay's input
    /// replaces `input`, and `store` is not used.
    pub fn tick(&mut self, input: impl Into<Input>, store: &mut impl SaveStore) -> Vec<Cue> {
        self.take_control();
        let mut input = input.into();
        let mut replies = std::mem::take(&mut self.pending_replies);
        if let Some(ReplayPlayback { replay, events, .. }) = &mut self.playback {
            input = if let Some(ReplayEvent::Tick(input)) = events.next() { input } else { Input::default() };
            replies.retain(|_| !replay.is_recorded());
        } else if std::mem::take(&mut self.are_slots_stale) {
            replies.extend(store.serve(&[StoreRequest::List]));
        }
        input.replies.append(&mut replies);
        // The input is recorded before it runs, so that a replay includes a tick that panics.
        self.snapshots.add_tick(input.clone(), &self.game);
        self.now += 1;
        let effects = self.game.tick(input);
        self.pending_replies = match &mut self.playback {
            Some(playback) => playback.saves.serve(&effects.requests),
            None => store.serve(&effects.requests),
        };
        self.advance_playback();
        effects.cues
    }

    /// Starts a new run and a new recording from `start`. Earlier ticks can still be sought.
    pub fn begin(&mut self, start: Start) {
        self.discard_future();
        self.game = start.create_game(self.content.clone());
        self.playback = None;
        self.pending_replies = Vec::new();
        self.are_slots_stale = false;
        self.record_change(ExternalChange::NewRun(start.into()));
    }

    /// Starts a new run on the field, at the position in `progress`. If `opponent` is given, the run starts with a
    /// battle against it.
    pub fn load(&mut self, progress: Progress, opponent: Option<OpponentSpec>) {
        let seed = u64::from(self.game.context().random.clone().roll("seed", u32::MAX));
        self.begin(Start { seed, options: self.game.options().clone(), progress: Some(progress), opponent });
    }

    /// Calls [`Game::set_content`] and records the change. Does nothing if `content` is already the newest content.
    #[doc(hidden)]
    pub fn set_content(&mut self, content: Arc<Content>) {
        if !Arc::ptr_eq(&content, &self.content) {
            self.content = content;
            self.take_control();
        }
    }

    /// Calls [`Game::set_progress`] and records the change.
    pub fn set_progress(&mut self, progress: Progress) {
        self.take_control();
        let patch = ProgressPatch::from_difference(&self.game.progress(), &progress);
        self.game.set_progress(progress);
        self.record_change(patch.into());
    }

    /// Returns the replay text of the current run, from its start to the current tick.
    pub fn replay(&self) -> Result<String, ReplayTooLong> {
        self.snapshots.create_replay_writer(self.now).finish(self.game.content(), Some(&self.game))
    }

    /// Whether the pack was edited during the current run, in which case its replay may diverge.
    pub fn is_edited(&self) -> bool {
        self.snapshots.create_replay_writer(self.now).is_edited()
    }

    /// As [`replay`](Self::replay), but without the final fingerprint, for a game that may have panicked during a tick.
    pub fn replay_after_panic(&self) -> Result<String, ReplayTooLong> {
        self.snapshots.create_replay_writer(self.now).finish(self.game.content(), None)
    }

    /// Starts a new run that plays back `replay` in the following ticks. When it ends, the host's input applies again.
    pub fn repeat(&mut self, replay: Replay) {
        self.begin(replay.start.clone());
        let events = replay.iter_events().peekable();
        self.playback = Some(ReplayPlayback { replay, start_tick: self.now, events, saves: MemorySaves::default() });
        self.replay_warning = None;
        self.advance_playback();
    }

    /// During replay playback, returns the number of ticks played and the replay's total.
    pub fn repeating(&self) -> Option<(u64, u64)> {
        self.playback
            .as_ref()
            .and_then(|playback| Some((self.now.checked_sub(playback.start_tick)?, playback.replay.ticks())))
    }

    /// Stops replay playback at the current tick.
    pub fn stop_repeating(&mut self) {
        self.are_slots_stale |= self.playback.take().is_some();
    }

    /// Takes the warning, if any, from verifying the final state of the replay that has just ended.
    pub fn take_replay_warning(&mut self) -> Option<ReplayWarning> {
        self.replay_warning.take()
    }

    /// Discards the ticks after the current one, and applies the newest content to the game. Every tick and change does
    /// this first.
    pub fn take_control(&mut self) {
        self.discard_future();
        if !Arc::ptr_eq(self.game.content(), &self.content) {
            self.game.set_content(self.content.clone());
            self.record_change(ExternalChange::ContentEdit);
        }
    }

    fn discard_future(&mut self) {
        if !self.is_rewound() {
            return;
        }
        // The game may be waiting for the result of a save.
        self.pending_replies = self.snapshots.truncate_at(self.now).map(|next| next.replies).unwrap_or_default();
        self.are_slots_stale = true;
        self.playback.take_if(|playback| self.now < playback.start_tick);
        if let Some(ReplayPlayback { replay, start_tick, events, .. }) = &mut self.playback {
            *events = replay.iter_events().peekable();
            let mut remaining_ticks = self.now - *start_tick;
            while let Some(event) =
                events.next_if(|event| remaining_ticks > 0 || matches!(event, ReplayEvent::Progress(_)))
            {
                remaining_ticks -= u64::from(matches!(event, ReplayEvent::Tick(_)));
            }
        }
    }

    fn record_change(&mut self, change: ExternalChange) {
        self.snapshots.add_change(change, &self.game);
        self.now = self.snapshots.get_end_tick();
    }

    /// Applies the replay's progress changes that precede its next tick, and ends playback if no ticks remain.
    fn advance_playback(&mut self) {
        while let Some(playback) = &mut self.playback {
            if let Some(ReplayEvent::Progress(patch)) =
                playback.events.next_if(|event| matches!(event, ReplayEvent::Progress(_)))
            {
                if let Ok(progress) = patch.apply(&self.game.progress()) {
                    self.set_progress(progress);
                }
            } else if playback.events.peek().is_none() {
                self.replay_warning = playback.replay.check_final_state(&self.game);
                self.stop_repeating();
            } else {
                break;
            }
        }
    }
}
