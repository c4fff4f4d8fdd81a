//! Tests of specific edits between an export and its import, and of exports over existing files.

use std::{fs, io::ErrorKind};

use pokemon_lib::{
    authoring::{
        edit::{maps, maps::CellValue},
        import::{tiled, tiled::ExistingMapPolicy},
    },
    content::{
        Content, Ref,
        link::layout::Walkability,
        model::{Command, MapObject},
        tag,
    },
    engine::{Direction, Point, Rect},
};
use serde_json::json;

use crate::{
    tiled_directory::render_tiles,
    tiled_document::{get_list, move_object, set_property},
    tiled_fixture::ExportFixture,
};

const TRIGGER_ID: i32 = 5;
const SIGN_ID: i32 = 12;

fn get_passage(fixture: &ExportFixture, x: i32, y: i32) -> Walkability {
    let content = Content::compile(&fixture.pack);
    content.get_layout(content.find_id("yard").unwrap()).cells.get(Point::new(x, y)).unwrap().walkability
}

fn export_again(fixture: &ExportFixture) -> Result<(), String> {
    let result = tiled::export_map(&fixture.pack, "yard", &fixture.document.path);
    result
        .map(drop)
        .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::AlreadyExists))
        .map_err(|error| error.to_string())
}

#[test]
fn an_unedited_export_imports_as_the_identical_map() {
    for file_name in ["yard.tmx", "yard.tmj"] {
        let fixture = ExportFixture::new(file_name);
        let import =
            tiled::import_map(&fixture.pack, &fixture.document.path, "yard", ExistingMapPolicy::Replace).unwrap();
        assert_eq!(import.pack.get::<tag::Map>("yard").unwrap(), fixture.get_map());
        assert!(import.report.omissions.is_empty(), "{}", import.report);
    }
}

#[test]
fn a_renamed_item_gets_an_alias_and_a_deleted_items_id_is_not_reused() {
    let mut fixture = ExportFixture::new("yard.tmj");
    let [loot, boulder] = ["loot", "boulder"].map(|name| fixture.document.find_object_id(name));
    fixture.document.remove_object(boulder);
    fixture.document.get_object(loot)["name"] = json!("boulder");
    fixture.import().unwrap();
    assert_eq!(Vec::from_iter(&fixture.get_map().aliases), [(&"loot".into(), &"boulder_2".into())]);
}

#[test]
fn edits_in_the_pack_merge_with_edits_in_tiled() {
    let mut fixture = ExportFixture::new("yard.tmj");
    let map = fixture.edit_map();
    let MapObject::Trigger(trigger) = &mut map.things[2] else { panic!("expected a trigger") };
    trigger.script.commands_mut().push(Command::Heal);
    let MapObject::Sign(sign) = &mut map.things[9] else { panic!("expected a sign") };
    sign.text = "Edited".into();
    *map.things[5].position_mut() = Point::new(0, 4);
    map.things.remove(10);
    maps::paint_cells(map, 0, [(Point::new(7, 3), Some(CellValue::Terrain(Ref::new("fence"))))]);
    let mut expected = map.clone();
    *expected.things[2].position_mut() = Point::new(7, 5);

    move_object(fixture.document.get_object(TRIGGER_ID), Point::new(7, 5));
    fixture.document.remove_object(SIGN_ID);
    let report = fixture.import().unwrap().to_string();
    assert_eq!((&fixture.get_map().things, &fixture.get_map().layers), (&expected.things, &expected.layers));
    assert!(report.contains("deleted in Tiled but edited in the pack"), "{report}");
}

#[test]
fn a_resize_in_the_pack_does_not_displace_objects_from_the_files_tiles() {
    let mut fixture = ExportFixture::new("yard.tmj");
    let expected = fixture.get_map().clone();
    maps::resize_map(&mut fixture.pack, "yard", Rect::new(-2, -1, 10, 7)).unwrap();
    fixture.import().unwrap();
    assert_eq!((&fixture.get_map().things, &fixture.get_map().connections), (&expected.things, &expected.connections));
}

#[test]
fn a_property_that_is_changed_or_removed_in_tiled_changes_its_field() {
    let mut fixture = ExportFixture::new("yard.tmx");
    let sign = fixture.document.get_object(SIGN_ID);
    set_property(sign, "text", "Welcome");
    get_list(sign, "properties").retain(|property| property["name"] != "prop");
    set_property(fixture.document.get_object(TRIGGER_ID), "text", "Hello");
    let report = fixture.import().unwrap().to_string();
    let objects = &fixture.get_map().things;
    assert!(matches!(&objects[9], MapObject::Sign(sign) if sign.text == "Welcome" && sign.prop.is_none()));
    assert_eq!(**objects[2].script().unwrap(), [Command::GiveMoney(3)]);
    assert!(report.contains("the `text` of the trigger 5"), "{report}");
}

