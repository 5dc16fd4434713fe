//! Built as a game whose serde_json keeps the order of keys, this checks that NPC recipes give the released ids.

use levelwright::Recipe;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    assert_eq!(serde_json::json!({"b": 0, "a": 0}).to_string(), r#"{"b":0,"a":0}"#, "preserve_order is off");
    let released = std::env::args().nth(1).ok_or("give the folder of the released files")?;
    for line in std::fs::read_to_string(format!("{released}/npc-levels.txt"))?.lines() {
        let (name, ids) = line.split_once(' ').ok_or("a line has no ids")?;
        let recipe = Recipe::load(format!("{released}/recipes/{name}.ron"))?;
        for (seed, id) in (0..).zip(ids.split(' ')) {
            assert_eq!(recipe.generate(seed)?.id().to_string(), id, "{name}, seed {seed}");
        }
    }
    Ok(())
}
