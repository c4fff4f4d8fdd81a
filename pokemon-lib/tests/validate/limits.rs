//! Input at a limit is accepted, and input over a limit is rejected with a message that states the limit.

use std::fs::File;

use pokemon_lib::{
    analysis::lints::validate,
    content::{
        Code, Pack, check_references,
        syntax::{check_nesting, from_json},
        tag,
    },
};

use crate::sample_pack::{SamplePack, assert_mentions, create_png, load_sample};

#[test]
fn text_nests_exactly_64_levels() {
    // The script's list, `If(` and `Money(` are three of the levels.
    let format_nested_condition =
        |levels: usize| format!("If(when: {}Money(1){})", "Not(".repeat(levels - 3), ")".repeat(levels - 3));
    load_sample().with_commands(&format_nested_condition(64)).assert_clean();
    assert_mentions(load_sample().with_commands(&format_nested_condition(65)).assert_only(Code::Limit), "64 levels");
    load_sample().with_commands(&format_nested_condition(100_000)).assert_only(Code::Limit);
    // The RON parser uses the most recursion levels for this command.
    let battle = "Battle(foe: Trainer(\"rival\"), lose: [";
    load_sample().with_commands(&format!("{}Wait(1){}", battle.repeat(31), "])".repeat(31))).assert_clean();
}

#[test]
fn brackets_in_strings_and_comments_do_not_nest() {
    let brackets = "(".repeat(70);
    let templates =
        ["\"@\"", "\"\\\"@\"", "r#\"\"@\"#", "// \"@\n", "/* /* */ @ */", "'\"' \"@\"", "'\\'' \"@\"", "r#type \"@\""];
    for text in templates.map(|text| text.replace('@', &brackets)) {
        assert_eq!(check_nesting(&text), Ok(()), "{text}");
        assert!(check_nesting(&format!("{text} {brackets}")).is_err(), "{text}");
    }
    assert_eq!(check_nesting(&"'(',".repeat(70)), Ok(()));
}

#[test]
fn json_has_the_same_limit_on_nesting() {
    let parse_nested = |levels: usize| from_json::<serde_json::Value>(&("[".repeat(levels) + &"]".repeat(levels)));
    assert!(parse_nested(64).is_ok());
    assert_mentions(parse_nested(65).unwrap_err(), "64 levels");
}

#[test]
fn diagnostics_in_a_very_large_file_give_a_value_path() {
    let diagnostic =
        load_sample().with_commands(&format!("{}Sound(\"gong\")", "\n".repeat(600_000))).assert_only(Code::UnknownId);
    assert_eq!(diagnostic.message, "there is no sound `gong` (at 3.0)");
}

#[test]
fn a_file_has_at_most_a_million_values() {
    let shop = format!("Shop([{}])", "\"orb\",".repeat(1_000_000));
    assert_mentions(load_sample().with_commands(&shop).assert_only(Code::Limit), "1000000 values");
    load_sample().with_commands(&format!("Say(\"{}\")", ",".repeat(1_000_001))).assert_clean();
}

#[test]
fn a_file_has_at_most_100000_commands_conditions_and_objects() {
    let create_pack = |commands: String| load_sample().with_file("scripts/greet.ron", format!("[{commands}]"));
    let list_errors =
        |files: SamplePack| Vec::from_iter(check_references(&files.to_pack()).iter().map(ToString::to_string));
    let expected_errors = ["scripts/greet.ron: the file is past the limit of 100000 commands, conditions and things"];
    assert_eq!(list_errors(create_pack("WakeHere, // Not This\n".repeat(100_000))), [""; 0]);
    assert_eq!(list_errors(create_pack("WakeHere,".repeat(100_001))), expected_errors);
    assert_eq!(list_errors(create_pack("If(when: Not(Not(Always))),".repeat(25_001))), expected_errors);
}

#[test]
fn a_maps_triggers_cover_at_most_16_million_tiles() {
    let check_triggers = |count: usize| {
        let triggers = "Trigger(at: (0, 0), size: (1000, 1000), script: []),".repeat(count);
        let map = format!("(name: \"Plain\", size: (1000, 1000), things: [{triggers}])");
        check_references(&load_sample().with_file("maps/plain.ron", map).to_pack())
    };
    assert_eq!(check_triggers(16), []);
    let [diagnostic] = &check_triggers(5000)[..] else { panic!("expected exactly one diagnostic") };
    assert_mentions(diagnostic.clone(), "limit of 16000000 tiles");
}

#[test]
fn a_message_quotes_only_the_ends_of_a_huge_value() {
    let diagnostic =
        load_sample().with_commands(&format!("Sound(\"{}\")", "é".repeat(100_000))).assert_only(Code::UnknownId);
    assert!(diagnostic.message.len() < 1100 && diagnostic.message.ends_with("é`"));
}

