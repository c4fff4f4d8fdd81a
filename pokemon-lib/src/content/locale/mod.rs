//! The engine's player-facing text.

pub mod text;
