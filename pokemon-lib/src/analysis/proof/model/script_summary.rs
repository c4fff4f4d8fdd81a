//! Properties of a pack's scripts that must be collected before the graph is built.

use std::collections::BTreeSet;

use crate::content::{
    Content, ItemId, MapId, ScriptId, SpeciesId,
    model::{Branch, CommandClass, Condition, MapObject, Script, ScriptScreen, StateOp, Update, Variable},
};

#[derive(Default)]
pub(crate) struct ScriptSummary {
    pub has_ending: bool,
    /// The species that some condition tests for.
    tested_species: BTreeSet<SpeciesId>,
    /// The items that some script takes.
    taken_items: BTreeSet<ItemId>,
}

impl ScriptSummary {
    pub fn new(content: &Content) -> Self {
        let mut summary = Self::default();
        let manifest = content.manifest();
        summary.scan_script(&manifest.start.script);
        if let Some(condition) = &manifest.fast_travel {
            summary.scan_condition(condition);
        }
        let scripts: &[ScriptId] = content.ids();
        for &script in scripts {
            summary.scan_script(&content[script]);
        }
        for object in content.ids().iter().flat_map(|&map: &MapId| &content[map].things) {
            summary.scan_condition(object.condition());
            match object {
                MapObject::Person(npc) => summary.scan_script(&npc.script),
                MapObject::Prop(placed) => summary.scan_script(&placed.script),
                MapObject::Trigger(trigger) => summary.scan_script(&trigger.script),
                MapObject::Sign(_) | MapObject::Item(_) | MapObject::Obstacle(_) | MapObject::Warp(_) => {}
            }
        }
        summary
    }

    /// Returns those of `species` and its evolutions that some condition tests for.
    pub fn find_tested_forms(&self, content: &Content, species: SpeciesId) -> Vec<SpeciesId> {
        let evolutions = |&form: &SpeciesId| content[form].evolutions.iter().map(|evolution| evolution.into.id());
        pathfinding::prelude::bfs_reach(species, evolutions).filter(|form| self.tested_species.contains(form)).collect()
    }

    /// Whether `item` can never leave the bag.
    pub fn is_item_permanent(&self, content: &Content, item: ItemId) -> bool {
        !content[item].is_disposable() && content[item].effects.is_empty() && !self.taken_items.contains(&item)
    }

    pub fn has_species_tests(&self) -> bool {
        !self.tested_species.is_empty()
    }

    fn scan_script(&mut self, script: &Script) {
        for command in script.list_all_commands() {
            match command.classify() {
                CommandClass::Screen(ScriptScreen::Ending) => self.has_ending = true,
                CommandClass::State(StateOp::Update(Variable::Item(item), Update::Add(..0) | Update::Set(_))) => {
                    self.taken_items.insert(item.id());
                }
                CommandClass::Branch(Branch::If(branch)) => self.scan_condition(&branch.when),
                _ => {}
            }
        }
    }

    fn scan_condition(&mut self, condition: &Condition) {
        for leaf in condition.list_leaves() {
            if let Condition::Caught(species) | Condition::InParty(species) = leaf {
                self.tested_species.insert(species.id());
            }
        }
    }
}
