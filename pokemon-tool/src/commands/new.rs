//! The `new` subcommand.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use pokemon_lib::authoring::storage::template;

use crate::output::{self, CommandStatus};

/// Starts a pack, with an id of its own
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool new my-game --from classic")]
pub struct NewCommand {
    /// A folder that is new or empty
    dir: PathBuf,
    /// The built-in pack to copy. `blank` is the adventure's creatures, art and sound, with one map and no story
    #[arg(long, default_value = "blank", value_parser = ["blank", "adventure", "classic"])]
    from: String,
}

impl NewCommand {
    pub fn run(self) -> anyhow::Result<CommandStatus> {
        let get_built_in_pack =
            |name: &str| pokemon_content::pack(name).with_context(|| format!("there is no built-in pack `{name}`"));
        let id = match self.from.as_str() {
            "blank" => template::create_pack(
                &self.dir,
                &template::create_blank_draft(&get_built_in_pack(pokemon_content::DEFAULT)?).list_files(),
            )?,
            name => template::create_pack(&self.dir, &get_built_in_pack(name)?)?,
        };
        output::print_line(format_args!("Made the pack `{id}` in {}", self.dir.display()))?;
        Ok(CommandStatus::Success)
    }
}
