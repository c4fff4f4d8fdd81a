//! Collects a pack's files, and generates filler text.

use pokemon_lib::engine::{RandomSource, SeededRandom};

/// The directories that are copied unchanged from the classic pack.
const COPIED_DIRECTORIES: [&str; 9] = [
    "terrains/",
    "props/",
    "music/",
    "sounds/",
    "art/terrains/",
    "art/props/",
    "art/people/",
    "art/backdrops/",
    "art/ui/",
];
const WORDS: &str = "the a old river keeper lantern road north quiet storm market friend says waits beyond under every \
    morning creature grass tower never always bright stone harbour winter remembers finds carries small distant";

pub struct PackWriter {
    pub files: Vec<(String, Vec<u8>)>,
    pub scale: usize,
    random: SeededRandom,
    samples: Vec<pokemon_content::EmbeddedFile>,
}

impl PackWriter {
    pub fn new(scale: usize, seed: u64) -> Self {
        let is_copied = |path: &str| {
            COPIED_DIRECTORIES.iter().any(|directory| path.starts_with(directory)) && !path.contains("cries/")
        };
        let classic = pokemon_content::pack("classic").into_iter().flatten().filter(|(path, _)| is_copied(path));
        Self {
            files: classic.map(|(path, bytes)| (path.into(), bytes.into())).collect(),
            scale,
            random: SeededRandom::new(seed),
            samples: pokemon_content::pack("adventure").unwrap_or_default(),
        }
    }

    /// Writes `<name>.ron`.
    pub fn add_document(&mut self, name: &str, text: String) {
        self.files.push((format!("{name}.ron"), text.into_bytes()));
    }

    /// Writes `<directory><id><suffix>`, as a copy of a random file of the adventure pack with that directory and
    /// suffix.
    pub fn add_sample_asset(&mut self, directory: &str, id: &str, suffix: &str) {
        let candidates: Vec<_> =
            self.samples.iter().filter(|(path, _)| path.starts_with(directory) && path.ends_with(suffix)).collect();
        let bytes = self.random.pick_element("sample", &candidates).map(|(_, bytes)| bytes.to_vec());
        self.files.push((format!("{directory}{id}{suffix}"), bytes.unwrap_or_default()));
    }

    pub fn copy_file(&mut self, from: &str, to: &str) {
        let original = self.files.iter().find(|(path, _)| path == from);
        self.files.extend(original.map(|(_, bytes)| (to.into(), bytes.clone())));
    }

    /// Returns a random number in `range`.
    pub fn roll_in_range(&mut self, range: std::ops::Range<usize>) -> usize {
        range.start + self.random.roll("anything", range.len() as u32) as usize
    }

    pub fn generate_sentence(&mut self) -> String {
        let words: Vec<&str> = WORDS.split_whitespace().collect();
        let chosen: Vec<&str> =
            (0..self.roll_in_range(6..12)).map(|_| words[self.roll_in_range(0..words.len())]).collect();
        format!("So {}.", chosen.join(" "))
    }
}
