//! An in-memory, editable copy of the format 1 fixture pack, with assertions on its diagnostics.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use pokemon_lib::{
    analysis::lints::{Report, validate},
    content::{Code, Diagnostic, Pack, io::files},
    engine::{Bitmap, graphics::image::encode_png},
};

pub fn get_fixture_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

pub fn read_fixture(path: &str) -> Vec<u8> {
    fs::read(get_fixture_path(path)).expect("the fixture file is readable")
}

pub fn create_png(width: u32, height: u32) -> Vec<u8> {
    encode_png(&Bitmap::new(width, height)).expect("a blank bitmap encodes as a PNG")
}

/// The contents of a pack's files, by path.
#[derive(Clone)]
pub struct SamplePack(pub BTreeMap<String, Vec<u8>>);

pub fn load_sample() -> SamplePack {
    let entries =
        files::read_directory(&get_fixture_path("format-1/pack"), |_| true).expect("the fixture pack is readable");
    SamplePack(entries.into_iter().map(|(path, bytes)| (path, bytes.expect("each fixture file is readable"))).collect())
}

impl SamplePack {
    /// Replaces the first occurrence of `old` in the file at `path` with `new`.
    #[track_caller]
    pub fn replace_text(self, path: &str, old: &str, new: &str) -> Self {
        let text = self.get_text(path);
        assert!(text.contains(old), "{path} has no {old}");
        self.with_file(path, text.replacen(old, new, 1))
    }

    pub fn with_file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.into(), bytes.into());
        self
    }

    pub fn without_file(mut self, path: &str) -> Self {
        self.0.remove(path).expect("`path` is a file of the fixture pack");
        self
    }

    pub fn rename_file(self, old: &str, new: &str) -> Self {
        let bytes = self.0[old].clone();
        self.without_file(old).with_file(new, bytes)
    }

    /// Adds `object` to the town map.
    pub fn with_object(self, object: &str) -> Self {
        self.replace_text("maps/town.ron", "things: [", &format!("things: [{object},"))
    }

    /// Puts `commands` in `scripts/greet.ron`, in place of its `Sound` command.
    pub fn with_commands(self, commands: &str) -> Self {
        self.replace_text("scripts/greet.ron", "Sound(\"chime\")", commands)
    }

    pub fn get_text(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.0[path]).into_owned()
    }

    pub fn to_pack(&self) -> Pack {
        Pack::from_files(&self.0)
    }

    pub fn write_to(&self, directory: &Path) {
        for (path, bytes) in &self.0 {
            let path = directory.join(path);
            fs::create_dir_all(path.parent().expect("`path` has a parent")).expect("the directory can be created");
            fs::write(&path, bytes).expect("the file can be written");
        }
    }

    pub fn validate(&self) -> Report {
        validate(&self.to_pack())
    }

    pub fn list_codes(&self) -> Vec<Code> {
        self.validate().diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
    }

    /// Asserts that the pack has exactly one diagnostic, with `code`, and returns it.
    #[track_caller]
    pub fn assert_only(&self, code: Code) -> Diagnostic {
        match &self.validate().diagnostics[..] {
            [diagnostic] if diagnostic.code == code => diagnostic.clone(),
            diagnostics => panic!("expected one {code}, found {diagnostics:#?}"),
        }
    }

    /// Like [`assert_only`](Self::assert_only), and also asserts that the diagnostic's span covers `expected_text`.
    #[track_caller]
    pub fn assert_only_at(&self, code: Code, expected_text: &str) -> Diagnostic {
        let diagnostic = self.assert_only(code);
        let text = self.get_text(&diagnostic.file);
        let span = diagnostic.span.clone().expect("the diagnostic has a span");
        assert_eq!(&text[span.clone()], expected_text, "{diagnostic}");
        assert_eq!(diagnostic, diagnostic.clone().with_span(&text, span), "`line` and `column` must match `span`");
        diagnostic
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.validate().diagnostics, []);
    }
}

#[track_caller]
pub fn assert_mentions(diagnostic: Diagnostic, expected_text: &str) {
    assert!(diagnostic.to_string().contains(expected_text), "`{diagnostic}` does not contain `{expected_text}`");
}
