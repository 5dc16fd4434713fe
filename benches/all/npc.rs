//! Encounters and battles a second, on one thread. The author's grammar is measured when its folder is there.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use levelwright::npc::Logs;
use levelwright::{Level, Recipe};

use crate::{Outcome, internals};

const ENCOUNTERS: u32 = 10_000;
const BATTLES_EACH: u32 = 20;

pub fn run() -> Outcome {
    let mut recipes = vec![("the shipped grammar".to_owned(), Recipe::preset("npc")?)];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/npc-grammar");
    for logs in ["logs-level-1.json", "logs-level-10.json"].into_iter().filter(|_| folder.is_dir()) {
        let mut recipe = Recipe::preset("npc")?;
        recipe.load_grammar(folder.join("Grammar.txt"))?;
        recipe.set_logs(Logs::load(folder.join(logs))?)?;
        recipes.push((format!("the author's grammar with {logs}"), recipe));
    }
    for (what, recipe) in recipes {
        let started = Instant::now();
        let levels: Vec<Level> = (0..ENCOUNTERS).map(|seed| recipe.generate(seed)).collect::<Result<_, _>>()?;
        println!("{what}: {:.0} encounters a second", f64::from(ENCOUNTERS) / started.elapsed().as_secs_f64());
        for bot in ["novice", "greedy", "adaptive"] {
            let started = Instant::now();
            black_box(internals::play_each(&recipe, &levels, bot, BATTLES_EACH));
            let rate = f64::from(ENCOUNTERS * BATTLES_EACH) / started.elapsed().as_secs_f64();
            println!("  {bot}: {rate:.0} battles a second");
        }
    }
    Ok(())
}
