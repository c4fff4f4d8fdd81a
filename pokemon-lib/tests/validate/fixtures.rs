//! A pack and a save of each format version, which must always load.

use pokemon_lib::{
    Game,
    analysis::lints::{check_save, validate},
    content::{Content, Kind, Pack},
    save::{SaveFile, VERSION},
};

use crate::sample_pack::get_fixture_path;

const RELEASED_PACK_FORMATS: [u32; 1] = [1];

#[test]
fn the_pack_of_every_format_validates_and_is_proved() {
    for format in RELEASED_PACK_FORMATS {
        let report = validate(&Pack::open(&get_fixture_path(&format!("format-{format}/pack"))).unwrap());
        assert_eq!((report.diagnostics, report.proof.name()), (vec![], "proved"));
        assert_eq!((report.counts[&Kind::Species], report.counts[&Kind::Map]), (2, 3));
    }
}

/// A format's fixtures are frozen when it is released.
const RELEASED_SAVE_FORMATS: [u32; 1] = [1];

#[test]
fn the_saves_of_every_released_format_load_without_loss() {
    let content = Content::compile(&Pack::open(&get_fixture_path("format-1/pack")).unwrap());
    for version in RELEASED_SAVE_FORMATS {
        let paths = ["json", "ron"].map(|extension| get_fixture_path(&format!("format-{version}/save.{extension}")));
        assert_eq!(paths.each_ref().map(|path| check_save(path, &content)), [[], []]);
        let [json, ron] = paths.map(|path| SaveFile::read(&path).unwrap());
        assert_eq!((&json, json.version), (&ron, VERSION));

        let mut game = Game::new(content.clone(), 0);
        assert_eq!(game.load(json.progress), []);
        let progress = game.save_file().unwrap().progress;
        assert_eq!((progress.money, &**progress.storage[0][0].species.name()), (380, "pip"));
    }
}

#[test]
fn the_classic_pack_is_clean_without_allowing_anything() {
    let pack = Pack::from_files(pokemon_content::pack("classic").unwrap());
    assert_eq!((validate(&pack).diagnostics, &pack.manifest.value.allow), (vec![], &vec![]));
}
