//! Conversion of Tiled's objects to markers, map objects, and solid or wild cells.

pub(super) mod converter;
pub(super) mod imported_objects;
pub(super) mod map_element;
pub(super) mod object_classes;
pub(super) mod outline;
