//! Scripts, run on the field.

use pokemon_lib::{
    content::ItemRef,
    engine::{Button, Controls, Direction},
    save::{SaveStore, SlotState},
};

use crate::support::{TestPlayer, compile_test_pack, format_map};

/// Returns a player who has just interacted with the NPC Pat, whose script is `script`.
fn start_npc_script(files: &[(&str, &str)], script: &str) -> TestPlayer {
    let objects =
        format!(r#"things: [Person(id: "pat", at: (0, 1), sprite: "people/farmer", name: "Pat", script: [{script}])]"#);
    let village = format_map(
        &["@.#.", "..#.", "..##"],
        r#""corner": (at: (1, 2), facing: Left), "walled": (at: (3, 0))"#,
        &objects,
    );
    let mut player =
        TestPlayer::on_field(&compile_test_pack(&[files, &[("maps/village.ron", &village)]].concat()), |_| {});
    player.tap(Button::Confirm);
    player
}

fn run_npc_script(script: &str) -> (Vec<String>, TestPlayer) {
    let mut player = start_npc_script(&[], script);
    player.run_until_idle();
    (player.messages.clone(), player)
}

#[test]
fn lines_have_speakers_and_placeholders() {
    let (messages, _) = run_npc_script(
        r#"Say("Hello, {player}."), SayAs("{lead}", "{money} {caught} {score} {bells}"), Tell("{unknown}")"#,
    );
    assert_eq!(messages, ["Pat: Hello, Wren.", "Cindillo: 500 2 0 0", "{unknown}"]);
}

#[test]
fn a_question_takes_its_answers_branch_and_cancel_takes_the_last() {
    for (button, reply) in [(Button::Confirm, "one"), (Button::Cancel, "two")] {
        let (_, mut player) =
            run_npc_script(r#"Ask("Which?", [("First", [Tell("one")]), ("Second", [Tell("two")])]), Tell("after")"#);
        player.tap(button);
        player.run_until_idle();
        assert_eq!(player.messages, ["Pat: Which?", reply, "after"]);
    }
}

#[test]
fn conditions_read_flags_counters_and_inventory() {
    let evaluate_condition = |setup_commands: &str, when: &str| {
        run_npc_script(&format!(r#"{setup_commands} If(when: {when}, then: [Tell("y")], else: [Tell("n")])"#))
            .0
            .pop()
            .unwrap()
            == "y"
    };
    assert!(
        evaluate_condition(r#"Set("a"),"#, r#"Flag("a")"#)
            && !evaluate_condition(r#"Set("a"), Clear("a"),"#, r#"Flag("a")"#)
    );
    assert!(
        evaluate_condition(r#"Add("bells", 9),"#, r#"Equals("bells", 3)"#)
            && evaluate_condition(r#"SetCounter("bells", 1), Add("bells", -9),"#, r#"Not(AtLeast("bells", 1))"#)
    );
    assert!(
        evaluate_condition(r#"Give("tonic", 2), Take("tonic", 1),"#, r#"Has("tonic")"#)
            && !evaluate_condition(r#"Give("tonic", 2), Take("tonic", 5),"#, r#"Has("tonic")"#)
    );
    assert!(
        evaluate_condition("GiveMoney(50), TakeMoney(20),", "All([Money(530), Not(Money(531))])")
            && !evaluate_condition("TakeMoney(9999),", "Money(1)")
    );
    assert!(evaluate_condition(
        r#"GiveCreature(species: "radlet", level: 3),"#,
        r#"All([InParty("radlet"), Caught("radlet"), CaughtAtLeast(3)])"#
    ));
    assert!(
        evaluate_condition("", r#"Any([Time(Night), Time(Day)])"#)
            && !evaluate_condition("", r#"Any([Time(Night), Beaten("ned"), Score(1)])"#)
    );
}

#[test]
fn a_script_cannot_take_the_last_creature_that_can_fight() {
    let (messages, player) = run_npc_script(r#"TakeCreature("puddlin"), TakeCreature("cindillo")"#);
    assert_eq!((messages, player.observe().party.len()), (vec!["Wren handed over Puddlin.".into()], 1));
}

#[test]
fn a_call_returns_and_stop_ends_every_caller() {
    let mut player = start_npc_script(
        &[("scripts/a.ron", r#"[Tell("a")]"#), ("scripts/b.ron", "[Stop]")],
        r#"Call("a"), Tell("back"), Call("b"), Tell("never")"#,
    );
    player.run_until_idle();
    assert_eq!(player.messages, ["a", "back"]);
}

#[test]
fn a_battle_takes_its_win_or_lose_branch() {
    for (level, expected_flag) in [(1, "won"), (100, "lost")] {
        let mut player = start_npc_script(
            &[],
            &format!(
                r#"Battle(foe: Wild(species: "radlet", level: {level}), win: [Set("won")], lose: [Set("lost")]), Set("after")"#
            ),
        );
        while player.get_top_screen() != "field" {
            player.tap(Button::Confirm);
            player.run_until_idle();
        }
        assert_eq!(player.get_progress().flags, ["after".into(), expected_flag.into()].into());
        assert!(player.get_progress().can_fight());
    }
}

#[test]
fn scripted_walks_avoid_npcs_and_end_even_when_there_is_no_path() {
    let (_, player) = run_npc_script(r#"Emote(This, Heart), Walk(Player, "corner"), Wait(10), Face(This, Right)"#);
    assert_eq!((player.get_position(), player.observe().facing), ((1, 2), Direction::Left));
    assert_eq!(player.game.context().scene.npcs[0].facing, Direction::Right);
    let (messages, player) = run_npc_script(r#"Walk(This, "walled"), Tell("there")"#);
    assert_eq!((messages, player.game.context().scene.npcs[0].tile.position.into()), (vec!["there".into()], (3, 0)));
}

#[test]
fn a_flag_shows_and_hides_props_and_npcs() {
    let objects = r#"things: [
        Prop(prop: "sign", at: (0, 1), script: [If(when: Flag("open"), then: [Clear("open")], else: [Set("open")])]),
        Prop(prop: "bush", at: (1, 0), when: Not(Flag("open"))),
        Person(id: "p", at: (1, 1), sprite: "people/farmer", when: Flag("open")),
    ]"#;
    let mut player = TestPlayer::on_map(&["@.", ".."], "", objects);
    for is_open in [true, false] {
        player.interact();
        assert_eq!(
            (player.clone().take_step(Direction::Right), player.game.context().scene.npcs.len()),
            (is_open, usize::from(is_open))
        );
    }
}

#[test]
fn a_trigger_fires_on_arrival_by_warp() {
    let lane = format_map(&["@"], "", r#"things: [Trigger(at: (0, 0), script: [Tell("arrived")])]"#);
    let mut player = start_npc_script(&[("maps/lane.ron", &lane)], r#"Warp("lane", "start")"#);
    player.run_until_idle();
    assert_eq!((&player.messages[..], player.observe().map.as_deref()), (&["arrived".to_owned()][..], Some("lane")));
}

#[test]
fn at_every_step_of_a_script_saving_is_refused_and_the_autosave_waits_for_its_end() {
    let mut player = start_npc_script(
        &[("maps/lane.ron", &format_map(&["@"], "", ""))],
        r#"Set("a"), Wait(9), Walk(Player, "corner"), Warp("lane", "start"), Give("tonic", 1), Set("b")"#,
    );
    for tick in 0.. {
        if player.observe().screens == ["field"] && !player.game.read().busy {
            break;
        }
        let mut probe = player.clone();
        probe.hold(Button::Menu, 1);
        assert!(!probe.observe().screens.contains(&"menu") && probe.store.slots().newest.is_none());
        player.hold(if tick % 20 == 1 { Button::Confirm } else { Button::Run }, 1);
    }
    player.wait(2);
    let SlotState::Ready(save) = &player.store.slots().states[3] else { panic!("there is no autosave") };
    assert_eq!((save.progress.flags.len(), save.progress.count_item(&ItemRef::new("tonic"))), (2, 1));
}

#[test]
fn a_typed_name_is_kept_literally_and_truncated() {
    let mut player = start_npc_script(&[], r#"NameHero, Tell("{player}!")"#);
    player.tick(Controls { typed: "{money}犬 Zoë-Anne".into(), ..Controls::default() });
    player.tap(Button::Cancel);
    player.tap(Button::Confirm);
    assert_eq!(player.get_text(), "{money} Z!");
}
