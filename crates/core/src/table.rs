//! The designer's tables. A column is declared like a parameter, and a cell is a range.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::declare::Collector;
use super::{
    Declaration, Named, Param, Problem, Range, Source, Stream, Suggestion, Tables, Value, find_name, is_same_name,
};

#[derive(Debug, PartialEq)]
pub struct TableSchema {
    pub key: String,
    pub label: String,
    /// The noun for one row, such as "species" or "object kind".
    pub row_noun: String,
    pub help: String,
    pub rows: Rows,
    pub affects: Affects,
    /// The names that the game uses itself, which no row may take.
    pub reserved: &'static [&'static str],
    pub columns: Vec<Param>,
    pub texts: &'static [TextColumn],
    /// The rows that ship. A cell that is not named has its column's default.
    pub defaults: Vec<DefaultRow>,
}

/// A row that ships with a table.
#[derive(Debug, PartialEq)]
pub struct DefaultRow {
    pub name: String,
    /// The cells that differ from their columns' defaults, each paired with its column's key.
    pub cells: Vec<(String, Range)>,
    /// The texts that are known only at run time, in the order of the text columns.
    pub texts: Vec<String>,
}

impl DefaultRow {
    /// Creates a row from each pair of a name and its non-default cells.
    pub fn all<'a>(rows: impl IntoIterator<Item = (&'a str, Vec<(&'a str, Range)>)>) -> Vec<Self> {
        let owned = |cells: Vec<(&str, Range)>| cells.into_iter().map(|(key, cell)| (key.to_owned(), cell)).collect();
        rows.into_iter()
            .map(|(name, cells)| Self { name: name.to_owned(), cells: owned(cells), texts: Vec::new() })
            .collect()
    }
}

/// A column that holds words, such as the name of another row. It may be empty.
#[derive(Debug, PartialEq)]
pub struct TextColumn {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// The row name and the text of each shipped row that has a text in this column.
    pub shipped: &'static [[&'static str; 2]],
    pub holds: TextKind,
}

/// What the text of a [`TextColumn`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextKind {
    Words,
    /// The text is one name, and an empty one means `default`. A sheet's empty cell keeps the shipped row's.
    Name {
        default: &'static str,
    },
    /// The text is a list of names with commas between them. The editor offers `words`, and the names in the
    /// [lists](crate::NameList) with these keys.
    Names {
        words: &'static [&'static str],
        lists: &'static [&'static str],
    },
    /// The text gives a share for each of some names: `physical 30%, magic 85%`. In a spreadsheet each name can also
    /// have a column to itself, headed by the name with one of `nouns` before or after it.
    Shares {
        nouns: &'static [&'static str],
        /// Each pair is a heading of its own, and the name whose share stands under it.
        headings: &'static [[&'static str; 2]],
    },
    /// The text is an [`Expression`](crate::formula::Expression) over these variables. An empty one means `default`.
    Formula {
        variables: &'static [FormulaVariable],
        default: &'static str,
    },
    /// The text holds [`OwnFields`](crate::OwnFields), each of which has a column to itself in a spreadsheet. A sheet
    /// with such columns must also have the `required` ones, so that none of those hides under another heading.
    OwnFields {
        required: &'static [&'static str],
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FormulaVariable {
    pub key: &'static str,
    pub help: &'static str,
}

/// How many rows a table may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    AnyNumber,
    AtLeastOne,
    /// The table has the shipped rows under their names, and may have more.
    ShippedAndMore,
    /// The table has the shipped rows under their names, and no others.
    Shipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affects {
    /// The rows from `from_row` on affect content, and those before it affect only play.
    Content { from_row: usize },
    /// The table says where one recipe puts things. A project does not share it, and it never reaches a kept level.
    Placement,
    /// The table affects how levels are played, and never what is built.
    Play,
}

