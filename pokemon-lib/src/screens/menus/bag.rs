//! The bag screen, which lists items by pocket, to use, give, toss or sell.

use super::quantity::confirm_transaction;
use crate::{
    content::{
        ItemRef, Text,
        model::{ItemEffect, Pocket},
    },
    engine::{
        Colour, Painter, Presses, Rect,
        stack::{Reading, State},
        widgets::{MenuEvent, Panel, theme, wrap_index},
    },
    rules::{
        Creature,
        progress::bag::{ItemUseResult, is_usable_outside_battle},
    },
    screens::{
        components,
        components::{ActionMenu, ItemList},
        context::{Context, phrase},
        route::{BagMode, Fade, PartyMode, Play, Reply, Route, Step},
    },
};

const POCKET_NAMES: [Text; 4] = [Text::MedicinePocket, Text::CatchingPocket, Text::GoodsPocket, Text::KeyPocket];

#[derive(Clone)]
pub struct BagScreen {
    mode: BagMode,
    list: ItemList,
    actions: Option<ActionMenu>,
    /// The action that is waiting for the reply of the screen above, and its item.
    pending_action: Option<(PendingItemAction, ItemRef)>,
    /// Whether the action menu opens on Back. It is set from an action on an item until the cursor moves, so that
    /// pressing confirm repeatedly through the action's text does not go on to use an item.
    is_guarded: bool,
}

#[derive(Clone, Copy)]
enum PendingItemAction {
    Use,
    Give,
    Toss,
    Sell,
    /// The question whether to toss or sell this many.
    ConfirmToss(u16),
    ConfirmSale(u16),
    /// A level-up, after which the creature at this party index may evolve.
    LevelUp(usize),
    /// An evolution. If the flag is true, completing it consumes the item.
    Evolve(bool),
}

/// Returns the items in the pocket with index `pocket`. In battle mode, only those usable in battle are included.
fn list_pocket_items(cx: &Context, mode: BagMode, pocket: usize) -> impl Iterator<Item = &ItemRef> {
    cx.progress.bag.keys().filter(move |&item| {
        let definition = &cx.content[item];
        let works_in_battle = definition.effects.iter().any(|effect| *effect != ItemEffect::LevelUp);
        definition.pocket == Pocket::ALL[pocket] && (mode != BagMode::Battle || works_in_battle)
    })
}

/// Returns a message for each kind of recovery between `before` and `after`: HP, status condition and PP.
fn describe_recovery(cx: &Context, before: &Creature, after: &Creature) -> String {
    let changes = [
        (after.hp > before.hp).then_some(Text::RecoveredHp),
        before.status.filter(|_| after.status.is_none()).map(|status| components::STATUS_CURED_TEXTS[status as usize]),
        (after.moves != before.moves).then_some(Text::RecoveredPp),
    ];
    let format_change = |text| {
        phrase!(cx, (text), name = components::get_display_name(cx, after), amount = after.hp.saturating_sub(before.hp))
    };
    changes.into_iter().flatten().map(format_change).collect::<Vec<_>>().join(" ")
}

impl BagScreen {
    /// Opens the last used pocket or, if that is empty, the first non-empty one.
    pub fn new(cx: &mut Context, mode: BagMode) -> Self {
        let has_items = |&pocket: &usize| list_pocket_items(cx, mode, pocket).next().is_some();
        cx.bag_pocket_index =
            std::iter::once(cx.bag_pocket_index).chain(0..Pocket::ALL.len()).find(has_items).unwrap_or(0);
        let mut bag = Self {
            mode,
            list: ItemList::new(Rect::new(4, 41, 376, 172)),
            actions: None,
            pending_action: None,
            is_guarded: false,
        };
        bag.refresh(cx);
        bag
    }

    fn get_tab_area(index: usize) -> Rect {
        Rect::new(4 + 95 * index as i32, 21, 91, 19)
    }

    fn push_for_action(&mut self, pending_action: PendingItemAction, item: ItemRef, route: Route) -> Step {
        self.pending_action = Some((pending_action, item));
        Step::Push(route)
    }

