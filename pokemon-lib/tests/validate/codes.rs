//! Triggers each diagnostic code with an input that causes it.

use pokemon_lib::{
    analysis::lints::check_save,
    content::{Code, Content},
};

use crate::sample_pack::{assert_mentions, create_png, get_fixture_path, load_sample, read_fixture};

const PIP_PATH: &str = "species/pip.ron";
const TOWN_PATH: &str = "maps/town.ron";
const ROUTE_PATH: &str = "maps/route.ron";

#[test]
fn every_code_has_a_test_here_and_an_entry_in_the_manual() {
    let (tests, manual) = (include_str!("codes.rs"), include_str!("../../../docs/validation.md"));
    for code in Code::ALL {
        assert!(tests.contains(&format!("Code::{code:?}")), "{code} has no test");
        assert!(manual.contains(&format!("| `{code}` |")), "{code} is not in docs/validation.md");
    }
}

#[test]
fn damaged_images_are_unreadable() {
    let png_bytes = read_fixture("media/rgba.png");
    assert_mentions(
        load_sample().with_file("art/items/orb.png", "GIF89a").assert_only(Code::Unreadable),
        "not a PNG, but image/gif",
    );
    for path in ["art/items/orb.png", "music/more.ogg"] {
        assert_mentions(
            load_sample().with_file(path, "version https://git-lfs.github.com/spec/v1").assert_only(Code::Unreadable),
            "git lfs pull",
        );
    }
    assert_mentions(
        load_sample().with_file("art/items/orb.png", &png_bytes[..png_bytes.len() - 40]).assert_only(Code::Unreadable),
        "damaged",
    );
}

#[test]
fn damaged_recordings_are_unreadable() {
    for name in ["tone.ogg", "tone.wav", "tone.flac"] {
        let (bytes, path) = (read_fixture(&format!("media/{name}")), format!("sounds/{name}"));
        load_sample().with_file(&path, bytes.clone()).assert_clean();
        for length in [4, 40, bytes.len() / 2, bytes.len() - 20] {
            load_sample().with_file(&path, &bytes[..length]).assert_only(Code::Unreadable);
        }
    }
    let bytes = read_fixture("media/tone.ogg");
    for offset in (50..bytes.len()).step_by(500) {
        let mut corrupted = bytes.clone();
        corrupted[offset] ^= 0x55;
        load_sample().with_file("music/tone.ogg", corrupted).assert_only(Code::Unreadable);
    }
}

#[test]
fn a_truncated_mp3_is_unreadable() {
    let bytes = read_fixture("media/tone.mp3");
    load_sample().with_file("music/tone.mp3", bytes.clone()).assert_clean();
    assert_mentions(
        load_sample().with_file("music/tone.mp3", &bytes[..bytes.len() / 2]).assert_only(Code::Unreadable),
        "of its 8000 samples",
    );
}

#[test]
fn invalid_loop_points_are_reported_in_music_only() {
    let bytes = read_fixture("media/invalid-loop.flac");
    assert_mentions(
        load_sample().with_file("music/tone.flac", bytes.clone()).assert_only(Code::InvalidLoop),
        "starts at sample 9000",
    );
    load_sample().with_file("sounds/tone.flac", bytes).assert_clean();
}

#[test]
fn common_syntax_errors_have_a_line_and_a_cause() {
    let cases = [
        ("(\n", "(\n    // fine\n    # not fine\n", 3, "starts with `//`"),
        ("name:", "name =", 2, "`name: value`"),
        ("\"Pip\"", "Pip", 2, "double quotes"),
        ("number: 1", "number: 1.5", 3, "whole number"),
        ("\"glare\")]", "\"glare\")", 9, "the `[` on line 8 is closed by the `)` on line 11"),
        ("\"plant\",\n)", "\"plant\"", 10, "the `(` on line 1 is never closed"),
        ("(", "{", 1, "JSON"),
    ];
    for (old, new, line, cause) in cases {
        let diagnostic = load_sample().replace_text(PIP_PATH, old, new).assert_only(Code::Syntax);
        assert_eq!(diagnostic.line, line, "{diagnostic}");
        assert_mentions(diagnostic, cause);
    }
}

