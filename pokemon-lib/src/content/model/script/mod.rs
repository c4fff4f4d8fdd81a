//! Scripts: commands, their classification, and conditions.

pub(super) mod command;
pub(super) mod command_class;
pub(super) mod condition;
