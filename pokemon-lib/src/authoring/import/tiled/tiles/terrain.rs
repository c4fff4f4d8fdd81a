//! Terrain, which Tiled does not have. An export bakes it into tiles that name their terrain, and an import converts
//! each such tile back, in any cell and on any layer.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{flat_layer::FlatLayer, tile_sheet::TileSheet, tileset_loader::TilesetLoader};
use crate::{
    authoring::{
        edit::maps::{CellValue, create_terrain_layer, paint_cells},
        import::tiled::{
            file::format::Gid,
            report::ImportReport,
            round_trip::baseline::{LayerRecord, decode_record},
        },
    },
    content::{
        Content, Diagnostic, Name, Pack, Ref, TerrainRef,
        link::layout::Walkability,
        model::{Layer, Map, TerrainPassability, TileRole},
        tag,
    },
    engine::{Bitmap, Canvas, Orientation, Point, Rect},
    screens::field::map_view::MapView,
};

/// The exported name of a terrain layer that has none.
pub const UNNAMED_LAYER: &str = "(terrain)";

/// The `export` property of a baked tile.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TileRecord {
    terrain: Name,
    pixel_hash: u64,
    is_solid: bool,
    is_wild: bool,
}

/// A map's ground and terrain layers as plain tiles.
pub struct BakedTerrain {
    pub sheet: TileSheet,
    /// For each tile of `sheet`.
    pub records: Vec<TileRecord>,
    /// The ground, if any, then each terrain layer: a tile for each cell, in row-major order.
    pub layers: Vec<Vec<Option<u32>>>,
}

impl BakedTerrain {
    /// `content` is `pack`, compiled.
    pub fn new(pack: &Pack, content: &Content, id: &str, map: &Map) -> Result<Self, Diagnostic> {
        let terrain_layers: Vec<Layer> =
            map.layers.iter().filter(|it| matches!(it, Layer::Terrain(_))).cloned().collect();
        let compile_map = |ground: bool, layers: &[Layer]| {
            let mut pack = pack.clone();
            let ground = map.ground.clone().filter(|_| ground);
            pack.insert::<tag::Map>(id, Map { size: map.size, ground, layers: layers.into(), ..Map::default() });
            let content = content.recompile(&pack);
            (content.find_id::<tag::Map>(id).unwrap_or_default(), content)
        };
        let (combined_map_id, combined_content) = compile_map(true, &terrain_layers);
        let ground = map.ground.iter().map(|_| compile_map(true, &[]));
        let mut tile_numbers = HashMap::new();
        let mut tiles = Vec::new();
        let mut layers = Vec::new();
        for (layer_map_id, layer_content) in
            ground.chain(terrain_layers.chunks(1).map(|layer| compile_map(false, layer)))
        {
            let mut view = MapView { tile_size: map.tile_size(), ..MapView::new(&layer_content, layer_map_id) };
            let bake_cell = |position: Point| {
                let terrain = layer_content.get_layout(layer_map_id).cells.get(position)?.terrain.to_option()?;
                let mut canvas = Canvas::new(view.tile_size);
                view.origin = Point::new(-position.x * view.tile_size.x, -position.y * view.tile_size.y);
                view.draw_lower_layers(&mut canvas, Rect::at(position, Point::new(1, 1)));
                // Only the topmost terrain determines the flags. Otherwise a bridge would be solid because of the water
                // under it.
                let cell = combined_content
                    .get_layout(combined_map_id)
                    .cells
                    .get(position)
                    .filter(|cell| cell.terrain == terrain)
                    .unwrap_or_default();
                let record = TileRecord {
                    terrain: layer_content.get_reference(terrain).name().clone(),
                    pixel_hash: hash_pixels(canvas.bitmap()),
                    is_solid: matches!(cell.walkability, Walkability::Solid | Walkability::RequiresItem(_)),
                    is_wild: cell.has_encounters,
                };
                Some(*tile_numbers.entry(record.clone()).or_insert_with(|| {
                    tiles.push((record, canvas.into_bitmap()));
                    tiles.len() as u32 - 1
                }))
            };
            layers.push(map.bounds().points().map(bake_cell).collect());
        }
        let (records, images): (Vec<TileRecord>, Vec<Bitmap>) = tiles.into_iter().unzip();
        let mut sheet = TileSheet::pack_tiles(&format!("{id}_terrain"), map.tile_size(), &Vec::from_iter(&images))?;
        for (number, record) in (0..).zip(&records) {
            sheet.tileset.solid.extend(record.is_solid.then_some(number));
            sheet.tileset.wild.extend(record.is_wild.then_some(number));
        }
        Ok(Self { sheet, records, layers })
    }
}

/// Ignores the colour of transparent pixels, which image editors do not preserve.
pub fn hash_pixels(bitmap: &Bitmap) -> u64 {
    xxh3_64(&Vec::from_iter(bitmap.pixels().flat_map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel.0 })))
}

/// Converts the baked tiles of a file's layers back to terrain.
pub struct TerrainReader<'a> {
    content: &'a Content,
    size: Point,
    /// The terrain of each tile that has been examined.
    terrains: BTreeMap<Gid, Option<TerrainRef>>,
    /// Whether a layer with tiles has been read, above which no layer can be the ground.
    has_lower_tiles: bool,
    pub ground: Option<TerrainRef>,
}

impl<'a> TerrainReader<'a> {
    pub fn new(content: &'a Content, size: Point) -> Self {
        Self { content, size, terrains: BTreeMap::new(), has_lower_tiles: false, ground: None }
    }

