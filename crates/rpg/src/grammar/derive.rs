//! Expanding rules. Depth, expansions, redraws and the work between them are all bounded.

use std::collections::BTreeMap;

use levelwright_core::Stream;
use serde_json::Value as Json;

use super::syntax::{Alternative, Body, Expr, Extent, Finding, Item, Name, Symbol};
use super::value::Value;
use super::{DEEPEST, Derivation, Graft, Grammar, MAX_EXPANSIONS, Node, Origin, Scalar};

/// The limit on the redraws of one rule whose alternatives cannot be used up.
const MAX_REDRAWS: usize = 1000;
/// A derivation that an early pick led into a dead end starts again, up to this many times in all.
const STARTS: usize = 10;
/// The limit on the operators, list entries and nodes that are looked at. Reaching it takes a few tenths of a second.
const MAX_STEPS: usize = 4_000_000;

#[derive(Clone, Copy)]
pub struct DerivationRequest<'a> {
    pub logs: &'a Json,
    pub params: &'a Json,
    /// The pinned subtrees of each NPC, in order.
    pub grafts: &'a [Vec<Graft<'a>>],
    pub stream: Stream,
}

pub(super) type DeriveResult<T> = Result<T, Box<Finding>>;

pub(super) struct Interpreter<'a> {
    pub tree: Derivation<'a>,
    pub request: DerivationRequest<'a>,
    /// The node whose rule is being read.
    pub current: usize,
    /// The value of each variable, indexed like the grammar's names.
    pub variables: Vec<Value<'a>>,
    /// The old value that each assignment replaced, so that a redraw can undo it.
    pub undo_log: Vec<(Name, Value<'a>)>,
    npc_count: usize,
    expansions: usize,
    steps: usize,
}

/// A state of the derivation that a redraw goes back to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    nodes: usize,
    undo_log: usize,
    npc_count: usize,
}

impl Grammar {
    pub fn derive<'a>(&'a self, request: DerivationRequest<'a>) -> Result<Derivation<'a>, Finding> {
        let mut interpreter = Interpreter {
            tree: Derivation { grammar: self, nodes: Vec::with_capacity(128) },
            request,
            current: 0,
            variables: vec![Value::Nothing; self.meanings.len()],
            undo_log: Vec::new(),
            npc_count: 0,
            expansions: 0,
            steps: 0,
        };
        let (start, mut dead_end) = (interpreter.checkpoint(), None);
        for attempt in 0..STARTS {
            match interpreter.expand(0, None, request.stream.nth(attempt)) {
                Ok(()) => return Ok(interpreter.tree),
                Err(fault) if fault.dead_end.is_some() => drop(dead_end.get_or_insert(*fault)),
                Err(fault) => return Err(dead_end.unwrap_or(*fault)),
            }
            interpreter.restore(start);
        }
        Err(dead_end.expect("each start ended in one"))
    }
}

