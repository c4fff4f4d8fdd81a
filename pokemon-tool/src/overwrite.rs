//! Writes the output files that a user names, without losing what is already there.

use std::{fs, io, path::Path};

use clap::Args;
use pokemon_lib::{
    authoring::bake::provenance,
    content::io::files,
    engine::Bitmap,
    save::{Format, SaveFile},
};

use crate::output;

#[derive(Args, Clone, Copy, Default)]
pub struct OverwriteOption {
    /// Replaces an existing output file without keeping a backup
    #[arg(long)]
    force: bool,
}

impl OverwriteOption {
    pub const FORCE: Self = Self { force: true };

    /// Backs up the file at `path`, unless it is empty, equals `new_contents` or is unmodified output of this tool.
    fn back_up_existing(self, path: &Path, new_contents: Option<&[u8]>) -> io::Result<()> {
        if self.force || !fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(());
        }
        if files::read_bytes(path).is_ok_and(|old| Some(&old[..]) == new_contents || provenance::is_generated(&old)) {
            return Ok(());
        }
        let backup_path = files::create_backup(path)?;
        output::print_note(format_args!("note: the existing {} is kept as {}", path.display(), backup_path.display()));
        Ok(())
    }

    pub fn write_file(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.back_up_existing(path, Some(bytes))?;
        files::write_atomically(path, bytes)
    }

    pub fn write_save(self, path: &Path, save: &SaveFile) -> anyhow::Result<()> {
        Ok(self.write_file(path, save.to_text(Format::from_path(path)?).as_bytes())?)
    }

    pub fn write_png(self, path: &Path, bitmap: &Bitmap) -> anyhow::Result<()> {
        self.write_png_strips(path, bitmap.dimensions(), [bitmap.clone()])
    }

    /// Streams an image of `width` by `height` pixels, given as full-width `strips` from top to bottom.
    pub fn write_png_strips(
        self,
        path: &Path,
        (width, height): (u32, u32),
        strips: impl IntoIterator<Item = Bitmap>,
    ) -> anyhow::Result<()> {
        let is_misnamed = !["png", ""].contains(&files::get_extension(&path.to_string_lossy()).as_str());
        anyhow::ensure!(!is_misnamed, "{}: images are written as PNG, so the name must end in .png", path.display());
        let encode = |output: &mut dyn io::Write| {
            let mut encoder = png::Encoder::new(output, width, height);
            encoder.set_color(png::ColorType::Rgba);
            // Pixel art repeats whole runs of pixels, which filtering would break up.
            encoder.set_filter(png::Filter::NoFilter);
            let mut writer = encoder.write_header()?;
            let mut stream = writer.stream_writer_with_size(1 << 16)?;
            for strip in strips {
                io::Write::write_all(&mut stream, &strip)?;
            }
            stream.finish()?;
            Ok(writer.finish()?)
        };
        self.back_up_existing(path, None)?;
        Ok(files::write_atomically_with(path, |output| provenance::stream_generated_png(output, encode))?)
    }
}
