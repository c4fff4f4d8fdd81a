//! The lint checks, one module for each topic. Each has a `check` function.

pub(super) mod balance;
pub(super) mod cycles;
pub(super) mod image_sizes;
pub(super) mod map_scope;
pub(super) mod media;
pub(super) mod passability;
pub(super) mod portability;
pub(super) mod reachability;
pub(super) mod saved_ids;
pub(super) mod shadowing;
pub(super) mod text;
pub(super) mod usage;
pub(super) mod verdict;
