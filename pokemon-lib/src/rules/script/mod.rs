//! The script interpreter, and the state operations that it applies.

pub mod runner;
pub mod state_op;
