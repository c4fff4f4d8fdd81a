//! The proof's results, drawn over maps: the unreachable tiles and the route to a soft-lock.

use std::{cell::Cell, collections::BTreeMap};

use eframe::egui::{self, Color32, Id, Painter, Sense, Stroke, Ui, WidgetInfo, accesskit::Role, vec2};
use pokemon_lib::{
    analysis::proof::Reach,
    content::{Content, MapId, Name, link::layout::Walkability, model::MapObject},
    engine::Point,
    rules::field::MapTile,
};

use super::overlay_painter::{MIN_GRID_ZOOM, OverlayPainter};
use crate::editor::{
    map::camera::{Camera, rect_from_corners},
    state::proof_results::{Reachability, SoftLockReport, TileLocation},
    widgets::{icon::Icon, theme},
};

const UNREACHABLE_COLOUR: Color32 = Color32::from_rgb(0xd0, 0x00, 0xc0);

/// Shades the passable tiles that no player can reach, and shows their count in a corner of the view.
pub fn draw_unreachable_tiles(ui: &Ui, painter: &Painter, camera: &Camera, reachability: &Reachability, map: &str) {
    let overlay = OverlayPainter { painter, camera };
    let text = match reachability {
        Reachability::Known(content, reach) if let Some(map) = content.find_id(map) => {
            format!("Unreachable tiles in view: {}", shade_unreachable_tiles(&overlay, content, reach, map))
        }
        Reachability::Unknown => "Fix the errors to see this overlay".into(),
        _ => "Finding where the player can go…".into(),
    };
    let rect = egui::Rect::from_min_size(camera.viewport.min, vec2(190.0, 28.0));
    overlay.draw_label(rect, &text);
    ui.interact(rect, Id::unique("unreachable"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
}

/// Returns the number of unreachable tiles in view.
fn shade_unreachable_tiles(overlay: &OverlayPainter, content: &Content, reach: &Reach, map: MapId) -> u32 {
    let layout = content.get_layout(map);
    let count = Cell::new(0);
    let is_occupied = |at: Point| {
        let is_solid =
            |object: &MapObject| object.prop().is_some_and(|prop| content[prop].is_solid(at - object.position()));
        let mut objects = layout.iter_objects_at(at).map(|index| &content[map].things[index]);
        objects.any(|object| matches!(object, MapObject::Person(_)) || is_solid(object))
    };
    overlay.shade_tiles(overlay.camera.get_visible_tiles().intersection(content[map].bounds()), |position| {
        let is_unreachable = layout.cells.get(position)?.walkability == Walkability::Open
            && !reach.contains_tile(MapTile { map, position })
            && !is_occupied(position);
        count.update(|count| count + u32::from(is_unreachable));
        is_unreachable.then_some(UNREACHABLE_COLOUR)
    });
    count.get()
}

/// Draws the route to `soft_lock` on each map for which `get_map_origin` returns a position.
pub fn draw_soft_lock_route(
    painter: &Painter,
    camera: &Camera,
    soft_lock: &SoftLockReport,
    get_map_origin: impl Fn(&Name) -> Option<Point>,
) {
    let overlay = OverlayPainter { painter, camera };
    let to_position = |(map, position): &TileLocation| Some(get_map_origin(map)? + *position);
    let rect_above = |position: Point| camera.tile_to_screen(position).translate(vec2(0.0, -camera.zoom / 2.0 - 10.0));
    for path in &soft_lock.paths {
        let tiles: Vec<Option<Point>> = path.iter().map(to_position).collect();
        for segment in tiles.split(Option::is_none) {
            overlay.draw_path(segment.iter().flatten().copied());
        }
    }
    let mut crossings = BTreeMap::new();
    for (from, to) in soft_lock.paths.iter().flatten().zip(soft_lock.paths.iter().flatten().skip(1)) {
        crossings.extend(match (to_position(from), to_position(to)) {
            (Some(position), None) => Some((position, format!("on to {}", to.0))),
            (None, Some(position)) => Some((position, format!("from {}", from.0))),
            _ => None,
        });
    }
    if camera.zoom >= MIN_GRID_ZOOM {
        for (&position, text) in &crossings {
            overlay.draw_label(rect_above(position), text);
        }
    }
    let pointer = painter.ctx().pointer_hover_pos();
    let mut hovered_steps = Vec::new();
    for (number, (location, description)) in (1..).zip(&soft_lock.route) {
        let Some(position) = to_position(location) else { continue };
        painter.circle(camera.tile_to_screen(position).center(), 4.5, theme::ERROR, Stroke::new(1.5, Color32::WHITE));
        if pointer.is_some_and(|pointer| camera.tile_to_screen(position).contains(pointer)) {
            hovered_steps.push((position, format!("{number}. {description}")));
        }
    }
    if let Some(position) = soft_lock.route.last().and_then(|(location, _)| to_position(location)) {
        overlay.draw_badge(rect_from_corners(position, position), Icon::WARNING, theme::ERROR);
        overlay.draw_label(rect_above(position), "No way back from here");
    }
    if let Some(&(position, _)) = hovered_steps.first() {
        let below = camera
            .tile_to_screen(position)
            .translate(vec2(0.0, camera.zoom / 2.0 + 4.0 + 7.0 * hovered_steps.len() as f32));
        overlay.draw_label(below, &Vec::from_iter(hovered_steps.into_iter().map(|(_, line)| line)).join("\n"));
    }
}
