//! A small chiptune synthesiser. It generates samples on demand, so playback starts without rendering the score first.

use std::{f32::consts::TAU, sync::Arc};

use super::score::{Drum, Instrument, Note, NoteTone, Score, WHOLE_NOTE, Waveform};

/// The synthesiser's output rate, in frames per second.
pub const SAMPLE_RATE: u32 = 44_100;
const SECONDS_PER_SAMPLE: f32 = 1.0 / SAMPLE_RATE as f32;
/// Leaves headroom for several voices to peak together.
const VOICE_GAIN: f32 = 0.3;
const ECHO_FEEDBACK: f32 = 0.3;
/// The duration of the fade-out after the end of a score that does not loop.
const TAIL_SECONDS: f64 = 0.5;

/// Plays a score as an iterator of left and right samples, at [`SAMPLE_RATE`].
pub struct Synth {
    score: Arc<Score>,
    is_looping: bool,
    /// Samples since the start of the score.
    sample_index: u64,
    samples_per_unit: f64,
    voice_states: Vec<VoiceState>,
    echo_buffer: Vec<[f32; 2]>,
    echo_index: usize,
}

impl Synth {
    /// Creates a synthesiser that plays `score` once, then ends after a half-second fade-out.
    pub fn once(score: Arc<Score>) -> Self {
        let samples_per_unit = score.convert_to_seconds(1) * f64::from(SAMPLE_RATE);
        // The echo delay is a dotted eighth, but at least 60 ms so that it is audibly separate from the note.
        let delay = (samples_per_unit * f64::from(WHOLE_NOTE * 3 / 16)).max(f64::from(SAMPLE_RATE) * 0.06);
        let voice_states =
            score.voices.iter().map(|_| VoiceState { noise_state: 0x2545_F491, ..VoiceState::default() }).collect();
        Self {
            score,
            is_looping: false,
            sample_index: 0,
            samples_per_unit,
            voice_states,
            echo_buffer: vec![[0.0; 2]; delay as usize],
            echo_index: 0,
        }
    }

    /// Creates a synthesiser that repeats `score` from its loop point indefinitely. Releases and echoes continue across
    /// the loop boundary.
    pub fn looping(score: Arc<Score>) -> Self {
        Self { is_looping: true, ..Self::once(score) }
    }

    fn convert_to_sample_index(&self, position: u32) -> u64 {
        (f64::from(position) * self.samples_per_unit) as u64
    }

    fn seek_to_loop_start(&mut self) {
        self.sample_index = self.convert_to_sample_index(self.score.loop_start);
        for (state, voice) in self.voice_states.iter_mut().zip(&self.score.voices) {
            state.next_note_index = voice.notes.partition_point(|note| note.start < self.score.loop_start);
        }
    }
}

impl Iterator for Synth {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        let end = self.convert_to_sample_index(self.score.get_length());
        if self.is_looping && self.sample_index >= end {
            self.seek_to_loop_start();
        }
        let tail_samples = TAIL_SECONDS * f64::from(SAMPLE_RATE);
        let fade = 1.0 - self.sample_index.saturating_sub(end) as f64 / tail_samples;
        if fade <= 0.0 {
            return None;
        }
        let mut dry = [0.0; 2];
        let mut echo_send = [0.0; 2];
        for (state, voice) in self.voice_states.iter_mut().zip(&self.score.voices) {
            let is_due = |note: &&Note| (f64::from(note.start) * self.samples_per_unit) as u64 <= self.sample_index;
            if let Some(note) = voice.notes.get(state.next_note_index).filter(is_due) {
                state.start_note(*note, self.score.convert_to_seconds(note.length) as f32);
            }
            let sample = state.generate_sample(&voice.instrument) * VOICE_GAIN;
            let pan = f32::from(voice.instrument.pan) / 100.0;
            for (side, gain) in [(1.0 - pan).min(1.0), (1.0 + pan).min(1.0)].into_iter().enumerate() {
                dry[side] += sample * gain;
                echo_send[side] += sample * gain * f32::from(voice.instrument.echo) / 100.0;
            }
        }
        let wet = self.echo_buffer[self.echo_index];
        // Ping-pong delay: the channels swap on each repeat, which widens the stereo image.
        self.echo_buffer[self.echo_index] =
            [echo_send[1] + wet[1] * ECHO_FEEDBACK, echo_send[0] + wet[0] * ECHO_FEEDBACK];
        self.echo_index = (self.echo_index + 1) % self.echo_buffer.len();
        self.sample_index += 1;
        Some([0, 1].map(|side| (dry[side] + wet[side]) * fade as f32))
    }
}

