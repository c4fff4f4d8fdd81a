//! Saves: the versioned file format, the player's options, the save slots and the stores that persist them.

mod file;
mod lineage;
mod migrate;
mod options;
mod protocol;
mod slot;
pub(crate) mod stores;
mod time;
mod transfer;

pub use file::{Format, SaveError, SaveFile};
pub use lineage::{Ancestors, SaveHash};
pub use migrate::VERSION;
pub use options::{Options, TextSpeed};
pub use protocol::{SaveId, SaveListing, SaveSummary, SlotStatus, StoreReply, StoreRequest, TransferOutcome};
pub use slot::{Slot, SlotState, Slots, Trouble};
pub use stores::{
    backend::{BackendStore, OPTIONS_FILE, SaveBackend},
    background::BackgroundSaves,
    directory::{DirectoryBackend, SaveFolder},
    memory::MemorySaves,
    store::SaveStore,
};
pub use time::SaveTime;
pub use transfer::{FileTransfer, TransferEvent};
