//! The options screen, including the key bindings.

use crate::{
    content::Text,
    engine::{
        Button, Colour, Painter, Presses, Rect,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, theme, wrap_index},
    },
    save::{Options, StoreRequest, TextSpeed},
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

const PANEL_AREA: Rect = Rect::new(48, 28, 288, 178);
const TEXT_SPEEDS: [(TextSpeed, Text); 4] = [
    (TextSpeed::Slow, Text::Slow),
    (TextSpeed::Normal, Text::Normal),
    (TextSpeed::Fast, Text::Fast),
    (TextSpeed::Instant, Text::Instant),
];
const BUTTON_NAMES: [Text; 9] = [
    Text::ButtonUp,
    Text::ButtonDown,
    Text::ButtonLeft,
    Text::ButtonRight,
    Text::ButtonConfirm,
    Text::ButtonCancel,
    Text::ButtonMenu,
    Text::ButtonRun,
    Text::ButtonHeal,
];

#[derive(Clone, Copy)]
enum OptionRow {
    TextSpeed,
    Toggle(Text, fn(&mut Options) -> &mut bool),
    Volume(Text, fn(&mut Options) -> &mut u8),
    KeyBindings,
    KeyBinding(Button),
    ResetKeys,
    Back,
}

#[derive(Clone)]
pub struct OptionsScreen {
    rows: Vec<OptionRow>,
    /// Each row's value, as text.
    values: Vec<String>,
    menu: Menu,
    /// The button being rebound, while the screen waits for a key press.
    rebinding_button: Option<Button>,
}

impl OptionsScreen {
    pub fn new(cx: &mut Context) -> Self {
        let menu = Menu::new_grid(Vec::new(), Rect { h: 165, ..PANEL_AREA.inset(6) }, 1, 11);
        let mut screen = Self { rows: Vec::new(), values: Vec::new(), menu, rebinding_button: None };
        screen.show_general_rows(cx);
        screen
    }

    fn show_general_rows(&mut self, cx: &mut Context) {
        let clock_row = cx
            .content
            .manifest()
            .day_and_night
            .then_some(OptionRow::Toggle(Text::RealClock, |options| &mut options.real_clock));
        let rows = [
            OptionRow::TextSpeed,
            OptionRow::Toggle(Text::BattleAnimations, |options| &mut options.battle_animations),
            OptionRow::Volume(Text::MusicVolume, |options| &mut options.music_volume),
            OptionRow::Volume(Text::EffectVolume, |options| &mut options.effect_volume),
            OptionRow::Toggle(Text::ReducedFlashing, |options| &mut options.reduced_flashing),
            OptionRow::Toggle(Text::AlwaysRun, |options| &mut options.always_run),
        ];
        self.set_rows(cx, rows.into_iter().chain(clock_row).chain([OptionRow::KeyBindings, OptionRow::Back]).collect());
    }

    fn set_rows(&mut self, cx: &mut Context, rows: Vec<OptionRow>) {
        self.rows = rows;
        self.menu.set_cursor(0);
        self.refresh(cx);
    }

    fn describe_row(&self, cx: &mut Context, row: OptionRow) -> (Text, String) {
        match row {
            OptionRow::TextSpeed => (Text::TextSpeed, phrase!(cx, (TEXT_SPEEDS[cx.options.text_speed as usize].1))),
            OptionRow::Toggle(name, value) => {
                (name, phrase!(cx, (if *value(&mut cx.options) { Text::On } else { Text::Off })))
            }
            OptionRow::Volume(name, value) => (name, format!("{}/{}", value(&mut cx.options), Options::FULL_VOLUME)),
            OptionRow::KeyBinding(button) if self.rebinding_button == Some(button) => {
                (BUTTON_NAMES[button as usize], phrase!(cx, PressAKey))
            }
            OptionRow::KeyBinding(button) => {
                let default_keys = Options::get_default_keys(button)
                    .iter()
                    .copied()
                    .filter(|key| cx.options.find_button(key) == Some(button));
                let custom_key = cx
                    .options
                    .keys
                    .get(&button)
                    .map(String::as_str)
                    .filter(|custom_key| !Options::get_default_keys(button).contains(custom_key));
                (
                    BUTTON_NAMES[button as usize],
                    custom_key.into_iter().chain(default_keys).collect::<Vec<_>>().join(", "),
                )
            }
            OptionRow::KeyBindings => (Text::Keys, String::new()),
            OptionRow::ResetKeys => (Text::ResetKeys, String::new()),
            OptionRow::Back => (Text::Back, String::new()),
        }
    }

