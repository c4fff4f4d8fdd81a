//! Walking, warps, NPCs and encounters.

use pokemon_lib::{
    Input,
    content::{ItemRef, MapRef, model::TimeOfDay},
    engine::{Button, Buttons, Direction},
    save::{Options, SaveStore, StoreReply},
};

use crate::support::{TestPlayer, compile_test_pack, format_map};

fn get_npc_pose(player: &TestPlayer, index: usize) -> ((i32, i32), Direction) {
    let npc = &player.game.context().scene.npcs[index];
    (npc.tile.position.into(), npc.facing)
}

#[test]
fn a_tile_takes_a_quarter_of_a_second_and_running_about_half_that() {
    let rows: Vec<&str> = std::iter::once("@").chain(["."; 20]).collect();
    for (buttons, expected_distance) in
        [(Buttons::from(Button::Down), 8), (Buttons::from(Button::Down).with(Button::Run), 15)]
    {
        let mut player = TestPlayer::on_map(&rows, "", "");
        player.hold(buttons, 120);
        assert_eq!(player.get_position(), (0, expected_distance));
    }
}

#[test]
fn a_tap_in_a_new_direction_only_turns() {
    let mut player = TestPlayer::on_map(&["@."], "", "");
    player.tap(Button::Right);
    player.wait(20);
    assert_eq!((player.get_position(), player.observe().facing), ((0, 0), Direction::Right));
    player.tap(Button::Right);
    assert_eq!(player.get_position(), (1, 0));
}

#[test]
fn every_edge_without_a_connection_blocks_as_do_fences_and_props() {
    let mut isolated = TestPlayer::on_map(&["@"], "", "");
    assert!(Direction::ALL.into_iter().all(|direction| !isolated.take_step(direction)));
    let mut enclosed = TestPlayer::on_map(
        &["#@..", "...."],
        "",
        r#"things: [Prop(prop: "tree", at: (2, 0)), Sign(at: (1, 1), text: "Hi", prop: "sign")]"#,
    );
    assert!(Direction::ALL.into_iter().all(|direction| !enclosed.take_step(direction)));
    enclosed.take_step(Direction::Down);
    enclosed.interact();
    assert_eq!(enclosed.messages, ["Hi"]);
}

#[test]
fn crossing_a_map_connection_scrolls_without_interruption() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |progress| {
        progress.position.at.y = 1;
        progress.position.facing = Direction::Up;
    });
    let mut frames = Vec::new();
    for _ in 0..20 {
        player.hold(Button::Up, 1);
        assert_eq!(player.observe().screens, ["field"]);
        frames.push(player.screenshot().into_bitmap());
    }
    assert_eq!((player.observe().map.as_deref(), player.get_position()), (Some("lane"), (6, 3)));
    // The trees at the right of the screen scroll down by at most two pixels a frame.
    let get_column =
        |frame: usize, from: u32| (from..from + 60).map(|y| *frames[frame].get_pixel(370, y)).collect::<Vec<_>>();
    assert!((1..20).all(|frame| (0..3).any(|shift| get_column(frame, 60 + shift) == get_column(frame - 1, 60))));
}

#[test]
fn a_ledge_is_jumped_one_way_and_only_onto_free_ground() {
    let mut player = TestPlayer::on_map(&["@.", "vv", ".#"], "", "");
    player.walk("RD");
    assert_eq!(player.get_position(), (1, 0));
    player.walk("LDU");
    assert_eq!(player.get_position(), (0, 2));
}

