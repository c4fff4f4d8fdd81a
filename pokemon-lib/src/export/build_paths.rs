//! Removes the build machine's paths, which contain the user's name, from a compiled program.
//!
//! The compiler embeds source paths in panic locations and debug information. Stable Cargo has no setting that removes
//! them from every kind of build, so they are overwritten in the exported copy.

use memchr::memmem;

/// The directories that the build read sources from, separated by tabs. Set by `build.rs`.
const BUILD_DIRECTORIES: &str = env!("BUILD_DIRECTORIES");

/// Overwrites each build directory in `program`, a native executable or a WebAssembly module from the same build
/// environment as this library. No offset changes. Returns the number of occurrences.
pub fn remove_build_paths(program: &mut [u8]) -> usize {
    let mut occurrence_count = 0;
    for directory in BUILD_DIRECTORIES.split_terminator('\t') {
        let offsets: Vec<usize> = memmem::find_iter(program, directory).collect();
        occurrence_count += offsets.len();
        for offset in offsets {
            // The first byte is kept so that an absolute path stays absolute.
            program[offset + 1..offset + directory.len()].fill(b'_');
        }
    }
    occurrence_count
}
