//! Converts the files of a pack in an older format to the current one, before they are deserialized.
//!
//! A step converts format N to N + 1 by editing source text through its syntax tree, so comments and layout survive.
//! The model knows only the current format.

mod format_2;
mod sources;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use sources::SourceFile;
use sources::Sources;

use super::model::FORMAT;

/// `STEPS[n - 1]` converts format `n` to format `n + 1`.
const STEPS: [fn(&mut Sources); FORMAT as usize - 1] = [format_2::convert];

/// The difference between a pack in memory and its stored files, which are in an older format.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Migration {
    /// The format of the stored files.
    pub stored_format: u32,
    /// The stored bytes of each file that was changed, by path.
    pub originals: BTreeMap<String, Arc<[u8]>>,
    /// The paths of the files that a step had to convert, but could not parse.
    pub unconverted_paths: Vec<String>,
}

/// Converts `files` to the current format. Returns `None`, and changes nothing, unless they are in an older one.
pub(crate) fn migrate(files: &mut [SourceFile]) -> Option<Migration> {
    let mut sources = Sources::new(files);
    let stored_format = sources.read_format().filter(|format| (1..FORMAT).contains(format))?;
    for step in &STEPS[stored_format as usize - 1..] {
        step(&mut sources);
    }
    sources.write_format(FORMAT);
    Some(Migration { stored_format, ..sources.migration })
}
