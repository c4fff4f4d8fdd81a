//! Random edits in Tiled and in the pack, between an export and its imports, against a model of the expected map.

use std::collections::{BTreeMap, BTreeSet};

use pokemon_lib::{
    content::{
        Content, Ref,
        model::{Actor, Command, Condition, Layer, MapObject, MarkerRef, StepTrigger},
        syntax, tag,
    },
    engine::{Point, Rect},
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::json;

use crate::{
    tiled_directory::render_tiles,
    tiled_document::{get_list, move_object, set_property},
    tiled_fixture::ExportFixture,
};

#[derive(Clone, Debug)]
enum RoundTripEdit {
    Reorder(Index),
    Move(Index, Index),
    Rename(Index),
    SwapNames,
    Duplicate(Index, Index),
    CutAndPaste(Index, Index),
    Delete(Index),
    AddSign(Index),
    /// The cells that are added on the left, top, right and bottom. A negative count crops.
    Resize([i32; 4]),
    GrowInfinite([i32; 4]),
    /// Copies a cell of the terrain layer to another cell.
    PaintTerrain(Index, Index),
    WidenTileset(Index),
    SwitchSolidOff,
    AddInPack(Index),
    ReorderInPack,
    Import,
}

fn create_edit_strategy() -> impl Strategy<Value = RoundTripEdit> {
    let index = any::<Index>;
    prop_oneof![
        index().prop_map(RoundTripEdit::Reorder),
        (index(), index()).prop_map(|(object, cell)| RoundTripEdit::Move(object, cell)),
        index().prop_map(RoundTripEdit::Rename),
        Just(RoundTripEdit::SwapNames),
        (index(), index()).prop_map(|(object, cell)| RoundTripEdit::Duplicate(object, cell)),
        (index(), index()).prop_map(|(object, cell)| RoundTripEdit::CutAndPaste(object, cell)),
        index().prop_map(RoundTripEdit::Delete),
        index().prop_map(RoundTripEdit::AddSign),
        prop::array::uniform4(-1..3).prop_map(RoundTripEdit::Resize),
        prop::array::uniform4(0..3).prop_map(RoundTripEdit::GrowInfinite),
        (index(), index()).prop_map(|(from, to)| RoundTripEdit::PaintTerrain(from, to)),
        index().prop_map(RoundTripEdit::WidenTileset),
        Just(RoundTripEdit::SwitchSolidOff),
        index().prop_map(RoundTripEdit::AddInPack),
        Just(RoundTripEdit::ReorderInPack),
        Just(RoundTripEdit::Import),
    ]
}

/// An object that the map should have. Positions in the model are in Tiled's coordinates.
#[derive(Clone)]
struct ExpectedObject {
    /// `None` if it was added in the pack.
    object_id: Option<i32>,
    /// Its `when` condition is unique, except among its duplicates.
    map_object: MapObject,
    /// Whether its id is one that the import chooses.
    has_generated_id: bool,
}

struct RoundTripModel {
    fixture: ExportFixture,
    objects: Vec<ExpectedObject>,
    /// The Tiled id, the name and the position of `gate` and `well`.
    markers: [(i32, String, Point); 2],
    /// The terrain on the layer `land`.
    terrains: BTreeMap<Point, String>,
    /// The Tiled cell that was (0, 0) at the export, and the one that is (0, 0) in the pack.
    export_origin: Point,
    pack_origin: Point,
    is_tile_solid: bool,
    edit_count: u32,
}

impl RoundTripModel {
    fn new(file_name: &str) -> Self {
        let fixture = ExportFixture::new(file_name);
        let create_expected_object = |(object_id, thing): (i32, &MapObject)| ExpectedObject {
            object_id: Some(object_id),
            map_object: thing.clone(),
            has_generated_id: false,
        };
        Self {
            objects: (3..).zip(&fixture.get_map().things).map(create_expected_object).collect(),
            markers: [(1, "gate".into(), Point::new(3, 2)), (2, "well".into(), Point::new(3, 3))],
            terrains: list_terrains(&fixture).into_iter().filter(|(_, terrain)| terrain != "grass").collect(),
            export_origin: Point::ZERO,
            pack_origin: Point::ZERO,
            is_tile_solid: true,
            edit_count: 0,
            fixture,
        }
    }

    fn choose_cell(&self, index: Index) -> Point {
        *index.get(&Vec::from_iter(self.fixture.document.bounds.points()))
    }

    /// The index in `objects` and the Tiled id of an object that is in the file.
    fn choose_object(&self, index: Index) -> (usize, i32) {
        let objects = self.objects.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.object_id?)));
        *index.get(&objects.collect::<Vec<_>>())
    }

    fn count_copies(&self, index: usize) -> usize {
        self.objects
            .iter()
            .filter(|other| other.map_object.condition() == self.objects[index].map_object.condition())
            .count()
    }

    fn apply_edit(&mut self, edit: RoundTripEdit) {
        self.edit_count += 1;
        let unique_name = format!("name{}", self.edit_count);
        let when = Condition::Flag(unique_name.as_str().into());
        let is_infinite = self.fixture.document.root["infinite"] == true;
        match edit {
            RoundTripEdit::Reorder(index) => {
                let objects = self.fixture.document.get_objects();
                let distance = index.index(objects.len());
                objects.rotate_left(distance);
                objects.reverse();
            }
            RoundTripEdit::Move(object, cell) => {
                let ((index, id), position) = (self.choose_object(object), self.choose_cell(cell));
                move_object(self.fixture.document.get_object(id), position);
                *self.objects[index].map_object.position_mut() = position;
            }
            RoundTripEdit::Rename(object) => {
                let (index, id) = self.choose_object(object);
                self.fixture.document.get_object(id)["name"] = json!(unique_name);
                self.objects[index].has_generated_id = false;
                if let Some(id) = self.objects[index].map_object.id_mut() {
                    *id = unique_name.into();
                }
            }
            RoundTripEdit::SwapNames => {
                let [(_, first, _), (_, second, _)] = &mut self.markers;
                std::mem::swap(first, second);
                for (id, name, _) in &self.markers {
                    self.fixture.document.get_object(*id)["name"] = json!(name);
                }
            }
            RoundTripEdit::Duplicate(object, cell) | RoundTripEdit::CutAndPaste(object, cell) => {
                let ((index, id), position) = (self.choose_object(object), self.choose_cell(cell));
                let is_cut = matches!(edit, RoundTripEdit::CutAndPaste(..));
                // The file cannot tell which of several copies was cut.
                if is_cut && self.count_copies(index) > 1 {
                    return;
                }
                let mut copy = self.objects[index].clone();
                let object = self.fixture.document.get_object(id).clone();
                copy.object_id = Some(self.fixture.document.add_object(object, position));
                copy.has_generated_id |= !is_cut;
                *copy.map_object.position_mut() = position;
                self.objects.push(copy);
                if is_cut {
                    self.fixture.document.remove_object(id);
                    self.objects.swap_remove(index);
                }
            }
            RoundTripEdit::Delete(object) => {
                let (index, id) = self.choose_object(object);
                // Scripts refer to the NPCs.
                if !matches!(self.objects[index].map_object, MapObject::Person(_)) {
                    let removed = self.objects.remove(index);
                    self.fixture.document.remove_object(id);
                    // A copy that has not been imported may take over the original's id.
                    for other in self
                        .objects
                        .iter_mut()
                        .filter(|other| other.map_object.condition() == removed.map_object.condition())
                    {
                        other.has_generated_id = true;
                    }
                }
            }
            RoundTripEdit::AddSign(cell) => {
                let position = self.choose_cell(cell);
                let mut object = json!({"type": "sign", "name": "", "width": 16, "height": 16});
                set_property(&mut object, "text", "New");
                set_property(&mut object, "when", format!("Flag({unique_name:?})"));
                let object_id = Some(self.fixture.document.add_object(object, position));
                let text =
                    format!(r#"Sign(at: ({}, {}), text: "New", when: Flag({unique_name:?}))"#, position.x, position.y);
                let map_object = syntax::from_ron(&text).unwrap();
                self.objects.push(ExpectedObject { object_id, map_object, has_generated_id: false });
            }
            RoundTripEdit::Resize(margins) | RoundTripEdit::GrowInfinite(margins) => {
                self.resize(margins, is_infinite || matches!(edit, RoundTripEdit::GrowInfinite(_)));
            }
            RoundTripEdit::PaintTerrain(from, to) => {
                let (from, to) = (self.choose_cell(from), self.choose_cell(to));
                let gid = self.fixture.document.get_cell("land", from).clone();
                *self.fixture.document.get_cell("land", to) = gid;
                match self.terrains.get(&from).cloned() {
                    Some(terrain) => self.terrains.insert(to, terrain),
                    None => self.terrains.remove(&to),
                };
            }
            RoundTripEdit::WidenTileset(index) => self.fixture.document.widen_tileset(index.index(3)),
            RoundTripEdit::SwitchSolidOff => {
                set_property(&mut self.fixture.document.root["tilesets"][1]["tiles"][0], "solid", false);
                self.is_tile_solid = false;
            }
            RoundTripEdit::AddInPack(cell) => {
                let cells = self.fixture.get_map().bounds().shifted(self.pack_origin);
                let position = *cell.get(&Vec::from_iter(cells.intersection(self.fixture.document.bounds).points()));
                let script = [Command::GiveMoney(100 + self.edit_count)].into_iter().collect();
                let trigger = StepTrigger { at: position, size: None, when, script };
                let in_pack = MapObject::Trigger(StepTrigger { at: position - self.pack_origin, ..trigger.clone() });
                self.fixture.edit_map().things.insert(0, in_pack);
                let map_object = MapObject::Trigger(trigger);
                self.objects.push(ExpectedObject { object_id: None, map_object, has_generated_id: false });
            }
            RoundTripEdit::ReorderInPack => self.fixture.edit_map().things.reverse(),
            RoundTripEdit::Import => self.import_and_check(),
        }
    }

    fn resize(&mut self, [left, top, right, bottom]: [i32; 4], is_infinite: bool) {
        let document = &mut self.fixture.document;
        let old = document.bounds;
        let area = Rect::new(old.x - left, old.y - top, old.w + left + right, old.h + top + bottom);
        let mut positions = self
            .objects
            .iter()
            .map(|entry| entry.map_object.position())
            .chain(self.markers.iter().map(|entry| entry.2));
        let solid_cell = self.export_origin + Point::new(2, 5);
        if !positions.all(|position| area.contains(position)) || !area.contains(solid_cell) {
            return;
        }
        let ground_gid = document.get_cell("ground", old.corner()).clone();
        self.terrains.retain(|&position, _| area.contains(position));
        if is_infinite {
            document.root["infinite"] = true.into();
            document.set_bounds(area);
        } else {
            document.resize(area);
            let offset = Point::ZERO - area.corner();
            self.terrains =
                self.terrains.iter().map(|(&position, terrain)| (position + offset, terrain.clone())).collect();
            let object_positions = self.objects.iter_mut().map(|entry| entry.map_object.position_mut());
            let markers = self.markers.iter_mut().map(|entry| &mut entry.2);
            for position in object_positions.chain(markers).chain([&mut self.export_origin, &mut self.pack_origin]) {
                *position = *position + offset;
            }
        }
        get_list(document.get_layer("ground"), "data").fill(ground_gid);
    }

    fn import_and_check(&mut self) {
        let report = self.fixture.import().unwrap();
        assert!(report.omissions.is_empty(), "{report}");
        let bounds = self.fixture.document.bounds;
        self.pack_origin = bounds.corner();
        let get_terrain = |position: Point| self.terrains.get(&position).map_or("grass", String::as_str).to_owned();
        let expected: BTreeMap<_, _> =
            bounds.points().map(|position| (position - self.pack_origin, get_terrain(position))).collect();
        assert_eq!(list_terrains(&self.fixture), expected);
        self.check_objects();

        let (pack, map) = (&self.fixture.pack, self.fixture.get_map());
        let markers =
            Vec::from_iter(self.markers.iter().map(|(_, name, _)| map.markers[&**name].at + self.pack_origin));
        assert_eq!((markers, map.markers.len()), (Vec::from_iter(self.markers.iter().map(|entry| entry.2)), 2));
        let (lane, origin) = (pack.get::<tag::Map>("lane").unwrap(), self.export_origin - self.pack_origin);
        assert_eq!((map.connections[0].offset, lane.connections[0].offset), (1 + origin.x, -1 - origin.x));
        assert!(matches!(&lane.things[0], MapObject::Warp(warp) if *warp.to.1 == *self.markers[0].1));

        let position = origin + Point::new(2, 5);
        let Layer::Tiles(decor) = &map.layers[2] else { panic!("{:?}", map.layers) };
        let tile = decor.rows[position.y as usize].0[position.x as usize].unwrap();
        let tileset = pack.get::<tag::Tileset>(map.tilesets[usize::from(tile.tileset_index)].name()).unwrap();
        assert_eq!(tileset.solid.contains(&tile.number), self.is_tile_solid);
        assert_eq!(render_tiles(pack, "yard")[(position.x as u32 * 16, position.y as u32 * 16)].0, [16, 16, 9, 255]);
    }

    fn check_objects(&self) {
        let mut actual = self.fixture.get_map().things.clone();
        let ids = Vec::from_iter(actual.iter().filter_map(MapObject::id).cloned());
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "{ids:?}");
        let get_npc = |object_id: i32| {
            let when = Condition::Flag(format!("t{}", object_id - 2).into());
            let original =
                self.objects.iter().find(|entry| *entry.map_object.condition() == when && !entry.has_generated_id);
            Actor::Person(original.unwrap().map_object.id().unwrap().clone())
        };
        // Objects with known ids are matched first, so that a copy on the same cell cannot take their match.
        let mut expected_objects = self.objects.clone();
        expected_objects.sort_by_key(|expected| expected.has_generated_id);
        for ExpectedObject { mut map_object, has_generated_id, .. } in expected_objects {
            *map_object.position_mut() = map_object.position() - self.pack_origin;
            match &mut map_object {
                MapObject::Warp(warp) => warp.to = MarkerRef(Ref::new("yard"), self.markers[0].1.as_str().into()),
                MapObject::Person(npc) => match &mut npc.script.commands_mut()[0] {
                    Command::Walk(actor, marker) => {
                        *actor = get_npc(3);
                        *marker = self.markers[1].1.as_str().into();
                    }
                    Command::Face(actor, _) => *actor = get_npc(4),
                    other => panic!("unexpected command {other:?}"),
                },
                _ => {}
            }
            let is_match = |other: &MapObject| {
                let mut thing = map_object.clone();
                if let Some((id, other_id)) = thing.id_mut().zip(other.id()).filter(|_| has_generated_id) {
                    *id = other_id.clone();
                }
                thing == *other
            };
            let index =
                actual.iter().position(is_match).unwrap_or_else(|| panic!("{map_object:?} is not in {actual:#?}"));
            actual.remove(index);
        }
        assert_eq!(actual, []);
    }
}

/// The topmost terrain of each cell of the map.
fn list_terrains(fixture: &ExportFixture) -> BTreeMap<Point, String> {
    let content = Content::compile(&fixture.pack);
    let cells = &content.get_layout(content.find_id("yard").unwrap()).cells;
    let get_terrain = |position: Point| content.get_reference(cells.get(position).unwrap().terrain).name().to_string();
    fixture.get_map().bounds().points().map(|position| (position, get_terrain(position))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn edits_in_tiled_keep_scripts_and_terrain(edits in prop::collection::vec(create_edit_strategy(), 1..14)) {
        for file_name in ["yard.tmx", "yard.tmj"] {
            let mut model = RoundTripModel::new(file_name);
            for edit in &edits {
                model.apply_edit(edit.clone());
            }
            model.import_and_check();
            let first_result = model.fixture.get_map().clone();
            model.fixture.import().unwrap();
            prop_assert_eq!(model.fixture.get_map(), &first_result);
        }
    }
}
