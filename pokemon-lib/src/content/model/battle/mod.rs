//! The documents that battles use: moves, types, and the rules of abilities and held items.

pub(super) mod circumstance;
pub(super) mod cues;
pub(super) mod effect;
pub(super) mod moves;
pub(super) mod rule;
pub(super) mod types;
