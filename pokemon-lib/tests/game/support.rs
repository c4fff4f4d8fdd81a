//! Helpers that build the test pack, and a driver that plays a game through its input and on-screen state.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
    sync::{Arc, LazyLock},
};

use pokemon_lib::{
    Game, Observation, Session,
    content::{Content, Pack, check_references, model::CreatureSpec, syntax::from_ron},
    engine::{Button, Direction, Point, SeededRandom},
    rules::{Creature, Progress},
    save::{MemorySaves, SaveStore},
};

pub fn load_classic_pack() -> Pack {
    Pack::from_files(pokemon_content::pack("classic").unwrap())
}

/// Returns the pack in `tests/pack`, with `files` added or replaced. Asserts that it has no errors.
pub fn load_test_pack(files: &[(&str, &str)]) -> Pack {
    static PACK: LazyLock<Pack> =
        LazyLock::new(|| Pack::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pack")).unwrap());
    let mut pack = PACK.clone();
    for (path, text) in files {
        pack.add_file(path, Ok(text.as_bytes().into()));
    }
    let errors: Vec<_> = check_references(&pack).into_iter().filter(|diagnostic| diagnostic.is_error()).collect();
    assert_eq!(errors, []);
    pack
}

pub fn compile_test_pack(files: &[(&str, &str)]) -> Arc<Content> {
    Content::compile(&load_test_pack(files))
}

/// Returns the RON text of a map, with the marker `start` at the `@` in `rows`. `extra_fields` is appended to its
/// fields.
pub fn format_map(rows: &[&str], markers: &str, extra_fields: &str) -> String {
    let (y, x) = rows.iter().enumerate().find_map(|(y, row)| Some((y, row.find('@')?))).unwrap_or_default();
    let (width, height, rows) = (rows[0].len(), rows.len(), format!("{rows:?}").replace('@', "."));
    format!(
        r#"(name: "Test", size: ({width}, {height}), ground: "grass", music: "field",
            layers: [Terrain(legend: {{'#': "fence", 'v': "ledge_down", 'w': "tall_grass", '~': "water"}}, rows: {rows})],
            markers: {{"start": (at: ({x}, {y})), {markers}}}, {extra_fields})"#
    )
}

/// Creates a creature from the RON text `spec`, such as `(species: "radlet", level: 5)`.
pub fn create_creature(content: &Content, spec: &str) -> Creature {
    let mut spec: CreatureSpec = from_ron(spec).unwrap();
    assert_eq!(content.link(&mut spec), []);
    Creature::new_for_trainer(content, &spec, &mut SeededRandom::new(0))
}

pub fn create_progress(content: &Content) -> Progress {
    Progress::new(content, &mut SeededRandom::new(0))
}

/// Drives a [`Session`] with button input, and logs the messages that it displays.
#[derive(Clone)]
pub struct TestPlayer<S = MemorySaves> {
    pub session: Session<S>,
    /// The messages that `run_until` has observed, in order.
    pub messages: Vec<String>,
}

impl TestPlayer {
    pub fn at_title(content: Arc<Content>, seed: u64) -> Self {
        Self::with_store(content, seed, MemorySaves::default())
    }

    /// Starts on the field, with a new game's progress as modified by `prepare`.
    pub fn on_field(content: &Arc<Content>, prepare: impl FnOnce(&mut Progress)) -> Self {
        let (mut player, mut progress) = (Self::at_title(content.clone(), 1), create_progress(content));
        prepare(&mut progress);
        player.game.load(progress);
        player
    }

    /// Starts on a map built by `format_map`, which replaces the village.
    pub fn on_map(rows: &[&str], markers: &str, extra_fields: &str) -> Self {
        Self::on_field(&compile_test_pack(&[("maps/village.ron", &format_map(rows, markers, extra_fields))]), |_| {})
    }
}

impl<S: SaveStore> TestPlayer<S> {
    pub fn with_store(content: Arc<Content>, seed: u64, store: S) -> Self {
        let mut session = Session::new(Game::new(content, seed), store);
        session.wait(3);
        Self { session, messages: Vec::new() }
    }

    pub fn observe(&self) -> Observation {
        self.game.observe()
    }

