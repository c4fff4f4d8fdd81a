//! Tests of the guarantees that an embedding host relies on.

use std::{sync::Arc, thread};

use pokemon_lib::{
    Game, Keyboard, Observation, Session,
    content::Content,
    engine::{Button, Buttons, Canvas, Pacer, RandomSource, SeededRandom},
};

use crate::support::{compile_test_pack, create_progress, load_classic_pack};

/// A session driven by random button presses.
#[derive(Clone)]
struct RandomPlayer(Session, SeededRandom);

impl RandomPlayer {
    fn new((content, seed): (Arc<Content>, u64)) -> Self {
        let mut game = Game::new(content.clone(), seed);
        game.load(create_progress(&content));
        Self(Session::in_memory(game), SeededRandom::new(seed))
    }

    fn play_turn(&mut self) -> (Observation, Canvas) {
        for _ in 0..8 {
            let button = Button::KEYED[self.1.roll("button", 5) as usize];
            self.0.hold(button, 12);
            self.0.wait(1);
        }
        (self.0.game.observe(), self.0.screenshot())
    }
}

#[test]
fn interleaved_and_concurrent_games_match_isolated_runs() {
    const TURN_COUNT: usize = 25;
    let shared_content = Content::compile(&load_classic_pack());
    let players =
        [(shared_content.clone(), 1), (shared_content, 2), (compile_test_pack(&[]), 3)].map(RandomPlayer::new);
    let play_game = |mut player: RandomPlayer| (0..TURN_COUNT).map(|_| player.play_turn()).collect::<Vec<_>>();
    let isolated_results = players.clone().map(play_game);
    assert!(
        isolated_results[0] != isolated_results[1]
            && isolated_results.iter().all(|game| game[0] != game[TURN_COUNT - 1])
    );

    let mut interleaved = players.clone();
    for turn in 0..TURN_COUNT {
        for (player, expected) in interleaved.iter_mut().zip(&isolated_results) {
            assert!(player.play_turn() == expected[turn], "turn {turn} differs");
        }
    }
    let threaded_results =
        players.map(|player| thread::spawn(move || play_game(player))).map(|thread| thread.join().unwrap());
    assert!(threaded_results == isolated_results);
}

#[test]
fn a_button_bound_to_two_keys_is_held_until_both_are_released() {
    let (game, mut pacer, mut keyboard) = (Game::new(compile_test_pack(&[]), 1), Pacer::default(), Keyboard::default());
    let held = [("Up", true), ("W", true), ("Up", false), ("W", false)].map(|(key, is_down)| {
        keyboard.set(&mut pacer, &game, key, is_down);
        pacer.next_controls().held
    });
    assert_eq!(held, [Button::Up.into(), Button::Up.into(), Button::Up.into(), Buttons::NONE]);
}
