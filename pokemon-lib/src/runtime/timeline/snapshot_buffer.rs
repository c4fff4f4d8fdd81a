//! The last ten minutes of a game, as snapshots and the inputs after each one, within a memory budget.

use std::sync::Arc;

use crate::{
    engine::TICKS_PER_SECOND,
    rules::Progress,
    runtime::{
        game::{Game, Input},
        replay::{ExternalChange, ReplayWriter},
    },
};

const RETAINED_TICKS: u64 = 10 * 60 * TICKS_PER_SECOND as u64;
/// The number of ticks between snapshots, which is also the most that a seek simulates.
const SNAPSHOT_INTERVAL_TICKS: usize = 256;
/// The budget for the changes, the snapshots and the old content that they keep alive. The inputs use another 4 MiB.
const MEMORY_BUDGET_BYTES: usize = 22 << 20;
/// The part of the budget that external changes may use. Above it, the oldest segments are evicted.
const CHANGES_BUDGET_BYTES: usize = MEMORY_BUDGET_BYTES / 3;
/// A run that is replaced after fewer ticks is discarded: it was an intermediate value while a slider was dragged.
const MIN_RUN_TICKS: usize = 30;

/// A sequence of consecutive ticks with no external change between them.
struct TickSegment {
    start_tick: u64,
    /// The external changes that were applied immediately before `start_tick`.
    changes: Vec<ExternalChange>,
    changes_bytes: usize,
    /// The game after `changes`, or `None` if the snapshot was evicted.
    snapshot: Option<Box<Game>>,
    /// The approximate number of bytes that `snapshot` keeps alive and the next snapshot does not.
    snapshot_bytes: usize,
    inputs: Vec<Input>,
}

impl TickSegment {
    fn get_end_tick(&self) -> u64 {
        self.start_tick + self.inputs.len() as u64
    }
}

/// A bounded history from which the game can be restored at a recent tick.
pub struct SnapshotBuffer {
    /// Contiguous and never empty. The last segment always has its snapshot, and only it may have no ticks.
    segments: Vec<TickSegment>,
    /// The history before `segments`, which is retained only for writing replays.
    evicted_history: ReplayWriter,
}

impl SnapshotBuffer {
    /// Creates a buffer that starts with `change`. `game` is the state after that change.
    pub fn new(change: ExternalChange, game: &Game) -> Self {
        let mut buffer = Self { segments: Vec::new(), evicted_history: ReplayWriter::default() };
        buffer.start_segment(vec![change], game);
        buffer
    }

    /// Returns the first tick that can be restored.
    pub fn get_first_tick(&self) -> u64 {
        self.segments.iter().find(|segment| segment.snapshot.is_some()).map_or(0, |segment| segment.start_tick)
    }

    pub fn get_end_tick(&self) -> u64 {
        self.segments.last().map_or(0, TickSegment::get_end_tick)
    }

    /// Returns the last tick before `tick` that can be restored.
    pub fn find_previous_tick(&self, tick: u64) -> Option<u64> {
        let segment = self.segments.iter().rfind(|segment| segment.start_tick < tick && segment.snapshot.is_some())?;
        Some(tick.min(segment.get_end_tick()) - 1)
    }

    /// Restores the game at `tick` or, if its snapshot was evicted, at the next retained tick. Returns the actual tick
    /// and the game.
    pub fn restore_game(&self, tick: u64) -> (u64, Game) {
        let mut later_segments = self.segments[self.find_segment_index(tick)..].iter();
        let (segment, snapshot) = later_segments
            .find_map(|segment| Some((segment, segment.snapshot.as_deref()?)))
            .expect("the last segment always has a snapshot");
        let tick = tick.clamp(segment.start_tick, segment.get_end_tick());
        let mut game = snapshot.clone();
        for input in &segment.inputs[..(tick - segment.start_tick) as usize] {
            game.tick(input.clone());
        }
        (tick, game)
    }

    /// Records `input` for the tick that `game` is about to run.
    pub fn add_tick(&mut self, input: Input, game: &Game) {
        if self.get_last_segment().inputs.len() == SNAPSHOT_INTERVAL_TICKS {
            self.start_segment(Vec::new(), game);
        }
        self.get_last_segment().inputs.push(input);
    }

    /// Records a `change` that has just been applied to `game`.
    pub fn add_change(&mut self, change: ExternalChange, game: &Game) {
        let is_new_run = matches!(change, ExternalChange::NewRun(_));
        let last = self.get_last_segment();
        let is_short_run = is_new_run
            && matches!(last.changes[..], [ExternalChange::NewRun(_), ..])
            && last.inputs.len() < MIN_RUN_TICKS;
        let mut changes = Vec::new();
        if is_short_run || last.inputs.is_empty() {
            changes = if is_new_run { Vec::new() } else { std::mem::take(&mut last.changes) };
            changes.pop_if(|previous| {
                matches!((previous, &change), (ExternalChange::ContentEdit, ExternalChange::ContentEdit))
            });
            last.inputs.clear();
        }
        changes.push(change);
        self.start_segment(changes, game);
    }

    /// Discards the history after `tick`, and returns the first discarded input of its segment.
    pub fn truncate_at(&mut self, tick: u64) -> Option<Input> {
        self.segments.truncate(self.find_segment_index(tick) + 1);
        let last = self.get_last_segment();
        last.inputs.drain((tick - last.start_tick) as usize..).next()
    }

