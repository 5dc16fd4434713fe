//! The `art` command gives a project a tile set and sprites, and lists what it has and lacks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use levelwright_core::Error;
use levelwright_tools::art::{Art, Grid, Layout, Terrain, TileSet, TileUse, Use};

use super::args::{Assignment, ReportArgs, one_of, parse_input};
use super::{Stop, load};

#[derive(Args)]
pub(crate) struct ArtArgs {
    /// The project's .ron file
    project: PathBuf,
    /// A Tiled tile set (.tsx or .tsj), a PNG sheet, `ours` for the sample's, or `none`
    #[arg(long, value_name = "FILE")]
    tiles: Option<PathBuf>,
    /// The side of a sheet's tiles
    #[arg(long, value_name = "PIXELS")]
    tile_size: Option<u32>,
    /// The border round a sheet's tiles
    #[arg(long, value_name = "PIXELS")]
    margin: Option<u32>,
    /// The gap between a sheet's tiles
    #[arg(long, value_name = "PIXELS")]
    spacing: Option<u32>,
    /// How the tiles that join up are arranged in a sheet
    #[arg(long, ignore_case = true, value_parser = one_of(Layout::ALL, |layout| layout.name().into()))]
    layout: Option<Layout>,
    /// The layout's top left tile. Tiles count from 0, in reading order
    #[arg(long, value_name = "TILE", default_value_t = 0, requires = "layout")]
    first: u32,
    /// Whether the tiles that join up are walls or floors
    #[arg(long, ignore_case = true, value_parser = one_of(Terrain::ALL, |terrain| Terrain::NAMES[terrain as usize].into()))]
    joins: Option<Terrain>,
    /// Use a tile as floor, wall, door or door_across, as a row's sprite, or as the joined tile with a mask. A weight can follow, as in 51=floor:0.2
    #[arg(long = "tile", value_name = "TILE=USE", value_parser = parse_use)]
    uses: Vec<TileUse>,
    /// Apply --layout and --tile only in the rooms of this role
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    /// Draw a table's row, or the player, the entrance or the exit, with a PNG file. The file `none` takes the sprite away
    #[arg(long = "sprite", value_name = "NAME=FILE", value_parser = parse_input)]
    sprite_files: Vec<Assignment>,
    /// Take each PNG file in a folder as the sprite of the row that it is named after
    #[arg(long = "sprites", value_name = "DIR")]
    sprite_folder: Option<PathBuf>,
    /// List as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report {
    tiles: Option<TilesReport>,
    sprites: Vec<String>,
}

#[derive(serde::Serialize)]
struct TilesReport {
    name: String,
    grid: Grid,
    shape: String,
    joins: Terrain,
    gaps: Vec<String>,
}

fn parse_use(text: &str) -> Result<TileUse, &'static str> {
    const FORM: &str = "it must be written as in 48=floor, or 51=floor:0.2";
    let (tile, rest) = text.split_once('=').filter(|(_, rest)| !rest.trim().is_empty()).ok_or(FORM)?;
    let (what, weight) = rest.rsplit_once(':').unwrap_or((rest, "1"));
    let Ok(what) = what.parse();
    Ok(TileUse {
        weight: weight.trim().parse().or(Err(FORM))?,
        ..TileUse::plain(tile.trim().parse().or(Err(FORM))?, what)
    })
}

pub(crate) fn art(args: &ArtArgs) -> Result<(), Stop> {
    let mut opened = load::open_whole_project(&args.project)?;
    let art = args.changed(Art::clone(&opened.project.art))?;
    if art != *opened.project.art {
        opened.project.art = art.clone().into();
        load::save_project(&opened)?;
    }
    let tiles = art.tiles.as_ref().map(|set| TilesReport {
        name: set.name.clone(),
        grid: set.grid,
        shape: set.shape.to_string(),
        joins: set.joins,
        gaps: set.gaps(),
    });
    ReportArgs { json: args.json, output: None }.write(
        &Report { tiles, sprites: art.sprite_names() },
        |Report { tiles, sprites }| {
            let mut lines = vec![match tiles {
                Some(TilesReport { name, grid, shape, joins, .. }) if shape != "plain" => {
                    format!("Tiles: {name}, {} pixels, with {joins}s from {shape} tiles", grid.side)
                }
                Some(TilesReport { name, grid, .. }) => {
                    format!("Tiles: {name}, {} pixels, with no tiles that join up", grid.side)
                }
                None => "Tiles: none".to_owned(),
            }];
            lines.extend(tiles.iter().flat_map(|tiles| &tiles.gaps).map(|gap| format!("  {gap}")));
            lines.push(format!("Sprites: {}", if sprites.is_empty() { "none".to_owned() } else { sprites.join(", ") }));
            lines
        },
    )
}

impl ArtArgs {
    fn changed(&self, mut art: Art) -> Result<Art, Error> {
        match self.tiles.as_deref() {
            Some(path) if path == "none" => art.tiles = None,
            Some(path) if path == "ours" => Art::built_in().tiles.into_iter().for_each(|set| art.set_tiles(set)),
            Some(path) => art.set_tiles(TileSet::load(path)?.into()),
            None => {}
        }
        let changes_grid = self.tile_size.or(self.margin).or(self.spacing).is_some();
        if changes_grid || self.layout.is_some() || self.joins.is_some() || !self.uses.is_empty() {
            let mut set = Arc::unwrap_or_clone(
                art.tiles.ok_or_else(|| Error::invalid("the project has no tile set: give one with --tiles"))?,
            );
            let Grid { side, margin, spacing } = set.grid;
            set.set_grid(Grid {
                side: self.tile_size.unwrap_or(side),
                margin: self.margin.unwrap_or(margin),
                spacing: self.spacing.unwrap_or(spacing),
            });
            set.joins = self.joins.unwrap_or(set.joins);
            set = set.validated()?;
            self.layout.map(|layout| set.lay_out(layout, self.first, self.role.as_deref())).transpose()?;
            set.uses.retain(|old| old.role != self.role || self.uses.iter().all(|new| new.what != old.what));
            set.uses.extend(self.uses.iter().map(|new| TileUse { role: self.role.clone(), ..new.clone() }));
            art.tiles = Some(set.validated()?.into());
            art.sprites.retain(|name, _| self.uses.iter().all(|new| new.what != Use::Sprite(name.clone())));
        }
        self.sprite_folder.as_deref().map(|folder| art.add_sprites(folder)).transpose()?;
        for Assignment { key, value } in &self.sprite_files {
            if value == "none" { art.remove_sprite(key) } else { art.set_sprite(key, Path::new(value))? }
        }
        Ok(art)
    }
}
