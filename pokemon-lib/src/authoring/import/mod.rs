//! Importing images, sounds and Tiled maps into a pack.

pub(super) mod image_decoder;
pub mod media;
pub mod tiled;
