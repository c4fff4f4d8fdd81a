//! Benchmarks of the library's frame time (one tick, and one draw to a null painter), loading, seeking and simulation.

use std::{hint::black_box, sync::Arc};

use divan::Bencher;
use pokemon_lib::{
    Game, Timeline,
    analysis::{
        bot::monkey::{NullPainter, randomize_controls},
        simulation::{SimulationMonitor, Simulator},
    },
    content::{Content, MapId, Pack, model::*, tag},
    engine::{Button, Buttons, Controls, Direction, Painter, Point, RandomSource, Rect, SeededRandom},
    replay::Start,
    rules::{Creature, CreatureLocation, Position, Progress},
    save::MemorySaves,
    screens::{BagMode, PartyMode, Route},
};

fn main() {
    divan::main();
}

fn load_built_in_pack(name: &str) -> Pack {
    Pack::from_files(pokemon_content::pack(name).expect("`name` is a built-in pack"))
}

/// Returns a game at night in the centre of `map`, with a full party, box, bag and index.
fn create_game_on_map(content: &Arc<Content>, map: MapId) -> Game {
    let (mut game, mut random) = (Game::new(content.clone(), 1), SeededRandom::new(1));
    let mut progress = Progress { clock: 0, ..Progress::new(content, &mut random) };
    progress.move_to(Position {
        map: content.get_reference(map),
        at: content[map].bounds().centre(),
        facing: Direction::Down,
    });
    for &species in content.ids::<tag::Species>() {
        progress.add_creature(Creature::new(
            content,
            &CreatureSpec::new(content.get_reference(species), 50),
            &mut random,
        ));
    }
    content.ids::<tag::Item>().iter().for_each(|&item| progress.add_item(&content.get_reference(item), 5));
    game.load(progress);
    game
}

fn run_frame(game: &mut Game, held: Buttons) {
    black_box(game.tick(held));
    game.draw(black_box(&mut NullPainter as &mut dyn Painter));
}

/// The classic town and its NPCs, tiled to fill a square of `side_length` tiles, with the player walking up and down.
#[divan::bench(args = [36, 1024], sample_count = 2000)]
fn field_frame(bencher: Bencher, side_length: i32) {
    let mut pack = load_built_in_pack("classic");
    let town = pack.get_mut::<tag::Map>("town").expect("the classic pack has the map `town`");
    let (original_size, objects) =
        (std::mem::replace(&mut town.size, Point::new(side_length, side_length)), std::mem::take(&mut town.things));
    town.encounters.clear();
    for layer in &mut town.layers {
        fn repeat_items<T: Clone, C: FromIterator<T>>(items: impl Iterator<Item = T> + Clone, count: i32) -> C {
            items.cycle().take(count as usize).collect()
        }
        match layer {
            Layer::Terrain(layer) => {
                layer.rows = repeat_items(
                    layer.rows.iter().map(|row| repeat_items::<_, String>(row.chars(), side_length).into()),
                    side_length,
                );
            }
            Layer::Tiles(layer) => {
                let widen_row = |row: &TileRow| {
                    TileRow(repeat_items(
                        row.0.iter().copied().chain(std::iter::repeat(None)).take(original_size.x as usize),
                        side_length,
                    ))
                };
                layer.rows.resize(original_size.y as usize, TileRow::default());
                layer.rows = repeat_items(layer.rows.iter().map(widen_row), side_length);
            }
        }
    }
    for copy in Rect::new(0, 0, side_length / original_size.x, side_length / original_size.y).points() {
        town.things.extend(objects.iter().cloned().map(|mut object| {
            *object.position_mut() = object.position() + Point::new(copy.x * original_size.x, copy.y * original_size.y);
            if let MapObject::Person(npc) = &mut object {
                npc.id = format!("{}_{}_{}", npc.id, copy.x, copy.y).into();
            }
            object
        }));
    }
    let content = Content::compile(&pack);
    let mut game = create_game_on_map(&content, content.ids()[0]);
    let mut progress = game.context().progress.clone();
    progress.position.at = Point::new(
        side_length / 2 / original_size.x * original_size.x + 17,
        side_length / 2 / original_size.y * original_size.y + 11,
    );
    game.load(progress);
    let mut buttons = [Button::Down, Button::Up].into_iter().flat_map(|button| [button; 60]).cycle();
    bencher.bench_local(|| run_frame(&mut game, buttons.next().into_iter().collect()));
}

fn list_outdoor_maps() -> Vec<String> {
    load_built_in_pack("adventure")
        .documents::<tag::Map>()
        .iter()
        .filter(|(_, map)| !map.value.indoors)
        .map(|(name, _)| name.to_string())
        .collect()
}

