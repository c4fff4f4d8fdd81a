//! End-to-end tests of the editor, which find widgets by their accessibility labels.

#![cfg(test)]

mod audio_import;
mod balance_lab;
mod driver;
mod import_export;
mod keyboard;
mod maps;
mod pages;
mod quit;
mod recovery;
mod rewind;
