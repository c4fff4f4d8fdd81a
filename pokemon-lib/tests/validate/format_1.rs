//! Asserts the parsed value of every field in the frozen format 1 fixtures. When a type changes, update this code, but
//! never the fixture files or the expected values.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::{collections::BTreeMap, fmt::Debug};

use pokemon_lib::{
    analysis::lints::validate,
    authoring::bake::bake_source,
    content::{Code, DocumentKind, Kind, Pack, Ref, Tag, Text, model::*, tag},
    engine::{
        Button, Colour, Direction, Orientation, Point,
        audio::{
            SoundSource,
            score::{Drum, NoteTone, Waveform},
        },
    },
    rules::KnownMove,
    save::{SaveFile, SaveFolder, SaveStore, TextSpeed},
};

use crate::sample_pack::{get_fixture_path, read_fixture};

/// Asserts fields individually, so that adding a field in a later format breaks no test.
macro_rules! assert_fields {
    ($value:expr; $($($field:ident).+ = $expected:expr),+ $(,)?) => {{
        let value = &$value;
        $(assert_field_eq(&value.$($field).+, $expected, stringify!($($field).+));)+
    }};
}

#[track_caller]
fn assert_field_eq<T: PartialEq + Debug>(actual: &T, expected: T, field: &str) {
    assert_eq!(*actual, expected, "`{field}`");
}

fn open_fixture_pack() -> Pack {
    Pack::open(&get_fixture_path("format-1/every-field")).unwrap()
}

fn load_document<K: DocumentKind>(name: &str) -> K::Value {
    open_fixture_pack().get::<K>(name).unwrap().clone()
}

fn create_ref<K: Tag>(name: &str) -> Ref<K> {
    Ref::new(name)
}

fn create_point(x: i32, y: i32) -> Point {
    Point::new(x, y)
}

fn create_flag_condition() -> Condition {
    Condition::Flag("a".into())
}

fn create_script<const N: usize>(commands: [Command; N]) -> Script {
    commands.into_iter().collect()
}

fn create_random_species_spec() -> CreatureSpec {
    CreatureSpec { level: 2, ..CreatureSpec::default() }
}

#[test]
fn the_pack_has_no_errors_and_its_phrases_keep_their_placeholders() {
    let mut pack = open_fixture_pack();
    assert_eq!(validate(&pack).diagnostics, []);
    pack.manifest.value_mut().unwrap().allow.retain(|name| name != Code::UnknownPlaceholder.name());
    assert_eq!(validate(&pack).diagnostics, []);
}

#[test]
fn save_fields_keep_their_values() {
    for name in ["format-1/save.json", "format-1/save.ron"] {
        let save = SaveFile::read(&get_fixture_path(name)).unwrap();
        let progress = &save.progress;
        assert_fields!(save; pack = "fixture".into());
        assert_fields!(progress; name = "Zoë".into(), money = 380, arcade_best = 7, finished = true, steps = 412,
            played = 271_000, clock = 1200, position.map = create_ref("route"), position.at = create_point(2, 3),
            position.facing = Direction::Right, bag = [(create_ref("key"), 1), (create_ref("orb"), 4)].into(),
            flags = ["ended".into(), "met_guide".into()].into(), counters = [("chats".into(), 2)].into(),
            beaten = [create_ref("rival")].into(),
            removed = [(create_ref("route"), ["key".into()].into()), (create_ref("town"), ["gate".into()].into())].into(),
            visited = ["hall", "route", "town"].map(create_ref).into(),
            seen = ["pip", "sprout"].map(create_ref).into(), caught = ["pip", "sprout"].map(create_ref).into(),
            nursery.steps = 30);
        assert_fields!(progress.wake.as_ref().unwrap(); map = create_ref("town"), at = create_point(5, 4),
            facing = Direction::Right);
        assert_fields!(progress.party[0]; species = create_ref("pip"), nickname = Some("Pépin 'P' \"犬\"".into()),
            level = 5, hp = 11, experience = 12, status = Some(Status::Poison),
            ivs = Stats([1, 27, 11, 30, 23, 4]), gains = Stats([0; 6]),
            moves = vec![KnownMove { known: create_ref("tap"), pp: 20 }, KnownMove { known: create_ref("glare"), pp: 30 }],
            item = Some(create_ref("tonic")), friendship = 70, egg = None);
        assert_fields!(progress.party[1]; egg = Some(120), nickname = None, status = None, moves = vec![],
            item = None);
        assert_fields!(progress.storage[0][0]; species = create_ref("pipkin"), gains = Stats([3, 2, 1, 0, 0, 4]),
            friendship = 255);
        assert_fields!(progress.nursery.guests[0]; species = create_ref("sprout"), level = 17, experience = 40,
            hp = 45);
        assert_fields!(progress.nursery.egg.as_ref().unwrap(); species = create_ref("pip"), egg = Some(300));
    }
}

