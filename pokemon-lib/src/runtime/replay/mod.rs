//! The replay format: a run as text, with one step per line. Hand-written input uses these steps:
//!
//! ```text
//! tap confirm       # down for one tick, up for one
//! wait 120          # ticks
//! hold down+run 32
//! click 192 170     # at a point of the virtual screen
//! type Wren
//! ```
//!
//! A recording from a [`Timeline`](crate::Timeline) also has a header, further kinds of step, and an `end` line with
//! the tick count and the fingerprint of the final state.

mod model;
mod parser;
mod progress_patch;
mod start;
mod writer;

pub use model::{MAX_REPLAY_TICKS, Replay, ReplayWarning, format_ticks};
pub(crate) use model::{ReplayEvent, ReplayEvents};
pub(crate) use progress_patch::ProgressPatch;
pub use start::Start;
pub use writer::ReplayTooLong;
pub(crate) use writer::{ExternalChange, ReplayWriter};
