//! Sends the game's cues to the page as samples.

use std::iter;

use pokemon_lib::engine::audio::{
    Cue, Sound,
    stream::{Resampler, Stream},
    synth::SAMPLE_RATE,
};

use crate::page::{self, AudioChannel};

#[derive(Default)]
pub struct WebAudioOutput {
    /// The page requests it in short chunks, so a long recording is never decoded whole.
    music: Option<Resampler>,
}

impl WebAudioOutput {
    pub fn play(&mut self, cue: &Cue) {
        match cue {
            Cue::Effect(sound) => play_once(AudioChannel::Effect, sound),
            Cue::Jingle(sound) => play_once(AudioChannel::Jingle, sound),
            Cue::Music(piece) => {
                page::stop_music_channel();
                self.music = piece.as_ref().and_then(|piece| open_sound(piece, true));
            }
        }
    }

    pub fn continue_music(&mut self, frame_count: usize) {
        if let Some(music) = &mut self.music {
            send_frames(AudioChannel::Music, music, frame_count);
        }
    }
}

/// A recording that cannot be decoded is silent. Validation reports it when the site is built.
fn open_sound(sound: &Sound, is_looping: bool) -> Option<Resampler> {
    Stream::open(&sound.source, is_looping).ok().map(Resampler::new)
}

fn play_once(channel: AudioChannel, sound: &Sound) {
    if let Some(mut resampler) = open_sound(sound, false) {
        send_frames(channel, &mut resampler, usize::MAX);
    }
}

fn send_frames(channel: AudioChannel, resampler: &mut Resampler, max_frame_count: usize) {
    let frames = iter::from_fn(|| resampler.read_frame(SAMPLE_RATE.into()));
    page::play_frames(channel, &frames.take(max_frame_count).collect::<Vec<_>>());
}
