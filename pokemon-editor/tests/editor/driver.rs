//! A test driver that runs the app without a window, on a temporary copy of the classic pack.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use pokemon_editor::{App, LaunchConfig};
use pokemon_lib::{
    Game,
    authoring::{PackLocation, Project, storage::template},
    content::{OpenError, Pack, io::files},
};
use tempfile::TempDir;

pub struct EditorDriver {
    pub app: Harness<'static, App>,
    root_directory: TempDir,
}

#[derive(Debug)]
struct DroppedPath(PathBuf);

impl DroppedFile for DroppedPath {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Launches the editor on `root_directory/pack`, or on the built-in classic pack if that directory cannot be opened.
fn launch_app(root_directory: &Path) -> Harness<'static, App> {
    let project = match Project::open(&root_directory.join("pack")) {
        Err(OpenError::Directory(..)) => {
            Project::from_location(PackLocation::from_name(Path::new("classic"), pokemon_content::pack)).unwrap()
        }
        result => result.unwrap(),
    };
    let launch = LaunchConfig {
        project,
        edit: true,
        seed: Some(1),
        save_directory: Some(root_directory.join("saves")),
        mute: true,
    };
    let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0);
    let mut app = builder.build_eframe(|creation| App::new(creation, launch));
    app.run_steps(3);
    app
}

impl EditorDriver {
    pub fn new() -> Self {
        Self::with_files(&[])
    }

    /// Creates a driver whose pack also has `extra_files`, as (path, text) pairs. They replace files with the same
    /// path.
    pub fn with_files(extra_files: &[(&str, &str)]) -> Self {
        let root_directory = TempDir::new().unwrap();
        template::create_pack(&root_directory.path().join("pack"), &pokemon_content::pack("classic").unwrap()).unwrap();
        for (path, text) in extra_files {
            files::write_atomically(&root_directory.path().join("pack").join(path), text.as_bytes()).unwrap();
        }
        Self { app: launch_app(root_directory.path()), root_directory }
    }

    pub fn with_built_in_pack() -> Self {
        let root_directory = TempDir::new().unwrap();
        Self { app: launch_app(root_directory.path()), root_directory }
    }

    /// Launches a second instance of the app and drives it from now on. Returns the first instance.
    pub fn launch_second_instance(&mut self) -> Harness<'static, App> {
        std::mem::replace(&mut self.app, launch_app(self.root_directory.path()))
    }

    /// Restarts the app without a normal shutdown, to simulate a crash.
    pub fn relaunch(&mut self) {
        // The old app must be dropped first, or the new one detects it as another running instance.
        self.app = launch_app(&self.get_path("elsewhere"));
        self.launch_second_instance();
    }

    pub fn drop_file(&mut self, relative_path: &str) {
        let file = DroppedPath(self.get_path(relative_path));
        self.app.input_mut().dropped_files.push(Arc::new(file));
        self.run_frames();
    }

    pub fn get_path(&self, relative_path: &str) -> PathBuf {
        self.root_directory.path().join(relative_path)
    }

    pub fn read_pack_files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = files::read_directory(&self.get_path("pack"), |_| true).unwrap();
        entries.into_iter().map(|(path, bytes)| (path, bytes.unwrap())).collect()
    }

    pub fn get_game(&self) -> &Game {
        self.app.state().game()
    }

    pub fn get_pack(&self) -> &Pack {
        self.app.state().project().pack()
    }

    /// Runs three frames, so that queued input is processed and its result is drawn.
    pub fn run_frames(&mut self) {
        self.app.run_steps(3);
    }

    /// Whether any widget's label contains `substring`.
    pub fn has_label(&self, substring: &str) -> bool {
        self.app.query_all_by_label_contains(substring).next().is_some()
    }

    /// Runs frames until `condition` is true, for work on other threads. Panics after a timeout of 30 seconds.
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !condition(self) {
            assert!(Instant::now() < deadline, "`condition` was still false after the timeout of 30 seconds");
            std::thread::sleep(Duration::from_millis(10));
            self.app.step();
        }
        self.run_frames();
    }

    /// Clicks the last widget with `label`, which is the topmost one.
    pub fn click(&mut self, label: &str) {
        self.app.get_all_by_label(label).last().unwrap().click_accesskit();
        self.run_frames();
    }

    pub fn click_label_containing(&mut self, substring: &str) {
        self.app.get_all_by_label_contains(substring).last().unwrap().click_accesskit();
        self.run_frames();
    }

    pub fn press_key(&mut self, key: Key) {
        self.app.key_press(key);
        self.run_frames();
    }

    pub fn press_ctrl(&mut self, key: Key) {
        self.app.key_press_modifiers(Modifiers::COMMAND, key);
        self.run_frames();
    }

    /// Types `text` into the focused widget, and presses Enter.
    pub fn submit_text(&mut self, text: &str) {
        self.app.event(Event::Text(text.into()));
        self.run_frames();
        self.press_key(Key::Enter);
    }

    /// Replaces the contents of the field labelled `label` with `text`.
    pub fn fill_field(&mut self, label: &str, text: &str) {
        self.app.get_all_by_label(label).last().unwrap().focus();
        self.run_frames();
        self.press_ctrl(Key::A);
        self.submit_text(text);
    }

    /// Opens the page that matches `query`, through the Ctrl+P search.
    pub fn open_page(&mut self, query: &str) {
        self.press_ctrl(Key::P);
        self.submit_text(query);
    }

    /// Drags the pointer between the offsets `from` and `to`, which are relative to the centre of the widget labelled
    /// `label`.
    pub fn drag_widget(&mut self, label: &str, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|[x, y]| self.app.get_by_label(label).rect().center() + vec2(x, y));
        let create_button_event = |pos: Pos2, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [0.5, 1.0].map(|fraction| Event::PointerMoved(from.lerp(to, fraction)));
        for event in [Event::PointerMoved(from), create_button_event(from, true)]
            .into_iter()
            .chain(moves)
            .chain([create_button_event(to, false)])
        {
            self.app.event(event);
            self.app.run_steps(2);
        }
        self.run_frames();
    }

    pub fn click_map(&mut self, offset: [f32; 2]) {
        self.drag_widget("Map canvas", offset, offset);
    }
}
