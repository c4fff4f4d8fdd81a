//! Screens report the result of each action, and repeated button presses lose nothing.

use pokemon_lib::{
    content::{Content, ItemRef, MoveRef, SpeciesRef, model::Status},
    engine::{Bitmap, Button, graphics::image::encode_png},
    screens::{BagMode, PartyMode, Route},
};

use crate::{
    battle_screen::{start_battle, use_move},
    support::{TestPlayer, compile_test_pack, create_creature, format_map, load_test_pack},
};

const RADLET: &str = r#"Wild(species: "radlet", level: 5)"#;

#[test]
fn medicine_reports_each_effect() {
    for (effects, expected_message) in [
        ("Heal(5)", "Cindillo recovered 5 HP."),
        ("RestorePp(5)", "Cindillo's moves regained some PP."),
        ("Heal(2), CureAll", "Cindillo recovered 2 HP. Cindillo is no longer poisoned."),
    ] {
        let tonic = format!(r#"(name: "Tonic", pocket: Medicine, use: [{effects}])"#);
        let mut player = TestPlayer::on_field(&compile_test_pack(&[("items/tonic.ron", &tonic)]), |progress| {
            progress.add_item(&ItemRef::new("tonic"), 1);
            let target = &mut progress.party[0];
            target.hp = 1;
            target.status = Some(Status::Poison);
            target.moves[0].pp = 0;
        });
        player.game.open(Route::Bag(BagMode::Browse));
        ["Tonic", "Use", "Cindillo"].into_iter().for_each(|label| player.choose_entry(label));
        assert_eq!(player.get_text(), expected_message);
    }
}

#[test]
fn a_shop_gives_a_receipt() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.interact();
    ["Shop", "Buy", "Tonic"].into_iter().for_each(|label| player.choose_entry(label));
    [Button::Up, Button::Confirm].into_iter().for_each(|button| player.tap(button));
    player.run_until_idle();
    assert_eq!(player.get_text(), "Buy Tonic × 2 for 200¢?");
    player.choose_entry("Yes");
    assert_eq!(player.get_text(), "Bought Tonic × 2.");
    player.tap(Button::Down);
    assert!(!player.get_text().contains("Bought"));
}

#[test]
fn in_a_battle_the_bag_offers_only_what_works_there() {
    let mut player = start_battle(&[], RADLET, &[r#"(species: "cindillo", level: 20)"#], |_, progress| {
        ["sickle", "oat_cake", "paper_lantern"].into_iter().for_each(|item| progress.add_item(&ItemRef::new(item), 1));
    });
    player.choose_entry("Bag");
    let pockets = [(); 4].map(|()| {
        let listed = player.game.read().menu.join(", ");
        player.tap(Button::Right);
        listed
    });
    assert_eq!(pockets, ["Paper Lantern", "", "", ""]);
}

#[test]
fn repeating_one_button_neither_forgets_nor_skips_a_move() {
    for button in [Button::Confirm, Button::Cancel] {
        let content = compile_test_pack(&[]);
        let learner = create_creature(
            &content,
            r#"(species: "puddlin", level: 9, moves: ["nudge", "flare", "splash", "glare"])"#,
        );
        let mut player = TestPlayer::on_field(&content, |progress| progress.party = vec![learner.clone()]);
        let new_move: MoveRef = content.get_reference(content.find_id("curl").unwrap());
        player.game.open(Route::Learn { slot: 0, moves: vec![new_move] });
        (0..50).for_each(|_| player.tap(button));
        assert!(player.observe().screens.contains(&"learn"));
        assert_eq!(player.get_progress().party[0].moves, learner.moves);
    }
}

