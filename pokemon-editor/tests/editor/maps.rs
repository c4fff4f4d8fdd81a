//! Tests of the map canvas and the world view.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use pokemon_lib::{
    content::{
        Kind,
        link::layout::Walkability,
        model::{Map, MapObject, Passability},
        tag,
    },
    engine::{Direction, Point},
};

use crate::driver::EditorDriver;

fn get_town_map(driver: &EditorDriver) -> Map {
    driver.get_pack().get::<tag::Map>("town").unwrap().clone()
}

fn count_solid_tiles_in_game(driver: &EditorDriver) -> usize {
    let content = &driver.get_game().context().content;
    let id = content.find_id::<tag::Map>("town").unwrap();
    let is_solid =
        |&position: &_| content.get_layout(id).cells.get(position).unwrap().walkability == Walkability::Solid;
    content[id].bounds().points().filter(is_solid).count()
}

#[test]
fn a_paint_stroke_updates_the_game_and_is_one_undo_step() {
    let mut driver = EditorDriver::new();
    let (before, solid_tile_count) = (get_town_map(&driver), count_solid_tiles_in_game(&driver));
    driver.click("fence");
    driver.drag_widget("Map canvas", [-64.0, -24.0], [64.0, -24.0]);
    assert_eq!(count_solid_tiles_in_game(&driver), solid_tile_count + 9);
    driver.press_ctrl(Key::Z);
    assert_eq!(get_town_map(&driver), before);
    driver.press_ctrl(Key::Y);
    assert_eq!(count_solid_tiles_in_game(&driver), solid_tile_count + 9);
}

#[test]
fn blocked_sides_are_painted_and_erased_on_cells() {
    let mut driver = EditorDriver::new();
    driver.click("Block sides");
    driver.click("No exit: Up");
    driver.drag_widget("Map canvas", [-64.0, -24.0], [64.0, -24.0]);
    let expected = Passability { no_entry: Direction::Up.into(), ..Passability::OPEN };
    assert_eq!(Vec::from_iter(get_town_map(&driver).passability.into_values()), [expected; 9]);
    driver.click("Erase blocked sides");
    driver.click_map([64.0, -24.0]);
    assert_eq!(get_town_map(&driver).passability.len(), 8);
}

#[test]
fn a_locked_layer_cannot_be_painted() {
    let mut driver = EditorDriver::new();
    let before = get_town_map(&driver);
    driver.click("Lock land");
    driver.click("water");
    driver.click("Flood fill");
    driver.click_map([8.0, 8.0]);
    assert_eq!(get_town_map(&driver), before);
    driver.click("Lock land");
    driver.click_map([8.0, 8.0]);
    assert_ne!(get_town_map(&driver), before);
}

#[test]
fn a_new_item_does_not_reuse_the_id_of_a_deleted_item() {
    let mut driver = EditorDriver::new();
    let object_count = get_town_map(&driver).things.len();
    let [first, second] = [[40.0, -24.0], [-40.0, -24.0]].map(|position| {
        driver.click("Place an item");
        driver.click_map(position);
        let id = get_town_map(&driver).things[object_count].id().cloned();
        driver.press_ctrl(Key::Z);
        id
    });
    assert_ne!(first, second);
}

#[test]
fn a_trainer_is_placed_dragged_and_fought() {
    let mut driver = EditorDriver::new();
    driver.click("Place a trainer");
    driver.click_map([40.0, -24.0]);
    let initial_position = get_town_map(&driver).things.last().unwrap().position();
    driver.drag_widget("Map canvas", [40.0, -24.0], [72.0, -24.0]);
    assert_eq!(get_town_map(&driver).things.last().unwrap().position().x, initial_position.x + 2);
    driver.click("Fight this now");
    driver.wait_until(|driver| driver.get_game().observe().screens.contains(&"battle"));
}

