//! The step from format 1 to format 2.

use serde::Deserialize;

use super::sources::{Sources, TextEdit};
use crate::{
    content::{
        DocumentValue, Kind,
        model::Tileset,
        syntax::{RonNode, from_ron},
    },
    engine::{Image, Point},
};

pub(super) fn convert(sources: &mut Sources) {
    sources.edit_documents(Kind::Tileset, |sources, root, text| Vec::from_iter(record_columns(sources, root, text)));
}

/// The fields of a format 1 tileset that determine its column count.
#[derive(Deserialize)]
#[serde(rename = "Tileset")]
struct TilesetGeometry {
    art: String,
    #[serde(default)]
    tile_size: Option<Point>,
    #[serde(default)]
    margin: u16,
    #[serde(default)]
    spacing: u16,
}

/// Format 1 numbered tiles by the current width of the image. Format 2 records that width in `columns`.
fn record_columns(sources: &Sources, root: &RonNode, text: &str) -> Option<TextEdit> {
    let TilesetGeometry { art, tile_size, margin, spacing } = from_ron(text).ok()?;
    let (path, bytes) = sources.find_file(Kind::Image, &art)?;
    let image = Image::parse(path, bytes.as_ref().ok()?).ok()?;
    let column_count = Tileset { tile_size, margin, spacing, ..Tileset::default() }.compute_grid_size(image.size()).x;
    let art_end = root.find_child(text, "art")?.span().end;
    let is_needed = column_count > 0 && root.find_child(text, "columns").is_none();
    is_needed.then(|| TextEdit { span: art_end..art_end, replacement: format!(", columns: {column_count}") })
}
