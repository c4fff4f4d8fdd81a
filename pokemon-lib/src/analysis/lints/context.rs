//! The input of the lint checks: a compiled pack, an index of its scripts, and a record of which documents failed to
//! load.

use std::collections::HashSet;

use super::document_path::DocumentPath;
use crate::content::{
    Code, Content, Diagnostic, Document, DocumentKind, DocumentValue, Id, MapId, Name, Pack, each_kind,
    io::files,
    model::{Branch, Command, CommandClass, CreatureSpec, MapObject, OpponentSpec, Script, StateOp},
    tag,
};

/// The data that every lint check reads.
pub struct LintContext<'a> {
    pub pack: &'a Pack,
    pub content: &'a Content,
    /// The scripts that the game starts directly, without a `Call`.
    pub entry_scripts: Vec<EntryScript<'a>>,
    /// Every command in the pack, including nested ones.
    pub commands: Vec<(DocumentPath, &'a Command)>,
    /// The names that are quoted in a file with an error, or suggested as the correction of a misspelling. `None` if
    /// such a file's text is unavailable, so that any name may be referenced.
    possibly_referenced_names: Option<HashSet<String>>,
}

/// The script of a map object, or the manifest's start script.
pub struct EntryScript<'a> {
    pub path: DocumentPath,
    pub script: &'a Script,
    pub map: MapId,
    pub is_npc_script: bool,
}

impl<'a> LintContext<'a> {
    /// `diagnostics` are the results of the file and reference checks on `pack`.
    pub fn new(pack: &'a Pack, content: &'a Content, diagnostics: &[Diagnostic]) -> Self {
        let start = &content.manifest().start;
        let path = DocumentPath::MANIFEST.join("start").join("script");
        let start_script = EntryScript { path, script: &start.script, map: start.place.0.id(), is_npc_script: false };
        let mut context = Self {
            pack,
            content,
            entry_scripts: vec![start_script],
            commands: Vec::new(),
            possibly_referenced_names: None,
        };
        let object_scripts = context.iter_objects().filter_map(|(map, path, object)| {
            let script = object.script().filter(|script| !script.is_empty())?;
            Some(EntryScript {
                path: path.join("script"),
                script,
                map,
                is_npc_script: matches!(object, MapObject::Person(_)),
            })
        });
        context.entry_scripts.extend(object_scripts.collect::<Vec<_>>());
        let mut commands = Vec::new();
        for entry_script in &context.entry_scripts {
            collect_commands(entry_script.path.clone(), entry_script.script, &mut commands);
        }
        for (_, path, script) in context.iter_documents::<tag::Script>() {
            collect_commands(path, script, &mut commands);
        }
        Self { commands, possibly_referenced_names: collect_possibly_referenced_names(pack, diagnostics), ..context }
    }

    /// Iterates over the documents of kind `K` that loaded without an error.
    pub fn iter_documents<K: DocumentKind>(&self) -> impl Iterator<Item = (Id<K>, DocumentPath, &'a K::Value)> {
        let loaded_ids = self.content.ids::<K>().iter().filter(|&&id| self.is_loaded(id));
        loaded_ids.map(|&id| (id, DocumentPath::from_id(self.content, id), &self.content[id]))
    }

    /// Iterates over the objects of every loaded map.
    pub fn iter_objects(&self) -> impl Iterator<Item = (MapId, DocumentPath, &'a MapObject)> {
        self.iter_documents::<tag::Map>().flat_map(|(id, path, map)| {
            path.join("things").enumerate_elements(&map.things).map(move |(path, object)| (id, path, object))
        })
    }

    /// Iterates over every `CreatureSpec`: the starting party, gifts, scripted wild battles and trainers' teams.
    pub fn iter_creature_specs(&self) -> impl Iterator<Item = (DocumentPath, &'a CreatureSpec)> {
        let party =
            DocumentPath::MANIFEST.join("start").join("party").enumerate_elements(&self.content.manifest().start.party);
        let script_specs = self.commands.iter().filter_map(|(path, command)| match command.classify() {
            CommandClass::State(StateOp::GiveCreature(gift)) => Some((path.clone(), gift)),
            CommandClass::Branch(Branch::Battle(battle)) if let OpponentSpec::Wild(wild) = &battle.foe => {
                Some((path.join("foe"), wild))
            }
            _ => None,
        });
        let teams = self
            .iter_documents::<tag::Trainer>()
            .flat_map(|(_, path, trainer)| path.join("team").enumerate_elements(&trainer.team));
        party.chain(script_specs).chain(teams)
    }

    pub fn get_name<K: DocumentKind>(&self, id: Id<K>) -> Name {
        self.content.get_reference(id).name().clone()
    }

    /// Whether the document `id` exists and loaded without an error. Otherwise it is a placeholder, which checks must
    /// not report on.
    pub fn is_loaded<K: DocumentKind>(&self, id: Id<K>) -> bool {
        self.pack.documents::<K>().get(&self.get_name(id)).is_some_and(|document| document.error.is_none())
    }

    /// Whether an error that is already reported may hide a reference to `name`, so that it only appears to be unused.
    pub fn is_possibly_referenced(&self, name: &str) -> bool {
        self.possibly_referenced_names.as_ref().is_none_or(|names| names.contains(name))
    }
}

/// Returns the scripts nested directly in `command`, each with its path.
pub fn list_child_scripts<'a>(path: &DocumentPath, command: &'a Command) -> Vec<(DocumentPath, &'a Script)> {
    command.child_scripts().into_iter().map(|(segments, script)| (path.join_all(&segments), script)).collect()
}

/// Appends the commands of `script` to `commands`, including nested ones.
pub fn collect_commands<'a>(path: DocumentPath, script: &'a Script, commands: &mut Vec<(DocumentPath, &'a Command)>) {
    for (path, command) in path.enumerate_elements(script) {
        let child_scripts = list_child_scripts(&path, command);
        commands.push((path, command));
        for (path, script) in child_scripts {
            collect_commands(path, script, commands);
        }
    }
}

fn collect_possibly_referenced_names(pack: &Pack, diagnostics: &[Diagnostic]) -> Option<HashSet<String>> {
    fn collect_quoted_names<T: DocumentValue>(document: &Document<T>, names: &mut HashSet<String>) -> Option<()> {
        if let Some(error) = document.error.as_ref().filter(|_| T::EXTENSIONS == ["ron"]) {
            let text = files::decode_text(&document.source)
                .ok()
                .filter(|text| !text.is_empty() && error.code != Code::Limit)?;
            names.extend(text.split(['"', '“', '”']).map(str::to_owned));
        }
        Some(())
    }
    let suggestions = diagnostics.iter().filter_map(|diagnostic| diagnostic.suggestion.as_deref());
    let mut names = suggestions.map(str::to_owned).collect();
    collect_quoted_names(&pack.manifest, &mut names)?;
    each_kind!(K => pack.documents::<K>().values().try_for_each(|document| collect_quoted_names(document, &mut names))?);
    Some(names)
}
