//! Generates the maps and the story: chapters from west to east, each a town and its routes.
//!
//! Each chapter has a rival on the road, a parcel on a route that is traded in town for the tool that clears a later
//! route, and a guard who blocks the road until the town's leader is beaten.

use pokemon_lib::engine::Rect;

use super::{
    battle_data,
    battle_data::{FAMILIES_PER_SCALE, SHOP_STOCK},
    map_builder::{MapBuilder, ROAD_ROW},
    pack_writer::PackWriter,
};

/// With their buildings and routes, ten chapters have 215 maps.
const CHAPTERS_PER_SCALE: usize = 10;
const BUILDINGS_PER_TOWN: usize = 11;

fn count_routes(chapter: usize) -> usize {
    9 + chapter % 2
}

pub fn write_story(pack: &mut PackWriter) {
    let chapters = CHAPTERS_PER_SCALE * pack.scale;
    let list_maps = |chapter| (0..=count_routes(chapter)).map(move |index_in_chapter| (chapter, index_in_chapter));
    let maps: Vec<(usize, usize)> = (0..chapters).flat_map(list_maps).collect();
    let format_map_id = |&(chapter, index_in_chapter): &_| {
        if index_in_chapter == 0 { format!("town{chapter}") } else { format!("route{chapter}_{index_in_chapter}") }
    };
    let ids: Vec<String> = maps.iter().map(format_map_id).collect();
    for (index, &(chapter, index_in_chapter)) in maps.iter().enumerate() {
        let mut map_builder = MapBuilder::new_outdoor(
            pack,
            &ids[index],
            [index.checked_sub(1).map(|west| &ids[west]), ids.get(index + 1)],
        );
        let level = 2 + 50 * index / maps.len();
        match index_in_chapter {
            0 => populate_town(pack, &mut map_builder, chapter, level),
            _ => populate_route(pack, &mut map_builder, (chapter, index_in_chapter), index - chapter - 1, level),
        }
        if index + 1 == maps.len() {
            map_builder.add_npc(
                &format!("(40, {})", ROAD_ROW - 1),
                &format!(r#"script: [If(when: Beaten("leader{chapter}"), then: [End])]"#),
            );
        }
        map_builder.write(pack);
    }
    pack.add_sample_asset("art/trainers/", "trainer", ".png");
    pack.copy_file("art/terrains/fence.png", "art/terrains/ledge.png");
    pack.add_document("terrains/ledge", "(edges: true, footing: Ledge(Left))".into());
    let manifest = r#"(
    format: 2,
    id: "big",
    title: "The Long Road",
    fallback_move: "move0",
    day_and_night: true,
    fast_travel: Beaten("leader1"),
    hero: (name: "Robin", sprite: "people/hero"),
    start: (place: ("town0", "square"), party: [(species: "species0", level: 8)], money: 1000),
    music: (title: "title", wild: "battle", trainer: "battle", victory: "victory"),
)
"#;
    pack.add_document("pack", manifest.into());
}

/// Returns a `script` field of dialogue, part of which changes once the leader of `chapter` is beaten.
fn generate_dialogue(pack: &mut PackWriter, chapter: usize) -> String {
    let [first, after, before] = [(); 3].map(|()| pack.generate_sentence());
    format!(
        r#"script: [Say({first:?}), If(when: Beaten("leader{chapter}"), then: [Say({after:?})], else: [Say({before:?})])]"#
    )
}

