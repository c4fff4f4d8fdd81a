//! The bot's heuristics for battle choices, forgetting moves and buying items.
//!
//! They use the pack's species and moves, as an experienced player would, but no state that the screen hides.

use crate::{
    analysis::simulation::create_typical_creature,
    content::{
        Content, ItemId, ItemRef, MoveRef, SpeciesId,
        model::{AiSkill, Category, Formula, ItemEffect, MAX_PARTY, Stat},
    },
    engine::{SeededRandom, stack::Gauge},
    rules::{
        Creature, Progress,
        battle::{Battle, Choice, Side, Team, ai},
    },
};

/// The size of the core party: the highest-level creatures, which share the battles.
pub const CORE_PARTY_SIZE: usize = 3;
/// A wild creature is worth catching if it is at most this many levels below the party's strongest.
const MAX_CATCH_LEVEL_GAP: u8 = 6;
/// Against a boss, or a creature that would survive this many turns, the bot also considers switching and status moves.
const EASY_BATTLE_TURNS: u16 = 3;
/// The number of catching items, and of medicines, to keep in the bag.
const TARGET_SUPPLY_COUNT: u16 = 6;
/// The maximum number of turns in one battle spent on catching, fleeing or medicine.
const MAX_NON_ATTACK_TURNS: u8 = 3;
/// The number of turns simulated to score a one-on-one matchup.
const SIMULATED_TURNS: u16 = 8;

/// Determines whether the bot catches, fights or flees from a wild creature.
#[derive(Clone, Copy, Default)]
pub struct CatchPolicy {
    /// The party size at which the bot stops catching optional creatures.
    pub target_party_size: usize,
    /// A species that the story requires.
    pub required_species: Option<SpeciesId>,
    /// Whether to flee from a creature that is not worth catching.
    pub should_flee: bool,
}

/// Whom a battle is against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpponentKind {
    Wild,
    Trainer,
    Boss,
}

/// Makes the bot's choices in one battle.
pub struct BattleStrategy {
    opponent_kind: OpponentKind,
    /// The name and level of the opposing creature at the last move choice.
    last_opponent: Option<(String, u8)>,
    non_attack_turns: u8,
    random: SeededRandom,
}

impl BattleStrategy {
    pub fn new(opponent_kind: OpponentKind, seed: u64) -> Self {
        Self { opponent_kind, last_opponent: None, non_attack_turns: 0, random: SeededRandom::new(seed) }
    }

    /// Returns the choice for this turn. `gauges` are the two displayed HP gauges, the player's first.
    pub fn choose_action(
        &mut self,
        content: &Content,
        progress: &Progress,
        gauges: &[Gauge],
        policy: CatchPolicy,
    ) -> Choice {
        let [own_gauge, opponent_gauge] = gauges else { return Choice::Move(0) };
        let is_active = |creature: &Creature| {
            creature.get_name(content) == own_gauge.label && u32::from(creature.hp) == own_gauge.value
        };
        let slot = progress.party.iter().position(is_active).unwrap_or(0);
        let opponent = estimate_creature(content, opponent_gauge);
        let Some(active) = progress.party.get(slot) else { return Choice::Move(0) };
        let battle = create_battle_model(content, progress, slot, &opponent);
        if self.opponent_kind == OpponentKind::Wild {
            let is_weakened = || opponent_gauge.value * 2 <= opponent_gauge.max || is_won_within(content, battle, 1);
            let catch_or_flee = match choose_catch(content, progress, &opponent, policy) {
                Some(catch) => is_weakened().then_some(catch),
                None => policy.should_flee.then_some(Choice::Run),
            };
            if let Some(choice) = catch_or_flee.filter(|_| self.non_attack_turns < MAX_NON_ATTACK_TURNS) {
                self.non_attack_turns += 1;
                return choice;
            }
        } else if self.non_attack_turns < MAX_NON_ATTACK_TURNS
            && own_gauge.value * 10 < own_gauge.max * 3
            && opponent_gauge.value * 4 > opponent_gauge.max
            && let Some(item) = choose_medicine(content, progress, active)
                .filter(|&item| 3 * get_heal_amount(content, item) >= own_gauge.max)
        {
            self.non_attack_turns += 1;
            return Choice::Item(item, slot as u8);
        }
        // Stat stages are not displayed, so lookahead is used only on first meeting a creature, when there are none.
        let current_opponent = Some((opponent_gauge.label.clone(), opponent_gauge.level));
        let is_new = std::mem::replace(&mut self.last_opponent, current_opponent.clone()) != current_opponent;
        let is_hard = || self.opponent_kind == OpponentKind::Boss || !is_won_within(content, battle, EASY_BATTLE_TURNS);
        let skill = if is_new && is_hard() { AiSkill::Lookahead } else { AiSkill::Greedy };
        match ai::choose(skill, &battle, content, Side::Player, &mut self.random) {
            Choice::Switch(index) => Choice::Switch(((usize::from(index) + slot) % progress.party.len()) as u8),
            choice => choice,
        }
    }
}

