//! Map objects: props, NPCs, signs, items, obstacles, triggers and warps.

use serde::{Deserialize, Serialize};

use crate::{
    content::{
        id::{ImageRef, ItemRef, Name, PropRef, TrainerRef},
        link::visitor::{Visit, Visitor, fields},
        model::script::{
            command::{MarkerRef, Script},
            condition::Condition,
        },
        syntax::{byte, is_byte, is_default},
    },
    engine::{Direction, Point},
};

/// An object on a map. It is present only while its `when` condition holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapObject {
    Prop(PlacedProp),
    Person(NpcDefinition),
    Sign(Sign),
    Item(Pickup),
    Obstacle(Obstacle),
    Trigger(StepTrigger),
    Warp(Warp),
}

/// Evaluates an expression on a field that every kind of object has.
macro_rules! with_common_field {
    ($object:expr, $each:ident => $field:expr) => {
        match $object {
            MapObject::Prop($each) => $field,
            MapObject::Person($each) => $field,
            MapObject::Sign($each) => $field,
            MapObject::Item($each) => $field,
            MapObject::Obstacle($each) => $field,
            MapObject::Trigger($each) => $field,
            MapObject::Warp($each) => $field,
        }
    };
}

impl MapObject {
    /// Its top left tile.
    pub fn position(&self) -> Point {
        with_common_field!(self, object => object.at)
    }

    pub fn position_mut(&mut self) -> &mut Point {
        with_common_field!(self, object => &mut object.at)
    }

    pub fn condition(&self) -> &Condition {
        with_common_field!(self, object => &object.when)
    }

    pub fn condition_mut(&mut self) -> &mut Condition {
        with_common_field!(self, object => &mut object.when)
    }

    /// The id by which saves and scripts refer to it, if it has one.
    pub fn id(&self) -> Option<&Name> {
        match self {
            Self::Person(NpcDefinition { id, .. })
            | Self::Item(Pickup { id, .. })
            | Self::Obstacle(Obstacle { id, .. }) => Some(id),
            _ => None,
        }
    }

    pub fn id_mut(&mut self) -> Option<&mut Name> {
        match self {
            Self::Person(NpcDefinition { id, .. })
            | Self::Item(Pickup { id, .. })
            | Self::Obstacle(Obstacle { id, .. }) => Some(id),
            _ => None,
        }
    }

    /// For an object that a player can remove: the item that it holds, or the item that clears it.
    pub fn removal_item(&self) -> Option<&ItemRef> {
        match self {
            Self::Item(Pickup { item, .. }) | Self::Obstacle(Obstacle { needs: item, .. }) => Some(item),
            _ => None,
        }
    }

    /// Its script, if this kind of object has one.
    pub fn script(&self) -> Option<&Script> {
        match self {
            Self::Prop(PlacedProp { script, .. })
            | Self::Person(NpcDefinition { script, .. })
            | Self::Trigger(StepTrigger { script, .. }) => Some(script),
            _ => None,
        }
    }

    /// The prop that gives its image and its footprint.
    pub fn prop(&self) -> Option<&PropRef> {
        match self {
            Self::Prop(PlacedProp { prop, .. }) | Self::Obstacle(Obstacle { prop, .. }) => Some(prop),
            Self::Sign(Sign { prop, .. }) | Self::Item(Pickup { prop, .. }) => prop.as_ref(),
            _ => None,
        }
    }
}

impl Visit for MapObject {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child("when", self.condition_mut());
        match self {
            Self::Prop(placed) => fields!(visitor, placed: prop, script),
            Self::Person(npc) => {
                fields!(visitor, npc: sprite, trainer, script);
                visitor.visit_dialogue("name", &mut npc.name);
                visitor.check_range("sight", &mut npc.sight, 0..=10);
                if let NpcBehaviour::Wander(radius) = &mut npc.habit {
                    visitor.check_range("habit", radius, 1..=6);
                }
            }
            Self::Sign(sign) => {
                fields!(visitor, sign: prop);
                visitor.visit_dialogue("text", &mut sign.text);
            }
            Self::Item(pickup) => {
                fields!(visitor, pickup: item, prop);
                visitor.check_range("count", &mut pickup.count, 1..=99);
            }
            Self::Obstacle(obstacle) => {
                fields!(visitor, obstacle: prop, needs);
                visitor.visit_dialogue("hint", &mut obstacle.hint);
            }
            Self::Trigger(trigger) => fields!(visitor, trigger: script),
            Self::Warp(warp) => fields!(visitor, warp: to),
        }
    }
}

/// An instance of a prop on a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedProp {
    pub prop: PropRef,
    pub at: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
    /// Runs when the player faces it and confirms.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Script,
}

/// An NPC as a map defines it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Person")]
pub struct NpcDefinition {
    pub id: Name,
    pub at: Point,
    /// A sheet of three frames across, for each of down, left, right and up.
    pub sprite: ImageRef,
    /// The name shown above its dialogue. If empty, the trainer's name is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Direction,
    #[serde(default, skip_serializing_if = "is_default")]
    pub habit: NpcBehaviour,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
    /// Until this trainer is beaten, the NPC battles instead of running `script`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trainer: Option<TrainerRef>,
    /// The distance in tiles at which a trainer sees the player. At 0, the player must start the interaction.
    #[serde(default = "byte::<4>", skip_serializing_if = "is_byte::<4>")]
    pub sight: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Script,
}

/// The movement of an idle NPC.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum NpcBehaviour {
    #[default]
    Stand,
    /// Turns in random directions.
    Turn,
    /// Walks randomly within this many tiles of its initial position.
    Wander(u8),
    /// Walks these segments, each a direction and a step count, then walks them in reverse.
    Patrol(Vec<(Direction, u8)>),
}

/// Text that is shown when the player interacts with a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub at: Point,
    pub text: String,
    /// If `None`, the sign has no image or footprint of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prop: Option<PropRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
}

/// An item on the ground, which can be taken once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pickup {
    pub id: Name,
    pub at: Point,
    pub item: ItemRef,
    #[serde(default = "byte::<1>", skip_serializing_if = "is_byte::<1>")]
    pub count: u8,
    /// If `None`, the item is hidden.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prop: Option<PropRef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
}

/// A prop that a player who has the item `needs` removes permanently. The item is not consumed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub id: Name,
    pub at: Point,
    pub prop: PropRef,
    pub needs: ItemRef,
    /// The text shown to a player who lacks the item.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
}

/// Tiles that run a script when the player steps on one, or arrives on one by a warp.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepTrigger {
    pub at: Point,
    /// In tiles. The default is 1 by 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Point>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
    pub script: Script,
}

/// A tile that teleports the player who steps on it. Arriving on it by another warp does not activate it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Warp {
    pub at: Point,
    pub to: MarkerRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Condition,
}
