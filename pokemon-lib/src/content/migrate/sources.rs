//! The text edits that migration steps are made of.

use std::{ops::Range, sync::Arc};

use super::Migration;
use crate::content::{
    Diagnostic, Kind, Pack,
    io::{files, pack::is_manifest},
    normalize_name,
    syntax::{RonNode, check_nesting, encode_like, find_field_token},
};

/// A file's path inside its pack, and its bytes or the reason that they could not be read.
pub(crate) type SourceFile = (String, Result<Arc<[u8]>, Diagnostic>);

/// Replaces `span` with `replacement`. An edit adds no line break if it can avoid one, so that diagnostics have the
/// line numbers of the stored file.
pub(super) struct TextEdit {
    pub span: Range<usize>,
    pub replacement: String,
}

/// The files of a pack that is being converted.
pub(super) struct Sources<'a> {
    files: &'a mut [SourceFile],
    pub migration: Migration,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a mut [SourceFile]) -> Self {
        Self { files, migration: Migration::default() }
    }

    /// The manifest's `format`, even if the manifest has syntax errors elsewhere.
    pub fn read_format(&self) -> Option<u32> {
        let (_, text, span) = self.find_format()?;
        ron::from_str(&text[span]).ok()
    }

    pub fn write_format(&mut self, format: u32) {
        if let Some((file_index, text, span)) = self.find_format() {
            self.apply_edits(file_index, text, vec![TextEdit { span, replacement: format.to_string() }]);
        }
    }

    /// The manifest's index, its text, and the span of the value of `format`.
    fn find_format(&self) -> Option<(usize, String, Range<usize>)> {
        let file_index = self.files.iter().position(|(path, _)| is_manifest(path))?;
        let text = self.read_text(file_index)?;
        let span = find_field_token(&text, "format")?;
        Some((file_index, text, span))
    }

    /// The file that holds the document of `kind` with the id `name`.
    pub fn find_file(&self, kind: Kind, name: &str) -> Option<&SourceFile> {
        let is_match =
            |(other_kind, other): (Kind, &str)| other_kind == kind && normalize_name(other) == normalize_name(name);
        self.files.iter().find(|(path, _)| Pack::identify_path(path).is_some_and(is_match))
    }

    /// Applies to each document of `kind` the edits that `list_edits` returns for its syntax tree and text.
    pub fn edit_documents(&mut self, kind: Kind, list_edits: impl Fn(&Self, &RonNode, &str) -> Vec<TextEdit>) {
        for file_index in 0..self.files.len() {
            let path = &self.files[file_index].0;
            if Pack::identify_path(path).is_none_or(|(other_kind, _)| other_kind != kind) {
                continue;
            }
            match self.read_text(file_index).and_then(|text| Some((RonNode::parse(&text)?, text))) {
                Some((root, text)) => {
                    let edits = list_edits(self, &root, &text);
                    self.apply_edits(file_index, text, edits);
                }
                None => self.migration.unconverted_paths.push(path.clone()),
            }
        }
    }

    fn read_text(&self, file_index: usize) -> Option<String> {
        let text = files::decode_text(self.files[file_index].1.as_ref().ok()?).ok()?;
        check_nesting(&text).ok()?;
        Some(text.into_owned())
    }

    fn apply_edits(&mut self, file_index: usize, mut text: String, mut edits: Vec<TextEdit>) {
        let (path, Ok(bytes)) = &mut self.files[file_index] else { return };
        if edits.is_empty() {
            return;
        }
        edits.sort_by_key(|edit| edit.span.start);
        for edit in edits.into_iter().rev() {
            text.replace_range(edit.span, &edit.replacement);
        }
        self.migration.originals.entry(path.clone()).or_insert_with(|| bytes.clone());
        *bytes = encode_like(bytes, &text);
    }
}
