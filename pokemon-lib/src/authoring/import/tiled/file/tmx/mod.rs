//! Tiled's XML syntax: TMX maps, TSX tilesets and TX templates.

pub mod read;
pub mod write;
