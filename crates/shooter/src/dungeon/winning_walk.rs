//! The shortest walk from the entrance to the exit that fetches the keys which it needs, and uses no secret.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::doors::{Gate, Gates};
use super::{Dungeon, Position, Tile, Walk};

/// Past this many states the search takes the nearest key first, and the walk may be longer than it need be.
const MAX_EXACT_STATES: usize = 40_000;

#[derive(Default)]
pub struct WinningWalk {
    /// It is empty if no walk wins.
    pub tiles: Vec<Position>,
    /// For each key that opens a door, the steps for which it was carried until then.
    pub carries: Vec<usize>,
}

/// The entrance, the exit, a key or a gate.
struct Stop {
    at: Position,
    gate: Option<Gate>,
    key: Option<usize>,
    /// The stops that it leads to with no gate between, and the steps there.
    next: Vec<(usize, usize)>,
}

/// The stop at which the player is, and a bit for each key that is taken and each door that is paid for.
type State = (usize, u128);

/// A search over tiles, which ends at gates.
struct Flood<'a> {
    dungeon: &'a Dungeon,
    /// For each tile, the index of its stop.
    stop_at: Vec<Option<u32>>,
    came_from: Vec<Option<Position>>,
}

impl Flood<'_> {
    fn index(&self, at: Position) -> usize {
        usize::from(at.y) * usize::from(self.dungeon.tiles.width()) + usize::from(at.x)
    }

    fn from(&mut self, start: Position, stops: &[Stop]) -> Vec<(usize, usize)> {
        self.came_from.fill(None);
        let (mut found, mut queue, index) = (Vec::new(), VecDeque::from([(start, 0)]), self.index(start));
        self.came_from[index] = Some(start);
        while let Some((at, steps)) = queue.pop_front() {
            for next in at.neighbours().into_iter().filter(|&next| self.dungeon.tiles.get(next).is_walkable()) {
                let (index, stop) = (self.index(next), self.stop_at[self.index(next)].map(|stop| stop as usize));
                let gate = stop.and_then(|stop| stops[stop].gate);
                if self.came_from[index].is_none()
                    && gate.is_none_or(|gate| !gate.is_secret && gate.from.is_none_or(|from| from == at))
                {
                    self.came_from[index] = Some(at);
                    found.extend(stop.map(|stop| (stop, steps + 1)));
                    queue.extend(gate.is_none().then_some((next, steps + 1)));
                }
            }
        }
        found
    }

    /// The tiles after the last search's start, up to `end`.
    fn way_to(&self, end: Position) -> Vec<Position> {
        let before = |&at: &Position| {
            self.came_from[self.index(at)].filter(|&before| self.came_from[self.index(before)] != Some(before))
        };
        let mut way: Vec<Position> = std::iter::successors(Some(end), before).collect();
        way.reverse();
        way
    }
}

