//! The report as workflow commands, which GitHub shows on the lines of a pull request.

use std::io;

use pokemon_lib::content::Diagnostic;

use super::result::ValidationResult;
use crate::output::{self, escape_control_characters};

pub fn print_report(result: &ValidationResult) -> io::Result<()> {
    for (file, diagnostic @ Diagnostic { code, line, column, message, help, .. }) in result.iter_diagnostics() {
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        let file = escape_property(&file.replace(std::path::MAIN_SEPARATOR, "/"));
        let text =
            escape_data(&help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}\nhelp: {help}")));
        output::print_line(format_args!("::{level} file={file},line={line},col={column},title={code}::{text}"))?;
    }
    // The prefix keeps a directory's name from being parsed as a workflow command.
    output::print_line(format_args!("Checked {}", escape_control_characters(&result.format_summary())))
}

/// A workflow command ends at a line break, so line breaks in `text` must be escaped.
fn escape_data(text: &str) -> String {
    escape_control_characters(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
