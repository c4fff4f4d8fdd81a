//! Collision lines, per-direction tiles and regions, and layer merging in imported maps.

use pokemon_lib::{
    authoring::import::{tiled, tiled::ExistingMapPolicy},
    content::{Content, Pack, tag},
    engine::Point,
    rules::{
        Progress,
        field::{MapTile, WorldView},
    },
};

use crate::tiled_directory::{
    TILESET, TiledDirectory, format_object, format_object_layer, format_tile_layer, format_tmx, get_imported_map,
    render_tiles,
};

/// The rows that `map passability` prints for the imported map.
fn get_step_rows(pack: &Pack) -> Vec<String> {
    let (content, progress) = (Content::compile(pack), Progress::default());
    let map = content.find_id::<tag::Map>("imported").unwrap();
    let get_steps =
        |x, y| WorldView::new(&content, &progress).get_step_directions(MapTile { map, position: Point::new(x, y) });
    let size = content[map].size;
    (0..size.y).map(|y| (0..size.x).map(|x| format!("{:x}", get_steps(x, y).bits())).collect()).collect()
}

/// The test tileset, in which the tile with global id `index + 2` has the properties `tiles[index]`.
fn create_tileset(tiles: &[&[(&str, &str)]]) -> String {
    let format_property = |(name, value): &(&str, &str)| format!("<property name='{name}' value='{value}'/>");
    let format_tile = |(id, properties): (u32, &&[(&str, &str)])| {
        let properties: String = properties.iter().map(format_property).collect();
        format!("<tile id='{id}'><properties>{properties}</properties></tile>")
    };
    TILESET.replace("</tileset>", &((1..).zip(tiles).map(format_tile).collect::<String>() + "</tileset>"))
}

/// The steps of a map of 3 by 1 cells with the elements `body`. With nothing blocked, they are `462`.
fn import_row(body: &[&str]) -> String {
    get_step_rows(&TiledDirectory::new().import(&format_tmx(3, 1, body)).pack).concat()
}

