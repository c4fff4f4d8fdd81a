//! Converts the proof's verdict to a diagnostic with a source location.

use crate::{
    analysis::{
        lints::document_path::{DiagnosticSink, DocumentPath},
        proof::{PlayerAction, RouteStep, SoftLock, Verdict},
    },
    content::{
        Code, Content, Diagnostic,
        link::layout::{Grid, TerrainTile},
        tag,
    },
};

/// A long route is abbreviated to this many leading steps and `TRAILING_STEP_COUNT` trailing steps.
const LEADING_STEP_COUNT: usize = 4;
const TRAILING_STEP_COUNT: usize = 16;

pub fn check(content: &Content, verdict: &Verdict, sink: &mut DiagnosticSink) {
    match verdict {
        Verdict::Proved => report_unmatched_names(content, &[], sink),
        Verdict::Accepted(names) => report_unmatched_names(content, names, sink),
        Verdict::Skipped => {
            report_missing_ending(content, sink);
            report_unmatched_names(content, &[], sink);
        }
        Verdict::SoftLock(soft_lock) => {
            let path = soft_lock
                .get_irreversible_step()
                .map_or(DocumentPath::MANIFEST.join("start"), |step| locate_step(content, step));
            let diagnostic = Diagnostic::new(Code::SoftLock, soft_lock.describe(content));
            let help = format_route(content, soft_lock).zip(soft_lock.name(content)).map(|(route, name)| {
                format!("{route}\nto accept this soft-lock, add {name:?} to `accepted_soft_locks` in pack.ron")
            });
            sink.add(path, Diagnostic { help: help.map(Box::from), ..diagnostic });
        }
        Verdict::Inconclusive(facts) => {
            let descriptions: Vec<String> = facts.iter().map(|fact| fact.describe(content)).collect();
            let cause = match &descriptions[..] {
                [] => "there are too many paths through the scripts".to_owned(),
                _ => format!("there are too many states, mostly owing to {}", descriptions.join(", ")),
            };
            let message = format!("the game could not be proved free of soft-locks: {cause}");
            sink.add(DocumentPath::MANIFEST, Diagnostic::new(Code::ProofInconclusive, message));
        }
    }
}

fn report_unmatched_names(content: &Content, matched_names: &[String], sink: &mut DiagnosticSink) {
    for (path, name) in
        DocumentPath::MANIFEST.join("accepted_soft_locks").enumerate_elements(&content.manifest().accepted_soft_locks)
    {
        if !matched_names.contains(name) {
            let diagnostic = Diagnostic::new(Code::Unused, format!("no soft-lock has the name `{name}`"));
            sink.add(path, diagnostic.with_help("remove it from `accepted_soft_locks`"));
        }
    }
}

/// A pack without a story needs no `End`. One with the parts of a story has probably lost it.
fn report_missing_ending(content: &Content, sink: &mut DiagnosticSink) {
    let manifest = content.manifest();
    let boss = content.ids::<tag::Trainer>().iter().find(|&&id| content[id].boss);
    let (path, evidence) = if !manifest.credits.is_empty() {
        (DocumentPath::MANIFEST.join("credits"), "credits")
    } else if !manifest.objectives.is_empty() {
        (DocumentPath::MANIFEST.join("objectives"), "objectives")
    } else if !manifest.badges.is_empty() {
        (DocumentPath::MANIFEST.join("badges"), "badges")
    } else if let Some(&id) = boss {
        (DocumentPath::from_id(content, id).join("boss"), "a boss")
    } else {
        return;
    };
    let message = format!("the game has {evidence}, but no script has an `End`, so it cannot be finished or proved");
    let help = "add `End` to the final script, or allow `missing-ending` if the game is meant to be endless";
    sink.add(path, Diagnostic::new(Code::MissingEnding, message).with_help(help));
}

/// Returns the path of the value that permits `step`: a map object, the `pocket` of a discardable item, or the layer
/// row that has a ledge.
fn locate_step(content: &Content, step: &RouteStep) -> DocumentPath {
    if let PlayerAction::Discard(item) = step.action {
        return DocumentPath::from_id(content, item).join("pocket");
    }
    if let Some(object) = step.object {
        return DocumentPath::from_id(content, object.map).join("things").join(object.index);
    }
    let map = step.tile.map;
    let path = DocumentPath::from_id(content, map);
    if let PlayerAction::Cross(direction) = step.action {
        let cell = [step.tile.position, step.tile.position + direction]
            .into_iter()
            .find(|at| content[map].passability.contains_key(at));
        return cell.map_or(path.clone(), |at| path.join("passability").join_key(format!("({}, {})", at.x, at.y)));
    }
    let PlayerAction::Jump(direction) = step.action else { return path };
    let ledge = step.tile.position + direction;
    let has_ledge = |patches: &Option<Grid<TerrainTile>>| {
        patches.as_ref().and_then(|patches| patches.get(ledge)).is_some_and(|patch| !patch.terrain.is_none())
    };
    match content.get_layout(map).terrain_tiles.iter().rposition(has_ledge) {
        Some(layer) => path.join("layers").join(layer).join("rows").join(ledge.y as usize),
        None => path,
    }
}

fn format_route(content: &Content, soft_lock: &SoftLock) -> Option<String> {
    let mut steps: Vec<String> =
        (1..).zip(&soft_lock.route).map(|(number, step)| format!("{number}. {}", step.describe(content))).collect();
    if steps.len() > LEADING_STEP_COUNT + TRAILING_STEP_COUNT + 1 {
        let omitted = LEADING_STEP_COUNT..steps.len() - TRAILING_STEP_COUNT;
        steps.splice(omitted.clone(), [format!("({} more steps)", omitted.len())]);
    }
    (!steps.is_empty()).then(|| format!("the route from a new game:\n{}", steps.join("\n")))
}
