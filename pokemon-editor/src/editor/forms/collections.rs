//! Forms for collections: options, lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{Align, Button, Frame, Popup, RichText, Ui};
use pokemon_lib::content::{DocumentKind, Ref};

use super::{fields::Form, picker};
use crate::editor::{
    state::panel_context::PanelContext,
    widgets::{icon::Icon, theme, thumbnail, thumbnail::ItemStyle},
};

impl<T: Form> Form for Option<T> {
    const IS_BLOCK: bool = T::IS_BLOCK;

    fn create_default(_panel: &PanelContext) -> Self {
        None
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let field_label = get_field_label(panel);
        match self {
            None if ui.button(RichText::new("none").weak()).accessible_name(format!("Set {field_label}")).clicked() => {
                *self = Some(T::create_default(panel));
            }
            None => {}
            Some(value) => {
                value.show_form(ui, panel);
                if Icon::REMOVE.show_button(ui, &format!("Clear {field_label}")).clicked() {
                    *self = None;
                }
            }
        }
    }
}

/// Returns the name of the field being drawn, for use in its buttons' labels.
fn get_field_label(panel: &PanelContext) -> String {
    panel
        .current_path
        .iter()
        .rfind(|segment| segment.parse::<usize>().is_err())
        .map_or("list", String::as_str)
        .replace('_', " ")
}

impl<T: Form> Form for Vec<T> {
    const IS_BLOCK: bool = T::IS_BLOCK;

    fn create_default(panel: &PanelContext) -> Self {
        vec![T::create_default(panel)]
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        edit_list(self, ui, panel, usize::MAX, T::show_form);
    }
}

/// Whether a list command is enabled, given the entry's index, the list's length and its maximum length.
type CommandPredicate = fn(usize, usize, usize) -> bool;
type ListCommand<T> = fn(&mut Vec<T>, usize);

/// Edits a list of up to `max_length` entries, which can be added, moved, duplicated and removed.
pub fn edit_list<T: Form>(
    entries: &mut Vec<T>,
    ui: &mut Ui,
    panel: &mut PanelContext,
    max_length: usize,
    mut editor: impl FnMut(&mut T, &mut Ui, &mut PanelContext),
) {
    let field_label = get_field_label(panel);
    let count = entries.len();
    let commands: [(&str, CommandPredicate, ListCommand<T>); 4] = [
        ("Move up", |entry_index, _, _| entry_index > 0, |list, entry_index| list.swap(entry_index - 1, entry_index)),
        (
            "Move down",
            |entry_index, count, _| entry_index + 1 < count,
            |list, entry_index| list.swap(entry_index, entry_index + 1),
        ),
        (
            "Duplicate",
            |_, count, max_length| count < max_length,
            |list, entry_index| list.insert(entry_index, list[entry_index].clone()),
        ),
        ("Remove", |_, _, _| true, |list, entry_index| drop(list.remove(entry_index))),
    ];
    let mut selected = None;
    ui.vertical(|ui| {
        for (index, entry) in entries.iter_mut().enumerate() {
            let mut show = |ui: &mut Ui, panel: &mut PanelContext| {
                Popup::menu(&Icon::MORE.show_button(ui, &format!("Arrange {field_label} {}", index + 1))).show(|ui| {
                    for (name, is_enabled, command) in commands {
                        if ui.add_enabled(is_enabled(index, count, max_length), Button::new(name)).clicked() {
                            selected = Some((command, index));
                        }
                    }
                });
                ui.vertical(|ui| match T::IS_BLOCK {
                    true => editor(entry, ui, panel),
                    false => drop(ui.horizontal_wrapped(|ui| editor(entry, ui, panel))),
                });
            };
            panel.with_path_segment(index, |panel, is_on_target_path| {
                if is_on_target_path && panel.scroll_to_target {
                    ui.scroll_to_cursor(Some(Align::Center));
                }
                let frame = if T::IS_BLOCK { Frame::group(ui.style()).inner_margin(4) } else { Frame::NONE };
                let frame = if is_on_target_path { frame.fill(theme::WARNING.gamma_multiply(0.15)) } else { frame };
                ui.push_id(index, |ui| {
                    frame.show(ui, |ui| {
                        ui.take_available_width();
                        ui.horizontal_top(|ui| show(ui, panel))
                    })
                });
            });
        }
        if count < max_length && Icon::ADD.show_button(ui, &format!("Add to {field_label}")).clicked() {
            entries.push(T::create_default(panel));
        }
    });
    if let Some((command, index)) = selected {
        command(entries, index);
    }
}

impl<K: DocumentKind> Form for BTreeSet<Ref<K>> {
    fn create_default(_panel: &PanelContext) -> Self {
        Self::new()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let mut is_clicked = |reference: &Ref<K>| {
            thumbnail::show_document_item(ui, panel, K::KIND, reference.name(), ItemStyle::Chip)
                .on_hover_text("Click to remove")
                .clicked()
        };
        self.retain(|reference| !is_clicked(reference));
        let button = Icon::ADD.show_button(ui, &format!("Add to {}", get_field_label(panel)));
        self.extend(picker::pick_document(&button, panel, K::KIND, "").map(Ref::new));
    }
}

impl<K: Form + Ord + Send + Sync + 'static, V: Form> Form for BTreeMap<K, V> {
    const IS_BLOCK: bool = V::IS_BLOCK;

    fn create_default(_panel: &PanelContext) -> Self {
        Self::new()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.vertical(|ui| {
            self.retain(|key, value| {
                let response = ui.horizontal_wrapped(|ui| {
                    let is_removed =
                        Icon::REMOVE.show_button(ui, &format!("Remove from {}", get_field_label(panel))).clicked();
                    ui.add_enabled_ui(false, |ui| key.clone().show_form(ui, panel));
                    value.show_form(ui, panel);
                    is_removed
                });
                !response.inner
            });
            // A new key is added only once it is confirmed, so that a partly typed key never overwrites an existing
            // one.
            let state_id = ui.make_persistent_id("new key");
            let button = Icon::ADD.show_button(ui, &format!("Add to {}", get_field_label(panel)));
            let mut key = ui.data(|data| data.get_temp::<Option<K>>(state_id)).flatten();
            if button.clicked() {
                key = key.is_none().then(|| K::create_default(panel));
            }
            let is_added = |key: &mut K| {
                let response = ui.horizontal_wrapped(|ui| {
                    key.show_form(ui, panel);
                    theme::show_primary_button(ui, "Add").clicked()
                });
                response.inner
            };
            if let Some(key) = key.take_if(is_added) {
                self.entry(key).or_insert_with(|| V::create_default(panel));
            }
            ui.data_mut(|data| data.insert_temp(state_id, key));
        });
    }
}
