//! Packs with too many states to enumerate.

use pokemon_lib::{
    analysis::proof::{Fact, PlayerAction, Verdict, prove},
    content::{Content, Pack, model::Pocket, tag},
};

use crate::pack_builder::{TestPackBuilder, format_conditional_npc, format_ending};

const QUEST_COUNT: usize = 200;

/// Creates a corridor with map objects along both sides, and a guard at its end until `gate` holds. `format_pair`
/// returns the objects for an index and two positions.
fn create_corridor(count: usize, gate: &str, format_pair: impl Fn(usize, &str, &str) -> String) -> TestPackBuilder {
    let side = format!("{}##", ".".repeat(2 * count + 1));
    let objects =
        (0..count).map(|index| format_pair(index, &format!("({index}, 0)"), &format!("({}, 2)", 2 * count - index)));
    let objects =
        objects.collect::<String>() + &format_conditional_npc('G', &format!("Not({gate})"), "") + &format_ending();
    let builder = TestPackBuilder::from_town(&[&side, &format!("S{}GE", ".".repeat(2 * count)), &side], &objects);
    (0..count).fold(builder, |builder, index| builder.with_item(&format!("parcel{index}"), "Key"))
}

fn format_npc_at(id: &str, position: &str, script: &str) -> String {
    format!(r#"Person(id: "{id}", at: {position}, sprite: "people/elder", script: [{script}]),"#)
}

/// Creates `count` quests, each a parcel to pick up and deliver. `reward` then runs, with `$` replaced by the quest's
/// index.
fn create_delivery_quests(count: usize, gate: &str, reward: &str, extra: &str) -> TestPackBuilder {
    create_corridor(count, gate, |index, first_position, second_position| {
        let script = format!(r#"If(when: Has("parcel$"), then: [Take("parcel$", 1), {reward}])"#);
        let parcel = format!(r#"Item(id: "parcel$", at: {first_position}, item: "parcel$"),"#);
        (parcel + &format_npc_at("owner$", second_position, &script)).replace('$', &index.to_string())
            + if index == 0 { extra } else { "" }
    })
}

fn format_all_flags(count: usize) -> String {
    format!("All([{}])", (0..count).map(|index| format!(r#"Flag("done{index}"),"#)).collect::<String>())
}

#[test]
fn two_hundred_required_quests_are_proved() {
    assert_eq!(
        prove(
            &create_delivery_quests(QUEST_COUNT, &format_all_flags(QUEST_COUNT), r#"Set("done$")"#, "").build_content()
        )
        .verdict,
        Verdict::Proved
    );
}

#[test]
fn thirty_quests_that_share_a_counter_are_proved() {
    let builder = create_delivery_quests(30, r#"AtLeast("done", 30)"#, r#"Add("done", 1)"#, "")
        .with_settings(r#"counters: {"done": 30}"#);
    assert_eq!(prove(&builder.build_content()).verdict, Verdict::Proved);
}

#[test]
fn one_failable_quest_in_eighty_is_found() {
    let thief = format_npc_at("thief", "(160, 0)", r#"Take("parcel37", 1)"#);
    let content = create_delivery_quests(80, &format_all_flags(80), r#"Set("done$")"#, &thief).build_content();
    let Verdict::SoftLock(soft_lock) = prove(&content).verdict else { panic!("no soft-lock was found") };
    let route: Vec<String> = soft_lock.route.iter().map(|step| step.describe(&content)).collect();
    assert_eq!(route.len(), 2, "{route:?}");
    assert!(route[0].starts_with("pick up `parcel37`") && route[1].starts_with("speak to `thief`"), "{route:?}");
}

#[test]
fn interdependent_switches_are_inconclusive_and_their_flags_are_reported() {
    const SWITCH_COUNT: usize = 90;
    let flip = |flag: usize| {
        format!(r#"If(when: Flag("done{flag}"), then: [Clear("done{flag}")], else: [Set("done{flag}")]),"#)
    };
    let builder = create_corridor(SWITCH_COUNT / 2, &format_all_flags(SWITCH_COUNT), |index, first_position, _| {
        let extra_flips =
            [7, 31, 53].map(|multiplier| flip((index * multiplier + multiplier * multiplier) % SWITCH_COUNT)).concat();
        format_npc_at(&index.to_string(), first_position, &(flip(2 * index) + &flip(2 * index + 1) + &extra_flips))
    });
    let Verdict::Inconclusive(reported_facts) = prove(&builder.build_content()).verdict else {
        panic!("expected an inconclusive verdict")
    };
    assert!(!reported_facts.is_empty() && reported_facts.iter().all(|fact| matches!(fact, Fact::Flag(_))));
}

#[test]
fn exponentially_many_script_calls_are_inconclusive() {
    let builder = TestPackBuilder::from_town(
        &["SPE"],
        &(format_conditional_npc('P', "Always", r#"Call("call0")"#) + &format_ending()),
    );
    let call = |builder: TestPackBuilder, depth: usize| {
        builder.with_file(
            &format!("scripts/call{depth}.ron"),
            &format!(r#"[Call("call{0}"), Call("call{0}")]"#, depth + 1),
        )
    };
    assert_eq!(prove(&(0..40).fold(builder, call).build_content()).verdict, Verdict::Inconclusive(Vec::new()));
}

#[test]
fn making_a_required_adventure_item_disposable_is_a_soft_lock() {
    for item in ["sickle", "ferry_shell"] {
        let mut pack = Pack::from_files(pokemon_content::pack("adventure").unwrap());
        pack.get_mut::<tag::Item>(item).unwrap().pocket = Pocket::Goods;
        let content = Content::compile(&pack);
        let Verdict::SoftLock(soft_lock) = prove(&content).verdict else { panic!("no soft-lock was found for {item}") };
        assert_eq!(
            soft_lock.get_irreversible_step().unwrap().action,
            PlayerAction::Discard(content.find_id(item).unwrap())
        );
        assert!(soft_lock.route.iter().all(|step| step.action != PlayerAction::Lose));
        let starter = &soft_lock.before.party[0].species;
        assert!(soft_lock.before.flags.contains(&*format!("chose_{}", starter.name())));
    }
}

#[test]
fn thousands_of_triggers_on_one_tile_are_inconclusive() {
    let builder =
        TestPackBuilder::from_town(&["S.E"], &("Trigger(at: (1, 0), script: [Heal]),".repeat(5000) + &format_ending()));
    assert_eq!(prove(&builder.build_content()).verdict, Verdict::Inconclusive(Vec::new()));
}
