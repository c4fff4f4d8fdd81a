//! Note text, the synth, and the cues that the game emits.

use std::sync::Arc;

use pokemon_lib::{
    content::{Pack, tag},
    engine::{
        Button,
        audio::{
            Cue, SoundSource, notes,
            synth::{Loudness, SAMPLE_RATE, Synth},
        },
    },
};

use crate::support::{TestPlayer, compile_test_pack};

#[test]
fn a4_sounds_at_440_hertz_for_as_long_as_written() {
    let score = Arc::new(notes::parse("tempo 60\nvoice v sine release=0\nv: a4/8 - r/4").unwrap());
    let samples: Vec<f32> = Synth::once(score).map(|[left, _]| left).collect();
    let (first, second) = samples.split_at(SAMPLE_RATE as usize);
    assert!(first.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count().abs_diff(440) <= 2);
    assert!(second.iter().all(|sample| sample.abs() < 1e-3));
}

#[test]
fn music_loops_back_to_after_its_introduction() {
    let score = Arc::new(notes::parse("tempo 240\nvoice v square release=0\nv: c4/4 r\nloop\nv: [r/4]2").unwrap());
    let is_audible: Vec<bool> =
        Synth::looping(score).take(3 * SAMPLE_RATE as usize).map(|[left, _]| left.abs() > 0.01).collect();
    assert!(
        is_audible.len() == 3 * SAMPLE_RATE as usize
            && is_audible[..9000].contains(&true)
            && !is_audible[13_000..].contains(&true)
    );
}

#[test]
fn errors_in_note_text_name_their_line() {
    for (text, line, expected_text) in [
        ("voice v square\nv: c4 h4", 2, "`h4` is not a note"),
        ("voice v square\n\nv: c4 d4 e4 |", 3, "3 quarter notes into bar 1"),
        ("lead: c4", 1, "no voice `lead`"),
        ("voice v square\nv: [[[[c4]200]200]200]200", 2, "past the limit"),
        ("tempo 5", 1, "from 20 to 999"),
    ] {
        let error = notes::parse(text).unwrap_err();
        assert!(error.line == line && error.message.contains(expected_text), "{error}");
    }
}

#[test]
fn no_built_in_sound_clips_and_the_music_is_evenly_loud() {
    let packs = ["classic", "adventure"].map(|name| Pack::from_files(pokemon_content::pack(name).unwrap()));
    for document in packs
        .iter()
        .flat_map(|pack| pack.documents::<tag::Music>().values().chain(pack.documents::<tag::Sound>().values()))
    {
        let SoundSource::Notes(score) = &document.value.source else { panic!("{} is not note text", document.path) };
        let Loudness { peak, rms } = Loudness::from_score(score.clone());
        assert!(peak < -1.0, "{} peaks at {peak} dB", document.path);
        assert!(!document.path.starts_with("music") || (rms + 19.0).abs() < 1.5, "{} averages {rms} dB", document.path);
    }
}

#[test]
fn music_is_cued_once_when_it_changes_and_can_be_queried_at_any_time() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    let mut cued_tracks = Vec::new();
    // Crosses a connection into a map with the same music, then returns and walks to the trainer.
    for (button, ticks) in [(Button::Up, 130), (Button::Down, 160), (Button::Right, 200)] {
        let cues = (0..ticks).flat_map(|_| player.tick(button));
        cued_tracks.extend(
            cues.filter_map(
                |cue| if let Cue::Music(track) = cue { track.map(|track| track.name.clone()) } else { None },
            ),
        );
    }
    assert_eq!(cued_tracks, ["music/field.notes"]);
    player.run_until_idle();
    assert_eq!((player.get_top_screen(), player.game.music().unwrap().name.as_str()), ("battle", "music/battle.notes"));
}