#[test]
fn the_door_tool_creates_a_room_and_play_starts_on_any_tile() {
    let mut driver = EditorDriver::new();
    driver.click("Link a door both ways");
    driver.click_map([8.0, 8.0]);
    driver.click("Make a room behind it");
    assert!(matches!(get_town_map(&driver).things.last(), Some(MapObject::Warp(_))));
    driver.click("Play from a tile");
    driver.click_map([0.0, 8.0]);
    assert_eq!(driver.get_game().observe().map.as_deref(), Some("town_house"));
    driver.press_ctrl(Key::Z);
    assert!(!driver.get_pack().contains(Kind::Map, "town_house"));
}

#[test]
fn maps_are_connected_by_dragging_and_a_resize_is_one_undo_step() {
    let mut driver = EditorDriver::new();
    driver.click("New map");
    driver.submit_text("route");
    driver.open_page("World");
    let [route_area, town_area] = ["Map route", "Map town"].map(|label| driver.app.get_by_label(label).rect());
    driver.drag_widget("Map route", [0.0; 2], [town_area.left() - route_area.right(), 0.0]);
    let before = get_town_map(&driver);
    assert_eq!(before.connections.len(), 1);
    driver.open_page("town");
    driver.click("Map");
    driver.fill_field("Top", "3");
    driver.click("Resize");
    assert_eq!(get_town_map(&driver).connections[0].offset, before.connections[0].offset + 3);
    driver.press_ctrl(Key::Z);
    assert_eq!(get_town_map(&driver), before);
}

#[test]
fn the_player_stays_on_the_same_tile_after_a_resize_and_its_undo() {
    let mut driver = EditorDriver::new();
    driver.click("Play from a tile");
    driver.click_map([-8.0, -24.0]);
    let start = driver.get_game().observe().position.unwrap();
    driver.click("Map");
    driver.fill_field("Left", "7");
    driver.click("Resize");
    assert_eq!(driver.get_game().observe().position, Some(start + Point::new(7, 0)));
    driver.press_ctrl(Key::Z);
    assert_eq!(driver.get_game().observe().position, Some(start));
}

#[test]
fn renaming_a_door_marker_updates_the_warp_that_targets_it() {
    let mut driver = EditorDriver::new();
    driver.click("Link a door both ways");
    driver.click_map([8.0, 8.0]);
    driver.click("Make a room behind it");
    driver.open_page("town");
    driver.click_map([8.0, 8.0]);
    driver.click("Select the marker from_town_house");
    driver.click("Rename…");
    driver.submit_text("porch");
    let Some(MapObject::Warp(return_warp)) = driver.get_pack().get::<tag::Map>("town_house").unwrap().things.last()
    else {
        panic!()
    };
    assert!(&*return_warp.to.1 == "porch" && get_town_map(&driver).markers.contains_key("porch"));
}

#[test]
fn renaming_an_npc_updates_the_script_that_references_it() {
    let map = r#"(
        name: "Town", size: (3, 3), ground: "grass", markers: {"start": (at: (0, 0))},
        things: [Person(id: "elder", at: (1, 1), sprite: "people/elder", script: [Face(Person("elder"), Up)])],
    )"#;
    let mut driver = EditorDriver::with_files(&[("maps/town.ron", map)]);
    driver.click_map([0.0, 0.0]);
    driver.click("Rename…");
    driver.submit_text("Old Tom");
    driver.press_ctrl(Key::S);
    assert_eq!(driver.read_pack_files()["maps/town.ron"], map.replace("\"elder\"", "\"old_tom\"").as_bytes());
}

#[test]
fn a_layer_stays_locked_when_layers_are_reordered() {
    let mut driver = EditorDriver::new();
    driver.click("Lock land");
    driver.click("Add a tile layer");
    driver.click("Settings of land");
    driver.click("Raise");
    let before = get_town_map(&driver);
    driver.click("water");
    driver.click_map([8.0, 8.0]);
    assert!(get_town_map(&driver) == before && driver.has_label("That layer is locked"));
}

#[test]
fn raising_an_encounters_minimum_level_raises_its_maximum() {
    let mut driver = EditorDriver::new();
    driver.click("Encounters");
    driver.app.get_all_by_label("Encounter").next().unwrap().focus();
    driver.run_frames();
    driver.press_ctrl(Key::A);
    driver.submit_text("40");
    assert_eq!(get_town_map(&driver).encounters[0].creatures[0].levels, (40, 40));
}
