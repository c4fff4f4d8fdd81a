//! The nursery dialogue, for depositing creatures and collecting them or an egg.

use crate::{
    content::Text,
    engine::{Painter, Presses, stack::State},
    rules::creature::nursery::NURSERY_CAPACITY,
    screens::{
        components,
        context::{Context, phrase},
        route::{PartyMode, Play, Reply, Route, Step},
    },
};

#[derive(Clone, Copy)]
pub enum NurseryAction {
    Deposit,
    /// Collects the deposited creature at this index, or the egg if `None`.
    Collect(Option<usize>),
}

#[derive(Clone, Default)]
pub enum NurseryScreen {
    #[default]
    ShowingMessage,
    ChoosingAction(Vec<NurseryAction>),
    ChoosingCreature,
}

impl NurseryScreen {
    fn open_action_menu(&mut self, cx: &Context) -> Step {
        let nursery = &cx.progress.nursery;
        let egg = nursery.egg.iter().map(|_| (NurseryAction::Collect(None), phrase!(cx, TakeEgg)));
        let deposit =
            (nursery.guests.len() < NURSERY_CAPACITY).then(|| (NurseryAction::Deposit, phrase!(cx, LeaveCreature)));
        let deposited = nursery.guests.iter().take(NURSERY_CAPACITY).enumerate();
        let deposited = deposited.map(|(index, creature)| {
            (
                NurseryAction::Collect(Some(index)),
                phrase!(cx, TakeBack, name = components::get_display_name(cx, creature)),
            )
        });
        let (actions, mut answers): (Vec<_>, Vec<_>) = egg.chain(deposit).chain(deposited).unzip();
        answers.push(phrase!(cx, Leave));
        let greeting = match nursery.get_compatible_pair(&cx.content) {
            _ if nursery.egg.is_some() => Text::NurseryHasEgg,
            Some(_) => Text::NurseryGettingOn,
            None if nursery.guests.len() >= NURSERY_CAPACITY => Text::NurseryNotGettingOn,
            None => Text::NurseryGreeting,
        };
        *self = Self::ChoosingAction(actions);
        Step::Push(Route::ask(phrase!(cx, (greeting)), answers))
    }
}

impl State<Play> for NurseryScreen {
    fn name(&self) -> &'static str {
        "nursery"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        self.open_action_menu(cx)
    }

    fn update(&mut self, cx: &mut Context, _presses: &Presses) -> Step {
        self.open_action_menu(cx)
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        let message = match (std::mem::take(self), reply) {
            (Self::ChoosingAction(actions), Reply::Chose(index)) => match actions.get(index) {
                None => return Step::Pop(Reply::Done),
                Some(NurseryAction::Deposit) => {
                    *self = Self::ChoosingCreature;
                    return Step::Push(Route::Party(PartyMode::Pick { prompt: phrase!(cx, LeaveWhich), cursor: 0 }));
                }
                Some(&NurseryAction::Collect(creature_index)) if cx.progress.collect_from_nursery(creature_index) => {
                    cx.play_jingle("item");
                    phrase!(cx, JoinedParty, name = components::get_party_member_name(cx, cx.progress.party.len() - 1))
                }
                Some(NurseryAction::Collect(_)) => phrase!(cx, PartyIsFull),
            },
            (Self::ChoosingCreature, Reply::Chose(slot)) => {
                let name = components::get_party_member_name(cx, slot);
                let text = if cx.progress.leave_at_nursery(&cx.content, slot) {
                    Text::NurseryTookIn
                } else {
                    Text::NurseryCannotTake
                };
                phrase!(cx, (text), name = name)
            }
            _ => return self.open_action_menu(cx),
        };
        Step::Push(Route::say(message))
    }

    fn draw(&self, _cx: &Context, _painter: &mut dyn Painter) {}
}
