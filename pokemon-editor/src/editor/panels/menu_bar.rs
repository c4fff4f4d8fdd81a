//! The menu bar, its shortcuts, and the controls of the running game.

use eframe::egui::{Align, Button, Context, Key, KeyboardShortcut, Layout, MenuBar, Modifiers, ThemePreference, Ui};
use pokemon_lib::{authoring::Project, content::Kind};

use super::pack_tree;
use crate::{
    editor::{
        state::{
            action::{Action, Dialog, Page},
            panel_context::PanelContext,
            playtest, recent_packs,
            workspace::Workspace,
        },
        widgets::{icon::Icon, notice::Notice, theme},
    },
    player::{
        Player,
        input::shortcuts::{QUIT_SHORTCUT, is_pressed, is_pressed_or_repeated},
    },
};

/// A menu item's label, keyboard shortcut and action. Every shortcut includes Ctrl, which the game never uses.
struct MenuCommand(&'static str, KeyboardShortcut, fn() -> Action);

const fn ctrl_shortcut(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const NEW: MenuCommand = MenuCommand("New pack…", ctrl_shortcut(Key::N), || Action::ShowDialog(Dialog::NewPack));
const OPEN: MenuCommand = MenuCommand("Open…", ctrl_shortcut(Key::O), || Action::ShowDialog(Dialog::OpenPack));
const SAVE: MenuCommand = MenuCommand("Save", ctrl_shortcut(Key::S), || Action::Save);
const QUIT: MenuCommand = MenuCommand("Quit", QUIT_SHORTCUT, || Action::Quit);
const UNDO: MenuCommand = MenuCommand("Undo", ctrl_shortcut(Key::Z), || Action::Undo);
const REDO: MenuCommand = MenuCommand("Redo", ctrl_shortcut(Key::Y), || Action::Redo);
const JUMP: MenuCommand = MenuCommand("Jump to…", ctrl_shortcut(Key::P), || Action::ShowDialog(Dialog::Jump));

impl MenuCommand {
    fn show_menu_item(&self, ui: &mut Ui, panel: &mut PanelContext, suffix: &str) {
        let shortcut = ui.ctx().format_shortcut(&self.1);
        if ui.add(Button::new(format!("{}{suffix}", self.0)).shortcut_text(shortcut)).clicked() {
            panel.push_action(self.2());
        }
    }
}

pub fn handle_shortcuts(context: &Context, panel: &mut PanelContext) {
    let shifted_redo =
        MenuCommand(REDO.0, KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z), REDO.2);
    for MenuCommand(_, shortcut, action) in [shifted_redo, NEW, OPEN, SAVE, QUIT, UNDO, REDO, JUMP] {
        for _ in 0..context.input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)) {
            panel.push_action(action());
        }
    }
}

pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext,
    workspace: &Workspace,
    page: &Page,
    player: &mut Player,
    notice: Option<&Notice>,
) {
    let steps = [UNDO, REDO].into_iter().zip(workspace.get_undo_redo_names());
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.menu_button("File", |ui| show_file_menu(ui, panel, page));
        ui.menu_button("Edit", |ui| {
            for (command, step) in steps {
                let suffix = step.map_or_else(String::new, |step| format!(": {step}"));
                ui.add_enabled_ui(step.is_some(), |ui| command.show_menu_item(ui, panel, &suffix));
            }
            ui.separator();
            JUMP.show_menu_item(ui, panel, "");
            if let Page::Document(kind, name) = page {
                pack_tree::show_document_menu(ui, panel, *kind, name);
            }
        });
        ui.menu_button("View", show_view_menu);
        ui.menu_button("Play", |ui| show_play_menu(ui, panel, player));
        ui.menu_button("Help", |ui| show_dialog_item(ui, panel, "Keys and mouse", Dialog::Shortcuts));
        ui.separator();
        for ((command, icon), step) in
            [(UNDO, Icon::UNDO), (REDO, Icon::REDO)].into_iter().zip(workspace.get_undo_redo_names())
        {
            let shortcut = ui.ctx().format_shortcut(&command.1);
            if ui.add_enabled_ui(step.is_some(), |ui| icon.show_toggle(ui, command.0, &shortcut, false)).inner.clicked()
            {
                panel.push_action(command.2());
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_playback_controls(ui, panel, player);
            ui.separator();
            if !workspace.is_edited() {
                ui.weak(if panel.project.directory().is_some() { "All saved" } else { "Built-in pack" });
            } else if ui.button(theme::make_warning_text(ui, "Unsaved •")).on_hover_text("Save (Ctrl+S)").clicked() {
                panel.push_action(Action::Save);
            }
            if let Some(notice) = notice {
                notice.show(ui);
            }
        });
    });
}

