//! The validator's text bounds match the screens: the longest text that it accepts is drawn in full.

use pokemon_lib::{
    Button, Content, Game, Session,
    content::{
        Code,
        model::{CreatureSpec, OpponentSpec},
        tag,
    },
    engine::{Bitmap, SeededRandom},
    rules::{CreatureLocation, Progress},
    screens::{BagMode, Route},
};

use crate::sample_pack::{SamplePack, load_sample};

/// A function that returns a screen's route, and the buttons to tap on that screen.
type ScreenSetup = (fn(&Content) -> Route, &'static [Button]);

const SUMMARY: ScreenSetup = (|_| Route::Summary(CreatureLocation::Party(0)), &[]);
const INDEX: ScreenSetup = (|_| Route::Index, &[]);
const BAG: ScreenSetup = (|_| Route::Bag(BagMode::Browse), &[]);
const MENU: ScreenSetup = (|_| Route::FieldMenu, &[]);
const CARD: ScreenSetup = (|_| Route::Card, &[]);
const OPENING: ScreenSetup = (|content| Route::Field { opening: Some(content.manifest().start.script.clone()) }, &[]);
const BATTLE: ScreenSetup = (create_battle_route, &[]);
const MOVES: ScreenSetup = (create_battle_route, &[Button::Confirm]);
const TITLE: ScreenSetup = (|_| Route::Title, &[]);
/// Walks east from the start, across the town's edge, to show the next map's banner.
const BANNER: ScreenSetup = (|_| Route::Field { opening: None }, &[Button::Right; 60]);

/// Uses level 100, whose label leaves the least width for the name.
fn create_battle_route(content: &Content) -> Route {
    let sprout = content.get_reference(content.find_id::<tag::Species>("sprout").expect("the species `sprout` exists"));
    Route::Battle(OpponentSpec::Wild(CreatureSpec::new(sprout, 100)))
}

fn render_screen(pack: &SamplePack, (route, buttons): ScreenSetup) -> Bitmap {
    let content = Content::compile(&pack.to_pack());
    let mut progress = Progress::new(&content, &mut SeededRandom::new(0));
    progress
        .add_item(&content.get_reference(content.find_id::<tag::Item>("tonic").expect("the item `tonic` exists")), 1);
    progress
        .beaten
        .insert(content.get_reference(content.find_id::<tag::Trainer>("rival").expect("the trainer `rival` exists")));
    let mut session = Session::in_memory(Game::new(content.clone(), 0));
    session.game.load(progress);
    session.game.open(route(&content));
    for _ in 0..20 {
        session.wait(100);
        if session.game.read().menu.is_empty() && session.game.observe().screens.contains(&"battle") {
            session.tap(Button::Confirm);
        }
    }
    buttons.iter().for_each(|&button| session.tap(button));
    session.screenshot().into_bitmap()
}

#[test]
fn the_longest_valid_text_is_drawn_in_full() {
    let welcome = r#"Tell("Welcome, {player}.")"#;
    let cases: [(&str, &str, &str, &[ScreenSetup]); 16] = [
        ("species/sprout.ron", "\"Sprout\"", "\"@\"", &[BATTLE]),
        ("species/pip.ron", "\"Pip\"", "\"@\"", &[INDEX, BATTLE]),
        ("species/pip.ron", "A seed with ideas.", "@", &[INDEX]),
        ("moves/tap.ron", "Tap", "@", &[MOVES, SUMMARY]),
        ("moves/tap.ron", "A light knock.", "@", &[SUMMARY]),
        ("abilities/hardy.ron", "Hardy", "@", &[SUMMARY, INDEX]),
        ("abilities/hardy.ron", "rules:", "description: \"@\", rules:", &[SUMMARY]),
        ("items/tonic.ron", "Tonic", "@", &[BAG]),
        ("items/tonic.ron", "price:", "description: \"@\", price:", &[BAG]),
        ("types/leaf.ron", "Leaf", "@", &[INDEX]),
        ("pack.ron", "Find the key.", "@", &[MENU]),
        ("pack.ron", "\"Fixture\"", "\"@\"", &[TITLE]),
        ("maps/route.ron", "\"Route\"", "\"@\"", &[BANNER]),
        ("pack.ron", "Rival", "@", &[CARD]),
        ("pack.ron", welcome, r#"SayAs("@", "Well?")"#, &[OPENING]),
        ("pack.ron", welcome, r#"Ask("Well?", [("@", [])])"#, &[OPENING]),
    ];
    let (filler, lengths) = ("a little bit of it ".repeat(60), Vec::from_iter(0..1000));
    let mut failures = Vec::new();
    for (path, old, new, setups) in cases {
        let create_pack = |length: usize, last_character: char| {
            load_sample().replace_text(path, old, &new.replace('@', &format!("{}{last_character}", &filler[..length])))
        };
        let max_length =
            lengths.partition_point(|&length| !create_pack(length, '0').list_codes().contains(&Code::TextOverflow)) - 1;
        for (index, &setup) in setups.iter().enumerate() {
            // Digits have equal widths, so the two screenshots differ only where the last character is drawn.
            let [short_pixel_count, long_pixel_count] = [1, max_length].map(|length| {
                let [left, right] =
                    ['0', '7'].map(|last_character| render_screen(&create_pack(length, last_character), setup));
                left.pixels().zip(right.pixels()).filter(|(left, right)| left != right).count()
            });
            if short_pixel_count == 0 || long_pixel_count != short_pixel_count {
                failures.push(format!("{path}, {old}, view {index}: {long_pixel_count} of {short_pixel_count} pixels"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
