//! An edit changes only its own part of a file.

use pokemon_lib::{
    authoring::{Draft, edit::patch::render_document},
    content::{
        Document, DocumentValue, Ref,
        model::{Command, Evolution, IfCommand, LearnsetEntry, Script, Species, Stat},
        syntax::{find_comments, to_ron},
    },
};
use proptest::prelude::*;

const SPECIES: &str = r#"// Above it all.
Species(
    name: "Newt", // Beside the name.
    /* Before the stats. */
    base: (hp: 0x10,  attack: 8, defense: 4, speed: 10),
    catch_rate: 120,
    ability: Some("damp"),
    learnset: [
        // The first.
        (1, "nudge"),
        (5, "splash"), // The second.
        (9, "soak")
    ],
)
// Below it all.
"#;

fn edit_source<T: DocumentValue>(source: &str, edit: impl FnOnce(&mut T)) -> String {
    let mut document = Document::<T>::parse("file.ron", Ok(source.as_bytes().into()));
    edit(document.value_mut().expect("the source parses"));
    let text = String::from_utf8(render_document(&document).to_vec()).unwrap();
    let reparsed = T::parse("file.ron", &text.as_bytes().into()).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(reparsed.to_ron(), document.value.to_ron());
    text
}

fn list_comments(text: &str) -> Vec<&str> {
    let mut comment_texts: Vec<_> = find_comments(text).into_iter().map(|span| &text[span]).collect();
    comment_texts.sort_unstable();
    comment_texts
}

#[test]
fn a_changed_number_is_the_only_change() {
    let text = edit_source(SPECIES, |species: &mut Species| species.base[Stat::Attack] = 99);
    assert_eq!(text, SPECIES.replace("attack: 8", "attack: 99"));
}

#[test]
fn a_spelled_out_default_and_an_explicit_some_change_in_place() {
    let text = edit_source(SPECIES, |species: &mut Species| {
        (species.catch_rate, species.ability) = (3, Some(Ref::new("dry")));
    });
    assert_eq!(text, SPECIES.replace("120", "3").replace("damp", "dry"));
}

#[test]
fn a_new_field_gets_a_line_after_its_neighbour() {
    let text = edit_source(SPECIES, |species: &mut Species| species.number = 7);
    assert_eq!(text, SPECIES.replace("name.\n", "name.\n    number: 7,\n"));
}

#[test]
fn an_entry_is_added_to_a_list_without_a_trailing_comma() {
    let text = edit_source(SPECIES, |species: &mut Species| species.learnset.push(LearnsetEntry(12, Ref::new("surf"))));
    assert_eq!(text, SPECIES.replace("(9, \"soak\")", "(9, \"soak\"),\n        (12, \"surf\")"));
}

#[test]
fn comments_of_removed_entries_are_kept() {
    let text = edit_source(SPECIES, |species: &mut Species| species.learnset.clear());
    assert_eq!(list_comments(&text), list_comments(SPECIES));
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let source = format!("\u{feff}{}", SPECIES.replace('\n', "\r\n"));
    assert_eq!(
        edit_source(&source, |species: &mut Species| species.name = "Eft".into()),
        source.replace("Newt", "Eft")
    );
}

#[test]
fn strings_with_quotes_and_backslashes_are_escaped() {
    for name in ["it's", "a\\'b", "\"// no comment\"", "end\\", "two\nlines\r\n", "é ☃"] {
        assert_eq!(
            list_comments(&edit_source(SPECIES, |species: &mut Species| species.name = name.into())),
            list_comments(SPECIES)
        );
    }
}

#[test]
fn no_built_in_file_changes_without_an_edit() {
    let files = pokemon_content::pack("classic").unwrap();
    let draft = Draft::from_files(&files);
    for (path, bytes) in files {
        assert_eq!(draft.get_file(path).as_deref(), Some(bytes), "{path}");
    }
}