#[test]
fn option_fields_keep_their_values() {
    let keys = Button::KEYED.into_iter().zip("IKJLCVBRH".chars().map(String::from));
    assert_fields!(SaveFolder::new(get_fixture_path("format-1"), "fixture").options().unwrap();
        text_speed = TextSpeed::Fast, battle_animations = false, music_volume = 3, effect_volume = 4,
        reduced_flashing = true, always_run = true, real_clock = true, keys = keys.collect());
}

#[test]
fn manifest_fields_keep_their_values() {
    use Formula::{Classic, Standard};
    let (manifest, [notes, ogg]) =
        (open_fixture_pack().manifest.value, ["full", "ogg"].map(|name| move || Some(create_ref(name))));
    assert_fields!(manifest; id = "every-field".into(), title = "Every field".into(), play_only = true,
        heal_button = true, fallback_move = create_ref("bare"), offer_nicknames = true, day_and_night = true,
        fast_travel = Some(create_flag_condition()), carousel = vec![create_ref("slow")],
        arcade_flyer = Some(create_ref("bare")), counters = [("n".into(), 9)].into(),
        credits = vec!["# Thanks".into(), "{player}".into()]);
    assert_fields!(manifest.formulas; stats = Standard, damage = Classic, experience = Classic, catch = Classic,
        escape = Classic);
    assert_fields!(manifest.hero; name = "Zoë".into(), sprite = create_ref("walker"),
        back = Some(create_ref("dot")));
    assert_fields!(manifest.start; place = MarkerRef(create_ref("full"), "full".into()),
        party = vec![create_random_species_spec()], money = 3, script = create_script([Command::End]));
    assert_fields!(manifest.music; title = notes(), wild = ogg(), trainer = notes(), victory = ogg(),
        evolution = notes(), credits = ogg(), arcade = notes());
    assert_fields!(manifest.badges[0]; name = "Badge".into(), art = create_ref("dot"),
        when = create_flag_condition());
    assert_fields!(manifest.objectives[0]; when = Condition::Always, text = "Begin.".into());
    assert_fields!(manifest.objectives[1]; when = create_flag_condition());
    assert_eq!((manifest.aliases.len(), &*manifest.aliases[&Kind::Image.into()]["old"]), (14, "walker"));
    assert_eq!((manifest.allow.len(), &*manifest.text[&Text::NewGame]), (21, "New game"));

    assert_fields!(Pack::open(&get_fixture_path("format-1/pack")).unwrap().manifest.value; play_only = false,
        heal_button = false, formulas.stats = Standard, formulas.damage = Standard,
        formulas.experience = Standard, formulas.catch = Standard, formulas.escape = Standard, carousel = vec![],
        arcade_flyer = None);
}

