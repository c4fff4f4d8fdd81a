//! Integer points, rectangles and directions. Y increases downward.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// The virtual screen, in pixels.
pub const SCREEN: Rect = Rect::new(0, 0, 384, 216);

/// A position or an offset, in pixels or in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Point {
    /// The horizontal coordinate, which increases to the right.
    pub x: i32,
    /// The vertical coordinate, which increases downward.
    pub y: i32,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0);

    /// Creates a point from its coordinates.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Returns the Manhattan distance to `other`.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// Returns the direction to `other` along the axis with the greater distance. A tie selects the vertical axis.
    pub fn toward(self, other: Self) -> Direction {
        let delta = other - self;
        match (delta.x.abs() > delta.y.abs(), delta.x < 0, delta.y < 0) {
            (true, true, _) => Direction::Left,
            (true, false, _) => Direction::Right,
            (false, _, true) => Direction::Up,
            (false, _, false) => Direction::Down,
        }
    }

    /// Returns a deterministic 16-bit hash of the coordinates, for pseudo-random variation in scenery.
    pub fn compute_hash(self) -> usize {
        let mixed = (self.x as u32).wrapping_mul(0x9E37_79B1) ^ (self.y as u32).wrapping_mul(0x85EB_CA77);
        ((mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D) >> 16) as usize
    }
}

impl From<(i32, i32)> for Point {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (i32, i32) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Add<Direction> for Point {
    type Output = Self;
    fn add(self, direction: Direction) -> Self {
        self + direction.offset()
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A rectangle that includes its top and left edges, but not its bottom and right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The x coordinate of the left edge.
    pub x: i32,
    /// The y coordinate of the top edge.
    pub y: i32,
    /// The width.
    pub w: i32,
    /// The height.
    pub h: i32,
}

impl Rect {
    /// Creates a rectangle with its top left at (`x`, `y`), width `w` and height `h`.
    pub const fn new(x: i32, y: i32, w: i32, h: i32) -> Self {
        Self { x, y, w, h }
    }

    /// Creates a rectangle of `size` with its top left at `corner`.
    pub const fn at(corner: Point, size: Point) -> Self {
        Self::new(corner.x, corner.y, size.x, size.y)
    }

    /// Creates a rectangle of `size` with the midpoint of its bottom edge at `bottom_centre`.
    pub const fn standing(bottom_centre: Point, size: Point) -> Self {
        Self::new(bottom_centre.x - size.x / 2, bottom_centre.y - size.y, size.x, size.y)
    }

    /// Creates a rectangle of `size` centred on `centre`.
    pub const fn centred(centre: Point, size: Point) -> Self {
        Self::new(centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y)
    }

    /// The top left corner.
    pub const fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The width and height.
    pub const fn size(self) -> Point {
        Point::new(self.w, self.h)
    }

    /// The x coordinate of the right edge, which is exclusive.
    pub const fn right(self) -> i32 {
        self.x + self.w
    }

    /// The y coordinate of the bottom edge, which is exclusive.
    pub const fn bottom(self) -> i32 {
        self.y + self.h
    }

    /// The centre, rounded toward the top left.
    pub const fn centre(self) -> Point {
        Point::new(self.x + self.w / 2, self.y + self.h / 2)
    }

    /// The midpoint of the bottom edge.
    pub const fn feet(self) -> Point {
        Point::new(self.x + self.w / 2, self.bottom())
    }

    /// Whether the width or the height is zero or negative.
    pub const fn is_empty(self) -> bool {
        self.w <= 0 || self.h <= 0
    }

    /// Whether `point` is inside the rectangle.
    pub const fn contains(self, point: Point) -> bool {
        point.x >= self.x && point.x < self.right() && point.y >= self.y && point.y < self.bottom()
    }

    /// Returns the rectangle shrunk by `margin` on every side. A negative `margin` expands it.
    pub const fn inset(self, margin: i32) -> Self {
        Self::new(self.x + margin, self.y + margin, self.w - 2 * margin, self.h - 2 * margin)
    }

    /// Returns the rectangle translated by `offset`.
    pub const fn shifted(self, offset: Point) -> Self {
        Self::new(self.x + offset.x, self.y + offset.y, self.w, self.h)
    }

    /// Returns the area shared with `other`. If there is none, the result is empty and its size may be negative.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// Whether the rectangle shares at least one point with `other`.
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Returns the point inside the rectangle that is nearest to `point`.
    pub fn clamp(self, point: Point) -> Point {
        Point::new(point.x.min(self.right() - 1).max(self.x), point.y.min(self.bottom() - 1).max(self.y))
    }

    /// Iterates over every point inside the rectangle, in row-major order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| Point::new(x, y)))
    }
}

/// One of the four grid directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Toward positive y.
    #[default]
    Down,
    /// Toward negative x.
    Left,
    /// Toward positive x.
    Right,
    /// Toward negative y.
    Up,
}

impl Direction {
    /// Every direction, in declaration order.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The unit vector in this direction.
    pub const fn offset(self) -> Point {
        match self {
            Self::Down => Point::new(0, 1),
            Self::Left => Point::new(-1, 0),
            Self::Right => Point::new(1, 0),
            Self::Up => Point::new(0, -1),
        }
    }

    /// The direction rotated by 180 degrees.
    pub const fn opposite(self) -> Self {
        match self {
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
        }
    }
}
