//! The world page, which shows all maps side by side. Dragging one against another connects them.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use eframe::egui::{
    self, Align2, Color32, FontId, Id, LayerId, Order, Painter, Panel, PointerButton, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, accesskit::Role, vec2,
};
use pokemon_lib::{
    authoring::edit::maps,
    content::{Content, Kind, Name, tag},
    engine::{Point, Rect},
};

use super::{
    camera::{Camera, rect_from_corners},
    render::{overlay_painter::OverlayPainter, overview::MapOverview, proof_overlay},
};
use crate::editor::{state::panel_context::PanelContext, widgets::theme};

/// The time per frame for rendering overviews, so that a large world appears gradually without stalling a frame.
const RENDER_TIME_BUDGET: Duration = Duration::from_millis(6);
/// The minimum width of a map on the screen, in points, at which its name is shown without hovering.
const MIN_LABELLED_WIDTH: f32 = 20.0;
/// The space around the maps into which one can be dragged, in tiles.
const MARGIN: i32 = 14;

#[derive(Default)]
pub struct WorldEditor {
    camera: Option<Camera>,
    map_areas: BTreeMap<Name, Rect>,
    source_content: Option<Arc<Content>>,
    overviews: BTreeMap<Name, MapOverview>,
    /// The name of the map being dragged, the tile at which it was grabbed, and the area that it would occupy if
    /// dropped.
    dragged_map: Option<(Name, Point, Option<Rect>)>,
}

impl WorldEditor {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let content = panel.content;
        if self.source_content.replace(content.clone()).is_none_or(|cached| !Arc::ptr_eq(&cached, content)) {
            let world = maps::arrange_maps(panel.pack, &self.map_areas);
            self.camera.take_if(|_| world.len() != self.map_areas.len());
            self.map_areas = world;
        }
        Panel::top("help").show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Fit").clicked() {
                    self.camera = None;
                }
                ui.weak("Drag a map against another to join them; joined edges are blue. Double-click opens it.");
            });
        });
        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "World canvas"));
        let bounds = self.map_areas.values().copied().reduce(|a, b| {
            rect_from_corners(
                Point::new(a.x.min(b.x), a.y.min(b.y)),
                Point::new(a.right().max(b.right()) - 1, a.bottom().max(b.bottom()) - 1),
            )
        });
        let camera = self
            .camera
            .get_or_insert_with(|| Camera::fit_to_area(bounds.unwrap_or_default().inset(-MARGIN), canvas.rect));
        camera.handle_input(ui, &canvas);
        let camera = *camera;
        let mut render_time = Duration::ZERO;

        let map_at =
            |point: Point| self.map_areas.iter().find(|(_, area)| area.contains(point)).map(|(name, _)| name.clone());
        let pointer_tile = canvas.interact_pointer_pos().map(|point| camera.screen_to_tile(point));
        if let Some(name) = pointer_tile.and_then(map_at).filter(|_| canvas.double_clicked()) {
            panel.open_document(Kind::Map, &name);
        }
        if canvas.drag_started_by(PointerButton::Primary) {
            let grabbed_tile = ui.input(|input| input.pointer.press_origin()).map(|point| camera.screen_to_tile(point));
            self.dragged_map = grabbed_tile.and_then(|point| Some((map_at(point)?, point, None)));
        }
        if let Some(((name, grabbed_tile, drop_area), point)) = self.dragged_map.as_mut().zip(pointer_tile) {
            *drop_area = self
                .map_areas
                .get(name)
                .and_then(|area| maps::snap_map_area(&self.map_areas, name, area.shifted(point - *grabbed_tile)));
        }

        for (name, &area) in &self.map_areas {
            let drop_area = self
                .dragged_map
                .as_ref()
                .filter(|(dragged_name, ..)| dragged_name == name)
                .and_then(|(.., drop_area)| *drop_area);
            let rect = camera.area_to_screen(drop_area.unwrap_or(area));
            let Some(id) = content.find_id::<tag::Map>(name).filter(|_| rect.intersects(canvas.rect)) else { continue };
            let is_up_to_date = |cached: &MapOverview| {
                cached.is_rendered_from(content) && cached.is_sharp_at(ui.ctx(), area.size(), camera.zoom)
            };
            if !self.overviews.get(name).is_some_and(is_up_to_date) {
                if render_time < RENDER_TIME_BUDGET {
                    let start_time = Instant::now();
                    self.overviews.insert(name.clone(), MapOverview::new(ui.ctx(), content, id, camera.zoom));
                    render_time += start_time.elapsed();
                }
                ui.ctx().request_repaint();
            }
            if let Some(overview) = self.overviews.get(name) {
                overview.paint(&painter, rect);
            }
            let edge = if drop_area.is_some() {
                Stroke::new(2.0, Color32::YELLOW)
            } else {
                Stroke::new(1.0, Color32::from_black_alpha(160))
            };
            painter.rect_stroke(rect, 0, edge, StrokeKind::Inside);
            for connection in content[id].connections.iter().filter(|_| self.dragged_map.is_none()) {
                let other = camera.area_to_screen(
                    connection.compute_area(area.size(), content[&connection.map].size).shifted(area.corner()),
                );
                painter.rect_filled(other.expand(1.5).intersect(rect), 0, theme::ACCENT);
            }
            draw_map_label(&painter, rect, name, canvas.hover_pos().is_some_and(|point| rect.contains(point)));
            let node = ui.interact(rect, canvas.id.with(name), Sense::hover());
            node.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Map {name}")));
        }
        if let Some(soft_lock) = &panel.soft_lock {
            proof_overlay::draw_soft_lock_route(&painter, &camera, soft_lock, |map| {
                self.map_areas.get(map).map(|area| area.corner())
            });
        }
        let position = &panel.game.context().progress.position;
        if let Some(area) = self.map_areas.get(position.map.name()).filter(|_| panel.game.context().is_playing) {
            OverlayPainter { painter: &painter, camera: &camera }
                .draw_player(area.corner() + position.at, position.facing);
        }

        if let Some((name, _, Some(drop_area))) = self.dragged_map.take_if(|_| !canvas.dragged())
            && self.map_areas.insert(name.clone(), drop_area) != Some(drop_area)
        {
            panel.edit_draft(format!("Move {name}"), |draft| {
                maps::connect_adjacent_maps(&mut draft.pack, &self.map_areas, &name);
                Ok(())
            });
        }
    }
}

/// Draws a map's name. A name that is wider than `rect` is drawn only if `is_hovered`.
fn draw_map_label(painter: &Painter, rect: egui::Rect, name: &str, is_hovered: bool) {
    if rect.width() < MIN_LABELLED_WIDTH && !is_hovered {
        return;
    }
    let label = painter.layout_no_wrap(name.into(), FontId::proportional(11.0), Color32::WHITE);
    let background = Align2::LEFT_TOP.anchor_size(rect.min, label.size() + vec2(8.0, 4.0));
    if background.width() <= rect.width() || is_hovered {
        let painter = if is_hovered {
            &painter.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("name")))
        } else {
            painter
        };
        painter.rect_filled(background, 0, Color32::from_black_alpha(190));
        painter.galley(background.min + vec2(4.0, 2.0), label, Color32::WHITE);
    }
}
