//! The store that every platform uses, over a backend of named files.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    options_merge::merge_options,
    store::{SaveStore, answer_request, build_summaries, build_write_replies},
};
use crate::{
    content::{Code, Diagnostic, io::files},
    save::{
        file::{Format, SaveFile},
        lineage::{SaveHash, find_displaced_autosave},
        options::Options,
        protocol::{StoreReply, StoreRequest},
        slot::{Slot, SlotState, Slots, Trouble},
        time::SaveTime,
    },
};

/// The name of the file that holds the player's options.
pub const OPTIONS_FILE: &str = "options.json";

/// Named files, such as those of a directory or the keys of a database, which other programs may share.
/// An error is a cause to show to the player.
pub trait SaveBackend {
    /// Returns `None` if there is no file called `name`.
    fn read_file(&self, name: &str) -> Option<Result<Vec<u8>, String>>;

    /// Creates or replaces the file called `name`, atomically.
    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), String>;

    /// Succeeds if there is no file called `name`.
    fn remove_file(&self, name: &str) -> Result<(), String>;

    /// Returns the names of all files, in any order.
    fn list_files(&self) -> Vec<String>;

    /// Runs `operation` while no other program is changing the files.
    fn run_locked(&self, operation: impl FnOnce() -> Result<(), String>) -> Result<(), String>;

    /// Returns the timestamp for a save written now, or `None` if the host has no clock.
    fn get_current_time(&self) -> Option<SaveTime>;

    /// Returns the modification time of the file called `name`. It is the fallback for a save without a timestamp.
    fn get_modified_time(&self, _name: &str) -> Option<SaveTime> {
        None
    }

    /// Copies the file called `source`, if there is one, to `target`.
    fn copy_file(&self, source: &str, target: &str) -> Result<(), String> {
        self.read_file(source).map_or(Ok(()), |bytes| self.write_file(target, &bytes?))
    }
}

/// One pack's slots and options in a [`SaveBackend`].
///
/// A write keeps the previous save as a backup. A file that cannot be loaded, and an autosave of another playthrough,
/// are kept under other names. A write to a slot fails if the slot has changed since it was listed for the player.
#[derive(Clone, Debug)]
pub struct BackendStore<B> {
    pub(crate) backend: B,
    pack: String,
    /// The slots as the player last saw them.
    shown_slots: Option<Slots>,
}

pub(crate) const fn get_slot_file_name(slot: Slot) -> &'static str {
    ["slot1.json", "slot2.json", "slot3.json", "autosave.json"][slot as usize]
}

fn get_backup_file_name(slot: Slot) -> String {
    get_slot_file_name(slot).replace(".json", ".backup.json")
}

fn get_displaced_file_name(hash: SaveHash) -> String {
    format!("autosave-{hash}.json")
}

fn parse_displaced_file_name(name: &str) -> Option<SaveHash> {
    name.strip_prefix("autosave-")?.strip_suffix(".json")?.to_owned().try_into().ok()
}

impl<B: SaveBackend> BackendStore<B> {
    /// A store for the pack whose id is `pack`.
    pub fn with_backend(backend: B, pack: &str) -> Self {
        Self { backend, pack: pack.into(), shown_slots: None }
    }

    /// Returns `None` if there is no file called `name`.
    fn read_save_file(&self, name: &str) -> Option<Result<Arc<SaveFile>, Trouble>> {
        let save = match self.backend.read_file(name)? {
            Ok(bytes) => SaveFile::from_bytes(&bytes, name),
            Err(cause) => Err(Diagnostic::new(Code::Unreadable, cause).with_file(name).into()),
        };
        let add_date = |save: SaveFile| SaveFile {
            saved_at: save.saved_at.or_else(|| self.backend.get_modified_time(name)),
            ..save
        };
        Some(Trouble::judge(save.map(add_date), &self.pack))
    }

    fn read_slot(&self, slot: Slot) -> SlotState {
        match self.read_save_file(get_slot_file_name(slot)) {
            Some(Ok(save)) => SlotState::Ready(save),
            Some(Err(trouble)) => {
                let backup = self.read_save_file(&get_backup_file_name(slot)).and_then(Result::ok);
                SlotState::Unusable { trouble, backup }
            }
            None => SlotState::Empty,
        }
    }

    /// Whether the file called `name` is a save whose progress has this `hash`. Returns `None` if there is no such file.
    fn has_hash(&self, name: &str, hash: SaveHash) -> Option<bool> {
        Some(self.read_save_file(name)?.is_ok_and(|save| SaveHash::from_progress(&save.progress) == hash))
    }

    /// Copies the file called `name` to the first unused name of the form `slot1.json.kept-1`.
    fn preserve_file(&self, name: &str) -> Result<(), String> {
        let mut targets = (1_u64..).map(|number| format!("{name}.kept-{number}"));
        let existing = self.backend.list_files();
        let target =
            targets.find(|target| !existing.contains(target)).expect("a finite file list leaves an unused name");
        self.backend.copy_file(name, &target)
    }

