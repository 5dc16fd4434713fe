//! The interface's own work in a frame while a slider is dragged and the background work runs, and how soon the plots refill.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use levelwright::{Kind, Recipe};
use levelwright_editor::rig::{FrameTime, Rig};

use crate::Outcome;
use crate::internals::Project;
use crate::timing::{median, quantile, seconds};

const FRAMES: u32 = 400;

fn report(name: &str, times: &[FrameTime]) {
    let milliseconds = |clock: fn(&FrameTime) -> Duration| {
        [0.5, 0.99].map(|share| quantile(times.iter().map(|time| 1e3 * clock(time).as_secs_f64()), share))
    };
    let ([middle, slow], [_, slow_elapsed]) = (milliseconds(|time| time.own), milliseconds(|time| time.elapsed));
    println!(
        "{name}: {middle:.1} ms a frame, and at the 99th percentile {slow:.1} ms, or {slow_elapsed:.1} ms elapsed"
    );
}

/// Runs `work` while a thread of the usual priority spins on every core, as a game or a compiler would.
fn beside_busy_threads(work: impl FnOnce()) {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| while !std::hint::black_box(&is_done).load(Ordering::Relaxed) {});
        }
        work();
        is_done.store(true, Ordering::Relaxed);
    });
}

fn with(preset: &str, settings: &[(&str, &str)]) -> Result<Rig, levelwright::Error> {
    let (mut rig, mut recipe) = (Rig::start(), Recipe::preset(preset)?);
    settings.iter().try_for_each(|(key, value)| recipe.set(key, value))?;
    rig.open(recipe);
    Ok(rig)
}

pub fn run() -> Outcome {
    let (starting, mut rig) = seconds(Rig::start);
    println!("the sample project and its first frame, with no window: {:.0} ms", 1e3 * starting);
    rig.show(Kind::Dungeon);
    let mut refill = |name: &str| {
        let refills = (0..15).map(|turn| rig.refill("tiles_per_enemy", [30.0 + f64::from(turn), 90.0]).as_secs_f64());
        println!("a plot of 1,000 dungeons refills in {:.0} ms{name}", 1e3 * median(refills));
    };
    refill("");
    beside_busy_threads(|| refill(" beside a busy program"));

    // The end of a range moves the plots and the bots as well as the level.
    for &kind in Kind::ALL {
        let mut rig = Rig::start();
        rig.show(kind);
        report(&format!("{}, a value", kind.name()), &rig.drag(" slider", FRAMES));
        report(&format!("{}, a range", kind.name()), &rig.drag(" range end", FRAMES));
    }
    rig.show_campaign();
    report("the campaign", &rig.drag("Difficulty curve", FRAMES));
    drop(rig);
    report(
        "512 x 512",
        &with("dungeon", &[("width", "512"), ("height", "512")])?.drag("Tiles per enemy slider", FRAMES),
    );
    for steps in [0, 3, 7] {
        let mut rig = with("dungeon", &[("width", "512"), ("height", "512")])?;
        rig.zoom_in(steps);
        report(&format!("512 x 512 with art, panned after {steps} steps of zoom"), &rig.drag("Level", FRAMES));
    }
    report(
        "1,000 platforms",
        &with("platformer", &[("path_length", "830"), ("branches", "40"), ("branch_length", "0.012")])?
            .drag(" slider", FRAMES),
    );
    report("10,000 kept levels", &Rig::of(Project::of_dungeons(10_000)?.0).drag("Tiles per enemy slider", FRAMES));
    Ok(())
}
