//! Tests of the validator. Most introduce one error into a small valid pack.

mod codes;
mod error_recovery;
mod file_variations;
mod fixtures;
mod format_1;
mod limits;
mod mutation;
mod sample_pack;
mod saved_ids;
mod text_fit;
