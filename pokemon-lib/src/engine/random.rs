//! Random numbers that are reproducible from a seed, or scripted by a test.

use std::hint::select_unpredictable;

use rand_pcg::{
    Pcg32,
    rand_core::{Rng, SeedableRng},
};

/// A source of random numbers. Each roll names its `purpose`, so that a test can script only the relevant rolls.
pub trait RandomSource {
    /// Returns a number in `0..bound`. `bound` must be at least 1.
    fn roll(&mut self, purpose: &'static str, bound: u32) -> u32;

    /// Returns true with a probability of `percent` in 100. A `percent` of 0, or of 100 or more, consumes no roll.
    #[inline]
    fn roll_chance(&mut self, purpose: &'static str, percent: u8) -> bool {
        percent >= 100 || percent > 0 && self.roll(purpose, 100) < percent.into()
    }

    /// Returns a number in `low..=high`. If `high <= low`, returns `low` and consumes no roll.
    #[inline]
    fn roll_between(&mut self, purpose: &'static str, low: u8, high: u8) -> u8 {
        if high <= low { low } else { low + self.roll(purpose, u32::from(high - low) + 1) as u8 }
    }

    /// Returns a random element of `options`, or `None` if it is empty.
    #[inline]
    fn pick_element<'a, T>(&mut self, purpose: &'static str, options: &'a [T]) -> Option<&'a T> {
        options.get(self.roll(purpose, options.len().max(1) as u32) as usize)
    }
}

/// A PCG generator that gives the same sequence for the same seed on every platform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeededRandom(Pcg32);

impl SeededRandom {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Creates the independent sequence with the given `index` for `seed`, so that a job's rolls do not depend on its
    /// thread.
    pub fn from_seed_and_index(seed: u64, index: u64) -> Self {
        Self::new(seed ^ index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}

impl RandomSource for SeededRandom {
    #[inline]
    fn roll(&mut self, _purpose: &'static str, bound: u32) -> u32 {
        // Scaling avoids a division. Its bias is at most `bound` in 2^32.
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// Always rolls, and restores the generator's state if the outcome was certain. That is cheaper than a branch.
    #[inline]
    fn roll_chance(&mut self, purpose: &'static str, percent: u8) -> bool {
        let mut advanced = self.clone();
        let is_success = advanced.roll(purpose, 100) < percent.into();
        *self = select_unpredictable((1..100).contains(&percent), advanced, self.clone());
        is_success
    }
}
