//! Aliases and retired ids, which keep old saves valid after a rename or a deletion.

use super::draft::EditError;
use crate::content::{Name, Namespace, Pack};

/// An alias: its namespace, the id that saves may hold, and the current id.
pub(crate) type Alias = (Namespace, Name, Name);

/// Returns an error if `id` is a renamed or retired id, which old saves may still hold.
pub(crate) fn check_not_reused(pack: &Pack, namespace: Namespace, id: &str) -> Result<(), EditError> {
    match pack.manifest.value.describe_former_use(namespace, id) {
        Some(cause) => Err(EditError(format!("`{id}` cannot be used again: {cause}"))),
        None => Ok(()),
    }
}

/// Removes the alias from `former` to `current`, if there is one, so that a rename can be reverted.
pub(crate) fn release_former_id(pack: &mut Pack, namespace: Namespace, current: &str, former: &str) {
    let former = Name::from(former);
    if pack.manifest.value.follow_aliases(namespace, &former).skip(1).any(|id| **id == *current)
        && let Some(aliases) = pack.manifest.value_mut().and_then(|manifest| manifest.aliases.get_mut(&namespace))
    {
        aliases.remove(&former);
    }
}

/// Records that `old` was renamed to `new`, if saves can hold ids of `namespace`.
pub(crate) fn record_alias(pack: &mut Pack, namespace: Namespace, old: &str, new: &str) {
    if Namespace::SAVED.contains(&namespace)
        && let Some(manifest) = pack.manifest.value_mut()
    {
        let aliases = manifest.aliases.entry(namespace).or_default();
        for target in aliases.values_mut().filter(|target| ***target == *old) {
            *target = new.into();
        }
        aliases.insert(old.into(), new.into());
    }
}

/// Records that `id` was deleted, if saves can hold ids of `namespace`.
pub fn retire_id(pack: &mut Pack, namespace: Namespace, id: &str) {
    if Namespace::SAVED.contains(&namespace)
        && !pack.manifest.value.is_retired(namespace, id)
        && let Some(manifest) = pack.manifest.value_mut()
    {
        manifest.retired.entry(namespace).or_default().push(id.into());
    }
}

/// For each rename that `before` has and `after` has undone, the alias from the new id to the original id.
pub(crate) fn list_undone_renames(before: &Pack, after: &Pack) -> Vec<Alias> {
    let mut undone = Vec::new();
    for (&namespace, aliases) in &before.manifest.value.aliases {
        if after.manifest.value.aliases.get(&namespace) == Some(aliases) {
            continue;
        }
        let (ids_before, ids_after) = (before.list_ids(namespace), after.list_ids(namespace));
        for (old, new) in aliases {
            if ids_before.contains(new) && !ids_after.contains(new) && ids_after.contains(old) {
                undone.push((namespace, new.clone(), old.clone()));
            }
        }
    }
    undone
}
