//! Imports a Tiled map into a pack.

use std::{collections::BTreeSet, path::Path};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    defaults,
    file::{
        format,
        format::{Gid, TmxLayerKind, Vertex},
        read,
    },
    objects::{
        converter::ObjectConverter,
        imported_objects::{ImportedObjects, SkippedObject},
    },
    report::{ImportReport, set_default_file},
    role::slugify_name,
    round_trip::{
        baseline,
        baseline::{MapRecord, decode_record, hash_layers},
        checksums::ExportChecksums,
        object_merge::{FileObjects, ObjectMerge},
    },
    tiles::{
        flat_layer,
        layer_merge::reduce_layer_count,
        layer_stack::LayerStack,
        terrain::TerrainReader,
        tile_sheet::{SheetRecord, to_custom_tile_size},
        tileset_loader::{TilesetLoader, validate_tile_size},
    },
    unused_properties,
};
use crate::{
    authoring::edit::references::check_new_id,
    content::{
        Code, Content, Diagnostic, Kind, Pack, check_references,
        io::files,
        model::{Map, RenderOrder, TileLayer, TileRole, TiledState},
        syntax, tag,
    },
};

/// What to do if the pack already has a map with the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExistingMapPolicy {
    /// The import fails.
    Reject,
    /// Imports the file's tiles and objects, and keeps the map's scripts, encounters and other settings.
    Replace,
}

/// The result of an import.
pub struct ImportedMap {
    /// The pack with the map and its images added. Nothing has been saved.
    pub pack: Pack,
    /// What was imported and what was omitted.
    pub report: ImportReport,
}

/// Derives a map id from the name of `file`.
pub fn suggest_map_id(file: &Path) -> String {
    slugify_name(&file.file_stem().unwrap_or_default().to_string_lossy(), "map")
}

/// Reads the map in `file`, and returns a copy of `pack` that has it as `id`.
pub fn import_map(pack: &Pack, file: &Path, id: &str, policy: ExistingMapPolicy) -> Result<ImportedMap, Diagnostic> {
    find_replaced_map(pack, id, policy)
        .and_then(|old| build_import(pack, file, id, old))
        .map_err(|diagnostic| set_default_file(file, diagnostic))
}

/// Returns the map that an import as `id` would replace. If there is none, checks that `id` is valid for a new map.
fn find_replaced_map<'a>(pack: &'a Pack, id: &str, policy: ExistingMapPolicy) -> Result<Option<&'a Map>, Diagnostic> {
    match pack.documents::<tag::Map>().get(id).filter(|_| policy == ExistingMapPolicy::Replace) {
        Some(old) => old.error.as_deref().cloned().map_or(Ok(Some(&*old.value)), Err),
        None => {
            check_new_id(pack, Kind::Map, id).map(|()| None).map_err(|cause| Diagnostic::new(Code::DuplicateId, cause))
        }
    }
}

