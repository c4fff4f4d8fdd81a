//! Partitions maps into regions within which the player walks freely. A tile on which an event can occur is a region by
//! itself.
//!
//! Only two-way edges merge tiles. A one-way edge between two regions becomes a directed edge of the graph.

use std::collections::BTreeMap;

use super::graph::{FIXED_NODE_COUNT, NodeId};
use crate::{
    content::{
        Content, MapId,
        link::layout::{Grid, Walkability},
        model::{Condition, MapObject, NpcBehaviour, NpcDefinition},
    },
    engine::{Direction, Point},
    rules::field::MapTile,
};

/// The maximum total area of all map objects, in tiles.
const MAX_OBJECT_AREA: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq)]
enum TileClass {
    Wall,
    Plain(Walkability),
    Special,
}

/// A trainer's line of sight to one tile.
#[derive(Clone, Copy)]
pub(crate) struct SightLine {
    /// The trainer's index in the map's object list.
    pub npc_index: usize,
    pub direction: Direction,
    pub distance: i32,
    /// Whether the trainer always faces `direction`.
    pub is_fixed: bool,
}

/// The mapping between tiles and field nodes.
#[derive(Clone, Default)]
pub(crate) struct RegionMap {
    /// For each map, the node of each tile, or 0 for a wall.
    tile_nodes: Vec<Grid<u32>>,
    /// For each region, one of its tiles and whether it is plain ground. Index 0 is node [`FIXED_NODE_COUNT`].
    pub samples: Vec<(MapTile, bool)>,
    pub sight_lines: BTreeMap<MapTile, Vec<SightLine>>,
}

/// Whether `npc` never leaves its tile, and so blocks it.
pub(crate) fn is_stationary(npc: &NpcDefinition) -> bool {
    matches!(npc.habit, NpcBehaviour::Stand | NpcBehaviour::Turn)
}

/// Whether the prop of `object` is solid at `position`.
pub(crate) fn is_solid_at(content: &Content, object: &MapObject, position: Point) -> bool {
    object.prop().is_some_and(|prop| content[prop].is_solid(position - object.position()))
}

impl RegionMap {
    /// Returns `None` if map objects cover more than [`MAX_OBJECT_AREA`] tiles.
    pub fn new(content: &Content) -> Option<Self> {
        let maps: &[MapId] = content.ids();
        let extents = maps.iter().flat_map(|&map| {
            (0..content[map].things.len()).map(move |index| content.get_layout(map).get_extent(index))
        });
        if extents.map(|extent| (extent.w * extent.h) as usize).sum::<usize>() > MAX_OBJECT_AREA {
            return None;
        }
        let map_count = maps.iter().map(|map| map.index() + 1).max().unwrap_or(0);
        let mut regions = Self { tile_nodes: vec![Grid::default(); map_count], ..Self::default() };
        for &map in maps {
            let mut tiles = classify_tiles(content, map);
            regions.add_sight_lines(content, map, &mut tiles);
            regions.tile_nodes[map.index()] = regions.flood_fill(content, map, &tiles);
        }
        Some(regions)
    }

    /// Returns the node of the region that contains `tile`, or `None` if the tile is never walkable.
    #[inline]
    pub fn get_node(&self, tile: MapTile) -> Option<NodeId> {
        self.tile_nodes.get(tile.map.index())?.get(tile.position).filter(|&node| node != 0).map(|node| node as NodeId)
    }

    pub fn get_sample(&self, node: NodeId) -> Option<(MapTile, bool)> {
        self.samples.get(node.checked_sub(FIXED_NODE_COUNT)?).copied()
    }

    fn add_sight_lines(&mut self, content: &Content, map: MapId, tiles: &mut Grid<TileClass>) {
        let get_cell = |position| content.get_layout(map).cells.get(position).unwrap_or_default();
        for (index, object) in content[map].things.iter().enumerate() {
            let MapObject::Person(npc @ NpcDefinition { trainer: Some(_), .. }) = object else { continue };
            let is_fixed = npc.habit == NpcBehaviour::Stand;
            for direction in Direction::ALL
                .into_iter()
                .filter(|&candidate| is_stationary(npc) && (!is_fixed || candidate == npc.facing))
            {
                for distance in 1..=npc.sight.into() {
                    let position = npc.at + direction.offset() * distance;
                    let Some(tile) = tiles.get_mut(position).filter(|tile| **tile != TileClass::Wall) else { break };
                    if !get_cell(position + direction.opposite()).allows_step(direction, get_cell(position)) {
                        break;
                    }
                    if is_fixed {
                        *tile = TileClass::Special;
                    }
                    let sight_line = SightLine { npc_index: index, direction, distance, is_fixed };
                    self.sight_lines.entry(MapTile { map, position }).or_default().push(sight_line);
                }
            }
        }
    }

    fn flood_fill(&mut self, content: &Content, map: MapId, tiles: &Grid<TileClass>) -> Grid<u32> {
        let mut nodes = Grid::new(content[map].size, 0);
        let mut frontier = Vec::new();
        let cells = &content.get_layout(map).cells;
        let get_cell = |position| cells.get(position).unwrap_or_default();
        for seed in content[map].bounds().points() {
            let Some(tile) = tiles.get(seed).filter(|&tile| tile != TileClass::Wall && nodes.get(seed) == Some(0))
            else {
                continue;
            };
            let node = (FIXED_NODE_COUNT + self.samples.len()) as u32;
            self.samples.push((MapTile { map, position: seed }, tile == TileClass::Plain(Walkability::Open)));
            nodes.set(seed, node);
            frontier.extend((tile != TileClass::Special).then_some(seed));
            while let Some(position) = frontier.pop() {
                for direction in Direction::ALL {
                    let next = position + direction;
                    if nodes.get(next) == Some(0)
                        && tiles.get(next) == Some(tile)
                        && get_cell(position).allows_round_trip(direction, get_cell(next))
                    {
                        nodes.set(next, node);
                        frontier.push(next);
                    }
                }
            }
        }
        nodes
    }
}

fn classify_tiles(content: &Content, map: MapId) -> Grid<TileClass> {
    let layout = content.get_layout(map);
    let mut tiles = Grid::new(content[map].size, TileClass::Wall);
    for position in content[map].bounds().points() {
        if let Some(passage @ (Walkability::Open | Walkability::RequiresItem(_))) =
            layout.cells.get(position).map(|cell| cell.walkability)
        {
            tiles.set(position, TileClass::Plain(passage));
        }
    }
    for (index, object) in content[map].things.iter().enumerate() {
        let is_permanent = *object.condition() == Condition::Always && object.id().is_none();
        for position in layout.get_extent(index).points() {
            let Some(tile) = tiles.get_mut(position).filter(|tile| **tile != TileClass::Wall) else { continue };
            *tile = match object {
                MapObject::Trigger(_) | MapObject::Warp(_) => TileClass::Special,
                MapObject::Person(npc) if is_stationary(npc) => TileClass::Special,
                _ if !is_solid_at(content, object, position) => continue,
                _ if is_permanent => TileClass::Wall,
                _ => TileClass::Special,
            };
        }
    }
    tiles
}
