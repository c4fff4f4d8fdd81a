//! A tileset with its image, as it is imported into a pack or exported from one.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::terrain::hash_pixels;
use crate::{
    authoring::{
        edit::maps::generate_unique_id,
        import::tiled::{role::slugify_name, round_trip::baseline::hash_value},
    },
    content::{
        Diagnostic, Kind, Name, Pack, Ref, TilesetRef,
        io::file_names::is_device_name,
        model::{TILE_SIZE, TileRole, Tileset},
        tag,
    },
    engine::{
        Bitmap, Canvas, Image, Orientation, Painter, Point, Rect, Style,
        graphics::image::{check_image_size, encode_png},
    },
};

/// A tileset and its image, outside a pack.
pub struct TileSheet {
    pub name: String,
    pub image: Image,
    /// Its `art` reference is set by [`add_to_pack`](Self::add_to_pack).
    pub tileset: Tileset,
    /// Present if the sheet was read from an export.
    pub record: Option<SheetRecord>,
    /// The tiles on which the file explicitly switches a role off.
    pub cleared_roles: Vec<(TileRole, u32)>,
}

/// The `export` property of a tileset.
#[derive(Serialize, Deserialize)]
pub struct SheetRecord {
    pub pack_id: String,
    pub tileset: TilesetRef,
    pub hash: u64,
}

impl TileSheet {
    pub fn new(name: &str, bitmap: Bitmap, tile_size: Point) -> Self {
        let tileset = Tileset { tile_size: to_custom_tile_size(tile_size), ..Tileset::default() };
        Self {
            name: name.into(),
            image: Image::from_bitmap(name, bitmap),
            tileset,
            record: None,
            cleared_roles: Vec::new(),
        }
    }

    /// A tileset of a pack. Tiled derives the column count from the image's width, so the image is fitted to it.
    pub fn for_export(name: &str, tileset: &Tileset, source_image: &Image) -> Result<Self, Diagnostic> {
        let mut bitmap = source_image.bitmap().clone();
        let column_count = tileset.compute_grid_size(source_image.size()).x;
        if column_count != tileset.measure_grid(source_image.size()).x {
            let margin = i32::from(tileset.margin);
            let spacing = i32::from(tileset.spacing);
            let width = margin + column_count * (tileset.tile_size().x + spacing) - spacing;
            check_image_size(width as u64, bitmap.height().into())?;
            bitmap = Bitmap::new(width as u32, bitmap.height());
            image::imageops::replace(&mut bitmap, source_image.bitmap(), 0, 0);
        }
        Ok(Self { tileset: tileset.clone(), ..Self::new(name, bitmap, tileset.tile_size()) })
    }

    /// Hashes the pixels and the settings that a Tiled file holds.
    pub fn hash_content(&self) -> u64 {
        let tileset = &self.tileset;
        let flagged_tiles = [&tileset.solid, &tileset.wild].map(BTreeSet::from_iter);
        let geometry =
            (tileset.tile_size(), tileset.margin, tileset.spacing, tileset.compute_grid_size(self.image.size()));
        hash_value(&(
            hash_pixels(self.image.bitmap()),
            geometry,
            flagged_tiles,
            &tileset.passability,
            &tileset.animations,
        ))
    }

    /// Packs `tile_images`, each of `tile_size` pixels, into a roughly square sheet in row-major order.
    pub fn pack_tiles(name: &str, tile_size: Point, tile_images: &[&Bitmap]) -> Result<Self, Diagnostic> {
        let column_count = tile_images.len().isqrt().max(1) as u64;
        let (width, height) =
            (column_count * tile_size.x as u64, (tile_images.len() as u64).div_ceil(column_count) * tile_size.y as u64);
        check_image_size(width, height)?;
        let mut bitmap = Bitmap::new(width as u32, height as u32);
        for (number, tile_image) in (0..).zip(tile_images) {
            let (column, row) = (number % column_count as i64, number / column_count as i64);
            image::imageops::replace(
                &mut bitmap,
                *tile_image,
                column * i64::from(tile_size.x),
                row * i64::from(tile_size.y),
            );
        }
        Ok(Self::new(name, bitmap, tile_size))
    }

    pub fn has_tile(&self, tile: u32) -> bool {
        self.tileset.find_tile_region(self.image.size(), tile).is_some()
    }

    /// Renders `tile` with `orientation`, scaled to `size`.
    pub fn render_tile(&self, tile: u32, orientation: Orientation, size: Point) -> Bitmap {
        let mut canvas = Canvas::new(size);
        if let Some(source_region) = self.tileset.find_tile_region(self.image.size(), tile) {
            canvas.image(&self.image, source_region, Rect::at(Point::ZERO, size), Style::PLAIN.turned(orientation));
        }
        canvas.into_bitmap()
    }

