//! Reconnection, on a mock device.

use std::sync::Mutex;

use kira::backend::Renderer;
use pokemon_lib::engine::audio::{SoundSource, notes, synth::SAMPLE_RATE};

use super::*;

const TIMEOUT: Duration = Duration::from_secs(30);

/// `None` while the mock device is unplugged. Otherwise it holds the renderer, once the device has been opened.
static DEVICE: Mutex<Option<Option<Renderer>>> = Mutex::new(None);

struct MockBackend;

impl Backend for MockBackend {
    type Settings = ();
    type Error = &'static str;

    fn setup(_settings: (), _buffer_size: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        *DEVICE.lock().unwrap().as_mut().ok_or("the mock device is unplugged")? = Some(renderer);
        Ok(())
    }
}

fn set_plugged_in(is_plugged_in: bool) {
    *DEVICE.lock().unwrap() = is_plugged_in.then_some(None);
}

fn wait_until_connected(output: &mut AudioOutput<MockBackend>, expected: bool) {
    let start = Instant::now();
    while output.is_connected() != expected {
        assert!(start.elapsed() < TIMEOUT, "is_connected did not become {expected}");
        thread::sleep(Duration::from_millis(10));
        output.update(&Options::default(), false, Duration::ZERO);
    }
}

/// Renders one second, and returns the frequency of its second half in hertz.
fn measure_frequency() -> usize {
    let mut device = DEVICE.lock().unwrap();
    let renderer = device.as_mut().unwrap().as_mut().unwrap();
    let mut samples = vec![0.0; SAMPLE_RATE as usize];
    renderer.on_start_processing();
    renderer.process(&mut samples, 1);
    2 * samples[samples.len() / 2..].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
}

#[test]
fn music_starts_when_a_device_appears_and_resumes_after_a_disconnection() {
    let score = notes::parse("tempo 60\nvoice v sine\nv: a4/4 a5").unwrap();
    let music = Sound { name: "music".into(), source: SoundSource::Notes(score.into()) };
    let mut output = AudioOutput::<MockBackend>::open();
    output.play(&Cue::Music(Some(music.into()))).unwrap();
    assert!(!output.is_connected());

    for expected_frequency in [440, 880] {
        set_plugged_in(true);
        wait_until_connected(&mut output, true);
        let frequency = measure_frequency();
        assert!(frequency.abs_diff(expected_frequency) <= 4, "{frequency} Hz, expected {expected_frequency}");
        set_plugged_in(false);
        wait_until_connected(&mut output, false);
    }
}
