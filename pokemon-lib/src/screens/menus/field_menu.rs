//! The field's pause menu, which also shows the current objective.

use crate::{
    content::{Text, tag},
    engine::{
        Button, Painter, Point, Presses, Rect, SCREEN,
        stack::{Reading, State},
        widgets::{Menu, Panel, theme},
    },
    rules::script::runner::fill_placeholders,
    screens::{
        components::{ActionMenu, format_clock},
        context::{Context, phrase},
        route::{BagMode, PartyMode, Play, Reply, Route, SlotMode, Step},
    },
};

#[derive(Clone)]
pub struct FieldMenuScreen {
    actions: ActionMenu,
    objective: Option<String>,
    is_confirming_quit: bool,
}

impl FieldMenuScreen {
    /// Creates the menu, omitting the entries for which the pack or the party has nothing to show.
    pub fn new(cx: &Context) -> Self {
        let content = &cx.content;
        let entries = [
            (Text::Party, !cx.progress.party.is_empty()),
            (Text::Bag, !content.ids::<tag::Item>().is_empty()),
            (Text::Index, content.ids::<tag::Species>().iter().any(|&species| content[species].number > 0)),
            (Text::Map, content.ids::<tag::Map>().iter().any(|&map| content[map].pin.is_some())),
            (Text::Card, !content.manifest().badges.is_empty()),
            (Text::Save, true),
            (Text::Options, true),
            (Text::Resume, true),
            (Text::QuitToTitle, true),
        ];
        let actions = ActionMenu::new(cx, &entries, |labels| {
            let menu = Menu::new_popup(labels, SCREEN.size());
            let corner = Point::new(SCREEN.w - 4 - menu.get_frame_area().w, 4);
            menu.with_position(corner)
        });
        let objective = cx.progress.get_objective(content).map(|text| fill_placeholders(text, content, &cx.progress));
        Self { actions: actions.with_cursor_on(cx.last_menu_entry), objective, is_confirming_quit: false }
    }
}

impl State<Play> for FieldMenuScreen {
    fn name(&self) -> &'static str {
        "menu"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let selected =
            if presses.pressed(Button::Menu) { Some(Text::Resume) } else { self.actions.update(cx, presses) };
        let Some(selected) = selected else { return Step::Stay };
        let route = match selected {
            Text::Party => Route::Party(PartyMode::Browse),
            Text::Bag => Route::Bag(BagMode::Browse),
            Text::Index => Route::Index,
            Text::Map => Route::TownMap,
            Text::Card => Route::Card,
            Text::Save => Route::Slots(SlotMode::Save),
            Text::Options => Route::Options,
            Text::QuitToTitle if !cx.has_unsaved_progress() => return Step::Reset(Route::Title),
            Text::QuitToTitle => {
                self.is_confirming_quit = true;
                return Step::Push(Route::confirm(cx, phrase!(cx, QuitWithoutSaving), false));
            }
            _ => return Step::Pop(Reply::Done),
        };
        cx.last_menu_entry = selected;
        Step::Push(route)
    }

    fn resume(&mut self, _cx: &mut Context, reply: Reply) -> Step {
        match (std::mem::take(&mut self.is_confirming_quit), reply) {
            (true, reply) if reply == Reply::YES => Step::Reset(Route::Title),
            (_, travel @ Reply::Travel(_)) => Step::Pop(travel),
            _ => Step::Stay,
        }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        self.actions.menu.draw(painter);
        let Some(objective) = &self.objective else { return };
        let width = self.actions.menu.get_frame_area().x - 8;
        let area =
            Rect::new(4, 4, width, 26 + 12 * theme::TEXT.font.wrap_text(objective, width - 16).len().min(10) as i32);
        Panel::PLAIN.draw(painter, area);
        theme::BOLD.with_colour(theme::RED).draw_left_aligned(
            painter,
            area.x + 8,
            area.y + 7,
            cx.content.get_text(Text::Objective),
        );
        if cx.content.manifest().day_and_night {
            theme::MUTED.draw_right_aligned(painter, area.right() - 8, area.y + 7, &format_clock(cx));
        }
        theme::TEXT.draw_paragraph(painter, Rect::new(area.x + 8, area.y + 21, width - 16, area.h - 26), objective);
    }

    fn read(&self, _cx: &Context) -> Reading {
        Reading { text: self.objective.clone(), ..self.actions.menu.to_reading() }
    }
}
