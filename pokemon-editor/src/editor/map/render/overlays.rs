//! Editor-only drawing over a map: objects that have no sprite, the overlays, the selection and the player.

use eframe::egui::{Color32, Painter, Stroke, vec2};
use pokemon_lib::{
    content::{
        Content, Kind, MapId,
        link::layout::{Cell, Walkability},
        model::{MapObject, Passability, TILE_SIZE},
        tag,
    },
    engine::{Painter as _, Point, Rect, Style},
};

use super::{
    overlay_painter::{MIN_GRID_ZOOM, OverlayPainter},
    proof_overlay,
};
use crate::{
    editor::{
        map::{
            camera::{Camera, rect_from_corners},
            state::{MapEditState, MapTool, Overlay, PlacementKind, Selection},
            tools::{passability::draw_passability, pointer::SCATTER_RADIUS},
        },
        state::panel_context::PanelContext,
        widgets::{icon::Icon, theme, thumbnail},
    },
    player::painter::EguiPainter,
};

const WARP_COLOUR: Color32 = Color32::from_rgb(0x9b, 0x59, 0xd6);

/// Returns the tiles that `selection` covers, or `None` if the selected object or marker no longer exists.
pub fn get_selection_bounds(content: &Content, id: MapId, selection: &Selection) -> Option<Rect> {
    match selection {
        Selection::Object(index) => {
            (*index < content[id].things.len()).then(|| content.get_layout(id).get_extent(*index))
        }
        Selection::Marker(name) => content[id].markers.get(name).map(|marker| rect_from_corners(marker.at, marker.at)),
        Selection::Area(area) => Some(*area),
    }
}

pub fn draw(
    painter: &Painter,
    panel: &mut PanelContext,
    state: &MapEditState,
    camera: &Camera,
    id: MapId,
    hovered: Option<Point>,
) {
    let content = panel.content;
    let overlay = OverlayPainter { painter, camera };
    let area = camera.get_visible_tiles().intersection(content[id].bounds());
    if !area.is_empty() {
        overlay.draw_cell_overlays(content, id, state, area);
        overlay.draw_object_overlays(content, id, state, area, hovered);
    }
    for connection in content[id].connections.iter().filter(|_| state.is_overlay_visible(Overlay::Warps)) {
        let edge = connection
            .compute_area(content[id].size, content[&connection.map].size)
            .intersection(content[id].bounds().inset(-1));
        painter.rect_filled(
            camera.area_to_screen(edge).intersect(camera.area_to_screen(content[id].bounds()).expand(4.0)),
            0,
            WARP_COLOUR,
        );
        overlay.draw_label(camera.area_to_screen(edge), connection.map.name());
    }
    if let Some(soft_lock) = &panel.soft_lock {
        proof_overlay::draw_soft_lock_route(painter, camera, soft_lock, |map| {
            (*map == state.open_map.map).then_some(Point::ZERO)
        });
    }
    let game = panel.game.context();
    if game.is_playing && *game.progress.position.map.name() == state.open_map.map {
        overlay.draw_player(game.progress.position.at, game.progress.position.facing);
    }
    if let Some(door) = state.pending_door.as_ref().filter(|door| door.map == state.open_map.map) {
        overlay.draw_badge(rect_from_corners(door.position, door.position), Icon::DOOR, WARP_COLOUR);
    }
    if let Some(selected) =
        state.open_map.selection.as_ref().and_then(|selection| get_selection_bounds(content, id, selection))
    {
        let drag_stroke = state.open_map.stroke.filter(|stroke| {
            stroke.is_dragging_selection && matches!(state.open_map.selection, Some(Selection::Area(_)))
        });
        overlay.draw_outline(
            selected.shifted(drag_stroke.map_or(Point::ZERO, |stroke| stroke.last - stroke.start)),
            Color32::YELLOW,
        );
    }
    if let Some(position) =
        hovered.filter(|&position| content[id].bounds().contains(position) || state.open_map.stroke.is_some())
    {
        overlay.draw_cursor(panel, state, position);
    }
}

