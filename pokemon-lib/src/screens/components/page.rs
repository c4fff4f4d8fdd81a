//! The layout that full-screen menus share, and the formatting of time and money.

use crate::{
    engine::{
        Colour, Font, Painter, Point, Rect, SCREEN, TICKS_PER_SECOND,
        widgets::{Panel, theme},
    },
    screens::context::{Context, phrase},
};

/// The area of the dialogue text box.
pub const TEXT_AREA: Rect = Rect::new(4, 170, 376, 42);
/// The bottom right corner of a dialogue's answer menu.
pub const ANSWER_MENU_CORNER: Point = Point::new(380, 168);
/// The area of a full-screen menu below its header.
pub const PAGE_BODY_AREA: Rect = Rect::new(4, 22, 376, 190);

/// Fills the screen with a striped background, and draws a header with `heading` on the left and `note` on the right.
pub fn draw_page(painter: &mut dyn Painter, colour: Colour, heading: &str, note: &str) {
    painter.fill(SCREEN, colour);
    for y in (22..SCREEN.h).step_by(12) {
        painter.fill(Rect::new(0, y, SCREEN.w, 6), Colour::WHITE.with_alpha(14));
    }
    painter.fill(Rect::new(0, 0, SCREEN.w, 18), theme::FOREGROUND);
    painter.fill(Rect::new(0, 18, SCREEN.w, 1), colour.mixed(Colour::WHITE, 90));
    let text_style = theme::LIGHT.without_shadow();
    let heading_right = text_style.with_font(Font::Bold).draw_left_aligned(painter, 8, 5, heading);
    let available_width = SCREEN.w - heading_right - 24;
    text_style.draw_truncated(
        painter,
        SCREEN.w - 8 - text_style.font.measure_width(note).min(available_width),
        5,
        available_width,
        note,
    );
}

/// Draws a panel in `area` with `text` wrapped inside it.
pub fn draw_text_panel(painter: &mut dyn Painter, area: Rect, text: &str) {
    Panel::PLAIN.draw(painter, area);
    theme::TEXT.draw_paragraph(painter, Rect::new(area.x + 11, area.y + 9, area.w - 22, area.h - 14), text);
}

/// Draws `label` left-aligned and `value` right-aligned in `row`.
pub fn draw_labelled_value(painter: &mut dyn Painter, row: Rect, label: &str, value: &str) {
    let value_left = theme::BOLD.draw_right_aligned(painter, row.right(), row.y, value);
    theme::TEXT.draw_truncated(painter, row.x, row.y, value_left - row.x - 4, label);
}

pub fn format_money(cx: &Context, amount: u32) -> String {
    phrase!(cx, Money, amount = amount)
}

pub fn format_play_time(cx: &Context, ticks: u64) -> String {
    let minutes = ticks / u64::from(TICKS_PER_SECOND) / 60;
    phrase!(cx, TimePlayed, hours = minutes / 60, minutes = format!("{:02}", minutes % 60))
}

pub fn format_clock(cx: &Context) -> String {
    format!("{:02}:{:02}", cx.progress.clock / 60, cx.progress.clock % 60)
}
