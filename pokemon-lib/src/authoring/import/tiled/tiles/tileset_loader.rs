//! Converts a map's tilesets to tile sheets. Each is loaded when one of its tiles is first requested.

use std::collections::BTreeMap;

use super::{
    passability::PassabilityRule,
    tile_sheet::{InstallOutcome, TileSheet, get_bitmap_size},
};
use crate::{
    authoring::import::{
        image_decoder::decode_image,
        tiled::{
            file::{
                format,
                format::{Gid, Vertex},
                layer_data,
                read::resolve_relative_path,
            },
            objects::outline::ObjectOutline,
            report::ImportReport,
            role,
            round_trip::baseline::decode_record,
        },
    },
    content::{
        Code, Diagnostic, Pack, TilesetRef,
        io::files,
        model::{Tile, TileRole},
    },
    engine::{Bitmap, Colour, Point, Rect},
};

/// The name of Pokémon Studio's tileset of passage flags, and how many of its tiles are combinations of blocked sides.
const PASSAGE_TILESET: &str = "passages";
const PASSAGE_TILE_COUNT: u32 = 16;

/// An index into `TilesetLoader::sheets`, and a tile number on that sheet.
type SheetTile = (usize, u32);

/// The location of the tiles of one Tiled tileset in the loaded sheets.
enum LoadedTileset {
    SingleImage(usize),
    /// An image collection has one sheet for each image size. A missing image is an error only if its tile is used.
    Collection(BTreeMap<u32, Result<SheetTile, Diagnostic>>),
}

/// Resolves the global tile ids of a Tiled map to tiles on sheets.
pub struct TilesetLoader<'a> {
    /// Sorted by `firstgid`.
    sources: &'a [format::TmxTileset],
    loaded: BTreeMap<usize, LoadedTileset>,
    sheets: Vec<TileSheet>,
    /// The indices of the sheets that layers use, which become the map's `tilesets`.
    used_sheets: Vec<usize>,
    /// The index of the sheet of placeholder tiles, for solid and wild cells that have no tile with that role.
    placeholder_sheet: Option<usize>,
    rules: BTreeMap<SheetTile, PassabilityRule>,
    /// For the report: the tiles whose rules could not be parsed.
    rule_errors: Vec<String>,
}

impl<'a> TilesetLoader<'a> {
    pub fn new(sources: &'a [format::TmxTileset]) -> Self {
        Self {
            sources,
            loaded: BTreeMap::new(),
            sheets: Vec::new(),
            used_sheets: Vec::new(),
            placeholder_sheet: None,
            rules: BTreeMap::new(),
            rule_errors: Vec::new(),
        }
    }

    /// Returns the tileset that contains `gid`, and the tile's entry in it, if it has one.
    pub fn find_source(&self, gid: Gid) -> Option<(&'a format::TmxTileset, Option<&'a format::TmxTile>)> {
        let (index, id) = self.split_gid(gid)?;
        Some((&self.sources[index], self.sources[index].tiles.iter().find(|tile| tile.id == id)))
    }

    /// Returns the sheet that contains `gid` and the tile's number on it, or `None` if no tileset has the tile.
    pub fn load_sheet(&mut self, gid: Gid) -> Result<Option<(&TileSheet, u32)>, Diagnostic> {
        Ok(self.load_sheet_tile(gid)?.map(|(sheet, number)| (&self.sheets[sheet], number)))
    }

    /// Converts `gid` to a map tile, and records its sheet as used.
    pub fn load_tile(&mut self, gid: Gid) -> Result<Option<Tile>, Diagnostic> {
        let Some((sheet, number)) = self.load_sheet_tile(gid)? else { return Ok(None) };
        Ok(Some(Tile { tileset_index: self.register_sheet(sheet)?, number, orientation: gid.orientation() }))
    }

