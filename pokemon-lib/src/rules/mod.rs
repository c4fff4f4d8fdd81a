//! The game's rules, with no drawing, no input and none of the engine's own text.

pub mod battle;
pub mod creature;
pub mod field;
pub mod progress;
pub mod script;

pub use creature::{Creature, KnownMove, MAX_NAME_LENGTH};
pub use progress::{BOX_SIZE, CreatureLocation, MAX_ITEM_COUNT, MAX_MONEY, Nursery, Position, Progress};
