//! What a derivation gives: a tree of values, each with the rule and the alternative that made it.

use std::fmt;

use serde_json::Value as Json;

use super::Grammar;

/// The nodes of a derivation are in pre-order, so a node's subtree follows it.
#[derive(Debug)]
pub struct Derivation<'a> {
    pub grammar: &'a Grammar,
    pub nodes: Vec<Node<'a>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Node<'a> {
    /// The index of the rule, or `None` for a string among other items.
    pub rule: Option<usize>,
    pub parent: Option<usize>,
    pub depth: usize,
    pub origin: Origin,
    /// For a record, the value is its name.
    pub value: Option<Scalar<'a>>,
    pub row: Option<Row>,
    /// The number of draws that the rule's conditions refused.
    pub redraws: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The node is a string in its parent's alternative, or is still being drawn.
    #[default]
    Written,
    /// The index of the alternative that was picked in the node's rule.
    Alternative(usize),
    Pinned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar<'a> {
    Number(i64),
    Text(&'a str),
}

/// A record, given by the index of its table in [`Grammar::tables`] and its index in that table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub table: usize,
    pub index: usize,
}

/// A subtree that is pinned instead of drawn. The rest of the derivation reads it like any other.
#[derive(Debug)]
pub struct Graft<'a> {
    /// If this is `None`, the graft takes the rule below its parent that could have given its value.
    pub rule: Option<usize>,
    pub value: Option<Scalar<'a>>,
    pub children: Vec<Self>,
}

impl<'a> Derivation<'a> {
    pub fn below(&self, top: usize) -> impl Iterator<Item = usize> {
        (top + 1..self.nodes.len()).take_while(move |&node| self.nodes[node].depth > self.nodes[top].depth)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.below(parent).filter(move |&node| self.nodes[node].parent == Some(parent))
    }

    /// Returns the members of the list at `top`: the outermost nodes with a value or a record, and whole NPCs.
    pub fn members(&self, top: usize) -> impl Iterator<Item = usize> {
        let mut inside = usize::MAX;
        std::iter::once(top).chain(self.below(top)).filter(move |&index| {
            let node = &self.nodes[index];
            if node.depth > inside {
                return false;
            }
            let is_npc = index != top && node.rule.is_some() && node.rule == self.grammar.npc_rule;
            let is_member = node.value.is_some() || node.row.is_some() || is_npc;
            inside = if is_member { node.depth } else { usize::MAX };
            is_member
        })
    }

    pub fn record(&self, node: usize) -> Option<&'a Json> {
        self.nodes[node].row.map(|row| &self.grammar.tables[row.table].rows[row.index])
    }

    /// Returns the name of the node's rule, or an empty string if it has none.
    pub fn name(&self, node: usize) -> &'a str {
        self.nodes[node].rule.map_or("", |rule| self.grammar.name_of(rule))
    }

    /// Returns whether a node only continues its parent's list, as the second `ITEMS` of `ITEMS := ITEM ~ ITEMS` does.
    pub fn continues_list(&self, node: usize) -> bool {
        let node = &self.nodes[node];
        node.rule.is_some() && node.parent.is_some_and(|parent| self.nodes[parent].rule == node.rule)
    }
}

impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
