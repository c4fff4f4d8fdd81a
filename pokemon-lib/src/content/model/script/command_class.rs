//! What each script command does, stated once for the interpreter, the proof and the lints.
//!
//! They match on a [`CommandClass`] and not on a [`Command`], with no wildcard arm. So a new command, or a new kind
//! of effect, does not compile until each of them handles it.

#![deny(clippy::wildcard_enum_match_arm)]

use super::command::{Actor, BattleCommand, Command, Emote, IfCommand, MarkerRef, Script};
use crate::{
    content::{
        id::{ItemRef, MusicRef, Name, ScriptRef, SoundRef, SpeciesRef},
        model::species::CreatureSpec,
        syntax::PathSegment,
    },
    engine::Direction,
};

/// The effect of a command.
#[derive(Clone, Debug, PartialEq)]
pub enum CommandClass<'a> {
    /// Shows a line of dialogue.
    Speech(Speaker<'a>, &'a str),
    /// Changes only what the player sees and hears, so the proof skips it.
    Presentation(Presentation),
    /// Changes the player's progress.
    State(StateOp<'a>),
    /// Moves the player or an NPC.
    Movement(Movement),
    /// Selects the commands that run next.
    Branch(Branch<'a>),
    /// Opens another screen.
    Screen(ScriptScreen),
}

/// Whose name is shown above a line of dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker<'a> {
    /// The NPC that owns the script.
    Owner,
    Named(&'a str),
    Narrator,
}

/// A command that has no effect on progress.
#[derive(Clone, Debug, PartialEq)]
pub enum Presentation {
    Face(Actor, Direction),
    Emote(Actor, Emote),
    /// A duration in ticks.
    Wait(u16),
    Sound(SoundRef),
    Jingle(SoundRef),
    Music(MusicRef),
    ShowSpecies(SpeciesRef),
}

/// A change to the player's progress. The interpreter and the proof both apply these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StateOp<'a> {
    Update(Variable<'a>, Update),
    GiveCreature(&'a CreatureSpec),
    TakeCreature(&'a SpeciesRef),
    HealParty,
    /// Makes the player's position the one at which they respawn after a defeat.
    SetRespawn,
}

impl StateOp<'_> {
    /// Whether it can take an item, money or a creature from the player.
    pub fn takes_possession(self) -> bool {
        match self {
            Self::Update(Variable::Item(_) | Variable::Money, update) => !matches!(update, Update::Add(0..)),
            Self::TakeCreature(_) => true,
            Self::Update(Variable::Flag(_) | Variable::Counter(_), _)
            | Self::GiveCreature(_)
            | Self::HealParty
            | Self::SetRespawn => false,
        }
    }
}

/// A bounded, non-negative integer in the player's progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable<'a> {
    /// 1 if the flag is set, and otherwise 0.
    Flag(&'a Name),
    Counter(&'a Name),
    /// The count of an item in the bag.
    Item(&'a ItemRef),
    Money,
}

/// A change to a [`Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Set(u32),
    Add(i64),
}

impl Update {
    /// The result of updating `value`, clamped to `0..=maximum`.
    pub fn apply(self, value: u32, maximum: u32) -> u32 {
        match self {
            Self::Set(new_value) => new_value.min(maximum),
            Self::Add(delta) => (i64::from(value) + delta).clamp(0, maximum.into()) as u32,
        }
    }
}

/// A command that moves an actor.
#[derive(Clone, Debug, PartialEq)]
pub enum Movement {
    /// To a marker on the player's map.
    Walk(Actor, Name),
    /// To the tile beside the player.
    Approach(Actor),
    Warp(MarkerRef),
}

/// A control-flow command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Branch<'a> {
    /// A question, and each answer with the script that follows it.
    Ask(&'a str, &'a [(String, Script)]),
    If(&'a IfCommand),
    Battle(&'a BattleCommand),
    Call(&'a ScriptRef),
    Stop,
}

/// A screen that a script can open.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptScreen {
    Shop(Vec<ItemRef>),
    Storage,
    Nursery,
    Arcade,
    HeroNaming,
    /// The credits, which mark the game as finished.
    Ending,
}

impl Command {
    pub fn classify(&self) -> CommandClass<'_> {
        use CommandClass as Class;
        let update = |variable, update| Class::State(StateOp::Update(variable, update));
        match self {
            Self::Say(text) => Class::Speech(Speaker::Owner, text),
            Self::SayAs(speaker, text) => Class::Speech(Speaker::Named(speaker), text),
            Self::Tell(text) => Class::Speech(Speaker::Narrator, text),

            Self::Ask(question, answers) => Class::Branch(Branch::Ask(question, answers)),
            Self::If(branch) => Class::Branch(Branch::If(branch)),
            Self::Battle(battle) => Class::Branch(Branch::Battle(battle)),
            Self::Call(script) => Class::Branch(Branch::Call(script)),
            Self::Stop => Class::Branch(Branch::Stop),

            Self::Set(flag) => update(Variable::Flag(flag), Update::Set(1)),
            Self::Clear(flag) => update(Variable::Flag(flag), Update::Set(0)),
            Self::Add(counter, delta) => update(Variable::Counter(counter), Update::Add((*delta).into())),
            Self::SetCounter(counter, value) => update(Variable::Counter(counter), Update::Set((*value).into())),
            Self::Give(item, count) => update(Variable::Item(item), Update::Add((*count).into())),
            Self::Take(item, count) => update(Variable::Item(item), Update::Add(-i64::from(*count))),
            Self::GiveMoney(amount) => update(Variable::Money, Update::Add((*amount).into())),
            Self::TakeMoney(amount) => update(Variable::Money, Update::Add(-i64::from(*amount))),
            Self::GiveCreature(spec) => Class::State(StateOp::GiveCreature(spec)),
            Self::TakeCreature(species) => Class::State(StateOp::TakeCreature(species)),
            Self::Heal => Class::State(StateOp::HealParty),
            Self::WakeHere => Class::State(StateOp::SetRespawn),

            Self::Walk(actor, marker) => Class::Movement(Movement::Walk(actor.clone(), marker.clone())),
            Self::Approach(actor) => Class::Movement(Movement::Approach(actor.clone())),
            Self::Warp(destination) => Class::Movement(Movement::Warp(destination.clone())),

            Self::Face(actor, direction) => Class::Presentation(Presentation::Face(actor.clone(), *direction)),
            Self::Emote(actor, emote) => Class::Presentation(Presentation::Emote(actor.clone(), *emote)),
            Self::Wait(ticks) => Class::Presentation(Presentation::Wait(*ticks)),
            Self::Sound(sound) => Class::Presentation(Presentation::Sound(sound.clone())),
            Self::Jingle(sound) => Class::Presentation(Presentation::Jingle(sound.clone())),
            Self::Music(music) => Class::Presentation(Presentation::Music(music.clone())),
            Self::Show(species) => Class::Presentation(Presentation::ShowSpecies(species.clone())),

            Self::Shop(stock) => Class::Screen(ScriptScreen::Shop(stock.clone())),
            Self::Storage => Class::Screen(ScriptScreen::Storage),
            Self::Nursery => Class::Screen(ScriptScreen::Nursery),
            Self::Arcade => Class::Screen(ScriptScreen::Arcade),
            Self::NameHero => Class::Screen(ScriptScreen::HeroNaming),
            Self::End => Class::Screen(ScriptScreen::Ending),
        }
    }

    /// The scripts that are nested in this command, each with its path from the command. A called script is not one.
    pub fn child_scripts(&self) -> Vec<(Vec<PathSegment>, &Script)> {
        let CommandClass::Branch(branch) = self.classify() else { return Vec::new() };
        match branch {
            Branch::Ask(_, answers) => {
                let scripts = answers.iter().map(|(_, script)| script).enumerate();
                scripts.map(|(index, script)| ([1, index, 1].map(PathSegment::Index).into(), script)).collect()
            }
            Branch::If(branch) => vec![(vec!["then".into()], &branch.then), (vec!["else".into()], &branch.otherwise)],
            Branch::Battle(battle) => {
                let on_defeat = battle.lose.iter().map(|script| (vec!["lose".into()], script));
                on_defeat.chain([(vec!["win".into()], &battle.win)]).collect()
            }
            Branch::Call(_) | Branch::Stop => Vec::new(),
        }
    }
}

impl Script {
    /// Every command of this script, however deeply it is nested.
    pub fn list_all_commands(&self) -> Vec<&Command> {
        let mut commands = Vec::from_iter(self.iter());
        let mut index = 0;
        while let Some(&command) = commands.get(index) {
            commands.extend(command.child_scripts().into_iter().flat_map(|(_, script)| script.iter()));
            index += 1;
        }
        commands
    }
}
