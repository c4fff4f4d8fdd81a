//! Tracks which saves descend from which, so that an autosave never replaces the only copy of another playthrough.
//!
//! A save is identified by a hash of its progress. That needs no clock or random source, so replays and rewinding stay
//! deterministic, and two instances of the game cannot give different progress the same id.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    file::SaveFile,
    slot::{Slot, Slots},
};
use crate::rules::Progress;

/// Each autosave supersedes the previous one, so older ancestors matter only after failed writes. Evicting one only
/// means that a replaceable autosave is kept.
const MAX_ANCESTORS: usize = 8;

/// A hash of a save's progress. It is serialized as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SaveHash(u64);

impl SaveHash {
    /// Hashes the JSON serialization of `progress`.
    pub fn from_progress(progress: &Progress) -> Self {
        Self(xxh3_64(&serde_json::to_vec(progress).expect("progress always serializes to JSON")))
    }
}

impl fmt::Display for SaveHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl From<SaveHash> for String {
    fn from(hash: SaveHash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for SaveHash {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let value = u64::from_str_radix(&text, 16).ok().filter(|_| text.len() == 16);
        value.map(Self).ok_or_else(|| format!("`{text}` is not a hash of 16 hexadecimal digits"))
    }
}

/// The hashes of the latest saves that a playthrough was loaded from or autosaved as, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ancestors(Vec<SaveHash>);

impl Ancestors {
    /// Records that play continues from a save that holds `progress`.
    pub(crate) fn push(&mut self, progress: &Progress) {
        self.0.push(SaveHash::from_progress(progress));
        self.0.drain(..self.0.len().saturating_sub(MAX_ANCESTORS));
    }

    pub(super) fn as_slice(&self) -> &[SaveHash] {
        &self.0
    }
}

/// The save in the autosave slot that must be kept before `new_autosave` is written there: one that neither
/// `new_autosave` nor any of the player's slots equals or continues.
pub(super) fn find_displaced_autosave(slots: &Slots, new_autosave: &SaveFile) -> Option<(SaveHash, Arc<SaveFile>)> {
    let state = &slots.states[Slot::Auto as usize];
    let old_autosave = state.get_save().or(state.get_backup())?;
    let hash = SaveHash::from_progress(&old_autosave.progress);
    let supersedes = |save: &SaveFile| save.ancestors.0.contains(&hash) || save.progress == old_autosave.progress;
    let mut manual_saves = Slot::MANUAL.iter().filter_map(|&slot| slots.states[slot as usize].get_save());
    let is_superseded = supersedes(new_autosave) || manual_saves.any(|save| supersedes(save));
    (!is_superseded).then(|| (hash, old_autosave.clone()))
}