/// Inserts numbered comments after the commas and opening brackets of `text`. `comment_kinds` repeats over them: 0 is a
/// line comment, 1 a block comment, and any other value none.
fn insert_comments(text: &str, comment_kinds: &[u8]) -> String {
    let mut comment_kinds = comment_kinds.iter().cycle().enumerate();
    let annotate = |character: char| match ",([".contains(character).then(|| comment_kinds.next()).flatten() {
        Some((number, 0)) => format!("{character} // line, ({number}]\n"),
        Some((number, 1)) => format!("{character} /* block, {number} */ "),
        _ => character.to_string(),
    };
    text.chars().map(annotate).collect()
}

fn generate_species() -> impl Strategy<Value = Species> {
    let learnset_entries =
        prop::collection::vec((1..4u8, "[ab]").prop_map(|(level, name)| LearnsetEntry(level, Ref::new(name))), 0..6);
    let evolution =
        ("[ab]", 0..3u8).prop_map(|(into, level)| Evolution { into: Ref::new(into), level, ..Evolution::default() });
    (0..3u16, prop::option::of("[ab]"), learnset_entries, prop::collection::vec(evolution, 0..3)).prop_map(
        |(number, ability, learnset, evolutions)| Species {
            number,
            ability: ability.map(Ref::new),
            learnset,
            evolutions,
            ..Species::default()
        },
    )
}

fn generate_script() -> impl Strategy<Value = Script> {
    let simple_command =
        prop_oneof![Just(Command::Heal), "[ab]".prop_map(Command::Say), (0..3u32).prop_map(Command::GiveMoney)];
    let list = |command| prop::collection::vec(command, 0..4).prop_map(Script::from_iter);
    let command = simple_command.prop_recursive(3, 12, 3, move |inner| {
        (list(inner.clone()), list(inner))
            .prop_map(|(then, otherwise)| Command::If(IfCommand { then, otherwise, ..IfCommand::default() }))
    });
    prop::collection::vec(command, 0..5).prop_map(Script::from_iter)
}

fn assert_comments_preserved<T: DocumentValue + serde::Serialize>(before: &T, after: T, comment_kinds: &[u8]) {
    let source = insert_comments(&to_ron(before), comment_kinds);
    assert_eq!(
        list_comments(&edit_source(&source, |value: &mut T| *value = after)),
        list_comments(&source),
        "in\n{source}"
    );
    assert_eq!(edit_source(&source, |_: &mut T| {}), source);
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edit_of_a_species_reads_back_with_every_comment(
        before in generate_species(), after in generate_species(), comment_kinds in prop::collection::vec(0..5u8, 1..20),
    ) {
        assert_comments_preserved(&before, after, &comment_kinds);
    }

    #[test]
    fn any_edit_of_a_script_reads_back_with_every_comment(
        before in generate_script(), after in generate_script(), comment_kinds in prop::collection::vec(0..5u8, 1..20),
    ) {
        assert_comments_preserved(&before, after, &comment_kinds);
    }

    #[test]
    fn a_changed_value_moves_no_comment(before in generate_species(), comment_kinds in prop::collection::vec(0..5u8, 1..20)) {
        let source = insert_comments(&to_ron(&before), &comment_kinds);
        let text = edit_source(&source, |species: &mut Species| species.base[Stat::Speed] = 77);
        prop_assert_eq!(text, source.replace("speed: 50", "speed: 77"));
    }
}

#[test]
fn a_file_with_raw_identifiers_keeps_its_layout() {
    let source =
        SPECIES.replace("name:", "r#name:").replace("attack:", "r#attack:").replace("\"nudge\"", "r#\"nudge\"#");
    let text = edit_source(&source, |species: &mut Species| species.base[Stat::Attack] = 99);
    assert_eq!(text, source.replace("attack: 8", "attack: 99"));
}

#[test]
fn map_keys_are_matched_however_they_are_spelled() {
    let source =
        "( name: \"Map\",  size: (4, 4), markers: { r\"door\": (at: (1, 1)),  \"cafe\u{301}\": (at: (2, 2)) } )";
    let text = edit_source(source, |map: &mut pokemon_lib::content::model::Map| {
        map.markers.get_mut("door").unwrap().at.x = 0;
        map.markers.get_mut("caf\u{e9}").unwrap().at.x = 3;
    });
    assert_eq!(text, source.replace("(1, 1)", "(0, 1)").replace("(2, 2)", "(3, 2)"));
}
