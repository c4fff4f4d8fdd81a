//! The map tools: pointer handling, object placement and the clipboard.

pub(super) mod clipboard;
pub(super) mod passability;
pub(super) mod placement;
pub(super) mod pointer;
