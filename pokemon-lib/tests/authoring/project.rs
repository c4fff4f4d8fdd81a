//! Saving, reloading and crash recovery lose no edits.

use std::{error::Error, fs, sync::Arc};

use pokemon_lib::{
    analysis::lints,
    authoring::{
        ConflictResolution, Draft, FileChange, Journal, Project, RecoveryFile, SaveError, UnsavedEdits,
        edit::{new_document, references},
        edit_in_place,
        import::media,
        storage::template,
    },
    content::{Diagnostic, Kind, check_references, io::files, tag},
    export::Export,
};

use crate::{create_project_on_disk, edit_project, get_file_text, load_classic_draft, read_directory_contents};

const DAUBIT: &str = "species/daubit.ron";

fn set_species_name(project: &mut Project, species: &str, name: &str) {
    edit_project(project, |draft| draft.pack.get_mut::<tag::Species>(species).unwrap().name = name.into());
}

#[test]
fn saving_writes_only_what_changed_and_undoing_it_restores_every_byte() {
    let (directory, mut project) = create_project_on_disk();
    let (original, snapshot) = (read_directory_contents(directory.path()), project.draft().clone());
    set_species_name(&mut project, "daubit", "Smudge");
    edit_project(&mut project, |draft| new_document::create_document(draft, Kind::Map, "cave").unwrap());
    assert_eq!(project.save().unwrap(), 2);
    assert!(!project.has_unsaved_changes());
    project.set_draft(snapshot);
    assert_eq!(project.save().unwrap(), 2);
    assert_eq!(read_directory_contents(directory.path()), original);
}

#[test]
fn saving_does_not_recompile_the_content() {
    let (_directory, mut project) = create_project_on_disk();
    set_species_name(&mut project, "daubit", "Smudge");
    let content = project.content().clone();
    project.save().unwrap();
    assert!(Arc::ptr_eq(&content, project.content()));
}

#[test]
fn reloading_a_changed_file_keeps_edits_to_other_files() {
    let (directory, mut project) = create_project_on_disk();
    set_species_name(&mut project, "gourdle", "Mine");
    fs::write(directory.path().join(DAUBIT), get_file_text(project.draft(), DAUBIT).replace("Daubit", "Theirs"))
        .unwrap();
    assert_eq!(project.reload(|_| true).unwrap().paths, [DAUBIT.into()]);
    let names = ["daubit", "gourdle"].map(|id| project.pack().get::<tag::Species>(id).unwrap().name.clone());
    assert_eq!(names, ["Theirs", "Mine"]);
    assert_eq!(project.iter_changes().count(), 1);
}

#[test]
fn a_conflict_blocks_saving_until_it_is_resolved() {
    for (resolution, expected_name) in
        [(ConflictResolution::KeepEdits, "Mine"), (ConflictResolution::KeepDisk, "Theirs")]
    {
        let (directory, mut project) = create_project_on_disk();
        fs::write(directory.path().join(DAUBIT), get_file_text(project.draft(), DAUBIT).replace("Daubit", "Theirs"))
            .unwrap();
        set_species_name(&mut project, "daubit", "Mine");
        assert!(matches!(project.save(), Err(SaveError::ChangedOnDisk(_))));
        project.reload(|_| true).unwrap();
        assert_eq!(&*project.get_conflict().unwrap().path, DAUBIT);
        project.resolve_conflict(resolution);
        project.save().unwrap();
        assert!(fs::read_to_string(directory.path().join(DAUBIT)).unwrap().contains(expected_name));
    }
}

#[test]
fn an_unparsable_file_cannot_be_edited_and_is_backed_up_when_replaced() {
    let (directory, mut project) = create_project_on_disk();
    let valid_draft = project.draft().clone();
    fs::write(directory.path().join(DAUBIT), "(name: oops").unwrap();
    project.reload(|_| true).unwrap();
    edit_project(&mut project, |draft| assert!(draft.pack.get_mut::<tag::Species>("daubit").is_none()));
    assert_eq!(project.save().unwrap(), 0);
    project.set_draft(valid_draft);
    project.save().unwrap();
    assert_eq!(fs::read_to_string(directory.path().join("species/daubit.ron.kept-1")).unwrap(), "(name: oops");
}

