//! The arithmetic of the classic and standard rules. Every division rounds down immediately.

use std::hint::select_unpredictable;

use crate::{
    content::model::{ExperienceCurve, Formula, MAX_LEVEL, Species, Stat, Status},
    engine::RandomSource,
};

pub const MAX_IV: u8 = 31;
pub const MAX_STAGE: i8 = 6;
/// Effectiveness is counted in quarters.
pub const NEUTRAL_EFFECTIVENESS: u8 = 4;
/// A catch succeeds after this many shakes.
pub const SHAKES_TO_CATCH: u8 = 4;

/// Computes a stat. `individual_value` is the creature's IV under the standard formula, and its rolled gains under the
/// classic one.
#[inline]
pub fn compute_stat(formula: Formula, stat: Stat, base: u8, individual_value: u16, level: u8) -> u16 {
    let base = u16::from(base);
    let level = u16::from(level.min(MAX_LEVEL));
    match formula {
        Formula::Classic => base.saturating_add(individual_value).max(1),
        Formula::Standard => {
            let core = (2 * base + individual_value.min(MAX_IV.into())) * level / 100;
            core + if stat == Stat::Hp { level + 10 } else { 5 }
        }
    }
}

/// What one level adds to a stat under the classic formula.
pub fn roll_classic_gain(growth: u8, random: &mut impl RandomSource) -> u16 {
    (0..3).map(|_| u16::from(random.roll_between("growth", 1, 6) <= growth)).sum()
}

/// The fractional bits of a stage multiplier: enough that multiplication rounds exactly as division would.
const FRACTION_BITS: u32 = 20;

/// The multiplier of each stage, indexed by the stage as a `u8`: `base / (base + |stage|)` below 0, and the inverse
/// above. Stages are clamped to -6..=6.
const fn compute_stage_multipliers(base: u32) -> [u32; 256] {
    let (mut multipliers, mut byte) = ([0; 256], 0);
    while byte < multipliers.len() {
        let stage = byte as i8;
        let max_stage = MAX_STAGE as u8;
        let steps = base + if stage.unsigned_abs() < max_stage { stage.unsigned_abs() } else { max_stage } as u32;
        multipliers[byte] =
            if stage < 0 { (base << FRACTION_BITS).div_ceil(steps) } else { (steps << FRACTION_BITS).div_ceil(base) };
        byte += 1;
    }
    multipliers
}

#[inline]
fn apply_multiplier(value: u16, stage: i8, multipliers: &[u32; 256]) -> u32 {
    ((u64::from(value) * u64::from(multipliers[usize::from(stage as u8)])) >> FRACTION_BITS) as u32
}

/// A stat at a stage from -6 to 6.
#[inline]
pub fn apply_stat_stage(stat: u16, stage: i8) -> u32 {
    apply_multiplier(stat, stage, &const { compute_stage_multipliers(2) })
}

/// Scales `accuracy` by `stage`, the user's accuracy stage minus the target's evasion stage.
#[inline]
pub fn apply_accuracy_stage(accuracy: u8, stage: i8) -> u8 {
    apply_multiplier(accuracy.into(), stage, &const { compute_stage_multipliers(3) }).min(100) as u8
}

/// The weather's damage multiplier for a move's type, in halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WeatherModifier {
    Weakens = 1,
    #[default]
    Neutral = 2,
    Boosts = 3,
}

impl WeatherModifier {
    #[inline]
    pub const fn new(boosts: bool, weakens: bool) -> Self {
        [Self::Neutral, Self::Weakens, Self::Boosts, Self::Boosts][2 * boosts as usize + weakens as usize]
    }
}

/// The inputs of the damage formula for one hit.
#[derive(Clone, Copy, Debug, Default)]
pub struct DamageInputs {
    pub level: u8,
    pub power: u8,
    pub attack: u16,
    pub attack_stage: i8,
    pub defense: u16,
    pub defense_stage: i8,
    pub weather_modifier: WeatherModifier,
    pub critical: bool,
    /// From 85 to 100.
    pub roll: u8,
    pub same_type: bool,
    /// In quarters.
    pub effectiveness: u8,
    /// Whether a burned creature is using a physical move.
    pub burned: bool,
}

