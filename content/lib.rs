//! The built-in packs, embedded so that the programs run from any working directory.

use include_dir::{Dir, DirEntry, include_dir};

/// The name of the pack that opens when none is specified.
pub const DEFAULT: &str = "adventure";

/// The licence notices for the kit, its content and the game's fonts, which must be included with every copy of a game.
pub const NOTICES: &str = concat!(
    "# The engine, and its built-in art, music and text\n\n",
    include_str!("notices/LICENSE-MIT"),
    "\n# The engine's libraries\n\n",
    include_str!("notices/LIBRARIES"),
    "\n# The game's fonts\n\n",
    include_str!("notices/LICENSE-FONTS"),
);

static PACKS: [(&str, Dir); 2] = [
    ("adventure", include_dir!("$CARGO_MANIFEST_DIR/adventure")),
    ("classic", include_dir!("$CARGO_MANIFEST_DIR/classic")),
];

/// A file's path inside its pack, and its bytes.
pub type EmbeddedFile = (&'static str, &'static [u8]);

/// Returns the files of the built-in pack `name`, or `None` if there is no such pack.
pub fn pack(name: &str) -> Option<Vec<EmbeddedFile>> {
    let (_, directory) = PACKS.iter().find(|(pack_name, _)| *pack_name == name)?;
    let mut files = Vec::new();
    collect_files(directory, &mut files);
    Some(files)
}

fn collect_files(directory: &'static Dir, files: &mut Vec<EmbeddedFile>) {
    for entry in directory.entries() {
        match entry {
            DirEntry::Dir(subdirectory) => collect_files(subdirectory, files),
            DirEntry::File(file) => files.extend(file.path().to_str().map(|path| (path, file.contents()))),
        }
    }
}
