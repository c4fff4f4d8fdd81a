//! The verdicts for small packs that each isolate one case.

use pokemon_lib::{
    analysis::proof::{MapObjectId, PlayerAction, Reach, Verdict, prove},
    content::{Content, tag},
    engine::{Direction, Point},
    rules::field::MapTile,
};

use crate::pack_builder::{
    TestPackBuilder, format_conditional_npc, format_door, format_ending, format_npc, format_pickup, format_trainer,
    format_trigger, format_warp,
};

/// Returns the verdict's name or, for a soft-lock, its description without the common prefix.
fn describe_verdict(builder: TestPackBuilder) -> String {
    let content = builder.build_content();
    match prove(&content).verdict {
        Verdict::SoftLock(soft_lock) => {
            soft_lock.describe(&content).replace("the ending is out of reach for good if you ", "")
        }
        verdict => verdict.name().into(),
    }
}

fn create_town(rows: &[&str], objects: &[String]) -> TestPackBuilder {
    TestPackBuilder::from_town(rows, &(objects.concat() + &format_ending()))
}

fn create_key_and_ledge(rows: &[&str]) -> TestPackBuilder {
    create_town(rows, &[format_pickup('K', "key"), format_door('D', "key")])
}

#[test]
fn a_key_before_a_ledge_and_its_door_after_is_a_soft_lock() {
    assert_eq!(
        describe_verdict(create_key_and_ledge(&["KS>.DE"])),
        "jump the ledge at (1, 0) on `town`; missing: the item `key`"
    );
}

#[test]
fn a_one_way_edge_is_a_soft_lock_unless_another_path_leads_back() {
    let judge_rows = |rows: &[&str], entry: &str| {
        let objects = [format_pickup('K', "key"), format_door('D', "key"), format_ending()].concat();
        describe_verdict(TestPackBuilder::default().with_map(
            "town",
            rows,
            &objects,
            &format!("passability: {{(2, 0): {entry}}}"),
        ))
    };
    let expected = "cross the one-way edge at (1, 0) on `town`; missing: the item `key`";
    assert_eq!(judge_rows(&["KS..DE"], "(no_exit: [Left])"), expected);
    assert_eq!(judge_rows(&["KS..DE", "#...##"], "(no_exit: [Left])"), "proved");
    assert_eq!(judge_rows(&["KS..DE"], "()"), "proved");
    assert_ne!(judge_rows(&["KS..DE"], "(no_entry: [Left])"), "proved");
}

#[test]
fn an_item_needed_only_on_the_intended_route_is_not_reported_missing() {
    let objects =
        [format_pickup('P', "pass"), format_door('A', "pass"), format_pickup('K', "key"), format_door('D', "key")];
    let verdict = describe_verdict(create_town(&["S>..DE", ".##^##", "PA.K##"], &objects));
    assert_eq!(verdict, "jump the ledge at (0, 0) on `town`; missing: the item `key`");
}

#[test]
fn a_return_path_around_the_ledge_is_proved() {
    assert_eq!(describe_verdict(create_key_and_ledge(&["KS>.DE", "#...##"])), "proved");
}

