//! The flags of a pack. They are not declared, so they are collected from scripts and conditions.

use std::collections::BTreeSet;

use crate::content::{
    Content, Name, Namespace, Pack,
    model::{Branch, CommandClass, Condition, Manifest, Map, Script, StateOp, Variable},
    tag,
};

impl Pack {
    /// Every flag that is set, cleared or read.
    pub fn list_flags(&self) -> BTreeSet<Name> {
        let scripts = self.documents::<tag::Script>().values().map(|script| &*script.value);
        collect_flags(
            &self.manifest.value,
            scripts.collect(),
            self.documents::<tag::Map>().values().map(|map| &*map.value),
        )
    }

    /// The ids that are in use in `namespace`.
    pub fn list_ids(&self, namespace: Namespace) -> BTreeSet<Name> {
        match namespace.kind() {
            Some(kind) => self.list_names(kind).into_iter().cloned().collect(),
            None if namespace == Namespace::Flag => self.list_flags(),
            None => self.manifest.value.counters.keys().cloned().collect(),
        }
    }
}

impl Content {
    /// Every flag that is set, cleared or read.
    pub fn list_flags(&self) -> BTreeSet<Name> {
        let scripts = self.ids::<tag::Script>().iter().map(|&id| &self[id]);
        collect_flags(self.manifest(), scripts.collect(), self.ids::<tag::Map>().iter().map(|&id| &self[id]))
    }
}

fn collect_flags<'a>(
    manifest: &'a Manifest,
    mut scripts: Vec<&'a Script>,
    maps: impl Iterator<Item = &'a Map>,
) -> BTreeSet<Name> {
    scripts.push(&manifest.start.script);
    let mut conditions: Vec<&Condition> = manifest.objectives.iter().map(|objective| &objective.when).collect();
    conditions.extend(manifest.badges.iter().map(|badge| &badge.when).chain(&manifest.fast_travel));
    for object in maps.flat_map(|map| &map.things) {
        scripts.extend(object.script());
        conditions.push(object.condition());
    }
    let mut flags = BTreeSet::new();
    for command in scripts.into_iter().flat_map(Script::list_all_commands) {
        match command.classify() {
            CommandClass::State(StateOp::Update(Variable::Flag(flag), _)) => {
                flags.insert(flag.clone());
            }
            CommandClass::Branch(Branch::If(branch)) => conditions.push(&branch.when),
            _ => {}
        }
    }
    for condition in conditions.into_iter().flat_map(Condition::list_leaves) {
        if let Condition::Flag(flag) = condition {
            flags.insert(flag.clone());
        }
    }
    flags
}
