//! The functions that the module imports from `site/game.js`, and wrappers for them.

use std::cell::RefCell;

use pokemon_lib::save::SaveTime;

#[allow(unsafe_code, reason = "imports must be declared so; the page only reads what these point at")]
#[cfg_attr(target_family = "wasm", link(wasm_import_module = "page"))]
unsafe extern "C" {
    safe fn show_pixels(rgba: *const u8, length: usize);
    safe fn show_status(json: *const u8, length: usize);
    safe fn show_failure(message: *const u8, length: usize);
    safe fn play_samples(channel: u32, pairs: *const [f32; 2], count: usize);
    safe fn stop_music();
    /// If true, the value is in the inbox.
    safe fn read_storage(key: *const u8, key_length: usize) -> bool;
    /// If false, the cause is in the inbox.
    safe fn write_storage(key: *const u8, key_length: usize, value: *const u8, value_length: usize) -> bool;
    /// If false, the cause is in the inbox.
    safe fn remove_storage(key: *const u8, key_length: usize) -> bool;
    /// Puts the keys in the inbox, as a JSON array.
    safe fn list_storage();
    safe fn get_unix_milliseconds() -> f64;
    safe fn get_utc_offset_minutes() -> i32;
    safe fn download_file(name: *const u8, name_length: usize, text: *const u8, text_length: usize);
    safe fn pick_file();
}

thread_local! {
    /// The buffer through which JavaScript passes bytes to the module.
    pub static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// In the order of `CHANNELS` in `site/sound.js`.
#[derive(Clone, Copy)]
pub enum AudioChannel {
    Music,
    Effect,
    Jingle,
}

pub fn draw_pixels(rgba: &[u8]) {
    show_pixels(rgba.as_ptr(), rgba.len());
}

pub fn report_status(status: &serde_json::Value) {
    let json = status.to_string();
    show_status(json.as_ptr(), json.len());
}

pub fn report_error(message: &str) {
    show_failure(message.as_ptr(), message.len());
}

/// Plays `samples` on `channel`. Music is queued after earlier samples, and the other channels start immediately.
pub fn play_frames(channel: AudioChannel, samples: &[[f32; 2]]) {
    play_samples(channel as u32, samples.as_ptr(), samples.len());
}

pub fn stop_music_channel() {
    stop_music();
}

pub fn read_stored(key: &str) -> Option<String> {
    read_storage(key.as_ptr(), key.len()).then(take_inbox_text)
}

pub fn write_stored(key: &str, value: &str) -> Result<(), String> {
    if write_storage(key.as_ptr(), key.len(), value.as_ptr(), value.len()) { Ok(()) } else { Err(take_inbox_text()) }
}

pub fn remove_stored(key: &str) -> Result<(), String> {
    if remove_storage(key.as_ptr(), key.len()) { Ok(()) } else { Err(take_inbox_text()) }
}

pub fn list_stored_keys() -> Vec<String> {
    list_storage();
    serde_json::from_slice(&INBOX.take()).unwrap_or_default()
}

pub fn get_current_time() -> Option<SaveTime> {
    SaveTime::new(get_unix_milliseconds() as i64, get_utc_offset_minutes().try_into().ok()?)
}

pub fn download_text(name: &str, text: &str) {
    download_file(name.as_ptr(), name.len(), text.as_ptr(), text.len());
}

/// The page answers later, through `finish_import`, `cancel_import` or `fail_import`.
pub fn open_file_picker() {
    pick_file();
}

pub fn take_inbox_text() -> String {
    String::from_utf8_lossy(&INBOX.take()).into()
}
