//! Rooms, locks and keys without any tiles, and the proof that nobody can be stranded among them.
//!
//! A state is the keys taken, the doors opened, and the rooms among which the player can then walk freely. So only the
//! steps that change one of those are moves.

use std::collections::VecDeque;

use levelwright_core::{Move, StateSpace};

/// The most states that a proof looks at.
const MAX_STATES: usize = 30_000;
/// A set of the keys that lie about, or of the doors that stay open.
type Bits = u128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passage {
    pub ends: [usize; 2],
    /// The index of its kind of key.
    pub lock: Option<usize>,
    pub is_secret: bool,
    /// Whether it leads only from its first end.
    pub is_one_way: bool,
}

impl Passage {
    pub fn open(ends: [usize; 2]) -> Self {
        Self { ends, lock: None, is_secret: false, is_one_way: false }
    }

    pub fn other_end(&self, room: usize) -> usize {
        self.ends[usize::from(self.ends[0] == room)]
    }
}

pub(crate) struct Maze {
    pub names: Vec<String>,
    pub start: usize,
    pub passages: Vec<Passage>,
    /// The name of each kind of key, and whether it is consumed.
    pub keys: Vec<(String, bool)>,
    /// The room and the kind of each key that lies about.
    pub lying: Vec<(usize, usize)>,
}

/// Why a maze cannot be shipped.
pub(crate) struct Flaw {
    pub sentence: String,
    pub rooms: Vec<usize>,
    pub passages: Vec<usize>,
}

/// Whether a player is taken to pick up the keys of each room that they enter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pickup {
    Certain,
    Optional,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    taken: Bits,
    opened: Bits,
    region: Vec<bool>,
}

#[derive(Clone, Copy)]
enum Step {
    Take { room: usize },
    Open { passage: usize, from: usize },
    Pass { passage: usize },
}

impl Maze {
    /// Lists the passages by which each room can be left.
    fn exits(&self) -> Vec<Vec<usize>> {
        let mut exits = vec![Vec::new(); self.names.len()];
        for (index, passage) in self.passages.iter().enumerate() {
            passage.ends[..if passage.is_one_way { 1 } else { 2 }].iter().for_each(|&room| exits[room].push(index));
        }
        exits
    }

    /// For each room, the fewest passages from the start, of those that `is_open`.
    pub fn depths(&self, is_open: impl Fn(&Passage) -> bool) -> Vec<Option<u32>> {
        self.depths_from(self.start, &self.exits(), |index| is_open(&self.passages[index]))
    }

    /// For each room, the fewest rooms that `counts` on a way from the start, with every door open.
    pub fn depths_counting(&self, counts: impl Fn(usize) -> bool) -> Vec<Option<u32>> {
        let (exits, mut depths, mut queue) =
            (self.exits(), vec![None; self.names.len()], VecDeque::from([(self.start, 0)]));
        while let Some((room, depth)) = queue.pop_front() {
            if depths[room].is_none() {
                depths[room] = Some(depth);
                for next in exits[room].iter().map(|&index| self.passages[index].other_end(room)) {
                    if counts(next) { queue.push_back((next, depth + 1)) } else { queue.push_front((next, depth)) }
                }
            }
        }
        depths
    }

    fn depths_from(&self, room: usize, exits: &[Vec<usize>], is_open: impl Fn(usize) -> bool) -> Vec<Option<u32>> {
        let (mut depths, mut queue) = (vec![None; self.names.len()], VecDeque::from([(room, 0)]));
        depths[room] = Some(0);
        while let Some((room, depth)) = queue.pop_front() {
            for next in
                exits[room].iter().filter(|&&index| is_open(index)).map(|&index| self.passages[index].other_end(room))
            {
                if depths[next].is_none() {
                    depths[next] = Some(depth + 1);
                    queue.push_back((next, depth + 1));
                }
            }
        }
        depths
    }

    /// Says for each room whether it could be reached if no key were ever used up.
    pub fn within_reach(&self, uses_secrets: bool) -> Vec<bool> {
        let mut held = vec![false; self.keys.len()];
        loop {
            let is_open =
                |passage: &Passage| passage.lock.is_none_or(|key| held[key]) && (uses_secrets || !passage.is_secret);
            let reached: Vec<bool> = self.depths(is_open).iter().map(Option::is_some).collect();
            let new =
                self.lying.iter().filter(|&&(room, key)| reached[room] && !std::mem::replace(&mut held[key], true));
            if new.count() == 0 {
                return reached;
            }
        }
    }

