//! Tests of importing audio recordings.

use std::fs;

use pokemon_lib::content::Kind;

use crate::driver::EditorDriver;

const MP3: &[u8] = include_bytes!("../../../pokemon-lib/tests/fixtures/media/tone.mp3");
const FLAC: &[u8] = include_bytes!("../../../pokemon-lib/tests/fixtures/media/tone.flac");

#[test]
fn a_dropped_recording_is_imported_unless_it_is_truncated() {
    for (name, bytes, expected) in
        [("tone.mp3", MP3, true), ("tone.flac", FLAC, true), ("tone.mp3", &MP3[..1500], false)]
    {
        let mut driver = EditorDriver::new();
        fs::write(driver.get_path(name), bytes).unwrap();
        driver.drop_file(name);
        driver.click("Import");
        assert_eq!(driver.get_pack().contains(Kind::Sound, "tone"), expected, "{name}");
        assert_eq!(driver.has_label("of its 8000 samples"), !expected, "{name}");
    }
}
