//! A row of numbered tiles, and its text form.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{content::syntax::LIMIT_PHRASE, engine::Orientation};

/// The maximum width and height of a map, in tiles.
pub const MAX_MAP_SIDE: i32 = 1024;

/// A tile of one of a map's tilesets.
///
/// It is written as its number, after `N:` if it is not from the first tileset, and before any of `d` (swap the
/// axes), `x` and `y` (flip): `12`, `1:40`, `7dx`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    /// An index into the map's `tilesets`.
    pub tileset_index: u8,
    pub number: u32,
    pub orientation: Orientation,
}

impl FromStr for Tile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim_end_matches(['d', 'x', 'y']);
        let has_suffix = |letter: char| text[digits.len()..].contains(letter);
        let orientation = Orientation { swap_axes: has_suffix('d'), flip_x: has_suffix('x'), flip_y: has_suffix('y') };
        let (set, number) = digits.split_once(':').unwrap_or(("0", digits));
        match (set.parse(), number.parse()) {
            (Ok(tileset_index), Ok(number)) => Ok(Self { tileset_index, number, orientation }),
            _ => Err(format!("`{text}` is not a tile; write `.` for none, or as in `12`, `1:40` or `7x`")),
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.tileset_index > 0 {
            write!(formatter, "{}:", self.tileset_index)?;
        }
        let Orientation { swap_axes, flip_x, flip_y } = self.orientation;
        let letter = |is_set: bool, letter: &'static str| if is_set { letter } else { "" };
        write!(formatter, "{}{}{}{}", self.number, letter(swap_axes, "d"), letter(flip_x, "x"), letter(flip_y, "y"))
    }
}

/// A row of tiles from the left edge of a map, separated by spaces, with `.` for none. It may be shorter than the map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TileRow(pub Arc<[Option<Tile>]>);

impl TryFrom<String> for TileRow {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let cell = |cell: &str| if cell == "." { Ok(None) } else { cell.parse().map(Some) };
        let mut cells = text.split_whitespace();
        let row = cells.by_ref().take(MAX_MAP_SIDE as usize).map(cell).collect::<Result<_, _>>().map(Self)?;
        if cells.next().is_none() { Ok(row) } else { Err(format!("this row is {LIMIT_PHRASE} {MAX_MAP_SIDE} tiles")) }
    }
}

impl From<TileRow> for String {
    fn from(row: TileRow) -> Self {
        let cell = |cell: &Option<Tile>| cell.map_or_else(|| ".".to_owned(), |tile| tile.to_string());
        row.0.iter().map(cell).collect::<Vec<_>>().join(" ")
    }
}
