//! The dialog that finds any page by its name.

use eframe::egui::{Key, TextEdit, Ui};
use pokemon_lib::content::Kind;

use super::dialog_form::DialogForm;
use crate::{
    editor::{
        state::{
            action::{Action, Page},
            panel_context::PanelContext,
        },
        widgets::{theme, thumbnail, thumbnail::ItemStyle},
    },
    player::input::shortcuts::is_pressed_or_repeated,
};

const MAX_RESULTS: usize = 10;

/// Returns whether a page was selected.
pub fn show(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> bool {
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(|key| is_pressed_or_repeated(ui, key));
    let field = ui.add(TextEdit::singleline(&mut form.id).hint_text("Jump to anything").desired_width(f32::INFINITY));
    field.request_focus();
    let search = form.id.trim().to_lowercase();
    let mut results =
        Vec::from_iter(Page::OVERVIEWS.into_iter().filter(|page| page.title().to_lowercase().contains(&search)));
    for &kind in Kind::ALL {
        let names = panel
            .pack
            .list_names(kind)
            .into_iter()
            .filter(|name| thumbnail::matches_search(panel.content, kind, name, &search));
        results.extend(names.map(|name| Page::Document(kind, name.clone())));
    }
    results.sort_by_cached_key(|page| {
        (!page.title().eq_ignore_ascii_case(&search), !page.title().to_lowercase().starts_with(&search))
    });
    results.truncate(MAX_RESULTS);
    let cursor = if field.changed() { 0 } else { (form.selected_index + usize::from(down)).saturating_sub(up.into()) };
    form.selected_index = cursor.min(results.len().saturating_sub(1));

    let mut selected = results.get(form.selected_index).filter(|_| enter);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_min_height(MAX_RESULTS as f32 * (theme::ROW_HEIGHT + 2.0));
    for (index, page) in results.iter().enumerate() {
        let response = thumbnail::show_page_item(ui, panel, page, ItemStyle::Row(index == form.selected_index));
        if let Page::Document(kind, _) = page {
            theme::paint_trailing_text(ui, response.rect, 8.0, kind.noun());
        }
        selected = if response.clicked() { Some(page) } else { selected };
    }
    let Some(page) = selected else { return false };
    panel.push_action(Action::OpenPage(page.clone(), Vec::new()));
    true
}