#[test]
fn a_failed_save_is_rolled_back_and_can_be_retried() {
    let (directory, mut project) = create_project_on_disk();
    set_species_name(&mut project, "daubit", "First");
    edit_project(&mut project, |draft| new_document::create_document(draft, Kind::Trainer, "ann").unwrap());
    // A file in place of the directory makes the save fail after the species is written.
    fs::write(directory.path().join("trainers"), "").unwrap();
    let before = read_directory_contents(directory.path());
    let error = project.save().unwrap_err().to_string();
    assert!(error.contains("ann.ron") && error.ends_with("no file was changed"), "{error}");
    assert!(!Project::open(directory.path()).unwrap().was_save_interrupted());
    assert_eq!(read_directory_contents(directory.path()), before);
    fs::remove_file(directory.path().join("trainers")).unwrap();
    assert_eq!(project.save().unwrap(), 2);
}

#[test]
fn a_save_interrupted_at_any_step_is_finished_at_the_next_load() {
    for applied_count in 0.. {
        let (directory, mut project) = create_project_on_disk();
        edit_project(&mut project, |draft| {
            references::rename_document(draft, Kind::Species, "daubit", "smudge").unwrap();
        });
        let changes = Vec::from_iter(project.iter_changes());
        let Some(applied_changes) = changes.get(..applied_count) else { break };
        fs::write(directory.path().join(".unfinished-save"), serde_json::to_vec(&Journal::new(&changes)).unwrap())
            .unwrap();
        for FileChange { path, after, .. } in applied_changes {
            let path = directory.path().join(&**path);
            after.as_ref().map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        }
        let reopened = Project::open(directory.path()).unwrap();
        assert!(reopened.was_save_interrupted() && !directory.path().join(".unfinished-save").exists());
        assert!(reopened.draft().list_files() == project.draft().list_files());
    }
}

#[test]
fn a_pack_deleted_while_open_is_saved_in_full() {
    let (directory, mut project) = create_project_on_disk();
    let paths = Vec::from_iter(read_directory_contents(directory.path()).into_keys());
    fs::remove_dir_all(directory.path()).unwrap();
    assert!(
        project.reload(|_| true).unwrap().paths.is_empty() && project.is_deleted() && project.has_unsaved_changes()
    );
    set_species_name(&mut project, "daubit", "Mine");
    project.save().unwrap();
    assert_eq!(Vec::from_iter(read_directory_contents(directory.path()).into_keys()), paths);
    assert!(Project::open(directory.path()).unwrap().draft().list_files() == project.draft().list_files());
}

#[test]
fn concurrent_writers_are_serialized() {
    let (directory, project) = create_project_on_disk();
    let (species, path) = (project.pack().list_names(Kind::Species), directory.path());
    std::thread::scope(|threads| {
        for old in &species {
            let rename = move |draft: &mut Draft| -> Result<(), Box<dyn Error>> {
                Ok(references::rename_document(draft, Kind::Species, old, &format!("{old}_2"))?)
            };
            threads.spawn(move || edit_in_place(path, rename).unwrap());
        }
    });
    let reopened = Project::open(path).unwrap();
    assert_eq!(reopened.pack().manifest.value.aliases[&Kind::Species.into()].len(), species.len());
    assert_eq!(reopened.collect_diagnostics(), []);
}

#[test]
fn saving_does_not_recreate_an_externally_removed_file() {
    let (directory, mut project) = create_project_on_disk();
    set_species_name(&mut project, "daubit", "Mine");
    fs::remove_file(directory.path().join(DAUBIT)).unwrap();
    assert!(matches!(project.save(), Err(SaveError::ChangedOnDisk(_))));
}

