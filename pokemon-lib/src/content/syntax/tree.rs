//! The syntax tree of RON text, with the byte span of each value. Only this file uses the underlying parser.

use std::{borrow::Cow, ops::Range};

use ronin_core::{SyntaxKind, SyntaxNode, SyntaxToken};
use unicode_normalization::UnicodeNormalization;

/// One segment of the path from a value to a nested value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathSegment {
    Field(&'static str),
    Index(usize),
    /// A map's key, without quotes.
    Key(String),
}

/// A value in RON text.
#[derive(Clone, Debug)]
pub struct RonNode {
    pub span: Range<usize>,
    /// The span between its brackets. `None` for a number, a string or a bare name.
    pub inner_span: Option<Range<usize>>,
    pub children: Vec<RonChild>,
}

/// An element of a list or tuple, a field, or an entry of a map.
#[derive(Clone, Debug)]
pub struct RonChild {
    pub key: Option<Range<usize>>,
    pub value: RonNode,
}

impl RonChild {
    /// From the start of the key to the end of the value.
    pub fn span(&self) -> Range<usize> {
        self.key.as_ref().unwrap_or(&self.value.span).start..self.value.span.end
    }

    /// The key as a deserializer reads it: `r#type` is `type`, and a string is unquoted, unescaped and in NFC.
    /// It is empty if the child has no key.
    pub fn read_key<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let key = self.key.clone().map_or("", |key| &text[key]);
        if key.ends_with(['"', '#']) {
            ron::from_str::<String>(key).map_or(key.into(), |key| key.nfc().collect())
        } else if key.starts_with('\'') {
            ron::from_str::<char>(&String::from_iter(key.nfc())).map_or(key.into(), |key| key.to_string().into())
        } else {
            key.trim_start_matches("r#").into()
        }
    }
}

impl RonNode {
    /// Parses the root value of `text`. `None` if the text is malformed.
    pub fn parse(text: &str) -> Option<Self> {
        let document = ronin_core::parse(&mask_raw_identifiers(text));
        let value = document.root().children().find(|node| node.kind() != SyntaxKind::ExtensionAttr)?;
        if document.diagnostics().is_empty() { Self::new(&value) } else { None }
    }

    fn new(node: &SyntaxNode) -> Option<Self> {
        let tokens: Vec<_> = iter_direct_tokens(node).collect();
        let opening_bracket = tokens.iter().find(|token| matches!(token.text(), "(" | "[" | "{"));
        let first = get_token_span(tokens.first()?);
        let last = get_token_span(tokens.last()?);
        let children = node.children().map(|child| {
            let mut values = child.children();
            let key = match child.kind() {
                SyntaxKind::StructField => get_token_span(&iter_direct_tokens(&child).next()?),
                SyntaxKind::MapEntry => Self::new(&values.next()?)?.span,
                _ => return Some(RonChild { key: None, value: Self::new(&child)? }),
            };
            Some(RonChild { key: Some(key), value: Self::new(&values.next()?)? })
        });
        let inner_span = opening_bracket.map(|opening_bracket| get_token_span(opening_bracket).end..last.start);
        Some(Self { span: first.start..last.end, inner_span, children: children.collect::<Option<_>>()? })
    }

    /// The name and opening bracket, such as `Say(`, or the whole text of a scalar value.
    pub fn get_head<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.start..self.inner_span.as_ref().map_or(self.span.end, |inside| inside.start)]
    }

    /// The value at `path` or, if the text omits it, its nearest ancestor.
    pub fn find_by_path(&self, text: &str, path: &[PathSegment]) -> &Self {
        if let ("Some(", [RonChild { key: None, value }]) = (self.get_head(text), &self.children[..]) {
            return value.find_by_path(text, path);
        }
        let child = match path.first() {
            None => None,
            Some(PathSegment::Index(index)) => self.children.get(*index),
            Some(PathSegment::Field(name)) => self.find_child(text, name),
            Some(PathSegment::Key(name)) => self.find_child(text, name),
        };
        child.map_or(self, |child| child.value.find_by_path(text, &path[1..]))
    }

    /// The field or map entry whose key is `name`.
    pub fn find_child(&self, text: &str, name: &str) -> Option<&RonChild> {
        self.children.iter().find(|child| child.key.is_some() && child.read_key(text) == name)
    }
}

/// Replaces the `#` of each raw identifier with `_`, because the parser reads `r#` as the start of a raw string.
/// Byte offsets do not change.
fn mask_raw_identifiers(text: &str) -> Cow<'_, str> {
    if !text.contains("r#") {
        return text.into();
    }
    let mut masked = text.to_owned();
    for token in ronin_core::parse(text).root().descendant_tokens().filter(|token| token.text() == "r#") {
        masked.replace_range(get_token_span(&token), "r_");
    }
    masked.into()
}

/// The span of the first token of a top-level field's value. The rest of `text` may be malformed.
pub fn find_field_token(text: &str, field: &str) -> Option<Range<usize>> {
    let tokens = list_tokens(text);
    let mut depth = 0;
    for window in tokens.windows(3) {
        match text[get_token_span(&window[0])].trim_start_matches("r#") {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            name if depth == 1 && name == field && window[1].text() == ":" => return Some(get_token_span(&window[2])),
            _ => {}
        }
    }
    None
}

/// The spans of the comments in `text`, in order.
pub fn find_comments(text: &str) -> Vec<Range<usize>> {
    let root = ronin_core::parse(text).root();
    let is_comment = |token: &SyntaxToken| matches!(token.kind(), SyntaxKind::LineComment | SyntaxKind::BlockComment);
    root.descendant_tokens().filter(is_comment).map(|token| get_token_span(&token)).collect()
}

/// The span between each pair of values that are on different lines with no comma between them.
pub fn find_missing_commas(text: &str) -> Vec<Range<usize>> {
    let tokens = list_tokens(text);
    let is_one_of = |token: &SyntaxToken, punctuation: [&str; 5]| punctuation.contains(&token.text());
    let pairs = tokens.windows(2).filter(|pair| {
        !is_one_of(&pair[0], ["(", "[", "{", ",", ":"]) && !is_one_of(&pair[1], [")", "]", "}", ",", ":"])
    });
    pairs
        .map(|pair| get_token_span(&pair[0]).end..get_token_span(&pair[1]).start)
        .filter(|gap| text[gap.clone()].contains('\n'))
        .collect()
}

/// All tokens except whitespace and comments.
fn list_tokens(text: &str) -> Vec<SyntaxToken> {
    let root = ronin_core::parse(&mask_raw_identifiers(text)).root();
    root.descendant_tokens().filter(|token| !token.is_trivia()).collect()
}

fn iter_direct_tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> {
    node.children_with_tokens().filter_map(|element| element.as_token().cloned()).filter(|token| !token.is_trivia())
}

fn get_token_span(token: &SyntaxToken) -> Range<usize> {
    token.text_range().start()..token.text_range().end()
}
