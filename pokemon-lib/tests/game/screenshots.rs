//! Visits every screen with button input only, and compares each with its reference image in `tests/screens/`.
//!
//! After a deliberate change, run with `UPDATE_SCREENS=1` and review the new images.

use std::{env, fs, path::Path};

use pokemon_lib::engine::{Button, Direction, Image, graphics::image::encode_png};

use crate::support::{TestPlayer, compile_test_pack};

struct ScreenshotRun {
    player: TestPlayer,
    mismatches: Vec<&'static str>,
}

impl ScreenshotRun {
    #[track_caller]
    fn compare_screenshot(&mut self, name: &'static str, screen: &str) {
        assert!(self.player.observe().screens.contains(&screen), "{name}: {:?}", self.player.observe());
        let (directory, actual) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/screens"), self.player.screenshot().into_bitmap());
        let expected = fs::read(directory.join(format!("{name}.png")))
            .ok()
            .map(|png| Image::from_png(name, png.into()).unwrap().decode().unwrap());
        if expected.as_ref() != Some(&actual) {
            let is_updating = env::var_os("UPDATE_SCREENS").is_some();
            fs::write(
                directory.join(format!("{name}{}.png", if is_updating { "" } else { ".new" })),
                encode_png(&actual).unwrap(),
            )
            .unwrap();
            self.mismatches.extend((!is_updating).then_some(name));
        }
    }

    #[track_caller]
    fn visit_screen(&mut self, entry: &str, screen: &'static str) {
        self.player.choose_entry(entry);
        self.compare_screenshot(screen, screen);
        self.player.tap(Button::Cancel);
    }

    fn choose_sign_answer(&mut self, answer: &str) {
        self.player.run_until_idle();
        self.player.interact();
        self.player.choose_entry(answer);
    }

    fn visit_opening(&mut self) {
        self.compare_screenshot("title", "title");
        self.player.choose_entry("New game");
        self.player.choose_entry("J");
        self.player.choose_entry("o");
        self.compare_screenshot("naming", "naming");
        self.player.choose_entry("OK");
        self.player.wait(30);
        assert_eq!(self.player.get_text(), "Guide: Welcome, Jo.");
        self.compare_screenshot("dialogue", "dialogue");
        self.player.run_until_idle();
        self.compare_screenshot("field", "field");
        self.player.interact();
        self.compare_screenshot("question", "dialogue");
        self.player.tap(Button::Cancel);
    }

    fn visit_services(&mut self) {
        self.choose_sign_answer("Shop");
        self.player.choose_entry("Buy");
        self.player.move_cursor_to("Paper");
        self.compare_screenshot("shop", "shop");
        self.player.tap(Button::Confirm);
        self.player.tap(Button::Up);
        self.compare_screenshot("quantity", "quantity");
        self.player.tap(Button::Confirm);
        self.player.run_until_idle();
        self.compare_screenshot("purchase_confirmation", "dialogue");
        self.player.choose_entry("Yes");
        self.player.tap(Button::Cancel);
        self.player.choose_entry("Leave");

        self.choose_sign_answer("Wild");
        self.player.choose_entry("Bag");
        self.player.tap(Button::Right);
        self.player.choose_entry("Paper");
        self.player.wait(58);
        self.compare_screenshot("throw", "battle");
        self.player.run_until_idle();

        self.choose_sign_answer("Storage");
        self.player.choose_entry("Flitkite");
        self.player.choose_entry("Deposit");
        self.player.move_cursor_to("Flitkite");
        self.compare_screenshot("storage", "storage");
        self.player.tap(Button::Confirm);
        self.player.choose_entry("Move");
        self.player.tap(Button::Down);
        self.compare_screenshot("storage_move", "storage");
        self.player.tap(Button::Cancel);
        self.player.tap(Button::Cancel);
        self.choose_sign_answer("Nursery");
        self.player.run_until_idle();
        self.compare_screenshot("nursery", "nursery");
        self.player.tap(Button::Cancel);
    }

    fn visit_arcade(&mut self) {
        self.choose_sign_answer("Arcade");
        self.player.wait(40);
        self.compare_screenshot("arcade_title", "arcade");
        self.player.tap(Button::Confirm);
        self.player.wait(118);
        for _ in 0..5 {
            self.player.wait(29);
            self.player.tap(Button::Confirm);
        }
        self.compare_screenshot("arcade", "arcade");
        self.player.wait(150);
        self.compare_screenshot("arcade_score", "arcade");
        self.player.tap(Button::Cancel);
    }

