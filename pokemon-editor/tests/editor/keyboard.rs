//! Keyboard layouts, auto-repeat and the IME, with the events that egui-winit sends for them.

use std::time::Duration;

use eframe::egui::{Event, ImeEvent, Key, Modifiers};
use egui_kittest::Harness;
use pokemon_editor::GameView;
use pokemon_lib::{
    Button, Content, Game, Pack,
    engine::{Buttons, Controls},
    screens::Route,
};

use crate::driver::EditorDriver;

struct TestHost {
    view: GameView,
    game: Game,
    /// The controls of the last tick.
    controls: Controls,
}

fn create_harness(route: Option<Route>) -> Harness<'static, TestHost> {
    let mut game = Game::new(Content::compile(&Pack::from_files(pokemon_content::pack("classic").unwrap())), 1);
    if let Some(route) = route {
        game.open(route);
    }
    let mut view = GameView::default();
    view.focus();
    let show = |ui: &mut eframe::egui::Ui, host: &mut TestHost| {
        host.view.show(ui, &host.game);
        for controls in host.view.advance_time(Duration::from_millis(20)) {
            host.controls = controls.clone();
            host.game.tick(controls);
        }
    };
    let mut harness = Harness::new_ui_state(show, TestHost { view, game, controls: Controls::default() });
    harness.run_steps(2);
    harness
}

fn create_key_event(key: Key, physical_key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(physical_key), pressed, repeat: false, modifiers: Modifiers::NONE }
}

/// Sends `events` in one frame, and returns the buttons that are then down.
fn send_events(harness: &mut Harness<TestHost>, events: impl IntoIterator<Item = Event>) -> Buttons {
    harness.input_mut().events.extend(events);
    harness.step();
    harness.state().controls.held
}

#[test]
fn keys_are_bound_by_position_and_released_whatever_their_logical_key_becomes() {
    let mut harness = create_harness(None);
    // AZERTY's Z and Q, and the keypad's 8 with Shift changing its function.
    for (key, released_key, physical_key, expected) in [
        (Key::Z, Key::Z, Key::W, Button::Up),
        (Key::Q, Key::Q, Key::A, Button::Left),
        (Key::ArrowUp, Key::Num8, Key::Num8, Button::Up),
        // Dvorak's semicolon, released as a colon. The second press checks that egui's stale state is ignored.
        (Key::Semicolon, Key::Colon, Key::Z, Button::Confirm),
        (Key::Semicolon, Key::Colon, Key::Z, Button::Confirm),
    ] {
        assert_eq!(send_events(&mut harness, [create_key_event(key, physical_key, true)]), expected.into());
        assert_eq!(send_events(&mut harness, [create_key_event(released_key, physical_key, false)]), Buttons::NONE);
    }
}

#[test]
fn the_key_in_the_position_of_m_toggles_mute_once_for_each_press() {
    let mut harness = create_harness(None);
    for (key, physical_key, expected) in [(Key::M, Key::Semicolon, false), (Key::Comma, Key::M, true)] {
        send_events(&mut harness, [true, true, false].map(|pressed| create_key_event(key, physical_key, pressed)));
        assert_eq!(harness.state_mut().view.take_mute_toggle(), expected);
    }
}

#[test]
fn the_name_entry_screen_accepts_typed_and_composed_text_without_pressing_buttons() {
    let mut harness = create_harness(Some(Route::Naming { location: None, ask_first: false }));
    assert!(harness.output().platform_output.ime.is_some());
    for (key, physical_key, text) in [(Key::W, Key::Z, "w"), (Key::Comma, Key::M, ",")] {
        let press = [create_key_event(key, physical_key, true), Event::Text(text.into())];
        assert_eq!(send_events(&mut harness, press.clone()), Buttons::NONE);
        send_events(&mut harness, press);
        send_events(&mut harness, [create_key_event(key, physical_key, false)]);
    }
    assert!(!harness.state_mut().view.take_mute_toggle());

    let preedit = Event::Ime(ImeEvent::Preedit { text: "e".into(), active_range_chars: None });
    assert_eq!(send_events(&mut harness, [preedit, create_key_event(Key::Enter, Key::Enter, true)]), Buttons::NONE);
    send_events(&mut harness, [Event::Ime(ImeEvent::Commit("e\u{301}\u{ff21}".into()))]);
    let text = harness.state().game.read().text.unwrap();
    assert!(text.ends_with(" w,éA"), "{text}");
}

#[test]
fn holding_f9_writes_one_replay() {
    let mut driver = EditorDriver::new();
    for _ in 0..5 {
        driver.app.key_down(Key::F9);
        driver.app.run_steps(2);
    }
    assert_eq!(std::fs::read_dir(driver.get_path("saves/replays")).unwrap().count(), 1);
}
