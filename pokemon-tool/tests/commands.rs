//! `new`, `rename`, `play`, `simulate`, `bake`, `map render` and `sound`, run as a user would run them.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use pokemon_lib::{
    Content, Pack, Replay, Timeline,
    engine::{Bitmap, Image},
    replay::Start,
    save::MemorySaves,
};
use serde_json::{Value, json};
use tempfile::tempdir;

/// Runs the tool in `directory`, and returns its exit status and its standard output followed by its standard error.
fn run_tool(directory: &Path, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_pokemon-tool"))
        .current_dir(directory)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn run_tool_for_json(directory: &Path, arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pokemon-tool"));
    let output = command.current_dir(directory).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn read_png(path: &Path) -> Bitmap {
    Image::from_png("", fs::read(path).unwrap().into()).unwrap().decode().unwrap()
}

#[test]
fn play_prints_the_last_observation_and_its_save_resumes_there() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("start"), "\u{feff}tap confirm  # New game\r\nwait 200\r\n").unwrap();
    let observation =
        run_tool_for_json(directory.path(), "--pack classic play --input start --seed 1 --screenshot shot.png");
    assert_eq!(
        (&observation["screens"], &observation["map"], &observation["party"][0]["level"]),
        (&json!(["field", "dialogue"]), &json!("town"), &json!(5))
    );
    assert_eq!(read_png(&directory.path().join("shot.png")).dimensions(), (384, 216));

    fs::write(directory.path().join("walk"), "tap confirm\nwait 200\ntap confirm\nhold down 30\nwait 20").unwrap();
    fs::write(directory.path().join("menu"), "tap menu").unwrap();
    let walked = run_tool_for_json(directory.path(), "--pack classic play --input walk --write-save out.ron");
    let resumed = run_tool_for_json(directory.path(), "--pack classic play --input menu --save out.ron");
    assert_eq!(
        (&resumed["position"], &resumed["party"], &resumed["menu"][0]),
        (&json!([17, 13]), &walked["party"], &json!("Party"))
    );
}

#[test]
fn play_repeats_a_recording_and_fails_if_the_final_state_differs() {
    let (directory, pack) = (tempdir().unwrap(), Pack::from_files(pokemon_content::pack("classic").unwrap()));
    let (mut timeline, mut saves) = (Timeline::new(Content::compile(&pack), Start::seeded(9)), MemorySaves::default());
    let steps = Replay::parse("tap confirm\nwait 200\nclick 9 9\nhold down 60").unwrap();
    for input in steps.inputs() {
        timeline.tick(input, &mut saves);
    }
    fs::write(directory.path().join("run.txt"), timeline.replay().unwrap()).unwrap();

    assert_eq!(
        run_tool_for_json(directory.path(), "--pack classic play --input run.txt --screenshot end.png"),
        json!(timeline.game().observe())
    );
    assert!(read_png(&directory.path().join("end.png")) == *timeline.game().screenshot().bitmap());
    let (status, printed) = run_tool(directory.path(), "--pack classic play --input run.txt --seed 8");
    assert!(status == 1 && printed.contains("error: run.txt: the replay did not end as it was recorded"), "{printed}");
    assert!(
        run_tool(directory.path(), "play --input run.txt")
            .1
            .contains("warning: run.txt: the replay was recorded in another pack")
    );
}

