//! Errors and warnings about a pack or a save, each with a location in a file.

// Embedders use this module, though its parent is hidden.
#![deny(missing_docs)]

use std::{fmt, ops::Range, sync::Arc};

pub use super::code::{Code, Severity};

/// In bytes. A message may quote a value of any length.
const MAX_MESSAGE_LENGTH: usize = 1000;

/// An error or a warning, with its location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The category, which determines the severity.
    pub code: Code,
    /// The path relative to the pack, with forward slashes.
    pub file: String,
    /// The line number, starting at 1.
    pub line: usize,
    pub column: u32,
    /// The byte range in the file's decoded text, which has no byte order mark or carriage returns. `None` means the
    /// whole file.
    pub span: Option<Range<usize>>,
    /// What is wrong.
    pub message: String,
    pub help: Option<Box<str>>,
    /// The known name that a misspelled one most likely stands for. `help` offers it in words.
    pub suggestion: Option<Arc<str>>,
}

impl Diagnostic {
    /// A diagnostic for a whole file, whose path is set by [`with_file`](Self::with_file). The middle of a `message` of
    /// over 1000 bytes is elided.
    pub fn new(code: Code, message: impl fmt::Display) -> Self {
        let mut message = message.to_string();
        if message.len() > MAX_MESSAGE_LENGTH {
            let [head, tail] = [MAX_MESSAGE_LENGTH / 2, message.len() - MAX_MESSAGE_LENGTH / 2];
            let [head, tail] = [head, tail].map(|index| message.floor_char_boundary(index));
            message = format!("{}...{}", &message[..head], &message[tail..]);
        }
        Self { code, file: String::new(), line: 1, column: 1, span: None, message, help: None, suggestion: None }
    }

    /// Sets the path of the file.
    pub fn with_file(self, file: impl Into<String>) -> Self {
        Self { file: file.into(), ..self }
    }

    /// Sets the location to `span`, a byte range in `text`. Panics unless `span.start` is a character boundary of
    /// `text`.
    pub fn with_span(self, text: &str, span: Range<usize>) -> Self {
        let before = &text[..span.start];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() as u32 + 1;
        Self { line, column, span: Some(span), ..self }
    }

    /// Sets the location to the whole of `line` in `text`, starting at 1.
    pub fn with_line(self, text: &str, line: usize) -> Self {
        let start = to_byte_offset(text, line, 1);
        self.with_span(text, start..start + text[start..].lines().next().map_or(0, str::len))
    }

    /// Sets the advice on how to fix it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into().into()), ..self }
    }

    /// Suggests the closest of `known_names`, if one is close to `unknown_name`.
    pub fn with_suggestion<'a>(self, unknown_name: &str, known_names: impl IntoIterator<Item = &'a str>) -> Self {
        match find_closest_name(unknown_name, known_names) {
            Some(name) => Self { suggestion: Some(name.into()), ..self.with_help(format!("did you mean `{name}`?")) },
            None => self,
        }
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.span {
            Some(_) => write!(formatter, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)?,
            None => write!(formatter, "{}: {}", self.file, self.message)?,
        }
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Suggests names until it has made a million comparisons, which bounds the cost of a file with many unknown names.
#[derive(Default)]
pub(crate) struct NameSuggester {
    comparison_count: usize,
}

impl NameSuggester {
    /// As [`Diagnostic::with_suggestion`].
    pub fn add_suggestion<'a, N: AsRef<str> + ?Sized + 'a>(
        &mut self,
        diagnostic: Diagnostic,
        unknown_name: &str,
        known_names: impl Iterator<Item = &'a N>,
    ) -> Diagnostic {
        if self.comparison_count > 1_000_000 {
            return diagnostic;
        }
        diagnostic.with_suggestion(unknown_name, known_names.inspect(|_| self.comparison_count += 1).map(AsRef::as_ref))
    }
}

/// Sorts `diagnostics` by file, line and column.
pub fn sort_diagnostics(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
}

/// The one of `known_names` with the smallest edit distance to `unknown_name`, if any is close.
pub fn find_closest_name<'a>(unknown_name: &str, known_names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let max_distance = unknown_name.chars().count() / 3 + 1;
    let unknown_name = unknown_name.to_lowercase();
    let similar = known_names
        .into_iter()
        .filter(|name| name.len().abs_diff(unknown_name.len()) <= max_distance && name.len() <= 255);
    let scored = similar.map(|name| (strsim::osa_distance(&unknown_name, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= max_distance).min().map(|(_, name)| name)
}

/// The byte offset in `text` of `line` and `column`, which start at 1.
pub fn to_byte_offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text[start..].char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(index, _)| start + index)
}

/// The message for a `name` that a user gave and the pack does not have, with the nearest of `known` as a suggestion.
pub fn describe_unknown_id<'a>(noun: &str, name: &str, known_names: impl IntoIterator<Item = &'a str>) -> String {
    let help =
        find_closest_name(name, known_names).map_or_else(String::new, |nearest| format!("; did you mean `{nearest}`?"));
    format!("the pack has no {noun} `{name}`{help}")
}