/// Returns the party slot to send out after a creature has fainted: the one that scores best against `opponent`.
pub fn choose_replacement_slot(content: &Content, progress: &Progress, opponent: Option<&Gauge>) -> usize {
    let opponent = opponent.map(|gauge| estimate_creature(content, gauge));
    let score = |slot: usize| {
        let own = &progress.party[slot];
        let Some(opponent) = &opponent else { return i64::from(own.level) };
        let one_on_one =
            Battle::new(Team::new([own.to_battler(content)]), Team::new([opponent.to_opponent_battler(content)]));
        let battle = simulate_turns(content, one_on_one, SIMULATED_TURNS);
        let [own, opponent] = Side::BOTH
            .map(|side| battle.team(side).active())
            .map(|battler| 100 * i64::from(battler.hp) / i64::from(battler.max_hp().max(1)));
        own - opponent
    };
    (0..progress.party.len())
        .filter(|&slot| progress.party[slot].can_fight())
        .max_by_key(|&slot| score(slot))
        .unwrap_or(0)
}

/// Returns a typical creature with the species, level and HP fraction that `gauge` shows.
fn estimate_creature(content: &Content, gauge: &Gauge) -> Creature {
    let is_named = |&species: &SpeciesId| content[species].name == gauge.label;
    let mut creature =
        create_typical_creature(content, content.ids().iter().copied().find(is_named).unwrap_or_default(), gauge.level);
    creature.hp = (u32::from(creature.hp) * gauge.value / gauge.max.max(1)).max(1) as u16;
    creature
}

/// Creates a battle between the party, rotated so that `slot` is first, and `opponent`.
fn create_battle_model(content: &Content, progress: &Progress, slot: usize, opponent: &Creature) -> Battle {
    let party = progress.party[slot..].iter().chain(&progress.party[..slot]);
    Battle::new(
        Team::new(party.map(|creature| creature.to_battler(content))),
        Team::new([opponent.to_opponent_battler(content)]),
    )
}

/// Returns `battle` after up to `turns` turns in which both sides use the greedy AI.
fn simulate_turns(content: &Content, mut battle: Battle, turns: u16) -> Battle {
    let mut random = SeededRandom::new(0);
    for _ in 0..turns {
        let choices = Side::BOTH.map(|side| ai::choose(AiSkill::Greedy, &battle, content, side, &mut random));
        if battle.advance(content, choices, &mut random, &mut ()).is_err() {
            break;
        }
    }
    battle
}

fn is_won_within(content: &Content, battle: Battle, turns: u16) -> bool {
    simulate_turns(content, battle, turns).team(Side::Foe).active().hp == 0
}

/// Returns the choice that tries to catch `wild`, if `policy` calls for it and a catch is possible.
fn choose_catch(content: &Content, progress: &Progress, wild: &Creature, policy: CatchPolicy) -> Option<Choice> {
    let primary_type =
        |creature: &Creature| (content[&creature.species].type_ids()[0].to_option()).ok_or(creature.species.id());
    let is_useful = progress.party.len() < policy.target_party_size.min(MAX_PARTY)
        && progress
            .party
            .iter()
            .all(|own| primary_type(own) != primary_type(wild) && own.level <= wild.level + MAX_CATCH_LEVEL_GAP);
    if !is_useful && policy.required_species != Some(wild.species.id()) {
        return None;
    } else if content.formulas().catch == Formula::Classic {
        return (progress.party.len() < MAX_PARTY).then_some(Choice::Catch(None));
    }
    let strongest = progress.bag.keys().filter_map(|item| Some((content[item].get_catch_strength()?, item.id()))).max();
    strongest.map(|(_, item)| Choice::Catch(Some(item)))
}

