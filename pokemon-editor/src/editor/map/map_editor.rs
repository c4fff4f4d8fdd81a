//! The editor page for one map: draws the map, and passes input to the tools.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use eframe::egui::{self, Color32, Panel, Response, Sense, Ui, WidgetInfo, accesskit::Role};
use pokemon_lib::{
    content::{
        Content, MapId, Name,
        model::{Layer, TILE_SIZE},
        tag,
    },
    engine::{Point, Rect},
    screens::field::map_view::MapView,
};

use super::{
    camera::Camera,
    controls::{details, palette::Palette, toolbar},
    render::{overlay_painter::MIN_GRID_ZOOM, overlays, overview::MapOverview, proof_overlay},
    state::{InspectorTab, MapEditState, OpenMapState, Overlay, Selection},
    tools::{clipboard, pointer},
};
use crate::{editor::state::panel_context::PanelContext, player::painter::EguiPainter};

/// With more tiles than this in view, the map is drawn from its overview texture.
const MAX_DRAWN_TILES: i32 = 12_000;

/// The depth, in tiles, of the visible strip of each connected map.
const NEIGHBOUR_DEPTH: i32 = 4;

/// The map page. It keeps a camera for each map that has been opened.
#[derive(Default)]
pub struct MapEditor {
    state: MapEditState,
    palette: Palette,
    cameras: HashMap<Name, Camera>,
    overview: Option<MapOverview>,

    /// The cache of `get_visible_content`: the source content, the hidden layers, and the content without those layers.
    filtered_content: Option<(Arc<Content>, BTreeSet<usize>, Arc<Content>)>,
    /// The tile on which the context menu was opened.
    context_menu_tile: Point,
}

impl MapEditor {
    /// Shows the inspector's tabs. Returns whether one of them should become active.
    pub fn show_tabs(&mut self, ui: &mut Ui, is_showing: bool) -> bool {
        for tab in [InspectorTab::Paint, InspectorTab::Selection, InspectorTab::Map, InspectorTab::Encounters] {
            if ui.selectable_label(is_showing && self.state.tab == tab, format!("{tab:?}")).clicked() {
                self.state.activate_tab(tab);
            }
        }
        std::mem::take(&mut self.state.should_activate_tab)
    }

