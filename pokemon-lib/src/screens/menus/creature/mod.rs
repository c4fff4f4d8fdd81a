//! The screens that list, inspect and change the player's creatures.

pub(crate) mod evolution;
pub(crate) mod learn_move;
pub(crate) mod level_up;
pub(crate) mod nursery;
pub(crate) mod party;
pub(crate) mod storage;
pub(crate) mod summary;
