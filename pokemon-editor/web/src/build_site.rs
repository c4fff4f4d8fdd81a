//! `cargo web`: builds the WebAssembly module, and writes it with the page and a pack into one directory.

mod site_directory;

use std::{
    collections::BTreeMap,
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use clap::Parser;
use pokemon_lib::{
    authoring::{PackLocation, Project},
    export::{ENGINE_LICENSES, Export, remove_build_paths},
};
use pokemon_web::bundle;
use serde_json::Value;
use site_directory::{BUNDLE, MODULE};

const TARGET: &str = "wasm32-unknown-unknown";
/// A pack's own icon, if it has one.
const ICON: &str = "art/ui/icon.png";

macro_rules! site {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("../site/", $name)).as_slice())),*] };
}

/// Builds the game as a static site
#[derive(Parser)]
#[command(bin_name = "cargo web")]
struct Cli {
    /// A pack directory, or `adventure` or `classic`
    #[arg(default_value = pokemon_content::DEFAULT)]
    pack: PathBuf,
    /// The output directory
    #[arg(long, default_value = "site", value_name = "DIR")]
    out: PathBuf,
    /// Replaces files that were edited since the previous build without keeping a backup
    #[arg(long)]
    force: bool,
}

fn main() -> anyhow::Result<()> {
    let Cli { pack, out, force } = Cli::parse();
    site_directory::require_empty_or_site(&out)?;
    let export = Export::prepare(&Project::from_location(PackLocation::from_name(&pack, pokemon_content::pack))?)?;
    let mut module = build_module()?;
    remove_build_paths(&mut module);
    let pack_files = export.pack_files.iter().map(|(path, bytes)| (&**path, &**bytes));
    let bundle = bundle::encode(pack_files.clone());
    let page =
        site!["index.html", "style.css", "game.js", "input.js", "sound.js", "storage.js", "files.js", "icon.png"];

    let mut site_files = BTreeMap::from(page);
    site_files.extend([
        (BUNDLE, &bundle[..]),
        (MODULE, &module),
        (ENGINE_LICENSES, pokemon_content::NOTICES.as_bytes()),
    ]);
    site_files.extend(pack_files.filter(|(path, _)| *path == ICON).map(|(_, bytes)| ("icon.png", bytes)));
    site_files.extend(export.license_files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())));
    for note in site_directory::write_site(&out, &site_files, force)? {
        eprintln!("note: {note}");
    }
    println!("{}", export.describe_license_files());
    println!("Built {0}. To try it: python3 -m http.server --bind 127.0.0.1 --directory {0}", out.display());
    Ok(())
}

fn build_module() -> anyhow::Result<Vec<u8>> {
    let build = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["rustc", "--lib", "--crate-type=cdylib", "--profile=web", "--target", TARGET])
        .args(["--message-format=json-render-diagnostics", "--manifest-path", env!("CARGO_MANIFEST_PATH")])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run Cargo")?;
    ensure!(build.status.success(), "the module did not build; it needs `rustup target add {TARGET}`");
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter::<Value>().map_while(Result::ok);
    let mut paths = messages.filter_map(|message| message["filenames"][0].as_str().map(str::to_owned));
    Ok(fs::read(paths.find(|path| path.ends_with(".wasm")).context("Cargo built no module")?)?)
}
