//! The two drawing operations that a host provides. Text and panels are built on them.

use super::{colour::Colour, image::Image};
use crate::engine::geometry::{Point, Rect};

/// Draws on the virtual screen, [`SCREEN`](crate::engine::SCREEN). Later calls draw over earlier ones, and the painter
/// must clip to the screen.
pub trait Painter {
    /// Alpha-blends `colour` over `area`.
    fn fill(&mut self, area: Rect, colour: Colour);

    /// Alpha-blends the region `from` of `image` over the screen area `to`, with nearest-neighbour scaling.
    fn image(&mut self, image: &Image, from: Rect, to: Rect, style: Style);
}

impl dyn Painter + '_ {
    /// Draws all of `image` unscaled, with its top left at `corner`.
    pub fn sprite(&mut self, image: &Image, corner: Point, style: Style) {
        self.image(image, image.bounds(), Rect::at(corner, image.size()), style);
    }

    /// Draws all of `image` unscaled, with the midpoint of its bottom edge at `bottom_centre`.
    pub fn standing(&mut self, image: &Image, bottom_centre: Point, style: Style) {
        self.stretched(image, Rect::standing(bottom_centre, image.size()), style);
    }

    /// Draws all of `image` unscaled, centred on `centre`.
    pub fn centred(&mut self, image: &Image, centre: Point, style: Style) {
        self.stretched(image, Rect::centred(centre, image.size()), style);
    }

    /// Draws all of `image`, scaled to `area`.
    pub fn stretched(&mut self, image: &Image, area: Rect, style: Style) {
        self.image(image, image.bounds(), area, style);
    }

    /// Fills `area` except for its four corner pixels.
    pub fn rounded(&mut self, area: Rect, colour: Colour) {
        self.fill(Rect::new(area.x + 1, area.y, area.w - 2, 1), colour);
        self.fill(Rect::new(area.x, area.y + 1, area.w, area.h - 2), colour);
        self.fill(Rect::new(area.x + 1, area.bottom() - 1, area.w - 2, 1), colour);
    }

    /// Fills the ellipse inscribed in `area`, one row at a time.
    pub fn ellipse(&mut self, area: Rect, colour: Colour) {
        for row in 0..area.h {
            // `sqrt` is correctly rounded, so the result is identical on every platform.
            let relative_y = f64::from(2 * row + 1 - area.h) / f64::from(area.h);
            let chord = (f64::from(area.w) * (1.0 - relative_y * relative_y).sqrt()) as i32;
            let margin = (area.w - chord) / 2;
            self.fill(Rect::new(area.x + margin, area.y + row, area.w - 2 * margin, 1), colour);
        }
    }
}

/// The orientation and colouring with which an image is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The transposition and flips to apply.
    pub orientation: Orientation,
    /// The colour transformation to apply.
    pub paint: Paint,
}

impl Style {
    /// Draws the image unchanged.
    pub const PLAIN: Self = Self::tint(Colour::WHITE);

    /// An upright style that multiplies each pixel by `colour`.
    pub const fn tint(colour: Colour) -> Self {
        Self { orientation: Orientation::UPRIGHT, paint: Paint::Tint(colour) }
    }

    /// An upright style that fills the image's shape with `colour`.
    pub const fn silhouette(colour: Colour) -> Self {
        Self { orientation: Orientation::UPRIGHT, paint: Paint::Silhouette(colour) }
    }

    /// An upright style with the opacity `alpha`, from 0 (transparent) to 255 (opaque).
    pub const fn faded(alpha: u8) -> Self {
        Self::tint(Colour::WHITE.with_alpha(alpha))
    }

    /// Returns the style with its `orientation` replaced.
    pub const fn turned(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }
}

/// A transformation of an image's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// Multiplies each channel by this colour's. White leaves the image unchanged.
    Tint(Colour),
    /// Replaces the image's RGB channels with this colour's, and multiplies the alphas.
    Silhouette(Colour),
}

/// One of the eight rotations and reflections of a rectangle. As in Tiled, the axes are swapped first, then flipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// Whether the x and y axes are swapped.
    pub swap_axes: bool,
    /// Whether the image is flipped horizontally.
    pub flip_x: bool,
    /// Whether the image is flipped vertically.
    pub flip_y: bool,
}

impl Orientation {
    /// No transformation.
    pub const UPRIGHT: Self = Self { swap_axes: false, flip_x: false, flip_y: false };
    /// A horizontal flip.
    pub const MIRRORED: Self = Self { flip_x: true, ..Self::UPRIGHT };
    /// A vertical flip.
    pub const UPSIDE_DOWN: Self = Self { flip_y: true, ..Self::UPRIGHT };
}
