//! What a side can choose.

use crate::{
    content::{
        ItemId,
        model::{MAX_MOVES, MAX_PARTY},
    },
    engine::RandomSource,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// So that it is passed in a register.
#[repr(align(8))]
pub enum Choice {
    /// The move in one of the four places, or [`Choice::FALLBACK`].
    Move(u8),
    /// Brings in the creature in a slot.
    Switch(u8),
    /// Uses an item on the creature in a slot. The battle does not know what is in the bag.
    Item(ItemId, u8),
    /// Throws an item or, under the classic formula, needs none.
    Catch(Option<ItemId>),
    Run,
    /// What a side does while the other replaces a creature.
    Wait,
}

impl Choice {
    /// The pack's fallback move, which is legal only when no other move is.
    pub const FALLBACK: Self = Self::Move(MAX_MOVES as u8);
}

const FIRST_SWITCH: usize = MAX_MOVES + 1;
const WAIT: usize = FIRST_SWITCH + MAX_PARTY;

/// The choice that each bit of [`Options`] stands for.
static CHOICES: [Choice; 16] = {
    let (mut choices, mut bit) = ([Choice::Wait; 16], 0);
    while bit < WAIT {
        choices[bit] =
            if bit < FIRST_SWITCH { Choice::Move(bit as u8) } else { Choice::Switch((bit - FIRST_SWITCH) as u8) };
        bit += 1;
    }
    choices
};

/// For each set of options, its bits listed four binary digits apiece, under their count. Picking the nth by a loop
/// would cost a mispredicted branch on nearly every turn.
static LISTS: [u64; (1 << WAIT) + 1] = {
    let (mut lists, mut set) = ([0; (1 << WAIT) + 1], 1_usize);
    while set < lists.len() {
        let rest = lists[set & (set - 1)];
        lists[set] = (set.count_ones() as u64) << 60 | (rest << 8 >> 4) | set.trailing_zeros() as u64;
        set += 1;
    }
    lists
};

/// The moves and switches that a side may choose now, or else waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options(u16);

impl Options {
    pub(super) const WAITING: Self = Self(1 << WAIT);

    /// Each move that has PP, or else the fallback move.
    #[inline]
    pub(super) fn moves(pp: [u8; MAX_MOVES]) -> Self {
        let usable = (0..MAX_MOVES).fold(0, |usable, place| usable | u16::from(pp[place] > 0) << place);
        Self(usable | u16::from(usable == 0) << MAX_MOVES)
    }

    #[inline]
    pub(super) const fn only_move(place: u8) -> Self {
        Self(1 << place)
    }

    /// A switch to each slot whose bit is set.
    #[inline]
    pub(super) const fn switches(slots: u8) -> Self {
        Self((slots as u16) << FIRST_SWITCH)
    }

    #[inline]
    pub(super) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Just the moves, if there are any.
    #[inline]
    pub const fn moves_first(self) -> Self {
        let moves = self.0 & ((1 << FIRST_SWITCH) - 1);
        if moves == 0 { self } else { Self(moves) }
    }

    pub fn iter(self) -> impl Iterator<Item = Choice> {
        let list = LISTS[usize::from(self.0)];
        (0..list >> 60).map(move |place| CHOICES[(list >> (4 * place)) as usize % 16])
    }

    /// One of them, each as likely as any other.
    #[inline]
    pub fn pick(self, dice: &mut impl RandomSource) -> Choice {
        let list = LISTS[usize::from(self.0)];
        CHOICES[(list >> (4 * dice.roll("choice", (list >> 60) as u32))) as usize % 16]
    }

    #[inline]
    pub fn contains(self, choice: Choice) -> bool {
        let (Choice::Move(index) | Choice::Switch(index)) = choice else {
            return choice == Choice::Wait && self == Self::WAITING;
        };
        let is_switch = usize::from(matches!(choice, Choice::Switch(_)));
        let (first, end) = (FIRST_SWITCH * is_switch, FIRST_SWITCH + MAX_PARTY * is_switch);
        let bit = first + usize::from(index);
        bit < end && self.0 >> bit & 1 != 0
    }
}
