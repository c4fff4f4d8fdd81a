//! A paginated text box with a typewriter effect.

use super::{
    panel::{Panel, draw_arrow},
    theme,
};
use crate::engine::{
    geometry::{Direction, Point, Rect},
    graphics::painter::Painter,
    tween::sample_wave,
};

const MARGIN: Point = Point::new(11, 9);
const LINE_HEIGHT: i32 = 14;

/// A panel that wraps text of any length, splits it into pages and reveals it gradually.
#[derive(Clone, Debug)]
pub struct TextBox {
    area: Rect,
    lines: Vec<String>,
    /// The index in `lines` of the current page's first line.
    first_line_index: usize,
    /// The amount of the page that is visible, in quarters of a character.
    revealed_quarters: usize,
    /// The number of ticks since the page was fully revealed.
    idle_ticks: u32,
}

impl TextBox {
    /// Splits `text` into pages that fit `area`.
    pub fn new(area: Rect, text: &str) -> Self {
        let lines =
            theme::TEXT.font.wrap_text(text, area.w - 2 * MARGIN.x - 6).into_iter().map(str::to_owned).collect();
        Self { area, lines, first_line_index: 0, revealed_quarters: 0, idle_ticks: 0 }
    }

    /// Returns the box with its current page fully revealed.
    pub fn with_page_revealed(mut self) -> Self {
        self.revealed_quarters = usize::MAX;
        self
    }

    /// Advances by one tick, revealing `speed` quarters of a character.
    pub fn tick(&mut self, speed: usize) {
        self.idle_ticks = if self.is_page_complete() { self.idle_ticks.saturating_add(1) } else { 0 };
        self.revealed_quarters = self.revealed_quarters.saturating_add(speed);
    }

    /// Reveals the whole page or, if it is already revealed, moves to the next. Returns true if the last page was
    /// already revealed.
    pub fn advance(&mut self) -> bool {
        if !self.is_page_complete() {
            self.revealed_quarters = usize::MAX;
        } else if self.is_last_page() {
            return true;
        } else {
            self.first_line_index += self.get_lines_per_page();
            self.revealed_quarters = 0;
            self.idle_ticks = 0;
        }
        false
    }

    /// Whether all of the current page is revealed.
    pub fn is_page_complete(&self) -> bool {
        self.revealed_quarters / 4 >= self.get_page_lines().iter().map(|line| line.chars().count()).sum()
    }

    /// Whether no page follows the current one.
    pub fn is_last_page(&self) -> bool {
        self.first_line_index + self.get_lines_per_page() >= self.lines.len()
    }

    /// The number of ticks since the page was fully revealed.
    pub fn idle_ticks(&self) -> u32 {
        self.idle_ticks
    }

    /// Returns the text of the current page, including the part that is not yet revealed.
    pub fn get_page_text(&self) -> String {
        self.get_page_lines().join(" ")
    }

    /// Draws the panel and the revealed text.
    pub fn draw(&self, painter: &mut dyn Painter) {
        Panel::PLAIN.draw(painter, self.area);
        let mut remaining_count = self.revealed_quarters / 4;
        let top = self.area.y + (self.area.h - self.get_lines_per_page() as i32 * LINE_HEIGHT + 5) / 2;
        for (row, line) in self.get_page_lines().iter().enumerate() {
            let end = line.char_indices().nth(remaining_count).map_or(line.len(), |(offset, _)| offset);
            theme::TEXT.draw_left_aligned(
                painter,
                self.area.x + MARGIN.x,
                top + row as i32 * LINE_HEIGHT,
                &line[..end],
            );
            remaining_count = remaining_count.saturating_sub(line.chars().count());
        }
    }

    /// Draws the animated arrow that prompts for a button press, if the page is fully revealed.
    pub fn draw_prompt(&self, painter: &mut dyn Painter) {
        if self.is_page_complete() {
            let position =
                Point::new(self.area.right() - 11, self.area.bottom() - 10 + sample_wave(self.idle_ticks, 40, 1));
            draw_arrow(painter, position, Direction::Down, theme::RED);
        }
    }

    fn get_lines_per_page(&self) -> usize {
        ((self.area.h - 2 * MARGIN.y + 6) / LINE_HEIGHT).max(1) as usize
    }

    fn get_page_lines(&self) -> &[String] {
        &self.lines[self.first_line_index..self.lines.len().min(self.first_line_index + self.get_lines_per_page())]
    }
}