    fn visit_menus(&mut self) {
        self.player.run_until_idle();
        self.player.tap(Button::Menu);
        self.compare_screenshot("menu", "menu");
        self.player.choose_entry("Party");
        self.compare_screenshot("party", "party");
        self.player.choose_entry("Cindillo");
        self.visit_screen("Summary", "summary");
        self.player.tap(Button::Cancel);
        for (entry, screen) in
            [("Bag", "bag"), ("Index", "index"), ("Map", "town_map"), ("Card", "card"), ("Options", "options")]
        {
            self.visit_screen(entry, screen);
        }
        self.player.choose_entry("Options");
        self.player.choose_entry("Keys");
        self.compare_screenshot("keys", "options");
        self.player.tap(Button::Cancel);
        self.player.tap(Button::Cancel);
        self.player.choose_entry("Save");
        self.player.choose_entry("Slot 1");
        self.player.choose_entry("Quit");
        self.player.wait(3);
        self.player.choose_entry("Continue");
        self.compare_screenshot("slots", "slots");
        self.player.choose_entry("Slot 1");
        self.player.run_until_idle();
    }

    fn visit_battle(&mut self) {
        self.player.walk("RR");
        self.player.wait(20);
        self.compare_screenshot("spotted", "field");
        self.player.run_until_text("wants to battle");
        self.player.wait(25);
        self.compare_screenshot("trainer", "battle");
        self.player.run_until_idle();
        self.compare_screenshot("battle_commands", "battle");
        self.player.choose_entry("Fight");
        self.player.move_cursor_to("Foul Weather");
        self.compare_screenshot("status_move", "battle");
        self.player.tap(Button::Confirm);
        self.player.choose_entry("Fight");
        self.player.move_cursor_to("Flare");
        self.compare_screenshot("battle", "battle");
        self.player.tap(Button::Confirm);
        self.player.wait(36);
        self.compare_screenshot("attack", "battle");
        while self.player.get_top_screen() != "level_up" {
            self.player.run_until(|observation| {
                observation.screens.ends_with(&["level_up"]) || !observation.reading.menu.is_empty()
            });
            if self.player.get_top_screen() == "battle" {
                self.player.tap(Button::Confirm);
            }
        }
        self.compare_screenshot("level_up", "level_up");
        self.player.move_cursor_to("Frown");
        self.compare_screenshot("learn", "learn");
        self.player.tap(Button::Confirm);
        self.player.run_until_idle();
        self.compare_screenshot("forget_confirmation", "dialogue");
        self.player.choose_entry("Yes");
        while self.player.get_top_screen() != "evolution" {
            self.player.run_until(|observation| {
                observation.screens.ends_with(&["evolution"]) || !observation.reading.menu.is_empty()
            });
            self.player.tap(Button::Confirm);
        }
        self.player.wait(130);
        self.compare_screenshot("evolution", "evolution");
        self.player.run_until_text("evolved into Kilnback");
        self.player.wait(40);
        self.compare_screenshot("evolved", "evolution");
        self.player.run_until_idle();
    }

    fn visit_night_and_credits(&mut self) {
        self.player.walk("LLUUUUUUU");
        self.player.wait(20);
        self.compare_screenshot("banner", "field");
        self.player.walk("DDDDDDD");
        self.player.wait(13 * 60 * 120);
        self.compare_screenshot("night", "field");
        self.player.take_step(Direction::Down);
        self.choose_sign_answer("Credits");
        self.player.wait(400);
        self.compare_screenshot("credits", "credits");
        self.player.tap(Button::Cancel);
        self.player.run_until_idle();
        assert!(self.player.get_progress().finished);
    }
}

#[test]
fn every_screen_matches_its_reference_image() {
    let mut run = ScreenshotRun { player: TestPlayer::at_title(compile_test_pack(&[]), 1), mismatches: Vec::new() };
    for visit_section in [
        ScreenshotRun::visit_opening,
        ScreenshotRun::visit_services,
        ScreenshotRun::visit_arcade,
        ScreenshotRun::visit_menus,
        ScreenshotRun::visit_battle,
        ScreenshotRun::visit_night_and_credits,
    ] {
        visit_section(&mut run);
    }
    assert!(run.mismatches.is_empty(), "these differ; see tests/screens/*.new.png: {:?}", run.mismatches);
}

#[test]
fn monkey_testing_finds_no_panic_and_no_inescapable_screen() {
    let report = pokemon_lib::analysis::bot::monkey::run_monkey_test(&compile_test_pack(&[]), 1, 300_000);
    assert_eq!(report.stuck, []);
    assert!(report.screens.len() >= 15, "{:?}", report.screens);
}

#[test]
fn the_camera_stops_at_the_walls_of_a_large_room() {
    let rows = [format!("@{}", ".".repeat(29))].into_iter().chain(vec![".".repeat(30); 19]).collect::<Vec<_>>();
    let mut player = TestPlayer::on_map(&rows.iter().map(String::as_str).collect::<Vec<_>>(), "", "indoors: true");
    let sample_edges = |player: &TestPlayer| [0, 215].map(|y| player.screenshot().bitmap()[(383, y)]);
    let top_edges = sample_edges(&player);
    player.walk(&"D".repeat(19));
    let [floor, outside] = sample_edges(&player);
    assert!(floor != outside && !top_edges.contains(&outside), "only the strip for dialogue shows beyond the walls");
}
