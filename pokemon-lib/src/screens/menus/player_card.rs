//! The player card screen: badges, money and play time.

use crate::{
    content::Text,
    engine::{
        Colour, Font, Painter, Point, Presses, Rect, Style,
        stack::{Reading, State},
        widgets::{Panel, theme},
    },
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Step},
    },
};

const CARD_AREA: Rect = Rect::new(32, 30, 320, 176);

#[derive(Clone)]
pub struct PlayerCardScreen;

fn list_summary_rows(cx: &Context) -> [(&str, String); 4] {
    let badges = &cx.content.manifest().badges;
    let earned_count = badges.iter().filter(|badge| cx.progress.is_condition_met(&cx.content, &badge.when)).count();
    [
        (Text::Purse, components::format_money(cx, cx.progress.money)),
        (Text::Played, components::format_play_time(cx, cx.progress.played)),
        (Text::SpeciesCaught, cx.progress.caught.len().to_string()),
        (Text::Badges, format!("{earned_count}/{}", badges.len())),
    ]
    .map(|(label, value)| (cx.content.get_text(label), value))
}

impl State<Play> for PlayerCardScreen {
    fn name(&self) -> &'static str {
        "card"
    }

    fn update(&mut self, _cx: &mut Context, presses: &Presses) -> Step {
        if presses.dismissed() { Step::Pop(Reply::Done) } else { Step::Stay }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        components::draw_page(painter, Colour::hex(0x607098), &phrase!(cx, Card), &cx.content.manifest().title);
        Panel::from_colour(if cx.progress.finished { theme::GOLD } else { theme::BORDER }).draw(painter, CARD_AREA);
        let portrait_area = Rect::new(CARD_AREA.x + 14, CARD_AREA.y + 14, 80, 88);
        Panel::PLAIN.draw(painter, portrait_area);
        components::draw_hero(cx, painter, portrait_area.centre(), 0, 3);
        let column = Rect::new(
            portrait_area.right() + 16,
            portrait_area.y + 2,
            CARD_AREA.right() - portrait_area.right() - 32,
            12,
        );
        theme::BOLD.with_font(Font::Large).draw_truncated(painter, column.x, column.y, column.w, &cx.progress.name);
        for (row, (label, value)) in (0..).zip(list_summary_rows(cx)) {
            components::draw_labelled_value(painter, column.shifted(Point::new(0, 26 + row * 16)), label, &value);
        }
        let badges = &cx.content.manifest().badges;
        let badge_area = Rect::new(CARD_AREA.x + 14, CARD_AREA.y + 111, CARD_AREA.w - 28, 52);
        painter.rounded(badge_area, theme::NAVY);
        let width = badge_area.w / badges.len().max(1) as i32;
        for (index, badge) in (0..).zip(badges) {
            let image = &cx.content[&badge.art];
            let centre = Point::new(badge_area.x + index * width + width / 2, badge_area.y + 19);
            let is_earned = cx.progress.is_condition_met(&cx.content, &badge.when);
            painter.centred(image, centre, if is_earned { Style::PLAIN } else { Style::silhouette(theme::FOREGROUND) });
            if is_earned {
                let label_width = Font::Regular.measure_width(&badge.name).min(width - 2);
                theme::LIGHT.draw_truncated(
                    painter,
                    centre.x - label_width / 2,
                    badge_area.y + 37,
                    label_width,
                    &badge.name,
                );
            }
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading::default().saying(
            list_summary_rows(cx)
                .into_iter()
                .fold(cx.progress.name.clone(), |text, (label, value)| format!("{text}. {label}: {value}")),
        )
    }
}
