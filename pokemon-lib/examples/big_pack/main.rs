//! Writes a large pack that is valid and can be finished, for benchmarks.
//!
//! `cargo run --release -p pokemon-lib --all-features --example big_pack -- DIR SCALE [SEED]`
//!
//! Each step of SCALE adds 400 species, 200 moves and 215 maps.

mod generator;

use std::{error::Error, fs, path::Path, process::ExitCode};

const USAGE: &str = "usage: big_pack DIR SCALE [SEED], where SCALE is from 1 to 40";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((output_directory, scale, seed)) = parse_arguments(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match write_pack(output_directory, scale, seed) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write a pack to {}: {error}", output_directory.display());
            ExitCode::FAILURE
        }
    }
}

fn parse_arguments(arguments: &[String]) -> Option<(&Path, usize, u64)> {
    let (output_directory, scale, seed) = match arguments {
        [output_directory, scale] => (output_directory, scale, 0),
        [output_directory, scale, seed] => (output_directory, scale, seed.parse().ok()?),
        _ => return None,
    };
    Some((Path::new(output_directory), scale.parse().ok().filter(|scale| (1..=40).contains(scale))?, seed))
}

fn write_pack(output_directory: &Path, scale: usize, seed: u64) -> Result<(), Box<dyn Error>> {
    if fs::read_dir(output_directory).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err("the directory is not empty".into());
    }
    for (path, bytes) in generator::generate_files(scale, seed) {
        let path = output_directory.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