impl TableSchema {
    /// The columns that `read` asks for.
    pub fn columns_of<T>(read: impl FnOnce(&mut Collector<'_>) -> T) -> Vec<Param> {
        Collector::collect(&Tables::default(), read)
    }

    /// Creates the schema of a table that has one fixed row and affects only play.
    pub fn one_row(key: &str, label: &str, help: &str, columns: Vec<Param>) -> Self {
        Self {
            key: key.into(),
            label: label.into(),
            row_noun: "row".into(),
            help: help.into(),
            rows: Rows::Shipped,
            affects: Affects::Play,
            reserved: &[],
            columns,
            texts: &[],
            defaults: DefaultRow::all([(key, Vec::new())]),
        }
    }

    /// Returns the keys of the value columns, followed by those of the text columns.
    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|column| column.key.as_str()).chain(self.texts.iter().map(|text| text.key))
    }

    pub fn column(&self, key: &str) -> Result<usize, Problem> {
        find_name("column", key, self.columns.iter().map(|column| column.key.as_str()))
    }

    /// Returns the shipped row of this name, or else a row of the columns' defaults.
    pub fn new_row(&self, name: &str) -> Row {
        let mut cells: Vec<Range> = self.columns.iter().map(|column| column.default).collect();
        let shipped = self.defaults.iter().find(|shipped| shipped.name.eq_ignore_ascii_case(name));
        for (key, range) in shipped.iter().flat_map(|shipped| &shipped.cells) {
            cells[self.column(key).expect("shipped rows name declared columns")] = *range;
        }
        let text = |column: &TextColumn| {
            let shipped = column.shipped.iter().find(|[shipped, _]| shipped.eq_ignore_ascii_case(name));
            shipped.map_or("", |[_, text]| text).to_owned()
        };
        let own_texts = shipped.map(|shipped| shipped.texts.clone()).filter(|texts| !texts.is_empty());
        let texts = own_texts.unwrap_or_else(|| self.texts.iter().map(text).collect());
        Row { name: name.to_owned(), cells, texts, properties: Properties::default() }
    }

    pub fn default_table(self: &Arc<Self>) -> Table {
        Table { schema: self.clone(), rows: self.defaults.iter().map(|row| self.new_row(&row.name)).collect() }
    }

    /// How many rows at the top cannot be renamed or deleted.
    pub fn fixed_rows(&self) -> usize {
        if matches!(self.rows, Rows::Shipped | Rows::ShippedAndMore) { self.defaults.len() } else { 0 }
    }

    pub fn is_one_row(&self) -> bool {
        self.rows == Rows::Shipped && self.defaults.len() == 1
    }

    /// Refuses numbers from a file that the columns with these keys could not hold.
    pub fn validate_numbers(&self, numbers: &[(&str, f64)]) -> Result<(), Problem> {
        numbers.iter().try_for_each(|&(key, number)| self.validate_values(self.column(key)?, &[number.into()]))
    }

    /// Refuses values from a file that a cell could not hold. They belong to the columns from `first` on.
    pub fn validate_values(&self, first: usize, values: &[Value]) -> Result<(), Problem> {
        Param::validate_all(&self.columns[first..], values)
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub schema: Arc<TableSchema>,
    pub rows: Vec<Row>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.schema, &other.schema) || self.schema == other.schema) && self.rows == other.rows
    }
}

impl Table {
    pub const MAX_ROWS: usize = 500;

