//! The quantity selector, for buying, selling and tossing items.

use crate::{
    content::{ItemRef, Text},
    engine::{
        Button, Direction, Painter, Point, Presses, Rect,
        stack::{Reading, State},
        widgets::{Panel, draw_arrow, theme},
    },
    screens::{
        components,
        components::TEXT_AREA,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

const PANEL_AREA: Rect = Rect::new(256, 128, 124, 40);
const ARROWS: [(Direction, Point); 2] =
    [(Direction::Up, Point::new(280, 135)), (Direction::Down, Point::new(280, 160))];

/// Asks `question` about buying, selling or tossing `count` of `item`, with the cursor on No.
pub fn confirm_transaction(cx: &Context, question: Text, item: &ItemRef, count: u16, unit_price: u32) -> Route {
    let price = components::format_money(cx, unit_price.saturating_mul(count.into()));
    Route::confirm(
        cx,
        phrase!(cx, (question), what = components::format_item_count(cx, item, count), price = price),
        false,
    )
}

#[derive(Clone)]
pub struct QuantityScreen {
    prompt: String,
    count: i32,
    maximum: i32,
    price: Option<u32>,
}

impl QuantityScreen {
    pub fn new(prompt: &str, maximum: u16, price: Option<u32>) -> Self {
        Self { prompt: prompt.into(), count: 1, maximum: maximum.max(1).into(), price }
    }

    fn format_total_price(&self, cx: &Context) -> String {
        self.price
            .map_or_else(String::new, |price| components::format_money(cx, price.saturating_mul(self.count as u32)))
    }
}

impl State<Play> for QuantityScreen {
    fn name(&self) -> &'static str {
        "quantity"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let clicked_arrow = ARROWS.into_iter().find(|&(_, position)| {
            presses.clicked().is_some_and(|click| Rect::centred(position, Point::new(44, 20)).contains(click))
        });
        self.count = match presses.nudge().or(clicked_arrow.map(|(direction, _)| direction)) {
            Some(Direction::Up) => self.count % self.maximum + 1,
            Some(Direction::Down) => (self.count + self.maximum - 2) % self.maximum + 1,
            Some(direction) => (self.count + 10 * direction.offset().x).clamp(1, self.maximum),
            None if presses.confirmed() => return Step::Pop(Reply::Chose(self.count as usize)),
            None if presses.pressed(Button::Cancel) => return Step::Pop(Reply::Cancelled),
            None => return Step::Stay,
        };
        cx.play_sound("cursor");
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        components::draw_text_panel(painter, TEXT_AREA, &self.prompt);
        Panel::SELECTED.draw(painter, PANEL_AREA);
        for (direction, position) in ARROWS {
            draw_arrow(painter, position, direction, theme::RED);
        }
        theme::BOLD.draw_centred(painter, ARROWS[0].1.x, PANEL_AREA.y + 15, &format!("× {}", self.count));
        theme::TEXT.draw_right_aligned(
            painter,
            PANEL_AREA.right() - 9,
            PANEL_AREA.y + 15,
            &self.format_total_price(cx),
        );
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading {
            menu: vec![format!("{} {}", self.count, self.format_total_price(cx)).trim_end().into()],
            cursor: Some(0),
            ..Reading::default()
        }
        .saying(&self.prompt)
    }
}
