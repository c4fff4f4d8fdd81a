//! Tests of the editor pages for species, saves and other documents.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use pokemon_lib::{
    content::{
        Kind, Namespace,
        model::{Command, Stat},
        tag,
    },
    save::SaveFile,
};

use crate::driver::EditorDriver;

fn get_base_attack_in_game(driver: &EditorDriver, species: &str) -> u8 {
    let content = &driver.get_game().context().content;
    content[content.find_id::<tag::Species>(species).unwrap()].base[Stat::Attack]
}

#[test]
fn an_edit_applies_during_a_battle_and_undo_restores_the_files() {
    let mut driver = EditorDriver::new();
    let files = driver.read_pack_files();
    let attack = get_base_attack_in_game(&driver, "daubit");
    driver.open_page("daubit");
    driver.click("Fight this now");
    for _ in 0..200 {
        if driver.get_game().read().menu.is_empty() {
            driver.press_key(Key::Enter);
        }
    }
    assert_eq!(driver.get_game().observe().screens, ["field", "battle"]);
    driver.fill_field("Base Attack", "33");
    assert_eq!(get_base_attack_in_game(&driver, "daubit"), 33);
    driver.press_ctrl(Key::S);
    assert_ne!(driver.read_pack_files(), files);
    driver.press_ctrl(Key::Z);
    driver.press_ctrl(Key::S);
    assert_eq!(get_base_attack_in_game(&driver, "daubit"), attack);
    assert_eq!(driver.read_pack_files(), files);
}

