//! Saves and slots on disk.

mod autosaves;
mod transfer;

use std::{
    collections::BTreeSet,
    env, fs,
    path::Path,
    process::{self, Command, Stdio},
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use pokemon_lib::{
    Game,
    content::{Content, ItemRef, Kind, model::Status, syntax::from_ron, tag},
    engine::{Button, SeededRandom},
    rules::{
        Creature, CreatureLocation, Progress,
        battle::{Choice, Need, Outcome, session::BattleSession},
    },
    save::*,
};
use tempfile::tempdir;

use crate::support::{TestPlayer, compile_test_pack, create_creature, create_progress, load_test_pack};

fn create_save(money: u32) -> Arc<SaveFile> {
    Arc::new(SaveFile::new("tests", Progress { money, ..create_progress(&compile_test_pack(&[])) }))
}

/// The tests' pack without its opening script, so that a new game starts free to walk.
pub fn compile_without_opening() -> Arc<Content> {
    let mut pack = load_test_pack(&[]);
    pack.manifest.value_mut().unwrap().start.script = Default::default();
    Content::compile(&pack)
}

fn open_store(path: &Path) -> SaveFolder {
    SaveFolder::new(path, "tests")
}

fn open_slot_menu(path: &Path) -> TestPlayer<SaveFolder> {
    let mut player = TestPlayer::with_store(compile_test_pack(&[]), 1, open_store(path));
    player.choose_entry("Continue");
    player
}

#[test]
fn a_write_keeps_the_previous_save_which_is_offered_when_the_slot_is_damaged() {
    let directory = tempdir().unwrap();
    [1, 2].into_iter().for_each(|money| open_store(directory.path()).write(Slot::Two, &create_save(money)).unwrap());
    let text = fs::read_to_string(directory.path().join("slot2.json")).unwrap();
    fs::write(directory.path().join("slot2.json"), &text[..text.len() / 2]).unwrap();

    let mut player = open_slot_menu(directory.path());
    player.choose_entry("Slot 2: This save is damaged, but it has a backup.");
    player.choose_entry("Yes");
    player.run_until_idle();
    assert!(player.has_message("slot2.json:") && player.observe().money == 1, "{:?}", player.messages);
}

#[test]
fn an_unloadable_slot_shows_the_cause_confirms_a_write_and_is_preserved() {
    let newer = r#"{"version": 99, "pack": "tests", "progress": {"wings": 2}}"#.to_owned();
    let foreign = SaveFile { pack: "other".into(), ..(*create_save(0)).clone() }.to_text(Format::Json);
    for (text, expected_text) in
        [(newer, "a newer version"), (foreign, "another game, other"), ("\0\0".into(), "damaged")]
    {
        let directory = tempdir().unwrap();
        fs::write(directory.path().join("slot1.json"), &text).unwrap();
        let mut player = open_slot_menu(directory.path());
        assert!(player.game.read().menu[0].contains(expected_text));
        player.game.load(create_save(7).progress.clone());
        player.tap(Button::Menu);
        player.choose_entry("Save");
        player.choose_entry("Slot 1");
        player.run_until_idle();
        assert_eq!(player.game.read().cursor, Some(1), "the question starts on No");
        assert_eq!(fs::read_to_string(directory.path().join("slot1.json")).unwrap(), text);
        player.choose_entry("Yes");
        player.run_until_text("was saved");
        assert_eq!(fs::read_to_string(directory.path().join("slot1.json.kept-1")).unwrap(), text);
        assert_eq!(SaveFile::read(&directory.path().join("slot1.json")).unwrap().progress.money, 7);
    }
}

#[test]
fn a_failed_write_is_reported_and_the_game_continues() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("file"), "").unwrap();
    let mut player =
        TestPlayer::with_store(compile_test_pack(&[]), 1, open_store(&directory.path().join("file/saves")));
    player.game.load(create_save(0).progress.clone());
    player.tap(Button::Menu);
    ["Save", "Slot 1"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_text("The game was not saved: cannot write in");
    player.run_until_idle();
    [Button::Cancel; 2].into_iter().for_each(|button| player.tap(button));
    player.walk("UUUUUUU");
    player.wait(2);
    assert!(player.observe().notice.is_some_and(|notice| notice.starts_with("Autosave failed")));
    assert!(player.game.has_unsaved_progress());
    assert!(player.take_step(pokemon_lib::engine::Direction::Down));
}

