//! Button and pointer input, and its conversion from host frames to fixed ticks.

pub mod buttons;
pub mod pacer;
