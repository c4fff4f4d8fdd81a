//! No command destroys a file that it did not generate.

use std::fs;

use pokemon_lib::{
    Content, Pack,
    content::tag,
    engine::{Bitmap, Image, graphics::image::encode_png},
    screens::field::map_view::{MapImage, RenderDetail, render_map_image},
};

use crate::workspace::TestWorkspace;

const SOURCE: &str = "game/sources/items/bead.pixels";
const PNG: &str = "game/art/items/bead.png";

fn bake_color(workspace: &TestWorkspace, color: &str, flags: &str) -> i32 {
    workspace.write_file(SOURCE, format!("o = {color}\n\noo\noo\n"));
    workspace.run(&format!("--pack game bake {flags}")).status
}

fn read_png(workspace: &TestWorkspace, path: &str) -> Bitmap {
    let png = fs::read(workspace.resolve_path(path)).expect("a file");
    Image::from_png("", png.into()).and_then(|image| image.decode()).expect("a PNG")
}

#[test]
fn bake_keeps_a_painted_png_unless_forced() {
    let workspace = TestWorkspace::new();
    assert_eq!([bake_color(&workspace, "#ff0000", ""), bake_color(&workspace, "#0000ff", "")], [0, 0]);
    assert_eq!(read_png(&workspace, PNG)[(0, 0)].0, [0, 0, 255, 255]);

    // Some image editors keep the comment chunk, which is followed only by the end chunk.
    let baked = fs::read(workspace.resolve_path(PNG)).unwrap();
    let comment_offset = baked.windows(4).position(|window| window == b"tEXt").unwrap() - 4;
    let repainted = encode_png(&Bitmap::new(2, 2)).unwrap();
    let with_old_comment = [&repainted[..repainted.len() - 12], &baked[comment_offset..]].concat();
    let never_baked = fs::read("../pokemon-lib/tests/fixtures/media/rgba.png").unwrap();
    for painted in [with_old_comment, never_baked] {
        workspace.write_file(PNG, &painted);
        assert_eq!([bake_color(&workspace, "#0000ff", ""), bake_color(&workspace, "#00ff00", "")], [1, 1]);
        assert_eq!(fs::read(workspace.resolve_path(PNG)).unwrap(), painted);
    }
    assert_eq!(bake_color(&workspace, "#00ff00", "--force"), 0);
    assert_eq!(read_png(&workspace, PNG)[(0, 0)].0, [0, 255, 0, 255]);
}

#[test]
fn bake_replaces_a_png_that_was_baked_without_a_checksum() {
    let workspace = TestWorkspace::new();
    workspace.write_file(PNG, fs::read("../pokemon-lib/tests/fixtures/media/baked-by-0.1.0.png").unwrap());
    assert_eq!(bake_color(&workspace, "#0000ff", ""), 0);
    assert_eq!(read_png(&workspace, PNG)[(0, 0)].0, [0, 0, 255, 255]);
}

#[test]
fn output_commands_back_up_other_files_but_not_their_own_output() {
    let workspace = TestWorkspace::new();
    workspace.write_file("a.notes", fs::read("../pokemon-lib/tests/pack/music/field.notes").unwrap());
    workspace.write_file("b.notes", fs::read("../pokemon-lib/tests/pack/sounds/confirm.notes").unwrap());
    workspace.write_file("a.txt", "wait 3\n");
    workspace.write_file("b.txt", "wait 30\n");
    let convert = "save convert saves/save.json";
    let write_save = "play --input a.txt --save saves/save.json --write-save";
    for (first_command, second_command, path) in [
        ("map render town", "map render hall", "map.png"),
        ("sound render a.notes", "sound render b.notes", "sound.wav"),
        ("play --input a.txt --gif", "play --input b.txt --gif", "clip.gif"),
        ("play --input a.txt --screenshot", "play --input b.txt --screenshot", "screen.png"),
        (convert, convert, "converted.ron"),
        (write_save, write_save, "played.json"),
    ] {
        let run_command = |command: &str, flags: &str| {
            let run = workspace.run(&format!("--pack game {command} {path} {flags}"));
            assert_eq!(run.status, 0, "{command}: {}", run.stderr);
            run.stderr
        };
        workspace.write_file(path, "the designer's work");
        assert!(run_command(first_command, "").contains(&format!("{path}.kept-1")));
        assert_eq!(workspace.read_text(&format!("{path}.kept-1")), "the designer's work");
        run_command(second_command, "");
        workspace.write_file(path, "more work");
        run_command(first_command, "--force");
        assert!(!workspace.resolve_path(&format!("{path}.kept-2")).exists(), "{path}");
    }
}

#[test]
fn map_render_streams_a_map_past_the_image_limit() {
    let workspace = TestWorkspace::new();
    workspace.write_file("game/maps/large.ron", r#"(name: "Large", size: (1024, 256))"#);
    let run = workspace.run("--pack game map render large large.png");
    assert_eq!(run.status, 0, "{}", run.stderr);
    let file = std::io::BufReader::new(fs::File::open(workspace.resolve_path("large.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let row_count = std::iter::from_fn(|| reader.next_row().unwrap().map(drop)).count();
    assert_eq!((reader.info().width, row_count), (16384, 4096));
}

/// The file size limit kills the process with a signal in the middle of a write.
#[cfg(unix)]
#[test]
fn killed_command_leaves_no_hidden_file_once_the_pack_is_opened() {
    let workspace = TestWorkspace::new();
    let count_hidden_files = || {
        let entries = fs::read_dir(workspace.resolve_path("game")).unwrap().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with('.')).count()
    };
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" --pack game rename species pip pea";
    let mut shell = std::process::Command::new("sh");
    let status =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_pokemon-tool")]).current_dir(workspace.resolve_path("")).status();
    assert_eq!((status.unwrap().code(), count_hidden_files()), (None, 2));
    assert_eq!((workspace.run("validate game").status, count_hidden_files()), (0, 0));
}

#[test]
fn map_strips_equal_the_whole_image() {
    let content = Content::compile(&Pack::from_files(pokemon_content::pack("adventure").unwrap()));
    for &map in content.ids::<tag::Map>() {
        let image = MapImage::new(&content, map, RenderDetail::Everything);
        let strips = Vec::from_iter(image.render_strips(image.size.x * 37).map(Bitmap::into_raw));
        let whole = render_map_image(&content, map, RenderDetail::Everything).unwrap();
        assert!(strips.concat() == whole.into_raw(), "{:?}", content.get_reference(map));
    }
}
