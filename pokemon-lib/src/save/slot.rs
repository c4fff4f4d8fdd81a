//! Save slots and their contents.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::{SaveError, SaveFile};

/// A save slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// The first manual slot.
    One,
    /// The second manual slot.
    Two,
    /// The third manual slot.
    Three,
    /// The autosave slot.
    Auto,
}

impl Slot {
    /// Every slot, in discriminant order.
    pub const ALL: [Self; 4] = [Self::One, Self::Two, Self::Three, Self::Auto];
    /// The slots that the player chooses to save to.
    pub const MANUAL: [Self; 3] = [Self::One, Self::Two, Self::Three];
}

/// The contents of a slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlotState {
    /// The slot has no file.
    #[default]
    Empty,
    /// The slot holds a save that can be loaded.
    Ready(Arc<SaveFile>),
    /// The slot has a file that cannot be loaded.
    Unusable {
        /// The reason that the file cannot be loaded.
        trouble: Trouble,
        /// The slot's previous save, if that can be loaded.
        backup: Option<Arc<SaveFile>>,
    },
}

impl SlotState {
    pub(super) fn get_save(&self) -> Option<&Arc<SaveFile>> {
        if let Self::Ready(save) = self { Some(save) } else { None }
    }

    pub(super) fn get_backup(&self) -> Option<&Arc<SaveFile>> {
        if let Self::Unusable { backup, .. } = self { backup.as_ref() } else { None }
    }
}

/// The reason that a save file cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trouble {
    /// The file is unreadable or invalid. Holds a message with the file's name and the cause.
    Damaged(String),
    /// The file's format version is greater than [`VERSION`](super::VERSION).
    Newer,
    /// The save belongs to another pack. Holds that pack's id.
    OtherPack(String),
}

impl Trouble {
    /// Returns the save in `result` if it was parsed and belongs to the pack whose id is `pack`.
    pub fn judge(result: Result<SaveFile, SaveError>, pack: &str) -> Result<Arc<SaveFile>, Self> {
        match result {
            Ok(save) if save.pack == pack => Ok(Arc::new(save)),
            Ok(save) => Err(Self::OtherPack(save.pack)),
            Err(SaveError::Newer { .. }) => Err(Self::Newer),
            // The directory is omitted: it would not fit on the screen, and all slots share it.
            Err(SaveError::Damaged(diagnostic)) => {
                let name = diagnostic.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
                Err(Self::Damaged(diagnostic.with_file(name).to_string()))
            }
        }
    }
}

/// The contents of every slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slots {
    /// The state of each slot, in the order of [`Slot::ALL`].
    pub states: [SlotState; 4],
    /// The most recently written slot, or `None` if all are empty.
    pub newest: Option<Slot>,
}
