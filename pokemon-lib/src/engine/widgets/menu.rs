//! A list or grid of choices, controlled with buttons or the pointer.

use super::{
    panel::{Panel, draw_arrow},
    theme,
};
use crate::engine::{
    geometry::{Direction, Point, Rect, SCREEN},
    graphics::painter::Painter,
    input::buttons::{Button, Presses},
    stack::Reading,
};

const ROW_HEIGHT: i32 = 14;
const PADDING: i32 = 5;
/// The space to the left of a label for the cursor, in pixels.
const LABEL_INDENT: i32 = 11;

/// The result of one tick of input on a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuEvent {
    /// The cursor moved to another entry.
    Moved,
    /// The player selected the entry with this index.
    Chose(usize),
    /// The player pressed [`Button::Cancel`].
    Cancelled,
}

/// Returns `index + delta` modulo `count`. A `count` of 0 is treated as 1.
pub fn wrap_index(index: usize, delta: i32, count: usize) -> usize {
    (index as i32 + delta).rem_euclid(count.max(1) as i32) as usize
}

/// A grid of labels in cells of equal size, with a cursor. It scrolls if there are more labels than cells.
#[derive(Clone, Debug, Default)]
pub struct Menu {
    labels: Vec<String>,
    area: Rect,
    columns: usize,
    rows: usize,
    cursor: usize,
    first_visible_row: usize,
}

impl Menu {
    /// Creates a menu that divides `area` into `columns` by `rows` visible cells.
    pub fn new_grid(labels: Vec<String>, area: Rect, columns: usize, rows: usize) -> Self {
        Self { labels, area, columns: columns.max(1), rows: rows.max(1), cursor: 0, first_visible_row: 0 }
    }

    /// Creates a single-column menu with as many rows as fit inside `frame`.
    pub fn new_list(labels: Vec<String>, frame: Rect) -> Self {
        let rows = (frame.h - 2 * PADDING) / ROW_HEIGHT;
        Self::new_grid(labels, Rect { h: rows * ROW_HEIGHT, ..frame.inset(PADDING) }, 1, rows as usize)
    }

    /// Creates a single-column menu sized to fit `labels`, with the bottom right of its frame at `corner`.
    pub fn new_popup(labels: Vec<String>, corner: Point) -> Self {
        let max_label_width = labels.iter().map(|label| theme::BOLD.font.measure_width(label)).max().unwrap_or(0);
        let size = Point::new(
            max_label_width + LABEL_INDENT + 2 * PADDING + 6,
            labels.len() as i32 * ROW_HEIGHT + 2 * PADDING,
        );
        Self::new_list(labels, Rect::at(corner - size, size).intersection(SCREEN))
    }

    /// Returns the menu moved so that the top left of its frame is at `corner`.
    pub fn with_position(mut self, corner: Point) -> Self {
        self.area = self.area.shifted(corner - self.get_frame_area().corner());
        self
    }

    /// This menu with the cursor on the entry at `index`.
    pub fn with_cursor(mut self, index: usize) -> Self {
        self.set_cursor(index);
        self
    }

    /// Replaces the labels, and clamps the cursor and the scroll position to them.
    pub fn set_labels(&mut self, labels: Vec<String>) {
        self.labels = labels;
        self.first_visible_row =
            self.first_visible_row.min(self.labels.len().div_ceil(self.columns.max(1)).saturating_sub(self.rows));
        self.set_cursor(self.cursor);
    }

    /// The text of each entry.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The index of the selected entry.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Moves the cursor to `index`, clamped to the last entry, and scrolls it into view.
    pub fn set_cursor(&mut self, index: usize) {
        self.cursor = index.min(self.labels.len().saturating_sub(1));
        let row = self.cursor / self.columns.max(1);
        self.first_visible_row = self.first_visible_row.min(row).max((row + 1).saturating_sub(self.rows.max(1)));
    }

    /// Handles one tick of input, and returns the resulting event, if any.
    pub fn update(&mut self, presses: &Presses) -> Option<MenuEvent> {
        if presses.pressed(Button::Cancel) {
            return Some(MenuEvent::Cancelled);
        }
        if self.labels.is_empty() {
            return None;
        }
        let previous_cursor = self.cursor;
        let hovered_cell =
            presses.pointing().and_then(|position| self.iter_cells().find(|(_, cell)| cell.contains(position)));
        if let Some((index, _)) = hovered_cell {
            self.cursor = index;
        } else if let Some(direction) = presses.nudge().or_else(|| self.handle_scroll_arrow_click(presses)) {
            self.set_cursor(self.find_adjacent_index(direction));
        }
        if presses.pressed(Button::Confirm) || hovered_cell.is_some() && presses.pressed(Button::Click) {
            return Some(MenuEvent::Chose(self.cursor));
        }
        (self.cursor != previous_cursor).then_some(MenuEvent::Moved)
    }

