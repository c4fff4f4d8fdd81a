//! Benchmarks of a frame of play, and of opening, drawing, editing, undoing, renaming, saving and reloading in the
//! editor.
//!
//! Set `PACK` to a pack directory, such as one from the `big_pack` example, to measure a copy of it instead of the
//! adventure pack.

use std::{cell::RefCell, fs, hint::black_box, path::Path, sync::LazyLock};

use divan::{AllocProfiler, Bencher};
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, RawInput, pos2};
use egui_kittest::{Harness, kittest::Queryable};
use pokemon_editor::{App, LaunchConfig};
use pokemon_lib::{
    Game, Replay,
    authoring::{
        Draft, PackLocation, Project, UndoHistory,
        edit::{maps, maps::CellValue, references},
        storage::template,
    },
    content::{Kind, Name, Ref, model::Stat, tag},
    engine::{Point, Rect, SeededRandom},
    rules::Progress,
};
use tempfile::TempDir;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const LARGE_MAP_SIDE: i32 = 256;

static PACK: LazyLock<Draft> = LazyLock::new(|| {
    let name = std::env::var_os("PACK").unwrap_or(pokemon_content::DEFAULT.into());
    Project::from_location(PackLocation::from_name(Path::new(&name), pokemon_content::pack))
        .expect("PACK is a pack")
        .draft()
        .clone()
});

fn main() {
    divan::main();
}

fn create_temp_directory() -> TempDir {
    TempDir::new().expect("a temporary directory can be created")
}

fn create_project_on_disk() -> (TempDir, Project) {
    let directory = create_temp_directory();
    template::create_pack(directory.path(), &PACK.list_files()).expect("the pack is written");
    let project = Project::open(directory.path()).expect("the pack opens");
    (directory, project)
}

fn get_first_id(kind: Kind) -> Name {
    (*PACK.pack.list_names(kind).first().expect("the pack has one of each kind")).clone()
}

fn toggle_base_attack(project: &mut Project, species: &str) {
    let mut draft = project.draft().clone();
    draft.pack.get_mut::<tag::Species>(species).expect("the species exists").base[Stat::Attack] ^= 1;
    project.set_draft(draft);
}

/// Returns the pack with its starting map resized to 256 by 256 tiles, and that map's id.
fn create_draft_with_large_map() -> (Draft, Name) {
    let (mut draft, name) = (PACK.clone(), PACK.pack.manifest.value.start.place.0.name().clone());
    maps::resize_map(&mut draft.pack, &name, Rect::new(0, 0, LARGE_MAP_SIDE, LARGE_MAP_SIDE))
        .expect("the size is within the limit");
    (draft, name)
}

fn launch_editor(project: Project, saves: &Path) -> Harness<'static, App> {
    let launch = LaunchConfig { project, edit: true, seed: Some(1), save_directory: Some(saves.into()), mute: true };
    let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).with_max_steps(1);
    builder.build_eframe(|creation| App::new(creation, launch))
}

/// Opens the editor on `page` and waits for validation. If `page` is a kind's noun, opens the first document of that
/// kind.
fn launch_editor_on_page(page: &str, saves: &Path) -> Harness<'static, App> {
    let mut app = launch_editor(Project::new(PACK.clone(), None), saves);
    let kind = Kind::ALL.iter().find(|kind| kind.noun() == page);
    app.key_press_modifiers(Modifiers::COMMAND, Key::P);
    app.run_steps(3);
    app.event(Event::Text(kind.map_or(page.into(), |&kind| get_first_id(kind).to_string())));
    app.run_steps(3);
    app.key_press(Key::Enter);
    app.run_steps(3);
    wait_for_validation(&mut app);
    app
}

/// Validation runs on other threads, which would slow the next measurement.
fn wait_for_validation(app: &mut Harness<App>) {
    while app.query_by_label_contains("still checking").is_some() {
        std::thread::sleep(std::time::Duration::from_millis(20));
        app.step();
    }
}

/// Runs one frame, including tessellation.
fn run_frame(app: &mut Harness<App>) {
    app.step();
    black_box(app.ctx.tessellate(app.output().shapes.clone(), 1.0));
}

