//! The level-up screen, which shows the stat gains.

use crate::{
    engine::{
        Painter, Presses, Rect,
        stack::{Reading, State},
        widgets::{Panel, TextBox, theme},
    },
    rules::creature::growth::LevelUp,
    screens::{
        components,
        components::TEXT_AREA,
        context::{Context, phrase},
        route::{Play, Route, Step},
    },
};

/// Shows every stat as old + gain = new.
#[derive(Clone)]
pub struct LevelUpScreen {
    slot: usize,
    level_up: LevelUp,
    text: TextBox,
}

impl LevelUpScreen {
    pub fn new(cx: &mut Context, slot: usize, level_up: LevelUp) -> Self {
        cx.play_jingle("level_up");
        let text = TextBox::new(
            TEXT_AREA,
            &phrase!(cx, GrewToLevel, name = components::get_party_member_name(cx, slot), level = level_up.level),
        );
        Self { slot, level_up, text: text.with_page_revealed() }
    }

    /// Returns each stat's name with its old value, gain and new value.
    fn list_stat_rows<'a>(&'a self, cx: &'a Context) -> impl ExactSizeIterator<Item = (&'a str, [u16; 3])> {
        let LevelUp { before, after, .. } = &self.level_up;
        let stats = cx.content.formulas().stats_in_use().iter();
        stats.map(|&stat| {
            (components::get_stat_name(cx, stat), [before[stat], after[stat].saturating_sub(before[stat]), after[stat]])
        })
    }
}

impl State<Play> for LevelUpScreen {
    fn name(&self) -> &'static str {
        "level_up"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        self.text.tick(cx.get_text_speed());
        if presses.dismissed() && self.text.advance() {
            return Step::Replace(Route::Learn {
                slot: self.slot,
                moves: std::mem::take(&mut self.level_up.new_moves),
            });
        }
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        self.text.draw(painter);
        self.text.draw_prompt(painter);
        let area = Rect::new(224, 6, 156, self.list_stat_rows(cx).len() as i32 * 14 + 12);
        Panel::PLAIN.draw(painter, area);
        for (y, (name, [old, gain, new])) in (area.y + 8..).step_by(14).zip(self.list_stat_rows(cx)) {
            theme::TEXT.draw_truncated(painter, area.x + 9, y, 58, name);
            theme::TEXT.draw_right_aligned(painter, area.x + 87, y, &old.to_string());
            theme::BOLD.with_colour(if gain > 0 { theme::GREEN } else { theme::GREY }).draw_left_aligned(
                painter,
                area.x + 92,
                y,
                &format!("+ {gain}"),
            );
            theme::TEXT.draw_left_aligned(painter, area.x + 119, y, "=");
            theme::BOLD.draw_right_aligned(painter, area.right() - 9, y, &new.to_string());
        }
    }

    fn read(&self, cx: &Context) -> Reading {
        let rows = self.list_stat_rows(cx).map(|(name, [old, gain, new])| format!(" {name}: {old} + {gain} = {new}."));
        Reading::default().saying(self.text.get_page_text() + &rows.collect::<String>())
    }
}
