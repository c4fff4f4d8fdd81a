//! Seeded mutation tests of packs, saves, replays and note text. No input causes a panic or a hang, and accepted input
//! can be played.
//!
//! Set `PROPTEST_CASES` for more cases, or `PROPTEST_RNG_SEED` for different ones.

use std::sync::{Arc, LazyLock};

use pokemon_lib::{
    Game, Input, Replay, Session, Timeline,
    analysis::{
        bot::{monkey, monkey::NullPainter},
        lints::validate,
    },
    content::{
        Content, Diagnostic,
        io::files,
        model::{CreatureSpec, OpponentSpec},
        tag,
    },
    engine::audio::{notes, synth::Synth},
    replay::Start,
    rules::Progress,
    save::{Format, MemorySaves, SaveFile, SaveStore, Slot},
};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use crate::sample_pack::{SamplePack, load_sample, read_fixture};

static SAMPLE: LazyLock<SamplePack> = LazyLock::new(load_sample);
static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Content::compile(&SAMPLE.to_pack()));

const NUMBERS: &str = "0 1 2 3 7 99 100 255 256 999 1024 65535 -1 -128 2147483647 4294967295 18446744073709551615";
const STRINGS: [&str; 8] =
    ["", " ", "{", "{player}{lead}", "犬\\n\\u{0}", "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "#", "../x"];
const REPLAY: &str =
    "tap confirm\nwait 120 # the field\ntap confirm\nhold right+run 90\nclick 192 170\ntype Wren\ntap menu\n";
/// Opens the menus that display a save's creatures and items, then walks into a battle.
const MENU_REPLAY: &str = "wait 40\ntap menu\ntap confirm\ntap confirm\ntap down\ntap confirm\ntap right\ntap cancel\ntap cancel\n\
    tap down\ntap confirm\ntap cancel\ntap cancel\nhold left 20\nhold up 40\nhold right 30\nhold left 30\nhold right 30\n";

/// A recorded replay that has every kind of line.
#[allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]
static RECORDED_REPLAY: LazyLock<String> = LazyLock::new(|| {
    let save = String::from_utf8(read_fixture("format-1/save.json")).unwrap();
    let (save, mut saves) = (SaveFile::parse(&save, Format::Json, "").unwrap(), MemorySaves::default());
    saves.write(Slot::Two, &save.clone().into()).unwrap();
    saves.write_options(&Default::default()).unwrap();
    let foe = OpponentSpec::Wild(CreatureSpec::new(CONTENT.get_reference(CONTENT.ids()[0]), 3));
    let start = Start { progress: Some(save.progress.clone()), opponent: Some(foe), ..Start::seeded(1) };
    let mut timeline = Timeline::new(CONTENT.clone(), start);
    let steps = format!("clock 600\nkey \"K\"\n{REPLAY}{}", "tap confirm\nwait 30\n".repeat(4));
    for _ in 0..2 {
        for input in Replay::parse(&steps).unwrap().inputs() {
            timeline.tick(input, &mut saves);
        }
        timeline.set_progress(Progress { money: 7, ..save.progress.clone() });
        timeline.set_content(CONTENT.recompile(&SAMPLE.to_pack()));
    }
    timeline.replay().unwrap()
});

fn create_config(cases: u32) -> ProptestConfig {
    let defaults = ProptestConfig::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { defaults.cases } else { cases };
    let rng_seed = if defaults.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { defaults.rng_seed };
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..defaults }
}

