//! Tests the accessibility label and keyboard input of `GameView`.

use std::time::Duration;

use eframe::egui::Key;
use egui_kittest::{Harness, kittest::Queryable};
use pokemon_editor::GameView;
use pokemon_lib::{Content, Game, Pack, Session};

#[test]
fn accessibility_label_tracks_the_text_and_selection_after_key_presses() {
    let content = Content::compile(&Pack::from_files(pokemon_content::pack("classic").unwrap()));
    let mut session = Session::in_memory(Game::new(content, 1));
    let mut view = GameView::default();
    view.focus();
    let mut harness = Harness::new_ui(|ui| {
        view.show(ui, &session.game);
        for controls in view.advance_time(Duration::from_millis(100)) {
            session.tick(controls);
        }
    });
    for (key, expected_label) in [
        (Key::S, "Game. Pocket Meadow. Continue, 2 of 3"),
        (Key::Z, "Game. There is no saved game yet."),
        (Key::Enter, "Game. Pocket Meadow. Continue, 2 of 3"),
    ] {
        harness.run_steps(2);
        harness.key_press(key);
        harness.run_steps(8);
        assert!(harness.query_by_label(expected_label).is_some(), "after {key:?}: {:?}", harness.root());
    }
}
