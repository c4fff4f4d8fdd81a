//! Import and export of maps for the [Tiled](https://www.mapeditor.org) editor, in its XML and JSON formats.

mod defaults;
mod export;
mod file;
mod import;
mod objects;
mod report;
mod role;
mod round_trip;
mod tiles;
mod unused_properties;

pub use defaults::START_MARKER;
pub use export::{export_map, force_export_map};
pub use import::{ExistingMapPolicy, ImportedMap, import_map, suggest_map_id};
pub use report::ImportReport;

/// The file extensions of Tiled maps.
pub const MAP_EXTENSIONS: [&str; 3] = ["tmx", "tmj", "json"];
