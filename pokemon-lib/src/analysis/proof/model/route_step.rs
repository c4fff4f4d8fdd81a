//! The player actions that make up a route.

use crate::{
    content::{Content, ItemId, MapId, SpeciesId, TrainerId, model::MapObject},
    engine::Direction,
    rules::field::MapTile,
};

/// Identifies a map object by its map and its index in that map's object list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapObjectId {
    /// The map that holds the object.
    pub map: MapId,
    /// The index into the map's `things`.
    pub index: usize,
}

impl MapObjectId {
    /// The object, if `content` still has it.
    pub fn get(self, content: &Content) -> Option<&MapObject> {
        content[self.map].things.get(self.index)
    }
}

/// What the player does, or what happens to the player, in one step of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerAction {
    /// Turns to, or steps to, the next tile.
    Walk(Direction),
    /// Jumps a ledge in this direction.
    Jump(Direction),
    /// Steps across a one-way edge.
    Cross(Direction),
    /// Walks off the edge of the current map, onto the given map.
    Enter(Direction, MapId),
    /// Arrives on a warp or a trigger.
    StepOn,
    /// Faces a map object and presses Confirm.
    Use(Direction),
    /// Is seen by a trainer.
    Spotted,
    /// Steps onto the home tile of an NPC that a script has just moved.
    SlipPast,
    /// Gives the answer with this index and text.
    Answer(usize, String),
    /// Beats a trainer, or a wild creature.
    Win(Option<TrainerId>),
    /// Loses a battle.
    Lose,
    /// Runs from a wild battle.
    Flee,
    /// Catches a creature of this species.
    Catch(SpeciesId),
    /// Receives a creature from a script.
    Receive(SpeciesId),
    /// Has the party healed.
    Heal,
    /// Buys this item.
    Buy(ItemId),
    /// Tosses, sells or uses up an item.
    Discard(ItemId),
    /// Waits for day to turn to night, or night to day.
    Wait,
    /// Arrives by fast travel.
    Travel,
    /// Is warped to the step's tile by a script.
    Arrive,
    /// Respawns after a defeat.
    Respawn,
}

/// An action, and the tile on which the player performs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RouteStep {
    /// The player's tile.
    pub tile: MapTile,
    /// What the player does there.
    pub action: PlayerAction,
    /// The map object that the action targets, or whose script it is part of.
    pub object: Option<MapObjectId>,
}

impl RouteStep {
    /// Returns a phrase such as "jump the ledge at (4, 7) on `cliff`".
    pub fn describe(&self, content: &Content) -> String {
        let object = self.object.and_then(|object| object.get(content));
        let id = object.and_then(MapObject::id).map_or("", |id| id);
        let action = match (&self.action, object) {
            (PlayerAction::Walk(direction), _) => format!("walk {}", format!("{direction:?}").to_lowercase()),
            (PlayerAction::Jump(_), _) => "jump the ledge".into(),
            (PlayerAction::Cross(_), _) => "cross the one-way edge".into(),
            (PlayerAction::Enter(_, map), _) => format!("leave for `{}`", content.get_reference(*map).name()),
            (PlayerAction::StepOn, Some(MapObject::Warp(warp))) => format!("take the warp to `{}`", warp.to.0.name()),
            (PlayerAction::StepOn, _) => "step on the trigger".into(),
            (PlayerAction::Use(_), Some(MapObject::Person(_))) => format!("speak to `{id}`"),
            (PlayerAction::Use(_), Some(MapObject::Item(pickup))) => format!("pick up `{}`", pickup.item.name()),
            (PlayerAction::Use(_), Some(MapObject::Obstacle(_))) => format!("clear `{id}`"),
            (PlayerAction::Use(_), _) => {
                format!("use the `{}`", object.and_then(MapObject::prop).map_or("sign", |prop| prop.name()))
            }
            (PlayerAction::Spotted, _) => format!("be spotted by `{id}`"),
            (PlayerAction::SlipPast, _) => format!("slip past `{id}`"),
            (PlayerAction::Answer(_, text), _) => format!("answer {text:?}"),
            (PlayerAction::Heal, _) => "be healed".into(),
            (PlayerAction::Receive(species), _) => format!("be given `{}`", content.get_reference(*species).name()),
            (PlayerAction::Win(Some(trainer)), _) => format!("beat `{}`", content.get_reference(*trainer).name()),
            (PlayerAction::Win(None), _) => "win the battle".into(),
            (PlayerAction::Lose, _) => "lose a battle".into(),
            (PlayerAction::Flee, _) => "run from the battle".into(),
            (PlayerAction::Catch(species), _) => format!("catch `{}`", content.get_reference(*species).name()),
            (PlayerAction::Buy(item), _) => format!("buy `{}`", content.get_reference(*item).name()),
            (PlayerAction::Discard(item), _) => format!("toss or sell `{}`", content.get_reference(*item).name()),
            (PlayerAction::Wait, _) => "let time pass".into(),
            (PlayerAction::Travel, _) => "arrive by fast travel".into(),
            (PlayerAction::Arrive, _) => "arrive".into(),
            (PlayerAction::Respawn, _) => "wake up".into(),
        };
        format!(
            "{action} at ({}, {}) on `{}`",
            self.tile.position.x,
            self.tile.position.y,
            content.get_reference(self.tile.map).name()
        )
    }
}