    /// The passability rule of a tile that [`load_tile`](Self::load_tile) returned.
    pub fn get_rule(&self, tile: Tile) -> Option<PassabilityRule> {
        self.rules.get(&(self.used_sheets[usize::from(tile.tileset_index)], tile.number)).copied()
    }

    /// Whether a tile that [`load_tile`](Self::load_tile) returned is drawn outside a cell of `cell_size` pixels.
    pub fn is_overhanging(&self, tile: Tile, cell_size: Point) -> bool {
        let size = self.sheets[self.used_sheets[usize::from(tile.tileset_index)]].tileset.tile_size();
        let size = if tile.orientation.swap_axes { Point::new(size.y, size.x) } else { size };
        size.x > cell_size.x || size.y > cell_size.y
    }

    /// Returns a single-colour tile for `role`, to fill a hidden layer with.
    pub fn get_placeholder_tile(&mut self, role: TileRole, cell_size: Point) -> Result<Tile, Diagnostic> {
        if self.placeholder_sheet.is_none() {
            let create_bitmap = |colour: u32| {
                Bitmap::from_pixel(cell_size.x as u32, cell_size.y as u32, Colour::hex(colour).with_alpha(128).0.into())
            };
            self.sheets.push(TileSheet::pack_tiles(
                "marks",
                cell_size,
                &[&create_bitmap(0xff0000), &create_bitmap(0x00ff00)],
            )?);
        }
        let sheet = *self.placeholder_sheet.get_or_insert(self.sheets.len() - 1);
        Ok(Tile {
            tileset_index: self.register_sheet(sheet)?,
            number: (role == TileRole::Wild).into(),
            ..Tile::default()
        })
    }

    /// Adds the sheets that layers use to `pack`, and returns the map's `tilesets`.
    pub fn add_to_pack(&self, pack: &mut Pack, report: &mut ImportReport) -> Result<Vec<TilesetRef>, Diagnostic> {
        for (index, source) in self.sources.iter().enumerate() {
            let name = &source.name;
            if !self.loaded.contains_key(&index) {
                report.add_omission(format!("the tileset \"{name}\", which the map does not use"));
            } else if source.tileoffset != Vertex::default() || source.tilerendersize == "grid" {
                report.add_omission(format!("the drawing offset or render size of the tileset \"{name}\""));
            }
        }
        for error in &self.rule_errors {
            report.add_omission(error);
        }
        let add_sheet = |&sheet: &usize| {
            let (tileset, outcome) = self.sheets[sheet].add_to_pack(pack)?;
            let verb = if outcome == InstallOutcome::Added { "Added" } else { "Reused" };
            report.notes.push(format!("{verb} the tileset `{}`.", tileset.name()));
            Ok(tileset)
        };
        self.used_sheets.iter().map(add_sheet).collect()
    }

    fn register_sheet(&mut self, sheet: usize) -> Result<u8, Diagnostic> {
        let tileset_index = self.used_sheets.iter().position(|&used_sheet| used_sheet == sheet).unwrap_or_else(|| {
            self.used_sheets.push(sheet);
            self.used_sheets.len() - 1
        });
        u8::try_from(tileset_index)
            .map_err(|_| Diagnostic::new(Code::Limit, "the map is past the limit of 256 tilesets"))
    }

    fn split_gid(&self, gid: Gid) -> Option<(usize, u32)> {
        let index = self.sources.partition_point(|source| source.firstgid <= gid.number()).checked_sub(1)?;
        Some((index, gid.number() - self.sources[index].firstgid))
    }

    fn load_sheet_tile(&mut self, gid: Gid) -> Result<Option<SheetTile>, Diagnostic> {
        let Some((index, id)) = self.split_gid(gid) else { return Ok(None) };
        if !self.loaded.contains_key(&index) {
            let source = &self.sources[index];
            let loaded =
                if source.image.is_empty() { self.load_collection(source) } else { self.load_single_image(source) }?;
            self.import_tile_metadata(source, &loaded);
            self.loaded.insert(index, loaded);
        }
        self.find_sheet_tile(&self.loaded[&index], id).transpose()
    }

