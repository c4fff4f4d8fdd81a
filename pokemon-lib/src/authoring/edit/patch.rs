//! Writes an edited value back into its source text, changing only what differs.
//!
//! The old and the new value are each serialized and compared. Each difference is then applied to the source, whose
//! layout, spelling and comments are otherwise preserved.

use std::{collections::HashMap, ops::Range, sync::Arc};

use similar::{Algorithm, DiffTag};

use crate::content::{
    Document, DocumentValue,
    io::files,
    syntax::{RonChild, RonNode, encode_like, find_comments, format_node},
};

const INDENT: &str = "    ";

/// The bytes of the file of `document`, with its edits applied.
pub fn render_document<T: DocumentValue>(document: &Document<T>) -> Arc<[u8]> {
    let Some(new) = document.is_edited().then(|| document.value.to_ron()).flatten() else {
        return document.source.clone();
    };
    let normalize = |text: &str| T::parse(&document.path, &text.as_bytes().into()).ok()?.to_ron();
    let source = files::decode_text(&document.source).unwrap_or_default();
    let Some(old) = normalize(&source) else { return new.as_bytes().into() };
    // Parsing normalizes Unicode, but text typed in the editor is not normalized.
    let new = if new.is_ascii() { new } else { normalize(&new).unwrap_or(new) };
    if old == new {
        return document.source.clone();
    }
    // The output must parse as the new value. If the patched text does not, the source's comments are placed above
    // newly serialized text.
    let patched = patch_source(&source, &old, &new).filter(|patched| normalize(patched).as_ref() == Some(&new));
    let text = patched.unwrap_or_else(|| {
        find_comments(&source).into_iter().map(|span| format!("{}\n", &source[span])).collect::<String>() + &new
    });
    encode_like(&document.source, &text)
}

fn patch_source(source: &str, old: &str, new: &str) -> Option<String> {
    let [source_node, before, after] = [RonNode::parse(source)?, RonNode::parse(old)?, RonNode::parse(new)?];
    let value = SourcePatcher { source, old, new, comments: find_comments(source) }.patch_value(
        &source_node,
        Some(&before),
        &after,
    );
    Some(format!("{}{value}{}", &source[..source_node.span.start], &source[source_node.span.end..]))
}

struct SourcePatcher<'a> {
    source: &'a str,
    old: &'a str,
    new: &'a str,
    comments: Vec<Range<usize>>,
}

/// The edit to one child of a list, struct or map. Each `usize` is an index into the source node's children.
#[derive(Clone)]
enum ChildEdit<'n> {
    Keep(usize),
    /// Holds the old and the new value. The old value is `None` if it is a default, which only the source spells out.
    Change(usize, Option<&'n RonNode>, &'n RonNode),
    Remove(usize),
    Insert(&'n RonChild),
}

/// The text around one child, from the end of the previous child's line to the end of its own.
struct ChildPadding {
    leading: Range<usize>,
    comma: Option<usize>,
    end: usize,
}

