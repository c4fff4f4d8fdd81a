//! The shop screen, for buying and selling items.

use super::quantity::confirm_transaction;
use crate::{
    content::{ItemRef, Text},
    engine::{
        Colour, Painter, Presses,
        stack::{Reading, State},
        widgets::MenuEvent,
    },
    screens::{
        components,
        components::{ItemList, PAGE_BODY_AREA},
        context::{Context, phrase},
        route::{BagMode, Play, Reply, Route, Step},
    },
};

#[derive(Clone)]
pub struct ShopScreen {
    stock: ItemList,
    phase: ShopPhase,
}

#[derive(Clone, Copy, PartialEq)]
enum ShopPhase {
    Greeting,
    Buying,
    /// Asking whether to buy this many of the item under the cursor.
    Confirming(u16),
    Selling,
}

impl ShopScreen {
    pub fn new(cx: &Context, items: Vec<ItemRef>) -> Self {
        let mut stock = ItemList::new(PAGE_BODY_AREA);
        stock.set_items(cx, items.into_iter());
        Self { stock, phase: ShopPhase::Greeting }
    }

    fn open_greeting(&mut self, cx: &Context) -> Step {
        self.phase = ShopPhase::Greeting;
        Step::Push(Route::ask(phrase!(cx, ShopGreeting), vec![phrase!(cx, Buy), phrase!(cx, Sell), phrase!(cx, Leave)]))
    }
}

impl State<Play> for ShopScreen {
    fn name(&self) -> &'static str {
        "shop"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        self.open_greeting(cx)
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        match (self.stock.update(cx, presses), self.stock.get_selected_item()) {
            (Some(MenuEvent::Cancelled), _) => self.open_greeting(cx),
            (Some(MenuEvent::Chose(_)), Some(item)) => {
                Step::Push(match cx.progress.count_purchasable(&cx.content, item) {
                    0 if cx.progress.money < cx.content[item].price => Route::say(phrase!(cx, CannotAfford)),
                    0 => Route::say(phrase!(cx, CannotCarry)),
                    maximum => Route::Quantity {
                        prompt: phrase!(cx, BuyHowMany, item = cx.content[item].name),
                        maximum,
                        price: Some(cx.content[item].price),
                    },
                })
            }
            _ => Step::Stay,
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match (self.phase, reply, self.stock.get_selected_item().cloned()) {
            (ShopPhase::Greeting, Reply::Chose(0), _) => self.phase = ShopPhase::Buying,
            (ShopPhase::Greeting, Reply::Chose(1), _) => {
                self.phase = ShopPhase::Selling;
                return Step::Push(Route::Bag(BagMode::Sell));
            }
            (ShopPhase::Greeting, ..) => return Step::Pop(Reply::Done),
            (ShopPhase::Selling, ..) => return self.open_greeting(cx),
            (ShopPhase::Buying, Reply::Chose(count), Some(item)) => {
                self.phase = ShopPhase::Confirming(count as u16);
                let price = cx.content[&item].price;
                return Step::Push(confirm_transaction(cx, Text::ReallyBuy, &item, count as u16, price));
            }
            (ShopPhase::Confirming(count), Reply::YES, Some(item)) => {
                self.phase = ShopPhase::Buying;
                cx.progress.buy_item(&cx.content, &item, count);
                self.stock.show_transaction(cx, Text::Bought, &item, count);
            }
            (ShopPhase::Buying | ShopPhase::Confirming(_), ..) => self.phase = ShopPhase::Buying,
        }
        Step::Stay
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        if self.is_opaque() {
            components::draw_page(
                painter,
                Colour::hex(0x5890b8),
                cx.content.get_text(Text::Buy),
                &self.stock.format_balance(cx),
            );
            self.stock.draw(cx, painter, |item| components::format_money(cx, cx.content[item].price));
        }
    }

    fn is_opaque(&self) -> bool {
        matches!(self.phase, ShopPhase::Buying | ShopPhase::Confirming(_))
    }

    fn read(&self, cx: &Context) -> Reading {
        self.stock.read(cx)
    }
}
