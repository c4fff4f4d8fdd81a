//! Editing packs: keeping comments, saving safely, renaming, and changing maps.

#![cfg(test)]

mod export;
mod incremental;
mod maps;
mod migration;
mod patch;
mod project;
mod references;
mod tilesets;

use std::{collections::BTreeMap, path::Path};

use pokemon_lib::{
    authoring::{Draft, Project, storage::template},
    content::io::files,
};
use tempfile::TempDir;

fn load_classic_draft() -> Draft {
    Draft::from_files(&pokemon_content::pack("classic").unwrap())
}

/// Copies the classic pack to a temporary directory and opens it.
fn create_project_on_disk() -> (TempDir, Project) {
    let directory = TempDir::new().unwrap();
    template::create_pack(directory.path(), &pokemon_content::pack("classic").unwrap()).unwrap();
    let project = Project::open(directory.path()).unwrap();
    (directory, project)
}

fn edit_project(project: &mut Project, change: impl FnOnce(&mut Draft)) {
    let mut draft = project.draft().clone();
    change(&mut draft);
    project.set_draft(draft);
}

fn read_directory_contents(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    files::read_directory(directory, |_| true)
        .unwrap()
        .into_iter()
        .map(|(path, bytes)| (path, bytes.unwrap()))
        .collect()
}

fn get_file_text(draft: &Draft, path: &str) -> String {
    String::from_utf8(draft.get_file(path).unwrap().to_vec()).unwrap()
}
