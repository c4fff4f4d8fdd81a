//! `validate` and `save`, run as a user or a CI job runs them.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::workspace::TestWorkspace;

const MANUAL: &str = include_str!("../../../docs/validation.md");

#[test]
fn a_diagnostic_is_printed_as_in_the_manual() {
    let workspace = TestWorkspace::new();
    workspace.add_pack("my-game");
    workspace.replace_text("my-game/species/pip.ron", "glare", "glaer");
    let run = workspace.run("validate my-game");
    let example = format!("$ pokemon-tool validate my-game\n{}```", run.stdout.replace('\\', "/"));
    assert!(MANUAL.contains(&example), "{example}");
    assert_eq!((run.status, &*run.stderr), (1, ""));

    let sample = MANUAL.split("```json").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let (documented, actual) = (serde_json::from_str::<Value>(sample).unwrap(), workspace.validate_to_json("my-game"));
    for field in ["path", "proof", "route", "diagnostics"] {
        assert_eq!(documented["packs"][0][field].to_string(), actual[0][field].to_string().replace("\\\\", "/"));
    }
}

#[test]
fn every_format_gives_the_route_to_a_soft_lock() {
    let workspace = TestWorkspace::new();
    workspace.replace_text("game/items/key.ron", "pocket: Key", "pocket: Goods");
    let route = workspace.validate_to_json("game")[0]["route"].take();
    let last_step = route.as_array().and_then(|steps| steps.last()?.as_str()).unwrap();
    for format in ["human", "github"] {
        let run = workspace.run(&format!("validate game --format {format}"));
        assert!(
            run.status == 1 && run.stdout.contains("1. ") && run.stdout.contains(&format!(". {last_step}")),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn validate_reports_the_built_in_fallback_and_a_skipped_proof() {
    let workspace = TestWorkspace::new();
    assert!(workspace.run("validate").stderr.contains("built-in"));
    assert!(workspace.run("validate classic").stdout.contains("skipped (the game has no `End`)"));
}

#[test]
fn a_png_is_not_written_with_another_extension() {
    let workspace = TestWorkspace::new();
    let run = workspace.run("--pack game map render town town.jpg");
    assert!(
        run.status == 1 && run.stderr.contains(".png") && !workspace.resolve_path("town.jpg").exists(),
        "{}",
        run.stderr
    );
}

#[test]
fn warnings_fail_only_when_denied() {
    let workspace = TestWorkspace::new();
    assert_eq!(workspace.run("validate game --deny-warnings").status, 0);
    workspace.write_file("game/bud.ron", "()");
    assert_eq!([workspace.run("validate game").status, workspace.run("validate game --deny-warnings").status], [0, 1]);
}

#[test]
fn every_pack_under_a_path_is_checked_once() {
    let workspace = TestWorkspace::new();
    for directory in ["more/b", "game/demo", ".hidden", "target/copy"] {
        workspace.add_pack(directory);
    }
    assert_eq!(workspace.validate_to_json(". game").as_array().unwrap().len(), 3);
    assert_eq!(workspace.validate_to_json("--pack classic")[0]["counts"]["species"], 5);
    for path in ["saves", "nowhere", "game/pack.ron"] {
        let run = workspace.run(&format!("validate {path}"));
        assert!(run.status == 1 && run.stderr.contains(path), "{}", run.stderr);
    }
    assert_eq!(workspace.run("validate --format xml").status, 2);
}

#[test]
fn json_has_counts_the_proof_and_valid_file_paths() {
    let workspace = TestWorkspace::new();
    workspace.replace_text("game/species/pip.ron", "glare", "glaer");
    let pack = workspace.validate_to_json("game")[0].take();
    let counts =
        ["species", "moves", "items", "abilities", "types", "maps", "trainers"].map(|kind| &pack["counts"][kind]);
    assert_eq!(json!([pack["path"], counts, pack["proof"]]), json!(["game", [2, 2, 3, 1, 1, 3, 1], "proved"]));
    let diagnostic = &pack["diagnostics"][0];
    let fields = ["code", "severity", "line", "column", "message"].map(|field| &diagnostic[field]);
    assert_eq!(json!(fields), json!(["unknown-id", "error", 8, 32, "there is no move `glaer`"]));
    assert!(workspace.read_text(diagnostic["file"].as_str().unwrap()).contains("glaer"));
}

#[test]
fn each_format_escapes_text_from_the_pack() {
    let workspace = TestWorkspace::new();
    workspace.replace_text("game/species/pip.ron", "glare", "a\\n::error::\u{1b}[2J\\r100%0A\\\"");
    workspace.write_file("game/a,b%.ron", "()");
    let message = "there is no move `a\n::error::\u{1b}[2J\r100%0A\"`";
    assert_eq!(workspace.validate_to_json("game")[0]["diagnostics"][1]["message"], message);

    let github = workspace.run("validate game --format github").stdout;
    let lines: Vec<&str> = github.lines().collect();
    assert!(lines[0].starts_with("::warning file=game/a%2Cb%25.ron,line=1,col=1,title=stray-file::"), "{github}");
    let escaped = "there is no move `a%0A::error::\\u{1b}[2J%0D100%250A\"`";
    assert_eq!(lines[1], format!("::error file=game/species/pip.ron,line=8,col=32,title=unknown-id::{escaped}"));
    assert_eq!(lines.len(), 3);

    let coloured =
        workspace.create_command("validate game").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let human = String::from_utf8(coloured.stdout).unwrap();
    assert!(human.contains("a\\n::error::") && !["\u{1b}[2J", "\r", "\n::"].iter().any(|raw| human.contains(raw)));
}

#[cfg(target_os = "linux")]
#[test]
fn oversized_input_is_rejected_within_memory_and_time_limits() {
    let workspace = TestWorkspace::new();
    workspace.write_file("game/species/deep.ron", "(".repeat(1_000_000));
    workspace.write_file("game/maps/vast.ron", "(name: \"Vast\", size: (1000000, 1000000))");
    workspace.write_file(
        "game/maps/stack.ron",
        format!("(name: \"Stack\", size: (1024, 1024), layers: [{}])", "Terrain(legend: {}, rows: []),".repeat(10_000)),
    );
    std::fs::File::create(workspace.resolve_path("game/moves/long.ron")).unwrap().set_len(8 << 30).unwrap();
    // 200 MB of data, and ten seconds of processor time.
    let script = "ulimit -d 200000 && ulimit -t 10 && exec \"$0\" validate game --format github";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_pokemon-tool")]).env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(workspace.resolve_path("")).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!((output.status.code(), report.matches("title=limit::").count()), (Some(1), 4), "{report}");
}

#[test]
fn saves_are_checked_against_the_pack_whose_id_they_carry() {
    let workspace = TestWorkspace::new();
    workspace.add_pack("another");
    workspace.replace_text("another/pack.ron", "\"fixture\"", "\"another\"");
    workspace.write_file("saves/options.json", "{}");
    let run = workspace.run("validate . --saves saves");
    assert!(run.status == 0 && run.stdout.contains("game: 0 errors, 0 warnings, 2 saves checked"), "{}", run.stdout);

    workspace.replace_text("game/pack.ron", "\"pipkin\": \"pip\"", "");
    workspace.write_file("saves/torn.json", &workspace.read_text("saves/save.json")[..40]);
    let list_codes = |pack: &Value| {
        pack["diagnostics"].as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].clone()).collect()
    };
    let actual_codes: Vec<Value> =
        workspace.validate_to_json(". --saves saves").as_array().unwrap().iter().map(list_codes).collect();
    assert_eq!(actual_codes, [json!(["syntax"]), json!(["stale-save", "stale-save"])]);
    assert!(workspace.run("validate game --saves saves").stdout.contains("\"species\": \"pipkin\""), "the source line");
    assert!(workspace.run("validate another --saves saves").stdout.contains("from the pack `fixture`"));
    assert_eq!(
        ["nowhere", "game/art"].map(|directory| workspace.run(&format!("validate another --saves {directory}")).status),
        [1, 1]
    );
}

#[test]
fn save_conversion_round_trips() {
    let workspace = TestWorkspace::new();
    assert_eq!(workspace.run("save convert saves/save.json there.RON").status, 0);
    assert_eq!(workspace.run("save convert there.RON back.json").status, 0);
    let [before, after] =
        ["saves/save.json", "back.json"].map(|path| serde_json::from_str::<Value>(&workspace.read_text(path)));
    let mut expected = before.unwrap();
    expected["version"] = pokemon_lib::save::VERSION.into();
    assert_eq!(after.unwrap(), expected);
}

#[test]
fn save_conversion_rejects_data_that_it_would_drop() {
    let cases = [
        ("save.json", "\"version\"", "\"shiny\": 1, \"version\"", "shiny"),
        ("save.json", "\"sp_attack\"", "\"shiny\": 1, \"sp_attack\"", "shiny"),
        ("save.json", "\"orb\"", "\"orb\": 1, \"orb\"", "twice"),
        ("save.json", "\"version\": 1", "\"version\": 99", "newer"),
        ("save.ron", "pp: 20", "pp: 20, shiny: 1", "shiny"),
    ];
    for (name, old, new, cause) in cases {
        let workspace = TestWorkspace::new();
        workspace.replace_text(&format!("saves/{name}"), old, new);
        workspace.write_file("out.ron", "kept");
        let run = workspace.run(&format!("save convert saves/{name} out.ron"));
        assert!(run.status == 1 && run.stderr.contains(cause) && run.stderr.contains(name), "{}", run.stderr);
        assert_eq!(workspace.read_text("out.ron"), "kept");
    }
}

#[test]
fn save_check_continues_after_an_invalid_file() {
    let workspace = TestWorkspace::new();
    assert_eq!(workspace.run("--pack game save check saves").status, 0);
    workspace.replace_text("saves/save.json", "\"level\": 9", "\"level\": 200");
    let run = workspace.run("--pack game save check absent.json saves/save.json saves/save.ron");
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("absent.json: ") && lines[1].ends_with("200 is not from 1 to 100"), "{}", run.stdout);
    assert_eq!((run.status, &lines[2..]), (1, &["saves/save.ron: ok"][..]));
}

