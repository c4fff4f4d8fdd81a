//! Nothing is lost or duplicated when the player receives or gives an item or a creature.

use pokemon_lib::{content::ItemRef, engine::Button, rules::Progress};

use crate::support::{TestPlayer, compile_test_pack, create_creature, format_map};

/// Confirms at `object`, which is placed below the player.
fn interact_with_object(object: &str, prepare: impl FnOnce(&mut Progress)) -> TestPlayer {
    let village = format_map(&["@", "."], "", &format!("things: [{object}]"));
    let mut player = TestPlayer::on_field(&compile_test_pack(&[("maps/village.ron", &village)]), prepare);
    player.tap(Button::Confirm);
    player.run_until_idle();
    player
}

fn run_script(script: &str, prepare: impl FnOnce(&mut Progress)) -> TestPlayer {
    interact_with_object(
        &format!(r#"Person(id: "pat", at: (0, 1), sprite: "people/farmer", script: [{script}])"#),
        prepare,
    )
}

#[test]
fn an_item_that_does_not_fit_stays_on_the_map() {
    let tonic = ItemRef::new("tonic");
    for (initial_count, expected_count, is_removed) in [(997, 999, true), (998, 998, false)] {
        let pickup = r#"Item(id: "pouch", at: (0, 1), item: "tonic", count: 2)"#;
        let player = interact_with_object(pickup, |progress| progress.add_item(&tonic, initial_count));
        assert_eq!(
            (player.get_progress().count_item(&tonic), !player.get_progress().removed.is_empty()),
            (expected_count, is_removed)
        );
        assert_eq!(player.has_message("no room"), !is_removed);
    }
}

#[test]
fn a_gift_announces_only_what_fits() {
    let player =
        run_script(r#"Give("tonic", 5), Give("tonic", 5)"#, |progress| progress.add_item(&ItemRef::new("tonic"), 997));
    assert!(player.messages[0].contains('2') && player.messages[1].contains("no room"), "{:?}", player.messages);
}

#[test]
fn trading_the_last_creature_that_can_fight_exchanges_it() {
    let base = compile_test_pack(&[]);
    for fainted_count in [0, 5] {
        let player = run_script(
            r#"TakeCreature("cindillo"), Say("Thanks."), GiveCreature(species: "radlet", level: 3)"#,
            |progress| {
                let mut fainted = create_creature(&base, r#"(species: "puddlin", level: 5)"#);
                fainted.hp = 0;
                progress.party.truncate(1);
                progress.party.extend(vec![fainted; fainted_count]);
            },
        );
        let species = Vec::from_iter(player.observe().party.into_iter().map(|member| member.species.to_string()));
        assert_eq!(species, [vec!["puddlin"; fainted_count], vec!["radlet"]].concat());
        assert!(player.has_message("handed over Cindillo") && player.get_progress().storage.is_empty());
    }
}