    fn select_item(&mut self, cx: &mut Context, item: ItemRef) -> Step {
        let definition = &cx.content[&item];
        let maximum = cx.progress.count_item(&item);
        match (self.mode, definition.get_sale_price()) {
            (BagMode::Battle, _) => Step::Pop(Reply::Item(item)),
            (BagMode::Sell, None) => Step::Push(Route::say(phrase!(cx, CannotSell))),
            (BagMode::Sell, price) => self.push_for_action(
                PendingItemAction::Sell,
                item,
                Route::Quantity { prompt: phrase!(cx, SellHowMany), maximum, price },
            ),
            (BagMode::Browse, _) => {
                let has_party = !cx.progress.party.is_empty();
                let is_disposable = definition.is_disposable();
                let can_use = has_party && is_usable_outside_battle(&cx.content, &item);
                let entries = [
                    (Text::Use, can_use),
                    (Text::Give, has_party && is_disposable),
                    (Text::Toss, is_disposable),
                    (Text::Back, true),
                ];
                let actions = ActionMenu::new_popup(cx, &entries);
                self.actions = Some(if self.is_guarded { actions.with_cursor_on(Text::Back) } else { actions });
                Step::Stay
            }
        }
    }

    fn start_action(&mut self, cx: &Context, action: Text, item: ItemRef) -> Step {
        let create_party_route = |text: Text| {
            Route::Party(PartyMode::Pick { prompt: phrase!(cx, (text), item = cx.content[&item].name), cursor: 0 })
        };
        let (pending_action, route) = match action {
            Text::Use => (PendingItemAction::Use, create_party_route(Text::UseOnWhom)),
            Text::Give => (PendingItemAction::Give, create_party_route(Text::GiveToWhom)),
            Text::Toss => (
                PendingItemAction::Toss,
                Route::Quantity {
                    prompt: phrase!(cx, TossHowMany),
                    maximum: cx.progress.count_item(&item),
                    price: None,
                },
            ),
            _ => return Step::Stay,
        };
        self.is_guarded = true;
        self.push_for_action(pending_action, item, route)
    }

    fn use_item_on(&mut self, cx: &mut Context, item: ItemRef, slot: usize) -> Step {
        let Some(before) = cx.progress.party.get(slot).cloned() else { return Step::Stay };
        match cx.progress.use_item(&cx.content, &item, slot, &mut cx.random) {
            None => Step::Push(Route::say(phrase!(cx, NoEffect))),
            Some(ItemUseResult::LevelledUp(level_up)) => {
                self.push_for_action(PendingItemAction::LevelUp(slot), item, Route::LevelUp { slot, level_up })
            }
            Some(ItemUseResult::Evolves(target_species)) => self.push_for_action(
                PendingItemAction::Evolve(true),
                item,
                Route::Evolution { slot, target_species: Some(target_species) },
            ),
            Some(ItemUseResult::Restored) => {
                cx.play_sound("restore");
                Step::Push(Route::say(describe_recovery(cx, &before, &cx.progress.party[slot])))
            }
        }
    }

    fn finish_action(
        &mut self,
        cx: &mut Context,
        pending_action: PendingItemAction,
        item: ItemRef,
        reply: Reply,
    ) -> Step {
        match (pending_action, reply) {
            (PendingItemAction::Use, Reply::Chose(slot)) => return self.use_item_on(cx, item, slot),
            (PendingItemAction::Give, Reply::Chose(slot)) => {
                let text =
                    if cx.progress.set_held_item(slot, Some(&item)) { Text::NowHolding } else { Text::CannotHold };
                return Step::Push(Route::say(phrase!(
                    cx,
                    (text),
                    name = components::get_party_member_name(cx, slot),
                    item = cx.content[&item].name
                )));
            }
            (PendingItemAction::Toss, Reply::Chose(count)) => {
                let question = confirm_transaction(cx, Text::ReallyToss, &item, count as u16, 0);
                return self.push_for_action(PendingItemAction::ConfirmToss(count as u16), item, question);
            }
            (PendingItemAction::Sell, Reply::Chose(count)) => {
                let price = cx.content[&item].get_sale_price().unwrap_or(0);
                let question = confirm_transaction(cx, Text::ReallySell, &item, count as u16, price);
                return self.push_for_action(PendingItemAction::ConfirmSale(count as u16), item, question);
            }
            (PendingItemAction::ConfirmToss(count), Reply::YES) => drop(cx.progress.remove_item(&item, count)),
            (PendingItemAction::ConfirmSale(count), Reply::YES) => {
                cx.progress.sell_item(&cx.content, &item, count);
                self.list.show_transaction(cx, Text::Sold, &item, count);
            }
            (PendingItemAction::LevelUp(slot), _) => {
                let time = cx.progress.get_time_of_day(&cx.content);
                if let target_species @ Some(_) =
                    cx.progress.party.get(slot).and_then(|creature| creature.find_evolution(&cx.content, None, time))
                {
                    return self.push_for_action(
                        PendingItemAction::Evolve(false),
                        item,
                        Route::Evolution { slot, target_species },
                    );
                }
            }
            (PendingItemAction::Evolve(consumes_item), reply) => {
                cx.progress.remove_item(&item, u16::from(consumes_item && reply == Reply::Done));
                return Step::Push(Route::Fade(Fade::FROM_BLACK));
            }
            _ => {}
        }
        Step::Stay
    }
}

