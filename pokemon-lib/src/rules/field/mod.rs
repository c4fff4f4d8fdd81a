//! The field: movement, NPCs, and the scripts that tiles and objects start.

mod events;
mod scene;
mod world_view;

pub use events::{
    ArrivalEvent, create_trainer_challenge, find_arrival_event, find_trigger, interact_with_object,
    iter_reachable_tiles, roll_encounter,
};
pub use scene::{FieldScene, Npc, StepAnimation, WALK_TICKS};
pub use world_view::{MapTile, TileStep, WorldView};