    /// Adds the sheet to `pack`, unless the pack has an equivalent tileset. Overwrites nothing in the pack.
    pub fn add_to_pack(&self, pack: &mut Pack) -> Result<(TilesetRef, InstallOutcome), Diagnostic> {
        // An exported tileset that was not edited in Tiled is still the pack's, even if that has been edited since.
        if let Some(SheetRecord { pack_id, tileset, hash }) = &self.record
            && *pack_id == *pack.manifest.value.id
            && pack.contains(Kind::Tileset, tileset.name())
            && *hash == self.hash_content()
        {
            return Ok((tileset.clone(), InstallOutcome::Reused));
        }
        if let Some((name, _)) =
            pack.documents::<tag::Tileset>().iter().find(|(_, existing)| self.can_reuse_tileset(&existing.value, pack))
        {
            return Ok((Ref::new(name.clone()), InstallOutcome::Reused));
        }
        let name = find_unused_id(pack, Kind::Tileset, &slugify_name(&self.name, "tiles"));
        let identical_image = pack
            .documents::<tag::Image>()
            .iter()
            .find(|(_, existing)| has_same_pixels(&existing.value, self.image.bitmap()));
        let image_id = match identical_image {
            Some((image_id, _)) => image_id.clone(),
            None => add_image(pack, Kind::Tileset, &name, self.image.bitmap())?,
        };
        let mut tileset = Tileset { art: Ref::new(image_id), ..self.tileset.clone() };
        if tileset.columns.is_none() {
            tileset.record_columns(self.image.size());
        }
        pack.insert::<tag::Tileset>(&name, tileset);
        Ok((Ref::new(name), InstallOutcome::Added))
    }

    /// Whether `other` can be used instead of this sheet. It may have additional solid, wild or animated tiles, which
    /// can be set in the editor, unless this sheet is an export, which lists them all.
    fn can_reuse_tileset(&self, other: &Tileset, pack: &Pack) -> bool {
        let tileset = &self.tileset;
        let is_subset = |subset: &[u32], superset: &[u32]| subset.iter().all(|tile| superset.contains(tile));
        let keeps_cleared_role = self.cleared_roles.iter().any(|(role, tile)| {
            *role == TileRole::Solid && other.solid.contains(tile) && !tileset.solid.contains(tile)
                || *role == TileRole::Wild && other.wild.contains(tile) && !tileset.wild.contains(tile)
        });
        let has_extra_flags = !is_subset(&other.solid, &tileset.solid)
            || !is_subset(&other.wild, &tileset.wild)
            || other.animations != tileset.animations;
        if keeps_cleared_role || self.record.is_some() && has_extra_flags {
            return false;
        }
        (tileset.tile_size(), tileset.margin, tileset.spacing) == (other.tile_size(), other.margin, other.spacing)
            && tileset.compute_grid_size(self.image.size()) == other.compute_grid_size(self.image.size())
            && tileset.passability == other.passability
            && is_subset(&tileset.solid, &other.solid)
            && is_subset(&tileset.wild, &other.wild)
            && [&other.animations, &BTreeMap::new()].contains(&&tileset.animations)
            && pack
                .get::<tag::Image>(other.art.name())
                .is_some_and(|other_image| has_same_pixels(other_image, self.image.bitmap()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstallOutcome {
    Added,
    Reused,
}

/// The value of a document's `tile_size` field: `None` if `size` is the default.
pub fn to_custom_tile_size(size: Point) -> Option<Point> {
    (size != Point::new(TILE_SIZE, TILE_SIZE)).then_some(size)
}

pub fn has_same_pixels(image: &Image, bitmap: &Bitmap) -> bool {
    image.size() == get_bitmap_size(bitmap) && image.bitmap() == bitmap
}

pub fn get_bitmap_size(bitmap: &Bitmap) -> Point {
    Point::new(bitmap.width() as i32, bitmap.height() as i32)
}

/// Returns an id based on `stem` that no document of `kind`, and no image in its directory, has. The comparison ignores
/// case, as some file systems do.
pub fn find_unused_id(pack: &Pack, kind: Kind, stem: &str) -> Name {
    let is_taken =
        |kind: Kind, name: &str| pack.list_names(kind).iter().any(|existing| existing.to_lowercase() == name);
    generate_unique_id(stem, |name| {
        is_device_name(name) || is_taken(kind, name) || is_taken(Kind::Image, &format!("{}/{name}", kind.directory()))
    })
}

/// Adds `bitmap` as the image of the document `name` of `kind`, and returns the image's id.
pub fn add_image(pack: &mut Pack, kind: Kind, name: &str, bitmap: &Bitmap) -> Result<Name, Diagnostic> {
    let id = format!("{}/{name}", kind.directory());
    pack.add_file(&format!("{}/{id}.png", Kind::Image.directory()), Ok(Arc::from(encode_png(bitmap)?)));
    Ok(id.into())
}
