//! Reports unreachable maps and map objects, unused encounter tables, and unobtainable species and items.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    analysis::{
        lints::{
            context::LintContext,
            document_path::{DiagnosticSink, DocumentPath},
        },
        proof::{MapObjectId, Reach},
    },
    content::{
        Code, Content, Diagnostic, DocumentKind, Id, ItemId, ItemRef, MapId, SpeciesId, get_id_or_none,
        model::{
            Branch, CommandClass, CreatureSpec, MapObject, OpponentSpec, Script, ScriptScreen, StateOp, TimeOfDay,
            Update, Variable,
        },
        tag,
    },
    rules::field::MapTile,
};

pub fn check(context: &LintContext, reachability: &Reach, sink: &mut DiagnosticSink) {
    let mut obtainable = ObtainableSet::default();
    let mut scripts = vec![&context.content.manifest().start.script];
    for (map, path, map_data) in context.iter_documents::<tag::Map>() {
        if !reachability.contains_map(map) {
            let message = format!("no player can get to the map `{}`", context.get_name(map));
            sink.add(path, Diagnostic::new(Code::UnreachableMap, message));
            continue;
        }
        for (index, object) in map_data.things.iter().enumerate() {
            if reachability.contains_object(MapObjectId { map, index }) {
                scripts.extend(object.script());
                if let MapObject::Item(pickup) = object {
                    obtainable.items.insert(pickup.item.id());
                }
            } else if let Some(diagnostic) = describe_unreachable_object(object) {
                sink.add(path.join("things").join(index).join("at"), diagnostic);
            }
        }
        let used_tables = find_used_encounter_tables(context.content, reachability, map);
        for (index, (path, table)) in path.join("encounters").enumerate_elements(&map_data.encounters).enumerate() {
            if used_tables.contains(&index) {
                obtainable
                    .species
                    .extend(table.creatures.iter().filter(|_| table.rate > 0).map(|wild| wild.species.id()));
            } else if table.terrain.as_ref().is_some_and(|terrain| terrain.id().is_none()) {
                // The unknown terrain is reported already.
                obtainable.species.extend(table.creatures.iter().map(|wild| wild.species.id()));
            } else {
                let diagnostic = Diagnostic::new(Code::Unused, "no wild tile that a player can reach uses this table");
                sink.add(
                    path,
                    diagnostic.with_help("the first table that fits the terrain and the time of day is used"),
                );
            }
        }
    }
    obtainable.add_from_scripts(context, scripts);
    obtainable.add_evolutions_and_eggs(context);
    report_unobtainable(context, sink, Code::UnobtainableSpecies, "no player can own the species", &obtainable.species);
    // An item that only trainers use is not reported.
    for (_, _, trainer) in context.iter_documents::<tag::Trainer>() {
        let held_items = trainer.team.iter().filter_map(|member| member.item.as_ref());
        obtainable.items.extend(trainer.items.iter().chain(held_items).map(|item| item.id()));
    }
    report_unobtainable(context, sink, Code::UnobtainableItem, "no player can get the item", &obtainable.items);
}

/// Returns the warning for an unreachable `object`, or `None` if it is not one that the player interacts with by facing
/// it.
fn describe_unreachable_object(object: &MapObject) -> Option<Diagnostic> {
    let noun = match object {
        MapObject::Person(npc) if npc.trainer.is_some() || !npc.script.is_empty() => format!("`{}`", npc.id),
        MapObject::Prop(prop) if !prop.script.is_empty() => "this prop".to_owned(),
        MapObject::Sign(_) => "this sign".to_owned(),
        MapObject::Item(_) => "this item".to_owned(),
        MapObject::Obstacle(_) => "this obstacle".to_owned(),
        _ => return None,
    };
    let when = if *object.condition() == Default::default() { "" } else { " while its `when` holds" };
    Some(Diagnostic::new(Code::OutOfReach, format!("no player can face {noun}{when}")))
}

fn get_times_of_day(content: &Content) -> &'static [TimeOfDay] {
    if content.manifest().day_and_night { &[TimeOfDay::Day, TimeOfDay::Night] } else { &[TimeOfDay::Day] }
}

