//! Battles. A [`Battle`] is a small `Copy` value, and [`Battle::advance`] resolves a turn without allocating.
//!
//! What happens is told to a [`Sink`]: the battle screen keeps the [`Event`]s to play back, and a simulation passes
//! `()` so that they cost nothing.
//!
//! The dice make a battle's branches hard to predict, and mispredictions are most of its cost. That is why this
//! module often selects or does arithmetic in place of an `if`, and says what to inline. Measure before changing either.

pub mod ai;
mod arena;
mod attack;
mod choice;
mod effects;
mod event;
mod fighter;
mod holdings;
mod legality;
mod modifiers;
mod moment;
pub mod session;
mod state;
mod turn;

pub use choice::{Choice, Options};
pub use event::{Cause, Event, Hindrance, Sink, Source};
pub use fighter::Fighter;
pub use legality::Refusal;
pub use state::{Battle, LONGEST_BATTLE, Need, Outcome, Side, Team};
