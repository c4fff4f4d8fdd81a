//! Reports reused ids and invalid aliases, which would change the meaning of old saves.

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{Code, Diagnostic, Name, Namespace},
};

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let manifest = context.content.manifest();
    let has_former_ids =
        |namespace: &Namespace| manifest.aliases.contains_key(namespace) || manifest.retired.contains_key(namespace);
    for namespace in Namespace::SAVED.into_iter().filter(has_former_ids) {
        let current_ids = context.pack.list_ids(namespace);
        let get_path = |field: &'static str| DocumentPath::MANIFEST.join(field).join_key(format_args!("{namespace:?}"));
        let aliases = || manifest.aliases.get(&namespace).into_iter().flatten();
        let renamed = aliases().map(|(old, _)| (get_path("aliases").join_key(old), old));
        let retired =
            get_path("retired").enumerate_elements(manifest.retired.get(&namespace).map_or(&[], Vec::as_slice));
        for (path, name) in renamed.chain(retired).filter(|(_, name)| current_ids.contains(*name)) {
            let cause = manifest.describe_former_use(namespace, name).unwrap_or_default();
            let diagnostic = Diagnostic::new(Code::ReusedId, format!("the id `{name}` is used again, but {cause}"));
            sink.add(
                path,
                diagnostic.with_help("choose another id or, if no player's save holds it, delete this entry"),
            );
        }
        // The targets of documents' aliases are checked with the other references.
        let is_known = |name: &Name| {
            current_ids.contains(name)
                || manifest.describe_former_use(namespace, name).is_some()
                || context.is_possibly_referenced(name)
        };
        for (old, new) in aliases().filter(|(_, new)| namespace.kind().is_none() && !is_known(new)) {
            let diagnostic = Diagnostic::new(Code::UnknownId, format!("there is no {} `{new}`", namespace.noun()));
            sink.add(
                get_path("aliases").join_key(old),
                diagnostic.with_suggestion(new, current_ids.iter().map(|id| &**id)),
            );
        }
    }
}
