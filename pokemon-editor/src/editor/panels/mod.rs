//! The regions of the editor's window: menu bar, pack tree, inspector, diagnostics and the central pages.

pub(super) mod diagnostics;
pub(super) mod inspector;
pub(super) mod menu_bar;
pub(super) mod pack_tree;
pub(super) mod pages;
pub(super) mod rewind_bar;
