//! The data that panels read and the actions that they queue: the workspace, the panel context and playtest state.

pub(super) mod action;
pub(super) mod panel_context;
pub(super) mod playtest;
pub(super) mod proof_results;
pub(super) mod recent_packs;
pub(super) mod workspace;
