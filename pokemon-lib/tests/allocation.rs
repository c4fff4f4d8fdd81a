//! Heap usage tests. They are a separate test binary, because they replace the global allocator.

#![allow(unsafe_code, reason = "implements an allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::Arc,
};

use pokemon_lib::{
    Game, Replay, Session, Timeline,
    analysis::{
        bot::{Bot, monkey::randomize_controls},
        simulation::{RandomTeamPool, create_typical_creature, play_battle},
    },
    authoring::edit::maps,
    content::{
        Content, Pack, check_references,
        model::{AiSkill, Stat},
        tag,
    },
    engine::{Controls, Rect, SeededRandom, TICKS_PER_SECOND},
    replay::Start,
    rules::{
        Progress,
        battle::{Battle, ai},
    },
    save::MemorySaves,
};

thread_local! {
    static ALLOCATION_COUNT: Cell<u64> = const { Cell::new(0) };
    /// Bytes allocated minus bytes freed, on this thread.
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn compile_adventure() -> Arc<Content> {
    Content::compile(&Pack::from_files(pokemon_content::pack("adventure").expect("`adventure` is a built-in pack")))
}

fn create_progress_with_creatures(content: &Content, creature_count: usize) -> Progress {
    let mut progress = Progress::new(content, &mut SeededRandom::new(1));
    for &species in content.ids().iter().cycle().take(creature_count) {
        progress.add_creature(create_typical_creature(content, species, 30));
    }
    progress
}

#[test]
fn setting_up_choosing_and_playing_a_battle_allocate_nothing() {
    let content = compile_adventure();
    let (pool, mut random) = (RandomTeamPool::new(&content), SeededRandom::new(1));
    let (before, mut turn_count) = (ALLOCATION_COUNT.get(), 0);
    for skill in [AiSkill::Random; 200].into_iter().chain([AiSkill::Greedy, AiSkill::Lookahead]) {
        let battle = Battle::new(pool.generate_team(&content, &mut random), pool.generate_team(&content, &mut random));
        turn_count += play_battle(&content, battle, &mut random, |battle, side, random| {
            ai::choose(skill, battle, &content, side, random)
        })
        .turns;
    }
    assert!(before > 0 && turn_count > 2000);
    assert_eq!(ALLOCATION_COUNT.get(), before);
}

/// The bot's input is replayed, so that its own input log is not counted. `--nocapture` prints each hour's peak.
#[test]
#[ignore = "plays ten hours twice: run it in a release build"]
fn memory_does_not_grow_over_ten_hours_of_play() {
    const TICKS_PER_HOUR: usize = 3600 * TICKS_PER_SECOND as usize;
    let replay_text = Bot::new(compile_adventure()).unwrap().record_long_run(0, 10 * TICKS_PER_HOUR as u64).unwrap();
    let replay = Replay::parse(&replay_text).unwrap();
    let (mut inputs, before) = (replay.inputs(), LIVE_BYTES.get());
    let mut session = Session::in_memory(Game::new(compile_adventure(), 0));
    let play_an_hour = |hour: usize| {
        let mut peak = 0;
        for (tick, input) in inputs.by_ref().take(TICKS_PER_HOUR).enumerate() {
            session.tick(input);
            if tick % 600 == 0 {
                session.screenshot();
            }
            peak = peak.max((LIVE_BYTES.get() - before) / 1024);
        }
        let progress = &session.game.context().progress;
        println!("hour {hour}: at most {peak} KiB on the heap, {} steps walked", progress.steps);
        assert_eq!(progress.played.div_ceil(TICKS_PER_HOUR as u64), hour as u64);
        peak
    };
    let peaks: Vec<isize> = (1..=10).map(play_an_hour).collect();
    // Each image is decoded when it is first drawn, so the heap stops growing once the bot has visited every map.
    assert!(peaks[9] < peaks[4] + 128, "{peaks:?}");
}

#[test]
fn ten_minutes_of_play_and_many_edits_are_rewound_in_32_mebibytes() {
    let mut pack = Pack::from_files(pokemon_content::pack("adventure").expect("`adventure` is a built-in pack"));
    let map = pack.manifest.value.start.place.0.name().clone();
    maps::resize_map(&mut pack, &map, Rect::new(0, 0, 160, 160)).unwrap();
    let (content, mut random) = (Content::compile(&pack), SeededRandom::new(1));
    let progress = create_progress_with_creatures(&content, 200);
    let species = progress.party[0].species.name().clone();
    let before = LIVE_BYTES.get();
    let mut timeline = Timeline::new(content, Start { progress: Some(progress), ..Start::default() });
    let (mut controls, mut saves, mut peak_bytes) = (Controls::default(), MemorySaves::default(), 0);
    for tick in 0..39_000 {
        // Each range lasts for seconds, with an edit on every tick, as when a brush or a slider is dragged.
        match tick {
            30_000..30_200 => pack.get_mut::<tag::Map>(&map).unwrap().indoors ^= true,
            33_000..33_900 => pack.get_mut::<tag::Species>(&species).unwrap().base[Stat::Speed] ^= 1,
            _ => {}
        }
        if matches!(tick, 30_000..30_200 | 33_000..33_900) {
            timeline.set_content(timeline.content().recompile(&pack));
        }
        randomize_controls(&mut controls, &mut random);
        timeline.tick(controls.clone(), &mut saves);
        peak_bytes = peak_bytes.max(LIVE_BYTES.get() - before);
    }
    println!("at most {:.1} MiB", peak_bytes as f64 / f64::from(1 << 20));
    assert!(peak_bytes < 32 << 20);
    for tick in [3_000, 29_999, 31_000, 38_000] {
        timeline.seek(tick);
        assert_eq!(timeline.now(), tick, "ticks between the edits must be seekable");
    }
    timeline.seek(30_100);
    assert_eq!(timeline.now(), 30_199, "ticks within consecutive edits must not be seekable");
    timeline.step_back();
    assert_eq!(timeline.now(), 29_999);
}

#[test]
fn a_large_collection_is_rewound_in_32_mebibytes() {
    let content = compile_adventure();
    let progress = create_progress_with_creatures(&content, 2_000);
    let before = LIVE_BYTES.get();
    let mut timeline = Timeline::new(content, Start { progress: Some(progress), ..Start::default() });
    let mut saves = MemorySaves::default();
    for _ in 0..36_000 {
        timeline.tick(Controls::default(), &mut saves);
    }
    assert!(LIVE_BYTES.get() - before < 32 << 20);
}

#[test]
fn deeply_nested_diagnostics_use_no_more_memory_than_top_level_ones() {
    let measure_peak_bytes = |depth: usize| {
        let shop = format!("Shop([{}])", "\"x\",".repeat(50_000));
        let script = format!("[{}{shop}{}]", "If(when: Always, then: [".repeat(depth), "])".repeat(depth));
        let pack = Pack::from_files([("scripts/deep.ron", script)]);
        let before = LIVE_BYTES.get();
        PEAK_BYTES.set(before);
        assert!(check_references(&pack).len() > 1000);
        PEAK_BYTES.get() - before
    };
    let (top_level_bytes, nested_bytes) = (measure_peak_bytes(0), measure_peak_bytes(30));
    assert!(nested_bytes < top_level_bytes + top_level_bytes / 4, "{top_level_bytes} and {nested_bytes} bytes");
}

#[test]
fn edits_to_a_large_collection_are_rewound_in_32_mebibytes_and_make_a_small_replay() {
    let (content, mut saves) = (compile_adventure(), MemorySaves::default());
    let (mut progress, before) = (create_progress_with_creatures(&content, 500), LIVE_BYTES.get());
    let mut timeline = Timeline::new(content, Start { progress: Some(progress.clone()), ..Start::default() });
    for tick in 0..200 {
        progress.storage[9][3].friendship = tick;
        timeline.set_progress(progress.clone());
        timeline.tick(Controls::default(), &mut saves);
    }
    let replay = timeline.replay().unwrap();
    assert!(replay.lines().filter(|line| line.starts_with("progress")).all(|line| line.len() < 500));

    // Each run retains its initial progress.
    for _ in 0..400 {
        timeline.load(progress.clone(), None);
        for _ in 0..30 {
            timeline.tick(Controls::default(), &mut saves);
        }
    }
    assert!(LIVE_BYTES.get() - before < 32 << 20, "{} bytes", LIVE_BYTES.get() - before);
    timeline.seek(0);
    assert!(timeline.now() < timeline.span().end() - 300, "the last few runs must be seekable");
}

#[test]
fn an_undo_step_holds_little_more_in_a_pack_of_a_hundred_times_as_many_maps() {
    let [small_pack_bytes, large_pack_bytes] = [50, 5000].map(|count| {
        let mut pack = Pack::default();
        (0..count).for_each(|index| pack.insert::<tag::Map>(&format!("map{index}"), Default::default()));
        let (_snapshot, before) = (pack.clone(), LIVE_BYTES.get());
        pack.get_mut::<tag::Map>("map7").unwrap().indoors = true;
        LIVE_BYTES.get() - before
    });
    assert!(
        small_pack_bytes > 0 && large_pack_bytes < 2 * small_pack_bytes,
        "{small_pack_bytes} and {large_pack_bytes} bytes"
    );
}
