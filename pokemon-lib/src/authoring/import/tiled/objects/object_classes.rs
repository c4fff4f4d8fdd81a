//! Map objects as Tiled objects: the class selects the kind, and custom properties set the fields.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::de::DeserializeOwned;

use super::{
    imported_objects::ImportCandidate,
    map_element::{FieldValues, MapElement},
};
use crate::{
    authoring::import::tiled::file::format::CustomProperties,
    content::{
        Name, Pack, Ref, Tag,
        link::visitor::{VisitItem, Visitor},
        model::{
            Command, Condition, MapObject, NpcDefinition, Obstacle, Pickup, PlacedProp, Script, Sign, StepTrigger, Warp,
        },
        syntax, tag,
    },
    engine::Point,
};

pub const MARKER_CLASS: &str = "marker";
const DEFAULT_SIGHT_RANGE: u8 = 4;

/// Creates a map object of `class` with `id` and default fields. Returns `None` if `class` is not a kind of map object.
pub fn create_default_object(class: &str, id: &str, pack: &Pack) -> Option<MapObject> {
    let id = id.into();
    let sprite = pack.manifest.value.hero.sprite.clone();
    Some(match class {
        "prop" => MapObject::Prop(PlacedProp::default()),
        "person" => {
            MapObject::Person(NpcDefinition { id, sprite, sight: DEFAULT_SIGHT_RANGE, ..NpcDefinition::default() })
        }
        "sign" => MapObject::Sign(Sign::default()),
        "item" => MapObject::Item(Pickup { id, count: 1, ..Pickup::default() }),
        "obstacle" => MapObject::Obstacle(Obstacle { id, ..Obstacle::default() }),
        "trigger" => MapObject::Trigger(StepTrigger::default()),
        "warp" => MapObject::Warp(Warp::default()),
        _ => return None,
    })
}

/// Returns the class of `object` and the properties that identify it. Scripts and conditions are not exported.
pub fn describe_object(object: &MapObject) -> (&'static str, CustomProperties) {
    let (class, fields): (_, &[(&str, &str)]) = match object {
        MapObject::Prop(_) => ("prop", &[]),
        MapObject::Person(npc) => ("person", &[("sprite", npc.sprite.name())]),
        MapObject::Sign(sign) => ("sign", &[("text", &sign.text)]),
        MapObject::Item(pickup) => ("item", &[("item", pickup.item.name())]),
        MapObject::Obstacle(obstacle) => ("obstacle", &[("needs", obstacle.needs.name())]),
        MapObject::Trigger(_) => ("trigger", &[]),
        MapObject::Warp(warp) => ("warp", &[("map", warp.to.0.name()), ("marker", &warp.to.1)]),
    };
    (class, fields.iter().copied().chain(object.prop().map(|prop| ("prop", &**prop.name()))).collect())
}

/// Whether an object of `class` imports the property `name`.
pub fn has_field(class: &str, name: &str) -> bool {
    let fields: &[&str] = match class {
        MARKER_CLASS => return name == "facing",
        "prop" => &["prop", "text", "script"],
        "person" => &["sprite", "name", "facing", "habit", "trainer", "sight", "text", "script"],
        "sign" => &["text", "prop"],
        "item" => &["item", "count", "prop"],
        "obstacle" => &["prop", "needs", "hint"],
        "trigger" => &["text", "script"],
        "warp" => &["map", "marker"],
        _ => return false,
    };
    name == "when" || fields.contains(&name)
}

/// Sets the field that the property `name` holds, or resets it if `value` is `None`. Scripts are set separately.
pub fn set_field(object: &mut MapObject, name: &str, value: Option<&str>) -> Result<(), String> {
    let text = value.unwrap_or_default();
    match (object, name) {
        (object, "when") => *object.condition_mut() = value.map_or(Ok(Condition::Always), parse_ron)?,
        (MapObject::Prop(PlacedProp { prop, .. }) | MapObject::Obstacle(Obstacle { prop, .. }), "prop") => {
            *prop = parse_reference(text);
        }
        (MapObject::Sign(Sign { prop, .. }) | MapObject::Item(Pickup { prop, .. }), "prop") => {
            *prop = value.map(parse_reference);
        }
        (MapObject::Sign(sign), "text") => sign.text = text.into(),
        (MapObject::Person(npc), "sprite") => npc.sprite = parse_reference(text),
        (MapObject::Person(npc), "name") => npc.name = text.into(),
        (MapObject::Person(npc), "facing") => npc.facing = value.map(parse_variant).transpose()?.unwrap_or_default(),
        (MapObject::Person(npc), "habit") => npc.habit = value.map(parse_variant).transpose()?.unwrap_or_default(),
        (MapObject::Person(npc), "trainer") => npc.trainer = value.map(parse_reference),
        (MapObject::Person(npc), "sight") => npc.sight = value.map_or(Ok(DEFAULT_SIGHT_RANGE), parse_ron)?,
        (MapObject::Item(pickup), "item") => pickup.item = parse_reference(text),
        (MapObject::Item(pickup), "count") => pickup.count = value.map_or(Ok(1), parse_ron)?,
        (MapObject::Obstacle(obstacle), "needs") => obstacle.needs = parse_reference(text),
        (MapObject::Obstacle(obstacle), "hint") => obstacle.hint = text.into(),
        (MapObject::Warp(warp), "map") => warp.to.0 = parse_reference(text),
        (MapObject::Warp(warp), "marker") => warp.to.1 = text.trim().into(),
        _ => {}
    }
    Ok(())
}

