//! Adapts the library's streams to the mixer.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use kira::{
    Frame,
    info::Info,
    sound::{Sound, SoundData},
};
use pokemon_lib::engine::audio::stream::{Resampler, Stream};

const PREFETCH_CHUNK_FRAMES: usize = 1024;
const PREFETCH_CHUNK_COUNT: usize = 16;

/// A playing sound. Clones share one position.
#[derive(Clone)]
pub struct Voice {
    resampler: Arc<Mutex<Resampler>>,
    is_finished: bool,
}

impl Voice {
    /// Decodes on the audio thread.
    pub fn new(stream: Stream) -> Self {
        Self { resampler: Arc::new(Mutex::new(Resampler::new(stream))), is_finished: false }
    }

    /// Decodes ahead on its own thread, so that restarting a loop cannot cause an underrun.
    pub fn with_prefetch(stream: Stream) -> Self {
        let (sender, receiver) = mpsc::sync_channel(PREFETCH_CHUNK_COUNT);
        let mut frames = stream.frames;
        thread::spawn(move || {
            loop {
                let chunk: Vec<_> = frames.by_ref().take(PREFETCH_CHUNK_FRAMES).collect();
                if chunk.is_empty() || sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        Self::new(Stream { frames: Box::new(receiver.into_iter().flatten()), ..stream })
    }
}

impl SoundData for Voice {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for Voice {
    fn process(&mut self, output: &mut [Frame], seconds_per_frame: f64, _info: &Info) {
        let mut resampler = self.resampler.lock().ok();
        for frame in output {
            let next = resampler.as_mut().and_then(|resampler| resampler.read_frame(1.0 / seconds_per_frame));
            self.is_finished = next.is_none();
            *frame = next.map_or(Frame::ZERO, |[left, right]| Frame::new(left, right));
        }
    }

    fn finished(&self) -> bool {
        self.is_finished
    }
}
