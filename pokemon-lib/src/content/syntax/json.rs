//! JSON parsing, with the same nesting limit and diagnostic codes as RON.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::{brackets::check_nesting, serde_helpers::DUPLICATE_KEY_PHRASE};
use crate::content::diagnostic::{Code, Diagnostic, to_byte_offset};

/// Deserializes `text`. An error has a line and a column, but no file.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    check_nesting(text)?;
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        // `serde_json` counts columns in bytes.
        let error_offset =
            text.floor_char_boundary(to_byte_offset(text, error.line(), 1) + error.column().saturating_sub(1));
        let has_prefix = |prefix: &str| cause.starts_with(prefix);
        let diagnostic = match error.classify() {
            Category::Eof if text.trim().is_empty() => Diagnostic::new(Code::Syntax, "the file is empty"),
            Category::Eof => Diagnostic::new(Code::Syntax, "the file is cut short"),
            Category::Syntax | Category::Io => {
                let found: String =
                    text[error_offset..].chars().take_while(|&character| character != '\n').take(16).collect();
                Diagnostic::new(Code::Syntax, format!("not JSON at `{found}`: {cause}"))
            }
            _ if has_prefix("unknown field") || has_prefix("unknown variant") => {
                Diagnostic::new(Code::UnknownField, cause)
            }
            _ if has_prefix("missing field") => Diagnostic::new(Code::MissingField, cause),
            _ if has_prefix("duplicate field") || cause.ends_with(DUPLICATE_KEY_PHRASE) => {
                Diagnostic::new(Code::DuplicateKey, cause)
            }
            _ => Diagnostic::new(Code::Syntax, replace_rust_type_names(cause)),
        };
        diagnostic.with_span(text, error_offset..error_offset)
    })
}

/// Rewrites a `serde_json` message that names a Rust type, such as "expected u8".
fn replace_rust_type_names(cause: &str) -> String {
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause.into() };
    let expected = match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" => "a whole number from 0 up",
        "i32" => "a whole number",
        "f64" => "a number",
        "a sequence" => "a list",
        other if other.starts_with("struct ") => "an object",
        other => other,
    };
    let found = found.trim_start_matches("invalid type: ").trim_start_matches("invalid value: ");
    let found = found.trim_start_matches("floating point ").trim_start_matches("integer ");
    format!("expected {expected}, but found {found}")
}
