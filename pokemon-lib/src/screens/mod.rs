//! One state for each screen. A screen names the next by a [`Route`], so screens never import each other.

#[doc(hidden)]
pub mod arcade;
mod arcade_screen;
mod battle;
mod components;
mod context;
#[doc(hidden)]
pub mod field;
pub(crate) mod menus;
mod route;
mod title;

use components::{dialogue, fade};
pub use context::{Context, Effects};
use menus::{
    bag,
    creature::{evolution, learn_move, level_up, nursery, party, storage, summary},
    creature_index, field_menu, name_entry, options, player_card, quantity, save_slots, shop, town_map,
};
pub use route::{BagMode, Dialogue, Fade, PartyMode, Play, Reply, Route, Screen, SlotMode, Step};
use title::credits;

/// Creates the screen for `route`.
pub(crate) fn create_screen(route: Route, cx: &mut Context) -> Box<Screen> {
    match route {
        Route::Title => Box::new(title::TitleScreen::new(cx)),
        Route::Field { opening } => Box::new(field::FieldScreen::new(opening)),
        Route::Fade(fade) => Box::new(fade::FadeScreen::new(fade)),
        Route::Dialogue(dialogue) => Box::new(dialogue::DialogueScreen::new(dialogue)),
        Route::Battle(opponent) => Box::new(battle::BattleScreen::new(cx, &opponent)),
        Route::FieldMenu => Box::new(field_menu::FieldMenuScreen::new(cx)),
        Route::Party(purpose) => Box::new(party::PartyScreen::new(cx, purpose)),
        Route::Summary(location) => Box::new(summary::SummaryScreen::new(cx, location)),
        Route::Bag(purpose) => Box::new(bag::BagScreen::new(cx, purpose)),
        Route::Shop(stock) => Box::new(shop::ShopScreen::new(cx, stock)),
        Route::Quantity { prompt, maximum, price } => Box::new(quantity::QuantityScreen::new(&prompt, maximum, price)),
        Route::Storage => Box::new(storage::StorageScreen::new(cx)),
        Route::Nursery => Box::new(nursery::NurseryScreen::default()),
        Route::Index => Box::new(creature_index::CreatureIndexScreen::new(cx)),
        Route::TownMap => Box::new(town_map::TownMapScreen::new(cx)),
        Route::Card => Box::new(player_card::PlayerCardScreen),
        Route::Options => Box::new(options::OptionsScreen::new(cx)),
        Route::Slots(purpose) => Box::new(save_slots::SaveSlotsScreen::new(cx, purpose)),
        Route::Naming { location: of, ask_first } => Box::new(name_entry::NameEntryScreen::new(cx, of, ask_first)),
        Route::LevelUp { slot, level_up } => Box::new(level_up::LevelUpScreen::new(cx, slot, level_up)),
        Route::Learn { slot, moves } => Box::new(learn_move::LearnMoveScreen::new(slot, moves)),
        Route::Evolution { slot, target_species } => {
            Box::new(evolution::EvolutionScreen::new(cx, slot, target_species))
        }
        Route::Arcade => Box::new(arcade_screen::ArcadeScreen::new(cx)),
        Route::Credits => Box::new(credits::CreditsScreen::new(cx)),
    }
}
