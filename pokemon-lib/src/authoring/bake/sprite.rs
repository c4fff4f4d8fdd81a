//! Turns flat shapes into a shaded, outlined pixel sprite.

use super::{
    ramp::{Tone, shade_colour},
    relief::compute_lighting,
    shapes::{OVERSAMPLE, ShapeRole, SvgDrawing, SvgShape},
};
use crate::engine::{Bitmap, Colour, Direction, Point, Rect};

const CAST_SHADOW_COLOUR: Colour = Colour::hex(0x182038).with_alpha(72);
const GLOW_COLOUR: Colour = Colour::hex(0xffdc78);
const OUTLINE_DARKENING: Colour = Colour::hex(0xcccccc);
/// The offset of the shadow that a part casts on the shapes behind it.
const SHADOW_OFFSET: Point = Point::new(1, 2);

#[derive(Clone, Copy)]
struct ShadedPixel {
    /// The shape that determines the pixel's shading. Markings are clipped to it.
    shape_index: usize,
    colour: Colour,
    tone: Tone,
    is_glowing: bool,
}

/// A drawing rasterized at one size.
pub struct BakedSprite {
    bounds: Rect,
    is_outlined: bool,
    pixels: Vec<Option<ShadedPixel>>,
    shadow_mask: Vec<bool>,
    last_part_index: Option<usize>,
}

impl BakedSprite {
    /// Bakes a drawing to `width` pixels across.
    pub fn new(drawing: &SvgDrawing, width: i32) -> Self {
        let bounds = Rect::new(0, 0, width, (drawing.size.y * width / drawing.size.x).max(1));
        let pixel_count = (bounds.w * bounds.h) as usize;
        let mut sprite = Self {
            bounds,
            is_outlined: !drawing.is_bare,
            pixels: vec![None; pixel_count],
            shadow_mask: vec![false; pixel_count],
            last_part_index: None,
        };
        for (index, shape) in drawing.shapes.iter().enumerate() {
            sprite.add_shape(index, shape, width as f32 / drawing.size.x as f32);
        }
        sprite
    }

    /// The shaded sprite, with its outline and cast shadow.
    pub fn render_day(&self) -> Bitmap {
        self.create_bitmap(|position| {
            let find_neighbour = || {
                Direction::ALL
                    .into_iter()
                    .find_map(|direction| self.get_pixel(position + direction))
                    .filter(|_| self.is_outlined)
            };
            let body = self.get_pixel(position).map(|pixel| shade_colour(pixel.colour, pixel.tone));
            body.or_else(|| {
                find_neighbour().map(|pixel| shade_colour(pixel.colour, Tone::Line).tinted(OUTLINE_DARKENING))
            })
            .or(self.shadow_mask[self.get_pixel_index(position)].then_some(CAST_SHADOW_COLOUR))
        })
    }

    /// An image of only the pixels that glow at night, or `None` if there are none.
    pub fn render_lights(&self) -> Option<Bitmap> {
        let get_light = |position: Point| {
            self.get_pixel(position).filter(|pixel| pixel.is_glowing).map(|pixel| pixel.colour.mixed(GLOW_COLOUR, 215))
        };
        self.bounds.points().any(|position| get_light(position).is_some()).then(|| self.create_bitmap(get_light))
    }

    fn add_shape(&mut self, shape_index: usize, shape: &SvgShape, scale: f32) {
        let area = shape.compute_bounds(scale).intersection(self.bounds);
        let Some(coverage) = shape.render_coverage(scale, area) else { return };
        let pixel_coverage = coverage.downsample(OVERSAMPLE as usize);
        let to_local_index = |position: Point| ((position.y - area.y) * area.w + position.x - area.x) as usize;
        let is_inside = |position: Point| area.contains(position) && pixel_coverage[to_local_index(position)] >= 0.5;
        let is_rounded = matches!(shape.role, ShapeRole::Part | ShapeRole::Join);
        let light = is_rounded.then(|| compute_lighting(&coverage).downsample(OVERSAMPLE as usize));
        let is_body = is_rounded || shape.role == ShapeRole::Plane;
        for position in area.points() {
            let index = self.get_pixel_index(position);
            let new_pixel = ShadedPixel {
                shape_index,
                colour: shape.colour,
                tone: Tone::Base,
                is_glowing: shape.role == ShapeRole::Glow,
            };
            match (is_inside(position), shape.role, &mut self.pixels[index]) {
                (true, ShapeRole::Shadow, _) => self.shadow_mask[index] = true,
                (true, ShapeRole::Mark, Some(pixel)) if Some(pixel.shape_index) == self.last_part_index => {
                    pixel.colour = shape.colour;
                }
                (true, ShapeRole::Mark, _) => {}
                (true, ShapeRole::Flat | ShapeRole::Glow, Some(pixel)) => {
                    *pixel = ShadedPixel { shape_index: pixel.shape_index, ..new_pixel }
                }
                (true, _, pixel) => {
                    *pixel = Some(ShadedPixel {
                        tone: light.as_ref().map_or(Tone::Base, |light| select_tone(light[to_local_index(position)])),
                        ..new_pixel
                    });
                }
                (false, role, Some(behind)) if is_body => {
                    if role != ShapeRole::Join
                        && Direction::ALL.into_iter().any(|direction| is_inside(position + direction))
                    {
                        behind.tone = Tone::Line;
                    } else if is_inside(position - SHADOW_OFFSET) {
                        behind.tone = behind.tone.min(Tone::Shade);
                    }
                }
                (false, ..) => {}
            }
        }
        if is_body {
            self.last_part_index = Some(shape_index);
        }
    }

    fn get_pixel_index(&self, position: Point) -> usize {
        (position.y * self.bounds.w + position.x) as usize
    }

    fn get_pixel(&self, position: Point) -> Option<ShadedPixel> {
        if self.bounds.contains(position) { self.pixels[self.get_pixel_index(position)] } else { None }
    }

    fn create_bitmap(&self, get_colour: impl Fn(Point) -> Option<Colour>) -> Bitmap {
        let pixel = |x: u32, y: u32| get_colour(Point::new(x as i32, y as i32)).unwrap_or_default().0.into();
        Bitmap::from_fn(self.bounds.w as u32, self.bounds.h as u32, pixel)
    }
}

fn select_tone(light: f32) -> Tone {
    match light {
        ..-0.18 => Tone::Deep,
        ..0.33 => Tone::Shade,
        ..0.9 => Tone::Base,
        _ => Tone::Light,
    }
}
