//! What a battle tells its audience.

use super::state::Side;
use crate::content::{
    AbilityId, ItemId, MoveId,
    model::{Stage, Status, Weather},
};

/// Something that happened. `side` is whom it happened to, and `hp` is what they have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Withdrew {
        side: Side,
    },
    Entered {
        side: Side,
        slot: u8,
        hp: u16,
        status: Option<Status>,
    },
    Used {
        side: Side,
        used: MoveId,
    },
    Charged {
        side: Side,
        used: MoveId,
    },
    /// A move got through, and its effects follow.
    Landed {
        side: Side,
        used: MoveId,
    },
    Hindered {
        side: Side,
        by: Hindrance,
    },
    Missed {
        side: Side,
    },
    /// The move that `side` used did nothing.
    Failed {
        side: Side,
    },
    Unaffected {
        side: Side,
    },
    Guarded {
        side: Side,
    },
    Protected {
        side: Side,
    },
    /// `effectiveness` is in quarters, and is told once the last hit is in.
    Struck {
        side: Side,
        hp: u16,
        effectiveness: u8,
        critical: bool,
    },
    /// A move has finished striking.
    Battered {
        side: Side,
        hits: Option<u8>,
        effectiveness: u8,
    },
    Endured {
        side: Side,
    },
    Hurt {
        side: Side,
        hp: u16,
        cause: Cause,
    },
    Healed {
        side: Side,
        slot: u8,
        hp: u16,
    },
    /// `fought` has a bit for each of the player's slots that faced the foe's creature.
    Fainted {
        side: Side,
        slot: u8,
        fought: u8,
    },
    /// `by` is 0 if the stage could go no further.
    Staged {
        side: Side,
        stage: Stage,
        by: i8,
        raising: bool,
    },
    Afflicted {
        side: Side,
        status: Status,
    },
    Cured {
        side: Side,
        slot: u8,
        status: Status,
    },
    Confused {
        side: Side,
    },
    SnappedOut {
        side: Side,
    },
    WeatherBegan(Weather),
    WeatherEnded(Weather),
    /// An ability or a held item acted, and its effects follow.
    Triggered {
        side: Side,
        source: Source,
    },
    UsedItem {
        side: Side,
        item: ItemId,
    },
    Threw {
        item: Option<ItemId>,
        shakes: u8,
    },
    Ran {
        escaped: bool,
    },
}

/// Why a creature lost its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Status(Status),
    Flinch,
    Confusion,
}

/// What took HP, other than a move striking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Status(Status),
    Sandstorm,
    Confusion,
    Recoil,
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Ability(AbilityId),
    Item(ItemId),
}

/// Where events go.
pub trait Sink {
    fn tell(&mut self, event: Event);
}

/// Drops every event.
impl Sink for () {
    #[inline]
    fn tell(&mut self, _event: Event) {}
}

impl Sink for Vec<Event> {
    fn tell(&mut self, event: Event) {
        self.push(event);
    }
}
