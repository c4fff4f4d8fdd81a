//! The dispatch from a [`Page`] to its view, and the pages that consist only of a form.

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui, Vec2};
use pokemon_lib::{
    content::{DocumentKind, Kind, MANIFEST_PATH, Name, tag},
    save::SaveFolder,
};

use super::{
    assets, balance::BalanceView, balance_lab::BalanceLab, saves, saves::SaveSources, source_editor::SourceEditor,
    species, species_table::SpeciesTable, type_chart,
};
use crate::editor::{
    forms::Form,
    map::{MapEditor, WorldEditor},
    panels::pack_tree,
    state::{action::Page, panel_context::PanelContext, workspace::OpenSaves},
    widgets::{theme, thumbnail, usages},
};

/// Forms are no wider than this, so that a value stays near its label.
const MAX_PAGE_WIDTH: f32 = 900.0;

/// The state that the pages keep between frames.
#[derive(Default)]
pub struct PageRouter {
    map: MapEditor,
    world: WorldEditor,
    table: SpeciesTable,
    source_editor: SourceEditor,
    balance: BalanceView,
    lab: BalanceLab,
}

impl PageRouter {
    /// Whether `page` is a map whose file parsed successfully.
    pub fn is_map_page(&self, panel: &PanelContext, page: &Page) -> bool {
        let is_parsed = |name| panel.pack.documents::<tag::Map>().get(name).is_some_and(|map| map.error.is_none());
        matches!(page, Page::Document(Kind::Map, name) if is_parsed(name))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        page: &Page,
        saves: &OpenSaves,
        save_directory: Option<&SaveFolder>,
    ) {
        match page {
            Page::Document(_, name) if self.is_map_page(panel, page) => self.map.show(ui, panel, name),
            Page::Document(kind, name) => self.show_document(ui, panel, *kind, name, (saves, save_directory)),
            Page::World => self.world.show(ui, panel),
            Page::SpeciesTable => self.table.show(ui, panel),
            Page::TypeChart => type_chart::show(ui, panel),
            Page::BalanceLab => self.lab.show(ui, panel),
            Page::Saves => show_scroll_area(ui, |ui| saves::show(ui, panel, saves, save_directory)),
            Page::Settings => show_scroll_area(ui, |ui| self.show_settings(ui, panel)),
        }
    }

    /// Shows the page's tabs in the inspector. Returns whether one has just been selected, or `None` if the page has no
    /// tabs.
    pub fn show_tabs(&mut self, ui: &mut Ui, panel: &PanelContext, page: &Page, is_showing: bool) -> Option<bool> {
        match page {
            _ if self.is_map_page(panel, page) => Some(self.map.show_tabs(ui, is_showing)),
            Page::Document(..) => Some(ui.selectable_label(is_showing, "Where it appears").clicked()),
            _ => None,
        }
    }

    pub fn show_inspector(&mut self, ui: &mut Ui, panel: &mut PanelContext, page: &Page) {
        let Page::Document(kind, name) = page else { return };
        if self.is_map_page(panel, page) {
            return self.map.show_inspector(ui, panel, name);
        }
        let uses = usages::find_usages(ui, panel, *kind, name);
        if uses.is_empty() {
            ui.weak(format!("Nothing in the pack refers to this {} yet.", kind.noun()));
        }
        usages::show_usages(ui, panel, &uses);
    }

    fn show_settings(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.heading("Settings");
        if self.source_editor.show(ui, panel, MANIFEST_PATH) {
            return;
        }
        let original = &*panel.pack.manifest.value;
        let mut manifest = original.clone();
        panel.current_map = Some(manifest.start.place.0.name().clone());
        manifest.show_form(ui, panel);
        if manifest != *original {
            panel.edit_draft("Edit the settings", |draft| {
                draft.pack.manifest.value = manifest.into();
                Ok(())
            });
        }
    }

    fn show_document(&mut self, ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &Name, saves: SaveSources) {
        let Some(path) = panel.project.draft().get_document_path(kind, name) else {
            ui.heading(format!("There is no {} `{name}`", kind.noun()));
            ui.weak(
                "It has been renamed or deleted. Choose something on the left, or press Ctrl+P to jump to anything.",
            );
            return;
        };
        show_header(ui, panel, kind, name, &path);
        show_scroll_area(ui, |ui| {
            if !self.source_editor.show(ui, panel, &path) || matches!(kind, Kind::Image | Kind::Music | Kind::Sound) {
                show_body(ui, panel, kind, name, &mut self.balance, saves);
            }
        });
    }
}

fn show_scroll_area(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width().min(MAX_PAGE_WIDTH));
        contents(ui);
    });
}

fn show_header(ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &Name, path: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.horizontal(|ui| pack_tree::show_document_menu(ui, panel, kind, name));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    Label::new(RichText::new(thumbnail::get_display_name(panel.content, kind, name)).heading())
                        .truncate(),
                );
                ui.add(Label::new(RichText::new(path).weak()).truncate());
            });
        });
    });
    ui.add_space(6.0);
}

fn show_body(
    ui: &mut Ui,
    panel: &mut PanelContext,
    kind: Kind,
    name: &Name,
    balance: &mut BalanceView,
    saves: SaveSources,
) {
    match kind {
        Kind::Species => species::show(ui, panel, name, balance),
        Kind::Move => show_document_form::<tag::Move>(ui, panel, name),
        Kind::Ability => show_document_form::<tag::Ability>(ui, panel, name),
        Kind::Type => show_document_form::<tag::Type>(ui, panel, name),
        Kind::Script => show_document_form::<tag::Script>(ui, panel, name),
        Kind::Map => {}
        Kind::Item => {
            assets::show_image_slots(ui, panel, &[("Icon", format!("items/{name}"))], 64.0);
            show_document_form::<tag::Item>(ui, panel, name);
        }
        Kind::Trainer => {
            ui.horizontal(|ui| {
                let (_, rect) = ui.allocate_space(Vec2::splat(84.0));
                thumbnail::paint_thumbnail(ui, panel, kind, name, rect);
                ui.vertical(|ui| {
                    if let Some(id) = panel.content.find_id(name) {
                        balance.show_trainer(ui, panel, id, saves);
                    }
                });
            });
            show_document_form::<tag::Trainer>(ui, panel, name);
        }
        Kind::Terrain => {
            assets::show_image_slots(ui, panel, &[("Art", format!("terrains/{name}"))], 192.0);
            show_document_form::<tag::Terrain>(ui, panel, name);
        }
        Kind::Prop => {
            assets::show_footprint_editor(ui, panel, name);
            show_document_form::<tag::Prop>(ui, panel, name);
        }
        Kind::Tileset => {
            show_document_form::<tag::Tileset>(ui, panel, name);
            assets::show_tile_flags_editor(ui, panel, name);
        }
        Kind::Image => assets::show_image_page(ui, panel, name),
        Kind::Music | Kind::Sound => assets::show_audio_page(ui, panel, kind, name),
    }
}

fn show_document_form<K: DocumentKind<Value: Form + PartialEq>>(ui: &mut Ui, panel: &mut PanelContext, name: &str) {
    theme::show_card(ui, "", |ui| panel.edit_document::<K>("Edit", name, |value, panel| value.show_form(ui, panel)));
}
