//! Monkey testing: presses random buttons from many starting states, to find a panic or a screen that cannot be left.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    content::{
        Content, ItemId, MapId, SpeciesId,
        model::{CreatureSpec, MAX_LEVEL, MAX_PARTY},
    },
    engine::{
        Button, Colour, Controls, Direction, Image, Painter, Point, RandomSource, Rect, SCREEN, SeededRandom, Style,
    },
    rules::{Creature, Position, Progress},
    runtime::{game::Game, session::Session},
    screens::{BagMode, PartyMode, Route, SlotMode},
};

/// The length of each run.
const RUN_TICKS: u64 = 10_000;
/// A run is stuck if this many further ticks do not return to the field or the title screen.
const ESCAPE_TICKS: u32 = 200_000;
/// The buttons to pick from. Duplicates weight the choice toward those that advance the game.
const BUTTONS: [Button; 14] = {
    use Button::*;
    [Up, Down, Left, Right, Up, Down, Left, Right, Confirm, Confirm, Confirm, Cancel, Menu, Heal]
};

/// The results of a monkey test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct MonkeyReport {
    pub ticks: u64,
    pub starts: u64,
    /// For each screen, the number of sampled ticks at which it was on top.
    pub screens: BTreeMap<&'static str, u64>,
    /// The index of each run that ended stuck, with its screen stack.
    pub stuck: Vec<(u64, Vec<&'static str>)>,
}

/// A painter that draws nothing, so that drawing code runs at almost no cost.
pub struct NullPainter;

impl Painter for NullPainter {
    fn fill(&mut self, _area: Rect, _colour: Colour) {}
    fn image(&mut self, _image: &Image, _from: Rect, _to: Rect, _style: Style) {}
}

/// Plays `ticks` ticks of random input in total, in runs that start on each map in turn, often with a random screen
/// open.
pub fn run_monkey_test(content: &Arc<Content>, seed: u64, ticks: u64) -> MonkeyReport {
    let play_indexed_run = |run_index: u64| {
        play_run(
            content,
            SeededRandom::from_seed_and_index(seed, run_index),
            run_index,
            RUN_TICKS.min(ticks - run_index * RUN_TICKS),
        )
    };
    (0..ticks.div_ceil(RUN_TICKS)).into_par_iter().map(play_indexed_run).reduce(
        MonkeyReport::default,
        |mut total, report| {
            total.ticks += report.ticks;
            total.starts += report.starts;
            for (name, count) in report.screens {
                *total.screens.entry(name).or_default() += count;
            }
            total.stuck.extend(report.stuck);
            total
        },
    )
}

fn play_run(content: &Arc<Content>, mut random: SeededRandom, run_index: u64, ticks: u64) -> MonkeyReport {
    let mut session = Session::in_memory(create_random_game(content, run_index, &mut random));
    let mut report = MonkeyReport { ticks, starts: 1, ..MonkeyReport::default() };
    let mut controls = Controls::default();
    for tick in 0..ticks {
        randomize_controls(&mut controls, &mut random);
        session.tick(controls.clone());
        if tick % 3 == 0 {
            session.game.draw(&mut NullPainter);
            if let Some(top) = session.game.observe().screens.pop() {
                *report.screens.entry(top).or_default() += 1;
            }
        }
    }
    let has_escaped = |_: u32| {
        randomize_controls(&mut controls, &mut random);
        session.tick(controls.clone());
        let view = session.game.observe();
        view.screens.len() == 1 && !view.reading.busy
    };
    if !(0..ESCAPE_TICKS).any(has_escaped) {
        report.stuck.push((run_index, session.game.observe().screens));
    }
    report
}

/// Applies one tick's random change to `controls`. Most ticks leave the held buttons unchanged.
pub fn randomize_controls(controls: &mut Controls, random: &mut SeededRandom) {
    *controls = Controls { held: controls.held, pointer: controls.pointer, ..Controls::default() };
    match random.roll("fidget", 100) {
        0..14 => controls.held = random.pick_element("button", &BUTTONS).copied().into_iter().collect(),
        14..20 => controls.held = Default::default(),
        20 => controls.held = controls.held.with(Button::Run),
        21 | 22 => {
            controls.pointer =
                Some(Point::new(random.roll("x", SCREEN.w as u32) as i32, random.roll("y", SCREEN.h as u32) as i32));
            controls.held = Button::Click.into();
        }
        23 => {
            controls.typed = random
                .pick_element("text", &["a", "Zé", "{name}", "犬\n"])
                .map_or_else(String::new, |&text| text.into());
        }
        24 => controls.key = random.pick_element("key", &["K", "Enter"]).map(|&key| key.into()),
        _ => {}
    }
}

/// Creates a game on the title screen, or at a random position on the map that `run_index` selects, with random
/// creatures and items and possibly an open screen.
fn create_random_game(content: &Arc<Content>, run_index: u64, random: &mut SeededRandom) -> Game {
    let mut game = Game::new(content.clone(), random.roll("seed", u32::MAX).into());
    let maps: &[MapId] = content.ids();
    let Some(&map) = maps.get(run_index as usize % (maps.len() + 1)) else { return game };
    let mut progress = Progress::new(content, random);
    let position = Point::new(
        random.roll("x", content[map].size.x as u32) as i32,
        random.roll("y", content[map].size.y as u32) as i32,
    );
    progress.move_to(Position { map: content.get_reference(map), at: position, facing: Direction::Down });
    progress.clock = random.roll("clock", 24 * 60);
    progress.add_money(random.roll("money", 5000));
    for _ in 0..random.roll("creatures", 2 * MAX_PARTY as u32) {
        let spec = CreatureSpec { level: random.roll_between("level", 1, MAX_LEVEL), ..CreatureSpec::default() };
        progress.add_creature(Creature {
            egg: random.roll_chance("egg", 10).then_some(20),
            ..Creature::new(content, &spec, random)
        });
    }
    for &item in content.ids().iter().filter(|_: &&ItemId| random.roll_chance("item", 60)) {
        progress.add_item(&content.get_reference(item), 3);
    }
    game.load(progress);
    let stock = content.ids().iter().map(|&item: &ItemId| content.get_reference(item)).collect();
    let target_species =
        random.pick_element("species", content.ids()).map(|&species: &SpeciesId| content.get_reference(species));
    let routes = [
        Route::Party(PartyMode::Browse),
        Route::Bag(BagMode::Browse),
        Route::Shop(stock),
        Route::Storage,
        Route::Nursery,
        Route::Index,
        Route::TownMap,
        Route::Card,
        Route::Options,
        Route::Slots(SlotMode::Save),
        Route::Naming { location: None, ask_first: false },
        Route::Evolution { slot: 0, target_species },
        Route::Arcade,
        Route::Credits,
    ];
    if let Some(route) = random.pick_element("screen", &routes).filter(|_| random.roll_chance("opens", 60)) {
        game.open(route.clone());
    }
    game
}
