//! Choosing where a bot goes, which is the main difference between the styles.

use super::secrets::Secrets;
use glam::Vec2;

use super::table::Style;
use crate::TICKS_PER_SECOND;
use crate::arena::{Cell, Ground, LootKind, Map, Paths, Prop, Route, STEP_COST, Sight};
use crate::dungeon::{EffectKind, Position};

/// A tour has a spot to look at in each square of this many tiles.
const SPOT_SPACING: u16 = 4;
/// The most cells that a bot searches for a goal: on a tour, and when it only wants a pack on the way.
const TOUR_CELLS: usize = 1500;
const DETOUR_CELLS: usize = 70;
/// In a fight that it cannot leave, a bot with less than this share of its health goes for a pack within this many cells.
const LOW_HEALTH: f32 = 0.35;
const SUPPLY_CELLS: usize = 400;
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
    /// The tour's own spots, which are set aside while the bot searches a sealed room.
    tour: Option<Vec<Cell>>,
    /// The pack that the bot is leaving a fight for, and the tick at which it next looks for one.
    supply: Option<Cell>,
    next_supply_search: u32,
    is_late: bool,
    pub secrets: Secrets,
}

impl Navigator {
    pub fn new(style: Style, sight: Sight, secrets: Secrets) -> Self {
        // The floor plan shows the doors that are locked or one-way, and not those that are secret.
        let known = sight.keyring().doors.iter().filter(|door| !door.gate.is_secret).map(|door| door.cell);
        let unlocked = sight.keyring().has_gates().then(|| sight.scenery().map.with_doors(known));
        let map = unlocked.as_ref().unwrap_or(&sight.scenery().map);
        let mut from_exit = Paths::default();
        from_exit.search(map, sight.walker(), map.cell_at(sight.scenery().exit), usize::MAX, |_| false);
        let tours = style != Style::Rusher || sight.must_hunt();
        let spots = if tours { spots(map, &from_exit) } else { Vec::new() };
        Self {
            style,
            from_exit,
            paths: Paths::default(),
            route: Route::default(),
            planned_tick: 0,
            all_spots: if sight.must_hunt() { spots.clone() } else { Vec::new() },
            spots,
            wanted: Vec::new(),
            last_enemy: None,
            tour: None,
            supply: None,
            next_supply_search: 0,
            is_late: false,
            secrets,
        }
    }

    /// Whether the bot has given up touring and fighting, for lack of time, health or ammo. It cannot while it must hunt.
    pub fn is_retreating(&self, sight: Sight) -> bool {
        let body = &sight.player().body;
        !sight.must_hunt() && (self.is_late || body.health_share() < 0.3 || body.trigger.is_spent())
    }

    /// Whether the bot can still reach the exit in time, but only if it stops dodging.
    pub fn is_in_a_hurry(&self, sight: Sight) -> bool {
        self.is_late
            && (0.8 * self.walk_seconds(sight)..1.5 * self.walk_seconds(sight) + 5.0).contains(&sight.seconds_left())
    }

    fn walk_seconds(&self, sight: Sight) -> f32 {
        let cost = self.from_exit.cost(sight.scenery().map.cell_at(sight.player().body.at)).unwrap_or(0);
        let keys = sight
            .scenery()
            .loot
            .iter()
            .filter(|loot| sight.keyring().has_gates() && matches!(loot.kind, LootKind::Key(_)));
        // A key that is still to be fetched costs about the walk from it to the exit.
        let cost =
            cost + keys.filter_map(|key| self.from_exit.cost(sight.scenery().map.cell_at(key.at))).max().unwrap_or(0);
        cost as f32 / STEP_COST as f32 / sight.player().speed
    }

    /// Whether the bot is out of ammo or low on health, and knows of a pack nearby that mends it.
    pub fn seeks_supplies(&mut self, sight: Sight) -> bool {
        let (body, scenery) = (&sight.player().body, sight.scenery());
        let (needs_ammo, needs_health, here) =
            (body.trigger.is_spent(), body.health_share() < LOW_HEALTH, scenery.map.cell_at(body.at));
        if !needs_ammo && !needs_health {
            self.supply = None;
        } else if sight.tick() >= self.next_supply_search || self.supply == Some(here) {
            let mends = |kind| match Self::gift_of(sight, kind) {
                Some(EffectKind::Heal) => needs_health,
                Some(EffectKind::Ammo) => needs_ammo && sight.stats().max_ammo > 0,
                _ => false,
            };
            let packs: Vec<Cell> =
                scenery.loot.iter().filter(|loot| mends(loot.kind)).map(|loot| scenery.map.cell_at(loot.at)).collect();
            let search =
                || self.paths.search(&scenery.map, sight.walker(), here, SUPPLY_CELLS, |cell| packs.contains(&cell));
            self.supply = (!packs.is_empty()).then(search).flatten();
            self.next_supply_search = sight.tick() + TICKS_PER_SECOND;
            self.route = self.supply.map(|pack| self.paths.route_to(pack)).unwrap_or_default();
        }
        self.supply.is_some()
    }

    fn gift_of(sight: Sight, kind: LootKind) -> Option<EffectKind> {
        match kind {
            LootKind::Health => Some(EffectKind::Heal),
            LootKind::Ammo => Some(EffectKind::Ammo),
            LootKind::Ware(index) => sight.usable_ware(&sight.scenery().props[index]),
            LootKind::Gems(_) | LootKind::Chest | LootKind::PowerUp(_) | LootKind::Key(_) => None,
        }
    }

    fn is_touring(&self, sight: Sight) -> bool {
        self.style != Style::Rusher && !self.is_retreating(sight)
    }

