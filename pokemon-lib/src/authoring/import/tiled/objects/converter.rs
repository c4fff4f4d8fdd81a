//! Converts Tiled's objects to markers, map objects, and cells that are solid, wild or blocked on some sides.

use image::imageops::rotate90;

use super::{
    imported_objects::{ImportCandidate, ImportedObjects},
    map_element::MapElement,
    object_classes,
    object_classes::MARKER_CLASS,
    outline::{ObjectOutline, floor_with_tolerance},
};
use crate::{
    authoring::import::tiled::{
        file::format::{CustomProperties, Gid, TmxObject, Vertex},
        report::ImportReport,
        role,
        role::slugify_name,
        tiles::{
            flat_layer::{FlatLayer, LayerAttributes},
            passability,
            passability::PassabilityRule,
            tile_sheet::{add_image, find_unused_id, has_same_pixels},
            tileset_loader::TilesetLoader,
        },
    },
    content::{
        Diagnostic, Kind, Name, Pack,
        model::{MAX_FOOTPRINT, MapObject, Marker, Prop, PropLayer, TILE_SIZE, TileRole},
        normalize_name, tag,
    },
    engine::{Bitmap, Point, Rect},
};

/// Enough for a warp along a whole side of the largest map.
const MAX_WARPS_PER_OBJECT: usize = 4096;

/// Classes of objects that run scripts in other engines. They do not take the role of their layer.
const EVENT_CLASSES: [&str; 4] = ["event", "init", "interact", "spawn"];

/// Converts the objects of a Tiled map's object layers.
pub struct ObjectConverter<'a, 'b> {
    pub pack: &'a mut Pack,
    pub tileset_loader: &'a mut TilesetLoader<'b>,
    pub report: &'a mut ImportReport,
    pub cell_size: Point,
}

impl ObjectConverter<'_, '_> {
    pub fn convert_layer(
        &mut self,
        layer: &FlatLayer,
        imported_objects: &mut ImportedObjects,
    ) -> Result<(), Diagnostic> {
        layer.source.objects.iter().try_for_each(|object| self.convert_object(object.clone(), layer, imported_objects))
    }

    fn convert_object(
        &mut self,
        mut object: TmxObject,
        layer: &FlatLayer,
        imported_objects: &mut ImportedObjects,
    ) -> Result<(), Diagnostic> {
        let anchor = self.inherit_from_tile(&mut object)?;
        let shape = ObjectOutline::from_object(&object, layer.attributes.offset, anchor, self.cell_size);
        let class = object.class().to_lowercase();
        let bounds = Rect::at(Point::ZERO, self.report.size);
        let layer_label = format!("on \"{}\"", layer.source.name);
        let label = format!(
            "the {} {} {layer_label}",
            if class.is_empty() { "object" } else { &class },
            match object.name.as_str() {
                "" => object.id.to_string(),
                name => format!("\"{name}\""),
            }
        );
        let has_id = matches!(class.as_str(), "person" | "item" | "obstacle");
        let id = if has_id {
            imported_objects.object_ids.allocate_name(&get_object_id(&object, &class))
        } else {
            Name::default()
        };
        let map_object = object_classes::create_default_object(&class, &id, self.pack);
        let has_known_class = map_object.is_some() || class == MARKER_CLASS;
        let is_visible = !layer.attributes.is_hidden && object.visible != Some(false);
        let is_zone =
            !has_known_class && self.add_zone(&object, &shape, layer.attributes.role, &label, imported_objects);
        let map_object = map_object.or_else(|| {
            object_classes::create_default_object("prop", "", self.pack).filter(|_| object.gid.is_some() && is_visible)
        });
        // A tile object occupies the bottom row of its image.
        let area = match shape.get_cell_bounds() {
            area if object.gid.is_some() => Rect::new(area.x, area.bottom() - 1, area.w, 1),
            area => area,
        };
        let clipped_area = area.intersection(bounds);
        if !has_known_class && map_object.is_none() {
            if !is_zone {
                self.report.add_omission(format!("{} {layer_label}", describe_object_kind(&object)));
            }
        } else if clipped_area.is_empty() {
            self.report.add_omission(format!("{label}: it is off the map"));
        } else if class == MARKER_CLASS {
            let name = imported_objects.marker_names.allocate_name(&get_object_id(&object, MARKER_CLASS));
            let marker = MapElement::Marker(name, Marker { at: clipped_area.corner(), facing: None });
            imported_objects.candidates.push(ImportCandidate::new(&label, marker, &object, 0, &object.properties));
        } else if let Some(mut map_object) = map_object {
            let mut properties = if has_known_class { object.properties.clone() } else { CustomProperties::default() };
            let can_have_prop =
                !matches!(map_object, MapObject::Person(_) | MapObject::Trigger(_) | MapObject::Warp(_));
            if let Some(gid) = object.gid.filter(|_| can_have_prop && is_visible && properties.get("prop").is_none()) {
                let is_solid = has_known_class && class != "prop";
                let Some(prop) =
                    self.find_or_add_prop(gid, &object, shape.get_cell_bounds(), is_solid, layer.attributes)?
                else {
                    self.report
                        .add_omission(format!("{label}: its tile is missing, or is over {MAX_FOOTPRINT} cells a side"));
                    return Ok(());
                };
                properties.0.insert("prop".into(), prop.to_string());
            }
            if let MapObject::Trigger(trigger) = &mut map_object {
                trigger.size = Some(clipped_area.size()).filter(|&size| size != Point::new(1, 1));
            }
            // A warp that covers several cells becomes one warp for each cell.
            for (cell_index, position) in
                (0..).zip(clipped_area.points()).take(if class == "warp" { MAX_WARPS_PER_OBJECT } else { 1 })
            {
                *map_object.position_mut() = position;
                let map_object = MapElement::Object(map_object.clone());
                imported_objects.candidates.push(ImportCandidate::new(
                    &label,
                    map_object,
                    &object,
                    cell_index,
                    &properties,
                ));
            }
        }
        Ok(())
    }

