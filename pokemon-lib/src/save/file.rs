//! The save file format, in JSON or RON.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    lineage::Ancestors,
    migrate::{VERSION, parse_migrated},
    time::SaveTime,
};
use crate::{
    content::{Code, Diagnostic, io::files, syntax},
    rules::Progress,
};

/// The contents of a save file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveFile {
    /// The format version. Always [`VERSION`] after parsing, since older formats are migrated.
    pub version: u32,
    /// The id of the pack that the save belongs to.
    pub pack: String,
    /// The time of writing. The store sets it if it has a clock.
    #[serde(default, skip_serializing_if = "syntax::is_default")]
    pub saved_at: Option<SaveTime>,
    /// The hashes of the recent saves that this one descends from.
    #[serde(default, skip_serializing_if = "syntax::is_default")]
    pub ancestors: Ancestors,
    /// The saved game state.
    pub progress: Progress,
}

/// The text encoding of a save file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// JSON, which the stores write.
    Json,
    /// RON, the notation of a pack's documents.
    Ron,
}

impl Format {
    /// Returns the format for the extension of `path`, or an error unless that is `.json` or `.ron`.
    pub fn from_path(path: &Path) -> Result<Self, Diagnostic> {
        match files::get_extension(&path.to_string_lossy()).as_str() {
            "json" => Ok(Self::Json),
            "ron" => Ok(Self::Ron),
            _ => Err(Diagnostic::new(Code::Unreadable, "a save's name must end in .json or .ron")
                .with_file(path.to_string_lossy())),
        }
    }

    pub(crate) fn parse<T: serde::de::DeserializeOwned>(self, text: &str) -> Result<T, Diagnostic> {
        match self {
            Self::Json => syntax::from_json(text),
            Self::Ron => syntax::from_ron(text),
        }
    }
}

/// An error from reading or parsing a save file.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SaveError {
    /// The file cannot be read, or is not a valid save.
    #[error(transparent)]
    Damaged(#[from] Diagnostic),
    /// The file's format version is greater than [`VERSION`].
    #[error("{file}: the save is in format {version}, from a newer version; this one reads up to format {VERSION}")]
    Newer {
        /// The file's name or path.
        file: String,
        /// The file's format version.
        version: u32,
    },
}

impl SaveFile {
    /// Creates a save of `progress` for the pack whose id is `pack`, with no timestamp or ancestors.
    pub fn new(pack: &str, progress: Progress) -> Self {
        Self { version: VERSION, pack: pack.into(), saved_at: None, ancestors: Ancestors::default(), progress }
    }

    /// Parses a save of any format version up to [`VERSION`]. `file` is the name to report in errors. An unknown field
    /// is an error, so no data is dropped.
    pub fn parse(text: &str, format: Format, file: &str) -> Result<Self, SaveError> {
        Self::parse_with_version(text, format, file).map(|(save, _)| save)
    }

    /// As [`parse`](Self::parse), and also returns the format version that `text` is in.
    pub fn parse_with_version(text: &str, format: Format, file: &str) -> Result<(Self, u32), SaveError> {
        #[derive(Deserialize)]
        #[serde(rename = "SaveFile")]
        struct Header {
            version: u32,
        }
        let unmigrated = format.parse::<Self>(text);
        // A valid save of another version may fail to parse as the current one, so the version is then parsed alone.
        let version = match &unmigrated {
            Ok(save) => save.version,
            Err(_) => format.parse(text).map_or(VERSION, |Header { version }| version),
        };
        let save = match version {
            0 => Err(Diagnostic::new(Code::OutOfRange, "there is no save format 0")),
            1..VERSION => parse_migrated(text, version, |migrated| format.parse(migrated)),
            VERSION => unmigrated,
            _ => return Err(SaveError::Newer { file: file.into(), version }),
        };
        Ok((Self { version: VERSION, ..save.map_err(|diagnostic| diagnostic.with_file(file))? }, version))
    }

    /// As [`parse`](Self::parse), from a file's bytes. A file is JSON unless `file` ends in `.ron`.
    pub(super) fn from_bytes(bytes: &[u8], file: &str) -> Result<Self, SaveError> {
        let text = files::decode_text(bytes).map_err(|diagnostic| diagnostic.with_file(file))?;
        Self::parse(&text, Format::from_path(Path::new(file)).unwrap_or(Format::Json), file)
    }

    /// Reads the save at `path`, in the format of its extension, and migrates it to [`VERSION`].
    pub fn read(path: &Path) -> Result<Self, SaveError> {
        Self::read_with_version(path).map(|(save, _)| save)
    }

    /// As [`read`](Self::read), and also returns the format version that the file is in.
    pub fn read_with_version(path: &Path) -> Result<(Self, u32), SaveError> {
        let format = Format::from_path(path)?;
        Self::parse_with_version(&files::read_text(path)?, format, &path.to_string_lossy())
    }

    /// Serializes the save in `format`.
    pub fn to_text(&self, format: Format) -> String {
        match format {
            Format::Ron => syntax::to_ron(self),
            Format::Json => serde_json::to_string_pretty(self).expect("a save always serializes to JSON") + "\n",
        }
    }

    /// Writes the save to `path` atomically, in the format of its extension.
    pub fn write(&self, path: &Path) -> std::io::Result<()> {
        files::write_atomically(path, self.to_text(Format::from_path(path).map_err(std::io::Error::other)?).as_bytes())
    }
}
