//! The `map import`, `map export` and `map render` subcommands.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};
use clap::{Args, Subcommand};
use pokemon_lib::{
    authoring::{
        Draft, edit_in_place,
        import::{
            tiled,
            tiled::{ExistingMapPolicy, ImportReport},
        },
    },
    content::{Content, Kind, MapId, Ref, model::MarkerRef, tag},
    engine::Point,
    rules::{
        Progress,
        field::{MapTile, WorldView},
    },
    screens::field::map_view::{MapImage, RenderDetail},
};

use crate::{
    output::{self, CommandStatus},
    overwrite::OverwriteOption,
    pack::{self, PackOption},
};

/// In pixels: the largest map, with tiles of 64 pixels.
const MAX_IMAGE_SIDE: u32 = 1 << 16;
/// `map render` holds one strip in memory, at 4 bytes per pixel.
const MAX_STRIP_PIXELS: i32 = 8 << 20;

/// Draws maps, and moves them from and to Tiled
#[derive(Subcommand)]
pub enum MapCommand {
    Import(MapImportCommand),
    /// Writes a map for Tiled, with its art in a folder beside it
    #[command(after_help = "Example:\n  pokemon-tool --pack classic map export town town.tmx")]
    Export {
        id: String,
        /// Ends in .tmx, .tmj or .json
        file: PathBuf,
        /// Overwrites files that no export wrote, and edits that have not been imported
        #[arg(long)]
        force: bool,
    },
    /// Draws a whole map
    #[command(after_help = "Example:\n  pokemon-tool --pack classic map render town town.png")]
    Render {
        id: String,
        #[arg(value_name = "OUT.png")]
        output: PathBuf,
        /// Leaves out props and people, and keeps the tilesets' own scale
        #[arg(long)]
        tiles_only: bool,
        #[command(flatten)]
        overwrite: OverwriteOption,
    },
    /// Prints the steps that can be taken on foot from each cell, as JSON
    ///
    /// Each cell is a hexadecimal digit: the sum of 1 for down, 2 for left, 4 for right and 8 for up. Props, people
    /// and other map objects are ignored.
    #[command(after_help = "Example:\n  pokemon-tool --pack classic map passability town")]
    Passability {
        id: String,
    },
}

/// Copies a Tiled map and its art into the pack
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool --pack my-game map import cave.tmx --id cave --start")]
pub struct MapImportCommand {
    /// A map in Tiled's XML or JSON syntax
    file: PathBuf,
    /// The map's id in the pack [default: from the file's name]
    #[arg(long)]
    id: Option<String>,
    /// Updates a map that exists, and keeps its scripts, encounters and other settings
    #[arg(long)]
    replace: bool,
    /// Makes a new game begin on this map
    #[arg(long)]
    start: bool,
}

impl MapCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        match self {
            Self::Import(import) => import.run(pack_option.get_writable_directory()?)?,
            Self::Export { id, file, force } => {
                let export = if force { tiled::force_export_map } else { tiled::export_map };
                let paths = export(&pack_option.open()?, &id, &file).map_err(|error| match error.kind() {
                    ErrorKind::AlreadyExists if !force => {
                        anyhow!("{error}; nothing was written. Choose another file, or pass --force to overwrite")
                    }
                    _ => error.into(),
                })?;
                for path in paths {
                    output::print_line(format_args!("Wrote {}", path.display()))?;
                }
            }
            Self::Render { id, output, tiles_only, overwrite } => {
                let content = pack_option.load_content()?;
                let detail = if tiles_only { RenderDetail::TilesOnly } else { RenderDetail::Everything };
                let image = MapImage::new(&content, pack::resolve_id(&content, &id)?, detail);
                let size = (image.size.x as u32, image.size.y as u32);
                anyhow::ensure!(
                    size.0.max(size.1) <= MAX_IMAGE_SIDE,
                    "{} x {} pixels is past the limit of {MAX_IMAGE_SIDE} per side; omit --tiles-only",
                    size.0,
                    size.1
                );
                overwrite.write_png_strips(&output, size, image.render_strips(MAX_STRIP_PIXELS))?;
            }
            Self::Passability { id } => print_passability(&*pack_option.load_content()?, &id)?,
        }
        Ok(CommandStatus::Success)
    }
}

fn print_passability(content: &Content, id: &str) -> anyhow::Result<()> {
    let map: MapId = pack::resolve_id(content, id)?;
    // The bag is empty, so terrain that needs an item blocks.
    let progress = Progress::default();
    let ground = WorldView::new(content, &progress);
    let size = content[map].size;
    let format_cell =
        |x, y| format!("{:x}", ground.get_step_directions(MapTile { map, position: Point::new(x, y) }).bits());
    let rows: Vec<String> = (0..size.y).map(|y| (0..size.x).map(|x| format_cell(x, y)).collect()).collect();
    Ok(output::print_json(&serde_json::json!({ "rows": rows }))?)
}

impl MapImportCommand {
    fn run(self, directory: &Path) -> anyhow::Result<()> {
        let id = self.id.clone().unwrap_or_else(|| tiled::suggest_map_id(&self.file));
        let mut report = ImportReport::default();
        edit_in_place(directory, |draft| self.import_into(draft, &id).map(|outcome| report = outcome))?;
        format!("Imported `{id}`: {report}")
            .lines()
            .try_for_each(|line| output::print_line(output::escape_control_characters(line)))?;
        Ok(())
    }

    fn import_into(&self, draft: &mut Draft, id: &str) -> anyhow::Result<ImportReport> {
        if !self.replace && draft.pack.contains(Kind::Map, id) {
            bail!("the pack already has a map `{id}`; pass --replace to give it new tiles, or choose another --id");
        }
        let existing = if self.replace { ExistingMapPolicy::Replace } else { ExistingMapPolicy::Reject };
        let tiled::ImportedMap { mut pack, report } = tiled::import_map(&draft.pack, &self.file, id, existing)?;
        if self.start {
            let has_marker = pack.get::<tag::Map>(id).is_some_and(|map| map.markers.contains_key(tiled::START_MARKER));
            anyhow::ensure!(has_marker, "--start needs a marker named `{}` on the map", tiled::START_MARKER);
            let manifest = pack.manifest.value_mut().context("pack.ron is broken, so the start cannot be moved")?;
            manifest.start.place = MarkerRef(Ref::new(id), tiled::START_MARKER.into());
        }
        draft.pack = pack;
        Ok(report)
    }
}
