//! Finishing a map that was made elsewhere.

use levelwright_core::{Checks, LevelContent, Problem, Stream};

use super::flood_fill::FloodFill;
use super::regions::Regions;
use super::site::{SiteRules, far_from, pick};
use super::{Dungeon, Things, Tiles};

impl Dungeon {
    /// Walls in a map's floor, and places a missing entrance or exit as in a generated level.
    #[doc(hidden)]
    pub fn from_imported_map(mut tiles: Tiles, things: Things) -> Result<Self, Problem> {
        tiles.walls = tiles.walls.or(&tiles.walkable.outline());
        let mut free = tiles.walkable.without(&tiles.doors);
        things.positions().for_each(|at| free.put(at, false));
        let regions = Regions::of(&tiles.walkable);
        let largest = regions.sizes().into_iter().enumerate().max_by_key(|&(_, size)| size).map(|(region, _)| region);
        let on_largest = |at: super::Position| regions.at(at.x.into(), at.y.into()) == largest;
        let first = things.entrance.or(things.exit).or_else(|| pick(&mut free.clone(), Stream::new(0), on_largest));
        let cause = match largest {
            Some(_) => "the map has no room for the entrance: every tile of its floor is taken",
            None => "the map has no floor: check the legend",
        };
        let first = first.ok_or_else(|| Problem::Invalid(cause.to_owned()))?;
        let reached = free.and(&FloodFill::new(&tiles.walkable, first).spread_fully().reached());
        let rules = SiteRules { seed: 0, min_exit_distance: 70, least_walk: 1, safe_distance: 0 };
        let other = far_from(first, &tiles, &reached, &rules, Stream::new(1), &mut Checks::warning()).unwrap_or(first);
        let [entrance, exit] = match (things.entrance, things.exit) {
            (None, Some(exit)) => [other, exit],
            (_, exit) => [first, exit.unwrap_or(other)],
        };
        Self { objects: things.objects, enemies: things.enemies, ..Self::bare(tiles, entrance, exit) }.validate()
    }
}
