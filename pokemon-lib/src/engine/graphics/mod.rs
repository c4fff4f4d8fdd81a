//! Colours, images, the drawing interface and its software implementation.

pub mod canvas;
pub mod colour;
pub mod image;
pub mod painter;
#[doc(hidden)]
pub mod pixels;
