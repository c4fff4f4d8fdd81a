//! Timers and eased values. They count ticks and use integer arithmetic, so results are identical on every platform.

use super::geometry::Point;

/// The value 1.0 in the fixed-point format that easing uses.
const FIXED_POINT_ONE: i64 = 4096;

/// An easing curve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    /// Moves at a constant rate.
    #[default]
    Linear,
    /// Starts slowly.
    In,
    /// Ends slowly.
    Out,
    /// Starts and ends slowly.
    InOut,
    /// A parabola that reaches the end value at the midpoint and returns to the start value.
    Arc,
}

impl Ease {
    fn apply(self, t: i64) -> i64 {
        match self {
            Self::Linear => t,
            Self::In => t * t / FIXED_POINT_ONE,
            Self::Out => FIXED_POINT_ONE - (FIXED_POINT_ONE - t) * (FIXED_POINT_ONE - t) / FIXED_POINT_ONE,
            Self::InOut => t * t / FIXED_POINT_ONE * (3 * FIXED_POINT_ONE - 2 * t) / FIXED_POINT_ONE,
            Self::Arc => 4 * t * (FIXED_POINT_ONE - t) / FIXED_POINT_ONE,
        }
    }
}

/// Counts ticks up to a duration. The default timer is already done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer {
    elapsed: u32,
    duration: u32,
}

impl Timer {
    /// Creates a timer with a duration of `ticks`.
    pub const fn new(ticks: u32) -> Self {
        Self { elapsed: 0, duration: ticks }
    }

    /// Creates a timer that has already run for `elapsed` ticks, clamped to `duration`.
    pub fn with_elapsed(elapsed: u32, duration: u32) -> Self {
        Self { elapsed: elapsed.min(duration), duration }
    }

    /// Advances by one tick, and returns whether the timer is done.
    pub fn tick(&mut self) -> bool {
        self.elapsed = self.duration.min(self.elapsed.saturating_add(1));
        self.is_done()
    }

    /// Whether the whole duration has elapsed.
    pub const fn is_done(self) -> bool {
        self.elapsed >= self.duration
    }

    /// The number of ticks since the start.
    pub const fn elapsed(self) -> u32 {
        self.elapsed
    }

    /// Returns a timer that covers the interval from `start_percent` to `end_percent` of this timer's duration.
    pub fn get_segment(self, start_percent: u32, end_percent: u32) -> Self {
        let start = self.duration * start_percent / 100;
        let end = self.duration * end_percent / 100;
        Self::with_elapsed(self.elapsed.saturating_sub(start), end - start)
    }

    /// Interpolates between `from` and `to` by the timer's progress, along the curve `ease`.
    pub fn lerp(self, from: i32, to: i32, ease: Ease) -> i32 {
        let t = if self.is_done() {
            FIXED_POINT_ONE
        } else {
            i64::from(self.elapsed) * FIXED_POINT_ONE / i64::from(self.duration)
        };
        (i64::from(from)
            + ((i64::from(to) - i64::from(from)) * ease.apply(t) + FIXED_POINT_ONE / 2).div_euclid(FIXED_POINT_ONE))
            as i32
    }

    /// Applies [`lerp`](Self::lerp) to each coordinate.
    pub fn lerp_point(self, from: Point, to: Point, ease: Ease) -> Point {
        Point::new(self.lerp(from.x, to.x, ease), self.lerp(from.y, to.y, ease))
    }

    /// Applies [`lerp`](Self::lerp) to the opacities `from` and `to`.
    pub fn lerp_alpha(self, from: u8, to: u8, ease: Ease) -> u8 {
        self.lerp(from.into(), to.into(), ease) as u8
    }
}

/// An integer that is animated from a start value to a target value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tween {
    from: i32,
    to: i32,
    ease: Ease,
    timer: Timer,
}

impl Tween {
    /// Creates a finished tween that holds `value`.
    pub fn from_value(value: i32) -> Self {
        Self { from: value, to: value, ..Self::default() }
    }

    /// Starts an animation from the current value to `to`, with a duration of `ticks`.
    pub fn animate_to(&mut self, to: i32, ticks: u32, ease: Ease) {
        *self = Self { from: self.value(), to, ease, timer: Timer::new(ticks) };
    }

    /// Advances by one tick, and returns whether the animation is done.
    pub fn tick(&mut self) -> bool {
        self.timer.tick()
    }

    /// The current interpolated value.
    pub fn value(&self) -> i32 {
        self.timer.lerp(self.from, self.to, self.ease)
    }

    /// The value at the end of the animation.
    pub const fn target(&self) -> i32 {
        self.to
    }
}

/// Returns the value at `ticks` of an approximate sine wave between `-amplitude` and `amplitude`, which repeats every
/// `period` ticks.
pub fn sample_wave(ticks: u32, period: u32, amplitude: i32) -> i32 {
    let half_period = (period / 2).max(1);
    let magnitude = Timer::with_elapsed(ticks % half_period, half_period).lerp(0, amplitude, Ease::Arc);
    if (ticks / half_period).is_multiple_of(2) { magnitude } else { -magnitude }
}
