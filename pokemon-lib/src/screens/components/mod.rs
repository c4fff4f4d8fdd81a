//! UI components that several screens share, and the dialogue and fade overlays.

mod action_menu;
mod creature;
pub(super) mod dialogue;
pub(super) mod fade;
mod hero;
mod item_list;
mod moves;
mod page;

pub use action_menu::ActionMenu;
pub use creature::*;
pub use hero::draw_hero;
pub use item_list::{ItemList, format_item_count};
pub use moves::{draw_move_cell, draw_move_details};
pub use page::*;
