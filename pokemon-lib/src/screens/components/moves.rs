//! Draws move menu entries and move details.

use crate::{
    content::{
        Text,
        model::{Category, Move},
    },
    engine::{
        Painter, Rect,
        widgets::{Menu, Panel, theme},
    },
    rules::KnownMove,
    screens::context::{Context, phrase},
};

/// Draws one entry of a menu of moves, in its type's colour and with its PP.
pub fn draw_move_cell(
    cx: &Context,
    painter: &mut dyn Painter,
    menu: &Menu,
    (index, cell): (usize, Rect),
    known_move: &KnownMove,
) {
    let definition = &cx.content[&known_move.known];
    let area = cell.inset(1);
    let panel = Panel::from_colour(definition.kind.as_ref().map_or(theme::BORDER, |kind| cx.content[kind].colour));
    // Only the selected move has a contrasting border. Otherwise any move with a bright type colour would look
    // selected.
    if index == menu.cursor() {
        painter.rounded(cell.inset(-1), theme::GOLD);
        panel.draw(painter, area);
    } else {
        Panel { border: panel.background, ..panel }.draw(painter, area);
    }
    let text_style = if known_move.pp == 0 { theme::SMALL.with_colour(theme::RED) } else { theme::SMALL };
    let pp_left = text_style.draw_right_aligned(
        painter,
        area.right() - 5,
        area.centre().y - 3,
        &format!("{}/{}", known_move.pp, definition.pp),
    );
    menu.draw_label(painter, index, Rect::new(area.x + 3, area.y, pp_left - area.x - 5, area.h - 1));
}

/// Draws a move's type and category and, below them, its power and accuracy where applicable.
pub fn draw_move_details(cx: &Context, painter: &mut dyn Painter, area: Rect, definition: &Move) {
    let category = cx.content.get_text(match definition.category {
        Category::Physical => Text::Physical,
        Category::Special => Text::Special,
        Category::Status => Text::StatusMove,
    });
    let heading = match &definition.kind {
        Some(kind) => phrase!(cx, TypeAndCategory, kind = cx.content[kind].name, category = category),
        None => category.to_owned(),
    };
    theme::BOLD.draw_truncated(painter, area.x, area.y, area.w, &heading);
    let power = (definition.power > 0).then(|| phrase!(cx, Power, power = definition.power));
    let can_miss = definition.targets_opponent() && !definition.never_misses;
    let accuracy_label = can_miss.then(|| phrase!(cx, Hits, accuracy = format!("{}%", definition.accuracy)));
    let numbers: Vec<String> = power.into_iter().chain(accuracy_label).collect();
    theme::TEXT.draw_truncated(painter, area.x, area.y + 12, area.w, &numbers.join("  "));
}
