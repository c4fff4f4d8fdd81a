//! Exporting and importing saves from the slots screen.

use std::{cell::RefCell, sync::Arc};

use pokemon_lib::{Button, save::*};

use crate::{
    saves::create_save,
    support::{TestPlayer, compile_test_pack},
};

/// A store with file dialogs that the test controls.
#[derive(Default)]
struct MockHost {
    store: MemorySaves,
    exports: RefCell<Vec<(String, SaveFile)>>,
    next_event: RefCell<Option<TransferEvent>>,
}

impl FileTransfer for MockHost {
    fn start_export(&self, file_name: &str, save: &SaveFile) {
        self.exports.borrow_mut().push((file_name.into(), save.clone()));
    }

    fn start_import(&self) {}

    fn poll_event(&self) -> Option<TransferEvent> {
        self.next_event.take()
    }
}

impl SaveStore for MockHost {
    fn slots(&self) -> Slots {
        self.store.slots()
    }

    fn options(&self) -> Option<Options> {
        self.store.options()
    }

    fn write(&mut self, slot: Slot, save: &Arc<SaveFile>) -> Result<(), String> {
        self.store.write(slot, save)
    }

    fn write_options(&mut self, options: &Options) -> Result<(), String> {
        self.store.write_options(options)
    }

    fn serve(&mut self, requests: &[StoreRequest]) -> Vec<StoreReply> {
        let mut replies = self.store.serve(requests);
        self.serve_transfers(self, "tests", requests, &mut replies);
        replies
    }
}

fn open_load_screen(saves: &[(Slot, u32)]) -> TestPlayer<MockHost> {
    let mut host = MockHost::default();
    saves.iter().for_each(|&(slot, money)| host.write(slot, &create_save(money)).unwrap());
    let mut player = TestPlayer::with_store(compile_test_pack(&[]), 1, host);
    player.choose_entry("Continue");
    player
}

/// Ends the open dialog with `event`, after longer than the timeout of other requests.
fn close_dialog(player: &mut TestPlayer<MockHost>, event: TransferEvent) {
    player.wait(600);
    player.store.next_event.replace(Some(event));
    player.wait(3);
}

fn import_file(player: &mut TestPlayer<MockHost>, name: &str, text: &str) {
    ["Manage saves", "Import"].into_iter().for_each(|label| player.choose_entry(label));
    close_dialog(player, TransferEvent::FileRead { name: name.into(), bytes: text.into() });
}

#[test]
fn the_chosen_save_is_exported_whole_and_a_failure_gives_its_cause() {
    let mut player = open_load_screen(&[(Slot::One, 1), (Slot::Two, 2)]);
    ["Manage saves", "Export", "Slot 2"].into_iter().for_each(|label| player.choose_entry(label));
    assert_eq!(*player.store.exports.borrow(), [("tests-slot2.json".into(), (*create_save(2)).clone())]);
    close_dialog(&mut player, TransferEvent::Failed("the disk is full".into()));
    player.run_until_text("not exported: the disk is full");
    player.choose_entry("Slot 1");
    close_dialog(&mut player, TransferEvent::Exported);
    player.run_until_text("was exported");
}

#[test]
fn a_format_1_ron_save_is_imported_where_there_is_no_save_yet() {
    let mut player = open_load_screen(&[]);
    let text = SaveFile { version: 1, ..(*create_save(5)).clone() }.to_text(Format::Ron);
    import_file(&mut player, "mine.RON", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    player.choose_entry("Slot 3");
    player.run_until_text("was imported");
    assert_eq!(player.store.slots().states[2], SlotState::Ready(create_save(5)));
    player.choose_entry("Slot 3");
    player.run_until_idle();
    assert_eq!(player.observe().money, 5);
}

#[test]
fn an_import_replaces_a_save_only_after_asking() {
    let mut player = open_load_screen(&[(Slot::One, 1)]);
    import_file(&mut player, "mine.json", &create_save(5).to_text(Format::Json));
    assert_eq!(player.game.read().cursor, Some(1), "the cursor starts on an empty slot");
    player.choose_entry("Slot 1");
    player.run_until_idle();
    player.tap(Button::Confirm);
    assert_eq!(player.store.slots().states[0], SlotState::Ready(create_save(1)), "the question starts on No");
    ["Slot 1", "Yes"].into_iter().for_each(|label| player.choose_entry(label));
    assert_eq!(player.store.slots().states[0], SlotState::Ready(create_save(5)));
}

#[test]
fn a_file_that_cannot_be_loaded_is_refused_with_its_cause() {
    let other_pack = SaveFile::new("other", Default::default()).to_text(Format::Json);
    for (text, cause) in [
        ("{\"version\": 1,\n\"pa", "bad.json:2:3: the file is cut short"),
        ("", "the file is empty"),
        (r#"{"version": 99}"#, "newer version"),
        (r#"{"version": 2, "saved_at": "yesterday"}"#, "`yesterday` is not a date and time"),
        (&other_pack, "another game, other"),
    ] {
        let mut player = open_load_screen(&[]);
        import_file(&mut player, "bad.json", text);
        assert!(
            player.get_text().starts_with("The file was not imported") && player.get_text().contains(cause),
            "{}",
            player.get_text()
        );
        assert_eq!(player.store.slots(), Slots::default());
    }
}

#[test]
fn a_dialog_that_is_cancelled_or_never_closes_returns_to_the_slots() {
    let mut player = open_load_screen(&[(Slot::One, 1)]);
    ["Manage saves", "Import"].into_iter().for_each(|label| player.choose_entry(label));
    close_dialog(&mut player, TransferEvent::Cancelled);
    ["Manage saves", "Import"].into_iter().for_each(|label| player.choose_entry(label));
    player.tap(Button::Cancel);
    player.choose_entry("Slot 1");
    player.run_until_idle();
    assert_eq!(player.observe().money, 1);
}
