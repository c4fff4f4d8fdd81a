//! Map editing: one map on a canvas, or the arrangement of all maps on the world page.

mod camera;
mod controls;
mod map_editor;
mod render;
mod state;
mod tools;
mod world_editor;

pub use controls::palette::show_tile_sheet;
pub use map_editor::MapEditor;
pub use tools::passability::PassabilityBrush;
pub use world_editor::WorldEditor;