#[test]
fn a_map_is_at_most_1024_square_with_32_layers() {
    let edit_hall = |old: &str, new: &str| load_sample().replace_text("maps/hall.ron", old, new);
    assert_eq!(check_references(&edit_hall("(3, 4)", "(1024, 1024)").to_pack()), []);
    for size in ["(3, 1025)", "(2000000000, 2000000000)"] {
        let pack = edit_hall("(3, 4)", size);
        pack.assert_only(Code::Limit);
        assert!(pack.to_pack().clone().get_mut::<tag::Map>("hall").is_none(), "it is never laid out");
    }
    let layers = |layers: String| edit_hall("indoors: true,", &format!("layers: [{layers}],"));
    layers("Tiles(rows: []),".repeat(32)).assert_clean();
    assert_mentions(layers("Tiles(rows: []),".repeat(33)).assert_only(Code::Limit), "32");
    assert_mentions(layers(format!("Tiles(rows: [{}])", "\"\",".repeat(1025))).assert_only(Code::Limit), "1024");
    assert_mentions(layers(format!("Tiles(rows: [\"{}\"])", ". ".repeat(1025))).assert_only(Code::Limit), "1024");
}

#[test]
fn a_pack_has_at_most_as_many_tiles_as_32_of_the_largest_maps() {
    let largest = r#"(name: "Plain", size: (1024, 1024))"#;
    let create_pack = |count: usize| {
        (0..count).fold(load_sample(), |pack, index| pack.with_file(&format!("maps/z{index:02}.ron"), largest))
    };
    assert_eq!(check_references(&create_pack(31).to_pack()), []);
    let [diagnostic] = &check_references(&create_pack(32).to_pack())[..] else {
        panic!("expected exactly one diagnostic")
    };
    assert_mentions(diagnostic.clone(), "maps/z31.ron: with this map, the pack is past the limit of 33554432 tiles");
}

/// Returns a PNG whose header declares `width` and `height`, but whose data is one pixel.
fn create_png_with_declared_size(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = create_png(1, 1);
    bytes.splice(16..24, [width, height].into_iter().flat_map(u32::to_be_bytes));
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xedb8_8320 } else { crc >> 1 };
    let crc = !bytes[12..29].iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    bytes.splice(29..33, crc.to_be_bytes());
    bytes
}

#[test]
fn an_image_over_64_million_pixels_is_rejected_by_its_header() {
    for (width, height) in [(8001, 8000), (100_000, 100_000), (2_000_000_000, 1), (2_000_000_000, 2_000_000_000)] {
        assert_mentions(
            load_sample()
                .with_file("art/huge.png", create_png_with_declared_size(width, height))
                .assert_only(Code::Limit),
            "64 million pixels",
        );
    }
    load_sample().with_file("art/huge.png", create_png_with_declared_size(8000, 8000)).assert_only(Code::Unreadable);
}

#[test]
fn a_text_file_over_64_mib_is_rejected_without_being_read() {
    let directory = tempfile::tempdir().unwrap();
    load_sample().write_to(directory.path());
    File::create(directory.path().join("species/huge.ron")).unwrap().set_len((64 << 20) + 1).unwrap();
    let [diagnostic] = &validate(&Pack::open(directory.path()).unwrap()).diagnostics[..] else {
        panic!("expected exactly one diagnostic")
    };
    assert_mentions(diagnostic.clone(), "species/huge.ron: the file is past the limit of 64 MiB");
}

#[test]
fn a_pack_has_at_most_60000_of_a_kind() {
    let create_pack = |count: usize| {
        (2..count).fold(load_sample(), |pack, index| {
            pack.with_file(&format!("moves/m{index}.ron"), "(name: \"M\", power: 1)")
        })
    };
    assert_eq!(check_references(&create_pack(60_000).to_pack()), []);
    assert_mentions(check_references(&create_pack(60_001).to_pack())[0].clone(), "limit of 60000");
}

#[test]
fn long_and_exponential_call_chains_validate_quickly() {
    let validate_chain = |length: usize, call_count: usize| {
        let format_script = |index: usize| format!("[{}]", format!("Call(\"s{}\"),", index + 1).repeat(call_count));
        let pack = (0..length).fold(load_sample().with_commands("Call(\"s0\")"), |pack, index| {
            pack.with_file(&format!("scripts/s{index}.ron"), format_script(index))
        });
        pack.with_file(&format!("scripts/s{length}.ron"), "[Heal]").validate().diagnostics
    };
    for diagnostics in [validate_chain(10_000, 1), validate_chain(60, 2)] {
        assert!(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{diagnostics:?}");
    }
}

#[cfg(unix)]
#[test]
fn symlinks_must_stay_inside_the_pack() {
    let directory = tempfile::tempdir().unwrap();
    let pack = directory.path().join("pack");
    load_sample().write_to(&pack);
    std::fs::write(directory.path().join("outside.ron"), "(name: \"Outside\", power: 1)").unwrap();
    let links = [
        ("../../outside.ron", "moves/out.ron"),
        ("../..", "art/up"),
        ("tap.ron", "moves/inside.ron"),
        (".", "maps/loop"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, pack.join(link)).unwrap();
    }
    let diagnostics = validate(&Pack::open(&pack).unwrap()).diagnostics;
    let actual: Vec<_> = diagnostics.iter().map(|diagnostic| (&*diagnostic.file, diagnostic.code)).collect();
    assert_eq!(actual, [("art/up", Code::Limit), ("maps/loop", Code::Unreadable), ("moves/out.ron", Code::Limit)]);
}

#[test]
fn a_name_cannot_reach_outside_the_pack() {
    load_sample().replace_text("maps/town.ron", "\"theme\"", "\"../../theme\"").assert_only(Code::UnknownId);
    load_sample().replace_text("pack.ron", "\"fixture\"", "\"../fixture\"").assert_only(Code::Mismatch);
}