    fn listed(&self, rooms: &[usize]) -> String {
        let names: Vec<String> = rooms.iter().take(8).map(|&room| format!("`{}`", self.names[room])).collect();
        names.join(", ") + &if rooms.len() > 8 { format!(" and {} more", rooms.len() - 8) } else { String::new() }
    }

    fn door(&self, passage: usize, from: usize) -> String {
        format!("from `{}` to `{}`", self.names[from], self.names[self.passages[passage].other_end(from)])
    }

    /// Finds a room that no play can enter, and the door that keeps it shut.
    pub fn unreachable(&self) -> Option<Flaw> {
        let reached = self.within_reach(true);
        let lost: Vec<usize> = (0..reached.len()).filter(|&room| !reached[room]).collect();
        lost.first()?;
        let borders = (0..self.passages.len())
            .filter(|&index| reached[self.passages[index].ends[0]] != reached[self.passages[index].ends[1]]);
        let is_wrong_way = |&index: &usize| self.passages[index].is_one_way && !reached[self.passages[index].ends[0]];
        let Some(index) = borders.min_by_key(is_wrong_way) else {
            let sentence = format!("no link joins {} to the start, `{}`", self.listed(&lost), self.names[self.start]);
            return Some(Flaw { sentence, rooms: lost, passages: Vec::new() });
        };
        let passage = self.passages[index];
        let inside = passage.ends[usize::from(!reached[passage.ends[0]])];
        let (door, mut rooms) = (self.door(index, inside), vec![passage.other_end(inside)]);
        let cause = match passage.lock.filter(|_| !is_wrong_way(&index)) {
            None => format!("the door {door} opens only from the other side"),
            Some(key) => {
                let holders: Vec<usize> =
                    self.lying.iter().filter(|lying| lying.1 == key).map(|lying| lying.0).collect();
                let key = &self.keys[key].0;
                rooms.extend(&holders);
                match holders[..] {
                    [] => format!("the door {door} needs the key `{key}`, and no room gives it"),
                    _ => format!(
                        "the door {door} needs the key `{key}`, which is itself out of reach, in {}",
                        self.listed(&holders)
                    ),
                }
            }
        };
        Some(Flaw {
            sentence: format!("`{}` can never be entered: {cause}", self.names[rooms[0]]),
            rooms,
            passages: vec![index],
        })
    }

    /// Finds a play after which one of `goals` can no longer be reached without finding another secret.
    pub fn stranding(&self, goals: &[usize], pickup: Pickup) -> Option<Flaw> {
        let evident = self.within_reach(false);
        if let Some(&goal) = goals.iter().find(|&&goal| !evident[goal]) {
            let is_border =
                |passage: &Passage| passage.is_secret && evident[passage.ends[0]] != evident[passage.ends[1]];
            let passages: Vec<usize> =
                (0..self.passages.len()).filter(|&index| is_border(&self.passages[index])).collect();
            let doors = passages.iter().take(4).map(|&index| self.door(index, self.passages[index].ends[0]));
            let cause = match doors.collect::<Vec<_>>().join(" or ") {
                doors if doors.is_empty() => "no way leads there".to_owned(),
                doors => format!("that takes the secret door {doors}, and a secret is never needed to win"),
            };
            return Some(Flaw {
                sentence: format!("a player must reach `{}`, but {cause}", self.names[goal]),
                rooms: vec![goal],
                passages,
            });
        }
        let explored = Proof::of(self, pickup).and_then(|proof| {
            Some((StateSpace::explore(proof.enter(self.start, 0, 0), MAX_STATES, |state| proof.moves(state))?, proof))
        });
        let Some((space, proof)) = explored else {
            let sentence = format!(
                "the keys and doors can be taken in too many orders to prove, past the limit of {MAX_STATES} states: put some of them behind others"
            );
            return Some(Flaw { sentence, rooms: Vec::new(), passages: Vec::new() });
        };
        let lost = goals.iter().find_map(|&goal| Some((goal, *space.lost(|state| state.region[goal]).first()?)));
        lost.map(|(goal, lost)| self.explain(goal, &space.moves_to(lost)))
            .or_else(|| self.never_entered(&proof, space.states()))
    }

