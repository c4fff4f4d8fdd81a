//! A parser from note text to a [`Score`]. `docs/art-and-sound.md` describes the format.

use std::ops::RangeInclusive;

use super::score::{Drum, Instrument, Note, NoteTone, Score, Voice, WHOLE_NOTE, Waveform};

const MAX_VOICES: usize = 8;
/// Nested repeats multiply, so without this limit a short file could expand to billions of notes.
const MAX_TOKENS: usize = 100_000;
const MAX_REPEAT_DEPTH: usize = 64;
const MAX_DURATION_MINUTES: f64 = 30.0;

/// A syntax error or an exceeded limit in note text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct NotesError {
    /// The line number, counted from 1.
    pub line: usize,
    /// The description of the error.
    pub message: String,
}

/// Parses the note text in `text`. It must have a nonzero length after its loop point.
pub fn parse(text: &str) -> Result<Score, NotesError> {
    let mut parser =
        ScoreParser { tempo: 120, bar_length: WHOLE_NOTE, loop_start: 0, voice_builders: Vec::new(), token_count: 0 };
    for (index, line) in text.lines().enumerate() {
        let line = line.split("//").next().unwrap_or(line);
        parser.parse_line(line).map_err(|message| NotesError { line: index + 1, message })?;
    }
    let voices = parser.voice_builders.into_iter().map(|builder| builder.voice).collect();
    let score = Score { tempo: parser.tempo, loop_start: parser.loop_start, voices };
    let message = match score.get_length() {
        length if length <= score.loop_start => "there are no notes to play".into(),
        length if score.convert_to_seconds(length) > MAX_DURATION_MINUTES * 60.0 => {
            format!("the piece is past the limit of {MAX_DURATION_MINUTES} minutes")
        }
        _ => return Ok(score),
    };
    Err(NotesError { line: text.lines().count().max(1), message })
}

struct ScoreParser<'a> {
    tempo: u32,
    bar_length: u32,
    loop_start: u32,
    voice_builders: Vec<VoiceBuilder<'a>>,
    token_count: usize,
}

/// A voice that is being parsed, with the note length and volume that apply to its following notes.
struct VoiceBuilder<'a> {
    name: &'a str,
    voice: Voice,
    note_length: u32,
    volume: u8,
}

impl<'a> ScoreParser<'a> {
    fn parse_line(&mut self, line: &'a str) -> Result<(), String> {
        if let Some((name, notes)) = line.split_once(':') {
            return self.parse_notes(name.trim(), notes);
        }
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["tempo", beats] => self.tempo = parse_integer("the tempo", beats, 20..=999)? as u32,
            ["meter", meter] => {
                let (beats, beat) = meter.split_once('/').ok_or("write the meter as in `meter 3/4`")?;
                self.bar_length = parse_integer("the meter", beats, 1..=32)? as u32 * parse_note_length(beat)?;
            }
            ["loop"] => {
                self.loop_start = self.voice_builders.first().map_or(0, |builder| builder.voice.length);
                if let Some(builder) =
                    self.voice_builders.iter().find(|builder| builder.voice.length != self.loop_start)
                {
                    return Err(format!(
                        "at `loop`, voice `{}` does not have the same length as the first voice",
                        builder.name
                    ));
                }
            }
            ["voice", name, waveform, ref settings @ ..] => {
                if self.voice_builders.len() == MAX_VOICES
                    || self.voice_builders.iter().any(|builder| builder.name == name)
                {
                    return Err(format!(
                        "cannot add voice `{name}`: a score has at most {MAX_VOICES} voices, with unique names"
                    ));
                }
                self.voice_builders.push(VoiceBuilder::new(name, waveform, settings)?);
            }
            _ => return Err("expected `tempo N`, `meter N/N`, `voice NAME WAVE`, `loop` or `NAME: notes`".into()),
        }
        Ok(())
    }

    fn parse_notes(&mut self, name: &str, notes: &str) -> Result<(), String> {
        let builder = self.voice_builders.iter_mut().find(|builder| builder.name == name);
        let builder = builder.ok_or_else(|| format!("there is no voice `{name}`; add `voice {name} square` above"))?;
        let padded_notes = notes.replace('[', " [ ").replace(']', " ]").replace('|', " | ");
        let tokens = expand_repeats(padded_notes.split_whitespace(), MAX_TOKENS - self.token_count)?;
        self.token_count += tokens.len();
        tokens.into_iter().try_for_each(|token| builder.parse_token(token, self.bar_length))
    }
}

/// Expands each `[ ... ]N` in `tokens` to N copies. Returns an error if the result exceeds `max_tokens`.
fn expand_repeats<'t>(tokens: impl Iterator<Item = &'t str>, max_tokens: usize) -> Result<Vec<&'t str>, String> {
    let mut expanded = Vec::new();
    let mut repeat_starts = Vec::new();
    let create_limit_error =
        || format!("the piece is past the limit of {MAX_TOKENS} notes or {MAX_REPEAT_DEPTH} nested repeats");
    for token in tokens {
        if token == "[" {
            repeat_starts.push(expanded.len());
        } else if let Some(count) = token.strip_prefix(']') {
            let body = repeat_starts.pop().ok_or("this `]` has no `[` on its line")?..expanded.len();
            for _ in 1..parse_integer("a repeat count", count, 1..=256)? {
                if expanded.len() + body.len() > max_tokens {
                    return Err(create_limit_error());
                }
                expanded.extend_from_within(body.clone());
            }
        } else {
            expanded.push(token);
        }
        if expanded.len() > max_tokens || repeat_starts.len() > MAX_REPEAT_DEPTH {
            return Err(create_limit_error());
        }
    }
    if repeat_starts.is_empty() { Ok(expanded) } else { Err("this `[` has no `]` on its line".into()) }
}