#[test]
fn save_check_skips_the_options_file_and_reports_a_missing_pack_option() {
    let workspace = TestWorkspace::new();
    workspace.write_file("saves/options.json", "{}");
    let run = workspace.run("--pack game save check saves/options.json saves/save.json");
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "saves/options.json: the player's options, not a save\nsaves/save.json: ok\n")
    );
    let run = workspace.run("save check saves/save.json");
    assert!(run.status == 1 && run.stderr.contains("--pack"), "{}", run.stderr);
}

#[test]
fn playtest_warns_of_an_answer_that_is_never_offered() {
    let run = TestWorkspace::new().run("--pack game playtest --answer Perhaps");
    assert_eq!(
        (run.status, &*run.stderr),
        (0, "warning: no question on the bot's way offered the answer \"Perhaps\"\n")
    );
}

#[test]
fn save_show_summarizes_a_save_without_its_pack() {
    let summary = "\
Zoë in `fixture` (save format 1)
Place     route (2, 3) at 20:00
Wakes     town (5, 4)
Played    1h 15m, 412 steps, finished
Money     380
Index     2 seen, 2 caught
Party     Pépin 'P' \"犬\" the pip Lv 5, 11 HP, poison, holds tonic
            tap (20 PP), glare (30 PP)
          pip egg (120 steps to go)
Nursery   sprout Lv 17
          pip egg (300 steps to go)
Storage   pipkin Lv 9
Bag       key x1, orb x4
Beaten    rival
Flags     ended, met_guide
Counters  chats = 2
";
    assert_eq!(TestWorkspace::new().run("save show saves/save.ron").stdout, summary);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let workspace = TestWorkspace::new();
    for arguments in ["validate game", "validate game --format json", "save show saves/save.ron", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = workspace.create_command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{arguments}");
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    let (workspace, mut pending_commands) = (TestWorkspace::new(), vec![String::new()]);
    while let Some(command) = pending_commands.pop() {
        let (help, subcommands) =
            (workspace.run(&format!("{command} --help")).stdout, workspace.list_subcommands(&command));
        assert!(!subcommands.is_empty() || help.contains("Example"), "`{command}` has no example");
        pending_commands.extend(subcommands.iter().map(|name| format!("{command} {name}")));
    }
    assert!(workspace.run("completions bash").stdout.contains("--deny-warnings"));
}
