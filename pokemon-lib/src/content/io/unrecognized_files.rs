//! Distinguishes unloaded files that were probably meant as content from files that can be ignored.

use super::files;
use crate::content::{
    diagnostic::{Code, Diagnostic, find_closest_name},
    id::{Kind, Tag},
    link::catalogue::{DocumentKind, DocumentValue, each_kind},
};

/// Backups, notes, and the working files of paint programs and map editors.
const IGNORED_EXTENSIONS: [&str; 24] = [
    "ase", "aseprite", "bak", "db", "import", "ini", "kra", "license", "md", "old", "orig", "psd", "rej", "svg", "swo",
    "swp", "temp", "tmj", "tmp", "tmx", "tsj", "tsx", "txt", "xcf",
];

/// Whether `path` is a hidden file, or in a hidden directory.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|component| component.starts_with('.'))
}

/// Whether `stem` is a copy's name from a file manager or sync service, such as `pip copy 2`, `pip - Copy` or
/// `pip (1)`.
pub fn is_copy(stem: &str) -> bool {
    let is_numbered = |number: &str| number.strip_suffix(')').is_some_and(|number| number.parse::<u8>().is_ok());
    let lowercase_stem = stem.to_lowercase();
    lowercase_stem.trim_end_matches(|character: char| character.is_ascii_digit()).trim_end().ends_with(" copy")
        || lowercase_stem.contains("conflicted copy")
        || lowercase_stem.rsplit_once(" (").is_some_and(|(_, number)| is_numbered(number))
        || matches!(files::get_extension(stem).as_str(), "bak" | "old" | "orig")
}

/// The warning for the unloaded file at `path`, if it appears to be meant as content.
pub fn diagnose_unloaded_file(path: &str) -> Option<Diagnostic> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let extension = files::get_extension(path);
    let directory = path.split_once('/').map_or("", |(directory, _)| directory);
    let expected_directories = list_directories_for(&extension);
    // Notepad saves `pip.ron` as `pip.ron.txt`.
    let has_extra_txt_extension = extension == "txt" && !list_directories_for(&files::get_extension(stem)).is_empty();
    let is_ignored =
        extension.is_empty() || extension.ends_with(['~', '#']) || IGNORED_EXTENSIONS.contains(&extension.as_str());
    if is_hidden(path) || is_ignored && !has_extra_txt_extension || ["sources", "saves"].contains(&directory) {
        return None;
    }
    let help = match Kind::ALL.iter().find(|kind| kind.directory() == directory) {
        Some(_) if expected_directories.contains(&directory) => {
            "it is named like a copy: rename it, or delete it".to_owned()
        }
        Some(&kind) => format!("files in {directory}/ end in .{}", get_extensions(kind).join(" or .")),
        None => match find_closest_name(directory, expected_directories.iter().copied()) {
            Some(expected_directory) => format!("did you mean the folder `{expected_directory}`?"),
            // An image in another directory may be a screenshot for a README.
            None if ["ron", "notes"].contains(&extension.as_str()) => {
                format!("move it into {}/", expected_directories.join("/, "))
            }
            None => return None,
        },
    };
    Some(Diagnostic::new(Code::StrayFile, "this file is not loaded").with_help(help).with_file(path))
}

/// The extensions that files of a kind may have.
pub fn get_extensions(kind: Kind) -> &'static [&'static str] {
    each_kind!(K => if kind == K::KIND { return <K as DocumentKind>::Value::EXTENSIONS });
    &[]
}

/// The directories whose files may have `extension`.
fn list_directories_for(extension: &str) -> Vec<&'static str> {
    Kind::ALL.iter().filter(|&&kind| get_extensions(kind).contains(&extension)).map(|kind| kind.directory()).collect()
}
