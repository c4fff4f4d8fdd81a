//! Files in a pack's directory that are not part of the pack, such as a README, licences and an artist's originals.

use std::{fs, path::Path};

use walkdir::{DirEntry, WalkDir};

use crate::{content::io::files, save::stores::lock::LOCK_FILE_NAME};

/// Version control data, file manager metadata and this library's working files, which are never copied.
const EXCLUDED_NAMES: [&str; 9] =
    [".git", ".hg", ".jj", ".svn", ".DS_Store", "Thumbs.db", LOCK_FILE_NAME, ".unfinished-save", ".unfinished-pack"];
const TEMPORARY_EXTENSIONS: [&str; 4] = ["swo", "swp", "temp", "tmp"];

/// The auxiliary files that were read from a pack's directory.
#[derive(Default)]
pub struct AuxiliaryFiles {
    /// Each file's relative path and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// For each file that could not be read, its path and the cause.
    pub errors: Vec<String>,
}

impl AuxiliaryFiles {
    /// Reads the files under `directory` whose relative paths pass `should_read`. A missing directory has none.
    pub fn read(directory: &Path, should_read: impl Fn(&str) -> bool) -> Self {
        let mut auxiliary_files = Self::default();
        let Ok(root) = fs::canonicalize(directory) else { return auxiliary_files };
        let read_file = |path: &Path| match fs::canonicalize(path).map_err(|error| error.to_string())? {
            target if !target.starts_with(&root) => Err("this link leads outside the pack's folder".into()),
            target if !target.is_file() => Err("it is not a regular file".into()),
            target => fs::read(target).map_err(|error| error.to_string()),
        };
        for entry in
            WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter().filter_entry(|it| !is_excluded(it))
        {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => error.path().unwrap_or(&root).into(),
            };
            let relative_path = files::to_relative_path(&root, &path);
            match should_read(&relative_path).then(|| read_file(&path)) {
                Some(Ok(bytes)) => auxiliary_files.files.push((relative_path, bytes)),
                Some(Err(cause)) => auxiliary_files.errors.push(format!("{relative_path}: {cause}")),
                None => {}
            }
        }
        auxiliary_files
    }
}

fn is_excluded(entry: &DirEntry) -> bool {
    let file_name = entry.file_name().to_string_lossy();
    EXCLUDED_NAMES.contains(&&*file_name)
        || TEMPORARY_EXTENSIONS.contains(&&*files::get_extension(&file_name))
        || file_name.ends_with(['~', '#'])
        || file_name.starts_with(".#")
        || files::is_temporary_name(&file_name)
}
