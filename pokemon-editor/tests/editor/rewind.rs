//! Tests of rewinding, replays, and the files that are written on a panic.

use std::{fs, panic};

use eframe::egui::{Key, ViewportId};
use pokemon_lib::{
    Replay,
    content::{model::Stat, tag},
};

use crate::driver::EditorDriver;

/// Returns a driver whose player has walked a few tiles down in the town.
fn create_driver_after_walking() -> EditorDriver {
    let mut driver = EditorDriver::new();
    driver.open_page("Saves");
    driver.click("Start a game");
    driver.app.key_down(Key::ArrowDown);
    driver.app.run_steps(70);
    driver.app.key_up(Key::ArrowDown);
    driver.app.run_steps(20);
    driver
}

fn get_only_replay_path(driver: &EditorDriver) -> String {
    let [file] = &Vec::from_iter(fs::read_dir(driver.get_path("saves/replays")).unwrap())[..] else {
        panic!("expected exactly one file in saves/replays")
    };
    file.as_ref().unwrap().path().to_string_lossy().into()
}

fn play_replay(driver: &mut EditorDriver, path: &str) {
    // An AccessKit click, unlike a pointer click, leaves the menu open.
    if !driver.has_label("Watch a replay…") {
        driver.click("Play");
    }
    driver.click("Watch a replay…");
    driver.submit_text(path);
}

#[test]
fn rewinding_then_editing_resumes_from_the_rewound_tick() {
    let mut driver = create_driver_after_walking();
    let end = driver.get_game().observe();
    driver.drag_widget("Rewind", [0.0; 2], [-40.0, 0.0]);
    let rewound_tick = driver.app.state().timeline().now();
    let rewound_observation = driver.get_game().observe();
    assert!(rewound_observation.position.unwrap().y < end.position.unwrap().y);

    driver.click("Step back one tick");
    assert_eq!(driver.app.state().timeline().now(), rewound_tick - 1);
    driver.click("Step one tick");
    assert!(driver.has_label("Go on from here") && driver.app.state().timeline().now() == rewound_tick);

    driver.open_page(&rewound_observation.party[0].species);
    driver.fill_field("Base HP", "255");
    driver.click("Go on");
    let timeline = driver.app.state().timeline();
    assert!(timeline.now() > rewound_tick && !timeline.is_rewound());
    assert_eq!(driver.get_game().observe().position, rewound_observation.position);
    assert!(driver.get_game().observe().party[0].max_hp > rewound_observation.party[0].max_hp);
}

#[test]
fn an_exported_replay_plays_back_exactly_and_warns_when_the_pack_has_changed() {
    let mut driver = create_driver_after_walking();
    let path = driver.get_path("run.txt").to_string_lossy().into_owned();
    driver.click("Hold here");
    driver.click("Play");
    driver.click("Export a replay…");
    driver.submit_text(&path);
    let end = driver.get_game().clone();

    driver.relaunch();
    play_replay(&mut driver, &path);
    assert!(driver.has_label("Replay 0:00 of 0:01") && !driver.has_label("has changed"));
    driver.wait_until(|driver| driver.has_label("The replay is over"));
    assert_eq!(driver.get_game().fingerprint(), end.fingerprint());
    assert!(driver.get_game().screenshot() == end.screenshot());

    driver.open_page(&end.observe().party[0].species);
    driver.fill_field("Base HP", "255");
    play_replay(&mut driver, &path);
    assert!(driver.has_label("the pack has changed since the replay was recorded"));
    driver.wait_until(|driver| driver.has_label("did not end as it was recorded"));

    play_replay(&mut driver, &path);
    driver.click("Take over");
    assert_eq!(driver.app.state().timeline().repeating(), None);
}

#[test]
fn exporting_a_run_in_which_the_pack_was_edited_warns() {
    let mut driver = create_driver_after_walking();
    driver.open_page("daubit");
    driver.fill_field("Base HP", "255");
    driver.click("Play");
    driver.click("Export a replay…");
    assert!(driver.has_label("The pack was edited during this run"));
}

#[test]
fn an_invalid_replay_is_rejected_with_its_line_number() {
    let mut driver = EditorDriver::new();
    let path = driver.get_path("bad.txt");
    fs::write(&path, "wait 3\nhold sideways 2\n").unwrap();
    play_replay(&mut driver, &path.to_string_lossy());
    assert!(driver.has_label("bad.txt:2:1: `sideways` is not a button"));
}

#[test]
fn f9_writes_a_replay_while_the_editor_is_closed() {
    let mut driver = create_driver_after_walking();
    driver.press_key(Key::F1);
    driver.press_key(Key::F9);
    let path = get_only_replay_path(&driver);
    assert!(driver.has_label(&path));
    assert!(Replay::read(path.as_ref()).unwrap().ticks() > 90);
}

#[test]
fn a_panic_writes_a_replay_and_a_recovery_file() {
    let mut driver = create_driver_after_walking();
    // While a pointer button is down, as during a paint stroke, the edits are not written to the recovery file.
    driver.open_page("daubit");
    driver.app.drag_at([700.0, 5.0].into());
    driver.fill_field("Base HP", "255");
    let ticks = driver.get_game().context().ticks;
    let app = driver.launch_second_instance();
    assert!(!driver.has_label("Unsaved edits were found"));
    panic::catch_unwind(panic::AssertUnwindSafe(move || {
        let _dropped_during_unwind = app;
        panic!("simulated panic");
    }))
    .unwrap_err();

    assert_eq!(Replay::read(get_only_replay_path(&driver).as_ref()).unwrap().ticks(), u64::from(ticks));
    driver.relaunch();
    driver.click("Restore the edits");
    assert_eq!(driver.get_pack().get::<tag::Species>("daubit").unwrap().base[Stat::Hp], 255);
}

#[test]
fn a_paused_editor_and_a_minimised_window_request_no_repaints() {
    let requests_repaint =
        |driver: &EditorDriver| driver.app.output().viewport_output[&ViewportId::ROOT].repaint_delay.as_secs() < 60;
    let mut driver = create_driver_after_walking();
    driver.wait_until(|driver| driver.has_label("No problems") && !driver.has_label("still checking"));
    assert!(requests_repaint(&driver));
    driver.click("Pause");
    for page in ["Saves", "town", "World"] {
        driver.open_page(page);
        driver.app.run_steps(60);
        assert!(!requests_repaint(&driver), "{page}: {:?}", driver.app.ctx.repaint_causes());
    }

    driver.press_key(Key::F1);
    assert!(requests_repaint(&driver));
    driver.app.input_mut().viewports.entry(ViewportId::ROOT).or_default().minimized = Some(true);
    driver.app.run_steps(30);
    let ticks = driver.get_game().context().ticks;
    driver.run_frames();
    assert!(!requests_repaint(&driver) && driver.get_game().context().ticks == ticks);
}
