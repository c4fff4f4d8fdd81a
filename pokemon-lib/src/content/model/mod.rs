//! The documents of a pack. Each is plain data that reads from and writes to one RON file.

mod battle;
mod item;
mod manifest;
mod map;
mod script;
mod species;
mod stats;
mod tiled_state;
mod trainer;

pub use battle::{
    circumstance::{Circumstance, Requirement, Signs, Situation},
    cues::Cues,
    effect::{Category, Effect, Status, Trigger, Weather},
    moves::{FixedDamage, LinkedMove, Move, MoveEffect},
    rule::{Ability, Linked, Rule, Rules, Triggers},
    types::{ParticleMotion, Particles, Type},
};
pub use item::{Item, ItemEffect, Pocket};
pub use manifest::{Badge, FORMAT, Formula, Formulas, Hero, Manifest, Objective, Soundtrack, StartSettings};
pub use map::{
    Connection, Encounter, EncounterTable, Layer, MAX_LAYERS, Map, Marker, RenderOrder, TerrainLayer, TileLayer,
    TileRole,
    object::{MapObject, NpcBehaviour, NpcDefinition, Obstacle, Pickup, PlacedProp, Sign, StepTrigger, Warp},
    passability::{Passability, Sides},
    scenery::{MAX_FOOTPRINT, Prop, PropLayer, TILE_SIZE, Terrain, TerrainPassability, Tileset},
    tiles::{MAX_MAP_SIDE, Tile, TileRow},
};
pub use script::{
    command::{Actor, BattleCommand, Command, Emote, IfCommand, MarkerRef, OpponentSpec, Script},
    command_class::{Branch, CommandClass, Movement, Presentation, ScriptScreen, Speaker, StateOp, Update, Variable},
    condition::{Condition, TimeOfDay},
};
pub use species::{
    CreatureSpec, Evolution, ExperienceCurve, LearnsetEntry, MAX_LEVEL, MAX_MOVES, MAX_PARTY, Species, SpeciesAssets,
};
pub use stats::{Stage, Stat, Stats};
pub use tiled_state::{TiledObject, TiledState};
pub use trainer::{AiSkill, Trainer};
