//! The report that an import shows to the designer.

use std::{collections::BTreeMap, fmt, path::Path};

use crate::{
    content::{Diagnostic, model::TileRole},
    engine::Point,
};

/// A summary of how a Tiled map was imported. Its `Display` output has several lines.
#[derive(Clone, Debug, Default)]
pub struct ImportReport {
    /// The map's size, in tiles.
    pub size: Point,
    /// The cell of the Tiled map that is (0, 0) of the imported map.
    pub origin: Point,
    /// Each layer, bottom to top, with the role that it was given.
    pub layers: Vec<(String, TileRole)>,
    /// What was added, reused or kept.
    pub notes: Vec<String>,
    /// A description of each feature that was not imported, with its number of occurrences.
    pub omissions: BTreeMap<String, usize>,
}

impl ImportReport {
    pub(super) fn add_omission(&mut self, description: impl Into<String>) {
        *self.omissions.entry(description.into()).or_default() += 1;
    }
}

impl fmt::Display for ImportReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} x {} tiles. Layers, from the bottom:", self.size.x, self.size.y)?;
        for (name, role) in &self.layers {
            let name = if name.is_empty() { "(no name)" } else { name };
            let role = match role {
                TileRole::Floor => "ground",
                TileRole::Solid => "solid",
                TileRole::Wild => "encounters",
                TileRole::Above => "above the player",
            };
            write!(formatter, "\n  {name}: {role}")?;
        }
        self.notes.iter().try_for_each(|note| write!(formatter, "\n{note}"))?;
        if !self.omissions.is_empty() {
            write!(formatter, "\nLeft out:")?;
        }
        self.omissions.iter().try_for_each(|(description, count)| match count {
            1 => write!(formatter, "\n  {description}"),
            _ => write!(formatter, "\n  {description} ({count} times)"),
        })
    }
}

/// Sets the file of `diagnostic` to `file`, unless it already has one.
pub(super) fn set_default_file(file: &Path, diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.file.is_empty() { diagnostic.with_file(file.to_string_lossy()) } else { diagnostic }
}
