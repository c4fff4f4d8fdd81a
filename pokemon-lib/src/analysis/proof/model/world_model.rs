//! The proof's model of a pack, and conversions between fact values and a player's `Progress`.

use super::{
    facts::{Fact, FactValues},
    graph::ProofGraph,
    regions::RegionMap,
    route_step::RouteStep,
    script_summary::ScriptSummary,
};
use crate::{
    content::{
        Content, MapId, SpeciesId,
        model::{CreatureSpec, TimeOfDay},
    },
    engine::SeededRandom,
    rules::{Creature, Position, Progress, field::MapTile},
};

/// A time of day, in minutes since midnight, that is always night.
const NIGHT_CLOCK_MINUTES: u32 = 22 * 60;
/// The level of a placeholder creature. The proof does not track levels.
const PLACEHOLDER_LEVEL: u8 = 5;

#[derive(Default)]
pub(crate) struct WorldModel {
    pub graph: ProofGraph,
    /// For each edge, the route step that it represents, if any.
    pub steps: Vec<Option<RouteStep>>,
    pub facts: Vec<Fact>,
    /// For each fact, the highest value that the proof distinguishes.
    pub bounds: FactValues,
    /// The respawn tile for each value of [`Fact::Respawn`].
    pub respawn_tiles: Vec<MapTile>,
    pub regions: RegionMap,
    pub summary: ScriptSummary,
}

pub(crate) fn create_initial_progress(content: &Content) -> Progress {
    Progress::new(content, &mut SeededRandom::new(0))
}

/// Creates a creature of `species`, or of any species if that is `None`.
pub(crate) fn create_placeholder_creature(content: &Content, species: Option<SpeciesId>) -> Creature {
    let spec = CreatureSpec {
        species: species.map(|id| content.get_reference(id)),
        level: PLACEHOLDER_LEVEL,
        ..CreatureSpec::default()
    };
    Creature::new(content, &spec, &mut SeededRandom::new(0))
}

impl WorldModel {
    /// Returns the value of each fact in `progress`, clamped to `bounds`.
    pub fn extract_values(&self, content: &Content, progress: &Progress) -> FactValues {
        let evolves_into = |owned: SpeciesId, target| self.summary.find_tested_forms(content, owned).contains(target);
        let respawn_node = self.regions.get_node(progress.get_respawn_position(content).to_map_tile());
        let get_value = |fact| match fact {
            &Fact::Item(item) => progress.count_item(&content.get_reference(item)),
            Fact::Counter(counter) => progress.get_counter(counter).into(),
            Fact::Respawn => {
                self.respawn_tiles.iter().position(|&tile| self.regions.get_node(tile) == respawn_node).unwrap_or(0)
                    as u16
            }
            Fact::Flag(flag) => progress.flags.contains(flag).into(),
            Fact::Beaten(trainer) => progress.beaten.contains(&content.get_reference(*trainer)).into(),
            Fact::Removed(map, id) => {
                progress.removed.get(&content.get_reference(*map)).is_some_and(|ids| ids.contains(id)).into()
            }
            Fact::Visited(map) => progress.visited.contains(&content.get_reference(*map)).into(),
            Fact::AnyTown => progress.visited.iter().any(|map| is_fast_travel_town(content, map.id())).into(),
            Fact::Caught(species) => progress.caught.iter().any(|owned| evolves_into(owned.id(), species)).into(),
            Fact::Owns(species) => progress
                .party
                .iter()
                .chain(progress.storage.iter().flatten())
                .any(|owned| evolves_into(owned.species.id(), species))
                .into(),
            Fact::AnyCreature => progress.can_fight().into(),
            Fact::Night => (progress.get_time_of_day(content) == TimeOfDay::Night).into(),
        };
        self.facts.iter().zip(&self.bounds).map(|(fact, &maximum)| u16::min(get_value(fact), maximum)).collect()
    }

    /// Returns a new game's progress, updated so that the facts have `values`. If they require a creature of no
    /// particular species, it is of `default_species`.
    pub fn build_progress(
        &self,
        content: &Content,
        values: &FactValues,
        default_species: Option<SpeciesId>,
    ) -> Progress {
        let mut progress = create_initial_progress(content);
        let mut needs_creature = false;
        for (fact, &value) in self.facts.iter().zip(values).filter(|&(_, &value)| value > 0) {
            match fact {
                Fact::Flag(flag) => {
                    progress.flags.insert(flag.clone());
                }
                Fact::Counter(counter) => progress.set_counter(content, counter, value.into()),
                Fact::Item(item) => progress.add_item(&content.get_reference(*item), value),
                Fact::Beaten(trainer) => {
                    progress.beaten.insert(content.get_reference(*trainer));
                }
                Fact::Removed(map, id) => {
                    progress.removed.entry(content.get_reference(*map)).or_default().insert(id.clone());
                }
                Fact::Visited(map) => {
                    progress.visited.insert(content.get_reference(*map));
                }
                Fact::AnyTown => {}
                Fact::Caught(species) => progress.register_caught(&content.get_reference(*species)),
                Fact::Owns(species) => {
                    let _ = progress.add_creature(create_placeholder_creature(content, Some(*species)));
                }
                Fact::AnyCreature => needs_creature = true,
                Fact::Night => progress.clock = NIGHT_CLOCK_MINUTES,
                Fact::Respawn => {
                    let MapTile { map, position } = self.respawn_tiles[usize::from(value)];
                    progress.wake =
                        Some(Position { map: content.get_reference(map), at: position, ..Position::default() });
                }
            }
        }
        if needs_creature && progress.party.is_empty() {
            progress.party.push(create_placeholder_creature(content, default_species));
        }
        progress
    }
}

/// Whether `map` is a fast-travel destination.
pub(crate) fn is_fast_travel_town(content: &Content, map: MapId) -> bool {
    content.manifest().fast_travel.is_some() && content[map].pin.is_some() && content[map].landing.is_some()
}
