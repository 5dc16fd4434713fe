//! Programs that misbehave give a clear message, lose nothing, and leave no process behind.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use levelwright_core::Cancel;
use serde_json::{Value, json};

use super::texts;
use crate::support::{Mines, command, csv_rows, json, open_connected, refuses, replace, stdout};

/// Waits for something that must happen. The limit only keeps a broken test from running for ever.
#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A process that has ended is listed as a zombie until its parent has taken note.
#[track_caller]
fn assert_all_end(mines: &Mines) {
    let pids = mines.take("pids");
    assert!(!pids.is_empty());
    wait_until(|| {
        let states = Command::new("ps").args(["-o", "stat=", "-p", &pids.join(",")]).output().unwrap().stdout;
        String::from_utf8_lossy(&states).lines().all(|state| state.trim_start().starts_with('Z'))
    });
}

fn has_hung(mines: &Mines) -> bool {
    std::fs::read_to_string(mines.scratch.path("pids")).unwrap().lines().count() > 1
}

#[test]
fn a_fault_fails_only_its_own_request_which_is_counted_and_can_be_repeated() {
    for (fault, words) in [
        ("crash", "ended before it answered (exit status: 3).\nThe end of its log:\n  the shaft caved in"),
        ("hang", "did not answer within 3 s"),
        ("chatter", "still loading"),
        ("flood", "past the limit of 64 MiB"),
        ("nan", "NaN or Infinity"),
        ("omit", "its `metrics` lack `open`"),
        ("image", "`image` is no PNG file"),
    ] {
        // A failure in a process that several requests share must not take the others with it.
        for concurrency in if matches!(fault, "crash" | "nan") { &[1, 4][..] } else { &[1] } {
            let Some(mines) = Mines::connect(json!({})) else { return };
            let clean = csv_rows(&stdout(&["sample", &mines.recipe, "--count", "8"]));
            let every: u64 = clean[3]["game_seed"].parse().unwrap();
            mines.set_up(json!({"fault": fault, "every": every, "seconds": 0.02, "describe": {"version": "2", "concurrency": concurrency}}));
            if matches!(fault, "hang" | "chatter") {
                replace(&mines.recipe, "description:", "timeout: 3, description:");
            }

            let [rows, said] = texts(&["sample", &mines.recipe, "--count", "8"]);
            let mut rows = csv_rows(&rows);
            let failure = rows.remove(3).remove("failure").unwrap();
            assert!(
                failure.contains(words) && said.contains("1 of 8 requests to the program failed"),
                "{fault}: {failure}{said}"
            );
            assert_eq!(rows, [&clean[..3], &clean[4..]].concat(), "{fault}");
            let repeat: Value = serde_json::from_str(failure.lines().last().unwrap()).unwrap();
            assert_eq!((&repeat["method"], &repeat["params"]["seed"]), (&json!("generate"), &json!(every)));
            assert_all_end(&mines);
        }
    }
}

#[test]
fn failures_are_in_every_report() {
    let Some(mines) = Mines::connect(json!({"fault": "omit", "every": 23})) else { return };
    let page = mines.scratch.path("report.html");
    for command in [
        &["balance", "--count", "60"][..],
        &["matters", "--metric", "open"],
        &["compare", &mines.recipe, "--count", "60"],
    ] {
        let report = json(&[&command[..1], &[&mines.recipe, "--json"], &command[1..]].concat());
        assert!(report["failed_requests"].as_u64().unwrap() > 0, "{command:?}");
    }
    stdout(&["report", &mines.recipe, "--count", "60", "-o", &page]);
    assert!(std::fs::read_to_string(page).unwrap().contains("requests to the program failed"));
}

#[test]
fn a_run_gives_up_after_five_failures_in_a_row_and_replaces_no_earlier_result() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let [rows, tuned] = ["rows.csv", "tuned.ron"].map(|name| mines.scratch.path(name));
    stdout(&["sample", &mines.recipe, "--count", "3", "-o", &rows]);
    let earlier = std::fs::read(&rows).unwrap();
    mines.set_up(json!({"fault": "crash", "describe": {"version": "2"}}));
    mines.take("requests");
    refuses(
        1,
        &["sample", &mines.recipe, "--threads", "1", "-o", &rows],
        &["gave up after 5 failures in a row", "caved in"],
    );
    assert_eq!((mines.take("requests").len(), std::fs::read(&rows).unwrap()), (5, earlier));
    refuses(1, &["tune", &mines.recipe, "--target", "open=1..2", "-o", &tuned], &["gave up"]);
    assert!(!std::fs::exists(tuned).unwrap());
}

#[test]
fn noise_and_answers_out_of_order_change_nothing_and_a_rejected_draw_is_drawn_again() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let sample = || stdout(&["sample", &mines.recipe, "--count", "24", "--playtest"]);
    let clean = sample();
    mines.set_up(json!({"fault": "noise", "describe": {"version": "2"}}));
    assert_eq!(sample(), clean);
    mines.take("pids");
    mines.set_up(json!({"seconds": 0.02, "describe": {"version": "3", "concurrency": 8}}));
    assert_eq!((sample(), mines.take("pids").len()), (clean, 1));

    mines.set_up(json!({"fault": "reject", "every": 2, "describe": {"version": "4"}}));
    assert!(csv_rows(&sample()).iter().all(|row| row["game_seed"].parse::<u32>().unwrap() % 2 == 1));
    refuses(1, &["generate", &mines.recipe, "--set", "game_seed=2"], &["rejected 100 draws in a row", "too narrow"]);
}

#[test]
fn a_hung_program_and_its_children_end_when_the_work_is_cancelled_or_levelwright_is_killed() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    mines.set_up(json!({"fault": "hang"}));
    replace(&mines.recipe, "description:", "timeout: 600, description:");
    let (recipe, cancel) = (open_connected(&mines.recipe), Cancel::default());
    mines.take("pids");
    std::thread::scope(|threads| {
        let rolling = threads.spawn(|| recipe.roll(1, &cancel).level);
        wait_until(|| has_hung(&mines));
        cancel.cancel();
        wait_until(|| rolling.is_finished());
    });
    assert_eq!(cancel.spending().failed, 0);
    assert_all_end(&mines);

    let mut levelwright = command(&["generate", &mines.recipe]).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| has_hung(&mines));
    levelwright.kill().and_then(|()| levelwright.wait()).unwrap();
    assert_all_end(&mines);
}
