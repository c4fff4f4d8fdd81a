//! The reference for the proof: a brute-force search of every tile and state, on the game's own `Progress` and rules.

use std::collections::{BTreeMap, BTreeSet};

use pokemon_lib::{
    content::{
        Content, MapId,
        model::{Actor, MapObject, MarkerRef, Movement, NpcDefinition, OpponentSpec, ScriptScreen},
    },
    engine::{Direction, SeededRandom},
    rules::{
        Position, Progress,
        battle::Outcome,
        field,
        field::{ArrivalEvent, FieldScene, MapTile, WorldView},
        script::runner::{ScriptRequest, ScriptRunner},
    },
};

/// Item counts are clamped to this. The random packs do not distinguish higher counts.
const MAX_ITEM_COUNT: u16 = 2;

#[derive(Clone, PartialEq, Eq)]
enum SearchState {
    OnField(Progress),
    /// Just warped, so a trigger may run.
    Landed(Progress),
    Ended,
}

/// A state, and whether the player controls the transition to it.
type Successor = (SearchState, bool);

pub struct BruteForceResult {
    pub is_soft_lock_free: bool,
    pub can_be_won: bool,
    pub tiles: BTreeSet<MapTile>,
}

/// Returns `None` if there are more than `max_states` states.
pub fn search_all_states(content: &Content, max_states: usize) -> Option<BruteForceResult> {
    let mut start = Progress::new(content, &mut SeededRandom::new(0));
    move_to_passable_tile(content, &mut start);
    let mut states = vec![SearchState::OnField(start), SearchState::Ended];
    let mut state_indices = BTreeMap::from([(get_state_key(&states[0]), 0), (None, 1)]);
    let (mut predecessors, mut tiles, mut current_index) = (vec![Vec::new(); 2], BTreeSet::new(), 0);
    while let Some(state) = states.get(current_index).cloned() {
        let mut generator = SuccessorGenerator { content, successors: Vec::new() };
        match state {
            SearchState::OnField(progress) => {
                tiles.insert(progress.position.to_map_tile());
                generator.expand_field_state(&progress);
            }
            SearchState::Landed(progress) => generator.expand_landing(progress),
            SearchState::Ended => {}
        }
        for (next, is_controllable) in generator.successors {
            let state_index = *state_indices.entry(get_state_key(&next)).or_insert(states.len());
            if state_index == states.len() {
                states.push(next);
                predecessors.push(Vec::new());
            }
            predecessors[state_index].extend(is_controllable.then_some(current_index));
        }
        current_index += 1;
        if states.len() > max_states {
            return None;
        }
    }
    let winning: BTreeSet<usize> = pathfinding::prelude::bfs_reach(1, |&state| predecessors[state].clone()).collect();
    Some(BruteForceResult { is_soft_lock_free: winning.len() == states.len(), can_be_won: winning.contains(&0), tiles })
}

fn get_state_key(state: &SearchState) -> Option<impl Ord + use<>> {
    let (SearchState::OnField(progress) | SearchState::Landed(progress)) = state else { return None };
    let Progress { flags, counters, bag, beaten, removed, visited, clock, .. } = progress.clone();
    let location = (
        progress.position.to_map_tile(),
        progress.wake.as_ref().map(Position::to_map_tile),
        matches!(state, SearchState::Landed(_)),
    );
    Some((location, flags, counters, bag, beaten, removed, visited, clock, progress.can_fight()))
}

fn move_to_passable_tile(content: &Content, progress: &mut Progress) {
    progress.position.at =
        WorldView::new(content, progress).find_nearest_passable(progress.position.to_map_tile()).position;
}

fn place_player(content: &Content, progress: &mut Progress, position: Position) {
    progress.move_to(position);
    move_to_passable_tile(content, progress);
}

struct SuccessorGenerator<'a> {
    content: &'a Content,
    successors: Vec<Successor>,
}

