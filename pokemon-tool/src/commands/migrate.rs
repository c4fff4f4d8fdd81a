//! The `migrate` subcommand.

use anyhow::bail;
use clap::Args;
use pokemon_lib::{authoring::edit_in_place, content::model::FORMAT};

use crate::{
    output::{self, CommandStatus, escape_control_characters},
    pack::PackOption,
};

/// Rewrites a pack in the current format, keeping its comments
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool --pack my-game migrate")]
pub struct MigrateCommand {
    /// Writes nothing, and fails if the pack is in an older format
    #[arg(long)]
    check: bool,
}

impl MigrateCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let directory = if self.check { pack_option.get_name() } else { pack_option.get_writable_directory()? };
        let pack = pack_option.open()?;
        if let Some(error) = pack.manifest.error.as_deref() {
            bail!(error.clone().with_file(directory.join(&error.file).to_string_lossy()));
        }
        let Some(migration) = &pack.migration else {
            let format = pack.manifest.value.format;
            if format != FORMAT {
                bail!("{} is in format {format}, but this version reads 1 to {FORMAT}", directory.display());
            }
            output::print_line(format_args!("The pack is already in format {FORMAT}."))?;
            return Ok(CommandStatus::Success);
        };
        if !self.check {
            // Every save includes the migration.
            edit_in_place(directory, |_| anyhow::Ok(()))?;
        }
        let status = if self.check { "out of date:" } else { "converted" };
        for path in migration.originals.keys() {
            output::print_line(escape_control_characters(&format!("{status} {}", directory.join(path).display())))?;
        }
        let verb = if self.check { "is" } else { "was" };
        let stored_format = migration.stored_format;
        output::print_line(format_args!("The pack {verb} in format {stored_format}; the current format is {FORMAT}."))?;
        Ok(CommandStatus::from_success(!self.check))
    }
}
