//! The dialogue screen: a text box with an optional speaker name, image and answer menu.

use super::{ANSWER_MENU_CORNER, TEXT_AREA};
use crate::{
    content::ImageId,
    engine::{
        Button, Image, Painter, Point, Presses, Rect, SCREEN, Style,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, TextBox, theme},
    },
    screens::{
        context::Context,
        route::{Dialogue, Play, Reply, Step},
    },
};

/// The margin around the image, in pixels.
const IMAGE_MARGIN: i32 = 8;
/// Ticks without a click after which a question accepts a pointer that was already over its answers.
const CLICK_PAUSE_TICKS: u32 = 45;

#[derive(Clone)]
pub struct DialogueScreen {
    speaker: Option<String>,
    text: TextBox,
    answers: Menu,
    image: Option<ImageId>,
    /// Whether the cursor starts past the first answer, which marks a question with an irreversible answer.
    is_guarded: bool,
    /// While this is not 0, the answers ignore the pointer, so that repeated clicks in one spot choose nothing.
    click_pause_left: u32,
}

impl DialogueScreen {
    pub fn new(Dialogue { speaker, text, answers, cursor, image }: Dialogue) -> Self {
        let answers = Menu::new_popup(answers, ANSWER_MENU_CORNER).with_cursor(cursor);
        let is_guarded = cursor > 0;
        let click_pause_left = CLICK_PAUSE_TICKS;
        Self { speaker, text: TextBox::new(TEXT_AREA, &text), answers, image, is_guarded, click_pause_left }
    }

    /// Returns `presses` without what is left over from earlier screens: a held direction, or repeated clicks.
    fn filter_presses(&mut self, presses: &Presses) -> Presses {
        let pointed = presses.pointer().and_then(|at| self.answers.iter_cells().find(|(_, cell)| cell.contains(at)));
        if presses.pointer().is_some() && pointed.is_none_or(|(index, _)| index == self.answers.cursor()) {
            self.click_pause_left = 0;
        } else if self.click_pause_left > 0 && presses.pressed(Button::Click) {
            self.click_pause_left = CLICK_PAUSE_TICKS;
        } else {
            self.click_pause_left = self.click_pause_left.saturating_sub(1);
        }
        presses.without_repeat(self.click_pause_left == 0)
    }

    fn is_awaiting_answer(&self) -> bool {
        !self.answers.labels().is_empty() && self.text.is_last_page() && self.text.is_page_complete()
    }
}

/// Draws a portrait centred on the screen. An icon (under 32 pixels high) is drawn at double size in the corner
/// instead, so that it does not hide the field.
fn draw_image(painter: &mut dyn Painter, image: &Image) {
    let area = if image.size().y < 32 {
        Rect::at(ANSWER_MENU_CORNER - image.size() * 2 - Point::new(IMAGE_MARGIN, IMAGE_MARGIN), image.size() * 2)
    } else {
        Rect::centred(SCREEN.centre() - Point::new(0, 10), image.size())
    };
    Panel::PLAIN.draw(painter, area.inset(-IMAGE_MARGIN));
    painter.stretched(image, area, Style::PLAIN);
}

impl State<Play> for DialogueScreen {
    fn name(&self) -> &'static str {
        "dialogue"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if self.is_awaiting_answer() {
            let filtered = self.is_guarded.then(|| self.filter_presses(presses));
            return match cx.update_menu(&mut self.answers, filtered.as_ref().unwrap_or(presses)) {
                Some(MenuEvent::Chose(index)) => Step::Pop(Reply::Chose(index)),
                Some(MenuEvent::Cancelled) => Step::Pop(Reply::Chose(self.answers.labels().len() - 1)),
                _ => Step::Stay,
            };
        }
        if presses.dismissed() {
            if self.text.is_page_complete() {
                cx.play_sound("text");
            }
            if self.text.advance() {
                return Step::Pop(Reply::Done);
            }
        }
        self.text.tick(cx.get_text_speed());
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        if let Some(image) = self.image {
            draw_image(painter, &cx.content[image]);
        }
        self.text.draw(painter);
        if let Some(speaker) = &self.speaker {
            let speaker_area = Rect::at(
                TEXT_AREA.corner() + Point::new(6, -14),
                Point::new(theme::BOLD.font.measure_width(speaker).min(200) + 14, 18),
            );
            Panel::SELECTED.draw(painter, speaker_area);
            theme::BOLD.draw_truncated(painter, speaker_area.x + 7, speaker_area.y + 4, 200, speaker);
        }
        if self.is_awaiting_answer() { self.answers.draw(painter) } else { self.text.draw_prompt(painter) }
    }

    fn read(&self, _cx: &Context) -> Reading {
        let text = self
            .speaker
            .as_ref()
            .map_or_else(|| self.text.get_page_text(), |speaker| format!("{speaker}: {}", self.text.get_page_text()));
        if self.is_awaiting_answer() { self.answers.to_reading() } else { Reading::default() }.saying(text)
    }
}
