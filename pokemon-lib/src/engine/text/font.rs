//! Bitmap fonts. Text is measured and wrapped here, so its layout is identical on every host.

use std::{convert::Infallible, sync::OnceLock};

use embedded_graphics_core::{self as eg, pixelcolor::BinaryColor};
use u8g2_fonts::{
    FontRenderer, fonts,
    types::{FontColor, VerticalPosition},
};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use crate::engine::{
    geometry::{Point, Rect},
    graphics::{
        colour::Colour,
        image::{Bitmap, Image},
        painter::{Painter, Style},
    },
};

/// The fonts cover Latin-1 and Latin Extended-A.
const GLYPH_COUNT: u32 = 0x180;
/// Typographic punctuation and the ASCII text that is drawn for it. Each entry uses the atlas cell of a control
/// character.
const GLYPH_SUBSTITUTIONS: [(char, &str); 7] =
    [('‘', "'"), ('’', "'"), ('“', "\""), ('”', "\""), ('–', "-"), ('—', "--"), ('…', "...")];
const ATLAS_COLUMNS: i32 = 24;
/// The padding to the left of a glyph's origin in its atlas cell, for glyphs with a negative bearing, such as `j`.
const LEFT_PADDING: i32 = 2;

/// One of the built-in typefaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    /// A 5 by 7 pixel monospaced font.
    Small,
    /// 8-point Helvetica.
    Regular,
    /// 8-point bold Helvetica.
    Bold,
    /// 12-point bold Helvetica.
    Large,
    /// 18-point bold Helvetica.
    Huge,
}

impl Font {
    /// The height of a capital letter, in pixels. The y coordinate of text is the top of its capitals.
    pub const fn cap_height(self) -> i32 {
        match self {
            Self::Small => 6,
            Self::Regular | Self::Bold => 8,
            Self::Large => 12,
            Self::Huge => 19,
        }
    }

    /// Whether the font can draw `character`. A newline counts as drawable, and a missing glyph is drawn as `?`.
    pub fn has_glyph(self, character: char) -> bool {
        character == '\n' || self.get_atlas().find_glyph(character).is_some()
    }

    /// Returns the width of the single line `text`, in pixels.
    pub fn measure_width(self, text: &str) -> i32 {
        let atlas = self.get_atlas();
        text.chars().fold(0, |width, character| atlas.get_glyph_or_fallback(character).advance.saturating_add(width))
    }

    /// Splits `text` into lines of at most `max_width` pixels. A word is split only if it is wider than `max_width` by
    /// itself.
    pub fn wrap_text(self, text: &str, max_width: i32) -> Vec<&str> {
        let mut lines = Vec::new();
        let mut start = 0;
        let mut word_start = 0;
        for (end, opportunity) in linebreaks(text) {
            while self.measure_width(text[start..end].trim_end()) > max_width {
                let break_offset = if word_start > start {
                    word_start
                } else {
                    start + self.count_fitting_bytes(&text[start..end], max_width)
                };
                lines.push(text[start..break_offset].trim_end());
                start = break_offset;
            }
            word_start = end;
            if opportunity == BreakOpportunity::Mandatory && (start < end || lines.is_empty()) {
                lines.push(text[start..end].trim_end());
                start = end;
            }
        }
        lines
    }

    /// Returns how many bytes of `text` fit in `max_width` pixels. It includes at least one character, so that wrapping
    /// terminates.
    fn count_fitting_bytes(self, text: &str, max_width: i32) -> usize {
        let atlas = self.get_atlas();
        let mut used_width = 0;
        let overflow = text.char_indices().find(|&(offset, character)| {
            used_width += atlas.get_glyph_or_fallback(character).advance;
            used_width > max_width && offset > 0
        });
        overflow.map_or(text.len(), |(offset, _)| offset)
    }

    fn get_atlas(self) -> &'static GlyphAtlas {
        static ATLASES: [OnceLock<GlyphAtlas>; 5] = [const { OnceLock::new() }; 5];
        ATLASES[self as usize].get_or_init(|| {
            let renderer = match self {
                Self::Small => FontRenderer::new::<fonts::u8g2_font_5x7_tf>(),
                Self::Regular => FontRenderer::new::<fonts::u8g2_font_helvR08_te>(),
                Self::Bold => FontRenderer::new::<fonts::u8g2_font_helvB08_te>(),
                Self::Large => FontRenderer::new::<fonts::u8g2_font_helvB12_te>(),
                Self::Huge => FontRenderer::new::<fonts::u8g2_font_helvB18_te>(),
            };
            GlyphAtlas::build(self, &renderer)
        })
    }
}

/// A font, a colour and an optional drop shadow, with methods that draw text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextStyle {
    /// The typeface and size.
    pub font: Font,
    /// The colour of the glyphs.
    pub colour: Colour,
    /// The colour of a shadow that is offset one pixel right and down.
    pub shadow: Option<Colour>,
}

impl TextStyle {
    /// This style with `font`.
    pub const fn with_font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// This style with `colour`.
    pub const fn with_colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// This style with no drop shadow.
    pub const fn without_shadow(self) -> Self {
        Self { shadow: None, ..self }
    }

