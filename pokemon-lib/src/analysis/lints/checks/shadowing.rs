//! Triggers and warps that never fire, because another on the same tiles always takes precedence.

use std::collections::HashMap;

use crate::{
    analysis::lints::{context::LintContext, document_path::DiagnosticSink},
    content::{
        Code, Diagnostic,
        model::{Condition, MapObject},
        tag,
    },
    engine::Point,
};

/// Only this many objects of a tile, in order of precedence, are tested as the cause. It keeps the check linear.
const MAX_CANDIDATES_PER_TILE: usize = 16;

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    for (map_id, path, map) in context.iter_documents::<tag::Map>() {
        let layout = context.content.get_layout(map_id);
        // A trigger precedes a warp. Otherwise the order of the list decides.
        let get_precedence = |index: usize| (matches!(map.things[index], MapObject::Warp(_)), index);
        let list_candidates = |tile: Point| {
            let mut indices =
                Vec::from_iter(layout.iter_objects_at(tile).filter(|&index| get_noun(&map.things[index]).is_some()));
            indices.sort_by_key(|&index| get_precedence(index));
            indices[..indices.len().min(MAX_CANDIDATES_PER_TILE)].to_vec()
        };
        let mut candidates: HashMap<Point, Vec<usize>> = HashMap::new();
        for (index, (path, object)) in path.join("things").enumerate_elements(&map.things).enumerate() {
            let Some(noun) = get_noun(object) else { continue };
            let is_shadowing = |&other: &usize| {
                get_precedence(other) < get_precedence(index)
                    && implies(object.condition(), map.things[other].condition())
            };
            let causes = layout.get_extent(index).points().map(|tile| {
                candidates.entry(tile).or_insert_with(|| list_candidates(tile)).iter().copied().find(is_shadowing)
            });
            if let Some(&[cause, ..]) = causes.collect::<Option<Vec<usize>>>().as_deref() {
                let Point { x, y } = map.things[cause].position();
                let other_noun = get_noun(&map.things[cause]).unwrap_or_default();
                let message = format!(
                    "this {noun} never fires, because the {other_noun} at ({x}, {y}) overlaps it and fires instead"
                );
                let help = format!("give the {other_noun} a `when`, move one of them, or make them one script");
                sink.add(path.join("at"), Diagnostic::new(Code::ShadowedObject, message).with_help(help));
            }
        }
    }
}

/// `None` for an object that does not fire when it is stepped on.
fn get_noun(object: &MapObject) -> Option<&'static str> {
    match object {
        MapObject::Trigger(_) => Some("trigger"),
        MapObject::Warp(_) => Some("warp"),
        _ => None,
    }
}

/// Whether `conclusion` holds whenever `premise` does, as far as their structure shows.
fn implies(premise: &Condition, conclusion: &Condition) -> bool {
    *conclusion == Condition::Always
        || premise == conclusion
        || matches!(premise, Condition::All(parts) if parts.contains(conclusion))
        || matches!(conclusion, Condition::Any(parts) if parts.contains(premise))
}
