//! Runs the tool as a CI job or a reader of the manual would.

mod manual;
mod overwrite;
mod reporting;
mod sound;
mod validate;
mod workspace;
mod writes;