/// One mutation of a file. Most keep the syntax valid, so that they reach the code after the parser.
#[derive(Clone, Debug)]
enum Change {
    Number(Index, &'static str),
    String(Index, &'static str),
    /// Replaces one word with another from the same file.
    Word(Index, Index),
    DropLine(Index),
    RepeatLine(Index),
    Byte(Index, u8),
    Truncate(Index),
}

fn generate_changes() -> impl Strategy<Value = Vec<Change>> {
    let any_index = any::<Index>;
    let numbers = NUMBERS.split(' ').collect::<Vec<_>>();
    let change = prop_oneof![
        8 => (any_index(), select(numbers)).prop_map(|(index, number)| Change::Number(index, number)),
        3 => (any_index(), select(&STRINGS[..])).prop_map(|(index, string)| Change::String(index, string)),
        3 => (any_index(), any_index()).prop_map(|(index, source_index)| Change::Word(index, source_index)),
        4 => any_index().prop_map(Change::DropLine),
        2 => any_index().prop_map(Change::RepeatLine),
        1 => (any_index(), any::<u8>()).prop_map(|(index, byte)| Change::Byte(index, byte)),
        1 => any_index().prop_map(Change::Truncate),
    ];
    prop::collection::vec(change, 1..=2)
}

impl Change {
    fn apply(&self, bytes: Vec<u8>) -> Vec<u8> {
        let split_runs = |is_in_class: fn(&u8) -> bool| {
            bytes.chunk_by(move |a, b| is_in_class(a) == is_in_class(b)).collect::<Vec<_>>()
        };
        let replace =
            |mut pieces: Vec<&[u8]>, is_candidate: &dyn Fn(usize, &[u8]) -> bool, index: &Index, new: &[u8]| {
                let candidates: Vec<usize> =
                    (0..pieces.len()).filter(|&piece_index| is_candidate(piece_index, pieces[piece_index])).collect();
                let rest = pieces.split_off(if candidates.is_empty() { 0 } else { *index.get(&candidates) });
                [&pieces.concat(), new, &rest[1..].concat()].concat()
            };
        let split_lines = || bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>();
        match self {
            _ if bytes.is_empty() => bytes,
            Self::Number(index, new) => {
                replace(split_runs(u8::is_ascii_digit), &|_, run| run[0].is_ascii_digit(), index, new.as_bytes())
            }
            Self::String(index, new) => {
                replace(split_runs(|&byte| byte == b'"'), &|piece_index, _| piece_index % 4 == 2, index, new.as_bytes())
            }
            Self::Word(index, source_index) => {
                let words = split_runs(u8::is_ascii_alphabetic);
                let new = *source_index.get(&words);
                replace(
                    words,
                    &|_, run| {
                        run[0].is_ascii_uppercase() == new[0].is_ascii_uppercase() && run[0].is_ascii_alphabetic()
                    },
                    index,
                    new,
                )
            }
            Self::DropLine(index) => replace(split_lines(), &|_, _| true, index, b""),
            Self::RepeatLine(index) => {
                replace(split_lines(), &|_, _| true, index, &index.get(&split_lines()).repeat(2))
            }
            Self::Byte(index, byte) => replace(bytes.chunks(1).collect(), &|_, _| true, index, &[*byte]),
            Self::Truncate(index) => bytes[..index.index(bytes.len())].to_vec(),
        }
    }
}

fn apply_changes(bytes: impl Into<Vec<u8>>, changes: &[Change]) -> Vec<u8> {
    changes.iter().fold(bytes.into(), |bytes, change| change.apply(bytes))
}

/// Selects the path of a text file of the pack, weighted by its length.
fn select_text_file() -> impl Strategy<Value = String> {
    let texts = SAMPLE.0.iter().filter(|(path, _)| !path.ends_with(".png"));
    select(texts.flat_map(|(path, bytes)| vec![path.clone(); bytes.len() / 100 + 1]).collect::<Vec<_>>())
}

fn run_replay(game: Game, replay: &Replay) {
    let mut session = Session::in_memory(game);
    for input in replay.inputs().take(1000) {
        session.tick(input);
        session.game.draw(&mut NullPainter);
    }
    session.screenshot();
}

proptest! {
    #![proptest_config(create_config(60))]

    #[test]
    fn a_pack_that_validates_never_panics_the_game(path in select_text_file(), changes in generate_changes(), seed: u64) {
        let pack = SAMPLE.clone().with_file(&path, apply_changes(SAMPLE.0[&path].clone(), &changes)).to_pack();
        if !validate(&pack).diagnostics.iter().any(Diagnostic::is_error) {
            let content = Content::compile(&pack);
            // Enough ticks for one run from the title screen and one from each map.
            prop_assert_eq!(monkey::run_monkey_test(&content, seed, 31_000).ticks, 31_000);
            run_replay(Game::new(content, seed), &Replay::parse(REPLAY).unwrap());
        }
    }
}

proptest! {
    #![proptest_config(create_config(300))]

    #[test]
    fn every_diagnostic_span_in_a_damaged_pack_is_valid(edits in prop::collection::vec((select_text_file(), generate_changes()), 1..6)) {
        let files = edits.iter().fold(SAMPLE.clone(), |files, (path, changes)| {
            let bytes = apply_changes(files.0[path].clone(), changes);
            files.with_file(path, bytes)
        });
        for diagnostic in files.validate().diagnostics.into_iter().filter(|diagnostic| diagnostic.span.is_some()) {
            let (text, span) = (files::decode_text(&files.0[&diagnostic.file]).unwrap(), diagnostic.span.clone().unwrap());
            prop_assert!(text.get(span.clone()).is_some());
            prop_assert_eq!(diagnostic.clone().with_span(&text, span), diagnostic);
        }
    }

    #[test]
    fn damaged_media_is_rejected_or_can_be_decoded(
        name in select(&["rgba.png", "indexed.png", "interlaced.png", "tone.ogg", "tone.wav", "tone.flac", "tone.mp3"][..]),
        damage in prop::collection::vec((0..100_usize, any::<u8>()), 1..4),
    ) {
        let mut bytes = read_fixture(&format!("media/{name}"));
        for (offset, byte) in damage {
            bytes[offset] = byte;
        }
        let pack = SAMPLE.clone().with_file(&format!("{}/{name}", if name.ends_with("png") { "art" } else { "music" }), bytes).to_pack();
        if validate(&pack).diagnostics.is_empty() {
            prop_assert!(pack.documents::<tag::Image>().values().all(|image| image.value.decode().is_ok()));
        }
    }

    #[test]
    fn a_save_that_parses_converts_without_loss_and_plays(is_json: bool, changes in generate_changes()) {
        let (name, format) = if is_json { ("save.json", Format::Json) } else { ("save.ron", Format::Ron) };
        let bytes = apply_changes(read_fixture(&format!("format-1/{name}")), &changes);
        if let Ok(save) = SaveFile::parse(&String::from_utf8_lossy(&bytes), format, name) {
            for format in [Format::Json, Format::Ron] {
                prop_assert_eq!(&SaveFile::parse(&save.to_text(format), format, name).unwrap(), &save);
            }
            let mut game = Game::new(CONTENT.clone(), 1);
            game.load(save.progress);
            run_replay(game, &Replay::parse(&format!("{MENU_REPLAY}{}", "tap confirm\nwait 8\n".repeat(60))).unwrap());
        }
    }

    #[test]
    fn a_replay_plays_or_names_its_bad_line(is_recorded in prop::bool::weighted(0.8), changes in generate_changes()) {
        let text = apply_changes(if is_recorded { &RECORDED_REPLAY } else { REPLAY }, &changes);
        let text = String::from_utf8_lossy(&text).into_owned();
        match Replay::parse(&text) {
            Ok(replay) => {
                let mut timeline = Timeline::new(CONTENT.clone(), Start::default());
                timeline.repeat(replay);
                for _ in 0..1000 {
                    timeline.tick(Input::default(), &mut MemorySaves::default());
                    timeline.game().draw(&mut NullPainter);
                }
                prop_assert!(Replay::parse(&timeline.replay().unwrap()).is_ok());
            }
            Err(diagnostic) => prop_assert!((1..=text.lines().count()).contains(&diagnostic.line)),
        }
    }

    #[test]
    fn note_text_gives_finite_samples_or_names_its_bad_line(changes in generate_changes()) {
        let text = String::from_utf8_lossy(&apply_changes(SAMPLE.0["music/theme.notes"].clone(), &changes)).into_owned();
        match notes::parse(&text) {
            Ok(score) => prop_assert!(Synth::looping(Arc::new(score)).take(20_000).flatten().all(f32::is_finite)),
            Err(error) => prop_assert!((1..=text.lines().count().max(1)).contains(&error.line)),
        }
    }
}