    /// Removes the terrain tiles from `layer`. Returns the terrain layer that they form, apart from the ground.
    pub fn extract_layer(
        &mut self,
        layer: &mut FlatLayer,
        tileset_loader: &mut TilesetLoader,
        report: &mut ImportReport,
    ) -> Result<Option<Layer>, Diagnostic> {
        let name = &layer.source.name;
        let record = decode_record(&layer.source.properties);
        let is_terrain_layer = matches!(record, Some(LayerRecord::Ground(_) | LayerRecord::Terrain(_)));
        let is_lowest = !self.has_lower_tiles;
        self.has_lower_tiles |= !layer.cells.is_empty();
        let mut cells = Vec::new();
        for (position, gid) in std::mem::take(&mut layer.cells) {
            match self.find_terrain(gid, tileset_loader, report)? {
                Some(terrain) if is_terrain_layer || self.is_compatible(&terrain, layer) => {
                    cells.push((position, terrain));
                }
                Some(terrain) => {
                    let terrain = terrain.name();
                    let cause = "the layer is hidden or has another role";
                    report.add_omission(format!("the terrain `{terrain}` of a tile on \"{name}\": {cause}"));
                    layer.cells.push((position, gid));
                }
                None => layer.cells.push((position, gid)),
            }
        }
        let attributes = layer.attributes;
        if !cells.is_empty()
            && (attributes.is_hidden
                || attributes.opacity < 1.0
                || is_terrain_layer && attributes.role != TileRole::Floor)
        {
            report.add_omission(format!("the visibility, opacity or role of the terrain on \"{name}\""));
        }
        let mut new_layer = create_terrain_layer(if name == UNNAMED_LAYER { "" } else { name }, self.size);
        match (record, &mut new_layer) {
            (Some(LayerRecord::Terrain(legend)), Layer::Terrain(new_layer))
                if layer.cells.is_empty() || !cells.is_empty() =>
            {
                new_layer.legend.extend(
                    legend
                        .into_iter()
                        .filter_map(|(symbol, symbol_terrain)| Some((symbol, self.resolve(symbol_terrain)?))),
                );
            }
            (record, _) => {
                if let Some(LayerRecord::Ground(ground)) = record.filter(|_| is_lowest) {
                    self.ground = self
                        .resolve(ground)
                        .filter(|ground| cells.iter().any(|(_, cell_terrain)| cell_terrain == ground));
                    cells.retain(|(_, terrain)| Some(terrain) != self.ground.as_ref());
                }
                if cells.is_empty() {
                    return Ok(None);
                }
            }
        }
        let mut map = Map { size: self.size, layers: vec![new_layer], ..Map::default() };
        paint_cells(
            &mut map,
            0,
            cells.into_iter().map(|(position, terrain)| (position, Some(CellValue::Terrain(terrain)))),
        );
        Ok(map.layers.pop())
    }

    /// Whether `terrain` behaves as the role and visibility of `layer` specify.
    fn is_compatible(&self, terrain: &TerrainRef, layer: &FlatLayer) -> bool {
        let terrain = &self.content[terrain];
        let has_role = match layer.attributes.role {
            TileRole::Floor => true,
            TileRole::Solid => terrain.footing != TerrainPassability::Open,
            TileRole::Wild => terrain.wild,
            TileRole::Above => false,
        };
        has_role && !layer.attributes.is_hidden
    }

    /// Links `terrain`, following a rename. Returns `None` if the pack does not have it.
    fn resolve(&self, mut terrain: TerrainRef) -> Option<TerrainRef> {
        self.content.link(&mut terrain).is_empty().then_some(terrain)
    }

    fn find_terrain(
        &mut self,
        gid: Gid,
        tileset_loader: &mut TilesetLoader,
        report: &mut ImportReport,
    ) -> Result<Option<TerrainRef>, Diagnostic> {
        if let Some(terrain) = self.terrains.get(&gid) {
            return Ok(terrain.clone());
        }
        let record =
            tileset_loader.find_source(gid).and_then(|(_, tile)| decode_record::<TileRecord>(&tile?.properties));
        let mut terrain = None;
        if let Some(record) = record
            && let Some((sheet, number)) = tileset_loader.load_sheet(gid)?
        {
            let name = &record.terrain;
            let tileset = &sheet.tileset;
            let is_edited = tileset.solid.contains(&number) != record.is_solid
                || tileset.wild.contains(&number) != record.is_wild
                || tileset.passability.contains_key(&number)
                || tileset.animations.contains_key(&number);
            terrain = self.resolve(Ref::new(name.clone())).filter(|_| !is_edited);
            if is_edited {
                report
                    .notes
                    .push(format!("Tile {number} of the terrain `{name}` was edited, and is now a plain tile."));
            } else if terrain.is_none() {
                report.add_omission(format!("the terrain `{name}` of a tile: the pack has no such terrain"));
            } else if gid.orientation() != Orientation::UPRIGHT {
                report.add_omission(format!("the flip or rotation of a tile of the terrain `{name}`"));
            } else if hash_pixels(&sheet.render_tile(number, Orientation::UPRIGHT, tileset.tile_size()))
                != record.pixel_hash
            {
                report.add_omission(format!("the repainted pixels of a tile of the terrain `{name}`"));
            }
        }
        self.terrains.insert(gid, terrain.clone());
        Ok(terrain)
    }
}