#[test]
fn one_key_for_two_doors_is_a_soft_lock() {
    let format_guard = |door: char| {
        let script = format!(r#"If(when: Has("key"), then: [Take("key", 1), Set("{door}")])"#);
        format_conditional_npc(door, &format!(r#"Not(Flag("{door}"))"#), &script)
    };
    let builder =
        create_town(&[".A.S.BE", "###K###"], &[format_pickup('K', "key"), format_guard('A'), format_guard('B')]);
    assert_eq!(describe_verdict(builder), "speak to `A` at (2, 0) on `town`; missing: the item `key`");
}

fn create_harbour(captain_script: &str) -> TestPackBuilder {
    create_town(
        &["GSC#1DE"],
        &[format_npc('G', r#"Give("key", 1)"#), format_npc('C', captain_script), format_door('D', "key")],
    )
}

#[test]
fn a_ship_that_leaves_without_a_needed_gift_is_a_soft_lock() {
    let sail = r#"Ask("Sail?", [("Aye", [Warp("town", "1")]), ("No", [])])"#;
    assert_eq!(describe_verdict(create_harbour(sail)), "answer \"Aye\" at (1, 0) on `town`; missing: the item `key`");
    assert_eq!(describe_verdict(create_harbour(&format!(r#"If(when: Has("key"), then: [{sail}])"#))), "proved");
}

#[test]
fn a_needed_item_that_can_be_tossed_is_a_soft_lock_unless_a_shop_has_more() {
    let objects = [format_pickup('K', "gem"), format_door('D', "gem"), format_npc('M', r#"Shop(["gem"])"#)];
    let verdict = describe_verdict(create_town(&["KSDE"], &objects[..2]));
    assert_eq!(verdict, "toss or sell `gem` at (1, 0) on `town`; missing: the item `gem`");
    assert_eq!(describe_verdict(create_town(&["KSDE", "#M##"], &objects)), "proved");
}

#[test]
fn a_prize_from_a_battle_that_is_fought_once_is_a_soft_lock() {
    let create_pack = |before: &str, after: &str| {
        let script = format!(r#"{before} Battle(foe: Trainer("rival"), win: [{after} Give("key", 1)])"#);
        create_town(&["RSDE"], &[format_conditional_npc('R', r#"Not(Flag("met"))"#, &script), format_door('D', "key")])
    };
    assert_eq!(
        describe_verdict(create_pack(r#"Set("met"),"#, "")),
        "lose a battle at (1, 0) on `town`; missing: the item `key`"
    );
    assert_eq!(describe_verdict(create_pack("", r#"Set("met"),"#)), "proved");
}

#[test]
fn fleeing_from_a_one_time_encounter_is_a_soft_lock() {
    let script = r#"Battle(foe: Wild(species: "gourdle", level: 2), win: [Give("key", 1)]), Set("met")"#;
    let builder =
        create_town(&["RSDE"], &[format_conditional_npc('R', r#"Not(Flag("met"))"#, script), format_door('D', "key")]);
    assert!(describe_verdict(builder).starts_with("run from the battle"));
}

fn create_ferry(on_landing: &str) -> TestPackBuilder {
    let sail = format!(r#"Set("sailed"), Warp("town", "1"), {on_landing}"#);
    create_town(
        &["HSC#1\"E"],
        &[format_npc('H', "Heal, WakeHere"), format_conditional_npc('C', r#"Not(Flag("sailed"))"#, &sail)],
    )
}

#[test]
fn respawning_where_the_ending_is_unreachable_is_a_soft_lock() {
    assert!(describe_verdict(create_ferry("")).starts_with("lose a battle at (5, 0) on `town`"));
    assert_eq!(describe_verdict(create_ferry("WakeHere")), "proved");
}

#[test]
fn a_defeat_does_not_count_toward_reaching_the_ending() {
    assert_eq!(describe_verdict(create_town(&["ES>\"."], &[])), "jump the ledge at (1, 0) on `town`");
}

#[test]
fn an_impossible_defeat_is_not_reported() {
    // The only trainer must be beaten before the player can set the respawn tile that is a dead end.
    let objects = [
        format_trainer('T', "rival", "facing: Up, sight: 1"),
        format_npc('H', r#"Warp("town", "1"), WakeHere, Warp("town", "2")"#),
    ];
    assert_eq!(describe_verdict(create_town(&["S..2E#1", "#T#H###"], &objects)), "proved");
}

#[test]
fn either_of_two_items_needed_before_and_after_a_ledge_is_proved() {
    let guard = |marker| format_conditional_npc(marker, r#"Not(Any([Has("key"), Has("pass")]))"#, "");
    assert_eq!(
        describe_verdict(create_town(
            &["KSA.>.BE", "#P######"],
            &[format_pickup('K', "key"), format_pickup('P', "pass"), guard('A'), guard('B')]
        )),
        "proved"
    );
}

#[test]
fn a_pack_with_no_ending_is_skipped() {
    assert_eq!(describe_verdict(TestPackBuilder::from_town(&["S>."], "")), "skipped");
}

#[test]
fn an_unwinnable_game_reports_the_unobtainable_item() {
    let verdict = describe_verdict(create_town(&["SDE"], &[format_door('D', "key")]));
    assert_eq!(verdict, "the ending cannot be reached from a new game; missing: the item `key`");
}

#[test]
fn a_trigger_runs_on_arrival_by_warp_and_a_scripted_walk_goes_through_walls() {
    let objects = [format_warp('W', "town", 'T'), format_trigger('T', "Always", r#"Walk(Player, "1")"#)];
    assert_eq!(describe_verdict(create_town(&["SW#T#1E"], &objects)), "proved");
}

#[test]
fn an_infinite_loop_of_warping_triggers_is_a_soft_lock() {
    let objects =
        [format_trigger('A', "Always", r#"Warp("town", "B")"#), format_trigger('B', "Always", r#"Warp("town", "A")"#)];
    assert_eq!(describe_verdict(create_town(&["ESA#B"], &objects)), "step on the trigger at (2, 0) on `town`");
}

#[test]
fn a_trainer_who_goes_back_to_block_a_passage_is_a_soft_lock() {
    let passage = |habit: &str| {
        describe_verdict(create_town(&["S....T.E"], &[format_trainer('T', "rival", &format!("facing: Left, {habit}"))]))
    };
    assert_eq!(passage("sight: 3"), "beat `rival` at (2, 0) on `town`");
    assert_eq!(passage("habit: Wander(1)"), "proved");
}

#[test]
fn a_guard_who_steps_aside_whenever_asked_is_proved() {
    assert_eq!(describe_verdict(create_town(&["S.G.E", "###1#"], &[format_npc('G', r#"Walk(This, "1")"#)])), "proved");
}

#[test]
fn fast_travel_returns_to_a_visited_town() {
    let objects = [format_pickup('K', "key"), format_door('D', "key"), format_ending()].concat();
    let builder = TestPackBuilder::default().with_map("town", &["KS>.DE"], &objects, r#"pin: (9, 9), landing: "S""#);
    assert_eq!(describe_verdict(builder.clone().with_settings("fast_travel: Always")), "proved");
    assert!(describe_verdict(builder.with_settings(r#"fast_travel: Has("pass")"#)).starts_with("jump the ledge"));
}

#[test]
fn a_player_can_wait_for_night_if_day_and_night_is_enabled() {
    let builder = create_town(&["SGE"], &[format_conditional_npc('G', "Time(Day)", "")]);
    assert_eq!(describe_verdict(builder.clone().with_settings("day_and_night: true")), "proved");
    assert!(describe_verdict(builder).starts_with("the ending cannot be reached"));
}

#[test]
fn a_species_that_is_needed_after_its_grass_is_left_behind_is_a_soft_lock() {
    let builder = create_town(&["\"S>.GE"], &[format_conditional_npc('G', r#"Not(Caught("gourdle"))"#, "")]);
    assert_eq!(describe_verdict(builder), "jump the ledge at (1, 0) on `town`; missing: the species `gourdle`");
}

#[test]
fn a_soft_lock_reports_its_route_and_the_preceding_progress() {
    let objects = [format_pickup('P', "pass"), format_door('D', "pass"), format_warp('W', "cliff", '1')].concat();
    let cliff = [format_pickup('K', "key"), format_door('D', "key"), format_ending()].concat();
    let content =
        TestPackBuilder::from_town(&["PSDW"], &objects).with_map("cliff", &["K1..>.DE"], &cliff, "").build_content();
    let Verdict::SoftLock(soft_lock) = prove(&content).verdict else { panic!("no soft-lock was found") };
    let route: Vec<String> = soft_lock.route.iter().map(|step| step.describe(&content)).collect();
    assert_eq!(
        route,
        [
            "pick up `pass` at (1, 0) on `town`",
            "clear `D` at (1, 0) on `town`",
            "take the warp to `cliff` at (3, 0) on `town`",
            "jump the ledge at (3, 0) on `cliff`",
        ]
    );
    assert_eq!(soft_lock.get_irreversible_step().map(|step| &step.action), Some(&PlayerAction::Jump(Direction::Right)));
    let position = &soft_lock.before.position;
    assert_eq!((&**position.map.name(), position.at, position.facing), ("cliff", Point::new(3, 0), Direction::Right));
    assert_eq!(soft_lock.before.bag.keys().map(|item| &**item.name()).collect::<Vec<_>>(), ["pass"]);
}

fn list_reached_columns(content: &Content, reach: &Reach) -> Vec<i32> {
    let map = content.find_id::<tag::Map>("town").unwrap_or_default();
    (0..content[map].size.x).filter(|&x| reach.contains_tile(MapTile { map, position: Point::new(x, 0) })).collect()
}

#[test]
fn reach_includes_post_credits_areas_and_excludes_permanently_locked_ones() {
    let objects = [
        format_npc('G', r#"End, Give("pass", 1)"#),
        format_door('A', "pass"),
        format_door('B', "key"),
        format_npc('P', ""),
        format_warp('W', "attic", '1'),
    ];
    let content =
        TestPackBuilder::from_town(&["GSA.B.PW"], &objects.concat()).with_map("attic", &["1"], "", "").build_content();
    let reach = prove(&content).reach;
    let [town, attic] = ["town", "attic"].map(|map| content.find_id::<tag::Map>(map).unwrap());
    assert_eq!(list_reached_columns(&content, &reach), [1, 2, 3]);
    assert_eq!([town, attic].map(|map| reach.contains_map(map)), [true, false]);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|index| reach.contains_object(MapObjectId { map: town, index })),
        [true, true, true, false, false]
    );
}
