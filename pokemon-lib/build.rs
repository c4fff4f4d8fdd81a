//! Records the directories whose paths the compiler may embed in a program, for `export::remove_build_paths`.

use std::{
    env,
    path::{Component, Path, PathBuf},
    process::Command,
};

fn main() {
    println!("cargo::rerun-if-env-changed=CARGO_HOME");
    let remapped_prefixes = get_remapped_prefixes();
    let mut directories = find_source_directories();
    // A short path such as `/src` names no user, and also occurs in unrelated strings.
    directories.retain(|path| path.components().filter(|part| matches!(part, Component::Normal(_))).count() >= 2);
    // Recording a directory that the compiler already hides would put it back into the program.
    directories.retain(|path| !remapped_prefixes.iter().any(|prefix| path.starts_with(prefix)));
    // A directory precedes its ancestors, since it no longer matches once one of them is overwritten.
    directories.sort_by(|first, second| second.cmp(first));
    let directories: Vec<_> = directories.iter().map(|path| path.to_string_lossy()).collect();
    println!("cargo::rustc-env=BUILD_DIRECTORIES={}", directories.join("\t"));
}

fn find_source_directories() -> Vec<PathBuf> {
    let get_path = |variable: &str| env::var_os(variable).map(PathBuf::from);
    let home_directory = env::home_dir().unwrap_or_default();
    let cargo_home = get_path("CARGO_HOME").unwrap_or_else(|| home_directory.join(".cargo"));
    let mut directories = vec![cargo_home.join("registry"), cargo_home.join("git")];

    let manifest_directory = get_path("CARGO_MANIFEST_DIR").unwrap_or_default();
    directories.extend(manifest_directory.parent().map(Path::to_owned));
    // Generated sources are under `<target>/<profile>/build`.
    let output_directory = get_path("OUT_DIR").unwrap_or_default();
    let mut build_ancestors = output_directory.ancestors().skip_while(|path| !path.ends_with("build"));
    directories.extend(build_ancestors.nth(2).map(Path::to_owned));
    // With the `rust-src` component, the standard library's paths are under the sysroot. A system prefix such as
    // `/usr/local` must stay, because programs search it at run time.
    if let Some(sysroot) = get_sysroot() {
        directories.push(if sysroot.starts_with(&home_directory) {
            sysroot
        } else {
            sysroot.join("lib").join("rustlib")
        });
    }
    directories
}

fn get_sysroot() -> Option<PathBuf> {
    let output = Command::new(env::var_os("RUSTC")?).args(["--print", "sysroot"]).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn get_remapped_prefixes() -> Vec<PathBuf> {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let mappings = flags.split('\x1f').filter_map(|flag| flag.strip_prefix("--remap-path-prefix=")?.rsplit_once('='));
    mappings.map(|(prefix, _)| prefix.into()).collect()
}
