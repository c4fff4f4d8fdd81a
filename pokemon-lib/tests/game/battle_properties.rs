//! What holds of every battle, tried on seeded random ones.

use std::sync::{Arc, LazyLock};

use pokemon_lib::{
    analysis::simulation::{RandomTeamPool, SimulationMonitor, Simulator},
    content::{Code, Content, Pack, check_references, model::*, tag},
    engine::{RandomSource, SeededRandom},
    rules::battle::{Battle, *},
};

use crate::support::load_test_pack;

fn adventure() -> Pack {
    Pack::from_files(pokemon_content::pack("adventure").unwrap())
}

static ADVENTURE: LazyLock<Arc<Content>> = LazyLock::new(|| Content::compile(&adventure()));

fn any_choice(content: &Content, dice: &mut SeededRandom) -> Choice {
    let (index, item) = (dice.roll_between("", 0, 8), *dice.pick_element("", content.ids()).unwrap());
    let choices = [
        Choice::Move(index),
        Choice::Switch(index),
        Choice::Item(item, index),
        Choice::Catch(Some(item)),
        Choice::Run,
        Choice::Wait,
        Choice::Move(255),
    ];
    *dice.pick_element("", &choices).unwrap()
}

/// Plays a battle of legal and illegal choices twice over, silently and recorded, checking each turn.
fn check_battle(content: &Content, mut battle: Battle, seed: u64) {
    let (mut chooser, mut dice, mut events) =
        (SeededRandom::from_seed_and_index(seed, 1), SeededRandom::new(seed), Vec::new());
    let (mut silent, mut silent_dice) = (battle, dice.clone());
    battle.begin(content, &mut dice, &mut events);
    silent.begin(content, &mut silent_dice, &mut ());
    let mut shown = [0; 2];
    for _ in 0..20 * LONGEST_BATTLE {
        for event in events.drain(..) {
            match event {
                Event::Entered { side, hp, .. } | Event::Struck { side, hp, .. } | Event::Hurt { side, hp, .. } => {
                    shown[side] = hp;
                }
                Event::Healed { side, slot, hp } if slot == battle.team(side).slot() => shown[side] = hp,
                Event::Used { side, .. } => assert!(shown[side] > 0, "a creature with no HP acted"),
                _ => {}
            }
        }
        assert_eq!(
            shown,
            Side::BOTH.map(|side| battle.team(side).active().hp),
            "the events left a change of HP untold"
        );
        assert_eq!((silent, &silent_dice), (battle, &dice));
        for fighter in Side::BOTH.into_iter().flat_map(|side| battle.team(side).fighters()) {
            assert!(
                fighter.hp <= fighter.max_hp()
                    && fighter.pp.iter().zip(fighter.moves).all(|(&pp, known)| pp <= content[known].pp)
            );
        }
        if let Need::Over(_) = battle.need() {
            return assert!(battle.advance(content, [Choice::Wait; 2], &mut dice, &mut events).is_err());
        }
        let choices = Side::BOTH.map(|side| {
            if chooser.roll_chance("", 15) {
                any_choice(content, &mut chooser)
            } else {
                battle.options(side).pick(&mut chooser)
            }
        });
        let before = (battle, dice.clone());
        if battle.advance(content, choices, &mut dice, &mut events).is_ok() {
            silent.advance(content, choices, &mut silent_dice, &mut ()).unwrap();
        } else {
            assert!((battle, dice.clone()) == before && events.is_empty(), "a refused choice changed something");
        }
    }
    panic!("the battle with seed {seed} never ended");
}

#[test]
fn every_battle_ends_in_range_refuses_cleanly_and_runs_alike_silent_or_recorded() {
    let pool = RandomTeamPool::new(&ADVENTURE);
    for seed in 0..400 {
        let mut dice = SeededRandom::new(seed);
        let [player, foe] = [(); 2].map(|()| pool.generate_team(&ADVENTURE, &mut dice));
        check_battle(
            &ADVENTURE,
            if seed % 4 == 0 { Battle::wild(player, *foe.active()) } else { Battle::new(player, foe) },
            seed,
        );
    }
}

