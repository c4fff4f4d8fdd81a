//! Writes autosaves on a background thread.

use std::{ops::Deref, thread::JoinHandle};

use super::{directory::SaveFolder, store::SaveStore};
use crate::save::{
    protocol::{StoreReply, StoreRequest},
    slot::Slot,
};

/// Wraps a [`SaveFolder`] and writes its autosaves on another thread, since they occur during movement and disk I/O can
/// take several frames. Dropping it waits for a pending write.
#[derive(Debug)]
pub struct BackgroundSaves {
    store: SaveFolder,
    pending_write: Option<JoinHandle<Vec<StoreReply>>>,
}

impl BackgroundSaves {
    /// Wraps `store`. A thread is spawned only for an autosave.
    pub fn new(store: SaveFolder) -> Self {
        Self { store, pending_write: None }
    }

    /// As [`SaveStore::serve`]. Requests are executed in order, and replies are returned in the same order.
    pub fn serve(&mut self, requests: &[StoreRequest]) -> Vec<StoreReply> {
        let should_join = self.pending_write.as_ref().is_some_and(JoinHandle::is_finished) || !requests.is_empty();
        let mut replies = if should_join { self.join_pending_write() } else { Vec::new() };
        if let [request @ StoreRequest::Write(Slot::Auto, _)] = requests {
            let (mut store, request) = (self.store.clone(), request.clone());
            self.pending_write = Some(std::thread::spawn(move || store.answer(&request)));
        } else {
            replies.extend(self.store.serve(requests));
        }
        replies
    }

    fn join_pending_write(&mut self) -> Vec<StoreReply> {
        self.pending_write.take().and_then(|handle| handle.join().ok()).unwrap_or_default()
    }
}

impl Deref for BackgroundSaves {
    type Target = SaveFolder;

    fn deref(&self) -> &SaveFolder {
        &self.store
    }
}

impl Drop for BackgroundSaves {
    fn drop(&mut self) {
        self.join_pending_write();
    }
}
