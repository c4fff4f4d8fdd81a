//! Painting, resizing and connecting maps, and renaming their markers and objects.

use pokemon_lib::{
    authoring::{
        Draft, Project,
        edit::{
            maps,
            maps::{CellValue, DoorEnd, MapClipboard},
            new_document,
        },
    },
    content::{
        Kind, Name, Ref, check_references,
        model::{Map, MapObject, Passability},
        tag,
    },
    engine::{Direction, Orientation, Point, Rect, SeededRandom},
    rules::Progress,
};

use crate::{edit_project, get_file_text, load_classic_draft};

fn create_water_cell() -> Option<CellValue> {
    Some(CellValue::Terrain(Ref::new("water")))
}

fn get_map<'a>(draft: &'a Draft, name: &str) -> &'a Map {
    draft.pack.get::<tag::Map>(name).unwrap()
}

/// The town, with a route connected above it at an offset of three tiles.
fn create_connected_maps() -> Draft {
    let (mut draft, route) = (load_classic_draft(), Name::from("route"));
    new_document::create_document(&mut draft, Kind::Map, &route).unwrap();
    let mut world = maps::arrange_maps(&draft.pack, &Default::default());
    let dragged_area = Rect::at(world["town"].corner() + Point::new(3, -20), world[&route].size());
    world.insert(route.clone(), maps::snap_map_area(&world, &route, dragged_area).unwrap());
    maps::connect_adjacent_maps(&mut draft.pack, &world, &route);
    draft
}

#[test]
fn painting_a_tile_changes_one_line_of_the_file() {
    let mut draft = load_classic_draft();
    maps::paint_cells(
        draft.pack.get_mut::<tag::Map>("town").unwrap(),
        0,
        [(Point::new(5, 12), create_water_cell()), (Point::new(-1, 99), create_water_cell())],
    );
    let [before, after] = [&load_classic_draft(), &draft].map(|draft| get_file_text(draft, "maps/town.ron"));
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
    assert_eq!(before.len(), after.len());
}

#[test]
fn flood_fill_stops_at_other_values_and_terrain_layers_ignore_tiles() {
    let mut map = maps::create_empty_map(Point::new(5, 4));
    maps::paint_cells(&mut map, 0, (0..4).map(|y| (Point::new(2, y), create_water_cell())));
    maps::paint_cells(
        &mut map,
        0,
        [(Point::ZERO, Some(CellValue::Tile(Ref::new("details"), 1, Orientation::UPRIGHT)))],
    );
    assert_eq!(maps::find_flood_fill_cells(&map, 0, Point::ZERO).len(), 8);
}

#[test]
fn adjacent_maps_are_connected_in_both_directions() {
    let draft = create_connected_maps();
    let link = |name| get_map(&draft, name).connections.iter().map(|link| (link.side, link.offset)).collect::<Vec<_>>();
    assert_eq!([link("town"), link("route")], [[(Direction::Up, 3)], [(Direction::Down, -3)]]);
}

#[test]
fn growing_a_map_leftward_moves_its_tiles_objects_markers_and_connections() {
    let (before, mut after) = (create_connected_maps(), create_connected_maps());
    let (old, offset) = (get_map(&before, "town"), Point::new(4, 0));
    maps::resize_map(&mut after.pack, "town", Rect::new(-4, 0, old.size.x + 4, old.size.y)).unwrap();
    let new = get_map(&after, "town");
    for (layer, position) in
        (0..old.layers.len()).flat_map(|layer| old.bounds().points().map(move |position| (layer, position)))
    {
        assert_eq!(maps::get_cell_value(new, layer, position + offset), maps::get_cell_value(old, layer, position));
    }
    assert!(new.things.iter().map(MapObject::position).eq(old.things.iter().map(|object| object.position() + offset)));
    assert_eq!(new.markers["start"].at, old.markers["start"].at + offset);
    assert_eq!([new.connections[0].offset, get_map(&after, "route").connections[0].offset], [7, -7]);
    assert_eq!(check_references(&after.pack), []);
}

