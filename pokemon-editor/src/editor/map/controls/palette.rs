//! The layer list, and the palette of terrains, props and tiles.

use eframe::egui::{
    self, Button, Color32, Popup, PopupCloseBehavior, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2,
    WidgetInfo, accesskit::Role, vec2,
};
use pokemon_lib::{
    authoring::edit::{maps, maps::CellValue},
    content::{
        Kind, Ref, TilesetRef,
        model::{Layer, MAX_LAYERS, Map, TileLayer, TileRole},
        tag,
    },
    engine::{Colour, Orientation, Painter, Point, Rect, Style},
};

use crate::{
    editor::{
        forms::{Form, edit_in_range, show_fields},
        map::{
            camera::rect_from_corners,
            state::{MapEditState, MapTool, OpenMapState, PlacementKind},
            tools::passability::draw_passability,
        },
        state::{action::Dialog, panel_context::PanelContext},
        widgets::{icon::Icon, theme, thumbnail},
    },
    player::painter::EguiPainter,
};

const SWATCH_SIZE: f32 = 40.0;

#[derive(Default)]
pub struct Palette {
    /// The selected tab: 0 for terrains, 1 for props, 2 for tiles.
    tab_index: usize,
    search: String,
    tileset: Option<TilesetRef>,
    orientation: Orientation,
    was_painting: bool,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState) {
        panel.edit_document::<tag::Map>("Edit the layers of", &state.open_map.map.clone(), |map, panel| {
            show_layers(ui, panel, map, &mut state.open_map);
        });
        ui.separator();
        if state.tool == MapTool::Passability {
            state.passability_brush.show_settings(ui);
            ui.separator();
        }
        ui.horizontal(|ui| {
            let before = self.tab_index;
            // Props are placed, not painted, so leave the prop tab when a paint tool has just been selected.
            let was_painting = std::mem::replace(&mut self.was_painting, state.is_painting());
            if self.was_painting && !was_painting && self.tab_index == 1 {
                self.tab_index = 0;
            }
            theme::show_selector(ui, &mut self.tab_index, &["Terrain", "Prop", "Tile"]);
            if self.tab_index != before {
                self.search.clear();
            }
            if self.tab_index < 2 {
                ui.add(TextEdit::singleline(&mut self.search).hint_text("Filter").desired_width(f32::INFINITY));
            }
        });
        match [Kind::Terrain, Kind::Prop].get(self.tab_index) {
            Some(&kind) => self.show_swatches(ui, panel, state, kind),
            None => self.show_tiles(ui, panel, state),
        }
    }

    fn show_swatches(&self, ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState, kind: Kind) {
        let pack = panel.pack;
        let content = panel.content;
        let mut names = pack.list_names(kind);
        names.retain(|name| thumbnail::matches_search(content, kind, name, &self.search));
        if names.is_empty() {
            ui.weak(format!("No {} matches.", kind.noun()));
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            for name in names {
                let brush = CellValue::Terrain(Ref::new(name.clone()));
                let tool = MapTool::Place(PlacementKind::Prop(Ref::new(name.clone())));
                let is_selected = if kind == Kind::Prop { state.tool == tool } else { state.brushes.contains(&brush) };
                let swatch = ui.add(Button::new("").selected(is_selected).min_size(Vec2::splat(SWATCH_SIZE)));
                if ui.is_rect_visible(swatch.rect) {
                    thumbnail::paint_thumbnail(ui, panel, kind, name, swatch.rect.shrink(4.0));
                }
                if is_selected {
                    ui.painter().rect_stroke(swatch.rect, 4, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
                }
                match swatch.accessible_name(&**name).on_hover_text(&**name) {
                    swatch if swatch.secondary_clicked() => panel.open_document(kind, name),
                    swatch if swatch.clicked() && kind == Kind::Prop => state.tool = tool,
                    swatch if swatch.clicked() => select_brush(ui, state, brush),
                    _ => {}
                }
            }
        });
    }

    fn show_tiles(&mut self, ui: &mut Ui, panel: &mut PanelContext, state: &mut MapEditState) {
        if panel.pack.documents::<tag::Tileset>().is_empty() {
            if ui.button("Import a tileset…").clicked() {
                panel.open_dialog(Dialog::Import(Kind::Tileset));
            }
            return;
        }
        let tileset = self.tileset.get_or_insert_with(|| Form::create_default(panel));
        let current_orientation = &mut self.orientation;
        let before = *current_orientation;
        ui.horizontal(|ui| {
            tileset.show_form(ui, panel);
            for (flag, name) in [
                (&mut current_orientation.flip_x, "Mirror"),
                (&mut current_orientation.flip_y, "Flip"),
                (&mut current_orientation.swap_axes, "Turn"),
            ] {
                ui.toggle_value(flag, name);
            }
        });
        for brush in &mut state.brushes {
            if let CellValue::Tile(_, _, orientation) = brush
                && *current_orientation != before
            {
                *orientation = *current_orientation;
            }
        }
        let brush = |tile| CellValue::Tile(tileset.clone(), tile, *current_orientation);
        let tint = |tile| state.brushes.contains(&brush(tile)).then_some(theme::ACCENT);
        if let Some(tile) =
            ScrollArea::horizontal().show(ui, |ui| show_tile_sheet(ui, panel, tileset.name(), tint)).inner
        {
            select_brush(ui, state, brush(tile));
        }
    }
}

