//! Benchmarks of validating the generated pack, from its files on disk to the proof's verdict, and of the individual
//! stages.

#[path = "../examples/big_pack/generator/mod.rs"]
mod generator;

use std::fs;

use divan::Bencher;
use pokemon_lib::{
    analysis::lints::validate,
    content::{Pack, check_references},
};
use tempfile::TempDir;

/// 400 species, 200 moves and 215 maps, and ten times that.
const SCALES: [usize; 2] = [1, 10];

fn main() {
    divan::main();
}

fn write_generated_pack(scale: usize) -> TempDir {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    for (path, bytes) in generator::generate_files(scale, 0) {
        let path = directory.path().join(path);
        fs::create_dir_all(path.parent().expect("`path` has a parent")).expect("the directory can be created");
        fs::write(&path, bytes).expect("the file can be written");
    }
    directory
}

#[divan::bench(args = SCALES, sample_count = 10)]
fn open_and_validate(bencher: Bencher, scale: usize) {
    let directory = write_generated_pack(scale);
    bencher.bench(|| {
        let report = validate(&Pack::open(directory.path()).expect("the generated pack opens"));
        assert_eq!((report.proof.name(), report.diagnostics), ("proved", vec![]));
    });
}

#[divan::bench(args = SCALES, sample_count = 10)]
fn open_pack(bencher: Bencher, scale: usize) {
    let directory = write_generated_pack(scale);
    bencher.bench(|| Pack::open(directory.path()));
}

/// The check that the editor runs after every edit.
#[divan::bench(args = SCALES, sample_count = 10)]
fn check_pack_references(bencher: Bencher, scale: usize) {
    let pack = Pack::from_files(generator::generate_files(scale, 0));
    bencher.bench(|| check_references(&pack));
}
