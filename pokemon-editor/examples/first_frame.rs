//! Measures the app's time to first frame and peak memory, and compares them with those of an empty eframe window.
//!
//! `first_frame [PACK]` runs each one several times, alternately, in a separate process. It needs a display, and reads
//! the memory from Linux's `/proc`.

use std::{
    env, fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use eframe::egui::{CentralPanel, Ui, ViewportBuilder};
use pokemon_editor::{App, LaunchConfig};

const RUN_COUNT: usize = 9;
/// The memory is read this long after the start, when the title screen and its music are running.
const WARM_UP_DURATION: Duration = Duration::from_secs(1);

fn main() -> anyhow::Result<()> {
    let start_time = Instant::now();
    let arguments = Vec::from_iter(env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--empty"] => {
            let viewport = ViewportBuilder::default().with_inner_size([1152.0, 648.0]);
            let options = eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() };
            run_window(start_time, options, None)
        }
        ["--app", pack] => {
            let launch = LaunchConfig::open(Path::new(pack), false)?;
            run_window(start_time, launch.build_window_options()?, Some(launch))
        }
        ref pack => print_comparison(pack.first().unwrap_or(&pokemon_content::DEFAULT)),
    }
}

fn print_comparison(pack: &str) -> anyhow::Result<()> {
    // For the empty window and the app, the milliseconds and the MiB of each run.
    let mut samples: [[Vec<f64>; 2]; 2] = Default::default();
    for _ in 0..RUN_COUNT {
        for (arguments, measurements) in [&["--empty"][..], &["--app", pack]].into_iter().zip(&mut samples) {
            let output = Command::new(env::current_exe()?).args(arguments).output()?;
            let stdout = String::from_utf8(output.stdout)?;
            let (time, memory) =
                stdout.trim().split_once(' ').with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
            measurements[0].push(time.parse()?);
            measurements[1].push(memory.parse()?);
        }
    }
    let compute_median = |mut values: Vec<f64>| *values.select_nth_unstable_by(RUN_COUNT / 2, f64::total_cmp).1;
    let [empty, app] = samples.map(|measurements| measurements.map(compute_median));
    println!("medians of {RUN_COUNT}   first frame  peak memory");
    for (name, [time, memory]) in [("empty", empty), (pack, app), ("more", [app[0] - empty[0], app[1] - empty[1]])] {
        println!("{name:14} {time:8.1} ms {memory:8.1} MiB");
    }
    Ok(())
}

fn run_window(start_time: Instant, options: eframe::NativeOptions, launch: Option<LaunchConfig>) -> anyhow::Result<()> {
    let create_app = |creation: &eframe::CreationContext| MeasuredApp {
        app: launch.map(|launch| App::new(creation, launch)),
        start_time,
        first_frame_time: None,
    };
    eframe::run_native("first_frame", options, Box::new(|creation| Ok(Box::new(create_app(creation)))))
        .map_err(|error| anyhow!("{error}"))
}

struct MeasuredApp {
    app: Option<App>,
    start_time: Instant,
    first_frame_time: Option<Duration>,
}

impl eframe::App for MeasuredApp {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        // The second frame begins when the first is on the screen.
        if ui.ctx().cumulative_frame_nr() > 0 {
            let first_frame = *self.first_frame_time.get_or_insert_with(|| self.start_time.elapsed());
            if self.start_time.elapsed() > WARM_UP_DURATION {
                println!("{} {}", first_frame.as_secs_f64() * 1e3, read_peak_memory_mib().unwrap_or(f64::NAN));
                std::process::exit(0);
            }
        }
        match &mut self.app {
            Some(app) => app.ui(ui, frame),
            // If the window painted nothing, the driver would never compile its shader.
            None => drop(CentralPanel::default().show(ui, |_| ())),
        }
        ui.ctx().request_repaint();
    }
}

fn read_peak_memory_mib() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
