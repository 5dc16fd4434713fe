//! The plugin in an app with no window.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{Asset, AssetPlugin, AssetServer, Assets, Handle, LoadState};
use bevy_levelwright::levelwright::{Pack, Recipe};
use bevy_levelwright::{LevelAsset, LevelwrightPlugin, PackAsset, RecipeAsset};

const RELEASED_PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/released/format-1/pack");

fn app_in(folder: &Path) -> App {
    let (mut app, file_path) = (App::new(), folder.display().to_string());
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), assets, LevelwrightPlugin));
    app
}

fn load<A: Asset>(app: &App, path: &'static str) -> Handle<A> {
    app.world().resource::<AssetServer>().load(path)
}

fn get<'a, A: Asset>(app: &'a App, handle: &Handle<A>) -> Option<&'a A> {
    app.world().resource::<Assets<A>>().get(handle)
}

#[track_caller]
fn run_until(app: &mut App, is_done: impl Fn(&App) -> bool) {
    let gives_up = Instant::now() + Duration::from_secs(120);
    while !is_done(app) {
        assert!(Instant::now() < gives_up, "it never happened");
        app.update();
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn copy_pack(to: &Path) {
    for path in Pack::paths(fs::read(Path::new(RELEASED_PACK).join("pack.ron")).unwrap())
        .unwrap()
        .into_iter()
        .chain(["pack.ron".into()])
    {
        fs::create_dir_all(to.join(&path).parent().unwrap()).unwrap();
        fs::copy(Path::new(RELEASED_PACK).join(&path), to.join(&path)).unwrap();
    }
}

#[test]
fn a_level_and_a_recipe_load_and_the_level_follows_its_file() {
    let (folder, recipe) = (tempfile::tempdir().unwrap(), Recipe::preset("dungeon").unwrap());
    let [first, second] = [1, 2].map(|seed| recipe.generate(seed).unwrap());
    fs::write(folder.path().join("level.ron"), first.to_ron()).unwrap();
    fs::write(folder.path().join("recipe.ron"), recipe.to_ron()).unwrap();
    let mut app = app_in(folder.path());
    let (level, loaded) = (load::<LevelAsset>(&app, "level.ron"), load::<RecipeAsset>(&app, "recipe.ron"));
    run_until(&mut app, |app| get(app, &level).is_some() && get(app, &loaded).is_some());
    assert_eq!(get(&app, &level).unwrap().0, first);
    assert_eq!(get(&app, &loaded).unwrap().generate(2).unwrap(), second);

    fs::write(folder.path().join("level.ron"), second.to_ron()).unwrap();
    run_until(&mut app, |app| get(app, &level).unwrap().0 == second);
}

#[test]
fn a_pack_loads_and_follows_an_export() {
    let folder = tempfile::tempdir().unwrap();
    copy_pack(&folder.path().join("pack"));
    let (mut app, wanted) = (app_in(folder.path()), Pack::load(RELEASED_PACK).unwrap());
    let pack = load::<PackAsset>(&app, "pack/pack.ron");
    run_until(&mut app, |app| get(app, &pack).is_some());
    assert_eq!(get(&app, &pack).unwrap().levels(), wanted.levels());

    let manifest = folder.path().join("pack/pack.ron");
    let version = format!("version: {:?}", wanted.version());
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace(&version, "version: \"next\"")).unwrap();
    run_until(&mut app, |app| get(app, &pack).unwrap().version() == "next");
}

#[test]
fn a_damaged_pack_fails_to_load_and_its_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    copy_pack(folder.path());
    let damaged = Pack::paths(fs::read(folder.path().join("pack.ron")).unwrap()).unwrap().remove(0);
    fs::write(folder.path().join(&damaged), "(").unwrap();
    let mut app = app_in(folder.path());
    let pack = load::<PackAsset>(&app, "pack.ron");
    let state = |app: &App| app.world().resource::<AssetServer>().load_state(&pack);
    run_until(&mut app, |app| state(app).is_failed());
    assert!(matches!(state(&app), LoadState::Failed(error) if error.to_string().contains(&damaged)));
}
