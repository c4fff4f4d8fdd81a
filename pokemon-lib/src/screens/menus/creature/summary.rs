//! The summary screen of one creature: its stats, ability, held item and moves.

use crate::{
    content::{
        Text,
        model::{MAX_LEVEL, MAX_MOVES, Stat},
    },
    engine::{
        Colour, Painter, Point, Presses, Rect,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, draw_bar, theme, wrap_index},
    },
    rules::{Creature, CreatureLocation},
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Step},
    },
};

const PORTRAIT_AREA: Rect = Rect::new(4, 22, 110, 126);
const STATS_AREA: Rect = Rect::new(117, 22, 118, 126);
const TRAITS_AREA: Rect = Rect::new(4, 151, 231, 61);
const MOVES_AREA: Rect = Rect::new(237, 21, 144, 104);
const MOVE_DETAILS_AREA: Rect = Rect::new(238, 127, 142, 85);

#[derive(Clone)]
pub struct SummaryScreen {
    location: CreatureLocation,
    moves: Menu,
}

impl SummaryScreen {
    pub fn new(cx: &mut Context, location: CreatureLocation) -> Self {
        let mut screen = Self { location, moves: Menu::new_grid(Vec::new(), MOVES_AREA, 1, MAX_MOVES) };
        screen.refresh(cx);
        screen
    }

    fn draw_moves(&self, cx: &Context, painter: &mut dyn Painter, creature: &Creature) {
        for (cell, known_move) in self.moves.iter_cells().zip(&creature.moves) {
            components::draw_move_cell(cx, painter, &self.moves, cell, known_move);
        }
        let Some(selected_move) =
            creature.moves.get(self.moves.cursor()).map(|known_move| &cx.content[&known_move.known])
        else {
            return components::draw_text_panel(
                painter,
                Rect::new(238, 22, 142, 190),
                &cx.content[&creature.species].description,
            );
        };
        Panel::PLAIN.draw(painter, MOVE_DETAILS_AREA);
        components::draw_move_details(cx, painter, MOVE_DETAILS_AREA.inset(7), selected_move);
        theme::MUTED.draw_paragraph(
            painter,
            Rect::new(MOVE_DETAILS_AREA.x + 7, MOVE_DETAILS_AREA.y + 33, MOVE_DETAILS_AREA.w - 14, 48),
            &selected_move.description,
        );
    }
}

fn draw_stats(cx: &Context, painter: &mut dyn Painter, creature: &Creature) {
    let stats = creature.compute_stats(&cx.content);
    let inner_area = STATS_AREA.inset(8);
    Panel::PLAIN.draw(painter, STATS_AREA);
    components::draw_labelled_value(
        painter,
        inner_area,
        components::get_stat_name(cx, Stat::Hp),
        &format!("{}/{}", creature.hp, stats[Stat::Hp]),
    );
    components::draw_hp_bar(cx, painter, creature, Rect::new(inner_area.x, inner_area.y + 11, inner_area.w, 6));
    for (row, &stat) in (0..).zip(&cx.content.formulas().stats_in_use()[1..]) {
        components::draw_labelled_value(
            painter,
            inner_area.shifted(Point::new(0, 23 + row * 13)),
            components::get_stat_name(cx, stat),
            &stats[stat].to_string(),
        );
    }
    if creature.level < MAX_LEVEL {
        let span = creature.get_level_experience(&cx.content);
        let remaining_experience = span.saturating_sub(creature.experience).to_string();
        components::draw_labelled_value(
            painter,
            inner_area.shifted(Point::new(0, 92)),
            cx.content.get_text(Text::NextLevel),
            &remaining_experience,
        );
        draw_bar(
            painter,
            Rect::new(inner_area.x, inner_area.y + 103, inner_area.w, 6),
            creature.experience,
            span,
            theme::BLUE,
        );
    }
}

