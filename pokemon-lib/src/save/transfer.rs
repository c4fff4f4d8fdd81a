//! Exports a save to a file of the player's choice, and imports one.

use super::{
    file::SaveFile,
    protocol::{SaveId, StoreReply, StoreRequest, TransferOutcome},
    slot::{Slot, Trouble},
    stores::{
        backend::get_slot_file_name,
        store::{SaveStore, read_save},
    },
};

/// The result of a host's file dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransferEvent {
    /// The save was exported.
    Exported,
    /// The player chose this file to import.
    FileRead {
        /// The file's name. The contents are parsed as JSON unless it ends in `.ron`.
        name: String,
        /// The file's contents.
        bytes: Vec<u8>,
    },
    /// The player cancelled the dialog.
    Cancelled,
    /// The transfer failed. Holds the cause to show to the player.
    Failed(String),
}

/// A host's file dialogs. No method may block: each transfer ends with a later [`TransferEvent`].
pub trait FileTransfer {
    /// Lets the player store `save` as a file, whose default name is `file_name`.
    fn start_export(&self, file_name: &str, save: &SaveFile);

    /// Lets the player choose a file to import.
    fn start_import(&self);

    /// Takes the next event, if there is one.
    fn poll_event(&self) -> Option<TransferEvent>;

    /// Starts the transfers in `requests`, and adds the outcomes of finished ones to `replies`. Call it after each
    /// [`SaveStore::serve`], with the same requests and its replies. `pack` is the id of the game's pack.
    fn serve_transfers(
        &self,
        store: &impl SaveStore,
        pack: &str,
        requests: &[StoreRequest],
        replies: &mut Vec<StoreReply>,
    ) {
        for reply in replies.iter_mut() {
            if let StoreReply::Slots(listing) = reply {
                listing.can_transfer_files = true;
            }
        }
        for request in requests {
            match *request {
                StoreRequest::Import => self.start_import(),
                StoreRequest::Export(id) => match read_save(store, id) {
                    Ok(save) => self.start_export(&build_export_name(id, &save), &save),
                    Err(cause) => replies.push(StoreReply::Transferred(TransferOutcome::Failed(cause))),
                },
                _ => {}
            }
        }
        while let Some(event) = self.poll_event() {
            replies.push(StoreReply::Transferred(match event {
                TransferEvent::Exported => TransferOutcome::Exported,
                TransferEvent::FileRead { name, bytes } => Trouble::judge(SaveFile::from_bytes(&bytes, &name), pack)
                    .map_or_else(TransferOutcome::Rejected, TransferOutcome::Imported),
                TransferEvent::Cancelled => TransferOutcome::Cancelled,
                TransferEvent::Failed(cause) => TransferOutcome::Failed(cause),
            }));
        }
    }
}

/// Returns the default file name for an export, such as `adventure-slot1-2027-01-08.json`.
fn build_export_name(id: SaveId, save: &SaveFile) -> String {
    let slot = match id {
        SaveId::Slot(slot) | SaveId::Backup(slot) => slot,
        SaveId::DisplacedAutosave(_) => Slot::Auto,
    };
    let stem = get_slot_file_name(slot).trim_end_matches(".json");
    let date = save.saved_at.map(|time| format!("-{}", time.to_local().date())).unwrap_or_default();
    format!("{}-{stem}{date}.json", save.pack)
}
