//! Repeated presses of confirm never make an irreversible choice.

use pokemon_lib::{
    content::{ItemRef, ScriptId},
    engine::{Button, Buttons, Controls, Point},
    screens::{BagMode, Route},
};

use crate::support::{TestPlayer, compile_test_pack, create_creature};

/// Ticks between repeated presses.
const PRESS_INTERVALS: [u32; 3] = [1, 9, 20];
const PRESS_COUNT: usize = 40;
/// A point on the Yes of a confirmation.
const YES_POSITION: Point = Point::new(360, 140);

/// Opens `route` with three tonics, and a wounded creature that knows four moves, then chooses `labels`.
fn open_screen(route: Route, labels: &[&str]) -> TestPlayer {
    let content = compile_test_pack(&[]);
    let mut pupil =
        create_creature(&content, r#"(species: "puddlin", level: 50, moves: ["nudge", "flare", "splash", "glare"])"#);
    pupil.hp = 1;
    let mut player = TestPlayer::on_field(&content, |progress| {
        progress.party = vec![pupil];
        progress.add_item(&ItemRef::new("tonic"), 3);
    });
    player.run_until_idle();
    player.game.open(route);
    for label in labels {
        player.choose_entry(label);
    }
    player
}

/// Returns a player at each irreversible choice, one or two presses before its confirmation.
fn open_each_choice() -> [TestPlayer; 4] {
    let content = compile_test_pack(&[]);
    let tonic = content.get_reference(content.find_id("tonic").unwrap());
    let lesson = content.get_reference(content.find_id("curl").unwrap());
    [
        open_screen(Route::Shop(vec![tonic]), &["Buy", "Tonic"]),
        open_screen(Route::Bag(BagMode::Sell), &["Tonic"]),
        open_screen(Route::Bag(BagMode::Browse), &["Tonic", "Toss"]),
        open_screen(Route::Learn { slot: 0, moves: vec![lesson] }, &["Flare"]),
    ]
}

fn describe_possessions(player: &TestPlayer) -> String {
    let progress = player.get_progress();
    format!("{} {:?} {:?}", progress.money, progress.bag, progress.party)
}

/// Presses `button` repeatedly, and asserts that the player keeps everything.
#[track_caller]
fn assert_repeated_presses_lose_nothing(player: &TestPlayer, button: Button, pointer: Option<Point>) {
    for interval in PRESS_INTERVALS {
        let mut player = player.clone();
        let expected = describe_possessions(&player);
        for _ in 0..PRESS_COUNT {
            for tick in 0..=interval {
                let held = if tick == 0 { button.into() } else { Buttons::NONE };
                player.tick(Controls { held, pointer, ..Controls::default() });
            }
        }
        assert_eq!(
            describe_possessions(&player),
            expected,
            "{button:?} every {interval} ticks at {:?}",
            player.observe()
        );
    }
}

#[test]
fn repeating_confirm_or_a_click_buys_sells_tosses_and_forgets_nothing() {
    for player in open_each_choice() {
        assert_repeated_presses_lose_nothing(&player, Button::Confirm, None);
        assert_repeated_presses_lose_nothing(&player, Button::Click, Some(YES_POSITION));
    }
}

#[test]
fn yes_completes_each_choice_by_key_or_by_a_click_after_a_pause() {
    for mut player in open_each_choice() {
        let before = describe_possessions(&player);
        if player.get_top_screen() == "quantity" {
            player.tap(Button::Confirm);
        }
        player.run_until_idle();
        let mut mouse_player = player.clone();
        player.choose_entry("Yes");
        mouse_player.wait(60);
        mouse_player.click(YES_POSITION.x, YES_POSITION.y);
        assert_ne!(describe_possessions(&player), before);
        assert_eq!(describe_possessions(&mouse_player), describe_possessions(&player));
    }
}

#[test]
fn repeating_confirm_after_using_an_item_uses_no_second_one() {
    let player = open_screen(Route::Bag(BagMode::Browse), &["Tonic", "Use", "Puddlin"]);
    assert_eq!(player.get_progress().count_item(&ItemRef::new("tonic")), 2);
    assert_repeated_presses_lose_nothing(&player, Button::Confirm, None);
}

#[test]
fn a_script_question_starts_on_an_answer_that_takes_nothing() {
    for (commands, expected_cursor) in [
        ("TakeMoney(100)", 1),
        (r#"If(when: Flag("paid"), else: [Call("fee")])"#, 1),
        (r#"TakeCreature("radlet")"#, 1),
        (r#"Say("Hello.")"#, 0),
        (r#"Ask("Sure?", [("Yes", [TakeMoney(100)]), ("No", [])])"#, 0),
    ] {
        let opening = format!(r#"[Ask("Deal?", [("Yes", [{commands}]), ("No", [])])]"#);
        let content =
            compile_test_pack(&[("scripts/fee.ron", r#"[Take("tonic", 1)]"#), ("scripts/deal.ron", &opening)]);
        let script_id: ScriptId = content.find_id("deal").unwrap();
        let mut player = TestPlayer::on_field(&content, |_| {});
        player.game.open(Route::Field { opening: Some(content[script_id].clone()) });
        if expected_cursor > 0 {
            // A direction that is still held from walking must not move the cursor.
            let mut walker = player.clone();
            for _ in 0..200 {
                walker.hold(Button::Down, 1);
                assert_ne!(walker.game.read().cursor, Some(0), "{commands}");
            }
        }
        player.run_until_idle();
        assert_eq!(player.game.read().cursor, Some(expected_cursor), "{commands}");
    }
}

#[test]
fn resetting_the_keys_needs_a_yes() {
    let mut player = open_screen(Route::Options, &["Keys", "Up"]);
    player.tick(Controls { key: Some("I".into()), ..Controls::default() });
    player.move_cursor_to("Reset keys");
    for (answer, expected_count) in [("No", 1), ("Yes", 0)] {
        player.tap(Button::Confirm);
        player.run_until_idle();
        assert_eq!(player.game.read().cursor, Some(1));
        player.choose_entry(answer);
        assert_eq!(player.game.options().keys.len(), expected_count);
    }
}
