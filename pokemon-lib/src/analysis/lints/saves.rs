//! Checks that players' saves still load against a pack.

use std::{
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    content::{
        Code, Content, Diagnostic, Document, Kind, Name, Namespace,
        check::{PathDiagnostic, locate_diagnostics},
        io::files,
        link::visitor::{VisitItem, Visitor},
        normalize_name,
        syntax::PathSegment,
    },
    save::{Format, OPTIONS_FILE, SaveError, SaveFile},
};

/// Returns the save files at or under `path`, sorted by name. Hidden files and the options file are skipped.
pub fn find_saves(path: &Path) -> io::Result<Vec<PathBuf>> {
    let is_included = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != OPTIONS_FILE
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_included);
    let to_io_error = |error: walkdir::Error| {
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        io::Error::other(format!("cannot read {}: {cause}", error.path().unwrap_or(path).display()))
    };
    let paths = entries.map(|entry| Ok(entry.map_err(to_io_error)?.into_path())).collect::<io::Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_file() && Format::from_path(path).is_ok()).collect())
}

/// Returns a diagnostic for each reason that the save at `path` cannot be fully loaded against `content`. Each
/// diagnostic's `file` is `path`.
pub fn check_save(path: &Path, content: &Content) -> Vec<Diagnostic> {
    let file = path.to_string_lossy();
    let diagnostics = match SaveFile::read(path) {
        Ok(save) => check_save_contents(save, content),
        Err(SaveError::Damaged(diagnostic)) => return vec![diagnostic],
        Err(error) => {
            let message = error.to_string();
            let cause = message.strip_prefix(&format!("{file}: ")).unwrap_or(&message);
            vec![(vec!["version".into()], Diagnostic::new(Code::OutOfRange, cause))]
        }
    };
    let source = if diagnostics.is_empty() { Vec::new() } else { files::read_bytes(path).unwrap_or_default() };
    // JSON is similar enough to RON for the same locator to find its values.
    locate_diagnostics(&Document::<()> { path: file.into(), source: source.into(), ..Document::default() }, diagnostics)
}

fn check_save_contents(SaveFile { pack, mut progress, .. }: SaveFile, content: &Content) -> Vec<PathDiagnostic> {
    let id = &content.manifest().id;
    if pack != *id {
        let diagnostic = Diagnostic::new(Code::Mismatch, format!("the save is from the pack `{pack}`, not `{id}`"));
        return vec![(vec!["pack".into()], diagnostic)];
    }
    let missing: Vec<(Kind, Name)> = content.link(&mut progress.clone());
    let mut diagnostics = Vec::new();
    let mut is_reported = vec![false; missing.len()];
    let manifest = content.manifest();
    let flags = content.list_flags();
    let check_variable = |namespace: Namespace, name: &Name| {
        let current = content.resolve_variable(namespace, name);
        let exists = if namespace == Namespace::Flag {
            flags.contains(&current)
        } else {
            manifest.counters.contains_key(&current)
        };
        (!exists && !manifest.is_retired(namespace, &current)).then(|| describe_missing_id(namespace, name))
    };
    Visitor::run(&mut progress, "", |path, item| {
        let diagnostic = match item {
            VisitItem::Flag(name) if let Some(diagnostic) = check_variable(Namespace::Flag, name) => diagnostic,
            VisitItem::Counter(name) if let Some(diagnostic) = check_variable(Namespace::Counter, name) => diagnostic,
            VisitItem::Invalid { code, message } => Diagnostic::new(code, message),
            VisitItem::Reference { kind, name, .. } => {
                match missing.binary_search(&(kind, normalize_name(name).into())) {
                    Ok(index) if !std::mem::replace(&mut is_reported[index], true) => {
                        describe_missing_id(kind.into(), name)
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        diagnostics.push(([&[PathSegment::from("progress")], path].concat(), diagnostic));
    });
    diagnostics
}

fn describe_missing_id(namespace: Namespace, name: &str) -> Diagnostic {
    let mut help = format!("if it was renamed, add to pack.ron: aliases: {{{namespace:?}: {{{name:?}: \"new id\"}}}}");
    if namespace.kind().is_none() {
        help += &format!("; if it was deleted: retired: {{{namespace:?}: [{name:?}]}}");
    }
    Diagnostic::new(Code::StaleSave, format!("the pack has no {} `{name}`", namespace.noun())).with_help(help)
}
