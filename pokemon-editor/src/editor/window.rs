//! The layout of the editor's window, and the order of operations in a frame.

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Frame, Panel, Ui};
use pokemon_lib::authoring::Project;

use super::{
    dialogs,
    editor_state::EditorState,
    panels::{inspector::Inspector, menu_bar, pack_tree::PackTree, pages::PageRouter},
    state::{
        action::{Action, Page},
        panel_context::PanelContext,
    },
    widgets::theme,
};
use crate::player::{Player, painter::TextureCache};

/// The editor's window: its state and its panels.
pub struct Editor {
    state: EditorState,
    tree: PackTree,
    pages: PageRouter,
    inspector: Inspector,
    /// Separate from the game's textures, since the game may still be drawing older art.
    textures: TextureCache,
}

impl Editor {
    /// `saves_directory`, if given, replaces the platform's data directory.
    pub fn new(context: &Context, project: Project, saves_directory: Option<PathBuf>) -> Self {
        theme::install(context);
        let (tree, pages, inspector, textures) = Default::default();
        Self { state: EditorState::new(context, project, saves_directory), tree, pages, inspector, textures }
    }

    pub fn project(&self) -> &Project {
        &self.state.workspace.project
    }

    /// Writes the unsaved edits to the recovery file that the next start reads. Returns its path, if there are any
    /// edits.
    pub fn write_recovery_file(&mut self) -> std::io::Result<Option<PathBuf>> {
        self.state.recovery_writer.write_blocking(&self.state.workspace)
    }

    /// Runs the per-frame work that continues while the editor is hidden. Returns whether a dialog needs the designer's
    /// answer.
    pub fn update_background(&mut self, context: &Context, player: &mut Player) -> bool {
        self.state.update_background(context, player)
    }

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player) {
        let Self { state, tree, pages, inspector, textures } = self;
        let context = ui.ctx().clone();
        if state.activate(&context) {
            *tree = PackTree::default();
            *pages = PageRouter::default();
            *inspector = Inspector::default();
        }
        state.workspace.update_gesture(&context);
        let workspace = &state.workspace;
        let page = &state.page;
        let game = player.timeline.game().clone();
        let panel = &mut PanelContext {
            project: &workspace.project,
            pack: workspace.project.pack(),
            content: workspace.project.content(),
            game: &game,
            textures,
            soft_lock: state.diagnostics.soft_lock(),
            reachability: state.diagnostics.reachability(),
            has_errors: state.diagnostics.has_errors(),
            current_map: None,
            current_path: Vec::new(),
            target_path: &state.target_path,
            scroll_to_target: std::mem::take(&mut state.scroll_to_target),
            actions: Vec::new(),
            pending_edit: None,
        };
        let has_dialog = state.dialog.is_some()
            || state.recovery_writer.recovered_edits.is_some()
            || panel.project.get_conflict().is_some();
        if !has_dialog {
            menu_bar::handle_shortcuts(&context, panel);
        }
        let save_directory = player.saves.get_disk_store().ok();
        Panel::top("menus").show(ui, |ui| menu_bar::show(ui, panel, workspace, page, player, state.notice.as_ref()));
        Panel::left("tree").default_size(200.0).size_range(140.0..=400.0).show(ui, |ui| tree.show(ui, panel, page));
        let side_frame = Frame::side_top_panel(ui.style()).inner_margin(8);
        Panel::right("game").frame(side_frame).default_size(402.0).size_range(300.0..=1200.0).show(ui, |ui| {
            inspector.show(ui, panel, page, pages, player);
        });
        state.diagnostics.show(ui, panel);
        let margin = if matches!(page, Page::World) || pages.is_map_page(panel, page) { 0 } else { 12 };
        CentralPanel::no_frame().frame(Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(margin)).show(
            ui,
            |ui| {
                ui.push_id(page, |ui| pages.show(ui, panel, page, &workspace.saves, save_directory.as_ref()));
            },
        );
        state.dialog = state.dialog.take().or_else(|| dialogs::ActiveDialog::from_dropped_file(&context, panel));
        match (&state.recovery_writer.recovered_edits, panel.project.get_conflict()) {
            (Some(unsaved), _) => dialogs::show_recovery_dialog(&context, panel, unsaved),
            (_, Some(change)) => dialogs::show_conflict_dialog(&context, panel, change),
            _ => drop(state.dialog.take_if(|prompt| prompt.show(&context, panel))),
        }
        let pending_edit = panel.pending_edit.take();
        let actions = std::mem::take(&mut panel.actions);
        inspector.is_maximized &= !actions.iter().any(Action::starts_playtest);
        state.apply_frame(&context, player, pending_edit, actions);
    }
}
