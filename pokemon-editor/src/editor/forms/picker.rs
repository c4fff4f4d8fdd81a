//! Searchable popups that pick a document, a name or an option.

use eframe::egui::{Align2, Button, FontId, Key, Popup, PopupCloseBehavior, Response, ScrollArea, TextEdit, Ui, vec2};
use pokemon_lib::content::{DocumentKind, Kind, Name, Ref};

use crate::editor::{
    state::panel_context::PanelContext,
    widgets::{theme::ROW_HEIGHT, thumbnail, thumbnail::ItemStyle},
};

const NARROW_POPUP_WIDTH: f32 = 220.0;
const WIDE_POPUP_WIDTH: f32 = 440.0;
const SEARCH_HINT: &str = "Type to search";

/// Edits a reference to a document. Ids that start with `preferred_prefix` are listed first.
pub fn edit_reference<K: DocumentKind>(
    reference: &mut Ref<K>,
    ui: &mut Ui,
    panel: &mut PanelContext,
    preferred_prefix: &str,
) {
    let button = thumbnail::show_document_item(ui, panel, K::KIND, reference.name(), ItemStyle::Chip);
    if button.secondary_clicked() && panel.pack.contains(K::KIND, reference.name()) {
        panel.open_document(K::KIND, reference.name());
    }
    if let Some(name) = pick_document(&button, panel, K::KIND, preferred_prefix) {
        *reference = Ref::new(name);
    }
    button.on_hover_text("Click to choose another, or right-click to open it");
}

/// Lists the documents of `kind` in a popup below `button`. Returns the one picked.
pub fn pick_document(button: &Response, panel: &mut PanelContext, kind: Kind, preferred_prefix: &str) -> Option<Name> {
    let pack = panel.pack;
    let content = panel.content;
    let find_matches = |search: &str| {
        let names =
            pack.list_names(kind).into_iter().filter(|name| thumbnail::matches_search(content, kind, name, search));
        let mut names: Vec<Name> = names.cloned().collect();
        names.sort_by_key(|name| (!name.eq_ignore_ascii_case(search), !name.starts_with(preferred_prefix)));
        names
    };
    show_search_popup(button, (NARROW_POPUP_WIDTH, SEARCH_HINT), find_matches, |ui, name| {
        thumbnail::show_document_item(ui, panel, kind, name, ItemStyle::Row(false))
    })
}

/// Picks the name of a flag, a marker or the like: one from `list_known_names`, or a new one that is typed.
pub fn pick_name(button: &Response, list_known_names: impl FnOnce() -> Vec<Name>) -> Option<Name> {
    let find_matches = |search: &str| {
        let mut names: Vec<Name> = list_known_names().into_iter().filter(|name| name.contains(search)).collect();
        if !search.is_empty() && names.iter().all(|name| **name != *search) {
            names.push(search.into());
        }
        names
    };
    show_search_popup(button, (NARROW_POPUP_WIDTH, "Search, or type a new name"), find_matches, |ui, name| {
        ui.add(Button::selectable(false, &**name))
    })
}

/// Picks one of the (name, description) pairs from `list_options`. Returns its index.
pub fn pick_described_option<'a>(
    button: &Response,
    list_options: impl FnOnce() -> Vec<(String, &'a str)>,
) -> Option<usize> {
    let matches = |search: &str| {
        let search = search.to_lowercase();
        let mut matches: Vec<_> = list_options().into_iter().enumerate().collect();
        matches.retain(|(_, (name, description))| format!("{name} {description}").to_lowercase().contains(&search));
        matches
            .sort_by_key(|(_, (name, _))| (name.to_lowercase() != search, !name.to_lowercase().starts_with(&search)));
        matches
    };
    let show_entry = |ui: &mut Ui, (_, (name, description)): &(usize, (String, &str))| {
        let line =
            ui.add(Button::selectable(false, name).right_text("").min_size(vec2(ui.available_width(), ROW_HEIGHT)));
        let start = line.rect.left_center() + vec2(112.0, 0.0);
        let weak_colour = ui.visuals().weak_text_color();
        ui.painter().text(start, Align2::LEFT_CENTER, description, FontId::proportional(12.0), weak_colour);
        line.accessible_name(name.as_str())
    };
    show_search_popup(button, (WIDE_POPUP_WIDTH, SEARCH_HINT), matches, show_entry).map(|(index, _)| index)
}

/// Shows a search field and the results of `find_matches`. Enter picks the first result.
fn show_search_popup<T: Clone>(
    button: &Response,
    (width, hint): (f32, &str),
    find_matches: impl FnOnce(&str) -> Vec<T>,
    mut show_entry: impl FnMut(&mut Ui, &T) -> Response,
) -> Option<T> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let response = popup.show(|ui| {
        ui.set_width(width);
        let mut text: String =
            ui.data(|data| data.get_temp(button.id)).filter(|_| !button.clicked()).unwrap_or_default();
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && !button.clicked();
        ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(width)).request_focus();
        let names = find_matches(text.trim());
        ui.data_mut(|data| data.insert_temp(button.id, text));
        let mut selected = names.first().filter(|_| is_entered);
        let scroll = ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0);
        scroll.show_rows(ui, ROW_HEIGHT, names.len(), |ui, rows| {
            for name in &names[rows] {
                selected = if show_entry(ui, name).clicked() { Some(name) } else { selected };
            }
        });
        if names.is_empty() {
            ui.weak("Nothing matches.");
        }
        selected.cloned().inspect(|_| ui.close())
    });
    response?.inner
}
