//! Map editing: painting layers, moving areas, resizing, renaming markers and objects, and connecting maps.

mod area;
mod door;
mod paint;
mod rename;
mod tileset_columns;
mod world;

pub use area::{MapClipboard, generate_persistent_id, generate_unique_id, move_area, resize_map, shift_connections};
pub use door::{DoorEnd, add_room, link_doors};
pub use paint::{
    CellValue, create_empty_map, create_terrain_layer, find_flood_fill_cells, get_cell_value, paint_cells,
    paint_passability,
};
pub use rename::{rename_marker, rename_object};
pub use tileset_columns::{adopt_added_columns, find_added_columns, record_columns};
pub use world::{arrange_maps, connect_adjacent_maps, snap_map_area};