#[test]
fn opening_a_page_does_not_modify_the_pack() {
    let mut driver = EditorDriver::with_files(&[
        ("types/wet.ron", r##"(name: "Wet", colour: "#3377ee", strong_against: ["missing"])"##),
        ("moves/wild_swing.ron", r#"(name: "Wild swing", power: 10, accuracy: 250, type: "missing")"#),
        ("items/nut.ron", r#"(name: "Nut", pocket: Goods, held: [(on: TurnEnd, do: [Heal(5)])])"#),
        ("abilities/calm.ron", r#"(name: "Calm", rules: [])"#),
        ("trainers/ann.ron", r#"(name: "Ann", sprite: "missing", team: [(level: 200)])"#),
        ("scripts/chat.ron", r#"[Ask("Well?", [("Yes", [If(when: Not(Flag("met")), then: [Heal])])])]"#),
        ("maps/ruin.ron", "(name: oops"),
        ("maps/flat.ron", r#"(name: "Flat", size: (0, -5))"#),
    ]);
    let document_pages =
        ["wet", "wild_swing", "nut", "calm", "ann", "chat", "ruin", "flat", "daubit", "water", "lamp", "details"];
    let other_pages = ["people/hero", "victory", "Settings", "World", "All species", "Type chart", "Saves"];
    for page in document_pages.into_iter().chain(other_pages) {
        driver.open_page(page);
        driver.app.check_accessibility();
    }
    assert!(!driver.app.state().project().has_unsaved_changes());
}

#[test]
fn keyboard_input_goes_to_either_the_game_or_the_editor() {
    let mut driver = EditorDriver::new();
    driver.open_page("Saves");
    driver.click("Start a game");
    let start = driver.get_game().observe().position;
    driver.app.get_all_by_label("Name").last().unwrap().focus();
    driver.run_frames();
    driver.app.key_down(Key::D);
    driver.app.run_steps(30);
    driver.app.key_up(Key::D);
    assert_eq!(driver.get_game().observe().position, start);

    driver.open_page("town");
    driver.drag_widget("Game", [0.0; 2], [0.0; 2]);
    driver.app.key_down(Key::D);
    driver.app.run_steps(30);
    assert_ne!(driver.get_game().observe().position, start);
    assert!(!driver.has_label("Click the tile of the door"));
}

#[test]
fn a_document_is_created_renamed_and_deleted_through_dialogs() {
    let mut driver = EditorDriver::new();
    driver.click("New species");
    driver.submit_text("newt");
    driver.click("Add to evolutions");
    driver.open_page("bumblimp");
    driver.click("Rename…");
    driver.submit_text("balloon");
    assert_eq!(&**driver.get_pack().get::<tag::Species>("newt").unwrap().evolutions[0].into.name(), "balloon");
    driver.click("Delete…");
    assert!(driver.has_label("These refer to it"));
    driver.click("Delete");
    assert!(!driver.get_pack().contains(Kind::Species, "balloon"));
    driver.wait_until(|driver| driver.has_label("species/newt.ron: there is no species `balloon`"));
    driver.app.get_by_label_contains("species/newt.ron: there is no species").click_accesskit();
    driver.run_frames();
    assert!(driver.has_label("Arrange evolutions 1"));
}

#[test]
fn selected_species_are_edited_together() {
    let mut driver = EditorDriver::new();
    let before = ["daubit", "gourdle", "snorkit"].map(|species| get_base_attack_in_game(&driver, species));
    driver.open_page("All species");
    driver.click("Tick daubit");
    driver.click("Tick gourdle");
    driver.fill_field("Attack of daubit", &(before[0] + 20).to_string());
    let after = ["daubit", "gourdle", "snorkit"].map(|species| get_base_attack_in_game(&driver, species));
    assert_eq!(after, [before[0] + 20, before[1] + 20, before[2]]);
}

#[test]
fn clicking_a_type_chart_cell_cycles_its_multiplier() {
    let mut driver = EditorDriver::new();
    driver.click("New type");
    driver.submit_text("wet");
    driver.open_page("Type chart");
    driver.click("Wet against Wet");
    driver.click("Wet against Wet");
    let wet = driver.get_pack().get::<tag::Type>("wet").unwrap();
    assert_eq!((wet.strong_against.len(), wet.weak_against.len()), (0, 1));
}

#[test]
fn a_live_party_edit_is_undone_and_a_save_is_repaired_with_a_backup() {
    let mut driver = EditorDriver::new();
    driver.open_page("Saves");
    driver.click("Start a game");
    driver.fill_field("Level", "30");
    assert_eq!(driver.get_game().party()[0].level, 30);
    driver.press_ctrl(Key::Z);
    assert_eq!(driver.get_game().party()[0].level, 5);

    let path = driver.get_path("old.ron");
    let mut save = driver.get_game().save_file().unwrap();
    save.progress.party[0].hp = 999;
    save.write(&path).unwrap();
    driver.click("Open a file…");
    driver.submit_text(path.to_str().unwrap());
    driver.click("Lower HP");
    driver.fill_field("Money", "1234");
    driver.click("Save changes");
    driver.click("Load into the game");
    assert_eq!(driver.get_game().observe().money, 1234);
    assert!(SaveFile::read(&path).unwrap().progress.party[0].hp < 999);
    assert!(std::fs::read_to_string(driver.get_path("old.ron.bak")).unwrap().contains("hp: 999"));
}

#[test]
fn command_search_matches_descriptions() {
    let mut driver = EditorDriver::new();
    driver.click("New script");
    driver.submit_text("finale");
    driver.click("Tell");
    driver.submit_text("credits");
    assert_eq!(**driver.get_pack().get::<tag::Script>("finale").unwrap(), [Command::End]);
}

#[test]
fn money_and_the_clock_can_be_edited_during_a_battle() {
    let mut driver = EditorDriver::new();
    driver.open_page("daubit");
    driver.click("Fight this now");
    driver.wait_until(|driver| driver.get_game().observe().screens.contains(&"battle"));
    driver.open_page("Saves");
    driver.fill_field("Money", "777");
    driver.fill_field("Clock", "21:30");
    let observation = driver.get_game().observe();
    assert!(observation.screens.contains(&"battle") && observation.money == 777);
    assert_eq!(driver.get_game().context().progress.clock / 10, 129);
}

#[test]
fn text_is_preserved_when_say_is_changed_to_tell() {
    let mut driver = EditorDriver::with_files(&[("scripts/greeting.ron", r#"[Say("Good morning.")]"#)]);
    driver.open_page("greeting");
    driver.click("Say");
    driver.submit_text("tell");
    assert_eq!(**driver.get_pack().get::<tag::Script>("greeting").unwrap(), [Command::Tell("Good morning.".into())]);
}

#[test]
fn a_flag_is_renamed_from_the_settings_and_a_deleted_id_is_retired() {
    let mut driver = EditorDriver::with_files(&[("scripts/chat.ron", r#"[Set("met")]"#)]);
    driver.open_page("Settings");
    driver.click("A flag…");
    driver.submit_text("met");
    driver.submit_text("greeted");
    assert!(driver.get_pack().list_flags().contains("greeted"));
    assert_eq!(&*driver.get_pack().manifest.value.aliases[&Namespace::Flag]["met"], "greeted");

    driver.open_page("daubit");
    driver.click("Delete…");
    driver.click("Delete");
    assert!(driver.get_pack().manifest.value.is_retired(Namespace::Species, "daubit"));
}
