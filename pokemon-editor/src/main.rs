//! Opens the app's window.

#![cfg_attr(not(test), windows_subsystem = "windows")]

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::anyhow;
use clap::Parser;
use pokemon_editor::{APP_ID, App, LaunchConfig, show_message_box};
use pokemon_lib::{Replay, content::Pack};

/// Plays a monster-catching RPG. F1 opens the editor, M mutes, F9 writes a replay, and F11 is full screen.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// A pack directory, or `adventure` or `classic` [default: a pack directory beside the app, or else `adventure`]
    pack: Option<PathBuf>,
    /// Opens with the editor showing
    #[arg(long)]
    edit: bool,
    /// Sets the random seed, so that every run has the same random numbers
    #[arg(long)]
    seed: Option<u64>,
    /// Stores saves in this directory instead of the platform's data directory
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
    /// Starts with the sound muted
    #[arg(long)]
    mute: bool,
    /// Plays a replay, then returns control to the player
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    replay: Option<PathBuf>,
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|usage| {
        show_message_box(&usage.to_string());
        usage.exit()
    });
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            show_message_box(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { pack, edit, seed, saves: save_directory, mute, replay }: Cli) -> anyhow::Result<()> {
    let find_adjacent_pack = || find_pack_in(env::current_exe().ok()?.parent()?);
    let pack = pack.or_else(find_adjacent_pack).unwrap_or(pokemon_content::DEFAULT.into());
    let launch = LaunchConfig { seed, save_directory, mute, ..LaunchConfig::open(&pack, edit)? };
    let window_options = launch.build_window_options()?;
    let replay = replay.as_deref().map(Replay::read).transpose()?;
    let create_app = |creation_context: &eframe::CreationContext| {
        let mut app = App::new(creation_context, launch);
        if let Some(replay) = replay {
            app.play_replay(replay);
        }
        app
    };
    eframe::run_native(APP_ID, window_options, Box::new(|creation_context| Ok(Box::new(create_app(creation_context)))))
        .map_err(|error| {
            // The message ends with the cause, after a source location in the windowing library.
            let error = error.to_string();
            anyhow!("cannot open a window; is there a display? ({})", error.rsplit(": ").next().unwrap_or_default())
        })
}

/// Returns the pack subdirectory of `directory` that is named `pack`, or else its only pack subdirectory.
fn find_pack_in(directory: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(directory).ok()?.flatten().map(|entry| entry.path());
    let packs: Vec<PathBuf> = entries.filter(|path| Pack::is_pack_directory(path)).collect();
    packs.iter().find(|path| path.ends_with("pack") || packs.len() == 1).cloned()
}

#[cfg(test)]
mod tests {
    use pokemon_lib::content::MANIFEST_PATH;

    use super::*;

    #[test]
    fn find_pack_in_returns_the_only_pack_or_the_one_named_pack() {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("not-a-pack")).unwrap();
        assert_eq!(find_pack_in(directory.path()), None);
        let found = ["one", "two", "pack"].map(|name| {
            fs::create_dir(directory.path().join(name)).unwrap();
            fs::write(directory.path().join(name).join(MANIFEST_PATH), "").unwrap();
            find_pack_in(directory.path())
        });
        assert_eq!(found, [Some(directory.path().join("one")), None, Some(directory.path().join("pack"))]);
    }
}
