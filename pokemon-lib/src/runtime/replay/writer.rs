//! Records a run as replay text.

use std::{
    fmt::{Display, Write},
    sync::Arc,
};

use serde::Serialize;

use super::{
    model::{MAX_REPLAY_TICKS, REPLAY_FORMAT_VERSION, SlotListingDelta},
    progress_patch::ProgressPatch,
    start::Start,
};
use crate::{
    content::Content,
    engine::{Button, Buttons, Controls, Point},
    runtime::game::{Game, Input},
    save::{SaveFile, SaveListing, StoreReply},
};

/// The maximum size of the steps. With the header, a replay stays within the size limit for text files.
const MAX_REPLAY_BYTES: usize = 60 << 20;

/// An external change to a game, between two ticks.
#[derive(Clone)]
pub(crate) enum ExternalChange {
    /// The start of a new run, which is independent of the earlier history.
    NewRun(Arc<Start>),
    /// A [`ProgressPatch`] serialised as JSON, which uses a tenth of the memory.
    Progress(Box<str>),
    /// An edit to the pack. A replay records only the tick at which it happened.
    ContentEdit,
}

impl From<ProgressPatch> for ExternalChange {
    fn from(patch: ProgressPatch) -> Self {
        Self::Progress(to_json(&patch).into())
    }
}

/// The error for a run that exceeds a replay's size or tick limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run is past a replay's limit of {} MiB or {MAX_REPLAY_TICKS} ticks", MAX_REPLAY_BYTES >> 20)]
pub struct ReplayTooLong;

/// Accumulates the replay text of the most recent run.
#[derive(Clone, Default)]
pub(crate) struct ReplayWriter {
    start: Arc<Start>,
    step_text: String,
    ticks: u64,
    /// The held buttons and their tick count. The step is not written yet, because the next tick may extend it.
    pending_hold: (Buttons, u32),
    pointer: Option<Point>,
    time_of_day: Option<u16>,
    slots: SaveListing,
    is_edited: bool,
}

impl ReplayWriter {
    pub fn record_change(&mut self, change: &ExternalChange) {
        match change {
            ExternalChange::NewRun(start) => *self = Self { start: start.clone(), ..Self::default() },
            ExternalChange::Progress(patch) => self.write_step("progress", patch),
            ExternalChange::ContentEdit if self.is_edited => {}
            ExternalChange::ContentEdit => {
                self.is_edited = true;
                self.write_step("edited", "");
            }
        }
    }

    pub fn record_tick(&mut self, Input { controls, time_of_day, replies }: &Input) {
        let Controls { held, pointer, typed, key } = controls;
        if std::mem::replace(&mut self.pointer, *pointer) != *pointer {
            self.write_step(
                "pointer",
                pointer.map_or("off".into(), |position| format!("{} {}", position.x, position.y)),
            );
        }
        if std::mem::replace(&mut self.time_of_day, *time_of_day) != *time_of_day {
            self.write_step("clock", time_of_day.map_or("off".into(), |minutes| minutes.to_string()));
        }
        if !typed.is_empty() {
            self.write_step("text", to_json(typed));
        }
        if let Some(key) = key {
            self.write_step("key", to_json(key));
        }
        for reply in replies {
            self.record_reply(reply);
        }
        if self.pending_hold.0 != *held {
            self.flush_pending_hold();
        }
        self.pending_hold = (*held, self.pending_hold.1.saturating_add(1));
        self.ticks += 1;
    }

    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Returns the complete replay text. If the final `game` is given, its fingerprint is included so that playback can
    /// be verified.
    pub fn finish(mut self, content: &Content, game: Option<&Game>) -> Result<String, ReplayTooLong> {
        let hash = game.map_or_else(String::new, |game| format!(" {:016x}", game.fingerprint()));
        self.write_step("end", format!("{}{hash}", self.ticks));
        if self.is_too_long() {
            return Err(ReplayTooLong);
        }
        let Start { seed, options, progress, opponent } = &*self.start;
        let pack_id = &content.manifest().id;
        let mut text = String::new();
        write_line(&mut text, "replay", REPLAY_FORMAT_VERSION);
        write_line(&mut text, "pack", to_json(pack_id));
        write_line(&mut text, "content", format_args!("{:016x}", content.compute_fingerprint()));
        write_line(&mut text, "seed", seed);
        write_line(&mut text, "options", to_json(options));
        if let Some(progress) = progress {
            write_line(&mut text, "save", to_json(&SaveFile::new(pack_id, progress.clone())));
            if let Some(opponent) = opponent {
                write_line(&mut text, "fight", to_json(opponent));
            }
        }
        Ok(text + "\n" + &self.step_text)
    }

    fn record_reply(&mut self, reply: &StoreReply) {
        let StoreReply::Slots(slots) = reply else { return self.write_step("reply", to_json(reply)) };
        let previous_slots = std::mem::replace(&mut self.slots, slots.clone());
        let states = std::array::from_fn(|index| {
            Some(slots.states[index].clone()).filter(|state| *state != previous_slots.states[index])
        });
        let SaveListing { newest, keeps_displaced_autosaves, can_transfer_files, .. } = *slots;
        self.write_step(
            "slots",
            to_json(&SlotListingDelta { states, newest, keeps_displaced_autosaves, can_transfer_files }),
        );
    }

    fn is_too_long(&self) -> bool {
        self.step_text.len() > MAX_REPLAY_BYTES || self.ticks > MAX_REPLAY_TICKS
    }

    fn write_step(&mut self, keyword: &str, arguments: impl Display) {
        self.flush_pending_hold();
        if !self.is_too_long() {
            write_line(&mut self.step_text, keyword, arguments);
        }
    }

    fn flush_pending_hold(&mut self) {
        match std::mem::take(&mut self.pending_hold) {
            (_, 0) => {}
            (Buttons::NONE, ticks) => self.write_step("wait", ticks),
            (held, ticks) => {
                let held_buttons =
                    Button::KEYED.into_iter().chain([Button::Click]).filter(|&button| held.contains(button));
                let names: Vec<_> = held_buttons.map(|button| format!("{button:?}").to_lowercase()).collect();
                self.write_step("hold", format_args!("{} {ticks}", names.join("+")));
            }
        }
    }
}

fn write_line(text: &mut String, keyword: &str, arguments: impl Display) {
    // Writing to a string cannot fail.
    let _ = write!(text, "{keyword} {arguments}");
    text.truncate(text.trim_end().len());
    text.push('\n');
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("replay values serialise to JSON")
}
