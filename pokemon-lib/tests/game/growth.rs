//! Experience, new moves, evolution, the nursery, storage and the bag.

use pokemon_lib::{
    content::{ItemRef, SpeciesRef, model::*},
    engine::{Button, SeededRandom},
    rules::{BOX_SIZE, Creature, CreatureLocation, Progress, progress::bag::ItemUseResult},
    screens::Route,
};

use crate::{
    battle_screen::{start_battle, use_move},
    support::{TestPlayer, compile_test_pack, create_creature, create_progress},
};

fn format_species(fields: &str) -> String {
    format!(
        r#"(name: "Pupil", base: (hp: 50, attack: 50, defense: 50, sp_attack: 50, sp_defense: 50, speed: 50), {fields})"#
    )
}

const ONE_HIT_KO_MOVE: (&str, &str) = ("moves/nudge.ron", r#"(name: "Nudge", fixed_damage: Amount(999))"#);

#[test]
fn two_creatures_that_go_from_five_to_nine_are_each_offered_every_move_between() {
    let species_text = format_species(
        r#"learnset: [(1, "nudge"), (6, "flare"), (7, "splash"), (8, "glare"), (9, "curl"), (10, "drizzle")]"#,
    );
    let spec = r#"(species: "puddlin", level: 5)"#;
    let mut player = start_battle(
        &[("species/puddlin.ron", &species_text), ONE_HIT_KO_MOVE],
        r#"Wild(species: "radlet", level: 45, moves: ["idle"])"#,
        &[spec; 2],
        |_, _| {},
    );
    player.choose_entry("Party");
    player.tap(Button::Right);
    player.tap(Button::Confirm);
    use_move(&mut player, "Nudge");
    ["Flare", "Yes", "Curl", "Yes"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert_eq!(player.messages.iter().filter(|text| text.contains("wants to learn Curl")).count(), 2);
    let describe_moves = |creature: &Creature| {
        (creature.level, creature.moves.iter().map(|move_slot| &**move_slot.known.name()).collect::<Vec<_>>().join(" "))
    };
    let party: Vec<_> = player.get_progress().party.iter().map(describe_moves).collect();
    assert_eq!(party, [(9, "nudge curl splash glare".into()), (9, "nudge flare splash glare".into())]);
}

#[test]
fn only_participants_that_have_not_fainted_gain_experience() {
    let spec = r#"(species: "puddlin", level: 30, moves: ["nudge", "idle"])"#;
    let mut player = start_battle(&[ONE_HIT_KO_MOVE], r#"Wild(species: "radlet", level: 7)"#, &[spec; 3], |_, _| {});
    use_move(&mut player, "Idle");
    player.run_until_idle();
    player.tap(Button::Confirm);
    use_move(&mut player, "Nudge");
    player.run_until_idle();
    assert_eq!(player.get_progress().party.iter().map(|creature| creature.experience).collect::<Vec<_>>(), [0, 200, 0]);
}

#[test]
fn experience_across_the_cap_clamps_and_the_bar_still_draws() {
    let mut player = start_battle(
        &[ONE_HIT_KO_MOVE],
        r#"Wild(species: "radlet", level: 90, moves: ["idle"])"#,
        &[r#"(species: "kilnback", level: 99)"#],
        |content, progress| {
            progress.party[0].experience = progress.party[0].get_level_experience(content) - 1;
        },
    );
    use_move(&mut player, "Nudge");
    player.run_until_text("grew to level 100");
    assert!(player.screenshot().bitmap().pixels().all(|pixel| pixel[3] == 255));
    player.run_until_idle();
    let (content, mut grown) = (player.game.context().content.clone(), player.get_progress().party[0].clone());
    assert_eq!((grown.level, grown.experience), (100, 0));
    assert_eq!((grown.gain_experience(&content, u32::MAX, &mut SeededRandom::new(0)), grown.experience), (vec![], 0));
}

#[test]
fn a_level_up_preserves_missing_hp() {
    let content = compile_test_pack(&[]);
    let mut damaged = create_creature(&content, r#"(species: "radlet", level: 10)"#);
    damaged.hp -= 7;
    assert_eq!(damaged.gain_experience(&content, 20_000, &mut SeededRandom::new(0)).len(), 17);
    assert_eq!(damaged.hp, damaged.compute_max_hp(&content) - 7);
}

#[test]
fn evolution_waits_for_its_level_item_friendship_and_time() {
    let can_evolve = |requirements: &str, friendship: u8, item: &str, time: TimeOfDay| {
        let content = compile_test_pack(&[(
            "species/puddlin.ron",
            &format_species(&format!(r#"evolutions: [(into: "kilnback", {requirements})]"#)),
        )]);
        let candidate = Creature { friendship, ..create_creature(&content, r#"(species: "puddlin", level: 10)"#) };
        candidate.find_evolution(&content, content.find_id(item), time).is_some()
    };
    let (day, night) = (TimeOfDay::Day, TimeOfDay::Night);
    assert!(
        can_evolve("level: 10", 0, "", day)
            && !can_evolve("level: 11", 0, "", day)
            && !can_evolve("level: 10", 0, "tonic", day)
    );
    assert!(can_evolve(r#"item: "sun_shard""#, 0, "sun_shard", day) && !can_evolve(r#"item: "sun_shard""#, 0, "", day));
    assert!(can_evolve("friendship: 100", 100, "", day) && !can_evolve("friendship: 100", 99, "", day));
    assert!(can_evolve("time: Night", 0, "", night) && !can_evolve("time: Night", 0, "", day));
}

#[test]
fn an_evolution_can_be_stopped_and_then_keeps_its_item() {
    let content = compile_test_pack(&[(
        "species/cindillo.ron",
        &format_species(r#"evolutions: [(into: "kilnback", item: "sun_shard")]"#),
    )]);
    let mut player = TestPlayer::on_field(&content, |progress| progress.add_item(&ItemRef::new("sun_shard"), 1));
    player.tap(Button::Menu);
    player.choose_entry("Bag");
    for (should_cancel, species, expected_item_count) in [(true, "cindillo", 1), (false, "kilnback", 0)] {
        ["Sun Shard", "Use", "Pupil"].into_iter().for_each(|label| player.choose_entry(label));
        player.wait(100);
        player.tap(if should_cancel { Button::Cancel } else { Button::Confirm });
        player.run_until(|observation| observation.screens.ends_with(&["bag"]));
        assert_eq!(
            (&*player.observe().party[0].species, player.get_progress().bag.len()),
            (species, expected_item_count)
        );
    }
}

#[test]
fn a_compatible_pair_leaves_an_egg_that_inherits_and_hatches_after_steps() {
    let content = compile_test_pack(&[]);
    let (mut progress, mut random) = (create_progress(&content), SeededRandom::new(1));
    let create_parent = |species: &str| Creature {
        ivs: Stats([31; 6]),
        ..create_creature(&content, &format!(r#"(species: "{species}", level: 20)"#))
    };
    progress.party = vec![create_parent("kilnback"), create_parent("radlet"), create_parent("kilnback")];
    assert!(progress.leave_at_nursery(&content, 0) && progress.leave_at_nursery(&content, 0));
    for _ in 0..500 {
        progress.count_step(&content, &mut random);
    }
    assert_eq!(progress.nursery.egg, None, "these two share no group");

    assert!(progress.collect_from_nursery(Some(1)) && progress.leave_at_nursery(&content, 0));
    for _ in 0..151 {
        progress.count_step(&content, &mut random);
    }
    assert!(progress.collect_from_nursery(None));
    let egg = &progress.party[1];
    assert!(
        &**egg.species.name() == "cindillo"
            && egg.ivs.0.iter().filter(|&&iv| iv == 31).count() >= 4
            && !egg.can_fight()
    );
    assert_eq!((0..).take_while(|_| progress.count_step(&content, &mut random).is_none()).count(), 299);

    let mut player = TestPlayer::on_field(&content, |start| *start = progress);
    player.walk("U");
    player.run_until_idle();
    assert_eq!(player.get_top_screen(), "field", "this pack offers no nicknames");
    assert!(player.has_message("Cindillo hatched") && player.get_progress().party[1].can_fight());
}

#[test]
fn the_last_creature_that_can_fight_cannot_be_deposited_or_left() {
    let content = compile_test_pack(&[]);
    let mut progress = create_progress(&content);
    progress.party[1].hp = 0;
    let (leader, first_box) = (CreatureLocation::Party(0), CreatureLocation::Storage(0, 0));
    assert!(!progress.move_creature(&content, leader, first_box) && !progress.leave_at_nursery(&content, 0));
    assert!(
        progress.move_creature(&content, CreatureLocation::Party(1), first_box) && progress.storage[0][0].can_fight()
    );
    progress.storage[0][0].egg = Some(9);
    let before = progress.clone();
    assert!(!progress.move_creature(&content, first_box, leader) && progress == before, "nor swapped for an egg");
}

#[test]
fn a_withdrawn_creature_is_healed_and_the_others_are_unchanged() {
    let content = compile_test_pack(&[]);
    let mut progress = create_progress(&content);
    let healthy = progress.party[0].clone();
    let damaged = Creature { hp: 1, ..healthy.clone() };
    let unknown_species = Creature { species: SpeciesRef::new("gone"), hp: 321, ..healthy.clone() };
    progress.storage = vec![vec![damaged, unknown_species.clone()]];
    let free_slot = progress.find_free_party_slot().unwrap();
    assert!(progress.move_creature(&content, CreatureLocation::Storage(0, 0), free_slot));
    assert_eq!(progress.get_creature(free_slot), Some(&healthy));
    assert_eq!(progress.storage, vec![vec![unknown_species]]);
}

#[test]
fn creatures_that_overflow_the_party_or_a_box_go_to_the_next_box_with_room() {
    let content = compile_test_pack(&[]);
    let mut progress = create_progress(&content);
    let member = progress.party[0].clone();
    progress.party = vec![member.clone(); MAX_PARTY + 1];
    progress.storage = vec![vec![member.clone(); BOX_SIZE + 2]];
    progress.link(&content);
    assert_eq!(progress.add_creature(member), CreatureLocation::Storage(1, 3));
    assert_eq!((progress.party.len(), progress.storage[0].len()), (MAX_PARTY, BOX_SIZE));
}

#[test]
fn a_creature_is_moved_to_another_box_or_swapped_into_the_party() {
    let content = compile_test_pack(&[]);
    let stored =
        ["radlet", "flitkite"].map(|name| create_creature(&content, &format!(r#"(species: "{name}", level: 5)"#)));
    let mut player = TestPlayer::on_field(&content, |progress| progress.storage = vec![stored.into()]);
    player.game.open(Route::Storage);
    for entry in ["Radlet", "Move", "Next box"] {
        player.choose_entry(entry);
    }
    // From the arrow under the party to a free slot of the box.
    player.tap(Button::Right);
    player.tap(Button::Confirm);
    for entry in ["Previous box", "Flitkite", "Move", "Cindillo"] {
        player.choose_entry(entry);
    }
    let Progress { party, storage, .. } = player.get_progress();
    let groups = [party].into_iter().chain(storage);
    let names: Vec<Vec<&str>> =
        groups.map(|group| group.iter().map(|member| member.get_name(&content)).collect()).collect();
    assert_eq!(names, [&["Flitkite", "Puddlin"][..], &["Cindillo"], &["Radlet"]]);
}

#[test]
fn items_are_consumed_only_when_effective_and_swap_when_given() {
    let content = compile_test_pack(&[]);
    let (mut progress, mut random) = (create_progress(&content), SeededRandom::new(1));
    let tonic: ItemRef = content.get_reference(content.find_id("tonic").unwrap());
    progress.add_item(&tonic, 2);
    assert_eq!(progress.use_item(&content, &tonic, 0, &mut random), None);
    progress.party[0].hp = 1;
    assert_eq!(
        (progress.use_item(&content, &tonic, 0, &mut random), progress.party[0].hp),
        (Some(ItemUseResult::Restored), 21)
    );
    assert!(progress.set_held_item(0, Some(&tonic)) && !progress.set_held_item(1, Some(&tonic)));
    assert_eq!(progress.bag, [(ItemRef::new("oat_cake"), 1)].into());
}

#[test]
fn a_shop_sells_what_can_be_paid_for_and_buys_at_half_but_never_a_key_item() {
    let mut player =
        TestPlayer::on_field(&compile_test_pack(&[]), |progress| progress.add_item(&ItemRef::new("sickle"), 1));
    player.interact();
    ["Shop", "Buy", "Sun Shard", "Tonic"].into_iter().for_each(|label| player.choose_entry(label));
    assert!(player.has_message("not have enough money"));
    [Button::Down, Button::Confirm].into_iter().for_each(|button| player.tap(button));
    player.choose_entry("Yes");
    player.tap(Button::Cancel);
    assert_eq!((player.observe().money, player.get_progress().count_item(&ItemRef::new("tonic"))), (0, 5));
    ["Sell", "Tonic"].into_iter().for_each(|label| player.choose_entry(label));
    [Button::Up, Button::Confirm].into_iter().for_each(|button| player.tap(button));
    player.choose_entry("Yes");
    [Button::Left, Button::Confirm].into_iter().for_each(|button| player.tap(button));
    player.run_until_idle();
    assert!(player.has_message("no use for that"));
    assert_eq!((player.observe().money, player.get_progress().bag.values().sum::<u16>()), (100, 4));
}
