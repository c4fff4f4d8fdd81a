//! The panel that shows one creature's name, level, HP and status.

use super::animation_step::BattlerView;
use crate::{
    content::Text,
    engine::{
        Painter, Point, Rect,
        widgets::{AnimatedBar, Panel, theme},
    },
    rules::battle::Side,
    screens::{components, context::Context},
};

const PANEL_AREAS: [Rect; 2] = [Rect::new(232, 113, 146, 49), Rect::new(8, 8, 142, 35)];

#[derive(Clone, Debug, Default)]
pub struct StatusPanel {
    pub battler: BattlerView,
    pub hp: AnimatedBar,
    pub experience: AnimatedBar,
}

impl StatusPanel {
    pub fn new(battler: BattlerView) -> Self {
        Self {
            hp: AnimatedBar::new(battler.hp.into(), battler.max_hp.into()),
            experience: AnimatedBar::new(battler.experience, battler.level_span),
            battler,
        }
    }

    /// Advances both bars by one tick. Returns true if neither is still animating.
    pub fn tick(&mut self) -> bool {
        self.hp.tick() & self.experience.tick()
    }

    /// Draws the panel, shifted `slide_offset` pixels toward the screen edge of `side`.
    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter, side: Side, slide_offset: i32) {
        let area = PANEL_AREAS[side].shifted(Point::new([slide_offset, -slide_offset][side], 0));
        let left = area.x + 7;
        let right = area.right() - 7;
        Panel::PLAIN.draw(painter, area);
        let mut name_end = theme::TEXT.draw_right_aligned(
            painter,
            right,
            area.y + 6,
            &components::format_level(cx, self.battler.level),
        ) - 3;
        if side == Side::Foe && self.battler.is_caught {
            components::draw_caught_mark(painter, Point::new(name_end - 4, area.y + 10));
            name_end -= 10;
        }
        theme::BOLD.draw_truncated(painter, left, area.y + 6, name_end - left, &self.battler.name);
        let has_status_tag = side == Side::Foe && self.battler.status.is_some();
        if !has_status_tag {
            theme::SMALL.draw_left_aligned(painter, left, area.y + 20, cx.content.get_text(Text::Hp));
        }
        let indent = if has_status_tag { 25 } else { 14 };
        self.hp.draw(
            painter,
            Rect::new(left + indent, area.y + 19, right - left - indent, 8),
            components::get_hp_colour(self.hp.value(), self.hp.max()),
        );
        components::draw_status_tag(cx, painter, Point::new(left, area.y + [29, 18][side]), self.battler.status);
        if side == Side::Player {
            theme::TEXT.draw_right_aligned(
                painter,
                right,
                area.y + 30,
                &format!("{} / {}", self.hp.value(), self.hp.max()),
            );
            self.experience.draw(painter, Rect::new(left, area.y + 40, right - left, 5), theme::BLUE);
        }
    }
}