#[divan::bench(args = list_outdoor_maps(), sample_count = 500)]
fn outdoor_frame(bencher: Bencher, map: &str) {
    let content = Content::compile(&load_built_in_pack("adventure"));
    let mut game = create_game_on_map(&content, content.find_id(map).expect("`map` is in the adventure pack"));
    bencher.bench_local(|| run_frame(&mut game, Buttons::NONE));
}

#[divan::bench(args = ["battle", "party", "summary", "bag", "storage", "index", "town_map", "evolution", "menu", "dialogue"], sample_count = 200)]
fn screen_frame(bencher: Bencher, name: &str) {
    let content = Content::compile(&load_built_in_pack("adventure"));
    let (mut game, other_species) = (
        create_game_on_map(&content, content.manifest().start.place.0.id()),
        content.get_reference(content.ids::<tag::Species>()[1]),
    );
    game.open(match name {
        "battle" => Route::Battle(OpponentSpec::Wild(CreatureSpec::new(other_species, 50))),
        "party" => Route::Party(PartyMode::Browse),
        "summary" => Route::Summary(CreatureLocation::Party(0)),
        "bag" => Route::Bag(BagMode::Browse),
        "storage" => Route::Storage,
        "index" => Route::Index,
        "town_map" => Route::TownMap,
        "evolution" => Route::Evolution { slot: 0, target_species: Some(other_species) },
        "menu" => Route::FieldMenu,
        _ => create_full_page_route(),
    });
    (0..if name == "evolution" { 20 } else { 300 }).for_each(|_| run_frame(&mut game, Buttons::NONE));
    bencher.bench_local(|| run_frame(&mut game, Buttons::NONE));
}

/// The slowest frame: a full page of text in a map's corner, where most visible tiles are outside the map.
#[divan::bench(sample_count = 500)]
fn corner_frame(bencher: Bencher) {
    let content = Content::compile(&load_built_in_pack("classic"));
    let mut game = create_game_on_map(&content, content.ids()[0]);
    let mut progress = game.context().progress.clone();
    progress.position.at = Point::ZERO;
    game.load(progress);
    game.open(create_full_page_route());
    (0..300).for_each(|_| run_frame(&mut game, Buttons::NONE));
    bencher.bench_local(|| run_frame(&mut game, Buttons::NONE));
}

fn create_full_page_route() -> Route {
    Route::say("A page that is as full as a page can be, from edge to edge. ".repeat(3))
}

#[divan::bench]
fn clone_game(bencher: Bencher) {
    let content = Content::compile(&load_built_in_pack("adventure"));
    let game = create_game_on_map(&content, content.manifest().start.place.0.id());
    bencher.bench_local(|| game.clone());
}

#[divan::bench(args = ["classic", "adventure"], sample_count = 20)]
fn load_game(name: &str) -> Game {
    Game::new(Content::compile(&load_built_in_pack(name)), 1)
}

/// A seek to a random tick in ten minutes of play. The figure of interest is the slowest sample.
#[divan::bench(sample_count = 2000, sample_size = 1)]
fn seek_timeline(bencher: Bencher) {
    let content = Content::compile(&load_built_in_pack("adventure"));
    let encounter_map = content.ids().iter().copied().find(|&map: &MapId| !content[map].encounters.is_empty());
    let progress =
        Some(create_game_on_map(&content, encounter_map.expect("a map has wild creatures")).context().progress.clone());
    let mut timeline = Timeline::new(content, Start { progress, ..Start::default() });
    let (mut controls, mut random, mut saves) = (Controls::default(), SeededRandom::new(1), MemorySaves::default());
    for _ in 0..36_000 {
        randomize_controls(&mut controls, &mut random);
        timeline.tick(controls.clone(), &mut saves);
    }
    bencher.bench_local(|| timeline.seek(random.roll("tick", 36_000).into()));
}

/// The simulation that the editor's species page runs after each edit: one species against 47 others, 200 battles each.
/// Each sample uses the next species.
#[divan::bench(sample_count = 96, sample_size = 1)]
fn simulate_matchups(bencher: Bencher) {
    let content = Content::compile(&load_built_in_pack("adventure"));
    let (simulator, all_species) =
        (Simulator { content: &content, seed: 0, monitor: &SimulationMonitor::default() }, content.ids());
    let mut species_cycle = all_species.iter().copied().cycle();
    bencher.bench_local(|| {
        let species = species_cycle.next().expect("the pack has species");
        let opponents = Vec::from_iter(all_species.iter().copied().filter(|&other| other != species).cycle().take(47));
        simulator.simulate_matchups(species, &opponents, 30, AiSkill::Greedy, 200)
    });
}
