//! Generates the files of a large pack. Its art and audio are copied from the built-in packs.

mod battle_data;
mod map_builder;
mod pack_writer;
mod story;

use pack_writer::PackWriter;

/// Returns each file's path inside the pack, and its bytes.
pub fn generate_files(scale: usize, seed: u64) -> Vec<(String, Vec<u8>)> {
    let mut pack = PackWriter::new(scale, seed);
    battle_data::write_battle_data(&mut pack);
    story::write_story(&mut pack);
    pack.files
}
