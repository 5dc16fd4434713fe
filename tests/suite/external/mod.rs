//! A studio's own program: every command on it, its changes, its faults, its consent, and budgets.

mod budgets;
mod changes;
mod commands;
mod consent;
mod faults;
mod helpers;
mod verdicts;

use levelwright_tools::files::Overwrite;
use levelwright_tools::project::{OnDisk, Project, RecipeSlot};

use crate::support::{Mines, open_connected, run};

/// Saves a project beside the program, with its recipe as `Mines` and one kept level, and returns the project's path.
fn project_of(mines: &Mines) -> String {
    let (mut project, recipe, path) = (Project::blank(), open_connected(&mines.recipe), mines.scratch.path("game.ron"));
    let level = recipe.generate(7).unwrap();
    levelwright_tools::external::restart(recipe.program().unwrap());
    project.slots = vec![RecipeSlot::new("Mines", recipe)];
    project.keep(level, 0);
    OnDisk::new(path.as_ref()).save(&project, 0, Overwrite::OnlyOurs).unwrap();
    path
}

/// Returns the standard output and standard error of a command that must succeed.
#[track_caller]
fn texts(args: &[&str]) -> [String; 2] {
    let output = run(args);
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{args:?}: {}", texts[1]);
    texts
}
