//! Tests of gameplay on imported maps.

use pokemon_lib::{
    authoring::import::tiled::ExistingMapPolicy,
    content::{Content, Pack, link::layout::Walkability, model::TileRole, tag},
    engine::{Direction, Point},
};

use crate::tiled_directory::{
    TILESET, TiledDirectory, create_player_at_start, format_object, format_object_layer, format_tile_layer, format_tmx,
    get_imported_map, render_tiles,
};

fn format_start_marker(position: (i32, i32)) -> String {
    format_object_layer("Spots", &[&format_object("Marker", "start", position, &[])])
}

/// The imported map, with `#` for each solid cell.
fn get_solid_rows(pack: &Pack) -> Vec<String> {
    let content = Content::compile(pack);
    let cells = &content.get_layout(content.find_id("imported").unwrap()).cells;
    let format_row = |y: i32| {
        cells.get_row(y).iter().map(|cell| if cell.walkability == Walkability::Solid { '#' } else { '.' }).collect()
    };
    (0..get_imported_map(pack).size.y).map(format_row).collect()
}

#[test]
fn layers_get_their_roles_from_the_words_in_their_names() {
    let names = [
        (TileRole::Floor, "Bottom Layer, ground, Grass, Tile Layer 1, Rooftop garden, Laptops, No collision"),
        (TileRole::Floor, "non-blocking, nocollide, collision off, no tall grass"),
        (
            TileRole::Solid,
            "Collision Layer, Collisions, COLLISION, collisionLayer, top_collision2, Walls, Not walkable",
        ),
        (TileRole::Above, "Top Layer, Above player, abovePlayer, TOPLAYER, wall tops, Above (no collision)"),
        (TileRole::Wild, "Tall Grass, tall_grass, TallGrass, tallgrass, Bush Layer, bushes"),
    ];
    let expected: Vec<_> =
        names.iter().flat_map(|&(role, names)| names.split(", ").map(move |name| (name.to_owned(), role))).collect();
    let layers: String = expected.iter().map(|(name, _)| format_tile_layer(name, &["0"])).collect();
    assert_eq!(TiledDirectory::new().import(&format_tmx(1, 1, &[&layers])).report.layers, expected);
}

#[test]
fn conventional_layer_names_give_collisions_overlays_and_encounters() {
    let layers =
        [("Bottom Layer", "11111"), ("Collision Layer", "20000"), ("Tall Grass", "00033"), ("Top Layer", "04000")];
    let layers = layers.map(|(name, row)| format_tile_layer(name, &[row])).concat();
    let mut player = create_player_at_start(&TiledDirectory::new().import(&format_tmx(5, 1, &[TILESET, &layers])).pack);
    assert_eq!(player.get_position(), (2, 0));
    let step_results = [Direction::Left, Direction::Left, Direction::Up].map(|direction| player.take_step(direction));
    assert_eq!((step_results, player.get_position()), ([true, false, false], (1, 0)));

    player.walk(&"RL".repeat(40));
    assert_eq!(player.get_top_screen(), "field");
    player.walk("RR");
    player.walk(&"RL".repeat(40));
    player.run_until(|observation| observation.screens.contains(&"battle"));
}

#[test]
fn shapes_on_a_collision_layer_are_solid() {
    let shapes = [
        r#"<object x="1" y="-1" width="15" height="10"/>"#,
        r#"<object x="33" y="0" width="1" height="16"/>"#,
        r#"<object x="32" y="24" width="8" height="16" rotation="90"/>"#,
        r#"<object x="0" y="12"><polygon points="0,0 16,20 0,20"/></object>"#,
    ];
    let pack = TiledDirectory::new()
        .import(&format_tmx(5, 4, &[&format_object_layer("Collisions", &shapes), &format_start_marker((2, 0))]))
        .pack;
    assert_eq!(get_solid_rows(&pack), ["##..#", "....#", "#....", "####."]);
    let mut player = create_player_at_start(&pack);
    player.walk("LRR");
    assert_eq!(player.get_position(), (3, 0));
}

#[test]
fn tiles_flagged_in_their_tileset_are_solid_on_any_layer() {
    let tile_entries = r#"<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
        <tile id="2"><objectgroup><object x="1" y="1" width="6" height="6"/></objectgroup></tile>
        <tile id="3"><properties><property name="collides" type="bool" value="false"/></properties></tile></tileset>"#;
    let pack = TiledDirectory::new()
        .import(&format_tmx(
            4,
            1,
            &[&TILESET.replace("</tileset>", tile_entries), &format_tile_layer("World", &["1234"])],
        ))
        .pack;
    assert_eq!(get_solid_rows(&pack), [".##."]);
}