impl SuccessorGenerator<'_> {
    fn expand_landing(&mut self, progress: Progress) {
        match field::find_trigger(WorldView::new(self.content, &progress), progress.position.to_map_tile()).cloned() {
            Some(script) => self.expand_script(ScriptRunner::new(script), progress, false, true),
            None => self.successors.push((SearchState::OnField(progress), true)),
        }
    }

    fn expand_field_state(&mut self, progress: &Progress) {
        let (content, player_tile) = (self.content, progress.position.to_map_tile());
        let (world_view, mut scene) = (WorldView::new(content, progress), FieldScene::new(SeededRandom::new(0)));
        scene.reset(world_view);
        if let Some(runner) = scene
            .iter_trainers_seeing_player(world_view)
            .find_map(|nearby_npc: &NpcDefinition| field::create_trainer_challenge(world_view, nearby_npc, true))
        {
            return self.expand_script(runner, progress.clone(), false, true);
        }
        // A person who is not at home swaps tiles with a player who keeps pushing.
        let is_blocked =
            |tile| scene.find_occupant(tile).is_some_and(|index| !scene.npcs[index].yields_to_player(content));
        for direction in Direction::ALL {
            if let Some(stride) = world_view.try_step(player_tile, direction, is_blocked) {
                self.expand_step(progress.clone(), stride.destination);
            }
            let Some(ahead) = world_view.reach_across_edge(player_tile, direction) else { continue };
            let nearby_npc =
                field::iter_reachable_tiles(world_view, ahead, direction).find_map(|tile| scene.find_occupant(tile));
            let objects: Vec<(MapId, &MapObject)> = match nearby_npc.map(|index| &scene.npcs[index]) {
                Some(npc) => npc.get_object(content).map(|object| (npc.tile.map, object)).into_iter().collect(),
                None => world_view.iter_objects_at(ahead).map(|object| (ahead.map, object)).collect(),
            };
            if !objects.is_empty() {
                let mut after = progress.clone();
                if let Some(runner) = objects
                    .iter()
                    .find_map(|&(map, object)| field::interact_with_object(content, &mut after, map, object))
                {
                    self.expand_script(runner, after, false, true);
                }
            }
        }
        if world_view.get_cell(player_tile).has_encounters && progress.can_fight() {
            self.expand_respawn(progress.clone(), false);
        }
        self.expand_menu_actions(progress);
    }

    fn expand_menu_actions(&mut self, progress: &Progress) {
        let content = self.content;
        for item in progress.bag.keys().filter(|&item| content[item].is_disposable()) {
            let mut after = progress.clone();
            after.remove_item(item, 1);
            move_to_passable_tile(content, &mut after);
            self.successors.push((SearchState::OnField(after), true));
        }
        if content.manifest().day_and_night {
            self.successors.push((
                SearchState::OnField(Progress { clock: (progress.clock + 720) % 1440, ..progress.clone() }),
                true,
            ));
        }
        if content.manifest().fast_travel.as_ref().is_some_and(|allowed| progress.is_condition_met(content, allowed)) {
            for town in &progress.visited {
                if let Some(landing) = content[town].landing.clone() {
                    self.expand_warp(progress.clone(), &MarkerRef(town.clone(), landing));
                }
            }
        }
    }

    fn expand_step(&mut self, mut progress: Progress, to: MapTile) {
        progress.move_to(Position {
            map: self.content.get_reference(to.map),
            at: to.position,
            facing: Direction::Down,
        });
        match field::find_arrival_event(WorldView::new(self.content, &progress), to) {
            Some(ArrivalEvent::Trigger(script)) => {
                self.expand_script(ScriptRunner::new(script.clone()), progress.clone(), false, true);
            }
            Some(ArrivalEvent::Warp(marker)) => self.expand_warp(progress.clone(), marker),
            None => self.successors.push((SearchState::OnField(progress), true)),
        }
    }

    fn expand_warp(&mut self, mut progress: Progress, marker: &MarkerRef) {
        place_player(self.content, &mut progress, Position::from_marker(self.content, marker, Direction::Down));
        self.successors.push((SearchState::Landed(progress), true));
    }

    fn expand_respawn(&mut self, mut progress: Progress, is_controllable: bool) {
        let position = progress.get_respawn_position(self.content);
        place_player(self.content, &mut progress, position);
        self.successors.push((SearchState::Landed(progress), is_controllable));
    }

    fn expand_script(
        &mut self,
        mut runner: ScriptRunner,
        mut progress: Progress,
        mut has_warped: bool,
        is_controllable: bool,
    ) {
        let content = self.content;
        while let Some(request) = runner.run_until_request(content, &mut progress, &mut SeededRandom::new(0)) {
            match request {
                ScriptRequest::Speak { answers, .. } if !answers.is_empty() => {
                    for index in 0..answers.len() {
                        let mut runner = runner.clone();
                        runner.select_answer(index);
                        self.expand_script(runner, progress.clone(), has_warped, is_controllable);
                    }
                    return;
                }
                ScriptRequest::Battle(opponent) => {
                    let outcomes = [Outcome::Lost, Outcome::Won, Outcome::Fled];
                    let count = if !progress.can_fight() {
                        1
                    } else {
                        2 + usize::from(matches!(opponent, OpponentSpec::Wild(_)))
                    };
                    for &outcome in &outcomes[..count] {
                        let (mut runner, mut progress) = (runner.clone(), progress.clone());
                        let is_controllable = is_controllable && (count == 1 || outcome != Outcome::Lost);
                        match runner.finish_battle(content, &mut progress, outcome) {
                            true => self.expand_respawn(progress, is_controllable),
                            false => self.expand_script(runner, progress, has_warped, is_controllable),
                        }
                    }
                    return;
                }
                ScriptRequest::Open(ScriptScreen::Ending) => {
                    return self.successors.push((SearchState::Ended, is_controllable));
                }
                ScriptRequest::Move(Movement::Warp(destination)) => {
                    place_player(content, &mut progress, Position::from_marker(content, &destination, Direction::Down));
                    has_warped = true;
                }
                ScriptRequest::Move(Movement::Walk(Actor::Player, marker)) => {
                    progress.position.at = content[&progress.position.map].markers[&marker].at;
                }
                ScriptRequest::Open(ScriptScreen::Shop(stock)) => {
                    let mut bought = progress.clone();
                    stock.iter().for_each(|item| bought.add_item(item, 1));
                    self.expand_script(runner.clone(), bought, has_warped, is_controllable);
                }
                _ => {}
            }
        }
        move_to_passable_tile(content, &mut progress);
        progress.bag.values_mut().for_each(|count| *count = MAX_ITEM_COUNT.min(*count));
        progress.party.truncate(1);
        self.successors.push((
            if has_warped { SearchState::Landed(progress) } else { SearchState::OnField(progress) },
            is_controllable,
        ));
    }
}
