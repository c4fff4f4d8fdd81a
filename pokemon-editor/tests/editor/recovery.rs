//! Tests that unsaved edits survive crashes, closing, and changes by other programs.

use std::fs;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use pokemon_lib::{content::tag, save::SaveFile};

use crate::driver::EditorDriver;

fn get_species_name(driver: &EditorDriver) -> &str {
    &driver.get_pack().get::<tag::Species>("daubit").unwrap().name
}

fn create_driver_with_unsaved_edit() -> EditorDriver {
    let mut driver = EditorDriver::new();
    driver.open_page("daubit");
    driver.fill_field("Name", "Mine");
    driver
}

fn edit_species_on_disk(driver: &EditorDriver) {
    let path = driver.get_path("pack/species/daubit.ron");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Daubit", "Theirs")).unwrap();
}

fn has_recovery_file_containing(driver: &EditorDriver, substring: &str) -> bool {
    let files = fs::read_dir(driver.get_path("saves/.editor")).into_iter().flatten().flatten().map(|file| file.path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .flat_map(fs::read_to_string)
        .any(|text| text.contains(substring))
}

#[test]
fn a_change_on_disk_is_an_undo_step() {
    let mut driver = EditorDriver::new();
    edit_species_on_disk(&driver);
    driver.wait_until(|driver| get_species_name(driver) == "Theirs");
    driver.press_ctrl(Key::Z);
    assert_eq!(get_species_name(&driver), "Daubit");
}

#[test]
fn a_file_changed_in_the_editor_and_on_disk_shows_a_conflict_dialog() {
    let mut driver = create_driver_with_unsaved_edit();
    edit_species_on_disk(&driver);
    driver.wait_until(|driver| driver.has_label("Which version do you want?"));
    assert_eq!(get_species_name(&driver), "Mine");
    driver.click("Take the one on disk");
    assert_eq!(get_species_name(&driver), "Theirs");
}

#[test]
fn unsaved_edits_can_be_restored_after_a_crash() {
    let mut driver = create_driver_with_unsaved_edit();
    driver.wait_until(|driver| has_recovery_file_containing(driver, "daubit.ron"));
    driver.relaunch();
    assert_eq!(get_species_name(&driver), "Daubit");
    driver.click("Restore the edits");
    assert_eq!(get_species_name(&driver), "Mine");
    driver.press_ctrl(Key::S);
    driver.relaunch();
    assert!(!driver.has_label("Unsaved edits were found"));
    assert_eq!(get_species_name(&driver), "Mine");
}

#[test]
fn leaving_a_pack_with_unsaved_edits_prompts_to_save() {
    let mut driver = create_driver_with_unsaved_edit();
    driver.press_ctrl(Key::Q);
    driver.click("Cancel");
    driver.press_ctrl(Key::N);
    driver.click("Classic");
    driver.fill_field("Folder", driver.get_path("second").to_str().unwrap());
    assert_eq!(get_species_name(&driver), "Mine");
    driver.click("Save changes");
    assert_eq!(driver.app.state().project().directory(), Some(&*driver.get_path("second")));
    assert!(fs::read_to_string(driver.get_path("pack/species/daubit.ron")).unwrap().contains("Mine"));
}

#[test]
fn closing_the_window_with_unsaved_edits_prompts_to_save() {
    let mut driver = create_driver_with_unsaved_edit();
    driver.app.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    driver.app.step();
    assert!(driver.app.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose));
    driver.app.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.clear();
    driver.run_frames();
    assert!(driver.has_label("Save your changes first?"));
}

#[test]
fn unsaved_edits_to_a_save_file_can_be_restored_after_a_crash() {
    let mut driver = EditorDriver::new();
    driver.open_page("Saves");
    driver.click("Start a game");
    driver.click("Write as JSON or RON…");
    driver.submit_text(driver.get_path("mine.ron").to_str().unwrap());
    driver.fill_field("Money", "4321");
    driver.wait_until(|driver| has_recovery_file_containing(driver, "4321"));
    driver.relaunch();
    driver.click("Restore the edits");
    driver.click("Save changes");
    assert_eq!(SaveFile::read(&driver.get_path("mine.ron")).unwrap().progress.money, 4321);
}

#[test]
fn a_pack_that_is_deleted_while_open_is_saved_again_and_watched_again() {
    let mut driver = EditorDriver::new();
    let files = driver.read_pack_files();
    fs::remove_dir_all(driver.get_path("pack")).unwrap();
    driver.wait_until(|driver| driver.has_label("The pack has gone"));
    driver.click("Close");
    driver.click("Unsaved •");
    assert!(driver.read_pack_files() == files);
    edit_species_on_disk(&driver);
    driver.wait_until(|driver| get_species_name(driver) == "Theirs");
}