#[test]
fn a_pin_is_on_the_town_map() {
    load_sample().replace_text(TOWN_PATH, "(40, 40)", "(0, 215)").assert_clean();
    load_sample().replace_text(TOWN_PATH, "(40, 40)", "(40, 216)").assert_only_at(Code::OutOfRange, "(40, 216)");
}

#[test]
fn a_missing_image_names_a_file_that_differs_only_in_case() {
    let pack = load_sample().rename_file("art/creatures/pip-back.png", "art/creatures/Pip-back.png");
    assert_mentions(pack.assert_only(Code::MissingFile), "art/creatures/Pip-back.png differs from it only in case");
}

#[test]
fn syntax_errors_have_their_line() {
    assert_eq!(load_sample().replace_text(PIP_PATH, "number: 1,", "number: 1").assert_only(Code::Syntax).line, 4);
    assert_eq!(load_sample().replace_text("music/theme.notes", "e4", "h4").assert_only(Code::Syntax).line, 5);
    assert_mentions(load_sample().with_file(PIP_PATH, "").assert_only(Code::Syntax), "empty");
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "ideas.\"", "ideas.").assert_only(Code::Syntax),
        "closing quote",
    );
}

#[test]
fn unknown_fields_and_variants_get_a_suggestion() {
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "ability", "abilty").assert_only_at(Code::UnknownField, "abilty"),
        "did you mean `ability`?",
    );
    assert_mentions(
        load_sample().with_commands("Hael").assert_only_at(Code::UnknownField, "Hael"),
        "did you mean `Heal`?",
    );
}

#[test]
fn a_missing_field_is_named() {
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "name: \"Pip\",", "").assert_only(Code::MissingField),
        "`name`",
    );
}

#[test]
fn a_duplicate_field_or_key_is_an_error() {
    load_sample().replace_text(PIP_PATH, "number: 1,", "number: 1, number: 2,").assert_only(Code::DuplicateKey);
    load_sample()
        .replace_text(TOWN_PATH, "markers: {", "markers: {\"door\": (at: (2, 2)), ")
        .assert_only(Code::DuplicateKey);
    load_sample()
        .replace_text("pack.ron", "{\"pipkin\"", "{\"pipkin\": \"sprout\", \"pipkin\"")
        .assert_only(Code::DuplicateKey);
}

#[test]
fn an_exceeded_limit_is_stated_in_the_message() {
    assert_mentions(
        load_sample().replace_text(TOWN_PATH, "(8, 6)", "(1025, 6)").assert_only(Code::Limit),
        "1024 x 1024",
    );
}

#[test]
fn unknown_ids_get_a_suggestion() {
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "\"glare\"", "\"glaer\"").assert_only_at(Code::UnknownId, "\"glaer\""),
        "did you mean `glare`?",
    );
    assert_mentions(
        load_sample().replace_text(TOWN_PATH, "\"entry\"", "\"Entry\"").assert_only_at(Code::UnknownId, "\"Entry\""),
        "did you mean `entry`?",
    );
    load_sample()
        .replace_text(TOWN_PATH, "landing: \"start\"", "landing: \"sart\"")
        .assert_only_at(Code::UnknownId, "\"sart\"");
    load_sample().with_commands("Add(\"chat\", 1)").assert_only_at(Code::UnknownId, "\"chat\"");
    load_sample()
        .replace_text("pack.ron", "\"pipkin\": \"pip\"", "\"pipkin\": \"pop\"")
        .assert_only_at(Code::UnknownId, "\"pop\"");
}

