//! Flattens Tiled's layer tree into a list, on a grid whose origin is (0, 0).

use crate::{
    authoring::import::tiled::{
        file::{
            format,
            format::{Gid, TmxLayerKind, Vertex},
            layer_data,
        },
        objects::outline::floor_with_tolerance,
        report::ImportReport,
        role,
    },
    content::{
        Code, Diagnostic,
        model::{MAX_LAYERS, MAX_MAP_SIDE, TileRole},
    },
    engine::{Point, Rect},
};

/// The property that marks an exported layer as display-only. An import skips such a layer.
pub const PREVIEW_PROPERTY: &str = "preview";

/// The most tile layers in a file, including the empty ones and those that will be merged.
const MAX_SOURCE_LAYERS: usize = 256;

/// A tile layer or an object layer, with the attributes that it inherits from its groups.
pub struct FlatLayer<'a> {
    pub source: &'a format::TmxLayer,
    pub attributes: LayerAttributes,
    pub cells: Vec<(Point, Gid)>,
}

/// The effective attributes of a layer, combined with those of its groups.
#[derive(Clone, Copy)]
pub struct LayerAttributes {
    pub role: TileRole,
    /// Whether `role` comes from a name such as "Walls".
    has_wall_name: bool,
    /// Whether the layer or one of its groups names `role`, as opposed to having the default.
    pub is_role_explicit: bool,
    pub opacity: f64,
    pub is_hidden: bool,
    /// In pixels.
    pub offset: Vertex,
}

impl LayerAttributes {
    fn derive_for_child(self, layer: &format::TmxLayer) -> Self {
        let stated_role = layer
            .properties
            .get("role")
            .and_then(role::infer_role)
            .or_else(|| role::iter_enabled_roles(&layer.properties).next());
        let stated_role = stated_role.or_else(|| role::infer_role(&layer.class));
        let role = stated_role.or_else(|| role::infer_role(&layer.name));
        Self {
            role: role.unwrap_or(self.role),
            has_wall_name: stated_role.is_none()
                && role.map_or(self.has_wall_name, |_| role::is_wall_name(&layer.name)),
            is_role_explicit: self.is_role_explicit || role.is_some(),
            opacity: self.opacity * layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            is_hidden: self.is_hidden || layer.visible == Some(false),
            offset: Vertex { x: self.offset.x + layer.offsetx, y: self.offset.y + layer.offsety },
        }
    }
}

/// Returns the layers of `map` from bottom to top, and sets `report.size` and `report.origin`. An infinite map is
/// cropped to its tiles.
pub fn flatten_layers<'a>(
    map: &'a format::TmxMap,
    cell_size: Point,
    report: &mut ImportReport,
) -> Result<Vec<FlatLayer<'a>>, Diagnostic> {
    let mut layers = Vec::new();
    let root_attributes = LayerAttributes {
        role: TileRole::Floor,
        has_wall_name: false,
        is_role_explicit: false,
        opacity: 1.0,
        is_hidden: false,
        offset: Vertex::default(),
    };
    collect_layers(&map.layers, root_attributes, &mut layers, report);
    let is_tile_layer = |layer: &&mut FlatLayer| layer.source.kind == TmxLayerKind::TileLayer;
    let layer_count = layers.iter_mut().filter(is_tile_layer).count();
    if layer_count > MAX_SOURCE_LAYERS {
        let message = format!("the file has {layer_count} tile layers, past the limit of {MAX_SOURCE_LAYERS}");
        return Err(Diagnostic::new(Code::Limit, message));
    }
    let mut used_count = 0;
    let mut bounds = (!map.infinite).then(|| Rect::new(0, 0, map.width.max(1), map.height.max(1)));
    check_size(bounds)?;
    for layer in layers.iter_mut().filter(is_tile_layer) {
        let name = &layer.source.name;
        let offset = layer.attributes.offset;
        let (column_offset, row_offset) = (offset.x / f64::from(cell_size.x), offset.y / f64::from(cell_size.y));
        if column_offset.fract() != 0.0 || row_offset.fract() != 0.0 {
            report.add_omission(format!("the part of a tile by which the layer \"{name}\" is offset"));
        }
        layer.cells = layer_data::decode_layer(layer.source, map.infinite).map_err(|cause| {
            Diagnostic::new(Code::Unreadable, format!("the layer \"{name}\" cannot be read: {cause}"))
        })?;
        for (position, _) in &mut layer.cells {
            *position = *position
                + Point::new(floor_with_tolerance(column_offset + 0.5), floor_with_tolerance(row_offset + 0.5));
            bounds = Some(expand_bounds(bounds, *position));
        }
        check_size(bounds)?;
        used_count += usize::from(!layer.cells.is_empty());
        check_cell_count(used_count, bounds)?;
    }
    defer_to_collision_layer(&mut layers, report);
    let bounds = bounds.ok_or_else(|| Diagnostic::new(Code::Mismatch, "the map is infinite, and has no tiles"))?;
    for layer in &mut layers {
        for (position, _) in &mut layer.cells {
            *position = *position - bounds.corner();
        }
        layer.attributes.offset.x -= f64::from(bounds.x) * f64::from(cell_size.x);
        layer.attributes.offset.y -= f64::from(bounds.y) * f64::from(cell_size.y);
    }
    if bounds.corner() != Point::ZERO {
        report.notes.push(format!("Tiled's cell ({}, {}) is now (0, 0).", bounds.x, bounds.y));
    }
    report.size = bounds.size();
    report.origin = bounds.corner();
    Ok(layers)
}

