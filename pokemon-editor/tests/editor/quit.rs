//! Closing the window during a game.

use std::path::Path;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::{Harness, kittest::Queryable};
use pokemon_editor::{App, LaunchConfig};

/// Requests a close, and returns whether the app cancelled it.
fn request_close(app: &mut Harness<App>) -> bool {
    app.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    app.step();
    let is_cancelled = app.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
    app.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.clear();
    app.run_steps(3);
    is_cancelled
}

#[test]
fn closing_the_window_with_unsaved_progress_asks_first() {
    let directory = tempfile::tempdir().unwrap();
    let launch = LaunchConfig::open(Path::new("classic"), false).unwrap();
    let launch = LaunchConfig { save_directory: Some(directory.path().into()), mute: true, ..launch };
    let mut app = Harness::builder().with_step_dt(1.0 / 60.0).build_eframe(|creation| App::new(creation, launch));
    app.run_steps(3);
    assert!(!request_close(&mut app), "the title screen has no progress");

    app.key_press(Key::Enter);
    app.run_steps(60);
    assert!(request_close(&mut app));
    let tick = app.state().timeline().now();
    app.run_steps(10);
    assert_eq!(app.state().timeline().now(), tick, "the game is paused");
    app.key_press(Key::Enter);
    app.run_steps(10);
    assert!(app.query_by_label("Quit without saving?").is_none() && app.state().timeline().now() > tick);

    assert!(request_close(&mut app), "Enter answered No");
    app.get_by_label("Yes").click_accesskit();
    app.step();
    assert!(app.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::Close));
    assert!(!request_close(&mut app));
}
