//! A fixed-timestep accumulator that converts a host's variable frames to ticks without losing button presses.

use std::{collections::VecDeque, time::Duration};

use super::buttons::{Button, Buttons, Controls};
use crate::engine::geometry::Point;

/// The game's fixed update rate.
pub const TICKS_PER_SECOND: u32 = 60;
/// After a stall, the time beyond this many ticks is discarded instead of being simulated.
const MAX_TICKS_PER_FRAME: usize = 15;
const SUBTICKS_PER_TICK: i64 = 1_000_000_000;
/// A frame that ends this much too early still gets its tick, so that rounding in the host's clock has no effect.
const TOLERANCE_SUBTICKS: i64 = SUBTICKS_PER_TICK / 100;

/// Buffers a host's input events and elapsed time, and produces one [`Controls`] for each tick.
#[derive(Clone, Debug, Default)]
pub struct Pacer {
    /// Elapsed time that no tick has consumed yet, in billionths of a tick.
    accumulated_subticks: i64,
    held: Buttons,
    queued_changes: VecDeque<(Button, bool)>,
    pending_controls: Controls,
}

impl Pacer {
    /// Reports that `button` was pressed, if `down` is true, or released.
    pub fn set(&mut self, button: Button, down: bool) {
        let last_change = self.queued_changes.iter().rfind(|(changed, _)| *changed == button);
        if last_change.map_or(self.held.contains(button), |&(_, was_down)| was_down) != down {
            self.queued_changes.push_back((button, down));
        }
    }

    /// Reports the pointer position in virtual screen pixels, or `None` if the pointer is not over the screen.
    pub fn point(&mut self, pointer: Option<Point>) {
        self.pending_controls.pointer = pointer;
    }

    /// Appends `text` to the typed text of the next tick.
    pub fn type_text(&mut self, text: &str) {
        self.pending_controls.typed.push_str(text);
    }

    /// Reports the `name` of a key that was pressed, for the key binding screen.
    pub fn name_key(&mut self, name: &str) {
        self.pending_controls.key = Some(name.to_owned());
    }

    /// Releases every button. Call it when the window loses focus.
    pub fn release_all(&mut self) {
        for button in Button::KEYED.into_iter().chain([Button::Click]) {
            self.set(button, false);
        }
    }

    /// Adds `elapsed` to the accumulated time, and returns the controls for each tick that is now due.
    ///
    /// New input is applied to the last of those ticks. At any frame rate, that is the tick nearest to when the host
    /// received the input.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<Controls> {
        self.accumulated_subticks +=
            elapsed.min(Duration::from_secs(1)).as_nanos() as i64 * i64::from(TICKS_PER_SECOND);
        let tick_count = (self.accumulated_subticks + TOLERANCE_SUBTICKS) / SUBTICKS_PER_TICK;
        self.accumulated_subticks -= tick_count * SUBTICKS_PER_TICK;
        let tick_count = (tick_count as usize).min(MAX_TICKS_PER_FRAME);
        let pointer = self.pending_controls.pointer;
        let mut ticks = vec![Controls { held: self.held, pointer, ..Controls::default() }; tick_count];
        if let Some(last) = ticks.last_mut() {
            *last = self.next_controls();
        }
        ticks
    }

    /// Returns the controls for one tick, regardless of elapsed time. Each button changes state at most once per tick,
    /// so a press shorter than a tick is not lost.
    pub fn next_controls(&mut self) -> Controls {
        let mut changed = Buttons::NONE;
        while let Some((button, down)) = self.queued_changes.pop_front_if(|(button, _)| !changed.contains(*button)) {
            changed.set(button, true);
            self.held.set(button, down);
        }
        let pointer = self.pending_controls.pointer;
        let typed = std::mem::take(&mut self.pending_controls.typed);
        let key = self.pending_controls.key.take();
        Controls { held: self.held, pointer, typed, key }
    }
}
