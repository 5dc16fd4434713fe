//! The checker's errors: joining names to rules and variables, and rules to their tables.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use levelwright_core::{Hint, Problem};
use serde_json::Value as Json;

use super::syntax::{Body, Expr, ExprKind, Extent, Finding, Item, Name, Step, Symbol, Syntax};
use super::{ANY_RECORD, Binding, Grammar, Input, MAX_FINDINGS, Meaning, NPC_RULE, Records, field, whole};

/// The limit on the number of records times the filters on them, over the whole grammar.
const MAX_CELLS: usize = 2_000_000;

/// How one item of a rule with a `from:` line filters the records.
#[derive(Debug)]
pub(super) enum Column {
    Any,
    /// The item is a string, which selects the record of that name by its index.
    Named(usize),
    /// The item is a child rule. `cells` has the field's distinct values, and `cell_of` each record's index in it.
    Field {
        rule: usize,
        cells: Vec<Cell>,
        cell_of: Vec<u32>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cell {
    Number(i64),
    /// The indices of the child rule's alternatives whose strings the field has.
    Matches(Box<[usize]>),
}

/// A path into the logs or the parameters, which can change without the grammar.
#[derive(Debug)]
pub(super) struct Read {
    input: Input,
    fields: Vec<(String, Extent)>,
}

impl Grammar {
    pub(super) fn bind(
        text: Arc<str>,
        syntax: Syntax,
        table: impl Fn(&str) -> Result<Arc<Records>, String>,
        errors: &mut Vec<Finding>,
    ) -> Self {
        let meanings = meanings(&syntax, errors);
        let mut grammar = Self {
            text,
            syntax,
            meanings,
            bindings: Vec::new(),
            tables: Vec::new(),
            npc_rule: None,
            reads: Vec::new(),
        };
        let mut cells = 0;
        for rule in 0..grammar.rules().len() {
            let mut binding = Binding { reaches: grammar.reach_of(rule), ..Binding::default() };
            if let Some(source) = &grammar.syntax.rules[rule].source {
                match table(&source.file) {
                    Err(why) => errors.push(Finding::error(source.at, why)),
                    Ok(records) => {
                        match grammar.columns(rule, &records, &mut cells) {
                            Ok(columns) => binding.columns = columns,
                            Err(error) => errors.push(error),
                        }
                        let known = grammar.tables.iter().position(|known| Arc::ptr_eq(known, &records));
                        binding.table = Some(known.unwrap_or(grammar.tables.len()));
                        grammar.tables.extend(known.is_none().then_some(records));
                    }
                }
            }
            grammar.bindings.push(binding);
        }
        let is_root = grammar.name_of(0).eq_ignore_ascii_case(NPC_RULE);
        grammar.npc_rule = is_root.then_some(0).or_else(|| grammar.find_below(0, NPC_RULE));
        grammar.reads = grammar.check_names(errors);
        grammar
    }

    fn reach_of(&self, top: usize) -> Vec<bool> {
        let (mut reaches, mut open) = (vec![false; self.rules().len()], vec![top]);
        while let Some(rule) = open.pop() {
            let symbols = self.rules()[rule].alternatives.iter().flat_map(|alternative| alternative.symbols());
            let children = symbols.filter_map(|name| self.rule_named(name));
            open.extend(children.filter(|&child| !std::mem::replace(&mut reaches[child], true)));
        }
        reaches
    }

    fn columns(&self, rule: usize, records: &Records, cells: &mut usize) -> Result<Vec<Vec<Column>>, Finding> {
        let alternatives = self.rules()[rule].alternatives.iter();
        let columns = alternatives.map(|alternative| match &alternative.body {
            Body::Items(items) => items.iter().map(|item| self.column(item, records, cells)).collect(),
            Body::Range { .. } => Err(Finding::error(
                alternative.at,
                "a rule with `from:` draws a record, not a number: put the range in a rule named after a field",
            )),
        });
        columns.collect()
    }

    fn column(&self, item: &Item, records: &Records, cells: &mut usize) -> Result<Column, Finding> {
        let refuse = |message: String| Finding::error(item.at, message);
        let rule = match &item.symbol {
            Symbol::Text(text) if text == ANY_RECORD => return Ok(Column::Any),
            Symbol::Text(text) => {
                let unknown = || refuse(Problem::unknown("record", text, records.names()).to_string());
                return records.find(text).map(Column::Named).ok_or_else(unknown);
            }
            Symbol::Rule(name) => self.rule_named(*name),
        };
        // An undefined rule is reported with the other names.
        let Some(rule) = rule else { return Ok(Column::Any) };
        let (name, child) = (self.name_of(rule), &self.rules()[rule]);
        if !records.rows.iter().any(|row| field(row, name).is_some()) {
            return Err(refuse(format!("no record has a field `{name}`{}", Hint::new(name, records.fields()))));
        }
        let mut strings: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, alternative) in child.alternatives.iter().enumerate() {
            match alternative.terminal() {
                Some(text) => strings.entry(text.to_ascii_lowercase()).or_default().push(index),
                None if alternative.items().is_empty() => {}
                None => {
                    return Err(refuse(format!("`{name}` filters records, so it can hold only ranges and strings")));
                }
            }
        }
        *cells += records.rows.len();
        if *cells > MAX_CELLS {
            return Err(refuse(format!("the grammar's filters are past the limit of {MAX_CELLS} fields in all")));
        }
        let cell = |row| {
            let json = field(row, name).unwrap_or(&Json::Null);
            let texts =
                json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice).iter().filter_map(Json::as_str);
            let matches = texts.filter_map(|text| strings.get(&text.to_ascii_lowercase())).flatten();
            whole(json).map_or_else(|| Cell::Matches(matches.copied().collect()), Cell::Number)
        };
        let all: Vec<Cell> = records.rows.iter().map(cell).collect();
        let cells: Vec<Cell> = BTreeSet::from_iter(&all).into_iter().cloned().collect();
        let cell_of = all.iter().map(|cell| cells.partition_point(|other| other < cell) as u32).collect();
        Ok(Column::Field { rule, cells, cell_of })
    }

