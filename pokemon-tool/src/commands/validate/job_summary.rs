//! The full report as a GitHub Actions job summary, since GitHub shows only ten annotations per step.

use std::{env, fs::File, io::Write, path::Path};

use anyhow::Context;
use pokemon_lib::content::Diagnostic;

use super::result::ValidationResult;
use crate::output::escape_control_characters;

/// GitHub discards the summary of a step that writes more than this.
const MAX_SUMMARY_BYTES: usize = 1 << 20;
/// Space reserved for the line that counts omitted entries.
const FOOTER_BYTES: usize = 128;
const HEADING: &str = "\n### Pack validation\n\n";

/// Appends the report to the file that `GITHUB_STEP_SUMMARY` names, if that variable is set.
pub fn append_report(results: &[ValidationResult]) -> anyhow::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return Ok(()) };
    let append = || {
        let mut file = File::options().create(true).append(true).open(&path)?;
        let available_bytes = MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
        file.write_all(format_report(results, available_bytes).as_bytes())
    };
    append().with_context(|| format!("cannot write the job summary {}", Path::new(&path).display()))
}

/// Errors precede warnings, so warnings are the first to be omitted when the report exceeds `max_bytes`.
fn format_report(results: &[ValidationResult], max_bytes: usize) -> String {
    if max_bytes < HEADING.len() + FOOTER_BYTES {
        return String::new();
    }
    let mut diagnostics: Vec<_> = results.iter().flat_map(ValidationResult::iter_diagnostics).collect();
    diagnostics.sort_by_key(|(_, diagnostic)| !diagnostic.is_error());
    let summaries = results.iter().map(|result| format_code_line(&result.format_summary()));
    let entries = summaries.chain(diagnostics.iter().map(|(file, diagnostic)| format_diagnostic(file, diagnostic)));

    let mut report = HEADING.to_owned();
    for (index, entry) in entries.enumerate() {
        if report.len() + entry.len() + FOOTER_BYTES > max_bytes {
            let omitted_count = results.len() + diagnostics.len() - index;
            report += &format!("\n{omitted_count} more entries exceed the summary's size limit. See the step's log.\n");
            break;
        }
        report += &entry;
    }
    report
}

fn format_diagnostic(file: &str, diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, line, column, message, help, .. } = diagnostic;
    let level = if diagnostic.is_error() { "error" } else { "warning" };
    let mut entry = "\n".to_owned() + &format_code_line(&format!("{file}:{line}:{column}: {level}[{code}]: {message}"));
    for help_line in help.iter().flat_map(|help| help.lines()) {
        entry += &format_code_line(&format!("  {help_line}"));
    }
    entry
}

/// One line of an indented code block, in which Markdown and HTML have no effect. Line breaks are escaped, so `text`
/// cannot end the block.
fn format_code_line(text: &str) -> String {
    format!("    {}\n", escape_control_characters(text))
}
