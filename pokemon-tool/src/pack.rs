//! The `--pack` option, and opening the pack that it names.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{anyhow, bail};
use clap::Args;
use pokemon_lib::{
    authoring::{PackLocation, finish_interrupted_save},
    content::{
        Content, Diagnostic, DocumentKind, Id, OpenError, Pack, check_references, diagnostic::describe_unknown_id,
        io::files,
    },
};

use crate::output;

#[derive(Args)]
pub struct PackOption {
    /// A pack's folder, or `adventure` or `classic` [default: this folder if it is a pack, or else `adventure`]
    #[arg(long, global = true, value_name = "PACK")]
    pack: Option<PathBuf>,
}

impl PackOption {
    /// The path of the selected directory, or the name of the selected built-in pack.
    pub fn get_name(&self) -> &Path {
        let default = if Pack::is_pack_directory(Path::new(".")) { "." } else { pokemon_content::DEFAULT };
        self.pack.as_deref().unwrap_or(Path::new(default))
    }

    /// Prints a note if the built-in pack is used by default. A command in the wrong directory would otherwise succeed
    /// silently.
    pub fn report_fallback(&self) {
        if self.pack.is_none() && is_built_in(self.get_name()) {
            output::print_note(format_args!(
                "note: the current directory is not a pack, so the built-in game `{}` is used; `--pack PACK` names your own",
                self.get_name().display()
            ));
        }
    }

    /// The pack's directory, for a command that modifies it. Fails for a built-in pack.
    pub fn get_writable_directory(&self) -> anyhow::Result<&Path> {
        if is_built_in(self.get_name()) {
            bail!(
                "`{}` is built in and cannot be changed; copy it with `pokemon-tool new`, and pass --pack",
                self.get_name().display()
            );
        }
        finish_save(self.get_name())?;
        Ok(self.get_name())
    }

    /// Opens the pack, even if its documents have errors.
    pub fn open(&self) -> anyhow::Result<Pack> {
        self.report_fallback();
        open_pack(self.get_name())
    }

    /// Reads the pack's files whose paths pass `should_read`.
    pub fn read_files(&self, should_read: impl Fn(&str) -> bool) -> anyhow::Result<Vec<files::LoadedFile>> {
        self.report_fallback();
        match locate_pack(self.get_name()) {
            PackLocation::BuiltIn(embedded_files) => {
                let embedded_files = embedded_files.into_iter().filter(|(path, _)| should_read(path));
                Ok(embedded_files.map(|(path, bytes)| (path.into(), Ok(bytes.into()))).collect())
            }
            PackLocation::Directory(directory) => {
                finish_save(directory)?;
                anyhow::ensure!(Pack::is_pack_directory(directory), OpenError::NotAPack(directory.into()));
                Ok(files::read_directory(directory, should_read)
                    .map_err(|error| OpenError::Directory(directory.into(), error))?)
            }
        }
    }

    /// Compiles the pack. A pack with errors is rejected, because the command's results would be wrong.
    pub fn load_content(&self) -> anyhow::Result<Arc<Content>> {
        let pack = self.open()?;
        let errors: Vec<Diagnostic> = check_references(&pack).into_iter().filter(Diagnostic::is_error).collect();
        for error in errors.iter().take(10) {
            output::print_error(error.clone().with_file(self.get_name().join(&error.file).to_string_lossy()));
        }
        if !errors.is_empty() {
            bail!("the pack has {} error(s); `pokemon-tool validate` shows them in full", errors.len());
        }
        Ok(Content::compile(&pack))
    }
}

fn locate_pack(name: &Path) -> PackLocation<'_> {
    PackLocation::from_name(name, pokemon_content::pack)
}

pub fn is_built_in(name: &Path) -> bool {
    matches!(locate_pack(name), PackLocation::BuiltIn(_))
}

pub fn open_pack(name: &Path) -> anyhow::Result<Pack> {
    match locate_pack(name) {
        PackLocation::BuiltIn(files) => Ok(Pack::from_files(files)),
        PackLocation::Directory(directory) => {
            finish_save(directory)?;
            Ok(Pack::open(directory)?)
        }
    }
}

pub fn finish_save(directory: &Path) -> anyhow::Result<()> {
    if finish_interrupted_save(directory)? {
        output::print_note(format_args!("note: finished an interrupted save of {}", directory.display()));
    }
    Ok(())
}

/// The id of the document of kind `K` called `name`. The error suggests a similar name.
pub fn resolve_id<K: DocumentKind>(content: &Content, name: &str) -> anyhow::Result<Id<K>> {
    content.find_id(name).ok_or_else(|| {
        let known_references: Vec<_> = content.ids::<K>().iter().map(|&id| content.get_reference(id)).collect();
        anyhow!(describe_unknown_id(K::KIND.noun(), name, known_references.iter().map(|reference| &**reference.name())))
    })
}
