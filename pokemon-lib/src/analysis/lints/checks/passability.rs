//! Reports warps, triggers and markers on impassable tiles, and map connections that are misaligned or blocked.

use std::collections::{HashMap, HashSet};

use crate::{
    analysis::lints::{context::LintContext, document_path::DiagnosticSink},
    content::{
        Code, Content, Diagnostic, MapId,
        link::layout::Walkability,
        model::{Command, Condition, Connection, MapObject, MarkerRef},
        tag,
    },
    engine::{Direction, Point, Rect},
};

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    check_markers(context, sink);
    // Each tile is tested once, however many objects overlap it.
    let mut blocked_cache = HashMap::new();
    let mut is_blocked = |map, position| {
        *blocked_cache.entry((map, position)).or_insert_with(|| describe_obstruction(context, map, position).is_some())
    };
    for (map, path, object) in context.iter_objects() {
        let noun = match object {
            MapObject::Warp(_) => "warp",
            MapObject::Trigger(_) => "trigger",
            _ => continue,
        };
        let size = if let MapObject::Trigger(trigger) = object { trigger.size } else { None };
        let mut tiles = Rect::at(object.position(), size.unwrap_or(Point::new(1, 1))).points();
        if tiles.all(|position| is_blocked(map, position))
            && let Some(cause) = describe_obstruction(context, map, object.position())
        {
            let message = format!("nobody can step on this {noun}: it is {cause}");
            sink.add(path.join("at"), Diagnostic::new(Code::SolidTile, message));
        } else if matches!(object, MapObject::Warp(_)) && is_walled_in(context.content, map, object.position()) {
            let message = "nobody can step on this warp: `passability` blocks the step onto it from every side";
            sink.add(path.join("at"), Diagnostic::new(Code::SolidTile, message));
        }
    }
    for (id, path, map) in context.iter_documents::<tag::Map>() {
        for (index, (path, map_connection)) in path.join("connections").enumerate_elements(&map.connections).enumerate()
        {
            if let Some(diagnostic) = check_connection(context, id, map_connection, &map.connections[..index]) {
                sink.add(path, diagnostic);
            }
        }
    }
}

/// Whether every edge of the cell `at` blocks a step onto it.
fn is_walled_in(content: &Content, map: MapId, position: Point) -> bool {
    let get_cell = |position| content.get_layout(map).cells.get(position).unwrap_or_default();
    Direction::ALL.into_iter().all(|side| !get_cell(position + side).allows_step(side.opposite(), get_cell(position)))
}

/// Describes what permanently blocks the tile at `position`, or returns `None` if nothing does.
fn describe_obstruction(context: &LintContext, map: MapId, position: Point) -> Option<String> {
    let content = context.content;
    let layout = content.get_layout(map);
    let permanent_objects =
        layout.iter_objects_at(position).map(|index| &content[map].things[index]).filter(|object| {
            matches!(object, MapObject::Prop(_) | MapObject::Sign(_)) && *object.condition() == Condition::Always
        });
    let mut props = permanent_objects
        .filter_map(|object| object.prop().filter(|prop| content[*prop].is_solid(position - object.position())));
    match layout.cells.get(position).map(|cell| cell.walkability) {
        None => Some("off the map".into()),
        Some(Walkability::Solid) => Some("on a solid tile".into()),
        Some(Walkability::Ledge(_)) => Some("on a ledge".into()),
        _ => props.find(|prop| context.is_loaded(prop.id())).map(|prop| format!("under the prop `{}`", prop.name())),
    }
}

fn check_markers(context: &LintContext, sink: &mut DiagnosticSink) {
    let script_targets = context.commands.iter().filter_map(|(_, command)| match command {
        Command::Warp(target) => Some(target),
        _ => None,
    });
    let warp_targets = context.iter_objects().filter_map(|(_, _, object)| match object {
        MapObject::Warp(warp) => Some(&warp.to),
        _ => None,
    });
    let targets = script_targets.chain(warp_targets).chain([&context.content.manifest().start.place]);
    let arrivals: HashSet<_> = targets.map(|MarkerRef(map, marker)| (map.id(), marker)).collect();
    for (id, path, map) in context.iter_documents::<tag::Map>() {
        if let Some(landing) = map.landing.as_ref().filter(|&landing| !map.markers.contains_key(landing)) {
            let diagnostic = Diagnostic::new(Code::UnknownId, format!("this map has no marker `{landing}`"));
            sink.add(path.join("landing"), diagnostic.with_suggestion(landing, map.markers.keys().map(|name| &**name)));
        }
        for (name, marker) in &map.markers {
            let Some(cause) = describe_obstruction(context, id, marker.at) else { continue };
            let diagnostic = match arrivals.contains(&(id, name)) || map.landing.as_ref() == Some(name) {
                true => Diagnostic::new(Code::SolidTile, format!("the player arrives at `{name}`, which is {cause}")),
                false => Diagnostic::new(Code::BlockedMarker, format!("the marker `{name}` is {cause}")),
            };
            sink.add(path.join("markers").join_key(name).join("at"), diagnostic);
        }
    }
}

