//! One error neither hides other diagnostics nor causes spurious ones.

use pokemon_lib::content::Code;

use crate::sample_pack::load_sample;

#[test]
fn any_one_broken_file_gives_one_diagnostic() {
    for path in load_sample().0.keys() {
        let corruptions =
            [format!("?{}", load_sample().get_text(path)).into_bytes(), Vec::new(), vec![0xff, 0xfe, b'(', 0]];
        for bytes in corruptions {
            let diagnostics = load_sample().with_file(path, bytes).validate().diagnostics;
            assert!(matches!(&diagnostics[..], [diagnostic] if diagnostic.file == *path), "{path}: {diagnostics:#?}");
        }
    }
}

#[test]
fn a_broken_file_hides_no_diagnostic_in_other_files() {
    let pack =
        load_sample().replace_text("species/sprout.ron", "(", "").with_commands("Set(\"late\"), Sound(\"gong\")");
    let pack = pack.replace_text("items/key.ron", "pocket: Key", "pocket: Goods");
    let mut codes = pack.list_codes();
    codes.sort();
    assert_eq!(codes, [Code::Syntax, Code::UnknownId, Code::SoftLock, Code::FlagNeverRead]);
}

#[test]
fn several_errors_in_one_file_are_found_in_one_run() {
    let pack = (load_sample().replace_text("maps/town.ron", "pin:", "pinn:").replace_text(
        "maps/town.ron",
        "sprite: \"people",
        "sprit: \"people",
    ))
    .replace_text("maps/town.ron", "WakeHere", "WakeHeer")
    .replace_text("maps/town.ron", "\"tonic\"", "\"tonik\"");
    let actual: Vec<_> =
        pack.validate().diagnostics.iter().map(|diagnostic| (diagnostic.code, diagnostic.line)).collect();
    assert_eq!(
        actual,
        [(Code::UnknownField, 5), (Code::UnknownField, 26), (Code::UnknownField, 30), (Code::UnknownId, 30)]
    );
}

#[test]
fn missing_commas_hide_no_other_error_in_their_file() {
    let edits = [("number: 1,", "numbr: 1,"), ("],", "]"), ("\"hardy\",", "\"hardy\" // tough"), ("glare", "glaer")];
    let list_diagnostics = |edits: &[(&str, &str)]| -> Vec<_> {
        let pack = edits.iter().fold(load_sample(), |pack, (old, new)| pack.replace_text("species/pip.ron", old, new));
        pack.validate().diagnostics.iter().map(|diagnostic| (diagnostic.code, diagnostic.line)).collect()
    };
    let expected = [(Code::UnknownField, 3), (Code::Syntax, 6), (Code::Syntax, 8), (Code::UnknownId, 8)];
    assert_eq!(list_diagnostics(&edits), expected);
    assert_eq!(list_diagnostics(&edits[1..]), expected[1..]);
}

#[test]
fn a_newer_format_is_reported_along_with_its_unknown_fields() {
    let pack = load_sample().replace_text("pack.ron", "format: 1,", "format: 3, seasons: true,");
    assert_eq!(pack.list_codes(), [Code::OutOfRange, Code::UnknownField]);
}

#[test]
fn a_misspelled_reference_does_not_make_its_target_unused() {
    load_sample().replace_text("maps/town.ron", "\"orb\"", "\"orbb\"").assert_only(Code::UnknownId);
    load_sample().replace_text("maps/town.ron", "\"greet\"", "\"gret\"").assert_only(Code::UnknownId);
    load_sample().replace_text("maps/town.ron", "\"hall\"", "\"hal\"").assert_only(Code::UnknownId);
    load_sample().replace_text("maps/town.ron", "\"route\"", "\"rout\"").assert_only(Code::UnknownId);
    load_sample().replace_text("species/pip.ron", "\"sprout\"", "\"sprut\"").assert_only(Code::UnknownId);
}

#[test]
fn excess_diagnostics_in_one_file_are_truncated_and_counted() {
    let diagnostics = load_sample().with_commands(&["Sound(\"gong\")"; 1500].join(",\n")).validate().diagnostics;
    assert_eq!((diagnostics.len(), &*diagnostics[0].message), (1001, "500 more problems in this file are not shown"));
}
