//! Drawing primitives in tile coordinates: shading, paths, outlines, badges and labels.

use eframe::egui::{self, Align2, Color32, FontId, Painter, Stroke, StrokeKind, vec2};
use pokemon_lib::engine::{Direction, Point, Rect};

use crate::editor::{
    map::camera::Camera,
    widgets::{icon::Icon, theme},
};

/// The minimum tile size on the screen, in points, at which the grid is drawn.
pub const MIN_GRID_ZOOM: f32 = 6.0;
/// The minimum tile size on the screen, in points, at which icons are drawn.
const MIN_ICON_ZOOM: f32 = 14.0;
/// The distance between the arrows on a path, in points.
const ARROW_SPACING: f32 = 70.0;

/// Draws over a map, using `camera` to convert tile coordinates.
pub struct OverlayPainter<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

impl OverlayPainter<'_> {
    pub fn shade_area(&self, area: Rect, colour: Color32) {
        self.painter.rect_filled(self.camera.area_to_screen(area), 0, colour.gamma_multiply(0.5));
    }

    /// Shades each tile of `area` with its `colour`. Runs of one colour are drawn as one rectangle, since there may be
    /// very many tiles.
    pub fn shade_tiles(&self, area: Rect, colour: impl Fn(Point) -> Option<Color32>) {
        for y in area.y..area.bottom() {
            let colours = Vec::from_iter((area.x..area.right()).map(|x| colour(Point::new(x, y))));
            let mut x = area.x;
            for run in colours.chunk_by(PartialEq::eq) {
                if let Some(colour) = run[0] {
                    self.shade_area(Rect::new(x, y, run.len() as i32, 1), colour);
                }
                x += run.len() as i32;
            }
        }
    }

    /// Draws a line through `tiles`, with an arrow about every `ARROW_SPACING` points.
    pub fn draw_path(&self, tiles: impl Iterator<Item = Point>) {
        let points: Vec<_> = tiles.map(|position| self.camera.tile_to_screen(position).center()).collect();
        let arrow_interval = (ARROW_SPACING / self.camera.zoom).ceil() as usize;
        for stroke in [Stroke::new(4.5, Color32::WHITE), Stroke::new(2.5, theme::ERROR)] {
            self.painter.extend(points.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], stroke)));
            for pair in points.windows(2).rev().step_by(arrow_interval.max(1)) {
                let (tip, back) = (pair[1], (pair[0] - pair[1]).normalized() * 5.0);
                self.painter.line(vec![tip + back + back.rot90(), tip, tip + back - back.rot90()], stroke);
            }
        }
    }

    pub fn draw_outline(&self, area: Rect, colour: Color32) {
        for (width, colour) in [(3.0, Color32::from_black_alpha(140)), (1.5, colour)] {
            self.painter.rect_stroke(
                self.camera.area_to_screen(area),
                0,
                Stroke::new(width, colour),
                StrokeKind::Middle,
            );
        }
    }

    pub fn draw_badge(&self, area: Rect, icon: Icon, colour: Color32) {
        let rect = self.camera.area_to_screen(area);
        self.painter.rect(rect, 3, colour.gamma_multiply(0.6), Stroke::new(1.0, colour), StrokeKind::Inside);
        if self.camera.zoom >= MIN_ICON_ZOOM {
            icon.paint(self.painter, rect, Color32::WHITE);
        }
    }

    /// Draws a dot for the player of the running game.
    pub fn draw_player(&self, position: Point, facing: Direction) {
        let centre = self.camera.tile_to_screen(position).center();
        let radius = (self.camera.zoom * 0.45).clamp(5.0, 11.0);
        let direction = vec2(facing.offset().x as f32, facing.offset().y as f32);
        self.painter.circle(centre, radius, theme::ACCENT, Stroke::new(1.5, Color32::WHITE));
        self.painter.circle_filled(centre + direction * radius * 0.5, radius * 0.28, Color32::WHITE);
    }

    pub fn draw_label(&self, rect: egui::Rect, text: &str) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(11.0), Color32::WHITE);
        let label = Align2::CENTER_CENTER.anchor_size(rect.center(), galley.size());
        self.painter.rect_filled(label.expand(2.0), 3, Color32::from_black_alpha(190));
        self.painter.galley(label.min, galley, Color32::WHITE);
    }
}
