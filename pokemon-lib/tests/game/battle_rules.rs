//! Each effect, trigger and status, with scripted dice.
//!
//! Both fighters are level 50 with 160 HP and 100 in every other stat, but that the player is one point faster.
//! A move of power 50 then deals 24.

use std::{collections::VecDeque, sync::Arc};

use Side::{Foe, Player};
use pokemon_lib::{
    content::{
        Content,
        model::{Stage, Stat, Stats, Status, Weather},
    },
    engine::RandomSource,
    rules::battle::{Event::*, *},
};

use crate::support::compile_test_pack;

/// Rolls that a test does not script come out dull: moves hit for full damage, and nothing happens by chance.
struct Scripted(VecDeque<(&'static str, u32)>);

impl RandomSource for Scripted {
    fn roll(&mut self, purpose: &'static str, sides: u32) -> u32 {
        let scripted = self.0.pop_front_if(|(next, _)| *next == purpose).map(|(_, value)| value);
        scripted.unwrap_or(if purpose == "accuracy" { 0 } else { sides - 1 })
    }
}

#[derive(Default)]
struct Setup {
    /// Fields of each side's first move. The second is always Idle, and the third a plain hit.
    moves: [&'static str; 2],
    /// The rules of the player's ability, and of its held item.
    ability: &'static str,
    held: &'static str,
    types: [&'static str; 2],
    hp: [Option<u16>; 2],
    status: [Option<Status>; 2],
    alone: bool,
}

const OWN: Choice = Choice::Move(0);
const IDLE: Choice = Choice::Move(1);
const HIT: Choice = Choice::Move(2);

struct Fight {
    content: Arc<Content>,
    battle: Battle,
    opening: Vec<Event>,
}

impl Setup {
    fn start(self) -> Fight {
        let moves =
            self.moves.map(|fields| format!(r#"(name: "", {})"#, if fields.is_empty() { "power: 50" } else { fields }));
        let content = compile_test_pack(&[
            ("moves/own.ron", &moves[0]),
            ("moves/other.ron", &moves[1]),
            ("moves/hit.ron", r#"(name: "", power: 50)"#),
            ("abilities/banked_fire.ron", &format!(r#"(name: "", rules: [{}])"#, self.ability)),
            ("items/oat_cake.ron", &format!(r#"(name: "", pocket: Goods, held: [{}])"#, self.held)),
            (
                "items/sun_shard.ron",
                r#"(name: "", pocket: Goods, use: [Revive(50), CureAll, RestorePp(5), Raise(Speed, 2)])"#,
            ),
        ]);
        let [player, foe] = Side::BOTH.map(|side| {
            let mut fighter =
                Fighter::new(&content, content.find_id(["cindillo", "puddlin"][side]).unwrap(), 50, Stats::default());
            (fighter.stats, fighter.hp) = (Stats([160, 100, 100, 100, 100, [101, 100][side]]), 160);
            fighter.types = [content.find_id(self.types[side]).unwrap_or_default(), Default::default()];
            for (place, name) in [["own", "other"][side], "idle", "hit"].into_iter().enumerate() {
                fighter.teach(&content, place, content.find_id(name).unwrap());
            }
            let mut lead = fighter;
            (lead.hp, lead.status) = (self.hp[side].unwrap_or(160), self.status[side]);
            lead.hold(&content, content.find_id(["oat_cake", ""][side]).unwrap_or_default());
            Team::new([lead, fighter].into_iter().take(if self.alone { 1 } else { 2 }))
        });
        let (mut battle, mut opening) = (Battle::new(player, foe), Vec::new());
        battle.begin(&content, &mut Scripted(VecDeque::new()), &mut opening);
        Fight { content, battle, opening }
    }
}

fn using(fields: &'static str) -> Fight {
    Setup { moves: [fields, ""], ..Setup::default() }.start()
}

fn having(ability: &'static str, foe_move: &'static str) -> Fight {
    Setup { ability, moves: ["", foe_move], ..Setup::default() }.start()
}

impl Fight {
    /// Plays a turn, and returns its events but for the routine ones. Every scripted roll must be used.
    #[track_caller]
    fn turn(&mut self, choices: [Choice; 2], rolls: &[(&'static str, u32)]) -> Vec<Event> {
        let (mut dice, mut events) = (Scripted(rolls.iter().copied().collect()), Vec::new());
        self.battle.advance(&self.content, choices, &mut dice, &mut events).unwrap();
        assert_eq!(dice.0, [], "rolls were left over after {events:?}");
        let idlers: Vec<Side> = Side::BOTH.into_iter().filter(|&side| choices[side] == IDLE).collect();
        events.retain(|event| match event {
            Failed { side } => !idlers.contains(side),
            _ => !matches!(event, Used { .. } | Landed { .. } | Battered { hits: None, .. } | Triggered { .. }),
        });
        events
    }

    fn hp(&self) -> [u16; 2] {
        Side::BOTH.map(|side| self.battle.team(side).active().hp)
    }
}

fn struck(side: Side, hp: u16) -> Event {
    Struck { side, hp, effectiveness: 4, critical: false }
}

fn staged(side: Side, stage: Stage, by: i8) -> Event {
    Staged { side, stage, by, raising: by > 0 }
}

#[test]
fn a_turn_tells_everything_in_order() {
    let Fight { content, mut battle, .. } = using("");
    let (mut events, used) = (Vec::new(), content.find_id("hit").unwrap());
    assert_eq!(battle.advance(&content, [HIT; 2], &mut Scripted([("damage", 0)].into()), &mut events), Ok(Need::Turn));
    let attack = |side: Side, hp| {
        [
            Used { side, used },
            Landed { side, used },
            struck(side.other(), hp),
            Battered { side: side.other(), hits: None, effectiveness: 4 },
        ]
    };
    assert_eq!(events, [attack(Player, 140), attack(Foe, 136)].concat());
    assert_eq!(battle.team(Player).active().pp, [20, 99, 19, 0]);
}

#[test]
fn priority_beats_speed_and_a_tie_is_a_coin_flip() {
    assert_eq!(having("", "power: 50, priority: 1").turn([HIT, OWN], &[]), [struck(Player, 136), struck(Foe, 136)]);
    for (coin, first) in [(0, Foe), (1, Player)] {
        let mut fight = using("");
        fight.battle.edit_team(Player, |team| {
            let mut slower = *team.active();
            slower.stats[Stat::Speed] = 100;
            team.set(0, slower);
        });
        assert_eq!(fight.turn([HIT; 2], &[("tie", coin)])[0], struck(first, 136));
    }
}

#[test]
fn special_moves_use_the_special_stats() {
    let mut fight = Setup {
        moves: ["power: 50, category: Special", ""],
        ability: "(on: Entering, do: [Raise(SpAttack, 2)])",
        ..Setup::default()
    }
    .start();
    assert_eq!([fight.turn([OWN, IDLE], &[]), fight.turn([HIT, IDLE], &[])], [[struck(Foe, 114)], [struck(Foe, 90)]]);
}

#[test]
fn accuracy_is_rolled_against_its_stages_unless_a_move_never_misses() {
    assert_eq!(using("power: 50, accuracy: 70").turn([OWN, IDLE], &[("accuracy", 69)]), [struck(Foe, 136)]);
    assert_eq!(using("power: 50, accuracy: 70").turn([OWN, IDLE], &[("accuracy", 70)]), [Missed { side: Player }]);
    let evasive = "(on: Entering, do: [Raise(Evasion, 3)])";
    assert_eq!(having(evasive, "").turn([IDLE, OWN], &[("accuracy", 50)]), [Missed { side: Foe }]);
    assert_eq!(having(evasive, "power: 50, never_misses: true").turn([IDLE, OWN], &[]), [struck(Player, 136)]);
}

#[test]
fn a_high_critical_move_rolls_one_in_eight_instead_of_one_in_twenty_four() {
    struct Sides(u32);
    impl RandomSource for Sides {
        fn roll(&mut self, purpose: &'static str, sides: u32) -> u32 {
            self.0 = if purpose == "critical" { sides } else { self.0 };
            0
        }
    }
    for (fields, odds) in [("power: 50", 24), ("power: 50, high_critical: true", 8)] {
        let (Fight { content, mut battle, .. }, mut dice) = (using(fields), Sides(0));
        battle.advance(&content, [OWN, IDLE], &mut dice, &mut ()).unwrap();
        assert_eq!((dice.0, battle.team(Foe).active().hp), (odds, 160 - 30));
    }
}

#[test]
fn an_immune_target_takes_nothing_and_suffers_no_effect() {
    let mut fight = Setup {
        moves: [r#"type: "tide", power: 50, effects: [(do: Confuse)]"#, ""],
        types: ["", "gale"],
        ..Setup::default()
    }
    .start();
    assert_eq!(fight.turn([OWN, IDLE], &[]), [Unaffected { side: Foe }]);
}

#[test]
fn stages_rise_and_fall_to_six_and_are_forgotten_on_leaving() {
    let mut fight =
        using("category: Status, effects: [(do: Raise(Attack, 4)), (do: Lower(Defense, 6)), (do: LowerOwn(Speed, 6))]");
    assert_eq!(
        fight.turn([OWN, IDLE], &[]),
        [staged(Player, Stage::Attack, 4), staged(Foe, Stage::Defense, -6), staged(Player, Stage::Speed, -6)]
    );
    assert_eq!(fight.turn([OWN, IDLE], &[]), [staged(Player, Stage::Attack, 2)]);
    assert_eq!(fight.turn([OWN, IDLE], &[]), [Staged { side: Player, stage: Stage::Attack, by: 0, raising: true }]);
    fight.turn([Choice::Switch(1), IDLE], &[]);
    fight.turn([Choice::Switch(0), IDLE], &[]);
    assert_eq!(fight.battle.team(Player).stage(Stage::Attack), 0);
}

#[test]
fn a_status_lands_by_chance_and_not_on_the_immune_or_the_ailing() {
    let burning = "power: 50, effects: [(do: Inflict(Burn), chance: 30)]";
    assert_eq!(using(burning).turn([OWN, IDLE], &[("effect", 30)]), [struck(Foe, 136)]);
    assert_eq!(using(burning).turn([OWN, IDLE], &[("effect", 29)])[1], Afflicted { side: Foe, status: Status::Burn });
    let moves = ["category: Status, effects: [(do: Inflict(Burn))]", ""];
    assert_eq!(
        Setup { moves, types: ["", "ember"], ..Setup::default() }.start().turn([OWN, IDLE], &[]),
        [Failed { side: Player }]
    );
    assert_eq!(
        Setup { moves, status: [None, Some(Status::Paralysis)], ..Setup::default() }.start().turn([OWN, IDLE], &[]),
        [Failed { side: Player }]
    );
}

fn ailing(status: Status) -> Fight {
    Setup { status: [Some(status), None], ..Setup::default() }.start()
}

#[test]
fn a_burn_halves_physical_damage_and_takes_a_sixteenth_and_poison_an_eighth() {
    assert_eq!(
        ailing(Status::Burn).turn([HIT, IDLE], &[]),
        [struck(Foe, 148), Hurt { side: Player, hp: 150, cause: Cause::Status(Status::Burn) }]
    );
    assert_eq!(
        ailing(Status::Poison).turn([IDLE; 2], &[]),
        [Hurt { side: Player, hp: 140, cause: Cause::Status(Status::Poison) }]
    );
}

#[test]
fn paralysis_halves_speed_and_stops_one_move_in_four() {
    assert_eq!(ailing(Status::Paralysis).turn([HIT; 2], &[("paralysis", 25)]), [struck(Player, 136), struck(Foe, 136)]);
    assert_eq!(
        ailing(Status::Paralysis).turn([HIT, IDLE], &[("paralysis", 24)]),
        [Hindered { side: Player, by: Hindrance::Status(Status::Paralysis) }]
    );
}

#[test]
fn sleep_lasts_its_rolled_turns_and_a_freeze_until_it_thaws() {
    let (mut fight, asleep) = (
        using("category: Status, effects: [(do: Inflict(Sleep))]"),
        Hindered { side: Foe, by: Hindrance::Status(Status::Sleep) },
    );
    assert_eq!(fight.turn([OWN, HIT], &[("sleep turns", 1)]), [Afflicted { side: Foe, status: Status::Sleep }, asleep]);
    assert_eq!(fight.turn([IDLE, HIT], &[]), [asleep]);
    assert_eq!(
        fight.turn([IDLE, HIT], &[]),
        [Cured { side: Foe, slot: 0, status: Status::Sleep }, struck(Player, 136)]
    );

    let mut fight = ailing(Status::Freeze);
    assert_eq!(
        fight.turn([HIT, IDLE], &[("thaw", 20)]),
        [Hindered { side: Player, by: Hindrance::Status(Status::Freeze) }]
    );
    assert_eq!(
        fight.turn([HIT, IDLE], &[("thaw", 19)]),
        [Cured { side: Player, slot: 0, status: Status::Freeze }, struck(Foe, 136)]
    );
}

#[test]
fn a_confused_creature_may_hurt_itself_until_it_snaps_out() {
    let mut fight = using("category: Status, effects: [(do: Confuse)]");
    let hurt_itself = [
        Confused { side: Foe },
        Hindered { side: Foe, by: Hindrance::Confusion },
        Hurt { side: Foe, hp: 141, cause: Cause::Confusion },
    ];
    assert_eq!(fight.turn([OWN, HIT], &[("confusion turns", 1), ("confusion", 32)]), hurt_itself);
    assert_eq!(fight.turn([IDLE, HIT], &[("confusion", 33)]), [struck(Player, 136)]);
    assert_eq!(fight.turn([IDLE, HIT], &[]), [SnappedOut { side: Foe }, struck(Player, 112)]);
}

#[test]
fn a_flinch_stops_only_a_move_that_is_still_to_come_this_turn() {
    let flinching = "power: 50, effects: [(do: Flinch)]";
    assert_eq!(
        using(flinching).turn([OWN, HIT], &[]),
        [struck(Foe, 136), Hindered { side: Foe, by: Hindrance::Flinch }]
    );
    let mut slower = having("", flinching);
    slower.turn([IDLE, OWN], &[]);
    assert_eq!(slower.turn([HIT, IDLE], &[]), [struck(Foe, 136)]);
}

#[test]
fn drain_recoil_healing_and_plain_hurt_are_shares() {
    let after = |fields| {
        let mut fight = Setup { moves: [fields, ""], hp: [Some(100), None], ..Setup::default() }.start();
        fight.turn([OWN, IDLE], &[]);
        fight.hp()
    };
    assert_eq!(after("power: 50, effects: [(do: Drain(50))]"), [112, 136]);
    assert_eq!(after("power: 50, effects: [(do: Recoil(25))]"), [94, 136]);
    assert_eq!(after("category: Status, effects: [(do: Heal(25))]"), [140, 160]);
    assert_eq!(after("category: Status, effects: [(do: Heal(50))]"), [160, 160]);
    assert_eq!(after("category: Status, effects: [(do: Hurt(10)), (do: HurtSelf(50))]"), [20, 144]);
}

#[test]
fn a_creature_can_cure_itself_and_put_itself_to_sleep() {
    let moves = ["category: Status, effects: [(do: Cure), (do: Suffer(Sleep))]", ""];
    let events =
        Setup { moves, status: [Some(Status::Poison), None], ..Setup::default() }.start().turn([OWN, IDLE], &[]);
    assert_eq!(
        events,
        [Cured { side: Player, slot: 0, status: Status::Poison }, Afflicted { side: Player, status: Status::Sleep }]
    );
}

#[test]
fn a_multi_hit_move_strikes_its_rolled_times_and_stops_at_a_faint() {
    let battered = |hits| Battered { side: Foe, hits: Some(hits), effectiveness: 4 };
    assert_eq!(
        using("power: 50, hits: (2, 5)").turn([OWN, IDLE], &[("hits", 1)]),
        [struck(Foe, 136), struck(Foe, 112), struck(Foe, 88), battered(3)]
    );
    let mut weak = Setup { moves: ["power: 50, hits: (5, 5)", ""], hp: [None, Some(30)], ..Setup::default() }.start();
    assert_eq!(
        weak.turn([OWN, HIT], &[]),
        [struck(Foe, 6), struck(Foe, 0), battered(2), Fainted { side: Foe, slot: 0, fought: 1 }]
    );
}

#[test]
fn fixed_damage_ignores_stats() {
    let dealt = ["fixed_damage: Amount(7)", "fixed_damage: Level", "fixed_damage: Half"]
        .map(|fields| using(fields).turn([OWN, IDLE], &[]));
    assert_eq!(dealt, [[struck(Foe, 153)], [struck(Foe, 110)], [struck(Foe, 80)]]);
}

#[test]
fn protection_stops_a_move_and_gets_less_likely_in_a_row() {
    let (mut fight, guarded) = (
        using("category: Status, priority: 3, effects: [(do: Protect)]"),
        [Guarded { side: Player }, Protected { side: Player }],
    );
    assert_eq!(fight.turn([OWN, HIT], &[]), guarded);
    assert_eq!(fight.turn([OWN, HIT], &[("protect", 0)]), guarded);
    assert_eq!(fight.turn([OWN, HIT], &[("protect", 8)]), [Failed { side: Player }, struck(Player, 136)]);
    assert_eq!(fight.turn([OWN, HIT], &[]), guarded);
}

#[test]
fn a_charged_move_takes_two_turns_and_one_pp_and_allows_nothing_between() {
    let mut fight = using(r#"power: 50, charge: "{name} winds up!""#);
    assert_eq!(fight.turn([OWN, IDLE], &[]), [Charged { side: Player, used: fight.content.find_id("own").unwrap() }]);
    assert_eq!(fight.battle.options(Player).iter().collect::<Vec<_>>(), [OWN]);
    assert_eq!(fight.turn([OWN, IDLE], &[]), [struck(Foe, 136)]);
    assert_eq!(fight.battle.team(Player).active().pp[0], 19);
}

#[test]
fn weather_scales_its_types_and_ends_after_five_turns() {
    let ember = r#"type: "ember", power: 50"#;
    assert_eq!(having("(on: Entering, do: [Weather(Sun)])", ember).turn([IDLE, OWN], &[]), [struck(Player, 124)]);
    assert_eq!(having("(on: Entering, do: [Weather(Rain)])", ember).turn([IDLE, OWN], &[]), [struck(Player, 148)]);
    let mut fight = Setup {
        moves: ["category: Status, effects: [(do: Weather(Sandstorm))]", ""],
        types: ["leaf", ""],
        ..Setup::default()
    }
    .start();
    assert_eq!(
        fight.turn([OWN, IDLE], &[]),
        [WeatherBegan(Weather::Sandstorm), Hurt { side: Foe, hp: 150, cause: Cause::Sandstorm }]
    );
    (0..3).for_each(|_| drop(fight.turn([IDLE; 2], &[])));
    assert_eq!((fight.turn([IDLE; 2], &[]), fight.hp()), (vec![WeatherEnded(Weather::Sandstorm)], [160, 120]));
}

#[test]
fn entering_and_leaving_rules_run_as_a_creature_comes_and_goes() {
    let mut fight = Setup {
        ability: "(on: Entering, do: [Lower(Attack, 1)]), (on: Leaving, do: [Heal(25)])",
        hp: [Some(100), None],
        ..Setup::default()
    }
    .start();
    let announced = Triggered { side: Player, source: Source::Ability(fight.content.find_id("banked_fire").unwrap()) };
    assert_eq!(fight.opening[2..], [announced, staged(Foe, Stage::Attack, -1)]);
    let entered = Entered { side: Player, slot: 1, hp: 160, status: None };
    assert_eq!(
        fight.turn([Choice::Switch(1), IDLE], &[]),
        [Healed { side: Player, slot: 0, hp: 140 }, Withdrew { side: Player }, entered, staged(Foe, Stage::Attack, -1)]
    );
}

#[test]
fn scaling_rules_change_speed_and_damage() {
    assert_eq!(having("(on: Ordering, do: [Scale(50)])", "").turn([HIT; 2], &[])[0], struck(Player, 136));
    assert_eq!(
        having("(on: Attacking, do: [Scale(150)]), (on: Defending, do: [Scale(50)])", "").turn([HIT; 2], &[]),
        [struck(Foe, 124), struck(Player, 148)]
    );
}

#[test]
fn a_rule_applies_only_in_its_circumstances() {
    let doubles = |when: &str, setup: Setup| {
        let ability = format!("(on: Attacking, when: [{when}], do: [Scale(200)])").leak();
        let mut fight =
            Setup { ability, moves: [r#"type: "ember", category: Special, power: 50"#, ""], ..setup }.start();
        let neutral = if setup.types[1].is_empty() { 24 } else { 48 };
        fight.turn([OWN, IDLE], &[]);
        160 - fight.hp()[1] == 2 * neutral
    };
    let (plain, hurt) = (Setup::default, |hp| Setup { hp: [Some(hp), None], ..Setup::default() });
    let poisoned = || Setup { status: [Some(Status::Poison), None], ..plain() };
    assert!(doubles(r#"MoveType("ember")"#, plain()) && !doubles(r#"MoveType("tide")"#, plain()));
    assert!(doubles("Category(Special)", plain()) && !doubles("Category(Physical)", plain()));
    assert!(doubles("PowerAtMost(50)", plain()) && !doubles("PowerAtMost(49)", plain()));
    assert!(doubles("SuperEffective", Setup { types: ["", "leaf"], ..plain() }) && !doubles("SuperEffective", plain()));
    assert!(doubles("HpAtMost(50)", hurt(80)) && !doubles("HpAtMost(50)", hurt(81)));
    assert!(!doubles(r#"MoveType("tide"), MoveType("ember")"#, plain()));
    assert!(!doubles("PowerAtMost(49), PowerAtMost(50)", plain()) && !doubles("HpAtMost(50), HpAtMost(90)", hurt(81)));
    assert!(doubles("HpFull", plain()) && !doubles("HpFull", hurt(159)));
    assert!(
        doubles("Ailing, Status(Poison)", poisoned())
            && !doubles("Ailing", plain())
            && !doubles("Status(Burn)", poisoned())
    );
    assert!(
        doubles(
            "Weather(Sandstorm)",
            Setup { held: "(on: Entering, do: [Weather(Sandstorm)])", types: ["", "leaf"], ..plain() }
        ) && !doubles("Weather(Rain)", plain())
    );
}

#[test]
fn rules_that_wait_on_a_creatures_state_apply_from_its_very_edge() {
    let hurt = |ability, hp| Setup { ability, hp: [Some(hp), None], ..Setup::default() }.start();
    let (halved, healed) =
        ("(on: Wounded, when: [HpAtMost(50)], do: [Raise(Speed, 1)])", "(on: TurnEnd, do: [Heal(5)])");
    assert_eq!(hurt(halved, 104).turn([IDLE, HIT], &[]), [struck(Player, 80), staged(Player, Stage::Speed, 1)]);
    assert_eq!(hurt(halved, 105).turn([IDLE, HIT], &[]), [struck(Player, 81)]);
    assert_eq!(hurt(healed, 159).turn([IDLE; 2], &[]), [Healed { side: Player, slot: 0, hp: 160 }]);
    let mixed = "(on: TurnEnd, do: [Heal(5), Raise(Speed, 1)])";
    assert_eq!(hurt(mixed, 160).turn([IDLE; 2], &[]), [staged(Player, Stage::Speed, 1)]);
    let slowed = "(on: Entering, do: [Weather(Sun)]), (on: Ordering, when: [Weather(Sun)], do: [Scale(50)])";
    assert_eq!(having(slowed, "").turn([HIT; 2], &[])[0], struck(Player, 136));
}

#[test]
fn a_stage_rounds_as_dividing_would_for_every_stat() {
    use pokemon_lib::rules::creature::formulas;
    for (stage, stat) in (-6..=6_i8).flat_map(|stage| (0..=u16::MAX).map(move |stat| (stage, stat))) {
        let (up, down, whole) = (stage.max(0) as u32, (-stage).max(0) as u32, u32::from(stat));
        assert_eq!(formulas::apply_stat_stage(stat, stage), whole * (2 + up) / (2 + down));
        let accuracy = u32::from(stat as u8) * (3 + up) / (3 + down);
        assert_eq!(u32::from(formulas::apply_accuracy_stage(stat as u8, stage)), accuracy.min(100));
    }
}

#[test]
fn a_creature_that_faints_while_charging_is_replaced_by_choice() {
    let mut fight =
        Setup { moves: [r#"power: 50, charge: "Up""#, ""], hp: [Some(1), None], ..Setup::default() }.start();
    fight.turn([OWN, HIT], &[]);
    assert!(!fight.battle.team(Player).is_charging());
    assert_eq!(Vec::from_iter(fight.battle.options(Player).iter()), [Choice::Switch(1)]);
}

#[test]
fn speed_is_never_scaled_past_sixteen_times() {
    let first = |speed| {
        let (ability, held) =
            ("(on: Ordering, do: [Scale(400)])", "(on: Ordering, when: [HpFull], do: [Scale(400), Scale(400)])");
        let mut fight = Setup { ability, held, ..Setup::default() }.start();
        let mut slow = *fight.battle.team(Player).active();
        slow.stats[Stat::Speed] = speed;
        fight.battle.edit_team(Player, |team| team.set(0, slow));
        fight.turn([HIT; 2], &[])[0]
    };
    assert_eq!([6, 7].map(first), [struck(Player, 136), struck(Foe, 136)]);
}

#[test]
fn steady_healing_goes_just_as_any_other_rule_would() {
    let (steady, checked) = ("(on: TurnEnd, do: [Heal(6)])", "(on: TurnEnd, when: [HpAtMost(100)], do: [Heal(6)])");
    for (hp, status) in [24, 25, 100, 160].into_iter().flat_map(|hp| [(hp, None), (hp, Some(Status::Poison))]) {
        let play = |ability, held| {
            let setup = Setup { ability, held, hp: [Some(hp), None], status: [status, None], ..Setup::default() };
            let (Fight { content, mut battle, .. }, mut events) = (setup.start(), Vec::new());
            let choices = [IDLE, if hp < 160 { HIT } else { IDLE }];
            battle.advance(&content, choices, &mut Scripted(VecDeque::new()), &mut events).unwrap();
            events
        };
        for other in ["", steady, "(on: TurnEnd, do: [HurtSelf(10)])"] {
            assert_eq!(play(steady, other), play(checked, other), "at {hp} HP, holding `{other}`");
            assert_eq!(play(other, steady), play(other, checked), "at {hp} HP, with the ability `{other}`");
        }
    }
}

#[test]
fn steady_scales_of_speed_multiply() {
    let first = |ability, held| Setup { ability, held, ..Setup::default() }.start().turn([HIT; 2], &[])[0];
    assert_eq!(first("(on: Ordering, do: [Scale(50)])", "(on: Ordering, do: [Scale(200)])"), struck(Foe, 136));
    assert_eq!(first("(on: Ordering, do: [Scale(200)]), (on: Ordering, do: [Scale(49)])", ""), struck(Player, 136));
}

#[test]
fn blocking_rules_stop_moves_statuses_and_lowered_stages() {
    let absorbs = r#"(on: Targeted, when: [MoveType("ember")], do: [Block, Raise(Speed, 1)])"#;
    assert_eq!(
        having(absorbs, r#"type: "ember", power: 50"#).turn([IDLE, OWN], &[]),
        [staged(Player, Stage::Speed, 1), Unaffected { side: Player }]
    );
    let spite = "category: Status, effects: [(do: Inflict(Sleep)), (do: Lower(Attack, 1))]";
    assert_eq!(
        having("(on: Resisting, when: [Status(Sleep)], do: [Block])", spite).turn([IDLE, OWN], &[]),
        [staged(Player, Stage::Attack, -1)]
    );
    assert_eq!(
        having("(on: Weakening, do: [Block])", spite).turn([IDLE, OWN], &[]),
        [Afflicted { side: Player, status: Status::Sleep }]
    );
}

#[test]
fn an_item_that_endures_is_spent_only_on_a_blow_that_would_have_been_the_last() {
    let mut fight =
        Setup { held: "(on: Defending, do: [Endure], consumed: true)", hp: [Some(30), None], ..Setup::default() }
            .start();
    assert_eq!(fight.turn([IDLE, HIT], &[]), [struck(Player, 6)]);
    assert_eq!(fight.turn([IDLE, HIT], &[]), [struck(Player, 1), Endured { side: Player }]);
    assert_eq!(fight.turn([IDLE, HIT], &[])[0], struck(Player, 0));
}

#[test]
fn rules_follow_hitting_being_struck_and_winning() {
    assert_eq!(
        having("(on: Hitting, do: [Drain(50)])", "power: 50, priority: 1").turn([HIT, OWN], &[])[2],
        Healed { side: Player, slot: 0, hp: 148 }
    );
    let barbed = "(on: Struck, chance: 30, do: [Hurt(10)])";
    assert_eq!(
        having(barbed, "").turn([IDLE, HIT], &[("rule", 29)]),
        [struck(Player, 136), Hurt { side: Foe, hp: 144, cause: Cause::Effect }]
    );
    assert_eq!(having(barbed, "").turn([IDLE, HIT], &[("rule", 30)]), [struck(Player, 136)]);
    let mut fight =
        Setup { ability: "(on: Winning, do: [Raise(Attack, 1)])", hp: [None, Some(30)], ..Setup::default() }.start();
    assert_eq!(
        (fight.turn([HIT, IDLE], &[]).len(), fight.turn([HIT, IDLE], &[])[2]),
        (1, staged(Player, Stage::Attack, 1))
    );
}

#[test]
fn berries_wait_for_their_moment_and_are_eaten_once() {
    let mut fight = Setup {
        held: "(on: Wounded, when: [HpAtMost(50)], do: [Heal(25)], consumed: true)",
        hp: [Some(110), None],
        ..Setup::default()
    }
    .start();
    let mut after_a_hit = || {
        fight.turn([IDLE, HIT], &[]);
        fight.hp()[0]
    };
    assert_eq!([after_a_hit(), after_a_hit(), after_a_hit()], [86, 102, 78]);
    let moves = ["", "category: Status, effects: [(do: Inflict(Poison))]"];
    let mut fight = Setup { held: "(on: Afflicted, do: [Cure], consumed: true)", moves, ..Setup::default() }.start();
    assert_eq!(
        fight.turn([IDLE, OWN], &[]),
        [Afflicted { side: Player, status: Status::Poison }, Cured { side: Player, slot: 0, status: Status::Poison }]
    );
    assert!(fight.battle.team(Player).active().item().is_none());
}

#[test]
fn a_rule_at_the_turns_end_says_nothing_when_it_has_nothing_to_do() {
    let mut fight = having("(on: TurnEnd, do: [Heal(10)])", "");
    assert_eq!(fight.turn([IDLE; 2], &[]), []);
    assert_eq!(fight.turn([IDLE, HIT], &[]), [struck(Player, 136), Healed { side: Player, slot: 0, hp: 152 }]);
}

#[test]
fn items_go_before_moves_and_are_refused_where_they_would_do_nothing() {
    let mut fight = Setup { hp: [Some(10), None], ..Setup::default() }.start();
    let [tonic, shard] = ["tonic", "sun_shard"].map(|name| fight.content.find_id(name).unwrap());
    assert_eq!(fight.battle.allows(&fight.content, Player, Choice::Item(tonic, 1)), Err(Refusal::NoEffect));
    assert_eq!(
        fight.turn([Choice::Item(tonic, 0), HIT], &[]),
        [UsedItem { side: Player, item: tonic }, Healed { side: Player, slot: 0, hp: 30 }, struck(Player, 6)]
    );
    fight.turn([IDLE, HIT], &[]);
    fight.turn([Choice::Switch(1), Choice::Wait], &[]);
    assert_eq!(fight.battle.allows(&fight.content, Player, Choice::Item(tonic, 0)), Err(Refusal::NoEffect));
    fight.turn([Choice::Item(shard, 0), IDLE], &[]);
    assert_eq!((fight.battle.team(Player).fighter(0).hp, fight.battle.team(Player).fighter(0).pp[1]), (80, 99));
    assert_eq!(fight.turn([Choice::Item(shard, 1), IDLE], &[])[1], staged(Player, Stage::Speed, 2));
}

#[test]
fn both_fainting_in_one_turn_ends_in_replacements_or_a_draw() {
    let setup = |alone| Setup {
        moves: ["power: 50, effects: [(do: Recoil(100))]", ""],
        hp: [Some(1); 2],
        alone,
        ..Setup::default()
    };
    let mut fight = setup(false).start();
    fight.turn([OWN, HIT], &[]);
    assert_eq!(fight.battle.need(), Need::Replacement);
    assert_eq!(fight.battle.allows(&fight.content, Player, HIT), Err(Refusal::NotNow));
    fight.turn([Choice::Switch(1); 2], &[]);
    assert_eq!((fight.battle.need(), fight.battle.turns()), (Need::Turn, 1));

    let mut fight = setup(true).start();
    fight.turn([OWN, HIT], &[]);
    assert_eq!(fight.battle.need(), Need::Over(Outcome::Draw));
}

#[test]
fn a_creature_with_no_hp_never_acts_never_leads_and_cannot_be_sent_in() {
    let mut fight = Setup { hp: [Some(0), Some(1)], ..Setup::default() }.start();
    assert_eq!(fight.battle.team(Player).slot(), 1);
    assert_eq!(fight.battle.allows(&fight.content, Player, Choice::Switch(0)), Err(Refusal::CannotFight));
    assert_eq!(fight.turn([HIT; 2], &[]), [struck(Foe, 0), Fainted { side: Foe, slot: 0, fought: 0b10 }]);
}

#[test]
fn a_battle_ends_even_if_neither_side_has_a_usable_move() {
    let mut fight = Setup { alone: true, ..Setup::default() }.start();
    assert_eq!(fight.battle.allows(&fight.content, Player, Choice::FALLBACK), Err(Refusal::NoPp));
    for side in Side::BOTH {
        fight.battle.edit_team(side, |team| {
            let mut spent = *team.active();
            spent.pp = [0; 4];
            team.set(0, spent);
        });
    }
    (0..3).for_each(|_| drop(fight.turn([Choice::FALLBACK; 2], &[])));
    assert!(matches!(fight.battle.need(), Need::Over(_)));
}

#[test]
fn a_battle_that_goes_nowhere_is_a_draw_at_the_limit() {
    let mut fight = using("");
    (0..LONGEST_BATTLE).for_each(|turn| drop(fight.turn([Choice::Switch(1 - turn as u8 % 2); 2], &[])));
    assert_eq!(fight.battle.need(), Need::Over(Outcome::Draw));
}

#[test]
fn a_trainers_creature_cannot_be_caught_or_run_from() {
    let fight = using("");
    assert_eq!(
        fight.battle.allows(&fight.content, Player, Choice::Catch(fight.content.find_id("paper_lantern"))),
        Err(Refusal::NotWild)
    );
    assert_eq!(fight.battle.allows(&fight.content, Player, Choice::Run), Err(Refusal::NoEscape));
}
