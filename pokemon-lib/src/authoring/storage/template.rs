//! Creates a new pack from a copy of another.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    path::Path,
    sync::Arc,
};

use super::pack_directory;
use crate::{
    authoring::edit::{draft::Draft, maps, maps::CellValue, new_document::id_to_title, patch::render_document},
    content::{
        Content, Document, MANIFEST_PATH, Ref,
        model::{
            CreatureSpec, Encounter, EncounterTable, Manifest, Map, MapObject, Marker, MarkerRef, Pickup, Pocket,
            StartSettings,
        },
        tag,
    },
    engine::{Point, Rect},
};

const START_MAP_ID: &str = "home";

/// A draft with the creatures, moves, items, art and sound of `base`, one small map, no story and no title.
pub fn create_blank_draft(base: &[(&str, &[u8])]) -> Draft {
    let is_story = |path: &str| ["maps/", "trainers/", "scripts/"].iter().any(|directory| path.starts_with(directory));
    let mut draft = Draft::from_files(&Vec::from_iter(base.iter().copied().filter(|(path, _)| !is_story(path))));
    let content = Content::compile(&draft.pack);
    let species: Vec<_> = content.list_species_by_number().into_iter().map(|id| content.get_reference(id)).collect();
    let base_manifest = Manifest::clone(&draft.pack.manifest.value);

    let mut map = Map {
        name: id_to_title(START_MAP_ID),
        ground: Some(Ref::new("grass")),
        ..maps::create_empty_map(Point::new(24, 18))
    };
    map.music =
        ["home_town", "field"].iter().find_map(|name| content.find_id(name)).map(|id| content.get_reference(id));
    map.backdrop = content.find_id("backdrops/meadow").map(|id| content.get_reference(id));
    let areas =
        [(map.bounds(), Some("forest")), (map.bounds().inset(2), None), (Rect::new(4, 11, 6, 4), Some("tall_grass"))];
    for (area, terrain) in areas {
        maps::paint_cells(
            &mut map,
            0,
            area.points().map(|position| (position, terrain.map(|name| CellValue::Terrain(Ref::new(name))))),
        );
    }
    map.markers.insert("start".into(), Marker { at: map.bounds().centre(), facing: None });
    let is_unevolved = |candidate: &&Ref<tag::Species>| content.find_pre_evolution(candidate.id()).is_none();
    let encounters = species.iter().filter(is_unevolved).take(3).map(|candidate| Encounter {
        species: candidate.clone(),
        levels: (2, 4),
        weight: 10,
    });
    map.encounters.push(EncounterTable { terrain: None, time: None, rate: 10, creatures: encounters.collect() });
    // The player needs a catching item to catch the wild creatures.
    let catching_items = content.ids::<tag::Item>().iter().filter(|&&id| content[id].pocket == Pocket::Catching);
    if let Some(&cheapest) = catching_items.filter(|&&id| content[id].price > 0).min_by_key(|&&id| content[id].price) {
        let item = content.get_reference(cheapest);
        let prop = content.find_id("item_pouch").map(|id| content.get_reference(id));
        let pouch = Pickup { id: "pouch".into(), at: Point::new(10, 10), item, count: 5, prop, ..Pickup::default() };
        map.things.push(MapObject::Item(pouch));
    }
    draft.pack.insert::<tag::Map>(START_MAP_ID, map);

    let party = species.iter().take(1).map(|starter| CreatureSpec::new(starter.clone(), 5)).collect();
    let start = StartSettings {
        place: MarkerRef(Ref::new(START_MAP_ID), "start".into()),
        party,
        money: 500,
        ..StartSettings::default()
    };
    // Most species and items are not obtainable on the one map.
    let allow = ["unobtainable-species", "unobtainable-item"].map(String::from).into();
    let Manifest { format, id, formulas, fallback_move, offer_nicknames, day_and_night, hero, music, .. } =
        base_manifest;
    let manifest = Manifest {
        format,
        id,
        formulas,
        fallback_move,
        offer_nicknames,
        day_and_night,
        hero,
        music,
        start,
        allow,
        ..Manifest::default()
    };
    draft.pack.manifest = Document { path: MANIFEST_PATH.into(), value: manifest.into(), ..Document::default() };
    // The logo would show the base game's name on the title screen.
    for path in ["art/ui/logo.png", "sources/ui/logo.svg", "sources/ui/logo.pixels"] {
        draft.set_file(path, None);
    }
    draft
}

/// Writes the files of `template` to a new or empty `directory` with a new pack id, which it returns. A pack with no
/// title takes the directory's name.
pub fn create_pack(directory: &Path, template: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> io::Result<String> {
    let name = std::path::absolute(directory)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let id = generate_pack_id(&name);
    let rewrite_manifest = |bytes: &[u8]| -> Arc<[u8]> {
        let mut document = Document::<Manifest>::parse(MANIFEST_PATH, Ok(bytes.into()));
        if let Some(manifest) = document.value_mut() {
            manifest.id.clone_from(&id);
            if manifest.title.is_empty() {
                manifest.title = id_to_title(&name);
            }
        }
        render_document(&document)
    };
    let template = template.iter().map(|(path, bytes)| (path.as_ref(), bytes.as_ref()));
    let files = template
        .map(|(path, bytes)| (path, if path == MANIFEST_PATH { rewrite_manifest(bytes) } else { bytes.into() }));
    pack_directory::create_pack_directory(directory, &Vec::from_iter(files))?;
    Ok(id)
}

/// A pack's id names its save directory, so two packs created in directories of the same name must get different ids.
fn generate_pack_id(name: &str) -> String {
    format!("{}-{:06x}", to_slug(&format!("{name} pack")), RandomState::new().hash_one(name) & 0xff_ffff)
}

/// The first four words of `title`, in a form that is safe in a file name.
pub(crate) fn to_slug(title: &str) -> String {
    let words = title.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(4).collect::<Vec<_>>().join("-").to_lowercase().chars().take(40).collect()
}