impl<'a> Interpreter<'a> {
    fn expand(&mut self, rule: usize, parent: Option<usize>, mut stream: Stream) -> DeriveResult<()> {
        let grammar = self.tree.grammar;
        let grafts = self.npc_count.checked_sub(1).and_then(|npc| self.request.grafts.get(npc));
        if let Some(graft) = grafts.into_iter().flatten().find(|graft| graft.rule == Some(rule)) {
            return self.graft(graft, parent);
        }
        let (node, written) = (self.push(Some(rule), parent), &grammar.rules()[rule]);
        if self.tree.nodes[node].depth >= DEEPEST {
            return Err(
                self.fault(written.at, format!("the recursion does not end: it is past the limit of {DEEPEST} levels"))
            );
        }
        self.npc_count += usize::from(Some(rule) == grammar.npc_rule);
        let mut weights = self.weights(&written.alternatives)?;
        let (start, mut unmet) = (self.checkpoint(), None);
        // Each range has a shuffle, so that a refused number is not drawn again.
        let mut spent: BTreeMap<usize, Shuffle> = BTreeMap::new();
        let mut repeats = 0;
        while let Some(index) = stream.weighted(weights.iter().copied()).filter(|_| repeats < MAX_REDRAWS) {
            self.count_expansion(unmet)?;
            self.spend(weights.len() / 8, written.at)?;
            let alternative = &written.alternatives[index];
            self.tree.nodes[node].origin = Origin::Alternative(index);
            let is_used_up = match &alternative.body {
                _ if grammar.is_sourced(rule) => match self.pick_record(node, index, &mut stream) {
                    Err(fault)
                        if fault.dead_end.is_some() && weights.iter().filter(|&&weight| weight > 0.0).count() > 1 =>
                    {
                        weights[index] = 0.0;
                        self.redraw(node, start);
                        continue;
                    }
                    picked => return picked,
                },
                Body::Range { low, high } => {
                    let (low, count) = self.range(alternative, low, high.as_ref())?;
                    let shuffle = spent.entry(index).or_default();
                    self.tree.nodes[node].value =
                        Some(Scalar::Number(low.wrapping_add_unsigned(shuffle.draw(count, &mut stream))));
                    shuffle.drawn == count
                }
                Body::Items(items) => {
                    self.expand_items(node, items, stream)?;
                    let is_constant = alternative.symbols().next().is_none();
                    repeats += usize::from(!is_constant);
                    is_constant
                }
            };
            unmet = self.unmet_condition(node)?;
            if unmet.is_none() {
                return Ok(());
            }
            weights[index] = if is_used_up { 0.0 } else { weights[index] };
            self.redraw(node, start);
        }
        Err(match unmet {
            Some(condition) => self.nothing_meets(node, condition),
            None => self.dead_end(written.at, "no alternative has a weight above 0".to_owned()),
        })
    }