#[test]
fn a_shared_script_is_checked_against_each_map_that_calls_it() {
    let pack =
        load_sample().replace_text(ROUTE_PATH, "trainer: \"rival\"", "trainer: \"rival\", script: [Call(\"greet\")]");
    let diagnostics = pack.validate().diagnostics;
    let messages: Vec<_> = diagnostics.iter().map(|diagnostic| (&*diagnostic.file, &*diagnostic.message)).collect();
    assert_eq!(
        messages,
        [
            ("scripts/greet.ron", "this runs on the map `route`, which has no person `guide`"),
            ("scripts/greet.ron", "this runs on the map `route`, which has no marker `corner`"),
        ]
    );
}

#[test]
fn after_a_warp_a_script_is_on_the_other_map() {
    let create_pack = |marker: &str| {
        let script = format!("[Warp(\"hall\", \"entry\"), Walk(Player, \"{marker}\")]");
        load_sample().with_object(&format!("Prop(prop: \"post\", at: (1, 4), script: {script})"))
    };
    create_pack("entry").assert_clean();
    assert_mentions(create_pack("corner").assert_only_at(Code::UnknownId, "\"corner\""), "`hall`");
}

#[test]
fn ids_are_unique() {
    load_sample()
        .replace_text(TOWN_PATH, "id: \"gate\"", "id: \"guide\"")
        .assert_only_at(Code::DuplicateId, "\"guide\"");
    load_sample().with_file("sounds/chime.wav", read_fixture("media/tone.wav")).assert_only(Code::DuplicateId);
}

#[test]
fn names_may_not_differ_only_in_case() {
    assert_mentions(
        load_sample().with_file("moves/Tap.ron", load_sample().get_text("moves/tap.ron")).assert_only(Code::CaseClash),
        "moves/Tap.ron",
    );
}

#[test]
fn missing_art_is_named() {
    assert_mentions(
        load_sample().without_file("art/creatures/pip-back.png").assert_only(Code::MissingFile),
        "art/creatures/pip-back.png",
    );
}

#[test]
fn numbers_out_of_range_are_underlined() {
    load_sample().replace_text(PIP_PATH, "(3, ", "(101, ").assert_only_at(Code::OutOfRange, "101");
    load_sample().replace_text(PIP_PATH, "hp: 45", "hp: 450").assert_only(Code::OutOfRange);
    load_sample().replace_text(PIP_PATH, "hp: 45", "hp: 0").assert_only_at(Code::OutOfRange, "0");
    load_sample().with_commands("SetCounter(\"chats\", 4)").assert_only_at(Code::OutOfRange, "4");
    load_sample()
        .replace_text("scripts/greet.ron", "\"chats\", 2", "\"chats\", 9")
        .assert_only_at(Code::OutOfRange, "9");
    load_sample().replace_text(TOWN_PATH, ". 1 0x", ". 1 2x").assert_only_at(Code::OutOfRange, "\". 1 2x\"");
}

#[test]
fn inconsistent_values_are_a_mismatch() {
    load_sample().replace_text(TOWN_PATH, "\"#......#\"", "\"#.....#\"").assert_only_at(Code::Mismatch, "\"#.....#\"");
    load_sample().replace_text(TOWN_PATH, "[Heal,", "[Face(This, Up), Heal,").assert_only_at(Code::Mismatch, "This");
    load_sample()
        .replace_text("types/leaf.ron", "weak_", "strong_against: [\"leaf\"], weak_")
        .assert_only_at(Code::Mismatch, "\"leaf\"");
}

#[test]
fn sprite_sheets_must_divide_into_their_frames() {
    let sheets = [
        ("people/walker", 48, 90),
        ("particles/dot", 40, 16),
        ("terrains/wall", 32, 32),
        ("terrains/wall", 64, 48),
        ("terrains/reeds", 48, 16),
        ("tilesets/details", 8, 8),
    ];
    for (name, width, height) in sheets {
        let path = format!("art/{name}.png");
        assert_eq!(load_sample().with_file(&path, create_png(width, height)).assert_only(Code::ArtGrid).file, path);
    }
    load_sample().replace_text("props/post.ron", "(", "(frames: 3, ").assert_only(Code::ArtGrid);
}