/// Returns the strip of the connected map that borders `from`, and that map's whole area. Both are in the coordinates
/// of `from`.
fn compute_border(content: &Content, from: MapId, connection: &Connection) -> (Rect, Rect) {
    let area = connection.compute_area(content[from].size, content[&connection.map].size);
    (content[from].bounds().shifted(connection.side.offset()).intersection(area), area)
}

fn check_connection(
    context: &LintContext,
    from: MapId,
    connection: &Connection,
    earlier_connections: &[Connection],
) -> Option<Diagnostic> {
    let content = context.content;
    let to = Some(connection.map.id()).filter(|&to| context.is_loaded(to))?;
    let (edge, area) = compute_border(content, from, connection);
    let other_name = connection.map.name();
    let create_misaligned_error = |message: String| Diagnostic::new(Code::MisalignedConnection, message);
    if edge.is_empty() {
        return Some(create_misaligned_error(format!(
            "at offset {}, `{other_name}` does not touch this side",
            connection.offset
        )));
    }
    let overlaps = |earlier_connection: &&Connection| {
        context.is_loaded(earlier_connection.map.id())
            && compute_border(content, from, earlier_connection).0.overlaps(edge)
    };
    if let Some(earlier_connection) = earlier_connections.iter().find(overlaps) {
        return Some(create_misaligned_error(format!(
            "`{other_name}` and `{}` lie along the same tiles of this side",
            earlier_connection.map.name()
        )));
    }
    let expected_reverse =
        Connection { side: connection.side.opposite(), map: content.get_reference(from), offset: -connection.offset };
    let mut reverse_connections = content[to].connections.iter().filter(|reverse| reverse.map.id() == from);
    let help = format!(
        "`{other_name}` needs (side: {:?}, map: {:?}, offset: {})",
        expected_reverse.side, expected_reverse.map, expected_reverse.offset
    );
    // A diagnostic about a pair of connections is reported once, on the first of the two.
    let is_first = (from, connection.side) <= (to, expected_reverse.side);
    if reverse_connections.clone().any(|reverse| *reverse == expected_reverse) {
        let is_open = |map: MapId, position: Point| {
            let passage = content.get_layout(map).cells.get(position).map(|cell| cell.walkability);
            matches!(passage, Some(Walkability::Ledge(_))) || describe_obstruction(context, map, position).is_none()
        };
        let iter_edge_pairs = || {
            edge.points().map(|position| {
                (is_open(from, position + expected_reverse.side), is_open(to, position - area.corner()))
            })
        };
        let can_cross = |position: Point| {
            let is_source_open =
                content.get_layout(from).cells.get(position + expected_reverse.side).unwrap_or_default();
            let is_target_open = content.get_layout(to).cells.get(position - area.corner()).unwrap_or_default();
            is_source_open.allows_step(connection.side, is_target_open)
                || is_target_open.allows_step(expected_reverse.side, is_source_open)
        };
        let has_crossing = edge.points().zip(iter_edge_pairs()).any(|(position, (is_source_open, is_target_open))| {
            is_source_open && is_target_open && can_cross(position)
        });
        // Two maps may be connected only to be visible from each other, with no open tile on either side.
        let is_blocked = is_first
            && !has_crossing
            && iter_edge_pairs().any(|(is_source_open, is_target_open)| is_source_open || is_target_open);
        let message = format!("no open tile on this side meets an open tile of `{other_name}`");
        return is_blocked.then(|| Diagnostic::new(Code::BlockedConnection, message));
    }
    match reverse_connections.next() {
        Some(reverse) => is_first.then(|| {
            create_misaligned_error(format!(
                "`{other_name}` connects back on side {:?} with offset {}",
                reverse.side, reverse.offset
            ))
            .with_help(help)
        }),
        None => (!context.is_possibly_referenced(expected_reverse.map.name())).then(|| {
            Diagnostic::new(Code::OneWayConnection, format!("`{other_name}` does not connect back")).with_help(help)
        }),
    }
}