/// Gives `object` the script of `new_fields`, unless it has one that did not come from `old_fields`. Returns the names
/// of the script properties that were not applied.
pub fn update_script(
    object: &mut MapObject,
    old_fields: &FieldValues,
    new_fields: &FieldValues,
) -> Result<Vec<&'static str>, String> {
    let (MapObject::Prop(PlacedProp { script, .. })
    | MapObject::Person(NpcDefinition { script, .. })
    | MapObject::Trigger(StepTrigger { script, .. })) = object
    else {
        return Ok(Vec::new());
    };
    let parse_script = |fields: &FieldValues| match fields.get("script") {
        Some(text) => parse_ron::<Script>(text).map_err(|cause| format!("its `script` cannot be read ({cause})")),
        None => Ok(fields.get("text").map(|text| Command::Say(text.clone())).into_iter().collect()),
    };
    let (old_script, new_script) = (parse_script(old_fields).unwrap_or_default(), parse_script(new_fields)?);
    if old_script != new_script && (script.is_empty() || *script == old_script) {
        script.clone_from(&new_script);
    }
    let is_applied = *script == new_script || old_script == new_script;
    let names = ["script", "text"].into_iter().filter(|&name| new_fields.contains_key(name));
    Ok(names.skip(usize::from(is_applied)).collect())
}

/// Parses a RON enum variant. Its first letter may be in lower case.
pub fn parse_variant<T: DeserializeOwned>(value: &str) -> Result<T, String> {
    let mut characters = value.trim().chars();
    parse_ron(
        &characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect::<String>(),
    )
}

fn parse_ron<T: DeserializeOwned>(value: &str) -> Result<T, String> {
    syntax::from_ron(value).map_err(|diagnostic| diagnostic.message)
}

fn parse_reference<K: Tag>(value: &str) -> Ref<K> {
    Ref::new(value.trim())
}

/// Returns the first error that prevents adding `object` to `pack`.
pub fn find_object_error(object: &MapObject, pack: &Pack) -> Option<String> {
    let mut first_error =
        matches!(object, MapObject::Trigger(trigger) if trigger.script.is_empty()).then(|| "it has no script".into());
    Visitor::run(&mut object.clone(), "", |_, item| {
        let error = match item {
            VisitItem::Invalid { message, .. } => Some(message.to_string()),
            VisitItem::Reference { kind, name, .. } if name.is_empty() => Some(format!("it names no {}", kind.noun())),
            VisitItem::Reference { kind, name, .. } if !pack.contains(kind, name) => {
                Some(format!("the pack has no {} `{name}`", kind.noun()))
            }
            VisitItem::Marker { map, marker }
                if pack.get::<tag::Map>(map.name()).is_some_and(|map| !map.markers.contains_key(marker)) =>
            {
                Some(format!("the map `{}` has no marker `{marker}`", map.name()))
            }
            _ => None,
        };
        first_error = first_error.take().or(error);
    });
    first_error
}

/// For each of `candidates`, the index of its match in `elements`, for a file that has no baseline. An element that has
/// an id matches by id. Others match by position and properties, then by properties, then by position.
pub fn match_candidates(
    candidates: &[ImportCandidate],
    elements: &[MapElement],
    aliases: &BTreeMap<Name, Name>,
) -> Vec<Option<usize>> {
    let list_keys = |element: &MapElement| -> [(String, Option<Point>); 3] {
        let format_properties = || format!("{:?}", element.describe().1.0);
        match element.id() {
            Some(id) => {
                let id = aliases.get(id).filter(|_| element.is_saved_by_id()).unwrap_or(id);
                [(); 3].map(|()| (id.to_string(), None))
            }
            None => [
                (format_properties(), Some(element.position())),
                (format_properties(), None),
                (String::new(), Some(element.position())),
            ],
        }
    };
    let fill_fields = |candidate: &ImportCandidate| {
        let mut element = candidate.element.clone();
        element
            .update_fields(&FieldValues::new(), &candidate.fields)
            .map_or_else(|_| candidate.element.clone(), |_| element)
    };
    let new_elements: Vec<MapElement> = candidates.iter().map(fill_fields).collect();
    let old_elements = elements;
    let new_keys: Vec<_> = new_elements.iter().map(list_keys).collect();
    let old_keys: Vec<_> = old_elements.iter().map(list_keys).collect();
    let mut pairs = vec![None; new_elements.len()];
    let mut is_matched = vec![false; old_elements.len()];
    for key_index in 0..3 {
        let mut unmatched = HashMap::<_, VecDeque<usize>>::new();
        for old_index in (0..old_elements.len()).filter(|&old_index| !is_matched[old_index]) {
            unmatched
                .entry((old_elements[old_index].class(), &old_keys[old_index][key_index]))
                .or_default()
                .push_back(old_index);
        }
        for (index, pair) in pairs.iter_mut().enumerate().filter(|(_, pair)| pair.is_none()) {
            let Some(similar_indices) = unmatched.get_mut(&(new_elements[index].class(), &new_keys[index][key_index]))
            else {
                continue;
            };
            let queue_index = similar_indices
                .iter()
                .position(|&old_index| is_possible_match(&new_elements[index], &old_elements[old_index]));
            *pair = queue_index
                .and_then(|queue_index| similar_indices.remove(queue_index))
                .inspect(|&old_index| is_matched[old_index] = true);
        }
    }
    pairs
}

/// Triggers have no identifying properties, so two match only if they have the same script or position.
fn is_possible_match(new: &MapElement, old: &MapElement) -> bool {
    let (MapElement::Object(MapObject::Trigger(new)), MapElement::Object(MapObject::Trigger(old))) = (new, old) else {
        return true;
    };
    new.script == old.script || new.at == old.at
}
