//! Pack analysis: lints, the soft-lock proof, battle simulation and automated play.

pub mod bot;
pub mod lints;
pub mod proof;
#[doc(hidden)]
pub mod simulation;
