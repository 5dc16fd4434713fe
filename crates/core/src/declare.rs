//! The macros and types that declare parameters.
//!
//! [`parameters!`] defines a plain struct and a `read` function that asks a [`Source`] for each
//! field in turn. Run on a collector, that function lists the declarations. Run on values, it fills
//! the struct and never evaluates a declaration. So the two cannot drift apart.

use std::borrow::Cow;

use super::param::{Cell, Condition, Suggestion};
use super::{Domain, Key, Param, Range, Span, Tables, Value};

/// Defines a struct of parameters. A field's name is its key and its doc comment is its help. A field with no
/// declaration is no parameter: it starts at its default, and is filled in from elsewhere.
#[macro_export]
macro_rules! parameters {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $help:literal])+ $(#[cfg_attr $schema:tt])? $(#[serde $options:tt])? $field:ident: $type:ty $(= $declaration:expr)?,)+
    }) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $help])+ $(#[cfg_attr $schema])? $(#[serde $options])? pub $field: $type,)+
        }

        impl $name {
            #[inline]
            #[doc(hidden)]
            pub fn read(source: &mut impl $crate::Source) -> Self {
                Self { $($field: $crate::parameters!(@read source, $field, concat!($($help),+) $(, $declaration)?),)+ }
            }
        }

        impl $crate::ToValues for $name {
            fn to_values(&self) -> Vec<$crate::Value> {
                vec![$($($crate::parameters!(@value self.$field, $declaration),)?)+]
            }
        }
    };
    (@read $source:ident, $field:ident, $help:expr) => {
        Default::default()
    };
    (@read $source:ident, $field:ident, $help:expr, $declaration:expr) => {
        $crate::FromValue::from_value($source.next(stringify!($field), $help, || $declaration))
    };
    (@value $value:expr, $declaration:expr) => {
        $value.into()
    };
}

/// Defines an enum that a parameter can choose from, with the names that files use.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            /// Every variant, in the order of declaration.
            $vis const ALL: &'static [Self] = &[$(Self::$variant),+];
            #[doc(hidden)]
            pub const NAMES: &'static [&'static str] = &[$($text),+];
        }

        /// Writes the name that files use for the variant.
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(Self::NAMES[*self as usize])
            }
        }

        impl $crate::FromValue for $name {
            fn from_value(value: $crate::Value) -> Self {
                Self::ALL[value.as_f64() as usize]
            }
        }

        impl From<$name> for $crate::Value {
            fn from(choice: $name) -> Self {
                Self::Choice(choice as u8)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(Self::NAMES[*self as usize])
            }
        }

        $crate::schema_of_choices!($name);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(deserializer)?;
                let index = $crate::find_name("name", &name, Self::NAMES.iter().copied());
                index.map(|index| Self::ALL[index]).map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Implements JSON Schema for a [`choices!`] enum. The feature is tested here, so callers need none of their own.
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! schema_of_choices {
    ($name:ident) => {
        impl $crate::schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }
            fn schema_id() -> std::borrow::Cow<'static, str> {
                concat!(module_path!(), stringify!($name)).into()
            }
            fn json_schema(_: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::schemars::json_schema!({"type": "string", "enum": Self::NAMES})
            }
        }
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! schema_of_choices {
    ($name:ident) => {};
}

/// Everything about a parameter but its key and help.
#[derive(Clone)]
pub struct Declaration {
    label: String,
    unit: String,
    domain: Domain,
    default: Range,
    is_game_constant: bool,
    constant: bool,
    tools_within: Option<Span>,
    is_computed: bool,
    aliases: &'static [&'static str],
    lowest_means: Option<&'static str>,
    suggestions: &'static [Suggestion],
    scope: Scope,
}

impl Declaration {
    fn new(label: &str, domain: Domain) -> Self {
        Self {
            label: label.to_owned(),
            unit: String::new(),
            default: domain.limits(),
            domain,
            is_game_constant: false,
            constant: false,
            tools_within: None,
            is_computed: false,
            aliases: &[],
            lowest_means: None,
            suggestions: &[],
            scope: Scope::default(),
        }
    }

    /// Declares a whole number with these hard limits.
    pub fn whole(label: &str, low: u32, high: u32) -> Self {
        Self::integer(label, Span::new(low.into(), high.into()))
    }

    /// Declares a whole number that may be negative.
    pub fn integer(label: &str, limits: Span) -> Self {
        Self::new(label, Domain::Number { whole: true, limits, track: limits })
    }

