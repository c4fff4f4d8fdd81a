//! Bakes a pack's PNGs from the SVG and character-grid files under `sources/`.

pub mod provenance;
mod ramp;
mod relief;
mod shapes;
mod sprite;

use std::sync::Arc;

use rayon::prelude::*;
use shapes::SvgDrawing;
use sprite::BakedSprite;

use crate::{
    content::{Code, Diagnostic, io::files},
    engine::{Bitmap, Image, graphics::pixels},
};
use provenance::{encode_generated_png, is_generated};

const ICON_WIDTH: i32 = 32;

/// An image's pack-relative path, and its pixels.
pub type BakedImage = (String, Bitmap);

/// What baking does with a PNG that was edited after it was baked, or was never baked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditedPng {
    /// Keeps it, and reports a diagnostic.
    Keep,
    Overwrite,
}

/// Bakes the art sources in `sources`, given as pack-relative paths and bytes. Returns the path and new contents of
/// each PNG that is missing or different according to `read_stored_png`, and the diagnostics.
pub fn bake_stale_images(
    mut sources: Vec<(&str, &[u8])>,
    read_stored_png: impl Fn(&str) -> Option<Arc<[u8]>> + Sync,
    edited_png: EditedPng,
) -> (Vec<(String, Vec<u8>)>, Vec<Diagnostic>) {
    sources.retain(|(path, _)| files::is_art_source(path) && matches!(&*files::get_extension(path), "svg" | "pixels"));
    let update_png = |source_path: &str, (path, bitmap): BakedImage| {
        if let Some(png) = read_stored_png(&path) {
            if Image::from_png(&path, png.clone()).and_then(|image| image.decode()).is_ok_and(|old| old == bitmap) {
                return None;
            }
            if edited_png == EditedPng::Keep && !is_generated(&png) {
                let message = format!("not overwritten from {source_path}: it was edited after baking, or never baked");
                let help = "remove the source to keep this PNG, or replace it with `pokemon-tool bake --force`";
                return Some(Err(Diagnostic::new(Code::Mismatch, message).with_help(help).with_file(path)));
            }
        }
        Some(match encode_generated_png(&bitmap) {
            Ok(png) => Ok((path, png)),
            Err(error) => Err(Diagnostic::new(Code::Unreadable, error).with_file(path)),
        })
    };
    let bake_file = |(path, bytes): (&str, &[u8])| {
        let baked = files::decode_text(bytes)
            .and_then(|text| bake_source(path, &text).map_err(|cause| Diagnostic::new(Code::Syntax, cause)));
        match baked {
            Ok(images) => images.into_iter().filter_map(|picture| update_png(path, picture)).collect(),
            Err(diagnostic) => vec![Err(diagnostic.with_file(path))],
        }
    };
    let mut stale_images = Vec::new();
    let mut diagnostics = Vec::new();
    for result in sources.into_par_iter().flat_map_iter(bake_file).collect::<Vec<_>>() {
        match result {
            Ok(picture) => stale_images.push(picture),
            Err(diagnostic) => diagnostics.push(diagnostic),
        }
    }
    (stale_images, diagnostics)
}

/// Bakes the images of the file at `path`, whose contents are `text`. Returns none if it is not an art source.
pub fn bake_source(path: &str, text: &str) -> Result<Vec<BakedImage>, String> {
    let Some((name, extension)) = path.strip_prefix("sources/").and_then(|name| name.rsplit_once('.')) else {
        return Ok(Vec::new());
    };
    let with_path = |name: &str, suffix: &str, bitmap: Bitmap| (format!("art/{name}{suffix}.png"), bitmap);
    match extension.to_lowercase().as_str() {
        "pixels" => Ok(vec![with_path(name, "", pixels::parse(text).map_err(|error| error.to_string())?)]),
        "svg" => {
            let drawing = SvgDrawing::parse(text)?;
            let sprite = BakedSprite::new(&drawing, drawing.size.x);
            let icon = name
                .strip_suffix("-front")
                .map(|name| with_path(name, "-icon", BakedSprite::new(&drawing, ICON_WIDTH).render_day()));
            let lights = sprite
                .render_lights()
                .filter(|_| name.starts_with("props/"))
                .map(|lights| with_path(name, "-lit", lights));
            Ok([Some(with_path(name, "", sprite.render_day())), icon, lights].into_iter().flatten().collect())
        }
        _ => Ok(Vec::new()),
    }
}
