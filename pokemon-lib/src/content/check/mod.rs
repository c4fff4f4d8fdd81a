//! Checks each file of a pack on its own: syntax, references and ranges.

mod location;
mod recovery;

use std::collections::HashMap;

pub use location::{DiagnosticCollector, PathDiagnostic, locate_diagnostics};
use recovery::parse_with_recovery;

use super::{
    diagnostic::{Code, Diagnostic, NameSuggester, Severity, sort_diagnostics},
    id::{Kind, Name, Tag, tag},
    io::{
        files,
        pack::{Document, Pack},
    },
    link::{
        catalogue::{DocumentValue, each_kind},
        visitor::{VisitItem, Visitor},
    },
    model::{Formula, Manifest, Species},
    syntax::{PathSegment, RonNode},
};

/// The kinds that determine which tiles a player can reach.
const WORLD_KINDS: [Kind; 6] = [Kind::Map, Kind::Script, Kind::Terrain, Kind::Prop, Kind::Tileset, Kind::Item];

/// Returns the diagnostics of the files of `pack`, sorted by file and line. It decodes no images, and is fast enough to
/// run on every edit; `analysis::lints::validate` runs the remaining checks.
pub fn check_references(pack: &Pack) -> Vec<Diagnostic> {
    let mut diagnostics = PackCheck::new(pack).diagnostics;
    diagnostics.retain(|diagnostic| !pack.manifest.value.allows(diagnostic.code));
    sort_diagnostics(&mut diagnostics);
    diagnostics
}

/// The result of checking each file of a pack.
pub struct PackCheck<'a> {
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the world compiles to what its files specify. If not, reachability results are meaningless.
    pub is_world_valid: bool,
    pack: &'a Pack,
    suggester: NameSuggester,
    /// The path of each document, by its kind and lowercase id.
    paths_by_lowercase_id: HashMap<(Kind, String), &'a str>,
}

