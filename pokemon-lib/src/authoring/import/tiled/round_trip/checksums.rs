//! Determines whether an export would overwrite a designer's work.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use crate::{
    authoring::import::{image_decoder::decode_image, tiled::tiles::tile_sheet::has_same_pixels},
    content::{Pack, io::files, syntax, tag},
};

/// The hashes of the files that exports have written, by file name. They are stored in the image directory.
pub struct ExportChecksums {
    path: PathBuf,
    hashes: BTreeMap<String, u64>,
}

/// The name of the directory, beside `map_file`, that holds its images.
pub fn get_image_directory(map_file: &Path) -> String {
    format!("{}-art", map_file.file_stem().unwrap_or_default().to_string_lossy())
}

impl ExportChecksums {
    /// Without a readable list, no file is known to be an export.
    pub fn read(map_file: &Path) -> Self {
        let path = map_file.with_file_name(get_image_directory(map_file)).join("checksums.ron");
        let hashes = files::read_text(&path).and_then(|text| syntax::from_ron(&text)).unwrap_or_default();
        Self { path, hashes }
    }

    /// Whether the file at `path`, whose bytes have `hash`, is as an export wrote it.
    pub fn is_unedited(&self, path: &Path, hash: u64) -> bool {
        self.hashes.get(&get_file_name(path)) == Some(&hash)
    }

    /// Fails with `AlreadyExists` if writing `documents` would destroy anything that is not in `pack`.
    pub fn check_overwrites(&self, pack: &Pack, documents: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
        let mut conflicts = Vec::new();
        for (path, new_bytes) in documents.iter().filter(|(path, _)| path.is_file()) {
            let bytes = files::read_bytes(path).map_err(io::Error::other)?;
            if bytes == *new_bytes || self.is_unedited(path, xxh3_64(&bytes)) || is_imported(pack, &bytes) {
                continue;
            }
            conflicts.push(match self.hashes.contains_key(&get_file_name(path)) {
                true => format!("{} has edits that are not in the pack", path.display()),
                false => format!("{} exists, and no export wrote it", path.display()),
            });
        }
        if conflicts.is_empty() {
            Ok(())
        } else {
            Err(io::Error::new(io::ErrorKind::AlreadyExists, conflicts.join("; ")))
        }
    }

    /// Adds the hashes of `documents`, and writes the list.
    pub fn record_documents(mut self, documents: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
        self.hashes.extend(documents.iter().map(|(path, bytes)| (get_file_name(path), xxh3_64(bytes))));
        files::write_atomically(&self.path, syntax::to_ron(&self.hashes).as_bytes())
    }
}

/// Whether `bytes` are a map that was imported with nothing left out, or an image that `pack` has.
fn is_imported(pack: &Pack, bytes: &[u8]) -> bool {
    let hash = Some(xxh3_64(bytes));
    let mut states = pack.documents::<tag::Map>().values().filter_map(|map| map.value.tiled.as_deref());
    let mut images = pack.documents::<tag::Image>().values();
    states.any(|state| state.file_hash == hash)
        || decode_image(bytes).is_ok_and(|bitmap| images.any(|image| has_same_pixels(&image.value, &bitmap)))
}

fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