    pub fn get_top_screen(&self) -> &'static str {
        self.observe().screens.pop().unwrap()
    }

    pub fn get_text(&self) -> String {
        self.game.read().text.unwrap_or_default()
    }

    pub fn get_position(&self) -> (i32, i32) {
        self.observe().position.unwrap().into()
    }

    pub fn get_progress(&self) -> &Progress {
        &self.game.context().progress
    }

    pub fn has_message(&self, substring: &str) -> bool {
        self.messages.iter().any(|text| text.contains(substring))
    }

    /// Runs the game until `is_done` returns `true`, confirming messages that wait for input. Panics after 20,000
    /// iterations.
    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Observation) -> bool) {
        let mut idle_ticks = 0;
        for _ in 0..20_000 {
            let observation = self.observe();
            if let Some(text) = observation.reading.text.as_ref().filter(|&text| self.messages.last() != Some(text)) {
                self.messages.push(text.clone());
                idle_ticks = 0;
            }
            if is_done(&observation) {
                return;
            }
            idle_ticks = if observation.reading.text.is_some()
                && observation.reading.menu.is_empty()
                && !observation.reading.busy
            {
                idle_ticks + 1
            } else {
                0
            };
            // 120 ticks are enough to reveal any page, so a press never answers a question by accident.
            if idle_ticks > 120 { self.tap(Button::Confirm) } else { self.wait(1) }
        }
        panic!("timed out in state {:#?} after messages {:#?}", self.observe(), self.messages);
    }

    /// Runs until a menu awaits a choice or the player has control on the field.
    #[track_caller]
    pub fn run_until_idle(&mut self) {
        self.run_until(|observation| {
            (observation.screens == ["field"] || !observation.reading.menu.is_empty()) && !observation.reading.busy
        });
    }

    #[track_caller]
    pub fn run_until_text(&mut self, substring: &str) {
        self.run_until(|observation| observation.reading.text.as_ref().is_some_and(|text| text.contains(substring)));
    }

    /// Moves the cursor to the entry that starts with `label`.
    #[track_caller]
    pub fn move_cursor_to(&mut self, label: &str) {
        self.run_until_idle();
        let menu = self.game.read().menu;
        let expected_cursor = menu.iter().position(|entry| entry.starts_with(label));
        assert!(expected_cursor.is_some(), "no `{label}` in {menu:?}");
        // Scans the rows in turn. Down is tried first, because in a single-column list Left and Right may have other
        // functions.
        let buttons = std::iter::repeat_n(Button::Down, menu.len())
            .chain((1..400).map(|step| if step % 14 == 0 { Button::Down } else { Button::Right }));
        for button in buttons {
            if self.game.read().cursor == expected_cursor {
                return;
            }
            self.tap(button);
        }
        panic!("the cursor never reached `{label}` in {menu:?}");
    }

    #[track_caller]
    pub fn choose_entry(&mut self, label: &str) {
        self.move_cursor_to(label);
        self.tap(Button::Confirm);
    }

    /// Holds `direction` for one step, and waits for the step to end. Returns whether the player moved.
    pub fn take_step(&mut self, direction: Direction) -> bool {
        let get_location = |player: &Self| (player.observe().map, player.observe().position);
        let before = get_location(self);
        for _ in 0..24 {
            if get_location(self) == before && self.observe().screens == ["field"] {
                self.hold(Button::from(direction), 1);
            }
        }
        let has_moved = get_location(self) != before;
        while self.game.context().scene.player_animation.is_moving() && self.get_top_screen() == "field" {
            self.wait(1);
        }
        self.wait(1);
        has_moved
    }

    /// Takes steps written as `U`, `D`, `L` and `R`.
    pub fn walk(&mut self, steps: &str) {
        for letter in steps.chars() {
            self.take_step(Direction::ALL["DLRU".find(letter).unwrap()]);
        }
    }

    /// Presses Confirm on the faced tile, then calls `run_until_idle`.
    #[track_caller]
    pub fn interact(&mut self) {
        self.tap(Button::Confirm);
        self.run_until_idle();
    }

    pub fn click(&mut self, x: i32, y: i32) {
        for held in [Button::Click.into(), Default::default()] {
            self.tick(pokemon_lib::engine::Controls { held, pointer: Some(Point::new(x, y)), ..Default::default() });
        }
    }
}

impl<S> Deref for TestPlayer<S> {
    type Target = Session<S>;
    fn deref(&self) -> &Session<S> {
        &self.session
    }
}

impl<S> DerefMut for TestPlayer<S> {
    fn deref_mut(&mut self) -> &mut Session<S> {
        &mut self.session
    }
}