#[test]
fn a_beaten_trainer_speaks_after_the_experience_and_then_pays() {
    let files = [
        ("moves/nudge.ron", r#"(name: "Nudge", fixed_damage: Amount(999))"#),
        (
            "trainers/ned.ron",
            r#"(name: "Ned", sprite: "people/farmer", prize: 5, team: [(species: "radlet", level: 2)])"#,
        ),
    ];
    let mut player =
        start_battle(&files, r#"Trainer("ned")"#, &[r#"(species: "puddlin", level: 30, moves: ["nudge"])"#], |_, _| {});
    use_move(&mut player, "Nudge");
    player.run_until_idle();
    let order = ["experience", "You defeated", "got 5"]
        .map(|substring| player.messages.iter().position(|text| text.contains(substring)).unwrap());
    assert!(order.is_sorted(), "{:?}", player.messages);
}

/// Runs `script`, and returns whether an image is shown beside each of its messages.
fn detect_dialogue_images(script: &str) -> Vec<bool> {
    let village = format_map(&["@."], "", &format!("things: [Trigger(at: (1, 0), script: [{script}])]"));
    let manifest = include_str!("../pack/pack.ron").replace(r#"Beaten("ned")"#, r#"Flag("won")"#);
    let mut player =
        TestPlayer::on_field(&compile_test_pack(&[("maps/village.ron", &village), ("pack.ron", &manifest)]), |_| {});
    let sample_pixels =
        |player: &TestPlayer| [(192, 52), (376, 150)].map(|position| player.screenshot().bitmap()[position]);
    player.hold(Button::Right, 10);
    let mut samples = Vec::new();
    loop {
        player.run_until(|observed| {
            observed.screens.ends_with(&["dialogue"]) || observed.screens == ["field"] && !observed.reading.busy
        });
        if player.get_top_screen() == "field" {
            let baseline = sample_pixels(&player);
            return samples.into_iter().map(|observed| observed != baseline).collect();
        }
        samples.push(sample_pixels(&player));
        player.wait(100);
        player.tap(Button::Cancel);
    }
}

#[test]
fn a_received_item_creature_or_badge_shows_its_image_once() {
    assert_eq!(detect_dialogue_images(r#"Tell("A"), Give("tonic", 1), Tell("B")"#), [false, true, false]);
    let gift = detect_dialogue_images(r#"Show("radlet"), GiveCreature(species: "radlet", level: 5), Tell("A")"#);
    assert!(gift[0] && !gift[1..].contains(&true));
    let badge = r#"Tell("A"), Set("won"), Tell("B"), Tell("C")"#;
    assert_eq!(detect_dialogue_images(badge), [false, true, false]);
}

#[test]
fn the_player_is_visible_through_an_occluding_prop() {
    let village = format_map(&["...", ".@.", "..."], "", r#"things: [Prop(prop: "screen", at: (1, 2))]"#);
    let (mut pack, screen) = (load_test_pack(&[]), Bitmap::from_pixel(48, 64, [9, 9, 9, 255].into()));
    pack.add_file("art/props/screen.png", Ok(encode_png(&screen).unwrap().into()));
    for (path, text) in [("props/screen.ron", r##"(footprint: ["#"])"##), ("maps/village.ron", &village)] {
        pack.add_file(path, Ok(text.as_bytes().into()));
    }
    let screenshot = TestPlayer::on_field(&Content::compile(&pack), |_| {}).screenshot().into_bitmap();
    assert_eq!(screenshot[(192, 114)].0, [9, 9, 9, 255], "the prop covers their feet");
    assert_ne!(screenshot[(192, 100)].0, [9, 9, 9, 255]);
}

#[test]
fn a_terrain_that_glows_is_as_bright_at_midnight_as_at_noon() {
    for glows in [false, true] {
        let (grass, village) = (format!("(glows: {glows})"), format_map(&["@..."], "", ""));
        let content = compile_test_pack(&[("terrains/grass.ron", &grass), ("maps/village.ron", &village)]);
        let [midnight, noon] = [0, 12 * 60].map(|clock| {
            TestPlayer::on_field(&content, |progress| progress.clock = clock).screenshot().bitmap()[(230, 108)]
        });
        assert_eq!(midnight == noon, glows);
    }
}

#[test]
fn a_creature_of_a_missing_species_shows_no_placeholder_stats() {
    let mut player =
        TestPlayer::on_field(&compile_test_pack(&[]), |progress| progress.party[1].species = SpeciesRef::new("gone"));
    player.game.open(Route::Party(PartyMode::Browse));
    assert_eq!(player.game.read().menu[1], "???");
}

#[test]
fn the_field_menu_opens_at_the_page_that_was_used_last() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    player.tap(Button::Menu);
    player.choose_entry("Options");
    player.tap(Button::Cancel);
    player.choose_entry("Resume");
    player.tap(Button::Menu);
    let reading = player.game.read();
    assert_eq!(reading.menu[reading.cursor.unwrap()], "Options");
}
