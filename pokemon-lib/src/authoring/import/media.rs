//! Imports image and sound files into a pack.

use std::{path::Path, sync::Arc};

use image::{
    ImageFormat,
    imageops::{FilterType, resize},
};

use super::image_decoder;
use crate::{
    authoring::{
        bake::{
            bake_source,
            provenance::{encode_generated_png, encode_imported_png},
        },
        edit::{
            draft::{Draft, EditError, get_art_source_paths},
            references::check_new_id,
        },
    },
    content::{
        Diagnostic, DocumentValue, Kind, Ref,
        io::files,
        model::{MAX_FOOTPRINT, Prop, TILE_SIZE, Terrain, Tileset},
        tag,
    },
    engine::{
        Bitmap, Image, Point,
        audio::{Sound, SoundSource, recording::Recording},
    },
};

const ICON_SIDE: u32 = 32;

/// The extensions of the files that a document of `kind` can be imported from.
pub fn get_import_extensions(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Music | Kind::Sound => Sound::EXTENSIONS,
        _ => &["png", "svg", "jpg", "jpeg", "bmp", "gif"],
    }
}

/// Creates a tileset, terrain, prop, image, piece of music or sound from `file`.
pub fn import_file(draft: &mut Draft, kind: Kind, id: &str, file: &Path) -> Result<(), EditError> {
    check_new_id(&draft.pack, kind, id)?;
    if matches!(kind, Kind::Image | Kind::Music | Kind::Sound) {
        return replace_media(draft, kind, id, file);
    }
    let image_id = format!("{}/{id}", kind.directory());
    check_new_id(&draft.pack, Kind::Image, &image_id)?;
    replace_media(draft, Kind::Image, &image_id, file)?;
    let size = draft.pack.get::<tag::Image>(&image_id).map_or(Point::ZERO, Image::size);
    match kind {
        Kind::Tileset => {
            let mut tileset = Tileset { art: Ref::new(image_id), ..Tileset::default() };
            tileset.record_columns(size);
            draft.pack.insert::<tag::Tileset>(id, tileset);
        }
        Kind::Terrain => {
            let edges = size.x == 2 * TILE_SIZE && size.y >= 3 * TILE_SIZE;
            draft.pack.insert::<tag::Terrain>(id, Terrain { edges, frames: 1, ..Terrain::default() });
        }
        Kind::Prop => {
            // The top row of an image usually overhangs the tile behind it.
            let [columns, rows] =
                [size.x / TILE_SIZE, size.y / TILE_SIZE - 1].map(|tiles| tiles.clamp(1, MAX_FOOTPRINT as i32));
            let footprint = vec!["#".repeat(columns as usize); rows as usize];
            draft.pack.insert::<tag::Prop>(id, Prop { footprint, frames: 1, ..Prop::default() });
        }
        _ => return Err(EditError(format!("a {} is not made from a file", kind.noun()))),
    }
    Ok(())
}

/// Sets an image from a PNG, JPEG, BMP, GIF or SVG file, or a piece of music or a sound from a recording or notes file.
pub fn replace_media(draft: &mut Draft, kind: Kind, id: &str, file: &Path) -> Result<(), EditError> {
    let bytes: Arc<[u8]> = files::read_bytes(file).map_err(|diagnostic| EditError(diagnostic.to_string()))?.into();
    let extension = files::get_extension(&file.to_string_lossy());
    let set_media = if kind == Kind::Image { set_image } else { set_sound };
    set_media(draft, &format!("{}/{id}", kind.directory()), &extension, bytes)
        .map_err(|cause| EditError(format!("{}: {cause}", file.display())))
}

fn set_image(draft: &mut Draft, stem: &str, extension: &str, bytes: Arc<[u8]>) -> Result<(), String> {
    let id = stem.strip_prefix("art/").unwrap_or(stem);
    crate::authoring::edit::maps::record_columns(&mut draft.pack, id);
    let [svg_path, _] = get_art_source_paths(id);
    // A remaining source would bake the old image again.
    let replace_file = |draft: &mut Draft, path: &str, bytes: Arc<[u8]>| {
        for source in get_art_source_paths(id) {
            draft.set_file(&source, None);
        }
        draft.set_file(path, Some(bytes));
    };
    let mut images: Vec<(String, Bitmap)> = Vec::new();
    if extension == "svg" {
        images = bake_source(&svg_path, &files::decode_text(&bytes).map_err(|diagnostic| diagnostic.message)?)?;
        replace_file(draft, &svg_path, bytes);
    } else {
        let bitmap = image_decoder::decode_image(&bytes).map_err(|diagnostic| diagnostic.message)?;
        let create_icon =
            |stem| (format!("{stem}-icon.png"), resize(&bitmap, ICON_SIDE, ICON_SIDE, FilterType::Nearest));
        images.extend(stem.strip_suffix("-front").map(create_icon));
        let is_png = image::guess_format(&bytes).is_ok_and(|format| format == ImageFormat::Png);
        let png = if is_png { bytes } else { encode_imported_png(&bitmap).map_err(|error| error.to_string())?.into() };
        replace_file(draft, &format!("{stem}.png"), png);
    }
    for (path, bitmap) in images {
        draft.set_file(&path, Some(encode_generated_png(&bitmap).map_err(|error| error.to_string())?.into()));
    }
    Ok(())
}

fn set_sound(draft: &mut Draft, stem: &str, extension: &str, bytes: Arc<[u8]>) -> Result<(), String> {
    if !Sound::EXTENSIONS.contains(&extension) {
        return Err("a sound must be an .ogg, .wav, .mp3, .flac or .notes file".into());
    }
    let path = format!("{stem}.{extension}");
    parse_verified_sound(&path, &bytes).map_err(|diagnostic| diagnostic.message)?;
    for old_extension in Sound::EXTENSIONS {
        draft.set_file(&format!("{stem}.{old_extension}"), None);
    }
    draft.set_file(&path, Some(bytes));
    Ok(())
}

/// Parses the sound file `bytes`, whose format the extension of `path` selects. A recording is read to its end.
pub fn parse_verified_sound(path: &str, bytes: &Arc<[u8]>) -> Result<Sound, Diagnostic> {
    let sound = Sound::parse(path, bytes)?;
    if let SoundSource::Recording(bytes) = &sound.source {
        Recording::open_verified(bytes)?;
    }
    Ok(sound)
}
