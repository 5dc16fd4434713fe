//! Putting a pinned subtree in a derivation.

use super::derive::{DeriveResult, Interpreter};
use super::{Graft, Node, Origin, Row, Scalar, field, whole};

impl<'a> Interpreter<'a> {
    /// Adds a pinned subtree. The actions of its strings run as if they had been picked, and no condition is tested.
    pub fn graft(&mut self, graft: &Graft<'a>, parent: Option<usize>) -> DeriveResult<()> {
        let grammar = self.tree.grammar;
        let text = if let Some(Scalar::Text(text)) = graft.value { Some(text) } else { None };
        let item_in = |rule: usize| {
            let alternatives = grammar.rules()[rule].alternatives.iter();
            let mut named =
                alternatives.filter(|one| one.terminal().zip(text).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)));
            named.next().map(|alternative| &alternative.items()[0])
        };
        let row_in = |rule: usize| {
            let table = grammar.bindings[rule].table?;
            Some(Row { table, index: grammar.tables[table].find(text?)? })
        };
        let rule = graft.rule.or_else(|| {
            let below = grammar.below(self.tree.nodes[parent?].rule?);
            below
                .clone()
                .find(|&rule| row_in(rule).is_some())
                .or_else(|| below.clone().find(|&rule| item_in(rule).is_some()))
        });
        let node = self.push(rule, parent);
        self.tree.nodes[node] =
            Node { origin: Origin::Pinned, value: graft.value, row: rule.and_then(row_in), ..self.tree.nodes[node] };
        self.act(rule.and_then(item_in).map_or(&[], |item| &item.actions))?;
        let fields = if graft.children.is_empty() { self.fields_of(node) } else { Vec::new() };
        graft.children.iter().chain(&fields).try_for_each(|child| self.graft(child, Some(node)))
    }

    /// Returns the children that a node's record would have given it.
    fn fields_of(&self, node: usize) -> Vec<Graft<'a>> {
        let grammar = self.tree.grammar;
        let (Some(rule), Some(record)) = (self.tree.nodes[node].rule, self.tree.record(node)) else {
            return Vec::new();
        };
        let children = grammar.rules()[rule].alternatives[0].symbols().filter_map(|name| grammar.rule_named(name));
        let graft = |child| {
            let json = field(record, grammar.name_of(child));
            let value = json.and_then(|json| whole(json).map(Scalar::Number).or(json.as_str().map(Scalar::Text)));
            Graft { rule: Some(child), value, children: Vec::new() }
        };
        children.map(graft).collect()
    }
}
