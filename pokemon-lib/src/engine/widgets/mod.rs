//! Reusable UI widgets: bars, menus, panels and text boxes.

mod bar;
mod menu;
mod panel;
mod text_box;
pub mod theme;

pub use bar::{AnimatedBar, draw_bar};
pub use menu::{Menu, MenuEvent, wrap_index};
pub use panel::{Panel, draw_arrow};
pub use text_box::TextBox;
