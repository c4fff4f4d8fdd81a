//! The default properties of classes, from the `.tiled-project` file of a map.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use super::{
    format::{CustomProperties, TmxLayer, TmxLayerKind, TmxMap, TmxObject, TmxTileset},
    properties::EXPORT_PROPERTY,
    read::{read_document, resolve_relative_path},
    xml::XmlElement,
};
use crate::{
    authoring::import::tiled::objects::object_classes,
    content::{Diagnostic, io::files, syntax},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TiledProject {
    property_types: Vec<ClassDefinition>,
    /// Where the classes of objects were defined before Tiled 1.9.
    object_types_file: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClassDefinition {
    name: String,
    #[serde(alias = "properties")]
    members: CustomProperties,
    /// The kinds of element that may have this class. `None` allows all.
    use_as: Option<Vec<String>>,
}

/// The classes that apply to one map.
#[derive(Default)]
pub struct ClassDefaults(Vec<ClassDefinition>);

impl ClassDefaults {
    /// Reads the projects in the nearest directory that has one, starting at the directory of `map_file`.
    pub fn read(map_file: &Path) -> Result<Self, Diagnostic> {
        let map_file = fs::canonicalize(map_file).unwrap_or_else(|_| map_file.into());
        let project_files = map_file.ancestors().skip(1).map(list_projects).find(|paths| !paths.is_empty());
        let mut classes = Vec::new();
        for path in project_files.unwrap_or_default() {
            let project: TiledProject = syntax::from_json(&files::read_text(&path)?)
                .map_err(|diagnostic| diagnostic.with_file(path.to_string_lossy()))?;
            classes.extend(project.property_types);
            let types_file = resolve_relative_path(&path, &project.object_types_file);
            if types_file.is_file() {
                classes.extend(read_document(&types_file, parse_object_types)?);
            }
        }
        Ok(Self(classes))
    }

    /// Gives each element of `map` the defaults of its class that it does not override.
    pub fn apply(&self, map: &mut TmxMap) {
        map.properties.inherit(&self.get_defaults(&map.class, "map"));
        for tileset in &mut map.tilesets {
            tileset.properties.inherit(&self.get_defaults(&tileset.class, "tileset"));
            for tile in &mut tileset.tiles {
                tile.properties.inherit(&self.get_defaults(&tile.class, "tile"));
                self.apply_to_layers(tile.objectgroup.as_mut_slice(), &[]);
            }
        }
        self.apply_to_layers(&mut map.layers, &map.tilesets);
    }

    fn apply_to_layers(&self, layers: &mut [TmxLayer], tilesets: &[TmxTileset]) {
        for layer in layers {
            layer.properties.inherit(&self.get_defaults(&layer.class, "layer"));
            for object in &mut layer.objects {
                self.apply_to_object(object, tilesets);
            }
            if layer.kind == TmxLayerKind::Group {
                self.apply_to_layers(&mut layer.layers, tilesets);
            }
        }
    }

    fn apply_to_object(&self, object: &mut TmxObject, tilesets: &[TmxTileset]) {
        let mut defaults = self.get_defaults(object.class(), "object");
        // The properties of an object's tile take precedence over those of its class.
        if let Some(tile) = object.gid.and_then(|gid| gid.find_tile(tilesets)) {
            defaults.0.retain(|name, _| tile.properties.get(name).is_none());
        }
        // An exported object has all of its fields in the pack, and a default must not replace them.
        if object.properties.get(EXPORT_PROPERTY).is_some() {
            let class = object.class().to_lowercase();
            defaults.0.retain(|name, _| !object_classes::has_field(&class, name));
        }
        object.properties.inherit(&defaults);
    }

    fn get_defaults(&self, class_name: &str, usage: &str) -> CustomProperties {
        let is_usable = |class: &ClassDefinition| {
            class.use_as.as_ref().is_none_or(|usages| usages.iter().any(|allowed_usage| allowed_usage == usage))
        };
        let class = self.0.iter().find(|class| !class_name.is_empty() && class.name == class_name && is_usable(class));
        class.map(|class| class.members.clone()).unwrap_or_default()
    }
}

fn list_projects(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let is_hidden = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut paths: Vec<PathBuf> = entries.filter(|entry| !is_hidden(entry)).map(|entry| entry.path()).collect();
    paths.retain(|path| files::get_extension(&path.to_string_lossy()) == "tiled-project");
    paths.sort();
    paths
}

fn parse_object_types(root: &XmlElement) -> Result<Vec<ClassDefinition>, Diagnostic> {
    let parse_member = |member: &XmlElement| {
        Ok((member.parse_attribute::<String>("name")?, member.parse_attribute::<String>("default")?))
    };
    let parse_class = |element: &XmlElement| {
        let members = element.iter_children("property").map(parse_member).collect::<Result<_, Diagnostic>>()?;
        Ok(ClassDefinition {
            name: element.parse_attribute("name")?,
            members,
            use_as: Some(vec!["object".into(), "tile".into()]),
        })
    };
    root.iter_children("objecttype").map(parse_class).collect()
}
