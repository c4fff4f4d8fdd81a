//! The `sound render` subcommand.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use clap::Subcommand;
use hound::{SampleFormat, WavSpec, WavWriter};
use pokemon_lib::{
    authoring::{
        bake::provenance::{MediaFormat, add_checksum},
        import::media::parse_verified_sound,
    },
    content::{DocumentValue, io::files, parse_notes},
    engine::{
        audio,
        audio::{SoundSource, stream::Stream, synth::Loudness},
    },
};

use crate::{
    output::{self, CommandStatus},
    overwrite::OverwriteOption,
};

/// Works with music and effects
#[derive(Subcommand)]
pub enum SoundCommand {
    /// Renders note text or a recording (OGG, WAV, MP3, FLAC) to a stereo WAV file, and prints its length and loudness
    #[command(after_help = "Example:\n  pokemon-tool sound render music/title.notes title.wav")]
    Render {
        /// A piece of music or an effect
        #[arg(value_name = "FILE")]
        input: PathBuf,
        /// The file to write
        #[arg(value_name = "OUT.wav")]
        output: PathBuf,
        #[command(flatten)]
        overwrite: OverwriteOption,
    },
}

impl SoundCommand {
    pub fn run(self) -> anyhow::Result<CommandStatus> {
        let Self::Render { input, output, overwrite } = self;
        let source = read_source(&input)?;
        let Stream { frames, sample_rate, duration } = Stream::open(&source, false)?;

        let mut wav = Cursor::new(Vec::new());
        let spec = WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut writer = WavWriter::new(&mut wav, spec)?;
        for sample in frames.flatten() {
            writer.write_sample((sample * f32::from(i16::MAX)) as i16)?;
        }
        writer.finalize()?;
        overwrite.write_file(&output, &add_checksum(MediaFormat::Wav, wav.into_inner()))?;

        let seconds = duration.as_secs_f64();
        let sample_count = (2.0 * seconds * f64::from(sample_rate)) as usize;
        let Loudness { peak, rms } = Loudness::measure(Stream::open(&source, false)?.frames.flatten(), sample_count);
        output::print_line(format_args!("{seconds:.2} s, peak {peak:.1} dB, RMS {rms:.1} dB"))?;
        Ok(CommandStatus::Success)
    }
}

/// Reads a recording or, if `path` has no sound file's extension, note text.
fn read_source(path: &Path) -> anyhow::Result<SoundSource> {
    let name = path.to_string_lossy();
    let source = if audio::Sound::EXTENSIONS.contains(&&*files::get_extension(&name)) {
        parse_verified_sound(&name, &files::read_bytes(path)?.into()).map(|sound| sound.source)
    } else {
        parse_notes(&files::read_text(path)?).map(SoundSource::Notes)
    };
    Ok(source.map_err(|diagnostic| diagnostic.with_file(name))?)
}
