//! The content of a grammar for another game: its derivation, as a tree of named values.

use levelwright_core::{NameVisitor, Reference};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::grammar::{Derivation, Grammar, Scalar};
use super::names::ANY_LIST;

/// File readers refuse deep nesting, so what lies deeper is listed at this depth, in order.
const DEEPEST: usize = 12;

/// A rule that was expanded. A rule that repeats itself, as in `ITEMS := ITEM ~ ITEMS`, is one node
/// with all the items as its children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tree {
    /// The name of the rule. It is empty for a string that stood among other items.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    record: Option<Json>,
    /// The child nodes, in the order in which they were drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Self>,
}

impl Tree {
    /// Returns the number that the rule drew from a range.
    pub fn number(&self) -> Option<i64> {
        self.value.as_ref()?.as_i64()
    }

    /// Returns the string that was picked, or the name of the record.
    pub fn text(&self) -> Option<&str> {
        self.value.as_ref()?.as_str()
    }

    /// Returns the record that a `from:` rule drew, as JSON.
    pub fn record_json(&self) -> Option<String> {
        self.record.as_ref().map(Json::to_string)
    }

    /// Returns this node and every node below it, in pre-order.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![self];
        std::iter::from_fn(move || open.pop().inspect(|node| open.extend(node.children.iter().rev())))
    }

    /// Gives each node the record that its rule's table now has under that name.
    pub(super) fn patch(&mut self, grammar: &Grammar) {
        let records = grammar.records_of_rule(&self.name).filter(|_| self.record.is_some());
        if let Some((records, name)) = records.zip(self.text())
            && self.record.as_ref().is_none_or(|own| !records.rows.contains(own))
            && let Some(index) = records.find(name)
        {
            self.record = Some(records.rows[index].clone());
        }
        self.children.iter_mut().for_each(|child| child.patch(grammar));
    }

    pub(super) fn visit_names(&mut self, visitor: &mut NameVisitor) {
        if let (Some(Json::Object(fields)), Some(Json::String(name))) = (&mut self.record, &mut self.value) {
            visitor.visit(Reference::required(ANY_LIST), name);
            let copies = fields.iter_mut().filter(|(key, _)| key.eq_ignore_ascii_case("name"));
            copies.for_each(|(_, copy)| *copy = name.as_str().into());
        }
        self.children.iter_mut().for_each(|child| child.visit_names(visitor));
    }

    /// Sorts the fields of the records, so that a level's id does not depend on how a file was typed.
    pub(super) fn sort_fields(&mut self) {
        self.record.iter_mut().chain(&mut self.value).for_each(Json::sort_all_objects);
        self.children.iter_mut().for_each(Self::sort_fields);
    }

    pub(super) fn of(derivation: &Derivation) -> Self {
        // `open` is the path from the root to the last node, with the depth that each node had in the derivation.
        let mut open: Vec<(usize, Self)> = Vec::new();
        let close = |open: &mut Vec<(usize, Self)>| {
            let done = open.pop().map(|(_, tree)| tree);
            open.last_mut().into_iter().zip(done).for_each(|((_, parent), done)| parent.children.push(done));
        };
        for (index, node) in derivation.nodes.iter().enumerate() {
            while open.last().is_some_and(|(depth, _)| *depth >= node.depth) || open.len() > DEEPEST {
                close(&mut open);
            }
            if derivation.continues_list(index) && node.value.is_none() && node.row.is_none() {
                continue;
            }
            let value = node.value.map(|value| match value {
                Scalar::Number(number) => Json::from(number),
                Scalar::Text(text) => Json::from(text),
            });
            let (name, record) = (derivation.name(index).to_owned(), derivation.record(index).cloned());
            open.push((node.depth, Self { name, value, record, children: Vec::new() }));
        }
        while open.len() > 1 {
            close(&mut open);
        }
        open.pop().expect("a derivation has a root").1
    }
}
