//! Error recovery: finds the errors after a file's first by inserting missing commas, blanking invalid fields and
//! elements, and parsing again.

use std::ops::Range;

use crate::content::{
    diagnostic::{Code, Diagnostic},
    link::catalogue::DocumentValue,
    syntax::{RonNode, find_missing_commas},
};

/// Each attempt parses the whole file, so the attempt count and the text length are both bounded.
const MAX_ATTEMPTS: usize = 32;
const MAX_TEXT_LENGTH: usize = 256 << 10;

/// The result of parsing a broken file with error recovery.
pub struct PartialParse<T> {
    /// The errors after the first.
    pub errors: Vec<Diagnostic>,
    /// The value without its invalid parts, and the text that it was parsed from.
    pub repaired: Option<(T, String)>,
}

pub fn parse_with_recovery<T: DocumentValue>(text: &str, first_error: &Diagnostic) -> PartialParse<T> {
    let is_bounded = text.len() <= MAX_TEXT_LENGTH && first_error.code != Code::Limit;
    let Some(first_error_start) = first_error.span.as_ref().filter(|_| is_bounded).map(|span| span.start) else {
        return PartialParse { errors: Vec::new(), repaired: None };
    };
    let (mut repaired_text, commas) = insert_missing_commas(text);
    let unreported_gaps =
        commas.iter().filter(|gap| !(gap.start..=gap.end).contains(&first_error_start)).take(MAX_ATTEMPTS);
    let mut errors: Vec<_> = unreported_gaps
        .map(|gap| Diagnostic::new(Code::Syntax, "expected comma").with_span(text, gap.end..gap.end))
        .collect();
    let mut gaps = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let error = match T::parse("", &repaired_text.as_bytes().into()) {
            Ok(value) => return PartialParse { errors, repaired: Some((value, repaired_text)) },
            Err(error) => error,
        };
        let Some((tree, span)) = RonNode::parse(&repaired_text).zip(error.span.clone()) else { break };
        let gap = find_removable_span(&tree, &repaired_text, span.start);
        // A blanked field is then reported as missing, which is not an error in the original file.
        let enclosing_span = gap.clone().unwrap_or(tree.span);
        let is_caused_by_removal =
            error.code == Code::MissingField && gaps.iter().any(|earlier| enclosing_span.contains(earlier));
        if span.start != first_error_start && !is_caused_by_removal {
            errors.push(error.with_span(text, span));
        }
        let Some(gap) = gap else { break };
        gaps.push(gap.start);
        repaired_text.replace_range(gap.clone(), &" ".repeat(gap.len()));
    }
    PartialParse { errors, repaired: None }
}

/// Returns `text` with its missing commas inserted, and their gaps, if that makes it valid RON. A comma replaces a
/// whitespace byte, so byte offsets do not change.
fn insert_missing_commas(text: &str) -> (String, Vec<Range<usize>>) {
    let mut repaired_text = text.to_owned();
    let gaps = find_missing_commas(text);
    for gap in gaps.iter().filter(|gap| text.as_bytes()[gap.start].is_ascii_whitespace()) {
        repaired_text.replace_range(gap.start..=gap.start, ",");
    }
    if RonNode::parse(&repaired_text).is_some() { (repaired_text, gaps) } else { (text.to_owned(), Vec::new()) }
}

/// The span of the innermost field, map entry or list element at `offset`, with its comma. A tuple element is not
/// removable.
fn find_removable_span(node: &RonNode, text: &str, offset: usize) -> Option<Range<usize>> {
    let index = node.children.iter().position(|child| child.span().contains(&offset))?;
    let child = &node.children[index];
    let next = node.children.get(index + 1);
    let end = next.map_or(node.inner_span.as_ref()?.end, |next| next.span().start);
    let child_span = (child.key.is_some() || node.get_head(text) == "[").then_some(child.span().start..end);
    find_removable_span(&child.value, text, offset).or(child_span)
}
