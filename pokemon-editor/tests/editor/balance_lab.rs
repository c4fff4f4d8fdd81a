//! Tests of the balance lab, and of the soft-lock and reachability displays on the map.

use pokemon_lib::{
    analysis::simulation::create_typical_creature, engine::SeededRandom, rules::Progress, save::SaveFile,
};

use crate::driver::EditorDriver;

#[test]
fn an_overpowered_species_is_reported() {
    let mut driver = EditorDriver::new();
    driver.open_page("daubit");
    driver.wait_until(|driver| driver.has_label("Wins "));
    for stat in ["Base HP", "Base Attack", "Base Defense"] {
        driver.fill_field(stat, "255");
    }
    driver.wait_until(|driver| driver.has_label("Wins 100.0%") && driver.has_label("since you began"));
    assert!(driver.has_label("Far stronger than most"));
}

#[test]
fn clicking_a_heat_map_cell_starts_its_battle() {
    let mut driver = EditorDriver::new();
    driver.open_page("Balance lab");
    driver.wait_until(|driver| driver.has_label("battles a cell"));
    driver.drag_widget("Heat map", [10.0; 2], [10.0; 2]);
    driver.wait_until(|driver| driver.get_game().observe().screens.contains(&"battle"));
    assert_eq!(driver.get_game().party()[0].level, 30);
}

#[test]
fn one_click_loads_the_state_before_a_soft_lock() {
    let town = r#"(
        name: "Town", size: (9, 3), ground: "grass", markers: {"start": (at: (1, 1))},
        things: [Trigger(at: (0, 0), script: [End]), Warp(at: (8, 1), to: ("pit", "bottom"))],
    )"#;
    let pit = r#"(name: "Pit", size: (3, 3), ground: "grass", markers: {"bottom": (at: (1, 1))})"#;
    let mut driver = EditorDriver::with_files(&[("maps/town.ron", town), ("maps/pit.ron", pit)]);
    driver.wait_until(|driver| driver.has_label("Show the soft-lock"));
    driver.click("Play from just before it");
    driver.click("Its route");
    assert!(driver.has_label("1. take the warp to `pit` at (8, 1) on `town`"));
    let observation = driver.get_game().observe();
    assert_eq!(observation.map.as_deref(), Some("town"));
    assert!(observation.position.unwrap().x >= 7);
}

const BOSS_TRAINER: &str =
    r#"(name: "Boss", sprite: "people/elder", team: [(species: "gourdle", level: 30)], boss: true)"#;

#[test]
fn a_trainer_is_simulated_against_the_running_game_or_a_save_file() {
    let mut driver = EditorDriver::with_files(&[("trainers/boss.ron", BOSS_TRAINER)]);
    let content = driver.get_game().content().clone();
    let party = vec![create_typical_creature(&content, content.find_id("emberam").unwrap(), 100)];
    let progress = Progress { party, ..Progress::new(&content, &mut SeededRandom::new(0)) };
    let path = driver.get_path("strong.json");
    SaveFile::new(&content.manifest().id, progress).write(&path).unwrap();

    driver.open_page("boss");
    driver.wait_until(|driver| driver.has_label("The running game's party wins 0.0%"));
    driver.click("Open a file…");
    driver.submit_text(&path.to_string_lossy());
    driver.wait_until(|driver| driver.has_label("This save's party wins 100.0%"));
    driver.click("Fight this now");
    driver.wait_until(|driver| driver.get_game().observe().screens.contains(&"battle"));
    assert_eq!(driver.get_game().party()[0].level, 100);
}

#[test]
fn the_level_curve_plots_each_boss_that_the_bot_battles() {
    let town = r#"(
        name: "Town", size: (5, 1), ground: "grass", markers: {"start": (at: (0, 0))},
        things: [Trigger(at: (3, 0), script: [Battle(foe: Trainer("boss"), win: [End])])],
    )"#;
    let mut driver =
        EditorDriver::with_files(&[("maps/town.ron", town), ("trainers/boss.ron", &BOSS_TRAINER.replace("30", "1"))]);
    driver.open_page("Balance lab");
    driver.click("Level curve");
    driver.wait_until(|driver| driver.has_label("Levels at each boss"));
    assert!(driver.has_label("5.0") && driver.has_label("100%") && !driver.has_label("gave up"));
}

#[test]
fn the_level_curve_reports_why_it_is_unavailable() {
    let mut driver = EditorDriver::new();
    driver.open_page("Balance lab");
    driver.click("Level curve");
    driver.wait_until(|driver| driver.has_label("the pack has no ending"));
}

#[test]
fn a_heat_map_of_400_species_can_be_cancelled_and_restarted() {
    let source = pokemon_content::pack("classic").unwrap().into_iter().find(|(path, _)| *path == "species/daubit.ron");
    let source = str::from_utf8(source.unwrap().1).unwrap();
    let paths: Vec<String> = (5..400).map(|index| format!("species/copy{index}.ron")).collect();
    let mut driver = EditorDriver::with_files(&Vec::from_iter(paths.iter().map(|path| (path.as_str(), source))));
    driver.open_page("Balance lab");
    driver.wait_until(|driver| driver.has_label(" of 400 rows") && !driver.has_label("0 of 400 rows"));
    driver.click("Cancel");
    assert!(!driver.has_label("battles a cell"));
    driver.click("Start again");
    assert!(driver.has_label("Cancel"));
}

#[test]
fn an_overlay_shades_unreachable_tiles() {
    let town = r#"(
        name: "Town", size: (7, 2), ground: "grass", markers: {"start": (at: (0, 0))},
        layers: [Terrain(legend: {'#': "fence"}, rows: ["...#...", "...#..."])],
        things: [Prop(prop: "rock", at: (2, 1)), Person(id: "elder", at: (2, 0), sprite: "people/elder")],
    )"#;
    let mut driver = EditorDriver::with_files(&[("maps/town.ron", town)]);
    driver.click("Overlays");
    driver.click("Unreachable");
    driver.wait_until(|driver| driver.has_label("Unreachable tiles in view: 6"));
    // The map `attic` is before `town` in the proof's tables, and after it in the editor's.
    driver.click("New map");
    driver.submit_text("attic");
    driver.wait_until(|driver| driver.has_label("Unreachable tiles in view: 432"));
}
