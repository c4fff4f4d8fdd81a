//! What an export includes and rejects, and the cleanup after a killed process.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::{fs, path::Path};

use pokemon_lib::{
    authoring::{Journal, Project, storage::template},
    content::io::files,
    export::Export,
};
use tempfile::{TempDir, tempdir};

fn create_pack() -> TempDir {
    let directory = tempdir().unwrap();
    template::create_pack(directory.path(), &pokemon_content::pack("classic").unwrap()).unwrap();
    directory
}

fn prepare_export(directory: &Path) -> Result<Export, String> {
    Export::prepare(&Project::open(directory).unwrap()).map_err(|error| error.to_string())
}

fn replace_text(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{} does not contain {old}", path.display());
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

#[test]
fn only_conventionally_named_license_files_are_exported() {
    let expected = [
        "COPYING.LESSER",
        "LICENSE-CC-BY-4.0",
        "LICENSES/CC0-1.0.txt",
        "MIT-LICENSE.txt",
        "README.pt-BR.md",
        "THIRD_PARTY_NOTICES.md",
        "music/Credits.txt",
        "music/theme.ogg.license",
    ];
    let private = [
        ".github/README.md",
        "LICENSE.key",
        "README.md.bak",
        "art/credits-payments.txt",
        "art/noticeboard/plan.txt",
        "coauthors.txt",
        "credits/invoice.pdf",
        "drivers-license.pdf",
        "eviction notice.pdf",
        "license-2024.pdf",
        "license-keys.txt",
        "notice-to-landlord.txt",
        "old/README.md",
        "readme-private.md",
    ];
    let pack = create_pack();
    for path in expected.iter().chain(&private) {
        files::write_atomically(&pack.path().join(path), b"text").unwrap();
    }
    let export = prepare_export(pack.path()).unwrap();
    assert_eq!(Vec::from_iter(export.license_files.iter().map(|(path, _)| path)), expected);
    assert!(expected.iter().all(|path| export.describe_license_files().contains(path)));
}

#[test]
fn damaged_media_is_not_exported() {
    let pack = create_pack();
    let path = pack.path().join("art/props/tree.png");
    let png = fs::read(&path).unwrap();
    fs::write(&path, &png[..png.len() / 2]).unwrap();
    assert!(prepare_export(pack.path()).err().unwrap().contains("art/props/tree.png"));
}

#[test]
fn soft_lock_is_exported_only_once_accepted() {
    let pack = create_pack();
    let map = r#"(name: "Town", size: (3, 1), ground: "grass", markers: {"start": (at: (1, 0))}, things: [
        Person(id: "host", at: (0, 0), sprite: "people/elder", when: Not(Flag("left")), script: [End]),
        Person(id: "guide", at: (2, 0), sprite: "people/elder", script: [Set("left")]),
    ])"#;
    fs::write(pack.path().join("maps/town.ron"), map).unwrap();
    assert!(prepare_export(pack.path()).err().unwrap().contains(r#"add "town/guide/flag:left" to"#));
    replace_text(&pack.path().join("pack.ron"), "hero:", r#"accepted_soft_locks: ["town/guide/flag:left"], hero:"#);
    assert_eq!(prepare_export(pack.path()).err(), None);
}

#[test]
fn exported_executable_runs_and_has_no_build_path() {
    let (pack, output) = (create_pack(), tempdir().unwrap());
    replace_text(&pack.path().join("pack.ron"), "Pocket Meadow", "Aux");
    let app_path = std::env::current_exe().unwrap();
    let copy_path = prepare_export(pack.path()).unwrap().write_desktop(&app_path, "", output.path()).unwrap();
    assert_eq!(copy_path.file_stem().unwrap(), "game");

    let registry = Path::new(env!("CARGO_HOME")).join("registry");
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let contains =
        |program: &[u8], path: &Path| memchr::memmem::find(program, path.to_str().unwrap().as_bytes()).is_some();
    let (original, copy) = (fs::read(&app_path).unwrap(), fs::read(&copy_path).unwrap());
    assert!(!contains(&copy, &registry));
    // A workspace such as `/src` is too short to be recognized.
    assert!(workspace.iter().count() < 3 || contains(&original, workspace) && !contains(&copy, workspace));
    assert!(std::process::Command::new(copy_path).arg("--list").output().unwrap().status.success());
}

#[test]
fn opening_removes_abandoned_files_and_keeps_the_designers_hidden_files() {
    let pack = create_pack();
    let abandoned = ["maps/.0123456789abcdef.pokemon-tmp", ".lock", ".unfinished-pack/pack.ron"];
    let kept = [".gitignore", "maps/.town.ron.backup", "maps/.town.ron.swp"];
    for path in abandoned.iter().chain(&kept) {
        files::write_atomically(&pack.path().join(path), b"").unwrap();
    }
    Project::open(pack.path()).unwrap();
    assert_eq!(abandoned.map(|path| pack.path().join(path).exists()), [false; 3]);
    assert_eq!(kept.map(|path| pack.path().join(path).exists()), [true; 3]);
}

#[test]
fn opening_keeps_the_files_of_a_running_writer() {
    let pack = create_pack();
    let _lock = Journal::lock_pack(pack.path()).unwrap();
    let path = pack.path().join("maps/notes.txt");
    let write_contents = |output: &mut dyn std::io::Write| {
        Project::open(pack.path()).unwrap();
        output.write_all(b"written")
    };
    files::write_atomically_with(&path, write_contents).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"written");
    assert!(pack.path().join(".lock").exists());
}

#[test]
fn opening_completes_a_pack_whose_creation_was_killed() {
    let pack = create_pack();
    let staging_directory = pack.path().join(".finished-pack");
    fs::create_dir(&staging_directory).unwrap();
    for name in ["maps", "pack.ron"] {
        fs::rename(pack.path().join(name), staging_directory.join(name)).unwrap();
    }
    assert_eq!(Project::open(pack.path()).unwrap().collect_diagnostics(), []);
    assert!(!staging_directory.exists());
}

#[test]
fn reloading_a_source_keeps_a_painted_png() {
    let pack = create_pack();
    let painted_png = fs::read("tests/fixtures/media/rgba.png").unwrap();
    files::write_atomically(&pack.path().join("art/items/dot.png"), &painted_png).unwrap();
    let mut project = Project::open(pack.path()).unwrap();
    files::write_atomically(&pack.path().join("sources/items/dot.pixels"), b"o = #102030\n\no .\n").unwrap();
    assert_eq!(project.reload(|_| true).unwrap().diagnostics[0].file, "art/items/dot.png");
    assert!(!project.has_unsaved_changes());
}
