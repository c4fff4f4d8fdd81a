//! The movement rules: which tiles are passable, and where a step leads.

use std::collections::VecDeque;

use crate::{
    content::{
        Content, MapId,
        link::layout::{Cell, Grid, Walkability},
        model::{MapObject, Sides},
    },
    engine::{Direction, Point, Rect},
    rules::progress::{Position, Progress},
};

/// A tile of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapTile {
    pub map: MapId,
    pub position: Point,
}

impl Position {
    pub fn to_map_tile(&self) -> MapTile {
        MapTile { map: self.map.id(), position: self.at }
    }
}

/// A step that can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileStep {
    pub destination: MapTile,
    /// Whether it jumps a ledge, and so covers two tiles.
    pub is_jump: bool,
}

/// The world for one player's progress. It excludes NPCs, whose tiles callers supply.
#[derive(Clone, Copy)]
pub struct WorldView<'a> {
    pub content: &'a Content,
    pub progress: &'a Progress,
}

impl<'a> WorldView<'a> {
    pub fn new(content: &'a Content, progress: &'a Progress) -> Self {
        Self { content, progress }
    }

    /// `map` and the maps connected to it, each with its bounds in the tile coordinates of `map`.
    pub fn iter_connected_maps(self, map: MapId) -> impl Iterator<Item = (MapId, Rect)> + 'a {
        let content = self.content;
        let map_document = &self.content[map];
        let connected = map_document.connections.iter().map(move |connection| {
            (connection.map.id(), connection.compute_area(map_document.size, content[&connection.map].size))
        });
        std::iter::once((map, map_document.bounds())).chain(connected)
    }

    /// The tile next to `from` in `direction`, on this map or a connected one. `None` at an edge with no connection.
    pub fn find_neighbour(self, from: MapTile, direction: Direction) -> Option<MapTile> {
        let position = from.position + direction;
        let (map, area) = self.iter_connected_maps(from.map).find(|(_, area)| area.contains(position))?;
        Some(MapTile { map, position: position - area.corner() })
    }

    /// The next tile in `direction`, if the edge to it can be crossed in that direction.
    pub fn cross_edge(self, from: MapTile, direction: Direction) -> Option<MapTile> {
        self.find_neighbour(from, direction)
            .filter(|&next| self.get_cell(from).allows_step(direction, self.get_cell(next)))
    }

    /// Whether the edge of `from` in `direction` can be crossed in both directions.
    pub fn is_two_way(self, from: MapTile, direction: Direction) -> bool {
        self.find_neighbour(from, direction)
            .is_some_and(|next| self.get_cell(from).allows_round_trip(direction, self.get_cell(next)))
    }

    /// The next tile in `direction`, unless the edge to it blocks interaction. An edge blocks interaction as it blocks
    /// a step, except beside a solid tile: signs and counters are placed on those.
    pub fn reach_across_edge(self, from: MapTile, direction: Direction) -> Option<MapTile> {
        self.find_neighbour(from, direction).filter(|&next| {
            let (from, next) = (self.get_cell(from), self.get_cell(next));
            from.allows_step(direction, next)
                || from.walkability == Walkability::Solid
                || next.walkability == Walkability::Solid
        })
    }

    /// The properties of `tile`. A tile outside its map is solid.
    pub fn get_cell(self, tile: MapTile) -> Cell {
        self.content
            .get_layout(tile.map)
            .cells
            .get(tile.position)
            .unwrap_or(Cell { walkability: Walkability::Solid, ..Cell::default() })
    }

    /// Whether the condition of `object` holds, and it has not been removed from `map`.
    pub fn is_present(self, map: MapId, object: &MapObject) -> bool {
        let is_removed =
            |id| self.progress.removed.get(&self.content.get_reference(map)).is_some_and(|ids| ids.contains(id));
        self.progress.is_condition_met(self.content, object.condition()) && !object.id().is_some_and(is_removed)
    }

    /// The present objects that cover `tile`. An NPC is counted at its initial position.
    pub fn iter_objects_at(self, tile: MapTile) -> impl Iterator<Item = &'a MapObject> {
        let objects = &self.content[tile.map].things;
        let covering =
            self.content.get_layout(tile.map).iter_objects_at(tile.position).map(move |index| &objects[index]);
        covering.filter(move |object| self.is_present(tile.map, object))
    }

    /// Whether the player could stand on a tile, ignoring the map's things.
    fn is_terrain_passable(self, tile: MapTile) -> bool {
        match self.get_cell(tile).walkability {
            Walkability::Open => true,
            Walkability::Solid | Walkability::Ledge(_) => false,
            Walkability::RequiresItem(item) => self.progress.bag.contains_key(&self.content.get_reference(item)),
        }
    }

    /// Whether the player can stand on `tile`, ignoring NPCs.
    pub fn is_passable(self, tile: MapTile) -> bool {
        let blocks = |object: &MapObject| {
            object.prop().is_some_and(|prop| self.content[prop].is_solid(tile.position - object.position()))
        };
        self.is_terrain_passable(tile) && !self.iter_objects_at(tile).any(blocks)
    }

    /// Whether an idle NPC may walk onto `tile`. NPCs avoid terrain that requires an item, warps and triggers.
    pub fn is_passable_for_npc(self, tile: MapTile) -> bool {
        let is_warp_or_trigger = |object: &MapObject| matches!(object, MapObject::Warp(_) | MapObject::Trigger(_));
        self.get_cell(tile).walkability == Walkability::Open
            && self.is_passable(tile)
            && !self.iter_objects_at(tile).any(is_warp_or_trigger)
    }

    /// The directions in which the player can step from a tile, ignoring the map's things.
    pub fn get_step_directions(self, from: MapTile) -> Sides {
        let can_step = |&direction: &Direction| {
            self.compute_step(from, direction).is_some_and(|it| self.is_terrain_passable(it.destination))
        };
        Direction::ALL.into_iter().filter(can_step).collect()
    }

    /// The player's step from `from` in `direction`. `None` if it is blocked.
    pub fn try_step(
        self,
        from: MapTile,
        direction: Direction,
        is_occupied: impl Fn(MapTile) -> bool,
    ) -> Option<TileStep> {
        self.compute_step(from, direction)
            .filter(|step| self.is_passable(step.destination) && !is_occupied(step.destination))
    }

    /// The step from `from` in `direction`, without checking that its destination is passable or unoccupied.
    pub fn compute_step(self, from: MapTile, direction: Direction) -> Option<TileStep> {
        let next = self.cross_edge(from, direction)?;
        let is_jump = self.get_cell(next).walkability == Walkability::Ledge(direction);
        let destination = if is_jump { self.cross_edge(next, direction)? } else { next };
        Some(TileStep { destination, is_jump })
    }

    /// The shortest walk on one map to a tile that passes `is_goal`, if there is one.
    pub fn find_path(
        self,
        from: MapTile,
        is_goal: impl Fn(Point) -> bool,
        is_occupied: impl Fn(MapTile) -> bool,
    ) -> Option<Vec<Direction>> {
        // For each visited tile but `from`, the direction of the step that reached it.
        let mut entry_directions: Grid<Option<Direction>> = Grid::new(self.content[from.map].size, None);
        let mut frontier = VecDeque::from([from.position]);
        while let Some(mut position) = frontier.pop_front() {
            if is_goal(position) {
                let mut path = Vec::new();
                while let Some(direction) = entry_directions.get(position).flatten() {
                    path.push(direction);
                    position = position + direction.opposite();
                }
                path.reverse();
                return Some(path);
            }
            for way in Direction::ALL {
                let next = MapTile { position: position + way, ..from };
                let can_cross = self.get_cell(MapTile { position, ..from }).allows_step(way, self.get_cell(next));
                let is_unvisited = next != from && entry_directions.get(next.position) == Some(None);
                if can_cross && is_unvisited && self.is_passable(next) && !is_occupied(next) {
                    entry_directions.set(next.position, Some(way));
                    frontier.push_back(next.position);
                }
            }
        }
        None
    }

    /// `tile` if it is passable, or else the nearest passable tile.
    pub fn find_nearest_passable(self, tile: MapTile) -> MapTile {
        let clamped_tile = MapTile { position: self.content[tile.map].bounds().clamp(tile.position), ..tile };
        self.iter_tiles_by_distance(tile).find(|&other| self.is_passable(other)).unwrap_or(clamped_tile)
    }

    /// The tiles around `tile`, nearest first, until its map is covered. Some are outside the map.
    pub fn iter_tiles_by_distance(self, tile: MapTile) -> impl Iterator<Item = MapTile> + use<> {
        let bounds = self.content[tile.map].bounds();
        let centre = bounds.clamp(tile.position);
        let ring = move |distance: i32| {
            (-distance..=distance)
                .flat_map(move |x| [1, -1].map(|sign| centre + Point::new(x, sign * (distance - x.abs()))))
        };
        (0..bounds.w + bounds.h).flat_map(ring).map(move |position| MapTile { position, ..tile })
    }
}
