//! Accepting one soft-lock by name never hides another.

use pokemon_lib::analysis::proof::{Verdict, prove};

use crate::{
    pack_builder::{
        TestPackBuilder, format_door, format_ending, format_npc, format_pickup, format_trigger, format_warp,
    },
    random_packs::generate_pack,
};

fn prove_accepting(sketch: &TestPackBuilder, names: &[String]) -> (Verdict, Option<String>) {
    let content = sketch.clone().with_settings(&format!("accepted_soft_locks: {names:?}")).build_content();
    let verdict = prove(&content).verdict;
    let name = if let Verdict::SoftLock(lock) = &verdict { lock.name(&content) } else { None };
    (verdict, name)
}

/// Accepts each reported soft-lock in turn, as a designer would. Returns the sorted names and the final verdict.
fn accept_all(sketch: &TestPackBuilder) -> (Vec<String>, Verdict) {
    let mut names = Vec::new();
    loop {
        let (verdict, name) = prove_accepting(sketch, &names);
        let Some(name) = name else {
            names.sort();
            return (names, verdict);
        };
        assert!(!names.contains(&name), "`{name}` is reported although it is accepted");
        names.push(name);
    }
}

#[track_caller]
fn assert_soft_locks(rows: &[&str], things: &[String], expected: &[&str]) {
    let sketch = TestPackBuilder::from_town(rows, &(things.concat() + &format_ending()));
    let (names, verdict) = accept_all(&sketch);
    assert_eq!(names, expected);
    assert_eq!(verdict, Verdict::Accepted(names.clone()));
    for omitted in &names {
        let others = Vec::from_iter(names.iter().filter(|&name| name != omitted).cloned());
        assert_eq!(prove_accepting(&sketch, &others).1.as_ref(), Some(omitted));
    }
}

#[test]
fn soft_lock_after_an_accepted_one_is_found() {
    let things =
        [format_pickup('K', "key"), format_door('D', "key"), format_pickup('P', "pass"), format_door('F', "pass")];
    let expected = ["town/ledge@1,0/item:key", "town/ledge@5,0/item:pass"];
    assert_soft_locks(&["KS>.D.>.FE", "#####P####"], &things, &expected);
}

#[test]
fn each_item_missing_after_one_step_is_a_separate_soft_lock() {
    let things =
        [format_pickup('K', "key"), format_door('D', "key"), format_pickup('P', "pass"), format_door('F', "pass")];
    assert_soft_locks(&["KS>.DFE", "#P#####"], &things, &["town/ledge@1,0/item:key", "town/ledge@1,0/item:pass"]);
}

#[test]
fn people_with_identical_scripts_are_separate_soft_locks() {
    let script = r#"Take("key", 1)"#;
    let things = [format_pickup('K', "key"), format_door('D', "key"), format_npc('A', script), format_npc('B', script)];
    assert_soft_locks(&["KS.DE", "#AB##"], &things, &["town/A/item:key", "town/B/item:key"]);
}

#[test]
fn warps_to_one_destination_are_separate_soft_locks() {
    let things = [
        format_warp('A', "town", '1'),
        format_warp('B', "town", '1'),
        format_trigger('1', "Always", r#"Set("arrived")"#),
    ];
    assert_soft_locks(&["ES.#1", "#AB##"], &things, &["town/warp@1,1", "town/warp@2,1"]);
}

#[test]
fn unwinnable_game_has_no_name_to_accept() {
    let (names, verdict) = accept_all(&TestPackBuilder::from_town(&["S#E"], &format_ending()));
    assert_eq!((names.len(), verdict.name()), (0, "soft-lock"));
}

#[test]
fn random_worlds_with_soft_locks_end_as_accepted_and_never_as_proved() {
    let mut accepted_count = 0;
    for seed in 0..1000 {
        let (names, verdict) = accept_all(&generate_pack(seed));
        if !names.is_empty() {
            assert!(matches!(verdict, Verdict::Accepted(_)), "seed {seed}: {verdict:?} after accepting {names:?}");
            accepted_count += 1;
        }
    }
    assert!(accepted_count > 40, "only {accepted_count} worlds had a soft-lock");
}
