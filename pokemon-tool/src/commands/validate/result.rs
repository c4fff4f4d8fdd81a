//! The result of validating one pack, from which all three report formats are printed.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use pokemon_lib::{
    analysis::{lints, lints::Report, proof::Verdict},
    content::{Content, Diagnostic, Pack, io::files},
};

pub struct ValidationResult {
    pub directory: PathBuf,
    pub report: Report,
    pack: Pack,
    /// Compiled when a save or a route first needs it.
    content: OnceCell<Arc<Content>>,
    /// The diagnostics of each save that was checked.
    save_diagnostics: Vec<Vec<Diagnostic>>,
}

impl ValidationResult {
    pub fn new(directory: &Path, pack: Pack) -> Self {
        Self {
            directory: directory.to_owned(),
            report: lints::validate(&pack),
            pack,
            content: OnceCell::new(),
            save_diagnostics: Vec::new(),
        }
    }

    /// The pack's id, or `None` if its manifest cannot be parsed.
    pub fn get_pack_id(&self) -> Option<&str> {
        self.pack.manifest.error.is_none().then_some(&self.pack.manifest.value.id)
    }

    pub fn check_save(&mut self, save: &Path) {
        self.save_diagnostics.push(lints::check_save(save, self.content()));
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| Content::compile(&self.pack))
    }

    /// Every step from a new game to the soft-lock, if there is one.
    pub fn describe_route(&self) -> Option<Vec<String>> {
        let Verdict::SoftLock(soft_lock) = &self.report.proof else { return None };
        Some(soft_lock.route.iter().map(|step| step.describe(self.content())).collect())
    }

    /// The name that would accept the soft-lock, if there is one.
    pub fn get_soft_lock_name(&self) -> Option<String> {
        let Verdict::SoftLock(soft_lock) = &self.report.proof else { return None };
        soft_lock.name(self.content())
    }

    /// Each diagnostic, with the path that opens its file from the current directory.
    pub fn iter_diagnostics(&self) -> impl Iterator<Item = (String, &Diagnostic)> {
        let pack_diagnostics =
            self.report.diagnostics.iter().map(|diagnostic| (self.directory.join(&diagnostic.file), diagnostic));
        let all_diagnostics = pack_diagnostics.chain(
            self.save_diagnostics.iter().flatten().map(|diagnostic| (PathBuf::from(&diagnostic.file), diagnostic)),
        );
        all_diagnostics.map(|(path, diagnostic)| {
            (path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into_owned(), diagnostic)
        })
    }

    /// The text of the file that the span of `diagnostic` refers to.
    pub fn read_source_text(&self, diagnostic: &Diagnostic) -> Option<String> {
        match self.pack.get_source(&diagnostic.file) {
            Some(source) => files::decode_text(source).ok().map(String::from),
            None => files::read_text(Path::new(&diagnostic.file)).ok(),
        }
    }

    /// A one-line summary of the diagnostic counts and the proof's verdict.
    pub fn format_summary(&self) -> String {
        let error_count = self.iter_diagnostics().filter(|(_, diagnostic)| diagnostic.is_error()).count();
        let format_count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut parts = vec![
            format_count(error_count, "error"),
            format_count(self.iter_diagnostics().count() - error_count, "warning"),
        ];
        parts.extend(
            (!self.save_diagnostics.is_empty()).then(|| format_count(self.save_diagnostics.len(), "save") + " checked"),
        );
        let proof_note = match self.report.proof {
            Verdict::Skipped if self.report.diagnostics.iter().any(Diagnostic::is_error) => {
                " (it needs an `End`, and a world without errors)"
            }
            Verdict::Skipped => " (the game has no `End`)",
            Verdict::Accepted(ref names) => &format!(" (no soft-lock other than {})", names.join(", ")),
            _ => "",
        };
        format!("{}: {}; proof: {}{proof_note}", self.directory.display(), parts.join(", "), self.report.proof.name())
    }
}
