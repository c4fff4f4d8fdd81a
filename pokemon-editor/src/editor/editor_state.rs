//! The editor's state, and how each action changes it.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    time::Duration,
};

use eframe::egui::{Context, ViewportCommand};
use pokemon_lib::{
    authoring::{Project, ReloadReport, SaveError},
    content::{Kind, Pack},
};

use super::{
    dialogs::ActiveDialog,
    jobs::file_sync::{ChangedPaths, PackWatcher, RecoveryWriter},
    panels::diagnostics::DiagnosticsPanel,
    state::{
        action::{Action, Dialog, Page, PendingEdit},
        playtest, recent_packs,
        workspace::Workspace,
    },
    widgets::notice::Notice,
};
use crate::{
    launch::APP_ID,
    player::{Player, saves::DesktopSaves},
};

/// The state that is not specific to one panel. Actions are applied to it at the end of each frame.
pub struct EditorState {
    pub workspace: Workspace,
    pub page: Page,
    /// The path to the value that a clicked diagnostic or usage points at.
    pub target_path: Vec<String>,
    /// Whether the next frame should scroll to `target_path`.
    pub scroll_to_target: bool,
    pub dialog: Option<ActiveDialog>,
    pub notice: Option<Notice>,
    pub diagnostics: DiagnosticsPanel,
    pub recovery_writer: RecoveryWriter,
    watcher: Option<PackWatcher>,
    /// False until the editor is first shown, so that no watcher or check runs for someone who only plays.
    is_active: bool,
    is_quitting: bool,
    saves_directory: Option<PathBuf>,
}

impl EditorState {
    pub fn new(context: &Context, project: Project, saves_directory: Option<PathBuf>) -> Self {
        let (recovery_writer, recovery_error) =
            RecoveryWriter::new(context, &get_data_directory(saves_directory.as_deref()), &project);
        let recovery_error =
            recovery_error.map(|error| Dialog::Error(format!("Unsaved edits cannot be read: {error}")));
        let report_dialog = project.was_save_interrupted().then(|| {
            Dialog::Report("A save was finished".into(), "The last one had been cut off. Nothing was lost.".into())
        });
        Self {
            page: Page::Document(Kind::Map, project.content().manifest().start.place.0.name().clone()),
            workspace: Workspace::new(project),
            target_path: Vec::new(),
            scroll_to_target: false,
            dialog: recovery_error.or(report_dialog).map(ActiveDialog::new),
            notice: None,
            diagnostics: DiagnosticsPanel::new(context),
            recovery_writer,
            watcher: None,
            is_active: false,
            is_quitting: false,
            saves_directory,
        }
    }

    /// Starts watching the pack's directory. Returns `true` only on the first call for each pack.
    pub fn activate(&mut self, context: &Context) -> bool {
        if std::mem::replace(&mut self.is_active, true) {
            return false;
        }
        self.start_watcher(context);
        true
    }

    fn start_watcher(&mut self, context: &Context) {
        self.watcher = None;
        if let Some(directory) = self.workspace.project.directory().filter(|_| !self.workspace.project.is_deleted()) {
            recent_packs::add_pack(context, directory);
            match PackWatcher::new(context, directory) {
                Ok(watcher) => self.watcher = Some(watcher),
                Err(error) => {
                    self.show_notice(context, format_args!("Changes on disk will show only on saving: {error}"));
                }
            }
        }
    }