impl<'a> VoiceBuilder<'a> {
    fn new(name: &'a str, waveform: &str, settings: &[&str]) -> Result<Self, String> {
        let waveform = match waveform {
            "square" => Waveform::Square,
            "pulse" => Waveform::Pulse,
            "thin" => Waveform::ThinPulse,
            "triangle" => Waveform::Triangle,
            "saw" => Waveform::Saw,
            "sine" => Waveform::Sine,
            "noise" => Waveform::Noise,
            _ => return Err(format!("`{waveform}` is not square, pulse, thin, triangle, saw, sine or noise")),
        };
        let mut instrument =
            Instrument { waveform, attack: 3, decay: 80, release: 30, sustain: 70, echo: 0, vibrato: 0, pan: 0 };
        let mut volume = 60;
        for setting in settings {
            match setting.split_once('=') {
                Some((key @ "volume", value)) => volume = parse_integer(key, value, 0..=100)? as u8,
                Some((key @ "sustain", value)) => instrument.sustain = parse_integer(key, value, 0..=100)? as u8,
                Some((key @ "echo", value)) => instrument.echo = parse_integer(key, value, 0..=100)? as u8,
                Some((key @ "attack", value)) => instrument.attack = parse_integer(key, value, 0..=10_000)? as u16,
                Some((key @ "decay", value)) => instrument.decay = parse_integer(key, value, 0..=10_000)? as u16,
                Some((key @ "release", value)) => instrument.release = parse_integer(key, value, 0..=10_000)? as u16,
                Some((key @ "vibrato", value)) => instrument.vibrato = parse_integer(key, value, 0..=1200)? as u16,
                Some((key @ "pan", value)) => instrument.pan = parse_integer(key, value, -100..=100)? as i8,
                _ => {
                    return Err(format!(
                        "`{setting}` is not volume, attack, decay, sustain, release, vibrato, pan or echo"
                    ));
                }
            }
        }
        Ok(Self {
            name,
            voice: Voice { instrument, notes: Vec::new(), length: 0 },
            note_length: WHOLE_NOTE / 4,
            volume,
        })
    }

    fn parse_token(&mut self, token: &str, bar_length: u32) -> Result<(), String> {
        let start = self.voice.length;
        if token == "|" {
            let bar_number = start / bar_length + 1;
            let beats = f64::from(start % bar_length) * 4.0 / f64::from(WHOLE_NOTE);
            let create_bar_error =
                || format!("`|` falls {beats} quarter notes into bar {bar_number} of `{}`", self.name);
            return if start.is_multiple_of(bar_length) { Ok(()) } else { Err(create_bar_error()) };
        }
        if let Some(volume) = token.strip_prefix('v') {
            self.volume = parse_integer("the volume", volume, 0..=100)? as u8;
            return Ok(());
        }
        let (note_name, length) =
            token.split_once('/').map_or((token, None), |(note_name, length)| (note_name, Some(length)));
        if let Some(length) = length {
            self.note_length = parse_note_length(length)?;
        }
        match note_name {
            "r" => {}
            "-" => {
                if let Some(tied_note) = self.voice.notes.last_mut().filter(|note| note.start + note.length == start) {
                    tied_note.length += self.note_length;
                }
            }
            _ => {
                self.voice.notes.push(Note {
                    start,
                    length: self.note_length,
                    volume: self.volume,
                    tone: parse_tone(note_name)?,
                });
            }
        }
        self.voice.length += self.note_length;
        Ok(())
    }
}

fn parse_tone(note_name: &str) -> Result<NoteTone, String> {
    Ok(match note_name {
        "kick" => NoteTone::Drum(Drum::Kick),
        "snare" => NoteTone::Drum(Drum::Snare),
        "hat" => NoteTone::Drum(Drum::ClosedHat),
        "open" => NoteTone::Drum(Drum::OpenHat),
        "tom" => NoteTone::Drum(Drum::Tom),
        "crash" => NoteTone::Drum(Drum::Crash),
        _ => {
            let (from, to) = note_name.split_once('>').unwrap_or((note_name, note_name));
            let pitches = parse_pitch(from).zip(parse_pitch(to));
            let (from, to) = pitches.ok_or_else(|| format!("`{note_name}` is not a note such as c4, f#5 or bb2"))?;
            NoteTone::Pitch(from, to)
        }
    })
}

/// Converts a note `name`, such as `f#5`, to its MIDI note number.
fn parse_pitch(name: &str) -> Option<u8> {
    let (letter, accidental, octave) = match *name.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let semitone = [9, 11, 0, 2, 4, 5, 7].get(usize::from(letter.to_ascii_lowercase().checked_sub(b'a')?))?;
    let octave = char::from(octave).to_digit(9)? as u8;
    (12 * (octave + 1) + semitone).checked_add_signed(accidental)
}

/// Converts a length, such as `8` or `4.`, to score units.
fn parse_note_length(text: &str) -> Result<u32, String> {
    let (digits, halves) = text.strip_suffix('.').map_or((text, 2), |digits| (digits, 3));
    match digits.parse::<u32>() {
        Ok(divisor @ (1 | 2 | 3 | 4 | 6 | 8 | 12 | 16 | 24 | 32 | 48 | 64)) => Ok(WHOLE_NOTE / divisor * halves / 2),
        _ => Err(format!("`/{text}` is not a length; use 1, 2, 4, 8, 16, 32 or 64, or 3, 6, 12, 24 or 48")),
    }
}

/// Parses `text` as an integer in `range`. `description` names the value in the error message.
fn parse_integer(description: &str, text: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| {
        format!("{description} must be a number from {} to {}, not `{text}`", range.start(), range.end())
    })
}