#[test]
fn species_fields_keep_their_values() {
    let full = load_document::<tag::Species>("full");
    assert_fields!(full; name = "Full".into(), number = 7, description = "All of it.".into(),
        types = vec![create_ref("full"), create_ref("bare")], base = Stats([1, 2, 3, 4, 5, 6]),
        growth = Stats([5, 4, 3, 0, 0, 2]), curve = ExperienceCurve::Fast, experience = 8, catch_rate = 9,
        ability = Some(create_ref("full")),
        learnset = vec![LearnsetEntry(1, create_ref("bare")), LearnsetEntry(10, create_ref("full"))],
        egg_group = Some("field".into()));
    assert_fields!(full.evolutions[0]; into = create_ref("slow"), level = 11, item = Some(create_ref("bare")),
        friendship = 12, time = Some(TimeOfDay::Night));
    assert_fields!(full.evolutions[1]; level = 0, item = None, friendship = 0, time = None);
    assert_fields!(load_document::<tag::Species>("bare"); number = 0, types = vec![], curve = ExperienceCurve::MediumFast,
        experience = 60, catch_rate = 120, ability = None, learnset = vec![], evolutions = vec![],
        egg_group = None);
    let curves = ["slow", "medium_slow", "medium_fast"].map(|name| load_document::<tag::Species>(name).curve);
    assert_eq!(curves, [ExperienceCurve::Slow, ExperienceCurve::MediumSlow, ExperienceCurve::MediumFast]);
}

#[test]
fn move_and_type_fields_keep_their_values() {
    use ParticleMotion::*;
    let full = load_document::<tag::Move>("full");
    assert_fields!(full; name = "Full".into(), description = "All of it.".into(), kind = Some(create_ref("full")),
        power = 1, pp = 4, category = Category::Special, fixed_damage = Some(FixedDamage::Amount(2)),
        accuracy = 3, never_misses = true, priority = -5, hits = Some((6, 7)), high_critical = true,
        charge = Some("{name} waits.".into()));
    assert_fields!(full.effects[0]; effect = Effect::Flinch, chance = 8);
    assert_fields!(full.effects[1]; effect = Effect::Protect, chance = 100);
    assert_fields!(full.particles.as_ref().unwrap(); art = create_ref("dot"), flight = Burst, count = 9,
        spread = 10);
    assert_fields!(load_document::<tag::Move>("bare"); kind = None, category = Category::Physical,
        fixed_damage = None, accuracy = 100, never_misses = false, pp = 20, priority = 0, hits = None,
        high_critical = false, charge = None, particles = None);
    assert_fields!(load_document::<tag::Move>("converge"); fixed_damage = Some(FixedDamage::Level), power = 0);
    assert_fields!(load_document::<tag::Move>("rise"); fixed_damage = Some(FixedDamage::Half));
    assert_fields!(load_document::<tag::Move>("fall"); category = Category::Status);
    let names = ["converge", "rise", "fall", "swirl", "stream", "lob", "wave", "flicker", "slash"];
    let flights = names.map(|name| load_document::<tag::Move>(name).particles.unwrap().flight);
    assert_eq!(flights, [Converge, Rise, Fall, Swirl, Stream, Lob, Wave, Flicker, Slash]);

    let full = load_document::<tag::Type>("full");
    assert_fields!(full; name = "Full".into(), colour = Colour([0x50, 0xa0, 0x50, 0x80]),
        strong_against = vec![create_ref("bare")], weak_against = vec![create_ref("full")],
        useless_against = vec![create_ref("ghost")], immune_to = vec![Status::Freeze],
        boosted_by = Some(Weather::Sandstorm), weakened_by = Some(Weather::Rain), sandproof = true);
    assert_fields!(full.particles.as_ref().unwrap(); count = 8, spread = 24);
    assert_fields!(load_document::<tag::Type>("bare"); colour = Colour([1, 2, 3, 255]), boosted_by = None,
        sandproof = false);
}