    /// Marks the cells or edges under `object` as solid, wild or blocked on some sides. Returns false if `object` is
    /// none of these. `label` names it in the report.
    fn add_zone(
        &mut self,
        object: &TmxObject,
        shape: &ObjectOutline,
        layer_role: TileRole,
        label: &str,
        imported_objects: &mut ImportedObjects,
    ) -> bool {
        let class = object.class().to_lowercase();
        let bounds = Rect::at(Point::ZERO, self.report.size);
        let is_line = !object.polyline.is_empty();
        let role = role::infer_role(&class).unwrap_or(layer_role);
        if object.text.is_some() || EVENT_CLASSES.contains(&class.as_str()) {
            return false;
        }
        if role != TileRole::Solid && class != passability::PASSABILITY_CLASS {
            let is_wild = role == TileRole::Wild && !is_line;
            if is_wild {
                imported_objects.wild_cells.extend(shape.iter_covered_cells(bounds));
            }
            return is_wild;
        }
        if is_line {
            for (position, side) in shape.find_blocked_sides(bounds) {
                imported_objects.cell_rules.add_wall(position, side);
            }
            return true;
        }
        let rule = PassabilityRule::parse(&object.properties).unwrap_or_else(|cause| {
            self.report.add_omission(format!("the blocked sides of {label}: {cause}"));
            None
        });
        match rule {
            // A tile object inherits the properties of its tile, and those describe the tile on a tile layer.
            Some(rule) if object.gid.is_none() => {
                for position in shape.iter_covered_cells(bounds) {
                    imported_objects.cell_rules.add_region(position, rule.get_entry());
                    if role == TileRole::Solid {
                        imported_objects.solid_cells.remove(&position);
                    }
                }
            }
            _ if role == TileRole::Solid => imported_objects.solid_cells.extend(shape.iter_covered_cells(bounds)),
            _ => return false,
        }
        true
    }