    /// Iterates over the index and rectangle of each visible label, for screens that draw their own cells.
    pub fn iter_cells(&self) -> impl Iterator<Item = (usize, Rect)> + use<> {
        self.iter_cells_up_to(self.labels.len())
    }

    /// Iterates over the visible cells that have no label.
    pub fn iter_empty_cells(&self) -> impl Iterator<Item = Rect> {
        self.iter_cells_up_to(usize::MAX).filter(|&(index, _)| index >= self.labels.len()).map(|(_, cell)| cell)
    }

    fn iter_cells_up_to(&self, end: usize) -> impl Iterator<Item = (usize, Rect)> + use<> {
        let area = self.area;
        let columns = self.columns.max(1);
        let first_index = self.first_visible_row * self.columns;
        let size = Point::new(area.w / columns as i32, area.h / self.rows.max(1) as i32);
        (first_index..end).take(columns * self.rows).map(move |index| {
            let column = ((index - first_index) % columns) as i32;
            let row = ((index - first_index) / columns) as i32;
            (index, Rect::at(area.corner() + Point::new(column * size.x, row * size.y), size))
        })
    }

    /// Returns the area of the cells plus the padding around them.
    pub fn get_frame_area(&self) -> Rect {
        self.area.inset(-PADDING)
    }

    /// Draws the frame, the labels and the cursor.
    pub fn draw(&self, painter: &mut dyn Painter) {
        Panel::PLAIN.draw(painter, self.get_frame_area());
        self.draw_rows(painter, 0);
    }

    /// Draws the labels and the cursor, leaving `right_margin` pixels free at the right of each cell.
    pub fn draw_rows(&self, painter: &mut dyn Painter, right_margin: i32) {
        for (index, cell) in self.iter_cells() {
            if index == self.cursor {
                painter.rounded(cell, theme::HIGHLIGHT);
            }
            self.draw_label(painter, index, Rect { w: cell.w - right_margin, ..cell });
        }
        self.draw_scroll_arrows(painter);
    }

    /// Draws the label at `index`, centred vertically in `cell`, and the cursor if that label is selected.
    pub fn draw_label(&self, painter: &mut dyn Painter, index: usize, cell: Rect) {
        let text_style = if index == self.cursor { theme::BOLD } else { theme::TEXT };
        if index == self.cursor {
            draw_arrow(painter, Point::new(cell.x + 5, cell.centre().y), Direction::Right, theme::RED);
        }
        text_style.draw_truncated(
            painter,
            cell.x + LABEL_INDENT,
            cell.centre().y - 4,
            cell.w - LABEL_INDENT,
            &self.labels[index],
        );
    }

    /// Draws an arrow above or below the cells where more rows are out of view.
    pub fn draw_scroll_arrows(&self, painter: &mut dyn Painter) {
        for (direction, position) in self.iter_scroll_arrows() {
            painter.rounded(Rect::centred(position, Point::new(13, 6)), theme::BACKGROUND);
            draw_arrow(painter, position, direction, theme::RED);
        }
    }

    /// Returns the labels and the cursor as a [`Reading`].
    pub fn to_reading(&self) -> Reading {
        let cursor = (!self.labels.is_empty()).then_some(self.cursor);
        Reading { menu: self.labels.clone(), cursor, ..Reading::default() }
    }

    fn iter_scroll_arrows(&self) -> impl Iterator<Item = (Direction, Point)> {
        let x = self.area.centre().x;
        let up_arrow = (self.first_visible_row > 0).then_some((Direction::Up, Point::new(x, self.area.y - 3)));
        let has_rows_below = (self.first_visible_row + self.rows) * self.columns < self.labels.len();
        up_arrow.into_iter().chain(has_rows_below.then_some((Direction::Down, Point::new(x, self.area.bottom() + 3))))
    }

    /// If a scroll arrow was clicked, moves the cursor to the visible row next to it and returns its direction. The
    /// following cursor move then always scrolls.
    fn handle_scroll_arrow_click(&mut self, presses: &Presses) -> Option<Direction> {
        let click = presses.clicked()?;
        let (direction, _) = self
            .iter_scroll_arrows()
            .find(|&(_, position)| Rect::centred(position, Point::new(40, 10)).contains(click))?;
        self.cursor =
            (self.first_visible_row + if direction == Direction::Up { 0 } else { self.rows - 1 }) * self.columns;
        Some(direction)
    }

    /// Returns the index of the cell next to the cursor in `direction`, wrapping at every edge.
    fn find_adjacent_index(&self, direction: Direction) -> usize {
        let count = self.labels.len();
        let columns = self.columns;
        let row = self.cursor / columns;
        let column = self.cursor % columns;
        let rows = count.div_ceil(columns);
        let row_length = (count - row * columns).min(columns);
        wrap_index(row, direction.offset().y, rows) * columns + wrap_index(column, direction.offset().x, row_length)
    }
}
