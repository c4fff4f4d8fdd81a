//! A marker or a map object: the part of a map that one Tiled object corresponds to.

use std::collections::{BTreeMap, BTreeSet};

use super::{object_classes, object_classes::MARKER_CLASS};
use crate::{
    authoring::import::tiled::{file::format::CustomProperties, round_trip::baseline::hash_value},
    content::{
        Name,
        model::{Map, MapObject, Marker},
    },
    engine::Point,
};

/// The non-empty properties of an object that set fields, by name.
pub type FieldValues = BTreeMap<String, String>;

#[derive(Clone, PartialEq)]
pub enum MapElement {
    Marker(Name, Marker),
    Object(MapObject),
}

/// The markers of `map`, then its objects.
pub fn list_elements(map: &Map) -> Vec<MapElement> {
    let markers = map.markers.iter().map(|(name, marker)| MapElement::Marker(name.clone(), *marker));
    markers.chain(map.things.iter().cloned().map(MapElement::Object)).collect()
}

/// Replaces the markers and objects of `map`.
pub fn store_elements<'a>(map: &mut Map, elements: impl IntoIterator<Item = &'a MapElement>) {
    map.markers.clear();
    map.things.clear();
    for element in elements {
        match element {
            MapElement::Marker(name, marker) => {
                map.markers.insert(name.clone(), *marker);
            }
            MapElement::Object(object) => map.things.push(object.clone()),
        }
    }
}

/// Tiled gives each member of a class a value, so an empty value is the same as none.
pub fn select_fields(class: &str, properties: &CustomProperties) -> FieldValues {
    let mut fields = properties.0.clone();
    fields.retain(|name, value| object_classes::has_field(class, name) && !value.trim().is_empty());
    fields
}

impl MapElement {
    pub fn class(&self) -> &'static str {
        self.describe().0
    }

    /// Its class, and the properties that an export gives it.
    pub fn describe(&self) -> (&'static str, CustomProperties) {
        match self {
            Self::Marker(_, marker) => {
                (MARKER_CLASS, marker.facing.iter().map(|direction| ("facing", format!("{direction:?}"))).collect())
            }
            Self::Object(object) => object_classes::describe_object(object),
        }
    }

    pub fn id(&self) -> Option<&Name> {
        match self {
            Self::Marker(name, _) => Some(name),
            Self::Object(object) => object.id(),
        }
    }

    pub fn id_mut(&mut self) -> Option<&mut Name> {
        match self {
            Self::Marker(name, _) => Some(name),
            Self::Object(object) => object.id_mut(),
        }
    }

    /// Whether saves record it by id, as collected or cleared.
    pub fn is_saved_by_id(&self) -> bool {
        matches!(self, Self::Object(MapObject::Item(_) | MapObject::Obstacle(_)))
    }

    pub fn position(&self) -> Point {
        match self {
            Self::Marker(_, marker) => marker.at,
            Self::Object(object) => object.position(),
        }
    }

    pub fn set_position(&mut self, position: Point) {
        match self {
            Self::Marker(_, marker) => marker.at = position,
            Self::Object(object) => *object.position_mut() = position,
        }
    }

    /// The size of a trigger that covers several cells.
    pub fn size(&self) -> Option<Point> {
        if let Self::Object(MapObject::Trigger(trigger)) = self { trigger.size } else { None }
    }

    pub fn set_size(&mut self, size: Option<Point>) {
        if let Self::Object(MapObject::Trigger(trigger)) = self {
            trigger.size = size;
        }
    }

    /// Hashes every field except the id and the position.
    pub fn hash_content(&self) -> u64 {
        let mut object = match self {
            Self::Marker(_, marker) => return hash_value(&marker.facing),
            Self::Object(object) => object.clone(),
        };
        *object.position_mut() = Point::ZERO;
        if let Some(id) = object.id_mut() {
            *id = Name::default();
        }
        hash_value(&object)
    }

    /// Sets each field whose value differs between `old_fields` and `new_fields`, and resets each that was removed.
    /// Returns the names of the properties that were not applied because the object has another script.
    pub fn update_fields(
        &mut self,
        old_fields: &FieldValues,
        new_fields: &FieldValues,
    ) -> Result<Vec<&'static str>, String> {
        let names: BTreeSet<&String> = old_fields.keys().chain(new_fields.keys()).collect();
        for name in names.into_iter().filter(|&name| old_fields.get(name) != new_fields.get(name)) {
            let value = new_fields.get(name).map(String::as_str);
            let result = match self {
                Self::Marker(_, marker) => {
                    value.map(object_classes::parse_variant).transpose().map(|facing| marker.facing = facing)
                }
                Self::Object(object) => object_classes::set_field(object, name, value),
            };
            result.map_err(|cause| format!("its `{name}` cannot be read ({cause})"))?;
        }
        match self {
            Self::Marker(..) => Ok(Vec::new()),
            Self::Object(object) => object_classes::update_script(object, old_fields, new_fields),
        }
    }
}
