//! Custom properties, class defaults and drawing order in imported maps.

use pokemon_lib::{
    authoring::import::{tiled, tiled::ExistingMapPolicy},
    content::{
        model::{MapObject, PropLayer, TileRole},
        tag,
    },
    engine::Direction,
};
use serde_json::json;

use crate::{
    tiled_directory::{
        TILESET, TiledDirectory, format_object, format_object_layer, format_tile_layer, format_tmx, get_imported_map,
        render_tiles,
    },
    tiled_fixture::ExportFixture,
};

fn format_property(name: &str) -> String {
    format!("<properties><property name='{name}' value='3'/></properties>")
}

#[test]
fn every_unimported_property_is_reported_by_its_own_name() {
    let [map, group, tileset, tile, shape, brush] =
        ["mapMood", "group_mood", "set_mood", "tile_mood", "shape_mood", "brush_mood"].map(format_property);
    let tileset = TILESET.replace(
        "</tileset>",
        &format!(
            "{tileset}<tile id='1'>{tile}<objectgroup><object>{shape}</object></objectgroup></tile>
             <tile id='2'><properties><property name='solid' value='false'/></properties></tile>
             <wangsets><wangset name='w'><wangcolor>{brush}</wangcolor></wangset></wangsets></tileset>"
        ),
    );
    let compound = "<properties><property name='text' type='class' propertytype='Line'>
        <properties><property name='speaker' value='Ann'/></properties></property>";
    let object_xml = [
        format_object("marker", "start", (0, 0), &[("facing", "up"), ("marker_mood", "3")]),
        format_object("person", "ann", (1, 0), &[("sight", "2")]).replace("<properties>", compound),
        format_object("collision", "", (1, 0), &[("zone_mood", "3")]),
    ];
    let tiles = format_tile_layer("a", &["11"]).replace("<data", &(format_property("layer_mood") + "<data"));
    let body = format!(
        "{map}{tileset}<group name='g'>{group}{tiles}</group>{}",
        format_object_layer("b", &[&object_xml.concat()])
    );
    let report = TiledDirectory::new().import(&format_tmx(2, 1, &[&body])).report;
    let names = Vec::from_iter(report.omissions.keys().map(|line| line.split('`').nth(1).unwrap()));
    let expected = "brush_mood group_mood layer_mood mapMood marker_mood set_mood shape_mood text.speaker text \
                    tile_mood zone_mood";
    assert_eq!(names.join(" "), expected);
}

fn write_project(directory: &TiledDirectory) {
    let classes = json!([
        {"name": "person", "type": "class", "useAs": ["object"], "members": [
            {"name": "facing", "value": "Left"}, {"name": "sight", "value": 7}, {"name": "trainer", "value": ""},
            {"name": "loot", "type": "class", "value": {"gold": 2}},
        ]},
        {"name": "Stone", "type": "class", "members": [{"name": "solid", "value": true}, {"name": "echo", "value": 1}]},
        {"name": "Sky", "type": "class", "members": [{"name": "role", "value": "above"}]},
        {"name": "Way", "type": "enum", "values": ["Left"]},
    ]);
    directory.write_text("game.tiled-project", &json!({"propertyTypes": classes}).to_string());
}

#[test]
fn class_defaults_from_a_project_are_applied_or_reported() {
    let directory = TiledDirectory::new();
    write_project(&directory);
    let tileset = TILESET.replace("</tileset>", "<tile id='0' type='Stone'/></tileset>");
    let tiles = format_tile_layer("a", &["12"]).replace("<layer", "<layer class='Sky'");
    let npcs = format_object_layer("b", &[&format_object("person", "ann", (1, 0), &[("sight", "2")])]);
    let import = directory.import(&format_tmx(2, 1, &[&tileset, &tiles, &npcs]));
    let [MapObject::Person(npc)] = &get_imported_map(&import.pack).things[..] else { panic!("{}", import.report) };
    assert_eq!((npc.facing, npc.sight, &npc.trainer), (Direction::Left, 2, &None));
    assert_eq!(import.pack.get::<tag::Tileset>("small_tiles").unwrap().solid, [0]);
    assert_eq!(import.report.layers[0].1, TileRole::Above);
    let names = Vec::from_iter(import.report.omissions.keys().map(|line| line.split('`').nth(1).unwrap()));
    assert_eq!(names, ["echo", "loot.gold", "loot"]);

    directory.write_text("game.tiled-project", "{");
    assert!(directory.get_import_error(&format_tmx(1, 1, &[])).contains("game.tiled-project"));
}

#[test]
fn class_defaults_do_not_replace_the_fields_of_exported_objects() {
    let mut fixture = ExportFixture::new("yard.tmx");
    write_project(&fixture.directory);
    let expected = fixture.get_map().things.clone();
    fixture.import().unwrap();
    assert_eq!(fixture.get_map().things, expected);
}

#[test]
fn disabling_solid_in_a_tileset_that_was_not_exported_takes_effect() {
    let directory = TiledDirectory::new();
    let format_map = |is_solid: bool| {
        let tile = format!("<tile id='0'><properties><property name='solid' value='{is_solid}'/></properties></tile>");
        format_tmx(1, 1, &[&TILESET.replace("</tileset>", &(tile + "</tileset>")), &format_tile_layer("a", &["1"])])
    };
    let before = directory.import(&format_map(true)).pack;
    let after = directory.try_import(&before, &format_map(false), ExistingMapPolicy::Replace).unwrap().pack;
    assert!(after.get::<tag::Tileset>(get_imported_map(&after).tilesets[0].name()).unwrap().solid.is_empty());
}

#[test]
fn large_tiles_overlap_in_the_render_order_before_and_after_an_export() {
    let directory = TiledDirectory::new();
    directory.write_image("large.png", 64, 16);
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="large.png"/></tileset>"#;
    for (order, top_tile) in [("right-down", 3), ("left-down", 2), ("right-up", 1), ("left-up", 0)] {
        let text = format_tmx(2, 2, &[tileset, &format_tile_layer("a", &["12", "34"])]);
        let pack = directory.import(&text.replace("<map", &format!("<map renderorder='{order}'"))).pack;
        assert_eq!(render_tiles(&pack, "imported")[(12, 4)][0] / 16, top_tile, "{order}");
        tiled::export_map(&pack, "imported", &directory.get_path("out.tmx")).unwrap();
        let copy =
            tiled::import_map(&pack, &directory.get_path("out.tmx"), "copy", ExistingMapPolicy::Reject).unwrap().pack;
        assert!(render_tiles(&copy, "copy") == render_tiles(&pack, "imported"), "{order}");
    }
}

#[test]
fn a_tile_object_is_drawn_at_the_level_that_its_layer_names() {
    for (name, expected) in [("Floor", PropLayer::Floor), ("Decor", PropLayer::Standing), ("Top", PropLayer::Above)] {
        let carpet = format_object_layer(name, &[r#"<object gid="1" x="0" y="8" width="8" height="8"/>"#]);
        let pack = TiledDirectory::new().import(&format_tmx(2, 1, &[TILESET, &carpet])).pack;
        let prop = get_imported_map(&pack).things[0].prop().unwrap();
        assert_eq!(pack.get::<tag::Prop>(prop.name()).unwrap().layer, expected, "{name}");
    }
}
