//! The `validate` subcommand.

mod github;
mod human;
mod job_summary;
mod json;
mod result;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};
use clap::{Args, ValueEnum};
use pokemon_lib::{analysis::lints, content::Pack, save::SaveFile};
use result::ValidationResult;

use crate::{
    output::{self, CommandStatus},
    pack::{self, PackOption},
};

/// The output directories of build tools, which may hold copies of packs.
const BUILD_DIRECTORIES: [&str; 2] = ["target", "node_modules"];

/// Finds every problem in the packs at or under each path, and proves that they can be finished
#[derive(Args)]
#[command(after_help = "Examples:
  pokemon-tool validate my-game
  pokemon-tool validate . --format github --deny-warnings --saves saves

A pack silences a warning with `allow: [\"its-code\"]` in pack.ron.")]
pub struct ValidateCommand {
    /// Packs, or folders that hold packs [default: the pack that --pack names]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Fails on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also checks that the saves at or under this folder still load
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ReportFormat {
    /// Each problem with its line of source
    #[default]
    Human,
    /// One object, for programs
    Json,
    /// Annotations and a job summary for GitHub Actions
    Github,
}

impl ValidateCommand {
    pub fn run(self, pack_option: &PackOption) -> anyhow::Result<CommandStatus> {
        let directories = self.find_pack_directories(pack_option)?;
        let saves = self.find_saves()?;
        let results =
            directories.iter().map(|directory| Ok(ValidationResult::new(directory, pack::open_pack(directory)?)));
        let mut results: Vec<ValidationResult> = results.collect::<anyhow::Result<_>>()?;
        for save in &saves {
            check_save(save, &mut results);
        }
        match self.format {
            ReportFormat::Human => results.iter().try_for_each(human::print_report)?,
            ReportFormat::Github => {
                results.iter().try_for_each(github::print_report)?;
                job_summary::append_report(&results)?;
            }
            ReportFormat::Json => output::print_json(&json::create_report(&results))?,
        }
        let mut diagnostics = results.iter().flat_map(ValidationResult::iter_diagnostics);
        Ok(CommandStatus::from_success(!diagnostics.any(|(_, diagnostic)| self.deny_warnings || diagnostic.is_error())))
    }

    fn find_pack_directories(&self, pack_option: &PackOption) -> anyhow::Result<Vec<PathBuf>> {
        if self.paths.is_empty() {
            pack_option.report_fallback();
        }
        let mut directories = Vec::from_iter(self.paths.is_empty().then(|| pack_option.get_name().to_owned()));
        for path in &self.paths {
            // A killed `new` may have left the manifest in a hidden directory.
            pack::finish_save(path)?;
            let packs = match find_packs_under(path) {
                packs if !packs.is_empty() => packs,
                _ if pack::is_built_in(path) => vec![path.clone()],
                _ if path.is_file() => bail!("{} is a file; name the folder of its pack", path.display()),
                _ => bail!("there is no pack at or under {}", path.display()),
            };
            directories.extend(packs);
        }
        let mut seen = std::collections::HashSet::new();
        directories.retain(|directory| seen.insert(fs::canonicalize(directory).unwrap_or_else(|_| directory.clone())));
        Ok(directories)
    }

    fn find_saves(&self) -> anyhow::Result<Vec<PathBuf>> {
        let Some(directory) = &self.saves else { return Ok(Vec::new()) };
        let saves = lints::find_saves(directory)?;
        ensure!(!saves.is_empty(), "there is no save (.json or .ron) at or under {}", directory.display());
        Ok(saves)
    }
}

/// The pack directories at or under `path`. Symbolic links are not followed, so the search terminates.
fn find_packs_under(path: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().is_ok_and(|file_type| file_type.is_dir())
            && !name.starts_with('.')
            && !BUILD_DIRECTORIES.contains(&&*name)
    };
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let mut directories: Vec<PathBuf> = entries.filter(is_searched).map(|entry| entry.path()).collect();
    directories.sort();
    let root_pack = Pack::is_pack_directory(path).then(|| path.to_owned());
    root_pack.into_iter().chain(directories.iter().flat_map(|directory| find_packs_under(directory))).collect()
}

/// Checks `save` against each pack that has its pack id. A save that matches none is reported with the first pack.
fn check_save(save: &Path, results: &mut [ValidationResult]) {
    let id = SaveFile::read(save).ok().map(|save| save.pack);
    let is_owner = |result: &ValidationResult| result.get_pack_id().is_some() && result.get_pack_id() == id.as_deref();
    if results.iter().any(is_owner) {
        for result in results.iter_mut().filter(|result| is_owner(result)) {
            result.check_save(save);
        }
    } else if (id.is_none() || results.iter().all(|result| result.get_pack_id().is_some()))
        && let Some(result) = results.first_mut()
    {
        result.check_save(save);
    }
}
