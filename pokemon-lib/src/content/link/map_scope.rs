//! Finds the maps that each NPC and marker in a script can refer to.
//!
//! A script names NPCs and markers on the player's current map, which calls and warps change as it runs.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::{BTreeSet, HashMap};

use super::visitor::{VisitItem, Visitor};
use crate::content::{
    Name, Pack,
    model::{Actor, Branch, Command, CommandClass, Movement, Script},
    syntax::PathSegment,
    tag,
};

/// Calls can chain and multiply without bound. Past either limit, the current map is unknown.
const MAX_DEPTH: usize = 200;
const MAX_CALLS: usize = 200_000;

/// The ids of the maps that the player may be on at a point of a script. It is empty where the script has stopped.
pub type MapSet = BTreeSet<Name>;

/// A name that is looked up on the player's current map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LocalName {
    Actor(Actor),
    Marker(Name),
}

/// One occurrence of a [`LocalName`].
pub struct LocalUse<'a> {
    /// The id of the document in `scripts/` that holds it. `None` for the script that the trace started from.
    pub called_script: Option<&'a Name>,
    /// Its path from the root of that script.
    pub path: &'a [PathSegment],
    pub name: LocalName,
    /// The maps that the player may be on. The empty id stands for an unknown map.
    pub maps: &'a MapSet,
}

/// Follows scripts through branches, calls and warps. A call is followed once for each set of maps.
pub struct MapScopeTracer<'a> {
    pack: &'a Pack,
    /// The maps on which each call that has been followed can end.
    exits: HashMap<(Name, MapSet), MapSet>,
    depth: usize,
}

impl<'a> MapScopeTracer<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        Self { pack, exits: HashMap::new(), depth: 0 }
    }

    /// Passes to `report` each local name that is reached when `script` starts on one of `maps`.
    pub fn trace(&mut self, script: &Script, maps: MapSet, report: &mut dyn FnMut(LocalUse)) {
        self.trace_script(script, None, &mut Vec::new(), maps, report);
    }

    fn trace_script(
        &mut self,
        script: &Script,
        called_script: Option<&Name>,
        path: &mut Vec<PathSegment>,
        mut maps: MapSet,
        report: &mut dyn FnMut(LocalUse),
    ) -> MapSet {
        self.depth += 1;
        for (index, command) in script.iter().enumerate() {
            path.push(index.into());
            match command.classify() {
                CommandClass::Branch(Branch::Stop) => maps.clear(),
                CommandClass::Branch(Branch::Call(script)) => maps = self.trace_call(script.name(), maps, report),
                CommandClass::Branch(branch @ (Branch::Ask(..) | Branch::If(_) | Branch::Battle(_))) => {
                    // After running away from a battle, neither of its scripts runs.
                    let mut exit_maps = if matches!(branch, Branch::Battle(_)) { maps.clone() } else { MapSet::new() };
                    for (child_path, child) in command.child_scripts() {
                        let mut child_path = [&path[..], &child_path].concat();
                        exit_maps.extend(self.trace_script(
                            child,
                            called_script,
                            &mut child_path,
                            maps.clone(),
                            report,
                        ));
                    }
                    maps = exit_maps;
                }
                CommandClass::Movement(Movement::Warp(destination)) => {
                    maps = MapSet::from([destination.0.name().clone()]);
                }
                CommandClass::Speech(..) => {}
                CommandClass::Movement(_)
                | CommandClass::Presentation(_)
                | CommandClass::State(_)
                | CommandClass::Screen(_) => {
                    for (name_path, name) in list_local_names(command) {
                        report(LocalUse { called_script, path: &[&path[..], &name_path].concat(), name, maps: &maps });
                    }
                }
            }
            path.pop();
            if maps.is_empty() {
                break;
            }
        }
        self.depth -= 1;
        maps
    }

    fn trace_call(&mut self, name: &Name, maps: MapSet, report: &mut dyn FnMut(LocalUse)) -> MapSet {
        let key = (name.clone(), maps);
        let unknown_map = MapSet::from([Name::default()]);
        if let Some(exit_maps) = self.exits.get(&key) {
            return exit_maps.clone();
        }
        let is_within_limits = self.depth <= MAX_DEPTH && self.exits.len() <= MAX_CALLS;
        let document = self.pack.documents::<tag::Script>().get(name);
        let Some(document) = document.filter(|document| document.error.is_none() && is_within_limits) else {
            return unknown_map;
        };
        // A recursive call finds this entry.
        self.exits.insert(key.clone(), unknown_map);
        let exit_maps = self.trace_script(&document.value, Some(name), &mut Vec::new(), key.1.clone(), report);
        self.exits.insert(key, exit_maps.clone());
        exit_maps
    }
}

fn list_local_names(command: &Command) -> Vec<(Vec<PathSegment>, LocalName)> {
    let mut names = Vec::new();
    Visitor::run(&mut command.clone(), "", |path, item| {
        if let VisitItem::Actor(actor) = item {
            names.push((path.to_vec(), LocalName::Actor(actor.clone())));
        } else if let VisitItem::LocalMarker(marker) = item {
            names.push((path.to_vec(), LocalName::Marker(marker.clone())));
        }
    });
    names
}
