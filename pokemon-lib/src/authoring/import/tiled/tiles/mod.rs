//! Conversion of tile layers, tilesets, terrain and passability between Tiled and a pack.

pub(super) mod flat_layer;
pub(super) mod layer_merge;
pub(super) mod layer_stack;
pub(super) mod passability;
pub(super) mod terrain;
pub(super) mod tile_sheet;
pub(super) mod tileset_loader;
