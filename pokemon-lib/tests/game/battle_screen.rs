//! The battle screen, driven by player input.

use std::sync::Arc;

use pokemon_lib::{
    content::Content,
    engine::{Button, Buttons},
    rules::{Creature, Progress},
};

use crate::support::{TestPlayer, compile_test_pack, create_creature, format_map};

/// Returns a player at the first choice of a battle against `opponent`. `party` holds creature specs as RON text.
pub fn start_battle(
    files: &[(&str, &str)],
    opponent: &str,
    party: &[&str],
    prepare: impl FnOnce(&Arc<Content>, &mut Progress),
) -> TestPlayer {
    let village = format_map(&["@."], "", &format!("things: [Trigger(at: (1, 0), script: [Battle(foe: {opponent})])]"));
    let content = compile_test_pack(&[files, &[("maps/village.ron", &village)]].concat());
    let mut player = TestPlayer::on_field(&content, |progress| {
        progress.party = party.iter().map(|spec| create_creature(&content, spec)).collect();
        prepare(&content, progress);
    });
    player.walk("R");
    player.run_until_idle();
    player
}

pub fn use_move(player: &mut TestPlayer, name: &str) {
    player.choose_entry("Fight");
    player.choose_entry(name);
}

const RADLET: &str = r#"Wild(species: "radlet", level: 20)"#;
const CINDILLO: &str = r#"(species: "cindillo", level: 20, moves: ["nudge", "flare", "idle"])"#;

fn count_ticks_to_next_choice(player: &mut TestPlayer, held: Option<Button>) -> usize {
    let mut ticks = 0;
    while player.game.read().busy {
        player.hold(Buttons::from_iter(held), 1);
        ticks += 1;
    }
    ticks
}

#[test]
fn an_ordinary_turn_takes_under_four_seconds_and_confirm_speeds_it_up() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO], |_, _| {});
    use_move(&mut player, "Flare");
    let (fast_ticks, normal_ticks) = (
        count_ticks_to_next_choice(&mut player.clone(), Some(Button::Confirm)),
        count_ticks_to_next_choice(&mut player, None),
    );
    assert!(player.observe().party[0].hp < player.observe().party[0].max_hp, "both sides attacked");
    assert!(
        (100..240).contains(&normal_ticks) && fast_ticks < normal_ticks / 3,
        "{normal_ticks} ticks, or {fast_ticks} with Confirm held"
    );
}

#[test]
fn hp_bars_change_only_after_the_move_is_announced() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO], |_, _| {});
    let get_hp_values =
        |player: &TestPlayer| player.game.read().gauges.iter().map(|gauge| gauge.value).collect::<Vec<_>>();
    let initial_hp = get_hp_values(&player);
    use_move(&mut player, "Flare");
    let mut frames: Vec<(String, Vec<bool>)> = Vec::new();
    while player.game.read().busy {
        frames.push((
            player.get_text(),
            get_hp_values(&player).iter().zip(&initial_hp).map(|(hp, initial_hp)| hp < initial_hp).collect(),
        ));
        player.wait(1);
    }
    frames.dedup();
    let frames: Vec<(&str, &[bool])> =
        frames.iter().map(|(text, is_damaged)| (text.as_str(), &is_damaged[..])).collect();
    let (flare, nudge) = ("Cindillo used Flare!", "The wild Radlet used Nudge!");
    let expected: [(&str, &[bool]); 5] = [
        (flare, &[false, false]),
        (flare, &[false, true]),
        ("It hit a weak spot!", &[false, true]),
        (nudge, &[false, true]),
        (nudge, &[true, true]),
    ];
    // Their speeds are close, so either may go first.
    assert!(
        frames == expected || frames[0] == (nudge, &[false, false][..]) && frames[2] == (flare, &[true, false][..]),
        "{frames:?}"
    );
}

#[test]
fn the_move_menu_says_how_effective_each_move_is_and_refuses_one_with_no_pp() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO], |_, progress| progress.party[0].moves[0].pp = 0);
    player.choose_entry("Fight");
    player.move_cursor_to("Flare");
    assert_eq!(player.get_text(), "25 PP left. A spit of flame. Super effective");
    player.choose_entry("Nudge");
    player.run_until_idle();
    assert!(player.has_message("no PP left") && !player.has_message("used"));
}

