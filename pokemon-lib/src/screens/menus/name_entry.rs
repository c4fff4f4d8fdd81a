//! The name entry screen for the hero or a creature. It accepts typed text and has an on-screen keyboard.

use unicode_normalization::UnicodeNormalization;

use crate::{
    content::Text,
    engine::{
        Button, Colour, Font, Painter, Point, Presses, Rect,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, theme},
    },
    rules::{CreatureLocation, MAX_NAME_LENGTH},
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

const KEYBOARD_CHARACTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-'.!?éñü ";
const COLUMN_COUNT: usize = 13;
const KEYBOARD_AREA: Rect = Rect::new(28, 82, 328, 130);

#[derive(Clone)]
pub struct NameEntryScreen {
    /// The location of the creature to name, or `None` for the hero.
    location: Option<CreatureLocation>,
    name: String,
    keys: Menu,
    is_confirming: bool,
}

impl NameEntryScreen {
    pub fn new(cx: &Context, location: Option<CreatureLocation>, ask_first: bool) -> Self {
        let labels: Vec<String> =
            KEYBOARD_CHARACTERS.chars().map(String::from).chain([phrase!(cx, Erase), phrase!(cx, Done)]).collect();
        // The cursor starts on Done, so that one press keeps the current name.
        let keys =
            Menu::new_grid(labels, Rect::new(KEYBOARD_AREA.x + 8, KEYBOARD_AREA.y + 5, 312, 120), COLUMN_COUNT, 6)
                .with_cursor(usize::MAX);
        Self { location, name: String::new(), keys, is_confirming: ask_first }
    }

    /// Returns the existing name, which is kept if the input is empty.
    fn get_current_name<'a>(&self, cx: &'a Context) -> &'a str {
        self.location.map_or(&cx.progress.name, |location| {
            cx.progress.get_creature(location).map_or("", |creature| creature.get_name(&cx.content))
        })
    }

    fn format_prompt(&self, cx: &Context) -> String {
        phrase!(
            cx,
            (if self.location.is_some() { Text::NicknamePrompt } else { Text::HeroNamePrompt }),
            name = self.get_current_name(cx)
        )
    }

    /// Plays the `denied` sound if the name is full or the font has no glyph for `symbol`.
    fn append_character(&mut self, cx: &mut Context, character: char) {
        if self.name.chars().count() < MAX_NAME_LENGTH && !character.is_control() && Font::Bold.has_glyph(character) {
            self.name.push(character);
        } else {
            cx.play_sound("denied");
        }
    }

    fn apply_name(&self, cx: &mut Context) -> Step {
        match (self.name.trim(), self.location) {
            ("", _) => {}
            (name, None) => cx.progress.name = name.into(),
            (name, Some(location)) => {
                if let Some(creature) = cx.progress.get_creature_mut(location) {
                    // The species name is not stored as a nickname, so that the name changes on evolution.
                    creature.nickname = (name != cx.content[&creature.species].name).then(|| name.into());
                }
            }
        }
        Step::Pop(Reply::Done)
    }
}

impl State<Play> for NameEntryScreen {
    fn name(&self) -> &'static str {
        "naming"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        if self.is_confirming {
            Step::Push(Route::confirm(cx, phrase!(cx, GiveNickname, name = self.get_current_name(cx)), false))
        } else {
            Step::Stay
        }
    }

    fn resume(&mut self, _cx: &mut Context, reply: Reply) -> Step {
        self.is_confirming = false;
        if reply == Reply::YES { Step::Stay } else { Step::Pop(Reply::Done) }
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        // An IME can commit decomposed or full-width letters, which NFKC maps to those in the font.
        for character in presses.typed().nfkc() {
            self.append_character(cx, character);
        }
        if !presses.typed().is_empty() || presses.pressed(Button::Menu) {
            self.keys.set_cursor(usize::MAX);
        }
        match cx.update_menu(&mut self.keys, presses) {
            Some(MenuEvent::Chose(index)) if index + 1 == self.keys.labels().len() => return self.apply_name(cx),
            Some(MenuEvent::Chose(index)) => match KEYBOARD_CHARACTERS.chars().nth(index) {
                Some(character) => self.append_character(cx, character),
                None => {
                    self.name.pop();
                }
            },
            // If the input is empty, cancel selects Done instead of closing the screen, since an extra Backspace is
            // common.
            Some(MenuEvent::Cancelled) if self.name.pop().is_none() => self.keys.set_cursor(usize::MAX),
            _ => {}
        }
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        if self.is_confirming {
            return;
        }
        components::draw_page(
            painter,
            Colour::hex(0x4c8c84),
            &self.format_prompt(cx),
            cx.content.get_text(Text::TypeOrPick),
        );
        let input_area = Rect::new(92, 28, 200, 46);
        Panel::PLAIN.draw(painter, input_area);
        let face = Point::new(input_area.x + 26, input_area.centre().y);
        match self.location.and_then(|location| cx.progress.get_creature(location)) {
            Some(creature) => components::draw_icon(cx, painter, creature, face, true),
            None => components::draw_hero(cx, painter, face, [0, 1, 0, 2][cx.ticks as usize / 12 % 4], 1),
        }
        let underline = Rect::new(input_area.x + 52, input_area.y + 32, 136, 1);
        painter.fill(underline, theme::BORDER);
        let (text_style, displayed_name) = if self.name.is_empty() {
            (theme::MUTED.with_colour(theme::BORDER), self.get_current_name(cx))
        } else {
            (theme::BOLD, &*self.name)
        };
        text_style.with_font(Font::Large).draw_truncated(
            painter,
            underline.x + 2,
            underline.y - 17,
            underline.w,
            displayed_name,
        );
        if cx.ticks % 60 < 36 {
            painter.fill(
                Rect::new(
                    underline.x + 1 + Font::Large.measure_width(&self.name).min(underline.w),
                    underline.y - 18,
                    1,
                    15,
                ),
                theme::RED,
            );
        }
        Panel::PLAIN.draw(painter, KEYBOARD_AREA);
        for (index, cell) in self.keys.iter_cells() {
            let label = &self.keys.labels()[index];
            let is_selected = index == self.keys.cursor();
            let is_command = index + 2 >= self.keys.labels().len();
            let face =
                if is_selected { theme::GOLD } else { theme::BORDER.with_alpha(if is_command { 150 } else { 50 }) };
            painter.rounded(cell.inset(1), face);
            if is_selected || is_command { theme::BOLD } else { theme::TEXT }.draw_centred(
                painter,
                cell.centre().x,
                cell.y + 6,
                label,
            );
        }
    }

    fn is_opaque(&self) -> bool {
        !self.is_confirming
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading { typing: true, ..self.keys.to_reading() }.saying(format!("{} {}", self.format_prompt(cx), self.name))
    }
}
