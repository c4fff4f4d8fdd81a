//! Forms for every document. Each type implements [`Form`] once, using a few shared field editors.

mod battle;
mod collections;
mod fields;
mod map;
mod picker;
mod save;
mod script;
mod settings;

pub use collections::edit_list;
pub(super) use fields::show_fields;
pub use fields::{Form, edit_in_range, edit_multiline_text, edit_number, show_field, show_labelled};
pub use picker::pick_name;
