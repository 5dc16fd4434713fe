//! Maps a sheet's headings to the fields of a table's row.

use std::collections::BTreeSet;

use levelwright_core::{Error, Hint, Param, Problem, Table, TableSchema};

use super::own_fields::OwnColumn;
use crate::files::csv::{escape_cell, unescape_cell};
use crate::sheet::Sheet;

const NAME: &str = "name";
const PROPERTY_PREFIX: &str = "properties.";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Name,
    /// An index into the schema's columns.
    Cell(usize),
    /// An index into the schema's texts.
    Text(usize),
    /// One of the designer's own fields, by its key.
    Own(String),
    Property(String),
}

impl Field {
    /// Lists the fields that every table of this schema has, in the order in which they are written.
    fn declared(schema: &TableSchema) -> impl Iterator<Item = Self> {
        std::iter::once(Self::Name)
            .chain((0..schema.columns.len()).map(Self::Cell))
            .chain((0..schema.texts.len()).map(Self::Text))
    }

    pub fn all_of(table: &Table) -> Vec<Self> {
        let keys: BTreeSet<&str> =
            table.rows.iter().flat_map(|row| row.properties.iter().map(|(key, _)| key)).collect();
        let mut fields: Vec<Self> = Self::declared(&table.schema).collect();
        if let Some(own) = OwnColumn::of(&table.schema)
            && let Some(own_keys) = own.keys_in(table).filter(|own_keys| !own_keys.is_empty())
        {
            fields.retain(|field| *field != Self::Text(own.text));
            fields.extend(own_keys.into_iter().map(Self::Own));
        }
        fields.into_iter().chain(keys.into_iter().map(|key| Self::Property(key.to_owned()))).collect()
    }

    pub fn heading(&self, schema: &TableSchema) -> String {
        match self {
            Self::Name => NAME.to_owned(),
            Self::Cell(index) => schema.columns[*index].key.clone(),
            Self::Text(index) => schema.texts[*index].key.to_owned(),
            Self::Own(key) => key.clone(),
            Self::Property(key) => format!("{PROPERTY_PREFIX}{}", escape_cell(key)),
        }
    }

    /// Returns the other headings that people use for this field.
    fn other_headings(&self, schema: &TableSchema) -> Vec<String> {
        match self {
            Self::Name => vec![schema.row_noun.to_owned(), format!("{} {NAME}", schema.row_noun)],
            Self::Cell(index) => {
                let Param { key, label, unit, .. } = &schema.columns[*index];
                vec![label.clone(), format!("{label} ({unit})"), format!("{key} ({unit})")]
            }
            Self::Text(index) => vec![schema.texts[*index].label.to_owned()],
            Self::Own(_) | Self::Property(_) => Vec::new(),
        }
    }

    pub fn named(schema: &TableSchema, heading: &str) -> Option<Self> {
        if let Some((prefix, key)) = heading.trim_start().split_at_checked(PROPERTY_PREFIX.len())
            && prefix.eq_ignore_ascii_case(PROPERTY_PREFIX)
        {
            return unescape_cell(key).map(|key| Self::Property(key.to_owned()));
        }
        let heading = normalised(heading);
        let is_meant = |known: &String| normalised(known) == heading;
        // Keys come first, because one column's label may be another's key.
        Self::declared(schema)
            .find(|field| is_meant(&field.heading(schema)))
            .or_else(|| Self::declared(schema).find(|field| field.other_headings(schema).iter().any(is_meant)))
    }

