//! The item list of the bag and shops, with a description of the selected item.

use super::page::format_money;
use crate::{
    content::{ItemRef, Text},
    engine::{
        Painter, Point, Presses, Rect, Style,
        stack::Reading,
        widgets::{Menu, MenuEvent, Panel, theme},
    },
    screens::context::{Context, phrase},
};

const ROW_HEIGHT: i32 = 18;

/// Formats the name of `item`, with `count` unless it is 1.
pub fn format_item_count(cx: &Context, item: &ItemRef, count: u16) -> String {
    match count {
        1 => cx.content[item].name.clone(),
        _ => phrase!(cx, Several, item = cx.content[item].name, count = count),
    }
}

#[derive(Clone, Debug)]
pub struct ItemList {
    pub menu: Menu,
    items: Vec<ItemRef>,
    area: Rect,
    /// The message for the last purchase or sale. The next menu event clears it.
    transaction_message: Option<String>,
}

impl ItemList {
    pub fn new(area: Rect) -> Self {
        let rows = (area.h - 10) / ROW_HEIGHT;
        let menu =
            Menu::new_grid(Vec::new(), Rect::new(area.x + 5, area.y + 5, 220, rows * ROW_HEIGHT), 1, rows as usize);
        Self { menu, items: Vec::new(), area, transaction_message: None }
    }

    /// Sets the list to `items`, omitting any that the pack no longer defines.
    pub fn set_items(&mut self, cx: &Context, items: impl Iterator<Item = ItemRef>) {
        self.items = items.filter(|item| !item.id().is_none()).collect();
        self.menu.set_labels(self.items.iter().map(|item| cx.content[item].name.clone()).collect());
    }

    /// Returns the item under the cursor.
    pub fn get_selected_item(&self) -> Option<&ItemRef> {
        self.items.get(self.menu.cursor())
    }

    pub fn update(&mut self, cx: &mut Context, presses: &Presses) -> Option<MenuEvent> {
        cx.update_menu(&mut self.menu, presses).inspect(|_| self.transaction_message = None)
    }

    /// Reports a transaction without waiting for a press. `template` is `Text::Bought` or `Text::Sold`.
    pub fn show_transaction(&mut self, cx: &mut Context, template: Text, item: &ItemRef, count: u16) {
        cx.play_sound("buy");
        self.transaction_message = Some(phrase!(cx, (template), what = format_item_count(cx, item, count)));
    }

    /// Formats the player's money, preceded by `transaction_message` if there is one.
    pub fn format_balance(&self, cx: &Context) -> String {
        let money = format_money(cx, cx.progress.money);
        self.transaction_message.iter().fold(money, |money, message| format!("{message}    {money}"))
    }

    /// Draws the list and the details panel. `format_suffix` returns the right-aligned text of an item's row.
    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter, format_suffix: impl Fn(&ItemRef) -> String) {
        let list_area = Rect { w: 230, ..self.area };
        Panel::PLAIN.draw(painter, list_area);
        self.menu.draw_rows(painter, 84);
        for (index, cell) in self.menu.iter_cells() {
            let item = &self.items[index];
            painter.stretched(
                &cx.content[cx.content[item].icon],
                Rect::new(cell.right() - 18, cell.y + 1, 16, 16),
                Style::PLAIN,
            );
            theme::TEXT.draw_right_aligned(painter, cell.right() - 23, cell.y + 5, &format_suffix(item));
        }
        let details_area = Rect::new(list_area.right() + 3, list_area.y, self.area.w - list_area.w - 3, list_area.h);
        Panel::PLAIN.draw(painter, details_area);
        let Some(reference) = self.get_selected_item() else {
            return theme::MUTED.draw_centred(
                painter,
                list_area.centre().x,
                list_area.centre().y - 6,
                &phrase!(cx, NothingHere),
            );
        };
        let item = &cx.content[reference];
        painter.stretched(
            &cx.content[item.icon],
            Rect::new(details_area.x + 7, details_area.y + 7, 32, 32),
            Style::PLAIN,
        );
        theme::BOLD.draw_truncated(painter, details_area.x + 43, details_area.y + 12, details_area.w - 47, &item.name);
        theme::MUTED.draw_left_aligned(
            painter,
            details_area.x + 43,
            details_area.y + 26,
            &phrase!(cx, InBag, count = cx.progress.count_item(reference)),
        );
        let description_area =
            Rect::at(details_area.corner() + Point::new(8, 47), details_area.size() - Point::new(16, 52));
        theme::TEXT.draw_paragraph(painter, description_area, &item.description);
    }

    pub fn read(&self, cx: &Context) -> Reading {
        let description = self.get_selected_item().map(|item| cx.content[item].description.clone());
        self.menu
            .to_reading()
            .saying(self.transaction_message.clone().or(description).unwrap_or_else(|| phrase!(cx, NothingHere)))
    }
}
