//! Reports cycles of evolutions and of script calls.

use std::collections::BTreeMap;

use crate::{
    analysis::lints::{
        context::{LintContext, collect_commands},
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{Code, Diagnostic, DocumentKind, Id, model::Command, tag},
};

/// A longer cycle is truncated to its first names.
const MAX_LISTED_NAMES: usize = 8;

/// For each document, its references to documents of the same kind, each with its path.
type ReferenceGraph<K> = BTreeMap<Id<K>, Vec<(DocumentPath, Id<K>)>>;

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let evolutions = context.iter_documents::<tag::Species>().map(|(id, path, species)| {
        (
            id,
            path.join("evolutions")
                .enumerate_elements(&species.evolutions)
                .map(|(path, evolution)| (path.join("into"), evolution.into.id()))
                .collect(),
        )
    });
    for (path, cycle) in find_cycles(context, &evolutions.collect()) {
        sink.add(path, Diagnostic::new(Code::EvolutionCycle, format!("evolutions form a cycle: {cycle}")));
    }
    let calls = context.iter_documents::<tag::Script>().map(|(id, path, script)| {
        let mut commands = Vec::new();
        collect_commands(path, script, &mut commands);
        let get_call_edge = |(path, command): (DocumentPath, &Command)| match command {
            Command::Call(script) => Some((path.join(0), script.id())),
            _ => None,
        };
        (id, commands.into_iter().filter_map(get_call_edge).collect())
    });
    for (path, cycle) in find_cycles(context, &calls.collect()) {
        let diagnostic = Diagnostic::new(Code::CallCycle, format!("calls form a cycle: {cycle}"));
        sink.add(path, diagnostic.with_help("scripts cannot loop: the game skips a call to one that is running"));
    }
}

/// Returns the path of each reference that closes a cycle, with a description of the cycle. The depth-first search uses
/// an explicit stack, because a chain may have tens of thousands of nodes.
fn find_cycles<K: DocumentKind>(context: &LintContext, graph: &ReferenceGraph<K>) -> Vec<(DocumentPath, String)> {
    // A node's index in `stack` while it is being visited, and `None` afterwards.
    let mut stack_indices = BTreeMap::<Id<K>, Option<usize>>::new();
    let mut cycles = Vec::new();
    for (&root, edges) in graph {
        let mut stack = Vec::from_iter((!stack_indices.contains_key(&root)).then(|| (root, edges.iter())));
        stack_indices.entry(root).or_insert(Some(0));
        while let Some((from, edges)) = stack.last_mut() {
            let Some((path, to)) = edges.next() else {
                stack_indices.insert(*from, None);
                stack.pop();
                continue;
            };
            match (stack_indices.get(to), graph.get(to)) {
                (Some(&Some(stack_index)), _) => {
                    let mut names: Vec<_> = stack[stack_index..]
                        .iter()
                        .take(MAX_LISTED_NAMES)
                        .map(|(id, _)| context.get_name(*id))
                        .collect();
                    names.extend((stack.len() - stack_index > MAX_LISTED_NAMES).then(|| "...".into()));
                    cycles.push((path.clone(), format!("{} -> {}", names.join(" -> "), names[0])));
                }
                (None, Some(edges)) => {
                    stack_indices.insert(*to, Some(stack.len()));
                    stack.push((*to, edges.iter()));
                }
                _ => {}
            }
        }
    }
    cycles
}
