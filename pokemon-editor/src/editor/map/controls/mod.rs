//! The controls around the map canvas: the toolbar, the palette and the inspector's forms.

pub(super) mod details;
pub(super) mod palette;
pub(super) mod toolbar;
