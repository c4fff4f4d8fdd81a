//! Forms for maps, their terrains, props and tilesets, and their objects.

use eframe::egui::{RichText, Ui};
use pokemon_lib::{
    content::{
        Name,
        model::{
            Connection, Encounter, EncounterTable, MAX_LEVEL, Map, Marker, NpcBehaviour, NpcDefinition, Obstacle,
            Pickup, PlacedProp, Prop, PropLayer, RenderOrder, Sign, StepTrigger, TILE_SIZE, Terrain,
            TerrainPassability, TileRole, Tileset, Warp,
        },
    },
    engine::Point,
};

use super::{
    collections::edit_list,
    fields::{
        Form, edit_in_range, edit_number, impl_enum_form, impl_inline_form, impl_struct_form, show_fields,
        show_variant_menu,
    },
    picker::{edit_reference, pick_name},
    script::{edit_dialogue_text, edit_local_marker, list_markers},
};
use crate::editor::{state::panel_context::PanelContext, widgets::icon::Icon};

impl_enum_form!(TerrainPassability: Open, Solid, Ledge(direction), Needs(item));
impl_enum_form!(RenderOrder: RightDown, LeftDown, RightUp, LeftUp);
impl_enum_form!(PropLayer: Floor, Standing, Above);
impl_enum_form!(TileRole: Floor, Solid, Wild, Above);
impl_enum_form!(NpcBehaviour: Stand, Turn, Wander(radius => edit_in_range(1..=6)), Patrol(; legs));

impl_struct_form! { Terrain = |_| Terrain::default();
    edges: "Whether the art is an auto-tile template, rather than plain tiles",
    frames => edit_in_range(1..=16),
    footing,
    wild: "Whether wild creatures live in it",
    covers_legs,
    glows: "Whether it stays bright after dark",
    joins: "Terrains that it shows no edge against",
    props: "Props that fill its area",
    backdrop: "For battles on it",
}

impl_struct_form! { Prop = |_| Prop::default();
    layer,
    frames => edit_in_range(1..=16),
    counter: "Whether people can be talked to across it",
}

/// Edits an optional tile size. A newly set size starts as the default of `TILE` by `TILE`.
fn edit_tile_size(size: &mut Option<Point>, ui: &mut Ui, panel: &mut PanelContext) {
    let was_default = size.is_none();
    size.show_form(ui, panel);
    if was_default && size.is_some() {
        *size = Some(Point::new(TILE_SIZE, TILE_SIZE));
    }
}

impl Form for Tileset {
    const IS_BLOCK: bool = true;

    fn create_default(_panel: &PanelContext) -> Self {
        Self::default()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let old_geometry = (self.tile_size(), self.margin, self.spacing);
        let old_art = self.art.clone();
        show_fields! { ui, panel, self;
            art => |art, ui, panel| edit_reference(art, ui, panel, "tilesets/"),
            tile_size: "In pixels, if not 16 by 16" => edit_tile_size,
            margin,
            spacing,
            animations: "For a tile, the tiles shown in its place, each with its milliseconds",
        }
        let is_changed = old_geometry != (self.tile_size(), self.margin, self.spacing) || old_art != self.art;
        if is_changed && let Some(image) = panel.content.find_image(self.art.name()) {
            self.record_columns(image.size());
        }
    }
}

fn edit_landing(landing: &mut Option<Name>, ui: &mut Ui, panel: &mut PanelContext) {
    if let Some(marker) = landing {
        edit_local_marker(marker, ui, panel);
        landing.take_if(|_| Icon::REMOVE.show_button(ui, "Clear landing").clicked());
    } else {
        *landing =
            pick_name(&ui.button(RichText::new("none").weak()), || list_markers(panel, panel.current_map.as_ref()));
    }
}

