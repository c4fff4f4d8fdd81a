//! Drawing for the map views: overlays, proof results and cached overview textures.

pub(super) mod overlay_painter;
pub(super) mod overlays;
pub(super) mod overview;
pub(super) mod proof_overlay;
