//! Reports damaged images and recordings, and music with voices of unequal length. Opening a pack skips these checks,
//! because they read whole files.

use std::{error::Error, io::Cursor};

use rayon::prelude::*;

use crate::{
    content::{Code, Diagnostic, Document, Pack, io::files, tag},
    engine::audio::{Sound, SoundSource, recording::Recording, score::WHOLE_NOTE},
};

pub fn check(pack: &Pack) -> Vec<Diagnostic> {
    // An image that was created in memory has no source bytes.
    let images = Vec::from_iter(pack.documents::<tag::Image>().values()).into_par_iter();
    let images = images.filter(|document| document.error.is_none() && !document.source.is_empty());
    let images = images.filter_map(|document| {
        let message = format!("the picture is damaged: {}", verify_png(&document.source).err()?);
        Some(Diagnostic::new(Code::Unreadable, message).with_file(&*document.path))
    });
    let music = pack.documents::<tag::Music>().values().map(|document| (document, true));
    let effects = pack.documents::<tag::Sound>().values().map(|document| (document, false));
    let recordings = Vec::from_iter(music.chain(effects)).into_par_iter().filter_map(|(document, is_music)| {
        Some(check_recording(&document.value, is_music).err()?.with_file(&*document.path))
    });
    let mut diagnostics: Vec<_> = images.chain(recordings).collect();
    diagnostics.extend(pack.documents::<tag::Music>().values().flat_map(check_voice_lengths));
    diagnostics
}

/// Decodes one row at a time, so that even the largest image needs little memory.
fn verify_png(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    if reader.info().color_type == png::ColorType::Indexed && reader.info().palette.is_none() {
        return Err("it has no palette".into());
    }
    while reader.next_row()?.is_some() {}
    Ok(())
}

/// Only music loops, so an effect's loop points are not checked.
fn check_recording(sound: &Sound, is_music: bool) -> Result<(), Diagnostic> {
    let SoundSource::Recording(bytes) = &sound.source else { return Ok(()) };
    match Recording::open_verified(bytes)?.get_loop_range() {
        Err(error) if is_music => {
            Err(Diagnostic::new(Code::InvalidLoop, error).with_help("the whole file repeats until this is corrected"))
        }
        _ => Ok(()),
    }
}

/// Music loops when its longest voice ends, so a shorter voice leaves a gap.
fn check_voice_lengths(document: &Document<Sound>) -> Vec<Diagnostic> {
    let SoundSource::Notes(score) = &document.value.source else { return Vec::new() };
    let text = files::decode_text(&document.source).unwrap_or_default();
    let declarations = (1..).zip(text.lines()).filter_map(|(line_number, line)| {
        let mut words = line.split_whitespace();
        words.next().filter(|&word| word == "voice").and(words.next()).map(|name| (line_number, name))
    });
    let short_voices =
        score.voices.iter().zip(declarations).filter(|(voice, _)| (1..score.get_length()).contains(&voice.length));
    let diagnostics = short_voices.map(|(voice, (line, name))| {
        let beats = f64::from(score.get_length() - voice.length) * 4.0 / f64::from(WHOLE_NOTE);
        Diagnostic::new(Code::UnevenVoices, format!("`{name}` ends {beats} quarter notes before the longest voice"))
            .with_help("if that is meant, end it with rests")
            .with_line(&text, line)
            .with_file(&*document.path)
    });
    diagnostics.collect()
}
