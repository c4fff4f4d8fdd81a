//! Rewinding, and recorded replays.

use std::sync::Arc;

use pokemon_lib::{
    Game, Input, Pack, Replay, Timeline,
    analysis::bot::monkey::randomize_controls,
    content::{
        Content, Ref,
        model::{CreatureSpec, OpponentSpec, Stat},
        tag,
    },
    engine::{Button, Buttons, Controls, RandomSource, SeededRandom, audio::Cue},
    replay::{ReplayWarning, Start},
    rules::Progress,
    save::{MemorySaves, Options, SaveFile, SaveStore, Slot, Slots},
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::support::{self, compile_test_pack, create_progress, format_map, load_classic_pack};

/// A timeline that receives random input, with the editable pack that it runs.
struct TimelineFixture {
    timeline: Timeline,
    saves: MemorySaves,
    pack: Pack,
    random: SeededRandom,
    controls: Controls,
}

/// An action that the editor may apply between two periods of play.
#[derive(Clone, Copy, Debug)]
enum EditorAction {
    Idle,
    EditPack,
    SetProgress,
    Load,
    StartBattle,
    Rewind(Index),
}

impl TimelineFixture {
    fn new(pack: Pack, seed: u64) -> Self {
        let start = Start { options: Options { real_clock: true, ..Options::default() }, ..Start::seeded(seed) };
        let (saves, controls) = Default::default();
        Self {
            timeline: Timeline::new(Content::compile(&pack), start),
            saves,
            pack,
            random: SeededRandom::new(seed),
            controls,
        }
    }

    fn tick(&mut self) {
        randomize_controls(&mut self.controls, &mut self.random);
        let time_of_day = Some((self.timeline.now() / 7 % 1440) as u16);
        self.timeline.tick(Input { controls: self.controls.clone(), time_of_day, replies: vec![] }, &mut self.saves);
    }

    fn run_ticks(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    fn apply_action(&mut self, action: EditorAction) {
        let content = self.timeline.content().clone();
        let level = self.random.roll_between("level", 2, 40);
        let wild = CreatureSpec::new(content.get_reference(content.ids()[0]), level);
        let party = vec![pokemon_lib::rules::Creature::new(&content, &wild, &mut self.random)];
        let progress = Progress { party: party.clone(), ..create_progress(&content) };
        match action {
            EditorAction::Idle => {}
            EditorAction::EditPack => {
                for &id in content.ids::<tag::Species>() {
                    self.pack.get_mut::<tag::Species>(content.get_reference(id).name()).unwrap().base[Stat::Hp] =
                        level * 5;
                }
                self.timeline.set_content(content.recompile(&self.pack));
            }
            EditorAction::SetProgress => {
                let (now, money) = (self.timeline.game().progress(), level.into());
                self.timeline.set_progress(Progress { party, money, bag: progress.bag, seen: progress.seen, ..now });
            }
            EditorAction::Load => self.timeline.load(progress, None),
            EditorAction::StartBattle => self.timeline.load(progress, Some(OpponentSpec::Wild(wild))),
            EditorAction::Rewind(to) => self.timeline.seek(to.index(self.timeline.now() as usize + 1) as u64),
        }
    }
}

fn generate_phases(edit_weight: u32) -> impl Strategy<Value = Vec<(EditorAction, u32)>> {
    let action = prop_oneof![
        2 => Just(EditorAction::Idle),
        edit_weight => Just(EditorAction::EditPack),
        2 => Just(EditorAction::SetProgress),
        1 => Just(EditorAction::Load),
        1 => Just(EditorAction::StartBattle),
        2 => any::<Index>().prop_map(EditorAction::Rewind),
    ];
    prop::collection::vec((action, prop_oneof![0..3_u32, 0..900_u32]), 1..10)
}

fn load_built_in_pack(is_classic: bool) -> Pack {
    if is_classic { load_classic_pack() } else { Pack::from_files(pokemon_content::pack("adventure").unwrap()) }
}

/// Plays the replay `text` to its end. Returns the timeline and the replay's warnings.
fn run_replay(text: &str, content: &Arc<Content>) -> (Timeline, Vec<ReplayWarning>) {
    let (replay, mut timeline) = (Replay::parse(text).unwrap(), Timeline::new(content.clone(), Start::default()));
    let initial_warning = replay.check_content(content);
    timeline.repeat(replay);
    while timeline.repeating().is_some() {
        timeline.tick(Button::Cancel, &mut PanickingStore);
    }
    let warnings = initial_warning.into_iter().chain(timeline.take_replay_warning()).collect();
    (timeline, warnings)
}

struct PanickingStore;

impl SaveStore for PanickingStore {
    fn slots(&self) -> Slots {
        panic!("the slots were read")
    }

    fn options(&self) -> Option<Options> {
        panic!("the options were read")
    }

    fn write(&mut self, _slot: Slot, _save: &Arc<SaveFile>) -> Result<(), String> {
        panic!("a save was written")
    }

    fn write_options(&mut self, _options: &Options) -> Result<(), String> {
        panic!("the options were written")
    }
}

#[track_caller]
fn assert_same_game(game: &Game, other: &Game) {
    let get_state = |game: &Game| {
        let cx = game.context();
        let music = game.music().map(|music| music.name.clone());
        (game.observe(), cx.progress.clone(), cx.random.clone(), cx.ticks, cx.options.clone(), cx.slots.clone(), music)
    };
    assert_eq!(get_state(game), get_state(other));
    assert!(game.screenshot() == other.screenshot(), "the pixels differ");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn seeking_any_tick_gives_the_state_and_pixels_of_playing_straight_there(
        is_classic: bool, seed: u64, phases in generate_phases(3), seek_targets in prop::collection::vec(any::<Index>(), 12),
    ) {
        let mut fixture = TimelineFixture::new(load_built_in_pack(is_classic), seed);
        let mut expected = Vec::new();
        let mut record_state = |timeline: &Timeline| {
            expected.truncate(timeline.now() as usize);
            expected.push(timeline.game().clone());
        };
        record_state(&fixture.timeline);
        for (action, ticks) in phases.into_iter().chain([(EditorAction::Idle, 1)]) {
            fixture.apply_action(action);
            fixture.timeline.take_control();
            record_state(&fixture.timeline);
            for _ in 0..ticks {
                fixture.tick();
                record_state(&fixture.timeline);
            }
        }
        prop_assert_eq!(fixture.timeline.span(), 0..=expected.len() as u64 - 1);
        for tick in seek_targets.iter().map(|index| index.index(expected.len())).chain([0, expected.len() - 1]) {
            fixture.timeline.seek(tick as u64);
            prop_assert_eq!(fixture.timeline.now(), tick as u64);
            assert_same_game(fixture.timeline.game(), &expected[tick]);
        }
    }

    #[test]
    fn a_replay_repeats_its_run_exactly_and_records_itself(is_classic: bool, seed: u64, phases in generate_phases(0)) {
        let mut fixture = TimelineFixture::new(load_built_in_pack(is_classic), seed);
        for (action, ticks) in phases {
            fixture.apply_action(action);
            fixture.run_ticks(ticks);
        }
        let text = fixture.timeline.replay().unwrap();
        let (replayed, warnings) = run_replay(&text, &Content::compile(&fixture.pack));
        prop_assert_eq!(warnings, []);
        assert_same_game(replayed.game(), fixture.timeline.game());
        prop_assert_eq!(replayed.replay().unwrap(), text);
    }

    #[test]
    fn a_replay_of_an_edited_run_is_exact_or_says_that_it_is_not(seed: u64, phases in generate_phases(6)) {
        let mut fixture = TimelineFixture::new(load_classic_pack(), seed);
        for (action, ticks) in phases {
            fixture.apply_action(action);
            fixture.run_ticks(ticks + 1);
        }
        let (replayed, warnings) = run_replay(&fixture.timeline.replay().unwrap(), &Content::compile(&fixture.pack));
        match warnings[..] {
            [] => prop_assert_eq!(&replayed.game().context().progress, &fixture.timeline.game().context().progress),
            [ReplayWarning::Diverged { first_edit_tick: Some(_) }] => prop_assert!(fixture.timeline.is_edited()),
            _ => prop_assert!(false, "{warnings:?}"),
        }
    }
}

fn start_timeline_on_field(content: &Arc<Content>) -> Timeline {
    Timeline::new(content.clone(), Start { progress: Some(create_progress(content)), ..Start::default() })
}

fn wait_ticks(timeline: &mut Timeline, saves: &mut MemorySaves, ticks: u32) -> Vec<Cue> {
    (0..ticks).flat_map(|_| timeline.tick(Buttons::NONE, saves)).collect()
}

#[test]
fn ten_minutes_are_seekable_and_the_replay_is_still_complete() {
    let mut fixture = TimelineFixture::new(load_classic_pack(), 3);
    fixture.run_ticks(40_000);
    assert!((3_500..=4_000).contains(fixture.timeline.span().start()), "{:?}", fixture.timeline.span());
    fixture.timeline.seek(0);
    assert_eq!(fixture.timeline.now(), *fixture.timeline.span().start());
    let (replayed, warnings) = run_replay(&fixture.timeline.replay().unwrap(), fixture.timeline.content());
    assert_eq!(warnings, []);
    assert_same_game(replayed.game(), fixture.timeline.game());
}

#[test]
fn past_ticks_keep_their_content_and_resuming_uses_the_newest() {
    let mut fixture = TimelineFixture::new(load_classic_pack(), 1);
    fixture.apply_action(EditorAction::Load);
    wait_ticks(&mut fixture.timeline, &mut fixture.saves, 100);
    let get_max_hp = |fixture: &TimelineFixture| fixture.timeline.game().observe().party[0].max_hp;
    let before = get_max_hp(&fixture);
    fixture.apply_action(EditorAction::EditPack);
    let after = get_max_hp(&fixture);
    assert_ne!(before, after);

    fixture.timeline.seek(50);
    assert_eq!((get_max_hp(&fixture), fixture.timeline.span()), (before, 0..=100));
    wait_ticks(&mut fixture.timeline, &mut fixture.saves, 1);
    assert_eq!((get_max_hp(&fixture), fixture.timeline.span()), (after, 0..=51));
}

#[test]
fn resuming_after_a_seek_repeats_no_sound_and_restores_the_music() {
    let content = Content::compile(&load_classic_pack());
    let (mut timeline, mut saves) = (start_timeline_on_field(&content), MemorySaves::default());
    wait_ticks(&mut timeline, &mut saves, 100);
    let get_music_name = |timeline: &Timeline| timeline.game().music().unwrap().name.clone();
    let field_music = get_music_name(&timeline);
    timeline.load(create_progress(&content), Some(OpponentSpec::Wild(CreatureSpec::new(Ref::new("daubit"), 5))));
    wait_ticks(&mut timeline, &mut saves, 400);
    assert_ne!(get_music_name(&timeline), field_music);
    timeline.seek(50);
    assert_eq!(get_music_name(&timeline), field_music);
    assert!(wait_ticks(&mut timeline, &mut saves, 10).is_empty());
}

#[test]
fn a_game_resumed_during_a_save_receives_the_store_reply() {
    let mut player = support::TestPlayer::on_map(&["@"], "", "");
    let (mut timeline, mut saves) = (start_timeline_on_field(player.game.content()), MemorySaves::default());
    player.tap(Button::Menu);
    let row = player.game.read().menu.iter().position(|entry| entry == "Save").unwrap();
    let presses = [Button::Menu].into_iter().chain([Button::Down].repeat(row)).chain([Button::Confirm; 2]);
    for button in presses {
        wait_ticks(&mut timeline, &mut saves, 20);
        timeline.tick(button, &mut saves);
    }
    assert_eq!(saves.slots().newest, Some(Slot::One));
    let request_tick = timeline.now();
    wait_ticks(&mut timeline, &mut saves, 200);
    let expected = timeline.game().clone();
    timeline.seek(request_tick);
    wait_ticks(&mut timeline, &mut saves, 200);
    assert_same_game(timeline.game(), &expected);
}

#[test]
fn a_replay_holds_only_the_save_that_it_loads() {
    let content = crate::saves::compile_without_opening();
    let mut saves = MemorySaves::default();
    for (slot, label) in
        [(Slot::Auto, "displaced"), (Slot::Auto, "autosave"), (Slot::One, "other"), (Slot::Two, "loaded")]
    {
        let flags = [format!("flag_of_{label}").into()].into();
        let progress = Progress { name: format!("Hero {label}"), flags, ..create_progress(&content) };
        saves.write(slot, &SaveFile::new("tests", progress).into()).unwrap();
    }
    let record = |steps: &str| {
        let mut timeline = Timeline::new(content.clone(), Start::seeded(1));
        let mut saves = saves.clone();
        for input in Replay::parse(steps).unwrap().inputs() {
            timeline.tick(input, &mut saves);
        }
        let text = timeline.replay().unwrap();
        let (replayed, warnings) = run_replay(&text, &content);
        assert_eq!(warnings, []);
        assert_same_game(replayed.game(), timeline.game());
        text
    };
    let new_game = record("wait 5\ntap up\ntap confirm\nwait 90\nhold up 200");
    assert!(new_game.contains(r#"{"Written":"Auto"}"#) && !new_game.contains("Hero"), "{new_game}");
    let browsed = record("wait 5\ntap confirm\nwait 5");
    assert!(browsed.contains("Hero other") && !browsed.contains("flag_of_"), "{browsed}");
    let continued = record("wait 5\ntap confirm\nwait 5\ntap confirm\nwait 90\nhold up 200");
    assert!(continued.contains("flag_of_loaded") && continued.matches("flag_of_").count() == 1, "{continued}");
}

#[test]
fn typed_names_and_mouse_input_are_replayed() {
    let objects = r#"things: [Trigger(at: (1, 0), script: [NameHero])]"#;
    let content = compile_test_pack(&[("maps/village.ron", &format_map(&["@."], "", objects))]);
    let (mut timeline, mut saves) = (start_timeline_on_field(&content), MemorySaves::default());
    let steps = "hold right 12\nwait 60\ntext \"Zoë #1\"\npoint 100 120\ntap menu\ntap confirm\nwait 9";
    for input in Replay::parse(steps).unwrap().inputs() {
        timeline.tick(input, &mut saves);
    }
    let text = timeline.replay().unwrap();
    assert!(text.contains("\npointer 100 120\ntext \"Zoë #1\"\n"), "{text}");
    assert_eq!(run_replay(&text, &content).0.game().context().progress.name, "Zoë #1");
}

#[test]
fn an_edit_to_one_creature_is_recorded_as_a_delta_and_replayed() {
    let content = compile_test_pack(&[]);
    let (mut timeline, mut saves) = (start_timeline_on_field(&content), MemorySaves::default());
    let mut progress = timeline.game().progress();
    progress.party[1].nickname = Some("Drip".into());
    timeline.set_progress(progress);
    wait_ticks(&mut timeline, &mut saves, 5);
    let text = timeline.replay().unwrap();
    assert!(text.contains(r#"progress {"party/1":{"#), "{text}");
    let (replayed, warnings) = run_replay(&text, &content);
    assert_eq!((replayed.game().party()[1].nickname.as_deref(), warnings), (Some("Drip"), vec![]));
}

#[test]
fn a_replay_can_be_rewound_while_it_plays() {
    let mut fixture = TimelineFixture::new(load_classic_pack(), 5);
    for action in [EditorAction::Load, EditorAction::SetProgress, EditorAction::SetProgress] {
        fixture.apply_action(action);
        fixture.run_ticks(300);
    }
    let mut replayed = Timeline::new(fixture.timeline.content().clone(), Start::default());
    replayed.repeat(Replay::parse(&fixture.timeline.replay().unwrap()).unwrap());
    for (ticks, seek_tick) in [(700, 300), (10, 299), (601, 900)] {
        for _ in 0..ticks {
            replayed.tick(Button::Cancel, &mut PanickingStore);
        }
        replayed.seek(seek_tick);
    }
    assert_eq!((replayed.repeating(), replayed.take_replay_warning()), (None, None));
    assert_same_game(replayed.game(), fixture.timeline.game());
}

#[test]
fn a_replay_warns_of_a_changed_pack_but_not_of_a_changed_comment() {
    let mut fixture = TimelineFixture::new(load_classic_pack(), 1);
    fixture.apply_action(EditorAction::StartBattle);
    fixture.run_ticks(600);
    let (text, path) = (fixture.timeline.replay().unwrap(), "species/daubit.ron");
    let list_warnings = |pack: &Pack| run_replay(&text, &Content::compile(pack)).1;

    let commented = [b"// A note.\r\n", &**fixture.pack.get_source(path).unwrap()].concat();
    fixture.pack.add_file(path, Ok(commented.into()));
    assert_eq!(list_warnings(&fixture.pack), []);
    fixture.pack.manifest.value_mut().unwrap().title.push('!');
    assert_eq!(list_warnings(&fixture.pack), [ReplayWarning::ContentChanged]);
    fixture.apply_action(EditorAction::EditPack);
    assert_eq!(
        list_warnings(&fixture.pack),
        [ReplayWarning::ContentChanged, ReplayWarning::Diverged { first_edit_tick: None }]
    );
    assert_eq!(
        list_warnings(&load_built_in_pack(false))[0],
        ReplayWarning::OtherPack(fixture.pack.manifest.value.id.clone())
    );
}

#[test]
fn a_damaged_replay_is_rejected_with_its_line() {
    let deep = format!("progress {}", "[".repeat(100));
    let format_slots_line = |first: &str| format!("slots {{\"states\":[{first},null,null,null]}}\n");
    let large_slot = format!(r#"{{"Unusable":{{"trouble":{{"Damaged":"{}"}}}}}}"#, "x".repeat(1 << 20));
    let oversized = format_slots_line(&large_slot) + &format_slots_line("null").repeat(100);
    for (text, line, cause) in [
        ("replay 1\nwait 5\nhold up 3", 3, "cut short"),
        ("replay 1\nwait 5\nend 8", 3, "8 ticks were recorded, but the steps above last 5"),
        ("replay 1\nend 0\nwait 1", 3, "nothing may follow"),
        ("# from the future\nreplay 2", 2, "format 1"),
        ("wait 1\nseed 4", 2, "belongs in the header"),
        ("content 12ab", 1, "16 hexadecimal digits"),
        ("\nsave {\"version\":1,\"pack\":\"x\"", 2, "cut short"),
        ("options {\"text_speed\":\"Brisk\"}", 1, "unknown variant `Brisk`"),
        ("fight {\"Trainer\":\"rival\"}", 1, "needs a `save`"),
        ("wait 20000000\ntap up", 2, "limit of 20000000 ticks"),
        ("wait 1\nprogress {\"monee\":1}", 2, "unknown field `monee`"),
        (&oversized, 65, "limit of 64 MiB"),
        (&deep, 1, "64"),
    ] {
        let diagnostic = Replay::parse(text).unwrap_err();
        assert!(diagnostic.line == line && diagnostic.message.contains(cause), "{text:.60}: {diagnostic}");
    }
}
