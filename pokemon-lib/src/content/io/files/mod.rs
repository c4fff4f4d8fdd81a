//! File reads with size limits, and atomic file writes.

mod atomic;

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

pub use atomic::{is_temporary_name, sync_directory};
use walkdir::WalkDir;

use crate::content::diagnostic::{Code, Diagnostic};

const MAX_TEXT_BYTES: u64 = 64 << 20;
/// The limit for images and recordings.
const MAX_MEDIA_BYTES: u64 = 256 << 20;

/// Reads a file. One that exceeds the size limit is rejected before it is loaded.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let is_media = matches!(get_extension(&path.to_string_lossy()).as_str(), "png" | "ogg" | "wav" | "flac" | "mp3");
    let max_length = if is_media { MAX_MEDIA_BYTES } else { MAX_TEXT_BYTES };
    let read = || {
        let file = File::open(path).map_err(diagnose_io_error)?;
        let length = file.metadata().map_err(diagnose_io_error)?.len();
        if length > max_length {
            Err(diagnose_size_limit(max_length))
        } else {
            read_with_limit(file, length, max_length)
        }
    };
    read().map_err(|diagnostic| diagnostic.with_file(path.to_string_lossy()))
}

/// Reads a text file and decodes it with [`decode_text`].
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    decode_text(&read_bytes(path)?)
        .map(Cow::into_owned)
        .map_err(|diagnostic| diagnostic.with_file(path.to_string_lossy()))
}

/// Reads text from a stream, within the limit for text files.
pub fn read_stream(stream: impl Read) -> Result<String, Diagnostic> {
    decode_text(&read_with_limit(stream, 0, MAX_TEXT_BYTES)?).map(Cow::into_owned)
}

fn read_with_limit(stream: impl Read, expected_length: u64, max_length: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::with_capacity(expected_length as usize + 1);
    stream.take(max_length + 1).read_to_end(&mut bytes).map_err(diagnose_io_error)?;
    if bytes.len() as u64 > max_length { Err(diagnose_size_limit(max_length)) } else { Ok(bytes) }
}

fn diagnose_io_error(error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::Unreadable, error)
}

fn diagnose_size_limit(max_length: u64) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("the file is past the limit of {} MiB", max_length >> 20))
}

/// Decodes UTF-8 `bytes`, removing a byte order mark and converting line endings to `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let (before, after) = bytes.split_at(error.valid_up_to());
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let message = format!("line {line} has the byte {:#04x}, which is not UTF-8", after[0]);
        Diagnostic { line, ..Diagnostic::new(Code::Unreadable, message).with_help("save the file as UTF-8") }
    })?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() })
}

/// Whether `path`, relative to a pack, is a source file that art is baked from.
pub fn is_art_source(path: &str) -> bool {
    path.starts_with("sources/")
}

/// A path's extension, in lower case.
pub fn get_extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Replaces the file at `path` atomically, creating its directory if necessary. The error names the file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |output| output.write_all(bytes))
}

/// As [`write_atomically`], for contents that `write_contents` streams.
pub fn write_atomically_with(
    path: &Path,
    write_contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = || {
        // Writing to the target of a symbolic link preserves the link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if fs::metadata(&target).is_ok_and(|existing| !existing.is_file()) {
            // A pipe or a device cannot be replaced, only written to.
            return write_contents(&mut File::create(&target)?);
        }
        atomic::replace_file(&target, write_contents)
    };
    write().map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
}

/// As [`create_backup`], if the file exists.
pub fn copy_to_backup(path: &Path) -> io::Result<()> {
    if path.exists() {
        create_backup(path)?;
    }
    Ok(())
}

/// Copies a file to the first free name of the form `slot1.json.kept-1`, which it returns.
pub fn create_backup(path: &Path) -> io::Result<PathBuf> {
    let mut candidates = (1..).map(|number| path.with_added_extension(format!("kept-{number}")));
    let backup_path = candidates.find(|candidate| !candidate.exists()).unwrap_or_default();
    write_atomically_with(&backup_path, |output| io::copy(&mut File::open(path)?, output).map(drop))?;
    Ok(backup_path)
}

/// `path` relative to `root`, with forward slashes.
pub(crate) fn to_relative_path(root: &Path, path: &Path) -> String {
    let components = path.strip_prefix(root).unwrap_or(path).iter().map(|component| component.to_string_lossy());
    components.collect::<Vec<_>>().join("/")
}

/// A file's path relative to its pack, and its bytes or the read error.
pub type LoadedFile = (String, Result<Vec<u8>, Diagnostic>);

/// Reads each file under `root` whose relative path passes `should_read`. Hidden files and directories are skipped.
pub fn read_directory(root: &Path, mut should_read: impl FnMut(&str) -> bool) -> io::Result<Vec<LoadedFile>> {
    let root = fs::canonicalize(root)?;
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_outside_root = |link: &Path| fs::canonicalize(link).is_ok_and(|target| !target.starts_with(&root));
    let diagnose_outside_link = || Diagnostic::new(Code::Limit, "this link leads outside the pack's folder");
    let mut entries = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    let mut loaded_files = Vec::new();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = to_relative_path(&root, error.path().unwrap_or(&root));
                if !path.rsplit('/').next().is_some_and(|name| name.starts_with('.')) {
                    let diagnostic = match (error.path().is_some_and(is_outside_root), error.into_io_error()) {
                        (true, _) => diagnose_outside_link(),
                        (false, Some(error)) => diagnose_io_error(error),
                        (false, None) => Diagnostic::new(Code::Unreadable, "this symbolic link is part of a cycle"),
                    };
                    loaded_files.push((path.clone(), Err(diagnostic.with_file(path))));
                }
                continue;
            }
        };
        let path = to_relative_path(&root, entry.path());
        let is_directory = entry.file_type().is_dir();
        if entry.path_is_symlink() && is_outside_root(entry.path()) {
            if is_directory {
                entries.skip_current_dir();
            }
            if is_directory || should_read(&path) {
                loaded_files.push((path.clone(), Err(diagnose_outside_link().with_file(path))));
            }
        } else if entry.file_type().is_file() && should_read(&path) {
            loaded_files.push((path, Ok(entry.into_path())));
        }
    }
    Ok(map_in_parallel(loaded_files, |(path, file)| {
        let bytes = file.and_then(|file| read_bytes(&file).map_err(|diagnostic| diagnostic.with_file(&path)));
        (path, bytes)
    }))
}

/// Maps `list` on all cores, preserving its order.
#[cfg(feature = "analysis")]
pub(crate) fn map_in_parallel<T: Send, U: Send>(list: Vec<T>, transform: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    use rayon::prelude::*;
    list.into_par_iter().map(transform).collect()
}

/// Without the `analysis` feature, the library starts no threads.
#[cfg(not(feature = "analysis"))]
pub(crate) fn map_in_parallel<T, U>(list: Vec<T>, transform: impl Fn(T) -> U) -> Vec<U> {
    list.into_iter().map(transform).collect()
}
