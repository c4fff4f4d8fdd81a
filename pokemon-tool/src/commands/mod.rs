//! A module for each subcommand.

pub(crate) mod bake;
pub(crate) mod map;
pub(crate) mod migrate;
pub(crate) mod new;
pub(crate) mod play;
pub(crate) mod playtest;
pub(crate) mod rename;
pub(crate) mod save;
pub(crate) mod simulate;
pub(crate) mod sound;
pub(crate) mod validate;
