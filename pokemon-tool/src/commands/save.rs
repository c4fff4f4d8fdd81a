//! The `save show`, `save check` and `save convert` subcommands.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::bail;
use clap::Subcommand;
use pokemon_lib::{
    analysis::lints,
    content::Content,
    engine::TICKS_PER_SECOND,
    rules::{Creature, Position, Progress},
    save::{Format, OPTIONS_FILE, SaveFile},
};

use crate::{
    output::{self, CommandStatus, escape_control_characters},
    overwrite::OverwriteOption,
    pack::PackOption,
};

/// The columns that remain beside a heading in a line of 100.
const LINE_WIDTH: usize = 86;

/// Reads, checks and converts saves
#[derive(Subcommand)]
#[command(after_help = "Example:\n  pokemon-tool save show slot1.json")]
pub enum SaveCommand {
    /// Prints a summary of a save
    #[command(after_help = "Example:\n  pokemon-tool save show slot1.json")]
    Show {
        /// A .json or .ron save
        file: PathBuf,
    },
    /// Says whether saves load against the pack
    #[command(after_help = "Example:\n  pokemon-tool --pack my-game save check saves/*.json")]
    Check {
        /// Saves, or folders that hold saves
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Converts a save between .json and .ron, and up to the current version
    #[command(after_help = "Example:\n  pokemon-tool save convert slot1.json slot1.ron")]
    Convert {
        /// The save to read. A field that is not known is refused, never dropped
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write, whose extension picks the format
        #[arg(value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        overwrite: OverwriteOption,
    },
}

impl SaveCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        match self {
            Self::Show { file } => {
                let (save, version) = SaveFile::read_with_version(&file)?;
                print_summary(&save, version)?;
            }
            Self::Convert { input, output, overwrite } => {
                Format::from_path(&output)?;
                overwrite.write_save(&output, &SaveFile::read(&input)?)?;
                output::print_line(format_args!("Wrote {}", output.display()))?;
            }
            Self::Check { files } => {
                return check_saves(&files, &*pack_option.load_content()?);
            }
        }
        Ok(CommandStatus::Success)
    }
}

/// Reads the progress from the save `file`. Fails if its pack id is not that of `content`.
pub fn load_progress(file: &Path, content: &Content) -> anyhow::Result<Progress> {
    let save = SaveFile::read(file)?;
    if save.pack != content.manifest().id {
        bail!(
            "{}: the save is from the pack `{}`, not `{}`; pass --pack",
            file.display(),
            save.pack,
            content.manifest().id
        );
    }
    Ok(save.progress)
}

fn check_saves(files: &[PathBuf], content: &Content) -> anyhow::Result<CommandStatus> {
    let mut is_success = true;
    for path in files {
        // A shell's `*.json` matches the options file as well as the slots.
        if path.ends_with(OPTIONS_FILE) && path.is_file() {
            output::print_line(escape_control_characters(&format!(
                "{}: the player's options, not a save",
                path.display()
            )))?;
            continue;
        }
        let saves = if path.is_dir() { lints::find_saves(path)? } else { vec![path.clone()] };
        if saves.is_empty() {
            output::print_error(format_args!("there is no save (.json or .ron) under {}", path.display()));
            is_success = false;
        }
        for save in saves {
            let mut lines: Vec<String> = lints::check_save(&save, content).iter().map(ToString::to_string).collect();
            is_success &= lines.is_empty();
            lines.extend(lines.is_empty().then(|| format!("{}: ok", save.display())));
            lines.iter().try_for_each(|line| output::print_line(escape_control_characters(line)))?;
        }
    }
    Ok(CommandStatus::from_success(is_success))
}

fn print_summary(SaveFile { pack, saved_at, progress, .. }: &SaveFile, version: u32) -> io::Result<()> {
    let minutes = progress.played / u64::from(TICKS_PER_SECOND) / 60;
    let clock = progress.clock;
    let format_position = |Position { map, at, .. }: &Position| format!("{} ({}, {})", map.name(), at.x, at.y);
    let finished = if progress.finished { ", finished" } else { "" };
    let guests = progress.nursery.guests.iter().chain(&progress.nursery.egg);
    let sections = [
        ("Saved", saved_at.iter().map(ToString::to_string).collect()),
        ("Place", vec![format!("{} at {:02}:{:02}", format_position(&progress.position), clock / 60, clock % 60)]),
        ("Wakes", progress.wake.iter().map(format_position).collect()),
        (
            "Played",
            vec![format!("{}h {:02}m, {}{finished}", minutes / 60, minutes % 60, format_step_count(progress.steps))],
        ),
        ("Money", vec![progress.money.to_string()]),
        ("Index", vec![format!("{} seen, {} caught", progress.seen.len(), progress.caught.len())]),
        ("Party", progress.party.iter().flat_map(format_creature_details).collect()),
        ("Nursery", guests.map(format_creature_brief).collect()),
        ("Storage", wrap_list(progress.storage.iter().flatten().map(format_creature_brief))),
        ("Bag", wrap_list(progress.bag.iter().map(|(item, count)| format!("{} x{count}", item.name())))),
        ("Beaten", wrap_list(progress.beaten.iter().map(|trainer| trainer.name().to_string()))),
        ("Flags", wrap_list(progress.flags.iter().map(ToString::to_string))),
        ("Counters", wrap_list(progress.counters.iter().map(|(name, value)| format!("{name} = {value}")))),
    ];
    output::print_line(escape_control_characters(&format!("{} in `{pack}` (save format {version})", progress.name)))?;
    for (heading, lines) in sections {
        for (heading, line) in std::iter::once(heading).chain(std::iter::repeat("")).zip(lines) {
            output::print_line(format_args!("{heading:10}{}", escape_control_characters(&line)))?;
        }
    }
    Ok(())
}

fn format_step_count(count: impl Into<u64>) -> String {
    match count.into() {
        1 => "1 step".into(),
        count => format!("{count} steps"),
    }
}

fn format_creature_brief(Creature { species, nickname, level, egg, .. }: &Creature) -> String {
    match (egg, nickname) {
        (Some(remaining_steps), _) => format!("{} egg ({} to go)", species.name(), format_step_count(*remaining_steps)),
        (None, Some(nickname)) => format!("{nickname} the {} Lv {level}", species.name()),
        (None, None) => format!("{} Lv {level}", species.name()),
    }
}

/// One line for the state of `creature`, followed by its moves.
fn format_creature_details(creature: &Creature) -> Vec<String> {
    if creature.egg.is_some() {
        return vec![format_creature_brief(creature)];
    }
    let mut details = vec![format_creature_brief(creature), format!("{} HP", creature.hp)];
    details.extend(creature.status.map(|status| format!("{status:?}").to_lowercase()));
    details.extend(creature.item.as_ref().map(|item| format!("holds {}", item.name())));
    let moves = wrap_list(
        creature.moves.iter().map(|known_move| format!("{} ({} PP)", known_move.known.name(), known_move.pp)),
    );
    [details.join(", ")].into_iter().chain(moves.iter().map(|line| format!("  {line}"))).collect()
}

/// Joins `entries` with commas, in lines of about `LINE_WIDTH` bytes.
fn wrap_list(entries: impl Iterator<Item = String>) -> Vec<String> {
    entries.fold(Vec::new(), |mut lines: Vec<String>, entry| {
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < LINE_WIDTH => *line += &format!(", {entry}"),
            _ => lines.push(entry),
        }
        lines
    })
}
