//! A parsed replay: its initial state, its events, and the checks that playback matches the recording.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{progress_patch::ProgressPatch, start::Start};
use crate::{
    content::{Content, syntax::is_default},
    engine::{Buttons, Point, TICKS_PER_SECOND},
    runtime::game::{Game, Input},
    save::{Slot, SlotStatus, StoreReply},
};

/// The replay format version that is written and accepted.
pub(super) const REPLAY_FORMAT_VERSION: u32 = 1;
/// The maximum length of a replay, which is about four days of play.
pub const MAX_REPLAY_TICKS: u64 = 20_000_000;

/// A recorded or hand-written run. [`Timeline::repeat`](crate::Timeline::repeat) plays it back.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The initial state of the run.
    pub start: Start,
    /// Whether the replay was recorded. It then includes the store's replies, and needs no store.
    pub(super) is_recorded: bool,
    /// The id of the pack in which the replay was recorded.
    pub(super) pack_id: Option<String>,
    /// The fingerprint of that pack's content.
    pub(super) content_fingerprint: Option<u64>,
    /// The tick at which that pack was first edited.
    pub(super) first_edit_tick: Option<u64>,
    /// The fingerprint of the game at the end.
    pub(super) final_fingerprint: Option<u64>,
    pub(super) ticks: u64,
    pub(super) steps: Arc<Vec<ReplayStep>>,
}

/// One instruction of a replay. A replay can have millions, so large payloads are boxed.
#[derive(Debug)]
pub(super) enum ReplayStep {
    Hold(Buttons, u32),
    Pointer(Option<Point>),
    Clock(Option<u16>),
    Text(Box<str>),
    Key(Box<str>),
    Reply(Box<StoreReply>),
    Progress(Box<ProgressPatch>),
}

/// A slot listing, with `None` for each slot that is unchanged since the previous listing.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SlotListingDelta {
    pub states: [Option<SlotStatus>; 4],
    pub newest: Option<Slot>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_displaced_autosaves: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub can_transfer_files: bool,
}

impl Replay {
    /// The duration in ticks.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The input for each tick, in order.
    pub fn inputs(&self) -> impl Iterator<Item = Input> + use<> {
        self.iter_events().filter_map(|event| if let ReplayEvent::Tick(input) = event { Some(input) } else { None })
    }

    /// Returns a warning if `content` is not the content in which the replay was recorded.
    pub fn check_content(&self, content: &Content) -> Option<ReplayWarning> {
        match (&self.pack_id, self.content_fingerprint) {
            (Some(pack_id), _) if *pack_id != content.manifest().id => Some(ReplayWarning::OtherPack(pack_id.clone())),
            (_, Some(recorded)) if recorded != content.compute_fingerprint() => Some(ReplayWarning::ContentChanged),
            _ => None,
        }
    }

    /// Returns a warning if `game`, which has played the whole replay, does not match the recorded final state. If no
    /// final state was recorded, warns only if the pack was edited during the recording.
    pub fn check_final_state(&self, game: &Game) -> Option<ReplayWarning> {
        match self.final_fingerprint {
            Some(expected) => (expected != game.fingerprint())
                .then_some(ReplayWarning::Diverged { first_edit_tick: self.first_edit_tick }),
            None => self.first_edit_tick.map(ReplayWarning::Edited),
        }
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.is_recorded
    }

    pub(crate) fn iter_events(&self) -> ReplayEvents {
        ReplayEvents { steps: self.steps.clone(), step_index: 0, elapsed_step_ticks: 0, next_input: Input::default() }
    }
}

/// A reason why playback may differ from the recorded run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplayWarning {
    /// The replay was recorded in the pack with this id, which is not the current pack.
    OtherPack(String),
    /// The pack's content has changed since the recording.
    ContentChanged,
    /// The pack was edited at this tick of the recording, and the replay has no final fingerprint to verify.
    Edited(u64),
    /// The final state of the game does not match the recorded fingerprint.
    Diverged {
        /// The tick at which the pack was first edited during the recording, if it was.
        first_edit_tick: Option<u64>,
    },
}

impl fmt::Display for ReplayWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OtherPack(pack_id) => write!(formatter, "the replay was recorded in another pack, `{pack_id}`"),
            Self::ContentChanged => write!(formatter, "the pack has changed since the replay was recorded"),
            Self::Edited(tick) => write!(formatter, "the pack was edited {} into the recording", format_ticks(*tick)),
            Self::Diverged { first_edit_tick } => {
                write!(formatter, "the replay did not end as it was recorded")?;
                if let Some(tick) = *first_edit_tick {
                    write!(formatter, "; {}", Self::Edited(tick))?;
                }
                Ok(())
            }
        }
    }
}

/// Formats a duration in `ticks` as `minutes:seconds`.
pub fn format_ticks(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// One tick of input, or an external change between two ticks.
pub(crate) enum ReplayEvent {
    Tick(Input),
    /// An external change to the progress.
    Progress(ProgressPatch),
}

/// An iterator over a replay's events.
pub(crate) struct ReplayEvents {
    steps: Arc<Vec<ReplayStep>>,
    step_index: usize,
    /// The number of ticks of the current step that have been produced.
    elapsed_step_ticks: u32,
    next_input: Input,
}

impl Iterator for ReplayEvents {
    type Item = ReplayEvent;

    fn next(&mut self) -> Option<ReplayEvent> {
        loop {
            let next_input = &mut self.next_input;
            match self.steps.get(self.step_index)? {
                &ReplayStep::Hold(held, ticks) if self.elapsed_step_ticks < ticks => {
                    let mut input = std::mem::take(next_input);
                    next_input.controls.pointer = input.controls.pointer;
                    next_input.time_of_day = input.time_of_day;
                    input.controls.held = held;
                    self.elapsed_step_ticks += 1;
                    return Some(ReplayEvent::Tick(input));
                }
                ReplayStep::Hold(..) => self.elapsed_step_ticks = 0,
                ReplayStep::Pointer(pointer) => next_input.controls.pointer = *pointer,
                ReplayStep::Clock(minutes) => next_input.time_of_day = *minutes,
                ReplayStep::Text(text) => next_input.controls.typed.push_str(text),
                ReplayStep::Key(key) => next_input.controls.key = Some(key.to_string()),
                ReplayStep::Reply(reply) => next_input.replies.push(StoreReply::clone(reply)),
                ReplayStep::Progress(patch) => {
                    self.step_index += 1;
                    return Some(ReplayEvent::Progress(ProgressPatch::clone(patch)));
                }
            }
            self.step_index += 1;
        }
    }
}
