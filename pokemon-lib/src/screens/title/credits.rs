//! The credits screen, which scrolls the credits above the icons of the player's party.

use crate::{
    content::get_id_or_none,
    engine::{
        Button, Colour, Ease, Font, Painter, Point, Presses, Rect, SCREEN, Timer,
        stack::{Reading, State},
        widgets::theme,
    },
    rules::script::runner::fill_placeholders,
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Step},
    },
};

const SKY_COLOUR: Colour = Colour::hex(0x141830);
const LINE_HEIGHT: i32 = 18;
const TICKS_PER_PIXEL: i32 = 3;
const HORIZON_Y: i32 = 178;

#[derive(Clone)]
pub struct CreditsScreen {
    /// Each line's text, and whether it is a heading.
    lines: Vec<(String, bool)>,
    ticks: i32,
}

impl CreditsScreen {
    pub fn new(cx: &mut Context) -> Self {
        cx.play_music(get_id_or_none(&cx.content.manifest().music.credits));
        let manifest = cx.content.manifest();
        let mut lines = vec![(manifest.title.clone(), true), (String::new(), false)];
        for line in manifest.credits.iter().map(|line| fill_placeholders(line, &cx.content, &cx.progress)) {
            let (text, font) =
                line.strip_prefix('#').map_or((&*line, Font::Regular), |heading| (heading.trim(), Font::Large));
            let wrapped = if text.is_empty() { vec![""] } else { font.wrap_text(text, SCREEN.w - 32) };
            lines.extend(wrapped.into_iter().map(|part| (part.to_owned(), font == Font::Large)));
        }
        lines.extend(std::iter::repeat_n((String::new(), false), 5).chain([(phrase!(cx, TheEnd), true)]));
        Self { lines, ticks: 0 }
    }

    /// Returns the number of ticks after which scrolling stops, with the last line centred.
    fn compute_duration(&self) -> i32 {
        (self.lines.len() as i32 * LINE_HEIGHT + HORIZON_Y / 2) * TICKS_PER_PIXEL
    }
}

impl State<Play> for CreditsScreen {
    fn name(&self) -> &'static str {
        "credits"
    }

    fn update(&mut self, _cx: &mut Context, presses: &Presses) -> Step {
        if self.ticks == self.compute_duration() && presses.dismissed() {
            return Step::Pop(Reply::Done);
        }
        let is_fast_forwarding = presses.held(Button::Confirm) || presses.held(Button::Click);
        self.ticks = if presses.pressed(Button::Cancel) {
            self.compute_duration()
        } else {
            self.compute_duration().min(self.ticks + if is_fast_forwarding { 8 } else { 1 })
        };
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        painter.fill(SCREEN, SKY_COLOUR);
        for star in 0..60 {
            let [x, y] = [1, 2].map(|axis| Point::new(star, axis).compute_hash() as i32);
            let alpha = Timer::with_elapsed((cx.ticks + x as u32) % 180, 180).lerp_alpha(40, 200, Ease::Arc);
            painter.fill(Rect::new(x % SCREEN.w, y % HORIZON_Y, 1, 1), Colour::WHITE.with_alpha(alpha));
        }
        let rows = (HORIZON_Y - self.ticks / TICKS_PER_PIXEL..).step_by(LINE_HEIGHT as usize).zip(&self.lines);
        for (y, (text, is_heading)) in rows.filter(|(y, _)| (-LINE_HEIGHT..HORIZON_Y).contains(y)) {
            if *is_heading { theme::LIGHT.with_font(Font::Large).with_colour(theme::GOLD) } else { theme::LIGHT }
                .draw_centred(painter, SCREEN.centre().x, y, text);
        }
        painter.fill(Rect::new(0, HORIZON_Y, SCREEN.w, SCREEN.h - HORIZON_Y), Colour::hex(0x243858));
        for (index, creature) in (0..).zip(&cx.progress.party) {
            let x = SCREEN.centre().x + index * 40 - (cx.progress.party.len() as i32 - 1) * 20;
            components::draw_icon(cx, painter, creature, Point::new(x, HORIZON_Y + 16), true);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, _cx: &Context) -> Reading {
        Reading::default().saying(
            self.lines
                .iter()
                .map(|(text, _)| text.as_str())
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
                .join(". "),
        )
    }
}