#[test]
fn item_and_trainer_fields_keep_their_values() {
    use ItemEffect::*;
    let full = load_document::<tag::Item>("full");
    assert_fields!(full; name = "Full".into(), description = "All of it.".into(), pocket = Pocket::Medicine,
        price = 2, sells_for = Some(1),
        effects = vec![Heal(3), Revive(4), Cure(Status::Burn), CureAll, RestorePp(5), Raise(Stage::Speed, 6), LevelUp, Catch(7)]);
    assert_fields!(full.held.list[0]; on = Trigger::Wounded, effects = vec![Effect::Heal(8)], chance = 9,
        consumed = true);
    assert_fields!(load_document::<tag::Item>("bare"); pocket = Pocket::Goods, price = 0, sells_for = None,
        effects = vec![]);
    assert_eq!(
        ["catching", "key"].map(|name| load_document::<tag::Item>(name).pocket),
        [Pocket::Catching, Pocket::Key]
    );

    let full = load_document::<tag::Trainer>("full");
    assert_fields!(full; name = "Full".into(), sprite = create_ref("walker"), items = vec![create_ref("full")],
        skill = AiSkill::Lookahead, prize = 2, challenge = "Ready?".into(), defeat = "Oh.".into(),
        music = Some(create_ref("ogg")), boss = true);
    assert_fields!(full.team[0]; species = Some(create_ref("full")), level = 1, moves = vec![create_ref("bare")],
        item = Some(create_ref("key")));
    assert_fields!(load_document::<tag::Trainer>("bare"); skill = AiSkill::Greedy, prize = 0, music = None,
        boss = false);
    assert_fields!(load_document::<tag::Trainer>("greedy"); skill = AiSkill::Greedy);
    assert_fields!(load_document::<tag::Trainer>("random"); skill = AiSkill::Random);
}

#[test]
fn ability_rules_keep_their_values() {
    use Circumstance as When;
    use Effect::*;
    use Stage::*;
    use Trigger::*;
    use pokemon_lib::content::model::Weather::{Rain, Sun};
    let expected = [
        (Entering, vec![], vec![Raise(Attack, 1), Lower(Defense, 2), LowerOwn(SpAttack, 3), Effect::Weather(Sun)]),
        (Leaving, vec![When::Ailing], vec![Cure]),
        (Ordering, vec![When::Weather(Rain)], vec![Scale(300)]),
        (Targeted, vec![When::MoveType(create_ref("bare"))], vec![Block]),
        (Attacking, vec![When::Category(Category::Special), When::PowerAtMost(4)], vec![Scale(5)]),
        (Defending, vec![When::SuperEffective, When::HpFull], vec![Endure]),
        (Hitting, vec![], vec![Drain(6), Recoil(7), Flinch]),
        (Struck, vec![], vec![Inflict(Status::Poison), Confuse, Hurt(8)]),
        (Wounded, vec![When::HpAtMost(9)], vec![Heal(10), Protect]),
        (Winning, vec![], vec![Raise(SpDefense, 1), Raise(Accuracy, 1), Raise(Evasion, 1)]),
        (Resisting, vec![When::Status(Status::Sleep)], vec![Block]),
        (Afflicted, vec![], vec![HurtSelf(11)]),
        (Weakening, vec![], vec![Block]),
        (TurnEnd, vec![], vec![Suffer(Status::Paralysis)]),
    ];
    let full = load_document::<tag::Ability>("full");
    assert_fields!(full; name = "Full".into(), description = "All of it.".into());
    assert_fields!(full.rules.list[0]; chance = 100, consumed = false);
    assert_eq!(Vec::from_iter(full.rules.list.into_iter().map(|rule| (rule.on, rule.when, rule.effects))), expected);
}

