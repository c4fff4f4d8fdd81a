//! The list of recently opened packs, which persists between runs.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Id};

const MAX_RECENT_PACKS: usize = 8;

/// Moves or inserts `directory` at the front of the list.
pub fn add_pack(context: &Context, directory: &Path) {
    let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.into());
    let mut packs = list_packs(context);
    packs.retain(|other| *other != directory);
    packs.insert(0, directory);
    packs.truncate(MAX_RECENT_PACKS);
    context.data_mut(|data| data.insert_persisted(Id::unique("recent packs"), packs));
}

pub fn list_packs(context: &Context) -> Vec<PathBuf> {
    context.data_mut(|data| data.get_persisted(Id::unique("recent packs"))).unwrap_or_default()
}
