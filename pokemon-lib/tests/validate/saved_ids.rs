//! Renaming, deleting and reusing ids never changes what an old save holds.

use pokemon_lib::{
    analysis::lints::{check_save, validate},
    authoring::{Draft, Project, edit::references, rename_id, retire_id},
    content::{Code, Content, Kind, Namespace, Ref},
    rules::Progress,
    save::SaveFile,
};

use crate::sample_pack::{SamplePack, get_fixture_path, load_sample};

fn load_fixture_save(content: &Content) -> Progress {
    let mut progress =
        SaveFile::read(&get_fixture_path("format-1/save.json")).expect("the fixture is a valid save").progress;
    progress.link(content);
    progress
}

fn list_save_messages(sample: &SamplePack) -> Vec<String> {
    let diagnostics = check_save(&get_fixture_path("format-1/save.json"), &Content::compile(&sample.to_pack()));
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.code == Code::StaleSave), "{diagnostics:?}");
    diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}

#[test]
fn renaming_a_flag_and_a_counter_updates_scripts_text_and_old_saves() {
    let mut draft = Draft::from(load_sample().to_pack());
    rename_id(&mut draft, Namespace::Flag, "met_guide", "knows_guide").unwrap();
    rename_id(&mut draft, Namespace::Counter, "chats", "talks").unwrap();

    let expected =
        load_sample().get_text("scripts/greet.ron").replace("chats", "talks").replace("met_guide", "knows_guide");
    assert_eq!(String::from_utf8_lossy(&draft.get_file("scripts/greet.ron").unwrap()), expected);
    assert_eq!(validate(&draft.pack).diagnostics, []);
    let content = Content::compile(&draft.pack);
    assert_eq!(check_save(&get_fixture_path("format-1/save.json"), &content), []);
    let progress = load_fixture_save(&content);
    assert_eq!(
        (progress.flags, progress.counters),
        (["ended".into(), "knows_guide".into()].into(), [("talks".into(), 2)].into())
    );
}

#[test]
fn a_running_game_keeps_a_flag_through_a_rename_and_its_undo() {
    let mut project = Project::new(load_sample().to_pack(), None);
    let (original, mut renamed) = (project.draft().clone(), project.draft().clone());
    let mut progress = load_fixture_save(project.content());
    rename_id(&mut renamed, Namespace::Flag, "met_guide", "knows_guide").unwrap();
    for (draft, expected_flag) in [(renamed.clone(), "knows_guide"), (original, "met_guide"), (renamed, "knows_guide")]
    {
        project.set_draft(draft);
        progress.link(project.content());
        assert_eq!(progress.flags, ["ended".into(), expected_flag.into()].into());
    }
}

#[test]
fn a_flag_or_counter_that_was_renamed_in_a_text_editor_makes_a_save_stale() {
    let mut renamed = load_sample();
    for path in ["pack.ron", "scripts/greet.ron"] {
        let text = renamed.get_text(path).replace("met_guide", "knows_guide").replace("chats", "talks");
        renamed = renamed.with_file(path, text);
    }
    assert_eq!(list_save_messages(&renamed), ["the pack has no flag `met_guide`", "the pack has no counter `chats`"]);

    let entries = r#"retired: {Counter: ["chats"]}, aliases: {Flag: {"met_guide": "knows_guide"}, "#;
    assert_eq!(list_save_messages(&renamed.replace_text("pack.ron", "aliases: {", entries)), [""; 0]);
}

#[test]
fn a_former_id_can_be_reused_only_by_its_original_owner() {
    let mut draft = Draft::from(load_sample().to_pack());
    retire_id(&mut draft.pack, Namespace::Species, "gone");
    for id in ["pipkin", "gone"] {
        let error = references::duplicate_document(&mut draft, Kind::Species, "sprout", id).unwrap_err();
        assert!(error.0.contains("old saves"), "{error}");
        rename_id(&mut draft, Namespace::Species, "sprout", id).unwrap_err();
    }
    rename_id(&mut draft, Namespace::Flag, "ended", "finished").unwrap();
    rename_id(&mut draft, Namespace::Flag, "met_guide", "ended").unwrap_err();

    rename_id(&mut draft, Namespace::Species, "pip", "pipkin").unwrap();
    rename_id(&mut draft, Namespace::Flag, "finished", "ended").unwrap();
    assert_eq!(validate(&draft.pack).diagnostics, []);
}

#[test]
fn an_object_that_reuses_the_id_of_a_collected_item_is_present() {
    let saved = load_fixture_save(&Content::compile(&load_sample().to_pack()));
    let is_still_removed = |sample: SamplePack| {
        let mut progress = saved.clone();
        progress.link(&Content::compile(&sample.to_pack()));
        progress.removed[&Ref::new("route")].contains("key")
    };
    let without_key = || load_sample().replace_text("maps/route.ron", r#"id: "key""#, r#"id: "other""#);
    let add_object =
        |object: &str| without_key().replace_text("maps/route.ron", "things: [", &format!("things: [{object},"));

    assert!(is_still_removed(without_key()));
    assert!(is_still_removed(add_object(r#"Item(id: "key", at: (0, 2), item: "key")"#)));
    assert!(!is_still_removed(add_object(r#"Item(id: "key", at: (0, 2), item: "orb")"#)));
    assert!(!is_still_removed(add_object(r#"Person(id: "key", at: (0, 2), sprite: "people/walker")"#)));

    let mut draft = Draft::from(load_sample().to_pack());
    rename_id(&mut draft, Namespace::Item, "key", "latchkey").unwrap();
    let mut progress = saved.clone();
    progress.link(&Content::compile(&draft.pack));
    assert_eq!(progress.removed, saved.removed);
}

#[test]
fn ids_link_however_their_accents_are_encoded() {
    let (composed, decomposed) = ("caf\u{e9}", "cafe\u{301}");
    let pack = load_sample()
        .with_file(&format!("scripts/{composed}.ron"), format!(r#"[Set("{composed}"), Walk(Player, "{decomposed}")]"#))
        .with_commands(&format!(r#"Call("{decomposed}"), If(when: Flag("{decomposed}"), then: [Say("{decomposed}")])"#))
        .replace_text("maps/town.ron", "markers: {", &format!(r#"markers: {{"{composed}": (at: (3, 3)), "#));
    pack.assert_clean();

    let mut progress = Progress {
        flags: [decomposed.into()].into(),
        ..SaveFile::read(&get_fixture_path("format-1/save.json")).unwrap().progress
    };
    progress.link(&Content::compile(&pack.to_pack()));
    assert_eq!(progress.flags, [composed.into()].into());
}
