//! Tests of the soft-lock proof, and of the bot that plans routes on its graph.

mod acceptance;
mod bot;
mod brute_force;
mod pack_builder;
mod random_packs;
mod route_tiles;
mod scale;
mod verdicts;
