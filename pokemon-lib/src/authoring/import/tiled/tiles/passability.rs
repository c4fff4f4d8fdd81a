//! Converts between Tiled's properties, regions and lines, and the blocked sides of tiles and cells.

use std::collections::BTreeMap;

use crate::{
    authoring::import::tiled::file::format::{CustomProperties, TmxObject},
    content::model::{Map, Passability, Sides},
    engine::{Direction, Orientation, Point},
};

/// The class of an object that holds the `passability` entry of its cells.
pub const PASSABILITY_CLASS: &str = "passability";
const SIDE_PROPERTIES: [&str; 4] = ["no_entry", "no_exit", "enter_from", "exit_from"];

/// The passability that a tile's or an object's properties specify.
#[derive(Clone, Copy)]
pub enum PassabilityRule {
    /// From `no_entry` and `no_exit`. On a tile, it follows the tile's orientation and applies on hidden layers.
    Native(Passability),
    /// From Tuxemon's `enter_from` and `exit_from`. On a tile, it ignores orientation and needs a visible layer.
    Absolute(Passability),
    /// From a Tuxemon surface with a speed of 0, such as water. It blocks a cell that has no other rule.
    Surface,
}

impl PassabilityRule {
    /// The rule in `properties`, if they have one. The error names a property that is not a list of sides.
    pub fn parse(properties: &CustomProperties) -> Result<Option<Self>, String> {
        let [no_entry, no_exit, enter_from, exit_from] = SIDE_PROPERTIES.map(|name| parse_sides(properties, name));
        let (no_entry, no_exit, enter_from, exit_from) = (no_entry?, no_exit?, enter_from?, exit_from?);
        if no_entry.is_some() || no_exit.is_some() {
            let (no_entry, no_exit) = (no_entry.unwrap_or_default(), no_exit.unwrap_or_default());
            return Ok(Some(Self::Native(Passability { no_entry, no_exit })));
        }
        if properties.get("key") == Some("slide") {
            return Ok(Some(Self::Absolute(Passability::OPEN)));
        }
        if enter_from.is_some() || exit_from.is_some() {
            let exits = exit_from.filter(|&sides| sides != Sides::NONE);
            // Without a list of entrances, every side that is not an exit is one.
            let no_entry = enter_from.filter(|&sides| sides != Sides::NONE).map(|sides| !sides).or(exits);
            let no_exit = exits.map_or(Sides::NONE, |sides| !sides);
            return Ok(Some(Self::Absolute(Passability { no_entry: no_entry.unwrap_or(Sides::ALL), no_exit })));
        }
        let has_zero_speed = |name| properties.get(name).is_some_and(|value| value.parse() == Ok(0.0));
        Ok(["surfable", "climbable"].into_iter().any(has_zero_speed).then_some(Self::Surface))
    }

    /// The rule of tile `id` in Pokémon Studio's tileset `passages`, where an id is a sum of RPG Maker passage flags.
    pub fn from_passage_flags(id: u32) -> Self {
        let walls = Direction::ALL.into_iter().filter(|&side| id & u32::from(Sides::from(side).bits()) != 0);
        Self::Native(Passability::with_walls(walls.collect()))
    }

    /// The entry for a tileset or a map.
    pub fn get_entry(self) -> Passability {
        match self {
            Self::Native(passability) | Self::Absolute(passability) => passability,
            Self::Surface => Passability::SOLID,
        }
    }
}

/// Whether [`PassabilityRule::parse`] imports the whole meaning of the property `name`.
pub fn is_rule_property(name: &str) -> bool {
    SIDE_PROPERTIES.contains(&name)
}

fn parse_sides(properties: &CustomProperties, name: &str) -> Result<Option<Sides>, String> {
    let parse_side = |word: &str| {
        let side = Direction::ALL.into_iter().find(|side| format!("{side:?}").eq_ignore_ascii_case(word));
        side.ok_or_else(|| format!("`{name}` holds `{word:.20}`; expected down, left, right or up"))
    };
    let parse_list = |list: &str| list.split([',', ' ']).filter(|word| !word.is_empty()).map(parse_side).collect();
    properties.get(name).map(parse_list).transpose()
}

/// The properties that [`PassabilityRule::parse`] reads as `passability`.
pub fn create_properties(passability: Passability) -> CustomProperties {
    let format_sides = |sides: Sides| sides.iter().map(|side| format!("{side:?}")).collect::<Vec<_>>().join(",");
    [("no_entry", format_sides(passability.no_entry)), ("no_exit", format_sides(passability.no_exit))]
        .into_iter()
        .collect()
}

/// An object for each `passability` entry of `map`, with ids from `first_id`.
pub fn create_objects(map: &Map, first_id: u32) -> Vec<TmxObject> {
    let cell_size = map.tile_size();
    let objects = (first_id..).zip(&map.passability).map(|(id, (position, &passability))| TmxObject {
        id,
        kind: PASSABILITY_CLASS.into(),
        x: (position.x * cell_size.x).into(),
        y: (position.y * cell_size.y).into(),
        width: cell_size.x.into(),
        height: cell_size.y.into(),
        visible: Some(true),
        properties: create_properties(passability),
        ..TmxObject::default()
    });
    objects.collect()
}

/// Collects the rules that apply to each cell of an imported map.
#[derive(Default)]
pub struct CellRules(BTreeMap<Point, CellRule>);

#[derive(Default)]
struct CellRule {
    /// What the game derives from the tilesets, if the map has no entry for the cell.
    inherited: Passability,
    /// What the topmost applicable tile specifies.
    tile: Option<Passability>,
    has_surface: bool,
    /// What the last object over the cell specifies.
    region: Option<Passability>,
    walls: Sides,
}

impl CellRules {
    /// Records a tile. Tiles must be added from the bottom layer to the top.
    pub fn add_tile(&mut self, position: Point, rule: PassabilityRule, orientation: Orientation, is_hidden: bool) {
        let cell = self.0.entry(position).or_default();
        cell.inherited = rule.get_entry().apply_orientation(orientation);
        match rule {
            PassabilityRule::Native(_) => cell.tile = Some(cell.inherited),
            _ if is_hidden => {}
            PassabilityRule::Absolute(passability) => cell.tile = Some(passability),
            PassabilityRule::Surface => cell.has_surface = true,
        }
    }

    pub fn add_region(&mut self, position: Point, passability: Passability) {
        self.0.entry(position).or_default().region = Some(passability);
    }

    pub fn add_wall(&mut self, position: Point, side: Direction) {
        let cell = self.0.entry(position).or_default();
        cell.walls = cell.walls | side.into();
    }

    /// The map's `passability`: an entry for each cell of a region, and each cell that differs from its tiles.
    pub fn get_entries(&self) -> BTreeMap<Point, Passability> {
        let get_entry = |(&position, cell): (&Point, &CellRule)| {
            let fallback = if cell.has_surface { Passability::SOLID } else { Passability::OPEN };
            let entry = cell.region.or(cell.tile).unwrap_or(fallback) | Passability::with_walls(cell.walls);
            (cell.region.is_some() || entry != cell.inherited).then_some((position, entry))
        };
        self.0.iter().filter_map(get_entry).collect()
    }
}
