//! Converts the errors of the `ron` crate to diagnostics for designers, with the likely cause.

use ron::error::SpannedError;

use super::{
    brackets::describe_unmatched_bracket,
    serde_helpers::{DUPLICATE_KEY_PHRASE, LIMIT_PHRASE},
};
use crate::content::diagnostic::{Code, Diagnostic, to_byte_offset};

pub(super) fn diagnose_ron_error(text: &str, error: &SpannedError) -> Diagnostic {
    let [start, end] =
        [error.span.start, error.span.end].map(|position| to_byte_offset(text, position.line, position.col));
    let start = start.min(end);
    let diagnostic = convert_error(&error.code);
    if diagnostic.code != Code::Syntax {
        return diagnostic.with_span(text, start..end);
    }
    if text.trim().is_empty() {
        return Diagnostic::new(Code::Syntax, "the file is empty");
    }
    // The span from `ron` may start with skipped whitespace and comments, lines before the error.
    let start = match text[start..end].trim_ascii_start() {
        _ if end == text.len() => start,
        rest if rest.starts_with('/') => end,
        rest => end - rest.len(),
    };
    Diagnostic { help: guess_cause(text, start, &error.code), ..diagnostic.with_span(text, start..end) }
}

fn guess_cause(text: &str, error_offset: usize, error: &ron::Error) -> Option<Box<str>> {
    let previous_line = text[..error_offset].rsplit('\n').nth(1).unwrap_or_default();
    let cause = match text[error_offset..].lines().next().unwrap_or_default() {
        line if line.contains("<<<<<<<") => "a merge conflict starts here",
        line if line.contains(['“', '”', '‘', '’']) => "RON needs straight quotes: \" and '",
        line if line.contains('\u{a0}') => "this line has a no-break space; use a plain one",
        _ if previous_line.matches('"').count() % 2 == 1 => "a string on the line above may lack its closing quote",
        _ if text.trim_start().starts_with('{') => "this looks like JSON; RON is written `(name: \"value\")`",
        line if line.starts_with('#') => "a comment starts with `//`",
        line if line.starts_with('=') => "a field is written `name: value`",
        line if line.starts_with('.') && text[..error_offset].ends_with(char::is_numeric) => {
            "this must be a whole number"
        }
        _ if *error == ron::Error::ExpectedString => "text and ids go in double quotes",
        _ => return describe_unmatched_bracket(text).map(Box::from),
    };
    Some(cause.into())
}

fn convert_error(error: &ron::Error) -> Diagnostic {
    let diagnose_unknown = |noun: &str, found: &str, expected: &[&str]| {
        Diagnostic::new(Code::UnknownField, format!("there is no {noun} `{found}` here"))
            .with_help(format!("expected one of: {}", expected.join(", ")))
            .with_suggestion(found, expected.iter().copied())
    };
    match error {
        ron::Error::NoSuchStructField { expected, found, .. } => diagnose_unknown("field", found, expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => diagnose_unknown("variant", found, expected),
        ron::Error::MissingStructField { field, .. } => {
            Diagnostic::new(Code::MissingField, format!("the field `{field}` is missing"))
        }
        ron::Error::DuplicateStructField { field, .. } => {
            Diagnostic::new(Code::DuplicateKey, format!("the field `{field}` {DUPLICATE_KEY_PHRASE}"))
        }
        ron::Error::IntegerOutOfBounds => {
            Diagnostic::new(Code::OutOfRange, "the number is too large or too small for this field")
        }
        // Serde passes a type's custom errors as plain text.
        ron::Error::Message(message) if message.ends_with(DUPLICATE_KEY_PHRASE) => {
            Diagnostic::new(Code::DuplicateKey, message)
        }
        ron::Error::Message(message) if message.contains(LIMIT_PHRASE) => Diagnostic::new(Code::Limit, message),
        other => {
            // `ron` capitalizes its messages, and other diagnostics do not.
            let mut message = other.to_string();
            if let Some(first_letter) = message.get_mut(..1) {
                first_letter.make_ascii_lowercase();
            }
            Diagnostic::new(Code::Syntax, message)
        }
    }
}
