//! Values, and finding them: a rule's node, a record's field, a list's entries.

use serde_json::Value as Json;

use super::derive::{DeriveResult, Interpreter};
use super::syntax::Extent;
use super::{Scalar, field, whole};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value<'a> {
    /// A rule that is not drawn yet, or a field that a record lacks. It counts as 0, and as an empty list.
    Nothing,
    Number(i64),
    Flag(bool),
    Text(&'a str),
    /// An array, an object or a fraction.
    Json(&'a Json),
    Node(usize),
    /// A list never holds another list.
    List(Vec<Self>),
    /// The result of a look-up. A comparison holds if it holds for any of the entries.
    AnyOf(Vec<Self>),
}

impl<'a> From<&'a Json> for Value<'a> {
    fn from(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::Nothing,
            Json::Bool(flag) => Self::Flag(*flag),
            Json::String(text) => Self::Text(text),
            _ => whole(json).map_or(Self::Json(json), Self::Number),
        }
    }
}

impl<'a> From<Scalar<'a>> for Value<'a> {
    fn from(scalar: Scalar<'a>) -> Self {
        match scalar {
            Scalar::Number(number) => Self::Number(number),
            Scalar::Text(text) => Self::Text(text),
        }
    }
}

impl Value<'_> {
    fn of_all(mut values: Vec<Self>) -> Self {
        if values.len() > 1 { Self::List(values) } else { values.pop().unwrap_or(Self::Nothing) }
    }

    /// Returns the entries of a list, or any other value as a list of one.
    pub fn as_slice(&self) -> &[Self] {
        if let Self::List(all) | Self::AnyOf(all) = self { all } else { std::slice::from_ref(self) }
    }

    pub fn as_number(&self) -> Option<i64> {
        match *self {
            Self::Nothing => Some(0),
            Self::Number(number) => Some(number),
            Self::Flag(flag) => Some(flag.into()),
            _ => None,
        }
    }

    /// Strings match in any letter case.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(own), Self::Text(other)) => own.eq_ignore_ascii_case(other),
            (Self::List(own), Self::List(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.equals(b))
            }
            _ => self.as_number().zip(other.as_number()).map_or_else(|| self == other, |(own, other)| own == other),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Text(text) => format!("the string \"{text}\""),
            Self::Json(Json::Number(fraction)) => format!("the fraction {fraction}"),
            Self::Json(_) => "a record".to_owned(),
            Self::List(entries) | Self::AnyOf(entries) => format!("a list of {}", entries.len()),
            other => format!("the number {}", other.as_number().unwrap_or(0)),
        }
    }
}

