//! The tile paths computed for a soft-lock's route.

use pokemon_lib::analysis::proof::{Verdict, prove, route_tiles::compute_route_tiles};

use crate::pack_builder::{TestPackBuilder, format_ending, format_npc, format_warp};

/// Formats each path as a list of tiles, each as its map's initial, `x` and `y`.
fn format_paths(builder: TestPackBuilder) -> Vec<String> {
    let content = builder.build_content();
    let Verdict::SoftLock(soft_lock) = prove(&content).verdict else { panic!("there is no soft-lock") };
    let formatted = compute_route_tiles(&content, &soft_lock).into_iter().map(|path| {
        let tiles = path.iter().map(|tile| {
            format!("{}{}{}", &content.get_reference(tile.map).name()[..1], tile.position.x, tile.position.y)
        });
        Vec::from_iter(tiles).join(" ")
    });
    formatted.collect()
}

#[test]
fn the_path_avoids_walls_and_npcs_and_ends_beyond_the_ledge() {
    let town =
        TestPackBuilder::from_town(&["ES#.>.", "#.P.##", "#...##"], &[format_ending(), format_npc('P', "")].concat());
    assert_eq!(format_paths(town), ["t10 t11 t12 t22 t32 t31 t30 t50"]);
}

#[test]
fn a_warp_starts_a_new_path() {
    let town = TestPackBuilder::from_town(&["ES.D"], &[format_ending(), format_warp('D', "cave", 'A')].concat());
    let town_and_cave = town.with_map("cave", &["DA.>."], &format_warp('D', "town", 'S'), "");
    assert_eq!(format_paths(town_and_cave), ["t10 t20 t30", "c10 c20 c40"]);
}
