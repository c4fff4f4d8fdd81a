//! The virtual gamepad: its buttons, the input state for one tick, and the changes since the previous tick.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::geometry::{Direction, Point};

/// The number of ticks before a held direction starts to auto-repeat in menus.
const REPEAT_DELAY_TICKS: u32 = 18;
/// The number of ticks between auto-repeats.
const REPEAT_PERIOD_TICKS: u32 = 5;

/// A button of the virtual gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    /// Moves the player or a menu cursor up.
    Up,
    /// Moves the player or a menu cursor down.
    Down,
    /// Moves the player or a menu cursor left.
    Left,
    /// Moves the player or a menu cursor right.
    Right,
    /// Selects a menu entry, advances text, or interacts with the object in front of the player.
    Confirm,
    /// Closes a menu or advances text. On the field, it opens the field menu.
    Cancel,
    /// Opens or closes the field menu.
    Menu,
    /// While held, makes the player run, or walk if the always-run option is on.
    Run,
    /// Heals the party on the field, if the pack's manifest sets `heal_button`.
    Heal,
    /// The pointer's primary button. It acts as `Confirm`, but in a menu only when the pointer is over an entry.
    Click,
}

impl Button {
    /// Every button that a key can be bound to.
    pub const KEYED: [Self; 9] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Confirm, Self::Cancel, Self::Menu, Self::Run, Self::Heal];

    /// Returns the direction of a directional button, or `None` for any other button.
    pub const fn direction(self) -> Option<Direction> {
        match self {
            Self::Up => Some(Direction::Up),
            Self::Down => Some(Direction::Down),
            Self::Left => Some(Direction::Left),
            Self::Right => Some(Direction::Right),
            _ => None,
        }
    }
}

impl From<Direction> for Button {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::Up,
            Direction::Down => Self::Down,
            Direction::Left => Self::Left,
            Direction::Right => Self::Right,
        }
    }
}

impl FromStr for Button {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(&name.to_lowercase()))
    }
}

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Buttons(u16);

impl Buttons {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// Whether `button` is in the set.
    pub const fn contains(self, button: Button) -> bool {
        self.0 & 1 << button as u16 != 0
    }

    /// Inserts `button` if `down` is true, and otherwise removes it.
    pub const fn set(&mut self, button: Button, down: bool) {
        self.0 = self.0 & !(1 << button as u16) | (down as u16) << button as u16;
    }

    /// Returns the set with `button` added.
    pub const fn with(mut self, button: Button) -> Self {
        self.set(button, true);
        self
    }

    fn find_first_direction(self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.contains(direction.into()))
    }
}

impl From<Button> for Buttons {
    fn from(button: Button) -> Self {
        Self::NONE.with(button)
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        buttons.into_iter().fold(Self::NONE, Self::with)
    }
}

/// The state of the controls during one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The buttons that are down.
    pub held: Buttons,
    /// The pointer position in virtual screen pixels, or `None` if the pointer is not over the screen.
    pub pointer: Option<Point>,
    /// Text typed since the last tick.
    pub typed: String,
    /// The host's name for a key pressed since the last tick, for binding keys.
    pub key: Option<String>,
}

/// The input that a state receives: the current [`Controls`], and what changed since the previous tick.
#[derive(Clone, Debug, Default)]
pub struct Presses {
    controls: Controls,
    just_pressed: Buttons,
    has_pointer_moved: bool,
    /// The most recently pressed direction that is still held, and the number of ticks for which it has been held.
    steering: Option<(Direction, u32)>,
}

impl Presses {
    /// Advances by one tick, comparing `controls` with those of the previous tick.
    pub fn update(&mut self, controls: Controls) {
        self.just_pressed = Buttons(controls.held.0 & !self.controls.held.0);
        self.has_pointer_moved = controls.pointer != self.controls.pointer;
        self.steering = match (self.just_pressed.find_first_direction(), self.steering) {
            (Some(direction), _) => Some((direction, 0)),
            (None, Some((direction, ticks))) if controls.held.contains(direction.into()) => {
                Some((direction, ticks.wrapping_add(1)))
            }
            _ => controls.held.find_first_direction().map(|direction| (direction, 1)),
        };
        self.controls = controls;
    }

    /// Whether `button` is down.
    pub fn held(&self, button: Button) -> bool {
        self.controls.held.contains(button)
    }

    /// Whether `button` went down in this tick.
    pub fn pressed(&self, button: Button) -> bool {
        self.just_pressed.contains(button)
    }

    /// Whether [`Button::Confirm`] was pressed, or the pointer was clicked anywhere, in this tick.
    pub fn confirmed(&self) -> bool {
        self.pressed(Button::Confirm) || self.pressed(Button::Click)
    }

    /// Whether the player confirmed or cancelled in this tick. Either one advances a message.
    pub fn dismissed(&self) -> bool {
        self.confirmed() || self.pressed(Button::Cancel)
    }

    /// The held direction. If several are held, the most recently pressed one is returned.
    pub fn steering(&self) -> Option<Direction> {
        self.steering.map(|(direction, _)| direction)
    }

    /// The direction that was pressed or auto-repeated in this tick.
    pub fn nudge(&self) -> Option<Direction> {
        let (direction, ticks) = self.steering?;
        (ticks == 0 || ticks >= REPEAT_DELAY_TICKS && ticks % REPEAT_PERIOD_TICKS == 0).then_some(direction)
    }

    /// The horizontal component of [`nudge`](Self::nudge): -1 for left, 1 for right, and otherwise `None`.
    pub fn sideways(&self) -> Option<i32> {
        self.nudge().map(|direction| direction.offset().x).filter(|&delta| delta != 0)
    }

    /// The pointer position, if the pointer moved or clicked in this tick. A stationary pointer gives `None`, so that
    /// it does not override keyboard navigation.
    pub fn pointing(&self) -> Option<Point> {
        self.controls.pointer.filter(|_| self.has_pointer_moved || self.pressed(Button::Click))
    }

    /// The pointer position, if the pointer was clicked in this tick.
    pub fn clicked(&self) -> Option<Point> {
        self.controls.pointer.filter(|_| self.pressed(Button::Click))
    }

    /// The pointer position, whether or not it changed in this tick.
    pub fn pointer(&self) -> Option<Point> {
        self.controls.pointer
    }

    /// Returns a copy in which a held direction does not auto-repeat and, unless `keep_pointer`, there is no pointer.
    pub(crate) fn without_repeat(&self, keep_pointer: bool) -> Self {
        let mut presses = self.clone();
        presses.steering.take_if(|(_, ticks)| *ticks > 0);
        presses.controls.pointer.take_if(|_| !keep_pointer);
        presses
    }

    /// The text typed since the previous tick.
    pub fn typed(&self) -> &str {
        &self.controls.typed
    }

    /// The host's name for a key pressed since the previous tick.
    pub fn key(&self) -> Option<&str> {
        self.controls.key.as_deref()
    }
}