#[test]
#[rustfmt::skip]
fn commands_and_conditions_keep_their_values() {
    use {Command as Do, Condition::*};
    let never_by_day = Not(Any(vec![Time(TimeOfDay::Day)]).into());
    let when = All(vec![
        create_flag_condition(), Equals("n".into(), 1), AtLeast("n".into(), 2), Has(create_ref("key")), Money(3),
        Beaten(create_ref("full")),
        Caught(create_ref("bare")), CaughtAtLeast(4), InParty(create_ref("slow")), Score(5), never_by_day,
    ]);
    let expected = create_script([
        Do::Say("Said.".into()), Do::SayAs("Ann".into(), "Said as.".into()), Do::Tell("Told.".into()),
        Do::Ask("Asked?".into(), vec![("Yes".into(), create_script([Do::Stop]))]), Do::Call(create_ref("bare")),
        Do::If(IfCommand { when: Always, then: create_script([]), otherwise: create_script([]) }),
        Do::If(IfCommand { when, then: create_script([Do::Heal]), otherwise: create_script([Do::WakeHere]) }),
        Do::Set("a".into()), Do::Clear("a".into()), Do::Add("n".into(), -1), Do::SetCounter("n".into(), 2),
        Do::Give(create_ref("key"), 3), Do::Take(create_ref("key"), 4), Do::GiveMoney(5), Do::TakeMoney(6),
        Do::GiveCreature(create_random_species_spec()), Do::TakeCreature(create_ref("bare")),
        Do::Battle(BattleCommand { foe: OpponentSpec::Trainer(create_ref("bare")), win: create_script([]), lose: None }),
        Do::Battle(BattleCommand { foe: OpponentSpec::Wild(create_random_species_spec()), win: create_script([Do::Heal]), lose: Some(create_script([])) }),
        Do::Walk(Actor::Player, "bare".into()), Do::Approach(Actor::This),
        Do::Face(Actor::Person("full".into()), Direction::Up),
        Do::Wait(7), Do::Warp(MarkerRef(create_ref("full"), "full".into())),
        Do::Emote(Actor::This, Emote::Surprise), Do::Emote(Actor::This, Emote::Question),
        Do::Emote(Actor::This, Emote::Heart), Do::Emote(Actor::This, Emote::Silence),
        Do::Sound(create_ref("wav")), Do::Jingle(create_ref("wav")), Do::Music(create_ref("ogg")),
        Do::Show(create_ref("slow")),
        Do::Shop(vec![create_ref("full")]), Do::Storage, Do::Nursery, Do::Arcade, Do::NameHero, Do::End,
    ]);
    assert_eq!(load_document::<tag::Script>("full"), expected);
}

#[test]
fn terrain_prop_and_tileset_fields_keep_their_values() {
    assert_fields!(load_document::<tag::Terrain>("full"); edges = true, frames = 2,
        footing = TerrainPassability::Needs(create_ref("key")), wild = true, covers_legs = true, glows = true,
        joins = vec![create_ref("bare")], props = vec![create_ref("floor")], backdrop = Some(create_ref("field")));
    assert_fields!(load_document::<tag::Terrain>("bare"); edges = false, frames = 1, footing = TerrainPassability::Open,
        wild = false, covers_legs = false, glows = false);
    assert_fields!(load_document::<tag::Terrain>("open"); footing = TerrainPassability::Open);
    assert_fields!(load_document::<tag::Terrain>("solid"); footing = TerrainPassability::Solid);
    assert_fields!(load_document::<tag::Terrain>("ledge"); footing = TerrainPassability::Ledge(Direction::Left));
    assert_fields!(load_document::<tag::Prop>("full"); footprint = vec!["#.".into(), ".#".into()],
        layer = PropLayer::Above, frames = 2, counter = true);
    assert_fields!(load_document::<tag::Prop>("bare"); footprint = vec![], layer = PropLayer::Standing,
        frames = 1, counter = false);
    assert_fields!(load_document::<tag::Prop>("standing"); layer = PropLayer::Standing);
    assert_fields!(load_document::<tag::Prop>("floor"); layer = PropLayer::Floor);
    assert_fields!(load_document::<tag::Tileset>("full"); art = create_ref("field"),
        tile_size = Some(create_point(8, 9)), margin = 1, spacing = 2, solid = vec![3], wild = vec![4],
        animations = [(5, vec![(6, 70)])].into());
    assert_fields!(load_document::<tag::Tileset>("bare"); tile_size = None, margin = 0, spacing = 0);
}

