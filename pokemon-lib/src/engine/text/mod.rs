//! Bitmap fonts: measuring, wrapping and drawing text.

pub mod font;
