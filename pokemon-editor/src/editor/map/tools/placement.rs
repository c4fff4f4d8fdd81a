//! Placement of new objects and markers on a map, with working default values.

use pokemon_lib::{
    authoring::edit::{
        maps::{generate_persistent_id, generate_unique_id},
        new_document,
    },
    content::{
        ImageRef, Kind, Name, Pack, PropRef, Ref,
        model::{
            Command, MapObject, Marker, NpcDefinition, Obstacle, Pickup, PlacedProp, Script, Sign, StepTrigger, Warp,
        },
        tag,
    },
    engine::Point,
};

use crate::editor::{
    forms::Form,
    map::state::{MapEditState, PlacementKind, Selection},
    state::panel_context::PanelContext,
};

pub fn place_object(panel: &mut PanelContext, state: &mut MapEditState, kind: &PlacementKind, at: Point) {
    let pack = panel.pack;
    let name = state.open_map.map.clone();
    let Some(mut map) = pack.get::<tag::Map>(&name).cloned() else { return };
    let id = |stem| generate_persistent_id(&map, stem, at);
    let prop = |id: &str| pack.contains(Kind::Prop, id).then(|| PropRef::new(id));
    let create_npc = |stem, line: &str| {
        let script = Script::from_iter([Command::Say(line.into())]);
        NpcDefinition {
            id: generate_unique_id(stem, |id| map.has_id(id)),
            at,
            sprite: get_default_npc_sprite(pack),
            script,
            ..Form::create_default(panel)
        }
    };
    let trainer: Option<Name> = (*kind == PlacementKind::Trainer)
        .then(|| generate_unique_id(&format!("{name}_trainer"), |id| pack.is_id_taken(Kind::Trainer, id)));
    let object = match kind {
        PlacementKind::Prop(prop) => {
            Some(MapObject::Prop(PlacedProp { prop: prop.clone(), at, ..PlacedProp::default() }))
        }
        PlacementKind::Npc => Some(MapObject::Person(create_npc("person", "Hello!"))),
        PlacementKind::Trainer => Some(MapObject::Person(NpcDefinition {
            trainer: trainer.clone().map(Ref::new),
            ..create_npc("trainer", "Good battle!")
        })),
        PlacementKind::Sign => {
            Some(MapObject::Sign(Sign { at, text: map.name.clone(), prop: prop("sign"), ..Sign::default() }))
        }
        PlacementKind::Item => Some(MapObject::Item(Pickup {
            id: id("item"),
            at,
            prop: prop("item_pouch"),
            ..Form::create_default(panel)
        })),
        PlacementKind::Obstacle => {
            let prop = prop("boulder").unwrap_or_else(|| new_document::get_first_reference(pack));
            Some(MapObject::Obstacle(Obstacle { id: id("obstacle"), at, prop, ..Form::create_default(panel) }))
        }
        PlacementKind::Trigger => Some(MapObject::Trigger(StepTrigger { at, ..StepTrigger::default() })),
        PlacementKind::Warp => Some(MapObject::Warp(Warp { at, ..Form::create_default(panel) })),
        PlacementKind::Marker => None,
    };
    let selection = match object {
        Some(object) => {
            map.things.push(object);
            Selection::Object(map.things.len() - 1)
        }
        None => {
            let marker = generate_unique_id("marker", |id| map.markers.contains_key(id));
            map.markers.insert(marker.clone(), Marker { at, facing: None });
            Selection::Marker(marker)
        }
    };
    panel.edit_draft(format!("Place on {name}"), |draft| {
        draft.pack.insert::<tag::Map>(&name, map);
        trainer.map_or(Ok(()), |trainer| new_document::create_document(draft, Kind::Trainer, &trainer))
    });
    // Props are usually placed several at a time and have few settings, so a new one is not selected.
    if !matches!(kind, PlacementKind::Prop(_)) {
        state.select(selection);
    }
    state.open_map.stroke = None;
}

fn get_default_npc_sprite(pack: &Pack) -> ImageRef {
    new_document::find_first_image(pack, "people/").unwrap_or_else(|| pack.manifest.value.hero.sprite.clone())
}
