//! Every species in one table, to compare them and to edit many at once.

use std::{
    collections::BTreeSet,
    sync::{Arc, Weak},
};

use eframe::egui::{Align, Button, DragValue, Layout, Ui};
use egui_extras::{Column, TableBuilder};
use pokemon_lib::content::{
    Content, Kind, Name,
    model::{Species, Stat},
    tag,
};

use crate::editor::{
    state::panel_context::PanelContext,
    widgets::{theme, theme::ROW_HEIGHT, thumbnail, thumbnail::ItemStyle},
};

#[derive(Clone, Copy, Default, PartialEq)]
enum SortColumn {
    #[default]
    Number,
    Name,
    Types,
    Stat(Stat),
    Total,
}

#[derive(Default)]
pub struct SpeciesTable {
    sort_column: SortColumn,
    is_reversed: bool,
    /// The row order. It is not updated while a number is being edited, so that the row does not move under the
    /// pointer.
    order: Vec<Name>,
    /// The content, column and direction from which `order` was computed.
    sort_key: Option<(Weak<Content>, SortColumn, bool)>,
    checked_species: BTreeSet<Name>,
}

impl SpeciesTable {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.heading("All species");
        ui.weak("Click a heading to sort. A change to a ticked row is made to every ticked row.");
        if ui.ctx().dragged_id().is_none() && !ui.ctx().text_edit_focused() {
            self.sort_rows(panel);
        }
        let stats = panel.content.formulas().stats_in_use();
        let mut columns = vec![(SortColumn::Number, "No."), (SortColumn::Name, "Name"), (SortColumn::Types, "Types")];
        columns.extend(
            stats
                .iter()
                .map(|&stat| (SortColumn::Stat(stat), ["HP", "Atk", "Def", "SpA", "SpD", "Spe"][stat as usize])),
        );
        columns.push((SortColumn::Total, "Total"));
        let table = (TableBuilder::new(ui).striped(true).cell_layout(Layout::left_to_right(Align::Center)))
            .column(Column::exact(52.0))
            .column(Column::remainder().range(80.0..=220.0).clip(true))
            .column(Column::exact(118.0).clip(true))
            .columns(Column::exact(42.0), stats.len() + 1);
        let table = table.header(ROW_HEIGHT, |mut header| {
            for (column, text) in columns {
                header.col(|ui| {
                    if ui.add(Button::selectable(column == self.sort_column, text)).clicked() {
                        self.is_reversed = column == self.sort_column && !self.is_reversed;
                        self.sort_column = column;
                    }
                });
            }
        });
        table.body(|body| {
            body.rows(ROW_HEIGHT + 2.0, self.order.len(), |mut row| {
                let name = self.order[row.index()].clone();
                let (Some(species), Some(id)) =
                    (panel.pack.get::<tag::Species>(&name), panel.content.find_id::<tag::Species>(&name))
                else {
                    return;
                };
                row.col(|ui| {
                    let mut is_checked = self.checked_species.contains(&name);
                    let checkbox = ui
                        .checkbox(&mut is_checked, species.number.to_string())
                        .accessible_name(format!("Tick {name}"));
                    if checkbox.changed() && !self.checked_species.remove(&name) {
                        self.checked_species.insert(name.clone());
                    }
                });
                row.col(|ui| {
                    if thumbnail::show_document_item(ui, panel, Kind::Species, &name, ItemStyle::Row(false)).clicked() {
                        panel.open_document(Kind::Species, &name);
                    }
                });
                row.col(|ui| {
                    let types = panel.content[id].type_ids().into_iter().filter_map(|type_id| type_id.to_option());
                    for type_id in types {
                        thumbnail::show_type_badge(ui, panel.content, type_id, "");
                    }
                });
                for &stat in stats {
                    row.col(|ui| self.show_stat_cell(ui, panel, &name, stat, species.base[stat]));
                }
                row.col(|ui| drop(ui.label(species.base.total().to_string())));
            });
        });
    }

    fn show_stat_cell(&self, ui: &mut Ui, panel: &mut PanelContext, name: &Name, stat: Stat, old_value: u8) {
        let mut edited_value = old_value;
        // A partly typed number would clamp the stats of the other checked rows to their limits.
        let field =
            DragValue::new(&mut edited_value).range(1..=255).clamp_existing_to_range(false).update_while_editing(false);
        ui.add(field.speed(0.25)).accessible_name(format!("{} of {name}", theme::format_label(stat.field_name())));
        if edited_value == old_value {
            return;
        }
        let names =
            if self.checked_species.contains(name) { Vec::from_iter(&self.checked_species) } else { vec![name] };
        panel.edit_draft("Edit base stats", |draft| {
            for name in names {
                if let Some(species) = draft.pack.get_mut::<tag::Species>(name) {
                    let new_value = i16::from(species.base[stat]) + i16::from(edited_value) - i16::from(old_value);
                    species.base[stat] = new_value.clamp(1, 255) as u8;
                }
            }
            Ok(())
        });
    }

    fn sort_rows(&mut self, panel: &PanelContext) {
        let content = Arc::downgrade(panel.content);
        let column = self.sort_column;
        let is_reversed = self.is_reversed;
        let last = self.sort_key.replace((content.clone(), column, is_reversed));
        if last.is_some_and(|last| last.0.ptr_eq(&content) && (last.1, last.2) == (column, is_reversed)) {
            return;
        }
        let mut rows: Vec<(&Name, &Species)> =
            panel.pack.documents::<tag::Species>().iter().map(|(name, document)| (name, &*document.value)).collect();
        rows.sort_by(|(_, a), (_, b)| match self.sort_column {
            SortColumn::Number => a.number.cmp(&b.number),
            SortColumn::Name => a.name.cmp(&b.name),
            SortColumn::Types => a.types.cmp(&b.types),
            SortColumn::Stat(stat) => b.base[stat].cmp(&a.base[stat]),
            SortColumn::Total => b.base.total().cmp(&a.base.total()),
        });
        if self.is_reversed {
            rows.reverse();
        }
        self.order = rows.into_iter().map(|(name, _)| name.clone()).collect();
    }
}