    /// Reloads changed files, queues checks and recovery writes, and handles a close request. Returns whether a dialog
    /// needs the designer's answer.
    pub fn update_background(&mut self, context: &Context, player: &mut Player) -> bool {
        let project = &self.workspace.project;
        if project.is_deleted() {
            // A deleted directory cannot be watched, so poll until it exists again.
            context.request_repaint_after(Duration::from_secs(1));
        }
        let is_restored = project.is_deleted() && project.directory().is_some_and(Pack::is_pack_directory);
        if let Some(changed_paths) =
            self.watcher.as_ref().and_then(PackWatcher::poll_changes).or(is_restored.then(ChangedPaths::all))
        {
            self.reload(context, player, &changed_paths);
        }
        if self.is_active && !context.input(|input| input.pointer.any_down()) && self.workspace.take_changed() {
            self.recovery_writer.request_write(&self.workspace);
            self.diagnostics.request_check(&self.workspace.project);
        }
        if let Some(error) = self.recovery_writer.poll_error() {
            self.show_notice(context, format_args!("Unsaved edits would not survive a crash: {error}"));
        }
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && !self.is_quitting && self.workspace.is_edited() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.apply_action(context, player, Action::Quit);
            return true;
        }
        self.recovery_writer.recovered_edits.is_some() || self.workspace.project.get_conflict().is_some()
    }

    pub fn apply_frame(
        &mut self,
        context: &Context,
        player: &mut Player,
        pending_edit: Option<PendingEdit>,
        actions: Vec<Action>,
    ) {
        if pending_edit.is_some() || !actions.is_empty() {
            context.request_repaint();
        }
        if let Some(edit) = pending_edit {
            player.saves.enter_sandbox();
            self.workspace.apply_edit(context, edit, &mut player.timeline);
        }
        for action in actions {
            self.apply_action(context, player, action);
        }
    }

    fn apply_action(&mut self, context: &Context, player: &mut Player, action: Action) {
        if action.starts_playtest() {
            player.start_playtest();
        }
        let timeline = &mut player.timeline;
        match action {
            Action::OpenPage(page, path) => {
                self.page = page;
                self.target_path = path;
                self.scroll_to_target = true;
            }
            Action::ShowDialog(dialog) => self.open_dialog(dialog),
            Action::Undo => self.workspace.undo(timeline),
            Action::Redo => self.workspace.redo(timeline),
            Action::Save => self.save(context, player, None),
            Action::SaveThen(next) => self.save(context, player, Some(next)),
            Action::DiscardThen(next) => self.close_project(context, player, *next),
            Action::SwitchProject(_) | Action::Quit if self.workspace.is_edited() => {
                self.open_dialog(Dialog::ConfirmUnsavedChanges(action.into()));
            }
            Action::SwitchProject(_) | Action::Quit => self.close_project(context, player, action),
            Action::SavedAs(project) => {
                self.recovery_writer.discard();
                self.recovery_writer =
                    RecoveryWriter::new(context, &get_data_directory(self.saves_directory.as_deref()), &project).0;
                self.workspace.relocate_project(*project, timeline);
                player.saves = self.open_sandbox_saves(&self.workspace.project);
                self.start_watcher(context);
                self.show_notice(context, "Saved");
            }
            Action::ResolveConflict(keep) => self.workspace.apply_external_change(timeline, |project| {
                let name = project.get_conflict().map(|change| format!("Settle {}", change.path));
                project.resolve_conflict(keep);
                name
            }),
            Action::Recover(true) => {
                if let Some(unsaved) = self.recovery_writer.recovered_edits.take() {
                    self.page = if unsaved.saves.is_empty() { self.page.clone() } else { Page::Saves };
                    self.workspace.recover(unsaved, timeline);
                }
                player.saves.enter_sandbox();
            }
            Action::Recover(false) => self.recovery_writer.discard(),
            Action::OpenSave(save) => self.workspace.open_save(save),
            Action::EditSave(progress) => {
                self.workspace.edit_save(context, *progress, timeline);
                player.saves.enter_sandbox();
            }
            Action::LoadProgress(progress) => timeline.load(*progress, None),
            Action::PlayFrom(position) => playtest::play_from(timeline, position),
            Action::StartBattle(foe) => playtest::start_battle(timeline, foe),
            Action::Restart => player.restart(),
            Action::PlayReplay(replay) => player.play_replay(*replay),
            Action::PreviewAudio(cue) => {
                if !player.preview_cue(&cue) {
                    self.show_notice(context, "There is no sound device");
                }
            }
            Action::ShowNotice(text) => self.show_notice(context, text),
        }
    }

    /// Quits or switches to another pack, as `action` requests, discarding any unsaved edits.
    fn close_project(&mut self, context: &Context, player: &mut Player, action: Action) {
        self.recovery_writer.discard();
        if let Action::SwitchProject(project) = action {
            player.switch_pack(project.content().clone(), self.open_sandbox_saves(&project));
            context.send_viewport_cmd(ViewportCommand::Title(project.content().manifest().title.clone()));
            *self = Self::new(context, *project, self.saves_directory.take());
        } else {
            self.is_quitting = true;
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn open_sandbox_saves(&self, project: &Project) -> DesktopSaves {
        let mut saves = DesktopSaves::open(self.saves_directory.as_deref(), &project.content().manifest().id);
        saves.enter_sandbox();
        saves
    }

    /// Saves the pack and the edited save files. Applies `next` only once everything is on disk.
    fn save(&mut self, context: &Context, player: &mut Player, next: Option<Box<Action>>) {
        self.workspace.end_gesture();
        if let Some(changed_paths) = self.watcher.as_ref().map_or(Some(ChangedPaths::all()), PackWatcher::poll_changes)
        {
            self.reload(context, player, &changed_paths);
        }
        let save_count = match self.workspace.write_saves() {
            Ok(count) => count,
            Err(error) => return self.open_dialog(Dialog::Error(error.to_string())),
        };
        let project = &mut self.workspace.project;
        let was_deleted = project.is_deleted();
        let file_count = match project.directory() {
            _ if project.get_conflict().is_some() => return,
            None if (save_count > 0 || next.is_some()) && !project.has_unsaved_changes() => Ok(0),
            _ => project.save(),
        };
        match file_count.map(|file_count| file_count + save_count) {
            Ok(_) if was_deleted => {
                self.show_notice(context, "Saved the whole pack again");
                self.start_watcher(context);
            }
            Ok(0) => self.show_notice(context, "Nothing has changed"),
            Ok(1) => self.show_notice(context, "Saved 1 file"),
            Ok(count) => self.show_notice(context, format_args!("Saved {count} files")),
            Err(SaveError::NoDirectory) => return self.open_dialog(Dialog::SaveAs(next)),
            Err(error) => {
                self.reload(context, player, &ChangedPaths::all());
                if self.workspace.project.get_conflict().is_none() {
                    let advice = "Your edits are still here. Save again, or use Save as for another folder.";
                    self.open_dialog(Dialog::Report("The pack was not saved".into(), format!("{error}\n\n{advice}")));
                }
                return;
            }
        }
        self.recovery_writer.discard();
        self.workspace.publish_content(&mut player.timeline);
        if let Some(next) = next {
            self.close_project(context, player, *next);
        }
    }

    fn reload(&mut self, context: &Context, player: &mut Player, changed_paths: &ChangedPaths) {
        let was_deleted = self.workspace.project.is_deleted();
        let mut notice = None;
        self.workspace.apply_external_change(&mut player.timeline, |project| {
            let outcome = project.reload(|path| changed_paths.contains(path));
            let report_error = |error: &_| notice = Some(format!("The pack's folder cannot be read: {error}"));
            let ReloadReport { paths, diagnostics } = outcome.inspect_err(report_error).ok()?;
            let description = match &paths[..] {
                [] => return None,
                [path] => path.to_string(),
                paths => format!("{} files", paths.len()),
            };
            notice = Some(diagnostics.first().map_or_else(|| format!("Reloaded {description}"), ToString::to_string));
            Some(format!("Reload {description}"))
        });
        if let Some(notice) = notice {
            self.show_notice(context, notice);
        }
        // A watch ends when its directory is removed, and the directory may have been replaced.
        if changed_paths.contains("") {
            self.start_watcher(context);
        }
        match (was_deleted, self.workspace.project.is_deleted()) {
            (false, true) => self.open_dialog(Dialog::Report(
                "The pack has gone from its folder".into(),
                "Another program has moved or deleted it. All of it is still here, and saving writes it again.".into(),
            )),
            (true, false) => self.workspace.publish_content(&mut player.timeline),
            _ => {}
        }
    }

    fn show_notice(&mut self, context: &Context, text: impl Display) {
        self.notice = Some(Notice::new(context, text.to_string()));
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some(ActiveDialog::new(dialog));
    }
}

/// Returns the directory for the editor's own files, such as recovery files.
fn get_data_directory(saves_directory: Option<&Path>) -> PathBuf {
    let directory =
        saves_directory.map(|saves_directory| saves_directory.join(".editor")).or_else(|| eframe::storage_dir(APP_ID));
    directory.unwrap_or_else(std::env::temp_dir)
}
