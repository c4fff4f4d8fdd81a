//! The RON formatter: a value is on one line if it fits, and each row of a map is on its own line.

use super::tree::{RonChild, RonNode};

const LINE_WIDTH: usize = 120;
const INDENT: &str = "    ";
/// The fields whose strings are the rows of a grid, and so each need a line.
const GRID_FIELDS: [&str; 2] = ["rows", "footprint"];

/// Formats `node` for a line that is indented by `depth` levels and already has `used_width` more characters.
pub fn format_node(node: &RonNode, text: &str, depth: usize, used_width: usize) -> String {
    if node.children.is_empty() {
        return unescape_apostrophes(&text[node.span.clone()]);
    }
    let mut line = String::new();
    let available_width = LINE_WIDTH.saturating_sub(depth * INDENT.len() + used_width + 1);
    // Top-level fields always get a line each, which keeps diffs small.
    if depth > 0 && append_single_line(node, text, available_width, &mut line) {
        line
    } else {
        format_multiline(node, text, depth)
    }
}

/// `ron` escapes apostrophes, which is unnecessary in strings.
fn unescape_apostrophes(literal: &str) -> String {
    if literal.starts_with('"') { literal.replace("\\'", "'") } else { literal.to_owned() }
}

fn format_key(child: &RonChild, text: &str) -> String {
    // A key in brackets is a position, such as `(3, 4)`.
    let format_key = |key: &str| {
        if key.starts_with('(') { key.replace(", ", ",").replace(',', ", ") } else { unescape_apostrophes(key) }
    };
    child.key.clone().map_or_else(String::new, |key| format_key(&text[key]) + ": ")
}

fn is_grid_field(child: &RonChild, text: &str) -> bool {
    child.value.children.len() > 1 && child.key.clone().is_some_and(|key| GRID_FIELDS.contains(&&text[key]))
}

/// Appends the single-line form of `node` to `line`. Returns whether it fits in `available_width`.
fn append_single_line(node: &RonNode, text: &str, available_width: usize, line: &mut String) -> bool {
    line.push_str(&unescape_apostrophes(node.get_head(text)));
    for (index, child) in node.children.iter().enumerate() {
        line.push_str(if index > 0 { ", " } else { "" });
        line.push_str(&format_key(child, text));
        if is_grid_field(child, text) || !append_single_line(&child.value, text, available_width, line) {
            return false;
        }
    }
    line.push_str(node.inner_span.as_ref().map_or("", |inside| &text[inside.end..node.span.end]));
    line.len() <= available_width
}

fn format_multiline(node: &RonNode, text: &str, depth: usize) -> String {
    let closing_bracket = &text[node.span.end - 1..node.span.end];
    if let [RonChild { key: None, value }] = &node.children[..]
        && value.inner_span.is_none()
    {
        return format!("{}{}{closing_bracket}", node.get_head(text), unescape_apostrophes(value.get_head(text)));
    }
    let mut lines = format!("{}\n", node.get_head(text));
    for child in &node.children {
        let key = format_key(child, text);
        let value = match is_grid_field(child, text) {
            true => format_multiline(&child.value, text, depth + 1),
            false => format_node(&child.value, text, depth + 1, key.len()),
        };
        lines += &format!("{}{key}{value},\n", INDENT.repeat(depth + 1));
    }
    lines + &INDENT.repeat(depth) + closing_bracket
}
