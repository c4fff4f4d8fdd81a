//! The editor around the running game. Panels read a `PanelContext` and queue actions, which `EditorState` applies at
//! the end of the frame.

mod dialogs;
mod editor_state;
mod forms;
mod jobs;
mod map;
mod panels;
mod state;
mod widgets;
mod window;

pub use window::Editor;
