//! OGG Vorbis, WAV, MP3 and FLAC files, decoded to stereo frames on demand.

mod decoder;
mod downmix;
mod loop_points;
mod wav;

use std::{iter, ops::Range, sync::Arc};

use decoder::Decoder;
pub use loop_points::LoopError;
use loop_points::LoopPoints;
use symphonia::core::errors::Error as SymphoniaError;

use super::{AudioContainer, Frame, Frames};

/// The packets that [`Recording::open_verified`] decodes to test the codec. Decoding all would take seconds, and the
/// container reveals later damage.
const VERIFIED_PACKET_COUNT: usize = 16;
/// MP3 encoders disagree on whether the declared length includes the packet that holds it.
const MP3_LENGTH_TOLERANCE: u64 = 1152;
/// A loop of at most this many frames is decoded once and cached, since each restart reopens the decoder.
const MAX_CACHED_LOOP_FRAMES: u64 = 1 << 17;
const MAX_SAMPLE_RATE: u32 = 768_000;

/// Why a recording cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("{0}; the supported formats are OGG Vorbis, WAV (PCM or ADPCM), MP3 and FLAC")]
    Unsupported(&'static str),
    #[error("{0}")]
    Decode(SymphoniaError),
    #[error("its header is invalid")]
    InvalidHeader,
    #[error("its sample rate of {0} Hz is outside the range 1 to {MAX_SAMPLE_RATE}")]
    InvalidSampleRate(u32),
    #[error("it has no samples")]
    Empty,
    #[error("its last OGG page is missing")]
    MissingLastPage,
    #[error("it holds {actual} of its {declared} samples")]
    Truncated { actual: u64, declared: u64 },
}

impl From<SymphoniaError> for RecordingError {
    fn from(error: SymphoniaError) -> Self {
        match error {
            SymphoniaError::Unsupported(feature) => Self::Unsupported(feature),
            error => Self::Decode(error),
        }
    }
}

/// An audio file with its header parsed. Clones share the bytes.
#[derive(Clone, Debug)]
pub struct Recording {
    bytes: Arc<[u8]>,
    sample_rate: u32,
    frame_count: u64,
    loop_points: Result<LoopPoints, LoopError>,
}

impl Recording {
    /// Parses the header of the file in `bytes`. If it declares no length, the packets are counted.
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self, RecordingError> {
        let bytes = wav::repair_streamed_header(bytes);
        let mut decoder = Decoder::open(&bytes)?;
        let sample_rate = decoder.sample_rate;
        if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            return Err(RecordingError::InvalidSampleRate(sample_rate));
        }
        let loop_points = match wav::find_sampler_loop(&bytes) {
            Some(loop_points) => Ok(loop_points),
            None => LoopPoints::from_tags(&decoder.take_tags(), sample_rate),
        };
        let frame_count = match decoder.declared_frame_count {
            Some(frame_count) if frame_count > 0 => frame_count,
            _ => decoder.count_frames(0)?,
        };
        Ok(Self { bytes, sample_rate, frame_count, loop_points })
    }

    /// As [`open`](Self::open), but also reads every packet, and returns an error if the file is damaged or truncated.
    pub fn open_verified(bytes: &Arc<[u8]>) -> Result<Self, RecordingError> {
        let recording = Self::open(bytes)?;
        recording.verify()?;
        Ok(recording)
    }

    /// Frames per second.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// The frames that repeat when this is music: all of them, unless the file has loop points.
    pub fn get_loop_range(&self) -> Result<Range<u64>, LoopError> {
        self.loop_points.clone()?.to_range(self.frame_count)
    }

    fn verify(&self) -> Result<(), RecordingError> {
        let mut decoder = Decoder::open(&self.bytes)?;
        let container = AudioContainer::detect(&self.bytes);
        if container == Some(AudioContainer::Ogg) && decoder.declared_frame_count.is_none() {
            return Err(RecordingError::MissingLastPage);
        }
        let tolerance = if container == Some(AudioContainer::Mp3) { MP3_LENGTH_TOLERANCE } else { 0 };
        match decoder.count_frames(VERIFIED_PACKET_COUNT)? {
            0 => Err(RecordingError::Empty),
            actual if actual.saturating_add(tolerance) < self.frame_count => {
                Err(RecordingError::Truncated { actual, declared: self.frame_count })
            }
            _ => Ok(()),
        }
    }

    /// Decodes the file from start to end.
    pub fn decode_once(&self) -> Frames {
        self.decode_range(0..u64::MAX)
    }

    /// Decodes up to the loop's end, then repeats the loop without a gap. If the loop points are invalid, the whole
    /// file repeats.
    pub fn decode_looping(&self) -> Frames {
        let range = self.get_loop_range().unwrap_or(0..self.frame_count);
        let recording = self.clone();
        let introduction = self.decode_range(0..range.end);
        if range.end - range.start <= MAX_CACHED_LOOP_FRAMES {
            let repeats = iter::once_with(move || {
                let cache: Arc<[Frame]> = recording.decode_range(range).collect();
                (0..cache.len()).cycle().map(move |index| cache[index])
            });
            return Box::new(introduction.chain(repeats.flatten()));
        }
        // An empty pass, which only a damaged file gives, ends the stream.
        let repeats = iter::from_fn(move || {
            let mut pass = recording.decode_range(range.clone());
            pass.next().map(|first| iter::once(first).chain(pass))
        });
        Box::new(introduction.chain(repeats.flatten()))
    }

    fn decode_range(&self, range: Range<u64>) -> Frames {
        let length = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
        match Decoder::open(&self.bytes) {
            Ok(decoder) => Box::new(decoder.into_frames(range.start).take(length)),
            Err(_) => Box::new(iter::empty()),
        }
    }
}