    /// Returns a writer that holds the run in progress at `tick`, up to that tick.
    pub fn create_replay_writer(&self, tick: u64) -> ReplayWriter {
        let mut writer = self.evicted_history.clone();
        for segment in &self.segments[..=self.find_segment_index(tick)] {
            write_segment(&mut writer, segment, tick);
        }
        writer
    }

    fn find_segment_index(&self, tick: u64) -> usize {
        self.segments.partition_point(|segment| segment.start_tick <= tick).saturating_sub(1)
    }

    fn get_last_segment(&mut self) -> &mut TickSegment {
        self.segments.last_mut().expect("`segments` is never empty")
    }

    /// Starts a segment with a snapshot of `game`, replacing the last segment if it has no ticks. Then evicts data to
    /// meet the budgets.
    fn start_segment(&mut self, changes: Vec<ExternalChange>, game: &Game) {
        let start_tick = self.get_end_tick();
        self.segments.pop_if(|last| last.inputs.is_empty());
        if let Some(last) = self.segments.last_mut() {
            last.inputs.shrink_to_fit();
        }
        let snapshot = Some(game.clone().into());
        let changes_bytes = changes.iter().map(estimate_change_bytes).sum();
        self.segments.push(TickSegment {
            start_tick,
            changes,
            changes_bytes,
            snapshot,
            snapshot_bytes: 0,
            inputs: Vec::new(),
        });
        while self.segments[0].get_end_tick() + RETAINED_TICKS <= start_tick
            || self.sum_bytes(|segment| segment.changes_bytes) > CHANGES_BUDGET_BYTES
        {
            self.evict_oldest_segment();
        }
        self.update_snapshot_size_before(self.segments.len() - 1);
        while self.sum_bytes(|segment| segment.snapshot_bytes + segment.changes_bytes) > MEMORY_BUDGET_BYTES {
            let Some(index) = self.find_eviction_candidate() else { break };
            self.segments[index].snapshot = None;
            self.segments[index].snapshot_bytes = 0;
            self.update_snapshot_size_before(index);
        }
    }

    fn sum_bytes(&self, get_bytes: fn(&TickSegment) -> usize) -> usize {
        self.segments.iter().map(get_bytes).sum()
    }

    /// Moves the oldest segment to `evicted_history`. If it is the only segment, only its changes are removed.
    fn evict_oldest_segment(&mut self) {
        let oldest = &mut self.segments[0];
        write_segment(&mut self.evicted_history, oldest, oldest.get_end_tick());
        oldest.changes = Vec::new();
        oldest.changes_bytes = 0;
        if self.segments.len() > 1 {
            self.segments.remove(0);
        }
    }

    /// Returns the index of the oldest snapshot of the content version that ran for the fewest ticks. Snapshots between
    /// two brush strokes are thus evicted before those of the minutes of play that preceded them.
    fn find_eviction_candidate(&self) -> Option<usize> {
        let older = self.segments[..self.segments.len() - 1].iter().enumerate();
        let candidates: Vec<_> = older
            .filter_map(|(index, segment)| Some((index, segment.inputs.len(), segment.snapshot.as_ref()?.content())))
            .collect();
        let versions = candidates.chunk_by(|(.., left), (.., right)| Arc::ptr_eq(left, right));
        Some(versions.min_by_key(|version| version.iter().map(|(_, ticks, _)| ticks).sum::<usize>())?[0].0)
    }

    /// Recomputes `snapshot_bytes` for the last snapshot before `index`, relative to the first snapshot at or after
    /// `index`.
    fn update_snapshot_size_before(&mut self, index: usize) {
        let (before, after) = self.segments.split_at_mut(index);
        let next = after.iter().find_map(|segment| segment.snapshot.as_deref());
        if let Some(segment) = before.iter_mut().rfind(|segment| segment.snapshot.is_some()) {
            segment.snapshot_bytes =
                segment.snapshot.as_deref().zip(next).map_or(0, |(game, next)| estimate_snapshot_bytes(game, next));
        }
    }
}

fn write_segment(writer: &mut ReplayWriter, segment: &TickSegment, end_tick: u64) {
    for change in &segment.changes {
        writer.record_change(change);
    }
    for input in segment.inputs.iter().take((end_tick - segment.start_tick) as usize) {
        writer.record_tick(input);
    }
}

/// Returns the approximate number of bytes that `game` keeps alive and `next` does not.
fn estimate_snapshot_bytes(game: &Game, next: &Game) -> usize {
    let active_content = &game.context().content;
    let base_bytes = (16 << 10) + estimate_progress_bytes(&game.context().progress);
    let has_pending_content = !Arc::ptr_eq(active_content, game.content());
    let active_content_bytes =
        if has_pending_content { active_content.estimate_unshared_bytes(&next.context().content) } else { 0 };
    base_bytes + active_content_bytes + game.content().estimate_unshared_bytes(next.content())
}

fn estimate_progress_bytes(Progress { storage, flags, seen, caught, .. }: &Progress) -> usize {
    256 * storage.iter().map(Vec::len).sum::<usize>() + 48 * (flags.len() + seen.len() + caught.len())
}

fn estimate_change_bytes(change: &ExternalChange) -> usize {
    match change {
        ExternalChange::NewRun(start) => (4 << 10) + start.progress.as_ref().map_or(0, estimate_progress_bytes),
        ExternalChange::Progress(patch) => size_of::<ExternalChange>() + patch.len(),
        ExternalChange::ContentEdit => size_of::<ExternalChange>(),
    }
}