#[test]
fn an_image_of_the_wrong_size_reports_the_expected_size() {
    let expected_sizes = [
        ("creatures/pip-back", "80 x 80"),
        ("creatures/pip-icon", "32 x 32"),
        ("items/orb", "16 x 16"),
        ("backdrops/field", "384 x 166"),
        ("ui/title", "384 x 216"),
        ("props/post-lit", "16 x 20"),
    ];
    for (name, size) in expected_sizes {
        assert_mentions(
            load_sample().with_file(&format!("art/{name}.png"), create_png(64, 64)).assert_only(Code::ArtSize),
            size,
        );
    }
}

#[test]
fn cycles_list_their_members() {
    let pack =
        load_sample().replace_text("species/sprout.ron", "egg_group", "evolutions: [(into: \"pip\")], egg_group");
    assert_mentions(pack.assert_only_at(Code::EvolutionCycle, "\"pip\""), "pip -> sprout -> pip");
    let pack = load_sample()
        .with_commands("Call(\"nod\")")
        .with_file("scripts/nod.ron", "[If(when: Money(5), then: [Call(\"greet\")])]");
    assert_mentions(pack.assert_only_at(Code::CallCycle, "\"greet\""), "greet -> nod -> greet");
}

#[test]
fn warps_and_arrivals_need_open_tiles() {
    load_sample().with_object("Warp(at: (0, 0), to: (\"town\", \"start\"))").assert_only_at(Code::SolidTile, "(0, 0)");
    assert_mentions(
        load_sample().with_object("Trigger(at: (3, 4), script: [Heal])").assert_only(Code::SolidTile),
        "under the prop `post`",
    );
    load_sample()
        .replace_text(TOWN_PATH, "\"door\": (at: (1, 2))", "\"door\": (at: (0, 2))")
        .assert_only_at(Code::SolidTile, "(0, 2)");
    load_sample().replace_text(TOWN_PATH, "(5, 1)", "(5, 0)").assert_only_at(Code::BlockedMarker, "(5, 0)");
}

#[test]
fn connections_must_be_aligned() {
    let pack = load_sample().replace_text(TOWN_PATH, "map: \"route\"", "map: \"route\", offset: 1");
    assert_mentions(
        pack.assert_only(Code::MisalignedConnection),
        "`town` needs (side: Right, map: \"route\", offset: 0)",
    );
    let detached = load_sample().replace_text(
        TOWN_PATH,
        "map: \"route\")",
        "map: \"route\"), (side: Up, map: \"hall\", offset: 8)",
    );
    assert_mentions(detached.assert_only(Code::MisalignedConnection), "does not touch");
    let overlapping =
        load_sample().replace_text(TOWN_PATH, "map: \"route\")", "map: \"route\"), (side: Right, map: \"hall\")");
    assert_mentions(overlapping.assert_only(Code::MisalignedConnection), "the same tiles");
    load_sample()
        .replace_text(TOWN_PATH, "map: \"route\")", "map: \"route\"), (side: Up, map: \"hall\")")
        .assert_only(Code::OneWayConnection);
    let blocked =
        load_sample().replace_text(ROUTE_PATH, "\"..vv", "\"#.vv").replace_text(ROUTE_PATH, "\".....#", "\"#....#");
    assert!(blocked.list_codes().contains(&Code::BlockedConnection));
}