/// Returns the HP that `item` restores.
fn get_heal_amount(content: &Content, item: ItemId) -> u32 {
    content[item].effects.iter().map(|effect| if let ItemEffect::Heal(hp) = effect { u32::from(*hp) } else { 0 }).sum()
}

/// Returns the item in the bag whose healing is closest to the missing HP of `creature`, or that revives it.
pub fn choose_medicine(content: &Content, progress: &Progress, creature: &Creature) -> Option<ItemId> {
    let missing_hp = u32::from(creature.compute_max_hp(content).saturating_sub(creature.hp));
    let helps = |&item: &ItemId| {
        (creature.hp == 0 || get_heal_amount(content, item) > 0)
            && creature.to_battler(content).take_medicine(content, item)
    };
    let disposable = progress.bag.keys().filter(|&item| content[item].is_disposable()).map(ItemRef::id);
    disposable.filter(helps).min_by_key(|&item| get_heal_amount(content, item).abs_diff(missing_hp))
}

/// Returns the party slots of the [`CORE_PARTY_SIZE`] highest-level creatures, highest first.
pub fn get_core_slots(party: &[Creature]) -> Vec<usize> {
    let mut slots: Vec<usize> = (0..party.len()).filter(|&slot| !party[slot].is_inactive()).collect();
    slots.sort_by_key(|&slot| std::cmp::Reverse(party[slot].level));
    slots.truncate(CORE_PARTY_SIZE);
    slots
}

/// Returns the percentage of its HP that `creature` has left, or 0 if its attacks have less than a fifth of their PP.
pub fn compute_health_percent(content: &Content, creature: &Creature) -> u32 {
    let attacks = creature.moves.iter().filter(|move_slot| content[&move_slot.known].is_attack());
    let (remaining_pp, max_pp) = attacks.fold((0, 0), |(remaining_pp, max_pp), move_slot| {
        (remaining_pp + u32::from(move_slot.pp), max_pp + u32::from(content[&move_slot.known].pp))
    });
    if 5 * remaining_pp < max_pp {
        0
    } else {
        100 * u32::from(creature.hp) / u32::from(creature.compute_max_hp(content).max(1))
    }
}

/// Returns the index of the least useful of `moves`, which are the known moves of `learner` and the new one.
pub fn find_least_useful_move(content: &Content, learner: &Creature, moves: &[&MoveRef]) -> usize {
    let stats = learner.compute_stats(content);
    let types = content[&learner.species].type_ids();
    let move_score = |index: usize| {
        let known = &content[moves[index]];
        let stat = stats[if known.category == Category::Special { Stat::SpAttack } else { Stat::Attack }];
        let same_type_bonus = 2 + u32::from(known.kind.as_ref().is_some_and(|kind| types.contains(&kind.id())));
        let hits = known.hits.map_or(2, |(min_hits, max_hits)| u32::from(min_hits + max_hits));
        u64::from(
            (u32::from(known.power) * u32::from(known.accuracy) * same_type_bonus * hits)
                >> u8::from(known.charge.is_some()),
        ) * u64::from(stat)
    };
    let is_outclassed = |index: usize| {
        let has_same_type = |other: usize| content[moves[other]].kind == content[moves[index]].kind;
        (0..moves.len()).any(|other| has_same_type(other) && (move_score(other), other) > (move_score(index), index))
    };
    (0..moves.len()).min_by_key(|&index| move_score(index) / if is_outclassed(index) { 3 } else { 1 }).unwrap_or(0)
}

/// Returns how many of `item` the bot needs to buy, regardless of price.
pub fn compute_purchase_count(content: &Content, progress: &Progress, item: ItemId) -> u16 {
    let count_missing = |is_in_category: &dyn Fn(ItemId) -> bool| -> u16 {
        let held = progress.bag.iter().filter(|(own, _)| is_in_category(own.id()));
        if is_in_category(item) {
            held.fold(TARGET_SUPPLY_COUNT, |missing, (_, &count)| missing.saturating_sub(count))
        } else {
            0
        }
    };
    let highest_hp =
        progress.party.iter().map(|creature| u32::from(creature.compute_max_hp(content))).max().unwrap_or(0);
    let is_medicine = |item| {
        (highest_hp / 3..=2 * highest_hp).contains(&get_heal_amount(content, item))
            && get_heal_amount(content, item) > 0
    };
    let is_catching_item =
        |item: ItemId| progress.party.len() < MAX_PARTY && content[item].get_catch_strength().is_some();
    count_missing(&is_medicine).max(count_missing(&is_catching_item))
}
