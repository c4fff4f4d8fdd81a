//! Incremental recompilation redoes only what an edit changes, and gives the same result as a full rebuild.

use std::{collections::BTreeMap, sync::Arc};

use pokemon_lib::{
    authoring::{
        Draft, Project,
        edit::{new_document, references},
    },
    content::{
        Content, DocumentKind, Kind,
        link::visitor::{VisitItem, Visitor},
        tag,
    },
    engine::{RandomSource, SeededRandom},
};

use crate::edit_project;

fn open_adventure() -> Project {
    Project::new(Draft::from_files(&pokemon_content::pack("adventure").unwrap()), None)
}

/// Asserts that the documents of kind `K` are sorted by id, and that each reference has the current index of its name.
fn assert_linked<K: DocumentKind>(project: &Project) {
    let content: &Content = project.content();
    let names = Vec::from_iter(content.ids::<K>().iter().map(|&id| content.get_reference(id).name().clone()));
    assert!(names.iter().eq(project.pack().list_names(K::KIND)));
    for (&id, owner) in content.ids::<K>().iter().zip(&names) {
        Visitor::run(&mut content[id].clone(), owner, |_, item| {
            let VisitItem::Reference { kind, name, index } = item else { return };
            let expected = match kind {
                Kind::Species => content.find_id::<tag::Species>(name).unwrap_or_default().index(),
                Kind::Move => content.find_id::<tag::Move>(name).unwrap_or_default().index(),
                Kind::Prop => content.find_id::<tag::Prop>(name).unwrap_or_default().index(),
                Kind::Map => content.find_id::<tag::Map>(name).unwrap_or_default().index(),
                _ => return,
            };
            assert_eq!(usize::from(*index), expected, "{owner} links to {name}");
        });
    }
}

#[test]
fn random_edits_and_undos_link_and_save_like_a_full_rebuild() {
    let (mut project, random) = (open_adventure(), &mut SeededRandom::new(1));
    let (mut snapshots, original) = (Vec::new(), BTreeMap::from_iter(project.draft().list_files()));
    for step in 0..80_usize {
        snapshots.push(project.draft().clone());
        let kind = *random.pick_element("", &[Kind::Species, Kind::Move, Kind::Prop, Kind::Map]).unwrap();
        let (name, new) =
            ((*random.pick_element("", &project.pack().list_names(kind)).unwrap()).clone(), format!("n{step}"));
        edit_project(&mut project, |draft| match step % 5 {
            0 | 1 => references::delete_document(draft, kind, &name),
            2 => references::duplicate_document(draft, kind, &name, &new).unwrap(),
            3 => references::rename_document(draft, kind, &name, &new).unwrap(),
            _ => *draft = random.pick_element("", &snapshots[step.saturating_sub(3)..]).unwrap().clone(),
        });
        assert_linked::<tag::Species>(&project);
        assert_linked::<tag::Terrain>(&project);
        assert_linked::<tag::Trainer>(&project);
        assert_linked::<tag::Map>(&project);
    }
    let mut written = original;
    for change in project.iter_changes() {
        written.remove(&change.path);
        written.extend(change.after.map(|bytes| (change.path, bytes)));
    }
    assert!(written == BTreeMap::from_iter(project.draft().list_files()));
}

#[test]
fn adding_a_species_reuses_compiled_maps() {
    let mut project = open_adventure();
    let before = project.content().clone();
    edit_project(&mut project, |draft| new_document::create_document(draft, Kind::Species, "newt").unwrap());
    let after = project.content();
    for &map in before.ids::<tag::Map>() {
        assert!(Arc::ptr_eq(before.table().get_shared(map), after.table().get_shared(map)));
        assert!(std::ptr::eq(before.get_layout(map), after.get_layout(map)));
    }
}
