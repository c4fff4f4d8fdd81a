//! The requests and replies between a game and its store. The game performs no file I/O itself.
//!
//! A replay records every reply, so each holds only what the game needs: a listing holds no save data, a summary holds
//! what the slots screen shows, and only a loaded or imported save is sent in full.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    file::SaveFile,
    lineage::SaveHash,
    options::Options,
    slot::{Slot, SlotState, Trouble},
    time::SaveTime,
};
use crate::rules::{Creature, Position, Progress};

/// Identifies one save in a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaveId {
    /// The current save of a slot.
    Slot(Slot),
    /// The backup of a slot that cannot be loaded.
    Backup(Slot),
    /// An autosave that was kept when another playthrough overwrote the autosave slot.
    DisplacedAutosave(SaveHash),
}

/// A request from a game to its host's store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoreRequest {
    /// Asks for a [`SaveListing`] and the options.
    List,
    /// Asks for a [`SaveListing`] and a [`SaveSummary`] of each save.
    ListSummaries,
    /// Requests the given save, in [`StoreReply::Loaded`].
    Load(SaveId),
    /// Writes the save to the slot. The replies are a [`SaveListing`], then [`StoreReply::Written`] or
    /// [`StoreReply::Failed`].
    Write(Slot, Arc<SaveFile>),
    /// Deletes the displaced autosave with this hash. The reply is [`StoreReply::Deleted`].
    DeleteDisplacedAutosave(SaveHash),
    /// Stores the options that differ between `before` and `after`, and leaves the other stored options as they are.
    ChangeOptions {
        /// The options before the player's change.
        before: Options,
        /// The options after the player's change.
        after: Options,
    },
    /// Exports the given save to a file. A [`FileTransfer`](super::FileTransfer) handles it, and a store ignores it.
    Export(SaveId),
    /// Reads a save from a file that the player selects. A [`FileTransfer`](super::FileTransfer) handles it, and a
    /// store ignores it.
    Import,
}

/// A host's reply to a [`StoreRequest`], delivered in a later tick's input. Each error string is shown to the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoreReply {
    /// The current status of every slot.
    Slots(SaveListing),
    /// The slots that can be loaded, then the displaced autosaves, newest first.
    Summaries(Vec<SaveSummary>),
    /// The stored options. Not sent if there are none.
    Options(Options),
    /// The result of [`StoreRequest::Load`].
    Loaded(Result<Arc<SaveFile>, String>),
    /// A write to this slot succeeded.
    Written(Slot),
    /// A write failed. Holds the slot, or `None` for the options, and the cause.
    Failed(Option<Slot>, String),
    /// The result of [`StoreRequest::DeleteDisplacedAutosave`].
    Deleted(Result<(), String>),
    /// The result of [`StoreRequest::Export`] or [`StoreRequest::Import`].
    Transferred(TransferOutcome),
}

/// The result of an export or an import.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TransferOutcome {
    /// The save was exported.
    Exported,
    /// The save parsed from the selected file. It has not been written to a slot yet.
    Imported(Arc<SaveFile>),
    /// The file is not a save that this game can load.
    Rejected(Trouble),
    /// The player cancelled the file dialog.
    Cancelled,
    /// The transfer failed. Holds the cause to show to the player.
    Failed(String),
}

/// Which slots are in use, and what the host supports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveListing {
    /// The status of each slot, in the order of [`Slot::ALL`].
    pub states: [SlotStatus; 4],
    /// The most recently written slot, or `None` if all are empty.
    pub newest: Option<Slot>,
    /// See [`SaveStore::keeps_displaced_autosaves`](super::SaveStore::keeps_displaced_autosaves).
    pub keeps_displaced_autosaves: bool,
    /// Whether the host has a [`FileTransfer`](super::FileTransfer).
    pub can_transfer_files: bool,
}

/// A [`SlotState`] without its saves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlotStatus {
    /// The slot has no file.
    #[default]
    Empty,
    /// The slot holds a save that can be loaded.
    Ready,
    /// The slot has a file that cannot be loaded.
    Unusable {
        /// The reason that the file cannot be loaded.
        trouble: Trouble,
        /// Whether the slot has a backup that can be loaded.
        #[serde(default)]
        has_backup: bool,
    },
}

impl From<SlotState> for SlotStatus {
    fn from(state: SlotState) -> Self {
        match state {
            SlotState::Empty => Self::Empty,
            SlotState::Ready(_) => Self::Ready,
            SlotState::Unusable { trouble, backup } => Self::Unusable { trouble, has_backup: backup.is_some() },
        }
    }
}

/// What the slots screen shows of a save.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveSummary {
    /// The id with which to load or export the save.
    pub id: SaveId,
    /// The time of writing, if it is known.
    pub saved_at: Option<SaveTime>,
    /// Only the name, the map, the time played, and as much of the party as its icons need.
    pub preview: Progress,
}

impl SaveSummary {
    pub(super) fn new(id: SaveId, save: &SaveFile) -> Self {
        let progress = &save.progress;
        let keep_map = |position: &Position| Position { map: position.map.clone(), ..Position::default() };
        let keep_icon =
            |member: &Creature| Creature { nickname: None, moves: Vec::new(), item: None, ..member.clone() };
        let preview = Progress {
            name: progress.name.clone(),
            position: keep_map(&progress.position),
            wake: progress.wake.as_ref().map(keep_map),
            party: progress.party.iter().map(keep_icon).collect(),
            played: progress.played,
            ..Progress::default()
        };
        Self { id, saved_at: save.saved_at, preview }
    }
}
