//! Colours, written in files as `"#rrggbb"` or `"#rrggbbaa"`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// An sRGB colour as red, green, blue and alpha channels, with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b, 255])
    }

    /// The opacity, from 0 (transparent) to 255 (opaque).
    pub const fn alpha(self) -> u8 {
        self.0[3]
    }

    /// Returns the colour with its opacity replaced by `alpha`.
    pub const fn with_alpha(mut self, alpha: u8) -> Self {
        self.0[3] = alpha;
        self
    }

    /// Multiplies each channel, including alpha, by the same channel of `tint`.
    pub fn tinted(self, tint: Self) -> Self {
        Self(std::array::from_fn(|i| ((u32::from(self.0[i]) * u32::from(tint.0[i]) + 127) / 255) as u8))
    }

    /// Interpolates linearly toward `other`: an `amount` of 0 gives this colour, and 255 gives `other`.
    pub fn mixed(self, other: Self, amount: u8) -> Self {
        let self_weight = u32::from(255 - amount);
        let other_weight = u32::from(amount);
        Self(std::array::from_fn(|i| {
            ((u32::from(self.0[i]) * self_weight + u32::from(other.0[i]) * other_weight + 127) / 255) as u8
        }))
    }

    /// Composites this colour over `below`, with the source-over operator.
    pub fn over(self, below: Self) -> Self {
        let top_alpha = u32::from(self.alpha());
        let bottom_alpha = u32::from(below.alpha());
        match top_alpha {
            0 => below,
            255 => self,
            _ => {
                let alpha = top_alpha + (bottom_alpha * (255 - top_alpha) + 127) / 255;
                below.mixed(self, ((top_alpha * 255 + alpha / 2) / alpha) as u8).with_alpha(alpha as u8)
            }
        }
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self::hex(rgb)),
            Some((8, Ok(rgba))) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(format!("`{text}` is not a colour; write #rrggbb or #rrggbbaa")),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.alpha() == 255 => write!(formatter, "#{:06x}", rgba >> 8),
            rgba => write!(formatter, "#{rgba:08x}"),
        }
    }
}

impl TryFrom<String> for Colour {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}