/// One frame of play at three times the virtual screen's size, including tessellation. The player walks left and right
/// on the map with the most objects.
#[divan::bench(sample_count = 3000, sample_size = 1)]
fn play_frame(bencher: Bencher) {
    let (project, saves) = (Project::new(PACK.clone(), None), create_temp_directory());
    let (content, context) = (project.content().clone(), egui::Context::default());
    let map = content.ids::<tag::Map>().iter().copied().max_by_key(|&map| content[map].things.len());
    let map = map.expect("the pack has maps");
    let mut progress = Progress::new(&content, &mut SeededRandom::new(1));
    progress.position.map = content.get_reference(map);
    progress.position.at = content[map].bounds().centre();
    let mut replay = Replay::default();
    replay.start.progress = Some(progress);

    let launch =
        LaunchConfig { project, edit: false, seed: Some(1), save_directory: Some(saves.path().into()), mute: true };
    let mut app = App::new(&eframe::CreationContext::_new_kittest(context.clone()), launch);
    app.play_replay(replay);
    let (mut window, mut tick) = (eframe::Frame::_new_kittest(), 0_u32);
    let screen_rect = Some(egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1152.0, 648.0)));
    bencher.bench_local(|| {
        tick += 1;
        let key =
            |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        let turn_events = [key(Key::ArrowLeft, tick % 80 == 0), key(Key::ArrowRight, tick % 80 == 40)];
        let events = if tick % 40 == 0 { turn_events.into() } else { Vec::new() };
        let input = RawInput { screen_rect, time: Some(f64::from(tick) / 60.0), events, ..RawInput::default() };
        let mut output = context.run_ui(input, |ui| eframe::App::ui(&mut app, ui, &mut window));
        output.textures_delta.clear();
        context.tessellate(output.shapes, 1.0)
    });
}

/// The time from opening the pack directory to the editor's first frames.
#[divan::bench(sample_count = 5, sample_size = 1)]
fn open_project(bencher: Bencher) {
    let (directory, _) = create_project_on_disk();
    let saves = create_temp_directory();
    let last = RefCell::new(None);
    let open =
        |()| last.replace(Some(launch_editor(Project::open(directory.path()).expect("the pack opens"), saves.path())));
    let close_last_app = || {
        if let Some(mut app) = last.take() {
            wait_for_validation(&mut app);
        }
    };
    bencher.with_inputs(close_last_app).bench_local_values(open);
    close_last_app();
}

/// Returns the pages to measure: one for each listed kind that the pack has, and those that every pack has.
fn list_pages() -> Vec<&'static str> {
    let kinds = [Kind::Map, Kind::Species, Kind::Move, Kind::Trainer];
    let kind_pages = kinds.into_iter().filter(|&kind| !PACK.pack.list_names(kind).is_empty()).map(Kind::noun);
    kind_pages.chain(["World", "All species", "Type chart", "Settings", "Saves"]).collect()
}

#[divan::bench(sample_count = 60, sample_size = 1, args = list_pages())]
fn draw_page(bencher: Bencher, page: &str) {
    let saves = create_temp_directory();
    let mut app = launch_editor_on_page(page, saves.path());
    if let Some(button) = app.query_by_label("Start a game") {
        button.click_accesskit();
    }
    bencher.bench_local(|| run_frame(&mut app));
}

#[divan::bench]
fn apply_edit_to_game(bencher: Bencher) {
    let mut project = Project::new(PACK.clone(), None);
    let mut game = Game::new(project.content().clone(), 1);
    game.load(Progress::new(project.content(), &mut SeededRandom::new(1)));
    let species = get_first_id(Kind::Species);
    bencher.bench_local(|| {
        toggle_base_attack(&mut project, &species);
        game.set_content(project.content().clone());
    });
}