impl State<Play> for BagScreen {
    fn name(&self) -> &'static str {
        "bag"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if let (Some(actions), Some(item)) = (&mut self.actions, self.list.get_selected_item().cloned()) {
            let Some(action) = actions.update(cx, presses) else { return Step::Stay };
            self.actions = None;
            return self.start_action(cx, action, item);
        }
        let clicked_tab = presses
            .clicked()
            .and_then(|click| (0..Pocket::ALL.len()).find(|&index| Self::get_tab_area(index).contains(click)));
        let next_pocket =
            presses.sideways().map(|delta| wrap_index(cx.bag_pocket_index, delta, Pocket::ALL.len())).or(clicked_tab);
        if let Some(pocket) = next_pocket {
            cx.bag_pocket_index = pocket;
            self.is_guarded = false;
            self.list.menu.set_cursor(0);
            self.refresh(cx);
            cx.play_sound("cursor");
        }
        match (self.list.update(cx, presses), self.list.get_selected_item().cloned()) {
            (Some(MenuEvent::Cancelled), _) => Step::Pop(Reply::Cancelled),
            (Some(MenuEvent::Chose(_)), Some(item)) => self.select_item(cx, item),
            (Some(MenuEvent::Moved), _) => {
                self.is_guarded = false;
                Step::Stay
            }
            _ => Step::Stay,
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        let step = self
            .pending_action
            .take()
            .map_or(Step::Stay, |(pending_action, item)| self.finish_action(cx, pending_action, item, reply));
        self.refresh(cx);
        step
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.list.set_items(cx, list_pocket_items(cx, self.mode, cx.bag_pocket_index).cloned());
        self.actions = None;
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let heading = cx.content.get_text(if self.mode == BagMode::Sell { Text::Sell } else { Text::Bag });
        components::draw_page(painter, Colour::hex(0xb07848), heading, &self.list.format_balance(cx));
        for (index, name) in POCKET_NAMES.into_iter().enumerate() {
            let tab = Self::get_tab_area(index);
            let is_open = index == cx.bag_pocket_index;
            Panel::from_selected(is_open).draw(painter, tab);
            if is_open { theme::BOLD } else { theme::MUTED }.draw_centred(
                painter,
                tab.centre().x,
                tab.y + 5,
                cx.content.get_text(name),
            );
        }
        self.list.draw(cx, painter, |item| match self.mode {
            BagMode::Sell => {
                cx.content[item].get_sale_price().map_or_else(String::new, |price| components::format_money(cx, price))
            }
            _ if !cx.content[item].is_disposable() && cx.progress.count_item(item) == 1 => String::new(),
            _ => format!("× {}", cx.progress.count_item(item)),
        });
        if let Some(actions) = &self.actions {
            actions.menu.draw(painter);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        let list_reading = self.list.read(cx);
        let text = format!(
            "{}. {}",
            cx.content.get_text(POCKET_NAMES[cx.bag_pocket_index]),
            list_reading.text.as_deref().unwrap_or("")
        );
        self.actions.as_ref().map_or(list_reading, |actions| actions.menu.to_reading()).saying(text)
    }
}
