//! A small 2D game engine with no dependency on the game's content or rules.

pub mod audio;
pub mod geometry;
pub mod graphics;
pub mod input;
#[doc(hidden)]
pub mod random;
pub mod stack;
pub mod text;
pub mod tween;
pub mod widgets;

pub use geometry::{Direction, Point, Rect, SCREEN};
pub use graphics::{
    canvas::Canvas,
    colour::Colour,
    image::{Bitmap, Image},
    painter::{Orientation, Paint, Painter, Style},
};
pub use input::{
    buttons::{Button, Buttons, Controls, Presses},
    pacer::{Pacer, TICKS_PER_SECOND},
};
#[doc(hidden)]
pub use random::{RandomSource, SeededRandom};
pub use text::font::{Font, TextStyle};
pub use tween::{Ease, Timer, Tween};
