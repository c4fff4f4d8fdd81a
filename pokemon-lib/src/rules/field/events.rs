//! The events that arriving on a tile or interacting with an object starts. Each becomes a script, so they all run the
//! same way.

use super::world_view::{MapTile, WorldView};
use crate::{
    content::{
        Content, ItemRef, MapId, Text,
        locale::text,
        model::{
            Actor, BattleCommand, Command, CreatureSpec, Emote, MapObject, MarkerRef, NpcDefinition, OpponentSpec,
            Script,
        },
    },
    engine::{Direction, RandomSource},
    rules::{progress::Progress, script::runner::ScriptRunner},
};

/// The event that starts when the player steps on a tile.
pub enum ArrivalEvent<'a> {
    Warp(&'a MarkerRef),
    Trigger(&'a Script),
}

/// The event on `tile`. A trigger takes priority over a warp, so that it can stop the player from using a door.
pub fn find_arrival_event<'a>(world: WorldView<'a>, tile: MapTile) -> Option<ArrivalEvent<'a>> {
    let warp = |object: &'a MapObject| {
        if let MapObject::Warp(warp) = object { Some(ArrivalEvent::Warp(&warp.to)) } else { None }
    };
    find_trigger(world, tile).map(ArrivalEvent::Trigger).or_else(|| world.iter_objects_at(tile).find_map(warp))
}

/// The script of the first trigger that is present on `tile`.
pub fn find_trigger<'a>(world: WorldView<'a>, tile: MapTile) -> Option<&'a Script> {
    world
        .iter_objects_at(tile)
        .find_map(|object| if let MapObject::Trigger(trigger) = object { Some(&trigger.script) } else { None })
}

/// Rolls for a wild encounter on `tile`, and returns the battle's script if there is one.
pub fn roll_encounter(world: WorldView, tile: MapTile, random: &mut impl RandomSource) -> Option<ScriptRunner> {
    let cell = Some(world.get_cell(tile)).filter(|cell| cell.has_encounters && world.progress.can_fight())?;
    let time = world.progress.get_time_of_day(world.content);
    let table = world.content[tile.map].encounters.iter().find(|table| table.applies_to(cell.terrain, time))?;
    if !random.roll_chance("encounter", table.rate) {
        return None;
    }
    let total_weight: u32 = table.creatures.iter().map(|entry| u32::from(entry.weight)).sum();
    let mut remaining_weight = random.roll("wild species", total_weight.max(1));
    let entry = table.creatures.iter().find(|entry| {
        remaining_weight.checked_sub(entry.weight.into()).map(|rest| remaining_weight = rest).is_none()
    })?;
    let wild =
        CreatureSpec::new(entry.species.clone(), random.roll_between("wild level", entry.levels.0, entry.levels.1));
    Some(ScriptRunner::new([create_battle_command(OpponentSpec::Wild(wild))].into_iter().collect()))
}

/// The script of a trainer who has seen the player (`is_sighted`) or been spoken to. `None` if `npc` is not an unbeaten
/// trainer, or the party cannot fight.
pub fn create_trainer_challenge(world: WorldView, npc: &NpcDefinition, is_sighted: bool) -> Option<ScriptRunner> {
    let trainer = npc
        .trainer
        .as_ref()
        .filter(|trainer| !world.progress.beaten.contains(trainer) && world.progress.can_fight())?;
    let approach = [Command::Emote(Actor::This, Emote::Surprise), Command::Approach(Actor::This)]
        .into_iter()
        .filter(|_| is_sighted);
    let dialogue =
        Some(&world.content[trainer].challenge).filter(|dialogue| !dialogue.is_empty()).cloned().map(Command::Say);
    let script = approach.chain(dialogue).chain([create_battle_command(OpponentSpec::Trainer(trainer.clone()))]);
    Some(create_npc_runner(world.content, npc, script.collect()))
}

/// The tiles on which the player can talk to an NPC: `faced_tile`, and the next one if `faced_tile` has a counter.
pub fn iter_reachable_tiles(
    world: WorldView,
    faced_tile: MapTile,
    facing: Direction,
) -> impl Iterator<Item = MapTile> + use<> {
    let is_counter =
        world.iter_objects_at(faced_tile).filter_map(MapObject::prop).any(|prop| world.content[prop].counter);
    std::iter::once(faced_tile).chain(world.reach_across_edge(faced_tile, facing).filter(|_| is_counter))
}

/// The script for interacting with `object`, if it has one. A collected item or a cleared obstacle is removed
/// immediately.
pub fn interact_with_object(
    content: &Content,
    progress: &mut Progress,
    map: MapId,
    object: &MapObject,
) -> Option<ScriptRunner> {
    let create_runner = |command: Command| Some(ScriptRunner::new([command].into_iter().collect()));
    let tell_about_item = |text_key: Text, item: &ItemRef| {
        create_runner(Command::Tell(text::fill_template(content.get_text(text_key), |name| {
            (name == "item").then_some(&content[item].name)
        })))
    };
    match object {
        MapObject::Person(npc) => create_trainer_challenge(WorldView::new(content, progress), npc, false)
            .or_else(|| (!npc.script.is_empty()).then(|| create_npc_runner(content, npc, npc.script.clone()))),
        MapObject::Prop(placed) => (!placed.script.is_empty()).then(|| ScriptRunner::new(placed.script.clone())),
        MapObject::Sign(sign) => create_runner(Command::Tell(sign.text.clone())),
        MapObject::Item(pickup) if progress.count_free_space(&pickup.item) < pickup.count.into() => {
            tell_about_item(Text::NoRoomInBag, &pickup.item)
        }
        MapObject::Item(pickup) => {
            progress.remove_object(content.get_reference(map), object);
            create_runner(Command::Give(pickup.item.clone(), pickup.count.into()))
        }
        MapObject::Obstacle(obstacle) if progress.bag.contains_key(&obstacle.needs) => {
            progress.remove_object(content.get_reference(map), object);
            tell_about_item(Text::ClearedTheWay, &obstacle.needs)
        }
        MapObject::Obstacle(obstacle) if obstacle.hint.is_empty() => {
            create_runner(Command::Tell(content.get_text(Text::WayIsBlocked).into()))
        }
        MapObject::Obstacle(obstacle) => create_runner(Command::Tell(obstacle.hint.clone())),
        MapObject::Trigger(_) | MapObject::Warp(_) => None,
    }
}

fn create_battle_command(opponent: OpponentSpec) -> Command {
    Command::Battle(BattleCommand { foe: opponent, win: Script::default(), lose: None })
}

fn create_npc_runner(content: &Content, npc: &NpcDefinition, script: Script) -> ScriptRunner {
    let trainer_name = npc.trainer.as_ref().filter(|_| npc.name.is_empty()).map(|trainer| &content[trainer].name);
    ScriptRunner::new(script).with_owner(npc.id.clone(), trainer_name.unwrap_or(&npc.name))
}
