//! Support for editing saves: finds and repairs invalid creature state, and writes a save with a backup.

use std::{fs, io, path::Path};

use crate::{
    content::{Content, MoveRef, SpeciesId, io::files, tag},
    rules::{Creature, KnownMove},
    save::SaveFile,
};

/// A creature state that normal play cannot produce, with its repair.
#[derive(Clone, Debug)]
pub struct CreatureIssue {
    pub description: String,
    /// The repair, as an imperative label for a button.
    pub repair_label: String,
    pub repaired: Creature,
}

/// The issues of the creature `original`, which need not be linked.
pub fn find_creature_issues(content: &Content, original: &Creature) -> Vec<CreatureIssue> {
    let mut creature = original.clone();
    let mut issues = Vec::new();
    content.link(&mut creature);
    let mut add_issue = |description: String, remedy: &str, repair: &dyn Fn(&mut Creature)| {
        let mut repaired = creature.clone();
        repair(&mut repaired);
        issues.push(CreatureIssue { description, repair_label: remedy.into(), repaired });
    };
    if creature != *original {
        add_issue("It has an old id, or a number out of range.".into(), "Bring up to date", &|_| {});
    }
    if creature.species.id().is_none() {
        let substitute = content.get_reference(content.ids::<tag::Species>().first().copied().unwrap_or_default());
        let remedy = format!("Make it a {}", content[&substitute].name);
        add_issue(format!("There is no species `{}`.", creature.species.name()), &remedy, &|edited| {
            edited.species = substitute.clone();
        });
        return issues;
    }
    let name = creature.get_name(content);
    let max_hp = creature.compute_max_hp(content);
    if creature.hp > max_hp {
        add_issue(format!("{name} has {} HP, above its maximum of {max_hp}.", creature.hp), "Lower HP", &|edited| {
            edited.hp = max_hp;
        });
    }
    if let Some(item) = creature.item.as_ref().filter(|item| item.id().is_none()) {
        add_issue(format!("There is no item `{}`.", item.name()), "Drop it", &|edited| edited.item = None);
    }
    let lineage = list_evolution_ancestry(content, creature.species.id());
    let can_learn = |known: &MoveRef| {
        lineage.iter().any(|&species_id| content[species_id].list_moves_up_to(creature.level).contains(&known))
    };
    for (index, KnownMove { known, pp }) in creature.moves.iter().enumerate() {
        let move_name = known.id().to_option().map_or(&**known.name(), |id| &content[id].name);
        let max_pp = content[known].pp;
        if creature.moves[..index].iter().any(|earlier| earlier.known == *known) {
            add_issue(format!("{name} knows {move_name} twice."), "Forget one", &|edited| {
                drop(edited.moves.remove(index));
            });
        } else if !can_learn(known) {
            let description = format!("{name} cannot learn {move_name} by level {}.", creature.level);
            add_issue(description, "Forget it", &|edited| drop(edited.moves.remove(index)));
        } else if *pp > max_pp {
            add_issue(format!("{move_name} has {pp} PP, above its {max_pp}."), "Lower PP", &|edited| {
                edited.moves[index].pp = max_pp;
            });
        }
    }
    issues
}

/// `species` followed by its pre-evolutions, nearest first.
pub fn list_evolution_ancestry(content: &Content, species: SpeciesId) -> Vec<SpeciesId> {
    let mut lineage = vec![species];
    loop {
        let is_pre_evolution = |id: &&SpeciesId| {
            !lineage.contains(id)
                && content[**id].evolutions.iter().any(|evolution| lineage.contains(&evolution.into.id()))
        };
        let Some(&pre_evolution) = content.ids().iter().find(is_pre_evolution) else { return lineage };
        lineage.push(pre_evolution);
    }
}

/// Writes `save` to `path`. An existing file is first copied to `<name>.bak`, or `.bak2` and so on.
pub fn write_with_backup(save: &SaveFile, path: &Path) -> io::Result<()> {
    let extensions = std::iter::once("bak".to_owned()).chain((2..).map(|number| format!("bak{number}")));
    let backup_path = extensions.map(|extension| path.with_added_extension(extension)).find(|name| !name.exists());
    if let Some(backup) = backup_path.filter(|_| path.is_file()) {
        files::write_atomically(&backup, &fs::read(path)?)?;
    }
    save.write(path)
}