#[test]
fn a_gif_lasts_as_long_as_its_run_and_ends_on_the_same_frame() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("steps"), "tap confirm\nwait 200\ntap confirm\nhold down 28\nwait 9").unwrap();
    run_tool_for_json(
        directory.path(),
        "--pack classic play --input steps --gif run.gif --gif-from 120 --gif-scale 2 --screenshot end.png",
    );
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut canvas, mut centiseconds) = (Bitmap::new(768, 432), 0);
    for frame in
        options.read_info(fs::File::open(directory.path().join("run.gif")).unwrap()).unwrap().into_iter().flatten()
    {
        let (left, top, width) = (u32::from(frame.left), u32::from(frame.top), u32::from(frame.width));
        for (pixel_index, pixel) in (0..).zip(frame.buffer.chunks(4)).filter(|(_, pixel)| pixel[3] > 0) {
            canvas[(left + pixel_index % width, top + pixel_index / width)].0.copy_from_slice(pixel);
        }
        centiseconds += frame.delay;
    }
    assert_eq!(centiseconds, 205);
    assert!(
        read_png(&directory.path().join("end.png"))
            .enumerate_pixels()
            .all(|(x, y, pixel)| canvas[(2 * x, 2 * y)] == *pixel)
    );

    fs::write(directory.path().join("long"), "wait 40000").unwrap();
    assert!(
        run_tool(directory.path(), "play --input long --gif run.gif")
            .1
            .contains("limit of 10:00; pass --gif-from 4000")
    );
}

#[test]
fn bad_input_names_its_file_and_cause_and_writes_nothing() {
    let directory = tempdir().unwrap();
    for (name, text) in [
        ("bad", "wait 1\ntap conform"),
        ("good", "wait 1"),
        ("cut.json", r#"{"version": 1, "pack": "#),
        ("keep.json", "mine"),
    ] {
        fs::write(directory.path().join(name), text).unwrap();
    }
    for (arguments, expected_message) in [
        ("play --input bad --write-save keep.json", "bad:2:1: `conform` is not a button"),
        ("play --input absent", "absent: No such file"),
        ("play --input good --save cut.json --write-save keep.json", "cut.json:1:"),
        ("play --input good --write-save keep.json", "ended on the title screen"),
        ("--pack nowhere play --input good", "nowhere"),
        ("--pack classic map render twon keep.json", "did you mean `town`?"),
        ("sound render bad keep.json", "bad:1:1: expected `tempo N`"),
        ("bake", "built in and cannot be changed"),
    ] {
        let (status, printed) = run_tool(directory.path(), arguments);
        assert!(status == 1 && printed.contains(expected_message), "{arguments}: {status} {printed}");
    }
    assert_eq!(fs::read_to_string(directory.path().join("keep.json")).unwrap(), "mine");
    assert_eq!(run_tool(directory.path(), "play").0, 2);
}

#[test]
fn simulations_depend_on_the_seed_and_not_on_the_threads() {
    let directory = tempdir().unwrap();
    for kind in ["random --battles 700", "matchups --final-forms --battles 3"] {
        let get_results = |options: &str| {
            run_tool_for_json(directory.path(), &format!("simulate {kind} --format json {options}"))["rows"].take()
        };
        assert_eq!(get_results("--threads 1"), get_results("--threads 3"));
        assert_ne!(get_results("--threads 1"), get_results("--threads 1 --seed 1"));
    }
    let report = run_tool_for_json(directory.path(), "simulate random --battles 700 --format json");
    assert!(
        report["battles"] == 700
            && report["turns"].as_u64().unwrap() > 7000
            && report["seconds"].as_f64().unwrap() > 0.0
    );
}

#[test]
fn a_trainer_is_simulated_against_each_species_with_the_weakest_last() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pokemon-lib/tests/pack");
    let report = run_tool_for_json(&directory, "simulate trainer ned --battles 20 --level 9 --format json");
    let rates: Vec<f64> =
        report["rows"].as_array().unwrap().iter().map(|row| row["win_rate"].as_f64().unwrap()).collect();
    assert!(report["battles"] == 100 && rates[0] == 1.0 && rates.is_sorted_by(|a, b| a >= b), "{report}");
}

