//! Renaming, duplicating and deleting.

use pokemon_lib::{
    Game,
    authoring::{
        Project,
        edit::{references, save_repair},
    },
    content::{Content, Kind, Ref, check_references, model::CreatureSpec, tag},
    engine::SeededRandom,
    rules::{Creature, Progress},
};

use crate::{create_project_on_disk, edit_project, get_file_text, load_classic_draft, read_directory_contents};

fn create_progress(content: &Content, species: &str) -> Progress {
    let (spec, random) =
        (CreatureSpec::new(content.get_reference(content.find_id(species).unwrap()), 5), &mut SeededRandom::new(1));
    Progress { party: vec![Creature::new(content, &spec, random)], ..Progress::new(content, random) }
}

#[test]
fn a_rename_moves_art_and_sources_keeps_comments_and_lets_old_saves_load() {
    let (directory, mut project) = create_project_on_disk();
    let mut old_save = create_progress(project.content(), "bumblimp");
    edit_project(&mut project, |draft| {
        references::rename_document(draft, Kind::Species, "bumblimp", "balloon").unwrap();
    });
    edit_project(&mut project, |draft| references::rename_document(draft, Kind::Map, "town", "village").unwrap());
    project.save().unwrap();
    let project = Project::open(directory.path()).unwrap();
    assert_eq!(project.collect_diagnostics(), []);
    assert!(read_directory_contents(directory.path()).keys().all(|path| !path.contains("bumblimp")));
    assert!(get_file_text(project.draft(), "pack.ron").contains("// With no species given"));
    assert_eq!(old_save.link(project.content()), []);
    assert_eq!([&**old_save.party[0].species.name(), old_save.position.map.name()], ["balloon", "village"]);
}

#[test]
fn a_running_game_follows_a_rename_and_its_undo() {
    let mut project = Project::new(load_classic_draft(), None);
    let mut game = Game::new(project.content().clone(), 1);
    game.load(create_progress(project.content(), "daubit"));
    let before = project.draft().clone();
    edit_project(&mut project, |draft| references::rename_document(draft, Kind::Species, "daubit", "smudge").unwrap());
    game.set_content(project.content().clone());
    assert_eq!(&*game.observe().party[0].species, "smudge");
    project.set_draft(before);
    game.set_content(project.content().clone());
    assert_eq!(&*game.observe().party[0].species, "daubit");
    assert!(!project.has_unsaved_changes());
}

#[test]
fn invalid_and_unsafe_renames_are_rejected() {
    let mut draft = load_classic_draft();
    for new in ["Gourdle", "../outside", "", "two words", "nul"] {
        references::rename_document(&mut draft, Kind::Species, "daubit", new).unwrap_err();
    }
    references::rename_document(&mut draft, Kind::Image, "creatures/daubit-front", "other").unwrap_err();
    draft.pack.get_mut::<tag::Map>("town").unwrap().encounters[0].rate = 200;
    assert!(references::rename_document(&mut draft, Kind::Terrain, "grass", "lawn").unwrap_err().0.contains("200"));
    draft.set_file("maps/town.ron", Some(b"(broken, \"grass\""[..].into()));
    assert!(
        references::rename_document(&mut draft, Kind::Terrain, "grass", "lawn")
            .unwrap_err()
            .0
            .contains("maps/town.ron")
    );
}

#[test]
fn deleting_a_duplicate_leaves_the_pack_as_it_was() {
    let (original, mut draft) = (load_classic_draft(), load_classic_draft());
    references::duplicate_document(&mut draft, Kind::Species, "daubit", "twin").unwrap();
    assert_eq!(check_references(&draft.pack), []);
    references::delete_document(&mut draft, Kind::Species, "twin");
    assert_eq!(draft.iter_changes_from(&original).count(), 0);
}

#[test]
fn a_use_names_its_file_and_field() {
    let found_uses = references::find_uses(&load_classic_draft().pack, Kind::Species, "bumblimp");
    assert_eq!(found_uses.iter().find(|usage| &*usage.file == "pack.ron").unwrap().path, ["arcade_flyer"]);
}

#[test]
fn each_creature_issue_has_a_repair() {
    let content = Content::compile(&load_classic_draft().pack);
    let mut creature = create_progress(&content, "daubit").party.remove(0);
    creature.hp = 999;
    creature.moves.push(pokemon_lib::rules::KnownMove { known: Ref::new("attack"), pp: 1 });
    assert_eq!(save_repair::find_creature_issues(&content, &creature).len(), 2);
    while let Some(issue) = save_repair::find_creature_issues(&content, &creature).pop() {
        creature = issue.repaired;
    }
    assert_eq!((creature.hp, creature.moves.len()), (creature.compute_max_hp(&content), 0));
}

#[test]
fn incremental_search_finds_the_same_uses() {
    let before = load_classic_draft();
    let earlier_uses = references::find_uses(&before.pack, Kind::Species, "daubit");
    let mut after = before.clone();
    after.pack.get_mut::<tag::Map>("town").unwrap().encounters.clear();
    after.set_file("scripts/show.ron", Some(br#"[Show("daubit")]"#[..].into()));
    let found_uses = references::find_uses_since(&after.pack, Kind::Species, "daubit", (&before.pack, &earlier_uses));
    assert!(found_uses != earlier_uses && found_uses == references::find_uses(&after.pack, Kind::Species, "daubit"));
}