fn write_trainer(pack: &mut PackWriter, id: &str, level: usize, boss: bool) {
    let member = |_| {
        format!(r#"(species: "species{}", level: {level})"#, 2 * pack.roll_in_range(0..FAMILIES_PER_SCALE * pack.scale))
    };
    let team: Vec<String> = (0..1 + usize::from(boss) + level / 25).map(member).collect();
    let dialogue = format!("challenge: {:?}, defeat: {:?}", pack.generate_sentence(), pack.generate_sentence());
    let text = format!(
        r#"(name: "Rambler", sprite: "trainers/trainer", team: [{}], prize: {}, {dialogue}, boss: {boss})"#,
        team.join(", "),
        20 * level
    );
    pack.add_document(&format!("trainers/{id}"), text);
}

fn populate_town(pack: &mut PackWriter, map_builder: &mut MapBuilder, chapter: usize, level: usize) {
    map_builder.add_field(format!(
        r#"pin: ({}, {}), landing: "square""#,
        20 + chapter % 20 * 18,
        30 + chapter / 20 % 20 * 8
    ));
    map_builder.add_marker("square", 28, ROAD_ROW);
    for building in 0..BUILDINGS_PER_TOWN {
        let (id, x) = (format!("house{chapter}_{building}"), 4 + 4 * building as i32);
        map_builder.add_object(format!(r#"Prop(prop: "house_red", at: ({x}, {}))"#, ROAD_ROW - 5));
        map_builder.add_object(format!(r#"Warp(at: ({}, {}), to: ({id:?}, "door"))"#, x + 1, ROAD_ROW - 2));
        map_builder.add_marker(&id, x + 1, ROAD_ROW - 1);
        map_builder.add_npc(
            &format!("({x}, {})", ROAD_ROW + 4),
            &format!("habit: Wander(2), {}", generate_dialogue(pack, chapter)),
        );
        let mut room = MapBuilder::new_room(&id, &format!("town{chapter}"));
        let npc_fields = generate_main_npc(pack, chapter, building, level);
        room.add_npc("(7, 3)", &npc_fields);
        room.add_npc("(3, 6)", &generate_dialogue(pack, chapter));
        room.add_object(format!(r#"Sign(at: (11, 2), prop: "sign", text: {:?})"#, pack.generate_sentence()));
        room.write(pack);
    }
}

/// Returns the RON fields of the main NPC of `building`.
fn generate_main_npc(pack: &mut PackWriter, chapter: usize, building: usize, level: usize) -> String {
    let (parcel, tool) = (format!("parcel{chapter}"), format!("tool{chapter}"));
    match building {
        0 => "script: [Heal, WakeHere]".into(),
        1 => format!("script: [Shop({SHOP_STOCK})]"),
        2 => {
            write_trainer(pack, &format!("leader{chapter}"), level + 3, true);
            format!(r#"trainer: "leader{chapter}", sight: 0, {}"#, generate_dialogue(pack, chapter))
        }
        3 => {
            for id in [&parcel, &tool] {
                battle_data::write_item(pack, id, "pocket: Key");
            }
            let request_text = pack.generate_sentence();
            format!(
                "script: [If(when: Has({parcel:?}), then: [Take({parcel:?}, 1), Give({tool:?}, 1)], else: [Say({request_text:?})])]"
            )
        }
        4 => {
            let gift = format!(r#"Ask("A tonic?", [("Yes", [Give("tonic", 1), Set("gift{chapter}")]), ("No", [])])"#);
            format!(
                r#"script: [If(when: Flag("gift{chapter}"), then: [Say({:?})], else: [{gift}])]"#,
                pack.generate_sentence()
            )
        }
        _ => generate_dialogue(pack, chapter),
    }
}

/// `route_index` counts the routes of all chapters.
fn populate_route(
    pack: &mut PackWriter,
    map_builder: &mut MapBuilder,
    (chapter, index_in_chapter): (usize, usize),
    route_index: usize,
    level: usize,
) {
    for x in [4, 22, 42] {
        map_builder.fill_area(Rect::new(x, ROAD_ROW + 2 - pack.roll_in_range(0..6) as i32, 7, 5), b'w');
    }
    map_builder.fill_area(Rect::new(34, ROAD_ROW + 2, 1, 4), b'<');
    let family = |entry_index: usize| (3 * route_index + entry_index) % (FAMILIES_PER_SCALE * pack.scale);
    let wild =
        |entry_index| format!(r#"(species: "species{}", levels: ({level}, {}))"#, 2 * family(entry_index), level + 1);
    map_builder.add_field(format!("encounters: [(creatures: [{}])]", (0..5).map(wild).collect::<Vec<_>>().join(", ")));
    for x in [13, 19, 31] {
        let id = format!("trainer{route_index}_{x}");
        write_trainer(pack, &id, level, false);
        map_builder.add_npc(
            &format!("({x}, {})", ROAD_ROW - 2),
            &format!("trainer: {id:?}, script: [Say({:?})]", pack.generate_sentence()),
        );
    }
    let pickup_item = if index_in_chapter == 2 { format!("parcel{chapter}") } else { "tonic".into() };
    map_builder
        .add_object(format!(r#"Item(id: "find", at: (16, {}), item: {pickup_item:?}, prop: "rock")"#, ROAD_ROW + 5));
    map_builder.add_object(format!(
        r#"Sign(at: (3, {}), prop: "sign", text: {:?})"#,
        ROAD_ROW - 1,
        pack.generate_sentence()
    ));
    if index_in_chapter == 4 {
        let gap = map_builder.add_gate();
        map_builder.add_object(format!(r#"Obstacle(id: "thicket", at: {gap}, prop: "bush", needs: "tool{chapter}")"#));
    } else if index_in_chapter == 6 {
        write_trainer(pack, &format!("rival{chapter}"), level, true);
        let battle = format!(r#"Battle(foe: Trainer("rival{chapter}"), win: [Set("rival{chapter}")])"#);
        let script = format!("script: [Tell({:?}), {battle}]", pack.generate_sentence());
        map_builder.add_object(format!(
            r#"Trigger(at: (1, {ROAD_ROW}), size: (1, 2), when: Not(Flag("rival{chapter}")), {script})"#
        ));
    } else if index_in_chapter == count_routes(chapter) {
        let (gap, dialogue) = (map_builder.add_gate(), pack.generate_sentence());
        map_builder.add_npc(&gap, &format!(r#"when: Not(Beaten("leader{chapter}")), script: [Say({dialogue:?})]"#));
    }
}
