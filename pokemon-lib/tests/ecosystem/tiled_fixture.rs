//! A pack whose map `yard` has every kind of layer and object, and an export of that map.

use pokemon_lib::{
    authoring::import::{
        tiled,
        tiled::{ExistingMapPolicy, ImportReport},
    },
    content::{Diagnostic, Pack, model::Map, tag},
};

use crate::{support::load_classic_pack, tiled_directory::TiledDirectory, tiled_document::TiledDocument};

const YARD: &str = r#"(
    name: "Yard", size: (8, 6), ground: "grass", tilesets: ["spare", "decor"],
    layers: [
        Terrain(name: "land", legend: {'~': "sea", '>': "ledge", 'T': "forest", '"': "tall_grass", 'p': "path"},
            rows: ["TT......", "TT..~~..", "....~~..", ".>>.....", "......\"\"", "........"]),
        Tiles(name: "roof", role: Above, rows: [". . . . . . . 1:0"]),
        Tiles(name: "decor", rows: [". . . . . . . 1:0", "", "", "", "", "1:1 1:2 1:3"]),
        Terrain(legend: {}, rows: ["........", "........", "........", "........", "........", "........"]),
    ],
    connections: [(side: Up, map: "lane", offset: 1)],
    markers: {"gate": (at: (3, 2), facing: Up), "well": (at: (3, 3))},
    things: [
        Person(id: "ann", at: (2, 2), sprite: "people/elder", when: Flag("t1"), script: [Face(Person("bob"), Up)]),
        Person(id: "bob", at: (2, 3), sprite: "people/elder", when: Flag("t2"), script: [Walk(Person("ann"), "well")]),
        Trigger(at: (4, 3), when: Flag("t3"), script: [GiveMoney(3)]),
        Trigger(at: (4, 4), when: Flag("t4"), script: [GiveMoney(4)]),
        Trigger(at: (4, 4), when: Flag("t5"), script: [GiveMoney(5)]),
        Prop(prop: "rock", at: (5, 3), when: Flag("t6"), script: [GiveMoney(6)]),
        Prop(prop: "rock", at: (5, 4), when: Flag("t7"), script: [GiveMoney(7)]),
        Item(id: "loot", at: (6, 1), item: "raft", count: 2, when: Flag("t8")),
        Obstacle(id: "boulder", at: (6, 2), prop: "rock", needs: "raft", when: Flag("t9")),
        Sign(at: (1, 4), text: "Keep <out>", prop: "sign", when: Flag("t10")),
        Warp(at: (2, 4), to: ("yard", "gate"), when: Flag("t11")),
    ],
)"#;
const LANE: &str = r#"(name: "Lane", size: (8, 2), ground: "grass", connections: [(side: Down, map: "yard", offset: -1)],
    things: [Warp(at: (0, 0), to: ("yard", "gate"))])"#;

pub struct ExportFixture {
    pub directory: TiledDirectory,
    pub pack: Pack,
    pub document: TiledDocument,
}

impl ExportFixture {
    /// Exports `yard` as `file_name`.
    pub fn new(file_name: &str) -> Self {
        let (directory, mut pack) = (TiledDirectory::new(), load_classic_pack());
        directory.write_image("decor.png", 32, 32);
        let image = std::fs::read(directory.get_path("decor.png")).unwrap();
        for path in ["tilesets/decor", "terrains/sea", "terrains/ledge", "items/raft"] {
            pack.add_file(&format!("art/{path}.png"), Ok(image.as_slice().into()));
        }
        for (path, text) in [
            ("items/raft.ron", r#"(name: "Raft", pocket: Key)"#),
            ("terrains/sea.ron", r#"(frames: 2, footing: Needs("raft"))"#),
            ("terrains/ledge.ron", "(footing: Ledge(Down))"),
            ("tilesets/spare.ron", r#"(art: "tilesets/decor", solid: [3])"#),
            ("tilesets/decor.ron", r#"(art: "tilesets/decor", solid: [3])"#),
            ("maps/yard.ron", YARD),
            ("maps/lane.ron", LANE),
        ] {
            pack.add_file(path, Ok(text.as_bytes().into()));
        }
        tiled::export_map(&pack, "yard", &directory.get_path(file_name)).unwrap();
        Self { document: TiledDocument::open(&directory.get_path(file_name)), directory, pack }
    }

    /// Saves the document, and replaces `yard` with it.
    pub fn import(&mut self) -> Result<ImportReport, Diagnostic> {
        self.document.save();
        let import = tiled::import_map(&self.pack, &self.document.path, "yard", ExistingMapPolicy::Replace)?;
        self.pack = import.pack;
        Ok(import.report)
    }

    pub fn get_map(&self) -> &Map {
        self.pack.get::<tag::Map>("yard").unwrap()
    }

    pub fn edit_map(&mut self) -> &mut Map {
        self.pack.get_mut::<tag::Map>("yard").unwrap()
    }
}
