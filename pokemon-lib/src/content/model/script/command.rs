//! Scripts: a closed tree of commands, with no loops.

#![deny(clippy::wildcard_enum_match_arm)]

use std::{ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use crate::{
    content::{
        diagnostic::Code,
        id::{ItemRef, MapRef, MusicRef, Name, ScriptRef, SoundRef, SpeciesRef, TrainerRef},
        link::visitor::{Visit, VisitItem, Visitor, fields},
        model::species::CreatureSpec,
        syntax::is_default,
    },
    engine::Direction,
};

/// A list of commands: part of a map, or `scripts/<id>.ron`. Cloning it is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Script(pub Arc<Vec<Command>>);

impl Script {
    pub fn commands_mut(&mut self) -> &mut Vec<Command> {
        Arc::make_mut(&mut self.0)
    }
}

impl Deref for Script {
    type Target = [Command];
    fn deref(&self) -> &[Command] {
        &self.0
    }
}

impl FromIterator<Command> for Script {
    fn from_iter<I: IntoIterator<Item = Command>>(commands: I) -> Self {
        Self(Arc::new(commands.into_iter().collect()))
    }
}

impl Visit for Script {
    fn visit(&mut self, visitor: &mut Visitor) {
        self.commands_mut().visit(visitor);
    }
}

/// One step of a script. Text may hold placeholders, such as `{player}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Dialogue spoken by the NPC that owns the script.
    Say(String),
    /// A speaker's name, and what they say.
    SayAs(String, String),
    /// Narration, with no speaker.
    Tell(String),
    /// A question, and each answer with the script that follows it. Cancel picks the last answer.
    Ask(String, Vec<(String, Script)>),
    If(IfCommand),
    /// Runs a script from `scripts/`, then continues.
    Call(ScriptRef),
    /// Ends the script, and any that called it.
    Stop,

    Set(Name),
    Clear(Name),
    /// Adds to a counter, clamped between 0 and its maximum.
    Add(Name, i16),
    SetCounter(Name, u8),
    Give(ItemRef, u16),
    /// Takes as many as the player has, up to this many.
    Take(ItemRef, u16),
    GiveMoney(u32),
    TakeMoney(u32),
    GiveCreature(CreatureSpec),
    /// Takes the first of a species from the party. The last creature that can fight is taken only if the script
    /// goes on to give another.
    TakeCreature(SpeciesRef),
    Heal,
    /// Sets the position at which the player respawns after a defeat to the current one.
    WakeHere,
    Battle(BattleCommand),

    /// Walks to a marker on this map. The walk always ends there, even if the path is blocked.
    Walk(Actor, Name),
    /// Walks up to the player, and they face each other.
    Approach(Actor),
    Face(Actor, Direction),
    Emote(Actor, Emote),
    /// Waits for this many ticks.
    Wait(u16),
    Warp(MarkerRef),

    Sound(SoundRef),
    /// Plays a sound while the music is muted.
    Jingle(SoundRef),
    /// Changes the music until the script ends.
    Music(MusicRef),
    /// Shows a species' image beside the next line or question.
    Show(SpeciesRef),

    Shop(Vec<ItemRef>),
    Storage,
    Nursery,
    Arcade,
    NameHero,
    /// Marks the game as finished and shows the credits. The script then continues.
    End,
}

impl Visit for Command {
    fn visit(&mut self, visitor: &mut Visitor) {
        match self {
            Self::Say(text) | Self::Tell(text) => visitor.visit_dialogue(0, text),
            Self::SayAs(speaker, text) => {
                visitor.visit_dialogue(0, speaker);
                visitor.visit_dialogue(1, text);
            }
            Self::Ask(question, answers) => {
                visitor.visit_dialogue(0, question);
                if !(1..=8).contains(&answers.len()) {
                    let message = format!("a question needs from 1 to 8 answers, not {}", answers.len());
                    visitor.report_invalid(1, Code::OutOfRange, message);
                }
                for (index, (answer, script)) in answers.iter_mut().enumerate() {
                    visitor.with_segment(1, |visitor| {
                        visitor.with_segment(index, |visitor| {
                            visitor.visit_dialogue(0, answer);
                            visitor.visit_child(1, script);
                        });
                    });
                }
            }
            Self::If(branch) => {
                fields!(visitor, branch: when, then);
                visitor.visit_child("else", &mut branch.otherwise);
            }
            Self::Call(script) => visitor.visit_child(0, script),
            Self::Add(counter, _) | Self::SetCounter(counter, _) => visitor.visit_counter(0, counter),
            Self::Set(flag) | Self::Clear(flag) => visitor.visit_flag(0, flag),
            Self::Give(item, count) | Self::Take(item, count) => {
                visitor.visit_child(0, item);
                visitor.check_range(1, count, 1..=999);
            }
            Self::GiveCreature(spec) => spec.visit(visitor),
            Self::TakeCreature(species) | Self::Show(species) => visitor.visit_child(0, species),
            Self::Battle(battle) => fields!(visitor, battle: foe, win, lose),
            Self::Wait(ticks) => visitor.check_range(0, ticks, 0..=600),
            Self::Warp(destination) => destination.visit(visitor),
            Self::Sound(sound) | Self::Jingle(sound) => visitor.visit_child(0, sound),
            Self::Music(music) => visitor.visit_child(0, music),
            Self::Shop(stock) => visitor.visit_child(0, stock),
            Self::Walk(actor, marker) => {
                visitor.visit_child(0, actor);
                visitor.with_segment(1, |visitor| visitor.report(VisitItem::LocalMarker(marker)));
            }
            Self::Approach(actor) | Self::Face(actor, _) | Self::Emote(actor, _) => visitor.visit_child(0, actor),
            Self::GiveMoney(_) | Self::TakeMoney(_) | Self::Stop | Self::Heal | Self::WakeHere => {}
            Self::Storage | Self::Nursery | Self::Arcade | Self::NameHero | Self::End => {}
        }
    }
}

/// Runs one of two scripts, depending on a condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "If")]
pub struct IfCommand {
    pub when: Condition,
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Script,
    #[serde(rename = "else", default, skip_serializing_if = "is_default")]
    pub otherwise: Script,
}

/// Starts a battle, then runs the script for its outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Battle")]
pub struct BattleCommand {
    pub foe: OpponentSpec,
    /// Follows a win or a catch. After running away, neither branch runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub win: Script,
    /// Follows a defeat, with the party healed. If `None`, the script ends and the player respawns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lose: Option<Script>,
}

/// The opponent of a scripted battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OpponentSpec {
    Trainer(TrainerRef),
    Wild(CreatureSpec),
}

impl Visit for OpponentSpec {
    fn visit(&mut self, visitor: &mut Visitor) {
        match self {
            Self::Trainer(trainer) => visitor.visit_child(0, trainer),
            Self::Wild(spec) => spec.visit(visitor),
        }
    }
}

/// A character on the field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    Player,
    /// The NPC that owns the script.
    This,
    /// An NPC on the player's map, by id.
    Person(Name),
}

impl Visit for Actor {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.report(VisitItem::Actor(self));
    }
}

/// An icon that is shown above an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Emote {
    Surprise,
    Question,
    Heart,
    Silence,
}

/// A map, and a marker on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Place")]
pub struct MarkerRef(pub MapRef, pub Name);

impl Visit for MarkerRef {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.visit_child(0, &mut self.0);
        visitor.with_segment(1, |visitor| visitor.report(VisitItem::Marker { map: &self.0, marker: &mut self.1 }));
    }
}
