//! Results go to standard output, and progress and errors to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use clap::ValueEnum;
use serde::Serialize;

/// The result of a command that ran to completion. `Failure` means that its input has problems, and gives exit status
/// 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommandStatus {
    Success,
    Failure,
}

impl CommandStatus {
    pub const fn from_success(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::Failure }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Human,
    Json,
}

/// Prints `line` to standard output. A broken pipe, such as `head` causes, is not an error.
pub fn print_line(line: impl Display) -> io::Result<()> {
    match writeln!(anstream::stdout().lock(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    print_line(serde_json::to_string_pretty(value)?)
}

/// Prints `message` to standard error. A write error is ignored, because it could not be reported.
pub fn print_note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape_control_characters(&message.to_string()));
}

pub fn print_error(message: impl Display) {
    print_note(format_args!("error: {message}"));
}

/// Escapes control characters, so that `text` from a pack or a save is safe to print in a terminal.
pub fn escape_control_characters(text: &str) -> String {
    text.chars()
        .map(
            |character| {
                if character.is_control() { character.escape_default().to_string() } else { character.to_string() }
            },
        )
        .collect()
}