    /// Finds a room that no state has, though each key that it needs can be had.
    fn never_entered(&self, proof: &Proof, states: &[State]) -> Option<Flaw> {
        let mut is_entered = vec![false; self.names.len()];
        states
            .iter()
            .for_each(|state| is_entered.iter_mut().zip(&state.region).for_each(|(own, &is_in)| *own |= is_in));
        let leads_on = |index: usize, is_entered: &[bool]| {
            self.passages[index]
                .ends
                .into_iter()
                .find(|&from| is_entered[from] && !is_entered[self.passages[index].other_end(from)])
        };
        for index in (0..self.passages.len()).filter(|&index| proof.is_idle[index]) {
            if let Some(from) = leads_on(index, &is_entered) {
                let behind =
                    self.depths_from(self.passages[index].other_end(from), &proof.exits, |other| other != index);
                is_entered.iter_mut().zip(behind).for_each(|(own, depth)| *own |= depth.is_some());
            }
        }
        let locked = (0..self.passages.len()).filter(|&index| self.passages[index].lock.is_some());
        let (index, from) = locked.into_iter().find_map(|index| Some((index, leads_on(index, &is_entered)?)))?;
        let (room, key) = (self.passages[index].other_end(from), &self.keys[self.passages[index].lock?].0);
        let (name, door) = (&self.names[room], self.door(index, from));
        let sentence =
            format!("`{name}` can never be entered: no play comes to the door {door} with the key `{key}` in hand");
        Some(Flaw { sentence, rooms: vec![room], passages: vec![index] })
    }

    fn explain(&self, goal: usize, steps: &[&Step]) -> Flaw {
        let (mut rooms, mut passages, goal_name) = (Vec::new(), Vec::new(), &self.names[goal]);
        if steps.is_empty() {
            let is_small = |&index: &usize| self.passages[index].lock.is_some_and(|key| self.keys[key].1);
            passages.extend((0..self.passages.len()).filter(is_small));
            let doors: Vec<String> =
                passages.iter().take(6).map(|&index| self.door(index, self.passages[index].ends[0])).collect();
            let cause = match doors.is_empty() {
                true => "the one-way doors lead away from a key that is needed".to_owned(),
                false => format!("too few keys can be had for the doors {}", doors.join(", ")),
            };
            return Flaw { sentence: format!("no play reaches `{goal_name}`: {cause}"), rooms: vec![goal], passages };
        }
        let mut words = |step: &&Step| match **step {
            Step::Take { room } => {
                rooms.push(room);
                format!("takes the key in `{}`", self.names[room])
            }
            Step::Open { passage, from } => {
                passages.push(passage);
                match self.passages[passage].lock.map(|key| &self.keys[key]) {
                    Some((key, true)) => format!("spends the key `{key}` on the door {}", self.door(passage, from)),
                    _ => format!("finds the secret door {}", self.door(passage, from)),
                }
            }
            Step::Pass { passage } => {
                passages.push(passage);
                rooms.push(self.passages[passage].ends[1]);
                format!("goes through the one-way door {}", self.door(passage, self.passages[passage].ends[0]))
            }
        };
        let steps: Vec<String> = steps.iter().map(&mut words).collect();
        Flaw {
            sentence: format!("a player who {} can no longer reach `{goal_name}`", steps.join(", then ")),
            rooms,
            passages,
        }
    }
}

struct Proof<'a> {
    maze: &'a Maze,
    pickup: Pickup,
    exits: Vec<Vec<usize>>,
    /// The bit of each passage that stays open once it is found or paid for. The others have 0.
    door_bits: Vec<Bits>,
    /// For each kind of key, those that lie about, and the doors that use one up.
    kinds: Vec<(Bits, Bits)>,
    keys_in: Vec<Bits>,
    /// If every step can be walked back, a key within reach is as good as taken.
    is_reversible: bool,
    /// The secret doors that hide nothing but plain rooms, and so cannot matter.
    is_idle: Vec<bool>,
}

