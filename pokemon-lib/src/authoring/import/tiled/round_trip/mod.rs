//! Preserves the edits made in Tiled and in the pack between an export and its imports.

pub(super) mod baseline;
pub(super) mod checksums;
pub(super) mod matching;
pub(super) mod object_merge;
