//! Tests of file import and export: dropped files, Tiled maps, opening other packs, and exporting a game.

use std::{env::consts::EXE_SUFFIX, fs};

use eframe::egui::Key;
use pokemon_editor::LaunchConfig;
use pokemon_lib::{
    authoring::Project,
    content::{Kind, tag},
};

use crate::driver::EditorDriver;

const BALL_SVG: &str = r##"<svg viewBox="0 0 80 80"><circle cx="40" cy="40" r="30" fill="#808080"/></svg>"##;

fn get_pixel_near_centre(driver: &EditorDriver, image_name: &str) -> [u8; 4] {
    let bitmap = driver.get_game().context().content.find_image(image_name).unwrap().bitmap();
    bitmap[(bitmap.width() / 2 + 4, bitmap.height() / 2 + 4)].0
}

#[test]
fn a_dropped_image_replaces_the_sprite_in_its_file_name_and_its_source_is_watched() {
    let mut driver = EditorDriver::new();
    let front = get_pixel_near_centre(&driver, "creatures/daubit-front");
    fs::write(driver.get_path("ball-back.svg"), BALL_SVG).unwrap();
    driver.open_page("daubit");
    driver.drop_file("ball-back.svg");
    assert_eq!(
        ["front", "back"].map(|side| get_pixel_near_centre(&driver, &format!("creatures/daubit-{side}"))),
        [front, [128, 128, 128, 255]]
    );
    driver.press_ctrl(Key::S);
    fs::write(driver.get_path("pack/sources/creatures/daubit-back.svg"), BALL_SVG.replace("#808080", "#ff8080"))
        .unwrap();
    driver.wait_until(|driver| get_pixel_near_centre(driver, "creatures/daubit-back") == [255, 128, 128, 255]);

    fs::write(driver.get_path("letter.png"), "Dear Sir").unwrap();
    driver.drop_file("letter.png");
    assert!(
        driver.has_label("letter.png: not a PNG") && get_pixel_near_centre(&driver, "creatures/daubit-front") == front
    );
}

#[test]
fn a_map_exported_to_tiled_is_imported_when_its_file_is_dropped() {
    let mut driver = EditorDriver::new();
    driver.click("File");
    driver.click("Export this map for Tiled…");
    driver.submit_text(driver.get_path("copy.tmx").to_str().unwrap());
    driver.drop_file("copy.tmx");
    driver.click("Import");
    assert!(driver.has_label("Imported copy"));
    let get_map_size = |name| driver.get_pack().get::<tag::Map>(name).unwrap().size;
    assert_eq!(get_map_size("copy"), get_map_size("town"));
    driver.click("Close");
    driver.press_ctrl(Key::Z);
    assert!(!driver.get_pack().contains(Kind::Map, "copy"));
}

#[test]
fn exporting_over_a_designers_tiled_map_asks_first() {
    for (button, is_kept) in [("Cancel", true), ("Overwrite", false)] {
        let mut driver = EditorDriver::new();
        let path = driver.get_path("own.tmx");
        fs::write(&path, "<map/>").unwrap();
        driver.click("File");
        driver.click("Export this map for Tiled…");
        driver.submit_text(path.to_str().unwrap());
        assert!(driver.has_label("own.tmx exists, and no export wrote it"));
        driver.click(button);
        assert_eq!(fs::read_to_string(&path).unwrap() == "<map/>", is_kept);
    }
}

#[test]
fn saving_a_built_in_pack_prompts_for_a_directory_and_keeps_the_undo_history() {
    let mut driver = EditorDriver::with_built_in_pack();
    driver.open_page("daubit");
    driver.fill_field("Name", "Mine");
    driver.press_ctrl(Key::S);
    driver.submit_text(driver.get_path("pack").to_str().unwrap());
    assert!(driver.has_label("All saved"));
    let id = driver.get_pack().manifest.value.id.clone();
    assert_ne!(id, "classic");
    driver.press_ctrl(Key::Z);
    driver.press_ctrl(Key::S);
    driver.relaunch();
    assert_eq!(driver.get_pack().get::<tag::Species>("daubit").unwrap().name, "Daubit");
    assert_eq!(driver.get_pack().manifest.value.id, id);
}

#[test]
fn a_pack_reopens_from_the_recent_list() {
    let mut driver = EditorDriver::new();
    let first_directory = fs::canonicalize(driver.get_path("pack")).unwrap();
    driver.press_ctrl(Key::N);
    driver.click("Classic");
    driver.fill_field("Folder", driver.get_path("second").to_str().unwrap());
    driver.click("File");
    driver.click_label_containing("Open recent");
    driver.click(driver.get_path("pack").to_str().unwrap());
    assert_eq!(fs::canonicalize(driver.app.state().project().directory().unwrap()).unwrap(), first_directory);
}

#[test]
fn an_exported_game_includes_the_app_and_disables_the_editor() {
    let mut driver = EditorDriver::new();
    driver.click("File");
    driver.click("Hand out the game…");
    driver.submit_text(driver.get_path("out").to_str().unwrap());
    assert!(
        driver.get_path(&format!("out/pocket-meadow{EXE_SUFFIX}")).is_file()
            && !driver.get_path("out/pack/sources").exists()
    );
    assert_eq!(Project::open(&driver.get_path("out/pack")).unwrap().collect_diagnostics(), []);
    assert!(
        LaunchConfig::open(&driver.get_path("out/pack"), true).is_err() && !driver.get_pack().manifest.value.play_only
    );

    let notices = fs::read_to_string(driver.get_path("out/ENGINE-LICENCES.txt")).unwrap();
    for licence in ["../LICENSE-MIT", "../LICENSE-FONTS", "../content/notices/LIBRARIES"] {
        assert!(notices.contains(&fs::read_to_string(licence).unwrap()), "the copy of {licence} is out of date");
    }
}
