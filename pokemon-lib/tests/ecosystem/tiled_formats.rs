//! Tests of reading Tiled's file formats and encodings.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    read::{GzEncoder, ZlibEncoder},
};
use pokemon_lib::{
    authoring::import::{tiled, tiled::ExistingMapPolicy},
    content::{
        Kind,
        model::{Layer, MapObject},
        tag,
    },
    engine::Point,
};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::tiled_directory::{
    TILESET, TiledDirectory, format_object, format_object_layer, format_tile_layer, format_tmx, get_imported_map,
    render_tiles,
};

const JSON_TILESET: &str = r#"{"name": "Small Tiles", "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}"#;

fn format_json_map(tileset: &str, data: &str) -> String {
    format!(
        r#"{{"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,
            "tilesets": [{{"firstgid": 1, "source": "{tileset}"}}],
            "layers": [{{"type": "tilelayer", "name": "a", "width": 2, "height": 2, {data}}}]}}"#
    )
}

fn read_all_bytes(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_encoding_in_either_syntax_gives_the_same_map() {
    let directory = TiledDirectory::new();
    directory.write_text("tiles.tsx", TILESET);
    directory.write_text("tiles.tsj", JSON_TILESET);
    let expected = directory.import(&format_tmx(2, 2, &[TILESET, &format_tile_layer("a", &["10", "34"])])).pack;
    assert_eq!(render_tiles(&expected, "imported")[(9, 10)].0, [25, 2, 9, 255]);

    let format_xml_map = |data: &str| {
        format_tmx(
            2,
            2,
            &[r#"<tileset firstgid="1" source="tiles.tsj"/><layer name="a" width="2" height="2">"#, data, "</layer>"],
        )
    };
    let raw = [1_u32, 0, 3, 4].map(u32::to_le_bytes).concat();
    let compressed = [
        ("", raw.clone()),
        ("zlib", read_all_bytes(ZlibEncoder::new(&raw[..], Compression::fast()))),
        ("gzip", read_all_bytes(GzEncoder::new(&raw[..], Compression::fast()))),
        ("zstd", compress_to_vec(&raw[..], CompressionLevel::Fastest)),
    ];
    let mut files = vec![
        format_xml_map(r#"<data><tile gid="1"/><tile/><tile gid="3"/><tile gid="4"/></data>"#),
        format!("\u{feff}{}", format_json_map("tiles.tsj", r#""data": [1, 0, 3, 4]"#).replace('\n', "\r\n")),
    ];
    for (compression, text) in compressed.map(|(compression, bytes)| (compression, STANDARD.encode(bytes))) {
        files.push(format_xml_map(&format!("<data encoding='base64' compression='{compression}'>\n {text}\n</data>")));
        files.push(format_json_map(
            "tiles.tsx",
            &format!(r#""encoding": "base64", "compression": "{compression}", "data": "{text}""#),
        ));
    }
    for file in files {
        assert_eq!(get_imported_map(&directory.import(&file).pack), get_imported_map(&expected), "{file}");
    }
}

#[test]
fn all_eight_flips_are_drawn_as_tiled_draws_them() {
    let gids: Vec<String> = (0..8_u32).map(|flips| (flips << 29 | 1).to_string()).collect();
    let tiles = format!(r#"<layer width="8" height="1"><data encoding="csv">{}</data></layer>"#, gids.join(","));
    let bitmap = render_tiles(&TiledDirectory::new().import(&format_tmx(8, 1, &[TILESET, &tiles])).pack, "imported");
    // The source pixel that is drawn at (1, 2) of each cell. From the lowest bit, the flags are diagonal, vertical and
    // horizontal.
    let actual: Vec<(u8, u8)> =
        (0..8).map(|cell| bitmap[(cell * 8 + 1, 2)]).map(|pixel| (pixel[0], pixel[1])).collect();
    assert_eq!(actual, [(1, 2), (2, 1), (1, 5), (5, 1), (6, 2), (2, 6), (6, 5), (5, 6)]);
}

#[test]
fn margin_spacing_and_a_transparent_colour_are_applied() {
    let directory = TiledDirectory::new();
    directory.write_image("spaced.png", 20, 10);
    let tileset = r#"<tileset firstgid="1" tilewidth="8" tileheight="8" margin="1" spacing="2">
        <image source="spaced.png" trans="0c0109"/></tileset>"#;
    let bitmap = render_tiles(
        &directory.import(&format_tmx(1, 1, &[tileset, &format_tile_layer("a", &["2"])])).pack,
        "imported",
    );
    assert_eq!([bitmap[(0, 0)].0, bitmap[(1, 0)].0], [[11, 1, 9, 255], [0; 4]]);
}

#[test]
fn a_collection_keeps_each_image_size_and_requires_only_used_images() {
    let directory = TiledDirectory::new();
    directory.write_image("tall.png", 8, 16);
    let tileset = r#"<tileset firstgid="1" name="things"><tile id="1"><image source="gone.png"/></tile>
        <tile id="2" x="8" y="0" width="8" height="8"><image source="tiles.png"/></tile>
        <tile id="6"><image source="tall.png"/></tile></tileset>"#;
    let bitmap = render_tiles(
        &directory.import(&format_tmx(2, 2, &[tileset, &format_tile_layer("a", &["00", "37"])])).pack,
        "imported",
    );
    assert_eq!([(0, 0), (0, 8), (8, 0)].map(|position| bitmap[position].0), [[0; 4], [8, 0, 9, 255], [0, 0, 9, 255]]);
    assert!(
        directory.get_import_error(&format_tmx(1, 1, &[tileset, &format_tile_layer("a", &["2"])])).contains("gone.png")
    );
}

#[test]
fn layers_inherit_group_opacity_and_visibility_and_tiles_keep_their_animation() {
    let frames = r#"<tile id="0"><animation><frame tileid="2" duration="90"/><frame tileid="3" duration="10"/></animation></tile>"#;
    let (tileset, inner) =
        (TILESET.replace("</tileset>", &format!("{frames}</tileset>")), format_tile_layer("a", &["1"]));
    let groups = format!(
        r#"<group opacity="0.5"><group opacity="0.5">{inner}</group><group visible="0">{inner}</group></group>"#
    );
    let pack = TiledDirectory::new().import(&format_tmx(1, 1, &[&tileset, &groups])).pack;
    let [Layer::Tiles(translucent), Layer::Tiles(hidden)] = &get_imported_map(&pack).layers[..] else {
        panic!("expected two tile layers")
    };
    assert_eq!([(translucent.opacity, translucent.hidden), (hidden.opacity, hidden.hidden)], [(25, false), (50, true)]);
    assert_eq!(pack.get::<tag::Tileset>("small_tiles").unwrap().animations[&0], [(2, 90), (3, 10)]);
}

#[test]
fn an_infinite_map_is_cropped_to_its_tiles_and_its_objects_move_with_them() {
    let body = r#"<layer><data encoding="csv"><chunk x="-4" y="-2" width="2" height="2">0,0,0,1</chunk>
        <chunk x="0" y="0" width="2" height="2">2,0,0,0</chunk></data></layer>
        <objectgroup><object class="marker" name="start" x="4" y="4"><point/></object></objectgroup>"#;
    let pack =
        TiledDirectory::new().import(&format_tmx(30, 30, &[TILESET, body]).replace("<map", "<map infinite='1'")).pack;
    assert_eq!(
        (get_imported_map(&pack).size, get_imported_map(&pack).markers["start"].at),
        (Point::new(4, 2), Point::new(3, 1))
    );
}

#[test]
fn an_identical_tileset_is_reused_and_a_different_one_with_the_same_name_is_not_overwritten() {
    let directory = TiledDirectory::new();
    let first = directory.import(&format_tmx(1, 1, &[TILESET, &format_tile_layer("a", &["1"])])).pack;
    let import_again =
        || tiled::import_map(&first, &directory.get_path("map.tmx"), "again", ExistingMapPolicy::Reject).unwrap().pack;
    assert_eq!(
        [Kind::Tileset, Kind::Image].map(|kind| import_again().list_names(kind) == first.list_names(kind)),
        [true; 2]
    );

    directory.write_image("tiles.png", 16, 8);
    assert_eq!(&**import_again().get::<tag::Map>("again").unwrap().tilesets[0].name(), "small_tiles_2");
    assert_eq!(import_again().get::<tag::Image>("tilesets/small_tiles").unwrap().size(), Point::new(32, 8));
}

#[test]
fn unsupported_features_are_reported() {
    let body = r#"<imagelayer name="Sky"/><objectgroup name="Events"><object type="chest"/><object type="chest"/></objectgroup>"#;
    let report = TiledDirectory::new()
        .import(&format_tmx(2, 1, &[TILESET, &format_tile_layer("a", &["19"]), body]))
        .report
        .to_string();
    let expected = r#"Left out:
  a tile on "a" that no tileset has
  an object of the class `chest` on "Events" (2 times)
  the image layer "Sky""#;
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn invalid_files_are_rejected_with_the_file_name_and_the_cause() {
    let (directory, valid_map) = (TiledDirectory::new(), format_tmx(1, 1, &[TILESET, &format_tile_layer("a", &["1"])]));
    let cases = [
        (valid_map.replace("orthogonal", "isometric"), "map.tmx: the map's orientation is isometric"),
        (valid_map.replace("orthogonal", "hexagonal"), "map.tmx: the map's orientation is hexagonal"),
        (valid_map.replace("tiles.png", "lost.png"), "lost.png: "),
        (valid_map.replace(">1<", ">1,1<"), "too many tiles"),
        (valid_map.replace(">1<", ">one<"), "`one` is not a global tile id"),
        (valid_map.replace("<layer ", "<layer\u{a0}"), "replace it with a plain space"),
        (valid_map.replace("csv", "base64"), "invalid base64"),
        (valid_map.replace("</map>", ""), "unexpected end of file"),
        (valid_map.replace(r#"height="1""#, "\nheight='tall'"), "map.tmx:1:1: height=\"tall\""),
        (valid_map.replace(r#"tilewidth="8""#, r#"tilewidth="0""#), "outside the limit"),
        (format_tmx(5000, 1, &[]), "limit of 1024 x 1024"),
        (valid_map.replace(r#""a" width="1""#, r#""a" width="2000000000""#), "limit of 1024 x 1024"),
        (format_tmx(1, 1, &[TILESET, &format_tile_layer("a", &["1"]).repeat(33)]), "limit of 32"),
        (format_tmx(1, 1, &[&format_tile_layer("a", &["0"]).repeat(257)]), "limit of 256"),
        (format_tmx(1, 1, &[&"<group>".repeat(100_000)]), "limit of 64 levels"),
        ("{}".into(), "not a Tiled map"),
        (format_json_map("lost.tsj", r#""data": []"#), "lost.tsj: "),
    ];
    for (text, cause) in cases {
        let error = directory.get_import_error(&text);
        assert!(error.contains(cause), "{error}");
    }
    let pack = directory.import(&valid_map).pack;
    for (id, cause) in [
        ("town", "`town` is already there"),
        ("Town", "`town` is already there"),
        ("con", "cannot be an id"),
        ("../up", "cannot be an id"),
    ] {
        let error =
            tiled::import_map(&pack, &directory.get_path("map.tmx"), id, ExistingMapPolicy::Reject).err().unwrap();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_tileset_may_be_a_bmp_a_gif_or_a_jpeg() {
    let directory = TiledDirectory::new();
    let bitmap = image::RgbImage::from_fn(32, 8, |x, _| [x as u8 / 8 * 60, 120, 40].into());
    for (name, tolerance) in [("tiles.bmp", 0), ("tiles.gif", 0), ("tiles.jpg", 6)] {
        bitmap.save(directory.get_path(name)).unwrap();
        let import = directory.import(&format_tmx(
            1,
            1,
            &[&TILESET.replace("tiles.png", name), &format_tile_layer("a", &["3"])],
        ));
        let pixel = render_tiles(&import.pack, "imported")[(4, 4)].0;
        assert!(pixel.iter().zip([120, 120, 40, 255]).all(|(a, b)| a.abs_diff(b) <= tolerance), "{name}: {pixel:?}");
    }
}

#[test]
fn decomposed_unicode_gives_the_same_map() {
    let import = |word: &str| {
        let object_xml = [
            format_object("marker", word, (0, 0), &[]),
            format_object("person", word, (1, 0), &[("name", word), ("text", word)]),
            format_object("warp", "", (2, 0), &[("map", "imported"), ("marker", word)]),
        ];
        let object_xml = format_object_layer("a", &object_xml.each_ref().map(String::as_str));
        let text =
            format_tmx(4, 1, &[&TILESET.replace("Small Tiles", word), &format_tile_layer("a", &["1111"]), &object_xml]);
        (
            get_imported_map(&TiledDirectory::new().import(&text).pack).clone(),
            tiled::suggest_map_id(format!("{word}.tmx").as_ref()),
        )
    };
    let (map, id) = import("fore\u{302}t");
    let [MapObject::Person(npc), MapObject::Warp(warp)] = &map.things[..] else { panic!("{:?}", map.things) };
    assert_eq!([&*id, map.tilesets[0].name(), &npc.id, &npc.name, &warp.to.1], ["forêt"; 5]);
    assert_eq!((map, id), import("forêt"));
}

#[test]
fn duplicate_names_get_unique_numeric_suffixes() {
    let npcs = ["kid", "kid_2", "kid", "kid", "kid_3"].map(|name| format_object("person", name, (0, 0), &[]));
    let pack = TiledDirectory::new().import(&format_tmx(2, 1, &[&format_object_layer("a", &[&npcs.concat()])])).pack;
    let ids = Vec::from_iter(get_imported_map(&pack).things.iter().map(|thing| &**thing.id().unwrap()));
    assert_eq!(ids, ["kid", "kid_2", "kid_3", "kid_4", "kid_3_2"]);
}

#[test]
fn a_map_with_more_objects_than_the_parser_limit_is_rejected() {
    let wide_warp =
        format_object("warp", "", (0, 0), &[("map", "imported"), ("marker", "start")]).replace("\"8\"", "\"512\"");
    let object_xml = format_object_layer("a", &[&format_object("marker", "start", (0, 0), &[]), &wide_warp.repeat(15)]);
    let error = TiledDirectory::new().get_import_error(&format_tmx(64, 64, &[&object_xml]));
    assert!(
        error.ends_with("map.tmx: it has too many objects: this list is past the limit of 60000 entries"),
        "{error}"
    );
}