    /// Declares a real number with these hard limits.
    pub fn real(label: &str, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        let limits = Span::new(low.into(), high.into());
        Self::new(label, Domain::Number { whole: false, limits, track: limits })
    }

    pub fn flag(label: &str) -> Self {
        Self::new(label, Domain::Flag)
    }

    pub fn choice(label: &str, options: &[impl Clone + Into<Cow<'static, str>>]) -> Self {
        Self::new(label, Domain::Choice(options.iter().cloned().map(Into::into).collect()))
    }

    pub fn seed(label: &str) -> Self {
        Self::new(label, Domain::Seed)
    }

    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    /// Sets the default range, which is otherwise every allowed value.
    pub fn range(self, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { default: Range::between(low.into(), high.into()), ..self }
    }

    /// Sets the default range to one value.
    pub fn at(self, value: impl Into<Value>) -> Self {
        Self { default: Range::only(value.into()), ..self }
    }

    pub fn by_default(self, default: Range) -> Self {
        Self { default, ..self }
    }

    /// Sets the upper end of the slider, for when the hard limit is too far out to be useful.
    pub fn track_to(mut self, high: impl Into<f64>) -> Self {
        if let Domain::Number { track, .. } = &mut self.domain {
            track.high = high.into();
        }
        self
    }

    pub fn constant(self) -> Self {
        Self { constant: true, ..self.ranged_constant() }
    }

    /// Marks a game constant that a table may still give as a range.
    pub fn ranged_constant(self) -> Self {
        Self { is_game_constant: true, ..self }
    }

    /// Keeps tools within `span`, unless the designer frees the parameter.
    pub fn tools_within(self, span: Option<Span>) -> Self {
        Self { tools_within: span, ..self }
    }

    /// Marks a parameter that [`Generator::compute_unused`](super::Generator::compute_unused) sets while it is unused.
    pub fn computed(self) -> Self {
        Self { is_computed: true, ..self }
    }

    /// Gives the other headings under which spreadsheets commonly have this column.
    pub fn also_called(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Gives the words that the lowest allowed number stands for, such as "no limit".
    pub fn lowest_means(self, words: &'static str) -> Self {
        Self { lowest_means: Some(words), ..self }
    }

    /// Gives the options from which each new row of a table gets one that no other row has.
    pub fn distinct(self, suggestions: &'static [Suggestion]) -> Self {
        Self { suggestions, ..self }
    }

    /// Sets a scope for this parameter alone.
    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

/// What some parameters have in common. A scope inside another inherits what it does not set.
#[derive(Clone, Default)]
pub struct Scope {
    layer: Option<usize>,
    prefix: Option<String>,
    group: Option<String>,
    used_when: Option<(&'static str, Range)>,
    row: Option<(usize, usize)>,
}

impl Scope {
    pub fn layer(layer: usize) -> Self {
        Self { layer: Some(layer), ..Self::default() }
    }

    /// Creates the scope of one of several repeats, with keys like `steps.0.count` under the heading "Step 1".
    pub fn indexed(key: &str, label: &str, index: usize) -> Self {
        Self::prefixed(format!("{key}.{index}")).group(&format!("{label} {}", index + 1))
    }

    /// Creates a scope whose keys follow `prefix` and a dot.
    pub fn prefixed(prefix: String) -> Self {
        Self { prefix: Some(prefix), ..Self::default() }
    }

    /// Puts the parameters under a heading that can be folded.
    pub fn group(self, heading: &str) -> Self {
        Self { group: Some(heading.to_owned()), ..self }
    }

    /// Creates the scope of one table row. Each parameter's range is the row's cell in the column of the same key.
    pub fn row(table: usize, row: usize) -> Self {
        Self { row: Some((table, row)), ..Self::default() }
    }

    /// Makes the parameters take effect only while the earlier parameter `key` lies in `range`.
    pub fn used_when(self, key: &'static str, range: Range) -> Self {
        Self { used_when: Some((key, range)), ..self }
    }

    fn inside(self, outer: &Self) -> Self {
        Self {
            layer: self.layer.or(outer.layer),
            prefix: self.prefix.or(outer.prefix.clone()),
            group: self.group.or(outer.group.clone()),
            used_when: self.used_when.or(outer.used_when),
            row: self.row.or(outer.row),
        }
    }
}

/// Answers a parameter struct's `read`, one field at a time.
pub trait Source: Sized {
    fn next(&mut self, key: &str, help: &str, declare: impl FnOnce() -> Declaration) -> Value;

    #[inline]
    fn within<T>(&mut self, _scope: impl FnOnce() -> Scope, read: impl FnOnce(&mut Self) -> T) -> T {
        read(self)
    }
}

/// An iterator supplies the values in the order of declaration.
impl<I: Iterator<Item = Value>> Source for I {
    #[inline]
    fn next(&mut self, _: &str, _: &str, _: impl FnOnce() -> Declaration) -> Value {
        Iterator::next(self).expect("values come from the schema that this struct declared")
    }
}

/// Lists the declarations that a `read` asks for.
pub struct Collector<'a> {
    tables: &'a Tables,
    scope: Scope,
    params: Vec<Param>,
}

impl<'a> Collector<'a> {
    pub(super) fn collect<T>(tables: &'a Tables, read: impl FnOnce(&mut Self) -> T) -> Vec<Param> {
        let mut collector = Self { tables, scope: Scope::default(), params: Vec::new() };
        read(&mut collector);
        collector.params
    }
}

impl Source for Collector<'_> {
    fn next(&mut self, field: &str, help: &str, declare: impl FnOnce() -> Declaration) -> Value {
        let Declaration {
            mut label,
            unit,
            domain,
            mut default,
            is_game_constant,
            constant,
            tools_within,
            is_computed,
            aliases,
            lowest_means,
            suggestions,
            scope,
        } = declare();
        let scope = scope.inside(&self.scope);
        let mut key = scope.prefix.as_ref().map_or(field.to_owned(), |prefix| format!("{prefix}.{field}"));
        let cell = scope.row.map(|(table_index, row_index)| {
            let table = &self.tables[table_index];
            let row = &table.rows[row_index];
            let column = table.schema.column(field).expect("a row's parameters are columns of its table");
            key = format!("{}.{}.{field}", table.schema.key, row.name);
            // A parameter with no label of its own is the only one of its row.
            label = if label.is_empty() { row_label(&row.name) } else { format!("{}: {label}", row_label(&row.name)) };
            default = row.cells[column];
            Cell { table: table_index, row: row_index, column }
        });
        let used_when = scope.used_when.map(|(key, range)| {
            let on = self.params.iter().position(|param| param.key == key);
            Condition { on: on.expect("a condition names an earlier parameter"), range }
        });
        self.params.push(Param {
            stream: Key::new(&key),
            key,
            label,
            help: help.trim().to_owned(),
            unit,
            domain,
            default,
            is_game_constant,
            constant,
            tools_within,
            is_computed,
            aliases,
            lowest_means,
            suggestions,
            layer: scope.layer.unwrap_or(0),
            group: scope.group.clone(),
            used_when,
            cell,
        });
        default.lowest()
    }

    fn within<T>(&mut self, scope: impl FnOnce() -> Scope, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope = scope().inside(&outer);
        let result = read(self);
        self.scope = outer;
        result
    }
}

/// Turns a row's name, such as `first_aid`, into a label, such as "First aid".
fn row_label(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The inverse of a parameter struct's `read`.
pub trait ToValues {
    fn to_values(&self) -> Vec<Value>;
}

/// A type that a parameter's field can have.
pub trait FromValue {
    fn from_value(value: Value) -> Self;
}

impl FromValue for f64 {
    fn from_value(value: Value) -> Self {
        value.as_f64()
    }
}

impl FromValue for f32 {
    fn from_value(value: Value) -> Self {
        value.as_f64() as f32
    }
}

impl FromValue for u32 {
    fn from_value(value: Value) -> Self {
        value.as_f64() as u32
    }
}

/// A count that may be left out is declared from -1, which stands for `None`.
impl FromValue for Option<u32> {
    fn from_value(value: Value) -> Self {
        (value.as_f64() >= 0.0).then(|| u32::from_value(value))
    }
}

impl From<Option<u32>> for Value {
    fn from(count: Option<u32>) -> Self {
        Self::Number(count.map_or(-1.0, f64::from))
    }
}

impl FromValue for usize {
    fn from_value(value: Value) -> Self {
        u32::from_value(value) as usize
    }
}

impl FromValue for bool {
    fn from_value(value: Value) -> Self {
        value == Value::Choice(1)
    }
}

macro_rules! number_values {
    ($($number:ty),+) => {
        $(impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        })+
    };
}
number_values!(i32, u32, usize, f32, f64);

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Choice(flag.into())
    }
}
