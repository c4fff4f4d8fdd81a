//! Tests of exporting a map to Tiled and importing it again.

use std::fs;

use pokemon_lib::{
    authoring::import::{tiled, tiled::ExistingMapPolicy},
    content::{Content, Kind, Pack, link::layout::Cell, model::Map, tag},
    engine::Point,
};
use serde_json::Value;

use crate::{
    support::load_classic_pack,
    tiled_directory::{TILESET, TiledDirectory, format_tile_layer, format_tmx, render_tiles},
};

fn get_town(pack: &Pack) -> &Map {
    pack.get::<tag::Map>("town").unwrap()
}

fn list_cells(pack: &Pack, id: &str) -> Vec<Cell> {
    let content = Content::compile(pack);
    let map = content.find_id::<tag::Map>(id).unwrap();
    content[map].bounds().points().filter_map(|position| content.get_layout(map).cells.get(position)).collect()
}

#[test]
fn a_map_round_trips_through_xml_and_json() {
    let (directory, pack) = (TiledDirectory::new(), load_classic_pack());
    for file in ["town.tmx", "town.tmj"].map(|name| directory.get_path(name)) {
        tiled::export_map(&pack, "town", &file).unwrap();
        let reimported = tiled::import_map(&pack, &file, "town", ExistingMapPolicy::Replace).unwrap();
        assert_eq!(get_town(&reimported.pack), get_town(&pack));
        assert_eq!(
            (reimported.pack.list_names(Kind::Image), reimported.report.omissions.len()),
            (pack.list_names(Kind::Image), 0)
        );
    }
}

#[test]
fn an_import_under_a_new_id_has_the_same_pixels_and_collisions() {
    let (directory, pack) = (TiledDirectory::new(), load_classic_pack());
    tiled::export_map(&pack, "town", &directory.get_path("town.tmx")).unwrap();
    let imported_pack =
        tiled::import_map(&pack, &directory.get_path("town.tmx"), "copy", ExistingMapPolicy::Reject).unwrap().pack;
    assert!(render_tiles(&imported_pack, "copy") == render_tiles(&imported_pack, "town"));
    let list_passability = |id: &str| {
        list_cells(&imported_pack, id).iter().map(|cell| (cell.walkability, cell.has_encounters)).collect::<Vec<_>>()
    };
    assert_eq!(list_passability("copy"), list_passability("town"));
}

#[test]
fn tiles_painted_in_tiled_replace_the_terrain_there_and_nothing_else() {
    let (directory, pack) = (TiledDirectory::new(), load_classic_pack());
    tiled::export_map(&pack, "town", &directory.get_path("town.tmj")).unwrap();
    let mut file: Value = serde_json::from_slice(&fs::read(directory.get_path("town.tmj")).unwrap()).unwrap();
    file["layers"][1]["data"][0] = 5.into();
    directory.write_text("town.tmj", &file.to_string());

    let after =
        tiled::import_map(&pack, &directory.get_path("town.tmj"), "town", ExistingMapPolicy::Replace).unwrap().pack;
    assert!(render_tiles(&after, "town") != render_tiles(&pack, "town"));
    assert_ne!(list_cells(&after, "town")[0].walkability, list_cells(&pack, "town")[0].walkability);
    assert_eq!(list_cells(&after, "town")[1..], list_cells(&pack, "town")[1..]);
    assert_eq!(get_town(&after).things, get_town(&pack).things);
}

#[test]
fn replacing_a_map_with_an_unrelated_file_keeps_npcs_scripts_and_encounters() {
    let (directory, pack) = (TiledDirectory::new(), load_classic_pack());
    let Point { x: width, y: height } = get_town(&pack).size;
    let row = "1".repeat(width as usize);
    directory.write_text(
        "new.tmx",
        &format_tmx(width, height, &[TILESET, &format_tile_layer("Bush", &vec![row.as_str(); height as usize])]),
    );
    let after =
        tiled::import_map(&pack, &directory.get_path("new.tmx"), "town", ExistingMapPolicy::Replace).unwrap().pack;
    let get_preserved_fields =
        |map: &Map| (map.things.clone(), map.markers.clone(), map.encounters[0].creatures.clone(), map.music.clone());
    assert_eq!(get_preserved_fields(get_town(&after)), get_preserved_fields(get_town(&pack)));
    assert_eq!((get_town(&after).layers.len(), &get_town(&after).encounters[0].terrain), (1, &None));
}

#[test]
fn an_export_whose_tiles_do_not_identify_their_terrain_cannot_replace_a_map() {
    let (directory, pack) = (TiledDirectory::new(), load_classic_pack());
    let properties = r#"<properties><property name="terrain" value="0"/></properties>"#;
    let layer = format_tile_layer("ground", &["11"]).replacen('>', &format!(">{properties}"), 1);
    directory.write_text("old.tmx", &format_tmx(2, 1, &[TILESET, &layer]));

    let result = tiled::import_map(&pack, &directory.get_path("old.tmx"), "town", ExistingMapPolicy::Replace);

    assert!(result.err().unwrap().message.contains("terrain would be imported as plain tiles"));
}
