//! The app's keyboard shortcuts.

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

/// Quits the app, from the game or the editor.
pub const QUIT_SHORTCUT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);

/// Whether `key` went down in this frame, with no Ctrl or Cmd. Auto-repeat does not count. Consumes both.
pub fn is_pressed(ui: &Ui, key: Key) -> bool {
    let is_first_press = |event: &Event| matches!(*event, Event::Key { key: event_key, pressed: true, repeat: false, .. } if event_key == key);
    let has_first_press = ui.input(|input| input.events.iter().any(is_first_press));
    is_pressed_or_repeated(ui, key) && has_first_press
}

/// As [`is_pressed`], but auto-repeat counts. For keys that step, not for toggles.
pub fn is_pressed_or_repeated(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Whether no widget has keyboard focus and no modal dialog is open.
pub fn are_shortcuts_enabled(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
}
