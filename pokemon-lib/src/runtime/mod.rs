//! The game and the types that a host runs it with: sessions, keyboard input, rewinding and replays.

pub(crate) mod game;
pub(crate) mod keyboard;
pub mod replay;
pub(crate) mod session;
pub(crate) mod timeline;
