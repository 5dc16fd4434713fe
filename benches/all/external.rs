//! What Levelwright adds to a request to an outside program, and how processes and cancelling hold up.
//!
//! The program is this benchmark itself, started again with `serve` and the milliseconds that a level takes.

use std::hint::spin_loop;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use levelwright::Recipe;
use levelwright_core::Cancel;
use levelwright_external::Program;
use levelwright_tools::explore::{Seeds, sweep_all};
use levelwright_tools::external;
use serde_json::{Value, json};

use crate::Outcome;
use crate::timing::{median, pool, seconds};

pub fn serve(milliseconds: &str) -> Outcome {
    let work = Duration::from_millis(milliseconds.parse()?);
    for line in std::io::stdin().lines() {
        let (request, started) = (serde_json::from_str::<Value>(&line?)?, Instant::now());
        let param = |key| json!({"key": key, "type": "float", "min": 0, "max": 1});
        let result = match request["method"].as_str() {
            Some("describe") => {
                let params = ["a", "b", "c", "d"].map(param);
                json!({"protocol": 1, "name": "spin", "version": "1", "params": params, "metrics": [{"key": "a"}]})
            }
            _ => {
                // The game computes, as a real one does, and so needs a core.
                while started.elapsed() < work {
                    spin_loop();
                }
                json!({"metrics": {"a": request["params"]["params"]["a"]}, "tiles": vec![".".repeat(32); 16]})
            }
        };
        println!("{}", json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
    }
    Ok(())
}

pub fn run() -> Outcome {
    let home = tempfile::tempdir()?;
    external::use_home(home.path().to_owned());
    let program = std::env::current_exe()?.display().to_string();
    let connect = |milliseconds: &str| {
        let command = [&program, "serve", milliseconds].map(str::to_owned).to_vec();
        let program = Program { command, site: Some(external::site_in(home.path())), ..Program::default() };
        external::connect(program, None, &Cancel::default()).map(|connected| connected.recipe)
    };
    let mut first = 0;
    let mut seconds_for_each = |recipe: &Recipe, threads: usize, count: u32| {
        median((0..5).map(|_| {
            first += count;
            let cancel = Cancel::default();
            let draw = || {
                sweep_all(Seeds { first, count }, &cancel, |seed| recipe.roll(seed, &cancel).level.expect("it answers"))
            };
            seconds(|| pool(threads).install(draw)).0 / f64::from(count)
        }))
    };

    let instant = seconds_for_each(&connect("0")?, 1, 4000);
    println!(
        "a request to a program that answers at once, drawing, the cache and the program included: {:.3} ms",
        1e3 * instant
    );
    println!("of which a bare loop over the same pipes takes: {:.3} ms", 1e3 * bare_round_trip(&program)?);
    let slow = connect("10")?;
    let [one, two] = [1, 2].map(|threads| seconds_for_each(&slow, threads, 200));
    println!(
        "a game of 10 ms: {:.1} levels a second in one process, {:.1} in two: {:.2} times",
        1.0 / one,
        1.0 / two,
        one / two
    );

    let (mut hung, cancel) = (slow.clone(), Cancel::default());
    external::allow_everything();
    hung.change_program(|program| program.command[2] = "600000".to_owned())?;
    let stopped = std::thread::scope(|threads| {
        let rolling = threads.spawn(|| hung.roll(0, &cancel));
        std::thread::sleep(Duration::from_millis(500));
        cancel.cancel();
        seconds(|| rolling.join()).0
    });
    println!("cancelling a request that hangs, until its process is gone: {stopped:.2} s");
    external::shut_down();
    Ok(())
}

fn bare_round_trip(program: &str) -> Result<f64, Box<dyn std::error::Error>> {
    const COUNT: u32 = 4000;
    let mut child = Command::new(program).args(["serve", "0"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("it has pipes")?;
    let request = json!({"id": 1, "method": "generate", "params": {"params": {"a": 0.5}}}).to_string() + "\n";
    let mut answers = BufReader::new(output).lines();
    let (time, asked) = seconds(|| {
        (0..COUNT).try_for_each(|_| input.write_all(request.as_bytes()).and(answers.next().transpose()).map(drop))
    });
    drop(input);
    asked.and(child.wait())?;
    Ok(time / f64::from(COUNT))
}