#[test]
fn map_fields_keep_their_values() {
    use Layer::Tiles;
    let full = load_document::<tag::Map>("full");
    assert_fields!(full; name = "Full".into(), size = create_point(4, 3), indoors = true,
        music = Some(create_ref("full")), pin = Some(create_point(5, 6)), backdrop = Some(create_ref("field")),
        landing = Some("bare".into()), ground = Some(create_ref("bare")), tile_size = Some(create_point(8, 9)),
        tilesets = vec![create_ref("bare"), create_ref("full")], aliases = [("old".into(), "gate".into())].into());
    assert_fields!(load_document::<tag::Map>("bare"); size = create_point(1, 2), indoors = false, music = None,
        ground = None, tile_size = None);
    assert_fields!(full.connections[0]; side = Direction::Right, map = create_ref("bare"), offset = -1);
    assert_fields!(full.connections[1]; side = Direction::Up, offset = 0);
    assert_fields!(full.markers["full"]; at = create_point(1, 0), facing = Some(Direction::Left));
    assert_fields!(full.markers["bare"]; facing = None);
    assert_fields!(full.encounters[0]; terrain = Some(create_ref("full")), time = Some(TimeOfDay::Night), rate = 5);
    assert_fields!(full.encounters[0].creatures[0]; species = create_ref("full"), levels = (6, 7), weight = 8);
    assert_fields!(full.encounters[1]; terrain = None, time = None, rate = 10);
    assert_fields!(full.encounters[1].creatures[0]; weight = 10);

    let [Layer::Terrain(water), Tiles(roof), Tiles(bare), Tiles(solid), Tiles(wild), Tiles(floor)] = &full.layers[..]
    else {
        panic!("{:?}", full.layers)
    };
    assert_fields!(water; name = "Water".into(), legend = [('~', create_ref("full"))].into(),
        rows = ["...~", "....", "...."].map(Into::into).into());
    let create_tile = |tileset_index, number, [swap_axes, flip_x, flip_y]: [bool; 3]| {
        Some(Tile { tileset_index, number, orientation: Orientation { swap_axes, flip_x, flip_y } })
    };
    let row = [
        None,
        create_tile(0, 8, [false; 3]),
        create_tile(1, 9, [true, false, false]),
        create_tile(0, 0, [false, true, true]),
    ];
    assert_fields!(roof; name = "Roof".into(), role = TileRole::Above, opacity = 7, hidden = true,
        rows = vec![TileRow::default(), TileRow(row.into())]);
    assert_fields!(bare; role = TileRole::Floor, opacity = 100, hidden = false);
    assert_eq!([solid.role, wild.role, floor.role], [TileRole::Solid, TileRole::Wild, TileRole::Floor]);
}

#[test]
fn map_object_fields_keep_their_values() {
    use MapObject::*;
    let (objects, create_heal_script) = (load_document::<tag::Map>("full").things, || create_script([Command::Heal]));
    let (
        [Prop(prop), Person(full), Person(bare), Person(turns), Person(wanders)],
        [Sign(sign), Item(item_stack), Item(single_item), Obstacle(gate), Trigger(trigger), Warp(warp), Person(stands)],
    ) = objects.split_at(5)
    else {
        panic!("{objects:?}")
    };
    assert_fields!(prop; prop = create_ref("full"), at = create_point(2, 1), when = create_flag_condition(),
        script = create_heal_script());
    assert_fields!(full; id = "full".into(), at = create_point(0, 1), sprite = create_ref("walker"),
        name = "Ann".into(), facing = Direction::Right, habit = NpcBehaviour::Patrol(vec![(Direction::Down, 1)]),
        when = create_flag_condition(), trainer = Some(create_ref("full")), sight = 2,
        script = create_heal_script());
    assert_fields!(bare; facing = Direction::Down, habit = NpcBehaviour::Stand, when = Condition::Always, trainer = None,
        sight = 4);
    assert_eq!(
        [&stands.habit, &turns.habit, &wanders.habit],
        [&NpcBehaviour::Stand, &NpcBehaviour::Turn, &NpcBehaviour::Wander(3)]
    );
    assert_fields!(sign; at = create_point(1, 2), text = "Read.".into(), prop = Some(create_ref("bare")),
        when = create_flag_condition());
    assert_fields!(item_stack; id = "heap".into(), at = create_point(2, 2), item = create_ref("key"), count = 4,
        prop = Some(create_ref("bare")), when = create_flag_condition());
    assert_fields!(single_item; count = 1, prop = None);
    assert_fields!(gate; id = "gate".into(), at = create_point(3, 2), prop = create_ref("bare"),
        needs = create_ref("key"), hint = "Shut.".into(), when = create_flag_condition());
    assert_fields!(trigger; at = create_point(0, 0), size = Some(create_point(2, 1)),
        when = create_flag_condition(), script = create_heal_script());
    assert_fields!(warp; at = create_point(2, 0), to = MarkerRef(create_ref("full"), "bare".into()),
        when = create_flag_condition());
}