#[test]
fn cancel_during_a_forced_switch_leaves_a_screen_that_takes_input() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO, CINDILLO], |_, progress| progress.party[0].hp = 1);
    use_move(&mut player, "Idle");
    player.run_until_idle();
    for _ in 0..3 {
        player.tap(Button::Cancel);
        assert_eq!((player.get_top_screen(), player.game.read().cursor), ("party", Some(1)));
    }
    player.choose_entry("Cindillo, Lv 20, 0/");
    player.run_until_idle();
    assert!(player.has_message("cannot fight") && player.get_top_screen() == "party");
    player.tap(Button::Confirm);
    player.run_until_idle();
    assert_eq!(player.game.read().menu, ["Fight", "Bag", "Party", "Run"]);
}

fn throw_lantern(player: &mut TestPlayer) {
    player.choose_entry("Bag");
    player.choose_entry("Paper Lantern");
    player.run_until_idle();
}

const GUARANTEED_CATCH_ITEM: (&str, &str) =
    ("items/paper_lantern.ron", r#"(name: "Paper Lantern", pocket: Catching, use: [Catch(255)])"#);

fn give_lantern(content: &Arc<Content>, progress: &mut Progress) {
    progress.add_item(&content.get_reference(content.find_id("paper_lantern").unwrap()), 1);
}

#[test]
fn the_sixth_catch_joins_the_party_and_the_seventh_goes_to_storage() {
    for (party, expected_message, expected_box_count) in
        [(5, "Radlet joined the party!", 0), (6, "Radlet was sent to storage.", 1)]
    {
        let mut player = start_battle(&[GUARANTEED_CATCH_ITEM], RADLET, &vec![CINDILLO; party], give_lantern);
        throw_lantern(&mut player);
        let progress = player.get_progress();
        assert!(player.has_message(expected_message), "{:?}", player.messages);
        assert_eq!((progress.party.len(), progress.storage.len(), progress.bag.len()), (6, expected_box_count, 0));
        assert!(progress.caught.iter().any(|species| &**species.name() == "radlet"));
    }
}

#[test]
fn a_throw_at_a_trainers_creature_is_refused_and_costs_nothing() {
    let mut player = start_battle(&[GUARANTEED_CATCH_ITEM], r#"Trainer("ned")"#, &[CINDILLO], give_lantern);
    throw_lantern(&mut player);
    assert!(player.has_message("already has a trainer") && player.get_progress().bag.len() == 1);
}

#[test]
fn a_trainer_uses_an_item_replaces_a_fainted_creature_and_pays_a_prize() {
    let ned = r#"(name: "Ned", sprite: "trainers/farmer", items: ["tonic"], prize: 80, defeat: "Oh, {player}.",
        team: [(species: "radlet", level: 10, moves: ["idle"]), (species: "puddlin", level: 2, moves: ["idle"])])"#;
    let weak_move = ("moves/nudge.ron", r#"(name: "Nudge", fixed_damage: Amount(8))"#);
    let mut player = start_battle(&[("trainers/ned.ron", ned), weak_move], r#"Trainer("ned")"#, &[CINDILLO], |_, _| {});
    while player.get_top_screen() == "battle" {
        use_move(&mut player, "Nudge");
        player.run_until_idle();
    }
    let expected_messages = [
        "Ned wants to battle!",
        "Ned sent out Radlet!",
        "Ned used the Tonic!",
        "Ned sent out Puddlin!",
        "You defeated Ned!",
        "Ned: Oh, Wren.",
        "Wren got 80¢!",
    ];
    assert_eq!(
        player.messages.iter().filter(|text| expected_messages.contains(&text.as_str())).collect::<Vec<_>>(),
        expected_messages.iter().collect::<Vec<_>>()
    );
    assert_eq!((player.get_progress().money, player.get_progress().beaten.len()), (580, 1));
}

#[test]
fn an_egg_cannot_be_sent_out_and_does_not_prevent_a_defeat() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO, CINDILLO], |_, progress| {
        progress.party[0] = Creature { egg: Some(99), ..progress.party[0].clone() };
        progress.party[1].hp = 1;
    });
    player.choose_entry("Party");
    player.choose_entry("Egg");
    use_move(&mut player, "Idle");
    player.run_until_idle();
    assert!(player.has_message("cannot fight") && player.has_message("no creature left"));
}

#[test]
fn a_battle_can_be_played_with_the_mouse_only() {
    let mut player = start_battle(&[], RADLET, &[CINDILLO], |_, _| {});
    player.click(270, 182);
    player.click(200, 178);
    player.run_until_text("used Flare");
}
