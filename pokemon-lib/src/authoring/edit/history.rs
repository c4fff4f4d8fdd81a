//! Undo and redo, as two stacks of snapshots.

use std::collections::VecDeque;

const MAX_UNDO_STEPS: usize = 2000;

/// The snapshots to restore on undo and redo, each with the name of its step.
pub struct UndoHistory<T> {
    undo_stack: VecDeque<(String, T)>,
    redo_stack: Vec<(String, T)>,
}

impl<T> Default for UndoHistory<T> {
    fn default() -> Self {
        Self { undo_stack: VecDeque::new(), redo_stack: Vec::new() }
    }
}

impl<T> UndoHistory<T> {
    /// Records a step called `name`. `before` is the state that undoing it restores.
    pub fn record_step(&mut self, name: impl Into<String>, before: T) {
        self.redo_stack.clear();
        if self.undo_stack.len() == MAX_UNDO_STEPS {
            self.undo_stack.pop_front();
        }
        self.undo_stack.push_back((name.into(), before));
    }

    pub fn get_undo_name(&self) -> Option<&str> {
        self.undo_stack.back().map(|(name, _)| name.as_str())
    }

    pub fn get_redo_name(&self) -> Option<&str> {
        self.redo_stack.last().map(|(name, _)| name.as_str())
    }

    /// Every snapshot, for applying a change that undo must not revert.
    pub fn iter_snapshots_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.undo_stack.iter_mut().chain(&mut self.redo_stack).map(|(_, snapshot)| snapshot)
    }

    /// Undoes the last step. `swap` restores the given snapshot and returns the state that it replaced.
    pub fn undo(&mut self, swap: impl FnOnce(T) -> T) {
        self.redo_stack.extend(self.undo_stack.pop_back().map(|(name, snapshot)| (name, swap(snapshot))));
    }

    pub fn redo(&mut self, swap: impl FnOnce(T) -> T) {
        self.undo_stack.extend(self.redo_stack.pop().map(|(name, snapshot)| (name, swap(snapshot))));
    }
}
