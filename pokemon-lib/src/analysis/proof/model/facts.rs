//! The state variables (facts) that the proof tracks, and the tests and updates that apply to them.

use crate::content::{Content, ItemId, MapId, Name, SpeciesId, TrainerId, model::Update};

/// One integer variable of a player's progress. It is 0 until it is updated, and most facts are 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Whether the flag is set.
    Flag(Name),
    /// The value of the counter.
    Counter(Name),
    /// The count of this item in the bag.
    Item(ItemId),
    /// Whether the trainer has been beaten.
    Beaten(TrainerId),
    /// An item or obstacle has been removed from a map.
    Removed(MapId, Name),
    /// The player has visited this fast-travel town.
    Visited(MapId),
    /// Whether the player has visited any fast-travel destination.
    AnyTown,
    /// The player has caught this species, or one that evolves into it.
    Caught(SpeciesId),
    /// As `Caught`, and no script has taken the creature since.
    Owns(SpeciesId),
    /// Whether the player has a creature that can fight.
    AnyCreature,
    /// Whether it is night.
    Night,
    /// The index of the current respawn tile.
    Respawn,
}

impl Fact {
    /// Whether the fact only records a destination for respawning or fast travel.
    pub(crate) fn is_teleport_destination(&self) -> bool {
        matches!(self, Self::Respawn | Self::Visited(_))
    }

    /// A noun phrase for diagnostics, such as "the flag `met`".
    pub fn describe(&self, content: &Content) -> String {
        match self {
            Self::Flag(flag) => format!("the flag `{flag}`"),
            Self::Counter(counter) => format!("the counter `{counter}`"),
            Self::Item(item) => format!("the item `{}`", content.get_reference(*item).name()),
            Self::Beaten(trainer) => format!("a win over `{}`", content.get_reference(*trainer).name()),
            Self::Removed(map, id) => format!("the removal of `{id}` from `{}`", content.get_reference(*map).name()),
            Self::Visited(map) => format!("a visit to `{}`", content.get_reference(*map).name()),
            Self::AnyTown => "a visit to a town".into(),
            Self::Caught(species) | Self::Owns(species) => {
                format!("the species `{}`", content.get_reference(*species).name())
            }
            Self::AnyCreature => "a creature".into(),
            Self::Night => "the time of day".into(),
            Self::Respawn => "the place to wake at".into(),
        }
    }
}

/// A value that `fact` must have for the ending to be reachable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingFact {
    /// The fact that has the wrong value.
    pub fact: Fact,
    /// The value that it needs.
    pub value: u16,
}

impl MissingFact {
    /// A noun phrase for diagnostics, which includes the value.
    pub fn describe(&self, content: &Content) -> String {
        let fact = self.fact.describe(content);
        match (&self.fact, self.value) {
            (Fact::Counter(_), value) => format!("{fact} at {value}"),
            (_, 0) => format!("being without {fact}"),
            (_, 1) => fact,
            (_, count) => format!("{count} of {fact}"),
        }
    }
}

/// An index into a list of facts, and into their [`FactValues`].
pub(crate) type FactId = usize;

/// The value of every fact.
pub(crate) type FactValues = Vec<u16>;

/// A test or an update of one fact's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum FactOp {
    Is(u16),
    IsNot(u16),
    AtLeast(u16),
    Below(u16),
    Set(u16),
    /// Adds `delta`, and clamps the result to `0..=maximum`.
    Add {
        delta: i16,
        maximum: u16,
    },
}

impl FactOp {
    /// Returns the value after the operation, or `None` if `value` fails the test.
    pub fn apply(self, value: u16) -> Option<u16> {
        match self {
            Self::Is(expected) => (value == expected).then_some(value),
            Self::IsNot(excluded) => (value != excluded).then_some(value),
            Self::AtLeast(minimum) => (value >= minimum).then_some(value),
            Self::Below(limit) => (value < limit).then_some(value),
            Self::Set(value) => Some(value),
            Self::Add { delta, maximum } => Some(Update::Add(delta.into()).apply(value.into(), maximum.into()) as u16),
        }
    }

    /// Returns the test that passes when this one fails, or `None` for an update.
    pub fn negate(self) -> Option<Self> {
        match self {
            Self::Is(value) => Some(Self::IsNot(value)),
            Self::IsNot(value) => Some(Self::Is(value)),
            Self::AtLeast(value) => Some(Self::Below(value)),
            Self::Below(value) => Some(Self::AtLeast(value)),
            Self::Set(_) | Self::Add { .. } => None,
        }
    }
}

/// A test or an update of one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FactRule {
    pub fact: FactId,
    pub op: FactOp,
}

impl FactRule {
    pub fn is_test(self) -> bool {
        self.op.negate().is_some()
    }
}
