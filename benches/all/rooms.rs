//! Evolving rooms on one thread, and the bot-played studies of threat and of the swarm.
//! With `-- rooms --duels` it prints `presets/duels.ron` instead.

use std::time::Instant;

use levelwright::{Error, Recipe};

use crate::{Outcome, internals};

fn recipe(preset: &str, settings: &str) -> Result<Recipe, Error> {
    let mut recipe = Recipe::preset(preset)?;
    settings
        .split_whitespace()
        .filter_map(|setting| setting.split_once('='))
        .try_for_each(|(key, value)| recipe.set(key, value))?;
    Ok(recipe)
}

pub fn run() -> Outcome {
    if std::env::args().any(|argument| argument == "--duels") {
        let line = |row: &[f64]| row.iter().map(|damage| format!(" {damage:.2},")).collect::<String>();
        println!("[\n{}]", internals::duels().chunks(16).map(|row| format!("   {}\n", line(row))).collect::<String>());
        return Ok(());
    }
    for preset in ["rooms", "rooms/paper"] {
        let recipe = recipe(preset, "")?;
        let time = |seed| {
            let started = Instant::now();
            recipe.generate(seed).map(|_| started.elapsed())
        };
        let mut times = (0..101).map(time).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        println!("{preset}: a median of {:.1?} a level, and at most {:.1?}", times[50], times[100]);
    }
    for threat in ["sum", "measured"] {
        let recipe = recipe("rooms/paper", &format!("threat={threat} movement=cycle room_threshold=100..600"))?;
        let ([sum, measured], rooms) = internals::threat_correlations(&recipe, 0..200)?;
        println!(
            "filled by {threat}: over {rooms} rooms, damage correlates {sum:.2} with the sum and {measured:.2} with the measured threat"
        );
    }
    for settings in ["chase", "chase lead=1", "swarm", "swarm decay=0", "swarm lead=1", "swarm lead=1 decay=0"] {
        let recipe = recipe("dungeon", &format!("movement={settings}"))?;
        let [still, moving] = [false, true].map(|moves| internals::pursuit_seconds(&recipe, moves, 201));
        let told =
            |seconds: Vec<f32>| format!("a median of {:.1} s, nine in ten within {:.1} s", seconds[100], seconds[180]);
        println!("{settings}: a still player in {}; a moving one in {}", told(still?), told(moving?));
    }
    Ok(())
}
