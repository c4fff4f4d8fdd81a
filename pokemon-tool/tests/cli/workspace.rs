//! A temporary directory in which to run the tool.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use pokemon_lib::content::io::files;
use serde_json::Value;
use tempfile::TempDir;

/// A temporary directory with the fixture pack in `game` and its saves in `saves`.
pub struct TestWorkspace(TempDir);

pub struct ToolOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TestWorkspace {
    pub fn new() -> Self {
        let workspace = Self(tempfile::tempdir().expect("a temporary directory"));
        workspace.add_pack("game");
        for name in ["save.json", "save.ron"] {
            workspace
                .write_file(&format!("saves/{name}"), fs::read(get_fixture_directory().join(name)).expect("a fixture"));
        }
        workspace
    }

    pub fn add_pack(&self, directory: &str) {
        for (path, bytes) in
            files::read_directory(&get_fixture_directory().join("pack"), |_| true).expect("the fixture")
        {
            self.write_file(&format!("{directory}/{path}"), bytes.expect("a readable file"));
        }
    }

    pub fn resolve_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read_text(&self, path: &str) -> String {
        fs::read_to_string(self.resolve_path(path)).expect("a text file")
    }

    pub fn write_file(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.resolve_path(path);
        fs::create_dir_all(path.parent().expect("a parent directory"))
            .and_then(|()| fs::write(&path, bytes))
            .expect("the file is writable");
    }

    pub fn replace_text(&self, path: &str, old: &str, new: &str) {
        assert!(self.read_text(path).contains(old), "{path} has no {old}");
        self.write_file(path, self.read_text(path).replacen(old, new, 1));
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pokemon-tool"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command.env_remove("GITHUB_STEP_SUMMARY");
        command
    }

    pub fn run(&self, arguments: &str) -> ToolOutput {
        let output = self.create_command(arguments).output().expect("the tool starts");
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("UTF-8 output"));
        ToolOutput { status: output.status.code().expect("an exit status"), stdout, stderr }
    }

    /// The subcommands that the help of `command` lists. An empty `command` means the tool itself.
    pub fn list_subcommands(&self, command: &str) -> Vec<String> {
        let help = self.run(&format!("{command} --help")).stdout;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
    }

    pub fn validate_to_json(&self, arguments: &str) -> Value {
        let run = self.run(&format!("validate --format json {arguments}"));
        serde_json::from_str::<Value>(&run.stdout).expect("JSON")["packs"].take()
    }
}

fn get_fixture_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../pokemon-lib/tests/fixtures/format-1")
}
