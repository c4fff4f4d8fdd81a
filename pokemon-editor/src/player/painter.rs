//! The library's [`Painter`], on egui meshes.

use std::collections::HashMap;

use eframe::egui::{
    self, Color32, ColorImage, Mesh, Pos2, TextureHandle, TextureId, TextureOptions, epaint::Vertex, pos2, vec2,
};
use pokemon_lib::engine::{Colour, Image, Paint, Painter, Point, Rect, Style};

/// The side of a texture page, in pixels. Images are split into pages because tilesets can exceed the GPU's maximum
/// texture size.
const TEXTURE_PAGE_SIZE: i32 = 2048;

/// The textures of the images drawn so far. An image is uploaded again when its revision changes.
#[derive(Default)]
pub struct TextureCache {
    pages: HashMap<TextureKey, (u64, TextureHandle)>,
    /// The most recently used page, cached because consecutive draws usually share it.
    last_used: Option<(TextureKey, u64, TextureId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TextureKey {
    image: u64,
    page: Point,
    /// Whether this is an all-white copy of the page, which is tinted to draw silhouettes.
    is_white_mask: bool,
}

impl TextureCache {
    fn get_or_upload(&mut self, context: &egui::Context, image: &Image, key: TextureKey, area: Rect) -> TextureId {
        match self.last_used {
            Some((recent, revision, texture)) if recent == key && revision == image.revision() => return texture,
            _ => {}
        }
        let cached =
            self.pages.get(&key).filter(|(revision, _)| *revision == image.revision()).map(|(_, texture)| texture.id());
        let texture = cached.unwrap_or_else(|| {
            let bitmap = image.bitmap();
            let get_pixel = |position: Point| Colour(bitmap.get_pixel(position.x as u32, position.y as u32).0);
            let pixels = area.points().map(get_pixel).map(|colour| {
                to_color32(if key.is_white_mask { Colour::WHITE.with_alpha(colour.alpha()) } else { colour })
            });
            let page = ColorImage::new([area.w as usize, area.h as usize], pixels.collect());
            let texture = context.load_texture("art", page, TextureOptions::NEAREST);
            self.pages.entry(key).insert_entry((image.revision(), texture)).get().1.id()
        });
        self.last_used = Some((key, image.revision(), texture));
        texture
    }
}

pub fn to_color32(Colour([r, g, b, a]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// Draws onto an egui painter with a scale and an offset. Dropping it flushes the pending mesh.
pub struct EguiPainter<'a> {
    target: &'a egui::Painter,
    textures: &'a mut TextureCache,
    /// The egui position of game pixel (0, 0).
    origin: Pos2,
    /// The egui points per game pixel.
    scale: f32,
    /// Consecutive draws from one texture share a mesh.
    mesh: Mesh,
}

impl<'a> EguiPainter<'a> {
    pub fn new(target: &'a egui::Painter, textures: &'a mut TextureCache, origin: Pos2, scale: f32) -> Self {
        Self { target, textures, origin, scale, mesh: Mesh::default() }
    }

    fn to_screen_rect(&self, area: Rect) -> egui::Rect {
        let corner = self.origin + vec2(area.x as f32, area.y as f32) * self.scale;
        egui::Rect::from_min_size(corner, vec2(area.w as f32, area.h as f32) * self.scale)
    }

    fn bind_texture(&mut self, texture: TextureId) {
        if self.mesh.texture_id != texture {
            self.flush();
            self.mesh.texture_id = texture;
        }
    }

    fn flush(&mut self) {
        if !self.mesh.is_empty() {
            self.target.add(std::mem::take(&mut self.mesh));
        }
    }
}

impl Drop for EguiPainter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Painter for EguiPainter<'_> {
    fn fill(&mut self, area: Rect, colour: Colour) {
        if !area.is_empty() && colour.alpha() > 0 {
            self.bind_texture(TextureId::default());
            self.mesh.add_colored_rect(self.to_screen_rect(area), to_color32(colour));
        }
    }

    fn image(&mut self, image: &Image, from: Rect, to: Rect, style: Style) {
        let (source, destination, orientation) =
            (from.intersection(image.bounds()), self.to_screen_rect(to), style.orientation);
        if source.is_empty() || to.is_empty() || !self.target.clip_rect().intersects(destination) {
            return;
        }
        let (Paint::Tint(colour) | Paint::Silhouette(colour)) = style.paint;
        let first_page = Point::new(source.x / TEXTURE_PAGE_SIZE, source.y / TEXTURE_PAGE_SIZE);
        let pages = Rect::new(
            first_page.x,
            first_page.y,
            (source.right() - 1) / TEXTURE_PAGE_SIZE + 1 - first_page.x,
            (source.bottom() - 1) / TEXTURE_PAGE_SIZE + 1 - first_page.y,
        );
        for page in pages.points() {
            let area = Rect::at(page * TEXTURE_PAGE_SIZE, Point::new(TEXTURE_PAGE_SIZE, TEXTURE_PAGE_SIZE))
                .intersection(image.bounds());
            let key =
                TextureKey { image: image.id(), page, is_white_mask: matches!(style.paint, Paint::Silhouette(_)) };
            let texture = self.textures.get_or_upload(self.target.ctx(), image, key, area);
            self.bind_texture(texture);
            let (part, first_vertex) = (source.intersection(area), self.mesh.vertices.len() as u32);
            // Insetting the UVs by `UV_INSET` texels keeps neighbouring tiles from bleeding in at fractional scales.
            let build_vertex = |(x, y, inset_x, inset_y): (i32, i32, f32, f32)| {
                let (fraction_x, fraction_y) =
                    ((x - from.x) as f32 / from.w as f32, (y - from.y) as f32 / from.h as f32);
                let (fraction_x, fraction_y) =
                    if orientation.swap_axes { (fraction_y, fraction_x) } else { (fraction_x, fraction_y) };
                let fraction = vec2(
                    if orientation.flip_x { 1.0 - fraction_x } else { fraction_x },
                    if orientation.flip_y { 1.0 - fraction_y } else { fraction_y },
                );
                let uv = pos2(
                    ((x - area.x) as f32 + inset_x) / area.w as f32,
                    ((y - area.y) as f32 + inset_y) / area.h as f32,
                );
                Vertex { pos: destination.min + destination.size() * fraction, uv, color: to_color32(colour) }
            };
            const UV_INSET: f32 = 0.01;
            let corners = [
                (part.x, part.y, UV_INSET, UV_INSET),
                (part.right(), part.y, -UV_INSET, UV_INSET),
                (part.x, part.bottom(), UV_INSET, -UV_INSET),
                (part.right(), part.bottom(), -UV_INSET, -UV_INSET),
            ];
            self.mesh.vertices.extend(corners.map(build_vertex));
            self.mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|index| first_vertex + index));
        }
    }
}
