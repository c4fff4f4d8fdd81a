//! The bot, on packs built for each test.

use std::sync::Arc;

use pokemon_lib::{
    Replay,
    analysis::{
        bot::{Bot, Choices, PlaytestRun, Unplayable},
        proof::{Verdict, prove},
    },
    content::{Content, tag},
};

use crate::{
    pack_builder::{
        TestPackBuilder, format_conditional_npc, format_door, format_ending, format_npc, format_pickup, format_trigger,
    },
    random_packs,
};

fn run_bot(content: &Arc<Content>, choices: &Choices) -> PlaytestRun {
    Bot::new(content.clone()).map(|bot| bot.play(0, choices)).unwrap_or_default()
}

#[test]
fn the_bot_gets_the_key_before_it_jumps_the_ledge() {
    let content = TestPackBuilder::from_town(
        &["G..S>.DE"],
        &[format_npc('G', r#"Give("key", 1)"#), format_door('D', "key"), format_ending()].concat(),
    );
    assert!(run_bot(&content.build_content(), &Choices::default()).finished);
}

#[test]
fn it_walks_around_a_wall_to_get_the_key_before_it_crosses_a_one_way_edge() {
    let things = [format_npc('G', r#"Give("key", 1)"#), format_door('D', "key"), format_ending()].concat();
    let passability = "passability: {(1, 0): (no_entry: [Left], no_exit: [Left]), (3, 0): (no_exit: [Left])}";
    let sketch = TestPackBuilder::default().with_map("town", &["GS...DE", "...####"], &things, passability);
    assert!(run_bot(&sketch.build_content(), &Choices::default()).finished);
}

#[test]
fn the_bot_trains_and_heals_until_it_beats_a_boss_and_reports_the_tries() {
    let boss = format_npc('B', r#"Battle(foe: Trainer("giant"), win: [End])"#);
    let rows = ["H.S..B", "#\"\"\"\"#"];
    let run = run_bot(
        &TestPackBuilder::from_town(&rows, &(boss + &format_npc('H', "Heal, WakeHere")))
            .with_trainer("giant", 16)
            .build_content(),
        &Choices::default(),
    );
    let [fight] = &run.bosses[..] else { panic!("{:?}", run.bosses) };
    assert_eq!(run.failure.as_ref().map(|failure| &failure.reason), None);
    assert!(run.training_battles > 0 && run.blackouts > 0, "{fight:?}");
    assert_eq!((&*fight.trainer, fight.boss_level, &fight.party_levels[..], fight.won), ("giant", 16, &[8][..], true));
    assert!(fight.tries > 3, "expected three defeats before training: {fight:?}");
}

#[test]
fn never_trains_retries_without_training_battles() {
    let boss = format_npc('B', r#"Battle(foe: Trainer("giant"), win: [End])"#);
    let content = TestPackBuilder::from_town(&["S..B", "#\"\"#"], &boss).with_trainer("giant", 60).build_content();
    let run = run_bot(&content, &Choices { never_trains: true, ..Choices::default() });
    assert!(!run.finished && run.bosses[0].tries > 10);
    assert_eq!((run.battles, run.training_battles), (run.bosses[0].tries, 0));
}

#[test]
fn unhurried_reads_two_hundred_words_a_minute() {
    let run = |page_count: usize| {
        let speech = (0..page_count).map(|page| format!(r#"Tell("{page} 2 3 4 5 6 7 8 9 10"),"#)).collect::<String>();
        let content = TestPackBuilder::from_town(&["S.G"], &format_npc('G', &(speech + "End"))).build_content();
        run_bot(&content, &Choices { unhurried: true, ..Choices::default() })
    };
    let (short, long) = (run(1), run(21));
    assert_eq!((long.words - short.words, long.steps), (200, 1));
    // A minute, and a quarter of a second to turn each page.
    assert_eq!(long.ticks - short.ticks, 3600 + 20 * 15);
}

#[test]
fn the_bot_takes_the_requested_starter() {
    let gift =
        |species: &str| format!(r#"("{species}", [GiveCreature(species: "{species}", level: 5), Set("chosen")]),"#);
    let giver = format_conditional_npc(
        'G',
        r#"Not(Flag("chosen"))"#,
        &format!(r#"Ask("Which?", [{}{}])"#, gift("daubit"), gift("snorkit")),
    );
    let content =
        TestPackBuilder::from_town(&["S.G.E"], &(giver + &format_ending())).without_creature().build_content();
    assert_eq!(Bot::new(content.clone()).unwrap().starters().len(), 2);
    for species in ["daubit", "snorkit"] {
        let run =
            run_bot(&content, &Choices { starter: content.find_id::<tag::Species>(species), ..Choices::default() });
        assert_eq!((run.finished, run.starter.as_deref()), (true, Some(species)));
    }
}

#[test]
fn a_failed_run_has_a_replay_that_ends_on_its_screenshot() {
    let trap = format_trigger(
        'T',
        r#"Not(Flag("asked"))"#,
        r#"Set("asked"), Ask("Jump?", [("No", []), ("Yes", [Warp("town", "1")])])"#,
    );
    let content =
        TestPackBuilder::from_town(&["KS.T.E#1"], &[format_pickup('K', "gem"), trap, format_ending()].concat())
            .build_content();
    assert!(run_bot(&content, &Choices::default()).finished);

    let failure = run_bot(&content, &Choices { answers: vec!["yes".into()], ..Choices::default() }).failure.unwrap();
    assert_eq!(failure.reason, "no route to the ending was found, at (7, 0) on `town`");
    let replay = Replay::parse(&failure.replay).unwrap();
    let mut game = replay.start.create_game(content.clone());
    for input in replay.inputs() {
        let _ = game.tick(input);
    }
    assert_eq!((replay.check_content(&content), replay.check_final_state(&game)), (None, None));
    assert!(game.screenshot() == failure.screenshot);
}

#[test]
fn a_pack_with_no_ending_cannot_be_played() {
    assert_eq!(Bot::new(TestPackBuilder::from_town(&["S"], "").build_content()).err(), Some(Unplayable::NoEnding));
}

/// This also checks the proof's model of the field against the game itself.
#[test]
fn the_bot_finishes_random_packs_that_are_proved() {
    assert_bot_finishes_proved_worlds(random_packs::generate_pack);
}

#[test]
fn it_finishes_proved_random_worlds_with_blocked_sides() {
    assert_bot_finishes_proved_worlds(random_packs::generate_world_with_blocked_sides);
}

fn assert_bot_finishes_proved_worlds(generate_world: fn(u64) -> TestPackBuilder) {
    let packs = (0..400).map(|seed| (seed, generate_world(seed).build_content()));
    let proved: Vec<_> = packs.filter(|(_, content)| prove(content).verdict == Verdict::Proved).collect();
    let failure = |(seed, content): &(u64, _)| {
        Some((generate_world(*seed), run_bot(content, &Choices::default()).failure?.reason))
    };
    assert!(proved.len() > 50);
    let failures: Vec<_> = proved.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
