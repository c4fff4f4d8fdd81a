//! The arcade minigame.

use std::collections::BTreeMap;

use pokemon_lib::{content::Content, engine::Button, screens::arcade::Flight};

use crate::support::{TestPlayer, load_classic_pack};

/// Searches breadth-first for an input sequence, with at most six flaps a second, that reaches `score`.
fn can_reach_score(seed: u64, score: u32) -> bool {
    let mut flights = vec![(Flight::new(seed), 0)];
    while flights.first().is_some_and(|(flight, _)| flight.score() < score) {
        let mut next = BTreeMap::new();
        for (flight, cooldown) in flights {
            for flap in [false, true].into_iter().filter(|&flap| !flap || cooldown == 0) {
                let mut flight = flight.clone();
                if flight.tick(flap) {
                    next.entry((flight.get_flyer_position().y / 6, flight.speed() / 256))
                        .or_insert((flight, if flap { 10 } else { (cooldown - 1).max(0) }));
                }
            }
        }
        flights = next.into_values().collect();
    }
    !flights.is_empty()
}

#[test]
fn every_gap_is_passable_even_at_the_minimum_size() {
    assert!((0..6).all(|seed| can_reach_score(seed, 40)));
}

#[test]
fn a_flyer_with_no_input_falls_and_scores_nothing() {
    let mut flight = Flight::new(0);
    assert!((20..80).contains(&(0..).take_while(|_| flight.tick(false)).count()));
    assert_eq!(flight.score(), 0);
}

#[test]
fn the_arcade_counts_down_keeps_the_best_score_and_gives_its_prize_once() {
    let mut player =
        TestPlayer::on_field(&Content::compile(&load_classic_pack()), |progress| progress.arcade_best = 12);
    player.walk("RUUUU");
    for _ in 0..2 {
        player.tap(Button::Confirm);
        player.wait(40);
        assert_eq!(player.get_top_screen(), "arcade");
        player.tap(Button::Confirm);
        let countdown = [(); 3].map(|()| {
            player.wait(38);
            player.get_text()
        });
        assert_eq!(countdown, ["3", "2", "1"]);
        player.wait(200);
        assert!(player.get_text().starts_with("Score 0. Best: 12"));
        player.tap(Button::Cancel);
        player.run_until_idle();
        assert_eq!(player.observe().party.len(), 2);
    }
    assert_eq!(player.game.save_file().unwrap().progress.arcade_best, 12);
}

#[test]
fn the_arcade_imports_only_the_engine() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/screens/arcade")).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(
            source.split("crate::").skip(1).all(|path| path.starts_with("engine")) && !source.contains("super::super")
        );
    }
}
