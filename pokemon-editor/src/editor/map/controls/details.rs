//! The inspector's forms for a map: the selection, the map's settings and size, and its encounters.

use eframe::egui::{Button, Ui};
use pokemon_lib::{
    authoring::edit::maps,
    content::{
        Kind, Name, Ref,
        model::{MAX_MAP_SIDE, Map, MapObject, OpponentSpec},
        tag,
    },
    engine::{Point, Rect},
};

use crate::editor::{
    forms::{Form, edit_number, show_labelled},
    map::{
        state::{MapEditState, MapTool, Selection},
        tools::clipboard,
    },
    state::{
        action::{Action, Dialog, Page},
        panel_context::PanelContext,
    },
    widgets::{theme, usages},
};

pub fn show_selection(ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState) {
    let name = state.open_map.map.clone();
    ui.horizontal(|ui| {
        let has_selection = state.open_map.selection.is_some();
        if ui.add_enabled(has_selection, Button::new("Copy")).on_hover_text("Ctrl+C").clicked() {
            clipboard::copy_selection(ui, panel, state);
        }
        if ui.add_enabled(state.clipboard.is_some(), Button::new("Paste")).on_hover_text("Ctrl+V").clicked() {
            state.tool = MapTool::Paste;
        }
        if ui.add_enabled(has_selection, Button::new("Delete")).clicked() {
            clipboard::delete_selection(panel, state);
        }
    });
    match state.open_map.selection.clone() {
        None => drop(ui.weak("Nothing is selected. Click a person, a sign or a prop with the select tool (V).")),
        Some(Selection::Area(area)) => {
            drop(ui.label(format!("{} by {} tiles. Drag the area to move it.", area.w, area.h)));
        }
        Some(Selection::Marker(marker)) => self::show_marker_form(ui, panel, &name, &marker),
        Some(Selection::Object(index)) => {
            let object = panel.pack.get::<tag::Map>(&name).and_then(|map| map.things.get(index));
            panel.edit_document::<tag::Map>("Edit", &name, |map, panel| {
                let Some(object) = map.things.get_mut(index) else { return };
                panel.with_path_segment("things", |panel, _| {
                    panel.with_path_segment(index, |panel, _| {
                        ui.push_id(index, |ui| show_object_form(ui, panel, object, (&name, index)))
                    })
                });
            });
            // A marker under an object, such as a door's, cannot be clicked on the canvas.
            let markers = panel.pack.get::<tag::Map>(&name).into_iter().flat_map(|map| &map.markers);
            for (marker_name, _) in
                markers.filter(|(_, marker)| object.is_some_and(|object| object.position() == marker.at))
            {
                if ui.button(format!("Select the marker {marker_name}")).clicked() {
                    state.select(Selection::Marker(marker_name.clone()));
                }
            }
            if let Some(MapObject::Person(person)) = object
                && let Some(trainer) = &person.trainer
            {
                ui.add_space(6.0);
                theme::show_card(ui, "As a trainer", |ui| {
                    if theme::show_primary_button(ui, "Fight this now").clicked() {
                        panel.push_action(Action::StartBattle(OpponentSpec::Trainer(Ref::new(trainer.name().clone()))));
                    }
                    panel.edit_document::<tag::Trainer>("Edit", trainer.name(), |trainer, panel| {
                        trainer.show_form(ui, panel);
                    });
                });
            }
        }
    }
}

fn show_marker_form(ui: &mut Ui, panel: &mut PanelContext, map: &Name, name: &Name) {
    panel.edit_document::<tag::Map>("Edit", map, |edited_map, panel| {
        let Some(marker) = edited_map.markers.get_mut(name) else { return };
        theme::show_caption(ui, "Marker");
        show_renamable_name(ui, panel, ["Name", name], Dialog::RenameMarker(map.clone(), name.clone()));
        marker.show_form(ui, panel);
    });
}

/// Shows a name that other documents refer to, with a button that opens `dialog` to rename it.
fn show_renamable_name(ui: &mut Ui, panel: &mut PanelContext, [label, name]: [&str; 2], dialog: Dialog) {
    show_labelled(ui, label, |ui| {
        ui.label(name);
        if ui.button("Rename…").clicked() {
            panel.open_dialog(dialog);
        }
    });
}

fn show_object_form(ui: &mut Ui, panel: &mut PanelContext, object: &mut MapObject, (map, index): (&Name, usize)) {
    let id = object.id().cloned();
    macro_rules! show_variant_form {
        ($($variant:ident)*) => {
            match object {$(MapObject::$variant(inner) => {
                theme::show_caption(ui, stringify!($variant));
                if let Some(id) = &id {
                    show_renamable_name(ui, panel, ["Id", id], Dialog::RenameObject(map.clone(), index));
                }
                inner.show_form(ui, panel);
            })*}
        };
    }
    show_variant_form!(Prop Person Sign Item Obstacle Trigger Warp);
    if let MapObject::Warp(warp) = object
        && ui.button("Go to the other end").clicked()
    {
        let page = Page::Document(Kind::Map, warp.to.0.name().clone());
        panel.push_action(Action::OpenPage(page, vec!["markers".into(), warp.to.1.to_string()]));
    }
}

pub fn show_map_settings(ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
    panel.edit_document::<tag::Map>("Edit", name, |map, panel| map.show_form(ui, panel));
    ui.add_space(6.0);
    if let Some(map) = panel.pack.get::<tag::Map>(name) {
        theme::show_card(ui, "Size", |ui| show_resize_form(ui, panel, name, map));
    }
    theme::show_caption(ui, "Where it appears");
    let uses = usages::find_usages(ui, panel, Kind::Map, name);
    usages::show_usages(ui, panel, &uses);
}

fn show_resize_form(ui: &mut Ui, panel: &mut PanelContext, name: &Name, map: &Map) {
    let state_id = ui.make_persistent_id("margins");
    let mut margins: [i32; 4] = ui.data(|data| data.get_temp(state_id)).unwrap_or_default();
    ui.weak("Tiles to add on each side. A negative number cuts them off.");
    for (margin, side) in margins.iter_mut().zip(["Left", "Right", "Top", "Bottom"]) {
        show_labelled(ui, side, |ui| edit_number(ui, margin, -MAX_MAP_SIDE..=MAX_MAP_SIDE, ""));
    }
    let [left, right, top, bottom] = margins;
    let area = Rect::new(-left, -top, map.size.x.saturating_add(left + right), map.size.y.saturating_add(top + bottom));
    ui.horizontal(|ui| {
        if ui.add_enabled(margins != [0; 4], Button::new("Resize")).clicked() {
            let resized =
                panel.edit_draft(format!("Resize {name}"), |draft| maps::resize_map(&mut draft.pack, name, area));
            if let Some(edit) = resized.and(panel.pending_edit.as_mut()) {
                edit.shift = Some((name.clone(), Point::new(left, top)));
            }
            margins = [0; 4];
        }
        ui.label(format!("{} by {}", area.w, area.h));
    });
    ui.data_mut(|data| data.insert_temp(state_id, margins));
}

pub fn show_encounters(ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
    panel.edit_document::<tag::Map>("Edit the encounters of", name, |map, panel| {
        ui.weak(match map.encounters.len() {
            0 => "No wild creatures live here. Add a table, and paint tall grass for them.",
            _ => "The first table that fits the tile and the time is used.",
        });
        panel.with_path_segment("encounters", |panel, _| map.encounters.show_form(ui, panel));
    });
}
