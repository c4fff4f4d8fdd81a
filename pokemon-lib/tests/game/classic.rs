//! The classic pack, played with button input only.

use pokemon_lib::{
    Replay,
    content::Content,
    engine::{Button, Direction},
    rules::Creature,
};

use crate::support::{TestPlayer, create_creature, load_classic_pack};

fn start_new_game(seed: u64) -> TestPlayer {
    let mut player = TestPlayer::at_title(Content::compile(&load_classic_pack()), seed);
    player.choose_entry("New game");
    player.run_until_idle();
    player
}

/// Walks up and down in the tall grass until a battle starts and awaits a choice.
fn walk_until_battle(player: &mut TestPlayer) {
    while player.observe().screens == ["field"] {
        player.take_step(if player.get_position().1 < 18 { Direction::Down } else { Direction::Up });
    }
    player.run_until_idle();
}

fn play_battle(player: &mut TestPlayer, choose_command: impl Fn(&TestPlayer) -> &'static str) {
    walk_until_battle(player);
    while player.get_top_screen() != "field" {
        let healthy_entry = player.game.read().menu.into_iter().find(|entry| !entry.contains(" 0/")).unwrap();
        player.choose_entry(&if player.get_top_screen() == "party" {
            healthy_entry
        } else {
            choose_command(player).to_owned()
        });
        player.run_until_idle();
    }
}

fn heal_party(player: &mut TestPlayer) {
    player.tap(Button::Heal);
    player.run_until_idle();
}

#[test]
fn a_game_runs_through_a_win_a_level_a_catch_a_defeat_a_save_and_continue() {
    let mut player = start_new_game(3);
    assert!(player.has_message("Welcome to Pocket Meadow"));
    assert_eq!(player.observe().party.iter().map(|member| member.level).collect::<Vec<_>>(), [5]);

    while player.observe().party[0].level == 5 {
        play_battle(&mut player, |_| "Fight");
        heal_party(&mut player);
    }
    assert!(player.has_message("fainted!") && player.has_message("experience."));
    let level_up = player.messages.iter().find(|text| text.contains("grew to level 6")).unwrap();
    let sums: Vec<Vec<u32>> = level_up
        .split(':')
        .skip(1)
        .map(|sum| sum.split([' ', '.']).filter_map(|word| word.parse().ok()).collect())
        .collect();
    assert!(sums.len() == 4 && sums.iter().all(|sum| sum[0] + sum[1] == sum[2]), "{level_up}");

    while player.observe().party.len() == 1 {
        play_battle(&mut player, |player| {
            let opponent_gauge = player.game.read().gauges.pop().unwrap();
            if opponent_gauge.value * 4 <= opponent_gauge.max { "Catch" } else { "Fight" }
        });
        heal_party(&mut player);
    }
    assert!(player.has_message("was caught!") && player.has_message("joined the party!"));

    // Throwing at a creature in full health never works, and costs the turn.
    player.messages.clear();
    play_battle(&mut player, |_| "Catch");
    assert!(player.has_message("no creature left"));
    assert_eq!(player.get_position(), (17, 11));
    assert!(player.observe().party.iter().all(|member| member.hp == member.max_hp));

    player.walk("LL");
    let before = player.observe();
    player.tap(Button::Cancel);
    assert_eq!(player.game.read().menu, ["Party", "Save", "Options", "Resume", "Quit to title"]);
    player.choose_entry("Save");
    player.choose_entry("Slot 1");
    player.choose_entry("Quit to title");
    assert_eq!(player.observe().screens, ["title"]);
    player.choose_entry("Continue");
    player.choose_entry("Slot 1");
    player.run_until_idle();
    assert_eq!(player.observe(), before);
}

