//! The list of references to a document.

use std::sync::{Arc, Weak};

use eframe::egui::{self, Ui, Vec2};
use pokemon_lib::{
    authoring::edit::{references, references::DocumentUse},
    content::{Content, Kind, Name, Pack},
};

use super::{theme, theme::ROW_HEIGHT, thumbnail, thumbnail::ItemStyle};
use crate::editor::state::{
    action::{Action, Page},
    panel_context::PanelContext,
};

/// Returns every reference to the document `name`. Only the documents that have changed since the last frame are
/// searched again.
pub fn find_usages(ui: &Ui, panel: &PanelContext, kind: Kind, name: &Name) -> Arc<[DocumentUse]> {
    #[derive(Clone, Default)]
    struct UsageCache {
        document: Option<(Kind, Name)>,
        pack: Pack,
        content: Weak<Content>,
        uses: Arc<[DocumentUse]>,
    }
    let id = egui::Id::unique(("uses", ui.layer_id()));
    let document = Some((kind, name.clone()));
    let cache =
        ui.data(|data| data.get_temp::<UsageCache>(id)).filter(|cache| cache.document == document).unwrap_or_default();
    if cache.content.as_ptr() == Arc::as_ptr(panel.content) {
        return cache.uses;
    }
    let uses: Arc<[DocumentUse]> =
        references::find_uses_since(panel.pack, kind, name, (&cache.pack, &cache.uses)).into();
    let cache =
        UsageCache { document, pack: panel.pack.clone(), content: Arc::downgrade(panel.content), uses: uses.clone() };
    ui.data_mut(|data| data.insert_temp(id, cache));
    uses
}

/// Shows a row for each usage. Clicking a row opens the referring value.
pub fn show_usages(ui: &mut Ui, panel: &mut PanelContext, uses: &[DocumentUse]) {
    for DocumentUse { file, path } in uses {
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, Vec2::splat(ROW_HEIGHT))) {
            ui.allocate_space(Vec2::splat(ROW_HEIGHT));
            continue;
        }
        let page = Page::from_file(file);
        let response = thumbnail::show_page_item(ui, panel, &page, ItemStyle::Row(false));
        theme::paint_trailing_text(
            ui,
            response.rect,
            8.0,
            theme::format_label(path.first().map_or("own art", String::as_str)),
        );
        if response.clicked() {
            panel.push_action(Action::OpenPage(page, path.clone()));
        }
    }
}
