//! An autosave never replaces the only copy of another line of play.

use std::{fs, path::Path};

use pokemon_lib::{
    Button,
    save::{MemorySaves, SaveFile, SaveFolder, SaveStore, Slot},
    screens::Route,
};
use tempfile::tempdir;

use crate::{
    saves::{compile_without_opening, create_save, open_slot_menu, open_store},
    support::TestPlayer,
};

/// Sets the player's money, which identifies the autosave, and walks to the next map, which writes it.
fn autosave_with_money<S: SaveStore>(player: &mut TestPlayer<S>, money: u32) {
    player.run_until_idle();
    let mut progress = player.game.progress();
    progress.money = money;
    let start_map = create_save(0).progress.position.map.name().clone();
    let direction = if player.observe().map == Some(start_map) { "U" } else { "D" };
    player.game.set_progress(progress);
    let map = player.observe().map;
    for _ in 0..20 {
        player.walk(direction);
        if player.observe().map != map {
            player.run_until_idle();
            return player.wait(2);
        }
    }
    panic!("the player never left {map:?}");
}

fn load_row(directory: &Path, label: &str) -> TestPlayer<SaveFolder> {
    let mut player = open_slot_menu(directory);
    player.choose_entry(label);
    player.run_until_idle();
    player
}

fn start_new_game(directory: &Path) -> TestPlayer<SaveFolder> {
    let mut player = TestPlayer::with_store(compile_without_opening(), 1, open_store(directory));
    player.choose_entry("New game");
    player.run_until_idle();
    player
}

/// The money in each displaced autosave, in ascending order.
fn list_displaced_money(store: &impl SaveStore) -> Vec<u32> {
    let mut money = Vec::from_iter(store.list_displaced_autosaves().values().map(|save| save.progress.money));
    money.sort_unstable();
    money
}

#[test]
fn playing_on_from_an_old_slot_keeps_the_newer_autosave_which_can_be_loaded() {
    let directory = tempdir().unwrap();
    open_store(directory.path()).write(Slot::One, &create_save(1)).unwrap();
    autosave_with_money(&mut load_row(directory.path(), "Slot 1"), 2);
    let mut player = load_row(directory.path(), "Slot 1");
    (3..6).for_each(|money| autosave_with_money(&mut player, money));
    assert_eq!(list_displaced_money(&player.store), [2]);

    let mut player = load_row(directory.path(), "Older autosave");
    assert_eq!(player.observe().money, 2);
    autosave_with_money(&mut player, 6);
    assert_eq!(list_displaced_money(&player.store), [5], "the two lines have changed places");
}

#[test]
fn each_new_game_keeps_the_autosave_of_the_one_before_in_every_store() {
    fn play_three_games(store: impl SaveStore) -> Vec<u32> {
        let mut player = TestPlayer::with_store(compile_without_opening(), 1, store);
        for money in 1..=3 {
            player.game.open(Route::Title);
            player.wait(2);
            player.choose_entry("New game");
            autosave_with_money(&mut player, money * 10);
            autosave_with_money(&mut player, money);
        }
        list_displaced_money(&player.store)
    }
    assert_eq!(play_three_games(open_store(tempdir().unwrap().path())), [1, 2]);
    assert_eq!(play_three_games(MemorySaves::default()), [1, 2]);
}

#[test]
fn two_copies_that_continue_one_autosave_keep_one_autosave_each() {
    let directory = tempdir().unwrap();
    open_store(directory.path()).write(Slot::Auto, &create_save(0)).unwrap();
    let mut players = [(); 2].map(|()| load_row(directory.path(), "Autosave"));
    autosave_with_money(&mut players[0], 1);
    for money in 2..24 {
        autosave_with_money(&mut players[(money as usize + 1) % 2], money);
        assert_eq!(list_displaced_money(&open_store(directory.path())), [money - 1]);
    }
}

#[test]
fn one_line_of_play_adds_no_files_and_its_saves_stop_growing() {
    let directory = tempdir().unwrap();
    let mut player = start_new_game(directory.path());
    let mut ancestor_sizes = Vec::new();
    for money in 0..12 {
        autosave_with_money(&mut player, money);
        if money % 2 == 0 {
            player.tap(Button::Menu);
            ["Save", "Slot 1"]
                .into_iter()
                .chain((money > 0).then_some("Yes"))
                .for_each(|label| player.choose_entry(label));
            player.run_until_text("was saved");
        }
        player = load_row(directory.path(), if money % 2 == 0 { "Slot 1" } else { "Autosave" });
        ancestor_sizes.push(serde_json::to_vec(&player.game.save_file().unwrap().ancestors).unwrap().len());
    }
    let mut names = Vec::from_iter(fs::read_dir(directory.path()).unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["autosave.backup.json", "autosave.json", "slot1.backup.json", "slot1.json"]);
    assert_eq!(ancestor_sizes[6], ancestor_sizes[11]);
}

#[test]
fn an_autosave_that_a_slot_continues_is_not_kept() {
    let directory = tempdir().unwrap();
    let mut player = start_new_game(directory.path());
    autosave_with_money(&mut player, 1);
    player.tap(Button::Menu);
    ["Save", "Slot 1"].into_iter().for_each(|label| player.choose_entry(label));
    autosave_with_money(&mut start_new_game(directory.path()), 2);
    assert_eq!(list_displaced_money(&player.store), [0_u32; 0]);
}

#[test]
fn a_format_1_autosave_is_replaced_only_by_its_own_line() {
    for (is_continued, expected) in [(true, &[][..]), (false, &[7])] {
        let directory = tempdir().unwrap();
        SaveFile { version: 1, ..(*create_save(7)).clone() }.write(&directory.path().join("autosave.json")).unwrap();
        let mut player =
            if is_continued { load_row(directory.path(), "Autosave") } else { start_new_game(directory.path()) };
        autosave_with_money(&mut player, 8);
        assert_eq!(list_displaced_money(&player.store), expected);
    }
}

#[test]
fn the_backup_of_a_damaged_autosave_is_kept_from_another_line() {
    let directory = tempdir().unwrap();
    create_save(7).write(&directory.path().join("autosave.backup.json")).unwrap();
    fs::write(directory.path().join("autosave.json"), "{").unwrap();
    let mut player = start_new_game(directory.path());
    (1..3).for_each(|money| autosave_with_money(&mut player, money));
    assert_eq!(list_displaced_money(&player.store), [7]);
}

#[test]
fn a_displaced_autosave_is_deleted_only_after_asking() {
    let directory = tempdir().unwrap();
    (1..=3).for_each(|money| open_store(directory.path()).write(Slot::Auto, &create_save(money)).unwrap());
    let mut player = open_slot_menu(directory.path());
    ["Manage saves", "Delete", "Older autosave"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    player.tap(Button::Confirm);
    assert_eq!(list_displaced_money(&player.store), [1, 2], "the question starts on No");
    ["Older autosave", "Yes"].into_iter().for_each(|label| player.choose_entry(label));
    assert_eq!(list_displaced_money(&player.store).len(), 1);
    ["Older autosave", "Yes", "Autosave"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert_eq!((list_displaced_money(&player.store).len(), player.observe().money), (0, 3));
}
