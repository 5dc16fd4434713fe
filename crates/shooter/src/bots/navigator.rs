//! Choosing where a bot goes, which is the main difference between the styles.

use glam::Vec2;

use super::table::Style;
use crate::TICKS_PER_SECOND;
use crate::arena::{Cell, Ground, LootKind, Map, Paths, Route, STEP_COST, Sight};
use crate::dungeon::Position;

/// A tour has a spot to look at in each square of this many tiles.
const SPOT_SPACING: u16 = 4;
/// The most cells that a bot searches for a goal: on a tour, and when it only wants a pack on the way.
const TOUR_CELLS: usize = 1500;
const DETOUR_CELLS: usize = 70;
/// A bot sets off for the exit when the time left is about this many times the walk there.
const TIME_MARGIN: f32 = 4.0;

pub(super) struct Navigator {
    style: Style,
    from_exit: Paths,
    paths: Paths,
    route: Route,
    planned_tick: u32,
    /// The tour's spots that the bot has not looked at yet, sorted.
    spots: Vec<Cell>,
    /// Every spot of the tour, kept so that a hunt can go round again while enemies are left.
    all_spots: Vec<Cell>,
    /// The cells of the loot, nests and enemy that the bot wants to reach, sorted.
    wanted: Vec<Cell>,
    /// Where a fighter or a hunter last saw an enemy.
    pub last_enemy: Option<Vec2>,
    is_late: bool,
}

impl Navigator {
    pub fn new(style: Style, sight: Sight) -> Self {
        let map = &sight.scenery().map;
        let mut from_exit = Paths::default();
        from_exit.search(map, sight.walker(), map.cell_at(sight.scenery().exit), usize::MAX, |_| false);
        let tours = style != Style::Rusher || sight.must_kill_all();
        let spots = if tours { spots(map, &from_exit) } else { Vec::new() };
        Self {
            style,
            from_exit,
            paths: Paths::default(),
            route: Route::default(),
            planned_tick: 0,
            all_spots: if sight.must_kill_all() { spots.clone() } else { Vec::new() },
            spots,
            wanted: Vec::new(),
            last_enemy: None,
            is_late: false,
        }
    }

    /// Whether the bot has given up touring and fighting, for lack of time, health or ammo. In `kill_all` it cannot.
    pub fn is_retreating(&self, sight: Sight) -> bool {
        let body = &sight.player().body;
        !sight.must_kill_all() && (self.is_late || body.health_share() < 0.3 || body.trigger.is_spent())
    }

    /// Whether the bot can still reach the exit in time, but only if it stops dodging.
    pub fn is_in_a_hurry(&self, sight: Sight) -> bool {
        self.is_late
            && (0.8 * self.walk_seconds(sight)..1.5 * self.walk_seconds(sight) + 5.0).contains(&sight.seconds_left())
    }

    fn walk_seconds(&self, sight: Sight) -> f32 {
        let cost = self.from_exit.cost(sight.scenery().map.cell_at(sight.player().body.at)).unwrap_or(0);
        cost as f32 / STEP_COST as f32 / sight.player().speed
    }

    /// The cell to step into, or `None` when the exit cannot be reached and nothing else is wanted.
    pub fn next_cell(&mut self, sight: Sight) -> Option<Cell> {
        let (map, at) = (&sight.scenery().map, sight.player().body.at);
        let look_distance = match self.style {
            Style::Fighter | Style::Rusher => 6.0,
            Style::Explorer if sight.must_kill_all() => 4.5,
            Style::Explorer => 3.0,
        };
        let is_seen = |there: Vec2| there.distance_squared(at) < look_distance * look_distance && sight.sees(there);
        let rows = map.rows_near(at, look_distance);
        let [first, end] = [rows.start, rows.end].map(|cell| self.spots.partition_point(|&spot| spot < cell));
        let seen = self.spots.extract_if(first..end, |&mut spot| is_seen(map.centre(spot))).count();
        self.last_enemy.take_if(|last_enemy| last_enemy.distance(at) < 1.5);

        let is_fresh = sight.tick() - self.planned_tick < TICKS_PER_SECOND && seen == 0;
        let here = map.cell_at(at);
        self.route.next(map, at).filter(|&next| is_fresh && next != here).or_else(|| {
            self.plan(sight, here);
            self.route.next(map, at)
        })
    }

