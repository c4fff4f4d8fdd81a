//! Doors: a warp and a marker at each end, made in one step.

use super::{
    area::generate_unique_id,
    paint::{CellValue, create_empty_map, get_map_mut, paint_cells},
};
use crate::{
    authoring::edit::draft::EditError,
    content::{
        Kind, Name, Pack, Ref,
        model::{Map, MapObject, Marker, MarkerRef, PlacedProp, Warp},
        tag,
    },
    engine::{Point, Rect},
};

const ROOM_SIZE: Point = Point::new(11, 8);

/// One end of a door.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DoorEnd {
    pub map: Name,
    pub position: Point,
}

/// Adds a warp and a marker at each end, so that each leads to the other.
pub fn link_doors(pack: &mut Pack, first: &DoorEnd, second: &DoorEnd) -> Result<(), EditError> {
    if first == second {
        return Err(EditError("a door needs two different ends".into()));
    }
    for (source, destination) in [(first, second), (second, first)] {
        let markers = &mut get_map_mut(pack, &destination.map)?.markers;
        let marker = generate_unique_id(&format!("from_{}", source.map), |id| markers.contains_key(id));
        markers.insert(marker.clone(), Marker { at: destination.position, facing: None });
        let objects = &mut get_map_mut(pack, &source.map)?.things;
        objects.retain(|object| !matches!(object, MapObject::Warp(warp) if warp.at == source.position));
        objects.push(MapObject::Warp(Warp {
            at: source.position,
            to: MarkerRef(Ref::new(destination.map.clone()), marker),
            ..Warp::default()
        }));
    }
    Ok(())
}

/// Creates an indoor map linked to `door`, and returns its id. Uses the pack's `wood_floor`, `wall` and `door_mat` if
/// they exist.
pub fn add_room(pack: &mut Pack, door: &DoorEnd) -> Result<Name, EditError> {
    let outside_map = get_map_mut(pack, &door.map)?.clone();
    let find_existing_id = |kind: Kind, id: &str| pack.contains(kind, id).then(|| Name::from(id));
    let ground = find_existing_id(Kind::Terrain, "wood_floor").map(Ref::new).or(outside_map.ground);
    let mut room =
        Map { name: "House".into(), indoors: true, music: outside_map.music, ground, ..create_empty_map(ROOM_SIZE) };
    let wall = find_existing_id(Kind::Terrain, "wall").map(|wall| CellValue::Terrain(Ref::new(wall)));
    paint_cells(&mut room, 0, Rect::new(0, 0, ROOM_SIZE.x, 2).points().map(|position| (position, wall.clone())));
    let position = Point::new(ROOM_SIZE.x / 2, ROOM_SIZE.y - 1);
    let mat = find_existing_id(Kind::Prop, "door_mat").map(|mat| PlacedProp {
        prop: Ref::new(mat),
        at: position,
        ..PlacedProp::default()
    });
    room.things.extend(mat.map(MapObject::Prop));
    let id = generate_unique_id(&format!("{}_house", door.map), |id| pack.is_id_taken(Kind::Map, id));
    pack.insert::<tag::Map>(&id, room);
    link_doors(pack, door, &DoorEnd { map: id.clone(), position })?;
    Ok(id)
}
