//! The closed set of triggers and effects from which moves, abilities and held items are built.

use serde::{Deserialize, Serialize};

use crate::content::{
    link::visitor::{Visit, Visitor},
    model::stats::Stage,
};

/// An ailment that lasts beyond the battle. A creature has one at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Burn,
    Poison,
    Paralysis,
    Sleep,
    Freeze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weather {
    Sun,
    Rain,
    Sandstorm,
}

/// Which stats a move attacks with, if it does damage at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Category {
    #[default]
    Physical,
    Special,
    Status,
}

/// Something that a creature causes. Amounts are percentages, of maximum HP unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Raises its own stage.
    Raise(Stage, u8),
    /// Lowers the foe's stage.
    Lower(Stage, u8),
    LowerOwn(Stage, u8),
    /// Gives the foe a status.
    Inflict(Status),
    /// Gives itself a status.
    Suffer(Status),
    Confuse,
    /// The foe loses its move, if it has not moved yet this turn.
    Flinch,
    Heal(u8),
    /// Ends its own status and confusion.
    Cure,
    Hurt(u8),
    HurtSelf(u8),
    /// Heals by a share of the damage just dealt.
    Drain(u8),
    /// Is hurt by a share of the damage just dealt.
    Recoil(u8),
    /// Stops the foe's move this turn. Each use in a row is a third as likely to work.
    Protect,
    Weather(Weather),
    /// Scales damage (`Attacking`, `Defending`) or speed (`Ordering`).
    Scale(u16),
    /// Stops a move (`Targeted`), a status (`Resisting`) or a lowered stage (`Weakening`).
    Block,
    /// Survives the hit with 1 HP (`Defending`).
    Endure,
}

impl Effect {
    pub const fn targets_foe(self) -> bool {
        matches!(self, Self::Lower(..) | Self::Inflict(_) | Self::Confuse | Self::Flinch | Self::Hurt(_))
    }

    /// Whether the effect means anything under a trigger or, given `None`, in a move.
    pub const fn suits(self, trigger: Option<Trigger>) -> bool {
        use Trigger::{Attacking, Defending, Ordering, Resisting, Targeted, Weakening};
        match self {
            Self::Scale(_) => matches!(trigger, Some(Attacking | Defending | Ordering)),
            Self::Block => matches!(trigger, Some(Targeted | Resisting | Weakening)),
            Self::Endure => matches!(trigger, Some(Defending)),
            _ => !matches!(trigger, Some(Attacking | Defending | Ordering | Resisting | Weakening)),
        }
    }
}

impl Visit for Effect {
    fn visit(&mut self, walk: &mut Visitor) {
        match self {
            Self::Raise(_, by) | Self::Lower(_, by) | Self::LowerOwn(_, by) => walk.check_range(1, by, 1..=6),
            Self::Heal(share)
            | Self::Hurt(share)
            | Self::HurtSelf(share)
            | Self::Drain(share)
            | Self::Recoil(share) => {
                walk.check_range(0, share, 1..=100);
            }
            Self::Scale(percent) => walk.check_range(0, percent, 1..=400),
            _ => {}
        }
    }
}

/// The moment at which a rule applies to the creature that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    /// It comes into the battle.
    Entering,
    /// It is switched out.
    Leaving,
    /// Its speed is compared with the foe's.
    Ordering,
    /// A move of the foe's is about to land on it.
    Targeted,
    /// The damage that it deals is worked out.
    Attacking,
    /// The damage that it takes is worked out.
    Defending,
    /// It has dealt damage with a move.
    Hitting,
    /// It has taken damage from a move.
    Struck,
    /// It has lost HP to a move, or at the end of a turn.
    Wounded,
    /// Its move has made the foe faint.
    Winning,
    /// It is about to get a status.
    Resisting,
    /// It has got a status.
    Afflicted,
    /// The foe is about to lower one of its stages.
    Weakening,
    TurnEnd,
}

impl Trigger {
    pub(crate) const COUNT: usize = Self::TurnEnd as usize + 1;
}
