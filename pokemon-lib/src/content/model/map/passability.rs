//! Per-direction passability: the sides through which a cell cannot be entered or left.

use std::ops::{BitOr, Not};

use serde::{Deserialize, Serialize};

use crate::{
    content::syntax::is_default,
    engine::{Direction, Orientation},
};

/// A set of a cell's sides. It is written as a list, such as `[Left, Up]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Vec<Direction>", into = "Vec<Direction>")]
pub struct Sides(u8);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0xf);

    /// The sum of 1 for down, 2 for left, 4 for right and 8 for up.
    pub const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub fn contains(self, side: Direction) -> bool {
        self.0 & Self::from(side).0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&side| self.contains(side))
    }

    /// Adds `side` if it is absent, and removes it if it is present.
    pub fn toggle(&mut self, side: Direction) {
        self.0 ^= Self::from(side).0;
    }

    /// The same sides of a tile that is drawn with `orientation`.
    fn apply_orientation(self, orientation: Orientation) -> Self {
        let transform_side = |side| {
            let side = match side {
                _ if !orientation.swap_axes => side,
                Direction::Down => Direction::Right,
                Direction::Left => Direction::Up,
                Direction::Right => Direction::Down,
                Direction::Up => Direction::Left,
            };
            let is_flipped = if side.offset().x == 0 { orientation.flip_y } else { orientation.flip_x };
            if is_flipped { side.opposite() } else { side }
        };
        self.iter().map(transform_side).collect()
    }
}

impl From<Direction> for Sides {
    #[inline]
    fn from(side: Direction) -> Self {
        Self(match side {
            Direction::Down => 1,
            Direction::Left => 2,
            Direction::Right => 4,
            Direction::Up => 8,
        })
    }
}

impl FromIterator<Direction> for Sides {
    fn from_iter<I: IntoIterator<Item = Direction>>(sides: I) -> Self {
        sides.into_iter().map(Self::from).fold(Self::NONE, BitOr::bitor)
    }
}

impl From<Vec<Direction>> for Sides {
    fn from(sides: Vec<Direction>) -> Self {
        sides.into_iter().collect()
    }
}

impl From<Sides> for Vec<Direction> {
    fn from(sides: Sides) -> Self {
        sides.iter().collect()
    }
}

impl BitOr for Sides {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Sides {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

/// The blocked sides of a cell or a tile. A side in both sets is a wall, and a side in one is a one-way edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Passability {
    /// The sides through which the cell cannot be entered. With all four, the cell is solid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_entry: Sides,
    /// The sides through which the cell cannot be left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_exit: Sides,
}

impl Passability {
    pub const OPEN: Self = Self::with_walls(Sides::NONE);
    pub const SOLID: Self = Self { no_entry: Sides::ALL, no_exit: Sides::NONE };

    /// Blocks `sides` in both directions, as the passage flags of RPG Maker do.
    pub const fn with_walls(sides: Sides) -> Self {
        Self { no_entry: sides, no_exit: sides }
    }

    /// Whether the edge between this cell and `next`, its neighbour in `direction`, can be crossed in that direction.
    #[inline]
    pub fn allows_step(self, direction: Direction, next: Self) -> bool {
        !self.no_exit.contains(direction) && !next.no_entry.contains(direction.opposite())
    }

    /// The passability of a tile that is drawn with `orientation`.
    pub fn apply_orientation(self, orientation: Orientation) -> Self {
        Self {
            no_entry: self.no_entry.apply_orientation(orientation),
            no_exit: self.no_exit.apply_orientation(orientation),
        }
    }
}

impl BitOr for Passability {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self { no_entry: self.no_entry | other.no_entry, no_exit: self.no_exit | other.no_exit }
    }
}
