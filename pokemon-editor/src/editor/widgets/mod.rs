//! The theme, the icons and the widgets that several panels share.

pub(super) mod icon;
pub(super) mod notice;
pub(super) mod theme;
pub(super) mod thumbnail;
pub(super) mod usages;
