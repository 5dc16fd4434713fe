//! Loads Levelwright's levels, recipes and packs as Bevy assets. With Bevy's feature `file_watcher`, an asset is loaded
//! again whenever the designer exports it.
//!
//! ```no_run
//! use bevy_app::{App, TaskPoolPlugin};
//! use bevy_asset::{AssetPlugin, AssetServer, Handle};
//! use bevy_levelwright::{LevelwrightPlugin, PackAsset};
//!
//! let mut app = App::new();
//! app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), LevelwrightPlugin));
//! let pack: Handle<PackAsset> = app.world().resource::<AssetServer>().load("pack/pack.ron");
//! ```
//!
//! The loaders claim no file extension, so they leave other RON files alone. The handle's type picks the loader.

#![warn(missing_docs)]

use std::collections::HashMap;
use std::error::Error;
use std::io;
use std::ops::Deref;

use bevy_app::{App, Plugin};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, LoadContext};
use bevy_reflect::TypePath;
pub use levelwright;
use levelwright::{Level, Pack, Recipe};

/// Registers the three assets. Add it after Bevy's `AssetPlugin`, which is among the `DefaultPlugins`.
pub struct LevelwrightPlugin;

impl Plugin for LevelwrightPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelAsset>().register_asset_loader(LevelLoader);
        app.init_asset::<RecipeAsset>().register_asset_loader(RecipeLoader);
        app.init_asset::<PackAsset>().register_asset_loader(PackLoader);
    }
}

macro_rules! asset {
    ($(#[$doc:meta])* $asset:ident($inner:ty), $loader:ident: |$bytes:ident, $context:pat_param| $load:expr) => {
        $(#[$doc])*
        #[derive(Asset, TypePath, Clone, Debug)]
        pub struct $asset(pub $inner);

        impl Deref for $asset {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        #[derive(TypePath)]
        struct $loader;

        impl AssetLoader for $loader {
            type Asset = $asset;
            type Settings = ();
            type Error = Box<dyn Error + Send + Sync>;

            async fn load(&self, reader: &mut dyn Reader, _: &(), $context: &mut LoadContext<'_>) -> Result<$asset, Self::Error> {
                let mut $bytes = Vec::new();
                reader.read_to_end(&mut $bytes).await?;
                Ok($asset($load?))
            }
        }
    };
}

asset! {
    /// A level, from its RON file.
    LevelAsset(Level), LevelLoader: |ron, _| Level::from_ron(ron)
}

asset! {
    /// A recipe, from its RON file.
    RecipeAsset(Recipe), RecipeLoader: |ron, _| Recipe::from_ron(ron)
}

asset! {
    /// A whole pack, from the path of its `pack.ron`.
    PackAsset(Pack), PackLoader: |manifest, context| load_pack(manifest, context).await
}

async fn load_pack(manifest: Vec<u8>, context: &mut LoadContext<'_>) -> Result<Pack, Box<dyn Error + Send + Sync>> {
    let mut files = HashMap::new();
    for path in Pack::paths(&manifest)? {
        let beside = context.path().resolve_embed_str(&path)?;
        files.insert(path, context.read_asset_bytes(beside).await?);
    }
    files.insert("pack.ron".to_owned(), manifest);
    Ok(Pack::from_files(|path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()))?)
}
