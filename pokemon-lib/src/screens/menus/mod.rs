//! The menu screens.

pub(super) mod bag;
pub(crate) mod creature;
pub(super) mod creature_index;
pub(super) mod field_menu;
pub(super) mod name_entry;
pub(super) mod options;
pub(super) mod player_card;
pub(super) mod quantity;
pub(super) mod save_slots;
pub(super) mod shop;
pub(super) mod town_map;
