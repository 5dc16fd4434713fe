//! Saving, opening and exporting projects of 1,000 and 10,000 kept dungeons.
//!
//! Run with `cargo bench --features internals --bench project`.

use std::path::Path;
use std::time::Instant;

use levelwright::{Error, internals};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for count in [1000, 10_000] {
        let folder = tempfile::tempdir()?;
        let (file, mut project) = (folder.path().join("game.ron"), internals::Project::of_dungeons(count)?);
        let timed = |work: &mut dyn FnMut(&Path) -> Result<(), Error>, path: &Path| {
            let started = Instant::now();
            work(path).map(|()| started.elapsed())
        };
        let saved = timed(&mut |path| project.save(path), &file)?;
        let opened = timed(&mut |path| project.open(path), &file)?;
        let exported = timed(&mut |path| project.export(path), &folder.path().join("pack"))?;
        println!("{count} levels: saved in {saved:.2?}, opened in {opened:.2?}, exported in {exported:.2?}");
    }
    Ok(())
}
