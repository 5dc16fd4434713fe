//! The syntax tree of a grammar: rules, alternatives, actions and expressions, each with its extent in the text.

use levelwright_core::{Key, Location};

/// A stretch of a grammar's text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub start: usize,
    pub end: usize,
}

impl Extent {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// Returns the extent's text on one line, shortened to fit in a message.
    pub fn quote(self, text: &str) -> String {
        const LONGEST: usize = 100;
        let line = self.of(text).split_whitespace().collect::<Vec<_>>().join(" ");
        line.char_indices().nth(LONGEST).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
    }

    pub fn location(self, text: &str) -> Location {
        Location::of(text, self.start)
    }
}

/// An error or a warning, with its location in the grammar.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    pub at: Extent,
    pub message: String,
    /// The rule in which nothing met a condition, a filter or a weight. Different earlier picks might avoid that.
    pub dead_end: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Finding {
    pub fn error(at: Extent, message: impl ToString) -> Self {
        Self { severity: Severity::Error, at, message: message.to_string(), dead_end: None }
    }

    pub fn warning(at: Extent, message: impl ToString) -> Self {
        Self { severity: Severity::Warning, ..Self::error(at, message) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Syntax {
    pub rules: Vec<Rule>,
    /// Every name that the grammar uses, each listed once.
    pub names: Vec<String>,
    /// The name that the first rule gives to the logs.
    pub logs: Option<Name>,
}

/// An index into [`Syntax::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name(pub usize);

#[derive(Debug)]
pub struct Rule {
    pub name: Name,
    /// The key of the rule's random stream, so that an edit elsewhere leaves its draws alone.
    pub key: Key,
    /// The extent of the rule's name.
    pub at: Extent,
    /// The extent of the whole rule, with its `from:` and `condition:` lines.
    pub whole: Extent,
    pub alternatives: Vec<Alternative>,
    pub source: Option<SourceLine>,
    /// All the conditions must hold.
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct SourceLine {
    /// The table's path relative to the grammar's folder, with `/` between its parts.
    pub file: String,
    pub at: Extent,
}

#[derive(Debug)]
pub struct Alternative {
    pub at: Extent,
    /// An alternative without a weight has the weight 1.
    pub weight: Option<Expr>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    /// `(value)` has no `high`.
    Range {
        low: Expr,
        high: Option<Expr>,
    },
    Items(Vec<Item>),
}

#[derive(Debug)]
pub struct Item {
    /// The extent of the item's symbol, without its actions.
    pub at: Extent,
    pub symbol: Symbol,
    pub actions: Vec<Action>,
}

#[derive(Debug)]
pub enum Symbol {
    Rule(Name),
    Text(String),
}

#[derive(Debug)]
pub struct Action {
    pub test: Option<Expr>,
    pub then: Assign,
    pub otherwise: Option<Assign>,
}

#[derive(Debug)]
pub struct Assign {
    pub at: Extent,
    pub variable: Name,
    pub how: Assignment,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    Set,
    Add,
    Subtract,
}

#[derive(Debug)]
pub struct Expr {
    pub at: Extent,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(i64),
    Flag(bool),
    Text(String),
    List(Vec<Expr>),
    Name(Name),
    Path(Box<Expr>, Vec<Step>),
    Call(Function, Vec<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Debug)]
pub enum Step {
    Field(String, Extent),
    Index(Expr),
    /// `(keys)` looks up entries of a map, such as a row of the type chart.
    LookUp(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Sum,
    Size,
    Distinct,
}

impl Function {
    pub const ALL: [Self; 5] = [Self::Min, Self::Max, Self::Sum, Self::Size, Self::Distinct];
    pub const NAMES: [&str; 5] = ["MIN", "MAX", "SUM", "SIZE", "DISTINCT"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Implies,
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Alternative {
    pub fn items(&self) -> &[Item] {
        if let Body::Items(items) = &self.body { items } else { &[] }
    }

    /// Returns the names of the rules that the alternative expands.
    pub fn symbols(&self) -> impl Iterator<Item = Name> {
        self.items().iter().filter_map(|item| if let Symbol::Rule(name) = item.symbol { Some(name) } else { None })
    }

    /// Returns the alternative's string, if it consists of that one string.
    pub fn terminal(&self) -> Option<&str> {
        if let [Item { symbol: Symbol::Text(text), .. }] = self.items() { Some(text) } else { None }
    }

    pub fn texts(&self) -> impl Iterator<Item = (Extent, &str)> {
        self.items().iter().filter_map(|item| match &item.symbol {
            Symbol::Text(text) => Some((item.at, text.as_str())),
            Symbol::Rule(_) => None,
        })
    }

    pub fn assigns(&self) -> impl Iterator<Item = &Assign> {
        self.actions().flat_map(|action| std::iter::once(&action.then).chain(&action.otherwise))
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.items().iter().flat_map(|item| &item.actions)
    }
}

impl Rule {
    /// Returns the rule's outermost expressions.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let within = self.alternatives.iter().flat_map(|alternative| {
            let ends =
                if let Body::Range { low, high } = &alternative.body { [Some(low), high.as_ref()] } else { [None; 2] };
            (alternative.weight.iter().chain(ends.into_iter().flatten()))
                .chain(alternative.actions().filter_map(|action| action.test.as_ref()))
                .chain(alternative.assigns().map(|assign| &assign.value))
        });
        within.chain(&self.conditions)
    }
}

impl Expr {
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            ExprKind::List(parts) | ExprKind::Call(_, parts) => parts.iter().for_each(|part| part.visit(visit)),
            ExprKind::Binary(_, sides) => sides.iter().for_each(|side| side.visit(visit)),
            ExprKind::Not(inner) => inner.visit(visit),
            ExprKind::Path(root, steps) => {
                root.visit(visit);
                for step in steps {
                    if let Step::Index(inner) | Step::LookUp(inner) = step {
                        inner.visit(visit);
                    }
                }
            }
            ExprKind::Number(_) | ExprKind::Flag(_) | ExprKind::Text(_) | ExprKind::Name(_) => {}
        }
    }
}