    fn find_sheet_tile(&self, loaded: &LoadedTileset, id: u32) -> Option<Result<SheetTile, Diagnostic>> {
        match loaded {
            LoadedTileset::SingleImage(sheet) => self.sheets[*sheet].has_tile(id).then_some(Ok((*sheet, id))),
            LoadedTileset::Collection(tiles) => tiles.get(&id).cloned(),
        }
    }

    fn load_single_image(&mut self, source: &format::TmxTileset) -> Result<LoadedTileset, Diagnostic> {
        let tile = validate_tile_size(source.tilewidth, source.tileheight)
            .map_err(|diagnostic| diagnostic.with_file(source.file.to_string_lossy()))?;
        let mut sheet = TileSheet::new(&source.name, load_image(source, &source.image)?, tile);
        sheet.tileset.margin = source.margin;
        sheet.tileset.spacing = source.spacing;
        // The tile ids refer to the column count in the file, even if the image has been widened since.
        sheet.tileset.columns = u16::try_from(source.columns).ok().filter(|&count| count > 0);
        sheet.record = decode_record(&source.properties);
        self.sheets.push(sheet);
        Ok(LoadedTileset::SingleImage(self.sheets.len() - 1))
    }

    fn load_collection(&mut self, source: &format::TmxTileset) -> Result<LoadedTileset, Diagnostic> {
        let mut sheet_tiles = BTreeMap::new();
        let mut tiles_by_size = BTreeMap::<Point, Vec<(u32, Bitmap)>>::new();
        let mut images_by_path = BTreeMap::new();
        for format::TmxTile { id, image, part, .. } in source.tiles.iter().filter(|tile| !tile.image.is_empty()) {
            match images_by_path.entry(image).or_insert_with(|| load_image(source, image)) {
                Ok(source_image) => {
                    let to_crop_length = |length: i32| if length > 0 { length as u32 } else { u32::MAX };
                    let tile_image = image::imageops::crop_imm(
                        source_image,
                        part.x as u32,
                        part.y as u32,
                        to_crop_length(part.width),
                        to_crop_length(part.height),
                    )
                    .to_image();
                    tiles_by_size.entry(get_bitmap_size(&tile_image)).or_default().push((*id, tile_image));
                }
                Err(diagnostic) => {
                    sheet_tiles.insert(*id, Err(diagnostic.clone()));
                }
            }
        }
        for (size, tiles) in tiles_by_size {
            let (ids, images): (Vec<u32>, Vec<&Bitmap>) = tiles.iter().map(|(id, bitmap)| (*id, bitmap)).unzip();
            sheet_tiles.extend(ids.into_iter().zip(0..).map(|(id, number)| (id, Ok((self.sheets.len(), number)))));
            self.sheets.push(TileSheet::pack_tiles(&source.name, validate_tile_size(size.x, size.y)?, &images)?);
        }
        Ok(LoadedTileset::Collection(sheet_tiles))
    }

    fn add_rule(&mut self, (sheet, number): SheetTile, rule: PassabilityRule) {
        self.sheets[sheet].tileset.passability.insert(number, rule.get_entry());
        self.rules.insert((sheet, number), rule);
    }