    /// Fails if `slot` no longer holds `expected`, when that is given.
    fn write_slot(&self, slot: Slot, save: &SaveFile, expected: Option<&SlotState>) -> Result<(), String> {
        self.backend.run_locked(|| {
            let slots = self.slots();
            let state = &slots.states[slot as usize];
            if expected.is_some_and(|expected| expected != state) {
                return Err("another program has just changed this slot".into());
            }
            if slot == Slot::Auto {
                self.keep_displaced_autosave(&slots, save)?;
            }
            self.back_up_slot(slot, state)?;
            let dated = SaveFile { saved_at: self.backend.get_current_time(), ..save.clone() };
            self.backend.write_file(get_slot_file_name(slot), dated.to_text(Format::Json).as_bytes())?;
            if slot == Slot::Auto {
                self.remove_superseded_autosaves(save);
            }
            Ok(())
        })
    }

    fn back_up_slot(&self, slot: Slot, state: &SlotState) -> Result<(), String> {
        let name = get_slot_file_name(slot);
        match state {
            SlotState::Empty => Ok(()),
            SlotState::Unusable { .. } => self.preserve_file(name),
            SlotState::Ready(_) => {
                let backup_name = get_backup_file_name(slot);
                if let Some(Err(_)) = self.read_save_file(&backup_name) {
                    self.preserve_file(&backup_name)?;
                }
                self.backend.copy_file(name, &backup_name)
            }
        }
    }

    fn keep_displaced_autosave(&self, slots: &Slots, new_autosave: &SaveFile) -> Result<(), String> {
        let Some((hash, displaced)) = find_displaced_autosave(slots, new_autosave) else { return Ok(()) };
        let name = get_displaced_file_name(hash);
        if self.has_hash(&name, hash) == Some(false) {
            self.preserve_file(&name)?;
        }
        self.backend.write_file(&name, displaced.to_text(Format::Json).as_bytes())
    }

    /// Removes the displaced autosaves that `autosave` continues, unless they have been edited since.
    fn remove_superseded_autosaves(&self, autosave: &SaveFile) {
        for &hash in autosave.ancestors.as_slice() {
            let name = get_displaced_file_name(hash);
            if self.has_hash(&name, hash) == Some(true) {
                // The autosave has been written. A file that stays is listed, and the player can delete it.
                let _ = self.backend.remove_file(&name);
            }
        }
    }

    /// Replaces the stored options with the result of calling `update` on them.
    fn update_options(&self, update: impl FnOnce(Option<Options>) -> Options) -> Result<(), String> {
        self.backend.run_locked(|| {
            let stored = self.options();
            if stored.is_none() {
                self.preserve_file(OPTIONS_FILE)?;
            }
            let bytes = serde_json::to_vec_pretty(&update(stored)).expect("options always serialize to JSON");
            self.backend.write_file(OPTIONS_FILE, &bytes)
        })
    }
}

impl<B: SaveBackend> SaveStore for BackendStore<B> {
    fn slots(&self) -> Slots {
        let states = Slot::ALL.map(|slot| self.read_slot(slot));
        let used_slots = Slot::ALL.into_iter().filter(|&slot| states[slot as usize] != SlotState::Empty);
        let newest = used_slots.max_by_key(|&slot| match states[slot as usize].get_save() {
            Some(save) => (save.saved_at, save.progress.played),
            None => (self.backend.get_modified_time(get_slot_file_name(slot)), 0),
        });
        Slots { states, newest }
    }

    fn options(&self) -> Option<Options> {
        serde_json::from_str(&files::decode_text(&self.backend.read_file(OPTIONS_FILE)?.ok()?).ok()?).ok()
    }

    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String> {
        self.write_slot(slot, save, None)
    }

    fn write_options(&mut self, options: &Options) -> Result<(), String> {
        self.update_options(|_| options.clone())
    }

    fn change_options(&mut self, before: &Options, after: &Options) -> Result<(), String> {
        self.update_options(|stored| merge_options(before, after, stored))
    }

    fn keeps_displaced_autosaves(&self) -> bool {
        true
    }

    fn list_displaced_autosaves(&self) -> BTreeMap<SaveHash, Arc<SaveFile>> {
        let read = |name: &String| Some((parse_displaced_file_name(name)?, self.read_save_file(name)?.ok()?));
        self.backend.list_files().iter().filter_map(read).collect()
    }

    fn delete_displaced_autosave(&mut self, hash: SaveHash) -> Result<(), String> {
        self.backend.run_locked(|| self.backend.remove_file(&get_displaced_file_name(hash)))
    }

    fn answer(&mut self, request: &StoreRequest) -> Vec<StoreReply> {
        match *request {
            StoreRequest::ListSummaries => {
                let slots = self.slots();
                self.shown_slots = Some(slots.clone());
                build_summaries(self, slots)
            }
            StoreRequest::Write(slot, ref save) if slot != Slot::Auto => {
                // The slots screen lists the slots again before each write.
                let shown_slots = self.shown_slots.take();
                let result = self.write_slot(slot, save, shown_slots.as_ref().map(|it| &it.states[slot as usize]));
                build_write_replies(self, slot, result)
            }
            _ => answer_request(self, request),
        }
    }
}
