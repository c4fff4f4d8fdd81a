//! A progress bar that animates to a new value.

use super::theme;
use crate::engine::{
    geometry::Rect,
    graphics::{colour::Colour, painter::Painter},
    tween::{Ease, Tween},
};

/// The ticks that a slide across the whole bar takes, in addition to [`MIN_SLIDE_TICKS`].
const FULL_SLIDE_TICKS: i64 = 36;
/// The minimum duration of a slide.
const MIN_SLIDE_TICKS: u32 = 8;
/// The number of steps per unit, so that a bar with a maximum of 10 animates as smoothly as one with 500.
const FIXED_POINT_SCALE: i32 = 64;

/// A bar that displays a value between 0 and a maximum, and animates changes to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnimatedBar {
    scaled_value: Tween,
    max: i32,
}

impl AnimatedBar {
    /// A bar that shows `value` out of `max`.
    pub fn new(value: u32, max: u32) -> Self {
        let max = max.clamp(1, (i32::MAX / FIXED_POINT_SCALE) as u32);
        Self { scaled_value: Tween::from_value(value.min(max) as i32 * FIXED_POINT_SCALE), max: max as i32 }
    }

    /// Starts an animation to `value`, clamped to the maximum. Its duration increases with the distance.
    pub fn slide_to(&mut self, value: u32) {
        let target = value.min(self.max as u32) as i32 * FIXED_POINT_SCALE;
        let ticks = i64::from((target - self.scaled_value.value()).abs()) * FULL_SLIDE_TICKS
            / i64::from(self.max * FIXED_POINT_SCALE);
        self.scaled_value.animate_to(target, MIN_SLIDE_TICKS + ticks as u32, Ease::Linear);
    }

    /// Advances by one tick, and returns whether the animation is done.
    pub fn tick(&mut self) -> bool {
        self.scaled_value.tick()
    }

    /// The displayed value, rounded up.
    pub fn value(&self) -> u32 {
        (self.scaled_value.value() as u32).div_ceil(FIXED_POINT_SCALE as u32)
    }

    /// The value at which the bar is full.
    pub fn max(&self) -> u32 {
        self.max as u32
    }

    /// Draws the bar in `area`, filled with `colour`.
    pub fn draw(&self, painter: &mut dyn Painter, area: Rect, colour: Colour) {
        draw_bar(painter, area, self.scaled_value.value() as u32, (self.max * FIXED_POINT_SCALE) as u32, colour);
    }
}

/// Draws a bar filled to `value` out of `max`. A nonzero `value` fills at least one pixel.
pub fn draw_bar(painter: &mut dyn Painter, area: Rect, value: u32, max: u32, colour: Colour) {
    painter.rounded(area, theme::FOREGROUND);
    let inner_area = area.inset(1);
    let width = (u64::from(value.min(max)) * inner_area.w.max(0) as u64).div_ceil(max.max(1).into()) as i32;
    painter.fill(Rect { w: width, ..inner_area }, colour);
    painter.fill(Rect { w: width, h: inner_area.h * 2 / 5, ..inner_area }, colour.mixed(Colour::WHITE, 110));
}