#[test]
fn map_render_draws_sixteen_pixels_per_tile_with_or_without_props() {
    let directory = tempdir().unwrap();
    let [whole, tiles] = ["", " --tiles-only"].map(|flag| {
        assert_eq!(run_tool(directory.path(), &format!("--pack classic map render town out.png{flag}")).0, 0);
        read_png(&directory.path().join("out.png"))
    });
    let (roof, road) = ((160, 70), (280, 160));
    assert!(whole.dimensions() == (36 * 16, 26 * 16) && whole[roof] != tiles[roof] && whole[road] == tiles[road]);
}

#[test]
fn map_passability_prints_the_steps_from_each_cell_and_ignores_things() {
    let directory = tempdir().unwrap();
    assert_eq!(run_tool(directory.path(), "new game").0, 0);
    let map = r#"(name: "Yard", size: (3, 2), ground: "grass",
        layers: [Terrain(legend: {'#': "fence"}, rows: ["..#", "..."])],
        passability: {(1, 1): (no_exit: [Left])}, things: [Prop(prop: "rock", at: (0, 0))])"#;
    fs::write(directory.path().join("game/maps/yard.ron"), map).unwrap();
    assert_eq!(
        run_tool_for_json(directory.path(), "--pack game map passability yard"),
        json!({ "rows": ["533", "cc2"] })
    );
}