#[test]
fn tileset_columns_must_match_the_image() {
    let create_pack = |columns: u16| {
        let tileset = format!(r#"(art: "tilesets/details", columns: {columns})"#);
        load_sample()
            .with_file("art/tilesets/details.png", create_png(48, 16))
            .with_file("tilesets/details.ron", tileset)
    };
    create_pack(3).assert_clean();
    assert_mentions(create_pack(2).assert_only(Code::Unused), "`columns` is 2, but the image has 3");
    create_pack(4).assert_only(Code::ArtGrid);
}

#[test]
fn passability_entries_are_checked() {
    let get_codes = |entries: &str| {
        load_sample().replace_text(TOWN_PATH, "markers:", &format!("passability: {{{entries}}}, markers:")).list_codes()
    };
    assert!(get_codes("(99, 0): ()").contains(&Code::OutOfRange));
    let get_border_codes = |entry: &str| get_codes(&format!("(7, 2): {entry}, (7, 3): {entry}"));
    assert!(get_border_codes("(no_entry: [Right], no_exit: [Right])").contains(&Code::BlockedConnection));
    assert!(!get_border_codes("(no_entry: [Right])").contains(&Code::BlockedConnection));
    assert!(get_codes("(1, 1): (no_entry: [Left, Right, Up]), (1, 2): (no_exit: [Up])").contains(&Code::SolidTile));
}

#[test]
fn a_soft_lock_names_what_is_missing() {
    let pack = load_sample().replace_text("items/key.ron", "pocket: Key", "pocket: Goods");
    assert_mentions(pack.assert_only_at(Code::SoftLock, "Goods"), "`key`");
    assert_eq!(pack.validate().proof.name(), "soft-lock");
}

#[test]
fn a_soft_lock_underlines_the_ledge_and_gives_the_route() {
    let pit = load_sample().replace_text(ROUTE_PATH, "(6, 6)", "(6, 7)").replace_text(
        ROUTE_PATH,
        "\"#....#\",",
        "\"#v#..#\", \"#.####\",",
    );
    assert_mentions(pit.assert_only_at(Code::SoftLock, "\"#v#..#\""), "the route from a new game:\n1. ");
}

#[test]
fn a_proof_that_runs_out_of_budget_is_a_warning() {
    let format_double_call = |index: usize| format!("[Call(\"s{0}\"), Call(\"s{0}\")]", index + 1);
    let pack = (0..40).fold(load_sample().with_commands("Call(\"s0\")"), |pack, index| {
        pack.with_file(&format!("scripts/s{index}.ron"), format_double_call(index))
    });
    assert_mentions(pack.with_file("scripts/s40.ron", "[Heal]").assert_only(Code::ProofInconclusive), "too many paths");
}

#[test]
fn a_pack_with_no_ending_skips_the_proof() {
    let report = load_sample().replace_text("maps/hall.ron", ", End]", "]").validate();
    let codes = Vec::from_iter(report.diagnostics.iter().map(|diagnostic| diagnostic.code));
    assert_eq!((report.proof.name(), codes), ("skipped", vec![Code::MissingEnding]));
}

#[test]
fn a_save_is_stale_until_an_alias_covers_a_rename() {
    let content = Content::compile(&load_sample().replace_text("pack.ron", "\"pipkin\": \"pip\"", "").to_pack());
    for name in ["format-1/save.json", "format-1/save.ron"] {
        let [diagnostic] = &check_save(&get_fixture_path(name), &content)[..] else {
            panic!("expected exactly one diagnostic")
        };
        let text = String::from_utf8(read_fixture(name)).unwrap();
        assert_eq!((diagnostic.code, &text[diagnostic.span.clone().unwrap()]), (Code::StaleSave, "\"pipkin\""));
    }
}

#[test]
fn a_renamed_or_retired_id_cannot_be_used_again() {
    let reused = load_sample().replace_text("pack.ron", "\"pipkin\": \"pip\"", "\"sprout\": \"pip\"");
    assert_mentions(reused.assert_only_at(Code::ReusedId, "\"pip\""), "old saves know the species `pip` as `sprout`");
    load_sample()
        .replace_text("pack.ron", "aliases:", "retired: {Flag: [\"ended\"]}, aliases:")
        .assert_only_at(Code::ReusedId, "\"ended\"");
    let misspelled = load_sample().replace_text("pack.ron", "aliases: {", "aliases: {Flag: {\"over\": \"endde\"}, ");
    assert_mentions(misspelled.assert_only_at(Code::UnknownId, "\"endde\""), "did you mean `ended`?");
}

#[test]
fn an_object_that_another_always_overrides_is_an_error() {
    let format_trigger = |when: &str| format!("Trigger(at: (4, 3), when: {when}, script: [Heal])");
    let warp = "Warp(at: (4,3), to: (\"town\", \"start\"))";
    assert_mentions(
        load_sample()
            .with_object(&format_trigger("Always"))
            .with_object(warp)
            .assert_only_at(Code::ShadowedObject, "(4,3)"),
        "the trigger at (4, 3)",
    );
    load_sample()
        .with_object(&format_trigger("Flag(\"ended\")"))
        .with_object(&format_trigger("Always"))
        .assert_only(Code::ShadowedObject);

    load_sample().with_object(&format_trigger("Flag(\"ended\")")).with_object(warp).assert_clean();
    load_sample().with_object(&format_trigger("Always")).with_object(&format_trigger("Flag(\"ended\")")).assert_clean();
}

#[test]
fn misplaced_files_get_a_suggestion() {
    let cases = [
        ("specie/bud.ron", "did you mean the folder `species`?"),
        ("Art/bud.png", "did you mean the folder `art`?"),
        ("bud.ron", "move it into species/"),
        ("species/bud.json", "end in .ron"),
        ("species/bud.ron.txt", "end in .ron"),
        ("music/song.aiff", "end in .notes or .ogg or .wav or .flac or .mp3"),
        ("species/pip - Copy.ron", "a copy"),
        ("species/pip (1).ron", "a copy"),
    ];
    for (path, help) in cases {
        assert_mentions(load_sample().with_file(path, "()").assert_only(Code::StrayFile), help);
    }
}

#[test]
fn music_voices_must_have_equal_lengths() {
    let diagnostic = load_sample()
        .replace_text("music/theme.notes", "c5 |", "c5 | c4")
        .assert_only_at(Code::UnevenVoices, "voice bass triangle");
    assert_mentions(diagnostic, "`bass` ends 1 quarter notes before");
}

#[test]
fn a_creature_needs_an_attack_wherever_it_is_met() {
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "(1, \"tap\")", "(3, \"tap\")").assert_only_at(Code::NoAttack, "(2, 4)"),
        "at level 2",
    );
    load_sample()
        .replace_text("trainers/rival.ron", "[\"tap\"]", "[\"glare\"]")
        .assert_only_at(Code::NoAttack, "[\"glare\"]");
    let gift = load_sample().with_commands("GiveCreature(species: \"sprout\", level: 20)");
    gift.replace_text("species/sprout.ron", "\"tap\"", "\"glare\"").assert_only_at(Code::NoAttack, "20");
}

