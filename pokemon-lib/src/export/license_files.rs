//! Recognizes the licence, readme and credits files that are exported with a game.

use crate::content::{Kind, io::files};

const LICENSE_NAMES: [&str; 6] = ["copying", "licence", "licences", "license", "licenses", "unlicense"];
const OTHER_NAMES: [&str; 10] = [
    "attribution",
    "attributions",
    "authors",
    "changelog",
    "copyright",
    "credits",
    "notice",
    "notices",
    "ofl",
    "readme",
];
const TEXT_EXTENSIONS: [&str; 6] = ["htm", "html", "md", "pdf", "rtf", "txt"];
/// Words that may follow a licence name, as in `LICENSE-CC-BY-4.0` and `LICENSE-FONTS`.
const LICENSE_QUALIFIERS: [&str; 36] = [
    "agpl",
    "apache",
    "art",
    "assets",
    "audio",
    "bsd",
    "by",
    "cc",
    "clause",
    "code",
    "content",
    "font",
    "fonts",
    "gpl",
    "graphics",
    "isc",
    "later",
    "lesser",
    "lgpl",
    "mit",
    "mpl",
    "music",
    "nc",
    "nd",
    "ofl",
    "oga",
    "only",
    "or",
    "sa",
    "sound",
    "sounds",
    "sprites",
    "tiles",
    "unlicense",
    "v",
    "zlib",
];

/// Whether `path`, inside a pack, is exported: a file with a conventional name at the pack's root or in a content
/// directory, or a licence text in `LICENSES/`.
pub fn is_license_file(path: &str) -> bool {
    let lowercase_path = path.to_lowercase();
    if lowercase_path.split('/').any(|name| name.starts_with('.')) {
        return false;
    }
    let (directory, file_name) = lowercase_path.rsplit_once('/').unwrap_or(("", &lowercase_path));
    let extension = files::get_extension(file_name);
    let has_text_extension = TEXT_EXTENSIONS.contains(&extension.as_str());
    let stem = if has_text_extension { &file_name[..file_name.len() - extension.len() - 1] } else { file_name };
    match directory {
        "licenses" | "licences" => has_text_extension || is_conventional_name(stem) || has_only_qualifiers(stem),
        "" => is_conventional_name(stem),
        // `theme.ogg.license` is the REUSE convention for the licence of one file.
        _ => is_in_content_directory(path) && (is_conventional_name(stem) || extension == "license"),
    }
}

/// Whether `path` is in a directory that holds documents or art sources.
pub fn is_in_content_directory(path: &str) -> bool {
    let top_directory = path.split_once('/').map(|(top, _)| top);
    files::is_art_source(path) || Kind::ALL.iter().any(|kind| Some(kind.directory()) == top_directory)
}

fn is_conventional_name(stem: &str) -> bool {
    let stem = stem.replace('_', "-");
    let stem = stem.strip_prefix("third-party-").unwrap_or(&stem);
    if LICENSE_NAMES.contains(&stem) || OTHER_NAMES.contains(&stem) {
        return true;
    }
    if let Some((name, language)) = stem.split_once('.')
        && OTHER_NAMES.contains(&name)
    {
        return is_language_tag(language);
    }
    let qualifiers = stem.split_once(['-', '.']).filter(|(name, _)| LICENSE_NAMES.contains(name)).map(|(_, rest)| rest);
    let qualifiers = qualifiers.or_else(|| stem.strip_suffix("-license")).or_else(|| stem.strip_suffix("-licence"));
    qualifiers.is_some_and(has_only_qualifiers)
}

/// Version numbers are ignored.
fn has_only_qualifiers(text: &str) -> bool {
    let mut words = text.split(|character: char| character.is_ascii_digit() || "-.".contains(character));
    text.contains(char::is_alphabetic) && words.all(|word| word.is_empty() || LICENSE_QUALIFIERS.contains(&word))
}

/// Such as `fr` or `pt-br`.
fn is_language_tag(text: &str) -> bool {
    text.split('-').all(|part| part.len() == 2 && part.chars().all(|character| character.is_ascii_lowercase()))
}
