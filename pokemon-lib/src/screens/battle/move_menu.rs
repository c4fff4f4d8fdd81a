//! The move selection menu. It shows the selected move's type, PP, power and accuracy, and its effectiveness or
//! description.

use crate::{
    content::{Text, model::Move},
    engine::{
        Colour, Painter, Rect,
        stack::Reading,
        widgets::{Menu, Panel, theme},
    },
    rules::{
        KnownMove,
        battle::{Battle, Side},
        creature::formulas::NEUTRAL_EFFECTIVENESS,
    },
    screens::{
        components,
        context::{Context, phrase},
    },
};

const GRID_AREA: Rect = Rect::new(2, 168, 256, 46);
const DETAILS_AREA: Rect = Rect::new(259, 169, 122, 45);
/// A status move's numbers do not describe its effect, so its description is drawn here: above the menu, and clear of
/// the player's status panel.
const DESCRIPTION_AREA: Rect = Rect::new(3, 106, 226, 60);

#[derive(Clone)]
pub struct MoveMenu {
    pub menu: Menu,
    moves: Vec<KnownMove>,
}

impl MoveMenu {
    pub fn new(cx: &Context, moves: Vec<KnownMove>, cursor: usize) -> Self {
        let labels = moves.iter().map(|known_move| cx.content[&known_move.known].name.clone()).collect();
        Self { menu: Menu::new_grid(labels, GRID_AREA, 2, 2).with_cursor(cursor), moves }
    }

    fn get_selected_move<'a>(&self, cx: &'a Context) -> Option<&'a Move> {
        self.moves.get(self.menu.cursor()).map(|known_move| &cx.content[&known_move.known])
    }

    fn get_effectiveness_label(&self, cx: &Context, battle: &Battle) -> Option<(Text, Colour)> {
        let selected = self.get_selected_move(cx).filter(|selected| selected.is_attack())?;
        Some(match battle.effectiveness(&cx.content, Side::Player, selected) {
            0 => (Text::NoEffectOnFoe, theme::GREY),
            multiplier if multiplier == NEUTRAL_EFFECTIVENESS || selected.fixed_damage.is_some() => {
                (Text::Effective, theme::GREY)
            }
            1..NEUTRAL_EFFECTIVENESS => (Text::NotVeryEffective, theme::RED),
            _ => (Text::SuperEffective, theme::GREEN),
        })
    }

    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter, battle: &Battle) {
        for cell in self.menu.iter_empty_cells() {
            painter.rounded(cell.inset(2), theme::FOREGROUND.with_alpha(90));
        }
        for (cell, known_move) in self.menu.iter_cells().zip(&self.moves) {
            components::draw_move_cell(cx, painter, &self.menu, cell, known_move);
        }
        Panel::PLAIN.draw(painter, DETAILS_AREA);
        let inner_area = Rect::new(DETAILS_AREA.x + 6, DETAILS_AREA.y + 5, DETAILS_AREA.w - 10, DETAILS_AREA.h);
        if let Some(selected) = self.get_selected_move(cx) {
            components::draw_move_details(cx, painter, inner_area, selected);
            if !selected.is_attack() && !selected.description.is_empty() {
                draw_description(painter, &selected.description);
            }
        }
        if let Some((effectiveness, colour)) = self.get_effectiveness_label(cx, battle) {
            theme::TEXT.with_colour(colour).draw_truncated(
                painter,
                inner_area.x,
                inner_area.y + 24,
                inner_area.w,
                cx.content.get_text(effectiveness),
            );
        }
    }

    pub fn read(&self, cx: &Context, battle: &Battle) -> Reading {
        let effectiveness = self
            .get_effectiveness_label(cx, battle)
            .map_or("", |(effectiveness, _)| cx.content.get_text(effectiveness));
        let describe = |known_move: &KnownMove| {
            format!(
                "{} {} {effectiveness}",
                phrase!(cx, PpLeft, pp = known_move.pp),
                cx.content[&known_move.known].description
            )
        };
        Reading { text: self.moves.get(self.menu.cursor()).map(describe), ..self.menu.to_reading() }
    }
}

/// Draws `text` in a panel that is aligned to the bottom of `DESCRIPTION_AREA` and only as tall as the text needs.
fn draw_description(painter: &mut dyn Painter, text: &str) {
    let line_count = theme::TEXT.font.wrap_text(text, DESCRIPTION_AREA.w - 12).len() as i32;
    let height = DESCRIPTION_AREA.h.min(8 + 12 * line_count);
    let area = Rect { y: DESCRIPTION_AREA.bottom() - height, h: height, ..DESCRIPTION_AREA };
    Panel::PLAIN.draw(painter, area);
    theme::TEXT.draw_paragraph(painter, area.inset(6), text);
}
