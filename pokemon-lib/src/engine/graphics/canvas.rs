//! A software painter that draws into a bitmap in memory.

use super::{
    colour::Colour,
    image::{Bitmap, Image},
    painter::{Paint, Painter, Style},
};
use crate::engine::geometry::{Point, Rect, SCREEN};

/// A software [`Painter`]. It starts transparent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    bitmap: Bitmap,
}

impl Canvas {
    /// Creates a canvas of `size.x` by `size.y` pixels. A negative dimension is treated as 0.
    pub fn new(size: Point) -> Self {
        Self { bitmap: Bitmap::new(size.x.max(0) as u32, size.y.max(0) as u32) }
    }

    /// Creates a canvas with the size of the virtual screen.
    pub fn screen() -> Self {
        Self::new(SCREEN.size())
    }

    /// The pixels drawn so far.
    pub fn bitmap(&self) -> &Bitmap {
        &self.bitmap
    }

    /// Consumes the canvas and returns its pixels.
    pub fn into_bitmap(self) -> Bitmap {
        self.bitmap
    }

    fn blend_area(&mut self, area: Rect, get_colour: impl Fn(Point) -> Colour) {
        let area = area.intersection(Rect::new(0, 0, self.bitmap.width() as i32, self.bitmap.height() as i32));
        for y in area.y..area.bottom() {
            for x in area.x..area.right() {
                let pixel = &mut self.bitmap.get_pixel_mut(x as u32, y as u32).0;
                *pixel = get_colour(Point::new(x, y)).over(Colour(*pixel)).0;
            }
        }
    }
}

impl Painter for Canvas {
    fn fill(&mut self, area: Rect, colour: Colour) {
        self.blend_area(area, |_| colour);
    }

    fn image(&mut self, image: &Image, from: Rect, to: Rect, style: Style) {
        let bitmap = image.bitmap();
        let orientation = style.orientation;
        let source_size = if orientation.swap_axes { Point::new(from.h, from.w) } else { from.size() };
        // Sampling at pixel centres, as a GPU does.
        let sample = |offset: i32, target: i32, source: i32, flip: bool| {
            let offset = if flip { target - 1 - offset } else { offset };
            if source == target {
                offset
            } else {
                (i64::from(2 * offset + 1) * i64::from(source) / i64::from(2 * target)) as i32
            }
        };
        self.blend_area(to, |point| {
            let u = sample(point.x - to.x, to.w, source_size.x, orientation.flip_x);
            let v = sample(point.y - to.y, to.h, source_size.y, orientation.flip_y);
            let (x, y) = if orientation.swap_axes { (v, u) } else { (u, v) };
            let source = bitmap.get_pixel_checked((from.x + x) as u32, (from.y + y) as u32);
            let source = source.map_or(Colour::default(), |pixel| Colour(pixel.0));
            match style.paint {
                Paint::Tint(Colour::WHITE) => source,
                Paint::Tint(tint) => source.tinted(tint),
                Paint::Silhouette(colour) => Colour::WHITE.with_alpha(source.alpha()).tinted(colour),
            }
        });
    }
}
