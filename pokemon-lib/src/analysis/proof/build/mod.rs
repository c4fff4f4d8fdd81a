//! Compiles a pack into a [`WorldModel`], following the field's rules.

mod arrival;
mod field_actions;
mod graph_builder;
mod scripts;

use graph_builder::{GraphBuilder, ScriptFieldState};

use super::model::{
    facts::{Fact, FactOp, FactRule},
    graph::{EdgeKind, FIXED_NODE_COUNT, ProofGraph, START},
    regions::RegionMap,
    script_summary::ScriptSummary,
    world_model::{WorldModel, create_placeholder_creature},
};
use crate::{
    content::Content,
    rules::{MAX_ITEM_COUNT, Position, Progress, field::WorldView, script::runner::ScriptRunner},
};

/// Returns `None` if the work budget runs out, as when the pack's scripts have too many paths.
pub(super) fn build_world_model(content: &Content, summary: ScriptSummary) -> Option<WorldModel> {
    let regions = RegionMap::new(content)?;
    let is_field_node = (0..FIXED_NODE_COUNT + regions.samples.len()).map(|node| node >= FIXED_NODE_COUNT).collect();
    let world = WorldModel {
        graph: ProofGraph { is_field_node, edges: Vec::new() },
        regions,
        summary,
        ..WorldModel::default()
    };
    let progress_with_creature =
        Progress { party: vec![create_placeholder_creature(content, None)], ..Progress::default() };
    let mut builder = GraphBuilder::new(WorldView::new(content, &progress_with_creature), world);

    let start = Position::from_start(content).to_map_tile();
    builder.register_respawn_tile(start);
    let opening = builder.build_placement(start, None, |builder, tile| {
        builder.build_script(
            ScriptRunner::new(content.manifest().start.script.clone()),
            None,
            ScriptFieldState { tile, ..ScriptFieldState::default() },
        )
    });
    builder.add_plain_edge(START, opening, EdgeKind::Controllable);
    for &map in content.ids() {
        builder.add_movement_edges(map);
        builder.add_interaction_edges(map);
        builder.build_pending_commands();
        if builder.is_exhausted() {
            return None;
        }
    }
    builder.add_sight_line_edges();
    builder.add_fast_travel_edges();
    builder.build_pending_commands();
    let bounds = compute_item_bounds(&builder.world);
    builder.add_discard_and_wait_edges();
    builder.build_pending_commands();
    (!builder.is_exhausted()).then(|| apply_bounds(builder.world, bounds))
}

/// Returns, for each fact, the highest item count to distinguish: 1 if the item is never taken, otherwise the larger of
/// the totals that scripts give and take.
fn compute_item_bounds(world: &WorldModel) -> Vec<u16> {
    let mut totals = vec![[0u16; 2]; world.facts.len()];
    for edge in &world.graph.edges {
        if let Some(FactRule { fact, op: FactOp::Add { delta, .. } }) = edge.rule {
            let total = &mut totals[fact][usize::from(delta < 0)];
            *total = total.saturating_add(delta.unsigned_abs());
        }
    }
    totals.into_iter().map(|[given, taken]| if taken == 0 { 1 } else { given.max(taken).min(MAX_ITEM_COUNT) }).collect()
}

fn apply_bounds(mut world: WorldModel, item_limits: Vec<u16>) -> WorldModel {
    let bound =
        |(id, fact)| if let &Fact::Item(_) = fact { item_limits.get(id).copied().unwrap_or(1) } else { u16::MAX };
    world.bounds = world.facts.iter().enumerate().map(bound).collect();
    for edge in &mut world.graph.edges {
        if let Some(FactRule { fact, op: FactOp::Add { maximum, .. } }) = &mut edge.rule {
            *maximum = world.bounds[*fact].min(*maximum);
        }
    }
    world
}
