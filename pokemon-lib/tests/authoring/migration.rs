//! Packs in format 1 open as they are, and are converted by the first save.

use std::{collections::BTreeMap, fs, path::Path};

use pokemon_lib::{
    authoring::{Project, SaveError, edit::references, edit_in_place},
    content::{Content, Kind, Pack, io::files, model::FORMAT, tag},
};
use tempfile::TempDir;

use crate::{edit_project, read_directory_contents};

const TILESET: &str = "tilesets/details.ron";

fn copy_fixture(name: &str) -> TempDir {
    let directory = TempDir::new().unwrap();
    for (path, bytes) in
        read_directory_contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name))
    {
        files::write_atomically(&directory.path().join(path), &bytes).unwrap();
    }
    directory
}

fn replace_text(directory: &TempDir, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(directory.path().join(path)).unwrap();
    assert!(text.contains(old), "{path} has no {old}");
    fs::write(directory.path().join(path), text.replace(old, new)).unwrap();
}

fn list_changed_paths(before: &BTreeMap<String, Vec<u8>>, directory: &TempDir) -> Vec<String> {
    let after = read_directory_contents(directory.path());
    after.into_iter().filter(|(path, bytes)| before.get(path) != Some(bytes)).map(|(path, _)| path).collect()
}

#[test]
fn a_migrated_pack_has_the_same_content_as_the_original() {
    for name in ["pack", "every-field"] {
        let directory = copy_fixture(name);
        let original = Pack::open(directory.path()).unwrap();
        assert_eq!((original.manifest.value.format, original.migration.as_ref().unwrap().stored_format), (FORMAT, 1));

        Project::open(directory.path()).unwrap().save().unwrap();

        let migrated = Pack::open(directory.path()).unwrap();
        assert_eq!(migrated.migration, None);
        assert_eq!(
            Content::compile(&migrated).compute_fingerprint(),
            Content::compile(&original).compute_fingerprint()
        );
    }
}

#[test]
fn migration_keeps_comments_line_endings_and_the_byte_order_mark() {
    let directory = copy_fixture("pack");
    let tileset = "\u{feff}// format: 1\r\nTileset(\r\n  r#art: \"tilesets/details\" /* sheet */, // note\r\n)\r\n";
    fs::write(directory.path().join(TILESET), tileset).unwrap();
    let before = read_directory_contents(directory.path());

    Project::open(directory.path()).unwrap().save().unwrap();

    assert_eq!(list_changed_paths(&before, &directory), ["pack.ron", TILESET]);
    let read_text = |path| fs::read_to_string(directory.path().join(path)).unwrap();
    assert_eq!(read_text(TILESET), tileset.replace("details\"", "details\", columns: 2"));
    assert_eq!(read_text("pack.ron"), String::from_utf8_lossy(&before["pack.ron"]).replace("format: 1", "format: 2"));
}

#[test]
fn opening_an_old_pack_writes_nothing_and_is_not_an_edit() {
    let directory = copy_fixture("pack");
    let before = read_directory_contents(directory.path());
    let mut project = Project::open(directory.path()).unwrap();
    assert!(project.reload(|_| true).unwrap().paths.is_empty());
    assert!(!project.has_unsaved_changes());
    assert_eq!(read_directory_contents(directory.path()), before);
}

#[test]
fn an_edit_to_an_old_pack_is_saved_together_with_the_migration() {
    let directory = copy_fixture("pack");
    let mut project = Project::open(directory.path()).unwrap();
    replace_text(&directory, TILESET, "animations", "wild: [1], animations");
    assert_eq!(project.reload(|path| path == TILESET).unwrap().paths, [TILESET.into()]);
    edit_project(&mut project, |draft| draft.pack.manifest.value_mut().unwrap().title = "Edited".into());

    assert_eq!(project.save().unwrap(), 2);
    assert_eq!(project.save().unwrap(), 0);

    let pack = Pack::open(directory.path()).unwrap();
    let tileset = pack.get::<tag::Tileset>("details").unwrap();
    assert_eq!((&*pack.manifest.value.title, tileset.columns, &tileset.wild[..]), ("Edited", Some(2), &[1][..]));
    assert_eq!(pack.migration, None);
}

#[test]
fn a_checkout_of_the_old_format_is_migrated_on_reload() {
    let directory = copy_fixture("pack");
    let original = read_directory_contents(directory.path());
    let mut project = Project::open(directory.path()).unwrap();
    project.save().unwrap();
    for path in ["pack.ron", TILESET] {
        fs::write(directory.path().join(path), &original[path]).unwrap();
    }

    project.reload(|path| path == "pack.ron").unwrap();

    assert_eq!(project.pack().get::<tag::Tileset>("details").unwrap().columns, Some(2));
    assert_eq!(project.save().unwrap(), 2);
}

#[test]
fn a_pack_is_not_partially_converted_when_a_file_cannot_be_parsed() {
    let directory = copy_fixture("pack");
    replace_text(&directory, TILESET, "})", "}");
    let before = read_directory_contents(directory.path());

    let error = Project::open(directory.path()).unwrap().save().unwrap_err();

    assert!(matches!(error, SaveError::Unconverted(path) if path.ends_with(TILESET)));
    assert_eq!(read_directory_contents(directory.path()), before);
}

#[test]
fn a_command_that_edits_an_old_pack_converts_it() {
    let directory = copy_fixture("pack");
    let rename = |draft: &mut _| Ok(references::rename_document(draft, Kind::Item, "orb", "sphere")?);
    edit_in_place::<Box<dyn std::error::Error>>(directory.path(), rename).unwrap();
    let pack = Pack::open(directory.path()).unwrap();
    assert!(pack.migration.is_none() && pack.contains(Kind::Item, "sphere"));
}
