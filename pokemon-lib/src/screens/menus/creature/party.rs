//! The party screen, for inspecting and reordering the party or selecting a member.

use crate::{
    content::{
        Text,
        model::{MAX_PARTY, Stat},
    },
    engine::{
        Colour, Painter, Point, Presses, Rect, Style,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, theme},
    },
    rules::{Creature, CreatureLocation},
    screens::{
        components,
        components::{ActionMenu, PAGE_BODY_AREA},
        context::Context,
        route::{PartyMode, Play, Reply, Route, Step},
    },
};

#[derive(Clone)]
pub struct PartyScreen {
    mode: PartyMode,
    menu: Menu,
    actions: Option<ActionMenu>,
}

impl PartyScreen {
    pub fn new(cx: &mut Context, mode: PartyMode) -> Self {
        let cursor = if let PartyMode::Pick { cursor, .. } = mode { cursor } else { 0 };
        let mut screen =
            Self { mode, menu: Menu::new_grid(Vec::new(), PAGE_BODY_AREA.inset(-1), 2, MAX_PARTY / 2), actions: None };
        screen.refresh(cx);
        screen.menu.set_cursor(cursor);
        screen
    }

    fn get_prompt<'a>(&'a self, cx: &'a Context) -> &'a str {
        if let PartyMode::Pick { prompt, .. } = &self.mode { prompt } else { cx.content.get_text(Text::ChooseCreature) }
    }

    fn open_action_menu(&mut self, cx: &Context, slot: usize) {
        let Some(creature) = cx.progress.party.get(slot) else { return };
        let entries = [
            (Text::Lead, slot > 0 && creature.can_fight()),
            (Text::Summary, true),
            (Text::TakeItem, creature.item.is_some()),
            (Text::Rename, creature.egg.is_none()),
            (Text::Back, true),
        ];
        self.actions = Some(ActionMenu::new_popup(cx, &entries));
    }

    fn run_action(&mut self, cx: &mut Context, action: Text) -> Step {
        let slot = self.menu.cursor();
        match action {
            Text::Summary => return Step::Push(Route::Summary(CreatureLocation::Party(slot))),
            Text::Rename => {
                return Step::Push(Route::Naming { location: Some(CreatureLocation::Party(slot)), ask_first: false });
            }
            Text::TakeItem if !cx.progress.set_held_item(slot, None) => cx.play_sound("denied"),
            Text::Lead => {
                cx.progress.party[..=slot].rotate_right(1);
                self.menu.set_cursor(0);
            }
            _ => {}
        }
        self.refresh(cx);
        Step::Stay
    }
}

fn draw_party_member(cx: &Context, painter: &mut dyn Painter, creature: &Creature, area: Rect, is_leader: bool) {
    components::draw_icon(cx, painter, creature, area.corner() + Point::new(22, 23), true);
    let left = area.x + 43;
    let right = area.right() - 8;
    if creature.is_inactive() {
        return theme::BOLD.draw_truncated(
            painter,
            left,
            area.y + 8,
            right - left,
            components::get_display_name(cx, creature),
        );
    }
    let level_left =
        theme::TEXT.draw_right_aligned(painter, right, area.y + 8, &components::format_level(cx, creature.level));
    theme::BOLD.draw_truncated(
        painter,
        left,
        area.y + 8,
        level_left - left - 4,
        components::get_display_name(cx, creature),
    );
    components::draw_hp_bar(cx, painter, creature, Rect::new(left, area.y + 21, right - left - 44, 7));
    let stats = creature.compute_stats(&cx.content);
    theme::TEXT.draw_right_aligned(painter, right, area.y + 21, &format!("{}/{}", creature.hp, stats[Stat::Hp]));
    let displayed_stats = &cx.content.formulas().stats_in_use()[1..];
    for (column, &stat) in (0..).zip(displayed_stats) {
        let x = left + column * (right - left + 6) / displayed_stats.len() as i32;
        let tags = [Text::Hp, Text::AttackTag, Text::DefenseTag, Text::SpAttackTag, Text::SpDefenseTag, Text::SpeedTag];
        theme::SMALL.with_colour(theme::GREY).draw_left_aligned(
            painter,
            x,
            area.y + 35,
            cx.content.get_text(tags[stat as usize]),
        );
        theme::TEXT.draw_left_aligned(painter, x, area.y + 45, &stats[stat].to_string());
    }
    let tag_position = area.corner() + Point::new(8, 44);
    match creature.status {
        _ if creature.hp == 0 => {
            components::draw_tag(painter, tag_position, theme::RED, cx.content.get_text(Text::FaintedTag));
        }
        None if is_leader => {
            components::draw_tag(painter, tag_position, theme::GREEN, cx.content.get_text(Text::LeadTag));
        }
        status => components::draw_status_tag(cx, painter, tag_position, status),
    }
    if let Some(item) = &creature.item {
        painter.stretched(
            &cx.content[cx.content[item].icon],
            Rect::new(area.x + 25, area.y + 26, 16, 16),
            Style::PLAIN,
        );
    }
}

impl State<Play> for PartyScreen {
    fn name(&self) -> &'static str {
        "party"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if let Some(actions) = &mut self.actions {
            let Some(action) = actions.update(cx, presses) else { return Step::Stay };
            return self.run_action(cx, action);
        }
        match (cx.update_menu(&mut self.menu, presses), &self.mode) {
            (Some(MenuEvent::Cancelled), _) => return Step::Pop(Reply::Cancelled),
            (Some(MenuEvent::Chose(slot)), PartyMode::Pick { .. }) => return Step::Pop(Reply::Chose(slot)),
            (Some(MenuEvent::Chose(slot)), PartyMode::Browse) => self.open_action_menu(cx, slot),
            _ => {}
        }
        Step::Stay
    }

    fn resume(&mut self, cx: &mut Context, _reply: Reply) -> Step {
        self.refresh(cx);
        Step::Stay
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.menu
            .set_labels(cx.progress.party.iter().map(|creature| components::describe_creature(cx, creature)).collect());
        self.actions = None;
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        components::draw_page(painter, Colour::hex(0x4c8c84), cx.content.get_text(Text::Party), self.get_prompt(cx));
        // The lead tag is shown only when browsing: in a battle, it would appear to mark the active creature.
        let leader_index =
            cx.progress.party.iter().position(Creature::can_fight).filter(|_| matches!(self.mode, PartyMode::Browse));
        for ((slot, cell), creature) in self.menu.iter_cells().zip(&cx.progress.party) {
            Panel::from_selected(slot == self.menu.cursor()).draw(painter, cell.inset(1));
            draw_party_member(cx, painter, creature, cell.inset(1), leader_index == Some(slot));
        }
        for cell in self.menu.iter_empty_cells() {
            painter.rounded(cell.inset(2), theme::FOREGROUND.with_alpha(50));
        }
        if let Some(actions) = &self.actions {
            actions.menu.draw(painter);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        self.actions.as_ref().map_or(&self.menu, |actions| &actions.menu).to_reading().saying(self.get_prompt(cx))
    }
}
