//! Creates documents with valid default contents.

use super::{
    draft::{Draft, EditError},
    maps,
    references::{check_new_id, list_implied_assets},
};
use crate::{
    content::{
        DocumentKind, ImageRef, Kind, Name, Pack, Ref,
        model::{Ability, Command, CreatureSpec, Item, Map, Move, Species, Trainer, Type},
        tag,
    },
    engine::{Colour, Point},
};

/// Converts an id to a display name: `old_mill` becomes "Old Mill".
pub fn id_to_title(id: &str) -> String {
    let capitalize =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    id.split(['_', '-', '/', ' ']).filter(|word| !word.is_empty()).map(capitalize).collect::<Vec<String>>().join(" ")
}

/// A reference to the first document of kind `K`, in id order.
pub fn get_first_reference<K: DocumentKind>(pack: &Pack) -> Ref<K> {
    Ref::new(pack.documents::<K>().keys().next().cloned().unwrap_or_default())
}

/// The first image whose id starts with `directory`, a subdirectory of `art/`.
pub fn find_first_image(pack: &Pack, directory: &str) -> Option<ImageRef> {
    pack.documents::<tag::Image>().keys().find(|name| name.starts_with(directory)).cloned().map(Ref::new)
}

/// The species with the lowest `number`, which a player meets early and can defeat.
fn find_first_species(pack: &Pack) -> Name {
    let species = pack.documents::<tag::Species>().iter().min_by_key(|(_, species)| species.value.number);
    species.map(|(name, _)| name.clone()).unwrap_or_default()
}

/// Adds a document of `kind`. Any images that it implies are copied from an existing document of that kind.
pub fn create_document(draft: &mut Draft, kind: Kind, id: &str) -> Result<(), EditError> {
    check_new_id(&draft.pack, kind, id)?;
    let first_of_kind = || draft.pack.list_names(kind).first().map(|&name| name.clone()).unwrap_or_default();
    let template_id = if kind == Kind::Species { find_first_species(&draft.pack) } else { first_of_kind() };
    let name = id_to_title(id);
    let [template_assets, new_assets] =
        [&template_id, id].map(|owner| list_implied_assets(&draft.pack, kind, &template_id, owner));
    for ((kind, from), (_, to)) in template_assets.iter().zip(&new_assets) {
        if *kind == Kind::Image && !draft.pack.contains(*kind, to) {
            draft.set_file(&format!("art/{to}.png"), draft.get_file(&format!("art/{from}.png")));
        }
    }
    let pack = &mut draft.pack;
    match kind {
        Kind::Species => {
            let max_number = pack.documents::<tag::Species>().values().map(|species| species.value.number).max();
            let number = max_number.filter(|&number| number > 0).map_or(0, |number| number.saturating_add(1));
            let Species { base, growth, types, learnset, .. } =
                pack.get::<tag::Species>(&template_id).cloned().unwrap_or_default();

            let species = Species { name, number, base, growth, types, learnset, ..Species::default() };
            pack.insert::<tag::Species>(id, species);
        }
        Kind::Move => pack.insert::<tag::Move>(id, Move { name, ..Move::default() }),
        Kind::Item => pack.insert::<tag::Item>(id, Item { name, ..Item::default() }),
        Kind::Ability => pack.insert::<tag::Ability>(id, Ability { name, ..Ability::default() }),
        Kind::Type => {
            let mut new_type = Type::default();
            new_type.name = name;
            new_type.colour = Colour::hex(0x9a8fb0);
            pack.insert::<tag::Type>(id, new_type);
        }
        Kind::Trainer => {
            let sprite = find_first_image(pack, "trainers/").unwrap_or_else(|| get_first_reference(pack));
            let team = vec![CreatureSpec::new(Ref::new(find_first_species(pack)), 4)];
            pack.insert::<tag::Trainer>(id, Trainer { name, sprite, team, prize: 100, ..Trainer::default() });
        }
        Kind::Map => {
            let start_map = pack.get::<tag::Map>(pack.manifest.value.start.place.0.name()).cloned().unwrap_or_default();
            let Map { music, backdrop, ground, .. } = start_map;
            pack.insert::<tag::Map>(
                id,
                Map { name, music, backdrop, ground, ..maps::create_empty_map(Point::new(24, 18)) },
            );
        }
        Kind::Script => pack.insert::<tag::Script>(id, [Command::Tell(name)].into_iter().collect()),
        _ => return Err(EditError(format!("a new {} is imported from a file", kind.noun()))),
    }
    Ok(())
}