/// The whole frame in which a stat change is undone or redone, with the species' page open.
#[divan::bench(sample_count = 20, sample_size = 1)]
fn undo_stat_change(bencher: Bencher) {
    let saves = create_temp_directory();
    let mut app = launch_editor_on_page("species", saves.path());
    app.get_by_label("Base Attack").focus();
    app.run_steps(2);
    app.key_press_modifiers(Modifiers::COMMAND, Key::A);
    app.event(Event::Text("3".into()));
    app.key_press(Key::Enter);
    app.run_steps(2);
    assert!(app.state().project().has_unsaved_changes(), "the stat did not change");
    let mut keys = [Key::Z, Key::Y].into_iter().cycle();
    bencher.bench_local(|| {
        let press =
            |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
        app.input_mut().events.extend(keys.next().map(press));
        run_frame(&mut app);
    });
}

/// Renaming a species, including recompiling the content.
#[divan::bench(sample_count = 5)]
fn rename_species(bencher: Bencher) {
    let (project, species) = (Project::new(PACK.clone(), None), get_first_id(Kind::Species));
    bencher.with_inputs(|| project.clone()).bench_local_refs(|project| {
        let mut draft = project.draft().clone();
        references::rename_document(&mut draft, Kind::Species, &species, "renamed").expect("the id is free");
        project.set_draft(draft);
    });
}

/// Saving one changed file, including the disk sync.
#[divan::bench(sample_count = 10, sample_size = 1)]
fn save_changed_file(bencher: Bencher) {
    let ((_directory, mut project), species) = (create_project_on_disk(), get_first_id(Kind::Species));
    bencher.bench_local(|| {
        toggle_base_attack(&mut project, &species);
        assert_eq!(project.save().expect("the pack is saved"), 1);
    });
}

/// Reloading one file that another program has changed.
#[divan::bench(sample_count = 10, sample_size = 1)]
fn reload_changed_file(bencher: Bencher) {
    let ((directory, mut project), path) =
        (create_project_on_disk(), format!("species/{}.ron", get_first_id(Kind::Species)));
    let mut bytes = PACK.get_file(&path).expect("the species exists").to_vec();
    bencher.bench_local(|| {
        bytes.push(b'\n');
        fs::write(directory.path().join(&path), &bytes).expect("the file is written");
        assert_eq!(
            project.reload(|changed_path| changed_path == path).expect("the pack directory is readable").paths.len(),
            1
        );
    });
}

/// One frame of a paint stroke, with an entire 256 by 256 map in view.
#[divan::bench]
fn paint_stroke_frame(bencher: Bencher) {
    let saves = create_temp_directory();
    let mut app = launch_editor(Project::new(create_draft_with_large_map().0, None), saves.path());
    app.run_steps(3);
    wait_for_validation(&mut app);
    app.get_by_label(&get_first_id(Kind::Terrain)).click_accesskit();
    let mut path = (0..).map(|step: i16| pos2(300.0 + f32::from(step % 80) * 5.0, 200.0 + f32::from(step / 80) * 9.0));
    let (pos, button) = (pos2(300.0, 200.0), PointerButton::Primary);
    app.event(Event::PointerMoved(pos));
    app.event(Event::PointerButton { pos, button, pressed: true, modifiers: Modifiers::NONE });
    app.run_steps(3);
    bencher.bench_local(|| {
        if let Some(position) = path.next() {
            app.event(Event::PointerMoved(position));
        }
        run_frame(&mut app);
    });
    assert!(app.state().project().has_unsaved_changes(), "the stroke painted nothing");
}

/// The result is `max alloc`: the memory that the undo history holds for 1,000 strokes of 32 rows each.
#[divan::bench(sample_count = 1)]
fn record_1000_undo_steps(bencher: Bencher) {
    let (mut draft, name) = create_draft_with_large_map();
    let brush = Some(CellValue::Terrain(Ref::new(get_first_id(Kind::Terrain))));
    bencher.bench_local(|| {
        let mut history = UndoHistory::default();
        for step in 0..1000 {
            history.record_step("Paint", draft.clone());
            let stroke = Rect::new(step % LARGE_MAP_SIDE, step / LARGE_MAP_SIDE * 32, 1, 32)
                .points()
                .map(|position: Point| (position, brush.clone()));
            maps::paint_cells(draft.pack.get_mut::<tag::Map>(&name).expect("the map exists"), 0, stroke);
        }
        black_box(history)
    });
}
