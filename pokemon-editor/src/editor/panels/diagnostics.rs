//! The diagnostics panel. Checks run off the UI thread, and clicking a diagnostic opens its field or tile.

use std::sync::Arc;

use eframe::egui::{Context, Panel, RichText, ScrollArea, Ui};
use pokemon_lib::{
    analysis::{lints, proof::Verdict},
    authoring::{Draft, EditError, Project},
    content::{Diagnostic, Kind, check_references, io::files, syntax::RonNode},
};

use crate::editor::{
    jobs::worker::Worker,
    state::{
        action::{Action, Page},
        panel_context::PanelContext,
        proof_results::{Reachability, SoftLockReport},
    },
    widgets::{icon::Icon, theme, theme::ROW_HEIGHT, thumbnail, thumbnail::ItemStyle},
};

const MAX_VISIBLE_ROWS: usize = 4;

pub struct DiagnosticsPanel {
    /// Reports invalid references and ranges quickly, while the full check and the proof are still running.
    quick_checker: Worker<Project, Vec<Diagnostic>>,
    full_checker: Worker<Project, CheckResults>,
    report: CheckResults,
    is_collapsed: bool,
}

#[derive(Default)]
struct CheckResults {
    diagnostics: Vec<Diagnostic>,
    soft_lock: Option<Arc<SoftLockReport>>,
    reachability: Reachability,
    is_proved: bool,
    has_accepted_soft_locks: bool,
}

impl DiagnosticsPanel {
    pub fn new(context: &Context) -> Self {
        let check = |project: Project| {
            let lints::PackAnalysis { report, content, reachability } =
                lints::analyze_pack(&project.render_draft().pack);
            let lints::Report { mut diagnostics, proof, .. } = report;
            let is_proved = proof == Verdict::Proved;
            let has_accepted_soft_locks = matches!(proof, Verdict::Accepted(_));
            let soft_lock = match proof {
                Verdict::SoftLock(lock) => Some(SoftLockReport::new(&content, *lock).into()),
                _ => None,
            };
            diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
            let reachable =
                reachability.map_or(Reachability::Unknown, |reach| Reachability::Known(content, reach.into()));
            CheckResults { diagnostics, soft_lock, reachability: reachable, is_proved, has_accepted_soft_locks }
        };
        let quick_checker = Worker::new(context, |project: Project| check_references(&project.render_draft().pack));
        Self {
            quick_checker,
            full_checker: Worker::new(context, check),
            report: CheckResults::default(),
            is_collapsed: false,
        }
    }

    pub fn request_check(&mut self, project: &Project) {
        self.quick_checker.submit(project.clone());
        self.full_checker.submit(project.clone());
    }

    pub fn soft_lock(&self) -> Option<Arc<SoftLockReport>> {
        self.report.soft_lock.clone()
    }

    pub fn reachability(&self) -> Reachability {
        self.report.reachability.clone()
    }