impl<'a> PackCheck<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let diagnostics = pack.file_diagnostics.clone();
        let suggester = NameSuggester::default();
        let mut check =
            Self { diagnostics, is_world_valid: true, pack, suggester, paths_by_lowercase_id: HashMap::new() };
        check.check_case_clashes();
        check.check_document(None, "", &pack.manifest);
        each_kind!(K => for (name, document) in pack.documents::<K>().iter() {
            check.check_document(Some(K::KIND), name, document);
        });
        if pack.manifest.error.is_none() {
            let path_diagnostics = check.check_manifest_settings(&pack.manifest.value);
            check.diagnostics.extend(locate_diagnostics(&pack.manifest, path_diagnostics));
            for document in pack.documents::<tag::Species>().values().filter(|document| document.error.is_none()) {
                check
                    .diagnostics
                    .extend(locate_diagnostics(document, check_required_stats(&pack.manifest.value, &document.value)));
            }
        }
        check
    }

    /// Checks one document. `kind` is `None` for the manifest.
    fn check_document<T: DocumentValue>(&mut self, kind: Option<Kind>, name: &str, document: &Document<T>) {
        let is_world = kind.is_none_or(|kind| WORLD_KINDS.contains(&kind));
        self.diagnostics.extend(document.error.as_deref().cloned());
        self.is_world_valid &= !is_world || document.error.is_none();
        if T::EXTENSIONS != ["ron"] {
            return;
        }
        let mut collector = DiagnosticCollector::default();
        let Some(error) = &document.error else {
            Visitor::run(&mut T::clone(&document.value), name, |path, item| {
                let is_reachability_affected = is_world && affects_reachability(kind, path, &item);
                if let Some(diagnostic) = self.check_item(item) {
                    self.is_world_valid &= !is_reachability_affected;
                    collector.add(|| path.to_vec(), diagnostic);
                }
            });
            return self.diagnostics.extend(locate_diagnostics(document, collector.diagnostics));
        };
        let text = files::decode_text(&document.source).unwrap_or_default();
        let recovery = parse_with_recovery::<T>(&text, error);
        self.diagnostics.extend(recovery.errors.into_iter().map(|mistake| mistake.with_file(&*document.path)));
        if let Some((mut value, repaired_text)) = recovery.repaired {
            // Only references and scalar values are checked: a check across values may depend on a removed field.
            let tree = RonNode::parse(&repaired_text);
            let is_scalar = |path: &[PathSegment]| {
                tree.as_ref().is_some_and(|tree| tree.find_by_path(&repaired_text, path).inner_span.is_none())
            };
            Visitor::run(&mut value, name, |path, item| {
                let reliable_item = Some(item).filter(|item| match item {
                    VisitItem::Invalid { code, .. } => *code == Code::OutOfRange && is_scalar(path),
                    other => matches!(other, VisitItem::Reference { .. }),
                });
                if let Some(diagnostic) = reliable_item.and_then(|item| self.check_item(item)) {
                    collector.add(|| path.to_vec(), diagnostic);
                }
            });
            self.diagnostics.extend(location::locate_diagnostics_in_text(
                &document.path,
                &text,
                &repaired_text,
                collector.diagnostics,
            ));
        }
    }

    /// The diagnostic for `item`, if it is invalid. References into a broken file are not checked.
    fn check_item(&mut self, item: VisitItem) -> Option<Diagnostic> {
        let pack = self.pack;
        match item {
            VisitItem::Invalid { code, message } => Some(Diagnostic::new(code, message)),
            VisitItem::Reference { kind, name, .. } => self.check_reference(kind, name),
            VisitItem::Implied { kind, name, required, .. } => (required && !pack.contains(kind, name)).then(|| {
                let diagnostic =
                    Diagnostic::new(Code::MissingFile, format!("{}/{name}.png is missing", kind.directory()));
                let similar_path = self.paths_by_lowercase_id.get(&(kind, name.to_lowercase()));
                Diagnostic {
                    help: similar_path.map(|path| format!("{path} differs from it only in case").into()),
                    ..diagnostic
                }
            }),
            VisitItem::Marker { map, marker } => {
                let document =
                    pack.documents::<tag::Map>().get(map.name()).filter(|document| document.error.is_none())?;
                let markers = &document.value.markers;
                (!markers.contains_key(&**marker)).then(|| {
                    let message = format!("the map `{}` has no marker `{marker}`", map.name());
                    self.suggester.add_suggestion(Diagnostic::new(Code::UnknownId, message), marker, markers.keys())
                })
            }
            // The lints check these, since they need more than one document.
            VisitItem::Flag(_) | VisitItem::Dialogue(_) | VisitItem::LocalMarker(_) | VisitItem::Actor(_) => None,
            VisitItem::Counter(counter) => {
                let counters = &pack.manifest.value.counters;
                (pack.manifest.error.is_none() && !counters.contains_key(&**counter)).then(|| {
                    let diagnostic = Diagnostic::new(Code::UnknownId, format!("there is no counter `{counter}`"));
                    let diagnostic = diagnostic.with_help("declare it under `counters` in pack.ron");
                    self.suggester.add_suggestion(diagnostic, counter, counters.keys())
                })
            }
        }
    }

    fn check_reference(&mut self, kind: Kind, name: &Name) -> Option<Diagnostic> {
        let pack = self.pack;
        (!pack.contains(kind, name)).then(|| {
            let diagnostic = Diagnostic::new(Code::UnknownId, format!("there is no {} `{name}`", kind.noun()));
            self.suggester.add_suggestion(diagnostic, name, std::iter::once_with(|| pack.list_names(kind)).flatten())
        })
    }

    /// Reports ids that differ only in case. On Windows and macOS, one such file overwrites the other.
    fn check_case_clashes(&mut self) {
        let pack = self.pack;
        each_kind!(K => for (name, document) in pack.documents::<K>().iter() {
            if let Some(other) = self.paths_by_lowercase_id.insert((K::KIND, name.to_lowercase()), &document.path) {
                let diagnostic = Diagnostic::new(Code::CaseClash, format!("the name differs from {other} only in case"));
                self.diagnostics.push(diagnostic.with_help("most systems cannot hold both").with_file(&*document.path));
            }
        });
    }

    /// Checks `allow` and `aliases`, whose names are not references: renaming must leave them as they are.
    fn check_manifest_settings(&mut self, manifest: &Manifest) -> Vec<PathDiagnostic> {
        let mut path_diagnostics = Vec::new();
        for (index, name) in manifest.allow.iter().enumerate() {
            let diagnostic = match Code::ALL.iter().find(|code| code.name() == name) {
                Some(code) if code.severity() == Severity::Warning => continue,
                Some(_) => Diagnostic::new(Code::Mismatch, format!("`{name}` is an error, which cannot be allowed")),
                None => Diagnostic::new(Code::UnknownId, format!("there is no warning `{name}`"))
                    .with_suggestion(name, Code::ALL.iter().map(|code| code.name())),
            };
            path_diagnostics.push((vec!["allow".into(), index.into()], diagnostic));
        }
        for (namespace, aliases) in &manifest.aliases {
            let Some(kind) = namespace.kind() else { continue };
            let is_target = |new_id: &Name| !aliases.contains_key(new_id) && !manifest.is_retired(*namespace, new_id);
            for (old_id, new_id) in aliases.iter().filter(|&(_, new_id)| is_target(new_id)) {
                let path =
                    vec!["aliases".into(), PathSegment::Key(format!("{kind:?}")), PathSegment::Key(old_id.to_string())];
                path_diagnostics.extend(self.check_reference(kind, new_id).map(|diagnostic| (path, diagnostic)));
            }
        }
        path_diagnostics
    }
}

/// Whether an error in `item` may change which tiles a player can reach.
fn affects_reachability(owner_kind: Option<Kind>, path: &[PathSegment], item: &VisitItem) -> bool {
    match item {
        _ if owner_kind == Some(Kind::Item) || path.first() == Some(&"encounters".into()) => false,
        VisitItem::Reference { kind, .. } => !matches!(kind, Kind::Image | Kind::Music | Kind::Sound | Kind::Move),
        VisitItem::Implied { .. } => false,
        _ => true,
    }
}

/// Reports each stat that the pack's formulas require, and that `species` leaves at 0.
fn check_required_stats(Manifest { formulas, .. }: &Manifest, species: &Species) -> Vec<PathDiagnostic> {
    let growth = (formulas.stats == Formula::Classic).then_some(("growth", species.growth, 5));
    let zeros =
        [Some(("base", species.base, 255)), growth].into_iter().flatten().flat_map(|(field, values, maximum)| {
            formulas.stats_in_use().iter().filter(move |&&stat| values[stat] == 0).map(move |stat| {
                let message = format!("{field} `{}` must be from 1 to {maximum}", stat.field_name());
                (vec![field.into(), stat.field_name().into()], Diagnostic::new(Code::OutOfRange, message))
            })
        });
    zeros.collect()
}