    fn expand_items(&mut self, node: usize, items: &'a [Item], stream: Stream) -> DeriveResult<()> {
        let mut earlier = BTreeMap::new();
        for item in items {
            self.current = node;
            match &item.symbol {
                Symbol::Rule(name) => {
                    self.act(&item.actions)?;
                    let rule = self.tree.grammar.rule_named(*name).expect("the checker found every rule");
                    let nth = *earlier.entry(rule).and_modify(|count| *count += 1).or_insert(0);
                    self.expand(rule, Some(node), stream.branch(self.tree.grammar.rules()[rule].key).nth(nth))?;
                }
                Symbol::Text(text) => {
                    let holder = if items.len() == 1 { node } else { self.push(None, Some(node)) };
                    self.tree.nodes[holder].value = Some(Scalar::Text(text));
                    self.current = node;
                    self.expansions += usize::from(holder != node);
                    self.act(&item.actions)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the lowest number of a range, and how many numbers it has.
    fn range(&mut self, alternative: &Alternative, low: &'a Expr, high: Option<&'a Expr>) -> DeriveResult<(i64, u64)> {
        let low = self.number(low)?;
        let high = high.map_or(Ok(low), |high| self.number(high))?;
        if low > high {
            return Err(self.dead_end(alternative.at, format!("the range {low}..{high} is empty")));
        }
        let count = high.abs_diff(low).checked_add(1);
        Ok((low, count.ok_or_else(|| self.fault(alternative.at, "overflow: the range is too wide".to_owned()))?))
    }

    pub fn weights(&mut self, alternatives: &'a [Alternative]) -> DeriveResult<Vec<f64>> {
        let mut weigh = |weight: Option<&'a Expr>| weight.map_or(Ok(1), |weight| self.number(weight));
        alternatives.iter().map(|alternative| Ok(weigh(alternative.weight.as_ref())?.max(0) as f64)).collect()
    }

    /// Returns the first condition of a node's rule that does not hold.
    pub fn unmet_condition(&mut self, node: usize) -> DeriveResult<Option<Extent>> {
        self.current = node;
        let rules = self.tree.grammar.rules();
        for condition in self.tree.nodes[node].rule.into_iter().flat_map(|rule| &rules[rule].conditions) {
            if !self.holds(condition)? {
                return Ok(Some(condition.at));
            }
        }
        Ok(None)
    }

    /// Adds a node, and makes it the current one.
    pub fn push(&mut self, rule: Option<usize>, parent: Option<usize>) -> usize {
        let depth = parent.map_or(0, |parent| self.tree.nodes[parent].depth + 1);
        self.current = self.tree.nodes.len();
        self.tree.nodes.push(Node { rule, parent, depth, ..Node::default() });
        self.current
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { nodes: self.tree.nodes.len(), undo_log: self.undo_log.len(), npc_count: self.npc_count }
    }

    fn restore(&mut self, checkpoint: Checkpoint) {
        self.tree.nodes.truncate(checkpoint.nodes);
        self.undo_log.drain(checkpoint.undo_log..).rev().for_each(|(name, old)| self.variables[name.0] = old);
        self.npc_count = checkpoint.npc_count;
    }

    pub fn redraw(&mut self, node: usize, checkpoint: Checkpoint) {
        self.restore(checkpoint);
        let refused = &mut self.tree.nodes[node];
        (refused.value, refused.row, refused.redraws, self.current) = (None, None, refused.redraws + 1, node);
    }

    /// `unmet` is the condition that the current rule is being redrawn for.
    pub fn count_expansion(&mut self, unmet: Option<Extent>) -> DeriveResult<()> {
        self.expansions += 1;
        if self.expansions <= MAX_EXPANSIONS {
            return Ok(());
        }
        let (grammar, rule) = (self.tree.grammar, self.tree.nodes[self.current].rule.unwrap_or(0));
        let why =
            unmet.map(|unmet| format!(", and nothing has met `{}`", unmet.quote(&grammar.text))).unwrap_or_default();
        let message = format!("the derivation is past the limit of {MAX_EXPANSIONS} expansions{why}");
        Err(self.fault(unmet.unwrap_or(grammar.rules()[rule].at), message))
    }

    #[inline]
    pub fn spend(&mut self, steps: usize, at: Extent) -> DeriveResult<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(self.exhausted(at)) } else { Ok(()) }
    }

    #[cold]
    fn exhausted(&self, at: Extent) -> Box<Finding> {
        self.fault(at, format!("the derivation is past the limit of {MAX_STEPS} steps of work"))
    }

    #[cold]
    pub fn fault(&self, at: Extent, message: String) -> Box<Finding> {
        Finding::error(at, format!("in the rule `{}`: {message}", self.tree.name(self.current))).into()
    }

    pub fn dead_end(&self, at: Extent, message: String) -> Box<Finding> {
        Box::new(Finding { dead_end: self.tree.nodes[self.current].rule, ..*self.fault(at, message) })
    }

    pub fn nothing_meets(&self, node: usize, condition: Extent) -> Box<Finding> {
        let (text, draws) = (condition.quote(&self.tree.grammar.text), self.tree.nodes[node].redraws);
        self.dead_end(condition, format!("nothing meets the condition `{text}` (draws refused: {draws})"))
    }
}

/// Draws numbers below a count without replacement, by a Fisher-Yates shuffle that stores only what it has moved.
#[derive(Default)]
struct Shuffle {
    drawn: u64,
    moved: BTreeMap<u64, u64>,
}

impl Shuffle {
    fn draw(&mut self, count: u64, stream: &mut Stream) -> u64 {
        let index = self.drawn + stream.below(count - self.drawn);
        let first = self.moved.remove(&self.drawn).unwrap_or(self.drawn);
        self.drawn += 1;
        if index < self.drawn { first } else { self.moved.insert(index, first).unwrap_or(index) }
    }
}