impl Dungeon {
    #[doc(hidden)]
    pub fn winning_walk(&self) -> WinningWalk {
        let Gates { gates, keys, lying } = self.gates();
        if gates.is_empty() || self.tiles.get(self.entrance) != Tile::Floor {
            return WinningWalk {
                tiles: Walk::from(&self.tiles, self.exit).way_back(self.entrance),
                carries: Vec::new(),
            };
        }
        // The stops that need a bit come first.
        let stop = |at, gate, key| Stop { at, gate, key, next: Vec::new() };
        let is_paid = |gate: &Gate| gate.lock.is_some_and(|key| keys[key].1);
        let useful = lying.iter().filter(|&&(_, key)| gates.iter().any(|gate| gate.lock == Some(key)));
        let (paid, free): (Vec<Gate>, Vec<Gate>) = gates.iter().partition(|gate| is_paid(gate));
        let mut stops: Vec<Stop> = useful.map(|&(at, key)| stop(at, None, Some(key))).collect();
        stops.extend(paid.into_iter().chain(free).map(|gate| stop(gate.at, Some(gate), None)));
        stops.extend([self.entrance, self.exit].map(|at| stop(at, None, None)));

        let area = usize::from(self.tiles.width()) * usize::from(self.tiles.height());
        let mut flood = Flood { dungeon: self, stop_at: vec![None; area], came_from: vec![None; area] };
        for (index, stop) in (0..).zip(&stops) {
            let tile = flood.index(stop.at);
            flood.stop_at[tile] = Some(index);
        }
        for index in (0..stops.len() - 1)
            .filter(|&index| stops[index].gate.is_none_or(|gate| !gate.is_secret))
            .collect::<Vec<_>>()
        {
            stops[index].next = flood.from(stops[index].at, &stops);
        }
        let Some(order) = cheapest(&stops, &keys, false).or_else(|| cheapest(&stops, &keys, true)) else {
            return WinningWalk::default();
        };
        let (mut walk, mut held) = (WinningWalk { tiles: vec![self.entrance], carries: Vec::new() }, Vec::new());
        for (nth, pair) in order.windows(2).enumerate() {
            let stop = &stops[pair[1]];
            flood.from(stops[pair[0]].at, &stops);
            walk.tiles.extend(flood.way_to(stop.at));
            if !order[..=nth].contains(&pair[1]) {
                held.extend(stop.key.map(|key| (key, walk.tiles.len())));
                let used = held.iter().position(|&(key, _)| stop.gate.is_some_and(|gate| gate.lock == Some(key)));
                walk.carries.extend(used.map(|used| walk.tiles.len() - held.remove(used).1));
            }
        }
        walk
    }
}

/// Returns the stops of the shortest walk, by Dijkstra's search. If it `is_greedy`, more keys and doors come before fewer steps.
fn cheapest(stops: &[Stop], keys: &[(String, bool)], is_greedy: bool) -> Option<Vec<usize>> {
    let bit = |stop: usize| 1_u128.checked_shl(stop as u32).unwrap_or(0);
    let count = |bits: u128, is_of_key: &dyn Fn(&Stop) -> bool| {
        (0..stops.len()).filter(|&stop| bits & bit(stop) != 0 && is_of_key(&stops[stop])).count()
    };
    let arrive = |stop: usize, bits: u128| match stops[stop].gate.and_then(|gate| gate.lock) {
        Some(key) if bits & bit(stop) == 0 => {
            let spent = count(bits, &|other| other.gate.is_some_and(|gate| gate.lock == Some(key)));
            (count(bits, &|other| other.key == Some(key)) > spent)
                .then(|| bits | if keys[key].1 { bit(stop) } else { 0 })
        }
        _ => match stops[stop].key {
            // A walk passes over a key of which it has enough, without stopping.
            Some(key) => {
                let doors = stops.iter().filter(|other| other.gate.is_some_and(|gate| gate.lock == Some(key))).count();
                (count(bits, &|other| other.key == Some(key)) < if keys[key].1 { doors } else { 1 })
                    .then(|| bits | bit(stop))
            }
            None => Some(bits),
        },
    };
    let start: State = (stops.len() - 2, 0);
    let (mut came_from, mut queue) =
        (BTreeMap::<State, Option<State>>::new(), BinaryHeap::from([(0, Reverse((0, start, None)))]));
    while let Some((_, Reverse((steps, state @ (stop, bits), before)))) =
        queue.pop().filter(|_| came_from.len() < MAX_EXACT_STATES)
    {
        if came_from.contains_key(&state) {
            continue;
        }
        came_from.insert(state, before);
        if stop + 1 == stops.len() {
            let mut order: Vec<usize> =
                std::iter::successors(Some(state), |state| came_from[state]).map(|(stop, _)| stop).collect();
            order.reverse();
            return Some(order);
        }
        for &(next, length) in &stops[stop].next {
            let Some(bits) = arrive(next, bits).filter(|&bits| !came_from.contains_key(&(next, bits))) else {
                continue;
            };
            queue.push((
                if is_greedy { bits.count_ones() + 128 * u32::from(next + 1 == stops.len()) } else { 0 },
                Reverse((steps + length, (next, bits), Some(state))),
            ));
        }
    }
    None
}
