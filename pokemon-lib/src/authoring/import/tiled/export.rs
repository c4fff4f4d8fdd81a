//! Exports a map for Tiled, with its images in a directory beside it.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use image::imageops::{FilterType, resize};

use super::{
    file::{
        format,
        format::{CustomProperties, Gid, LayerData, TileChunk, TmxFrame, TmxLayerKind, TmxObject},
        tmx,
    },
    objects::map_element::{MapElement, list_elements, select_fields},
    report::set_default_file,
    role,
    role::slugify_name,
    round_trip::{
        baseline::{LayerRecord, MapRecord, ObjectRecord, encode_record, hash_layers, hash_value},
        checksums::{ExportChecksums, get_image_directory},
    },
    tiles::{
        flat_layer::PREVIEW_PROPERTY,
        passability,
        terrain::{BakedTerrain, TileRecord, UNNAMED_LAYER},
        tile_sheet::{SheetRecord, TileSheet},
    },
};
use crate::{
    authoring::edit::maps::generate_unique_id,
    content::{
        Code, Content, Diagnostic, Kind, MapId, Pack, Ref,
        io::files,
        model::{Layer, Map, RenderOrder, TILE_SIZE, TileLayer, TiledObject, TiledState},
        normalize_name, tag,
    },
    engine::{
        Bitmap, Canvas, Point, Rect,
        graphics::image::{check_image_size, encode_png},
    },
    screens::field::map_view::{MapView, SpriteBatch},
};

/// Writes the map `id` in the format that the extension of `file` selects, and returns the paths of the map and its
/// images.
///
/// Fails with [`io::ErrorKind::AlreadyExists`], and writes nothing, if that would overwrite a file that no export
/// wrote, or one with edits that have not been imported.
pub fn export_map(pack: &Pack, id: &str, file: &Path) -> io::Result<Vec<PathBuf>> {
    let documents =
        create_documents(pack, id, file).map_err(|diagnostic| io::Error::other(set_default_file(file, diagnostic)))?;
    ExportChecksums::read(file).check_overwrites(pack, &documents)?;
    write_documents(file, documents)
}

/// As [`export_map`], but overwrites any file.
pub fn force_export_map(pack: &Pack, id: &str, file: &Path) -> io::Result<Vec<PathBuf>> {
    write_documents(
        file,
        create_documents(pack, id, file).map_err(|diagnostic| io::Error::other(set_default_file(file, diagnostic)))?,
    )
}

fn write_documents(file: &Path, documents: Vec<(PathBuf, Vec<u8>)>) -> io::Result<Vec<PathBuf>> {
    documents.iter().try_for_each(|(path, bytes)| files::write_atomically(path, bytes))?;
    ExportChecksums::read(file).record_documents(&documents)?;
    Ok(documents.into_iter().map(|(path, _)| path).collect())
}

/// Returns the files to write. The images come first, so that the map is never on disk without them.
fn create_documents(pack: &Pack, id: &str, file: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let is_xml = match files::get_extension(&file.to_string_lossy()).as_str() {
        "tmx" => true,
        "tmj" | "json" => false,
        _ => return Err(Diagnostic::new(Code::Unreadable, "a Tiled map's name must end in .tmx, .tmj or .json")),
    };
    let document = pack.documents::<tag::Map>().get(id).ok_or_else(|| {
        let known_ids = pack.list_names(Kind::Map).into_iter().map(|name| &**name);
        Diagnostic::new(Code::UnknownId, format!("the pack has no map `{id}`")).with_suggestion(id, known_ids)
    })?;
    document.error.as_deref().cloned().map_or(Ok(()), Err)?;
    let content = Content::compile(pack);
    let map_id = content.find_id(id).unwrap_or_default();
    let mut exporter = MapExporter {
        content: &content,
        map_id,
        map: &content[map_id],
        image_directory: get_image_directory(file),
        images: Vec::new(),
    };
    let export_id = hash_value(&(id, file.file_name().unwrap_or_default().to_string_lossy(), &document.value));
    let state = exporter.create_state(&document.value, export_id);
    let map = exporter.create_map(
        &BakedTerrain::new(pack, &content, id, &content[map_id])?,
        MapRecord { map: Ref::new(id), state },
    )?;
    let text =
        if is_xml { tmx::write::encode_map(&map).to_document() } else { serde_json::to_vec(&map).map_err(Into::into) };
    let images = exporter.images.into_iter().map(|(path, png)| (file.with_file_name(path), png));
    Ok(images.chain([(file.into(), text.map_err(|error| Diagnostic::new(Code::Unreadable, error))?)]).collect())
}

