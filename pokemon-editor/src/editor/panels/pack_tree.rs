//! The left panel: the pack's pages and documents as a searchable tree.

use std::{collections::BTreeSet, ops::Range};

use eframe::egui::{Rect, ScrollArea, TextEdit, Ui, Vec2, vec2};
use pokemon_lib::content::{Kind, Name};

use crate::editor::{
    state::{
        action::{Action, Dialog, Page},
        panel_context::PanelContext,
    },
    widgets::{icon::Icon, theme, theme::ROW_HEIGHT, thumbnail, thumbnail::ItemStyle},
};

const KIND_ORDER: [Kind; 14] = {
    use Kind::*;
    [Map, Species, Trainer, Move, Item, Ability, Type, Script, Terrain, Prop, Tileset, Image, Music, Sound]
};

const AUTO_EXPAND_LIMIT: usize = 12;

#[derive(Default)]
pub struct PackTree {
    search: String,
    expanded_kinds: BTreeSet<Kind>,
    visible_rows: Range<usize>,
}

enum TreeRow<'a> {
    Overview(Page),
    KindHeader(Kind, usize),
    Document(Kind, &'a Name),
}

impl PackTree {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, page: &Page) {
        ui.add_space(6.0);
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Search the pack").desired_width(f32::INFINITY));
        let pack = panel.pack;
        let search = self.search.trim().to_owned();
        let mut tree_rows =
            Vec::from_iter(Page::OVERVIEWS.into_iter().filter(|_| search.is_empty()).map(TreeRow::Overview));
        for kind in KIND_ORDER {
            if search.is_empty() && !self.expanded_kinds.contains(&kind) {
                tree_rows.push(TreeRow::KindHeader(kind, pack.count_documents(kind)));
                continue;
            }
            let mut names = pack.list_names(kind);
            names.retain(|name| search.is_empty() || thumbnail::matches_search(panel.content, kind, name, &search));
            if search.is_empty() || !names.is_empty() {
                tree_rows.push(TreeRow::KindHeader(kind, names.len()));
            }
            tree_rows.extend(names.into_iter().map(|name| TreeRow::Document(kind, name)));
        }
        if tree_rows.is_empty() {
            ui.weak("Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut scroll = ScrollArea::vertical().auto_shrink(false);
        let is_open = |tree_row: &TreeRow| matches!((tree_row, page), (TreeRow::Document(a, b), Page::Document(c, d)) if (a, *b) == (c, d));
        if let Some(row) = panel.scroll_to_target.then(|| tree_rows.iter().position(is_open)).flatten()
            && !self.visible_rows.contains(&row)
        {
            scroll =
                scroll.vertical_scroll_offset((row as f32 * (ROW_HEIGHT + 1.0) - ui.available_height() / 2.0).max(0.0));
        }
        scroll.show_rows(ui, ROW_HEIGHT, tree_rows.len(), |ui, rows| {
            self.visible_rows = rows.clone();
            for tree_row in &tree_rows[rows] {
                self.show_row(ui, panel, tree_row, page);
            }
        });
    }

    fn show_row(&mut self, ui: &mut Ui, panel: &mut PanelContext, tree_row: &TreeRow, page: &Page) {
        let weak_colour = ui.visuals().weak_text_color();
        match *tree_row {
            TreeRow::Overview(ref overview) => {
                if thumbnail::show_page_item(ui, panel, overview, ItemStyle::Row(overview == page)).clicked() {
                    panel.push_action(Action::OpenPage(overview.clone(), Vec::new()));
                }
            }
            TreeRow::KindHeader(kind, count) => {
                let (response, icon_rect) =
                    thumbnail::show_item(ui, theme::format_label(kind.directory()), ItemStyle::Row(false));
                let is_open = self.expanded_kinds.contains(&kind);
                (if is_open { Icon::EXPANDED } else { Icon::for_kind(kind) }).paint(
                    ui.painter(),
                    icon_rect,
                    weak_colour,
                );
                let end = response.rect.right_center() - vec2(ROW_HEIGHT + 12.0, 0.0);
                theme::paint_trailing_text(ui, response.rect, ROW_HEIGHT + 12.0, count);
                if response.clicked() && !self.expanded_kinds.remove(&kind) {
                    self.expanded_kinds.insert(kind);
                }
                let corner = Rect::from_min_size(end + vec2(2.0, -ROW_HEIGHT / 2.0), Vec2::splat(ROW_HEIGHT));
                let mut corner = ui.new_child(eframe::egui::UiBuilder::new().max_rect(corner).id_salt(kind));
                if Icon::ADD.show_button(&mut corner, &format!("New {}", kind.noun())).clicked() {
                    let is_imported =
                        KIND_ORDER.iter().skip_while(|&&other| other != Kind::Terrain).any(|&other| other == kind);
                    panel.open_dialog(if is_imported { Dialog::Import(kind) } else { Dialog::Create(kind) });
                    // Expanding a long list would scroll this button out of view.
                    self.expanded_kinds.extend((count < AUTO_EXPAND_LIMIT).then_some(kind));
                }
            }
            TreeRow::Document(kind, name) => {
                ui.horizontal(|ui| {
                    ui.add_space(12.0);
                    let response = thumbnail::show_document_item(
                        ui,
                        panel,
                        kind,
                        name,
                        ItemStyle::Row(*page == Page::Document(kind, name.clone())),
                    );
                    if response.clicked() {
                        panel.open_document(kind, name);
                    }
                    response.context_menu(|ui| show_document_menu(ui, panel, kind, name));
                });
            }
        }
    }
}

/// Shows the commands that apply to any document: rename, duplicate and delete.
pub fn show_document_menu(ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &Name) {
    let dialogs =
        [("Rename…", Dialog::Rename as fn(_, _) -> _), ("Duplicate…", Dialog::Duplicate), ("Delete…", Dialog::Delete)];
    for (text, dialog) in dialogs {
        if ui.button(text).clicked() {
            panel.open_dialog(dialog(kind, name.clone()));
        }
    }
}
