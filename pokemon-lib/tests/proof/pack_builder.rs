//! Builds small test packs from ASCII maps, on top of the classic pack.

use std::sync::{Arc, LazyLock};

use pokemon_lib::content::{Content, Pack, tag};

static CLASSIC: LazyLock<Pack> =
    LazyLock::new(|| Pack::from_files(pokemon_content::pack("classic").into_iter().flatten()));

/// In a map's rows: `#` is a wall, `v ^ < >` are ledges, `~` is water that requires the `raft`, and `"` is tall grass.
/// A capital letter or a digit is a marker, and `@A` in the map's fields expands to the position of marker `A`. The
/// game starts at `S` on `town`.
#[derive(Clone, Debug, Default)]
pub struct TestPackBuilder {
    files: Vec<(String, String)>,
    settings: String,
    without_creature: bool,
}

impl TestPackBuilder {
    pub fn from_town(rows: &[&str], objects: &str) -> Self {
        Self::default().with_map("town", rows, objects, "")
    }

    pub fn with_map(self, id: &str, rows: &[&str], objects: &str, fields: &str) -> Self {
        let (mut fields, mut markers) = (format!("things: [{objects}], {fields}"), String::new());
        let is_marker = |symbol: char| symbol.is_ascii_uppercase() || symbol.is_ascii_digit();
        for (y, row) in rows.iter().enumerate() {
            for (x, symbol) in row.chars().enumerate().filter(|&(_, symbol)| is_marker(symbol)) {
                fields = fields.replace(&format!("@{symbol}"), &format!("({x}, {y})"));
                markers += &format!("\"{symbol}\": (at: ({x}, {y})),");
            }
        }
        let size = (rows[0].len(), rows.len());
        let rows: Vec<String> = rows.iter().map(|row| row.replace(is_marker, ".")).collect();
        let legend =
            r#"'#': "fence", 'v': "down", '^': "up", '<': "left", '>': "right", '~': "lake", '"': "tall_grass""#;
        let text = format!(
            r#"(name: "{id}", size: {size:?}, ground: "grass", layers: [Terrain(legend: {{{legend}}}, rows: {rows:?})],
            markers: {{{markers}}}, encounters: [(creatures: [(species: "gourdle", levels: (2, 2))])], {fields})"#
        );
        self.with_file(&format!("maps/{id}.ron"), &text)
    }

    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.into(), text.into()));
        self
    }

    /// Adds fields to `pack.ron`.
    pub fn with_settings(mut self, settings: &str) -> Self {
        self.settings += &format!("{settings},");
        self
    }

    pub fn without_creature(self) -> Self {
        Self { without_creature: true, ..self }
    }

    pub fn with_item(self, id: &str, pocket: &str) -> Self {
        self.with_file(&format!("items/{id}.ron"), &format!(r#"(name: "{id}", pocket: {pocket}, price: 10)"#))
    }

    pub fn with_trainer(self, id: &str, level: u8) -> Self {
        let team = format!(r#"[(species: "gourdle", level: {level})]"#);
        self.with_file(
            &format!("trainers/{id}.ron"),
            &format!(r#"(name: "{id}", sprite: "people/elder", team: {team}, boss: true)"#),
        )
    }

    pub fn build_content(self) -> Arc<Content> {
        let party = if self.without_creature { "" } else { r#"(species: "emberam", level: 8)"# };
        let manifest = format!(
            r#"(format: 2, id: "sketch", title: "Sketch", fallback_move: "attack", {}
            formulas: (stats: Classic, damage: Classic, experience: Classic, catch: Classic, escape: Classic),
            hero: (name: "Robin", sprite: "people/hero"), start: (place: ("town", "S"), party: [{party}]))"#,
            self.settings
        );
        let mut builder = self.with_file("pack.ron", &manifest).with_file("props/counter.ron", "(counter: true)");
        builder =
            builder.with_item("key", "Key").with_item("pass", "Key").with_item("raft", "Key").with_item("gem", "Goods");
        builder = builder.with_trainer("rival", 2).with_file("terrains/lake.ron", r#"(footing: Needs("raft"))"#);
        for direction in ["Down", "Up", "Left", "Right"] {
            builder = builder.with_file(
                &format!("terrains/{}.ron", direction.to_lowercase()),
                &format!("(footing: Ledge({direction}))"),
            );
        }
        let mut pack = CLASSIC.clone();
        for (path, text) in &builder.files {
            pack.add_file(path, Ok(text.as_bytes().into()));
        }
        let maps = pack.documents::<tag::Map>().values().map(|map| &map.error);
        assert_eq!(maps.chain([&pack.manifest.error]).flatten().next(), None);
        Content::compile(&pack)
    }
}

pub fn format_npc(marker: char, script: &str) -> String {
    format_conditional_npc(marker, "Always", script)
}

pub fn format_conditional_npc(marker: char, when: &str, script: &str) -> String {
    format!(r#"Person(id: "{marker}", at: @{marker}, sprite: "people/elder", when: {when}, script: [{script}]),"#)
}

/// Returns the RON of an NPC for the trainer `id`, with the extra `fields`.
pub fn format_trainer(marker: char, id: &str, fields: &str) -> String {
    format!(r#"Person(id: "{marker}", at: @{marker}, sprite: "people/elder", trainer: "{id}", {fields}),"#)
}

pub fn format_pickup(marker: char, item: &str) -> String {
    format!(r#"Item(id: "{marker}", at: @{marker}, item: "{item}", prop: "rock"),"#)
}

/// Returns the RON of an obstacle that a player with `item` removes permanently.
pub fn format_door(marker: char, item: &str) -> String {
    format!(r#"Obstacle(id: "{marker}", at: @{marker}, prop: "bush", needs: "{item}"),"#)
}

pub fn format_trigger(marker: char, when: &str, script: &str) -> String {
    format!("Trigger(at: @{marker}, when: {when}, script: [{script}]),")
}

pub fn format_warp(marker: char, map: &str, to: char) -> String {
    format!(r#"Warp(at: @{marker}, to: ("{map}", "{to}")),"#)
}

/// Returns the RON of the trigger at `E` that ends the game.
pub fn format_ending() -> String {
    format_trigger('E', "Always", "End")
}
