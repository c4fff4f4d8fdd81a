//! Zoom and pan, and conversion between tile and screen coordinates.

use eframe::egui::{self, PointerButton, Pos2, Response, Ui, Vec2, vec2};
use pokemon_lib::{
    content::model::TILE_SIZE,
    engine::{Point, Rect},
};

/// The zoom and pan of a map view.
#[derive(Clone, Copy)]
pub struct Camera {
    /// The centre of the view, in tiles.
    centre: Vec2,
    /// The side length of a tile on the screen, in points.
    pub zoom: f32,
    /// The view's rectangle on the screen.
    pub viewport: egui::Rect,
    /// Whether the designer has zoomed or panned. Until then, the view is refitted when the viewport or the map is
    /// resized.
    pub is_user_controlled: bool,
}

impl Camera {
    /// Returns a camera that shows all of `area` in `viewport`.
    pub fn fit_to_area(area: Rect, viewport: egui::Rect) -> Self {
        let max_zoom = ((viewport.size() - Vec2::splat(24.0)) / to_vec2(area.size()).max(Vec2::splat(1.0)))
            .min_elem()
            .clamp(0.25, 48.0);
        // Pixel art is sharpest at multiples of half its size.
        let step = TILE_SIZE as f32 / 2.0;
        let zoom = if max_zoom >= 2.0 * step { (max_zoom / step).floor() * step } else { max_zoom };
        Self { centre: to_vec2(area.corner()) + to_vec2(area.size()) / 2.0, zoom, viewport, is_user_controlled: false }
    }

    pub fn look_at(&mut self, tile: Point) {
        self.centre = to_vec2(tile) + Vec2::splat(0.5);
    }

    /// Zooms about the pointer with the wheel, and pans with a right or middle drag.
    pub fn handle_input(&mut self, ui: &Ui, canvas: &Response) {
        // Keep the top left corner fixed when an adjacent panel is resized.
        self.centre += (canvas.rect.size() - self.viewport.size()) / 2.0 / self.zoom;
        self.viewport = canvas.rect;
        if canvas.dragged_by(PointerButton::Secondary) || canvas.dragged_by(PointerButton::Middle) {
            self.centre -= canvas.drag_delta() / self.zoom;
            self.is_user_controlled = true;
        }
        if let Some(pointer) = canvas.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
            let offset = pointer - self.viewport.center();
            let zoom = (self.zoom * factor).clamp(0.25, 128.0);
            self.centre += offset / self.zoom - offset / zoom;
            self.is_user_controlled |= factor != 1.0;
            self.zoom = zoom;
        }
    }

    /// Returns the screen position of the top left corner of tile (0, 0).
    pub fn get_origin(&self) -> Pos2 {
        (self.viewport.center() - self.centre * self.zoom).round()
    }

    pub fn area_to_screen(&self, area: Rect) -> egui::Rect {
        egui::Rect::from_min_size(
            self.get_origin() + to_vec2(area.corner()) * self.zoom,
            to_vec2(area.size()) * self.zoom,
        )
    }

    pub fn tile_to_screen(&self, tile: Point) -> egui::Rect {
        self.area_to_screen(rect_from_corners(tile, tile))
    }

    pub fn screen_to_tile(&self, screen_position: Pos2) -> Point {
        let tile = ((screen_position - self.get_origin()) / self.zoom).floor();
        Point::new(tile.x as i32, tile.y as i32)
    }

    /// The tiles in view.
    pub fn get_visible_tiles(&self) -> Rect {
        rect_from_corners(self.screen_to_tile(self.viewport.min), self.screen_to_tile(self.viewport.max))
    }
}

/// Returns the rectangle of tiles with opposite corners `a` and `b`, both included.
pub fn rect_from_corners(a: Point, b: Point) -> Rect {
    Rect::new(a.x.min(b.x), a.y.min(b.y), (a.x - b.x).abs() + 1, (a.y - b.y).abs() + 1)
}

fn to_vec2(point: Point) -> Vec2 {
    vec2(point.x as f32, point.y as f32)
}
