//! Reports NPCs and markers that a script names, but that are not on the map where it runs.

use std::collections::{BTreeSet, HashMap};

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{
        Code, Diagnostic, Name,
        diagnostic::NameSuggester,
        link::map_scope::{LocalName, LocalUse, MapScopeTracer, MapSet},
        model::{Actor, MapObject},
        tag,
    },
};

const NPC_NOUN: &str = "person";
const MARKER_NOUN: &str = "marker";

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let mut names_by_map: HashMap<(Name, &str), BTreeSet<&Name>> = HashMap::new();
    for (id, _, map) in context.iter_documents::<tag::Map>() {
        let npc_ids =
            map.things.iter().filter(|object| matches!(object, MapObject::Person(_))).filter_map(MapObject::id);
        names_by_map.insert((context.get_name(id), NPC_NOUN), npc_ids.collect());
        names_by_map.insert((context.get_name(id), MARKER_NOUN), map.markers.keys().collect());
    }
    let mut speller = NameSuggester::default();
    let mut tracer = MapScopeTracer::new(context.pack);
    for entry_script in &context.entry_scripts {
        let mut check_use = |LocalUse { called_script, path, name, maps }: LocalUse| {
            let script_id = called_script.and_then(|name| context.content.find_id::<tag::Script>(name));
            let document_path = script_id
                .map_or(entry_script.path.clone(), |id| DocumentPath::from_id(context.content, id))
                .join_all(path);
            let (document_path, noun, name) = match name {
                LocalName::Marker(name) => (document_path, MARKER_NOUN, name),
                LocalName::Actor(Actor::Person(id)) => (document_path.join(0), NPC_NOUN, id),
                // A called script may be shared by NPCs and props.
                LocalName::Actor(Actor::This) if !entry_script.is_npc_script && called_script.is_none() => {
                    let diagnostic = Diagnostic::new(
                        Code::Mismatch,
                        "`This` is undefined, because this script does not belong to a person",
                    );
                    return sink.add(document_path, diagnostic.with_help("name someone, as in `Person(\"guard\")`"));
                }
                LocalName::Actor(Actor::This | Actor::Player) => return,
            };
            // Branches may be correlated, so one map that has the name is enough. An unknown map may have any name.
            let known_names: Option<Vec<_>> = maps.iter().map(|map| names_by_map.get(&(map.clone(), noun))).collect();
            if let Some(known_names) =
                known_names.filter(|name_sets| !name_sets.iter().any(|names| names.contains(&name)))
            {
                let map_list = Vec::from_iter(maps.iter().cloned()).join("` or `");
                let message = format!("this runs on the map `{map_list}`, which has no {noun} `{name}`");
                let diagnostic = Diagnostic::new(Code::UnknownId, message);
                sink.add(
                    document_path,
                    speller.add_suggestion(diagnostic, &name, known_names.into_iter().flatten().copied()),
                );
            }
        };
        tracer.trace(entry_script.script, MapSet::from([context.get_name(entry_script.map)]), &mut check_use);
    }
}