/// The level of a sound, in decibels relative to full scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loudness {
    /// The level of the largest sample.
    pub peak: f64,
    /// The root mean square, up to the end of the last note.
    pub rms: f64,
}

impl Loudness {
    /// Renders `score` once and measures it, excluding the fade-out.
    pub fn from_score(score: Arc<Score>) -> Self {
        let sample_count = 2.0 * score.convert_to_seconds(score.get_length()) * f64::from(SAMPLE_RATE);
        Self::measure(Synth::once(score).flatten(), sample_count as usize)
    }

    /// Measures the first `sample_count` of `samples`.
    pub fn measure(samples: impl Iterator<Item = f32>, sample_count: usize) -> Self {
        let samples = samples.take(sample_count).map(f64::from);
        let (peak, energy) =
            samples.fold((0.0, 0.0), |(peak, energy), sample| (sample.abs().max(peak), energy + sample * sample));
        Self { peak: 20.0 * peak.log10(), rms: 10.0 * (energy / sample_count as f64).log10() }
    }
}

/// The playback state of one voice.
#[derive(Default)]
struct VoiceState {
    next_note_index: usize,
    note: Option<Note>,
    /// The number of samples since the note started.
    elapsed_samples: u32,
    /// The duration of the note, in seconds.
    note_seconds: f32,
    /// The envelope, smoothed so that a new note does not click.
    envelope_level: f32,
    phase: f32,
    noise_state: u32,
    last_noise_sample: f32,
}

impl VoiceState {
    fn start_note(&mut self, note: Note, seconds: f32) {
        self.note = Some(note);
        self.elapsed_samples = 0;
        self.note_seconds = seconds;
        self.next_note_index += 1;
    }

    fn generate_sample(&mut self, instrument: &Instrument) -> f32 {
        let Some(note) = self.note else { return 0.0 };
        let elapsed_seconds = self.elapsed_samples as f32 * SECONDS_PER_SAMPLE;
        self.elapsed_samples = self.elapsed_samples.saturating_add(1);
        let (sample, envelope) = match note.tone {
            NoteTone::Drum(drum) => self.generate_drum_sample(drum, elapsed_seconds),
            NoteTone::Pitch(from, to) => {
                let slide = (f32::from(to) - f32::from(from)) * (elapsed_seconds / self.note_seconds).min(1.0);
                let vibrato = f32::from(instrument.vibrato) / 100.0
                    * (elapsed_seconds * 6.0 * TAU).sin()
                    * (elapsed_seconds * 6.0).min(1.0);
                let frequency = 440.0 * ((f32::from(from) + slide + vibrato - 69.0) / 12.0).exp2();
                (
                    self.advance_oscillator(instrument.waveform, frequency),
                    compute_envelope(instrument, elapsed_seconds, self.note_seconds),
                )
            }
        };
        self.envelope_level += (envelope * f32::from(note.volume) / 100.0 - self.envelope_level) * 0.04;
        if elapsed_seconds > self.note_seconds && self.envelope_level < 1e-4 {
            self.note = None;
        }
        sample * self.envelope_level
    }

