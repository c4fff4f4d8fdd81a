//! The `rename` subcommand.

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use pokemon_lib::{
    authoring::{edit_in_place, rename_id},
    content::Namespace,
};

use crate::{
    output::{self, CommandStatus},
    pack::PackOption,
};

/// Renames a document, a flag or a counter. Every reference follows, comments are kept, and old saves still load
#[derive(Args)]
#[command(after_help = "Example:\n  pokemon-tool rename species nibbun burrowbun --pack my-game")]
pub struct RenameCommand {
    #[arg(value_parser = create_namespace_parser())]
    kind: Namespace,
    old: String,
    new: String,
}

fn create_namespace_parser() -> impl TypedValueParser<Value = Namespace> {
    PossibleValuesParser::new(Namespace::ALL.iter().map(|kind| kind.noun()))
        .try_map(|noun| Namespace::ALL.iter().copied().find(|kind| kind.noun() == noun).ok_or("not a kind"))
}

impl RenameCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let Self { kind, old, new } = self;
        let file_count = edit_in_place(pack_option.get_writable_directory()?, |draft| {
            anyhow::Ok(rename_id(draft, kind, &old, &new)?)
        })?;
        output::print_line(format_args!(
            "Renamed the {} `{old}` to `{new}`, changing {file_count} files",
            kind.noun()
        ))?;
        Ok(CommandStatus::Success)
    }
}