impl SourcePatcher<'_> {
    fn patch_value(&self, source_node: &RonNode, before: Option<&RonNode>, after: &RonNode) -> String {
        if let ("Some(", [RonChild { key: None, value }]) =
            (source_node.get_head(self.source), &source_node.children[..])
        {
            let (opening, closing) = (source_node.span.start..value.span.start, value.span.end..source_node.span.end);
            return format!(
                "{}{}{}",
                &self.source[opening],
                self.patch_value(value, before, after),
                &self.source[closing]
            );
        }
        let edits = before
            .filter(|before| before.get_head(self.old) == after.get_head(self.new))
            .and_then(|before| self.diff_children(source_node, before, after));
        match (edits, &source_node.inner_span) {
            (Some(edits), Some(inner_span)) if !source_node.children.is_empty() => {
                self.rebuild_container(source_node, inner_span.clone(), edits)
            }
            _ => {
                let indent = self.get_indent_at(source_node.span.start);
                let kept_comments: String = self
                    .iter_comments_in(source_node.span.clone())
                    .map(|comment| format!("{comment}\n{indent}"))
                    .collect();
                kept_comments + &self.format_new_value(after, indent, 0)
            }
        }
    }

    /// Aligns the children of the three versions of a value. `None` if they cannot be aligned.
    fn diff_children<'n>(
        &self,
        source_node: &RonNode,
        before: &'n RonNode,
        after: &'n RonNode,
    ) -> Option<Vec<ChildEdit<'n>>> {
        let is_keyed =
            [source_node, before, after].iter().flat_map(|node| &node.children).any(|child| child.key.is_some());
        if is_keyed {
            return Some(self.diff_children_by_key(source_node, before, after));
        }
        let canonicalize_children = |node: &RonNode, text: &str| {
            node.children.iter().map(|child| to_canonical_text(&child.value, text)).collect::<Vec<_>>()
        };
        let differences = similar::capture_diff_slices(
            Algorithm::Myers,
            &canonicalize_children(before, self.old),
            &canonicalize_children(after, self.new),
        );
        let mut edits = Vec::new();
        for (tag, old, new) in differences.iter().map(|difference| difference.as_tag_tuple()) {
            let paired_count = old.len().min(new.len());
            edits.extend(old.clone().zip(new.clone()).map(|(old, new)| match tag {
                DiffTag::Equal => ChildEdit::Keep(old),
                _ => ChildEdit::Change(old, Some(&before.children[old].value), &after.children[new].value),
            }));
            edits.extend(
                old.skip(paired_count)
                    .map(ChildEdit::Remove)
                    .chain(new.skip(paired_count).map(|new| ChildEdit::Insert(&after.children[new]))),
            );
        }
        (source_node.children.len() == before.children.len()).then_some(edits)
    }

    fn diff_children_by_key<'n>(
        &self,
        source_node: &RonNode,
        before: &'n RonNode,
        after: &'n RonNode,
    ) -> Vec<ChildEdit<'n>> {
        let [old_values, new_values] = [(before, self.old), (after, self.new)].map(|(node, text)| {
            node.children.iter().map(|child| (child.read_key(text), &child.value)).collect::<HashMap<_, _>>()
        });
        let keys = source_node.children.iter().map(|child| child.read_key(self.source));
        let source_indices: HashMap<_, usize> = keys.clone().zip(0..).collect();
        let is_same =
            |old: &RonNode, new: &RonNode| to_canonical_text(old, self.old) == to_canonical_text(new, self.new);
        // A new field is inserted after the field that precedes it in the serialized new value.
        let mut inserts = vec![Vec::new(); source_node.children.len() + 1];
        let mut insert_index = 0;
        for child in &after.children {
            let new_key = child.read_key(self.new);
            if let Some(index) = source_indices.get(&new_key) {
                insert_index = index + 1;
            } else if !old_values.get(&new_key).is_some_and(|old| is_same(old, &child.value)) {
                inserts[insert_index].push(ChildEdit::Insert(child));
            }
        }
        let edits = keys.enumerate().map(|(index, key)| match (old_values.get(&key), new_values.get(&key)) {
            (Some(old), Some(new)) if is_same(old, new) => ChildEdit::Keep(index),
            (old, Some(new)) => ChildEdit::Change(index, old.copied(), new),
            (Some(_), None) => ChildEdit::Remove(index),
            (None, None) => ChildEdit::Keep(index),
        });
        let groups = inserts.into_iter().zip(edits.map(Some).chain([None]));
        groups.flat_map(|(inserts, edit)| inserts.into_iter().chain(edit)).collect()
    }

    fn rebuild_container(&self, source_node: &RonNode, inner_span: Range<usize>, edits: Vec<ChildEdit>) -> String {
        let children = &source_node.children;
        let source = self.source;
        let start = self.find_line_end(inner_span.start..children[0].span().start);
        let mut paddings: Vec<ChildPadding> = Vec::new();
        for (index, child) in children.iter().enumerate() {
            let gap = child.span().end..children.get(index + 1).map_or(inner_span.end, |next| next.span().start);
            let comma = self.find_outside_comments(gap.clone(), ',');
            let leading = paddings.last().map_or(start, |previous| previous.end)..child.span().start;
            paddings.push(ChildPadding {
                leading,
                comma,
                end: self.find_line_end(comma.map_or(gap.start, |comma| comma + 1)..gap.end),
            });
        }
        let last = &paddings[children.len() - 1];
        let first_leading = &source[paddings[0].leading.clone()];
        let indent = self.get_indent_at(children[children.len() - 1].span().start);
        let is_multiline = paddings.iter().any(|padding| source[padding.leading.clone()].contains('\n'));
        let separator = if is_multiline { format!("\n{indent}") } else { " ".into() };

        let mut text = source[source_node.span.start..start].to_owned();
        let mut remaining_count = edits.iter().filter(|edit| !matches!(edit, ChildEdit::Remove(_))).count();
        let mut is_first = true;
        for edit in edits {
            let (index, body) = match edit {
                ChildEdit::Remove(index) => {
                    let kept_comments = self.iter_comments_in(paddings[index].leading.start..paddings[index].end);
                    text.extend(kept_comments.map(|comment| {
                        format!(
                            "{separator}{comment}{}",
                            if is_multiline { String::new() } else { format!("\n{indent}") }
                        )
                    }));
                    continue;
                }
                ChildEdit::Keep(index) => (Some(index), source[children[index].span()].to_owned()),
                ChildEdit::Change(index, old, new) => {
                    let child = &children[index];
                    (
                        Some(index),
                        source[child.span().start..child.value.span.start].to_owned()
                            + &self.patch_value(&child.value, old, new),
                    )
                }
                ChildEdit::Insert(child) => {
                    let key = &self.new[child.span().start..child.value.span.start];
                    (None, key.to_owned() + &self.format_new_value(&child.value, indent, key.len()))
                }
            };
            remaining_count -= 1;
            let source_child = index.map(|index| (&paddings[index], children[index].span().end));
            text += match source_child
                .map(|(source_child, _)| &source[source_child.leading.clone()])
                .filter(|lead| is_multiline && lead.contains('\n') || !lead.trim().is_empty())
            {
                Some(lead) => lead,
                None if is_first && first_leading.trim().is_empty() => first_leading,
                None if index > Some(0) => {
                    source_child.map_or(" ", |(source_child, _)| &source[source_child.leading.clone()])
                }
                None if is_multiline && source_child.is_some() => " ",
                None => &separator,
            };
            let (before_comma, after_comma) = source_child.map_or(("", ""), |(source_child, end)| {
                source_child.comma.map_or(("", &source[end..source_child.end]), |comma| {
                    (&source[end..comma], &source[comma + 1..source_child.end])
                })
            });
            text.extend([
                body.as_str(),
                before_comma,
                if remaining_count > 0 || last.comma.is_some() { "," } else { "" },
                after_comma,
            ]);
            is_first = false;
        }
        text + &source[last.end..source_node.span.end]
    }

    /// Formats `node` for a line that starts with `indent` and already has `used_width` more columns.
    fn format_new_value(&self, node: &RonNode, indent: &str, used_width: usize) -> String {
        format_node(node, self.new, 1, used_width + indent.len())
            .replace(&format!("\n{INDENT}"), &format!("\n{indent}"))
    }

    fn get_indent_at(&self, position: usize) -> &str {
        let line = &self.source[self.source[..position].rfind('\n').map_or(0, |end| end + 1)..position];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The offset of the first line break in `gap` that is outside a comment, or `gap.start` if there is none.
    fn find_line_end(&self, gap: Range<usize>) -> usize {
        self.find_outside_comments(gap.clone(), '\n').unwrap_or(gap.start)
    }

    fn find_outside_comments(&self, gap: Range<usize>, symbol: char) -> Option<usize> {
        let is_commented = |offset: &usize| {
            self.comments
                .get(self.comments.partition_point(|comment| comment.end <= *offset))
                .is_some_and(|comment| comment.contains(offset))
        };
        self.source[gap.clone()]
            .match_indices(symbol)
            .map(|(offset, _)| gap.start + offset)
            .find(|offset| !is_commented(offset))
    }

    fn iter_comments_in(&self, span: Range<usize>) -> impl Iterator<Item = &str> {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        self.comments[first..]
            .iter()
            .take_while(move |comment| comment.end <= span.end)
            .map(|comment| &self.source[comment.clone()])
    }
}

/// The text of `node` without whitespace or comments, for comparison.
fn to_canonical_text(node: &RonNode, text: &str) -> String {
    let children = node
        .children
        .iter()
        .map(|child| format!("{}:{},", child.read_key(text), to_canonical_text(&child.value, text)));
    children.fold(node.get_head(text).to_owned(), |canonical_text, child| canonical_text + &child) + ")"
}
