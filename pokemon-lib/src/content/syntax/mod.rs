//! The RON and JSON syntax of packs and saves: parsing, formatting, and locating a value in the text.

mod brackets;
mod json;
mod print;
mod ron_errors;
mod serde_helpers;
mod tree;

use std::sync::Arc;

use ron::extensions::Extensions;
use serde::{Serialize, de::DeserializeOwned};
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use brackets::{MAX_NESTING_DEPTH, check_nesting};
pub use json::from_json;
pub use print::format_node;
pub(super) use serde_helpers::{LIMIT_PHRASE, at_most, nested_unique_keys};
pub use serde_helpers::{byte, is_byte, is_default, unique_keys};
pub use tree::{PathSegment, RonChild, RonNode, find_comments, find_field_token, find_missing_commas};

use super::diagnostic::Diagnostic;

fn create_options() -> ron::Options {
    // `ron` counts several levels for each bracket, so `check_nesting` enforces the limit instead.
    (ron::Options::default().with_recursion_limit(MAX_NESTING_DEPTH * 8))
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Deserializes `text` in Unicode NFC, so that an id is the same however its accents are encoded.
pub fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    check_nesting(text)?;
    brackets::check_value_count(text)?;
    if !text.is_ascii()
        && !is_nfc(text)
        && let Ok(value) = deserialize(&String::from_iter(text.nfc()))
    {
        return Ok(value);
    }
    // The position of an error must refer to the original text.
    deserialize(text).map_err(|error| ron_errors::diagnose_ron_error(text, &error))
}

fn deserialize<T: DeserializeOwned>(text: &str) -> ron::error::SpannedResult<T> {
    // `ron` rejects a comment on a last line that has no line ending.
    let terminated = (!text.ends_with('\n')).then(|| format!("{text}\n"));
    create_options().from_str(terminated.as_deref().unwrap_or(text))
}

/// Encodes `text` with the byte order mark and line endings of the file `original`.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Arc<[u8]> {
    let byte_order_mark = if original.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let line_ending = if original.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    (byte_order_mark.to_owned() + &text.replace('\n', line_ending)).as_bytes().into()
}

/// Serializes `value` on one line, with no whitespace.
pub(crate) fn to_compact_ron<T: Serialize>(value: &T) -> String {
    create_options().without_recursion_limit().to_string(value).expect("documents are plain data")
}

/// Serializes `value` as the formatted text of a whole file.
pub fn to_ron<T: Serialize>(value: &T) -> String {
    let compact = to_compact_ron(value);
    let formatted = RonNode::parse(&compact).map(|tree| format_node(&tree, &compact, 0, 0));
    formatted.unwrap_or(compact) + "\n"
}