#[test]
fn passability_entries_follow_resize_shift_and_paste() {
    let get_cells = |map: &Map| map.passability.keys().map(|&position| position.into()).collect::<Vec<(i32, i32)>>();
    let wall = Some(Passability::with_walls(Direction::Left.into()));
    let mut draft = load_classic_draft();
    let town = draft.pack.get_mut::<tag::Map>("town").unwrap();
    maps::paint_passability(town, [(0, 0), (5, 5), (-1, 0)].map(|position| (position.into(), wall)));
    maps::resize_map(&mut draft.pack, "town", Rect::new(1, -2, 30, 30)).unwrap();
    let town = draft.pack.get_mut::<tag::Map>("town").unwrap();
    assert_eq!(get_cells(town), [(4, 7)]);
    maps::move_area(town, Rect::new(4, 7, 2, 1), Point::new(1, 1), &[]);
    assert_eq!(get_cells(town), [(5, 8)]);
    MapClipboard::copy(town, Rect::new(4, 8, 2, 1), &[]).paste(town, Point::new(5, 8), &[]);
    assert_eq!(get_cells(town), [(6, 8)]);
    assert!(get_file_text(&draft, "maps/town.ron").contains("(6, 8): (no_entry: [Left], no_exit: [Left])"));
}

#[test]
fn pasted_npcs_get_unique_ids() {
    let mut draft = load_classic_draft();
    let town = draft.pack.get_mut::<tag::Map>("town").unwrap();
    let count = town.things.len();
    MapClipboard::copy(town, town.bounds(), &[0]).paste(town, Point::ZERO, &[0]);
    assert_eq!(town.things.len(), 2 * count);
    assert_eq!(check_references(&draft.pack), []);
}

#[test]
fn a_room_leads_back_to_its_door() {
    let (mut draft, position) = (load_classic_draft(), Point::new(9, 8));
    let room = maps::add_room(&mut draft.pack, &DoorEnd { map: "town".into(), position }).unwrap();
    let Some(MapObject::Warp(exit)) = get_map(&draft, &room).things.last() else { panic!("the room has no exit") };
    assert_eq!(get_map(&draft, exit.to.0.name()).markers[&exit.to.1].at, position);
    assert_eq!(check_references(&draft.pack), []);
}

