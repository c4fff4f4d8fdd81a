//! Reads a map with the external tilesets and templates that it references. Each file may be XML or JSON.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;

use super::{
    classes::ClassDefaults,
    format::{Gid, ObjectTemplate, TmxLayer, TmxMap, TmxObject, TmxTileset},
    tmx,
    xml::XmlElement,
};
use crate::content::{Code, Diagnostic, io::files, syntax};

/// Reads the map in `file`, and applies its templates and class defaults. Fails unless the map is orthogonal.
pub fn read_map(file: &Path) -> Result<TmxMap, Diagnostic> {
    let mut map = read_document(file, tmx::read::parse_map)?;
    let error_message = match map.orientation.as_str() {
        "orthogonal" => None,
        "" => Some("this is not a Tiled map: it has no orientation".into()),
        other => Some(format!("the map's orientation is {other}; only orthogonal maps can be imported")),
    };
    if let Some(error_message) = error_message {
        return Err(Diagnostic::new(Code::Mismatch, error_message));
    }
    for tileset in &mut map.tilesets {
        tileset.file = tileset.source.as_ref().map_or(file.into(), |source| resolve_relative_path(file, source));
        if tileset.source.is_some() {
            let external_tileset = read_document(&tileset.file, tmx::read::parse_tileset)?;
            *tileset = TmxTileset { firstgid: tileset.firstgid, file: tileset.file.clone(), ..external_tileset };
        }
    }
    map.tilesets.sort_by_key(|tileset| tileset.firstgid);
    TemplateResolver { file, tilesets: &map.tilesets, cache: BTreeMap::new() }.apply(&mut map.layers)?;
    ClassDefaults::read(file)?.apply(&mut map);
    Ok(map)
}

/// Resolves `path`, which is written in `file`, against the directory of `file`.
pub fn resolve_relative_path(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(path.replace('\\', "/"))
}

/// Parses `file` with `from_xml` if it starts with `<`, and as JSON otherwise.
pub fn read_document<T: DeserializeOwned>(
    file: &Path,
    from_xml: fn(&XmlElement) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let text = files::read_text(file)?;
    let parsed = match text.trim_start().starts_with('<') {
        true => XmlElement::parse(&text).and_then(|root| from_xml(&root)),
        false => syntax::from_json(&text).map_err(|diagnostic| Diagnostic {
            message: format!("not a Tiled document: {}", diagnostic.message),
            ..diagnostic
        }),
    };
    parsed.map_err(|diagnostic| diagnostic.with_file(file.to_string_lossy()))
}

struct TemplateResolver<'a> {
    file: &'a Path,
    tilesets: &'a [TmxTileset],
    cache: BTreeMap<String, TmxObject>,
}

impl TemplateResolver<'_> {
    fn apply(&mut self, layers: &mut [TmxLayer]) -> Result<(), Diagnostic> {
        for layer in layers {
            self.apply(&mut layer.layers)?;
            for object in &mut layer.objects {
                let Some(path) = object.template.take() else { continue };
                let base = match self.cache.entry(path) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let base = read_template(&resolve_relative_path(self.file, entry.key()), self.tilesets)?;
                        entry.insert(base)
                    }
                };
                inherit_from_template(object, base);
            }
        }
        Ok(())
    }
}

/// Reads the object of the template `file`, and converts its global tile id to the numbering of the map's `tilesets`.
fn read_template(file: &Path, tilesets: &[TmxTileset]) -> Result<TmxObject, Diagnostic> {
    let ObjectTemplate { tileset, object } = read_document(file, tmx::read::parse_template)?;
    let remap_gid = |(gid, template_tileset): (Gid, TmxTileset)| {
        let canonical_path = fs::canonicalize(resolve_relative_path(file, &template_tileset.source?)).ok()?;
        let map_tileset =
            tilesets.iter().find(|other| fs::canonicalize(&other.file).is_ok_and(|other| other == canonical_path))?;
        Some(Gid::new(
            gid.number().checked_sub(template_tileset.firstgid)?.checked_add(map_tileset.firstgid)?,
            gid.orientation(),
        ))
    };
    Ok(TmxObject { gid: object.gid.zip(tileset).and_then(remap_gid), ..object })
}

fn inherit_from_template(object: &mut TmxObject, base: &TmxObject) {
    fn fill_if_default<T: Default + PartialEq + Clone>(field: &mut T, base: &T) {
        if syntax::is_default(field) {
            field.clone_from(base);
        }
    }
    fill_if_default(&mut object.name, &base.name);
    fill_if_default(&mut object.kind, &base.class().to_owned());
    fill_if_default(&mut object.width, &base.width);
    fill_if_default(&mut object.height, &base.height);
    fill_if_default(&mut object.rotation, &base.rotation);
    fill_if_default(&mut object.visible, &base.visible);
    fill_if_default(&mut object.gid, &base.gid);
    fill_if_default(&mut object.ellipse, &base.ellipse);
    fill_if_default(&mut object.polygon, &base.polygon);
    fill_if_default(&mut object.polyline, &base.polyline);
    fill_if_default(&mut object.text, &base.text);
    object.properties.inherit(&base.properties);
}
