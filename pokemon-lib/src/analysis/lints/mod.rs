//! Pack validation: file and reference checks, design lints and the soft-lock proof, in one run.

mod checks;
mod context;
mod document_path;
mod saves;

use checks::{
    balance, cycles, image_sizes, map_scope, media, passability, portability, reachability, saved_ids, shadowing, text,
    usage, verdict,
};
use std::{collections::BTreeMap, sync::Arc};

pub use saves::{check_save, find_saves};

use super::proof::{Proof, Reach, Verdict, prove};
use crate::content::{Content, Diagnostic, Kind, Pack, check::PackCheck, diagnostic};
use context::LintContext;
use document_path::DiagnosticSink;

/// The result of [`validate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The number of documents of each kind.
    pub counts: BTreeMap<Kind, usize>,
    /// The proof's verdict. It is also `Skipped` while the files that define the world have errors. Its ids are those
    /// of a fresh [`Content::compile`].
    pub proof: Verdict,
    /// Sorted by file and line. Warnings in the manifest's `allow` list are omitted.
    pub diagnostics: Vec<Diagnostic>,
}

/// A [`Report`], with the intermediate results that produced it.
#[doc(hidden)]
pub struct PackAnalysis {
    pub report: Report,
    /// The compiled content on which the proof ran.
    pub content: Arc<Content>,
    /// `None` while the files that define the world have errors.
    pub reachability: Option<Reach>,
}

/// Runs every check and the proof. It is too slow to call on a UI thread.
pub fn validate(pack: &Pack) -> Report {
    analyze_pack(pack).report
}

/// Like [`validate`], but also returns the data needed to display the proof's results.
#[doc(hidden)]
pub fn analyze_pack(pack: &Pack) -> PackAnalysis {
    let ((mut diagnostics, content, proof), media_diagnostics) =
        rayon::join(|| check_documents(pack), || media::check(pack));
    diagnostics.extend(media_diagnostics);
    diagnostics.retain(|diagnostic| !pack.manifest.value.allows(diagnostic.code));
    diagnostic::sort_diagnostics(&mut diagnostics);
    let (proof, reachability) = proof.map_or((Verdict::Skipped, None), |proof| (proof.verdict, Some(proof.reach)));
    let counts = Kind::ALL.iter().map(|&kind| (kind, pack.count_documents(kind))).collect();
    PackAnalysis { report: Report { counts, proof, diagnostics }, content, reachability }
}

fn check_documents(pack: &Pack) -> (Vec<Diagnostic>, Arc<Content>, Option<Proof>) {
    let (PackCheck { mut diagnostics, is_world_valid, .. }, content) =
        rayon::join(|| PackCheck::new(pack), || Content::compile(pack));
    let run_lints = || {
        let context = LintContext::new(pack, &content, &diagnostics);
        let mut sink = DiagnosticSink::default();
        for check in [
            image_sizes::check,
            balance::check,
            cycles::check,
            passability::check,
            saved_ids::check,
            shadowing::check,
            portability::check,
            map_scope::check,
            usage::check,
            text::check,
        ] {
            check(&context, &mut sink);
        }
        (context, sink)
    };
    let (proof, (context, mut sink)) = rayon::join(|| is_world_valid.then(|| prove(&content)), run_lints);
    if let Some(proof) = &proof {
        reachability::check(&context, &proof.reach, &mut sink);
        verdict::check(&content, &proof.verdict, &mut sink);
    }
    diagnostics.extend(sink.locate(pack));
    drop(context);
    (diagnostics, content, proof)
}
