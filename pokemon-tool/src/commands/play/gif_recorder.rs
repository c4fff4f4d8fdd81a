//! Records a run as a GIF. Each frame holds only the pixels that changed, which keeps the file small.

use std::{cmp::Reverse, collections::HashMap};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use pokemon_lib::{
    Game,
    engine::{Bitmap, Point, SCREEN, TICKS_PER_SECOND},
};

/// Ten minutes.
pub const MAX_GIF_TICKS: u64 = 10 * 60 * TICKS_PER_SECOND as u64;
/// GIF delays are in centiseconds, and three ticks is the shortest interval that is a whole number of them.
const TICKS_PER_FRAME: u64 = 3;
const CENTISECONDS_PER_FRAME: u16 = 5;
/// The palette index that leaves a pixel unchanged.
const TRANSPARENT_INDEX: u8 = 0;

type Rgb = [u8; 3];

pub struct GifRecorder {
    encoder: Encoder<Vec<u8>>,
    scale: u16,
    tick_count: u64,
    /// The image after the frames so far, row by row.
    displayed_pixels: Vec<Option<Rgb>>,
    /// The latest frame, which is written once its duration is known.
    pending_frame: Option<Frame<'static>>,
}

impl GifRecorder {
    pub fn new(scale: u16) -> anyhow::Result<Self> {
        let mut encoder = Encoder::new(Vec::new(), SCREEN.w as u16 * scale, SCREEN.h as u16 * scale, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            scale,
            tick_count: 0,
            displayed_pixels: vec![None; (SCREEN.w * SCREEN.h) as usize],
            pending_frame: None,
        })
    }

    pub fn add_tick(&mut self, game: &Game) -> anyhow::Result<()> {
        self.tick_count += 1;
        if self.tick_count % TICKS_PER_FRAME != 1 {
            return Ok(());
        }
        if let Some(frame) = self.create_delta_frame(game.screenshot().bitmap()) {
            if let Some(previous_frame) = self.pending_frame.replace(frame) {
                self.encoder.write_frame(&previous_frame)?;
            }
        } else if let Some(frame) = &mut self.pending_frame {
            frame.delay += CENTISECONDS_PER_FRAME;
        }
        Ok(())
    }

    /// Returns the bytes of the GIF file.
    pub fn finish(mut self) -> anyhow::Result<Vec<u8>> {
        if let Some(frame) = &self.pending_frame {
            self.encoder.write_frame(frame)?;
        }
        Ok(self.encoder.into_inner()?)
    }

    /// The frame that turns `displayed_pixels` into `screen`, or `None` if they are equal.
    fn create_delta_frame(&mut self, screen: &Bitmap) -> Option<Frame<'static>> {
        let to_pixel_index = |position: Point| (position.y * SCREEN.w + position.x) as usize;
        let pixels = SCREEN.points().zip(screen.pixels().map(|pixel| [pixel[0], pixel[1], pixel[2]]));
        let changed: Vec<(Point, Rgb)> = pixels
            .filter(|&(position, colour)| self.displayed_pixels[to_pixel_index(position)] != Some(colour))
            .collect();
        let (top, bottom) = (changed.first()?.0.y, changed.last()?.0.y + 1);
        let columns = changed.iter().map(|(position, _)| position.x);
        let (left, right) = (columns.clone().min()?, columns.max()? + 1);

        let (palette, palette_indices) = build_palette(changed.iter().map(|&(_, colour)| colour));
        let mut indices = vec![TRANSPARENT_INDEX; self.displayed_pixels.len()];
        for (position, colour) in changed {
            let index = palette_indices[&colour];
            indices[to_pixel_index(position)] = index;
            self.displayed_pixels[to_pixel_index(position)] = Some(palette[usize::from(index)]);
        }
        let scale = i32::from(self.scale);
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge * scale);
        let points = (top..bottom).flat_map(|y| (left..right).map(move |x| Point::new(x / scale, y / scale)));
        let (width, height) = ((right - left) as u16, (bottom - top) as u16);
        let pixels = Vec::from_iter(points.map(|position| indices[to_pixel_index(position)]));
        let frame = Frame::from_palette_pixels(width, height, pixels, palette.concat(), Some(TRANSPARENT_INDEX));
        let (left, top) = (left as u16, top as u16);
        Some(Frame { left, top, delay: CENTISECONDS_PER_FRAME, dispose: DisposalMethod::Keep, ..frame })
    }
}

/// A palette of the most frequent `colours`, and the nearest palette index for each colour. A quantiser would blend
/// colours, which spoils pixel art. Rare colours are instead approximated for one frame and corrected in the next.
fn build_palette(colours: impl Iterator<Item = Rgb>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut counts: HashMap<Rgb, u32> = HashMap::new();
    for colour in colours {
        *counts.entry(colour).or_default() += 1;
    }
    let mut sorted_colours = Vec::from_iter(counts.keys().copied());
    sorted_colours.sort_by_key(|colour| (Reverse(counts[colour]), *colour));
    let palette = Vec::from_iter([Rgb::default()].into_iter().chain(sorted_colours.iter().copied()).take(256));
    let find_nearest_index = |colour: Rgb| {
        let distance =
            |other: &Rgb| other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
        (0..=u8::MAX)
            .zip(&palette)
            .skip(1)
            .min_by_key(|(_, other)| distance(other))
            .map_or(TRANSPARENT_INDEX, |(index, _)| index)
    };
    let palette_indices = sorted_colours.iter().map(|&colour| (colour, find_nearest_index(colour))).collect();
    (palette, palette_indices)
}