struct MapExporter<'a> {
    content: &'a Content,
    map_id: MapId,
    map: &'a Map,
    image_directory: String,
    /// Each image's path relative to the map's file, and its PNG bytes.
    images: Vec<(String, Vec<u8>)>,
}

impl MapExporter<'_> {
    fn create_map(&mut self, baked_terrain: &BakedTerrain, record: MapRecord) -> Result<format::TmxMap, Diagnostic> {
        let map = self.map;
        let content = self.content;
        let mut tilesets = Vec::new();
        let mut next_gid = 1;
        for reference in &map.tilesets {
            let sheet =
                TileSheet::for_export(reference.name(), &content[reference], &content[&content[reference].art])?;
            let pack_id = content.manifest().id.to_string();
            let record = SheetRecord { pack_id, tileset: reference.clone(), hash: sheet.hash_content() };
            let tileset = self.create_tileset(&sheet, next_gid, &[])?;
            next_gid += tileset.tilecount.max(1) as u32;
            tilesets.push(format::TmxTileset {
                properties: CustomProperties::from_iter([encode_record(&record)]),
                ..tileset
            });
        }
        let mut baked_layers = baked_terrain.layers.iter();
        let mut create_terrain_layer = |name: &str, record: LayerRecord| {
            let to_gid = |tile: &Option<u32>| tile.map_or(Gid(0), |tile| Gid(next_gid + tile));
            let gids = baked_layers.next().into_iter().flatten().map(to_gid).collect();
            format::TmxLayer {
                properties: CustomProperties::from_iter([encode_record(&record), ("role", "Floor".into())]),
                ..self.create_tile_layer(if name.is_empty() { UNNAMED_LAYER } else { name }, gids)
            }
        };
        let ground = map.ground.clone().map(|terrain| create_terrain_layer("ground", LayerRecord::Ground(terrain)));
        let mut layers = Vec::from_iter(ground);
        for layer in &map.layers {
            layers.push(match layer {
                Layer::Tiles(layer) => self.convert_tile_layer(layer, &tilesets),
                Layer::Terrain(layer) => create_terrain_layer(&layer.name, LayerRecord::Terrain(layer.legend.clone())),
            });
        }
        if !baked_terrain.records.is_empty() {
            tilesets.push(self.create_tileset(&baked_terrain.sheet, next_gid, &baked_terrain.records)?);
        }
        layers.push(format::TmxLayer {
            locked: true,
            properties: CustomProperties::from_iter([
                encode_record(&LayerRecord::Origin),
                (PREVIEW_PROPERTY, true.to_string()),
            ]),
            ..create_visible_layer(TmxLayerKind::ImageLayer, "origin (tracks resizing)")
        });
        if let Some(props) = self.render_props() {
            let image = self.add_image("props", &props)?;
            let properties = [(PREVIEW_PROPERTY, true)].into_iter().collect();
            layers.push(format::TmxLayer {
                locked: true,
                image,
                properties,
                ..create_visible_layer(TmxLayerKind::ImageLayer, "props (preview)")
            });
        }
        let objects = self.create_objects(&record.state);
        let mut nextobjectid = objects.last().map_or(1, |last| last.id + 1);
        layers.push(format::TmxLayer { objects, ..create_visible_layer(TmxLayerKind::ObjectGroup, "things") });
        if !map.passability.is_empty() {
            let objects = passability::create_objects(map, nextobjectid);
            nextobjectid += objects.len() as u32;
            layers.push(format::TmxLayer { objects, ..create_visible_layer(TmxLayerKind::ObjectGroup, "passability") });
        }
        Ok(format::TmxMap {
            version: "1.8".into(),
            orientation: "orthogonal".into(),
            renderorder: match map.render_order {
                RenderOrder::RightDown => "right-down".into(),
                RenderOrder::LeftDown => "left-down".into(),
                RenderOrder::RightUp => "right-up".into(),
                RenderOrder::LeftUp => "left-up".into(),
            },
            width: map.size.x,
            height: map.size.y,
            tilewidth: map.tile_size().x,
            tileheight: map.tile_size().y,
            nextobjectid,
            properties: CustomProperties::from_iter([("name", map.name.clone()), encode_record(&record)]),
            tilesets,
            layers,
            ..format::TmxMap::default()
        })
    }

    fn add_image(&mut self, name: &str, bitmap: &Bitmap) -> Result<String, Diagnostic> {
        let format_path = |name: &str| format!("{}/{name}.png", self.image_directory);
        let is_taken = |name: &str| self.images.iter().any(|(existing_path, _)| *existing_path == format_path(name));
        let path = format_path(&generate_unique_id(&slugify_name(name, "tiles"), is_taken));
        self.images.push((path.clone(), encode_png(bitmap)?));
        Ok(path)
    }

    /// `records` has an entry for each tile if `sheet` is baked terrain, and is otherwise empty.
    fn create_tileset(
        &mut self,
        sheet: &TileSheet,
        firstgid: u32,
        records: &[TileRecord],
    ) -> Result<format::TmxTileset, Diagnostic> {
        let TileSheet { name, image, tileset, .. } = sheet;
        let mut described_tiles: BTreeSet<u32> = tileset
            .solid
            .iter()
            .chain(&tileset.wild)
            .chain(tileset.animations.keys())
            .chain(tileset.passability.keys())
            .copied()
            .collect();
        described_tiles.extend(0..records.len() as u32);
        let create_tile = |id: u32| {
            let flags = [("solid", &tileset.solid), ("wild", &tileset.wild)]
                .into_iter()
                .filter(|(_, tiles)| tiles.contains(&id));
            let frames = tileset
                .animations
                .get(&id)
                .into_iter()
                .flatten()
                .map(|&(tileid, duration)| TmxFrame { tileid, duration });
            let mut properties: CustomProperties = flags.map(|(flag, _)| (flag, true)).collect();
            if let Some(&entry) = tileset.passability.get(&id) {
                properties.inherit(&passability::create_properties(entry));
            }
            properties.inherit(&records.get(id as usize).map(encode_record).into_iter().collect());
            format::TmxTile { id, properties, animation: frames.collect(), ..Default::default() }
        };
        let grid = tileset.compute_grid_size(image.size());
        Ok(format::TmxTileset {
            firstgid,
            name: name.clone(),
            tilewidth: tileset.tile_size().x,
            tileheight: tileset.tile_size().y,
            margin: tileset.margin,
            spacing: tileset.spacing,
            columns: grid.x,
            tilecount: grid.x * grid.y,
            image: self.add_image(name, image.bitmap())?,
            imagewidth: image.size().x,
            imageheight: image.size().y,
            tiles: described_tiles.into_iter().map(create_tile).collect(),
            ..format::TmxTileset::default()
        })
    }

    fn convert_tile_layer(&self, layer: &TileLayer, tilesets: &[format::TmxTileset]) -> format::TmxLayer {
        let get_gid = |position: Point| {
            let tile = (*layer.rows.get(position.y as usize)?.0.get(position.x as usize)?)?;
            let tileset =
                tilesets.get(usize::from(tile.tileset_index)).filter(|set| tile.number < set.tilecount as u32)?;
            Some(Gid::new(tileset.firstgid + tile.number, tile.orientation))
        };
        let is_implied =
            role::infer_role(&layer.name).unwrap_or_default() == layer.role && !role::is_wall_name(&layer.name);
        let role_property = (!is_implied).then(|| ("role", format!("{:?}", layer.role)));
        format::TmxLayer {
            visible: Some(!layer.hidden),
            opacity: Some(f64::from(layer.opacity) / 100.0),
            properties: role_property.into_iter().chain([encode_record(&LayerRecord::Tiles)]).collect(),
            ..self.create_tile_layer(
                &layer.name,
                self.map.bounds().points().map(|position| get_gid(position).unwrap_or_default()).collect(),
            )
        }
    }

    fn create_tile_layer(&self, name: &str, gids: Vec<Gid>) -> format::TmxLayer {
        let whole = TileChunk {
            x: 0,
            y: 0,
            width: self.map.size.x,
            height: self.map.size.y,
            data: Some(LayerData::Numbers(gids)),
        };
        format::TmxLayer { whole, ..create_visible_layer(TmxLayerKind::TileLayer, name) }
    }

    /// Renders the map's props as one preview image. Returns `None` if there are none, or if the image would be too
    /// large.
    fn render_props(&self) -> Option<Bitmap> {
        let size = self.map.size;
        let cell_size = self.map.tile_size();
        check_image_size((size.x * cell_size.x.max(TILE_SIZE)) as u64, (size.y * cell_size.y.max(TILE_SIZE)) as u64)
            .ok()?;
        let view = MapView::new(self.content, self.map_id);
        let mut figures = SpriteBatch::default();
        let mut canvas = Canvas::new(size * TILE_SIZE);
        figures.add_props(&view, self.map.bounds(), |_| true);
        figures.draw(&mut canvas, false);
        let is_drawn = canvas.bitmap().pixels().any(|pixel| pixel[3] > 0);
        is_drawn.then(|| {
            resize(canvas.bitmap(), (size.x * cell_size.x) as u32, (size.y * cell_size.y) as u32, FilterType::Nearest)
        })
    }

    /// The baseline for imports of this export. `document` is the map as the pack has it, before linking.
    fn create_state(&self, document: &Map, export_id: u64) -> TiledState {
        let create_entry = |(id, element): (u32, MapElement)| {
            let (class, properties) = element.describe();
            let name = element.id().map(ToString::to_string).unwrap_or_default();
            // An import sees only the part of a trigger that is on the map.
            let size =
                element.size().map(|size| Rect::at(element.position(), size).intersection(self.map.bounds()).size());
            TiledObject {
                key: (id, 0),
                source: Some(id),
                class: class.into(),
                name: normalize_name(name.trim()),
                at: element.position(),
                size: size.filter(|&size| size != Point::new(1, 1)),
                properties: select_fields(class, &properties),
                pack_id: name,
                pack_at: element.position(),
                pack_hash: element.hash_content(),
            }
        };
        TiledState {
            export_id,
            name: normalize_name(&document.name),
            size: document.size,
            layers_hash: hash_layers(document),
            objects: (1..).zip(list_elements(document)).map(create_entry).collect(),
            ..TiledState::default()
        }
    }

    fn create_objects(&self, state: &TiledState) -> Vec<TmxObject> {
        let cell_size = self.map.tile_size();
        let create_object = |(index, entry): (usize, &TiledObject)| {
            let object_index = index.checked_sub(self.map.markers.len());
            let size = object_index
                .map_or(Point::new(1, 1), |index| self.content.get_layout(self.map_id).get_extent(index).size());
            let mut properties = CustomProperties::from_iter(&entry.properties);
            let record = ObjectRecord { export_id: state.export_id, object_id: entry.key.0 };
            properties.inherit(&CustomProperties::from_iter([encode_record(&record)]));
            TmxObject {
                id: entry.key.0,
                name: entry.name.clone(),
                kind: entry.class.clone(),
                x: f64::from(entry.at.x) * f64::from(cell_size.x),
                y: f64::from(entry.at.y) * f64::from(cell_size.y),
                width: (size.x * cell_size.x).into(),
                height: (size.y * cell_size.y).into(),
                visible: Some(true),
                properties,
                ..TmxObject::default()
            }
        };
        state.objects.iter().enumerate().map(create_object).collect()
    }
}

/// Sets `visible` and `opacity`, because Tiled treats a JSON layer without them as invisible.
fn create_visible_layer(kind: TmxLayerKind, name: &str) -> format::TmxLayer {
    format::TmxLayer { kind, name: name.into(), visible: Some(true), opacity: Some(1.0), ..format::TmxLayer::default() }
}