    fn generate_drum_sample(&mut self, drum: Drum, elapsed_seconds: f32) -> (f32, f32) {
        let decay = |seconds: f32| (-elapsed_seconds / seconds).exp();
        match drum {
            Drum::Kick => (self.advance_oscillator(Waveform::Sine, 48.0 + 130.0 * decay(0.025)) * 1.7, decay(0.08)),
            Drum::Tom => (self.advance_oscillator(Waveform::Triangle, 95.0 + 90.0 * decay(0.06)) * 1.4, decay(0.1)),
            Drum::Snare => (
                self.generate_white_noise() * 0.8 + self.advance_oscillator(Waveform::Triangle, 185.0) * decay(0.03),
                decay(0.06),
            ),
            Drum::ClosedHat => (self.generate_high_passed_noise() * 0.45, decay(0.016)),
            Drum::OpenHat => (self.generate_high_passed_noise() * 0.4, decay(0.09)),
            Drum::Crash => (self.generate_high_passed_noise() * 0.35 + self.generate_white_noise() * 0.35, decay(0.35)),
        }
    }

    fn advance_oscillator(&mut self, waveform: Waveform, frequency: f32) -> f32 {
        let phase_increment =
            (frequency * SECONDS_PER_SAMPLE * if waveform == Waveform::Noise { 8.0 } else { 1.0 }).min(1.0);
        let has_wrapped = self.phase + phase_increment >= 1.0;
        self.phase = (self.phase + phase_increment).fract();
        let phase = self.phase;
        let saw = |phase: f32| 2.0 * phase - 1.0 - compute_poly_blep(phase, phase_increment);
        // The difference of two saws is a pulse with no offset from zero.
        let pulse = |duty: f32| (saw(phase) - saw((phase + duty).fract())) * 0.7;
        match waveform {
            Waveform::Square => pulse(0.5),
            Waveform::Pulse => pulse(0.25),
            Waveform::ThinPulse => pulse(0.125),
            Waveform::Saw => saw(phase),
            Waveform::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
            Waveform::Sine => (phase * TAU).sin(),
            Waveform::Noise => {
                if has_wrapped {
                    self.last_noise_sample = self.generate_white_noise();
                }
                self.last_noise_sample
            }
        }
    }

    fn generate_white_noise(&mut self) -> f32 {
        self.noise_state = self.noise_state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.noise_state as i32 as f32 / i32::MAX as f32
    }

    /// Returns white noise through a first-difference high-pass filter.
    fn generate_high_passed_noise(&mut self) -> f32 {
        let previous = self.last_noise_sample;
        self.last_noise_sample = self.generate_white_noise();
        self.last_noise_sample - previous
    }
}

/// Returns the ADSR level at `elapsed_seconds` into a note that lasts `note_seconds`. The release starts slightly
/// before the note ends, so that repeated notes are distinct.
fn compute_envelope(instrument: &Instrument, elapsed_seconds: f32, note_seconds: f32) -> f32 {
    let [attack, decay, release] =
        [instrument.attack, instrument.decay, instrument.release].map(|ms| f32::from(ms.max(1)) / 1000.0);
    let release_start = note_seconds - (note_seconds * 0.1).min(0.02);
    let envelope_time = elapsed_seconds.min(release_start);
    let sustain = f32::from(instrument.sustain) / 100.0;
    let level = if envelope_time < attack {
        envelope_time / attack
    } else {
        sustain + (1.0 - sustain) * (1.0 - (envelope_time - attack) / decay).max(0.0)
    };
    level * (1.0 - (elapsed_seconds - envelope_time) / release).max(0.0)
}

/// Returns the polynomial band-limited step (PolyBLEP) that smooths a waveform's discontinuity. Without it, high notes
/// alias.
fn compute_poly_blep(phase: f32, phase_increment: f32) -> f32 {
    if phase < phase_increment {
        let t = phase / phase_increment;
        2.0 * t - t * t - 1.0
    } else if phase > 1.0 - phase_increment {
        let t = (phase - 1.0) / phase_increment;
        t * t + 2.0 * t + 1.0
    } else {
        0.0
    }
}