#[test]
fn an_art_source_that_changes_on_disk_is_baked_again() {
    let (directory, mut project) = create_project_on_disk();
    let source = directory.path().join("sources/items/dot.pixels");
    files::write_atomically(&source, b"o = #102030\n\no .\n").unwrap();
    project.reload(|path| path.ends_with("dot.pixels")).unwrap();
    assert_eq!(project.content().find_image("items/dot").unwrap().bitmap()[(0, 0)].0, [16, 32, 48, 255]);
    assert_eq!(project.save().unwrap(), 1);
    files::write_atomically(&source, b"o = #102030\n\nx\n").unwrap();
    assert!(project.reload(|_| true).unwrap().diagnostics[0].to_string().contains("dot.pixels"));
}

#[test]
fn unsaved_edits_are_recoverable_after_their_editor_exits_and_until_saved() {
    let ((pack, mut project), directory) = (create_project_on_disk(), tempfile::tempdir().unwrap());
    set_species_name(&mut project, "daubit", "Mine");
    let (mut first, _) = RecoveryFile::open(directory.path(), &project);
    first
        .write(&UnsavedEdits { pack: Journal::new(&Vec::from_iter(project.iter_changes())), ..UnsavedEdits::default() })
        .unwrap();
    let (mut second, recovered_edits) = RecoveryFile::open(directory.path(), &Project::open(pack.path()).unwrap());
    assert!(recovered_edits.unwrap().is_none());
    second.write(&UnsavedEdits::default()).unwrap();
    drop(first);
    let recovered_edits = || RecoveryFile::open(directory.path(), &Project::open(pack.path()).unwrap()).1.unwrap();
    assert_eq!(Vec::from_iter(recovered_edits().unwrap().iter_paths()), [DAUBIT]);
    project.save().unwrap();
    assert!(recovered_edits().is_none() && fs::read_dir(directory.path()).unwrap().count() == 0);
}

#[test]
fn interrupted_pack_creation_can_be_retried() {
    let directory = tempfile::tempdir().unwrap();
    files::write_atomically(&directory.path().join(".unfinished-pack/species/half.ron"), b"(na").unwrap();
    template::create_pack(directory.path(), &load_classic_draft().list_files()).unwrap();
    assert_eq!(read_directory_contents(directory.path()).len(), load_classic_draft().list_files().len());
}

#[test]
fn pack_creation_interrupted_while_moving_files_is_completed_and_reported() {
    let directory = tempfile::tempdir().unwrap();
    for path in [".finished-pack/pack.ron", "species/pip.ron"] {
        files::write_atomically(&directory.path().join(path), b"()").unwrap();
    }
    let message = template::create_pack(directory.path(), &load_classic_draft().list_files()).unwrap_err().to_string();
    assert!(message.ends_with("that pack is now complete") && directory.path().join("pack.ron").exists(), "{message}");
}

#[test]
fn recovered_edits_are_restored_without_overwriting_newer_files() {
    let (directory, mut project) = create_project_on_disk();
    set_species_name(&mut project, "daubit", "Mine");
    set_species_name(&mut project, "gourdle", "Also mine");
    let journal = Journal::new(&Vec::from_iter(project.iter_changes()));
    fs::write(directory.path().join(DAUBIT), get_file_text(&load_classic_draft(), DAUBIT).replace("Daubit", "Newer"))
        .unwrap();
    let mut project = Project::open(directory.path()).unwrap();
    project.recover_edits(&journal);
    assert!(matches!(project.save(), Err(SaveError::ChangedOnDisk(_))));
    project.resolve_conflict(ConflictResolution::KeepDisk);
    let names = ["daubit", "gourdle"].map(|id| project.pack().get::<tag::Species>(id).unwrap().name.clone());
    assert_eq!(names, ["Newer", "Also mine"]);
}

#[test]
fn the_blank_template_has_one_map_and_no_errors() {
    let blank =
        Draft::from_files(&template::create_blank_draft(&pokemon_content::pack("classic").unwrap()).list_files());
    assert_eq!(blank.pack.list_names(Kind::Map).len(), 1);
    assert_eq!(Vec::from_iter(lints::validate(&blank.pack).diagnostics.into_iter().filter(Diagnostic::is_error)), []);
}

