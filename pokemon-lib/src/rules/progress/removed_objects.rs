//! The record of the items and obstacles that a player has removed from maps.

use super::Progress;
use crate::content::{Content, Kind, MapRef, Name, model::MapObject, normalize_name};

impl Progress {
    /// Records that an item or obstacle is gone from `map`.
    pub fn remove_object(&mut self, map: MapRef, object: &MapObject) {
        if let Some((id, item)) = object.id().zip(object.removal_item()) {
            self.removed.entry(map.clone()).or_default().insert(id.clone());
            self.removal_items.entry(map).or_default().insert(id.clone(), item.name().clone());
        }
    }

    /// Follows each map's aliases, and forgets the removal of an id that now belongs to a different object.
    pub(crate) fn link_removed_objects(&mut self, content: &Content) {
        for (map, ids) in &mut self.removed {
            let resolve_id = |id: &str| {
                let id = Name::from(normalize_name(id));
                content[map].aliases.get(&id).cloned().unwrap_or(id)
            };
            *ids = ids.iter().map(|id| resolve_id(id)).collect();
            let items = self.removal_items.entry(map.clone()).or_default();
            *items =
                items.iter().map(|(id, item)| (resolve_id(id), content.resolve_document(Kind::Item, item).0)).collect();
            for object in &content[map].things {
                let Some(id) = object.id().filter(|&id| ids.contains(id)) else { continue };
                // An id with no recorded item is taken to mean the present object.
                let is_same_object = object
                    .removal_item()
                    .is_some_and(|item| items.entry(id.clone()).or_insert_with(|| item.name().clone()) == item.name());
                if !is_same_object {
                    ids.remove(id);
                }
            }
            items.retain(|id, _| ids.contains(id));
        }
        self.removal_items.retain(|_, items| !items.is_empty());
    }
}