impl DamageInputs {
    /// Each factor is applied even when it is 1, since random inputs would make branches here unpredictable.
    #[inline]
    pub fn compute_damage(self, formula: Formula) -> u32 {
        if self.effectiveness == 0 {
            return 0;
        }
        // A critical hit ignores the stages that would weaken it.
        let stage_limit = if self.critical { 0 } else { MAX_STAGE };
        let attack = apply_stat_stage(self.attack, self.attack_stage.max(-stage_limit));
        let defense = apply_stat_stage(self.defense, self.defense_stage.min(stage_limit)).max(1);
        let base = match formula {
            Formula::Classic => attack.saturating_sub(defense),
            Formula::Standard => {
                (2 * u32::from(self.level) / 5 + 2) * u32::from(self.power) * attack / (defense * 50) + 2
            }
        };
        let add_half = |damage: u64, applies: bool| damage + select_unpredictable(applies, damage / 2, 0);
        let damage = add_half(u64::from(base) * self.weather_modifier as u64 / 2, self.critical);
        let damage = add_half(damage * u64::from(self.roll) / 100, self.same_type);
        let damage = damage * u64::from(self.effectiveness) / u64::from(NEUTRAL_EFFECTIVENESS);
        (damage >> u8::from(self.burned)).clamp(1, u16::MAX.into()) as u32
    }
}

/// The total experience at which a creature reaches `level`.
pub fn compute_total_experience(curve: ExperienceCurve, level: u8) -> u32 {
    let n = u32::from(level);
    match curve {
        _ if level <= 1 => 0,
        ExperienceCurve::Fast => 4 * n.pow(3) / 5,
        ExperienceCurve::MediumFast => n.pow(3),
        ExperienceCurve::MediumSlow => 6 * n.pow(3) / 5 + 100 * n - 15 * n * n - 140,
        ExperienceCurve::Slow => 5 * n.pow(3) / 4,
    }
}

/// The experience from the start of a level to the next.
pub fn compute_level_experience(formula: Formula, curve: ExperienceCurve, level: u8) -> u32 {
    let level = level.clamp(1, MAX_LEVEL);
    match formula {
        Formula::Classic => 15 * u32::from(level).pow(2) / 4,
        Formula::Standard => compute_total_experience(curve, level + 1) - compute_total_experience(curve, level),
    }
}

/// The experience that each of `participant_count` creatures earns for defeating `opponent` at `level`.
pub fn compute_experience_reward(
    formula: Formula,
    opponent: &Species,
    level: u8,
    participant_count: u32,
    from_trainer: bool,
) -> u32 {
    let total = match formula {
        Formula::Classic => {
            Stat::CLASSIC.iter().map(|&stat| u32::from(opponent.growth[stat])).sum::<u32>() * u32::from(level)
        }
        Formula::Standard => u32::from(opponent.experience) * u32::from(level) / 7,
    };
    let share = (total / participant_count.max(1)).max(1);
    if from_trainer && formula == Formula::Standard { share * 3 / 2 } else { share }
}

/// The inputs of the catch formula.
#[derive(Clone, Copy, Debug)]
pub struct CatchAttempt {
    pub rate: u8,
    /// In tenths.
    pub strength: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub status: Option<Status>,
}

impl CatchAttempt {
    /// Rolls the number of successful shakes, up to [`SHAKES_TO_CATCH`].
    pub fn roll_shakes(self, formula: Formula, random: &mut impl RandomSource) -> u8 {
        let hp = u64::from(self.hp.min(self.max_hp));
        let max_hp = u64::from(self.max_hp.max(1));
        if formula == Formula::Classic {
            return if hp * 4 <= max_hp { SHAKES_TO_CATCH } else { u8::from(hp * 2 <= max_hp) + 1 };
        }
        let odds = u64::from(self.rate) * u64::from(self.strength) / 10 * (3 * max_hp - 2 * hp) / (3 * max_hp);
        let odds = match self.status {
            Some(Status::Sleep | Status::Freeze) => odds * 2,
            Some(_) => odds * 15 / 10,
            None => odds,
        };
        if odds >= 255 {
            return SHAKES_TO_CATCH;
        }
        let threshold = 1_048_560 / (16_711_680 / odds.max(1)).isqrt().isqrt();
        (0..SHAKES_TO_CATCH).take_while(|_| u64::from(random.roll("shake", 65_536)) < threshold).count() as u8
    }
}

/// Rolls whether an attempt to run from a wild battle succeeds.
pub fn roll_escape(
    formula: Formula,
    speed: u16,
    opponent_speed: u16,
    previous_attempts: u8,
    random: &mut impl RandomSource,
) -> bool {
    if formula == Formula::Classic || speed >= opponent_speed {
        return true;
    }
    let odds = u32::from(speed) * 128 / u32::from(opponent_speed) + 30 * u32::from(previous_attempts);
    odds > 255 || random.roll("escape", 256) < odds
}