#[test]
fn note_text_parses_to_the_same_score() {
    use Drum::*;
    use Waveform::*;
    let SoundSource::Notes(score) = load_document::<tag::Music>("full").source else {
        panic!("the music `full` is not note text")
    };
    assert_fields!(score; tempo = 96, loop_start = 288);
    let waves = Vec::from_iter(score.voices.iter().map(|voice| voice.instrument.waveform));
    assert_eq!(waves, [Pulse, Square, ThinPulse, Triangle, Saw, Sine, Noise]);
    assert_fields!(score.voices[0].instrument; sustain = 62, echo = 25, attack = 4, decay = 81, release = 31,
        vibrato = 15, pan = -40);
    assert_fields!(score.voices[1].instrument; sustain = 70, echo = 0, attack = 3, decay = 80, release = 30,
        vibrato = 0, pan = 0);
    let notes = score.voices[0].notes.iter().map(|note| (note.start, note.length, note.volume, note.tone));
    let expected = [
        (0, 48, 61, 72, 72),
        (48, 144, 40, 78, 70),
        (288, 32, 40, 64, 64),
        (320, 32, 40, 64, 64),
        (352, 32, 40, 64, 64),
        (384, 192, 40, 67, 67),
    ];
    assert_eq!(
        Vec::from_iter(notes),
        expected.map(|(start, length, volume, from, to)| (start, length, volume, NoteTone::Pitch(from, to)))
    );
    let drums = Vec::from_iter(score.voices[6].notes.iter().map(|note| note.tone));
    assert_eq!(drums, [Kick, Snare, ClosedHat, OpenHat, Tom, Crash].map(NoteTone::Drum));
}

#[test]
fn art_sources_bake_to_the_same_pixels() {
    let bake_fixture = |path: &str| {
        let text = String::from_utf8(read_fixture(&format!("format-1/every-field/{path}"))).unwrap();
        BTreeMap::from_iter(bake_source(path, &text).unwrap())
    };
    let swatch = &bake_fixture("sources/items/swatch.pixels")["art/items/swatch.png"];
    assert_eq!(**swatch, [[0; 4], [0x30, 0x20, 0x38, 0xff], [0x58, 0xa0, 0xe0, 0x80], [0; 4]].concat());
    let prop = bake_fixture("sources/props/classes.svg");
    let [day, lit] = ["art/props/classes.png", "art/props/classes-lit.png"].map(|path| &prop[path]);
    assert_eq!([day[(4, 4)].0, day[(10, 4)].0], [[0x20, 0x20, 0x30, 0xff], [0xf8, 0xe0, 0x60, 0xff]]);
    // No outline, and the marking stops at the edge of its part.
    assert_eq!([day[(1, 5)][3], day[(15, 9)][3], lit[(4, 4)][3], lit[(10, 4)][3]], [0, 0, 0, 255]);
    assert!((1..255).contains(&day[(8, 15)][3]), "the shadow must be translucent");
}