    /// Records which tiles of `source` are solid, wild, blocked on some sides or animated.
    fn import_tile_metadata(&mut self, source: &format::TmxTileset, loaded: &LoadedTileset) {
        if source.name == PASSAGE_TILESET {
            for id in 0..PASSAGE_TILE_COUNT {
                if let Some(Ok(sheet_tile)) = self.find_sheet_tile(loaded, id) {
                    self.add_rule(sheet_tile, PassabilityRule::from_passage_flags(id));
                }
            }
        }
        let legacy_tiles = source.tileproperties.iter().map(|(&id, properties)| format::TmxTile {
            id,
            properties: properties.clone(),
            ..Default::default()
        });
        for tile in source.tiles.iter().chain(&legacy_tiles.collect::<Vec<_>>()) {
            let Some(Ok((sheet, number))) = self.find_sheet_tile(loaded, tile.id) else { continue };
            let convert_frame = |frame: &format::TmxFrame| match self.find_sheet_tile(loaded, frame.tileid) {
                Some(Ok((other, number))) if other == sheet => Some((number, frame.duration)),
                _ => None,
            };
            let frames: Vec<(u32, u32)> = tile.animation.iter().filter_map(convert_frame).collect();
            match PassabilityRule::parse(&tile.properties) {
                Ok(Some(rule)) => self.add_rule((sheet, number), rule),
                Ok(None) => {}
                Err(cause) => {
                    self.rule_errors
                        .push(format!("the blocked sides of tile {} of \"{}\": {cause}", tile.id, source.name));
                }
            }
            self.sheets[sheet]
                .cleared_roles
                .extend(role::iter_disabled_roles(&tile.properties).map(|role| (role, number)));
            let tileset = &mut self.sheets[sheet].tileset;
            let has_role = |role: TileRole| role::iter_enabled_roles(&tile.properties).any(|other| other == role);
            if has_role(TileRole::Solid) || is_centre_blocked(tile, tileset.tile_size()) {
                tileset.solid.push(number);
            }
            if has_role(TileRole::Wild) {
                tileset.wild.push(number);
            }
            if !frames.is_empty() {
                tileset.animations.insert(number, frames);
            }
        }
    }
}

/// Returns the size of a tile or a cell, or an error if `width` or `height` is outside 1 to 4096 pixels.
pub fn validate_tile_size(width: i32, height: i32) -> Result<Point, Diagnostic> {
    match (width, height) {
        (1..=4096, 1..=4096) => Ok(Point::new(width, height)),
        _ => Err(Diagnostic::new(
            Code::Limit,
            format!("tiles of {width} x {height} pixels are outside the limit of 1 to 4096 a side"),
        )),
    }
}

/// Whether the collision shapes of `tile` cover its centre pixel.
fn is_centre_blocked(tile: &format::TmxTile, size: Point) -> bool {
    let pixel = Point::new(1, 1);
    let centre = Rect::new(size.x / 2, size.y / 2, 1, 1);
    let mut shapes = tile.objectgroup.iter().flat_map(|group| &group.objects);
    shapes.any(|object| {
        ObjectOutline::from_object(object, Vertex::default(), Vertex::default(), pixel)
            .iter_covered_cells(centre)
            .next()
            .is_some()
    })
}

/// Loads `image`, a path or a data URL, and clears the pixels that have the transparent colour of `source`.
fn load_image(source: &format::TmxTileset, image: &str) -> Result<Bitmap, Diagnostic> {
    let (file, bytes) = match image.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, text)) => {
            (source.file.clone(), layer_data::decode_base64(text).map_err(|cause| Diagnostic::new(Code::Syntax, cause)))
        }
        None => {
            (resolve_relative_path(&source.file, image), files::read_bytes(&resolve_relative_path(&source.file, image)))
        }
    };
    let decoded = bytes.and_then(|bytes| decode_image(&bytes));
    let mut bitmap = decoded.map_err(|diagnostic| {
        let help = format!("the tileset \"{}\" needs this image", source.name);
        diagnostic.with_file(file.to_string_lossy()).with_help(help)
    })?;
    let colour_key = source
        .transparentcolor
        .as_ref()
        .and_then(|colour_key| u32::from_str_radix(colour_key.trim_start_matches('#'), 16).ok());
    if let Some(colour_key) = colour_key.map(Colour::hex) {
        for pixel in bitmap.pixels_mut().filter(|pixel| pixel.0 == colour_key.0) {
            pixel.0 = [0; 4];
        }
    }
    Ok(bitmap)
}
