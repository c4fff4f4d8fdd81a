//! Migrates a save's text from an earlier format to the current one, in memory.
//!
//! JSON and RON have the same syntax tree, so one migration serves both.

use std::ops::Range;

use crate::content::{
    Diagnostic,
    syntax::{PathSegment, RonNode},
};

/// The version of the save format that this library writes. It reads this and every earlier one.
pub const VERSION: u32 = MIGRATIONS.len() as u32 + 1;

/// The entry at index N - 1 migrates format N to format N + 1.
const MIGRATIONS: &[Migration] = &[migrate_1_to_2];

/// Takes a save's text and its syntax tree. Returns replacements that do not overlap, in source order.
type Migration = fn(&str, &RonNode) -> Vec<Replacement>;

struct Replacement {
    /// Bytes of the text before the migration.
    span: Range<usize>,
    text: String,
}

/// Format 2 only adds optional fields.
fn migrate_1_to_2(text: &str, root: &RonNode) -> Vec<Replacement> {
    Vec::from_iter(replace_scalar(text, root, &[PathSegment::Field("version")], "2"))
}

/// Replaces the number, string or name at `path`. Returns `None` if the text has no such value.
fn replace_scalar(text: &str, root: &RonNode, path: &[PathSegment], value: &str) -> Option<Replacement> {
    let node = root.find_by_path(text, path);
    node.inner_span.is_none().then(|| Replacement { span: node.span.clone(), text: value.into() })
}

/// Migrates `source`, which is in format `version` (1 to [`VERSION`]), and gives the result to `parse`.
/// An error has the line and column of `source`.
pub(super) fn parse_migrated<T>(
    source: &str,
    version: u32,
    parse: impl FnOnce(&str) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    run_migrations(source, &MIGRATIONS[version as usize - 1..], parse)
}

fn run_migrations<T>(
    source: &str,
    migrations: &[Migration],
    parse: impl FnOnce(&str) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    // Text that has no syntax tree is left for `parse` to diagnose.
    let next = migrations.split_first().and_then(|(first, rest)| Some((first(source, &RonNode::parse(source)?), rest)));
    let Some((replacements, rest)) = next else { return parse(source) };
    let mut migrated = source.to_owned();
    for Replacement { span, text } in replacements.iter().rev() {
        migrated.replace_range(span.clone(), text);
    }
    run_migrations(&migrated, rest, parse).map_err(|diagnostic| match diagnostic.span.clone() {
        Some(span) => {
            let [start, end] = [span.start, span.end].map(|offset| get_source_offset(offset, &replacements));
            diagnostic.with_span(source, source.floor_char_boundary(start)..source.floor_char_boundary(end))
        }
        None => diagnostic,
    })
}

/// Maps `offset` in migrated text to the text before `replacements`. An offset inside one maps to its start.
fn get_source_offset(mut offset: usize, replacements: &[Replacement]) -> usize {
    for Replacement { span, text } in replacements {
        if offset < span.start + text.len() {
            return offset.min(span.start);
        }
        offset = offset - text.len() + span.len();
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::save::Format;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Sample {
        version: u32,
        name: String,
        level: u8,
    }

    fn lengthen_name(text: &str, root: &RonNode) -> Vec<Replacement> {
        Vec::from_iter(replace_scalar(text, root, &[PathSegment::Field("name")], "\n\n\"a longer name\""))
    }

    #[test]
    fn a_chain_migrates_json_and_ron_and_errors_keep_their_source_position() {
        for (format, source) in [
            (Format::Json, "{\"version\": 1,\n\"name\": \"\\u00e9\\/\", \"level\": 5, \"extra\": null}"),
            (Format::Ron, "// Comment\n(version: 0x01,\nname: \"é\", level: 5)"),
        ] {
            let parse = |text: &str| format.parse::<Sample>(text);
            let migrate = |text: &str| run_migrations(text, &[migrate_1_to_2, lengthen_name], parse);
            assert_eq!(migrate(source), Ok(Sample { version: 2, name: "a longer name".into(), level: 5 }));
            let invalid = source.replace('5', "500");
            assert_eq!(migrate(&invalid).unwrap_err(), parse(&invalid).unwrap_err());
        }
    }
}