#[test]
fn an_object_that_becomes_unusable_is_not_treated_as_deleted() {
    for (key, value, cause) in [
        ("x", json!(-64), "outside the map"),
        ("type", json!(""), "lost its class"),
        ("type", json!("sign"), "exported with the class `trigger`"),
    ] {
        let mut fixture = ExportFixture::new("yard.tmj");
        fixture.document.get_object(TRIGGER_ID)[key] = value;
        let error = fixture.import().unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn an_export_without_its_baseline_is_rejected() {
    let mut fixture = ExportFixture::new("yard.tmj");
    get_list(&mut fixture.document.root, "properties").clear();
    assert!(fixture.import().unwrap_err().message.contains("has lost its `export` property"));
}

#[test]
fn a_terrain_tile_keeps_its_footing_on_another_layer_and_an_edited_one_becomes_a_tile() {
    let mut fixture = ExportFixture::new("yard.tmj");
    let ledge = fixture.document.get_cell("land", Point::new(1, 3)).clone();
    *fixture.document.get_cell("decor", Point::new(7, 2)) = ledge.clone();
    *fixture.document.get_cell("ground", Point::new(7, 3)) = ledge;
    for tile in get_list(&mut fixture.document.root["tilesets"][2], "tiles") {
        if tile.to_string().contains("sea") {
            set_property(tile, "solid", false);
        }
    }
    let expected_pixel = render_tiles(&fixture.pack, "yard")[(70, 20)];
    fixture.import().unwrap();
    let passages = [(7, 2), (7, 3), (4, 1)].map(|(x, y)| get_passage(&fixture, x, y));
    assert_eq!(passages, [Walkability::Ledge(Direction::Down), Walkability::Ledge(Direction::Down), Walkability::Open]);
    assert_eq!(render_tiles(&fixture.pack, "yard")[(70, 20)], expected_pixel);
}

#[test]
fn images_that_were_widened_without_renumbering_render_identically() {
    let mut fixture = ExportFixture::new("yard.tmx");
    let expected = render_tiles(&fixture.pack, "yard");
    for path in ["yard-art/decor.png", "yard-art/yard_terrain.png"].map(|path| fixture.directory.get_path(path)) {
        let image = image::open(&path).unwrap().into_rgba8();
        let mut wider_image = image::RgbaImage::new(image.width() + 16, image.height());
        image::imageops::replace(&mut wider_image, &image, 0, 0);
        wider_image.save(path).unwrap();
    }
    assert!(fixture.import().unwrap().omissions.is_empty());
    assert!(render_tiles(&fixture.pack, "yard") == expected);

    // The new tileset has fewer columns than its image.
    tiled::force_export_map(&fixture.pack, "yard", &fixture.document.path).unwrap();
    let import = tiled::import_map(&fixture.pack, &fixture.document.path, "yard", ExistingMapPolicy::Replace).unwrap();
    assert_eq!(import.pack.get::<tag::Map>("yard").unwrap(), fixture.get_map());
}

#[test]
fn export_overwrites_only_what_is_unedited_or_imported() {
    let mut fixture = ExportFixture::new("yard.tmx");
    fixture.edit_map().name = "Garden".into();
    assert_eq!(export_again(&fixture), Ok(()));

    move_object(fixture.document.get_object(TRIGGER_ID), Point::ZERO);
    fixture.document.save();
    let edited_bytes = fs::read(&fixture.document.path).unwrap();
    assert!(export_again(&fixture).unwrap_err().contains("yard.tmx has edits that are not in the pack"));
    assert_eq!(fs::read(&fixture.document.path).unwrap(), edited_bytes);
    fixture.import().unwrap();
    fixture.edit_map().things.pop();
    assert_eq!(export_again(&fixture), Ok(()));

    fixture.directory.write_image("yard-art/decor.png", 32, 48);
    assert!(export_again(&fixture).unwrap_err().contains("decor.png has edits"));
    fixture.import().unwrap();
    assert_eq!(export_again(&fixture), Ok(()));

    set_property(&mut fixture.document.root, "notes", "The only copy");
    fixture.import().unwrap();
    assert!(export_again(&fixture).is_err());
    tiled::force_export_map(&fixture.pack, "yard", &fixture.document.path).unwrap();
    assert_eq!(export_again(&fixture), Ok(()));

    fixture.directory.write_text("own.tmx", "<map/>");
    let error = tiled::export_map(&fixture.pack, "yard", &fixture.directory.get_path("own.tmx")).unwrap_err();
    assert!(error.to_string().ends_with("own.tmx exists, and no export wrote it"), "{error}");
    assert!(!fixture.directory.get_path("own-art").exists());
}