#[test]
fn a_layer_over_an_above_layer_keeps_its_draw_order_and_its_role() {
    let pack = TiledDirectory::new()
        .import(&format_tmx(
            3,
            1,
            &[TILESET, &format_tile_layer("Top", &["100"]), &format_tile_layer("Collision", &["220"])],
        ))
        .pack;
    assert_eq!((render_tiles(&pack, "imported")[(0, 0)][0], get_solid_rows(&pack)), (8, vec!["##.".to_owned()]));
}

#[test]
fn the_start_is_in_the_largest_open_area() {
    let layers = format_tile_layer("Ground", &["1111111"]) + &format_tile_layer("Collision", &["0020200"]);
    let pack = TiledDirectory::new().import(&format_tmx(7, 1, &[TILESET, &layers])).pack;
    assert_eq!(create_player_at_start(&pack).get_position(), (1, 0));
}

#[test]
fn tile_objects_are_anchored_at_their_bottom_left() {
    let directory = TiledDirectory::new();
    directory.write_text("tiles.tsx", TILESET);
    directory.write_text(
        "bush.tx",
        r#"<template><tileset firstgid="1" source="tiles.tsx"/><object gid="2" width="8" height="8"/></template>"#,
    );
    let tile_objects = [
        r#"<object gid="12" x="8" y="16" width="8" height="8"/>"#,
        r#"<object template="bush.tx" x="16" y="8"/>"#,
        r#"<object gid="2147483660" x="0" y="24" width="16" height="24"/>"#,
        r#"<object gid="11" type="person" name="ann" x="24" y="24" width="8" height="16"/>"#,
    ];
    let pack = directory
        .import(&format_tmx(
            4,
            3,
            &[r#"<tileset firstgid="11" source="tiles.tsx"/>"#, &format_object_layer("Decor", &tile_objects)],
        ))
        .pack;
    let map_objects = &get_imported_map(&pack).things;
    assert_eq!(
        map_objects.iter().map(|object| object.position().into()).collect::<Vec<(i32, i32)>>(),
        [(1, 1), (2, 0), (0, 2), (3, 2)]
    );
    assert_eq!(map_objects[0].prop(), map_objects[1].prop());
    let mirrored = pack.get::<tag::Image>(&format!("props/{}", map_objects[2].prop().unwrap().name())).unwrap();
    assert_eq!((mirrored.size(), mirrored.bitmap()[(0, 0)][0]), (Point::new(32, 48), 15));
}

#[test]
fn objects_of_known_classes_become_map_objects_unless_they_are_invalid() {
    let map_objects = [
        format_object("Sign", "", (0, 0), &[("text", "Fish &amp; chips"), ("prop", "sign")]),
        format_object("person", "ann", (1, 1), &[("sprite", "people/elder"), ("text", "Good day."), ("facing", "up")]),
        format_object("warp", "", (2, 0), &[("map", "town"), ("marker", "start")]),
        format_object("warp", "nowhere", (2, 1), &[("map", "moon"), ("marker", "start")]),
    ];
    let import = TiledDirectory::new().import(&format_tmx(
        3,
        2,
        &[&format_object_layer("Things", &[&map_objects.concat()]), &format_start_marker((1, 0))],
    ));
    assert_eq!(
        Vec::from_iter(import.report.omissions.keys()),
        [r#"the warp "nowhere" on "Things": the pack has no map `moon`"#]
    );
    let mut player = create_player_at_start(&import.pack);
    for direction in ["L", "D"] {
        player.walk(direction);
        player.interact();
    }
    assert_eq!(player.messages, ["Fish & chips", "Good day."]);
    player.walk("R");
    player.run_until(|observation| observation.map.as_deref() == Some("town"));
}

#[test]
fn replacing_moves_objects_without_duplicating_them_and_rejects_any_left_out_of_bounds() {
    let directory = TiledDirectory::new();
    let format_map_with_sign = |x: i32| {
        format_tmx(
            4,
            1,
            &[
                &format_object_layer("Things", &[&format_object("sign", "", (x, 0), &[("text", "Hi")])]),
                &format_start_marker((0, 0)),
            ],
        )
    };
    let moved = directory
        .try_import(
            &directory.import(&format_map_with_sign(1)).pack,
            &format_map_with_sign(3),
            ExistingMapPolicy::Replace,
        )
        .unwrap()
        .pack;
    assert_eq!(get_imported_map(&moved).things.iter().map(|thing| thing.position().x).collect::<Vec<_>>(), [3]);

    let error = directory.try_import(&moved, &format_tmx(2, 1, &[]), ExistingMapPolicy::Replace).err().unwrap();
    assert!(error.message.contains("(3, 0) is outside the map"), "{error}");
}