    pub fn has_errors(&self) -> bool {
        self.report.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        if let Some(report) = self.full_checker.poll_response().filter(|_| !self.full_checker.is_busy()) {
            self.report = report;
        }
        if let Some(quick_diagnostics) = self.quick_checker.poll_response().filter(|_| self.full_checker.is_busy()) {
            let warnings = self.report.diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).cloned();
            self.report.diagnostics =
                quick_diagnostics.into_iter().filter(Diagnostic::is_error).chain(warnings).collect();
            self.report.soft_lock = None;
        }
        let diagnostics = &self.report.diagnostics;
        let rows = if self.is_collapsed { 0 } else { diagnostics.len().min(MAX_VISIBLE_ROWS) };
        Panel::bottom("problems").exact_size((rows + 1) as f32 * ROW_HEIGHT + 8.0).resizable(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let error_count = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
            let format_count =
                |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            let summary = match diagnostics.len() {
                0 if self.full_checker.is_busy() => "No problems so far; still checking…".into(),
                0 if self.report.is_proved => "No problems, and no way for a player to get stuck".into(),
                0 if self.report.has_accepted_soft_locks => "No problems other than the accepted soft-locks".into(),
                0 => "No problems".into(),
                total => format!(
                    "Problems: {}, {}",
                    format_count(error_count, "error"),
                    format_count(total - error_count, "warning")
                ),
            };
            let header = ui.horizontal(|ui| {
                if let Some(soft_lock) = &self.report.soft_lock {
                    show_soft_lock_buttons(ui, panel, soft_lock);
                }
                thumbnail::show_item(ui, RichText::new(summary).weak(), ItemStyle::Row(false))
            });
            let (header, icon_rect) = header.inner;
            match (diagnostics.is_empty(), self.is_collapsed) {
                (true, _) => Icon::CHECK_MARK.paint(ui.painter(), icon_rect, theme::SUCCESS),
                (_, true) => Icon::COLLAPSED.paint(ui.painter(), icon_rect, theme::WARNING),
                _ => Icon::EXPANDED.paint(ui.painter(), icon_rect, theme::WARNING),
            }
            self.is_collapsed ^= header.clicked();
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
                ui,
                ROW_HEIGHT,
                diagnostics.len(),
                |ui, rows| {
                    for diagnostic in &diagnostics[rows] {
                        let help = diagnostic.help.as_ref().map_or_else(String::new, |help| format!("; {help}"));
                        let text = format!("{}: {}{help}", diagnostic.file, diagnostic.message);
                        let (line, icon_rect) =
                            thumbnail::show_item(ui, text.replace('\n', " "), ItemStyle::Row(false));
                        Icon::WARNING.paint(
                            ui.painter(),
                            icon_rect,
                            if diagnostic.is_error() { theme::ERROR } else { theme::WARNING },
                        );
                        if line.on_hover_text(diagnostic.to_string()).clicked() {
                            let path = find_value_path(panel.project.draft(), diagnostic).unwrap_or_default();
                            panel.push_action(Action::OpenPage(Page::from_file(&diagnostic.file), path));
                        }
                    }
                },
            );
        });
    }
}

fn show_soft_lock_buttons(ui: &mut Ui, panel: &mut PanelContext, soft_lock: &SoftLockReport) {
    let Some(((map, _), _)) = soft_lock.route.last() else { return };
    if ui.button(RichText::new("Show the soft-lock").color(theme::ERROR)).clicked() {
        panel.open_document(Kind::Map, map);
    }
    if ui.button("Play from just before it").clicked() {
        panel.open_document(Kind::Map, map);
        panel.push_action(Action::LoadProgress(soft_lock.progress_before.clone().into()));
    }
    if let Some(name) = &soft_lock.name
        && ui.button("Accept it").on_hover_text(format!("Lets the game be handed out with `{name}`")).clicked()
    {
        panel.edit_draft("Accept a soft-lock", |draft| {
            let manifest =
                draft.pack.manifest.value_mut().ok_or_else(|| EditError("pack.ron cannot be read".into()))?;
            if !manifest.accepted_soft_locks.contains(name) {
                manifest.accepted_soft_locks.push(name.clone());
            }
            Ok(())
        });
    }
    ui.menu_button("Its route", |ui| {
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for (number, ((map, _), description)) in (1..).zip(&soft_lock.route) {
                if ui.button(format!("{number}. {description}")).clicked() {
                    panel.open_document(Kind::Map, map);
                }
            }
        });
    });
}

/// Returns the field names and indices that lead to the value at which `diagnostic` points.
fn find_value_path(draft: &Draft, diagnostic: &Diagnostic) -> Option<Vec<String>> {
    let bytes = draft.get_file(&diagnostic.file)?;
    let start = diagnostic.span.as_ref()?.start;
    let text = files::decode_text(&bytes).ok()?;
    let (mut node, mut path) = (&RonNode::parse(&text)?, Vec::new());
    while let Some((index, child)) = node.children.iter().enumerate().find(|(_, child)| child.span().contains(&start)) {
        path.push(child.key.clone().map_or_else(|| index.to_string(), |key| text[key].trim_matches('"').to_owned()));
        node = &child.value;
    }
    Some(path)
}
