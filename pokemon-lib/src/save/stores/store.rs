//! The [`SaveStore`] trait and its default request handling.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use super::options_merge::merge_options;
use crate::save::{
    file::SaveFile,
    lineage::SaveHash,
    options::Options,
    protocol::{SaveId, SaveListing, SaveSummary, StoreReply, StoreRequest},
    slot::{Slot, Slots},
};

/// Storage for one pack's saves and options. Each error string is shown to the player.
///
/// To get backups, timestamps and displaced autosaves, implement [`SaveBackend`](crate::save::SaveBackend) instead.
pub trait SaveStore {
    /// Returns the current contents of every slot.
    fn slots(&self) -> Slots;

    /// The stored options, if there are any.
    fn options(&self) -> Option<Options>;

    /// Replaces the save in `slot` with `save`, atomically.
    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String>;

    /// Replaces the stored options.
    fn write_options(&mut self, options: &Options) -> Result<(), String>;

    /// Stores the options that differ between `before` and `after`, and keeps what another program has changed.
    fn change_options(&mut self, before: &Options, after: &Options) -> Result<(), String> {
        self.write_options(&merge_options(before, after, self.options()))
    }

    /// Whether [`write`](Self::write) keeps an autosave that the new one does not continue. If not, the game asks
    /// before it starts a new game over an autosave.
    fn keeps_displaced_autosaves(&self) -> bool {
        false
    }

    /// Returns the autosaves that were kept when another playthrough overwrote the autosave slot.
    fn list_displaced_autosaves(&self) -> BTreeMap<SaveHash, Arc<SaveFile>> {
        BTreeMap::new()
    }

    /// Deletes the displaced autosave that is listed under `hash`, if there is one.
    fn delete_displaced_autosave(&mut self, _hash: SaveHash) -> Result<(), String> {
        Ok(())
    }

    /// Executes `request` and returns its replies.
    fn answer(&mut self, request: &StoreRequest) -> Vec<StoreReply> {
        answer_request(self, request)
    }

    /// Takes a tick's requests, and returns the replies that are ready. It is called on every tick, so a store may
    /// reply later.
    fn serve(&mut self, requests: &[StoreRequest]) -> Vec<StoreReply> {
        requests.iter().flat_map(|request| self.answer(request)).collect()
    }
}

/// The default of [`SaveStore::answer`].
pub(crate) fn answer_request(store: &mut (impl SaveStore + ?Sized), request: &StoreRequest) -> Vec<StoreReply> {
    match request {
        StoreRequest::List => {
            [build_listing(store, store.slots())].into_iter().chain(store.options().map(StoreReply::Options)).collect()
        }
        StoreRequest::ListSummaries => build_summaries(store, store.slots()),
        StoreRequest::Load(id) => vec![StoreReply::Loaded(read_save(store, *id))],
        StoreRequest::Write(slot, save) => {
            let result = store.write(*slot, save);
            build_write_replies(store, *slot, result)
        }
        StoreRequest::DeleteDisplacedAutosave(hash) => {
            vec![StoreReply::Deleted(store.delete_displaced_autosave(*hash))]
        }
        StoreRequest::ChangeOptions { before, after } => {
            Vec::from_iter(store.change_options(before, after).err().map(|cause| StoreReply::Failed(None, cause)))
        }
        StoreRequest::Export(_) | StoreRequest::Import => Vec::new(),
    }
}

pub(crate) fn read_save(store: &(impl SaveStore + ?Sized), id: SaveId) -> Result<Arc<SaveFile>, String> {
    let save = match id {
        SaveId::Slot(slot) => store.slots().states[slot as usize].get_save().cloned(),
        SaveId::Backup(slot) => store.slots().states[slot as usize].get_backup().cloned(),
        SaveId::DisplacedAutosave(hash) => store.list_displaced_autosaves().remove(&hash),
    };
    save.ok_or_else(|| "another program has just changed this save".into())
}

fn build_listing(store: &(impl SaveStore + ?Sized), slots: Slots) -> StoreReply {
    StoreReply::Slots(SaveListing {
        states: slots.states.map(Into::into),
        newest: slots.newest,
        keeps_displaced_autosaves: store.keeps_displaced_autosaves(),
        can_transfer_files: false,
    })
}

/// The replies to [`StoreRequest::ListSummaries`], given the store's `slots`.
pub(crate) fn build_summaries(store: &(impl SaveStore + ?Sized), slots: Slots) -> Vec<StoreReply> {
    let summarize_slot = |slot| Some(SaveSummary::new(SaveId::Slot(slot), slots.states[slot as usize].get_save()?));
    let mut displaced = Vec::from_iter(store.list_displaced_autosaves());
    displaced.sort_by_key(|(_, save)| Reverse((save.saved_at, save.progress.played)));
    let displaced = displaced.iter().map(|(hash, save)| SaveSummary::new(SaveId::DisplacedAutosave(*hash), save));
    let summaries = Slot::ALL.into_iter().filter_map(summarize_slot).chain(displaced).collect();
    vec![build_listing(store, slots), StoreReply::Summaries(summaries)]
}

/// The replies to a [`StoreRequest::Write`] to `slot` that ended with `result`.
pub(crate) fn build_write_replies(
    store: &(impl SaveStore + ?Sized),
    slot: Slot,
    result: Result<(), String>,
) -> Vec<StoreReply> {
    let outcome = result.map_or_else(|cause| StoreReply::Failed(Some(slot), cause), |()| StoreReply::Written(slot));
    vec![build_listing(store, store.slots()), outcome]
}
