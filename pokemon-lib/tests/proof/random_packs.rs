//! Compares the proof with the brute-force search on thousands of small random packs.

use pokemon_lib::{
    analysis::proof::{Verdict, prove},
    engine::{RandomSource, SeededRandom},
};

use crate::{
    brute_force,
    pack_builder::{
        TestPackBuilder, format_conditional_npc, format_door, format_ending, format_pickup, format_trainer,
        format_trigger, format_warp,
    },
};

const MAPS: [&str; 2] = ["town", "field"];

struct PackGenerator {
    random: SeededRandom,
    /// The number of `key` pickups that may still be placed. Scripts take this item.
    remaining_keys: u8,
    /// The percentage of cells that get a `passability` entry.
    blocked_percent: u8,
}

impl PackGenerator {
    fn pick_option<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.roll("option", options.len() as u32) as usize].clone()
    }

    fn pick_flag(&mut self) -> &'static str {
        self.pick_option(&["a", "b"])
    }

    fn generate_condition(&mut self) -> String {
        match self.random.roll("condition", 14) {
            0..3 => format!("Flag({:?})", self.pick_flag()),
            3..6 => format!("Not({})", self.generate_condition()),
            6 => format!(
                "{}([{}, {}])",
                self.pick_option(&["All", "Any"]),
                self.generate_condition(),
                self.generate_condition()
            ),
            7 => format!(
                r#"{}("count", {})"#,
                self.pick_option(&["Equals", "AtLeast"]),
                self.random.roll_between("count", 0, 2)
            ),
            8..11 => format!("Has({:?})", self.pick_option(&["key", "raft", "gem"])),
            11 => r#"Beaten("rival")"#.into(),
            12 => "Time(Night)".into(),
            _ => format!("Not(Flag({:?}))", self.pick_flag()),
        }
    }

    fn generate_presence_condition(&mut self) -> String {
        if self.random.roll_chance("always", 55) { "Always".into() } else { self.generate_condition() }
    }

    fn generate_script(&mut self, depth: u32) -> String {
        (0..self.random.roll_between("length", 1, 2)).map(|_| self.generate_command(depth) + ",").collect()
    }

    fn generate_command(&mut self, depth: u32) -> String {
        match self.random.roll("command", if depth == 0 { 14 } else { 21 }) {
            0..3 => format!("Set({:?})", self.pick_flag()),
            3 => format!("Clear({:?})", self.pick_flag()),
            4 => format!(
                r#"{}("count", {})"#,
                self.pick_option(&["Add", "SetCounter"]),
                self.random.roll_between("count", 0, 2)
            ),
            5 => format!(r#"Add("count", {})"#, self.pick_option(&[-1, 1])),
            6 => format!("Give({:?}, 1)", self.pick_option(&["raft", "gem"])),
            7 => r#"Take("key", 1)"#.into(),
            8 => format!(r#"Warp({:?}, "{}")"#, self.pick_option(&MAPS), self.pick_option(&['1', '2'])),
            9 => format!(r#"Walk(Player, "{}")"#, self.pick_option(&['1', '2'])),
            10 => "WakeHere".into(),
            11 => self.pick_option(&["Stop", r#"Call("shared")"#, r#"Shop(["gem"])"#]).into(),
            12 => r#"GiveCreature(species: "daubit", level: 5)"#.into(),
            13 => r#"Say("Hello.")"#.into(),
            14..17 => format!(
                "If(when: {}, then: [{}], else: [{}])",
                self.generate_condition(),
                self.generate_script(depth - 1),
                self.generate_command(0)
            ),
            17 | 18 => format!(r#"Ask("Well?", [("Yes", [{}]), ("No", [])])"#, self.generate_script(depth - 1)),
            _ => {
                let opponent = self.pick_option(&[r#"Trainer("rival")"#, r#"Wild(species: "gourdle", level: 2)"#]);
                let lose = if self.random.roll_chance("lose", 30) {
                    format!("lose: [{}]", self.generate_command(0))
                } else {
                    String::new()
                };
                format!("Battle(foe: {opponent}, win: [{}], {lose})", self.generate_script(depth - 1))
            }
        }
    }

    fn generate_object(&mut self, marker: char) -> String {
        match self.random.roll("thing", 12) {
            0..3 => format_conditional_npc(marker, &self.generate_presence_condition(), &self.generate_script(2)),
            3 | 4 => format_trigger(marker, &self.generate_presence_condition(), &self.generate_script(2)),
            5 => format_warp(marker, self.pick_option(&MAPS), self.pick_option(&['1', '2'])),
            6 | 7 if self.remaining_keys > 0 => {
                self.remaining_keys -= 1;
                format_pickup(marker, "key")
            }
            6 | 7 => format_pickup(marker, self.pick_option(&["raft", "gem"])),
            8 => format_door(marker, self.pick_option(&["key", "gem"])),
            9 => format_trainer(
                marker,
                "rival",
                &format!(
                    "sight: 1, facing: {}, script: [{}]",
                    self.pick_option(&["Up", "Left", "Down"]),
                    self.generate_script(0)
                ),
            ),
            _ => {
                // A prop that depended on the time of day or on a disposable item would displace the player at the next
                // menu.
                let when = self.pick_option(&["Always", r#"Flag("a")"#, r#"Not(Flag("b"))"#, r#"Has("key")"#]);
                format!(
                    r#"Prop(prop: {:?}, at: @{marker}, when: {when}, script: [{}]),"#,
                    self.pick_option(&["rock", "counter"]),
                    self.generate_script(0)
                )
            }
        }
    }

    /// The `passability` field of a map of 5 by 3 cells.
    fn generate_passability(&mut self) -> String {
        let mut entries = String::new();
        for index in 0..15 {
            if self.blocked_percent > 0 && self.random.roll_chance("blocked", self.blocked_percent) {
                let [no_entry, no_exit] =
                    [(); 2].map(|()| self.pick_option(&["", "Down", "Left", "Right", "Up", "Left, Up", "Down, Right"]));
                entries += &format!("({}, {}): (no_entry: [{no_entry}], no_exit: [{no_exit}]),", index % 5, index / 5);
            }
        }
        format!("passability: {{{entries}}},")
    }

    fn generate_map(
        &mut self,
        builder: TestPackBuilder,
        id: &str,
        unique_marker: char,
        fields: &str,
    ) -> TestPackBuilder {
        let mut tiles: Vec<char> =
            (0..15).map(|_| self.pick_option(&".........###v>^<~\"".chars().collect::<Vec<_>>())).collect();
        let mut free_indices: Vec<usize> = (0..tiles.len()).collect();
        for marker in [unique_marker, '1', '2', 'A', 'B', 'C'] {
            tiles[free_indices.swap_remove(self.random.roll("tile", free_indices.len() as u32) as usize)] = marker;
        }
        let overlapping = self.pick_option(&['1', 'A']);
        let extra = self
            .random
            .roll_chance("extra", 25)
            .then(|| format_trigger(overlapping, &self.generate_presence_condition(), &self.generate_script(1)));
        let objects = ['A', 'B', 'C'].map(|marker| self.generate_object(marker)).concat() + &extra.unwrap_or_default();
        let rows: Vec<String> = tiles.chunks(5).map(String::from_iter).collect();
        let objects = objects + &if unique_marker == 'E' { format_ending() } else { String::new() };
        let town = if self.random.roll_chance("town", 50) { r#"pin: (9, 9), landing: "1","# } else { "" };
        let fields = self.generate_passability() + fields;
        builder.with_map(
            id,
            &rows.iter().map(String::as_str).collect::<Vec<_>>(),
            &objects,
            &format!("{town} {fields}"),
        )
    }
}

pub fn generate_pack(seed: u64) -> TestPackBuilder {
    generate_world(seed, 0)
}

/// A world that also has walls and one-way edges between its cells.
pub fn generate_world_with_blocked_sides(seed: u64) -> TestPackBuilder {
    generate_world(seed, 25)
}

fn generate_world(seed: u64, blocked_percent: u8) -> TestPackBuilder {
    let mut generator = PackGenerator { random: SeededRandom::new(seed), remaining_keys: 2, blocked_percent };
    let mut builder = TestPackBuilder::default().with_settings(r#"counters: {"count": 2}"#);
    builder = builder.with_file("scripts/shared.ron", &format!("[{}]", generator.generate_script(1)));
    if generator.random.roll_chance("night", 25) {
        builder = builder.with_settings("day_and_night: true");
    }
    if generator.random.roll_chance("travel", 25) {
        builder = builder.with_settings(&format!("fast_travel: {}", generator.generate_presence_condition()));
    }
    if generator.random.roll_chance("alone", 20) {
        builder = builder.without_creature();
    }
    builder = generator.generate_map(builder, "town", 'S', r#"connections: [(side: Right, map: "field")]"#);
    generator.generate_map(builder, "field", 'E', r#"connections: [(side: Left, map: "town")]"#)
}

/// Compares the results on each of `pack_count` packs that has at most `max_states` states.
fn compare_with_brute_force(world: fn(u64) -> TestPackBuilder, pack_count: u64, max_states: usize) {
    let (mut proved, mut locked, mut unwinnable) = (0, 0, 0);
    for seed in 0..pack_count {
        let content = world(seed).build_content();
        let Some(expected) = brute_force::search_all_states(&content, max_states) else { continue };
        let proof = prove(&content);
        let can_be_won = !matches!(&proof.verdict, Verdict::SoftLock(lock) if lock.route.is_empty());
        let actual = (proof.verdict == Verdict::Proved, can_be_won);
        assert_eq!(
            actual,
            (expected.is_soft_lock_free, expected.can_be_won),
            "seed {seed}: {:?} in {:#?}",
            proof.verdict,
            world(seed)
        );
        assert!(
            expected.tiles.iter().all(|&tile| proof.reach.contains_tile(tile)),
            "seed {seed}: a tile is not in reach"
        );
        proved += u64::from(expected.is_soft_lock_free);
        locked += u64::from(expected.can_be_won && !expected.is_soft_lock_free);
        unwinnable += u64::from(!expected.can_be_won);
    }
    println!("{proved} proved, {locked} with a soft-lock, {unwinnable} that cannot be won");
    assert!(
        proved.min(locked) > pack_count / 25,
        "too few packs of one verdict: {proved} proved, {locked} with a soft-lock"
    );
}

#[test]
fn the_proof_agrees_with_brute_force() {
    compare_with_brute_force(generate_pack, 1000, 200);
}

#[test]
fn the_proof_agrees_with_the_exact_search_on_worlds_with_blocked_sides() {
    compare_with_brute_force(generate_world_with_blocked_sides, 1000, 200);
}

#[test]
#[ignore = "takes minutes without --release"]
fn the_proof_agrees_with_brute_force_on_twenty_thousand_packs() {
    compare_with_brute_force(generate_pack, 20_000, 5000);
    compare_with_brute_force(generate_world_with_blocked_sides, 20_000, 5000);
}
