//! The `bake` subcommand.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;
use pokemon_lib::{
    Pack,
    authoring::{
        Journal,
        bake::{EditedPng, bake_stale_images},
    },
    content::io::{files, files::is_art_source},
};

use crate::{
    output::{self, CommandStatus, escape_control_characters},
    pack::PackOption,
};

/// Makes the PNGs in `art/` from the SVG and character-grid files in `sources/`
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool --pack my-game bake")]
pub struct BakeCommand {
    /// Writes nothing, and fails if a PNG differs from its source
    #[arg(long)]
    check: bool,
    /// Also overwrites PNGs that were edited after baking, or were never baked
    #[arg(long, conflicts_with = "check")]
    force: bool,
}

impl BakeCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let directory = if self.check { pack_option.get_name() } else { pack_option.get_writable_directory()? };
        let _lock =
            (!self.check && Pack::is_pack_directory(directory)).then(|| Journal::lock_pack(directory)).transpose()?;
        let to_full_path = |path: &str| directory.join(path);
        let mut files = BTreeMap::new();
        let mut diagnostics = Vec::new();
        for (path, bytes) in pack_option.read_files(|path| is_art_source(path) || path.starts_with("art/"))? {
            match bytes {
                Ok(bytes) => drop(files.insert(path, bytes)),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        let sources = files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect();
        // A PNG can exist without being listed: it is unreadable, or the file system ignores case.
        let read_unlisted = |path: PathBuf| path.exists().then(|| files::read_bytes(&path).unwrap_or_default());
        let read_png =
            |path: &str| files.get(path).cloned().or_else(|| read_unlisted(to_full_path(path))).map(Into::into);
        let edited_png = if self.force { EditedPng::Overwrite } else { EditedPng::Keep };
        let (stale_images, bake_errors) = bake_stale_images(sources, read_png, edited_png);
        diagnostics.extend(bake_errors);
        for diagnostic in &diagnostics {
            output::print_error(diagnostic.clone().with_file(to_full_path(&diagnostic.file).to_string_lossy()));
        }
        for (path, png) in &stale_images {
            if !self.check {
                files::write_atomically(&to_full_path(path), png)?;
            }
            output::print_line(escape_control_characters(&format!(
                "{} {}",
                if self.check { "out of date:" } else { "baked" },
                to_full_path(path).display()
            )))?;
        }
        if stale_images.is_empty() && diagnostics.is_empty() {
            output::print_line("Every picture is up to date.")?;
        }
        Ok(CommandStatus::from_success(diagnostics.is_empty() && (stale_images.is_empty() || !self.check)))
    }
}
