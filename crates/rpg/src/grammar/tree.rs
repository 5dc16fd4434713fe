//! What a derivation gives: a tree of values, each with the rule and the alternative that made it.

use std::fmt;

use serde_json::Value as Json;

use super::Grammar;

/// Its nodes are in reading order, so a node's subtree follows it.
#[derive(Debug)]
pub struct Derivation<'a> {
    pub grammar: &'a Grammar,
    pub nodes: Vec<Node<'a>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Node<'a> {
    /// `None` for a string among other items.
    pub rule: Option<usize>,
    pub parent: Option<usize>,
    pub depth: usize,
    pub origin: Origin,
    /// A record's is its name.
    pub value: Option<Plain<'a>>,
    pub row: Option<Row>,
    /// How many draws its conditions refused.
    pub redraws: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It stands in its parent's alternative, or is being drawn.
    #[default]
    Written,
    /// A place among its rule's.
    Alternative(usize),
    Pinned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plain<'a> {
    Number(i64),
    Text(&'a str),
}

/// A record, by its places in [`Grammar::tables`] and in that table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub table: usize,
    pub place: usize,
}

/// A subtree that is given, and not drawn. The rest of the derivation reads it like any other.
#[derive(Debug)]
pub struct Graft<'a> {
    /// With none, it takes the rule below its parent that could have given its value.
    pub rule: Option<usize>,
    pub value: Option<Plain<'a>>,
    pub children: Vec<Self>,
}

impl<'a> Derivation<'a> {
    /// The nodes below one.
    pub fn below(&self, top: usize) -> impl Iterator<Item = usize> {
        (top + 1..self.nodes.len()).take_while(move |&node| self.nodes[node].depth > self.nodes[top].depth)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.below(parent).filter(move |&node| self.nodes[node].parent == Some(parent))
    }

    /// The nodes of a rule that a list at `top` holds: those with a value or a record, and whole NPCs.
    pub fn members(&self, top: usize) -> impl Iterator<Item = usize> {
        let mut inside = usize::MAX;
        std::iter::once(top).chain(self.below(top)).filter(move |&place| {
            let node = &self.nodes[place];
            if node.depth > inside {
                return false;
            }
            let is_unit = place != top && node.rule.is_some() && node.rule == self.grammar.unit;
            let is_member = node.value.is_some() || node.row.is_some() || is_unit;
            inside = if is_member { node.depth } else { usize::MAX };
            is_member
        })
    }

    pub fn record(&self, node: usize) -> Option<&'a Json> {
        self.nodes[node].row.map(|row| &self.grammar.tables[row.table].rows[row.place])
    }

    /// Its rule's, or nothing.
    pub fn name(&self, node: usize) -> &'a str {
        self.nodes[node].rule.map_or("", |rule| self.grammar.name_of(rule))
    }

    /// Whether it only continues its parent's list, as the second `ITEMS` of `ITEMS := ITEM ~ ITEMS` does.
    pub fn continues_list(&self, node: usize) -> bool {
        let node = &self.nodes[node];
        node.rule.is_some() && node.parent.is_some_and(|parent| self.nodes[parent].rule == node.rule)
    }
}

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
