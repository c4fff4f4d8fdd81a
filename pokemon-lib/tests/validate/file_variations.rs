//! Variations that text editors, operating systems and image editors introduce do not change how files load.

use pokemon_lib::{
    analysis::lints::validate,
    content::{Code, Pack, syntax::from_json, tag},
    save::SaveFile,
};

use crate::sample_pack::{SamplePack, assert_mentions, get_fixture_path, load_sample, read_fixture};

type TextTransform = fn(&str) -> String;

const TEXT_TRANSFORMS: [TextTransform; 6] = [
    |text| format!("\u{feff}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| text.replace("    ", "\t"),
    |text| text.trim_end().to_owned(),
    |text| text.replace('\n', "  \n") + "\n\n",
];

/// Writes `files` to a directory whose name has spaces and non-ASCII characters, opens it, and compares it with the
/// fixture pack.
#[track_caller]
fn assert_loads_like_fixture(files: &SamplePack) {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let directory = directory.path().join("Mes jeux é 犬 (1)");
    files.write_to(&directory);
    let (pack, expected) = (Pack::open(&directory).expect("the written pack opens"), load_sample().to_pack());
    assert_eq!(validate(&pack).diagnostics, []);
    assert_eq!(pack.manifest.value, expected.manifest.value);
    assert_eq!(pack.get::<tag::Map>("town"), expected.get::<tag::Map>("town"));
    assert_eq!(pack.get::<tag::Species>("pip"), expected.get::<tag::Species>("pip"));
    assert_eq!(validate(&pack).counts, validate(&expected).counts);
}

#[test]
fn boms_line_endings_and_tabs_do_not_change_a_pack() {
    for transform in TEXT_TRANSFORMS {
        let text_paths = load_sample().0.into_keys().filter(|path| !path.ends_with(".png"));
        assert_loads_like_fixture(
            &text_paths
                .fold(load_sample(), |files, path| files.with_file(&path, transform(&load_sample().get_text(&path)))),
        );
    }
}

#[test]
fn boms_line_endings_and_tabs_do_not_change_a_save() {
    let (directory, expected) =
        (tempfile::tempdir().unwrap(), SaveFile::read(&get_fixture_path("format-1/save.json")).unwrap());
    for (transform, name) in
        TEXT_TRANSFORMS.into_iter().flat_map(|transform| ["save.json", "save.ron"].map(|name| (transform, name)))
    {
        let path = directory.path().join(name.to_uppercase());
        std::fs::write(&path, transform(str::from_utf8(&read_fixture(&format!("format-1/{name}"))).unwrap())).unwrap();
        assert_eq!(SaveFile::read(&path).unwrap(), expected);
    }
}

#[test]
fn a_bom_and_crlf_do_not_shift_a_diagnostics_line_and_column() {
    let broken = load_sample().replace_text("species/pip.ron", "\"leaf\"", "/* é犬 */ \"leef\"");
    let crlf_text = format!("\u{feff}{}", broken.get_text("species/pip.ron").replace('\n', "\r\n"));
    let diagnostic = broken.with_file("species/pip.ron", crlf_text).assert_only(Code::UnknownId);
    assert_eq!((diagnostic.line, diagnostic.column), (5, 22));
}

#[test]
fn extensions_may_be_upper_case() {
    let uppercase_extension =
        |path: &str| path.rsplit_once('.').map(|(stem, extension)| format!("{stem}.{}", extension.to_uppercase()));
    assert_loads_like_fixture(
        &load_sample()
            .0
            .into_keys()
            .fold(load_sample(), |files, path| files.rename_file(&path, &uppercase_extension(&path).unwrap())),
    );
}

#[test]
fn backups_and_unrelated_files_are_ignored() {
    let ignored_paths = [
        ".DS_Store",
        "species/.DS_Store",
        "species/._pip.ron",
        "species/pip.ron~",
        "species/pip.ron.bak",
        "species/#pip.ron#",
        "species/.pip.ron.swp",
        "pack.ron.orig",
        "art/Thumbs.db",
        "art/creatures/pip.aseprite",
        "art/CREDITS.txt",
        "__MACOSX/species/._pip.ron",
        ".git/species/old.ron",
        "README.md",
        "docs/screenshot.png",
        "demo/pack.ron",
        "demo/species/other.ron",
    ];
    let files = ignored_paths.into_iter().fold(load_sample(), |files, path| files.with_file(path, [0, 159, 146]));
    assert_loads_like_fixture(&files);
    files.assert_clean();
}

#[test]
fn accented_file_names_link_in_either_unicode_normalization() {
    for path in ["moves/é犬.ron", "moves/e\u{301}犬.ron"] {
        load_sample()
            .rename_file("moves/glare.ron", path)
            .replace_text("species/pip.ron", "glare", "é犬")
            .assert_clean();
    }
}

#[test]
fn every_kind_of_png_gives_the_same_pixels() {
    let decode_pixels = |name: &str| {
        let files = load_sample().with_file("art/items/orb.png", read_fixture(&format!("media/{name}.png")));
        files.assert_clean();
        files.to_pack().get::<tag::Image>("items/orb").unwrap().decode().unwrap()
    };
    for name in ["indexed", "grey", "16-bit", "interlaced"] {
        assert_eq!(decode_pixels(name), decode_pixels("rgba"), "{name}");
    }
}

#[test]
fn broken_json_names_its_cause_and_column() {
    let get_parse_error = |text: &str| from_json::<SaveFile>(text).unwrap_err();
    assert_mentions(get_parse_error(" "), "empty");
    assert_mentions(get_parse_error("{\"version\": 1, \"pa"), "cut short");
    assert_mentions(get_parse_error("{\"pack\": \"犬犬\", // note\n}"), ":1:16: not JSON at `// note`");
    assert_mentions(
        get_parse_error("{\"version\": 1.0}"),
        "expected a whole number from 0 to 4294967295, but found `1.0`",
    );
    assert_mentions(get_parse_error("{\"progress\": null}"), "expected an object, but found null");
    assert_eq!(get_parse_error("{\"shiny\": 1}").code, Code::UnknownField);
}

#[test]
fn encoding_errors_name_their_cause() {
    let (path, text) = ("species/pip.ron", load_sample().get_text("species/pip.ron"));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_mentions(load_sample().with_file(path, utf16).assert_only(Code::Unreadable), "save the file as UTF-8");
    let latin1: Vec<u8> = text.replace("seed", "séed").chars().map(|character| character as u8).collect();
    assert_mentions(load_sample().with_file(path, latin1).assert_only(Code::Unreadable), "line 4 has the byte 0xe9");
    assert_mentions(load_sample().replace_text(path, "\"Pip\"", "“Pip”").assert_only(Code::Syntax), "straight quotes");
    assert_mentions(
        load_sample().replace_text(path, "    number", "<<<<<<< HEAD\n    number").assert_only(Code::Syntax),
        "merge conflict",
    );
    assert_mentions(
        load_sample().replace_text(path, "number: ", "number:\u{a0}").assert_only(Code::Syntax),
        "no-break space",
    );
    load_sample().replace_text(path, "seed", "se\u{301}ed").assert_clean();
}