#[test]
fn new_and_imported_documents_have_no_errors() {
    let ((directory, _), mut draft) = (create_project_on_disk(), load_classic_draft());
    for kind in [Kind::Species, Kind::Move, Kind::Ability, Kind::Type, Kind::Trainer, Kind::Map, Kind::Script] {
        new_document::create_document(&mut draft, kind, "fresh").unwrap();
    }
    for kind in [Kind::Tileset, Kind::Terrain, Kind::Prop] {
        media::import_file(&mut draft, kind, "fresh", &directory.path().join("art/props/tree.png")).unwrap();
    }
    assert_eq!(check_references(&draft.pack), []);
    let error = media::import_file(&mut draft, Kind::Music, "fresh", &directory.path().join("pack.ron")).unwrap_err();
    assert!(error.0.contains("pack.ron"));
}

/// A pack directory that also has licences, notes, version control data and temporary files.
fn create_project_with_auxiliary_files() -> (tempfile::TempDir, Project) {
    let (directory, _) = create_project_on_disk();
    let license_files = ["README.md", "LICENSE-CC-BY-4.0", "LICENSES/CC0.txt", "music/CREDITS.txt", "sources/LICENSE"];
    let other_files = [".github/check.yml", ".gitignore", "notes/plot.md", "old/README.md", "sources/ui/credits.kra"];
    let excluded_files =
        [".git/HEAD", ".lock", "README.md~", "maps/.town.ron.swp", "species/.0123456789abcdef.pokemon-tmp"];
    for path in [license_files, other_files, excluded_files].concat() {
        files::write_atomically(&directory.path().join(path), path.as_bytes()).unwrap();
    }
    let project = Project::open(directory.path()).unwrap();
    (directory, project)
}

/// The paths under `directory` of the files that `create_project_with_auxiliary_files` added. Each file contains its
/// original path.
fn list_added_files(directory: &std::path::Path) -> String {
    let entries = walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap);
    let is_added = |path: &std::path::Path| fs::read_to_string(path).is_ok_and(|text| path.ends_with(text));
    let added = entries.filter(|entry| is_added(entry.path()));
    let paths = added.map(|entry| entry.path().strip_prefix(directory).unwrap().to_string_lossy().replace('\\', "/"));
    Vec::from_iter(paths).join(" ")
}

#[test]
fn save_as_copies_auxiliary_files() {
    let ((_old, mut project), new) = (create_project_with_auxiliary_files(), tempfile::tempdir().unwrap());
    edit_project(&mut project, |draft| references::delete_document(draft, Kind::Species, "daubit"));
    assert_eq!(project.save_as(new.path()).unwrap(), [""; 0]);
    assert_eq!(
        list_added_files(new.path()),
        ".github/check.yml .gitignore LICENSE-CC-BY-4.0 LICENSES/CC0.txt README.md music/CREDITS.txt notes/plot.md \
         old/README.md sources/LICENSE sources/ui/credits.kra"
    );
    assert!(!new.path().join(DAUBIT).exists());
}

#[test]
fn export_includes_license_files_and_no_other_auxiliary_files() {
    let ((directory, project), output_directory) =
        (create_project_with_auxiliary_files(), tempfile::tempdir().unwrap());
    Export::prepare(&project)
        .unwrap()
        .write_desktop(&directory.path().join("pack.ron"), "", output_directory.path())
        .unwrap();
    fs::remove_file(output_directory.path().join("ENGINE-LICENCES.txt")).unwrap();
    assert_eq!(
        list_added_files(output_directory.path()),
        "LICENSE-CC-BY-4.0 LICENSES/CC0.txt README.md pack/music/CREDITS.txt pack/sources/LICENSE"
    );
}

#[test]
#[cfg(unix)]
fn a_symbolic_link_out_of_the_pack_is_reported_and_not_followed() {
    let ((directory, mut project), outside) = (create_project_on_disk(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("private"), "").unwrap();
    std::os::unix::fs::symlink(outside.path().join("private"), directory.path().join("LICENSE")).unwrap();
    let cause = "LICENSE: this link leads outside the pack's folder";
    let error = Export::prepare(&project).err().unwrap();
    assert!(error.to_string().ends_with(cause));
    assert_eq!(project.save_as(&outside.path().join("copy")).unwrap(), [cause]);
}
