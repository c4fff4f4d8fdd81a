//! Tests of the game, from its engine up to whole play-throughs.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod actors;
mod arcade;
mod battle_properties;
mod battle_rules;
mod battle_screen;
mod classic;
mod confirmations;
mod docs;
mod engine;
mod feedback;
mod field;
mod growth;
mod live_edits;
mod passability;
mod pointer;
mod recordings;
mod saves;
mod screenshots;
mod scripts;
mod sound;
mod support;
mod timeline;
mod transfers;
