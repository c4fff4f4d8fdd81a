//! The algorithms that run on the proof's graph: reduction, reachability and the exact search over sets of states.

pub(super) mod abstraction;
pub(super) mod milestones;
pub(super) mod reachability;
pub(super) mod reduction;
pub(super) mod solver;
pub(super) mod trace;
pub(super) mod variable_order;
pub(super) mod zdd;
