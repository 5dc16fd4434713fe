//! Saving, opening and exporting projects of 1,000 and 10,000 kept dungeons, on every core.

use std::process::Command;

use crate::Outcome;
use crate::internals::Project;
use crate::timing::{median, seconds};

pub fn run() -> Outcome {
    for count in [1000, 10_000] {
        let folder = tempfile::tempdir()?;
        let (file, project) = (folder.path().join("game.ron"), Project::of_dungeons(count)?);
        let (saved, saving) = seconds(|| project.save(&file));
        let opened = median((0..3).map(|_| seconds(|| Project::open(&file).expect("it was just saved")).0));
        let (exported, exporting) = seconds(|| project.export(&folder.path().join("pack")));
        saving.and(exporting)?;
        println!("{count} levels: saved in {saved:.2} s, opened in {opened:.2} s, exported in {exported:.2} s");

        // `ratings` opens the project and, with none to write, does no more.
        let mut timed = Command::new("time");
        if let Ok(output) = timed.args(["-f", "%M", env!("CARGO_BIN_EXE_levelwright"), "ratings"]).arg(&file).output() {
            let kilobytes: f64 = String::from_utf8(output.stderr)?.lines().last().unwrap_or_default().parse()?;
            println!("  opening alone peaks at {:.0} MB, by GNU time", kilobytes / 1000.0);
        }
    }
    Ok(())
}
