//! Replacing the content or the party while a game runs.

use std::sync::Arc;

use pokemon_lib::{
    content::{model::*, tag},
    engine::{Button, Direction},
    rules::Progress,
};

use crate::{
    battle_screen::{start_battle, use_move},
    support::{TestPlayer, compile_test_pack, format_map, load_test_pack},
};

#[test]
fn an_edit_applies_at_a_battles_next_decision_and_keeps_each_hp_ratio() {
    let spec = r#"(species: "radlet", level: 50, moves: ["nudge"])"#;
    let mut player = start_battle(&[], &format!("Wild{spec}"), &[spec], |_, _| {});
    use_move(&mut player, "Nudge");
    let mut unedited = player.clone();
    let mut edited = load_test_pack(&[]);
    edited.get_mut::<tag::Species>("radlet").unwrap().base[Stat::Hp] = 255;
    player.game.set_pack(&edited);
    assert_eq!(player.game.read(), unedited.game.read(), "the turn is still being shown");

    for variant in [&mut player, &mut unedited] {
        variant.run_until_idle();
        variant.wait(1);
    }
    for (after, before) in player.game.read().gauges.iter().zip(unedited.game.read().gauges) {
        assert!(
            after.max > 2 * before.max
                && (after.value * 100 / after.max).abs_diff(before.value * 100 / before.max) <= 1
        );
    }
}

#[test]
fn no_creature_faints_or_revives_from_an_edit() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |progress| {
        progress.party[0].hp = 1;
        progress.party[1].hp = 0;
    });
    let mut edited = load_test_pack(&[]);
    edited.get_mut::<tag::Species>("cindillo").unwrap().base[Stat::Hp] = 1;
    edited.get_mut::<tag::Species>("puddlin").unwrap().base[Stat::Hp] = 255;
    player.game.set_pack(&edited);
    assert_eq!(player.observe().party.iter().map(|member| member.hp).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_creature_whose_species_is_deleted_stays_in_its_battle() {
    let [own_spec, opponent_spec] =
        ["radlet", "puddlin"].map(|name| format!(r#"(species: "{name}", level: 50, moves: ["nudge"])"#));
    let mut player = start_battle(&[], &format!("Wild{opponent_spec}"), &[&own_spec], |_, _| {});
    let (mut unedited, mut edited) = (player.clone(), load_test_pack(&[]));
    edited.documents_mut::<tag::Species>().remove("radlet");
    player.game.set_pack(&edited);
    for variant in [&mut player, &mut unedited] {
        variant.wait(1);
        use_move(variant, "Nudge");
        variant.run_until_idle();
    }
    assert_eq!(player.get_top_screen(), "battle");
    assert_eq!(player.get_progress().party[0].hp, unedited.get_progress().party[0].hp);
}

#[test]
fn a_painted_wall_blocks_at_once_and_moves_a_player_who_is_inside_it() {
    let mut player = TestPlayer::on_map(&[".@.."], "", "");
    player.game.set_pack(&load_test_pack(&[("maps/village.ron", &format_map(&["##.#"], "", ""))]));
    assert_eq!(player.get_position(), (2, 0));
    assert!(!player.take_step(Direction::Left) && !player.take_step(Direction::Right));
}

#[test]
fn recompiling_keeps_ids_shares_what_is_unchanged_and_keeps_a_broken_files_last_good_version() {
    let (before, mut edited) = (load_test_pack(&[]), load_test_pack(&[]));
    let old = pokemon_lib::content::Content::compile(&before);
    let [radlet, puddlin] = ["radlet", "puddlin"].map(|name| old.find_id::<tag::Species>(name).unwrap());
    edited.add_file("species/radlet.ron", Ok(b"(name: ".as_slice().into()));
    let broken = old.recompile(&edited);
    assert!(
        broken[radlet].name == "Radlet"
            && Arc::ptr_eq(old.table().get_shared(puddlin), broken.table().get_shared(puddlin))
    );

    edited.documents_mut::<tag::Species>().remove("puddlin");
    edited.insert::<tag::Species>("aardvark", Species::default());
    let new = broken.recompile(&edited);
    assert_eq!(
        (new.find_id("radlet"), new.find_id::<tag::Species>("puddlin"), new[puddlin].name.as_str()),
        (Some(radlet), None, "Puddlin")
    );
}

#[test]
fn the_party_can_be_replaced_under_any_screen_and_in_a_battle() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.tap(Button::Menu);
    ["Party", "Puddlin", "Summary"].into_iter().for_each(|label| player.choose_entry(label));
    let progress = Progress { party: Vec::new(), ..player.game.progress() };
    player.game.set_progress(progress);
    for _ in 0..3 {
        player.screenshot();
        player.tap(Button::Cancel);
    }
    assert_eq!(player.observe().screens, ["field"]);

    let spec = r#"(species: "radlet", level: 5)"#;
    let mut player = start_battle(&[], &format!("Wild{spec}"), &[spec; 2], |_, _| {});
    let mut progress = player.game.progress();
    progress.party[0].hp = 0;
    player.game.set_progress(progress);
    player.wait(1);
    assert_eq!((player.get_top_screen(), player.game.read().cursor), ("party", Some(1)));
}

#[test]
fn a_move_never_has_more_pp_than_its_edited_maximum() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.game.set_pack(&load_test_pack(&[("moves/nudge.ron", r#"(name: "Nudge", power: 40, pp: 5)"#)]));
    assert_eq!(player.get_progress().party[0].moves[0].pp, 5);
}
