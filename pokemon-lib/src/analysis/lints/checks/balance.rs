//! Reports creatures with no attack, wild creatures below their evolution level, and items that sell for more than they
//! cost.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::RangeInclusive,
};

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{
        Code, Diagnostic, ItemId, SpeciesId, SpeciesRef,
        model::{Command, CreatureSpec, Formula, MAX_MOVES, OpponentSpec},
        tag,
    },
};

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let min_levels = compute_min_evolution_levels(context);
    let check_evolution_level = |species: &SpeciesRef, level: u8| {
        let (min_level, from) = min_levels.get(&species.id()).filter(|(min_level, _)| level < *min_level)?;
        let (name, from) = (species.name(), context.get_name(*from));
        let message =
            format!("a wild `{name}` is met at level {level}, but evolves from `{from}` at level {min_level}");
        Some(Diagnostic::new(Code::EarlyForm, message))
    };
    let mut report =
        |path: DocumentPath, diagnostic: Option<Diagnostic>| diagnostic.map(|diagnostic| sink.add(path, diagnostic));
    for (_, path, map) in context.iter_documents::<tag::Map>() {
        let tables = path.join("encounters").enumerate_elements(&map.encounters);
        for (path, wild) in tables.flat_map(|(path, table)| path.join("creatures").enumerate_elements(&table.creatures))
        {
            report(path.join("levels"), check_has_attack(context, wild.species.id(), wild.levels.0..=wild.levels.1));
            report(path.join("levels"), check_evolution_level(&wild.species, wild.levels.0));
        }
    }
    for (path, command) in &context.commands {
        if let Command::Battle(battle) = command
            && let OpponentSpec::Wild(CreatureSpec { species: Some(species), level, .. }) = &battle.foe
        {
            report(path.join("foe").join("level"), check_evolution_level(species, *level));
        }
    }
    for (path, CreatureSpec { species, level, moves, .. }) in context.iter_creature_specs() {
        if moves.is_empty() {
            let fixed_species = species.as_ref().map(|species| [species.id()]);
            let mut candidates =
                fixed_species.as_ref().map_or(context.content.ids(), |fixed_species| fixed_species).iter();
            report(
                path.join("level"),
                candidates.find_map(|&species| check_has_attack(context, species, *level..=*level)),
            );
        } else if !moves.iter().any(|move_id| context.content[move_id].is_attack()) {
            report(path.join("moves"), Some(Diagnostic::new(Code::NoAttack, "none of these moves is an attack")));
        }
    }
    let stocks = context.commands.iter().filter_map(|(_, command)| match command {
        Command::Shop(stock) => Some(stock),
        _ => None,
    });
    let stocked: HashSet<ItemId> = stocks.flatten().map(|item| item.id()).collect();
    for (id, path, item) in context.iter_documents::<tag::Item>() {
        // An item with a `price` of 0 cannot be bought unless a shop stocks it.
        let is_for_sale = item.price > 0 || stocked.contains(&id);
        if let Some(sale_price) = item.get_sale_price().filter(|&sale_price| sale_price > item.price && is_for_sale) {
            let message = format!("it sells for {sale_price}, but costs only {}", item.price);
            report(path.join("sells_for"), Some(Diagnostic::new(Code::ResaleProfit, message)));
        }
    }
}

/// Returns a warning for the lowest level in `levels` at which the species `id` knows no attack.
fn check_has_attack(context: &LintContext, id: SpeciesId, levels: RangeInclusive<u8>) -> Option<Diagnostic> {
    let content = context.content;
    let min_level = *levels.start();
    let species = &content[id];
    // Under the classic formulas, creatures are meant to have only the fallback move.
    let uses_fallback = species.learnset.is_empty()
        && (content.formulas().damage == Formula::Classic || context.pack.manifest.error.is_some());
    let learn_levels = species.learnset.iter().map(|entry| entry.0).filter(|level| levels.contains(level));
    let has_attack =
        |level| species.list_moves_up_to(level).into_iter().take(MAX_MOVES).any(|move_id| content[move_id].is_attack());
    let level = learn_levels.chain([min_level]).collect::<BTreeSet<u8>>().into_iter().find(|&level| !has_attack(level));
    let level = level.filter(|_| context.is_loaded(id) && !uses_fallback)?;
    let diagnostic =
        Diagnostic::new(Code::NoAttack, format!("`{}` knows no attack at level {level}", context.get_name(id)));
    Some(diagnostic.with_help(format!("it has the last {MAX_MOVES} moves of its learnset up to that level")))
}

/// Maps each evolved species to the lowest level at which any species evolves into it, and to that species.
fn compute_min_evolution_levels(context: &LintContext) -> HashMap<SpeciesId, (u8, SpeciesId)> {
    let mut min_levels = HashMap::new();
    for (from, _, species) in context.iter_documents::<tag::Species>() {
        for evolution in species.evolutions.iter().filter(|evolution| !evolution.into.id().is_none()) {
            let entry = min_levels.entry(evolution.into.id()).or_insert((evolution.level, from));
            *entry = (evolution.level, from).min(*entry);
        }
    }
    min_levels
}