    pub fn show_inspector(&mut self, ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
        self.sync_with_page(panel, name);
        match self.state.tab {
            InspectorTab::Paint => self.palette.show(ui, panel, &mut self.state),
            InspectorTab::Selection => details::show_selection(ui, panel, &mut self.state),
            InspectorTab::Map => details::show_map_settings(ui, panel, name),
            InspectorTab::Encounters => details::show_encounters(ui, panel, name),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
        self.sync_with_page(panel, name);
        let Some(id) = panel.content.find_id::<tag::Map>(name) else { return };
        let wants_fit = Panel::top("tools").show(ui, |ui| toolbar::show(ui, panel, &mut self.state)).inner;
        let hovered = self.cameras.get(name).zip(ui.input(|input| input.pointer.hover_pos()));
        let hovered = hovered
            .filter(|(camera, position)| camera.viewport.contains(*position))
            .map(|(camera, position)| camera.screen_to_tile(position));
        Panel::bottom("hint").show(ui, |ui| toolbar::show_status_bar(ui, panel, &mut self.state, hovered));

        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map canvas"));
        let fitted = Camera::fit_to_area(panel.content[id].bounds(), canvas.rect);
        let should_keep =
            |camera: &Camera| !wants_fit && (camera.is_user_controlled || self.state.open_map.stroke.is_some());
        let mut camera = self.cameras.get(name).copied().filter(should_keep).unwrap_or(fitted);
        camera.handle_input(ui, &canvas);
        let selected = self
            .state
            .open_map
            .selection
            .as_ref()
            .and_then(|selection| overlays::get_selection_bounds(panel.content, id, selection));
        if let Some(area) =
            selected.filter(|area| panel.scroll_to_target && !camera.get_visible_tiles().overlaps(*area))
        {
            camera.look_at(area.centre());
        }
        self.cameras.insert(name.clone(), camera);

        self.draw(&painter, panel, &camera, id);
        clipboard::handle_keys(ui, panel, &mut self.state);
        pointer::handle_pointer(ui, panel, &mut self.state, &camera, &canvas);
        if self.state.is_overlay_visible(Overlay::Unreachable) {
            proof_overlay::draw_unreachable_tiles(ui, &painter, &camera, &panel.reachability, name);
        }
        overlays::draw(
            &painter,
            panel,
            &self.state,
            &camera,
            id,
            canvas.hover_pos().map(|position| camera.screen_to_tile(position)),
        );
        self.show_context_menu(panel, &canvas, &camera, panel.content[id].bounds());
    }

    /// Switches to the map `name`, and selects the value that a clicked diagnostic or usage points at.
    fn sync_with_page(&mut self, panel: &mut PanelContext, name: &Name) {
        panel.current_map = Some(name.clone());
        if self.state.open_map.map != *name {
            // Start on the layer with the most terrains, which is taken to be the ground layer.
            let layers = panel.pack.get::<tag::Map>(name).map_or(&[][..], |map| &map.layers);
            let terrain_score =
                |&index: &usize| if let Layer::Terrain(layer) = &layers[index] { layer.legend.len() + 1 } else { 0 };
            let layer = (0..layers.len()).max_by_key(terrain_score).unwrap_or(0);
            self.state.open_map = OpenMapState { map: name.clone(), layer, ..OpenMapState::default() };
            self.overview = None;
            self.filtered_content = None;
        }
        let get_segment = |index: usize| panel.target_path.get(index).map_or("", String::as_str);
        match (get_segment(0), get_segment(1).parse()) {
            _ if !panel.scroll_to_target => {}
            ("things", Ok(index)) => self.state.select(Selection::Object(index)),
            ("markers", _) => self.state.select(Selection::Marker(get_segment(1).into())),
            ("layers", Ok(layer)) => {
                self.state.open_map.layer = layer;
                self.state.tab = InspectorTab::Paint;
            }
            ("encounters", _) => self.state.activate_tab(InspectorTab::Encounters),
            ("", _) => {}
            _ => self.state.activate_tab(InspectorTab::Map),
        }
    }

    fn draw(&mut self, painter: &egui::Painter, panel: &mut PanelContext, camera: &Camera, id: MapId) {
        let content = self.get_visible_content(panel);
        let bounds = content[id].bounds();
        let dirty_area = self.state.open_map.dirty_area.take();
        draw_neighbours(painter, panel, camera, id);
        let area = camera.get_visible_tiles().intersection(bounds);
        if !area.is_empty() && area.w * area.h > MAX_DRAWN_TILES {
            let overview = match self
                .overview
                .take()
                .filter(|cached| cached.is_rendered_from(&content) || self.state.open_map.stroke.is_some())
            {
                Some(overview) => self.overview.insert(overview),
                None => self.overview.insert(MapOverview::new(painter.ctx(), &content, id, TILE_SIZE as f32)),
            };
            if let Some(area) = dirty_area {
                overview.redraw_area(&content, id, area);
            }
            return overview.paint(painter, camera.area_to_screen(bounds));
        }
        painter.rect_filled(camera.area_to_screen(bounds), 0, Color32::BLACK);
        let view = MapView { ticks: panel.game.context().ticks, ..MapView::new(&content, id) };
        view.draw_with_all_objects(
            &mut EguiPainter::new(painter, panel.textures, camera.get_origin(), camera.zoom / TILE_SIZE as f32),
            area,
        );
    }

    /// The content without the layers that are hidden.
    fn get_visible_content(&mut self, panel: &PanelContext) -> Arc<Content> {
        let OpenMapState { map, hidden_layers, .. } = &self.state.open_map;
        match &self.filtered_content {
            _ if hidden_layers.is_empty() => panel.content.clone(),
            Some((content, layers, filtered)) if Arc::ptr_eq(content, panel.content) && layers == hidden_layers => {
                filtered.clone()
            }
            _ => {
                let mut pack = panel.pack.clone();
                let mut index = 0..;
                if let Some(map) = pack.get_mut::<tag::Map>(map) {
                    map.layers.retain(|_| index.next().is_some_and(|index| !hidden_layers.contains(&index)));
                }
                self.filtered_content
                    .insert((panel.content.clone(), hidden_layers.clone(), panel.content.recompile(&pack)))
                    .2
                    .clone()
            }
        }
    }

    fn show_context_menu(&mut self, panel: &mut PanelContext, canvas: &Response, camera: &Camera, bounds: Rect) {
        if let Some(pointer) = canvas.interact_pointer_pos().filter(|_| canvas.secondary_clicked()) {
            self.context_menu_tile = bounds.clamp(camera.screen_to_tile(pointer));
        }
        canvas.context_menu(|ui| {
            if ui.button("Play from here").clicked() {
                pointer::play_from(panel, &self.state.open_map.map, self.context_menu_tile);
            }
        });
    }
}

/// Draws the adjacent edge of each connected map, dimmed, so that roads can be aligned.
fn draw_neighbours(painter: &egui::Painter, panel: &mut PanelContext, camera: &Camera, id: MapId) {
    let content = panel.content;
    let near_area = content[id].bounds().inset(-NEIGHBOUR_DEPTH).intersection(camera.get_visible_tiles());
    for connection in content[id].connections.iter().filter(|_| camera.zoom >= MIN_GRID_ZOOM) {
        let neighbour_area = connection.compute_area(content[id].size, content[&connection.map].size);
        let strip = neighbour_area.intersection(near_area);
        let Some(neighbour_id) = connection.map.id().to_option().filter(|_| !strip.is_empty()) else { continue };
        let painter = painter.with_clip_rect(camera.area_to_screen(strip));
        let scale = camera.zoom / TILE_SIZE as f32;
        MapView::new(content, neighbour_id).draw_with_all_objects(
            &mut EguiPainter::new(&painter, panel.textures, camera.area_to_screen(neighbour_area).min, scale),
            strip.shifted(Point::ZERO - neighbour_area.corner()),
        );
        painter.rect_filled(camera.area_to_screen(strip), 0, Color32::from_black_alpha(140));
    }
}
