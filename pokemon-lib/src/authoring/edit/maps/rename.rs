//! Renames a marker or an object of one map, and updates the references to it.

use std::collections::BTreeMap;

use super::paint::get_map_mut;
use crate::{
    authoring::edit::{
        draft::{Draft, EditError},
        references::{check_no_unreadable_references, edit_document, edit_visit_items},
    },
    content::{
        Kind, Name, Pack,
        link::{
            map_scope::{LocalName, MapScopeTracer, MapSet},
            visitor::VisitItem,
        },
        model::{Actor, Map, MapObject},
        syntax::PathSegment,
        tag,
    },
};

/// The kinds of name that a script can use without specifying a map.
#[derive(Clone, Copy, PartialEq)]
enum LocalNameKind {
    Marker,
    Npc,
}

impl LocalNameKind {
    fn is_defined_on(self, map: &Map, name: &str) -> bool {
        match self {
            Self::Marker => map.markers.contains_key(name),
            Self::Npc => map.things.iter().any(|object| matches!(object, MapObject::Person(npc) if *npc.id == *name)),
        }
    }
}

/// Renames a marker of `map`. Updates warps, scripted walks, fast travel and the game's start.
pub fn rename_marker(draft: &mut Draft, map: &str, old: &str, new: &str) -> Result<(), EditError> {
    let mut edited = draft.clone();
    let edited_map = get_map_mut(&mut edited.pack, map)?;
    check_name(new, edited_map.markers.contains_key(new))?;
    let marker =
        edited_map.markers.remove(old).ok_or_else(|| EditError(format!("the map `{map}` has no marker `{old}`")))?;
    edited_map.markers.insert(new.into(), marker);
    if let Some(landing) = edited_map.landing.as_mut().filter(|landing| ***landing == *old) {
        *landing = new.into();
    }
    draft.pack = update_references(&edited, LocalNameKind::Marker, map, old, new)?;
    Ok(())
}

/// Gives the object at `index` of `map` the id `new`. Script references to an NPC are updated. An item or an obstacle
/// gets an alias, so that it stays removed in old saves.
pub fn rename_object(draft: &mut Draft, map: &str, index: usize, new: &str) -> Result<(), EditError> {
    let mut edited = draft.clone();
    let edited_map = get_map_mut(&mut edited.pack, map)?;
    let missing_error = || EditError(format!("the map `{map}` has no object with an id at index {index}"));
    let old = edited_map.things.get(index).and_then(MapObject::id).ok_or_else(missing_error)?.clone();
    // An object may reuse one of its own former ids.
    edited_map.aliases.retain(|former, current| (&**former, &*current) != (new, &old));
    check_name(new, edited_map.has_id(new))?;
    *edited_map.things[index].id_mut().ok_or_else(missing_error)? = new.into();
    if edited_map.has_id(&old) {
        // Another object has the same id, and references now resolve to that one.
    } else if matches!(edited_map.things[index], MapObject::Person(_)) {
        edited.pack = update_references(&edited, LocalNameKind::Npc, map, &old, new)?;
    } else {
        for current in edited_map.aliases.values_mut().filter(|current| **current == old) {
            *current = new.into();
        }
        edited_map.aliases.insert(old, new.into());
    }
    *draft = edited;
    Ok(())
}

fn check_name(name: &str, is_taken: bool) -> Result<(), EditError> {
    match name.trim() {
        "" => Err(EditError("the name cannot be blank".into())),
        _ if is_taken => Err(EditError(format!("`{name}` is taken on this map"))),
        _ => Ok(()),
    }
}

/// The paths of the names to replace, by the kind and id of their document. `None` is the manifest.
type RenameTargets = BTreeMap<Option<(Kind, Name)>, Vec<Vec<PathSegment>>>;