#[test]
fn a_save_from_another_process_is_not_overwritten_without_confirmation() {
    let directory = tempdir().unwrap();
    let read_money = || SaveFile::read(&directory.path().join("slot2.json")).unwrap().progress.money;
    let mut player = TestPlayer::with_store(compile_test_pack(&[]), 1, open_store(directory.path()));
    player.game.load(create_save(1).progress.clone());
    player.tap(Button::Menu);
    player.choose_entry("Save");
    player.move_cursor_to("Slot 2");
    open_store(directory.path()).write(Slot::Two, &create_save(2)).unwrap();
    player.tap(Button::Confirm);
    player.run_until_text("another program has just changed this slot");
    assert_eq!(read_money(), 2);
    ["Slot 2", "Yes"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_text("was saved");
    assert_eq!(read_money(), 1);
}

#[test]
fn a_save_times_out_if_the_host_never_replies() {
    let mut game = Game::new(compile_test_pack(&[]), 1);
    game.load(create_save(0).progress.clone());
    game.open(pokemon_lib::screens::Route::Slots(pokemon_lib::screens::SlotMode::Save));
    for _ in 0..200 {
        game.tick(Button::Confirm);
    }
    assert!(game.read().text.unwrap().contains("did not answer"));
}

/// The test spawns two child processes of itself, which save until they are killed. The files that a reader sees at any
/// point in a write are those that a crash at that point would leave.
#[test]
fn killing_two_concurrently_saving_processes_corrupts_no_file() {
    const DIRECTORY_VARIABLE: &str = "SAVE_UNTIL_KILLED_IN";
    if let Some(path) = env::var_os(DIRECTORY_VARIABLE) {
        let (mut store, own_save) = (open_store(path.as_ref()), create_save(process::id()));
        // The `running` file is deleted when the parent test ends, even if it fails.
        while store.directory().with_file_name("running").exists() {
            store.write(Slot::One, &own_save).unwrap();
            store.write_options(&Options::default()).unwrap();
        }
        return;
    }
    let directory = tempdir().unwrap();
    let (path, name) = (directory.path().join("saves"), std::thread::current().name().unwrap().to_owned());
    fs::write(directory.path().join("running"), "").unwrap();
    [0, 0].into_iter().for_each(|money| open_store(&path).write(Slot::One, &create_save(money)).unwrap());
    open_store(&path).write_options(&Options::default()).unwrap();
    let read_writer_ids = || {
        assert_eq!(open_store(&path).options(), Some(Options::default()));
        ["slot1.json", "slot1.backup.json"].map(|name| SaveFile::read(&path.join(name)).unwrap().progress.money)
    };
    for _ in 0..3 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", &name]).env(DIRECTORY_VARIABLE, &path).stdout(Stdio::null());
        let mut children = [(); 2].map(|()| command.spawn().unwrap());
        let mut writer_ids = BTreeSet::new();
        while !children.iter().all(|child| writer_ids.contains(&child.id())) {
            writer_ids.extend(read_writer_ids());
            assert!(children.iter_mut().all(|child| child.try_wait().unwrap().is_none()), "a write failed");
        }
        for mut child in children {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
    let [last, _] = read_writer_ids();
    open_store(&path).write(Slot::One, &create_save(0)).unwrap();
    assert_eq!(read_writer_ids(), [0, last], "the lock must be released when its process exits");
    assert!(!path.join("slot1.json.kept-1").exists() && !path.join("options.json.kept-1").exists());
}

#[test]
fn a_save_with_removed_content_loads_reports_it_and_preserves_it() {
    let (directory, full_content) = (tempdir().unwrap(), compile_test_pack(&[]));
    let mut original = (*create_save(0)).clone();
    original.progress.add_item(&ItemRef::new("sun_shard"), 4);
    open_store(directory.path()).write(Slot::One, &Arc::new(original.clone())).unwrap();

    let mut reduced = load_test_pack(&[]);
    reduced.documents_mut::<tag::Species>().remove("puddlin");
    reduced.documents_mut::<tag::Move>().remove("flare");
    reduced.documents_mut::<tag::Item>().remove("sun_shard");
    reduced.documents_mut::<tag::Item>().remove("oat_cake");
    let mut player = TestPlayer::with_store(Content::compile(&reduced), 1, open_store(directory.path()));
    ["Continue", "Slot 1"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert!(
        ["species puddlin", "move flare", "item sun_shard"].iter().all(|name| player.messages.join(" ").contains(name)),
        "{:?}",
        player.messages
    );
    player.interact();
    ["Wild", "Run"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();

    let mut reloaded =
        SaveFile::parse(&player.game.save_file().unwrap().to_text(Format::Json), Format::Json, "").unwrap().progress;
    assert_eq!(reloaded.link(&full_content), []);
    assert_eq!((reloaded.party, reloaded.bag), (original.progress.party, original.progress.bag));
}

#[test]
fn no_rule_modifies_a_creature_or_a_move_that_is_missing_from_the_pack() {
    let (full_content, mut reduced) = (compile_test_pack(&[]), load_test_pack(&[]));
    reduced.documents_mut::<tag::Species>().remove("puddlin");
    reduced.documents_mut::<tag::Move>().remove("flare");
    let (reduced, random) = (full_content.recompile(&reduced), &mut SeededRandom::new(1));
    // More HP than the placeholder species allows, so that clamping to its maximum would be detected.
    let unknown_species = Creature {
        hp: 150,
        status: Some(Status::Poison),
        ..create_creature(&full_content, r#"(species: "puddlin", level: 90)"#)
    };
    let mut partner = create_creature(&full_content, r#"(species: "cindillo", level: 50, moves: ["flare", "nudge"])"#);
    partner.moves[0].pp = 3;
    let egg = Creature { egg: Some(1), hp: 7, ..unknown_species.clone() };
    let original = Progress { party: vec![unknown_species, partner, egg], ..create_progress(&full_content) };

    let mut progress = original.clone();
    progress.relink(&full_content, &reduced);
    let mut opponent = from_ron(r#"Wild(species: "radlet", level: 2)"#).unwrap();
    reduced.link(&mut opponent);
    let (mut session, _) = BattleSession::begin(&reduced, &mut progress, &opponent, random);
    assert!(session.play_turn(&reduced, &mut progress, Choice::Switch(0), random).is_err());
    while session.play_turn(&reduced, &mut progress, Choice::Move(1), random).is_ok() {}
    assert_eq!(session.battle().need(), Need::Over(Outcome::Won));
    let tonic = reduced.get_reference(reduced.find_id("tonic").unwrap());
    progress.add_item(&tonic, 1);
    assert_eq!(progress.use_item(&reduced, &tonic, 0, random), None);
    assert_eq!((0..200).find_map(|_| progress.count_step(&reduced, random)), None);
    progress.heal_party(&reduced);
    assert!(progress.move_creature(&reduced, CreatureLocation::Party(2), CreatureLocation::Storage(0, 0)));
    assert!(progress.leave_at_nursery(&reduced, 0));
    progress.relink(&reduced, &full_content);

    assert_eq!([&progress.nursery.guests[0], &progress.storage[0][0]], [&original.party[0], &original.party[2]]);
    assert_eq!(progress.party[0].moves, original.party[1].moves);
}

#[test]
fn a_save_loads_after_a_species_and_a_map_were_renamed() {
    let mut renamed = load_test_pack(&[]);
    let (species, map) = (
        renamed.documents_mut::<tag::Species>().remove("puddlin").unwrap(),
        renamed.documents_mut::<tag::Map>().remove("village").unwrap(),
    );
    renamed.insert::<tag::Species>("dribble", (*species.value).clone());
    renamed.insert::<tag::Map>("hamlet", (*map.value).clone());
    let chain = [("puddlin".into(), "drip".into()), ("drip".into(), "dribble".into())];
    renamed.manifest.value_mut().unwrap().aliases =
        [(Kind::Species.into(), chain.into()), (Kind::Map.into(), [("village".into(), "hamlet".into())].into())].into();

    let mut game = Game::new(Content::compile(&renamed), 1);
    assert_eq!(game.load(create_save(0).progress.clone()), []);
    let observation = game.observe();
    assert_eq!(
        (observation.map.as_deref(), observation.position, &*observation.party[1].species),
        (Some("hamlet"), Some((10, 6).into()), "dribble")
    );
}

#[test]
fn quitting_asks_only_while_there_is_unsaved_progress() {
    let mut player = TestPlayer::on_field(&compile_test_pack(&[]), |_| {});
    let start_map = player.observe().map;
    while player.observe().map == start_map {
        assert!(player.take_step(pokemon_lib::engine::Direction::Up));
        player.run_until_idle();
    }
    player.wait(600);
    assert!(!player.game.has_unsaved_progress(), "the autosave holds everything but the time played");
    player.walk("U");
    assert!(player.game.has_unsaved_progress());
    player.tap(Button::Menu);
    ["Quit", "Yes", "Continue", "Autosave"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert!(player.has_message("Quit without saving?") && !player.game.has_unsaved_progress());
    player.tap(Button::Menu);
    player.choose_entry("Quit");
    assert_eq!(player.observe().screens, ["title"]);
}

/// A store with only the methods that [`SaveStore`] requires.
#[derive(Default)]
struct MinimalStore([SlotState; 4]);

impl SaveStore for MinimalStore {
    fn slots(&self) -> Slots {
        Slots { states: self.0.clone(), newest: None }
    }

    fn options(&self) -> Option<Options> {
        None
    }

    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String> {
        self.0[slot as usize] = SlotState::Ready(save.clone());
        Ok(())
    }

    fn write_options(&mut self, _options: &Options) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn a_store_that_keeps_no_displaced_autosave_loads_and_new_game_asks_first() {
    let mut store = MinimalStore::default();
    store.write(Slot::Auto, &create_save(9)).unwrap();
    let mut player = TestPlayer::with_store(compile_test_pack(&[]), 1, store);
    ["New game", "No", "Continue", "Autosave"].into_iter().for_each(|label| player.choose_entry(label));
    player.run_until_idle();
    assert!(player.has_message("write over the autosave"));
    assert_eq!(player.observe().money, 9);
}

#[test]
fn two_copies_that_change_different_options_keep_both_changes() {
    let directory = tempdir().unwrap();
    let mut players = [(); 2].map(|()| TestPlayer::with_store(compile_test_pack(&[]), 1, open_store(directory.path())));
    for (player, label) in players.iter_mut().zip(["Text speed", "Always run"]) {
        player.choose_entry("Options");
        player.choose_entry(label);
    }
    let expected = Options { text_speed: TextSpeed::Fast, always_run: true, ..Options::default() };
    assert_eq!(open_store(directory.path()).options(), Some(expected));
}

#[test]
fn merged_key_bindings_keep_both_changes_and_give_each_key_one_button() {
    let bind = |keys: &[(Button, &str)]| Options {
        keys: keys.iter().map(|&(button, key)| (button, key.to_owned())).collect(),
        ..Options::default()
    };
    let mut store = MemorySaves::default();
    store.write_options(&bind(&[(Button::Up, "I"), (Button::Down, "K"), (Button::Run, "R")])).unwrap();
    store.change_options(&bind(&[(Button::Run, "R")]), &bind(&[(Button::Left, "K")])).unwrap();
    assert_eq!(store.options(), Some(bind(&[(Button::Up, "I"), (Button::Left, "K")])));
}

#[test]
fn a_slot_shows_the_local_date_of_its_save_or_else_of_its_file() {
    let directory = tempdir().unwrap();
    let dated = SaveFile { saved_at: SaveTime::new(1_000_000_000_000, -330), ..(*create_save(1)).clone() };
    assert!(dated.to_text(Format::Json).contains(r#""saved_at": "2001-09-08T20:16:40-05:30""#));
    dated.write(&directory.path().join("slot1.json")).unwrap();
    let undated_path = directory.path().join("slot2.json");
    create_save(2).write(&undated_path).unwrap();
    let mid_june_2005 = UNIX_EPOCH + Duration::from_secs(1_118_836_800);
    fs::File::options().write(true).open(undated_path).unwrap().set_modified(mid_june_2005).unwrap();

    let reading = open_slot_menu(directory.path()).game.read();
    assert!(reading.menu[0].ends_with("2001-09-08 20:16") && reading.menu[1].contains("2005-06-1"), "{reading:?}");
    assert_eq!(reading.cursor, Some(1), "the cursor starts on the newest save");

    let before = SaveTime::new(UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - 1, 0);
    open_store(directory.path()).write(Slot::Three, &Arc::new(dated)).unwrap();
    assert!(SaveFile::read(&directory.path().join("slot3.json")).unwrap().saved_at > before);
}

#[test]
fn background_autosaves_reply_in_order_and_are_flushed_on_drop() {
    let directory = tempdir().unwrap();
    let mut saves = BackgroundSaves::new(open_store(directory.path()));
    assert_eq!(saves.serve(&[StoreRequest::Write(Slot::Auto, create_save(1))]), []);
    let replies = saves.serve(&[StoreRequest::Write(Slot::One, create_save(2))]);
    assert_eq!([&replies[1], &replies[3]], [&StoreReply::Written(Slot::Auto), &StoreReply::Written(Slot::One)]);
    saves.serve(&[StoreRequest::Write(Slot::Auto, create_save(3))]);
    drop(saves);
    assert_eq!(SaveFile::read(&directory.path().join("autosave.json")).unwrap().progress.money, 3);
}

#[test]
fn an_unloadable_autosave_is_not_replaced_silently() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("autosave.json"), r#"{"version": 99}"#).unwrap();
    let mut player = TestPlayer::with_store(compile_test_pack(&[]), 1, open_store(directory.path()));
    player.game.load(create_save(0).progress.clone());
    player.walk("UUUUUUU");
    assert!(player.observe().notice.unwrap().contains("kept under another name"));
    assert_eq!(fs::read_to_string(directory.path().join("autosave.json.kept-1")).unwrap(), r#"{"version": 99}"#);
}