    /// A ware is wanted as a pack or a chest of its sort is, but gems are not spent on ammo that is not needed.
    pub fn wants_ware(&self, sight: Sight, ware: &Prop) -> bool {
        match sight.usable_ware(ware) {
            Some(EffectKind::Heal) => self.wants(sight, LootKind::Health),
            Some(EffectKind::Ammo) if ware.effect.price > 0 => Self::is_short_of_ammo(sight),
            Some(EffectKind::Ammo) => self.wants(sight, LootKind::Ammo),
            Some(_) => self.is_touring(sight),
            None => false,
        }
    }

    fn is_short_of_ammo(sight: Sight) -> bool {
        sight.player().body.trigger.spare < 3 * sight.player().gun.magazine
    }

    fn wants(&self, sight: Sight, kind: LootKind) -> bool {
        let (player, is_touring) = (sight.player(), self.is_touring(sight));
        let takes_all = is_touring && self.style == Style::Explorer;
        match kind {
            LootKind::Health => player.body.health_share() < if is_touring { 0.8 } else { 0.5 },
            LootKind::Ammo => {
                player.body.trigger.spare < sight.stats().max_ammo && (takes_all || Self::is_short_of_ammo(sight))
            }
            LootKind::Gems(_) => is_touring,
            LootKind::PowerUp(_) | LootKind::Key(_) => true,
            LootKind::Chest => is_touring && player.gems >= sight.chest_price(),
            LootKind::Ware(index) => self.wants_ware(sight, &sight.scenery().props[index]),
        }
    }

    /// Searches a sealed room in place of the tour, and takes the tour up again when the room opens.
    fn follow_seals(&mut self, sight: Sight) {
        match (sight.sealed_cells(), self.tour.take()) {
            (Some(_), None) => (self.tour, self.route) = (Some(std::mem::take(&mut self.spots)), Route::default()),
            (None, Some(tour)) => (self.spots, self.route, self.supply) = (tour, Route::default(), None),
            (_, tour) => self.tour = tour,
        }
    }

    /// The cell to step into, or `None` when the exit cannot be reached and nothing else is wanted.
    pub fn next_cell(&mut self, sight: Sight) -> Option<Cell> {
        self.follow_seals(sight);
        let (map, at) = (&sight.scenery().map, sight.player().body.at);
        let look_distance = match self.style {
            Style::Fighter | Style::Rusher => 6.0,
            Style::Explorer if sight.must_hunt() => 4.5,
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
        let is_hunting = sight.must_hunt();
        self.is_late |= !is_hunting && sight.seconds_left() < TIME_MARGIN * self.walk_seconds(sight) + 10.0;
        let is_touring = self.is_touring(sight);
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
            None if sight.keyring().has_gates() => self.route_through_gates(sight, here),
            None if self.from_exit.cost(here).is_some() => Route::through(self.from_exit.way_back(here).take(16)),
            None => Route::default(),
        };
    }

    /// Returns the way to the exit if the keys in hand open it, and otherwise to the nearest key.
    fn route_through_gates(&mut self, sight: Sight, here: Cell) -> Route {
        let (scenery, walker) = (sight.scenery(), sight.walker().leaving());
        let (map, exit) = (&scenery.map, scenery.map.cell_at(scenery.exit));
        let goal = self.paths.search(map, walker, here, usize::MAX, |cell| cell == exit).or_else(|| {
            let keys = scenery
                .loot
                .iter()
                .filter(|loot| matches!(loot.kind, LootKind::Key(_)))
                .map(|loot| map.cell_at(loot.at));
            keys.filter_map(|cell| Some((self.paths.cost(cell)?, cell))).min().map(|(_, cell)| cell)
        });
        goal.map(|goal| self.paths.route_to(goal)).unwrap_or_default()
    }

    fn plan_hunt(&mut self, sight: Sight, here: Cell) {
        let map = &sight.scenery().map;
        if self.spots.is_empty() {
            // An enemy that stands still can hide from a tour's few spots, so a set fight looks at every cell.
            let is_open = |cell: &Cell| map.ground(*cell) == Ground::Open && self.from_exit.cost(*cell).is_some();
            self.spots = match sight.sealed_cells() {
                Some(room) => room.iter().copied().filter(is_open).collect(),
                None if sight.is_in_set_fight() => map.cells().filter(is_open).collect(),
                None => self.all_spots.clone(),
            };
        }
        let enemy = self.last_enemy.map(|at| map.cell_at(at));
        let supply = sight.is_in_set_fight().then(|| self.seeks_supplies(sight)).and(self.supply);
        let is_goal = |cell| match supply {
            Some(pack) => cell == pack,
            None => {
                Some(cell) == enemy
                    || self.wanted.binary_search(&cell).is_ok()
                    || self.spots.binary_search(&cell).is_ok()
            }
        };
        let goal = self.paths.search(map, sight.walker(), here, usize::MAX, is_goal);
        // What is left to look at may lie behind a door that does not open, and then the search starts again.
        if goal.is_none() && sight.keyring().has_gates() {
            self.spots.clear();
        }
        self.route = goal.map(|goal| self.paths.route_to(goal)).unwrap_or_default();
    }

    fn list_wants(&mut self, sight: Sight, is_touring: bool) {
        let (scenery, mut wanted) = (sight.scenery(), std::mem::take(&mut self.wanted));
        wanted.clear();
        let loot = scenery.loot.iter().filter(|loot| !self.is_late && self.wants(sight, loot.kind));
        wanted.extend(loot.map(|loot| scenery.map.cell_at(loot.at)));
        wanted.extend(self.secrets.spots().filter(|_| is_touring));
        self.wanted = wanted;
        if is_touring && !self.is_late && self.style == Style::Fighter {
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
