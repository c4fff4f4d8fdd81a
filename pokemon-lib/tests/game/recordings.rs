//! Decoding, downmixing, looping and resampling of recordings.
//!
//! The fixtures are 8 kHz tones made with ffmpeg. Most are one second of 440 Hz at an amplitude of 0.5.

use std::{f32::consts::TAU, fs, iter, path::Path};

use pokemon_lib::{
    content::{Code, Pack, check_references, tag},
    engine::audio::{
        Frame, SoundSource,
        recording::{LoopError, Recording},
        stream::{Resampler, Stream},
    },
};

const SAMPLE_RATE: u32 = 8000;

fn read_fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/media").join(name)).unwrap()
}

fn open_recording(bytes: Vec<u8>) -> Recording {
    Recording::open_verified(&bytes.into()).unwrap()
}

fn compute_tone(index: usize, sample_rate: u32) -> f32 {
    0.5 * (TAU * 440.0 * index as f32 / sample_rate as f32).sin()
}

/// Returns the root mean square of `samples`.
fn compute_rms(samples: impl Iterator<Item = f32>) -> f32 {
    let squares: Vec<f32> = samples.map(|sample| sample * sample).collect();
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}

/// Encodes interleaved 16-bit `samples`, followed by `trailing_chunks`.
fn encode_wav(channel_count: u16, samples: &[i16], trailing_chunks: &[u8]) -> Vec<u8> {
    let block_size = 2 * u32::from(channel_count);
    let format = [1 | u32::from(channel_count) << 16, SAMPLE_RATE, SAMPLE_RATE * block_size, block_size | 16 << 16];
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let format = encode_chunk(b"fmt ", format.map(u32::to_le_bytes).as_flattened());
    encode_chunk(b"RIFF", &[&b"WAVE"[..], &format, &encode_chunk(b"data", &data), trailing_chunks].concat())
}

fn encode_chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&id[..], &(body.len() as u32).to_le_bytes(), body].concat()
}

#[test]
fn each_format_decodes_to_the_tone_that_was_encoded() {
    for name in ["tone.mp3", "tone.flac", "piped.flac", "piped.wav", "adpcm.wav"] {
        let recording = open_recording(read_fixture(name));
        let frames: Vec<Frame> = recording.decode_once().collect();
        assert_eq!((recording.sample_rate(), recording.frame_count()), (SAMPLE_RATE, frames.len() as u64), "{name}");
        // ADPCM pads its last block.
        assert!(frames.len() == 8000 || name == "adpcm.wav" && frames.len() > 8000, "{name}: {}", frames.len());
        let error = compute_rms((0..8000).map(|index| frames[index][0] - compute_tone(index, SAMPLE_RATE)));
        assert!(error < 0.03 && frames.iter().all(|[left, right]| left == right), "{name}: RMS error {error}");
    }
}

#[test]
fn a_variable_bit_rate_mp3_with_no_declared_length_plays_to_its_end() {
    let frame_count = open_recording(read_fixture("piped-vbr.mp3")).decode_once().count();
    assert!((48_000..50_000).contains(&frame_count), "{frame_count} frames");
}

#[test]
fn each_placeholder_length_in_a_wav_header_is_replaced() {
    for (riff_length, data_length) in [(u32::MAX, u32::MAX), (0x7FFF_F024, 0x7FFF_F000), (36, 0), (0, 0)] {
        let mut bytes = encode_wav(1, &[1000; 3001], &[]);
        bytes[4..8].copy_from_slice(&riff_length.to_le_bytes());
        bytes[40..44].copy_from_slice(&data_length.to_le_bytes());
        assert_eq!(open_recording(bytes).decode_once().count(), 3001, "data length {data_length:#x}");
    }
}

