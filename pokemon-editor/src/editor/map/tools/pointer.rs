//! How each map tool handles pointer presses, drags and releases.

use eframe::egui::{Response, Ui};
use pokemon_lib::{
    authoring::edit::{
        maps,
        maps::{CellValue, DoorEnd},
    },
    content::{
        MapId, Name, Ref,
        model::{Layer, MAX_LAYERS, Map, MapObject, TileLayer, TileRole},
        tag,
    },
    engine::{Direction, Point},
    rules::Position,
};

use super::placement;
use crate::editor::{
    map::{
        camera::{Camera, rect_from_corners},
        state::{MapEditState, MapTool, PointerStroke, Selection},
    },
    state::{action::Action, panel_context::PanelContext},
};

/// The radius of the random brush, in tiles.
pub const SCATTER_RADIUS: i32 = 2;
/// The random brush paints one tile in this many.
const SCATTER_ODDS: usize = 4;

pub fn play_from(panel: &mut PanelContext, map: &Name, at: Point) {
    panel.push_action(Action::PlayFrom(Position { map: Ref::new(map.clone()), at, facing: Direction::Down }));
}

pub fn handle_pointer(ui: &Ui, panel: &mut PanelContext, state: &mut MapEditState, camera: &Camera, canvas: &Response) {
    let Some(id) = panel.content.find_id::<tag::Map>(&state.open_map.map) else { return };
    let pointer = ui.input(|input| input.pointer.clone());
    let Some(position) = pointer.interact_pos().map(|position| camera.screen_to_tile(position)) else { return };
    if pointer.primary_pressed() && (canvas.is_pointer_button_down_on() || canvas.clicked() || canvas.drag_stopped()) {
        ui.memory_mut(|memory| {
            if let Some(focused_id) = memory.focused() {
                memory.surrender_focus(focused_id);
            }
        });
        let start = pointer.press_origin().map_or(position, |start| camera.screen_to_tile(start));
        state.open_map.stroke = Some(PointerStroke { start, last: start, is_dragging_selection: false });
        if panel.content[id].bounds().contains(start) {
            handle_press(panel, state, id, start);
        } else if state.tool == MapTool::Select {
            state.open_map.selection = None;
        }
    }
    let Some(stroke) = state.open_map.stroke else { return };
    if position != stroke.last {
        handle_drag(panel, state, stroke, position);
    }
    state.open_map.stroke = pointer.primary_down().then_some(PointerStroke { last: position, ..stroke });
    if state.open_map.stroke.is_none() {
        handle_release(panel, state, PointerStroke { last: position, ..stroke });
    }
}

fn handle_press(panel: &mut PanelContext, state: &mut MapEditState, id: MapId, position: Point) {
    let name = state.open_map.map.clone();
    match state.tool.clone() {
        MapTool::Select => {
            let is_in_area = matches!(state.open_map.selection, Some(Selection::Area(area)) if area.contains(position));
            if !is_in_area {
                state.open_map.selection = None;
                if let Some(found) = find_selection_at(panel, id, position) {
                    state.select(found);
                }
            }
            let map = &panel.content[id];
            let is_warp = matches!(state.open_map.selection, Some(Selection::Object(index)) if matches!(map.things[index], MapObject::Warp(_)));
            let markers = map.markers.iter().filter(|(_, marker)| is_warp && marker.at == position);
            state.open_map.dragged_markers = markers.map(|(name, _)| name.clone()).collect();
            state.open_map.stroke = Some(PointerStroke {
                start: position,
                last: position,
                is_dragging_selection: state.open_map.selection.is_some(),
            });
        }
        MapTool::Pencil | MapTool::Scatter | MapTool::Eraser | MapTool::Passability => {
            paint_line(panel, state, position, position);
        }
        MapTool::Rectangle => {}
        MapTool::Fill => paint_tiles(panel, state, |map, layer| maps::find_flood_fill_cells(map, layer, position)),
        MapTool::Picker => {
            let map = &panel.content[id];
            let mut visible_layers =
                (0..map.layers.len()).rev().filter(|layer| !state.open_map.hidden_layers.contains(layer));
            let found = visible_layers.find_map(|layer| Some((layer, maps::get_cell_value(map, layer, position)?)));
            if let Some((layer, brush)) =
                found.or_else(|| Some((state.open_map.layer, CellValue::Terrain(map.ground.clone()?))))
            {
                state.open_map.layer = layer;
                state.brushes = vec![brush];
                state.tool = MapTool::Pencil;
                state.open_map.stroke = None;
            }
        }
        MapTool::Paste => panel.edit_document::<tag::Map>("Paste on", &name, |map, _| {
            if let Some(clip) = &state.clipboard {
                clip.paste(map, position, &state.open_map.get_editable_layers(map));
            }
        }),
        MapTool::Door => match (state.pending_door.take(), DoorEnd { map: name, position }) {
            (Some(first), second) => {
                panel.edit_draft("Link a door", |draft| maps::link_doors(&mut draft.pack, &first, &second));
                state.tool = MapTool::Select;
                state.open_map.stroke = None;
            }
            (None, first) => state.pending_door = Some(first),
        },
        MapTool::Play => play_from(panel, &name, position),
        MapTool::Place(kind) => placement::place_object(panel, state, &kind, position),
    }
}

