//! Renders a whole map, independently of any player's progress.

use super::{
    layers::MapView,
    sprites::{CharacterSprite, SpriteBatch},
};
use crate::{
    content::{Content, MapId, model::MapObject, tag},
    engine::{
        Bitmap, Canvas, Painter, Point, Rect,
        graphics::image::{ImageError, check_image_size},
    },
    rules::field::StepAnimation,
};

/// How much of a map to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenderDetail {
    /// Only the layers, at the map's native tile size.
    TilesOnly,
    /// The layers and every prop and NPC, ignoring their conditions.
    Everything,
}

impl MapView<'_> {
    /// Draws the tiles in `area` with every prop and NPC, ignoring their conditions.
    pub fn draw_with_all_objects(&self, painter: &mut dyn Painter, area: Rect) {
        self.draw_lower_layers(painter, area);
        let mut sprites = SpriteBatch::default();
        sprites.add_props(self, area, |_| true);
        for index in self.content.get_layout(self.map).find_objects_in(area.inset(-1)) {
            if let MapObject::Person(npc) = &self.content[self.map].things[index] {
                sprites.add_character(
                    self,
                    CharacterSprite {
                        sheet: npc.sprite.id(),
                        position: npc.at,
                        facing: npc.facing,
                        gait: StepAnimation::default(),
                    },
                );
            }
        }
        sprites.draw(painter, false);
        self.draw_upper_layers(painter, area);
    }
}

/// A picture of a whole map, on a transparent background. [`MapImage`] also renders maps that are too large for this.
pub fn render_map_image(content: &Content, map: MapId, detail: RenderDetail) -> Result<Bitmap, ImageError> {
    let image = MapImage::new(content, map, detail);
    check_image_size(image.size.x as u64, image.size.y as u64)?;
    Ok(image.render_rows(0, image.size.y))
}

/// A whole map as an image that is rendered in horizontal strips, so that memory use does not depend on its size.
pub struct MapImage<'a> {
    view: MapView<'a>,
    detail: RenderDetail,
    /// In pixels.
    pub size: Point,
    /// How many tile rows a prop or a person can extend beyond its own row.
    overhang_rows: i32,
}

impl<'a> MapImage<'a> {
    pub fn new(content: &'a Content, map: MapId, detail: RenderDetail) -> Self {
        let mut view = MapView::new(content, map);
        if detail == RenderDetail::TilesOnly {
            view.tile_size = content[map].tile_size();
        }
        let bounds = content[map].bounds();
        let prop_heights = content.ids::<tag::Prop>().iter().map(|&prop| content[content[prop].art].size().y);
        let person_heights = content[map].things.iter().filter_map(|object| match object {
            MapObject::Person(npc) => Some(content[&npc.sprite].size().y),
            _ => None,
        });
        let overhang_rows = prop_heights.chain(person_heights).max().unwrap_or(0) / view.tile_size.y.max(1) + 1;
        Self { view, detail, size: Point::new(bounds.w * view.tile_size.x, bounds.h * view.tile_size.y), overhang_rows }
    }

    /// The image from top to bottom, in full-width strips of at most `max_strip_pixels` pixels or one row.
    pub fn render_strips(&self, max_strip_pixels: i32) -> impl Iterator<Item = Bitmap> {
        let strip_height = (max_strip_pixels / self.size.x.max(1)).max(1);
        let tops = (0..self.size.y).step_by(strip_height as usize);
        tops.map(move |top| self.render_rows(top, strip_height.min(self.size.y - top)))
    }

    /// Renders `height` pixel rows, starting at row `top`.
    fn render_rows(&self, top: i32, height: i32) -> Bitmap {
        let view = MapView { origin: Point::new(0, -top), ..self.view };
        let bounds = view.content[view.map].bounds();
        let cell_height = view.tile_size.y.max(1);
        let first_row = top / cell_height - self.overhang_rows;
        let last_row = (top + height) / cell_height + self.overhang_rows;
        let area = Rect::new(0, first_row, bounds.w, last_row - first_row + 1).intersection(bounds);
        let mut canvas = Canvas::new(Point::new(self.size.x, height));
        match self.detail {
            RenderDetail::Everything => view.draw_with_all_objects(&mut canvas, area),
            RenderDetail::TilesOnly => {
                view.draw_lower_layers(&mut canvas, area);
                view.draw_upper_layers(&mut canvas, area);
            }
        }
        canvas.into_bitmap()
    }
}
