//! Keyboard and gamepad input, and the app's shortcuts.

pub(crate) mod gamepad;
pub(crate) mod key_events;
pub(crate) mod shortcuts;