#[test]
fn bake_shades_and_outlines_shapes_and_check_detects_a_change() {
    let directory = tempdir().unwrap();
    let write = |path: &str, text: &str| {
        pokemon_lib::content::io::files::write_atomically(&directory.path().join(path), text.as_bytes()).unwrap();
    };
    let create_ball_svg =
        |colour: &str| format!(r#"<svg viewBox="0 0 80 80"><circle cx="40" cy="40" r="30" fill="{colour}"/></svg>"#);
    write("pack.ron", "");
    write("sources/creatures/ball-front.svg", &create_ball_svg("#808080"));
    write("sources/items/dot.pixels", "// a dot\no = #102030\n\no .\n. o\n");
    assert_eq!((run_tool(directory.path(), "bake --check").0, directory.path().join("art").exists()), (1, false));
    assert_eq!((run_tool(directory.path(), "bake").0, run_tool(directory.path(), "bake --check").0), (0, 0));

    let front = read_png(&directory.path().join("art/creatures/ball-front.png"));
    let [outside, outline, lit, middle, shaded] =
        [(2, 40), (9, 40), (28, 24), (44, 44), (58, 58)].map(|position| front[position].0);
    assert!(
        outside[3] == 0 && middle == [128, 128, 128, 255] && lit[1] > 128 && shaded[1] < 128 && outline[1] < shaded[1]
    );
    assert_eq!(read_png(&directory.path().join("art/creatures/ball-icon.png")).dimensions(), (32, 32));
    assert_eq!(
        *read_png(&directory.path().join("art/items/dot.png")),
        [[16, 32, 48, 255], [0; 4], [0; 4], [16, 32, 48, 255]].concat()[..]
    );

    write("sources/creatures/ball-front.svg", &create_ball_svg("#ff8080"));
    write("sources/items/dot.pixels", "o = #102030\nox");
    let (status, printed) = run_tool(directory.path(), "bake --check");
    assert!(
        status == 1
            && printed.contains("ball-icon.png")
            && printed.contains("dot.pixels: line 2: `x` is not in the palette"),
        "{printed}"
    );
}

#[test]
fn bake_rejects_unsupported_svg_elements() {
    for (name, body) in [
        ("linearGradient", r#"<defs><linearGradient id="a"/></defs><rect fill="url(#a)" width="8" height="8"/>"#),
        ("use", r##"<rect id="a" width="4" height="4"/><use href="#a" x="8"/>"##),
        ("style", r#"<style>rect { fill: red }</style><rect width="8" height="8"/>"#),
        ("text", "<g><text>A</text></g>"),
    ] {
        let svg = format!("<svg viewBox=\"0 0 16 16\">\n{body}</svg>");
        let error = pokemon_lib::authoring::bake::bake_source("sources/a.svg", &svg).unwrap_err();
        assert!(error.starts_with(&format!("line 2: <{name}> cannot be baked")), "{error}");
    }
}

#[test]
fn a_blank_pack_is_valid_and_playable_and_never_overwrites_files() {
    let directory = tempdir().unwrap();
    assert_eq!(run_tool(directory.path(), "new game").0, 0);
    let report = run_tool_for_json(directory.path(), "validate game --deny-warnings --format json");
    let counts = &report["packs"][0]["counts"];
    assert!(counts["maps"] == 1 && counts["trainers"] == 0 && counts["species"].as_u64() > Some(20), "{counts}");
    fs::write(directory.path().join("start"), "tap confirm\nwait 200").unwrap();
    assert_eq!(run_tool_for_json(directory.path(), "--pack game play --input start")["map"], "home");
    let (status, printed) = run_tool(directory.path(), "new game --from classic");
    assert!(status == 1 && printed.contains("game is not empty"), "{printed}");
    let (status, printed) = run_tool(directory.path(), "new start");
    assert!(status == 1 && printed.contains("start is a file, not a folder"), "{printed}");
}

#[test]
fn rename_keeps_comments_and_old_saves_and_rejects_invalid_requests() {
    let directory = tempdir().unwrap();
    let read = |path: &str| fs::read_to_string(directory.path().join(path)).unwrap();
    assert_eq!(run_tool(directory.path(), "new game --from classic").0, 0);
    fs::write(directory.path().join("start"), "tap confirm\nwait 200\ntap confirm\nwait 20").unwrap();
    let observation = run_tool_for_json(directory.path(), "--pack game play --input start --write-save old.json");
    let old = observation["party"][0]["species"].as_str().unwrap();
    let commented = format!("// Mine.\n{}", read(&format!("game/species/{old}.ron")));
    fs::write(directory.path().join(format!("game/species/{old}.ron")), &commented).unwrap();

    assert_eq!(run_tool(directory.path(), &format!("--pack game rename species {old} fresh")).0, 0);
    assert_eq!(run_tool(directory.path(), "--pack game rename map town village").0, 0);
    assert_eq!(read("game/species/fresh.ron"), commented);
    assert_eq!(run_tool(directory.path(), "validate game --deny-warnings").0, 0);
    let observation = run_tool_for_json(directory.path(), "--pack game play --input start --save old.json");
    assert_eq!((&observation["party"][0]["species"], &observation["map"]), (&json!("fresh"), &json!("village")));
    for (arguments, expected, expected_message) in [
        ("--pack game rename map vilage x", 1, "did you mean `village`?"),
        ("--pack game rename map village ../x", 1, "cannot be an id"),
        ("--pack classic rename map town x", 1, "built in"),
        ("--pack nowhere rename map town x", 1, "nowhere is not a pack"),
        ("--pack game rename colour a b", 2, "possible values"),
    ] {
        let (status, printed) = run_tool(directory.path(), arguments);
        assert!(status == expected && printed.contains(expected_message), "{arguments}: {status} {printed}");
    }
}

#[test]
fn a_rename_that_is_killed_leaves_the_old_pack_or_the_new() {
    let directory = tempdir().unwrap();
    assert_eq!(run_tool(directory.path(), "new game --from classic").0, 0);
    let mut names = ["daubit", "smudge"];
    for _ in 0..5 {
        let mut tool = Command::new(env!("CARGO_BIN_EXE_pokemon-tool"));
        let tool = tool.current_dir(directory.path().join("game")).args(["rename", "species"]).args(names);
        let mut child = tool.stdout(Stdio::null()).spawn().unwrap();
        while !directory.path().join("game/.unfinished-save").exists() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        let (status, printed) = run_tool(directory.path(), "validate game --deny-warnings");
        assert_eq!(status, 0, "{printed}");
        assert_eq!(names.map(|name| directory.path().join(format!("game/species/{name}.ron")).exists()), [false, true]);
        names.reverse();
    }
}
