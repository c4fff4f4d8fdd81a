//! The player's options, which persist between runs independently of any save.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Button;

/// The rate at which dialogue text is revealed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextSpeed {
    /// Slower than the default.
    Slow,
    /// The default rate.
    #[default]
    Normal,
    /// Faster than the default.
    Fast,
    /// Each page appears at once.
    Instant,
}

/// The player's settings. A field that is missing from the stored options takes its default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The rate at which dialogue text is revealed.
    pub text_speed: TextSpeed,
    /// Whether battle animations play.
    pub battle_animations: bool,
    /// The music volume, from 0 to [`Options::FULL_VOLUME`].
    pub music_volume: u8,
    /// The sound effect volume, from 0 to [`Options::FULL_VOLUME`].
    pub effect_volume: u8,
    /// Whether flashing effects are reduced.
    pub reduced_flashing: bool,
    /// Whether the hero runs by default, in which case holding [`Button::Run`] walks.
    pub always_run: bool,
    /// Whether day and night follow the host's clock instead of the game's own.
    pub real_clock: bool,
    /// The player's custom key for each rebound button, by the host's key name. It takes precedence over the default
    /// keys.
    pub keys: BTreeMap<Button, String>,
}

impl Options {
    /// The maximum volume.
    pub const FULL_VOLUME: u8 = 10;

    /// Returns the keys that press `button` unless the player has bound them to another button.
    pub const fn get_default_keys(button: Button) -> &'static [&'static str] {
        match button {
            Button::Up => &["Up", "W"],
            Button::Down => &["Down", "S"],
            Button::Left => &["Left", "A"],
            Button::Right => &["Right", "D"],
            Button::Confirm => &["Enter", "Space", "Z"],
            Button::Cancel => &["Escape", "X", "Backspace"],
            Button::Menu => &["Tab"],
            Button::Run => &["Shift"],
            Button::Heal => &["P"],
            Button::Click => &[],
        }
    }

    /// Returns the button that `key` presses. Custom bindings take precedence over the defaults.
    pub fn find_button(&self, key: &str) -> Option<Button> {
        let custom_button = self.keys.iter().find(|(_, bound)| *bound == key).map(|(&button, _)| button);
        custom_button
            .or_else(|| Button::KEYED.into_iter().find(|&button| Self::get_default_keys(button).contains(&key)))
    }

    /// Binds `key` to `button`. Returns false and changes nothing if `key` is another button's first default key, so
    /// that every button stays reachable.
    pub fn bind_key(&mut self, button: Button, key: &str) -> bool {
        let is_reserved =
            Button::KEYED.into_iter().any(|other| other != button && Self::get_default_keys(other)[0] == key);
        if !is_reserved {
            self.keys.retain(|_, bound| bound != key);
            self.keys.insert(button, key.to_owned());
        }
        !is_reserved
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            text_speed: TextSpeed::default(),
            battle_animations: true,
            music_volume: 7,
            effect_volume: 8,
            reduced_flashing: false,
            always_run: false,
            real_clock: false,
            keys: BTreeMap::new(),
        }
    }
}