#[test]
fn a_wild_form_is_not_below_its_evolution_level() {
    let create_pack = |levels: &str| {
        load_sample().replace_text(ROUTE_PATH, "4))]", &format!("4)), (species: \"sprout\", levels: {levels})]"))
    };
    assert_mentions(
        create_pack("(15, 18)").assert_only_at(Code::EarlyForm, "(15, 18)"),
        "evolves from `pip` at level 16",
    );
    create_pack("(16, 18)").assert_clean();
}

#[test]
fn a_species_must_be_obtainable() {
    let pack = load_sample().replace_text(PIP_PATH, "evolutions: [(into: \"sprout\", level: 16)],", "");
    assert_eq!(pack.assert_only(Code::UnobtainableSpecies).file, "species/sprout.ron");
    pack.with_commands("GiveCreature(species: \"sprout\", level: 20)").assert_clean();
    let stone = load_sample()
        .with_file("items/stone.ron", "(name: \"Stone\", pocket: Goods)")
        .with_file("art/items/stone.png", create_png(16, 16));
    assert_eq!(
        stone.replace_text(PIP_PATH, "level: 16", "item: \"stone\"").list_codes(),
        [Code::UnobtainableItem, Code::UnobtainableSpecies]
    );
}

#[test]
fn an_item_must_be_obtainable() {
    let pack = load_sample().replace_text(TOWN_PATH, ", \"orb\"", "");
    assert_eq!(pack.assert_only(Code::UnobtainableItem).file, "items/orb.ron");
    pack.with_commands("Give(\"orb\", 1)").assert_clean();
}