impl<'a> Proof<'a> {
    fn of(maze: &'a Maze, pickup: Pickup) -> Option<Self> {
        let (exits, bit) = (maze.exits(), |index: usize| Bits::checked_shl(1, index as u32));
        let (mut kinds, mut keys_in) = (vec![(0, 0); maze.keys.len()], vec![0; maze.names.len()]);
        for (index, &(room, key)) in maze.lying.iter().enumerate() {
            kinds[key].0 |= bit(index)?;
            keys_in[room] |= bit(index)?;
        }
        let is_plain = |passage: &Passage| passage.lock.is_none() && !passage.is_secret;
        let hides_nothing = |index: usize, from: usize| {
            let behind = maze.depths_from(maze.passages[index].other_end(from), &exits, |other| other != index);
            let is_dull = |room: usize| {
                let is_two_way =
                    |&other: &usize| maze.passages[other].lock.is_none() && !maze.passages[other].is_one_way;
                room != from && room != maze.start && keys_in[room] == 0 && exits[room].iter().all(is_two_way)
            };
            let is_entered_otherwise = |passage: &Passage| passage.is_one_way && behind[passage.ends[1]].is_some();
            (0..behind.len()).all(|room| behind[room].is_none() || is_dull(room))
                && !maze.passages.iter().any(is_entered_otherwise)
        };
        let (mut door_bits, mut is_idle, mut count) = (Vec::new(), Vec::new(), 0);
        for (index, passage) in maze.passages.iter().enumerate() {
            let consumed = passage.lock.filter(|&key| maze.keys[key].1);
            is_idle.push(passage.is_secret && passage.ends.iter().any(|&from| hides_nothing(index, from)));
            let stays_open = (passage.is_secret || consumed.is_some()) && !is_idle[index];
            door_bits.push(if stays_open { bit(count)? } else { 0 });
            count += usize::from(stays_open);
            consumed.into_iter().for_each(|key| kinds[key].1 |= door_bits[index]);
        }
        let leads_back = |passage: &Passage| {
            maze.depths_from(passage.ends[1], &exits, |index| is_plain(&maze.passages[index]))[passage.ends[0]]
                .is_some()
        };
        let is_reversible = maze.passages.iter().filter(|passage| passage.is_one_way).all(leads_back);
        Some(Self { maze, pickup, exits, door_bits, kinds, keys_in, is_reversible, is_idle })
    }

    fn has_key(&self, passage: usize, taken: Bits, opened: Bits) -> bool {
        let has_one = |(lying, doors): (Bits, Bits)| (taken & lying).count_ones() > (opened & doors).count_ones();
        self.maze.passages[passage].lock.is_none_or(|key| has_one(self.kinds[key]))
    }

    fn is_open(&self, passage: usize, taken: Bits, opened: Bits) -> bool {
        match self.door_bits[passage] {
            0 => !self.is_idle[passage] && self.has_key(passage, taken, opened),
            bit => opened & bit != 0,
        }
    }

    /// Whether stepping into a room changes the keys held, and so is a move.
    fn forces_keys(&self, room: usize, taken: Bits) -> bool {
        !self.is_reversible && self.pickup == Pickup::Certain && self.keys_in[room] & !taken != 0
    }

    /// Returns the state of a player who has come to a room.
    fn enter(&self, room: usize, mut taken: Bits, opened: Bits) -> State {
        taken |= if self.pickup == Pickup::Certain { self.keys_in[room] } else { 0 };
        loop {
            let (mut region, mut pending, before) = (vec![false; self.exits.len()], vec![room], taken);
            region[room] = true;
            while let Some(here) = pending.pop() {
                taken |= if self.is_reversible { self.keys_in[here] } else { 0 };
                for &index in &self.exits[here] {
                    let (passage, next) = (&self.maze.passages[index], self.maze.passages[index].other_end(here));
                    let is_free = (self.is_reversible || !passage.is_one_way) && !self.forces_keys(next, taken);
                    if !region[next] && is_free && self.is_open(index, taken, opened) {
                        region[next] = true;
                        pending.push(next);
                    }
                }
            }
            if taken == before {
                return State { taken, opened, region };
            }
        }
    }

    fn moves(&self, &State { taken, opened, ref region }: &State) -> Vec<Move<State, Step>> {
        let mut moves = Vec::new();
        for here in (0..region.len()).filter(|&room| region[room]) {
            let mut add = |to, by, is_evident| moves.push(Move { to, by, is_evident });
            if self.keys_in[here] & !taken != 0 {
                add(self.enter(here, taken | self.keys_in[here], opened), Step::Take { room: here }, true);
            }
            for &index in &self.exits[here] {
                let (passage, bit) = (&self.maze.passages[index], self.door_bits[index]);
                let (next, uses_key) = (passage.other_end(here), passage.lock.is_some_and(|key| self.maze.keys[key].1));
                if self.is_open(index, taken, opened) && !region[next] {
                    let step =
                        if passage.is_one_way { Step::Pass { passage: index } } else { Step::Take { room: next } };
                    add(self.enter(next, taken, opened), step, true);
                } else if bit & !opened != 0 && self.has_key(index, taken, opened) && (uses_key || !region[next]) {
                    add(
                        self.enter(here, taken, opened | bit),
                        Step::Open { passage: index, from: here },
                        !passage.is_secret,
                    );
                }
            }
        }
        moves
    }
}