/// Returns the indices of the encounter tables of `map` that start battles on at least one reachable tile.
fn find_used_encounter_tables(content: &Content, reachability: &Reach, map: MapId) -> HashSet<usize> {
    let tables = &content[map].encounters;
    let mut terrains = BTreeSet::new();
    for position in content[map].bounds().points().take_while(|_| !tables.is_empty()) {
        let wild = content
            .get_layout(map)
            .cells
            .get(position)
            .filter(|cell| cell.has_encounters && reachability.contains_tile(MapTile { map, position }));
        terrains.extend(wild.map(|cell| cell.terrain));
    }
    let terrain_times =
        terrains.into_iter().flat_map(|terrain| get_times_of_day(content).iter().map(move |&time| (terrain, time)));
    terrain_times
        .filter_map(|(terrain, time)| tables.iter().position(|table| table.applies_to(terrain, time)))
        .collect()
}

fn report_unobtainable<K: DocumentKind>(
    context: &LintContext,
    sink: &mut DiagnosticSink,
    code: Code,
    message_prefix: &str,
    obtainable: &HashSet<Id<K>>,
) {
    for id in
        context.content.ids::<K>().iter().copied().filter(|&id| !obtainable.contains(&id) && context.is_loaded(id))
    {
        let name = context.get_name(id);
        if !context.is_possibly_referenced(&name) {
            sink.add(
                DocumentPath::from_id(context.content, id),
                Diagnostic::new(code, format!("{message_prefix} `{name}`")),
            );
        }
    }
}

/// The species and items that a player may be able to obtain.
#[derive(Default)]
struct ObtainableSet {
    species: HashSet<SpeciesId>,
    items: HashSet<ItemId>,
    can_breed: bool,
}

impl ObtainableSet {
    /// Adds the starting party, and everything that any branch of `scripts` or of the scripts that they call can give.
    fn add_from_scripts<'a>(&mut self, context: &LintContext<'a>, mut scripts: Vec<&'a Script>) {
        let content = context.content;
        let mut called_scripts = HashSet::new();
        let mut specs: Vec<&CreatureSpec> = content.manifest().start.party.iter().collect();
        while let Some(script) = scripts.pop() {
            for command in script.list_all_commands() {
                match command.classify() {
                    CommandClass::Branch(Branch::Call(script)) if called_scripts.insert(script.id()) => {
                        scripts.push(&content[script]);
                    }
                    CommandClass::Branch(Branch::Battle(battle)) if let OpponentSpec::Wild(wild) = &battle.foe => {
                        specs.push(wild);
                    }
                    CommandClass::State(StateOp::Update(Variable::Item(item), Update::Add(1..) | Update::Set(1..))) => {
                        self.items.insert(item.id());
                    }
                    CommandClass::State(StateOp::GiveCreature(gift)) => specs.push(gift),
                    CommandClass::Screen(ScriptScreen::Shop(stock)) => self.items.extend(stock.iter().map(ItemRef::id)),
                    CommandClass::Screen(ScriptScreen::Nursery) => self.can_breed = true,
                    _ => {}
                }
            }
        }
        self.items.extend(specs.iter().map(|spec| get_id_or_none(&spec.item)));
        self.species.extend(specs.iter().map(|spec| get_id_or_none(&spec.species)));
        if specs.iter().any(|spec| spec.species.is_none()) {
            self.species.extend(content.ids::<tag::Species>());
        }
    }

    /// Adds the species for which `is_possibly_referenced` holds, then every species that evolves or hatches from one
    /// in the set.
    fn add_evolutions_and_eggs(&mut self, context: &LintContext) {
        let content = context.content;
        let all_species = content.ids::<tag::Species>().iter().copied();
        let evolutions = all_species
            .clone()
            .flat_map(|from| content[from].evolutions.iter().map(move |evolution| (evolution.into.id(), from)));
        let pre_evolutions: HashMap<SpeciesId, SpeciesId> = evolutions.rev().collect();
        self.species.extend(all_species.filter(|&id| context.is_possibly_referenced(&context.get_name(id))));
        let mut pending: Vec<SpeciesId> = self.species.iter().copied().collect();
        while let Some(id) = pending.pop() {
            let has_item =
                |item: &ItemRef| self.items.contains(&item.id()) || context.is_possibly_referenced(item.name());
            let evolutions =
                content[id].evolutions.iter().filter(|evolution| evolution.item.as_ref().is_none_or(has_item));
            let evolutions = evolutions
                .filter(|evolution| evolution.time.is_none_or(|time| get_times_of_day(content).contains(&time)));
            let egg = pre_evolutions.get(&id).filter(|_| self.can_breed && content[id].egg_group.is_some());
            let related_species: Vec<SpeciesId> =
                evolutions.map(|evolution| evolution.into.id()).chain(egg.copied()).collect();
            pending.extend(related_species.into_iter().filter(|&related_species| self.species.insert(related_species)));
        }
    }
}