/// Returns a copy of the pack in which each use of `old` that resolves to `map` is replaced by `new`.
fn update_references(
    draft: &Draft,
    name_kind: LocalNameKind,
    map: &str,
    old: &str,
    new: &str,
) -> Result<Pack, EditError> {
    check_no_unreadable_references(draft, old)?;
    let targets = find_local_uses(&draft.pack, name_kind, map, old)?;
    let replace_name = |document_key: Option<(Kind, Name)>| {
        let paths = targets.get(&document_key).map_or(&[][..], Vec::as_slice);
        move |path: &[PathSegment], item: VisitItem| {
            let name = match item {
                VisitItem::Marker { map: target, marker }
                    if name_kind == LocalNameKind::Marker && **target.name() == *map && **marker == *old =>
                {
                    marker
                }
                VisitItem::LocalMarker(name) | VisitItem::Actor(Actor::Person(name))
                    if paths.iter().any(|target| target == path) =>
                {
                    name
                }
                _ => return false,
            };
            *name = new.into();
            true
        }
    };
    let mut pack = draft.pack.clone();
    edit_visit_items(&mut pack.manifest, replace_name(None))?;
    for name in draft.pack.list_names(Kind::Map) {
        edit_document::<tag::Map>(&mut pack, name, replace_name(Some((Kind::Map, name.clone()))))?;
    }
    for name in draft.pack.list_names(Kind::Script) {
        edit_document::<tag::Script>(&mut pack, name, replace_name(Some((Kind::Script, name.clone()))))?;
    }
    Ok(pack)
}

/// Finds each use of `old` in a script that runs on `map`. Fails if a use could also resolve on another map.
fn find_local_uses(pack: &Pack, name_kind: LocalNameKind, map: &str, old: &str) -> Result<RenameTargets, EditError> {
    let start = &pack.manifest.value.start;
    let mut entry_points = vec![(
        None,
        vec!["start".into(), "script".into()],
        &start.script,
        MapSet::from([start.place.0.name().clone()]),
    )];
    for (name, document) in pack.documents::<tag::Map>() {
        for (index, object) in document.value.things.iter().enumerate() {
            let path: Vec<PathSegment> = vec!["things".into(), index.into(), "script".into()];
            entry_points.extend(
                object
                    .script()
                    .map(|script| (Some((Kind::Map, name.clone())), path, script, MapSet::from([name.clone()]))),
            );
        }
    }
    // A script that nothing calls has no known map until it warps.
    for (name, document) in pack.documents::<tag::Script>() {
        entry_points.push((
            Some((Kind::Script, name.clone())),
            Vec::new(),
            &document.value,
            MapSet::from([Name::default()]),
        ));
    }
    let expected_name = match name_kind {
        LocalNameKind::Marker => LocalName::Marker(old.into()),
        LocalNameKind::Npc => LocalName::Actor(Actor::Person(old.into())),
    };
    let mut tracer = MapScopeTracer::new(pack);
    let mut uses: Vec<(_, Vec<PathSegment>, MapSet)> = Vec::new();
    for (document_key, root_path, script, maps) in entry_points {
        tracer.trace(script, maps, &mut |local_use| {
            if local_use.name == expected_name {
                uses.push(match local_use.called_script {
                    Some(name) => (Some((Kind::Script, name.clone())), local_use.path.to_vec(), local_use.maps.clone()),
                    None => (document_key.clone(), [&root_path[..], local_use.path].concat(), local_use.maps.clone()),
                });
            }
        });
    }
    let mut targets = RenameTargets::new();
    for (document_key, path, _) in uses.iter().filter(|(.., maps)| maps.contains(map)) {
        let same_uses =
            uses.iter().filter(|(other_key, other_path, _)| (other_key, other_path) == (document_key, path));
        let has_name =
            |other: &&Name| pack.get::<tag::Map>(other).is_some_and(|other| name_kind.is_defined_on(other, old));
        if let Some(other) = same_uses.flat_map(|(.., maps)| maps).find(has_name) {
            return Err(EditError(match document_key {
                Some((Kind::Script, script)) => format!("the script `{script}` names `{old}` on other maps too"),
                _ => format!("a script names `{old}` on either `{map}` or `{other}`"),
            }));
        }
        targets.entry(document_key.clone()).or_default().push(path.clone());
    }
    Ok(targets)
}
