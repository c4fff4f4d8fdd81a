//! `sound render` on recordings.

use std::{path::Path, process::Command};

#[test]
fn a_recording_renders_to_stereo_at_its_own_sample_rate() {
    let directory = tempfile::tempdir().unwrap();
    let output_path = directory.path().join("out.wav");
    for name in ["tone.mp3", "tone.flac", "piped.wav", "rear-left.ogg"] {
        let input_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pokemon-lib/tests/fixtures/media").join(name);
        let mut command = Command::new(env!("CARGO_BIN_EXE_pokemon-tool"));
        let output = command.args(["sound", "render"]).args([&input_path, &output_path]).output().unwrap();
        assert!(output.stdout.starts_with(b"1.00 s"), "{name}: {output:?}");
        let mut reader = hound::WavReader::open(&output_path).unwrap();
        assert_eq!((reader.spec().channels, reader.spec().sample_rate, reader.duration()), (2, 8000, 8000), "{name}");
        assert!(reader.samples::<i16>().any(|sample| sample.unwrap() > 4000), "{name} is silent");
        std::fs::remove_file(&output_path).unwrap();
    }
}