#[test]
fn a_map_must_be_reachable() {
    let pack = load_sample()
        .with_file("maps/attic.ron", "(name: \"Attic\", size: (2, 2), things: [Sign(at: (0, 0), text: \"Hi\")])");
    assert_eq!(pack.assert_only(Code::UnreachableMap).file, "maps/attic.ron");
}

#[test]
fn signs_and_npcs_need_a_reachable_adjacent_tile() {
    load_sample().with_object("Sign(at: (0, 0), text: \"Hi\")").assert_only_at(Code::OutOfReach, "(0, 0)");
    load_sample().with_object("Sign(at: (0, 3), text: \"Hi\")").assert_clean();
    let clerk = "Person(id: \"clerk\", at: (0, 4), sprite: \"people/walker\", script: [Heal]), Prop(prop: \"post\", at: (1, 4))";
    load_sample().with_object(clerk).assert_only(Code::OutOfReach);
    load_sample().with_object(clerk).replace_text("props/post.ron", "(", "(counter: true, ").assert_clean();
}

#[test]
fn unused_scripts_trainers_and_encounter_tables_are_reported() {
    load_sample().with_file("scripts/spare.ron", "[Heal]").assert_only(Code::Unused);
    load_sample()
        .with_file("trainers/spare.ron", load_sample().get_text("trainers/rival.ron"))
        .assert_only(Code::Unused);
    assert_mentions(
        load_sample().replace_text(ROUTE_PATH, "#.ww.#", "#....#").assert_only(Code::Unused),
        "no wild tile",
    );
    let night_table = "[(time: Night, creatures: [(species: \"pip\", levels: (5, 5))]), (rate";
    let pack = load_sample().replace_text(ROUTE_PATH, "[(rate", night_table);
    pack.assert_clean();
    pack.replace_text("pack.ron", "day_and_night: true,", "").assert_only(Code::Unused);
}

#[test]
fn flags_are_both_set_and_read() {
    load_sample().with_commands("If(when: Any([Not(Flag(\"late\"))]))").assert_only_at(Code::FlagNeverSet, "\"late\"");
    load_sample().with_commands("Clear(\"late\")").assert_only_at(Code::FlagNeverSet, "\"late\"");
    load_sample().with_commands("Set(\"late\")").assert_only_at(Code::FlagNeverRead, "\"late\"");
    let diagnostics = load_sample().replace_text("pack.ron", "met_guide", "met_giude").validate().diagnostics;
    assert_mentions(diagnostics[0].clone(), "did you mean `met_guide`?");
}

#[test]
fn placeholders_must_be_defined_for_their_text() {
    assert_mentions(
        load_sample().with_commands("Say(\"Hi, {plyer}.\")").assert_only(Code::UnknownPlaceholder),
        "did you mean `player`?",
    );
    assert_mentions(
        load_sample().with_commands("Say(\"Hi, {player.\")").assert_only(Code::UnknownPlaceholder),
        "no closing",
    );
    assert_mentions(
        load_sample().replace_text("pack.ron", "{used}", "{attack}").assert_only(Code::UnknownPlaceholder),
        "{name}, {used}",
    );
    load_sample().replace_text(PIP_PATH, "ideas", "{player}").assert_only(Code::UnknownPlaceholder);
    load_sample().with_commands("Say(\"{player} {lead} {money} {caught} {score} {chats} :-{\")").assert_clean();
}