    /// Changes or activates `row`. `delta` is -1 for left, 1 for right and 0 for confirm.
    fn change_option(&mut self, cx: &mut Context, row: OptionRow, delta: i32) -> Step {
        let cycle_delta = if delta == 0 { 1 } else { delta };
        match row {
            OptionRow::TextSpeed => {
                cx.options.text_speed =
                    TEXT_SPEEDS[wrap_index(cx.options.text_speed as usize, cycle_delta, TEXT_SPEEDS.len())].0;
            }
            OptionRow::Toggle(_, value) => *value(&mut cx.options) ^= true,
            OptionRow::Volume(_, value) => {
                let volume = value(&mut cx.options);
                // Confirm wraps around, so that a mouse can reach every value. Left and right clamp to the range.
                *volume = if delta == 0 {
                    wrap_index((*volume).into(), 1, usize::from(Options::FULL_VOLUME) + 1) as u8
                } else {
                    volume.saturating_add_signed(delta as i8).min(Options::FULL_VOLUME)
                };
            }
            _ if delta != 0 => {}
            OptionRow::KeyBindings => {
                let buttons = Button::KEYED
                    .into_iter()
                    .filter(|&button| button != Button::Heal || cx.content.manifest().heal_button);
                let rows = buttons.map(OptionRow::KeyBinding).chain([OptionRow::ResetKeys, OptionRow::Back]).collect();
                self.set_rows(cx, rows);
            }
            OptionRow::KeyBinding(button) => self.rebinding_button = Some(button),
            OptionRow::ResetKeys if cx.options.keys.is_empty() => {}
            OptionRow::ResetKeys => return Step::Push(Route::confirm(cx, phrase!(cx, ReallyResetKeys), false)),
            OptionRow::Back if matches!(self.rows[0], OptionRow::KeyBinding(_)) => self.show_general_rows(cx),
            OptionRow::Back => return Step::Pop(Reply::Done),
        }
        Step::Stay
    }

    fn handle_input(&mut self, cx: &mut Context, presses: &Presses) -> Option<Step> {
        if let Some(button) = self.rebinding_button {
            let is_rejected =
                presses.key().is_some_and(|key| !presses.pressed(Button::Cancel) && !cx.options.bind_key(button, key));
            self.rebinding_button.take_if(|_| presses.key().is_some() || presses.dismissed())?;
            return Some(if is_rejected { Step::Push(Route::say(phrase!(cx, KeyIsReserved))) } else { Step::Stay });
        }
        let (row, delta) = match (cx.update_menu(&mut self.menu, presses), presses.sideways()) {
            (Some(MenuEvent::Cancelled), _) => (OptionRow::Back, 0),
            (Some(MenuEvent::Chose(index)), _) => (self.rows[index], 0),
            (None, Some(delta)) => {
                cx.play_sound("cursor");
                (self.rows[self.menu.cursor()], delta)
            }
            _ => return None,
        };
        Some(self.change_option(cx, row, delta))
    }
}

impl State<Play> for OptionsScreen {
    fn name(&self) -> &'static str {
        "options"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let previous_options = cx.options.clone();
        let Some(step) = self.handle_input(cx, presses) else { return Step::Stay };
        if cx.options != previous_options {
            cx.effects
                .requests
                .push(StoreRequest::ChangeOptions { before: previous_options, after: cx.options.clone() });
        }
        self.refresh(cx);
        step
    }

    /// The only question that this screen asks is whether to reset the keys.
    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        if reply == Reply::YES {
            let previous_options = cx.options.clone();
            cx.options.keys.clear();
            cx.effects
                .requests
                .push(StoreRequest::ChangeOptions { before: previous_options, after: cx.options.clone() });
            self.refresh(cx);
        }
        Step::Stay
    }

    fn refresh(&mut self, cx: &mut Context) {
        let (names, values): (Vec<Text>, _) = self.rows.iter().map(|&row| self.describe_row(cx, row)).unzip();
        self.menu.set_labels(names.into_iter().map(|name| phrase!(cx, (name))).collect());
        self.values = values;
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let hint = match self.rows[self.menu.cursor()] {
            OptionRow::TextSpeed | OptionRow::Toggle(..) | OptionRow::Volume(..) => {
                cx.content.get_text(Text::SettingHint)
            }
            OptionRow::KeyBinding(_) => cx.content.get_text(Text::KeyHint),
            OptionRow::KeyBindings | OptionRow::ResetKeys | OptionRow::Back => "",
        };
        components::draw_page(painter, Colour::hex(0x607098), cx.content.get_text(Text::Options), hint);
        Panel::PLAIN.draw(painter, PANEL_AREA);
        self.menu.draw_rows(painter, 0);
        for (index, cell) in self.menu.iter_cells() {
            let text_style =
                if index == self.menu.cursor() { theme::BOLD.with_colour(theme::RED) } else { theme::TEXT };
            text_style.draw_right_aligned(painter, cell.right() - 6, cell.centre().y - 4, &self.values[index]);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, _cx: &Context) -> Reading {
        Reading { typing: self.rebinding_button.is_some(), ..self.menu.to_reading() }
            .saying(&self.values[self.menu.cursor()])
    }
}
