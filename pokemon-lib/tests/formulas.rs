//! Every reference value of the standard formulas, reproduced by playing real battles.

use std::{collections::HashMap, env, fs, path::PathBuf};

use pokemon_lib::{
    content::{Content, Pack, model::*, tag},
    engine::RandomSource,
    rules::{
        battle::{Battle, Choice, Fighter, Side, Team},
        creature::{
            formulas,
            formulas::{CatchAttempt, SHAKES_TO_CATCH},
        },
    },
};

fn read_csv_rows(file: &str) -> Vec<HashMap<String, String>> {
    let default_directory = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/vectors");
    let text =
        fs::read_to_string(env::var_os("BATTLE_VECTORS").map_or_else(default_directory, PathBuf::from).join(file))
            .expect(file);
    let mut lines = text.lines().map(|line| line.split(',').map(str::to_owned));
    let header = lines.next().expect("the CSV file has a header row");
    let rows: Vec<_> = lines.map(|line| header.clone().zip(line).collect()).collect();
    assert!(!rows.is_empty(), "{file} has no rows");
    rows
}

fn parse_column<T: std::str::FromStr>(row: &HashMap<String, String>, column: &str) -> T {
    row[column].parse().ok().expect(column)
}

/// A random source whose rolls are computed from their purpose by the wrapped function.
struct StubRandom<F>(F);

impl<F: FnMut(&str) -> u32> RandomSource for StubRandom<F> {
    fn roll(&mut self, purpose: &'static str, _sides: u32) -> u32 {
        self.0(purpose)
    }
}

#[test]
fn battler_stats_match_the_reference_values() {
    for row in read_csv_rows("stats.csv") {
        let mut pack = Pack::default();
        pack.insert::<tag::Species>(
            "any",
            Species { base: Stats([parse_column(&row, "base"); 6]), ..Species::default() },
        );
        let content = Content::compile(&pack);
        let battler =
            Fighter::new(&content, content.ids()[0], parse_column(&row, "level"), Stats([parse_column(&row, "iv"); 6]));
        let stats: &[Stat] = if row["is_hp"] == "1" { &[Stat::Hp] } else { &Stat::ALL[1..] };
        stats.iter().for_each(|&stat| assert_eq!(battler.stats[stat], parse_column::<u16>(&row, "value"), "{row:?}"));
    }
}

