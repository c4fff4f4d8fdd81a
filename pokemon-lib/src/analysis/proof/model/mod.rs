//! The data that the proof operates on: facts, the graph, route steps and map regions.

pub(super) mod facts;
pub(super) mod graph;
pub(super) mod regions;
pub(super) mod route_step;
pub(super) mod script_summary;
pub(super) mod world_model;
