//! The values that screens use to open other screens (`Route`) and to return results (`Reply`).

use super::context::Context;
use crate::{
    content::{
        ImageId, ItemRef, MoveRef, SpeciesRef, Text,
        model::{MarkerRef, OpponentSpec, Script},
    },
    engine::{
        Colour, stack,
        stack::{State, StateTypes},
    },
    rules::{CreatureLocation, battle::Outcome, creature::growth::LevelUp},
};

/// The [`StateTypes`] of the game's own stack. Implement `State<Play>` to push a screen of your own.
#[derive(Clone, Copy, Debug)]
pub struct Play;

impl StateTypes for Play {
    type Context = Context;
    type Route = Route;
    type Reply = Reply;
}

/// The stack transition that a screen returns.
pub type Step = stack::Step<Play>;
/// A state on the game's stack, as a trait object.
pub type Screen = dyn State<Play>;

/// A screen to open, with its arguments.
#[derive(Clone, Debug)]
pub enum Route {
    /// The title screen.
    Title,
    /// The field, where the player walks on the map.
    Field {
        /// If present, the field fades in and then runs this script.
        opening: Option<Script>,
    },
    /// A screen transition. Replies with [`Reply::Done`] when it ends.
    Fade(Fade),
    /// A text box. Replies with [`Reply::Chose`] if it has answers, and otherwise with [`Reply::Done`].
    Dialogue(Dialogue),
    /// A battle against the given opponent. Fades to black, then replies with [`Reply::Battle`].
    Battle(OpponentSpec),
    /// The pause menu of the field. Forwards the town map's [`Reply::Travel`].
    FieldMenu,
    /// The party list.
    Party(PartyMode),
    /// The stats, ability, held item and moves of the creature at the given location.
    Summary(CreatureLocation),
    /// The bag.
    Bag(BagMode),
    /// A shop that sells the given items and buys the player's.
    Shop(Vec<ItemRef>),
    /// A quantity selector. Replies with [`Reply::Chose`] or [`Reply::Cancelled`].
    Quantity {
        /// The question in the text box.
        prompt: String,
        /// The largest selectable quantity. The smallest is 1.
        maximum: u16,
        /// The unit price. If present, the total price is displayed.
        price: Option<u32>,
    },
    /// The storage boxes, for depositing, withdrawing and moving creatures.
    Storage,
    /// The nursery dialogue, for leaving creatures and collecting them or an egg.
    Nursery,
    /// The creature index, which lists the species seen and caught.
    Index,
    /// The town map. Replies with [`Reply::Travel`] if the player confirms fast travel.
    TownMap,
    /// The player card, with badges, money and play time.
    Card,
    /// The settings and key bindings.
    Options,
    /// The save slot list.
    Slots(SlotMode),
    /// Name entry for a creature or the hero.
    Naming {
        /// The location of the creature to name, or `None` for the hero.
        location: Option<CreatureLocation>,
        /// Whether to ask the player for confirmation before opening the keyboard.
        ask_first: bool,
    },
    /// Shows the stat gains of a new level, then offers the level's moves.
    LevelUp {
        /// The creature's index in the party.
        slot: usize,
        /// The new level, the stats before and after it, and its moves.
        level_up: LevelUp,
    },
    /// Teaches moves to a creature. If its move list is full, asks which move to forget.
    Learn {
        /// The creature's index in the party.
        slot: usize,
        /// The moves to offer, in order. Those that the creature already knows are skipped.
        moves: Vec<MoveRef>,
    },
    /// An evolution, or an egg hatching. Fades to black, then replies with [`Reply::Done`], or with
    /// [`Reply::Cancelled`] if the player stopped the evolution.
    Evolution {
        /// The creature's index in the party.
        slot: usize,
        /// The species to evolve into, or `None` to hatch an egg.
        target_species: Option<SpeciesRef>,
    },
    /// The arcade minigame.
    Arcade,
    /// The end credits.
    Credits,
}

