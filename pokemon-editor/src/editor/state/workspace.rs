//! The pack and the save files being edited, with one undo history for all of them.

use std::{collections::BTreeMap, io, path::PathBuf};

use eframe::egui::{Context, Id};
use pokemon_lib::{
    Timeline,
    authoring::{Draft, Project, UndoHistory, UnsavedEdits, edit::save_repair},
    engine::Point,
    rules::Progress,
    save::SaveFile,
};

use super::{
    action::{MapShift, PendingEdit},
    playtest,
};

/// What undoing a step restores.
enum UndoSnapshot {
    Pack(Box<Draft>, Option<MapShift>),
    SaveFile(PathBuf, Box<Progress>),
    /// The running game keeps changing, so only the fields that differ between `replace` and `restore` are restored.
    RunningGame {
        restore: Box<Progress>,
        replace: Box<Progress>,
    },
}

/// A save file that is open for editing.
pub struct OpenSave {
    pub file: SaveFile,
    /// The progress in the file on disk, or `None` if the file no longer exists.
    on_disk: Option<Progress>,
}

impl OpenSave {
    pub fn is_edited(&self) -> bool {
        self.on_disk.as_ref() != Some(&self.file.progress)
    }
}

/// The saves that have been opened. They keep their edits while another is shown.
#[derive(Default)]
pub struct OpenSaves {
    pub files: BTreeMap<PathBuf, OpenSave>,
    /// The path of the save being shown, or `None` for the running game.
    pub current: Option<PathBuf>,
}

/// A drag, or typing in one field. All of its edits form one undo step.
struct Gesture {
    name: String,
    focus: Option<Id>,
}

/// The project, the open saves and their shared undo history.
pub struct Workspace {
    pub project: Project,
    pub saves: OpenSaves,
    history: UndoHistory<UndoSnapshot>,
    gesture: Option<Gesture>,
    /// The running game's progress before and after the current gesture.
    gesture_progress: Option<(Progress, Progress)>,
    /// Whether the pack or a save has changed since the last call to [`take_changed`](Self::take_changed).
    has_changed: bool,
    pack_is_edited: bool,
}

impl Workspace {
    pub fn new(project: Project) -> Self {
        let (saves, history) = Default::default();
        Self {
            project,
            saves,
            history,
            gesture: None,
            gesture_progress: None,
            has_changed: true,
            pack_is_edited: false,
        }
    }

    pub fn is_edited(&self) -> bool {
        self.pack_is_edited || self.saves.files.values().any(OpenSave::is_edited)
    }

    /// Returns the names of the next undo step and the next redo step.
    pub fn get_undo_redo_names(&self) -> [Option<&str>; 2] {
        match (&self.gesture_progress, &self.gesture) {
            (Some(_), Some(gesture)) => [Some(&gesture.name), None],
            _ => [self.history.get_undo_name(), self.history.get_redo_name()],
        }
    }

    /// Returns whether the pack or a save has changed since the last call.
    pub fn take_changed(&mut self) -> bool {
        if self.has_changed {
            self.pack_is_edited = self.project.has_unsaved_changes();
        }
        std::mem::take(&mut self.has_changed)
    }

    pub fn apply_edit(
        &mut self,
        context: &Context,
        PendingEdit { name, draft, shift }: PendingEdit,
        timeline: &mut Timeline,
    ) {
        let is_new_step = self.begin_edit(context, &name);
        let before =
            swap_snapshot(&mut self.project, &mut self.saves, timeline, UndoSnapshot::Pack(draft.into(), shift));
        if is_new_step {
            self.history.record_step(name, before);
        }
        self.pack_is_edited = true;
        self.has_changed = true;
    }

    /// Switches to `project`, a copy that has been saved in another directory. The undo history is rewritten so that it
    /// never restores the old pack id.
    pub fn relocate_project(&mut self, project: Project, timeline: &mut Timeline) {
        let [old_id, new_id] = [&self.project, &project].map(|project| project.content().manifest().id.clone());
        for snapshot in self.history.iter_snapshots_mut() {
            if let UndoSnapshot::Pack(draft, _) = snapshot
                && draft.pack.manifest.value.id == old_id
                && old_id != new_id
                && let Some(manifest) = draft.pack.manifest.value_mut()
            {
                manifest.id.clone_from(&new_id);
            }
        }
        self.project = project;
        self.publish_content(timeline);
    }

    /// Restores the unsaved edits of an earlier run.
    pub fn recover(&mut self, UnsavedEdits { pack, saves }: UnsavedEdits, timeline: &mut Timeline) {
        self.apply_external_change(timeline, |project| {
            project.recover_edits(&pack);
            pack.iter_paths().next().map(|_| "Recover unsaved edits".into())
        });
        for (path, file) in saves {
            let on_disk = SaveFile::read(&path).ok().map(|save| save.progress);
            self.saves.files.insert(path.clone(), OpenSave { file, on_disk });
            self.saves.current = Some(path);
        }
        self.has_changed = true;
    }

    /// Runs `change`, which loads files into the project. If it returns a name, records an undo step with that name.
    pub fn apply_external_change(
        &mut self,
        timeline: &mut Timeline,
        change: impl FnOnce(&mut Project) -> Option<String>,
    ) {
        let before = self.project.draft().clone();
        if let Some(name) = change(&mut self.project) {
            self.end_gesture();
            self.history.record_step(name, UndoSnapshot::Pack(before.into(), None));
            self.publish_content(timeline);
        }
        self.pack_is_edited |= self.project.is_deleted();
    }

    /// Sends the project's compiled content to the running game.
    pub fn publish_content(&mut self, timeline: &mut Timeline) {
        timeline.set_content(self.project.content().clone());
        self.has_changed = true;
    }

