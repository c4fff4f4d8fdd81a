//! Scans brackets and commas to enforce limits before a parser can run out of stack or memory.

use crate::content::diagnostic::{Code, Diagnostic};

/// Text that is nested more deeply is rejected.
pub const MAX_NESTING_DEPTH: usize = 64;
/// A value of five bytes in a file can take hundreds in memory.
const MAX_VALUES: usize = 1_000_000;
/// The limit on commands, conditions and map objects, each of which takes a thousand bytes to check and prove.
const MAX_NAMED_VALUES: usize = 100_000;

/// Rejects RON or JSON with more than [`MAX_NESTING_DEPTH`] brackets open at once, outside strings and comments.
pub fn check_nesting(text: &str) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for (offset, token) in scan_tokens(text) {
        match token {
            Token::Open if depth == MAX_NESTING_DEPTH => {
                let message = format!("nested past the limit of {MAX_NESTING_DEPTH} levels");
                return Err(Diagnostic::new(Code::Limit, message).with_span(text, offset..offset + 1));
            }
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Comma | Token::Name => {}
        }
    }
    Ok(())
}

/// Rejects text with too many values. Each value except the outermost follows a comma or an opening bracket.
pub(super) fn check_value_count(text: &str) -> Result<(), Diagnostic> {
    let mut value_count = 0;
    let mut name_count = 0;
    for (_, token) in scan_tokens(text).take_while(|_| text.len() > MAX_NAMED_VALUES) {
        value_count += usize::from(matches!(token, Token::Open | Token::Comma));
        name_count += usize::from(token == Token::Name);
        let limit = match (value_count > MAX_VALUES, name_count > MAX_NAMED_VALUES) {
            (true, _) => format!("{MAX_VALUES} values"),
            (_, true) => format!("{MAX_NAMED_VALUES} commands, conditions and things"),
            _ => continue,
        };
        return Err(Diagnostic::new(Code::Limit, format!("the file is past the limit of {limit}")));
    }
    Ok(())
}

/// Describes the first mismatched bracket, or else the last one that is never closed.
pub(super) fn describe_unmatched_bracket(text: &str) -> Option<String> {
    let describe_bracket = |offset: usize| {
        format!("the `{}` on line {}", &text[offset..=offset], text[..offset].matches('\n').count() + 1)
    };
    let mut open_offsets = Vec::new();
    for (offset, token) in scan_tokens(text) {
        match token {
            Token::Open => open_offsets.push(offset),
            Token::Close => {
                let Some(opener) = open_offsets.pop() else {
                    return Some(format!("{} closes nothing", describe_bracket(offset)));
                };
                if !matches!(&[opener, offset].map(|offset| text.as_bytes()[offset]), b"()" | b"[]" | b"{}") {
                    return Some(format!("{} is closed by {}", describe_bracket(opener), describe_bracket(offset)));
                }
            }
            Token::Comma | Token::Name => {}
        }
    }
    open_offsets.pop().map(|opener| format!("{} is never closed", describe_bracket(opener)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Open,
    Close,
    Comma,
    /// A capitalized identifier, such as `Heal`.
    Name,
}

/// The brackets, commas and capitalized identifiers outside strings and comments, each with its byte offset.
fn scan_tokens(text: &str) -> impl Iterator<Item = (usize, Token)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        while next < bytes.len() {
            let offset = next;
            let (length, token) = match &bytes[offset..] {
                [b'(' | b'[' | b'{', ..] => (1, Some(Token::Open)),
                [b')' | b']' | b'}', ..] => (1, Some(Token::Close)),
                [b',', ..] => (1, Some(Token::Comma)),
                word @ [b'A'..=b'Z', ..] => {
                    (word.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count(), Some(Token::Name))
                }
                // `ron` reads `'''` as an apostrophe.
                [b'\'', b'\'', b'\'', ..] => (3, None),
                [quote @ (b'"' | b'\''), rest @ ..] => (1 + measure_quoted(rest, *quote), None),
                [b'r', b'"' | b'#', ..] => (1 + measure_raw_string(&text[offset + 1..]), None),
                [b'/', b'/', ..] => (text[offset..].find('\n').unwrap_or(text.len()), None),
                [b'/', b'*', rest @ ..] => (2 + measure_block_comment(rest), None),
                _ => (1, None),
            };
            next += length;
            if let Some(token) = token {
                return Some((offset, token));
            }
        }
        None
    })
}

/// The length in bytes up to and including the closing `quote`.
fn measure_quoted(bytes: &[u8], quote: u8) -> usize {
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset).filter(|&&byte| byte != quote) {
        offset += if byte == b'\\' { 2 } else { 1 };
    }
    offset + 1
}

/// The length in bytes of what follows the `r` of `r#"..."#`. For `r#name`, that is only the `#`.
fn measure_raw_string(text: &str) -> usize {
    let hash_count = text.bytes().take_while(|&byte| byte == b'#').count();
    let Some(body) = text[hash_count..].strip_prefix('"') else { return hash_count };
    body.find(&format!("\"{}", &text[..hash_count])).map_or(text.len(), |length| length + 2 * (hash_count + 1))
}

/// The length in bytes up to and including the end of a block comment, which may contain nested ones.
fn measure_block_comment(bytes: &[u8]) -> usize {
    let mut offset = 0;
    let mut depth = 1_usize;
    while depth > 0 && offset < bytes.len() {
        (depth, offset) = match &bytes[offset..] {
            [b'/', b'*', ..] => (depth + 1, offset + 2),
            [b'*', b'/', ..] => (depth - 1, offset + 2),
            _ => (depth, offset + 1),
        };
    }
    offset
}
