//! Renaming flags and counters.

use super::{
    aliases::{check_not_reused, record_alias, release_former_id},
    draft::{Draft, EditError},
    references::{self, check_no_unreadable_references, edit_document, edit_visit_items},
};
use crate::{
    content::{
        DocumentKind, DocumentValue, Namespace, diagnostic::describe_unknown_id, each_kind, link::visitor::VisitItem,
        normalize_name, syntax::PathSegment,
    },
    rules::script::runner::BUILT_IN_PLACEHOLDERS,
};

/// Renames a document, a flag or a counter. Every reference follows, and an alias keeps old saves valid.
pub fn rename_id(draft: &mut Draft, namespace: Namespace, old: &str, new: &str) -> Result<(), EditError> {
    let (old, new) = (normalize_name(old), normalize_name(new));
    match namespace.kind() {
        Some(kind) => references::rename_document(draft, kind, &old, &new),
        None => rename_variable(draft, namespace, &old, &new),
    }
}

fn rename_variable(draft: &mut Draft, namespace: Namespace, old: &str, new: &str) -> Result<(), EditError> {
    check_no_unreadable_references(draft, old)?;
    check_names(draft, namespace, old, new)?;
    let mut pack = draft.pack.clone();
    release_former_id(&mut pack, namespace, old, new);
    check_not_reused(&pack, namespace, new)?;
    let [old_placeholder, new_placeholder] = [old, new].map(|name| format!("{{{name}}}"));
    let replace_name = |_: &[PathSegment], item: VisitItem| match (namespace, item) {
        (Namespace::Flag, VisitItem::Flag(name)) | (Namespace::Counter, VisitItem::Counter(name)) if **name == *old => {
            *name = new.into();
            true
        }
        // A built-in placeholder takes precedence over a counter of the same name.
        (Namespace::Counter, VisitItem::Dialogue(text))
            if text.contains(&old_placeholder) && !BUILT_IN_PLACEHOLDERS.contains(&old) =>
        {
            *text = text.replace(&old_placeholder, &new_placeholder);
            true
        }
        _ => false,
    };
    edit_visit_items(&mut pack.manifest, replace_name)?;
    each_kind!(K => if <K as DocumentKind>::Value::EXTENSIONS == ["ron"] {
        for name in draft.pack.documents::<K>().keys() {
            edit_document::<K>(&mut pack, name, replace_name)?;
        }
    });
    if namespace == Namespace::Counter
        && let Some(manifest) = pack.manifest.value_mut()
        && let Some(maximum) = manifest.counters.remove(old)
    {
        manifest.counters.insert(new.into(), maximum);
    }
    record_alias(&mut pack, namespace, old, new);
    draft.pack = pack;
    Ok(())
}

fn check_names(draft: &Draft, namespace: Namespace, old: &str, new: &str) -> Result<(), EditError> {
    let names = draft.pack.list_ids(namespace);
    let noun = namespace.noun();
    if !names.contains(old) {
        Err(EditError(describe_unknown_id(noun, old, names.iter().map(|name| &**name))))
    } else if names.contains(new) {
        Err(EditError(format!("the {noun} `{new}` already exists")))
    } else if new.trim().is_empty() || new.contains(['{', '}']) {
        Err(EditError(format!("`{new}` cannot be the name of a {noun}: it is blank or contains a brace")))
    } else if namespace == Namespace::Counter && BUILT_IN_PLACEHOLDERS.contains(&new) {
        Err(EditError(format!("`{new}` cannot be the name of a counter: `{{{new}}}` is a built-in placeholder")))
    } else {
        Ok(())
    }
}
