//! The central panel: a page for each kind of document, and several for the whole pack.

mod assets;
mod balance;
mod balance_lab;
mod heat_map;
mod level_curve;
mod router;
mod saves;
mod source_editor;
mod species;
mod species_table;
mod type_chart;

pub use router::PageRouter;