    /// Returns the field of each of the sheet's columns, or `None` for a column with no heading.
    pub fn all_in(sheet: &Sheet, schema: &TableSchema) -> Result<Vec<Option<Self>>, Error> {
        let (header, mut seen) = (sheet.header(), BTreeSet::new());
        let (mut own_keys, may_be_own) = (BTreeSet::new(), own_heading_test(sheet, schema));
        let field_at = |(column, heading): (usize, &String)| {
            let problem = match Self::named(schema, header.untrimmed_text(column)) {
                None if heading.is_empty() => return Ok(None),
                None => match may_be_own(heading) {
                    Ok(()) if own_keys.insert(heading.to_lowercase()) => return Ok(Some(Self::Own(heading.clone()))),
                    Ok(()) => Problem::duplicate("column", heading),
                    Err(problem) => problem,
                },
                Some(field) if seen.insert(field.clone()) => return Ok(Some(field)),
                Some(field) => Problem::duplicate("column", field.heading(schema)),
            };
            Err(header.error(format!(", column {}: {problem}", column + 1)))
        };
        let fields = sheet.headings.iter().enumerate().map(field_at).collect::<Result<_, _>>()?;
        if !seen.contains(&Self::Name) && !schema.is_one_row() {
            return Err(
                header.error(format!(": the column `{NAME}` is missing, and each {} needs one", schema.row_noun))
            );
        }
        Ok(fields)
    }
}

/// Returns the test of whether an unknown heading is one of the designer's own fields, and not a slip for a column.
fn own_heading_test(sheet: &Sheet, schema: &TableSchema) -> impl Fn(&str) -> Result<(), Problem> {
    let present: Vec<Field> = sheet.headings.iter().filter_map(|heading| Field::named(schema, heading)).collect();
    let absent = Field::declared(schema).filter(|field| !present.contains(field));
    let absent: Vec<String> = absent.map(|field| field.heading(schema)).collect();
    move |heading| {
        let own = OwnColumn::of(schema).ok_or_else(|| unknown(schema, heading))?;
        let is_slip = |key: &&String| strsim::damerau_levenshtein(&normalised(key), &normalised(heading)) <= 1;
        let missing: Vec<&str> =
            own.required.iter().copied().filter(|key| absent.iter().any(|own| own == key)).collect();
        let table = &schema.key;
        match absent.iter().find(is_slip) {
            Some(key) => Err(Problem::Invalid(format!(
                "the table `{table}` has no column `{heading}`; did you mean `{key}`? If it is a field of your own, add the column `{key}` too"
            ))),
            None if missing.is_empty() => Ok(()),
            None => Err(Problem::Invalid(format!(
                "the table `{table}` has no column `{heading}`. It can be a field of your own only if the sheet also has `{}`",
                missing.join("`, `")
            ))),
        }
    }
}

/// Removes what varies from one typist to the next: letter case, and the separators between words.
pub(super) fn normalised(words: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && !"_-()[]\u{feff}".contains(*letter);
    words.chars().filter(is_kept).flat_map(char::to_lowercase).collect()
}

fn unknown(schema: &TableSchema, heading: &str) -> Problem {
    let fields: Vec<Field> = Field::declared(schema).collect();
    let keys: Vec<String> = fields.iter().map(|field| field.heading(schema)).collect();
    let others: Vec<String> = fields.iter().flat_map(|field| field.other_headings(schema)).collect();
    let others = others.iter().filter(|other| !other.ends_with("()"));
    let hint = match Hint::new(heading, keys.iter().chain(others).map(String::as_str)) {
        nearest @ Hint::Nearest(_) => nearest.to_string(),
        _ => format!("{}.", Hint::new(heading, keys.iter().map(String::as_str))),
    };
    let table = schema.key.clone();
    Problem::Invalid(format!(
        "the table `{table}` has no column `{heading}`{hint} Your own notes go in a column headed `{PROPERTY_PREFIX}NAME`"
    ))
}

pub(super) fn no_header(schema: &TableSchema) -> Error {
    let examples: Vec<String> = Field::declared(schema).take(3).map(|field| field.heading(schema)).collect();
    let (table, examples) = (schema.key.clone(), examples.join("`, `"));
    Error::invalid(format!("there is no header: no row names columns of the table `{table}`, such as `{examples}`"))
}
