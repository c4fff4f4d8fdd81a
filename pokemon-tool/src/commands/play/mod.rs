//! The `play` subcommand.

pub(crate) mod gif_recorder;

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::Args;
use pokemon_lib::{
    Input, Replay, Timeline,
    authoring::bake::provenance::{MediaFormat, add_checksum},
    content::io::files,
    replay::{ReplayWarning, Start, format_ticks},
    save::{Format, MemorySaves},
};

use super::save;
use crate::{output, output::CommandStatus, overwrite::OverwriteOption, pack::PackOption};
use gif_recorder::GifRecorder;

/// Runs the game with no window, and prints what is on screen at the end as JSON
#[derive(Args)]
#[command(
    after_help = "Example:\n  printf 'tap confirm\\nwait 120\\n' | pokemon-tool play --input - --screenshot start.png"
)]
pub struct PlayCommand {
    /// A replay, or steps, one to a line: `tap confirm`, `wait 120`, `hold down+run 32`. `-` is standard input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// [default: the replay's own, or else 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Starts on the field, where this save left off
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Writes the last frame
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Writes the run as a clip
    #[arg(long, value_name = "OUT.gif")]
    gif: Option<PathBuf>,
    /// Leaves the ticks before this one out of the clip
    #[arg(long, value_name = "TICK", default_value_t = 0, requires = "gif")]
    gif_from: u64,
    /// Makes the clip this many times as wide and high
    #[arg(long, value_name = "N", default_value_t = 1, requires = "gif", value_parser = clap::value_parser!(u16).range(1..=4))]
    gif_scale: u16,
    /// Writes the progress at the end, as .json or .ron
    #[arg(long, value_name = "FILE")]
    write_save: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteOption,
}

impl PlayCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        self.write_save.as_deref().map(Format::from_path).transpose()?;
        let content = pack_option.load_content()?;
        let is_piped = self.input == Path::new("-");
        let text = if is_piped { files::read_stream(io::stdin()) } else { files::read_text(&self.input) };
        let name = if is_piped { "standard input".into() } else { self.input.to_string_lossy() };
        let mut replay =
            text.and_then(|text| Replay::parse(&text)).map_err(|diagnostic| diagnostic.with_file(&*name))?;
        replay.start.seed = self.seed.unwrap_or(replay.start.seed);
        if let Some(file) = &self.save {
            for (kind, name) in content.link(replay.start.progress.insert(save::load_progress(file, &content)?)) {
                output::print_note(format_args!(
                    "warning: {}: the pack has no {} `{name}`",
                    file.display(),
                    kind.noun()
                ));
            }
        }
        let warn = |warning: ReplayWarning| output::print_note(format_args!("warning: {name}: {warning}"));
        if let Some(warning) = replay.check_content(&content) {
            warn(warning);
        }

        let mut recorder = self.gif.is_some().then(|| self.create_gif_recorder(replay.ticks())).transpose()?;
        let mut timeline = Timeline::new(content, Start::default());
        let mut unused_saves = MemorySaves::default();
        timeline.repeat(replay);
        while let Some((tick, _)) = timeline.repeating() {
            timeline.tick(Input::default(), &mut unused_saves);
            if let Some(recorder) = recorder.as_mut().filter(|_| tick >= self.gif_from) {
                recorder.add_tick(timeline.game())?;
            }
        }

        let warning = timeline.take_replay_warning();
        let game = timeline.game();
        if let Some((file, recorder)) = self.gif.as_ref().zip(recorder) {
            self.overwrite.write_file(file, &add_checksum(MediaFormat::Gif, recorder.finish()?))?;
        }
        if let Some(file) = &self.screenshot {
            self.overwrite.write_png(file, game.screenshot().bitmap())?;
        }
        if let Some(file) = &self.write_save {
            let save = game.save_file().context("there is no game to save: the run ended on the title screen")?;
            // Writing to the save that the run started from continues that game, as saving in a slot does.
            let overwrite = if self.save == self.write_save { OverwriteOption::FORCE } else { self.overwrite };
            overwrite.write_save(file, &save)?;
        }
        output::print_json(&game.observe())?;
        if let Some(warning @ ReplayWarning::Diverged { .. }) = warning {
            output::print_error(format_args!("{name}: {warning}"));
            return Ok(CommandStatus::Failure);
        }
        if let Some(warning) = warning {
            warn(warning);
        }
        Ok(CommandStatus::Success)
    }

    fn create_gif_recorder(&self, tick_count: u64) -> anyhow::Result<GifRecorder> {
        ensure!(self.gif_from < tick_count, "the clip would be empty: the run lasts {tick_count} ticks");
        let max_duration = format_ticks(gif_recorder::MAX_GIF_TICKS);
        let min_start_tick = tick_count.saturating_sub(gif_recorder::MAX_GIF_TICKS);
        ensure!(
            self.gif_from >= min_start_tick,
            "the clip is past the limit of {max_duration}; pass --gif-from {min_start_tick} or more"
        );
        GifRecorder::new(self.gif_scale)
    }
}
