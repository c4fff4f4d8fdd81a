//! The map editor's state: the tool, the brushes, the layer and the selection.

use std::collections::BTreeSet;

use pokemon_lib::{
    authoring::edit::maps::{CellValue, DoorEnd, MapClipboard},
    content::{Name, PropRef, model::Map},
    engine::{Point, Rect},
};

use super::tools::passability::PassabilityBrush;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum MapTool {
    #[default]
    Select,
    Pencil,
    Rectangle,
    Fill,
    Scatter,
    Eraser,
    Picker,
    Passability,
    Paste,
    Door,
    Play,
    Place(PlacementKind),
}

/// What the placement tool creates.
#[derive(Clone, Debug, PartialEq)]
pub enum PlacementKind {
    Prop(PropRef),
    Npc,
    Trainer,
    Sign,
    Item,
    Obstacle,
    Trigger,
    Warp,
    Marker,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    /// An index into the map's objects.
    Object(usize),
    Marker(Name),
    Area(Rect),
}

/// A tab of the inspector. The variant names are its labels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum InspectorTab {
    #[default]
    Paint,
    Selection,
    Map,
    Encounters,
}

/// An optional layer of information over the map. The variant names are its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Grid,
    Collision,
    Encounters,
    TrainerSight,
    Warps,
    Unreachable,
}

/// A press or drag of the primary button on the canvas, from its first tile to its latest.
#[derive(Clone, Copy)]
pub struct PointerStroke {
    pub start: Point,
    pub last: Point,
    /// Whether the stroke began on the selection, and so moves it.
    pub is_dragging_selection: bool,
}

/// The state that is specific to the open map, and is reset when another is opened.
#[derive(Default)]
pub struct OpenMapState {
    pub map: Name,
    pub layer: usize,
    pub hidden_layers: BTreeSet<usize>,
    pub locked_layers: BTreeSet<usize>,
    pub selection: Option<Selection>,
    pub stroke: Option<PointerStroke>,
    /// The markers under a warp that is being dragged. They move with it, so that a door's return warp still arrives
    /// there.
    pub dragged_markers: Vec<Name>,
    /// The tiles that were painted in the last frame.
    pub dirty_area: Option<Rect>,
}

impl OpenMapState {
    /// Updates the hidden, locked and current layer indices after layer `from` is moved to `to`, or deleted if `to` is
    /// `None`.
    pub fn remap_layer_indices(&mut self, from: usize, to: Option<usize>) {
        let remap = |layer: &usize| {
            let index_after_removal = (*layer != from).then(|| layer - usize::from(*layer > from));
            index_after_removal.map(|layer| layer + usize::from(to.is_some_and(|to| to <= layer))).or(to)
        };
        for layers in [&mut self.hidden_layers, &mut self.locked_layers] {
            *layers = layers.iter().filter_map(remap).collect();
        }
        self.layer = to.unwrap_or(from.saturating_sub(1));
    }

    /// The layers that are neither hidden nor locked.
    pub fn get_editable_layers(&self, map: &Map) -> Vec<usize> {
        (0..map.layers.len())
            .filter(|layer| !self.hidden_layers.contains(layer) && !self.locked_layers.contains(layer))
            .collect()
    }
}

/// The state that the map editor's tools and controls share.
#[derive(Default)]
pub struct MapEditState {
    pub tool: MapTool,
    /// If there are several, each painted tile gets one at random.
    pub brushes: Vec<CellValue>,
    pub passability_brush: PassabilityBrush,
    pub clipboard: Option<MapClipboard>,
    /// The first end of a door, until the second is clicked.
    pub pending_door: Option<DoorEnd>,
    /// The overlays that differ from their default visibility: on for `Warps`, off for the rest.
    toggled_overlays: BTreeSet<Overlay>,
    pub tab: InspectorTab,
    /// Whether `tab` was just set, so that the inspector should show it.
    pub should_activate_tab: bool,
    pub open_map: OpenMapState,
}

impl MapEditState {
    pub fn is_overlay_visible(&self, overlay: Overlay) -> bool {
        self.toggled_overlays.contains(&overlay) != (overlay == Overlay::Warps)
    }

    pub fn toggle_overlay(&mut self, overlay: Overlay) {
        if !self.toggled_overlays.remove(&overlay) {
            self.toggled_overlays.insert(overlay);
        }
    }

    pub fn activate_tab(&mut self, tab: InspectorTab) {
        self.tab = tab;
        self.should_activate_tab = true;
    }

    pub fn select(&mut self, selection: Selection) {
        self.open_map.selection = Some(selection);
        self.tool = MapTool::Select;
        self.activate_tab(InspectorTab::Selection);
    }

    /// Whether the current tool paints with `brushes`.
    pub fn is_painting(&self) -> bool {
        matches!(self.tool, MapTool::Pencil | MapTool::Rectangle | MapTool::Fill | MapTool::Scatter)
    }
}
