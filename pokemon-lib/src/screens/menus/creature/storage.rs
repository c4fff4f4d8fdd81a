//! The storage screen: the party and one box in a single grid with one cursor.

use crate::{
    content::Text,
    engine::{
        Colour, Direction, Painter, Point, Presses, Rect,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, draw_arrow, theme, wrap_index},
    },
    rules::{Creature, CreatureLocation},
    screens::{
        components,
        components::ActionMenu,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

/// Two columns for the party, with the box-switching buttons below it, and five for the box.
const COLUMN_COUNT: usize = 7;
const ROW_COUNT: usize = 4;
const GRID_AREA: Rect = Rect::new(6, 40, 266, 168);
const DETAILS_AREA: Rect = Rect::new(277, 22, 103, 190);
/// The offset from the cursor to the icon of the creature being moved.
const DRAG_OFFSET: Point = Point::new(8, -14);

enum StorageCell {
    Creature(CreatureLocation),
    SwitchBox(Direction),
}

#[derive(Clone)]
pub struct StorageScreen {
    menu: Menu,
    box_index: usize,
    actions: Option<ActionMenu>,
    /// The location of the creature being moved. It stays there until the player selects a destination.
    move_source: Option<CreatureLocation>,
}

impl StorageScreen {
    pub fn new(cx: &mut Context) -> Self {
        let mut screen = Self {
            menu: Menu::new_grid(Vec::new(), GRID_AREA, COLUMN_COUNT, ROW_COUNT),
            box_index: 0,
            actions: None,
            move_source: None,
        };
        screen.refresh(cx);
        screen
    }

    fn get_cell(&self, index: usize) -> StorageCell {
        match (index % COLUMN_COUNT, index / COLUMN_COUNT) {
            (0, 3) => StorageCell::SwitchBox(Direction::Left),
            (1, 3) => StorageCell::SwitchBox(Direction::Right),
            (column @ 0..2, row) => StorageCell::Creature(CreatureLocation::Party(row * 2 + column)),
            (column, row) => {
                StorageCell::Creature(CreatureLocation::Storage(self.box_index, row * (COLUMN_COUNT - 2) + column - 2))
            }
        }
    }

    /// Returns the number of boxes, including the empty box that is always offered at the end.
    fn count_boxes(cx: &Context) -> usize {
        cx.progress.storage.len() + 1
    }

    fn format_box_name(&self, cx: &Context) -> String {
        phrase!(cx, BoxName, number = self.box_index + 1, count = Self::count_boxes(cx))
    }

    fn get_moving_creature<'a>(&self, cx: &'a Context) -> Option<&'a Creature> {
        cx.progress.get_creature(self.move_source?)
    }

    fn format_prompt(&self, cx: &Context) -> Option<String> {
        self.get_moving_creature(cx)
            .map(|creature| phrase!(cx, MoveWhere, name = components::get_display_name(cx, creature)))
    }

    fn run_action(&mut self, cx: &mut Context, action: Text, location: CreatureLocation) -> Step {
        match (action, cx.progress.find_free_party_slot()) {
            (Text::Summary, _) => Step::Push(Route::Summary(location)),
            (Text::Deposit, _) => {
                let free_location = cx.progress.find_free_storage_slot(self.box_index);
                self.move_creature(cx, location, free_location)
            }
            (Text::Withdraw, Some(free_location)) => self.move_creature(cx, location, free_location),
            (Text::Withdraw, None) => show_error(cx, Text::PartyIsFull),
            _ => {
                self.move_source = (action == Text::MoveCreature).then_some(location);
                Step::Stay
            }
        }
    }

    fn move_creature(&mut self, cx: &mut Context, from: CreatureLocation, to: CreatureLocation) -> Step {
        let has_moved = cx.progress.move_creature(&cx.content, from, to);
        self.move_source = None;
        self.refresh(cx);
        if has_moved { Step::Stay } else { show_error(cx, Text::LastThatCanFight) }
    }

    fn draw_details(&self, cx: &Context, painter: &mut dyn Painter) {
        Panel::PLAIN.draw(painter, DETAILS_AREA);
        let StorageCell::Creature(location) = self.get_cell(self.menu.cursor()) else { return };
        let Some(creature) = cx.progress.get_creature(location).or(self.get_moving_creature(cx)) else { return };
        let inner_area = DETAILS_AREA.inset(8);
        components::draw_portrait(cx, painter, creature, Point::new(DETAILS_AREA.centre().x, DETAILS_AREA.y + 88));
        theme::BOLD.draw_truncated(
            painter,
            inner_area.x,
            inner_area.y + 86,
            inner_area.w,
            components::get_display_name(cx, creature),
        );
        if !creature.is_inactive() {
            theme::TEXT.draw_left_aligned(
                painter,
                inner_area.x,
                inner_area.y + 100,
                &components::format_level(cx, creature.level),
            );
            components::draw_hp_bar(
                cx,
                painter,
                creature,
                Rect::new(inner_area.x, inner_area.y + 113, inner_area.w, 6),
            );
            components::draw_type_tags(
                cx,
                painter,
                Point::new(inner_area.x, inner_area.y + 125),
                &cx.content[&creature.species].types,
            );
        }
    }
}