impl Route {
    /// A dialogue that displays `text` and replies with [`Reply::Done`].
    pub fn say(text: String) -> Self {
        Self::Dialogue(Dialogue { text, ..Dialogue::default() })
    }

    /// A dialogue that replies with the index of the selected entry of `answers`. Cancel selects the last entry.
    pub fn ask(text: String, answers: Vec<String>) -> Self {
        Self::Dialogue(Dialogue { text, answers, ..Dialogue::default() })
    }

    /// The nickname prompt for the new creature at `location`, or `None` if the manifest's `offer_nicknames` is false.
    pub fn offer_nickname(cx: &Context, location: CreatureLocation) -> Option<Self> {
        cx.content.manifest().offer_nicknames.then_some(Self::Naming { location: Some(location), ask_first: true })
    }

    /// A yes/no dialogue that replies with [`Reply::YES`] for Yes. The cursor starts on Yes if `defaults_to_yes` is
    /// true, and otherwise on No.
    pub fn confirm(cx: &Context, text: String, defaults_to_yes: bool) -> Self {
        let answers = [Text::Yes, Text::No].map(|answer| cx.content.get_text(answer).to_owned()).into();
        Self::Dialogue(Dialogue { text, answers, cursor: usize::from(!defaults_to_yes), ..Dialogue::default() })
    }
}

/// The result that a screen returns to the screen below it when it is popped.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// The screen finished without a value.
    Done,
    /// The player cancelled.
    Cancelled,
    /// An answer index, a party index or a quantity, depending on the screen.
    Chose(usize),
    /// The item selected from the bag in a battle.
    Item(ItemRef),
    /// The outcome of a battle.
    Battle(Outcome),
    /// The fast travel destination selected on the town map.
    Travel(MarkerRef),
}

impl Reply {
    /// The reply of a [`Route::confirm`] dialogue when the player selects Yes.
    pub const YES: Self = Self::Chose(0);
}

/// The contents of a dialogue screen.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    /// The name displayed above the text box.
    pub speaker: Option<String>,
    /// The message, which is wrapped and split into pages to fit.
    pub text: String,
    /// The menu entries offered after the last page. If empty, there is no menu.
    pub answers: Vec<String>,
    /// The index in `answers` at which the cursor starts.
    pub cursor: usize,
    /// A portrait or icon displayed with the text.
    pub image: Option<ImageId>,
}

/// A full-screen transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fade {
    /// Fades out to the colour over the given number of ticks.
    Out(Colour, u32),
    /// Fades in from the colour over the given number of ticks.
    In(Colour, u32),
    /// Horizontal bars that cover the field at the start of a battle.
    Wipe,
}

impl Fade {
    /// The standard fade out, used for warps.
    pub const TO_BLACK: Self = Self::Out(Colour::BLACK, 14);
    /// The reverse of [`TO_BLACK`](Self::TO_BLACK).
    pub const FROM_BLACK: Self = Self::In(Colour::BLACK, 14);
    /// The slower fade out, used when a game is started or loaded.
    pub const TO_WHITE: Self = Self::Out(Colour::WHITE, 24);
    /// The reverse of [`TO_WHITE`](Self::TO_WHITE).
    pub const FROM_WHITE: Self = Self::In(Colour::WHITE, 24);
}

/// The mode of the party screen.
#[derive(Clone, Debug)]
pub enum PartyMode {
    /// Selecting a creature opens its action menu.
    Browse,
    /// Selecting a creature replies with its party index, in [`Reply::Chose`].
    Pick {
        /// The text displayed in the header.
        prompt: String,
        /// The party index at which the cursor starts.
        cursor: usize,
    },
}

/// The mode of the bag screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BagMode {
    /// Selecting an item opens a menu to use, give or toss it.
    Browse,
    /// Lists only items with an effect in battle. Selecting one replies with [`Reply::Item`].
    Battle,
    /// Selecting an item asks how many to sell.
    Sell,
}

/// The mode of the save slot screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotMode {
    /// Selecting a slot loads it.
    Load,
    /// Selecting a slot saves to it. The autosave slot is not listed.
    Save,
}
