//! A temporary directory of small Tiled files, and helpers that generate and import them.

use std::{fs, path::PathBuf};

use pokemon_lib::{
    authoring::import::{
        tiled,
        tiled::{ExistingMapPolicy, ImportedMap},
    },
    content::{
        Content, Diagnostic, Pack, Ref, check_references,
        model::{Map, MarkerRef},
        tag,
    },
    engine::{Bitmap, Direction},
    rules::Position,
    screens::field::map_view::{RenderDetail, render_map_image},
};
use tempfile::TempDir;

use crate::support::{TestPlayer, load_classic_pack};

/// Four tiles of 8 pixels, in a row.
pub const TILESET: &str =
    r#"<tileset firstgid="1" name="Small Tiles" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>"#;

pub struct TiledDirectory(TempDir);

impl TiledDirectory {
    /// Creates the directory with `tiles.png`, in which each pixel's red and green values are its x and y.
    pub fn new() -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        directory.write_image("tiles.png", 32, 8);
        directory
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_image(&self, name: &str, width: u32, height: u32) {
        Bitmap::from_fn(width, height, |x, y| [x as u8, y as u8, 9, 255].into()).save(self.get_path(name)).unwrap();
    }

    pub fn write_text(&self, name: &str, text: &str) {
        fs::write(self.get_path(name), text).unwrap();
    }

    /// Imports the text of a map as `imported`.
    pub fn try_import(&self, pack: &Pack, text: &str, policy: ExistingMapPolicy) -> Result<ImportedMap, Diagnostic> {
        self.write_text("map.tmx", text);
        tiled::import_map(pack, &self.get_path("map.tmx"), "imported", policy)
    }

    #[track_caller]
    pub fn import(&self, text: &str) -> ImportedMap {
        let import = self.try_import(&load_classic_pack(), text, ExistingMapPolicy::Reject).unwrap();
        assert!(!check_references(&import.pack).iter().any(Diagnostic::is_error));
        import
    }

    #[track_caller]
    pub fn get_import_error(&self, text: &str) -> String {
        self.try_import(&load_classic_pack(), text, ExistingMapPolicy::Reject).err().unwrap().to_string()
    }
}

/// The TMX text of a map with cells of 8 pixels.
pub fn format_tmx(width: i32, height: i32, body: &[&str]) -> String {
    let body = body.concat();
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="8" tileheight="8">{body}</map>"#
    )
}

/// The XML of a tile layer. Each digit of `rows` is a global tile id.
pub fn format_tile_layer(name: &str, rows: &[&str]) -> String {
    let tiles: Vec<String> = rows.concat().chars().map(String::from).collect();
    let (width, height, tiles) = (rows[0].len(), rows.len(), tiles.join(","));
    format!(r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{tiles}</data></layer>"#)
}

pub fn format_object_layer(name: &str, objects: &[&str]) -> String {
    format!(r#"<objectgroup name="{name}">{}</objectgroup>"#, objects.concat())
}

/// The XML of an object that covers one cell.
pub fn format_object(class: &str, name: &str, (x, y): (i32, i32), properties: &[(&str, &str)]) -> String {
    let format_property = |(name, value): &(&str, &str)| format!("<property name='{name}' value='{value}'/>");
    let (x, y, properties) = (x * 8, y * 8, properties.iter().map(format_property).collect::<String>());
    format!(
        r#"<object type="{class}" name="{name}" x="{x}" y="{y}" width="8" height="8"><properties>{properties}</properties></object>"#
    )
}

pub fn get_imported_map(pack: &Pack) -> &Map {
    pack.get::<tag::Map>("imported").unwrap()
}

pub fn render_tiles(pack: &Pack, id: &str) -> Bitmap {
    let content = Content::compile(pack);
    render_map_image(&content, content.find_id(id).unwrap(), RenderDetail::TilesOnly).unwrap()
}

/// Creates a player at the start marker of the imported map.
pub fn create_player_at_start(pack: &Pack) -> TestPlayer {
    let content = Content::compile(pack);
    let mut start = MarkerRef(Ref::new("imported"), tiled::START_MARKER.into());
    assert_eq!(content.link(&mut start), []);
    let mut player = TestPlayer::on_field(&content, |progress| {
        progress.position = Position::from_marker(&content, &start, Direction::Down);
    });
    player.run_until_idle();
    player
}
