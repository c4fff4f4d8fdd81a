//! Updates the output directory of `cargo web` without losing a designer's changes to it.

use std::{collections::BTreeMap, fs, io, path::Path};

use anyhow::ensure;
use pokemon_lib::content::io::files;
use xxhash_rust::xxh3::xxh3_64;

pub const BUNDLE: &str = "pack.bin";
pub const MODULE: &str = "game.wasm";
/// Lists the checksum and path of each file of the previous build.
const CHECKSUMS: &str = "checksums.txt";

pub fn require_empty_or_site(directory: &Path) -> anyhow::Result<()> {
    let has_files = !list_files(directory)?.is_empty();
    ensure!(
        !has_files || [BUNDLE, CHECKSUMS].iter().any(|name| directory.join(name).exists()),
        "{} holds something other than an earlier build; choose another --out",
        directory.display()
    );
    Ok(())
}

/// Writes `site_files`, and removes unmodified files that only the previous build had. Unless `force` is set, a file
/// that was modified since that build is backed up before it is replaced. Returns notes for the designer.
pub fn write_site(directory: &Path, site_files: &BTreeMap<&str, &[u8]>, force: bool) -> io::Result<Vec<String>> {
    let format_entry = |path: &str, bytes: &[u8]| format!("{:016x} {path}", xxh3_64(bytes));
    let previous_checksums = fs::read_to_string(directory.join(CHECKSUMS)).unwrap_or_default();
    let mut notes = Vec::new();
    for name in list_files(directory)?.iter().filter(|name| ![BUNDLE, MODULE, CHECKSUMS].contains(&name.as_str())) {
        let path = directory.join(name);
        let bytes = files::read_bytes(&path).unwrap_or_default();
        let entry = format_entry(name, &bytes);
        let is_unmodified = previous_checksums.lines().any(|line| line == entry);
        match site_files.get(name.as_str()) {
            Some(&new_bytes) if force || is_unmodified || new_bytes == bytes => {}
            Some(_) => {
                let backup_path = files::create_backup(&path)?;
                notes.push(format!("the existing {} is kept as {}", path.display(), backup_path.display()));
            }
            None if is_unmodified => fs::remove_file(path)?,
            None => notes.push(format!("{} is not part of this build, but is still in the site", path.display())),
        }
    }
    let checksums: String = site_files.iter().map(|(path, bytes)| format_entry(path, bytes) + "\n").collect();
    files::write_atomically(&directory.join(CHECKSUMS), checksums.as_bytes())?;
    for (path, bytes) in site_files {
        files::write_atomically(&directory.join(path), bytes)?;
    }
    Ok(notes)
}

/// The paths of the files under `directory`, except hidden ones.
fn list_files(directory: &Path) -> io::Result<Vec<String>> {
    let mut paths = Vec::new();
    if directory.exists() {
        files::read_directory(directory, |path| {
            paths.push(path.to_owned());
            false
        })?;
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebuild_replaces_its_own_files_and_backs_up_modified_ones() {
        let temporary = tempfile::tempdir().unwrap();
        let site = temporary.path();
        let first = [("index.html", &b"1"[..]), ("game.js", b"1"), ("README.md", b"1")].into();
        assert!(write_site(site, &first, false).unwrap().is_empty());
        fs::write(site.join("index.html"), "edited").unwrap();
        fs::write(site.join("banner.png"), "added").unwrap();

        let second = [("index.html", &b"2"[..]), ("game.js", b"2")].into();
        assert_eq!(write_site(site, &second, false).unwrap().len(), 2);
        let expected = ["banner.png", CHECKSUMS, "game.js", "index.html", "index.html.kept-1"];
        assert_eq!(list_files(site).unwrap(), expected);
        assert_eq!(fs::read(site.join("index.html.kept-1")).unwrap(), b"edited");

        fs::write(site.join("index.html"), "edited again").unwrap();
        write_site(site, &second, true).unwrap();
        assert_eq!(list_files(site).unwrap(), expected);
        assert_eq!(fs::read(site.join("index.html")).unwrap(), b"2");
    }
}