impl_struct_form! { Map = |_| Map::default();
    name,
    ground: "The terrain under all the layers",
    indoors,
    music,
    backdrop: "For battles here",
    pin: "Where it is on the town map, in pixels",
    landing: "The marker to which fast travel brings the player" => edit_landing,
    render_order: "Which tile is on top where tiles larger than a cell overlap",
    connections: "Dragging maps together in the World page sets these on both sides",
}

impl_inline_form! {
    Connection = |panel| Connection { map: Form::create_default(panel), ..Connection::default() } => |link, ui, panel| {
        link.side.show_form(ui, panel);
        link.map.show_form(ui, panel);
        link.offset.show_form(ui, panel);
    };
    Encounter = |panel| Encounter { species: Form::create_default(panel), levels: (2, 4), weight: 10 } => |entry, ui, panel| {
        let (low, high) = &mut entry.levels;
        let before = *low;
        edit_number(ui, low, 1..=MAX_LEVEL, "Lv ");
        if *low != before {
            *high = (*high).max(*low);
        }
        edit_number(ui, high, *low..=MAX_LEVEL, "to ");
        edit_number(ui, &mut entry.weight, 1..=255, "× ");
        entry.species.show_form(ui, panel);
    };
}

impl Form for EncounterTable {
    const IS_BLOCK: bool = true;

    fn create_default(panel: &PanelContext) -> Self {
        Self { terrain: None, time: None, rate: 10, creatures: Form::create_default(panel) }
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        show_fields! { ui, panel, self;
            terrain: "With none, it serves every wild tile",
            time,
            rate as "Steps in 100": "How many steps in a hundred start a battle" => edit_in_range(0..=100),
        }
        let total_weight: f32 = self.creatures.iter().map(|entry| f32::from(entry.weight)).sum();
        let edit_with_probability = |entry: &mut Encounter, ui: &mut Ui, panel: &mut PanelContext| {
            ui.monospace(format!("{:>3.0}%", 100.0 * f32::from(entry.weight) / total_weight.max(1.0)));
            ui.name_inputs("Encounter", |ui| entry.show_form(ui, panel));
        };
        panel.with_path_segment("creatures", |panel, _| {
            edit_list(&mut self.creatures, ui, panel, usize::MAX, edit_with_probability);
        });
    }
}

impl_struct_form!(Marker = |_| Marker::default(); at, facing: "With none, whoever arrives keeps facing as they were");
impl_struct_form!(PlacedProp = |_| PlacedProp::default(); prop, at, when, script: "Runs when the player faces it and confirms");
impl_struct_form!(StepTrigger = |_| StepTrigger::default(); at, size, when, script);
impl_struct_form!(Warp = |panel| Warp { to: Form::create_default(panel), ..Warp::default() }; at, to, when);
impl_struct_form!(Sign = |_| Sign::default(); text => edit_dialogue_text, prop, at, when);

impl Form for NpcDefinition {
    const IS_BLOCK: bool = true;

    fn create_default(_panel: &PanelContext) -> Self {
        Self { sight: 4, ..Self::default() }
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        show_fields! { ui, panel, self;
            name: "Shown above what they say",
            sprite => |art, ui, panel| edit_reference(art, ui, panel, "people/"),
            facing,
            habit: "What they do when left alone",
            trainer: "Until this trainer is beaten, the person battles instead of talking",
        }
        if self.trainer.is_some() {
            show_fields!(ui, panel, self; sight: "How many tiles ahead they spot the player" => edit_in_range(0..=10));
        }
        show_fields! { ui, panel, self;
            when: "They are there only while this holds",
            script: "Runs when they are spoken to",
        }
    }
}

impl_struct_form! { Pickup = |panel| Pickup { item: Form::create_default(panel), count: 1, ..Pickup::default() };
    item,
    count => edit_in_range(1..=99),
    prop: "With none, the item is hidden",
    when,
}

impl_struct_form! { Obstacle = |panel| Obstacle { prop: Form::create_default(panel), needs: Form::create_default(panel), ..Obstacle::default() };
    prop,
    needs: "The item that clears it",
    hint: "Said to a player without the item" => edit_dialogue_text,
    when,
}
