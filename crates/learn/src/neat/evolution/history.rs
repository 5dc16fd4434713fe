//! Innovation numbers: the same change of shape gets the same number in every genome.

use std::collections::BTreeMap;

/// The number that identifies a gene or a hidden node. No number is used twice.
pub(super) type Innovation = u64;

/// A node's identity across all genomes, whatever its index in each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NodeId {
    Bias,
    Input(u16),
    Hidden(Innovation),
    Output(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Link {
        from: NodeId,
        to: NodeId,
    },
    /// A node is inserted into the link with this innovation number.
    Split(Innovation),
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    numbers: BTreeMap<Change, Innovation>,
    next: Innovation,
    /// How many numbers were alive at the last sweep.
    kept: usize,
}

impl History {
    pub fn number(&mut self, change: Change) -> Innovation {
        let next = self.next;
        let number = *self.numbers.entry(change).or_insert(next);
        self.next += u64::from(number == next);
        number
    }

    /// Returns a new number for a node that came from a file, whose origin is unknown.
    pub fn fresh(&mut self) -> Innovation {
        self.next += 1;
        self.next - 1
    }

    /// Forgets the changes that no genome carries, once the record has doubled since it last did.
    pub fn sweep(&mut self, alive: impl Iterator<Item = Innovation>) {
        if self.len() > 2 * self.kept {
            let mut alive: Vec<_> = alive.collect();
            alive.sort_unstable();
            self.numbers.retain(|_, number| alive.binary_search(number).is_ok());
            self.kept = self.len();
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }
}
