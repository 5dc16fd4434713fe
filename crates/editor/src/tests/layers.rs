//! The editor has four layers, and no layer imports from one above it.

use std::path::Path;

/// Every source file in a folder and below it, with its text.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.is_dir() {
        true => sources(&path),
        false => vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())],
    };
    paths.flat_map(read).collect()
}

#[test]
fn no_layer_imports_one_above_it_and_only_a_games_own_folder_names_that_game() {
    const GAMES: [&str; 4] = ["shooter", "platformer", "defence", "rpg"];
    let games_but = |own: &str| -> Vec<String> {
        let others = GAMES.iter().filter(|&&game| game != own);
        others.flat_map(|game| [format!("levelwright_{game}"), format!("kinds::{game}")]).collect()
    };
    let shared = [
        ("ui", &["model", "panels", "kinds", "shell"][..]),
        ("model", &["panels", "kinds", "shell"]),
        ("panels", &["kinds", "shell"]),
    ];
    let shared = shared.map(|(layer, above)| (layer.to_owned(), above, games_but("")));
    let kinds = GAMES.map(|game| (format!("kinds/{game}"), &["shell"][..], games_but(game)));
    for (folder, above, games) in shared.into_iter().chain(kinds) {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
        assert!(!files.is_empty());
        for forbidden in above.iter().map(|layer| format!("crate::{layer}")).chain(games) {
            let found: Vec<_> =
                files.iter().filter(|(_, text)| text.contains(&forbidden)).map(|(path, _)| path).collect();
            assert!(found.is_empty(), "{found:?} use {forbidden}");
        }
    }
}