/// If the map has a collision layer, gives the role `Floor` to each tile layer that is solid only by a name such as
/// "Walls".
fn defer_to_collision_layer(layers: &mut [FlatLayer], report: &mut ImportReport) {
    let is_collision_layer = |layer: &&FlatLayer| {
        let is_empty = layer.cells.is_empty() && layer.source.objects.is_empty();
        layer.attributes.role == TileRole::Solid && !layer.attributes.has_wall_name && !is_empty
    };
    let Some(collision_name) = layers.iter().find(is_collision_layer).map(|layer| &layer.source.name) else { return };
    for layer in layers.iter_mut().filter(|layer| layer.attributes.has_wall_name && !layer.cells.is_empty()) {
        layer.attributes.role = TileRole::Floor;
        report.notes.push(format!(
            "The layer \"{}\" does not block, because the map has the layer \"{collision_name}\". Set its property \
             `role` to `solid` to make it block too.",
            layer.source.name
        ));
    }
}

/// Bounds the memory of an import, before `used_count` non-empty layers with the size `bounds` are merged.
fn check_cell_count(used_count: usize, bounds: Option<Rect>) -> Result<(), Diagnostic> {
    let Rect { w, h, .. } = bounds.unwrap_or_default();
    if used_count * (w * h) as usize <= MAX_LAYERS * (MAX_MAP_SIDE * MAX_MAP_SIDE) as usize {
        return Ok(());
    }
    let message = format!("{used_count} layers of {w} x {h} tiles are past the limit of {MAX_LAYERS} layers");
    Err(Diagnostic::new(Code::Limit, message))
}

fn check_size(bounds: Option<Rect>) -> Result<(), Diagnostic> {
    let Some(Rect { w, h, .. }) = bounds.filter(|bounds| bounds.w.max(bounds.h) > MAX_MAP_SIDE) else { return Ok(()) };
    Err(Diagnostic::new(Code::Limit, format!("{w} x {h} tiles is past the limit of {MAX_MAP_SIDE} x {MAX_MAP_SIDE}")))
}

fn expand_bounds(bounds: Option<Rect>, position: Point) -> Rect {
    let old_bounds = bounds.unwrap_or(Rect::at(position, Point::ZERO));
    let (x, y) = (old_bounds.x.min(position.x), old_bounds.y.min(position.y));
    Rect::new(x, y, old_bounds.right().max(position.x + 1) - x, old_bounds.bottom().max(position.y + 1) - y)
}

fn collect_layers<'a>(
    layers: &'a [format::TmxLayer],
    parent_attributes: LayerAttributes,
    flat_layers: &mut Vec<FlatLayer<'a>>,
    report: &mut ImportReport,
) {
    for layer in layers.iter().filter(|layer| !layer.properties.is_true(PREVIEW_PROPERTY)) {
        let attributes = parent_attributes.derive_for_child(layer);
        let name = &layer.name;
        let effects = [
            ("tint", layer.tintcolor.is_some()),
            ("parallax", [layer.parallaxx, layer.parallaxy].into_iter().flatten().any(|factor| factor != 1.0)),
            ("blend mode", layer.mode.as_ref().is_some_and(|mode| mode != "normal")),
        ];
        for (effect, _) in effects.into_iter().filter(|&(_, is_used)| is_used) {
            report.add_omission(format!("the {effect} of the layer \"{name}\""));
        }
        match layer.kind {
            TmxLayerKind::Group => collect_layers(&layer.layers, attributes, flat_layers, report),
            TmxLayerKind::ImageLayer => report.add_omission(format!("the image layer \"{name}\"")),
            _ => flat_layers.push(FlatLayer { source: layer, attributes, cells: Vec::new() }),
        }
    }
}
