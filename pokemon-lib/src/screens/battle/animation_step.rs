//! The animation steps that display a battle, as data.

use crate::{
    content::{
        ImageId, MusicId, SoundId,
        model::{ParticleMotion, SpeciesAssets, Status, Weather},
    },
    engine::Colour,
    rules::battle::Side,
    screens::route::Route,
};

/// One step of a battle's playback.
#[derive(Clone, Debug)]
pub enum AnimationStep {
    /// A message that advances automatically after a delay.
    TimedMessage(String),
    /// A message that advances as soon as it is fully revealed, and stays visible during the following steps.
    Caption(String),
    /// A message that waits for a press.
    PromptMessage(String),
    /// An animation. The next step starts when it and all bar animations have finished.
    Animation(Animation),
    /// An instantaneous change to the displayed state.
    ViewChange(ViewChange),
    Sound(SoundId),
    Jingle(SoundId),
    Music(MusicId),
    Open(Route),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Animation {
    /// The scene fades in, and both sides slide in.
    Intro,
    TrainerLeaves(Side),
    TrainerReturns,
    Appear(Side),
    Withdraw(Side),
    /// The attacker lunges and flashes white.
    Lunge(Side, Option<ParticleEffect>),
    /// A non-damaging move. The sides are the user and the target.
    Cast(Side, Side, Option<ParticleEffect>),
    Blink(Side),
    Faint(Side),
    /// A colour overlay with rising or falling particles, for stat stages, status conditions and healing.
    Aura {
        side: Side,
        colour: Colour,
        rising: bool,
    },
    Throw(ImageId),
    Shake,
    Sparkle,
    /// No animation. Playback only waits for the HP and experience bars.
    WaitForBars,
}

impl Animation {
    /// Returns the duration in ticks.
    pub const fn get_duration(self) -> u32 {
        match self {
            Self::Intro => 54,
            Self::Throw(_) => 50,
            Self::Shake => 34,
            Self::Lunge(_, Some(_)) | Self::Cast(..) | Self::Sparkle => 28,
            Self::Aura { .. } | Self::Faint(_) | Self::TrainerReturns => 24,
            Self::Lunge(_, None) | Self::Appear(_) | Self::TrainerLeaves(_) | Self::Blink(_) => 18,
            Self::Withdraw(_) => 12,
            Self::WaitForBars => 0,
        }
    }

    /// Whether the animation is skipped when the `battle_animations` option is off.
    pub const fn is_optional(self) -> bool {
        matches!(self, Self::Lunge(..) | Self::Cast(..) | Self::Aura { .. } | Self::Blink(_) | Self::Sparkle)
    }
}

/// A pack's particle definition, with its image reference resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParticleEffect {
    pub image: ImageId,
    pub trajectory: ParticleMotion,
    pub count: u8,
    pub spread: u8,
}

#[derive(Clone, Debug)]
pub enum ViewChange {
    /// Sets the creature displayed on a side.
    SetBattler(Side, Box<BattlerView>),
    Hp(Side, u16),
    Status(Side, Option<Status>),
    Weather(Option<Weather>),
    /// Animates the player's experience bar to this value.
    Experience(u32),
    /// Marks the creature at this index of the opponent's team as fainted.
    OpponentFainted(u8),
}

/// The displayed state of a battler. It lags behind the battle state, so that the bars do not reveal a result before
/// its animation.
#[derive(Clone, Debug, Default)]
pub struct BattlerView {
    pub name: String,
    pub level: u8,
    pub looks: SpeciesAssets,
    pub hp: u16,
    pub max_hp: u16,
    pub status: Option<Status>,
    pub experience: u32,
    pub level_span: u32,
    /// Whether the player has already caught this species.
    pub is_caught: bool,
}
