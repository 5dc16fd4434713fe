//! The grammar language: its parser, its checker, and a derivation that always ends. It is independent of any game.

mod bind;
mod derive;
mod evaluate;
mod expression;
mod graft;
mod lint;
mod parse;
mod pick;
mod records;
mod spelling;
mod syntax;
mod token;
mod tree;
mod value;

use std::sync::Arc;

use self::bind::{Cell, Column, Read};
pub(crate) use self::derive::DerivationRequest;
pub(crate) use self::records::{Records, field, name_of, whole};
pub use self::syntax::{Body, Extent, Finding, Rule, Severity, SourceLine};
use self::syntax::{Name, Syntax};
pub use self::token::{Mark, Token, TokenKind, lines};
pub(crate) use self::tree::{Derivation, Graft, Node, Origin, Row, Scalar};

/// The limit on the depth of a derivation, and on the depth of an expression.
pub(crate) const DEEPEST: usize = 200;
pub(crate) const MAX_EXPANSIONS: usize = 100_000;
const MAX_RULES: usize = 1000;
const LONGEST_TEXT: usize = 256 << 10;
const MAX_FINDINGS: usize = 100;
/// Within a rule of this name, the names of other rules refer only to nodes of the same NPC.
const NPC_RULE: &str = "NPC";
/// In a rule with a `from:`, the string that every record matches.
const ANY_RECORD: &str = "*";

/// A grammar without errors, joined to its tables.
#[derive(Debug)]
pub struct Grammar {
    pub text: Arc<str>,
    syntax: Syntax,
    meanings: Vec<Meaning>,
    bindings: Vec<Binding>,
    pub tables: Vec<Arc<Records>>,
    /// The index of the rule called [`NPC_RULE`].
    pub npc_rule: Option<usize>,
    reads: Vec<Read>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    Rule(usize),
    Variable,
    Input(Input),
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Logs,
    Params,
}

/// What a rule refers to.
#[derive(Debug, Default)]
struct Binding {
    /// Whether each rule can appear somewhere below this one.
    reaches: Vec<bool>,
    /// An index into [`Grammar::tables`].
    table: Option<usize>,
    /// If the rule has a table, each alternative has a column for each of its items.
    columns: Vec<Vec<Column>>,
}

pub struct Checked {
    pub grammar: Option<Grammar>,
    /// The errors and then the warnings, each in the order of the text.
    pub findings: Vec<Finding>,
}

impl Grammar {
    /// `table` gives the records of a `from:` line, or why there are none.
    pub fn check(text: Arc<str>, table: impl Fn(&str) -> Result<Arc<Records>, String>) -> Checked {
        let (syntax, mut findings) = parse::parse(&text);
        let mut grammar = findings.is_empty().then(|| Self::bind(text, syntax, table, &mut findings));
        grammar.take_if(|_| !findings.is_empty());
        findings.extend(grammar.iter().flat_map(lint::warnings));
        findings.sort_by_key(|finding| (finding.severity, finding.at.start));
        findings.truncate(MAX_FINDINGS);
        Checked { grammar, findings }
    }

    /// Returns the `from:` lines that can be parsed, even if the text has other errors.
    pub fn sources_in(text: &str) -> Vec<SourceLine> {
        parse::parse(text).0.rules.into_iter().filter_map(|rule| rule.source).collect()
    }

    pub fn rules(&self) -> &[Rule] {
        &self.syntax.rules
    }

    pub fn name_of(&self, rule: usize) -> &str {
        &self.syntax.names[self.rules()[rule].name.0]
    }

    /// Finds a rule by its name in any letter case, among those that can appear below `above`.
    pub fn find_below(&self, above: usize, name: &str) -> Option<usize> {
        self.below(above).find(|&rule| self.name_of(rule).eq_ignore_ascii_case(name))
    }

    pub fn below(&self, above: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.rules().len()).filter(move |&rule| self.bindings[above].reaches[rule])
    }

    pub fn records_of(&self, rule: usize) -> Option<&Records> {
        Some(&self.tables[self.bindings[rule].table?])
    }

    pub fn records_of_rule(&self, name: &str) -> Option<&Records> {
        self.records_of((0..self.rules().len()).find(|&rule| self.name_of(rule) == name)?)
    }

    /// Returns the index of a rule's table, if the rule draws from this file.
    pub(crate) fn source_of(&self, rule: usize, file: &str) -> Option<usize> {
        self.bindings[rule]
            .table
            .filter(|_| self.rules()[rule].source.as_ref().is_some_and(|source| source.file == file))
    }

    /// Returns whether a record has the strings that some rule asks for. Ranges and conditions are not looked at.
    pub(crate) fn can_draw(&self, row: Row) -> bool {
        let passes = |column: &Column| match column {
            Column::Any => true,
            &Column::Named(index) => index == row.index,
            Column::Field { cells, cell_of, .. } => {
                !matches!(&cells[cell_of[row.index] as usize], Cell::Matches(strings) if strings.is_empty())
            }
        };
        let bindings = self.bindings.iter().filter(|binding| binding.table == Some(row.table));
        bindings.flat_map(|binding| &binding.columns).any(|columns| columns.iter().all(passes))
    }

    pub fn is_sourced(&self, rule: usize) -> bool {
        self.bindings[rule].table.is_some()
    }

    fn rule_named(&self, name: Name) -> Option<usize> {
        if let Meaning::Rule(rule) = self.meanings[name.0] { Some(rule) } else { None }
    }
}