    pub fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| is_same_name(&row.name, name))
    }

    /// Puts the fixed rows at the top, and adds those that a file left out.
    pub fn complete(&mut self) {
        for (index, DefaultRow { name, .. }) in self.schema.defaults.iter().enumerate().take(self.schema.fixed_rows()) {
            let given = self.rows.iter().position(|row| row.name.eq_ignore_ascii_case(name));
            let row = given.map_or_else(|| self.schema.new_row(name), |given| self.rows.remove(given));
            self.rows.insert(index, Row { name: name.clone(), ..row });
        }
    }

    /// Gives each of some cells an option that its column suggests and that the fewest other rows have. Rows whose
    /// name or abilities suit an option get the first pick.
    pub fn distinguish(&mut self, column: usize, rows: &[usize]) {
        let (schema, mut open) = (self.schema.clone(), rows.to_vec());
        let suggestions = schema.columns[column].suggestions;
        let is_named = |row: &Row, suggestion: &Suggestion| {
            let name = row.name.to_lowercase();
            suggestion.words.iter().any(|word| name.contains(word))
        };
        let has_ability = |row: &Row, suggestion: &Suggestion| {
            let ability = suggestion.column.and_then(|key| schema.column(key).ok());
            ability.is_some_and(|ability| row.cells[ability] != schema.columns[ability].default)
        };
        let cell = |suggestion: &Suggestion| Range::only(Value::Choice(suggestion.option));
        let users = |rows: &[Row], open: &[usize], suggestion: &Suggestion| {
            (0..rows.len()).filter(|row| rows[*row].cells[column] == cell(suggestion) && !open.contains(row)).count()
        };
        for suits in [&is_named as &dyn Fn(&Row, &Suggestion) -> bool, &has_ability] {
            for row in open.clone() {
                let is_free = |suggestion: &&Suggestion| users(&self.rows, &open, suggestion) == 0;
                if let Some(suited) = suggestions.iter().filter(|one| suits(&self.rows[row], one)).find(is_free) {
                    self.rows[row].cells[column] = cell(suited);
                    open.retain(|&other| other != row);
                }
            }
        }
        while let Some(&row) = open.first() {
            let rarest = suggestions.iter().min_by_key(|one| (users(&self.rows, &open, one), one.column.is_some()));
            self.rows[row].cells[column] = rarest.map_or(self.rows[row].cells[column], cell);
            open.remove(0);
        }
    }

    /// Adds a row of this name, which looks like no other.
    pub fn add_row(&mut self, name: &str) {
        self.rows.push(self.schema.new_row(name));
        (0..self.schema.columns.len()).for_each(|column| self.distinguish(column, &[self.rows.len() - 1]));
    }

    /// Checks the rows as a whole. Each cell was checked against its column when it was set.
    pub fn validate(&self) -> Result<(), Problem> {
        let TableSchema { key, row_noun, .. } = &*self.schema;
        if self.rows.is_empty() && self.schema.rows == Rows::AtLeastOne {
            return Err(Problem::Invalid(format!("the table `{key}` has no rows: it needs at least one {row_noun}")));
        }
        if self.rows.len() > Self::MAX_ROWS {
            return Err(Problem::Invalid(format!("the table `{key}` is past the limit of {} rows", Self::MAX_ROWS)));
        }
        let mut seen = BTreeSet::new();
        self.rows.iter().try_for_each(|row| self.validate_name(&row.name, &mut seen))
    }

    /// Checks a row's name against the table's rules and the names `seen` before it.
    pub fn validate_name(&self, name: &str, seen: &mut BTreeSet<String>) -> Result<(), Problem> {
        let TableSchema { key, row_noun, reserved, .. } = &*self.schema;
        if self.schema.rows == Rows::Shipped {
            find_name(row_noun, name, self.schema.defaults.iter().map(|row| &*row.name))?;
        }
        let folded = name.to_lowercase();
        if name.trim().is_empty() || name.contains(char::is_control) {
            Err(Problem::Invalid(format!("each {row_noun} in the table `{key}` needs a name on one line")))
        } else if reserved.contains(&folded.as_str()) {
            Err(Problem::Invalid(format!("`{name}` is built in; give your {row_noun} another name")))
        } else if !seen.insert(folded) {
            Err(Problem::duplicate(row_noun, name))
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    /// There is one cell for each of [`TableSchema::columns`].
    pub cells: Vec<Range>,
    /// There is one text for each of [`TableSchema::texts`].
    pub texts: Vec<String>,
    pub properties: Properties,
}

/// One of the things that a row holds beside its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowField {
    /// An index into [`TableSchema::columns`].
    Cell(usize),
    /// An index into [`TableSchema::texts`].
    Text(usize),
    Properties,
}

