//! Plays the game's cues on the sound device, and reconnects when there is none.

#[cfg(target_os = "linux")]
mod alsa;
mod mixer;
#[cfg(test)]
mod tests;
mod voice;

use std::{
    fmt::Display,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

#[cfg(target_os = "linux")]
use alsa::AlsaBackend as Device;
#[cfg(not(target_os = "linux"))]
use kira::DefaultBackend as Device;
use kira::backend::Backend;
use mixer::Mixer;
use pokemon_lib::{
    engine::audio::{Cue, Sound, stream::Stream},
    save::Options,
};
use voice::Voice;

/// The time between attempts to open a device.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

enum Connection<B: Backend> {
    Open(Box<Mixer<B>>),
    Closed {
        retry_time: Instant,
    },
    /// Opening a device can be slow, so retries run on another thread.
    Opening(JoinHandle<Result<Mixer<B>, String>>),
}

impl<B: Backend> Connection<B> {
    fn schedule_retry() -> Self {
        Self::Closed { retry_time: Instant::now() + RETRY_INTERVAL }
    }
}

/// Plays music and sound effects. The music is muted while a jingle plays.
pub struct AudioOutput<B: Backend = Device> {
    connection: Connection<B>,
    /// Outlives each connection, so that the next one resumes it at the same position.
    music: Option<Voice>,
    jingle_time_left: Duration,
}

impl<B: Backend<Settings: Default, Error: Display> + Send + 'static> AudioOutput<B> {
    /// Opens the default device. If there is none, [`update`](Self::update) keeps trying.
    pub fn open() -> Self {
        let connection = match Mixer::open() {
            Ok(mixer) => Connection::Open(Box::new(mixer)),
            Err(cause) => {
                eprintln!("Playing without sound until a device is available: {cause}.");
                Connection::schedule_retry()
            }
        };
        Self { connection, music: None, jingle_time_left: Duration::ZERO }
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.connection, Connection::Open(_))
    }

    /// Plays a cue. The error names a sound that cannot be decoded.
    pub fn play(&mut self, cue: &Cue) -> Result<(), String> {
        let open_stream = |sound: &Sound, is_looping| {
            Stream::open(&sound.source, is_looping).map_err(|error| format!("cannot play {}: {error}", sound.name))
        };
        match (cue, &mut self.connection) {
            (Cue::Music(piece), _) => {
                self.set_music(None);
                if let Some(piece) = piece {
                    self.set_music(Some(Voice::with_prefetch(open_stream(piece, true)?)));
                }
            }
            (Cue::Effect(sound) | Cue::Jingle(sound), Connection::Open(mixer)) => {
                let stream = open_stream(sound, false)?;
                if matches!(cue, Cue::Jingle(_)) {
                    self.jingle_time_left = stream.duration;
                }
                mixer.play_effect(Voice::new(stream));
            }
            (Cue::Effect(_) | Cue::Jingle(_), _) => {}
        }
        Ok(())
    }

    /// Maintains the connection and applies the volumes. Muted music keeps advancing.
    pub fn update(&mut self, options: &Options, muted: bool, elapsed: Duration) {
        self.update_connection();
        self.jingle_time_left = self.jingle_time_left.saturating_sub(elapsed);
        let volumes = [options.music_volume * u8::from(self.jingle_time_left.is_zero()), options.effect_volume];
        if let Connection::Open(mixer) = &mut self.connection {
            mixer.set_volumes(volumes.map(|volume| volume * u8::from(!muted)));
        }
    }

    fn set_music(&mut self, music: Option<Voice>) {
        if let Connection::Open(mixer) = &mut self.connection {
            mixer.set_music(music.clone());
        }
        self.music = music;
    }

    fn update_connection(&mut self) {
        self.connection = match std::mem::replace(&mut self.connection, Connection::schedule_retry()) {
            Connection::Open(mut mixer) => {
                if mixer.poll_stalled() {
                    eprintln!("The sound device has stopped. Reconnecting.");
                    Connection::Closed { retry_time: Instant::now() }
                } else {
                    Connection::Open(mixer)
                }
            }
            Connection::Closed { retry_time } if Instant::now() >= retry_time => {
                Connection::Opening(thread::spawn(Mixer::open))
            }
            Connection::Opening(attempt) if attempt.is_finished() => match attempt.join() {
                Ok(Ok(mut mixer)) => {
                    mixer.set_music(self.music.clone());
                    Connection::Open(Box::new(mixer))
                }
                _ => Connection::schedule_retry(),
            },
            unchanged => unchanged,
        };
    }
}