/// Returns the smallest object at `position`, or else a marker. A marker takes priority over an object larger than one
/// tile. A marker under a warp is selected through the warp's form.
fn find_selection_at(panel: &PanelContext, id: MapId, position: Point) -> Option<Selection> {
    let layout = panel.content.get_layout(id);
    let sort_key = |object: &usize| {
        let is_prop = matches!(panel.content[id].things[*object], MapObject::Prop(_));
        (layout.get_extent(*object).w * layout.get_extent(*object).h, is_prop, std::cmp::Reverse(*object))
    };
    let marker = panel.content[id].markers.iter().find(|(_, marker)| marker.at == position);
    match layout.iter_objects_at(position).min_by_key(sort_key) {
        Some(object) if marker.is_none() || sort_key(&object).0 == 1 => Some(Selection::Object(object)),
        _ => marker.map(|(name, _)| Selection::Marker(name.clone())),
    }
}

fn handle_drag(panel: &mut PanelContext, state: &mut MapEditState, stroke: PointerStroke, position: Point) {
    match (&state.tool, &state.open_map.selection) {
        (MapTool::Pencil | MapTool::Scatter | MapTool::Eraser | MapTool::Passability, _) => {
            paint_line(panel, state, stroke.last, position);
        }
        (MapTool::Select, _) if !stroke.is_dragging_selection => {
            state.open_map.selection = Some(Selection::Area(rect_from_corners(stroke.start, position)));
        }
        (MapTool::Select, Some(selection)) => {
            panel.edit_document::<tag::Map>("Move on", &state.open_map.map, |map, _| {
                let bounds = map.bounds();
                let step = bounds.clamp(position) - bounds.clamp(stroke.last);
                match selection {
                    Selection::Object(index) => {
                        let Some(object) = map.things.get_mut(*index) else { return };
                        let to = bounds.clamp(object.position() + step);
                        *object.position_mut() = to;
                        for name in &state.open_map.dragged_markers {
                            map.markers.entry(name.clone()).and_modify(|marker| marker.at = to);
                        }
                    }
                    Selection::Marker(name) => {
                        if let Some(it) = map.markers.get_mut(name) {
                            it.at = bounds.clamp(position);
                        }
                    }
                    Selection::Area(_) => {}
                }
            });
        }
        _ => {}
    }
}

