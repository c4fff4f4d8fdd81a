//! Bordered panels and arrow icons.

use std::sync::LazyLock;

use super::theme;
use crate::engine::{
    geometry::{Direction, Point, Rect},
    graphics::{
        colour::Colour,
        image::Image,
        painter::{Orientation, Painter, Style},
        pixels::create_stencil,
    },
};

/// The colours of a bordered panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    /// The colour of the frame.
    pub border: Colour,
    /// The colour inside the frame.
    pub background: Colour,
}

impl Panel {
    /// The default panel.
    pub const PLAIN: Self = Self { border: theme::BORDER, background: theme::BACKGROUND };
    /// The panel of a selected entry.
    pub const SELECTED: Self = Self { border: theme::GOLD, background: theme::HIGHLIGHT };

    /// Creates a panel with a border of `colour` and a background that is a lighter shade of it.
    pub fn from_colour(colour: Colour) -> Self {
        Self { border: colour, background: colour.mixed(theme::BACKGROUND, 190) }
    }

    /// Returns [`Self::SELECTED`] if `is_selected`, and otherwise [`Self::PLAIN`].
    pub fn from_selected(is_selected: bool) -> Self {
        if is_selected { Self::SELECTED } else { Self::PLAIN }
    }

    /// Fills `area` with the panel.
    pub fn draw(self, painter: &mut dyn Painter, area: Rect) {
        painter.fill(Rect::new(area.x + 2, area.y, area.w - 4, area.h), theme::FOREGROUND);
        painter.fill(Rect::new(area.x, area.y + 2, area.w, area.h - 4), theme::FOREGROUND);
        painter.fill(area.inset(1), theme::FOREGROUND);
        painter.rounded(area.inset(1), self.border);
        painter.rounded(Rect::new(area.x + 2, area.y + 2, area.w - 4, area.h - 5), self.background);
    }
}

/// Draws a small solid arrowhead that is centred on `centre` and points in `direction`.
pub fn draw_arrow(painter: &mut dyn Painter, centre: Point, direction: Direction, colour: Colour) {
    static ARROW: LazyLock<Image> =
        LazyLock::new(|| create_stencil(&["#...", "##..", "###.", "####", "###.", "##..", "#..."]));
    let swap_axes = matches!(direction, Direction::Up | Direction::Down);
    let orientation =
        Orientation { swap_axes, flip_x: direction == Direction::Left, flip_y: direction == Direction::Up };
    let size = if swap_axes { Point::new(7, 4) } else { Point::new(4, 7) };
    painter.stretched(&ARROW, Rect::centred(centre, size), Style::tint(colour).turned(orientation));
}