impl<'a> Interpreter<'a> {
    /// Finds the node of `rule` that encloses the current node. Failing that, it finds the rule's latest node within
    /// the current NPC, or else within the nearest node that could hold one.
    pub fn node_of(&mut self, rule: usize, at: Extent) -> DeriveResult<Value<'a>> {
        let (grammar, nodes) = (self.tree.grammar, &self.tree.nodes);
        let (mut scope, mut found) = (None, None);
        for node_index in std::iter::successors(Some(self.current), |&node_index| nodes[node_index].parent) {
            let Some(own) = nodes[node_index].rule else { continue };
            if own == rule {
                found = Some(node_index);
                break;
            }
            let is_npc = Some(own) == grammar.npc_rule;
            if grammar.bindings[own].reaches[rule] && (is_npc || scope.is_none()) {
                scope = Some(node_index);
                if is_npc {
                    break;
                }
            }
        }
        let first = scope.unwrap_or(nodes.len());
        found = found.or_else(|| (first..nodes.len()).rfind(|&node_index| nodes[node_index].rule == Some(rule)));
        let work = nodes.len() - found.unwrap_or(first) + nodes[self.current].depth;
        while let Some(inner) = found.filter(|&node_index| self.tree.continues_list(node_index)) {
            found = nodes[inner].parent;
        }
        self.spend(work / 4, at)?;
        Ok(found.map_or(Value::Nothing, Value::Node))
    }

    pub fn entries(&mut self, value: Value<'a>, at: Extent) -> DeriveResult<Vec<Value<'a>>> {
        let entries: Vec<Value> = match value {
            Value::Nothing => Vec::new(),
            Value::List(entries) | Value::AnyOf(entries) => entries,
            Value::Json(Json::Array(items)) => items.iter().map(Value::from).collect(),
            Value::Node(node) => {
                self.spend(self.tree.below(node).count() / 2, at)?;
                self.tree.members(node).map(Value::Node).collect()
            }
            single => vec![single],
        };
        self.spend(entries.len(), at).map(|()| entries)
    }

    /// Replaces each node in a value by what the node holds. A list of one becomes its entry.
    pub fn resolve(&mut self, value: Value<'a>, at: Extent) -> DeriveResult<Value<'a>> {
        Ok(match value {
            Value::Node(node) if self.tree.nodes[node].value.is_some() || self.tree.nodes[node].row.is_some() => {
                let record = self.tree.record(node).map_or(Value::Nothing, Value::Json);
                self.tree.nodes[node].value.map_or(record, Value::from)
            }
            Value::Node(_) | Value::List(_) | Value::Json(Json::Array(_)) => {
                Value::of_all(self.resolve_entries(value, at)?)
            }
            other => other,
        })
    }

    pub fn resolve_entries(&mut self, value: Value<'a>, at: Extent) -> DeriveResult<Vec<Value<'a>>> {
        let mut entries = self.entries(value, at)?;
        for entry in &mut entries {
            *entry = self.resolve(std::mem::replace(entry, Value::Nothing), at)?;
        }
        Ok(entries)
    }

    /// Returns a field of a value. For a list, it returns that field of each entry.
    pub fn field(&mut self, value: Value<'a>, name: &str, at: Extent) -> DeriveResult<Value<'a>> {
        self.spend(2, at)?;
        let mut found = Vec::new();
        match value {
            Value::Json(record @ Json::Object(_)) => return Ok(field(record, name).map_or(Value::Nothing, Value::from)),
            // A name stands for the record that has it.
            Value::Text(text) => {
                self.spend(self.tree.grammar.tables.len() * 4, at)?;
                let records = self.tree.grammar.tables.iter().filter_map(|table| Some(&table.rows[table.find(text)?]));
                return Ok(records.filter_map(|record| field(record, name)).next().map_or(Value::Nothing, Value::from));
            }
            Value::Node(node) if self.tree.nodes[node].row.is_some() => {
                let child = self.tree.children(node).find(|&child| self.tree.name(child).eq_ignore_ascii_case(name));
                let of_record = || self.tree.record(node).and_then(|record| field(record, name)).map(Value::from);
                return Ok(child.map(Value::Node).or_else(of_record).unwrap_or(Value::Nothing));
            }
            Value::Node(node) => {
                self.spend(self.tree.below(node).count() / 2, at)?;
                self.gather(node, name, &mut found);
                if let (true, Some(Scalar::Text(text))) = (found.is_empty(), self.tree.nodes[node].value) {
                    return self.field(Value::Text(text), name, at);
                }
            }
            Value::Number(_) | Value::Flag(_) | Value::Json(Json::Number(_)) => {
                return Err(self.fault(at, format!("{} has no field `{name}`", value.describe())));
            }
            list => {
                for entry in self.entries(list, at)? {
                    match self.field(entry, name, at)? {
                        Value::Nothing => {}
                        Value::List(inner) => found.extend(inner),
                        one => found.push(one),
                    }
                }
            }
        }
        Ok(Value::of_all(found))
    }

    /// Collects the outermost nodes of that name below `top`, and that field of the records which have no such child.
    fn gather(&self, top: usize, name: &str, found: &mut Vec<Value<'a>>) {
        let is_named = |node: usize| self.tree.name(node).eq_ignore_ascii_case(name);
        let mut skipped_below = usize::MAX;
        for node in std::iter::once(top).chain(self.tree.below(top)) {
            let depth = self.tree.nodes[node].depth;
            if depth > skipped_below {
                continue;
            }
            let value = match self.tree.record(node) {
                _ if node != top && is_named(node) => Some(Value::Node(node)),
                Some(record) if !self.tree.children(node).any(is_named) => field(record, name).map(Value::from),
                _ => None,
            };
            skipped_below = if value.is_some() { depth } else { usize::MAX };
            found.extend(value);
        }
    }
}
