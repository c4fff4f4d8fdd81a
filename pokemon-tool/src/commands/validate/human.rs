//! The human-readable report: each diagnostic with its source line, in the style of rustc.

use std::{io, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use pokemon_lib::content::Diagnostic;

use super::result::ValidationResult;
use crate::output::{self, escape_control_characters};

/// In bytes. For a longer line, only the position is printed.
const MAX_LINE_LENGTH: usize = 10_000;

pub fn print_report(result: &ValidationResult) -> io::Result<()> {
    let diagnostics: Vec<_> = result.iter_diagnostics().collect();
    for file_diagnostics in diagnostics.chunk_by(|(first_file, _), (second_file, _)| first_file == second_file) {
        let text = file_diagnostics.iter().find(|(_, diagnostic)| diagnostic.span.is_some());
        let text = text.and_then(|(_, diagnostic)| result.read_source_text(diagnostic)).unwrap_or_default();
        file_diagnostics
            .iter()
            .try_for_each(|(file, diagnostic)| output::print_line(render_diagnostic(file, &text, diagnostic)))?;
    }
    output::print_line(escape_control_characters(&result.format_summary()))
}

fn render_diagnostic(file: &str, text: &str, diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let (title, file) = (
        level.primary_title(escape_control_characters(&diagnostic.message)).id(diagnostic.code.name()),
        escape_control_characters(file),
    );
    let group = match (diagnostic.span.clone().and_then(|span| find_first_line(text, span)), &diagnostic.span) {
        (Some((line, span)), _) => {
            let snippet = Snippet::source(line).line_start(diagnostic.line).path(file);
            title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        (None, Some(_)) => {
            title.element(Origin::path(file).line(diagnostic.line).char_column(diagnostic.column as usize))
        }
        (None, None) => title.element(Origin::path(file)),
    };
    // Each line of help gets its own prefix, so that text from a pack cannot start a line of output.
    let levels = std::iter::once(Level::HELP).chain(std::iter::repeat(Level::HELP.no_name()));
    let help = diagnostic.help.iter().flat_map(|help| help.lines()).zip(levels);
    Renderer::styled()
        .render(&[group.elements(help.map(|(line, level)| level.message(escape_control_characters(line))))])
        + "\n"
}

/// The line on which a span starts, and the part of it that the span covers.
fn find_first_line(text: &str, span: Range<usize>) -> Option<(&str, Range<usize>)> {
    let (before, after) = text.split_at_checked(span.start)?;
    let (start, end) =
        (before.rfind('\n').map_or(0, |offset| offset + 1), span.start + after.find('\n').unwrap_or(after.len()));
    let line = Some(&text[start..end]).filter(|line| (1..=MAX_LINE_LENGTH).contains(&line.len()))?;
    Some((line, span.start - start..span.end.min(end) - start))
}
