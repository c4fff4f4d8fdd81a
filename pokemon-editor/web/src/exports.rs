//! The functions that the module exports to JavaScript.

#![allow(unsafe_code, reason = "the page finds these functions by name")]

use std::{cell::RefCell, time::Duration};

use pokemon_lib::{
    content::{Content, MANIFEST_PATH, Pack},
    save::TransferEvent,
};

use crate::{
    bundle,
    host::WebHost,
    page::{self, INBOX},
};

thread_local! {
    static HOST: RefCell<Option<WebHost>> = const { RefCell::new(None) };
}

/// Allocates `length` bytes in the inbox, the buffer through which JavaScript passes data, and returns its address.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(Vec::as_mut_ptr)
}

/// Starts the game whose bundle is in the inbox.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn start(seed: u32) {
    std::panic::set_hook(Box::new(|panic| page::report_error(&panic.to_string())));
    match bundle::decode(&INBOX.take()).filter(|files| files.iter().any(|(path, _)| *path == MANIFEST_PATH)) {
        Some(files) => HOST.set(Some(WebHost::new(Content::compile(&Pack::from_files(files)), seed.into()))),
        None => page::report_error("pack.bin is damaged"),
    }
}

/// Handles the JSON events in the inbox, advances the game by `seconds`, and draws it.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn frame(seconds: f64, minutes_since_midnight: u16) {
    let elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    match serde_json::from_slice(&INBOX.take()) {
        Ok(events) => with_host(|host| host.run_frame(events, elapsed, minutes_since_midnight)),
        Err(error) => page::report_error(&error.to_string()),
    }
}

/// Sends up to `samples` more stereo frames of the current music to the page.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn more_music(samples: usize) {
    with_host(|host| host.audio_output.continue_music(samples));
}

/// Whether the page should take the lock on its storage and call [`serve_store`].
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn has_store_work() -> bool {
    with_host(|host| host.saves.has_pending_work())
}

/// Answers the game's requests to its store.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn serve_store() {
    with_host(WebHost::serve_store);
}

/// Whether leaving the page now would lose anything that the player has done.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn has_unsaved_progress() -> bool {
    with_host(|host| host.has_unsaved_progress())
}

/// Takes the file that the player chose. The inbox holds `name_length` bytes of its name, and then its contents.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn finish_import(name_length: usize) {
    let mut name = INBOX.take();
    let bytes = name.split_off(name_length);
    let event = TransferEvent::FileRead { name: String::from_utf8_lossy(&name).into(), bytes };
    with_host(|host| host.saves.push_transfer_event(event));
}

/// Reports that the player chose no file.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn cancel_import() {
    with_host(|host| host.saves.push_transfer_event(TransferEvent::Cancelled));
}

/// Reports that the file could not be read. The cause is in the inbox.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn fail_import() {
    with_host(|host| host.saves.push_transfer_event(TransferEvent::Failed(page::take_inbox_text())));
}

/// Calls `operation` on the host. Returns `T::default()` if the game has not started.
fn with_host<T: Default>(operation: impl FnOnce(&mut WebHost) -> T) -> T {
    HOST.with_borrow_mut(|host| host.as_mut().map(operation).unwrap_or_default())
}
