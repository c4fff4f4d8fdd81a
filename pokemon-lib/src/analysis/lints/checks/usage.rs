//! Reports flags that are never set or never read, counter values above their bound, and unused scripts and trainers.

use std::collections::{BTreeMap, HashSet};

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{
        Code, Diagnostic, DocumentKind, Id, Name,
        diagnostic::NameSuggester,
        model::{Branch, Command, CommandClass, Condition, MapObject, OpponentSpec, StateOp, Update, Variable},
        tag,
    },
};

/// Maps each flag to the path of its first use of one kind: read, set or clear.
type FlagUses<'a> = BTreeMap<&'a Name, DocumentPath>;

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let mut read_flags = FlagUses::new();
    let mut set_flags = FlagUses::new();
    let mut cleared_flags = FlagUses::new();
    for (path, condition) in list_leaf_conditions(context) {
        match condition {
            Condition::Flag(flag) => {
                read_flags.entry(flag).or_insert_with(|| path.join(0));
            }
            Condition::Equals(counter, value) | Condition::AtLeast(counter, value) => {
                check_counter_bound(context, sink, &path, counter, (*value).into());
            }
            _ => {}
        }
    }
    let mut called_scripts = HashSet::new();
    let mut used_trainers = HashSet::new();
    for (path, command) in &context.commands {
        match command.classify() {
            CommandClass::State(StateOp::Update(Variable::Flag(flag), update)) => {
                let flags = if update.apply(0, 1) == 1 { &mut set_flags } else { &mut cleared_flags };
                flags.entry(flag).or_insert_with(|| path.join(0));
            }
            CommandClass::State(StateOp::Update(Variable::Counter(counter), Update::Set(value))) => {
                check_counter_bound(context, sink, path, counter, value);
            }
            CommandClass::Branch(Branch::Call(script)) => {
                called_scripts.insert(script.id());
            }
            CommandClass::Branch(Branch::Battle(battle)) if let OpponentSpec::Trainer(trainer) = &battle.foe => {
                used_trainers.insert(trainer.id());
            }
            _ => {}
        }
    }
    cleared_flags.retain(|flag, _| !read_flags.contains_key(flag));
    report_unmatched_flags(context, sink, Code::FlagNeverSet, "is read, but never set", &read_flags, &set_flags);
    report_unmatched_flags(context, sink, Code::FlagNeverSet, "is cleared, but never set", &cleared_flags, &set_flags);
    report_unmatched_flags(context, sink, Code::FlagNeverRead, "is set, but never read", &set_flags, &read_flags);

    used_trainers.extend(context.iter_objects().filter_map(|(_, _, object)| match object {
        MapObject::Person(npc) => Some(npc.trainer.as_ref()?.id()),
        _ => None,
    }));
    report_unused::<tag::Script>(context, sink, "nothing calls the script", &called_scripts);
    report_unused::<tag::Trainer>(context, sink, "no person or battle has the trainer", &used_trainers);
}

/// Returns the pack's conditions, with `Not`, `All` and `Any` expanded to their operands.
fn list_leaf_conditions<'a>(context: &LintContext<'a>) -> Vec<(DocumentPath, &'a Condition)> {
    let manifest = context.content.manifest();
    let path = DocumentPath::MANIFEST;
    let badges = path.join("badges").enumerate_elements(&manifest.badges).map(|(path, badge)| (path, &badge.when));
    let objectives = path
        .join("objectives")
        .enumerate_elements(&manifest.objectives)
        .map(|(path, objective)| (path, &objective.when));
    let objects = context.iter_objects().map(|(_, path, object)| (path, object.condition()));
    let branches = context.commands.iter().filter_map(|(path, command)| match command {
        Command::If(branch) => Some((path.clone(), &branch.when)),
        _ => None,
    });
    let guards =
        badges.chain(objectives).chain(objects).chain(branches).filter(|(_, when)| **when != Condition::Always);
    let fast_travel = manifest.fast_travel.iter().map(|when| (path.join("fast_travel"), when));
    let mut pending: Vec<_> = fast_travel.chain(guards.map(|(path, when)| (path.join("when"), when))).collect();
    pending.reverse();
    let mut leaves = Vec::new();
    while let Some((path, condition)) = pending.pop() {
        match condition {
            Condition::Not(inner) => pending.push((path.join(0), inner)),
            Condition::All(parts) | Condition::Any(parts) => pending.extend(path.join(0).enumerate_elements(parts)),
            _ => leaves.push((path, condition)),
        }
    }
    leaves
}

fn check_counter_bound(
    context: &LintContext,
    sink: &mut DiagnosticSink,
    path: &DocumentPath,
    counter: &Name,
    value: u32,
) {
    if let Some(maximum) = context.content.manifest().counters.get(counter).filter(|&&maximum| value > maximum.into()) {
        let diagnostic =
            Diagnostic::new(Code::OutOfRange, format!("the counter `{counter}` never goes above {maximum}"));
        sink.add(path.join(1), diagnostic.with_help("its bound is under `counters` in pack.ron"));
    }
}

fn report_unmatched_flags(
    context: &LintContext,
    sink: &mut DiagnosticSink,
    code: Code,
    message_suffix: &str,
    flags: &FlagUses,
    counterparts: &FlagUses,
) {
    // Flags often have similar, numbered names, so only a flag that is itself unmatched is suggested.
    let candidates: Vec<&Name> = counterparts.keys().copied().filter(|other| !flags.contains_key(other)).collect();
    let mut speller = NameSuggester::default();
    for (flag, path) in
        flags.iter().filter(|(flag, _)| !counterparts.contains_key(*flag) && !context.is_possibly_referenced(flag))
    {
        let diagnostic = Diagnostic::new(code, format!("the flag `{flag}` {message_suffix}"));
        sink.add(path.clone(), speller.add_suggestion(diagnostic, flag, candidates.iter().copied()));
    }
}

fn report_unused<K: DocumentKind>(
    context: &LintContext,
    sink: &mut DiagnosticSink,
    message_prefix: &str,
    used: &HashSet<Id<K>>,
) {
    for (id, path, _) in context.iter_documents::<K>().filter(|(id, ..)| !used.contains(id)) {
        let name = context.get_name(id);
        if !context.is_possibly_referenced(&name) {
            sink.add(path, Diagnostic::new(Code::Unused, format!("{message_prefix} `{name}`")));
        }
    }
}
