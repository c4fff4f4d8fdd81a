//! Runs a battle without a `Game`, using only the content, a random source and the rules.
//!
//! `cargo run -p pokemon-lib --example battle`

use std::error::Error;

use pokemon_lib::{
    content::{
        Content, Pack,
        model::{AiSkill, CreatureSpec},
    },
    engine::SeededRandom,
    rules::{
        Creature,
        battle::{Battle, Event, Need, Side, Team, ai},
    },
};

fn main() -> Result<(), Box<dyn Error>> {
    let content = Content::compile(&Pack::from_files(pokemon_content::pack("adventure").ok_or("no such pack")?));
    let mut random = SeededRandom::new(7);
    // A spec with no species creates a creature of a random species.
    let spec = CreatureSpec { level: 30, ..CreatureSpec::default() };
    let creatures = [(); 2].map(|()| Creature::new(&content, &spec, &mut random));
    let get_name = |side: Side| creatures[side].get_name(&content);
    let [player, opponent] = Side::BOTH.map(|side| Team::new([creatures[side].to_battler(&content)]));

    let mut battle = Battle::new(player, opponent);
    let mut events = Vec::new();
    let mut request = battle.begin(&content, &mut random, &mut events);
    while !matches!(request, Need::Over(_)) {
        let choices = Side::BOTH.map(|side| ai::choose(AiSkill::Greedy, &battle, &content, side, &mut random));
        request = battle.advance(&content, choices, &mut random, &mut events)?;
    }

    for event in events {
        match event {
            Event::Used { side, used } => println!("{} used {}.", get_name(side), content[used].name),
            Event::Struck { side, hp, .. } => println!("  {} has {hp} HP left.", get_name(side)),
            Event::Fainted { side, .. } => println!("{} fainted.", get_name(side)),
            _ => {}
        }
    }
    println!("{request:?} after {} turns", battle.turns());
    Ok(())
}
