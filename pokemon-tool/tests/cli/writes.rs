//! Commands that write files, under concurrency and on a full disk.

use std::process::Stdio;

use crate::workspace::TestWorkspace;

const ORB: &str = "game/sources/items/orb.pixels";

fn create_square_source() -> String {
    "o = #102030\n".to_owned() + &"oooooooooooooooo\n".repeat(16)
}

#[test]
fn concurrent_commands_lose_no_changes() {
    let workspace = TestWorkspace::new();
    workspace.write_file(ORB, create_square_source());
    assert_eq!(workspace.run("--pack game map export hall hall.tmx").status, 0);
    // Every command except `bake` writes pack.ron, and several write the same map.
    let commands = [
        "rename species pip pea",
        "rename item orb globe",
        "rename item tonic brew",
        "rename move tap knock",
        "rename map route lane",
        "map import hall.tmx --id annex --start",
        "bake --force",
    ];
    let spawn_command = |command: &str| {
        workspace.create_command(&format!("--pack game {command}")).stdout(Stdio::null()).spawn().unwrap()
    };
    assert!(
        commands
            .map(spawn_command)
            .map(|mut child| child.wait().unwrap().success())
            .iter()
            .all(|&is_success| is_success)
    );

    let manifest = workspace.read_text("game/pack.ron");
    for expected_text in [
        r#""pip": "pea""#,
        r#""orb": "globe""#,
        r#""tonic": "brew""#,
        r#""tap": "knock""#,
        r#""route": "lane""#,
        "annex",
    ] {
        assert!(manifest.contains(expected_text), "{expected_text} is not in {manifest}");
    }
    for check in ["validate game --saves saves", "--pack game bake --check"] {
        let run = workspace.run(check);
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }
    assert!(!workspace.resolve_path("game/art/items/orb.png").exists());
}

#[test]
fn map_export_overwrites_a_designers_file_only_with_force() {
    let workspace = TestWorkspace::new();
    workspace.write_file("own.tmx", "<map/>");
    let run = workspace.run("--pack game map export hall own.tmx");
    assert!(
        run.status == 1 && run.stderr.contains("own.tmx exists") && run.stderr.contains("--force"),
        "{}",
        run.stderr
    );
    assert_eq!(workspace.read_text("own.tmx"), "<map/>");
    assert_eq!(workspace.run("--pack game map export hall own.tmx --force").status, 0);
    assert!(workspace.read_text("own.tmx").contains("orthogonal"));
}

/// A file size limit simulates a full disk.
#[cfg(unix)]
#[test]
fn a_command_that_runs_out_of_disk_space_names_the_file_and_changes_nothing() {
    let workspace = TestWorkspace::new();
    workspace.write_file(ORB, create_square_source());
    assert_eq!(workspace.run("--pack classic map export town cave.tmx").status, 0);
    let read_all_files =
        || pokemon_lib::content::io::files::read_directory(&workspace.resolve_path(""), |_| true).unwrap();
    let before = read_all_files();
    for (blocks, arguments, expected_message) in [
        (1, "--pack game rename species pip pea", "cannot write game/.unfinished-save"),
        (1, "--pack game map import cave.tmx", "; no file was changed"),
        (1, "--pack classic map export town cave.tmx", "error: cannot write cave-art/"),
        (0, "--pack game bake --force", "cannot write game/art/items/orb.png"),
        (1, "save convert saves/save.ron saves/save.json", "cannot write saves/save.json"),
        (1, "new fresh", "cannot write in fresh"),
        (0, "validate game > /dev/full", "cannot write to standard output"),
    ] {
        if arguments.contains("/dev/full") && !cfg!(target_os = "linux") {
            continue;
        }
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        let run = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_pokemon-tool")])
            .current_dir(workspace.resolve_path(""))
            .output()
            .unwrap();
        let stderr = String::from_utf8(run.stderr).unwrap();
        assert!(run.status.code() == Some(1) && stderr.contains(expected_message), "{arguments}: {stderr}");
        assert_eq!(workspace.run("validate game").status, 0);
        assert!(read_all_files() == before, "{arguments} changed a file");
    }
    assert_eq!(workspace.run("new fresh").status, 0);
}

#[test]
fn migrate_converts_an_old_pack_and_check_only_reports() {
    let workspace = TestWorkspace::new();
    let original = workspace.read_text("game/pack.ron");

    let check = workspace.run("--pack game migrate --check");
    assert_eq!((check.status, workspace.read_text("game/pack.ron")), (1, original.clone()));
    assert!(check.stdout.contains("pack.ron") && check.stdout.contains("is in format 1"), "{}", check.stdout);

    assert_eq!(workspace.run("--pack game migrate").status, 0);
    assert_eq!(workspace.read_text("game/pack.ron"), original.replace("format: 1", "format: 2"));
    assert_eq!(workspace.run("--pack game migrate --check").status, 0);

    workspace.replace_text("game/pack.ron", "format: 2", "format: 99");
    let newer = workspace.run("--pack game migrate");
    assert!(newer.status == 1 && newer.stderr.contains("format 99"), "{}", newer.stderr);
}