fn draw_traits(cx: &Context, painter: &mut dyn Painter, creature: &Creature) {
    let inner_area = TRAITS_AREA.inset(7);
    Panel::PLAIN.draw(painter, TRAITS_AREA);
    if let Some(ability) = cx.content[&creature.species].ability.as_ref().map(|ability| &cx.content[ability]) {
        theme::BOLD.draw_truncated(
            painter,
            inner_area.x,
            inner_area.y,
            inner_area.w,
            &phrase!(cx, AbilityLine, ability = ability.name),
        );
        theme::MUTED.draw_paragraph(
            painter,
            Rect::new(inner_area.x, inner_area.y + 12, inner_area.w, 20),
            &ability.description,
        );
    }
    let friendship_text = [Text::Wary, Text::Friendly, Text::Devoted][usize::from(creature.friendship / 100)];
    let friendship_left = theme::TEXT.draw_right_aligned(
        painter,
        inner_area.right(),
        inner_area.y + 38,
        cx.content.get_text(friendship_text),
    );
    if let Some(item) = &creature.item {
        theme::TEXT.draw_truncated(
            painter,
            inner_area.x,
            inner_area.y + 38,
            friendship_left - inner_area.x - 4,
            &phrase!(cx, Holding, item = cx.content[item].name),
        );
    }
}

impl State<Play> for SummaryScreen {
    fn name(&self) -> &'static str {
        "summary"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if let (CreatureLocation::Party(slot), Some(delta)) = (self.location, presses.sideways()) {
            self.location = CreatureLocation::Party(wrap_index(slot, delta, cx.progress.party.len()));
            self.refresh(cx);
            cx.play_sound("cursor");
        }
        let event = cx.update_menu(&mut self.moves, presses);
        if event == Some(MenuEvent::Cancelled) || presses.confirmed() { Step::Pop(Reply::Done) } else { Step::Stay }
    }

    fn refresh(&mut self, cx: &mut Context) {
        let moves = cx
            .progress
            .get_creature(self.location)
            .filter(|creature| !creature.is_inactive())
            .map_or(&[][..], |creature| &creature.moves);
        self.moves.set_labels(
            moves.iter().take(MAX_MOVES).map(|known_move| cx.content[&known_move.known].name.clone()).collect(),
        );
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let colour = Colour::hex(0x5878b0);
        let Some(creature) = cx.progress.get_creature(self.location) else {
            return components::draw_page(painter, colour, "", "");
        };
        let species = &cx.content[&creature.species];
        components::draw_page(
            painter,
            colour,
            components::get_display_name(cx, creature),
            if creature.nickname.is_some() { &species.name } else { "" },
        );
        Panel::PLAIN.draw(painter, PORTRAIT_AREA);
        components::draw_portrait(cx, painter, creature, Point::new(PORTRAIT_AREA.centre().x, PORTRAIT_AREA.y + 102));
        if creature.is_inactive() {
            let note = if creature.is_species_missing() { Text::LostNote } else { Text::EggNote };
            return components::draw_text_panel(
                painter,
                Rect { w: 263, h: 44, ..STATS_AREA },
                cx.content.get_text(note),
            );
        }
        theme::BOLD.draw_left_aligned(
            painter,
            PORTRAIT_AREA.x + 8,
            PORTRAIT_AREA.y + 8,
            &components::format_level(cx, creature.level),
        );
        components::draw_status_tag(
            cx,
            painter,
            Point::new(PORTRAIT_AREA.right() - 29, PORTRAIT_AREA.y + 7),
            creature.status,
        );
        components::draw_type_tags(
            cx,
            painter,
            Point::new(PORTRAIT_AREA.x + 8, PORTRAIT_AREA.bottom() - 18),
            &species.types,
        );
        draw_stats(cx, painter, creature);
        draw_traits(cx, painter, creature);
        self.draw_moves(cx, painter, creature);
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading {
            text: cx.progress.get_creature(self.location).map(|creature| components::describe_creature(cx, creature)),
            ..self.moves.to_reading()
        }
    }
}
