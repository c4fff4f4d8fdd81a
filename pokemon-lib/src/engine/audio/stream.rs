//! Any sound as a stream of stereo frames. Every host plays sounds through this.

use std::{iter, time::Duration};

use super::{
    Frame, Frames, SoundSource,
    recording::{Recording, RecordingError},
    synth::{SAMPLE_RATE, Synth},
};

/// A sound that is synthesised or decoded as its frames are read.
pub struct Stream {
    /// The stereo samples, at `sample_rate`.
    pub frames: Frames,
    /// Frames per second.
    pub sample_rate: u32,
    /// The length of one pass, without the synth's release tail.
    pub duration: Duration,
}

impl Stream {
    /// Starts `source`. If `is_looping`, the stream repeats from its loop point and never ends.
    pub fn open(source: &SoundSource, is_looping: bool) -> Result<Self, RecordingError> {
        Ok(match source {
            SoundSource::Silence => {
                Self { frames: Box::new(iter::empty()), sample_rate: SAMPLE_RATE, duration: Duration::ZERO }
            }
            SoundSource::Notes(score) => Self {
                frames: Box::new(if is_looping { Synth::looping(score.clone()) } else { Synth::once(score.clone()) }),
                sample_rate: SAMPLE_RATE,
                duration: Duration::from_secs_f64(score.convert_to_seconds(score.get_length())),
            },
            SoundSource::Recording(bytes) => {
                let recording = Recording::open(bytes)?;
                let seconds = recording.frame_count() as f64 / f64::from(recording.sample_rate());
                Self {
                    frames: if is_looping { recording.decode_looping() } else { recording.decode_once() },
                    sample_rate: recording.sample_rate(),
                    duration: Duration::try_from_secs_f64(seconds).map_err(|_| RecordingError::InvalidHeader)?,
                }
            }
        })
    }
}

/// Converts a [`Stream`] to a device's sample rate, by cubic interpolation.
pub struct Resampler {
    frames: iter::Fuse<Frames>,
    input_rate: f64,
    /// Four consecutive input frames. `None` is before the start or after the end.
    window: [Option<Frame>; 4],
    /// The output position, in input frames after `window[1]`.
    position: f64,
}

impl Resampler {
    /// Starts at the first frame of `stream`.
    pub fn new(stream: Stream) -> Self {
        // The first read advances three frames, which puts the first input frame in `window[1]`.
        Self { frames: stream.frames.fuse(), input_rate: stream.sample_rate.into(), window: [None; 4], position: 3.0 }
    }

    /// Returns the next frame at `output_rate` frames per second, or `None` after the end of the stream.
    pub fn read_frame(&mut self, output_rate: f64) -> Option<Frame> {
        while self.position >= 1.0 {
            self.window.rotate_left(1);
            self.window[3] = self.frames.next();
            self.position -= 1.0;
        }
        self.window[1]?;
        let fraction = self.position as f32;
        self.position += self.input_rate / output_rate;
        Some([0, 1].map(|side| interpolate_cubic(self.window.map(|frame| frame.unwrap_or_default()[side]), fraction)))
    }
}

/// Evaluates the Catmull-Rom spline at `fraction` of the way from `start` to `end`.
fn interpolate_cubic([before, start, end, after]: [f32; 4], fraction: f32) -> f32 {
    let linear = (end - before) / 2.0;
    let quadratic = before - 2.5 * start + 2.0 * end - after / 2.0;
    let cubic = (after - before) / 2.0 + 1.5 * (start - end);
    ((cubic * fraction + quadratic) * fraction + linear) * fraction + start
}
