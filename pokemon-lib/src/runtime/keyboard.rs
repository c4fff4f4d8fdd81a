//! Maps a host's keys to buttons, using the player's key bindings.

use std::collections::BTreeMap;

use super::game::Game;
use crate::engine::{Button, Pacer};

const MUTE_KEY: &str = "M";
/// The keys that type a character but are named by a word.
const NAMED_CHARACTER_KEYS: [&str; 16] = [
    "Space",
    "Backslash",
    "Backtick",
    "CloseBracket",
    "Comma",
    "Equals",
    "IntlBackslash",
    "IntlRo",
    "IntlYen",
    "Minus",
    "OpenBracket",
    "Period",
    "Plus",
    "Quote",
    "Semicolon",
    "Slash",
];

/// Maps key events to button events. It tracks each key that is down, with the button that it pressed, if any.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    held_keys: BTreeMap<String, Option<Button>>,
    is_mute_toggled: bool,
}

impl Keyboard {
    /// Reports that a key went down or up. `key` names its position by the US layout: a capital letter, a digit, or a
    /// word such as `Up`, `Enter`, `Space`, `Escape` or `Shift`. Auto-repeat is ignored. While the game takes text, a
    /// key that types presses no button.
    pub fn set(&mut self, pacer: &mut Pacer, game: &Game, key: &str, down: bool) {
        if down && !self.held_keys.contains_key(key) {
            let is_text = Self::is_character_key(key) && game.read().typing;
            let button = game.options().find_button(key).filter(|_| !is_text);
            self.is_mute_toggled ^= key == MUTE_KEY && !is_text && button.is_none();
            self.held_keys.insert(key.into(), button);
            pacer.name_key(key);
        }
        if let Some(Some(button)) = if down { self.held_keys.get(key).copied() } else { self.held_keys.remove(key) } {
            // A button with two keys down stays down until both are up.
            pacer.set(button, self.held_keys.values().any(|&held_button| held_button == Some(button)));
        }
    }

    /// Releases every key and button. Call it when the window loses focus.
    pub fn release_all(&mut self, pacer: &mut Pacer) {
        self.held_keys.clear();
        pacer.release_all();
    }

    /// Returns whether the mute key has toggled the sound since the last call. The key has no such effect during text
    /// entry, or while it is bound to a button.
    pub fn take_mute_toggle(&mut self) -> bool {
        std::mem::take(&mut self.is_mute_toggled)
    }

    /// Whether the key named `key` types a character.
    pub fn is_character_key(key: &str) -> bool {
        key.chars().count() == 1 || NAMED_CHARACTER_KEYS.contains(&key)
    }

    /// Whether the host should enable its input method (IME). The options screen also takes character keys, to bind
    /// them, but an input method would consume those presses.
    pub fn is_ime_allowed(game: &Game) -> bool {
        game.read().typing && game.observe().screens.last() != Some(&"options")
    }
}