/// Builds the pack for one `row` of `damage.csv`. Abilities set its stat stages and weather, as they would in play.
fn create_damage_pack(row: &HashMap<String, String>) -> Pack {
    let format_stage_effect = |name: &str, column: &str| match parse_column::<i8>(row, column) {
        0 => String::new(),
        delta @ 1.. => format!("Raise({name}, {delta}),"),
        delta => format!("LowerOwn({name}, {}),", -delta),
    };
    let weather =
        HashMap::from([("none", ""), ("boost", "Weather(Sun)"), ("weaken", "Weather(Rain)")])[row["weather"].as_str()];
    let ability = |effects: String| format!(r#"(name: "", rules: [(on: Entering, do: [{effects}])])"#);
    let species = |ability: &str| format!(r#"(name: "", base: (hp: 1), ability: "{ability}")"#);
    let attack = r##"(name: "", colour: "#000000", strong_against: ["2", "2b"], weak_against: ["0.5", "0.5b"],
        useless_against: ["0"], boosted_by: Sun, weakened_by: Rain)"##;
    let types = ["2", "2b", "0.5", "0.5b", "0"]
        .map(|name| (format!("types/{name}.ron"), r##"(name: "", colour: "#000000")"##.to_owned()));
    let files = [
        ("types/attack.ron", attack.to_owned()),
        ("abilities/user.ron", ability(format_stage_effect("Attack", "attack_stage") + weather)),
        ("abilities/target.ron", ability(format_stage_effect("Defense", "defense_stage"))),
        ("species/user.ron", species("user")),
        ("species/target.ron", species("target")),
        ("moves/hit.ron", format!(r#"(name: "", type: "attack", power: {})"#, row["power"])),
        ("moves/idle.ron", r#"(name: "", category: Status)"#.to_owned()),
    ];
    Pack::from_files(files.map(|(path, text)| (path.to_owned(), text)).into_iter().chain(types))
}

#[test]
fn every_reference_damage_is_dealt_in_a_battle() {
    for row in read_csv_rows("damage.csv") {
        let content = Content::compile(&create_damage_pack(&row));
        let create_battler = |species: &str, move_name: &str, types: [&str; 2]| {
            let mut battler = Fighter::new(
                &content,
                content.find_id(species).expect(species),
                parse_column(&row, "level"),
                Stats::default(),
            );
            battler.teach(&content, 0, content.find_id(move_name).expect(move_name));
            battler.types = types.map(|name| content.find_id(name).unwrap_or_default());
            battler.hp = u16::MAX;
            battler.stats[Stat::Hp] = u16::MAX;
            battler
        };
        let mut user = create_battler("user", "hit", [if row["stab"] == "1" { "attack" } else { "" }, ""]);
        user.stats[Stat::Attack] = parse_column(&row, "attack");
        user.status = (row["burned"] == "1").then_some(Status::Burn);
        let types = match row["effectiveness"].as_str() {
            "4" => ["2", "2b"],
            "0.25" => ["0.5", "0.5b"],
            "1" => ["2", "0.5"],
            single => [single, ""],
        };
        let mut target = create_battler("target", "idle", types);
        target.stats[Stat::Defense] = parse_column(&row, "defense");
        let compute_damage = |roll: u32| {
            let mut random = StubRandom(|purpose: &str| match purpose {
                "damage" => roll,
                "critical" => u32::from(row["critical"] == "0"),
                _ => 0,
            });
            let mut battle = Battle::new(Team::new([user]), Team::new([target]));
            battle.begin(&content, &mut random, &mut ());
            battle.advance(&content, [Choice::Move(0); 2], &mut random, &mut ()).expect("both moves are legal");
            (u16::MAX - battle.team(Side::Foe).active().hp).to_string()
        };
        assert_eq!((0..16).map(compute_damage).collect::<Vec<_>>().join(" "), row["rolls"], "{row:?}");
    }
}

#[test]
fn experience_curves_match_their_tables() {
    for (curve, totals) in [
        (ExperienceCurve::Fast, [0, 6, 800, 100_000, 800_000]),
        (ExperienceCurve::MediumFast, [0, 8, 1000, 125_000, 1_000_000]),
        (ExperienceCurve::MediumSlow, [0, 9, 560, 117_360, 1_059_860]),
        (ExperienceCurve::Slow, [0, 10, 1250, 156_250, 1_250_000]),
    ] {
        assert_eq!([1, 2, 10, 50, 100].map(|level| formulas::compute_total_experience(curve, level)), totals);
    }
    assert_eq!(
        [5, 6].map(|level| formulas::compute_level_experience(Formula::Classic, ExperienceCurve::Fast, level)),
        [93, 135]
    );
}

#[test]
fn experience_is_the_opponents_yield_or_growth_times_its_level() {
    let opponent = Species { experience: 64, growth: Stats([3, 4, 2, 0, 0, 5]), ..Species::default() };
    assert_eq!(formulas::compute_experience_reward(Formula::Standard, &opponent, 10, 1, false), 91);
    assert_eq!(formulas::compute_experience_reward(Formula::Standard, &opponent, 10, 2, true), 67);
    assert_eq!(
        formulas::compute_experience_reward(
            Formula::Standard,
            &Species { experience: 1, ..opponent.clone() },
            1,
            6,
            false
        ),
        1
    );
    assert_eq!(formulas::compute_experience_reward(Formula::Classic, &opponent, 6, 1, false), 84);
}

#[test]
fn each_classic_die_at_or_under_the_growth_value_adds_one() {
    let mut rolls = [1, 2, 3].into_iter();
    assert_eq!(
        formulas::roll_classic_gain(
            3,
            &mut StubRandom(|_: &str| rolls.next().expect("`classic_gain` rolls only three times"))
        ),
        2
    );
}

#[test]
fn a_throw_shakes_once_for_each_draw_under_its_threshold() {
    let throw = CatchAttempt { rate: 45, strength: 10, hp: 100, max_hp: 100, status: None };
    let count_shakes =
        |throw: CatchAttempt, draw: u32| throw.roll_shakes(Formula::Standard, &mut StubRandom(|_: &str| draw));
    assert_eq!([32_766, 32_767].map(|draw| count_shakes(throw, draw)), [SHAKES_TO_CATCH, 0]);
    // Asleep, a = 30 and b = 38835. Burned, a = 22 and b = 36157.
    assert_eq!(
        [38_834, 38_835].map(|draw| count_shakes(CatchAttempt { status: Some(Status::Sleep), ..throw }, draw)),
        [SHAKES_TO_CATCH, 0]
    );
    assert_eq!(
        [36_156, 36_157].map(|draw| count_shakes(CatchAttempt { status: Some(Status::Burn), ..throw }, draw)),
        [SHAKES_TO_CATCH, 0]
    );
    assert_eq!(count_shakes(CatchAttempt { rate: 255, strength: 20, hp: 1, ..throw }, 65_535), SHAKES_TO_CATCH);
}

#[test]
fn a_classic_catch_succeeds_at_a_quarter_of_max_hp_or_less() {
    let create_throw = |hp| CatchAttempt { rate: 1, strength: 10, hp, max_hp: 20, status: None };
    let is_caught = |hp| {
        create_throw(hp)
            .roll_shakes(Formula::Classic, &mut StubRandom(|_: &str| panic!("a classic catch must not roll")))
            == SHAKES_TO_CATCH
    };
    assert_eq!([5, 6].map(is_caught), [true, false]);
}

#[test]
fn escape_probability_rises_with_each_attempt() {
    let can_escape = |speed, attempt_count, draw: u32| {
        formulas::roll_escape(Formula::Standard, speed, 100, attempt_count, &mut StubRandom(|_: &str| draw))
    };
    assert_eq!(
        [can_escape(50, 0, 63), can_escape(50, 0, 64), can_escape(50, 1, 93), can_escape(50, 1, 94)],
        [true, false, true, false]
    );
    assert!(can_escape(100, 0, 255) && can_escape(50, 7, 255));
    assert!(formulas::roll_escape(Formula::Classic, 1, 100, 0, &mut StubRandom(|_: &str| 255)));
}
