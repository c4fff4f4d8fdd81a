//! A store in memory.

use std::{collections::BTreeMap, sync::Arc};

use super::store::SaveStore;
use crate::save::{
    file::SaveFile,
    lineage::{SaveHash, find_displaced_autosave},
    options::Options,
    slot::{Slot, SlotState, Slots},
};

/// An in-memory store, for tests and playtests. It has no clock, so it sets no timestamps.
#[derive(Clone, Debug, Default)]
pub struct MemorySaves {
    slots: Slots,
    displaced_autosaves: BTreeMap<SaveHash, Arc<SaveFile>>,
    options: Option<Options>,
}

impl MemorySaves {
    /// Creates a store that contains `slots`.
    pub fn from_slots(slots: Slots) -> Self {
        Self { slots, ..Self::default() }
    }

    /// Creates a store with copies of the slots and displaced autosaves in `store`.
    pub fn from_store(store: &impl SaveStore) -> Self {
        Self { displaced_autosaves: store.list_displaced_autosaves(), ..Self::from_slots(store.slots()) }
    }
}

impl SaveStore for MemorySaves {
    fn slots(&self) -> Slots {
        self.slots.clone()
    }

    fn options(&self) -> Option<Options> {
        self.options.clone()
    }

    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String> {
        if slot == Slot::Auto {
            self.displaced_autosaves.extend(find_displaced_autosave(&self.slots, save));
            self.displaced_autosaves.retain(|hash, _| !save.ancestors.as_slice().contains(hash));
        }
        self.slots.states[slot as usize] = SlotState::Ready(save.clone());
        self.slots.newest = Some(slot);
        Ok(())
    }

    fn write_options(&mut self, options: &Options) -> Result<(), String> {
        self.options = Some(options.clone());
        Ok(())
    }

    fn keeps_displaced_autosaves(&self) -> bool {
        true
    }

    fn list_displaced_autosaves(&self) -> BTreeMap<SaveHash, Arc<SaveFile>> {
        self.displaced_autosaves.clone()
    }

    fn delete_displaced_autosave(&mut self, hash: SaveHash) -> Result<(), String> {
        self.displaced_autosaves.remove(&hash);
        Ok(())
    }
}
