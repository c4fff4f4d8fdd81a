//! Computes the cells that a Tiled object covers.

use std::{f64::consts::TAU, ops::Range};

use crate::{
    authoring::import::tiled::file::{
        format::{TmxObject, Vertex},
        layer_data::MAX_COORDINATE,
    },
    engine::{Direction, Point, Rect},
};

const ELLIPSE_SIDE_COUNT: u32 = 32;

/// An object's outline, measured in cells.
pub struct ObjectOutline(Vec<Vertex>);

impl ObjectOutline {
    /// `offset` is the layer's offset in pixels. `anchor` is the location of the object's position within its bounding
    /// box, from 0 to 1.
    pub fn from_object(object: &TmxObject, offset: Vertex, anchor: Vertex, cell_size: Point) -> Self {
        let (cell_width, cell_height) = (f64::from(cell_size.x), f64::from(cell_size.y));
        // A box that is narrower than a cell is widened about its centre, so that a thin wall still blocks.
        let scale_to_box = |(x, y): (f64, f64)| Vertex {
            x: (0.5 - anchor.x) * object.width + x * object.width.max(cell_width),
            y: (0.5 - anchor.y) * object.height + y * object.height.max(cell_height),
        };
        let outline: Vec<Vertex> = if !object.polygon.is_empty() {
            object.polygon.clone()
        } else if !object.polyline.is_empty() {
            object.polyline.clone()
        } else if object.ellipse && object.width > cell_width && object.height > cell_height {
            let angles = (0..ELLIPSE_SIDE_COUNT).map(|side| f64::from(side) * TAU / f64::from(ELLIPSE_SIDE_COUNT));
            angles.map(|angle| scale_to_box((angle.cos() / 2.0, angle.sin() / 2.0))).collect()
        } else {
            [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(scale_to_box).into()
        };
        let (sin, cos) = object.rotation.to_radians().sin_cos();
        let to_cell_space = |Vertex { x, y }| Vertex {
            x: (object.x + offset.x + x * cos - y * sin) / cell_width,
            y: (object.y + offset.y + x * sin + y * cos) / cell_height,
        };
        Self(outline.into_iter().map(to_cell_space).collect())
    }

    /// The bounding box, rounded to whole cells. It covers at least one cell.
    pub fn get_cell_bounds(&self) -> Rect {
        let snap_to_cells = |(low, high): (f64, f64)| {
            let length = (high - low).round().max(1.0);
            (floor_with_tolerance((low + high - length) / 2.0 + 0.5), floor_with_tolerance(length))
        };
        let ((x, w), (y, h)) =
            (snap_to_cells(self.get_extent(|vertex| vertex.x)), snap_to_cells(self.get_extent(|vertex| vertex.y)));
        Rect::new(x, y, w, h)
    }

    /// The cells of `bounds` whose centres are inside the outline.
    pub fn iter_covered_cells(&self, bounds: Rect) -> impl Iterator<Item = Point> {
        let search_area = self.get_cell_bounds().inset(-1).intersection(bounds);
        search_area.points().filter(|position| {
            self.contains(f64::from(position.x) + 0.5 + EPSILON, f64::from(position.y) + 0.5 + EPSILON)
        })
    }

    /// The cell sides in `bounds` that a polyline blocks: it blocks a step if it passes between the two cells' centres.
    pub fn find_blocked_sides(&self, bounds: Rect) -> impl Iterator<Item = (Point, Direction)> {
        let edges = self.0.windows(2).flat_map(move |segment| {
            let (start, end) = (segment[0], segment[1]);
            let across_rows = find_crossings((start.y, start.x), (end.y, end.x), bounds.y..bounds.bottom());
            let across_columns = find_crossings((start.x, start.y), (end.x, end.y), bounds.x..bounds.right());
            let right_edges = across_rows.map(|(y, x)| (Point::new(x, y), Direction::Right));
            right_edges.chain(across_columns.map(|(x, y)| (Point::new(x, y), Direction::Down)))
        });
        let sides = edges.flat_map(|(position, side)| [(position, side), (position + side, side.opposite())]);
        sides.filter(move |&(position, _)| bounds.contains(position))
    }

    fn get_extent(&self, axis: fn(&Vertex) -> f64) -> (f64, f64) {
        self.0.iter().map(axis).fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// A ray from a point inside crosses the outline an odd number of times.
    fn contains(&self, x: f64, y: f64) -> bool {
        let edges = self.0.iter().zip(self.0.iter().cycle().skip(1));
        let is_crossed =
            |(a, b): &(&Vertex, &Vertex)| (a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
        edges.filter(is_crossed).count() % 2 == 1
    }
}

/// Intersects a segment with the centre lines of the rows `rows`. Points are `(y, x)`; transpose them for columns.
/// Yields each row that the segment crosses, with the last cell whose centre is before the crossing.
fn find_crossings(start: (f64, f64), end: (f64, f64), rows: Range<i32>) -> impl Iterator<Item = (i32, i32)> {
    let first_row = floor_with_tolerance(start.0.min(end.0) - 1.0).max(rows.start);
    let row_limit = floor_with_tolerance(start.0.max(end.0) + 1.0).min(rows.end);
    (first_row..row_limit).filter_map(move |row| {
        let centre = f64::from(row) + 0.5 + EPSILON;
        let crossing = start.1 + (centre - start.0) / (end.0 - start.0) * (end.1 - start.1);
        // `floor_with_tolerance` adds one `EPSILON`, and the centres are offset by another.
        ((start.0 > centre) != (end.0 > centre)).then(|| (row, floor_with_tolerance(crossing - 0.5 - 2.0 * EPSILON)))
    })
}

/// A bias that classifies a point exactly on an edge consistently, despite floating-point rounding.
const EPSILON: f64 = 1e-6;

/// Rounds `value + EPSILON` down, and clamps it to [`MAX_COORDINATE`] in both directions.
pub fn floor_with_tolerance(value: f64) -> i32 {
    ((value + EPSILON).floor() as i32).clamp(-MAX_COORDINATE, MAX_COORDINATE)
}