/// Two rooms that each have a marker called `spot`.
fn create_rooms_with_markers(is_script_shared: bool) -> Draft {
    let mut draft = load_classic_draft();
    let room = |script: &str| {
        let objects = format!(r#"[Warp(at: (0, 0), to: ("a", "spot")), Trigger(at: (1, 0), script: [{script}])]"#);
        format!(r#"(name: "", size: (3, 3), landing: "spot", markers: {{"spot": (at: (1, 1))}}, things: {objects})"#)
    };
    let visit = r#"Walk(Player, "spot"), Warp("a", "spot"), If(when: Always, then: [Walk(Player, "spot")])"#;
    for (path, text) in [
        ("maps/a.ron", room(r#"Call("stroll"), Warp("b", "spot"), Walk(Player, "spot")"#)),
        ("maps/b.ron", room(if is_script_shared { r#"Call("stroll")"# } else { visit })),
        ("scripts/stroll.ron", r#"[Walk(Player, "spot")]"#.into()),
        ("scripts/unused.ron", r#"[Warp("a", "spot")]"#.into()),
    ] {
        draft.set_file(path, Some(text.as_bytes().into()));
    }
    assert!(draft.get_error("maps/a.ron").is_none() && draft.get_error("maps/b.ron").is_none());
    draft
}

#[test]
fn renaming_a_marker_changes_only_references_that_resolve_to_it() {
    let mut draft = create_rooms_with_markers(false);
    maps::rename_marker(&mut draft, "a", "spot", "NEW").unwrap();
    let list_names = |path| {
        let text = get_file_text(&draft, path);
        text.split('"').filter(|word| ["spot", "NEW"].contains(word)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(list_names("maps/a.ron"), "NEW NEW NEW spot spot");
    assert_eq!(list_names("maps/b.ron"), "spot spot NEW spot NEW NEW");
    assert_eq!([list_names("scripts/stroll.ron"), list_names("scripts/unused.ron")], ["NEW", "NEW"]);
    maps::rename_marker(&mut draft, "town", "start", "square").unwrap();
    assert_eq!(&*draft.pack.manifest.value.start.place.1, "square");
}

#[test]
fn renaming_a_marker_that_a_script_uses_on_two_maps_is_rejected() {
    let error = maps::rename_marker(&mut create_rooms_with_markers(true), "a", "spot", "new").unwrap_err();
    assert_eq!(error.0, "the script `stroll` names `spot` on other maps too");
}

/// Two rooms that each have a `guard` and a `gem`. The second room's trigger runs `script`.
fn create_rooms_with_guards(script: &str) -> Draft {
    let mut draft = load_classic_draft();
    let room = |script: &str| {
        format!(
            r#"(name: "", size: (3, 3), markers: {{"guard": (at: (1, 1))}}, things: [
                Person(id: "guard", at: (0, 0), sprite: "people/elder"), Item(id: "gem", at: (2, 2), item: "gem"),
                Trigger(at: (1, 0), script: [{script}]),
            ])"#
        )
    };
    let first_room_script =
        r#"Call("alarm"), Walk(Person("guard"), "guard"), Warp("b", "guard"), Approach(Person("guard"))"#;
    let alarm = r#"[Emote(Person("guard"), Surprise)]"#.into();
    for (path, text) in
        [("maps/a.ron", room(first_room_script)), ("maps/b.ron", room(script)), ("scripts/alarm.ron", alarm)]
    {
        draft.set_file(path, Some(text.as_bytes().into()));
    }
    draft
}

#[test]
fn renaming_an_npc_changes_only_commands_that_resolve_to_it() {
    let mut draft =
        create_rooms_with_guards(r#"Face(Person("guard"), Up), Warp("a", "guard"), Face(Person("guard"), Up)"#);
    maps::rename_object(&mut draft, "a", 0, "NEW").unwrap();
    let list_names = |path| {
        Vec::from_iter(get_file_text(&draft, path).split('"').filter(|word| ["guard", "NEW"].contains(word))).join(" ")
    };
    assert_eq!(list_names("maps/a.ron"), "guard NEW NEW guard guard guard");
    assert_eq!(list_names("maps/b.ron"), "guard guard guard guard NEW");
    assert_eq!(list_names("scripts/alarm.ron"), "NEW");

    let get_error =
        |script, new| maps::rename_object(&mut create_rooms_with_guards(script), "a", 0, new).unwrap_err().0;
    assert_eq!(get_error(r#"Call("alarm")"#, "new"), "the script `alarm` names `guard` on other maps too");
    assert_eq!(get_error("", "gem"), "`gem` is taken on this map");
}

#[test]
fn a_collected_item_stays_removed_after_renames_and_undo() {
    let mut project = Project::new(create_rooms_with_guards(""), None);
    let (first, original) = (project.content().clone(), project.draft().clone());
    let create_progress = |id: &str| Progress {
        removed: [(Ref::new("a"), [id.into()].into())].into(),
        ..Progress::new(&first, &mut SeededRandom::new(1))
    };
    let load_progress = |project: &Project, id| {
        let mut save = create_progress(id);
        save.link(project.content());
        save
    };
    for id in ["ruby", "opal"] {
        edit_project(&mut project, |draft| maps::rename_object(draft, "a", 1, id).unwrap());
    }
    for id in ["gem", "ruby", "opal"] {
        assert_eq!(load_progress(&project, id).removed, create_progress("opal").removed);
    }
    assert!(maps::rename_object(&mut project.draft().clone(), "a", 0, "gem").is_err());

    let (mut running, renamed) = (load_progress(&project, "opal"), project.content().clone());
    edit_project(&mut project, |draft| maps::rename_object(draft, "a", 1, "gem").unwrap());
    assert_eq!(load_progress(&project, "ruby").removed, create_progress("gem").removed);
    project.set_draft(original);
    running.relink(&renamed, project.content());
    assert!(running.removed[&Ref::new("a")].contains("gem"));
}
