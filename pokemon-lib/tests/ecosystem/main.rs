//! Tests of interoperation with other programs: Tiled, and hosts that embed the library.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod embedding;
#[allow(dead_code, reason = "the game's own tests use the rest")]
#[path = "../game/support.rs"]
mod support;
mod tiled_collisions;
mod tiled_directory;
mod tiled_document;
mod tiled_export;
mod tiled_fixture;
mod tiled_formats;
mod tiled_play;
mod tiled_properties;
mod tiled_replace;
mod tiled_round_trip;
