//! A search over all the states that a player can come to, such as a place and the keys held there.

use std::collections::BTreeMap;

/// A way from one state to another.
pub struct Move<S, M> {
    pub to: S,
    pub by: M,
    /// Whether a player can be counted on to find it. Any move can lead them astray, but only these can save them.
    pub is_evident: bool,
}

/// Every state that a start leads to, in the order of the fewest moves.
pub struct StateSpace<S, M> {
    states: Vec<S>,
    /// For each state but the first, the one from which it was first reached, and how.
    came_by: Vec<Option<(usize, M)>>,
    /// For each state, those that have an evident move to it.
    sources: Vec<Vec<usize>>,
}

impl<S: Clone + Ord, M> StateSpace<S, M> {
    /// Returns `None` if there are more than `limit` states.
    pub fn explore(start: S, limit: usize, mut moves: impl FnMut(&S) -> Vec<Move<S, M>>) -> Option<Self> {
        let mut indices = BTreeMap::from([(start.clone(), 0)]);
        let mut space = Self { states: vec![start], came_by: vec![None], sources: vec![Vec::new()] };
        for from in 0.. {
            let Some(state) = space.states.get(from) else { break };
            for Move { to, by, is_evident } in moves(state) {
                let index = *indices.entry(to).or_insert_with_key(|to| {
                    space.states.push(to.clone());
                    space.came_by.push(Some((from, by)));
                    space.sources.push(Vec::new());
                    space.states.len() - 1
                });
                space.sources[index].extend(is_evident.then_some(from));
            }
            if space.states.len() > limit {
                return None;
            }
        }
        Some(space)
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Returns the indices of the states from which no evident moves lead to one that is won.
    pub fn lost(&self, is_won: impl Fn(&S) -> bool) -> Vec<usize> {
        let mut can_win: Vec<bool> = self.states.iter().map(is_won).collect();
        let mut pending: Vec<usize> = (0..can_win.len()).filter(|&index| can_win[index]).collect();
        while let Some(index) = pending.pop() {
            pending.extend(self.sources[index].iter().filter(|&&from| !std::mem::replace(&mut can_win[from], true)));
        }
        (0..can_win.len()).filter(|&index| !can_win[index]).collect()
    }

    /// Returns the fewest moves from the start to a state.
    pub fn moves_to(&self, index: usize) -> Vec<&M> {
        let steps = std::iter::successors(self.came_by[index].as_ref(), |(from, _)| self.came_by[*from].as_ref());
        let mut moves: Vec<&M> = steps.map(|(_, by)| by).collect();
        moves.reverse();
        moves
    }
}