/// Selects `brush` or, with Shift held, adds it to the selected brushes.
fn select_brush(ui: &Ui, state: &mut MapEditState, brush: CellValue) {
    let is_mixing = ui.input(|input| input.modifiers.shift);
    state.brushes.retain(|other| {
        is_mixing && *other != brush && std::mem::discriminant(other) == std::mem::discriminant(&brush)
    });
    state.brushes.push(brush);
    if !state.is_painting() {
        state.tool = MapTool::Pencil;
    }
}

fn show_layers(ui: &mut Ui, panel: &mut PanelContext, map: &mut Map, focus: &mut OpenMapState) {
    let layer_count = map.layers.len();
    let mut reordered = None;
    for (index, layer) in map.layers.iter_mut().enumerate().rev() {
        let name = if layer.name().is_empty() { format!("layer {}", index + 1) } else { layer.name().into() };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (set, icon, verb) in
                [(&mut focus.hidden_layers, Icon::HIDDEN, "Hide"), (&mut focus.locked_layers, Icon::LOCK, "Lock")]
            {
                if icon.show_toggle(ui, &format!("{verb} {name}"), "", set.contains(&index)).clicked() && !set.remove(&index)
                {
                    set.insert(index);
                }
            }
            let settings = Icon::MORE.show_button(ui, &format!("Settings of {name}"));
            Popup::from_toggle_button_response(&settings).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
                |ui| {
                    ui.set_width(300.0);
                    match layer {
                        Layer::Terrain(layer) => show_fields!(ui, panel, layer; name),
                        Layer::Tiles(layer) => {
                            show_fields!(ui, panel, layer; name, role, opacity => edit_in_range(0..=100), hidden as "Hidden in play");
                        }
                    }
                    ui.horizontal(|ui| {
                        let commands =
                            [("Raise", Some(index + 1)), ("Lower", Some(index.wrapping_sub(1))), ("Delete", None)];
                        for (verb, target_index) in commands {
                            if ui.add_enabled(target_index.is_none_or(|target_index| target_index < layer_count), Button::new(verb)).clicked() {
                                reordered = Some((index, target_index));
                                ui.close();
                            }
                        }
                    });
                },
            );
            let (response, rect) = thumbnail::show_item(ui, &name, thumbnail::ItemStyle::Row(focus.layer == index));
            let kind = if matches!(layer, Layer::Terrain(_)) { Kind::Terrain } else { Kind::Tileset };
            Icon::for_kind(kind).paint(ui.painter(), rect, ui.visuals().weak_text_color());
            focus.layer = if response.clicked() { index } else { focus.layer };
        });
    }
    if let Some((index, target_index)) = reordered {
        let layer = map.layers.remove(index);
        if let Some(target_index) = target_index {
            map.layers.insert(target_index, layer);
        }
        focus.remap_layer_indices(index, target_index);
    }
    ui.add_enabled_ui(layer_count < MAX_LAYERS, |ui| {
        ui.horizontal(|ui| {
            if ui.small_button("Add a terrain layer").clicked() {
                map.layers.push(maps::create_terrain_layer(&format!("terrain {}", layer_count + 1), map.size));
            }
            if ui.small_button("Add a tile layer").clicked() {
                map.layers.push(Layer::Tiles(TileLayer::new(format!("tiles {}", layer_count + 1), TileRole::Floor)));
            }
        });
    });
    focus.layer = if map.layers.len() > layer_count { layer_count } else { focus.layer };
}