fn handle_release(
    panel: &mut PanelContext,
    state: &mut MapEditState,
    PointerStroke { start, last, is_dragging_selection }: PointerStroke,
) {
    match (&state.tool, &state.open_map.selection) {
        (MapTool::Rectangle, _) => {
            paint_tiles(panel, state, |map, _| {
                rect_from_corners(start, last).intersection(map.bounds()).points().collect()
            });
        }
        (MapTool::Select, &Some(Selection::Area(area))) if is_dragging_selection && start != last => {
            panel.edit_document::<tag::Map>("Move on", &state.open_map.map, |map, _| {
                maps::move_area(map, area, last - start, &state.open_map.get_editable_layers(map));
            });
            state.select(Selection::Area(area.shifted(last - start)));
        }
        (MapTool::Select, Some(Selection::Area(_))) if is_dragging_selection => state.open_map.selection = None,
        (MapTool::Select, &Some(Selection::Area(area))) => state.select(Selection::Area(area)),
        _ => {}
    }
}

/// Paints every tile on the line between `from` and `to`, so that a fast stroke has no gaps.
fn paint_line(panel: &mut PanelContext, state: &mut MapEditState, from: Point, to: Point) {
    let delta = to - from;
    let step = |offset: Point| match (2 * offset.x.abs() + 1) * delta.y.abs() < (2 * offset.y.abs() + 1) * delta.x.abs()
    {
        true => Point::new(delta.x.signum(), 0),
        false => Point::new(0, delta.y.signum()),
    };
    let line = std::iter::successors(Some(from), |&position| Some(position + step(position - from)))
        .take(from.distance(to) as usize + 1);
    let tiles: Vec<Point> = match state.tool {
        MapTool::Scatter => {
            let nearby_tiles =
                line.flat_map(|position| rect_from_corners(position, position).inset(-SCATTER_RADIUS).points());
            let salt = state.open_map.stroke.map_or(from, |stroke| stroke.start) * 31;
            nearby_tiles.filter(|&position| (position + salt).compute_hash().is_multiple_of(SCATTER_ODDS)).collect()
        }
        _ => line.collect(),
    };
    if state.tool == MapTool::Passability {
        let cells = tiles.into_iter().map(|position| (position, state.passability_brush.get_entry()));
        return panel.edit_document::<tag::Map>("Block sides on", &state.open_map.map, |map, _| {
            maps::paint_passability(map, cells);
        });
    }
    state.open_map.dirty_area = Some(rect_from_corners(from, to));
    paint_tiles(panel, state, |_, _| tiles);
}

/// Paints or erases `tiles` on the current layer. If that layer is of the wrong kind for the brush, switches to a
/// compatible layer, adding one if necessary.
fn paint_tiles(panel: &mut PanelContext, state: &mut MapEditState, tiles: impl FnOnce(&Map, usize) -> Vec<Point>) {
    let is_erasing = state.tool == MapTool::Eraser;
    let open_map = &mut state.open_map;
    let brushes = if is_erasing { &[] } else { &state.brushes[..] };
    if brushes.is_empty() && !is_erasing {
        return;
    }
    panel.edit_document::<tag::Map>(
        if is_erasing { "Erase on" } else { "Paint" },
        &open_map.map.clone(),
        |map, panel| {
            if let Some(brush) = brushes
                .first()
                .filter(|brush| !map.layers.get(open_map.layer).is_some_and(|layer| brush.is_valid_for(layer)))
            {
                open_map.layer =
                    map.layers.iter().position(|layer| brush.is_valid_for(layer)).unwrap_or(map.layers.len());
                if open_map.layer == map.layers.len() && open_map.layer < MAX_LAYERS {
                    map.layers.push(match brush {
                        CellValue::Terrain(_) => maps::create_terrain_layer("land", map.size),
                        CellValue::Tile(..) => Layer::Tiles(TileLayer::new("details", TileRole::Floor)),
                    });
                }
            }
            if !open_map.get_editable_layers(map).contains(&open_map.layer) {
                return panel.push_action(Action::ShowNotice("That layer is locked or hidden".into()));
            }
            let brush = |position: Point| brushes.get((position * 7).compute_hash() % brushes.len().max(1)).cloned();
            let tiles = tiles(map, open_map.layer);
            maps::paint_cells(map, open_map.layer, tiles.into_iter().map(|position| (position, brush(position))));
        },
    );
}