#[test]
fn a_collision_line_blocks_the_steps_that_cross_it() {
    for (points, expected) in [
        ("8,0 8,8", ["11", "ca"]),
        ("0,8 16,8", ["42", "42"]),
        ("8,16 8,8 16,8", ["52", "80"]),
        ("0,1 15,16", ["43", "08"]),
    ] {
        let line = format!(r#"<object x="0" y="0"><polyline points="{points}"/></object>"#);
        let rows = get_step_rows(
            &TiledDirectory::new().import(&format_tmx(2, 2, &[&format_object_layer("Collision", &[&line])])).pack,
        );
        assert_eq!(rows, expected, "{points}");
    }
}

#[test]
fn tile_properties_block_sides() {
    let cases: [(&[(&str, &str)], &str); 12] = [
        (&[("no_entry", "left")], "062"),
        (&[("no_exit", "Left, Right")], "402"),
        (&[("enter_from", "left"), ("exit_from", "right")], "440"),
        (&[("exit_from", "left")], "022"),
        (&[("enter_from", "")], "060"),
        (&[("surfable", "0")], "060"),
        (&[("surfable", "false")], "462"),
        (&[("passable", "false")], "060"),
        (&[("passable", "0")], "060"),
        (&[("is_walkable", "false")], "060"),
        (&[("no_collide", "true")], "462"),
        (&[("non_blocking", "true")], "462"),
    ];
    for (properties, expected) in cases {
        assert_eq!(
            import_row(&[&create_tileset(&[properties]), &format_tile_layer("a", &["121"])]),
            expected,
            "{properties:?}"
        );
    }
}

#[test]
fn an_invalid_side_is_reported() {
    let import = TiledDirectory::new().import(&format_tmx(
        1,
        1,
        &[&create_tileset(&[&[("no_exit", "north")]]), &format_tile_layer("a", &["2"])],
    ));
    assert!(import.report.to_string().contains("`no_exit` holds `north`"), "{}", import.report);
}

#[test]
fn enter_from_ignores_flips_and_hidden_layers_and_overrides_a_surface() {
    let tileset = create_tileset(&[&[("enter_from", "left")], &[("surfable", "0")], &[("no_entry", "right")]]);
    let format_flipped_layer = |id: u32| format_tile_layer("a", &["191"]).replace('9', &(id | 1 << 31).to_string());
    assert_eq!(import_row(&[&tileset, &format_flipped_layer(2)]), "460");
    assert_eq!(import_row(&[&tileset, &format_flipped_layer(4)]), "062");
    assert_eq!(
        import_row(&[&tileset, &format_tile_layer("a", &["121"]).replace("<layer", "<layer visible='0'")]),
        "462"
    );
    assert_eq!(import_row(&[&tileset, &format_tile_layer("a", &["020"]), &format_tile_layer("b", &["030"])]), "460");
    assert_eq!(import_row(&[&tileset, &format_tile_layer("a", &["030"]), &format_tile_layer("b", &["020"])]), "460");
}

#[test]
fn the_last_collision_object_on_a_cell_applies_and_events_do_not_block() {
    let solid = format_object("collision", "", (1, 0), &[]);
    let one_way = format_object("collision", "", (1, 0), &[("enter_from", "left"), ("exit_from", "right")]);
    assert_eq!(import_row(&[&format_object_layer("Collisions", &[&solid, &one_way])]), "440");
    assert_eq!(import_row(&[&format_object_layer("Collisions", &[&one_way, &solid])]), "060");
    assert_eq!(import_row(&[&format_object_layer("Collisions", &[&format_object("event", "", (1, 0), &[])])]), "462");
}

#[test]
fn the_ids_of_a_passages_tileset_are_passage_flags() {
    assert_eq!(
        import_row(&[&TILESET.replace("Small Tiles", "passages"), &format_tile_layer("passages", &["030"])]),
        "042"
    );
}

#[test]
fn a_collision_layer_overrides_a_layer_named_walls() {
    let walls = format_tile_layer("Walls", &["220"]);
    assert_eq!(import_row(&[TILESET, &walls, &format_tile_layer("Collision", &["100"])]), "442");
    assert_eq!(import_row(&[TILESET, &walls, &format_tile_layer("Collision", &["000"])]), "040");
}

#[test]
fn blocked_sides_and_solid_walls_survive_export_and_replace() {
    let directory = TiledDirectory::new();
    let line = format_object_layer("Collision", &[r#"<object x="8" y="0"><polyline points="0,0 0,8"/></object>"#]);
    let role = "<properties><property name='role' value='solid'/></properties><data";
    let walls = format_tile_layer("Walls", &["000", "100"]).replace("<data", role);
    let tileset = create_tileset(&[&[("exit_from", "left")]]);
    let collision = format_tile_layer("Collision", &["000", "010"]);
    let before = directory
        .import(&format_tmx(3, 2, &[&tileset, &format_tile_layer("a", &["112", "111"]), &walls, &collision, &line]))
        .pack;
    for file in ["out.tmx", "out.tmj"].map(|name| directory.get_path(name)) {
        tiled::export_map(&before, "imported", &file).unwrap();
        let after = tiled::import_map(&before, &file, "imported", ExistingMapPolicy::Replace).unwrap().pack;
        assert_eq!(get_imported_map(&after), get_imported_map(&before));
    }
}

#[test]
fn layers_past_the_limit_are_removed_if_empty_and_merged_in_draw_order() {
    let directory = TiledDirectory::new();
    let padded = format_tmx(
        3,
        1,
        &[TILESET, &format_tile_layer("a", &["123"]), &format_tile_layer("empty", &["000"]).repeat(40)],
    );
    assert_eq!(get_imported_map(&directory.import(&padded).pack).layers.len(), 1);

    let repeated =
        [format_tile_layer("a", &["100"]), format_tile_layer("b", &["020"]), format_tile_layer("c", &["003"])]
            .concat()
            .repeat(15);
    let merged = directory.import(&format_tmx(3, 1, &[TILESET, &repeated, &format_tile_layer("d", &["400"])])).pack;
    let expected = directory.import(&format_tmx(3, 1, &[TILESET, &format_tile_layer("a", &["423"])])).pack;
    assert_eq!(get_imported_map(&merged).layers.len(), 32);
    assert!(render_tiles(&merged, "imported") == render_tiles(&expected, "imported"));
}
