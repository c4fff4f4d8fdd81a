//! The screen that teaches new moves to a creature.

use std::collections::VecDeque;

use crate::{
    content::{MoveRef, Text, model::MAX_MOVES},
    engine::{
        Colour, Painter, Presses, Rect,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, theme},
    },
    rules::KnownMove,
    screens::{
        components,
        components::TEXT_AREA,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

/// Teaches moves in order. If the creature's move list is full, asks which move to forget.
#[derive(Clone)]
pub struct LearnMoveScreen {
    slot: usize,
    pending_moves: VecDeque<MoveRef>,
    /// The menu and its moves, while the player is choosing: the `MAX_MOVES` known moves, then the new one.
    choice: Option<(Menu, Vec<KnownMove>)>,
}

impl LearnMoveScreen {
    pub fn new(slot: usize, pending_moves: Vec<MoveRef>) -> Self {
        Self { slot, pending_moves: pending_moves.into(), choice: None }
    }

    fn offer_next_move(&mut self, cx: &mut Context) -> Step {
        let name = components::get_party_member_name(cx, self.slot);
        let Some(creature) = cx.progress.party.get_mut(self.slot) else { return Step::Pop(Reply::Done) };
        let Some(taught) =
            std::iter::from_fn(|| self.pending_moves.pop_front()).find(|taught| !creature.knows_move(taught))
        else {
            return Step::Pop(Reply::Done);
        };
        if creature.learn_move(&cx.content, &taught, None) {
            cx.play_sound("item");
            return Step::Push(Route::say(phrase!(cx, Learned, name = name, taught = cx.content[&taught].name)));
        }
        let moves: Vec<_> = creature
            .moves
            .iter()
            .take(MAX_MOVES)
            .cloned()
            .chain([KnownMove::with_full_pp(&cx.content, &taught)])
            .collect();
        let labels = moves.iter().map(|known_move| cx.content[&known_move.known].name.clone()).collect();
        // The cursor starts on the new move, so that an accidental press does not forget a known move.
        self.choice =
            Some((Menu::new_grid(labels, Rect::new(3, 21, 170, 145), 1, moves.len()).with_cursor(MAX_MOVES), moves));
        Step::Stay
    }

    /// Replaces the known move at `move_index` with the new one, or skips the new one if `move_index` is `MAX_MOVES`.
    fn discard_move(&mut self, cx: &mut Context, move_index: usize) -> Step {
        let Some((_, moves)) = self.choice.take() else { return Step::Stay };
        let name = components::get_party_member_name(cx, self.slot);
        let [old, new] = [move_index, MAX_MOVES].map(|index| moves[index].known.clone());
        let has_learned = move_index < MAX_MOVES
            && cx
                .progress
                .party
                .get_mut(self.slot)
                .is_some_and(|creature| creature.learn_move(&cx.content, &new, Some(move_index)));
        let text = if has_learned { Text::ForgotAndLearned } else { Text::DidNotLearn };
        Step::Push(Route::say(phrase!(
            cx,
            (text),
            name = name,
            forgotten = cx.content[&old].name,
            taught = cx.content[&new].name
        )))
    }

    fn format_prompt(&self, cx: &Context, moves: &[KnownMove]) -> String {
        phrase!(
            cx,
            ForgetWhich,
            name = components::get_party_member_name(cx, self.slot),
            taught = cx.content[&moves[MAX_MOVES].known].name
        )
    }
}

impl State<Play> for LearnMoveScreen {
    fn name(&self) -> &'static str {
        "learn"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        self.offer_next_move(cx)
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let Some((menu, moves)) = &mut self.choice else { return self.offer_next_move(cx) };
        let index = match cx.update_menu(menu, presses) {
            Some(MenuEvent::Chose(index)) => index,
            Some(MenuEvent::Cancelled) => MAX_MOVES,
            _ => return Step::Stay,
        };
        menu.set_cursor(index);
        // A move is offered only once, so skipping the new one is as irreversible as forgetting a known one.
        let question = if index < MAX_MOVES { Text::ReallyForget } else { Text::ReallySkip };
        let [forgotten, taught] = [index, MAX_MOVES].map(|index| &cx.content[&moves[index].known].name);
        Step::Push(Route::confirm(cx, phrase!(cx, (question), forgotten = forgotten, taught = taught), false))
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match &self.choice {
            None => self.offer_next_move(cx),
            Some((menu, _)) if reply == Reply::YES => self.discard_move(cx, menu.cursor()),
            Some(_) => Step::Stay,
        }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let Some((menu, moves)) = &self.choice else { return };
        components::draw_page(
            painter,
            Colour::hex(0x5878b0),
            cx.content.get_text(Text::NewMove),
            &components::get_party_member_name(cx, self.slot),
        );
        for (cell, known_move) in menu.iter_cells().zip(moves) {
            components::draw_move_cell(cx, painter, menu, cell, known_move);
        }
        let details_area = Rect::new(176, 22, 204, 143);
        let selected_move = &cx.content[&moves[menu.cursor()].known];
        Panel::PLAIN.draw(painter, details_area);
        components::draw_move_details(cx, painter, details_area.inset(9), selected_move);
        theme::TEXT.draw_paragraph(
            painter,
            Rect::new(details_area.x + 9, details_area.y + 42, details_area.w - 18, 72),
            &selected_move.description,
        );
        let action_text = if menu.cursor() < MAX_MOVES { Text::ForgetThis } else { Text::SkipThis };
        theme::BOLD.with_colour(theme::RED).draw_truncated(
            painter,
            details_area.x + 9,
            details_area.bottom() - 18,
            details_area.w - 18,
            cx.content.get_text(action_text),
        );
        components::draw_text_panel(painter, TEXT_AREA, &self.format_prompt(cx, moves));
    }

    fn is_opaque(&self) -> bool {
        self.choice.is_some()
    }

    fn read(&self, cx: &Context) -> Reading {
        self.choice
            .as_ref()
            .map_or_else(Reading::default, |(menu, moves)| menu.to_reading().saying(self.format_prompt(cx, moves)))
    }
}
