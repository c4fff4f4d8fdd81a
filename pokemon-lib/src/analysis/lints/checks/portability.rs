//! Ids that are not valid file or directory names on every platform.

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{Code, Diagnostic, each_kind, io::file_names::find_windows_conflict},
};

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    // Compiling replaces an id with forbidden characters, which is already an error.
    if let Some(conflict) = find_windows_conflict(&context.content.manifest().id) {
        let diagnostic = Diagnostic::new(Code::NonPortableName, conflict);
        sink.add(
            DocumentPath::MANIFEST.join("id"),
            diagnostic.with_help("the id names the save directory; choose another"),
        );
    }
    each_kind!(K => for (id, path, _) in context.iter_documents::<K>() {
        let document = context.pack.documents::<K>().get(&context.get_name(id));
        if let Some(conflict) = document.and_then(|document| find_windows_conflict(&document.path)) {
            let diagnostic = Diagnostic::new(Code::NonPortableName, conflict);
            sink.add(path, diagnostic.with_help("change the id with `pokemon-tool rename`"));
        }
    });
}