    fn plan(&mut self, sight: Sight, here: Cell) {
        self.planned_tick = sight.tick();
        let is_hunting = sight.must_kill_all();
        self.is_late |= !is_hunting && sight.seconds_left() < TIME_MARGIN * self.walk_seconds(sight) + 10.0;
        let is_touring = self.style != Style::Rusher && !self.is_retreating(sight);
        self.list_wants(sight, is_touring);
        if is_hunting {
            return self.plan_hunt(sight, here);
        }

        let spots = if is_touring { &self.spots[..] } else { &[] };
        let is_goal = |cell| self.wanted.binary_search(&cell).is_ok() || spots.binary_search(&cell).is_ok();
        let most_cells = if is_touring { TOUR_CELLS } else { DETOUR_CELLS };
        let has_goals = !(self.wanted.is_empty() && spots.is_empty());
        let found =
            has_goals.then(|| self.paths.search(&sight.scenery().map, sight.walker(), here, most_cells, is_goal));
        self.route = match found.flatten() {
            Some(goal) => self.paths.route_to(goal),
            None if self.from_exit.cost(here).is_some() => Route::through(self.from_exit.way_back(here).take(16)),
            None => Route::default(),
        };
    }

    fn plan_hunt(&mut self, sight: Sight, here: Cell) {
        let map = &sight.scenery().map;
        if self.spots.is_empty() {
            self.spots.clone_from(&self.all_spots);
        }
        let enemy = self.last_enemy.map(|at| map.cell_at(at));
        let is_goal = |cell| {
            Some(cell) == enemy || self.wanted.binary_search(&cell).is_ok() || self.spots.binary_search(&cell).is_ok()
        };
        let goal = self.paths.search(map, sight.walker(), here, usize::MAX, is_goal);
        self.route = goal.map(|goal| self.paths.route_to(goal)).unwrap_or_default();
    }

    fn list_wants(&mut self, sight: Sight, is_touring: bool) {
        let (player, scenery) = (sight.player(), sight.scenery());
        let (health, spare) = (player.body.health_share(), player.body.trigger.spare);
        let takes_all = is_touring && self.style == Style::Explorer;
        let wants = |kind| match kind {
            LootKind::Health => health < if is_touring { 0.8 } else { 0.5 },
            LootKind::Ammo => spare < sight.stats().max_ammo && (takes_all || spare < 3 * player.gun.magazine),
            LootKind::Gems(_) => is_touring,
            LootKind::PowerUp(_) => true,
            LootKind::Chest => is_touring && player.gems >= sight.chest_price(),
        };
        self.wanted.clear();
        if self.is_late {
            return;
        }
        self.wanted
            .extend(scenery.loot.iter().filter(|loot| wants(loot.kind)).map(|loot| scenery.map.cell_at(loot.at)));
        if is_touring && self.style == Style::Fighter {
            self.wanted.extend(scenery.nests.iter().copied().chain(self.last_enemy.map(|at| scenery.map.cell_at(at))));
        }
        self.wanted.sort();
    }
}

/// In each square, the open cell with a way to the exit that is nearest to its middle. They are sorted.
fn spots(map: &Map, from_exit: &Paths) -> Vec<Cell> {
    let ([width, height], mut spots) = (map.size(), Vec::new());
    let is_spot = |cell: Cell| map.ground(cell) == Ground::Open && from_exit.cost(cell).is_some();
    let off_centre = |at: &Position| {
        [at.x, at.y].map(|tile| (tile % SPOT_SPACING).abs_diff(SPOT_SPACING / 2).pow(2)).iter().sum::<u16>()
    };
    for top in (0..height).step_by(SPOT_SPACING.into()) {
        for left in (0..width).step_by(SPOT_SPACING.into()) {
            let row = |y| (left..width.min(left + SPOT_SPACING)).map(move |x| Position::new(x, y));
            let square = (top..height.min(top + SPOT_SPACING)).flat_map(row);
            spots
                .extend(square.filter(|&at| is_spot(map.cell_of(at))).min_by_key(off_centre).map(|at| map.cell_of(at)));
        }
    }
    spots.sort();
    spots
}
