//! A mixer backend that loads ALSA at run time, so that building needs no development package.

#![allow(unsafe_code, reason = "calls a C library")]

use std::{
    ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use kira::backend::{Backend, Renderer};
use libloading::Library;
use pokemon_lib::engine::audio::synth::SAMPLE_RATE;

const PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const INTERLEAVED: c_int = 3;
const CHANNELS: usize = 2;
const LATENCY_MICROSECONDS: c_uint = 50_000;
const FRAMES_PER_WRITE: usize = 512;

type Handle = *mut c_void;

/// An open PCM device and the ALSA functions that operate on it.
struct Pcm {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    /// Keeps the functions loaded.
    _library: Library,
}

// SAFETY: an ALSA handle may be used from any one thread at a time, and `Pcm` is not shared.
unsafe impl Send for Pcm {}

impl Pcm {
    fn open() -> Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: each signature is the one in alsa/pcm.h, and the handle is used only once it has been opened.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            let open = *library
                .get::<unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int>("snd_pcm_open")?;
            let configure =
                *library.get::<unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int>(
                    "snd_pcm_set_params",
                )?;
            let write = *library.get("snd_pcm_writei")?;
            let recover = *library.get("snd_pcm_recover")?;
            let close = *library.get("snd_pcm_close")?;
            // ALSA logs many errors to stderr when there is no sound card. A no-op handler suppresses them.
            extern "C" fn ignore_error() {}
            library.get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>("snd_lib_error_set_handler")?(ignore_error);
            let mut handle = std::ptr::null_mut();
            if open(&mut handle, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return Err("there is no sound device".into());
            }
            let pcm = Self { handle, write, recover, close, _library: library };
            let status =
                configure(handle, FORMAT_S16_LE, INTERLEAVED, CHANNELS as c_uint, SAMPLE_RATE, 1, LATENCY_MICROSECONDS);
            if status < 0 { Err("the sound device cannot play 16-bit stereo".into()) } else { Ok(pcm) }
        }
    }

    /// Blocks until the device accepts `samples`. Returns false after an unrecoverable error.
    fn write_samples(&mut self, samples: &[i16]) -> bool {
        // SAFETY: the handle is open, and the buffer holds the number of frames that is passed.
        unsafe {
            let written = (self.write)(self.handle, samples.as_ptr().cast(), (samples.len() / CHANNELS) as c_ulong);
            written >= 0 || (self.recover)(self.handle, written as c_int, 1) >= 0
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

pub struct AlsaBackend {
    pcm: Option<Pcm>,
    stopped: Arc<AtomicBool>,
}

impl Backend for AlsaBackend {
    type Settings = ();
    type Error = Box<dyn std::error::Error>;

    fn setup(_settings: (), _buffer_size: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self { pcm: Some(Pcm::open()?), stopped: Arc::default() }, SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), Self::Error> {
        let mut pcm = self.pcm.take().ok_or("the device was started twice")?;
        let stopped = self.stopped.clone();
        std::thread::Builder::new().name("sound".into()).spawn(move || {
            let mut mixed = [0.0; FRAMES_PER_WRITE * CHANNELS];
            while !stopped.load(Ordering::Relaxed)
                && pcm.write_samples(&mixed.map(|sample: f32| ((sample * f32::from(i16::MAX)) as i16).to_le()))
            {
                renderer.on_start_processing();
                renderer.process(&mut mixed, CHANNELS as u16);
            }
        })?;
        Ok(())
    }
}

impl Drop for AlsaBackend {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
