//! A downscaled texture of a whole map, used when drawing every tile in every frame would be too slow.

use std::sync::Arc;

use eframe::egui::{self, Color32, ColorImage, Context, TextureHandle, TextureOptions, pos2};
use pokemon_lib::{
    content::{Content, MapId, model::TILE_SIZE},
    engine::{Canvas, Colour, Image, Painter, Point, Rect, Style},
    screens::field::map_view::MapView,
};

/// In pixels.
const MAX_TEXTURE_SIDE: i32 = 1024;
/// The maximum distance, in tiles, by which a prop's image extends beyond its footprint.
const MAX_PROP_OVERHANG: i32 = 8;
const FILTER: TextureOptions = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };

/// A cached, downscaled rendering of one map.
pub struct MapOverview {
    texture: TextureHandle,
    /// The number of source pixels per texture pixel, along each axis.
    downscale: i32,
    source_content: Arc<Content>,
}

impl MapOverview {
    /// `zoom` is the side length of a tile on the screen. The texture keeps no more detail than is visible at that
    /// zoom.
    pub fn new(context: &Context, content: &Arc<Content>, map: MapId, zoom: f32) -> Self {
        let downscale = compute_downscale(context, content[map].size, zoom);
        let image = render(content, map, content[map].bounds(), downscale);
        Self { texture: context.load_texture("map", image, FILTER), downscale, source_content: content.clone() }
    }

    pub fn is_rendered_from(&self, content: &Arc<Content>) -> bool {
        Arc::ptr_eq(&self.source_content, content)
    }

    pub fn is_sharp_at(&self, context: &Context, size: Point, zoom: f32) -> bool {
        self.downscale <= compute_downscale(context, size, zoom)
    }

    /// Redraws `area` and the tiles around it, during a paint stroke.
    pub fn redraw_area(&mut self, content: &Content, map: MapId, area: Rect) {
        let pixels_per_tile = TILE_SIZE / self.downscale;
        let [width, height] = self.texture.resolution().map(|side| side as i32 / pixels_per_tile);
        let area = area.inset(-MAX_PROP_OVERHANG).intersection(Rect::new(0, 0, width, height));
        if !area.is_empty() {
            let corner = [area.x, area.y].map(|tile| (tile * pixels_per_tile) as usize);
            self.texture.set_partial(corner, render(content, map, area, self.downscale), FILTER);
        }
    }

    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        painter.image(
            self.texture.id(),
            rect,
            egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

fn compute_downscale(context: &Context, size: Point, zoom: f32) -> i32 {
    let downscale_for_size = (size.x.max(size.y) * TILE_SIZE + MAX_TEXTURE_SIDE - 1) / MAX_TEXTURE_SIDE;
    let downscale_for_zoom = (TILE_SIZE as f32 / (2.0 * zoom * context.pixels_per_point())).ceil() as i32;
    (downscale_for_size.max(downscale_for_zoom).clamp(2, TILE_SIZE) as u32).next_power_of_two() as i32
}

fn render(content: &Content, map: MapId, area: Rect, downscale: i32) -> ColorImage {
    let size = area.size() * (TILE_SIZE / downscale);
    let mut painter = DownscalingPainter { canvas: Canvas::new(size), downscale };
    painter.canvas.fill(Rect::at(Point::ZERO, size), Colour::BLACK);
    MapView { origin: area.corner() * -TILE_SIZE, ..MapView::new(content, map) }
        .draw_with_all_objects(&mut painter, area);
    ColorImage::from_rgba_premultiplied([size.x as usize, size.y as usize], painter.canvas.bitmap())
}

/// A painter that divides all destination coordinates by `downscale`.
struct DownscalingPainter {
    canvas: Canvas,
    downscale: i32,
}

impl DownscalingPainter {
    fn scale_rect(&self, area: Rect) -> Rect {
        let [left, top, right, bottom] =
            [area.x, area.y, area.right(), area.bottom()].map(|edge| edge.div_euclid(self.downscale));
        Rect::new(left, top, right - left, bottom - top)
    }
}

impl Painter for DownscalingPainter {
    fn fill(&mut self, area: Rect, colour: Colour) {
        self.canvas.fill(self.scale_rect(area), colour);
    }

    fn image(&mut self, image: &Image, from: Rect, to: Rect, style: Style) {
        self.canvas.image(image, from, self.scale_rect(to), style);
    }
}