/// The overlays.
impl OverlayPainter<'_> {
    fn draw_cell_overlays(&self, content: &Content, id: MapId, state: &MapEditState, area: Rect) {
        let (layout, shows_encounters) = (content.get_layout(id), state.is_overlay_visible(Overlay::Encounters));
        let shows_collision = state.is_overlay_visible(Overlay::Collision) || state.tool == MapTool::Passability;
        if shows_collision || shows_encounters {
            self.shade_tiles(area, |position| match layout.cells.get(position)? {
                Cell { walkability: Walkability::Solid, .. } if shows_collision => Some(theme::ERROR),
                Cell { walkability: Walkability::Ledge(_), .. } if shows_collision => Some(theme::WARNING),
                Cell { walkability: Walkability::RequiresItem(_), .. } if shows_collision => Some(WARP_COLOUR),
                cell => (shows_encounters && cell.has_encounters).then_some(Color32::YELLOW),
            });
        }
        if shows_collision && self.camera.zoom >= MIN_GRID_ZOOM {
            for position in area.points() {
                let Cell { walkability, passability, .. } = layout.cells.get(position).unwrap_or_default();
                let has_entry = passability != Passability::OPEN || content[id].passability.contains_key(&position);
                if has_entry && walkability != Walkability::Solid {
                    draw_passability(self.painter, self.camera.tile_to_screen(position), passability);
                }
            }
        }
        if state.is_overlay_visible(Overlay::Grid) && self.camera.zoom >= MIN_GRID_ZOOM {
            let screen_rect = self.camera.area_to_screen(area);
            let line = Stroke::new(1.0, Color32::from_black_alpha(70));
            let tile_corner = |x, y| self.camera.tile_to_screen(Point::new(x, y)).min;
            for x in area.x..area.right() {
                self.painter.vline(tile_corner(x, 0).x, screen_rect.y_range(), line);
            }
            for y in area.y..area.bottom() {
                self.painter.hline(screen_rect.x_range(), tile_corner(0, y).y, line);
            }
        }
    }

    fn draw_object_overlays(
        &self,
        content: &Content,
        id: MapId,
        state: &MapEditState,
        area: Rect,
        hovered: Option<Point>,
    ) {
        let layout = content.get_layout(id);
        let shows_warps = state.is_overlay_visible(Overlay::Warps);
        let mut labels = Vec::new();
        for (name, marker) in content[id].markers.iter().filter(|_| shows_warps) {
            if layout.iter_objects_at(marker.at).all(|object| !matches!(content[id].things[object], MapObject::Warp(_)))
            {
                self.draw_badge(rect_from_corners(marker.at, marker.at), Icon::FLAG, theme::SUCCESS);
            }
            labels.extend((hovered == Some(marker.at)).then(|| name.to_string()));
        }
        for index in layout.find_objects_in(area) {
            let object = &content[id].things[index];
            let extent = layout.get_extent(index);
            let shows_sight = state.is_overlay_visible(Overlay::TrainerSight)
                || state.open_map.selection == Some(Selection::Object(index));
            match object {
                MapObject::Warp(warp) if shows_warps => {
                    self.draw_badge(extent, Icon::DOOR, WARP_COLOUR);
                    labels.extend((hovered == Some(warp.at)).then(|| format!("to {}", warp.to.0.name())));
                }
                MapObject::Trigger(_) => self.draw_badge(extent, Icon::BOLT, theme::WARNING),
                MapObject::Sign(sign) if sign.prop.is_none() => self.draw_badge(extent, Icon::SIGN, Color32::DARK_GRAY),
                MapObject::Item(item) if item.prop.is_none() => self.draw_badge(extent, Icon::GEM, Color32::DARK_GRAY),
                MapObject::Person(npc) if shows_sight && npc.trainer.is_some() && npc.sight > 0 => {
                    let farthest = npc.at + npc.facing.offset() * npc.sight.into();
                    self.shade_area(rect_from_corners(npc.at + npc.facing, farthest), theme::ERROR);
                }
                _ => {}
            }
            if let Some(prop) = object.prop().filter(|_| state.is_overlay_visible(Overlay::Collision)) {
                for position in extent.points().filter(|&position| content[prop].is_solid(position - extent.corner())) {
                    self.shade_area(rect_from_corners(position, position), theme::ERROR);
                }
            }
        }
        if let Some(position) = hovered.filter(|_| !labels.is_empty()) {
            self.draw_label(
                self.camera.tile_to_screen(position).translate(vec2(0.0, -self.camera.zoom / 2.0 - 10.0)),
                &labels.join(", "),
            );
        }
    }

    /// Outlines the tiles that the current tool would affect at `position`.
    fn draw_cursor(&self, panel: &mut PanelContext, state: &MapEditState, position: Point) {
        let content = panel.content;
        let area = match (&state.tool, state.open_map.stroke) {
            (MapTool::Rectangle, Some(stroke)) => rect_from_corners(stroke.start, position),
            (MapTool::Scatter, _) => rect_from_corners(position, position).inset(-SCATTER_RADIUS),
            (MapTool::Paste, _) => Rect::at(position, state.clipboard.as_ref().map_or(Point::ZERO, |clip| clip.size)),
            (MapTool::Place(PlacementKind::Prop(prop)), _) => {
                let Some(id) = content.find_id::<tag::Prop>(prop.name()) else { return };
                let area = Rect::at(position, content[id].size());
                if let Some((image, region)) = thumbnail::find_thumbnail(content, Kind::Prop, prop.name()) {
                    let scale = self.camera.zoom / TILE_SIZE as f32;
                    let corner = self.camera.area_to_screen(area).center_bottom()
                        - vec2(region.w as f32 / 2.0, region.h as f32) * scale;
                    let mut preview_painter = EguiPainter::new(self.painter, panel.textures, corner, scale);
                    preview_painter.image(image, region, Rect::at(Point::ZERO, region.size()), Style::faded(170));
                }
                area
            }
            _ => rect_from_corners(position, position),
        };
        self.draw_outline(area, Color32::WHITE);
    }
}