#[test]
fn the_same_seed_and_input_give_the_same_pixels() {
    let replay = Replay::parse(
        "tap confirm\nwait 200\ntap confirm\nhold down 130\nhold left 150\nwait 300\ntap confirm\nwait 30",
    )
    .unwrap();
    let run = |seed| {
        let mut player = TestPlayer::at_title(Content::compile(&load_classic_pack()), seed);
        for input in replay.inputs() {
            player.tick(input);
        }
        player.screenshot()
    };
    assert!(run(5) == run(5));
    assert!(run(5) != run(6));
}

#[test]
fn a_clone_is_deterministic_and_independent() {
    let mut player = start_new_game(2);
    walk_until_battle(&mut player);
    let (mut clone, idle_clone, screenshot) = (player.clone(), player.clone(), player.screenshot());
    play_battle(&mut player, |_| "Fight");
    play_battle(&mut clone, |_| "Fight");
    assert_eq!(player.get_progress(), clone.get_progress());
    assert!(player.screenshot() == clone.screenshot() && idle_clone.screenshot() == screenshot);
}

#[test]
fn repeated_presses_during_fades_and_messages_never_pop_the_field() {
    for (seed, button) in [(1, Button::Confirm), (2, Button::Cancel), (3, Button::Click)] {
        let mut player = start_new_game(seed);
        while player.observe().screens == ["field"] {
            player.take_step(if player.get_position().1 < 18 { Direction::Down } else { Direction::Up });
        }
        for _ in 0..1500 {
            player.tap(button);
            assert_eq!(player.observe().screens[0], "field");
        }
    }
}

#[test]
fn about_one_step_in_ten_in_tall_grass_meets_a_creature_of_level_two_to_six() {
    let mut player = start_new_game(4);
    player.walk("DDDDD");
    let first_step = player.get_progress().steps;
    for _ in 0..100 {
        walk_until_battle(&mut player);
        player.choose_entry("Run");
        player.run_until_idle();
        assert_eq!(player.observe().screens, ["field"], "running always works");
    }
    assert!((800..1250).contains(&(player.get_progress().steps - first_step)));
    let town = load_classic_pack().get::<pokemon_lib::content::tag::Map>("town").unwrap().clone();
    assert!(town.encounters[0].creatures.iter().all(|entry| entry.levels == (2, 6)));
}

#[test]
fn a_full_party_cannot_catch_and_loses_no_turn_by_trying() {
    let content = Content::compile(&load_classic_pack());
    let mut player = TestPlayer::on_field(&content, |progress| {
        progress.party = vec![create_creature(&content, r#"(species: "daubit", level: 5)"#); 6];
    });
    walk_until_battle(&mut player);
    player.choose_entry("Catch");
    player.run_until_idle();
    assert!(player.has_message("The party is full.") && !player.has_message("attacks!"));
}

#[test]
fn the_party_screen_sets_the_lead_and_icons_animate_slower_as_hp_falls() {
    let content = Content::compile(&load_classic_pack());
    let open_party = |hp: u16| {
        let lead = Creature { hp, ..create_creature(&content, r#"(species: "daubit", level: 5)"#) };
        let mut player = TestPlayer::on_field(&content, |progress| {
            progress.party = vec![lead, create_creature(&content, r#"(species: "gourdle", level: 5)"#)];
        });
        player.tap(Button::Menu);
        player.choose_entry("Party");
        player
    };
    let count_icon_changes = |hp: u16| {
        let mut player = open_party(hp);
        let mut sample_icon = || {
            player.wait(5);
            let screenshot = player.screenshot().into_bitmap();
            (28..62).map(|y| *screenshot.get_pixel(26, y)).collect::<Vec<_>>()
        };
        (0..40).map(|_| sample_icon()).collect::<Vec<_>>().windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    assert!(
        count_icon_changes(99) > count_icon_changes(8)
            && count_icon_changes(8) > count_icon_changes(1)
            && count_icon_changes(0) == 0
    );

    let mut player = open_party(5);
    player.choose_entry("Gourdle");
    player.choose_entry("Lead");
    assert_eq!(&*player.observe().party[0].species, "gourdle");
}
