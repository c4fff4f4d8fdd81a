//! The browser's side of saving: local storage as a backend, and downloads and a file input for export and import.

use std::{cell::RefCell, collections::VecDeque};

use pokemon_lib::save::{
    BackendStore, FileTransfer, Format, SaveBackend, SaveFile, SaveStore, SaveTime, StoreReply, StoreRequest,
    TransferEvent,
};

use crate::page;

/// The key that exists while the player has muted the game.
const MUTED_KEY: &str = "muted";

/// One pack's saves, options and mute setting. Keys include the pack id, so games on the same origin do not collide.
pub struct BrowserSaves {
    pack: String,
    storage: LocalStorage,
    store: BackendStore<LocalStorage>,
    transfer: BrowserTransfer,
    /// Requests that are queued until the page holds the lock on its storage.
    pub pending_requests: Vec<StoreRequest>,
}

impl BrowserSaves {
    pub fn new(pack: &str) -> Self {
        let storage = LocalStorage { key_prefix: format!("pokemon-kit/{pack}/") };
        let store = BackendStore::with_backend(storage.clone(), pack);
        Self { pack: pack.into(), storage, store, transfer: BrowserTransfer::default(), pending_requests: Vec::new() }
    }

    pub fn has_pending_work(&self) -> bool {
        !self.pending_requests.is_empty() || !self.transfer.events.borrow().is_empty()
    }

    pub fn has_pending_write(&self) -> bool {
        self.pending_requests.iter().any(|request| matches!(request, StoreRequest::Write(..)))
    }

    /// Answers the pending requests. The page must hold the lock on its storage.
    pub fn serve_requests(&mut self) -> Vec<StoreReply> {
        let requests = std::mem::take(&mut self.pending_requests);
        let mut replies = self.store.serve(&requests);
        self.transfer.serve_transfers(&self.store, &self.pack, &requests, &mut replies);
        replies
    }

    pub fn push_transfer_event(&mut self, event: TransferEvent) {
        self.transfer.events.get_mut().push_back(event);
    }

    pub fn is_muted(&self) -> bool {
        self.storage.read_file(MUTED_KEY).is_some()
    }

    pub fn store_muted(&self, is_muted: bool) -> Result<(), String> {
        if is_muted { self.storage.write_file(MUTED_KEY, b"true") } else { self.storage.remove_file(MUTED_KEY) }
    }
}

/// A file's key is its name without `.json`, after the prefix: `pokemon-kit/adventure/slot1`.
#[derive(Clone)]
struct LocalStorage {
    key_prefix: String,
}

impl LocalStorage {
    fn build_key(&self, name: &str) -> String {
        format!("{}{}", self.key_prefix, name.replace(".json", ""))
    }
}

/// The inverse of [`LocalStorage::build_key`], given a key without its prefix.
fn build_file_name(key: &str) -> String {
    match key.split_once(".kept-") {
        Some((stem, number)) => format!("{stem}.json.kept-{number}"),
        None => format!("{key}.json"),
    }
}

impl SaveBackend for LocalStorage {
    fn read_file(&self, name: &str) -> Option<Result<Vec<u8>, String>> {
        page::read_stored(&self.build_key(name)).map(|text| Ok(text.into_bytes()))
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        page::write_stored(&self.build_key(name), &String::from_utf8_lossy(bytes))
    }

    fn remove_file(&self, name: &str) -> Result<(), String> {
        page::remove_stored(&self.build_key(name))
    }

    fn list_files(&self) -> Vec<String> {
        page::list_stored_keys()
            .iter()
            .filter_map(|key| key.strip_prefix(&self.key_prefix))
            .map(build_file_name)
            .collect()
    }

    /// A browser's locks are asynchronous, so the page takes one around [`BrowserSaves::serve_requests`].
    fn run_locked(&self, operation: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
        operation()
    }

    fn get_current_time(&self) -> Option<SaveTime> {
        page::get_current_time()
    }
}

#[derive(Default)]
struct BrowserTransfer {
    events: RefCell<VecDeque<TransferEvent>>,
}

impl FileTransfer for BrowserTransfer {
    fn start_export(&self, file_name: &str, save: &SaveFile) {
        page::download_text(file_name, &save.to_text(Format::Json));
        self.events.borrow_mut().push_back(TransferEvent::Exported);
    }

    fn start_import(&self) {
        page::open_file_picker();
    }

    fn poll_event(&self) -> Option<TransferEvent> {
        self.events.borrow_mut().pop_front()
    }
}
