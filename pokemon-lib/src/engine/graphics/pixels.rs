//! A parser for pixel art written as text: a palette, then rows of characters.
//!
//! ```text
//! // an arrow
//! o = #302038
//! o..
//! oo.
//! o..
//! ```

use std::collections::HashMap;

use super::{
    colour::Colour,
    image::{Bitmap, Image},
};

/// A syntax error in a pixel grid.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct PixelGridError {
    /// The line number, counted from 1.
    pub line: usize,
    /// The description of the error.
    pub message: String,
}

/// Parses the pixel grid in `text`. `.` is transparent. Whitespace within a row is ignored, so it can separate frames.
pub fn parse(text: &str) -> Result<Bitmap, PixelGridError> {
    let mut palette = HashMap::from([('.', Colour::default())]);
    let mut bytes = Vec::new();
    let mut width = 0;
    let mut height = 0;
    for (index, line) in text.lines().enumerate() {
        let create_error = |message: String| PixelGridError { line: index + 1, message };
        let line = line.trim();
        let mut symbols = line.chars();
        let Some(first) = symbols.next().filter(|_| !line.starts_with("//")) else { continue };
        let palette_entry =
            symbols.as_str().strip_prefix(char::is_whitespace).and_then(|rest| rest.trim().strip_prefix("= "));
        if let Some(palette_entry) = palette_entry {
            palette.insert(
                first,
                palette_entry.split("//").next().unwrap_or(palette_entry).trim().parse().map_err(create_error)?,
            );
            continue;
        }
        let mut row_width = 0;
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            bytes.extend(
                palette.get(&symbol).ok_or_else(|| create_error(format!("`{symbol}` is not in the palette")))?.0,
            );
            row_width += 1;
        }
        if height > 0 && row_width != width {
            return Err(create_error(format!("this row has {row_width} pixels, but the first has {width}")));
        }
        width = row_width;
        height += 1;
    }
    let bitmap = Bitmap::from_raw(width, height, bytes).filter(|_| height > 0);
    bitmap.ok_or_else(|| PixelGridError { line: 1, message: "there are no rows of pixels".into() })
}

/// Creates an image from `rows` in which `#` is white and `.` is transparent, to be drawn with a tint. Panics if the
/// rows have other symbols or unequal widths.
pub fn create_stencil(rows: &[&str]) -> Image {
    let text = format!("# = #ffffff\n{}", rows.join("\n"));
    Image::from_bitmap(&text, parse(&text).expect("`rows` must have equal widths and contain only `#` and `.`"))
}
