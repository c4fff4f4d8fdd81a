//! Exports a pack for players. The desktop download and the web site both start from an [`Export`].

mod build_paths;
mod desktop;
mod license_files;

use std::{io, sync::Arc};

pub use build_paths::remove_build_paths;

use crate::{
    analysis::lints,
    authoring::{Project, storage::auxiliary_files::AuxiliaryFiles},
    content::{Diagnostic, Pack},
};

/// The name of the exported file that holds the licence notices of the app.
pub const ENGINE_LICENSES: &str = "ENGINE-LICENCES.txt";
const MAX_LISTED_ERRORS: usize = 5;

/// The files of a pack that passed validation.
pub struct Export {
    title: String,
    /// The files that the game reads, by path inside the pack. The manifest has `play_only` set.
    pub pack_files: Vec<(Arc<str>, Arc<[u8]>)>,
    /// The designer's licence, readme and credits files, by path inside the pack.
    pub license_files: Vec<(String, Vec<u8>)>,
}

impl Export {
    /// Runs the full validation on `project`, including its unsaved edits, and fails if it reports an error.
    pub fn prepare(project: &Project) -> io::Result<Self> {
        let mut draft = project.render_draft();
        require_no_errors(&draft.pack)?;
        let mut license_files = AuxiliaryFiles::default();
        if let Some(directory) = project.directory() {
            license_files = AuxiliaryFiles::read(directory, license_files::is_license_file);
        }
        if let Some(cause) = license_files.errors.first() {
            return Err(io::Error::other(format!("cannot copy {cause}")));
        }
        if let Some(manifest) = draft.pack.manifest.value_mut() {
            manifest.play_only = true;
        }
        let mut pack_files = draft.list_files();
        pack_files.retain(|(path, _)| Pack::is_document_path(path));
        Ok(Self { title: draft.pack.manifest.value.title.clone(), pack_files, license_files: license_files.files })
    }

    /// Tells the designer which of their other files are included.
    pub fn describe_license_files(&self) -> String {
        if self.license_files.is_empty() {
            return "The pack has no licence, readme or credits file to include.".into();
        }
        let lines: String = self.license_files.iter().map(|(path, _)| format!("\n    {path}")).collect();
        format!("Included licence, readme and credits files:{lines}")
    }
}

fn require_no_errors(pack: &Pack) -> io::Result<()> {
    let mut errors = lints::validate(pack).diagnostics;
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() {
        return Ok(());
    }
    let mut message = format!("the pack has {} error(s), so nothing was written", errors.len());
    for error in errors.iter().take(MAX_LISTED_ERRORS) {
        message += &format!("\n{error}");
    }
    Err(io::Error::other(message))
}