    /// Draws the line `text` with the top left of its capitals at (`x`, `y`), and returns the x coordinate of its end.
    pub fn draw_left_aligned(self, painter: &mut dyn Painter, x: i32, y: i32, text: &str) -> i32 {
        if let Some(shadow) = self.shadow {
            self.with_colour(shadow).without_shadow().draw_left_aligned(painter, x + 1, y + 1, text);
        }
        let atlas = self.font.get_atlas();
        let style = Style::tint(self.colour);
        text.chars().fold(x, |x, character| {
            let glyph = atlas.get_glyph_or_fallback(character);
            if !glyph.source_area.is_empty() {
                painter.image(
                    &atlas.image,
                    glyph.source_area,
                    Rect::at(Point::new(x, y) + glyph.offset, glyph.source_area.size()),
                    style,
                );
            }
            x.saturating_add(glyph.advance)
        })
    }

    /// Draws the line `text` so that it ends at `x`, and returns the x coordinate of its start.
    pub fn draw_right_aligned(self, painter: &mut dyn Painter, x: i32, y: i32, text: &str) -> i32 {
        let start = x - self.font.measure_width(text);
        self.draw_left_aligned(painter, start, y, text);
        start
    }

    /// Draws the line `text` centred on `x`.
    pub fn draw_centred(self, painter: &mut dyn Painter, x: i32, y: i32, text: &str) {
        self.draw_left_aligned(painter, x - self.font.measure_width(text) / 2, y, text);
    }

    /// Draws the line `text`, truncated with an ellipsis if it is wider than `max_width` pixels.
    pub fn draw_truncated(self, painter: &mut dyn Painter, x: i32, y: i32, max_width: i32, text: &str) {
        if self.font.measure_width(text) <= max_width {
            self.draw_left_aligned(painter, x, y, text);
        } else {
            let end = self.draw_left_aligned(
                painter,
                x,
                y,
                &text[..self.font.count_fitting_bytes(text, max_width - self.font.measure_width("…"))],
            );
            self.draw_left_aligned(painter, end, y, "…");
        }
    }

    /// Wraps `text`, draws the lines that fit in `area`, and returns the y coordinate below the last one.
    pub fn draw_paragraph(self, painter: &mut dyn Painter, area: Rect, text: &str) -> i32 {
        let line_height = self.font.cap_height() + 4;
        let lines = self.font.wrap_text(text, area.w).into_iter().take(((area.h + 4) / line_height) as usize);
        lines.fold(area.y, |y, line| {
            self.draw_left_aligned(painter, area.x, y, line);
            y + line_height
        })
    }
}

#[derive(Clone, Copy)]
struct Glyph {
    source_area: Rect,
    offset: Point,
    advance: i32,
}

struct GlyphAtlas {
    image: Image,
    glyphs: Vec<Option<Glyph>>,
}

impl GlyphAtlas {
    fn build(font: Font, renderer: &FontRenderer) -> Self {
        let cell_size = font.cap_height() * 2 + 2;
        let mut target = AtlasDrawTarget(Bitmap::new(
            (ATLAS_COLUMNS * cell_size) as u32,
            GLYPH_COUNT / ATLAS_COLUMNS as u32 * cell_size as u32,
        ));
        let glyphs = (0..GLYPH_COUNT as i32).map(|code| {
            let code_point_text = char::from_u32(code as u32)?.to_string();
            let text = GLYPH_SUBSTITUTIONS.get(code as usize).map_or(code_point_text.as_str(), |(_, text)| text);
            let baseline = Point::new(
                code % ATLAS_COLUMNS * cell_size + LEFT_PADDING,
                code / ATLAS_COLUMNS * cell_size + cell_size * 3 / 4,
            );
            let origin = eg::geometry::Point::new(baseline.x, baseline.y);
            let font_colour = FontColor::Transparent(BinaryColor::On);
            let metrics = renderer.render(text, origin, VerticalPosition::Baseline, font_colour, &mut target).ok()?;
            let source_area = metrics.bounding_box.map_or(Rect::default(), |area| {
                Rect::new(area.top_left.x, area.top_left.y, area.size.width as i32, area.size.height as i32)
            });
            let offset = source_area.corner() - baseline + Point::new(0, font.cap_height());
            Some(Glyph { source_area, offset, advance: metrics.advance.x }).filter(|glyph| glyph.advance > 0)
        });
        let glyphs = glyphs.collect();
        Self { image: Image::from_bitmap(&format!("font {font:?}"), target.0), glyphs }
    }

    fn find_glyph(&self, character: char) -> Option<Glyph> {
        let index = match character as u32 {
            code @ 0x20..GLYPH_COUNT => code as usize,
            _ => GLYPH_SUBSTITUTIONS.iter().position(|&(substituted, _)| substituted == character)?,
        };
        self.glyphs[index]
    }

    fn get_glyph_or_fallback(&self, character: char) -> Glyph {
        self.find_glyph(character).or(self.glyphs['?' as usize]).expect("every font has a question mark")
    }
}

/// The bitmap into which `u8g2_fonts` renders the atlas.
struct AtlasDrawTarget(Bitmap);

impl eg::geometry::OriginDimensions for AtlasDrawTarget {
    fn size(&self) -> eg::geometry::Size {
        eg::geometry::Size::new(self.0.width(), self.0.height())
    }
}

impl eg::draw_target::DrawTarget for AtlasDrawTarget {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = eg::Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for eg::Pixel(position, _) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(position.x as u32, position.y as u32) {
                pixel.0 = Colour::WHITE.0;
            }
        }
        Ok(())
    }
}