fn show_dialog_item(ui: &mut Ui, panel: &mut PanelContext, text: &str, dialog: Dialog) {
    if ui.button(text).clicked() {
        panel.open_dialog(dialog);
    }
}

fn show_file_menu(ui: &mut Ui, panel: &mut PanelContext, page: &Page) {
    NEW.show_menu_item(ui, panel, "");
    OPEN.show_menu_item(ui, panel, "");
    ui.menu_button("Open recent", |ui| {
        let packs = recent_packs::list_packs(ui.ctx());
        if packs.is_empty() {
            ui.weak("Packs that you open are listed here.");
        }
        for directory in packs.iter().filter(|directory| ui.button(directory.to_string_lossy()).clicked()) {
            panel.push_action(Project::open(directory).map_or_else(
                |error| Action::ShowDialog(Dialog::Error(error.to_string())),
                |project| Action::SwitchProject(project.into()),
            ));
        }
    });
    ui.separator();
    SAVE.show_menu_item(ui, panel, "");
    show_dialog_item(ui, panel, "Save as…", Dialog::SaveAs(None));
    show_dialog_item(ui, panel, "Hand out the game…", Dialog::ExportGame);
    ui.separator();
    ui.menu_button("Import", |ui| {
        for kind in [Kind::Tileset, Kind::Terrain, Kind::Prop, Kind::Image, Kind::Music, Kind::Sound] {
            show_dialog_item(ui, panel, &format!("{kind:?}…"), Dialog::Import(kind));
        }
        show_dialog_item(ui, panel, "Tiled map…", Dialog::ImportTiled);
    });
    if let Page::Document(Kind::Map, name) = page {
        show_dialog_item(ui, panel, "Export this map for Tiled…", Dialog::ExportTiled(name.clone()));
    }
    ui.separator();
    QUIT.show_menu_item(ui, panel, "");
}

fn show_view_menu(ui: &mut Ui) {
    let current = ui.ctx().options(|options| options.theme_preference);
    let themes = [
        ("Dark", ThemePreference::Dark),
        ("Light", ThemePreference::Light),
        ("As the system", ThemePreference::System),
    ];
    for (name, theme) in themes {
        if ui.radio(current == theme, name).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
    ui.separator();
    eframe::egui::gui_zoom::zoom_menu_buttons(ui);
}

fn show_play_menu(ui: &mut Ui, panel: &mut PanelContext, player: &mut Player) {
    ui.checkbox(&mut player.paused, "Paused");
    ui.checkbox(&mut player.muted, "Muted");
    if ui.button("Back to the title").clicked() {
        panel.push_action(Action::Restart);
    }
    if ui.button("Go to the player's map").clicked() {
        panel.open_document(Kind::Map, playtest::get_progress(panel.game).position.map.name());
    }
    ui.separator();
    show_dialog_item(ui, panel, "Watch a replay…", Dialog::OpenReplay);
    if ui.button("Export a replay…").clicked() {
        panel.open_dialog(match player.timeline.replay() {
            Ok(text) => Dialog::ExportReplay(text, player.timeline.is_edited()),
            Err(error) => Dialog::Error(error.to_string()),
        });
    }
}

/// Adds the controls from right to left.
fn show_playback_controls(ui: &mut Ui, panel: &mut PanelContext, player: &mut Player) {
    if ui.button(format!("{}×", player.speed)).accessible_name("Speed").on_hover_text("Fast-forward").clicked() {
        player.speed = if player.speed >= 8 { 1 } else { player.speed * 2 };
    }
    // The step-back button is below the game, which may be hidden, so its key is handled here.
    if is_pressed(ui, Key::F4) {
        player.rewind(|timeline| timeline.step_back());
    }
    if Icon::STEP.show_toggle(ui, "Step one tick", "F6", false).clicked() || is_pressed_or_repeated(ui, Key::F6) {
        player.paused = true;
        player.step_one_tick();
    }
    let (icon, name) = if player.paused { (Icon::PLAY, "Resume") } else { (Icon::PAUSE, "Pause") };
    player.paused ^= icon.show_toggle(ui, name, "F5", player.paused).clicked() || is_pressed(ui, Key::F5);
    if Icon::RESTART.show_button(ui, "Restart the game").clicked() {
        panel.push_action(Action::Restart);
    }
}