    /// Reports unknown names, and returns the paths that can only be checked against the logs and the parameters.
    fn check_names(&self, errors: &mut Vec<Finding>) -> Vec<Read> {
        let (mut reads, has_tables) = (Vec::new(), errors.is_empty());
        for rule in self.rules() {
            for item in rule.alternatives.iter().flat_map(|alternative| alternative.items()) {
                if let Symbol::Rule(name) = item.symbol
                    && self.rule_named(name).is_none()
                    && errors.len() < MAX_FINDINGS
                {
                    errors.push(self.undefined("rule", name, item.at, |meaning| matches!(meaning, Meaning::Rule(_))));
                }
            }
            let mut check = |expr: &Expr| match &expr.kind {
                _ if errors.len() >= MAX_FINDINGS => {}
                &ExprKind::Name(name) if self.meanings[name.0] == Meaning::Undefined => {
                    errors.push(self.undefined("rule or variable", name, expr.at, |known| known != Meaning::Undefined));
                }
                ExprKind::Path(root, steps) => {
                    let fields = steps.iter().filter_map(|step| match step {
                        Step::Field(name, at) => Some((name.clone(), *at)),
                        Step::Index(_) | Step::LookUp(_) => None,
                    });
                    match if let ExprKind::Name(name) = root.kind { Some(self.meanings[name.0]) } else { None } {
                        Some(Meaning::Input(input)) => reads.push(Read { input, fields: fields.collect() }),
                        Some(Meaning::Rule(_)) if has_tables => {
                            errors.extend(fields.filter_map(|(name, at)| self.unknown_field(&name, at)).take(1));
                        }
                        _ => {}
                    }
                }
                _ => {}
            };
            rule.expressions().for_each(|expr| expr.visit(&mut check));
        }
        reads
    }

    fn undefined(&self, what: &str, name: Name, at: Extent, fits: fn(Meaning) -> bool) -> Finding {
        let (text, names) = (&self.syntax.names[name.0], self.syntax.names.iter().zip(&self.meanings));
        let known = names.filter(|(_, meaning)| fits(**meaning)).map(|(name, _)| name.as_str());
        Finding::error(at, format!("undefined {what} `{text}`{}", Hint::new(text, known)))
    }

    fn unknown_field(&self, name: &str, at: Extent) -> Option<Finding> {
        let mut rules = (0..self.rules().len()).map(|rule| self.name_of(rule));
        let known = rules.clone().chain(self.tables.iter().flat_map(|table| table.fields()));
        let is_known = self.has_field(name) || rules.any(|rule| rule.eq_ignore_ascii_case(name));
        (!is_known).then(|| Finding::error(at, Problem::unknown("field", name, known)))
    }

    fn has_field(&self, name: &str) -> bool {
        self.tables.iter().any(|table| table.has_field(name))
    }

    /// Returns an error for each key that the grammar reads and that the logs or the parameters lack.
    pub fn check_inputs(&self, logs: &Json, params: &Json) -> Vec<Finding> {
        let fault = |Read { input, fields }: &Read| {
            let (mut json, what) =
                if *input == Input::Logs { (logs, "key of the logs") } else { (params, "parameter") };
            for (name, at) in fields {
                // Beyond a list or a string, the path goes on into records.
                let keys = json.as_object()?.keys().map(String::as_str);
                match field(json, name) {
                    Some(inner) => json = inner,
                    None => return Some(Finding::error(*at, Problem::unknown(what, name, keys))),
                }
            }
            None
        };
        self.reads.iter().filter_map(fault).take(MAX_FINDINGS).collect()
    }

    pub fn reads_param(&self, key: &str) -> bool {
        let firsts = self.reads.iter().filter(|read| read.input == Input::Params).map(|read| read.fields.first());
        firsts.flatten().any(|(name, _)| name.eq_ignore_ascii_case(key))
    }
}

fn meanings(syntax: &Syntax, errors: &mut Vec<Finding>) -> Vec<Meaning> {
    let built_in = |(index, name): (usize, &String)| match name.as_str() {
        _ if syntax.logs == Some(Name(index)) => Meaning::Input(Input::Logs),
        "LOGS" => Meaning::Input(Input::Logs),
        "PARAMS" => Meaning::Input(Input::Params),
        _ => Meaning::Undefined,
    };
    let mut meanings: Vec<Meaning> = syntax.names.iter().enumerate().map(built_in).collect();
    let rules = syntax.rules.iter().enumerate().map(|(index, rule)| (rule.name, rule.at, Meaning::Rule(index)));
    let assigns = syntax.rules.iter().flat_map(|rule| &rule.alternatives).flat_map(|alternative| alternative.assigns());
    for (name, at, meaning) in rules.chain(assigns.map(|assign| (assign.variable, assign.at, Meaning::Variable))) {
        let clash = match (meanings[name.0], meaning) {
            (Meaning::Undefined | Meaning::Variable, _) => {
                meanings[name.0] = meaning;
                continue;
            }
            (Meaning::Input(_), _) => "is built in, and can only be read",
            (_, Meaning::Variable) => "is a rule, so it cannot be assigned to",
            _ => "is defined twice: join its alternatives with `|`",
        };
        errors.push(Finding::error(at, format!("`{}` {clash}", syntax.names[name.0])));
    }
    meanings
}