#[test]
fn every_channel_is_mixed_to_its_own_side_without_clipping() {
    // One frame for each channel of 5.1 at full scale, then one with all of them.
    let samples = (0..42).map(|index| if index % 7 == 0 || index >= 36 { i16::MAX } else { 0 });
    let frames: Vec<Frame> = open_recording(encode_wav(6, &Vec::from_iter(samples), &[])).decode_once().collect();
    let audible_sides: Vec<_> = frames.iter().map(|frame| frame.map(|sample| sample > 0.05)).collect();
    let [left, right, both] = [[true, false], [false, true], [true, true]];
    assert_eq!(audible_sides, [left, right, both, both, left, right, both]);
    assert!(frames[6].iter().all(|sample| (0.99..=1.0).contains(sample)), "{:?}", frames[6]);

    // Vorbis stores its channels in a different order.
    let recording = open_recording(read_fixture("rear-left.ogg"));
    let levels = [0, 1].map(|side| compute_rms(recording.decode_once().map(|frame| frame[side])));
    assert!(levels[0] > 0.05 && levels[1] < 0.005, "{levels:?}");
}

#[test]
fn music_repeats_exactly_the_frames_between_its_loop_points() {
    let sampler_fields: [u32; 15] = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 100, 299, 0, 0];
    let sampler_chunk = encode_chunk(b"smpl", sampler_fields.map(u32::to_le_bytes).as_flattened());
    for (bytes, expected_range) in [
        (encode_wav(1, &Vec::from_iter(0..500), &sampler_chunk), 100..300),
        (read_fixture("loop.ogg"), 40_001..180_003),
        (read_fixture("loop.flac"), 2000..6001),
        (read_fixture("loop.mp3"), 3001..8000),
        (read_fixture("tone.mp3"), 0..8000),
    ] {
        let recording = open_recording(bytes);
        assert_eq!(recording.get_loop_range(), Ok(expected_range.clone()));
        let frames: Vec<Frame> = recording.decode_once().collect();
        let [start, end] = [expected_range.start, expected_range.end].map(|index| index as usize);
        let expected = [&frames[..end], &frames[start..end], &frames[start..end]].concat();
        let actual: Vec<Frame> = recording.decode_looping().take(expected.len()).collect();
        assert!(actual == expected, "the loop {expected_range:?} differs");
    }
}

#[test]
fn a_loop_that_starts_past_the_end_repeats_the_whole_file() {
    let recording = open_recording(read_fixture("invalid-loop.flac"));
    assert_eq!(recording.get_loop_range(), Err(LoopError::EmptyRange { start: 9000, end: 8000 }));
    assert!(recording.decode_looping().skip(8000).take(8000).eq(recording.decode_once()));
}

#[test]
fn resampling_keeps_the_pitch_and_the_duration() {
    let source = SoundSource::Recording(read_fixture("tone.flac").into());
    for output_rate in [SAMPLE_RATE, 44_100, 48_000] {
        let mut resampler = Resampler::new(Stream::open(&source, false).unwrap());
        let frames: Vec<Frame> = iter::from_fn(|| resampler.read_frame(output_rate.into())).collect();
        let error = compute_rms((0..frames.len()).map(|index| frames[index][0] - compute_tone(index, output_rate)));
        assert!(frames.len().abs_diff(output_rate as usize) <= 1 && error < 0.005, "{output_rate} Hz: error {error}");
    }
}

#[test]
fn an_mp3_or_flac_beside_another_format_of_the_same_id_is_ignored() {
    for names in [["tone.flac", "tone.mp3", "tone.ogg"], ["tone.ogg", "tone.mp3", "tone.flac"]] {
        let pack = Pack::from_files(names.map(|name| (format!("music/{name}"), read_fixture(name))));
        assert_eq!(pack.get::<tag::Music>("tone").unwrap().name, "music/tone.ogg");
        let problems = check_references(&pack).into_iter().filter(|problem| problem.file.starts_with("music/"));
        assert_eq!(Vec::from_iter(problems.map(|problem| problem.code)), [Code::StrayFile; 2]);
    }
}