#[test]
fn water_and_obstacles_open_with_their_key_items() {
    let objects = r#"things: [Obstacle(id: "thorns", at: (2, 0), prop: "bramble", needs: "sickle")]"#;
    let content = compile_test_pack(&[("maps/village.ron", &format_map(&["~@.."], "", objects))]);
    for (items, expected_moves, expected_text) in
        [(&[][..], [false, false], "blocks the way"), (&["sickle", "ferry_shell"], [true, true], "with the Sickle")]
    {
        let mut player = TestPlayer::on_field(&content, |progress| {
            items.iter().for_each(|&item| progress.add_item(&ItemRef::new(item), 1));
        });
        let has_crossed = player.clone().take_step(Direction::Left);
        player.take_step(Direction::Right);
        player.interact();
        assert!(player.has_message(expected_text));
        assert_eq!(
            ([has_crossed, player.take_step(Direction::Right)], player.get_progress().bag.len()),
            (expected_moves, items.len())
        );
    }
}

#[test]
fn an_item_on_the_ground_is_taken_once_and_frees_its_tile() {
    let mut player = TestPlayer::on_map(
        &["@", "."],
        "",
        r#"things: [Item(id: "gift", at: (0, 1), item: "tonic", count: 2, prop: "item_pouch")]"#,
    );
    assert!(!player.take_step(Direction::Down));
    player.interact();
    player.interact();
    assert_eq!(
        (&player.messages[..], player.get_progress().count_item(&ItemRef::new("tonic"))),
        (&["Wren got Tonic × 2!".to_owned()][..], 2)
    );
    assert!(player.take_step(Direction::Down));
}