fn build_import(
    original_pack: &Pack,
    file: &Path,
    id: &str,
    replaced_map: Option<&Map>,
) -> Result<ImportedMap, Diagnostic> {
    let source = read::read_map(file)?;
    let content = Content::compile(original_pack);
    let record = MapRecord::read(&source)?;
    if record.is_none() && replaced_map.is_some() && source.layers.iter().any(is_unidentified_terrain) {
        let message = "release 0.1.0 exported this file, and its terrain would be imported as plain tiles";
        return Err(Diagnostic::new(Code::Mismatch, message)
            .with_help("import it with 0.1.0, or delete each layer's `terrain` property to accept plain tiles"));
    }
    let baseline = record
        .as_ref()
        .zip(replaced_map)
        .and_then(|(record, replaced_map)| record.find_baseline(&content, id, replaced_map));
    let mut pack = original_pack.clone();
    let mut report = ImportReport::default();
    let name = source.properties.get("name");
    let old_map = replaced_map.cloned().unwrap_or_else(|| Map { name: name.unwrap_or(id).into(), ..Map::default() });
    let mut map = old_map.clone();
    let (imported_objects, skipped) = import_layers(&source, &content, &mut map, &mut pack, &mut report)?;
    let layers_hash = hash_layers(&map);
    let origin = baseline::find_origin(&source.layers, Vertex::default(), map.tile_size())
        .map(|position| position - report.origin);
    if let Some(baseline) = baseline.as_ref().filter(|baseline| baseline.layers_hash != hash_layers(&old_map)) {
        if layers_hash == baseline.layers_hash && old_map.size == map.size {
            map.clone_from(&old_map);
            report.notes.push("Kept the pack's tiles, which were edited after the export; the file's were not.".into());
        } else {
            report.notes.push("The file's tiles replace the edits to the pack's tiles since the export.".into());
        }
    }
    match (name, &baseline) {
        (Some(name), Some(baseline)) if name != baseline.name => {
            map.name = name.into();
            report.notes.push(format!("Changed the map's name to {name:?}."));
        }
        (Some(name), None) if name != map.name => {
            report.add_omission("the property `name` of the map: it keeps its own");
        }
        _ => {}
    }
    if source.backgroundcolor.is_some() {
        report.add_omission("the map's background colour");
    }
    unused_properties::report_unused_properties(&source, record.is_some(), &mut report);

    pack.insert::<tag::Map>(id, map);
    let export_id = record.as_ref().map_or(0, |record| record.state.export_id);
    let file_objects = FileObjects { candidates: &imported_objects.candidates, skipped: &skipped, export_id, origin };
    let (origin, objects) =
        ObjectMerge::new(&mut pack, id, &old_map, &file_objects, baseline.as_ref(), &mut report).apply()?;
    let mut map = pack.get::<tag::Map>(id).cloned().unwrap_or_default();
    if let Some(record) = record {
        let name = name.map_or_else(|| record.state.name.clone(), str::to_owned);
        let size = map.size;
        let state = TiledState { export_id, name, size, origin, layers_hash, objects, ..TiledState::default() };
        let file_hash = xxh3_64(&files::read_bytes(file)?);
        // Importing an unedited export does not change the map.
        if baseline.as_ref() != Some(&state) || !ExportChecksums::read(file).is_unedited(file, file_hash) {
            let file_hash = report.omissions.is_empty().then_some(file_hash);
            map.tiled = Some(record.compute_difference(TiledState { file_hash, ..state }).into());
        }
    }
    defaults::insert_with_defaults(&mut pack, id, map, replaced_map, &content, &mut report);
    check_readable(&pack, id)?;
    check_no_new_errors(original_pack, &pack)?;
    Ok(ImportedMap { pack, report })
}

/// Whether `layer` was exported from terrain, with tiles that do not record which terrain they stand for.
fn is_unidentified_terrain(layer: &format::TmxLayer) -> bool {
    let is_terrain_index = layer.properties.get("terrain").is_some_and(|value| value.parse::<u8>().is_ok());
    is_terrain_index || layer.layers.iter().any(is_unidentified_terrain)
}

