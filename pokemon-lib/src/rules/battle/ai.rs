//! How computer players choose. None of them is given the other side's choice or the battle's dice.

use super::{
    choice::Choice,
    state::{Battle, Need, Outcome, Side, Team},
};
use crate::{
    content::{Content, model::AiSkill},
    engine::{RandomSource, SeededRandom},
};

/// How many futures [`AiSkill::Lookahead`] plays for each of its options, and how many decisions deep.
const FUTURES: u64 = 24;
const DEPTH: usize = 10;
/// How often it expects the other side to do something other than the greedy thing.
const SURPRISE_PERCENT: u8 = 15;
const AVERAGE_ROLL: u8 = 92;

/// A legal choice for a side. `dice` are the chooser's own.
pub fn choose(skill: AiSkill, battle: &Battle, content: &Content, side: Side, dice: &mut impl RandomSource) -> Choice {
    match skill {
        AiSkill::Random => battle.options(side).moves_first().pick(dice),
        AiSkill::Greedy => greedy(battle, content, side),
        AiSkill::Lookahead => look_ahead(battle, content, side, dice.roll("thinking", u32::MAX).into()),
    }
}

/// The hardest-hitting move or, when a replacement is needed, the creature that has it.
fn greedy(battle: &Battle, content: &Content, side: Side) -> Choice {
    let worth = |choice: Choice| match choice {
        Choice::Move(place) => expected_damage(battle, content, side, place),
        Choice::Switch(slot) => {
            let mut after = *battle;
            after.teams[side].switch_to(slot);
            let usable = (0..).zip(after.teams[side].active.pp).filter(|&(_, pp)| pp > 0);
            usable.map(|(place, _)| expected_damage(&after, content, side, place)).max().unwrap_or(0)
        }
        _ => 0,
    };
    best(battle.options(side).moves_first().iter(), |choice| worth(choice).into())
}

/// In hundredths of an HP a turn. Damage past what makes the foe faint is worth nothing, so accuracy decides then.
fn expected_damage(battle: &Battle, content: &Content, side: Side, place: u8) -> u32 {
    let used = &content[battle.move_in(content, side, place)];
    if !used.is_attack() {
        return 0;
    }
    let half_hits = used.hits.map_or(2, |(least, most)| u32::from(least + most));
    let damage = battle.damage(content, side, used, battle.effectiveness(content, side, used), false, AVERAGE_ROLL)
        * half_hits
        / 2;
    // A foe that is about to be replaced has no HP to go by.
    let hp = Some(battle.teams[side.other()].active.hp).filter(|&hp| hp > 0).unwrap_or(u16::MAX);
    (damage.min(hp.into()) * u32::from(used.accuracy)) >> u8::from(used.charge.is_some())
}

fn look_ahead(battle: &Battle, content: &Content, side: Side, seed: u64) -> Choice {
    let options = battle.options(side);
    if options.iter().nth(1).is_none() {
        return best(options.iter(), |_| 0);
    }
    // Every option meets the same luck, so that a difference between them is not noise.
    let future = |choice: Choice, number: u64| {
        imagine(*battle, content, side, choice, &mut SeededRandom::from_seed_and_index(seed, number))
    };
    best(options.iter(), |choice| (0..FUTURES).map(|number| future(choice, number)).sum())
}

/// Plays on from one choice, and scores the result for `side`. Sooner is better, so that it never stalls.
fn imagine(mut battle: Battle, content: &Content, side: Side, first: Choice, dice: &mut SeededRandom) -> i64 {
    let mut score = 0;
    for depth in 0..DEPTH {
        if !matches!(battle.need, Need::Over(_)) {
            let guess = if dice.roll_chance("surprise", SURPRISE_PERCENT) { AiSkill::Random } else { AiSkill::Greedy };
            let mut choices = [choose(guess, &battle, content, side.other(), dice); 2];
            choices[side] = if depth == 0 { first } else { greedy(&battle, content, side) };
            battle.advance(content, choices, dice, &mut ()).expect("both choices come from the battle's options");
        }
        score += lead(&battle, side) * if depth + 1 == DEPTH { DEPTH as i64 } else { 1 };
    }
    score
}

fn lead(battle: &Battle, side: Side) -> i64 {
    let vigour = |team: &Team| -> i64 {
        let standing = team.fighters().filter(|fighter| fighter.hp > 0);
        standing
            .map(|fighter| {
                40 + i64::from(fighter.hp) * 100 / i64::from(fighter.max_hp())
                    - 15 * i64::from(fighter.status.is_some())
            })
            .sum()
    };
    let result = match battle.need {
        Need::Over(Outcome::Won) => 200,
        Need::Over(Outcome::Lost) => -200,
        _ => 0,
    };
    let for_player = result + vigour(&battle.teams[Side::Player]) - vigour(&battle.teams[Side::Foe]);
    if side == Side::Player { for_player } else { -for_player }
}

/// The first of the choices that score highest.
fn best(choices: impl Iterator<Item = Choice>, score: impl Fn(Choice) -> i64) -> Choice {
    choices.min_by_key(|&choice| -score(choice)).unwrap_or(Choice::Wait)
}
