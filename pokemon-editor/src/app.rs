//! The window's contents: the game alone, or the editor with the game inside it.

use std::path::PathBuf;

use eframe::egui::{Align2, Area, CentralPanel, Color32, Context, FontId, Id, Key, Ui, ViewportCommand, vec2};
use pokemon_lib::{Game, Replay, Timeline, authoring::Project, content::io::files};

use crate::{
    editor::Editor,
    launch::{APP_ID, LaunchConfig, show_message_box},
    player::{
        Player,
        input::shortcuts::{QUIT_SHORTCUT, is_pressed},
        quit_prompt::QuitPrompt,
        saves::DesktopSaves,
    },
};

/// The eframe application, which shows either the game or the editor.
pub struct App {
    player: Player,
    editor: Editor,
    is_editing: bool,
    quit_prompt: QuitPrompt,
    /// Fixed at launch, so that enabling `play_only` in the editor does not lock the designer out.
    can_edit: bool,
    /// The directory for the replays that F9 and a panic write.
    replay_directory: PathBuf,
}

impl App {
    /// Creates the app. If it starts in the editor, saves go to an in-memory sandbox.
    pub fn new(
        creation_context: &eframe::CreationContext,
        LaunchConfig { project, edit, seed, save_directory, mute }: LaunchConfig,
    ) -> Self {
        let mut store = DesktopSaves::open(save_directory.as_deref(), &project.content().manifest().id);
        if edit {
            store.enter_sandbox();
        }
        let data_directory =
            save_directory.clone().or_else(|| eframe::storage_dir(APP_ID)).unwrap_or_else(std::env::temp_dir);
        Self {
            player: Player::new(project.content().clone(), seed, store, mute),
            can_edit: edit || !project.content().manifest().play_only,
            editor: Editor::new(&creation_context.egui_ctx, project, save_directory),
            is_editing: edit,
            quit_prompt: QuitPrompt::default(),
            replay_directory: data_directory.join("replays"),
        }
    }

    /// The project that is open in the editor.
    pub fn project(&self) -> &Project {
        self.editor.project()
    }

    /// The running game.
    pub fn game(&self) -> &Game {
        self.player.timeline.game()
    }

    /// The timeline that records the running game.
    pub fn timeline(&self) -> &Timeline {
        &self.player.timeline
    }

    /// Plays `replay`, then returns control to the player.
    pub fn play_replay(&mut self, replay: Replay) {
        self.player.play_replay(replay);
    }

    fn write_replay(&self, stem: &str, text: &str) -> anyhow::Result<PathBuf> {
        let timestamp = jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S%.3f");
        let path = self.replay_directory.join(format!("{stem}-{timestamp}.txt"));
        files::write_atomically(&path, text.as_bytes())?;
        Ok(path)
    }

    fn save_replay(&mut self) {
        let text = self.player.timeline.replay().map_err(anyhow::Error::from);
        match text.and_then(|text| self.write_replay("replay", &text)) {
            Ok(path) => self.player.caption.show_info(format!("Wrote {}", path.display())),
            Err(cause) => self.player.caption.show_warning(format!("No replay was written: {cause}")),
        }
    }

    fn show_game(&mut self, ui: &mut Ui) {
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            match Replay::read(&path) {
                Ok(replay) => self.player.play_replay(replay),
                Err(diagnostic) => self.player.caption.show_warning(format!("That is not a replay: {diagnostic}")),
            }
        }
        // Full screen has no close button.
        if ui.input_mut(|input| input.consume_shortcut(&QUIT_SHORTCUT)) {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        if self.quit_prompt != QuitPrompt::Open {
            self.player.paused = false;
            self.player.view.focus();
        }
        let screen = CentralPanel::no_frame().show(ui, |ui| self.player.show(ui)).inner.rect;
        if !self.player.caption.is_empty() || self.player.timeline.repeating().is_some() {
            let caption_area = Area::new(Id::unique("caption")).fixed_pos(screen.min + vec2(6.0, 6.0));
            caption_area.show(ui.ctx(), |ui| {
                ui.set_max_width(screen.width() - 12.0);
                self.player.show_caption(ui);
            });
        }
        if self.player.saves.sandbox.is_some() {
            let (text, font) = (" Play-test: saves last until the app closes ", FontId::proportional(12.0));
            let galley = ui.painter().layout_no_wrap(text.into(), font, Color32::WHITE);
            let label_rect = Align2::RIGHT_TOP.anchor_size(screen.right_top(), galley.size());
            ui.painter().rect_filled(label_rect, 0, Color32::from_black_alpha(160));
            ui.painter().galley(label_rect.min, galley, Color32::WHITE);
        }
    }
}

impl eframe::App for App {
    /// eframe does not call `ui` for a minimised window. The music must still stop, and a close request must still
    /// prompt about unsaved edits.
    fn logic(&mut self, context: &Context, _frame: &mut eframe::Frame) {
        self.quit_prompt.intercept_close(context, &mut self.player);
        let (minimised, is_closing) =
            context.input(|input| (input.viewport().minimized, input.viewport().close_requested()));
        if minimised == Some(true) {
            self.player.advance(context);
            if is_closing && self.editor.update_background(context, &mut self.player) {
                self.is_editing = true;
                context.send_viewport_cmd(ViewportCommand::Minimized(false));
                context.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        if is_pressed(ui, Key::F11) {
            let is_fullscreen = ui.input(|input| input.viewport().fullscreen == Some(true));
            ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(!is_fullscreen));
        }
        if is_pressed(ui, Key::F9) {
            self.save_replay();
        }
        if self.can_edit {
            self.is_editing ^= is_pressed(ui, Key::F1);
            self.is_editing |= self.editor.update_background(ui.ctx(), &mut self.player);
        }
        if self.is_editing {
            self.editor.show(ui, &mut self.player);
        } else {
            self.show_game(ui);
        }
        self.quit_prompt.show(ui.ctx(), &self.player);
        self.player.advance(ui.ctx());
    }
}

/// Writes the unsaved edits and a replay when a panic on the UI thread unwinds through the app.
impl Drop for App {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            return;
        }
        let edits = match self.editor.write_recovery_file() {
            Ok(None) => String::new(),
            Ok(Some(path)) => format!("\nYour unsaved edits are in {}. The next start offers them.", path.display()),
            Err(cause) => format!("\nYour unsaved edits could not be kept: {cause}"),
        };
        let text = self.player.timeline.replay_after_panic().map_err(anyhow::Error::from);
        let replay = match text.and_then(|text| self.write_replay("crash", &text)) {
            Ok(path) => format!("A replay of the run is in {}", path.display()),
            Err(cause) => format!("No replay could be written: {cause}"),
        };
        let message = format!("The app has stopped because of an internal error.\n{replay}{edits}");
        eprintln!("{message}");
        show_message_box(&message);
    }
}
