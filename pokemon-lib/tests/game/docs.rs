//! The manual's code samples are parsed by the same code as real files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pokemon_lib::{
    Replay,
    authoring::bake::bake_source,
    content::{Code, Pack, check_references},
    save::{Format, SaveFile},
};

/// Returns the info string and the body of each fenced code block in `page`.
fn read_code_blocks(page: PathBuf) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(label, body)| (label.to_owned(), body.to_owned())).collect()
}

fn list_manual_pages() -> impl Iterator<Item = PathBuf> {
    let manual = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")).unwrap();
    manual.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

#[test]
fn every_page_with_rust_in_it_is_a_doctest() {
    for page in list_manual_pages()
        .filter(|page| read_code_blocks(page.clone()).iter().any(|(label, _)| label.starts_with("rust")))
    {
        let included = format!("include_str!(\"../../docs/{}\")", page.file_name().unwrap().display());
        assert!(include_str!("../../src/lib.rs").contains(&included), "lib.rs lacks {included}");
    }
}

/// The info string of a sample file has the file's path after the language.
#[test]
fn every_sample_file_is_well_formed() {
    let mut checked_count = 0;
    for (label, body) in list_manual_pages().flat_map(read_code_blocks) {
        assert_ne!(label, "ron", "this sample does not say what file it is:\n{body}");
        let Some((_, path)) = label.split_once(' ') else { continue };
        match path.rsplit('.').next().unwrap() {
            "svg" | "pixels" => assert!(!bake_source(path, &body).unwrap().is_empty()),
            "json" => assert!(SaveFile::parse(&body, Format::Json, path).is_ok(), "{path}"),
            "txt" => assert!(Replay::parse(&body).unwrap().inputs().count() > 0),
            _ => {
                let mut diagnostics = check_references(&Pack::from_files([(path, &body)]));
                diagnostics.retain(|diagnostic| {
                    diagnostic.is_error() && ![Code::UnknownId, Code::MissingFile].contains(&diagnostic.code)
                });
                assert_eq!(diagnostics, [], "{path}");
            }
        }
        checked_count += 1;
    }
    assert!(checked_count >= 14, "only {checked_count} samples were found");
}
