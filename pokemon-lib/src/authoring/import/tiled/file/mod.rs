//! Tiled's file formats: the document types, and reading and writing them as XML or JSON.

pub(super) mod classes;
pub(super) mod format;
pub(super) mod layer_data;
pub(super) mod properties;
pub(super) mod read;
pub(super) mod tmx;
pub(super) mod xml;
