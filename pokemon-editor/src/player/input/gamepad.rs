//! Gamepads. On Linux they are behind the `gamepad` feature, which needs `libudev-dev` to build.

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod platform {
    use gilrs::{Axis, Button as GamepadButton, EventType, Gilrs};
    use pokemon_lib::engine::{Button, Pacer};

    /// The axis magnitude above which a stick counts as a direction press.
    const STICK_THRESHOLD: f32 = 0.5;

    pub struct Gamepads(Option<Gilrs>);

    impl Gamepads {
        pub fn open() -> Self {
            Self(Gilrs::new().ok())
        }

        pub fn poll(&mut self, pacer: &mut Pacer) {
            while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
                match event.event {
                    EventType::ButtonPressed(gamepad_button, _) => {
                        if let Some(button) = map_button(gamepad_button) {
                            pacer.set(button, true);
                        }
                    }
                    EventType::ButtonReleased(gamepad_button, _) => {
                        if let Some(button) = map_button(gamepad_button) {
                            pacer.set(button, false);
                        }
                    }
                    EventType::AxisChanged(Axis::LeftStickX, value, _) => {
                        apply_axis(pacer, [Button::Left, Button::Right], value)
                    }
                    EventType::AxisChanged(Axis::LeftStickY, value, _) => {
                        apply_axis(pacer, [Button::Down, Button::Up], value)
                    }
                    EventType::Disconnected => pacer.release_all(),
                    _ => {}
                }
            }
        }
    }

    fn apply_axis(pacer: &mut Pacer, [negative, positive]: [Button; 2], value: f32) {
        pacer.set(negative, value < -STICK_THRESHOLD);
        pacer.set(positive, value > STICK_THRESHOLD);
    }

    const fn map_button(gamepad_button: GamepadButton) -> Option<Button> {
        Some(match gamepad_button {
            GamepadButton::DPadUp => Button::Up,
            GamepadButton::DPadDown => Button::Down,
            GamepadButton::DPadLeft => Button::Left,
            GamepadButton::DPadRight => Button::Right,
            GamepadButton::South => Button::Confirm,
            GamepadButton::East => Button::Cancel,
            GamepadButton::Start | GamepadButton::North => Button::Menu,
            GamepadButton::West | GamepadButton::RightTrigger => Button::Run,
            GamepadButton::Select => Button::Heal,
            _ => return None,
        })
    }
}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
mod platform {
    pub struct Gamepads;

    impl Gamepads {
        pub fn open() -> Self {
            Self
        }

        pub fn poll(&mut self, _pacer: &mut pokemon_lib::engine::Pacer) {}
    }
}

pub use platform::Gamepads;