impl RowField {
    pub fn all(schema: &TableSchema) -> impl Iterator<Item = Self> + use<> {
        (0..schema.columns.len())
            .map(Self::Cell)
            .chain((0..schema.texts.len()).map(Self::Text))
            .chain([Self::Properties])
    }

    pub fn key(self, schema: &TableSchema) -> &str {
        match self {
            Self::Cell(column) => &schema.columns[column].key,
            Self::Text(column) => schema.texts[column].key,
            Self::Properties => "properties",
        }
    }
}

impl Row {
    pub fn agrees_with(&self, other: &Self, field: RowField) -> bool {
        match field {
            RowField::Cell(column) => self.cells[column] == other.cells[column],
            RowField::Text(column) => self.texts[column] == other.texts[column],
            RowField::Properties => self.properties == other.properties,
        }
    }

    pub fn take_from(&mut self, other: &Self, field: RowField) {
        match field {
            RowField::Cell(column) => self.cells[column] = other.cells[column],
            RowField::Text(column) => self.texts[column].clone_from(&other.texts[column]),
            RowField::Properties => self.properties.clone_from(&other.properties),
        }
    }

    /// The cells as a [`Source`](super::Source), for columns that hold one value.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.cells.iter().map(|range| range.lowest())
    }

    /// Redraws each of `values` that its cell no longer allows. They belong to the columns from `first` on.
    pub fn hold(&self, schema: &TableSchema, first: usize, values: Vec<Value>, stream: Stream) -> Vec<Value> {
        let cells = schema.columns[first..].iter().zip(&self.cells[first..]).zip(values);
        cells
            .map(|((column, &cell), value)| if cell.clamp(value) == value { value } else { column.draw(cell, stream) })
            .collect()
    }

    /// Draws a value from each cell from `first` on. Each column has its own branch of `stream`.
    pub fn draw<'a>(&'a self, schema: &'a TableSchema, first: usize, stream: Stream) -> impl Source + 'a {
        RowDraw { columns: &schema.columns, cells: &self.cells, next: first, stream }
    }
}

/// Unlike an iterator's, this source's `next` is inlined into each field's read, which an enemy does 37 times.
struct RowDraw<'a> {
    columns: &'a [Param],
    cells: &'a [Range],
    next: usize,
    stream: Stream,
}

impl Source for RowDraw<'_> {
    #[inline(always)]
    fn next(&mut self, _: &str, _: &str, _: impl FnOnce() -> Declaration) -> Value {
        self.next += 1;
        self.columns[self.next - 1].draw(self.cells[self.next - 1], self.stream)
    }
}

/// The designer's own notes on a table row or a placed thing, such as a prefab path or a tag.
/// Levelwright passes them through and never reads them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(Option<Arc<BTreeMap<String, String>>>);

impl Properties {
    /// The text stored under `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.as_ref()?.get(key).map(String::as_str)
    }

    /// Every key with its text, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|map| map.iter()).map(|(key, text)| (key.as_str(), text.as_str()))
    }

    /// Whether there are no properties.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns these properties with those of `newer` added. Where both have a key, `newer` wins.
    #[must_use]
    #[doc(hidden)]
    pub fn overlaid(&self, newer: &Self) -> Self {
        Self::from_entries(self.iter().chain(newer.iter()).map(|(key, text)| (key.to_owned(), text.to_owned())))
    }

    #[doc(hidden)]
    pub fn from_entries(entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let map: BTreeMap<_, _> = entries.into_iter().collect();
        Self((!map.is_empty()).then(|| Arc::new(map)))
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_deref().unwrap_or(&BTreeMap::new()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Named::<String>::deserialize(deserializer)?;
        Ok(Self::from_entries(entries.iter().map(|(key, text)| (key.to_owned(), text.clone()))))
    }
}
