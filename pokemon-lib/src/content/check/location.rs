//! Converts value paths to lines and columns. The text is parsed again only if it has a diagnostic.

use std::{collections::BTreeMap, ops::Range};

use crate::content::{
    diagnostic::{Code, Diagnostic},
    io::{files, pack::Document},
    syntax::{PathSegment, RonNode},
};

/// Further diagnostics in a file are only counted.
const MAX_DIAGNOSTICS_PER_FILE: usize = 1000;

/// The limit on values, lines and comments. A larger syntax tree would take gigabytes, so diagnostics in such a file
/// give their path instead of a line.
const MAX_TREE_ELEMENTS: usize = 500_000;

/// The path to a value, and its diagnostic. An empty path means the whole file.
pub type PathDiagnostic = (Vec<PathSegment>, Diagnostic);

/// Collects the diagnostics of one file. Those beyond the limit get no path, whose cost grows with its depth.
#[derive(Default)]
pub struct DiagnosticCollector {
    pub diagnostics: Vec<PathDiagnostic>,
    counts: BTreeMap<Code, usize>,
}

impl DiagnosticCollector {
    pub fn add(&mut self, path: impl FnOnce() -> Vec<PathSegment>, diagnostic: Diagnostic) {
        let count = self.counts.entry(diagnostic.code).or_default();
        *count += 1;
        self.diagnostics.push((if *count <= MAX_DIAGNOSTICS_PER_FILE { path() } else { Vec::new() }, diagnostic));
    }
}

/// Resolves each path in `diagnostics` to a line and column of the file of `document`.
pub fn locate_diagnostics<T>(document: &Document<T>, diagnostics: Vec<PathDiagnostic>) -> Vec<Diagnostic> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let text = files::decode_text(&document.source).unwrap_or_default();
    locate_diagnostics_in_text(&document.path, &text, &text, diagnostics)
}

/// As [`locate_diagnostics`], with paths resolved in `parsed_text`, which has the same byte offsets as `text`.
pub(super) fn locate_diagnostics_in_text(
    file: &str,
    text: &str,
    parsed_text: &str,
    mut diagnostics: Vec<PathDiagnostic>,
) -> Vec<Diagnostic> {
    // Errors are sorted first, so that truncation never makes a pack pass.
    diagnostics.sort_by_key(|(_, diagnostic)| !diagnostic.is_error());
    if diagnostics.len() > MAX_DIAGNOSTICS_PER_FILE {
        let omitted_count = diagnostics.len() - MAX_DIAGNOSTICS_PER_FILE;
        let code = diagnostics[MAX_DIAGNOSTICS_PER_FILE].1.code;
        diagnostics.truncate(MAX_DIAGNOSTICS_PER_FILE);
        diagnostics.push((
            Vec::new(),
            Diagnostic::new(code, format!("{omitted_count} more problems in this file are not shown")),
        ));
    }
    let count_elements =
        || parsed_text.bytes().filter(|byte| matches!(byte, b',' | b'(' | b'[' | b'\n' | b'/')).count();
    let should_parse = diagnostics.iter().any(|(path, _)| !path.is_empty()) && count_elements() <= MAX_TREE_ELEMENTS;
    let tree = should_parse.then(|| RonNode::parse(parsed_text)).flatten();
    for (path, diagnostic) in diagnostics.iter_mut().filter(|(path, _)| tree.is_none() && !path.is_empty()) {
        diagnostic.message += &format!(" (at {})", path.iter().map(format_segment).collect::<Vec<_>>().join("."));
    }
    let span = |path: &[PathSegment]| {
        Some(tree.as_ref().filter(|_| !path.is_empty())?.find_by_path(parsed_text, path).span.clone())
    };
    let mut spanned: Vec<_> =
        diagnostics.into_iter().map(|(path, diagnostic)| (span(&path), diagnostic.with_file(file))).collect();
    spanned.sort_by_key(|(span, _)| span.as_ref().map(|span| span.start));
    // Each position is computed relative to the previous one, so the text is scanned once.
    let mut previous_start = 0;
    let mut line = 1;
    let mut column = 1;
    let locate_next = |(span, diagnostic): (Option<Range<usize>>, Diagnostic)| {
        let Some(span) = span else { return diagnostic };
        let relative =
            diagnostic.with_span(&text[previous_start..], span.start - previous_start..span.end - previous_start);
        column = if relative.line == 1 { column + relative.column - 1 } else { relative.column };
        previous_start = span.start;
        line = line + relative.line - 1;
        Diagnostic { line, column, span: Some(span), ..relative }
    };
    spanned.into_iter().map(locate_next).collect()
}

fn format_segment(segment: &PathSegment) -> String {
    match segment {
        PathSegment::Field(name) => (*name).to_owned(),
        PathSegment::Index(index) => index.to_string(),
        PathSegment::Key(key) => key.clone(),
    }
}