/// Shows the sheet of the tileset `name`, with the tiles coloured by `tint`. Returns the index of the tile on which the
/// pointer button is held.
pub fn show_tile_sheet(
    ui: &mut Ui,
    panel: &mut PanelContext,
    name: &str,
    tint: impl Fn(u32) -> Option<Color32>,
) -> Option<u32> {
    let content = panel.content;
    let tileset = &content[content.find_id::<tag::Tileset>(name)?];
    let art = &content[&tileset.art];
    let tile = tileset.tile_size();
    let grid = tileset.compute_grid_size(art.size());
    let side = vec2(tile.x as f32, tile.y as f32);
    let scale =
        (32.0 / side.max_elem()).min(ui.available_width() / (side.x * grid.x as f32)).max(16.0 / side.max_elem());
    let cell = side * scale;
    let (place, sheet) = ui.allocate_exact_size(cell * vec2(grid.x as f32, grid.y as f32), Sense::click_and_drag());
    sheet.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Tile sheet"));
    ui.painter().rect_filled(place, 0, ui.visuals().widgets.inactive.bg_fill);
    let cell_at = |position: egui::Pos2| {
        Point::new(((position.x - place.left()) / cell.x) as i32, ((position.y - place.top()) / cell.y) as i32)
    };
    let all_tiles = Rect::at(Point::ZERO, grid);
    let visible_rect = place.intersect(ui.clip_rect());
    let get_tile_index = |position: Point| (position.y * grid.x + position.x) as u32;
    let mut painter = EguiPainter::new(ui.painter(), panel.textures, place.min, scale);
    let mut marks = Vec::new();
    for position in
        rect_from_corners(cell_at(visible_rect.min), cell_at(visible_rect.max)).intersection(all_tiles).points()
    {
        let destination = Rect::at(Point::new(position.x * tile.x, position.y * tile.y), tile);
        if let Some(source) = tileset.find_tile_region(art.size(), get_tile_index(position)) {
            painter.image(art, source, destination, Style::PLAIN);
        }
        if let Some([r, g, b, _]) = tint(get_tile_index(position)).map(|colour| colour.to_array()) {
            painter.fill(destination, Colour([r, g, b, 130]));
        }
        if let Some(&passability) = tileset.passability.get(&get_tile_index(position)) {
            let corner = place.min + cell * vec2(position.x as f32, position.y as f32);
            marks.push((egui::Rect::from_min_size(corner, cell), passability));
        }
    }
    // `painter` batches its shapes, and must emit them before the marks are drawn over them.
    drop(painter);
    for (rect, passability) in marks {
        draw_passability(ui.painter(), rect, passability);
    }
    sheet.interact_pointer_pos().map(cell_at).filter(|&position| all_tiles.contains(position)).map(get_tile_index)
}