fn show_error(cx: &mut Context, reason: Text) -> Step {
    cx.play_sound("denied");
    Step::Push(Route::say(phrase!(cx, (reason))))
}

impl State<Play> for StorageScreen {
    fn name(&self) -> &'static str {
        "storage"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if let (StorageCell::Creature(location), Some(actions)) = (self.get_cell(self.menu.cursor()), &mut self.actions)
        {
            let Some(action) = actions.update(cx, presses) else { return Step::Stay };
            self.actions = None;
            return self.run_action(cx, action, location);
        }
        match (cx.update_menu(&mut self.menu, presses), self.get_cell(self.menu.cursor())) {
            (Some(MenuEvent::Cancelled), _) if self.move_source.is_some() => self.move_source = None,
            (Some(MenuEvent::Cancelled), _) => return Step::Pop(Reply::Done),
            (Some(MenuEvent::Chose(_)), StorageCell::Creature(to)) if let Some(from) = self.move_source => {
                return self.move_creature(cx, from, to);
            }
            (Some(MenuEvent::Chose(_)), StorageCell::SwitchBox(direction)) => {
                self.box_index = wrap_index(self.box_index, direction.offset().x, Self::count_boxes(cx));
                self.refresh(cx);
            }
            (Some(MenuEvent::Chose(_)), StorageCell::Creature(location))
                if cx.progress.get_creature(location).is_some() =>
            {
                let in_party = matches!(location, CreatureLocation::Party(_));
                let entries = [
                    (Text::Deposit, in_party),
                    (Text::Withdraw, !in_party),
                    (Text::MoveCreature, true),
                    (Text::Summary, true),
                    (Text::Back, true),
                ];
                self.actions = Some(ActionMenu::new_popup(cx, &entries));
            }
            _ => {}
        }
        Step::Stay
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.box_index = self.box_index.min(Self::count_boxes(cx) - 1);
        let label = |index: usize| match self.get_cell(index) {
            StorageCell::SwitchBox(Direction::Left) => phrase!(cx, PreviousBox),
            StorageCell::SwitchBox(_) => phrase!(cx, NextBox),
            StorageCell::Creature(location) => cx
                .progress
                .get_creature(location)
                .map_or_else(|| phrase!(cx, Empty), |creature| components::describe_creature(cx, creature)),
        };
        let labels = (0..COLUMN_COUNT * ROW_COUNT).map(label).collect();
        self.menu.set_labels(labels);
        self.actions = None;
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        components::draw_page(
            painter,
            Colour::hex(0x7868a8),
            cx.content.get_text(Text::Storage),
            &self.format_prompt(cx).unwrap_or_default(),
        );
        for (area, colour, heading) in [
            (Rect::new(4, 22, 78, 190), theme::GREEN, phrase!(cx, Party)),
            (Rect::new(82, 22, 192, 190), theme::BLUE, self.format_box_name(cx)),
        ] {
            Panel::from_colour(colour).draw(painter, area);
            theme::BOLD.draw_centred(painter, area.centre().x, area.y + 7, &heading);
        }
        for (index, cell) in self.menu.iter_cells() {
            let is_selected = index == self.menu.cursor();
            if is_selected {
                Panel::SELECTED.draw(painter, cell.inset(1));
            } else {
                painter.rounded(cell.inset(3), theme::BACKGROUND.with_alpha(150));
            }
            match self.get_cell(index) {
                StorageCell::SwitchBox(direction) => draw_arrow(painter, cell.centre(), direction, theme::FOREGROUND),
                StorageCell::Creature(location) if self.move_source == Some(location) => {}
                StorageCell::Creature(location) => {
                    if let Some(creature) = cx.progress.get_creature(location) {
                        components::draw_icon(cx, painter, creature, cell.centre(), is_selected);
                    }
                }
            }
        }
        self.draw_details(cx, painter);
        let cursor = self.menu.iter_cells().find(|&(index, _)| index == self.menu.cursor());
        if let Some((creature, (_, cell))) = self.get_moving_creature(cx).zip(cursor) {
            components::draw_icon(cx, painter, creature, cell.centre() + DRAG_OFFSET, true);
        }
        if let Some(actions) = &self.actions {
            actions.menu.draw(painter);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        let sentences: Vec<String> = [self.format_box_name(cx)].into_iter().chain(self.format_prompt(cx)).collect();
        self.actions.as_ref().map_or(&self.menu, |actions| &actions.menu).to_reading().saying(sentences.join(". "))
    }
}
