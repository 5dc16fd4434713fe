//! Generating through the C library and the WebAssembly, against Rust with the same JSON.
//!
//! `LEVELWRIGHT_ARCHIVE` names the folder that `packaging/archive.sh` wrote. It needs `cc`, `node` and `gzip`.

use std::hint::black_box;
use std::process::Command;

use levelwright::{Kind, Recipe};

use crate::Outcome;
use crate::timing::{median, seconds};

const ROUNDS: usize = 5;
const ROUND_SECONDS: f64 = 0.25;

fn output(program: &str, args: &[&str]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let output = Command::new(program).args(args).output()?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

pub fn run() -> Outcome {
    let Ok(archive) = std::env::var("LEVELWRIGHT_ARCHIVE") else {
        println!("skipped, since LEVELWRIGHT_ARCHIVE names no folder of packaging/archive.sh");
        return Ok(());
    };
    let (scratch, sources) = (tempfile::tempdir()?, concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engines"));
    let [program, file] = ["generate", "recipe.ron"].map(|name| scratch.path().join(name).display().to_string());
    let flags = [format!("-I{archive}/c/include"), format!("-L{archive}/c/lib"), format!("-Wl,-rpath,{archive}/c/lib")];
    output(
        "cc",
        &[&format!("{sources}/generate.c"), &flags[0], &flags[1], &flags[2], "-llevelwright_c", "-o", &program],
    )?;
    let zipped = output("gzip", &["--stdout", &format!("{archive}/web/levelwright.wasm")])?;
    println!("the WebAssembly is {:.2} MB gzipped", zipped.len() as f64 / 1e6);

    for kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::External) {
        let recipe = Recipe::preset(kind.name())?;
        std::fs::write(&file, recipe.to_ron())?;
        let in_rust = |count| {
            seconds(|| (0..count).for_each(|seed| drop(black_box(recipe.generate(seed).map(|level| level.to_json())))))
                .0
        };
        let count = (ROUND_SECONDS / in_rust(8) * 8.0).ceil() as u32;
        let [script, package, levels] =
            [format!("{sources}/generate.mjs"), format!("{archive}/web"), count.to_string()];
        let mut ratios = Vec::new();
        for _ in 0..ROUNDS {
            let rust = in_rust(count);
            let c: f64 = String::from_utf8(output(&program, &[&file, &levels])?)?.parse()?;
            let wasm: f64 = String::from_utf8(output("node", &[&script, &package, &file, &levels])?)?.parse()?;
            ratios.push([c / rust, wasm / rust]);
        }
        let [c, wasm] = [0, 1].map(|host| median(ratios.iter().map(|ratio| ratio[host])));
        println!("{}: C takes {c:.2} times as long as Rust, and the WebAssembly {wasm:.2} times", kind.name());
    }
    Ok(())
}
