//! Audio as data. The game emits cues, which the host may play, log or discard.

#[doc(hidden)]
pub mod notes;
#[cfg(feature = "audio")]
#[doc(hidden)]
pub mod recording;
#[doc(hidden)]
pub mod score;
#[cfg(feature = "audio")]
pub mod stream;
pub mod synth;

use std::sync::Arc;

use score::Score;

/// A left and a right sample.
pub type Frame = [f32; 2];
/// Frames that are produced on demand.
pub type Frames = Box<dyn Iterator<Item = Frame> + Send>;

/// A music track or a sound effect.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    /// The path of the sound's file in its pack.
    pub name: String,
    /// The data from which the samples are produced.
    pub source: SoundSource,
}

/// The data from which a sound's samples are produced.
#[derive(Clone, Debug, Default)]
pub enum SoundSource {
    /// No samples. It is the placeholder for a missing sound.
    #[default]
    Silence,
    /// A score, played by [`synth::Synth`].
    Notes(Arc<Score>),
    /// The bytes of a file in one of the [`AudioContainer`] formats.
    Recording(Arc<[u8]>),
}

/// The file format of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AudioContainer {
    /// An OGG container, such as OGG Vorbis.
    Ogg,
    /// A RIFF WAVE file.
    Wav,
    /// A native FLAC stream.
    Flac,
    /// An MPEG audio stream, with or without an ID3 tag.
    Mp3,
}

impl AudioContainer {
    /// Identifies the format from the signature at the start of `bytes`. Some MP3 files have zero padding before it.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'O', b'g', b'g', b'S', ..] => Some(Self::Ogg),
            [b'R', b'I', b'F', b'F', ..] => Some(Self::Wav),
            [b'f', b'L', b'a', b'C', ..] => Some(Self::Flac),
            _ => match bytes[bytes.iter().position(|&byte| byte != 0)?..] {
                [b'I', b'D', b'3', ..] | [0xFF, 0xE0..=0xFF, ..] => Some(Self::Mp3),
                _ => None,
            },
        }
    }
}

/// A playback command for the host.
#[derive(Clone, Debug)]
pub enum Cue {
    /// Replaces the looping music track. `None` stops the music.
    Music(Option<Arc<Sound>>),
    /// Plays a sound once, mixed with the music.
    Effect(Arc<Sound>),
    /// Plays a sound once, and suppresses the music until it ends.
    Jingle(Arc<Sound>),
}
