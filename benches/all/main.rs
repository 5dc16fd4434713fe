//! Every benchmark, beside its peer where it has one.
//!
//! Run with `cargo bench --features internals --bench all`, and add `-- NAME…` for only some.

mod arena;
mod balance;
mod directing;
mod director;
mod dungeon;
mod engines;
mod external;
mod flow;
mod frames;
mod internals;
mod neat;
mod npc;
mod platformer;
mod project;
mod rooms;
mod timing;
mod tune;
mod waves;
mod window;

type Outcome = Result<(), Box<dyn std::error::Error>>;

macro_rules! benchmarks {
    ($($name:ident),+) => { [$((stringify!($name), $name::run as fn() -> Outcome)),+] };
}

fn main() -> Outcome {
    if let [_, word, milliseconds] = &std::env::args().collect::<Vec<_>>()[..]
        && word == "serve"
    {
        return external::serve(milliseconds);
    }
    levelwright_editor::rig::Rig::start_pool();
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in benchmarks![
        dungeon, arena, director, directing, rooms, flow, platformer, waves, neat, npc, tune, balance, external,
        engines, project, frames, window
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            eprintln!("\n# {name}");
            run()?;
        }
    }
    Ok(())
}
