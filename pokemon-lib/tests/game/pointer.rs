//! Mouse input on the field.

use pokemon_lib::engine::Button;

use crate::support::TestPlayer;

/// Clicks the tile at offset (`x`, `y`) from the player, who is at the centre of the screen.
fn click_tile(player: &mut TestPlayer, x: i32, y: i32) {
    player.click(192 + 16 * x, 108 + 16 * y);
}

fn run_after_click(rows: &[&str], extra_fields: &str, (x, y): (i32, i32)) -> TestPlayer {
    let mut player = TestPlayer::on_map(rows, "", extra_fields);
    click_tile(&mut player, x, y);
    player.wait(300);
    player
}

#[test]
fn a_click_walks_round_walls_and_over_ledges_or_as_near_as_it_can() {
    assert_eq!(run_after_click(&["@#.", ".#.", "..."], "", (2, 0)).get_position(), (2, 0));
    assert_eq!(run_after_click(&["@.", "vv", ".."], "", (1, 2)).get_position(), (1, 2));
    assert_eq!(run_after_click(&["@..#.."], "", (5, 0)).get_position(), (2, 0));
}

#[test]
fn the_first_click_interacts_with_the_faced_npc_and_later_clicks_target_their_tile() {
    let objects = r#"things: [
        Person(id: "near", at: (0, 1), sprite: "people/farmer", script: [Tell("Near.")]),
        Person(id: "far", at: (4, 0), sprite: "people/farmer", script: [Tell("Far.")])]"#;
    let get_message_after_click = |(x, y)| {
        let mut player = run_after_click(&["@....", "....."], objects, (x, y));
        assert_eq!(player.get_text(), "Near.");
        player.tap(Button::Confirm);
        click_tile(&mut player, x, y);
        player.wait(300);
        player.get_text()
    };
    assert_eq!(
        [(4, 0), (2, 0), (0, 1), (0, 0), (-5, -5)].map(get_message_after_click),
        ["Far.", "", "Near.", "Near.", ""]
    );
}

#[test]
fn a_walk_goes_through_a_door_only_when_the_door_is_clicked() {
    let door = r#"things: [Warp(at: (1, 0), to: ("village", "away"))]"#;
    for (x, expected_position) in [(2, (2, 0)), (1, (4, 1))] {
        let mut player = TestPlayer::on_map(&["@....", "....."], r#""away": (at: (4, 1))"#, door);
        click_tile(&mut player, x, 0);
        player.wait(300);
        assert_eq!(player.get_position(), expected_position);
    }
}

#[test]
fn a_button_press_cancels_the_walk() {
    let mut player = TestPlayer::on_map(&["@........"], "", "");
    click_tile(&mut player, 8, 0);
    player.tap(Button::Confirm);
    player.wait(300);
    assert_eq!(player.get_position(), (1, 0));
}
