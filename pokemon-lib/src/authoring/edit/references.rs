//! Renames, duplicates and deletes documents, together with their implied assets and the references to them.

use std::{collections::BTreeSet, sync::Arc};

pub use super::uses::{DocumentUse, find_uses, find_uses_since};
use super::{
    aliases::{check_not_reused, record_alias, release_former_id},
    draft::{Draft, EditError, get_art_source_paths},
    uses::find_uses_of_each,
};
use crate::content::{
    Document, DocumentKind, DocumentValue, Kind, Pack, Tag,
    diagnostic::describe_unknown_id,
    each_kind,
    io::file_names::find_windows_conflict,
    link::visitor::{VisitItem, Visitor},
    normalize_name,
    syntax::PathSegment,
    tag,
};

/// Returns an error if `id` is in use or is not a valid file name on every platform.
pub fn check_new_id(pack: &Pack, kind: Kind, id: &str) -> Result<(), EditError> {
    let is_valid_component = |component: &str| {
        let is_allowed = |character: char| character.is_alphanumeric() || "_-".contains(character);
        !component.is_empty() && component.chars().all(is_allowed)
    };
    if id.len() > 100 || !id.split('/').all(is_valid_component) {
        return Err(EditError(format!("`{id}` cannot be an id: use up to 100 letters, digits, `_` and `-`")));
    }
    if let Some(conflict) = find_windows_conflict(id) {
        return Err(EditError(format!("`{id}` cannot be an id: {conflict}")));
    }
    let lowercase_id = id.to_lowercase();
    match pack.list_names(kind).into_iter().find(|name| name.to_lowercase() == lowercase_id) {
        Some(existing_id) => Err(EditError(format!("the {} `{existing_id}` is already there", kind.noun()))),
        None => check_not_reused(pack, kind.into(), id),
    }
}

/// The images and sounds that the document `name` would imply if its id were `owner_id`. They may not exist.
pub fn list_implied_assets(pack: &Pack, kind: Kind, name: &str, owner_id: &str) -> Vec<(Kind, String)> {
    let mut assets = Vec::new();
    each_kind!(K => if kind == K::KIND && <K as DocumentKind>::Value::EXTENSIONS == ["ron"]
        && let Some(value) = pack.get::<K>(name)
    {
        Visitor::run(&mut value.clone(), owner_id, |_, item| {
            if let VisitItem::Implied { kind, name, .. } = item {
                assets.push((kind, name.to_owned()));
            }
        });
    });
    assets
}

/// Renames a document and its implied assets from `old` to `new`. Updates every reference, and records an alias so that
/// old saves load.
pub fn rename_document(draft: &mut Draft, kind: Kind, old: &str, new: &str) -> Result<(), EditError> {
    check_no_unreadable_references(draft, old)?;
    let mut edited = draft.clone();
    release_former_id(&mut edited.pack, kind.into(), old, new);
    let id_changes = plan_id_changes(&edited.pack, kind, old, new)?;
    let targets: Vec<_> = id_changes.iter().map(|(kind, old, _)| (*kind, old.as_str())).collect();
    let (owners, references): (Vec<_>, Vec<_>) = find_uses_of_each(&draft.pack, &Pack::default(), &targets)
        .into_iter()
        .partition(|(_, usage)| usage.path.is_empty());
    if let Some((_, owner)) = owners.iter().find(|(index, _)| *index == 0) {
        return Err(EditError(format!("`{old}` belongs to {} by its name; rename that instead", owner.file)));
    }
    for file in BTreeSet::from_iter(references.into_iter().map(|(_, usage)| usage.file)) {
        match Pack::identify_path(&file) {
            None => redirect_references(&mut edited.pack.manifest, &id_changes)?,
            Some((owner_kind, owner)) => each_kind!(K => if owner_kind == K::KIND {
                let document = edited.pack.documents_mut::<K>().get_mut(&*normalize_name(owner));
                document.map_or(Ok(()), |it| redirect_references(it, &id_changes))?;
            }),
        }
    }
    copy_documents(&mut edited, &id_changes);
    for (kind, old, _) in &id_changes {
        remove_document(&mut edited, *kind, old);
    }
    record_alias(&mut edited.pack, kind.into(), old, new);
    *draft = edited;
    Ok(())
}

/// Returns an error if the manifest is unreadable, or if an unreadable file contains `name`, because a rename could not
/// update that file.
pub(crate) fn check_no_unreadable_references(draft: &Draft, name: &str) -> Result<(), EditError> {
    let mentions_name =
        |path: &Arc<str>| String::from_utf8_lossy(&draft.get_file(path).unwrap_or_default()).contains(name);
    match draft
        .list_unreadable_paths()
        .into_iter()
        .find(|path| *path == draft.pack.manifest.path || mentions_name(path))
    {
        Some(path) => Err(EditError(format!(
            "{path} cannot be read, so its references to `{name}` cannot be updated; fix it first"
        ))),
        None => Ok(()),
    }
}

