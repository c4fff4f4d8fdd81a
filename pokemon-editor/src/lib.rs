//! The desktop app: the game in a window, with an optional editor around it.
//!
//! [`GameView`] shows a game inside any egui program.

#![deny(missing_docs)]

mod app;
mod editor;
mod launch;
mod player;

pub use app::App;
pub use launch::{APP_ID, LaunchConfig, show_message_box};
pub use player::view::GameView;
