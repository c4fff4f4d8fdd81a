//! The toolbar above the map canvas, and the status bar below it.

use eframe::egui::{
    Align, Key, Label, Layout, PopupCloseBehavior, RichText, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use pokemon_lib::{authoring::edit::maps, content::Kind, engine::Point};

use crate::{
    editor::{
        map::state::{InspectorTab, MapEditState, MapTool, Overlay, PlacementKind},
        panels::pack_tree,
        state::panel_context::PanelContext,
        widgets::{icon::Icon, theme},
    },
    player::input::shortcuts,
};

const TOOLS: [(MapTool, Icon, &str, Option<Key>); 18] = [
    (MapTool::Select, Icon::SELECT, "Select and move", Some(Key::V)),
    (MapTool::Pencil, Icon::PENCIL, "Pencil", Some(Key::B)),
    (MapTool::Rectangle, Icon::RECTANGLE, "Rectangle", Some(Key::R)),
    (MapTool::Fill, Icon::FILL, "Flood fill", Some(Key::G)),
    (MapTool::Scatter, Icon::SCATTER, "Random brush", Some(Key::N)),
    (MapTool::Eraser, Icon::ERASER, "Eraser", Some(Key::E)),
    (MapTool::Picker, Icon::PICKER, "Picker", Some(Key::I)),
    (MapTool::Passability, Icon::SIDES, "Block sides", Some(Key::K)),
    (MapTool::Place(PlacementKind::Npc), Icon::PERSON, "Place a person", None),
    (MapTool::Place(PlacementKind::Trainer), Icon::SWORDS, "Place a trainer", None),
    (MapTool::Place(PlacementKind::Sign), Icon::SIGN, "Place a sign", None),
    (MapTool::Place(PlacementKind::Item), Icon::GEM, "Place an item", None),
    (MapTool::Place(PlacementKind::Obstacle), Icon::ROCK, "Place an obstacle", None),
    (MapTool::Place(PlacementKind::Trigger), Icon::BOLT, "Place a trigger", None),
    (MapTool::Place(PlacementKind::Marker), Icon::FLAG, "Place a marker", None),
    (MapTool::Place(PlacementKind::Warp), Icon::OPEN, "Place a one-way warp", None),
    (MapTool::Door, Icon::DOOR, "Link a door both ways", Some(Key::D)),
    (MapTool::Play, Icon::PLAY, "Play from a tile", Some(Key::P)),
];

/// Returns whether the view should fit the map again.
pub fn show(ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState) -> bool {
    let accepts_keys = shortcuts::are_shortcuts_enabled(ui);
    let is_pressed = |ui: &Ui, key| accepts_keys && shortcuts::is_pressed(ui, key);
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tool, icon, name, key) in TOOLS {
            if matches!(tool, MapTool::Place(PlacementKind::Npc) | MapTool::Play) {
                ui.separator();
            }
            if icon.show_toggle(ui, name, key.map_or("", |key| key.name()), state.tool == tool).clicked()
                || key.is_some_and(|key| is_pressed(ui, key))
            {
                state.tool = tool;
                state.pending_door = None;
                if state.is_painting() || state.tool == MapTool::Passability {
                    state.activate_tab(InspectorTab::Paint);
                }
            }
        }
        ui.separator();
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Overlays").config(config).ui(ui, |ui| {
            for overlay in [
                Overlay::Grid,
                Overlay::Collision,
                Overlay::Encounters,
                Overlay::TrainerSight,
                Overlay::Warps,
                Overlay::Unreachable,
            ] {
                if ui
                    .checkbox(&mut state.is_overlay_visible(overlay), theme::format_label(&format!("{overlay:?}")))
                    .clicked()
                {
                    state.toggle_overlay(overlay);
                }
            }
        });
        ui.add_space(4.0);
        let wants_fit = ui.button("Fit").on_hover_text("Show the whole map (F)").clicked() || is_pressed(ui, Key::F);
        ui.add_space(4.0);
        ui.menu_button("More", |ui| pack_tree::show_document_menu(ui, panel, Kind::Map, &state.open_map.map));
        wants_fit
    });
    row.inner
}

pub fn show_status_bar(ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState, hovered: Option<Point>) {
    let hint = match state.tool {
        _ if state.is_painting() && state.brushes.is_empty() => "Choose a terrain or a tile in the palette.",
        MapTool::Select => "Click a thing or drag an area. Right-drag pans; the wheel zooms.",
        MapTool::Pencil | MapTool::Scatter => "Drag to paint. Shift+click in the palette mixes several.",
        MapTool::Rectangle => "Drag from corner to corner.",
        MapTool::Fill => "Click an area to fill it.",
        MapTool::Eraser => "Drag to clear the chosen layer.",
        MapTool::Picker => "Click a tile to paint with what is on it.",
        MapTool::Passability => "Drag to give cells the blocked sides that are set in the Paint tab.",
        MapTool::Paste => "Click to paste. Esc stops.",
        MapTool::Door if state.pending_door.is_some() => "Now click its other end, on any map, or:",
        MapTool::Door => "Click the tile of the door.",
        MapTool::Play => "Click the tile to start on.",
        MapTool::Place(_) => "Click to place it.",
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(hovered.map_or_else(
                || state.open_map.map.to_string(),
                |position| format!("{}  {}, {}", state.open_map.map, position.x, position.y),
            ));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(hint).weak()).truncate());
                if let Some(door) =
                    state.pending_door.take_if(|_| theme::show_primary_button(ui, "Make a room behind it").clicked())
                {
                    state.tool = MapTool::Select;
                    if let Some(room) = panel.edit_draft("Make a room", |draft| maps::add_room(&mut draft.pack, &door))
                    {
                        panel.open_document(Kind::Map, &room);
                    }
                }
            });
        });
    });
}