#[test]
fn extreme_content_never_overflows() {
    for (seed, formula) in (0..8).zip([Formula::Standard, Formula::Classic].into_iter().cycle()) {
        let (mut pack, mut dice) = (adventure(), SeededRandom::new(seed));
        pack.manifest.value_mut().unwrap().formulas.damage = formula;
        for (_, species) in pack.documents_mut::<tag::Species>().iter_mut() {
            species.value_mut().unwrap().base = Stats::from_fn(|_| *dice.pick_element("", &[1, 255]).unwrap());
        }
        for each in pack
            .documents_mut::<tag::Move>()
            .iter_mut()
            .filter_map(|(_, each)| each.value_mut())
            .filter(|each| each.power > 0)
        {
            (each.power, each.hits, each.high_critical) = (255, Some((1, 10)), true);
            each.effects
                .extend([Effect::Drain(100), Effect::Recoil(100)].map(|effect| MoveEffect { effect, chance: 50 }));
        }
        for ability in pack.documents_mut::<tag::Ability>().iter_mut().filter_map(|(_, each)| each.value_mut()) {
            let rule = |on, effects: &[Effect]| Rule {
                on,
                when: Vec::new(),
                chance: 50,
                effects: effects.into(),
                consumed: false,
            };
            ability.rules.list.extend(
                [Trigger::Attacking, Trigger::Defending, Trigger::Ordering]
                    .map(|on| rule(on, &[Effect::Scale(400); 9])),
            );
            let stages = [Stage::Attack, Stage::SpAttack, Stage::Speed].map(|stage| Effect::Raise(stage, 6));
            ability.rules.list.extend([
                rule(Trigger::Entering, &stages),
                rule(Trigger::Entering, &[Effect::Lower(Stage::Defense, 6)]),
            ]);
            ability.rules.list.extend(
                [Trigger::Leaving, Trigger::Targeted, Trigger::Entering]
                    .map(|on| Rule { chance: 5, ..rule(on, &[Effect::HurtSelf(100), Effect::Hurt(100)]) }),
            );
        }
        let content = Content::compile(&pack);
        let pool = RandomTeamPool::new(&content);
        for battle in 0..40 {
            let [player, foe] = [(); 2].map(|()| {
                let team = pool.generate_team(&content, &mut dice);
                Team::new(team.fighters().map(|drawn| {
                    let mut fighter = Fighter::new(
                        &content,
                        drawn.species,
                        *dice.pick_element("", &[1, 100]).unwrap(),
                        Stats([31; 6]),
                    );
                    (fighter.moves, fighter.pp) = (drawn.moves, drawn.pp);
                    fighter
                }))
            });
            check_battle(&content, Battle::new(player, foe), battle);
        }
    }
}

#[test]
fn values_out_of_range_are_validation_errors() {
    for (text, code) in [
        (r#"(name: "", power: 256)"#, Code::OutOfRange),
        (r#"(name: "", power: 1, accuracy: 101)"#, Code::OutOfRange),
        (r#"(name: "", power: 1, hits: (5, 2))"#, Code::OutOfRange),
        (r#"(name: "", power: 1, effects: [(do: Raise(Attack, 200))])"#, Code::OutOfRange),
    ] {
        let mut pack = load_test_pack(&[]);
        pack.add_file("moves/wild.ron", Ok(text.as_bytes().into()));
        assert_eq!(
            check_references(&pack)
                .iter()
                .filter(|problem| problem.is_error())
                .map(|problem| problem.code)
                .collect::<Vec<_>>(),
            [code],
            "{text}"
        );
    }
}

#[test]
fn each_level_of_skill_beats_the_one_below() {
    let simulator = Simulator { content: &ADVENTURE, seed: 1, monitor: &SimulationMonitor::default() };
    for (skills, battles) in [([AiSkill::Greedy, AiSkill::Random], 300), ([AiSkill::Lookahead, AiSkill::Greedy], 80)] {
        let tally = simulator.simulate_skills(skills, battles);
        assert!(tally.win_rate() - tally.margin_of_error() > 0.5, "{skills:?}: {tally:?}");
    }
}

#[test]
fn a_stopped_simulation_plays_no_more() {
    let watch = SimulationMonitor::default();
    let simulator = Simulator { content: &ADVENTURE, seed: 1, monitor: &watch };
    assert_eq!((simulator.simulate_random_battles(300).battles, watch.battle_count()), (300, 300));
    watch.stop();
    assert_eq!(simulator.simulate_random_battles(u64::MAX).battles, 0);
}
