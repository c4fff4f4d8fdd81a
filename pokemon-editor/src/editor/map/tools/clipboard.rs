//! Copy, cut, paste and delete for the map selection, and their keyboard shortcuts.

use eframe::egui::{Event, Key, Ui};
use pokemon_lib::{authoring::edit::maps::MapClipboard, content::tag};

use crate::{
    editor::{
        map::state::{MapEditState, MapTool, Selection},
        state::panel_context::PanelContext,
    },
    player::input::shortcuts,
};

pub fn handle_keys(ui: &Ui, panel: &mut PanelContext, state: &mut MapEditState) {
    for event in ui.input(|input| input.events.clone()).into_iter().filter(|_| shortcuts::are_shortcuts_enabled(ui)) {
        match event {
            Event::Copy => copy_selection(ui, panel, state),
            Event::Cut => {
                copy_selection(ui, panel, state);
                delete_selection(panel, state);
            }
            Event::Paste(_) if state.clipboard.is_some() => state.tool = MapTool::Paste,
            Event::Key { key: Key::Delete | Key::Backspace, pressed: true, .. } => delete_selection(panel, state),
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                state.tool = MapTool::Select;
                state.pending_door = None;
                state.open_map.selection = None;
            }
            _ => {}
        }
    }
}

pub fn copy_selection(ui: &Ui, panel: &PanelContext, state: &mut MapEditState) {
    let Some(map) = panel.pack.get::<tag::Map>(&state.open_map.map) else { return };
    state.clipboard = match state.open_map.selection {
        Some(Selection::Area(area)) => Some(MapClipboard::copy(map, area, &state.open_map.get_editable_layers(map))),
        Some(Selection::Object(index)) => map.things.get(index).cloned().map(MapClipboard::from),
        _ => return,
    };
    // The system sends a paste event only if its clipboard contains text.
    ui.ctx().copy_text(format!("Part of the map {}", state.open_map.map));
}

pub fn delete_selection(panel: &mut PanelContext, state: &mut MapEditState) {
    let selection = state.open_map.selection.take();
    panel.edit_document::<tag::Map>("Delete on", &state.open_map.map, |map, _| match selection {
        Some(Selection::Area(area)) => drop(MapClipboard::cut(map, area, &state.open_map.get_editable_layers(map))),
        Some(Selection::Object(index)) if index < map.things.len() => drop(map.things.remove(index)),
        Some(Selection::Marker(name)) => drop(map.markers.remove(&name)),
        _ => {}
    });
}
