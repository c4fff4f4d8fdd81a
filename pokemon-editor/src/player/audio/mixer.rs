//! One connection to a sound device, with a track for music and a track for effects.

use std::{
    error::Error,
    fmt::Display,
    time::{Duration, Instant},
};

use kira::{
    AudioManager, AudioManagerSettings, Decibels, Tween,
    backend::Backend,
    clock::{ClockHandle, ClockSpeed},
    track::{TrackBuilder, TrackHandle},
};
use pokemon_lib::save::Options;

use super::voice::Voice;

const VOLUME_FADE: Duration = Duration::from_millis(120);
/// A device that requests no samples for this long is treated as disconnected.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Mixer<B: Backend> {
    /// Dropping it closes the device.
    _manager: AudioManager<B>,
    music: TrackHandle,
    effects: TrackHandle,
    /// The current music's own track. Dropping the handle stops it.
    current_music_track: Option<TrackHandle>,
    volumes: [u8; 2],
    /// Advances only while the device requests samples.
    clock: ClockHandle,
    /// The last tick count read from `clock`, and when it was first read.
    last_progress: (u64, Instant),
}

impl<B: Backend<Settings: Default, Error: Display>> Mixer<B> {
    /// Opens the default device, with both volumes at 0.
    pub fn open() -> Result<Self, String> {
        let manager = AudioManager::<B>::new(AudioManagerSettings::default()).map_err(|error| error.to_string())?;
        Self::with_manager(manager).map_err(|error| error.to_string())
    }

    fn with_manager(mut manager: AudioManager<B>) -> Result<Self, Box<dyn Error>> {
        let music = manager.add_sub_track(TrackBuilder::new().volume(Decibels::SILENCE))?;
        let effects = manager.add_sub_track(TrackBuilder::new().volume(Decibels::SILENCE))?;
        let mut clock = manager.add_clock(ClockSpeed::TicksPerSecond(100.0))?;
        clock.start();
        let last_progress = (0, Instant::now());
        Ok(Self { _manager: manager, music, effects, current_music_track: None, volumes: [0; 2], clock, last_progress })
    }

    /// Returns whether the device has requested no samples for [`STALL_TIMEOUT`].
    pub fn poll_stalled(&mut self) -> bool {
        let tick_count = self.clock.time().ticks;
        if tick_count != self.last_progress.0 {
            self.last_progress = (tick_count, Instant::now());
        }
        self.last_progress.1.elapsed() >= STALL_TIMEOUT
    }

    pub fn set_music(&mut self, music: Option<Voice>) {
        self.current_music_track = music.and_then(|voice| {
            let mut track = self.music.add_sub_track(TrackBuilder::new()).ok()?;
            track.play(voice).ok()?;
            Some(track)
        });
    }

    /// If the track is at its limit of simultaneous sounds, `voice` is dropped.
    pub fn play_effect(&mut self, voice: Voice) {
        let _ = self.effects.play(voice);
    }

    /// Sets the music and effect volumes, each from 0 to [`Options::FULL_VOLUME`].
    pub fn set_volumes(&mut self, volumes: [u8; 2]) {
        if std::mem::replace(&mut self.volumes, volumes) == volumes {
            return;
        }
        for (track, volume) in [&mut self.music, &mut self.effects].into_iter().zip(volumes) {
            // Squaring the amplitude makes the steps sound even.
            let fraction = f32::from(volume.min(Options::FULL_VOLUME)) / f32::from(Options::FULL_VOLUME);
            let decibels = Decibels((40.0 * fraction.log10()).max(Decibels::SILENCE.0));
            track.set_volume(decibels, Tween { duration: VOLUME_FADE, ..Tween::default() });
        }
    }
}
