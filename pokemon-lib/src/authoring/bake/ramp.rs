//! The colour ramp: the five tones in which a flat colour is shaded.

use crate::engine::Colour;

/// A step of the colour ramp, from darkest to lightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Line,
    Deep,
    Shade,
    Base,
    Light,
}

const VIOLET_HUE: f32 = 0.72;
const YELLOW_HUE: f32 = 0.14;

/// Shifts dark tones toward violet and light tones toward yellow, which looks more vivid than changing only the
/// brightness.
pub fn shade_colour(colour: Colour, tone: Tone) -> Colour {
    let (target_hue, max_hue_shift, saturation_shift, brightness) = match tone {
        Tone::Line => (VIOLET_HUE, 0.07, 0.25, 0.34),
        Tone::Deep => (VIOLET_HUE, 0.05, 0.14, 0.62),
        Tone::Shade => (VIOLET_HUE, 0.025, 0.08, 0.82),
        Tone::Base => return colour,
        Tone::Light => (YELLOW_HUE, 0.025, -0.16, 1.16),
    };
    let [hue, saturation, value] = to_hsv(colour);
    let hue_shift = ((target_hue - hue + 0.5).rem_euclid(1.0) - 0.5).clamp(-max_hue_shift, max_hue_shift);
    from_hsv(
        (hue + hue_shift).rem_euclid(1.0),
        (saturation + saturation_shift).clamp(0.0, 1.0),
        (value * brightness).min(1.0),
    )
}

fn to_hsv(Colour([r, g, b, _]): Colour) -> [f32; 3] {
    let (max_channel, min_channel) = (r.max(g).max(b), r.min(g).min(b));
    if max_channel == min_channel {
        return [0.0, 0.0, f32::from(max_channel) / 255.0];
    }
    let chroma = f32::from(max_channel - min_channel);
    let (sector, rising, falling) = if max_channel == r {
        (0.0, g, b)
    } else if max_channel == g {
        (2.0, b, r)
    } else {
        (4.0, r, g)
    };
    let hue = (sector + (f32::from(rising) - f32::from(falling)) / chroma) / 6.0;
    [hue.rem_euclid(1.0), chroma / f32::from(max_channel), f32::from(max_channel) / 255.0]
}

fn from_hsv(hue: f32, saturation: f32, value: f32) -> Colour {
    let compute_channel = |offset: f32| {
        let sector = (offset + hue * 6.0) % 6.0;
        (255.0 * value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
    };
    Colour([compute_channel(5.0), compute_channel(3.0), compute_channel(1.0), 255])
}
