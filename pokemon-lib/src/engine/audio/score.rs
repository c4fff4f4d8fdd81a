//! The parsed form of note text, which the synthesiser plays.

/// The length of a whole note in score units. It is divisible by 128 and by 3, for dotted notes and triplets.
pub const WHOLE_NOTE: u32 = 384;

/// A piece of music or a sound effect, as voices of notes. Positions and lengths are in score units: see
/// [`WHOLE_NOTE`].
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// Quarter notes per minute.
    pub tempo: u32,
    /// The position at which looping playback restarts. The part before it plays once.
    pub loop_start: u32,
    pub voices: Vec<Voice>,
}

impl Score {
    /// Returns the length of the longest voice, in score units.
    pub fn get_length(&self) -> u32 {
        self.voices.iter().map(|voice| voice.length).max().unwrap_or(0)
    }

    /// Converts `length` from score units to seconds, at this score's tempo.
    pub fn convert_to_seconds(&self, length: u32) -> f64 {
        f64::from(length) / f64::from(WHOLE_NOTE) * 240.0 / f64::from(self.tempo)
    }
}

/// An instrument and the monophonic sequence of notes that it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Voice {
    pub instrument: Instrument,
    pub notes: Vec<Note>,
    /// The length in score units, including trailing rests.
    pub length: u32,
}

/// A waveform with an ADSR envelope and effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instrument {
    pub waveform: Waveform,
    /// The attack time, in milliseconds.
    pub attack: u16,
    /// The decay time, in milliseconds.
    pub decay: u16,
    /// The release time, in milliseconds.
    pub release: u16,
    /// The sustain level, in percent.
    pub sustain: u8,
    /// The level that is sent to the echo, in percent.
    pub echo: u8,
    /// The vibrato depth, in cents.
    pub vibrato: u16,
    /// The stereo position, from -100 (left) to 100 (right).
    pub pan: i8,
}

/// An oscillator's waveform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waveform {
    Square,
    /// A pulse wave with a 25% duty cycle.
    Pulse,
    /// A pulse wave with a 12.5% duty cycle.
    ThinPulse,
    Triangle,
    Saw,
    Sine,
    Noise,
}

/// One note of a voice. `start` and `length` are in score units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub start: u32,
    pub length: u32,
    /// The volume, in percent.
    pub volume: u8,
    pub tone: NoteTone,
}

/// The pitch or the drum that a note plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteTone {
    /// MIDI note numbers at the start and the end; they differ in a slide.
    Pitch(u8, u8),
    Drum(Drum),
}

/// A synthesised percussion sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drum {
    Kick,
    Snare,
    ClosedHat,
    OpenHat,
    Tom,
    Crash,
}
