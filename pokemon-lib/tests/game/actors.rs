//! NPCs and the player never share a tile, and scripted walks reach their destination.

use pokemon_lib::engine::{Button, Direction};

use crate::support::{TestPlayer, compile_test_pack, format_map};

fn format_npc(id: &str, (x, y): (i32, i32), fields: &str) -> String {
    format!(r#"Person(id: "{id}", at: ({x}, {y}), sprite: "people/farmer", {fields}),"#)
}

fn get_npc_tile(player: &TestPlayer, id: &str) -> Option<(i32, i32)> {
    player.game.context().scene.npcs.iter().find(|npc| *npc.id == *id).map(|npc| npc.tile.position.into())
}

/// Steps right onto a trigger and runs its script. Returns the player's tile on each tick, and asserts that no two
/// actors share one.
fn run_trigger(player: &mut TestPlayer) -> Vec<(i32, i32)> {
    player.take_step(Direction::Right);
    let mut tiles = Vec::new();
    while player.observe().reading.busy {
        let mut occupied = Vec::from_iter(player.game.context().scene.npcs.iter().map(|npc| npc.tile.position.into()));
        occupied.push(player.get_position());
        occupied.sort_unstable();
        assert!(occupied.windows(2).all(|pair| pair[0] != pair[1]), "{occupied:?}");
        tiles.push(player.get_position());
        player.wait(1);
    }
    tiles
}

#[test]
fn loading_on_an_npcs_spawn_tile_moves_the_npc_to_a_connected_tile() {
    let objects = format!("things: [{}]", format_npc("rover", (1, 0), "habit: Wander(2)"));
    let village = format_map(&["#@#.", "#.##"], "", &objects);
    let player = TestPlayer::on_field(&compile_test_pack(&[("maps/village.ron", &village)]), |_| {});
    assert_eq!((player.get_position(), get_npc_tile(&player, "rover")), ((1, 0), Some((1, 1))));
}

#[test]
fn an_npc_that_spawns_far_away_arrives_and_stays() {
    let objects = format!(
        r#"things: [{} Trigger(at: (1, 0), script: [Walk(Person("runner"), "goal")])]"#,
        format_npc("runner", (70, 0), "")
    );
    let row = format!("@{}", ".".repeat(79));
    let mut player = TestPlayer::on_map(&[&row, &row[..].replace('@', ".")], r#""goal": (at: (3, 0))"#, &objects);
    run_trigger(&mut player);
    player.walk("D");
    assert_eq!(get_npc_tile(&player, "runner"), Some((3, 0)));
}

#[test]
fn a_long_walk_goes_round_a_wall() {
    let create_row = |y| format!("{}{}{}", ".".repeat(60), if y < 110 { '#' } else { '.' }, ".".repeat(59));
    let mut rows = Vec::from_iter((0..120).map(create_row));
    rows[0].replace_range(57..58, "@");
    let objects = r#"things: [Trigger(at: (58, 0), script: [Walk(Player, "goal")])]"#;
    let mut player =
        TestPlayer::on_map(&Vec::from_iter(rows.iter().map(String::as_str)), r#""goal": (at: (62, 0))"#, objects);
    let tiles = run_trigger(&mut player);
    assert_eq!(player.get_position(), (62, 0));
    assert!(tiles.iter().all(|&(x, y)| x != 60 || y >= 110));
}

#[test]
fn actors_in_a_corridor_yield_and_return() {
    let npcs = format_npc("walker", (5, 0), "") + &format_npc("idler", (3, 0), "");
    let objects = format!(r#"things: [{npcs} Trigger(at: (2, 0), script: [Walk(Person("walker"), "goal")])]"#);
    let mut player = TestPlayer::on_map(&[".@...."], r#""goal": (at: (0, 0))"#, &objects);
    run_trigger(&mut player);
    let tiles = ["walker", "idler"].map(|id| get_npc_tile(&player, id).unwrap());
    assert_eq!((player.get_position(), player.observe().facing, tiles), ((2, 0), Direction::Right, [(0, 0), (3, 0)]));
}

#[test]
fn an_npc_stops_before_a_goal_that_the_player_occupies_and_then_yields() {
    let walker = format_npc("walker", (2, 0), "");
    let objects = format!(r#"things: [{walker} Trigger(at: (1, 0), script: [Walk(Person("walker"), "goal")])]"#);
    let mut player = TestPlayer::on_map(&["@..."], r#""goal": (at: (1, 0))"#, &objects);
    run_trigger(&mut player);
    assert_eq!((player.get_position(), get_npc_tile(&player, "walker")), ((1, 0), Some((2, 0))));
    player.hold(Button::Right, 120);
    assert_eq!(player.get_position(), (3, 0));
}
