//! Walls and one-way edges between cells.

use std::collections::BTreeSet;

use pokemon_lib::{
    content::tag,
    engine::{Button, Point, SeededRandom},
    rules::{
        Progress,
        field::{FieldScene, MapTile, WorldView},
    },
};

use crate::support::{TestPlayer, compile_test_pack, create_progress, format_map};

const WALL: &str = "(no_entry: [Left], no_exit: [Left])";

/// A player on a map with `rows` and `things`, whose cell (1, 0) has the passability `entry`.
fn create_player(rows: &[&str], entry: &str, things: &str) -> TestPlayer {
    TestPlayer::on_map(
        rows,
        r#""goal": (at: (1, 0))"#,
        &format!("passability: {{(1, 0): {entry}}}, things: [{things}]"),
    )
}

/// The step directions of the centre of a 3 by 3 map, which has one of `tiles` on each layer, and further `fields`.
fn get_centre_steps(tiles: &[&str], fields: &str) -> u8 {
    let layers: String = tiles.iter().map(|tile| format!(r#"Tiles(rows: ["", ". {tile}"]),"#)).collect();
    let map = format!(r#"(name: "Test", size: (3, 3), tilesets: ["sides"], layers: [{layers}], {fields})"#);
    let tileset = r#"(art: "terrains/grass", passability: {1: (no_exit: [Left]), 2: ()})"#;
    let content = compile_test_pack(&[("maps/test.ron", &map), ("tilesets/sides.ron", tileset)]);
    let centre = MapTile { map: content.find_id::<tag::Map>("test").unwrap(), position: Point::new(1, 1) };
    WorldView::new(&content, &Progress::default()).get_step_directions(centre).bits()
}

#[test]
fn no_entry_and_no_exit_each_block_one_direction() {
    for (entry, expected_x) in [("()", [1, 0]), ("(no_exit: [Left])", [1, 1]), ("(no_entry: [Left])", [0, 0])] {
        let mut player = create_player(&["@."], entry, "");
        let actual_x = ["R", "L"].map(|step| {
            player.walk(step);
            player.get_position().0
        });
        assert_eq!(actual_x, expected_x, "{entry}");
    }
    let mut player = create_player(&[".@"], "(no_entry: [Left])", "");
    player.walk("L");
    assert_eq!(player.get_position(), (0, 0));
}

#[test]
fn a_blocked_edge_prevents_a_ledge_jump() {
    for (passability, expected_y) in [("", 2), ("(0, 0): (no_exit: [Down])", 0), ("(0, 2): (no_entry: [Up])", 0)] {
        let mut player = TestPlayer::on_map(&["@", "v", "."], "", &format!("passability: {{{passability}}}"));
        player.walk("D");
        assert_eq!(player.get_position(), (0, expected_y), "{passability}");
    }
}

#[test]
fn the_topmost_tile_entry_applies_unless_the_cell_has_one() {
    assert_eq!(get_centre_steps(&["1", "3"], ""), 0xf - 2);
    assert_eq!(get_centre_steps(&["1", "2"], ""), 0xf);
    assert_eq!(get_centre_steps(&["1"], "passability: {(1, 1): (no_exit: [Up])}"), 0xf - 8);
}

#[test]
fn blocked_sides_follow_the_orientation_of_the_tile() {
    let blocked_bits = ["1", "1x", "1y", "1d", "1dx", "1dy"].map(|tile| 0xf - get_centre_steps(&[tile], ""));
    assert_eq!(blocked_bits, [2, 4, 2, 8, 8, 1]);
}

#[test]
fn a_wall_blocks_interaction_except_with_a_solid_cell() {
    let sign = r#"Sign(at: (1, 0), text: "Hi", prop: "sign")"#;
    for (entry, expected) in [("()", true), (WALL, false), ("(no_entry: [Down, Left, Right, Up])", true)] {
        let mut player = create_player(&["@."], entry, sign);
        player.walk("R");
        player.interact();
        assert_eq!(player.has_message("Hi"), expected, "{entry}");
    }
}

#[test]
fn a_click_on_a_person_behind_a_wall_walks_around_it() {
    let person = r#"Person(id: "a", at: (1, 0), sprite: "people/farmer", script: [Tell("Hi")])"#;
    let mut player = create_player(&["@.", ".."], WALL, person);
    player.click(192 + 16, 108);
    player.wait(300);
    assert_eq!((player.get_position(), player.get_text().as_str()), ((1, 1), "Hi"));
}

#[test]
fn a_scripted_walk_goes_around_a_wall() {
    let trigger = r#"Trigger(at: (0, 0), script: [Walk(Player, "goal")])"#;
    let mut player = create_player(&["..", "@."], WALL, trigger);
    let mut visited = Vec::new();
    player.hold(Button::Up, 8);
    for _ in 0..120 {
        visited.push(player.get_position());
        player.wait(1);
    }
    visited.dedup();
    assert_eq!(visited, [(0, 0), (0, 1), (1, 1), (1, 0)]);
}

#[test]
fn a_wandering_person_does_not_cross_a_one_way_edge() {
    let person = r#"Person(id: "a", at: (1, 0), sprite: "people/farmer", habit: Wander(3))"#;
    let mut player = create_player(&["...#@"], "(no_entry: [Left])", person);
    let mut visited_x = BTreeSet::new();
    for _ in 0..300 {
        player.wait(20);
        visited_x.insert(player.game.context().scene.npcs[0].tile.position.x);
    }
    assert_eq!(visited_x, BTreeSet::from([1, 2]));
}

#[test]
fn a_trainer_sees_only_across_edges_that_lead_to_the_player() {
    for (entry, expected_count) in [("(no_entry: [Left])", 1), ("(no_exit: [Left])", 0), ("(no_entry: [Right])", 0)] {
        let fields = format!(
            r#"passability: {{(1, 0): {entry}}},
            things: [Person(id: "a", at: (2, 0), sprite: "people/farmer", facing: Left, trainer: "a")]"#
        );
        let trainer = r#"(name: "A", sprite: "people/farmer", team: [(species: "radlet", level: 2)])"#;
        let content =
            compile_test_pack(&[("maps/village.ron", &format_map(&["@.."], "", &fields)), ("trainers/a.ron", trainer)]);
        let progress = create_progress(&content);
        let ground = WorldView::new(&content, &progress);
        let mut scene = FieldScene::new(SeededRandom::new(0));
        scene.reset(ground);
        assert_eq!(scene.iter_trainers_seeing_player(ground).count(), expected_count, "{entry}");
    }
}