#[test]
fn text_must_fit_unless_it_is_paginated() {
    load_sample()
        .replace_text(PIP_PATH, "\"Pip\"", "\"Pip the Magnificent\"")
        .assert_only_at(Code::TextOverflow, "\"Pip the Magnificent\"");
    assert_mentions(
        load_sample().replace_text(PIP_PATH, "ideas", &"ideas and ".repeat(30)).assert_only(Code::TextOverflow),
        "4 lines",
    );
    load_sample().with_commands(&format!("Say(\"{}\")", "and so on ".repeat(300))).assert_clean();
}

#[test]
fn blank_dialogue_is_reported() {
    assert_mentions(load_sample().with_commands("Say(\" \")").assert_only_at(Code::BlankText, "\" \""), "empty box");
}

#[test]
fn a_character_without_a_glyph_is_named() {
    assert_mentions(load_sample().with_commands("Say(\"犬\")").assert_only_at(Code::MissingGlyph, "\"犬\""), "U+72AC");
    load_sample().with_commands("Say(\"Żółć — “déjà vu”…\")").assert_clean();
}

#[test]
fn nothing_sells_for_more_than_it_costs() {
    load_sample()
        .replace_text("items/orb.ron", "sells_for: 50", "sells_for: 201")
        .assert_only_at(Code::ResaleProfit, "201");
    let nugget = load_sample().replace_text("items/orb.ron", "price: 200, ", "");
    nugget.assert_only(Code::ResaleProfit);
    nugget.replace_text(TOWN_PATH, ", \"orb\"", "").with_commands("Give(\"orb\", 1)").assert_clean();
}

#[test]
fn a_pack_can_allow_a_warning_but_not_an_error() {
    let create_pack_allowing =
        |codes: &str| load_sample().replace_text("pack.ron", "format: 1,", &format!("format: 1, allow: [{codes}],"));
    create_pack_allowing("\"flag-never-read\", \"stray-file\"")
        .with_commands("Set(\"late\")")
        .with_file("bud.ron", "()")
        .assert_clean();
    create_pack_allowing("\"stray-file\"").with_commands("Set(\"late\")").assert_only(Code::FlagNeverRead);
    assert_eq!(
        create_pack_allowing("\"unknown-id\"").with_commands("Sound(\"gong\")").list_codes(),
        [Code::Mismatch, Code::UnknownId]
    );
    assert_mentions(create_pack_allowing("\"stray_file\"").assert_only(Code::UnknownId), "did you mean `stray-file`?");
}

#[test]
fn names_that_windows_rejects_are_warnings() {
    for id in ["com1", "AUX", "lpt²", "nul.old-copy", "what?", "a:b", "con/extra", "end./extra"] {
        let sample =
            load_sample().with_file(&format!("sounds/{id}.notes"), read_fixture("format-1/pack/sounds/chime.notes"));
        assert!(!sample.assert_only(Code::NonPortableName).is_error(), "{id}");
    }
    load_sample().with_file("sounds/com10.notes", read_fixture("format-1/pack/sounds/chime.notes")).assert_clean();
    let id = load_sample().to_pack().manifest.value.id.clone();
    load_sample()
        .replace_text("pack.ron", &format!("id: {id:?}"), "id: \"aux\"")
        .assert_only_at(Code::NonPortableName, "\"aux\"");
}

#[test]
fn story_without_an_ending_is_a_warning() {
    assert_mentions(
        load_sample().replace_text("maps/hall.ron", "End", "Stop").assert_only(Code::MissingEnding),
        "no script has an `End`",
    );
}

#[test]
fn accepted_name_without_a_soft_lock_is_unused() {
    let accepting =
        load_sample().replace_text("pack.ron", "format: 1,", "format: 1, accepted_soft_locks: [\"town/gone\"],");
    accepting.assert_only_at(Code::Unused, "\"town/gone\"");
}
