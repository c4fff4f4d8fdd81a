//! Widening the image of a tileset.

use pokemon_lib::{
    authoring::{Draft, edit::maps, import::media},
    content::{Content, Kind, tag},
    engine::Bitmap,
    screens::field::map_view::{RenderDetail, render_map_image},
};

use crate::load_classic_draft;

fn render_strip(draft: &Draft) -> Bitmap {
    let content = Content::compile(&draft.pack);
    render_map_image(&content, content.find_id("strip").unwrap(), RenderDetail::TilesOnly).unwrap()
}

#[test]
fn a_wider_image_leaves_maps_unchanged_before_and_after_renumbering() {
    let directory = tempfile::tempdir().unwrap();
    let write_image = |width: u32| {
        let path = directory.path().join("sheet.png");
        Bitmap::from_fn(width, 32, |x, y| [x as u8, y as u8, 0, 255].into()).save(&path).unwrap();
        path
    };
    let mut draft = load_classic_draft();
    media::import_file(&mut draft, Kind::Tileset, "sheet", &write_image(32)).unwrap();
    assert_eq!(draft.pack.get::<tag::Tileset>("sheet").unwrap().columns, Some(2));

    let tileset = r#"(art: "tilesets/sheet", solid: [2], passability: {3: ()}, animations: {2: [(3, 9)]})"#;
    let map = r#"(name: "", size: (4, 1), tilesets: ["sheet", "details"], layers: [Tiles(rows: ["1 2 3x 1:9"])])"#;
    draft.set_file("tilesets/sheet.ron", Some(tileset.as_bytes().into()));
    draft.set_file("maps/strip.ron", Some(map.as_bytes().into()));
    let expected = render_strip(&draft);
    media::replace_media(&mut draft, Kind::Image, "tilesets/sheet", &write_image(48)).unwrap();
    assert!(render_strip(&draft) == expected);

    maps::adopt_added_columns(&mut draft.pack, "sheet");
    assert!(render_strip(&draft) == expected);
    let tileset = draft.pack.get::<tag::Tileset>("sheet").unwrap();
    assert_eq!((tileset.columns, &tileset.solid[..]), (Some(3), &[3][..]));
    assert!(tileset.passability.contains_key(&4));
    assert_eq!(tileset.animations[&3], [(4, 9)]);
}
