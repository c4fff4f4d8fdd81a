//! The desktop app's save store.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use pokemon_lib::save::{
    BackgroundSaves, FileTransfer, MemorySaves, Options, SaveFile, SaveFolder, SaveHash, SaveStore, Slot, Slots,
    StoreReply, StoreRequest,
};

use super::save_dialogs::SaveDialogs;

/// The player's slots on disk, or in-memory copies of them during a playtest.
pub struct DesktopSaves {
    /// The store on disk, or an error message if the platform has no data directory.
    persistent: Result<BackgroundSaves, String>,
    /// While this is `Some`, the slots on disk are not written.
    pub sandbox: Option<MemorySaves>,
    dialogs: SaveDialogs,
    pack: String,
}

impl DesktopSaves {
    /// Opens the saves of `pack` in `directory`, or in the platform's data directory if that is `None`.
    pub fn open(directory: Option<&Path>, pack: &str) -> Self {
        let persistent = directory
            .map_or_else(|| SaveFolder::in_data_directory(pack), |directory| Ok(SaveFolder::new(directory, pack)));
        Self {
            persistent: persistent
                .map(BackgroundSaves::new)
                .map_err(|error| format!("there is no folder for saves ({error}); pass --saves")),
            sandbox: None,
            dialogs: SaveDialogs::default(),
            pack: pack.into(),
        }
    }

    /// Redirects later saves to in-memory copies of the slots, which last until the app closes.
    pub fn enter_sandbox(&mut self) {
        if self.sandbox.is_none() {
            self.sandbox = Some(MemorySaves::from_store(self));
        }
    }

    /// Returns the store on disk, or an error message if there is no save directory.
    pub fn get_disk_store(&self) -> Result<SaveFolder, String> {
        self.persistent.as_deref().cloned().map_err(String::clone)
    }
}

impl SaveStore for DesktopSaves {
    fn slots(&self) -> Slots {
        self.sandbox
            .as_ref()
            .map(SaveStore::slots)
            .or_else(|| self.persistent.as_deref().ok().map(SaveStore::slots))
            .unwrap_or_default()
    }

    fn options(&self) -> Option<Options> {
        self.persistent.as_ref().ok()?.options()
    }

    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String> {
        match &mut self.sandbox {
            Some(sandbox) => sandbox.write(slot, save),
            None => self.get_disk_store()?.write(slot, save),
        }
    }

    fn write_options(&mut self, options: &Options) -> Result<(), String> {
        self.get_disk_store()?.write_options(options)
    }

    fn change_options(&mut self, before: &Options, after: &Options) -> Result<(), String> {
        self.get_disk_store()?.change_options(before, after)
    }

    fn keeps_displaced_autosaves(&self) -> bool {
        true
    }

    fn list_displaced_autosaves(&self) -> BTreeMap<SaveHash, Arc<SaveFile>> {
        match &self.sandbox {
            Some(sandbox) => sandbox.list_displaced_autosaves(),
            None => self.persistent.as_deref().map(SaveStore::list_displaced_autosaves).unwrap_or_default(),
        }
    }

    fn delete_displaced_autosave(&mut self, hash: SaveHash) -> Result<(), String> {
        match &mut self.sandbox {
            Some(sandbox) => sandbox.delete_displaced_autosave(hash),
            None => self.get_disk_store()?.delete_displaced_autosave(hash),
        }
    }

    fn serve(&mut self, requests: &[StoreRequest]) -> Vec<StoreReply> {
        let mut replies = match (&self.sandbox, &mut self.persistent) {
            (None, Ok(persistent)) => persistent.serve(requests),
            _ => requests.iter().flat_map(|request| self.answer(request)).collect(),
        };
        self.dialogs.serve_transfers(self, &self.pack, requests, &mut replies);
        replies
    }
}
