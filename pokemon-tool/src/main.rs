//! The command-line tool. Each command is a thin wrapper around `pokemon-lib`.

mod commands;
mod output;
mod overwrite;
mod pack;

use commands::{bake, map, migrate, new, play, playtest, rename, save, simulate, sound, validate};
use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use output::CommandStatus;
use pack::PackOption;

/// Checks, plays and simulates packs of the monster-catching RPG kit, and converts their saves.
///
/// Exit status: 0 fine, 1 the input has problems, 2 wrong usage.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    pack: PackOption,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Validate(validate::ValidateCommand),
    New(new::NewCommand),
    Rename(rename::RenameCommand),
    Migrate(migrate::MigrateCommand),
    #[command(subcommand)]
    Save(save::SaveCommand),
    Play(play::PlayCommand),
    Playtest(playtest::PlaytestCommand),
    Simulate(simulate::SimulateCommand),
    #[command(subcommand)]
    Map(map::MapCommand),
    Bake(bake::BakeCommand),
    #[command(subcommand)]
    Sound(sound::SoundCommand),
    /// Prints a script that completes these commands in a shell
    #[command(after_help = "Example:\n  pokemon-tool completions bash >> ~/.bash_completion")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let Cli { pack, command } = Cli::parse();
    let result = match command {
        Command::Validate(command) => command.run(&pack),
        Command::New(command) => command.run(),
        Command::Rename(command) => command.run(&pack),
        Command::Migrate(command) => command.run(&pack),
        Command::Save(command) => command.run(&pack),
        Command::Play(command) => command.run(&pack),
        Command::Playtest(command) => command.run(&pack),
        Command::Simulate(command) => command.run(&pack),
        Command::Map(command) => command.run(&pack),
        Command::Bake(command) => command.run(&pack),
        Command::Sound(command) => command.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    match result {
        Ok(CommandStatus::Success) => ExitCode::SUCCESS,
        Ok(CommandStatus::Failure) => ExitCode::FAILURE,
        Err(error) => {
            output::print_error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<CommandStatus> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    output::print_line(io::read_to_string(&script[..])?)?;
    Ok(CommandStatus::Success)
}