    /// Copies the properties, class and size that `object` inherits from its tile. Returns its anchor: the location of
    /// its position within its bounding box, from 0 to 1.
    fn inherit_from_tile(&mut self, object: &mut TmxObject) -> Result<Vertex, Diagnostic> {
        let Some((gid, (tileset, tile))) =
            object.gid.and_then(|gid| Some((gid, self.tileset_loader.find_source(gid)?)))
        else {
            return Ok(Vertex::default());
        };
        if let Some(tile) = tile {
            object.properties.inherit(&tile.properties);
            if object.class().is_empty() {
                object.class.clone_from(&tile.class);
            }
        }
        if let Some((sheet, _)) =
            self.tileset_loader.load_sheet(gid)?.filter(|_| object.width <= 0.0 || object.height <= 0.0)
        {
            object.width = sheet.tileset.tile_size().x.into();
            object.height = sheet.tileset.tile_size().y.into();
        }
        let alignment = tileset.objectalignment.as_str();
        let get_anchor_fraction = |start: &str, end: &str| match (alignment.contains(start), alignment.contains(end)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        Ok(match alignment {
            "" | "unspecified" => Vertex { x: 0.0, y: 1.0 },
            _ => Vertex { x: get_anchor_fraction("left", "right"), y: get_anchor_fraction("top", "bottom") },
        })
    }

    /// Returns the id of the prop that matches the tile object, adding one to the pack if necessary. Returns `None` if
    /// the tile is missing or `area` exceeds [`MAX_FOOTPRINT`].
    fn find_or_add_prop(
        &mut self,
        gid: Gid,
        object: &TmxObject,
        area: Rect,
        is_solid: bool,
        attributes: LayerAttributes,
    ) -> Result<Option<Name>, Diagnostic> {
        let is_within_limit = area.w.max(area.h) <= MAX_FOOTPRINT as i32;
        let Some((sheet, number)) = self.tileset_loader.load_sheet(gid)?.filter(|_| is_within_limit) else {
            return Ok(None);
        };
        let scale_to_pixels = |length: f64, cell_length: i32| {
            floor_with_tolerance(length * f64::from(TILE_SIZE) / f64::from(cell_length) + 0.5)
                .clamp(1, 2 * TILE_SIZE * MAX_FOOTPRINT as i32)
        };
        let size = Point::new(
            scale_to_pixels(object.width, self.cell_size.x),
            scale_to_pixels(object.height, self.cell_size.y),
        );
        if object.rotation % 90.0 != 0.0 {
            self.report.add_omission("the part of a quarter turn by which a tile object is turned");
        }
        let quarter_turn_count = floor_with_tolerance(object.rotation / 90.0 + 0.5).rem_euclid(4);
        let bitmap: Bitmap = (0..quarter_turn_count)
            .fold(sheet.render_tile(number, gid.orientation(), size), |bitmap, _| rotate90(&bitmap));
        let symbol = if is_solid || sheet.tileset.solid.contains(&number) { "#" } else { "." };
        let layer = match attributes.role {
            TileRole::Above => PropLayer::Above,
            TileRole::Floor if attributes.is_role_explicit => PropLayer::Floor,
            _ => PropLayer::Standing,
        };
        let prop = Prop { footprint: vec![symbol.repeat(area.w as usize)], layer, frames: 1, ..Prop::default() };
        let has_same_image = |name: &str| {
            let existing = self.pack.get::<tag::Image>(&format!("{}/{name}", Kind::Prop.directory()));
            existing.is_some_and(|existing| has_same_pixels(existing, &bitmap))
        };
        if let Some((name, _)) = self
            .pack
            .documents::<tag::Prop>()
            .iter()
            .find(|(name, existing)| *existing.value == prop && has_same_image(name))
        {
            return Ok(Some(name.clone()));
        }
        let name = find_unused_id(self.pack, Kind::Prop, &format!("{}_{number}", slugify_name(&sheet.name, "tile")));
        add_image(self.pack, Kind::Prop, &name, &bitmap)?;
        self.pack.insert::<tag::Prop>(&name, prop);
        Ok(Some(name))
    }
}

/// Returns the name of `object`. An unnamed object gets `class` and its Tiled id, which is also stable across imports.
fn get_object_id(object: &TmxObject, class: &str) -> String {
    if object.name.trim().is_empty() { format!("{class}_{}", object.id) } else { normalize_name(object.name.trim()) }
}

fn describe_object_kind(object: &TmxObject) -> String {
    match object.class() {
        _ if object.gid.is_some() => "a hidden tile object".into(),
        _ if object.text.is_some() => "a text object".into(),
        _ if !object.polyline.is_empty() => "a line".into(),
        "" => "an object with no class".into(),
        class => format!("an object of the class `{class}`"),
    }
}