/// Copies the document `name` to the id `new`, with its comments and implied assets.
pub fn duplicate_document(draft: &mut Draft, kind: Kind, name: &str, new: &str) -> Result<(), EditError> {
    copy_documents(draft, &plan_id_changes(&draft.pack, kind, name, new)?);
    // The neighbouring maps stay connected to the original.
    if kind == Kind::Map
        && let Some(map) = draft.pack.get_mut::<tag::Map>(new)
    {
        map.connections.clear();
    }
    Ok(())
}

/// Removes a document, and those of its implied assets that nothing else uses. References to it remain, so that
/// validation reports them.
pub fn delete_document(draft: &mut Draft, kind: Kind, name: &str) {
    let assets = list_implied_assets(&draft.pack, kind, name, name);
    remove_document(draft, kind, name);
    let assets: Vec<_> = assets.iter().map(|(kind, name)| (*kind, name.as_str())).collect();
    let used_indices: BTreeSet<_> =
        find_uses_of_each(&draft.pack, &Pack::default(), &assets).into_iter().map(|(index, _)| index).collect();
    for (index, &(kind, name)) in assets.iter().enumerate() {
        if !used_indices.contains(&index) {
            remove_document(draft, kind, name);
        }
    }
}

/// A document's kind, old id and new id.
type IdChange = (Kind, String, String);

/// The id changes for a document and then its implied assets. Fails if any new id is unavailable.
fn plan_id_changes(pack: &Pack, kind: Kind, old: &str, new: &str) -> Result<Vec<IdChange>, EditError> {
    if !pack.contains(kind, old) {
        let known_ids = pack.list_names(kind).into_iter().map(|name| &**name);
        return Err(EditError(describe_unknown_id(kind.noun(), old, known_ids)));
    }
    let [old_assets, new_assets] = [old, new].map(|name| list_implied_assets(pack, kind, old, name));
    let asset_changes = old_assets.into_iter().zip(new_assets).map(|((kind, old), (_, new))| (kind, old, new));
    let mut id_changes = vec![(kind, old.to_owned(), new.to_owned())];
    id_changes.extend(asset_changes.filter(|(kind, old, _)| pack.contains(*kind, old)));
    id_changes.iter().try_for_each(|(kind, _, new)| check_new_id(pack, *kind, new))?;
    Ok(id_changes)
}

fn copy_documents(draft: &mut Draft, id_changes: &[IdChange]) {
    for (kind, old, new) in id_changes {
        let Some(path) = draft.get_document_path(*kind, old) else { continue };
        let extension = path.rsplit('.').next().unwrap_or_default();
        draft.set_file(&format!("{}/{new}.{extension}", kind.directory()), draft.get_file(&path));
        for (from, to) in
            get_art_source_paths(old).iter().zip(get_art_source_paths(new)).filter(|_| *kind == Kind::Image)
        {
            if let Some(source) = draft.get_file(from) {
                draft.set_file(&to, Some(source));
            }
        }
    }
}

fn remove_document(draft: &mut Draft, kind: Kind, name: &str) {
    let sources = get_art_source_paths(name).into_iter().filter(|_| kind == Kind::Image);
    for path in sources.chain(draft.get_document_path(kind, name).map(|path| path.to_string())) {
        draft.set_file(&path, None);
    }
}

fn redirect_references<T: DocumentValue>(document: &mut Document<T>, id_changes: &[IdChange]) -> Result<(), EditError> {
    edit_visit_items(document, |_, item| match item {
        VisitItem::Reference { kind, name, .. }
            if let Some((.., new)) =
                id_changes.iter().find(|(changed_kind, old, _)| (*changed_kind, old.as_str()) == (kind, &**name)) =>
        {
            *name = new.as_str().into();
            true
        }
        _ => false,
    })
}

/// Calls [`edit_visit_items`] on the document of kind `K` with the id `name`, if there is one.
pub(crate) fn edit_document<K: DocumentKind>(
    pack: &mut Pack,
    name: &str,
    edit: impl Fn(&[PathSegment], VisitItem) -> bool,
) -> Result<(), EditError> {
    pack.documents_mut::<K>().get_mut(name).map_or(Ok(()), |document| edit_visit_items(document, edit))
}

/// Passes each visit item of `document` to `edit`, which returns whether it changed the item.
pub(crate) fn edit_visit_items<T: DocumentValue>(
    document: &mut Document<T>,
    edit: impl Fn(&[PathSegment], VisitItem) -> bool,
) -> Result<(), EditError> {
    let mut value = T::clone(&document.value);
    let mut is_changed = false;
    let mut error_message = None;
    Visitor::run(&mut value, "", |path, item| match item {
        VisitItem::Invalid { message, .. } => error_message = Some(message),
        other => is_changed |= edit(path, other),
    });
    if !is_changed {
        return Ok(());
    }
    if let Some(error_message) = error_message {
        // The visitor replaces invalid values with safe ones, and a rename must change nothing but the name.
        let mut sanitized = T::clone(&document.value);
        Visitor::run(&mut sanitized, "", |_, _| {});
        if sanitized.to_ron() != document.value.to_ron() {
            return Err(EditError(format!("{}: {error_message}; fix that first", document.path)));
        }
    }
    document.value = Arc::new(value);
    Ok(())
}