    /// Selects the save to show. A save that is already open with unsaved edits keeps them.
    pub fn open_save(&mut self, save: Option<(PathBuf, Box<SaveFile>)>) {
        self.saves.current = save.map(|(path, file)| {
            // The next run may have a different working directory.
            let path = std::path::absolute(&path).unwrap_or(path);
            if self.saves.files.get(&path).is_none_or(|open_save| !open_save.is_edited() || open_save.file == *file) {
                self.saves.files.insert(path.clone(), OpenSave { on_disk: Some(file.progress.clone()), file: *file });
            }
            path
        });
    }

    pub fn edit_save(&mut self, context: &Context, progress: Progress, timeline: &mut Timeline) {
        const NAME: &str = "Edit the save";
        let is_new_step = self.begin_edit(context, NAME);
        match self.saves.current.as_ref().and_then(|path| Some((path, self.saves.files.get_mut(path)?))) {
            Some((path, open_save)) => {
                let before = std::mem::replace(&mut open_save.file.progress, progress);
                self.has_changed = true;
                if is_new_step {
                    self.history.record_step(NAME, UndoSnapshot::SaveFile(path.clone(), before.into()));
                }
            }
            None => {
                let current = playtest::get_progress(timeline.game());
                playtest::apply_progress_diff(timeline, &current, &progress);
                self.gesture_progress =
                    Some((self.gesture_progress.take().map_or(current, |(before, _)| before), progress));
            }
        }
    }

    /// Writes the saves that have edits, each with a backup, and returns how many there were.
    pub fn write_saves(&mut self) -> io::Result<usize> {
        let mut count = 0;
        for (path, open_save) in self.saves.files.iter_mut().filter(|(_, open_save)| open_save.is_edited()) {
            save_repair::write_with_backup(&open_save.file, path)?;
            open_save.on_disk = Some(open_save.file.progress.clone());
            count += 1;
        }
        Ok(count)
    }

    pub fn undo(&mut self, timeline: &mut Timeline) {
        self.end_gesture();
        self.history.undo(|snapshot| swap_snapshot(&mut self.project, &mut self.saves, timeline, snapshot));
        self.publish_content(timeline);
    }

    pub fn redo(&mut self, timeline: &mut Timeline) {
        self.end_gesture();
        self.history.redo(|snapshot| swap_snapshot(&mut self.project, &mut self.saves, timeline, snapshot));
        self.publish_content(timeline);
    }

    /// Ends the gesture, unless the same button is still down or the same field is still being typed in.
    pub fn update_gesture(&mut self, context: &Context) {
        let (is_down, is_new_press) = context
            .input(|input| (input.pointer.any_down() || input.pointer.any_released(), input.pointer.any_pressed()));
        let focus = context.memory(|memory| memory.focused());
        let is_typing =
            context.text_edit_focused() && self.gesture.as_ref().is_some_and(|gesture| gesture.focus == focus);
        if is_new_press || !is_down && !is_typing {
            self.end_gesture();
        }
    }

    pub fn end_gesture(&mut self) {
        if let (Some(gesture), Some((before, after))) = (self.gesture.take(), self.gesture_progress.take()) {
            self.history
                .record_step(gesture.name, UndoSnapshot::RunningGame { restore: before.into(), replace: after.into() });
        }
    }

    /// Returns `true` if the edit `name` starts a new undo step, or `false` if it continues the current gesture.
    fn begin_edit(&mut self, context: &Context, name: &str) -> bool {
        let is_new_step = self.gesture.as_ref().is_none_or(|gesture| gesture.name != name);
        if is_new_step {
            self.end_gesture();
            self.gesture = Some(Gesture { name: name.into(), focus: context.memory(|memory| memory.focused()) });
        }
        is_new_step
    }
}

/// Returns the running game's progress with its positions on `map` moved by `offset`, or `None` if nothing changes.
fn get_shifted_progress(timeline: &Timeline, (map, offset): &MapShift) -> Option<Progress> {
    let before = timeline.game().context().is_playing.then(|| playtest::get_progress(timeline.game()))?;
    let mut after = before.clone();
    let positions = after.wake.iter_mut().chain([&mut after.position]);
    for position in positions.filter(|position| position.map.name() == map) {
        position.at = position.at + *offset;
    }
    (after != before).then_some(after)
}

/// Restores a snapshot, and returns one of what it replaced.
fn swap_snapshot(
    project: &mut Project,
    saves: &mut OpenSaves,
    timeline: &mut Timeline,
    snapshot: UndoSnapshot,
) -> UndoSnapshot {
    match snapshot {
        UndoSnapshot::Pack(draft, shift) => {
            let replaced = project.draft().clone();
            let shifted_progress = shift.as_ref().and_then(|shift| get_shifted_progress(timeline, shift));
            project.set_draft(*draft);
            timeline.set_content(project.content().clone());
            if let Some(progress) = shifted_progress {
                timeline.set_progress(progress);
            }
            UndoSnapshot::Pack(replaced.into(), shift.map(|(map, offset)| (map, Point::ZERO - offset)))
        }
        UndoSnapshot::SaveFile(path, mut progress) => {
            if let Some(open_save) = saves.files.get_mut(&path) {
                std::mem::swap(&mut open_save.file.progress, &mut progress);
            }
            UndoSnapshot::SaveFile(path, progress)
        }
        UndoSnapshot::RunningGame { restore, replace } => {
            playtest::apply_progress_diff(timeline, &replace, &restore);
            UndoSnapshot::RunningGame { restore: replace, replace: restore }
        }
    }
}
