//! A menu whose entries are `Text` values, so that a screen matches on the value instead of the index.

use crate::{
    content::Text,
    engine::{
        Point, Presses,
        widgets::{Menu, MenuEvent},
    },
    screens::context::Context,
};

/// A menu of the engine's phrases. Choosing one yields that phrase, and cancelling yields [`Text::Back`].
#[derive(Clone, Debug)]
pub struct ActionMenu {
    pub menu: Menu,
    entries: Vec<Text>,
}

impl ActionMenu {
    /// Creates the menu with `build_menu`, omitting the `entries` that are paired with `false`.
    pub fn new(cx: &Context, entries: &[(Text, bool)], build_menu: impl FnOnce(Vec<String>) -> Menu) -> Self {
        let entries: Vec<Text> =
            entries.iter().filter(|(_, is_offered)| *is_offered).map(|&(entry, _)| entry).collect();
        Self { menu: build_menu(entries.iter().map(|&entry| cx.content.get_text(entry).to_owned()).collect()), entries }
    }

    /// Creates a popup menu in the bottom right corner of the screen.
    pub fn new_popup(cx: &Context, entries: &[(Text, bool)]) -> Self {
        Self::new(cx, entries, |labels| Menu::new_popup(labels, Point::new(378, 210)))
    }

    /// Moves the cursor to `entry`, or to the first entry if `entry` is not in the menu.
    pub fn with_cursor_on(mut self, entry: Text) -> Self {
        self.menu.set_cursor(self.entries.iter().position(|&candidate| candidate == entry).unwrap_or(0));
        self
    }

    pub fn update(&mut self, cx: &mut Context, presses: &Presses) -> Option<Text> {
        match cx.update_menu(&mut self.menu, presses)? {
            MenuEvent::Chose(index) => Some(self.entries[index]),
            MenuEvent::Cancelled => Some(Text::Back),
            MenuEvent::Moved => None,
        }
    }
}