#[test]
fn a_warp_frees_the_source_tile_and_does_not_fire_on_arrival() {
    let objects = r#"things: [Warp(at: (1, 0), to: ("village", "far")), Warp(at: (3, 0), to: ("village", "near"))]"#;
    let mut player =
        TestPlayer::on_map(&["@.#.."], r#""far": (at: (3, 0)), "near": (at: (1, 0), facing: Left)"#, objects);
    for (steps, expected_position) in [("R", (3, 0)), ("RL", (1, 0)), ("LR", (3, 0))] {
        player.walk(steps);
        player.run_until_idle();
        assert_eq!(player.get_position(), expected_position);
    }
}

#[test]
fn a_trainer_ends_adjacent_and_facing_from_every_direction_and_distance_and_challenges_once() {
    for (facing, distance) in
        Direction::ALL.into_iter().flat_map(|facing| (1..=5).map(move |distance| (facing, distance)))
    {
        let objects = format!(
            r#"things: [Person(id: "ned", at: (6, 6), sprite: "people/farmer", facing: {facing:?}, trainer: "ned", sight: 4)]"#
        );
        let content = compile_test_pack(&[
            ("maps/village.ron", &format_map(&["............."; 13], "", &objects)),
            ("moves/nudge.ron", r#"(name: "", fixed_damage: Amount(999))"#),
        ]);
        let (target, approach_direction) = (
            facing.offset() * distance + pokemon_lib::engine::Point::new(6, 6),
            if facing.offset().x == 0 { Direction::Right } else { Direction::Down },
        );
        let mut player = TestPlayer::on_field(&content, |progress| {
            progress.position.at = target + approach_direction.opposite();
            progress.party[0].level = 50;
        });
        player.take_step(approach_direction);
        player.run_until_idle();
        assert_eq!(player.get_top_screen() == "battle", distance <= 4);
        if distance <= 4 {
            assert_eq!(
                (get_npc_pose(&player, 0), player.observe().facing),
                (((target + facing.opposite()).into(), facing), facing.opposite())
            );
            while player.get_top_screen() != "field" {
                player.tap(Button::Confirm);
            }
            player.run_until_idle();
            player.wait(60);
            assert_eq!((player.observe().screens, player.get_progress().beaten.len()), (vec!["field"], 1));
        }
    }
}

#[test]
fn a_trainer_does_not_see_through_a_fence() {
    let mut player = TestPlayer::on_map(
        &["@..", ".#."],
        "",
        r#"things: [Person(id: "ned", at: (2, 1), sprite: "people/farmer", facing: Left, trainer: "ned")]"#,
    );
    player.walk("D");
    player.run_until_idle();
    assert_eq!(player.observe().screens, ["field"]);
}

#[test]
fn npcs_stand_turn_wander_and_patrol_within_their_bounds() {
    let habits = ["Stand", "Turn", "Wander(2)", "Patrol([(Right, 2), (Down, 1)])"];
    let npcs = (0..).zip(habits).map(|(index, habit)| {
        format!(r#"Person(id: "{index}", at: ({}, 3), sprite: "people/farmer", habit: {habit}),"#, 2 + 5 * index)
    });
    let mut player =
        TestPlayer::on_map(&["......................"; 7], "", &format!("things: [{}]", npcs.collect::<String>()));
    let mut poses = [(); 4].map(|()| std::collections::BTreeSet::new());
    for _ in 0..2000 {
        player.wait(10);
        for (index, npc_poses) in poses.iter_mut().enumerate() {
            npc_poses.insert(get_npc_pose(&player, index));
        }
    }
    let get_visited_tiles =
        |index: usize| poses[index].iter().map(|(position, _)| *position).collect::<std::collections::BTreeSet<_>>();
    assert_eq!((poses[0].len(), poses[1].len(), get_visited_tiles(1).len()), (1, 4, 1));
    assert!(
        get_visited_tiles(2).len() > 6 && get_visited_tiles(2).iter().all(|(x, y)| (x - 12).abs() + (y - 3).abs() <= 2)
    );
    assert_eq!(get_visited_tiles(3), [(17, 3), (18, 3), (19, 3), (19, 4)].into());
}

#[test]
fn a_patrolling_npc_yields_to_the_player_but_a_stationary_npc_does_not() {
    for (habit, can_pass) in [("Patrol([(Left, 1)])", true), ("Stand", false)] {
        let mut player = TestPlayer::on_map(
            &["@.."],
            "",
            &format!(r#"things: [Person(id: "p", at: (1, 0), sprite: "people/farmer", habit: {habit})]"#),
        );
        player.hold(Button::Right, 200);
        assert_eq!(player.get_position() == (2, 0), can_pass);
    }
}

#[test]
fn an_npc_is_spoken_to_across_a_counter_and_turns_to_answer() {
    let objects = r#"things: [Prop(prop: "counter", at: (0, 1)), Person(id: "p", at: (0, 2), sprite: "people/farmer", name: "Pat", script: [Say("Yes?")])]"#;
    let mut player = TestPlayer::on_map(&["@.", "..", ".."], "", objects);
    player.interact();
    assert_eq!((&player.messages[..], get_npc_pose(&player, 0).1), (&["Pat: Yes?".to_owned()][..], Direction::Up));
}

#[test]
fn losing_before_any_healer_returns_the_player_healed_to_the_start_and_after_one_to_it() {
    let losing_trigger =
        r#"Trigger(at: (3, 0), script: [Battle(foe: Wild(species: "kilnback", level: 100)), Set("never")])"#;
    for (healer, respawn_position) in [("", (0, 0)), ("Trigger(at: (1, 0), script: [Heal, WakeHere]),", (1, 0))] {
        let mut player = TestPlayer::on_map(&["@..."], "", &format!("things: [{healer} {losing_trigger}]"));
        while !player.has_message("hurried back") {
            if player.get_top_screen() == "field" {
                player.walk("R");
            } else {
                player.tap(Button::Confirm);
            }
            player.run_until_idle();
        }
        assert_eq!((player.get_position(), player.get_progress().flags.len()), (respawn_position, 0));
        assert!(player.observe().party.iter().all(|member| member.hp == member.max_hp));
    }
}

#[test]
fn encounters_depend_on_terrain_and_time_of_day() {
    let format_table = |filter: &str, species: &str| {
        format!(r#"({filter} rate: 100, creatures: [(species: "{species}", levels: (3, 3))]),"#)
    };
    let tables = format_table(r#"terrain: "water","#, "puddlin")
        + &format_table("time: Night,", "flitkite")
        + &format_table("", "radlet");
    let water = r#"(edges: true, frames: 4, wild: true)"#;
    let content = compile_test_pack(&[
        ("maps/village.ron", &format_map(&["~@w", "..."], "", &format!("encounters: [{tables}]"))),
        ("terrains/water.ron", water),
    ]);
    let get_encounter = |steps: &str, hour: u32| {
        let mut player = TestPlayer::on_field(&content, |progress| progress.clock = hour * 60);
        player.walk(steps);
        player.run_until_idle();
        player.game.read().gauges.pop().map(|gauge| gauge.label).unwrap_or_default()
    };
    assert_eq!(
        [get_encounter("L", 23), get_encounter("R", 23), get_encounter("R", 12), get_encounter("D", 12)],
        ["Puddlin", "Flitkite", "Radlet", ""]
    );
}

#[test]
fn the_clock_is_the_games_own_unless_the_player_chooses_the_real_one() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    let create_midnight_input = |replies| Input { time_of_day: Some(0), replies, ..Input::default() };
    for _ in 0..120 {
        player.tick(create_midnight_input(Vec::new()));
    }
    assert_eq!(player.get_progress().clock, 8 * 60 + 1);
    player.tick(create_midnight_input(vec![StoreReply::Options(Options { real_clock: true, ..Options::default() })]));
    assert_eq!(player.get_progress().get_time_of_day(&player.game.context().content), TimeOfDay::Night);
}

#[test]
fn fast_travel_goes_only_to_towns_that_have_been_visited() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.walk("UUUUUUU");
    player.tap(Button::Menu);
    player.choose_entry("Map");
    let mut unvisited_player = TestPlayer::on_field(&compile_test_pack(&[]), |progress| {
        *progress = player.get_progress().clone();
        progress.visited.clear();
    });
    unvisited_player.tap(Button::Menu);
    ["Map", "Village"].into_iter().for_each(|label| unvisited_player.choose_entry(label));
    assert_eq!(unvisited_player.get_top_screen(), "town_map");
    ["Village", "Yes"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert_eq!((player.observe().map.as_deref(), player.get_position()), (Some("village"), (10, 6)));
}

#[test]
fn options_take_effect_and_are_saved() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.tap(Button::Menu);
    ["Options", "Always run", "Text speed", "Keys", "Confirm"].into_iter().for_each(|label| player.choose_entry(label));
    assert!(player.game.read().typing);
    player.tick(pokemon_lib::engine::Controls { key: Some("X".into()), ..Default::default() });
    let saved_options = player.store.options().unwrap();
    assert!(saved_options.always_run && saved_options.text_speed == pokemon_lib::save::TextSpeed::Fast);
    assert_eq!(
        ["X", "Enter", "Escape", "Q"].map(|key| saved_options.find_button(key)),
        [Some(Button::Confirm), Some(Button::Confirm), Some(Button::Cancel), None]
    );
    assert!(!saved_options.clone().bind_key(Button::Run, "Enter"), "the only key for Confirm cannot be rebound");
    assert_eq!(TestPlayer::with_store(compile_test_pack(&[]), 1, player.store.clone()).game.options(), &saved_options);
}

#[test]
fn a_room_that_shares_a_towns_pin_is_shown_as_that_town() {
    let room = format_map(&["@"], "", "pin: (84, 152), indoors: true");
    let content = compile_test_pack(&[("maps/attic.ron", &room)]);
    let mut player = TestPlayer::on_field(&content, |progress| progress.position.map = MapRef::new("attic"));
    player.tap(Button::Menu);
    player.choose_entry("Map");
    assert_eq!(
        (player.game.read().menu, player.game.read().cursor),
        (vec!["North Lane".into(), "Village".into()], Some(1))
    );
    assert_eq!(player.get_text(), "You are here.");
}