/// Replaces the size, the layers and the tilesets of `map` with those of `source`, and converts its objects.
fn import_layers(
    source: &format::TmxMap,
    content: &Content,
    map: &mut Map,
    pack: &mut Pack,
    report: &mut ImportReport,
) -> Result<(ImportedObjects, Vec<SkippedObject>), Diagnostic> {
    let cell_size = validate_tile_size(source.tilewidth, source.tileheight)?;
    let mut flat_layers = flat_layer::flatten_layers(source, cell_size, report)?;
    let mut tileset_loader = TilesetLoader::new(&source.tilesets);
    // Exported tilesets keep their indices in the map, even if no layer uses them.
    for tileset in source.tilesets.iter().filter(|tileset| decode_record::<SheetRecord>(&tileset.properties).is_some())
    {
        tileset_loader.load_tile(Gid(tileset.firstgid))?;
    }
    let mut layer_stack = LayerStack::new(report.size);
    let mut imported_objects = ImportedObjects::default();
    let mut terrain_reader = TerrainReader::new(content, report.size);
    for layer in &mut flat_layers {
        if layer.source.kind == TmxLayerKind::ObjectGroup {
            if matches!(layer.attributes.role, TileRole::Solid | TileRole::Wild) {
                report.layers.push((format!("{} (objects)", layer.source.name), layer.attributes.role));
            }
            ObjectConverter { pack, tileset_loader: &mut tileset_loader, report, cell_size }
                .convert_layer(layer, &mut imported_objects)?;
            continue;
        }
        report.layers.push((
            layer.source.name.clone() + if layer.attributes.is_hidden { " (hidden)" } else { "" },
            layer.attributes.role,
        ));
        let had_tiles = !layer.cells.is_empty();
        let terrain_layer = terrain_reader.extract_layer(layer, &mut tileset_loader, report)?;
        let is_only_terrain = layer.cells.is_empty() && (had_tiles || terrain_layer.is_some());
        layer_stack.layers.extend(terrain_layer);
        if !is_only_terrain {
            layer_stack.add_layer(layer, &mut tileset_loader, &mut imported_objects, report)?;
        }
    }
    for (name, role, cells) in [
        ("Collision", TileRole::Solid, &imported_objects.solid_cells),
        ("Encounters", TileRole::Wild, &imported_objects.wild_cells),
    ] {
        if !cells.is_empty() {
            let placeholder_tile = tileset_loader.get_placeholder_tile(role, cell_size)?;
            layer_stack.push_layer(
                TileLayer { hidden: true, ..TileLayer::new(name, role) },
                cells.iter().map(|&position| (position, placeholder_tile)),
            );
        }
    }
    map.size = report.size;
    if map.tile_size() != cell_size {
        map.tile_size = to_custom_tile_size(cell_size);
    }
    map.render_order = match source.renderorder.as_str() {
        "left-down" => RenderOrder::LeftDown,
        "right-up" => RenderOrder::RightUp,
        "left-up" => RenderOrder::LeftUp,
        _ => RenderOrder::RightDown,
    };
    map.ground = terrain_reader.ground;
    map.layers = reduce_layer_count(
        layer_stack.layers,
        map.size,
        |tile| tileset_loader.is_overhanging(tile, cell_size),
        report,
    )?;
    map.tilesets = tileset_loader.add_to_pack(pack, report)?;
    map.passability = imported_objects.cell_rules.get_entries();
    let skipped = imported_objects.list_skipped(&flat_layers);
    Ok((imported_objects, skipped))
}

/// Rejects a map that could be saved, but would exceed a parser limit when it is loaded.
fn check_readable(pack: &Pack, id: &str) -> Result<(), Diagnostic> {
    let text = pack.get::<tag::Map>(id).map(syntax::to_compact_ron).unwrap_or_default();
    let wrap_error =
        |Diagnostic { code, message, .. }| Diagnostic::new(code, format!("it has too many objects: {message}"));
    syntax::from_ron::<Map>(&text).map(drop).map_err(wrap_error)
}

/// Rejects an import that adds reference errors to the pack, such as NPCs outside a map that has shrunk.
fn check_no_new_errors(before: &Pack, after: &Pack) -> Result<(), Diagnostic> {
    let list_errors = |pack: &Pack| check_references(pack).into_iter().filter(Diagnostic::is_error);
    let known_errors: BTreeSet<(String, String)> =
        list_errors(before).map(|error| (error.file, error.message)).collect();
    let Some(error) =
        list_errors(after).find(|error| !known_errors.contains(&(error.file.clone(), error.message.clone())))
    else {
        return Ok(());
    };
    Err(Diagnostic::new(error.code, format!("importing it would break {}: {}", error.file, error.message)))
}
