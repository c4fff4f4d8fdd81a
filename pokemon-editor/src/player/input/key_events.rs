//! Translates egui's key, text and IME events for the game.

use std::collections::HashMap;

use eframe::egui::{Event, ImeEvent, Key};
use pokemon_lib::{Game, Keyboard, engine::Pacer};

/// The keyboard and IME state needed to translate egui's events into button presses and text.
#[derive(Default)]
pub struct KeyEvents {
    pub keyboard: Keyboard,
    /// The name under which each physical key went down. Its logical key can change before it is released.
    held_names: HashMap<Key, &'static str>,
    /// Whether the previous event was an auto-repeat, whose text event follows it.
    is_repeat: bool,
    /// The text that the IME is composing.
    pub preedit: String,
}

impl KeyEvents {
    /// Passes `event` to `pacer` if it comes from the keyboard. `is_typing` is whether the game takes text.
    pub fn handle_event(&mut self, event: &Event, pacer: &mut Pacer, game: &Game, is_typing: bool) {
        let follows_repeat = std::mem::take(&mut self.is_repeat);
        match *event {
            Event::Text(ref text) if is_typing && !follows_repeat => pacer.type_text(text),
            Event::Ime(ImeEvent::Preedit { ref text, .. }) => self.preedit.clone_from(text),
            Event::Ime(ImeEvent::Commit(ref text)) => {
                self.preedit.clear();
                if is_typing {
                    pacer.type_text(text);
                }
            }
            Event::ModifiersChanged(modifiers) => self.keyboard.set(pacer, game, "Shift", modifiers.shift),
            Event::Key { key: Key::ShiftLeft | Key::ShiftRight, .. } => {}
            Event::Key { key, physical_key, pressed: false, .. } => {
                if let Some(name) = self.held_names.remove(&physical_key.unwrap_or(key)) {
                    self.keyboard.set(pacer, game, name, false);
                }
            }
            Event::Key { key, physical_key, repeat, modifiers, .. } => {
                let physical_key = physical_key.unwrap_or(key);
                let name = get_key_name(key, physical_key);
                // egui derives `repeat` from the logical key, so it is unreliable for keys that Shift changes.
                self.is_repeat = self.held_names.contains_key(&physical_key) || repeat && !is_character(key);
                if !self.is_repeat && !modifiers.command && !modifiers.alt && self.preedit.is_empty() {
                    self.held_names.insert(physical_key, name);
                    self.keyboard.set(pacer, game, name, true);
                }
            }
            Event::WindowFocused(false) => self.release_all(pacer),
            _ => {}
        }
    }

    pub fn release_all(&mut self, pacer: &mut Pacer) {
        self.held_names.clear();
        self.preedit.clear();
        self.keyboard.release_all(pacer);
    }
}

fn is_character(key: Key) -> bool {
    // These have no key of their own on the US layout, so `Keyboard` never sees their names.
    let is_shifted_symbol = matches!(
        key,
        Key::Colon
            | Key::Pipe
            | Key::Questionmark
            | Key::Exclamationmark
            | Key::OpenCurlyBracket
            | Key::CloseCurlyBracket
    );
    is_shifted_symbol || Keyboard::is_character_key(key.name())
}

/// A key that types is named by its position. Any other is named by its function, so that the numeric keypad's
/// arrows and a Caps Lock that is remapped to Escape work.
fn get_key_name(logical_key: Key, physical_key: Key) -> &'static str {
    if is_character(logical_key) { physical_key.name() } else { logical_key.name() }
}
