//! Lists the custom properties of a Tiled map that an import does not use.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    file::{
        format::{CustomProperties, TmxLayer, TmxMap, TmxObject, TmxTileset},
        properties::EXPORT_PROPERTY,
    },
    objects::object_classes,
    report::ImportReport,
    role,
    tiles::{flat_layer::PREVIEW_PROPERTY, passability, passability::is_rule_property},
};
use crate::content::model::TileRole;

/// Adds each unused property of `map`, and of its layers, objects, tilesets and tiles, to `report`.
pub fn report_unused_properties(map: &TmxMap, is_export: bool, report: &mut ImportReport) {
    let mut audit = PropertyAudit { tilesets: &map.tilesets, report, is_export, object_classes: BTreeMap::new() };
    audit.check_properties(&map.properties, "the map", |name| name == "name");
    audit.check_layers(&map.layers);
    for tileset in &map.tilesets {
        audit.check_tileset(tileset);
    }
}

struct PropertyAudit<'a> {
    tilesets: &'a [TmxTileset],
    report: &'a mut ImportReport,
    is_export: bool,
    /// For each global tile id, the classes of the objects that show the tile and so inherit its properties.
    object_classes: BTreeMap<u32, BTreeSet<String>>,
}

impl PropertyAudit<'_> {
    fn check_properties(&mut self, properties: &CustomProperties, owner: &str, is_imported: impl Fn(&str) -> bool) {
        for name in properties.list_unimported(|name| self.is_export && name == EXPORT_PROPERTY || is_imported(name)) {
            self.report.add_omission(format!("the property `{name}` of {owner}"));
        }
    }

    fn check_layers(&mut self, layers: &[TmxLayer]) {
        for layer in layers {
            let properties = &layer.properties;
            self.check_properties(properties, &format!("the layer \"{}\"", layer.name), |name| match name {
                "role" => properties.get(name).and_then(role::infer_role).is_some(),
                PREVIEW_PROPERTY => true,
                _ => get_switched_role(properties, name).is_some(),
            });
            for object in &layer.objects {
                self.check_object(object, &layer.name);
            }
            self.check_layers(&layer.layers);
        }
    }

    fn check_object(&mut self, object: &TmxObject, layer_name: &str) {
        let tile = object.gid.and_then(|gid| gid.find_tile(self.tilesets));
        let class = match tile {
            Some(tile) if object.class().is_empty() => tile.class.to_lowercase(),
            _ => object.class().to_lowercase(),
        };
        let owner = match class.as_str() {
            "" => format!("an object on \"{layer_name}\""),
            _ if object.name.is_empty() => format!("an object of the class `{class}` on \"{layer_name}\""),
            _ => format!("the {class} \"{}\" on \"{layer_name}\"", object.name),
        };
        let role = role::infer_role(&class).or_else(|| role::infer_role(layer_name));
        let is_region =
            (role == Some(TileRole::Solid) || class == passability::PASSABILITY_CLASS) && object.polyline.is_empty();
        self.check_properties(&object.properties, &owner, |name| {
            object_classes::has_field(&class, name) || is_region && is_rule_property(name)
        });
        if let Some(gid) = object.gid {
            self.object_classes.entry(gid.number()).or_default().insert(class);
        }
    }

    fn check_tileset(&mut self, tileset: &TmxTileset) {
        let owner = format!("the tileset \"{}\"", tileset.name);
        self.check_properties(&tileset.properties, &owner, |_| false);
        for wang_set in &tileset.wangsets {
            let owner = format!("the terrain set \"{}\" of {owner}", wang_set.name);
            for properties in wang_set.colors.iter().map(|color| &color.properties).chain([&wang_set.properties]) {
                self.check_properties(properties, &owner, |_| false);
            }
        }
        let tile_owner = format!("a tile of {owner}");
        let tiles = tileset.tiles.iter().map(|tile| (&tile.id, &tile.properties));
        for (id, properties) in tiles.chain(&tileset.tileproperties) {
            let classes = self.object_classes.remove(&tileset.firstgid.saturating_add(*id)).unwrap_or_default();
            self.check_properties(properties, &tile_owner, |name| {
                matches!(get_switched_role(properties, name), Some(TileRole::Solid | TileRole::Wild))
                    || is_rule_property(name)
                    || classes.iter().any(|class| object_classes::has_field(class, name))
            });
        }
        let shape_owner = format!("a collision shape of {owner}");
        for group in tileset.tiles.iter().filter_map(|tile| tile.objectgroup.as_ref()) {
            for properties in group.objects.iter().map(|object| &object.properties).chain([&group.properties]) {
                self.check_properties(properties, &shape_owner, |_| false);
            }
        }
    }
}

/// The role that the property `name` switches on or off, if its value is a Boolean.
fn get_switched_role(properties: &CustomProperties, name: &str) -> Option<TileRole> {
    let role = if role::is_passable_name(name) { Some(TileRole::Solid) } else { role::infer_role(name) };
    role.filter(|_| properties.is_off(name) || properties.is_true(name))
}
