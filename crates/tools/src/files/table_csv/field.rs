//! Maps a sheet's headings to the fields of a table's row.

use std::collections::BTreeSet;

use levelwright_core::{Error, Param, Problem, Table, TableSchema};

use super::mapping;
use super::own_fields::OwnColumn;
use super::shares::ShareColumn;
use crate::files::csv::{escape_cell, unescape_cell};
use crate::sheet::Sheet;

const NAME: &str = "name";
pub(super) const PROPERTY_PREFIX: &str = "properties.";
/// A column under one of these headings is kept as a property without being marked as one.
const NOTES: [&str; 7] = ["notes", "note", "comment", "comments", "remark", "remarks", "description"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Name,
    /// An index into the schema's columns.
    Cell(usize),
    /// An index into the schema's texts.
    Text(usize),
    /// One entry of a text that lists shares.
    Share(ShareColumn),
    /// One of the designer's own fields, by its key.
    Own(String),
    Property(String),
}

impl Field {
    /// Lists the fields that every table of this schema has, in the order in which they are written.
    pub fn declared(schema: &TableSchema) -> impl Iterator<Item = Self> {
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
            Self::Share(ShareColumn { text, name }) => format!("{}: {name}", schema.texts[*text].key),
            Self::Own(key) => key.clone(),
            Self::Property(key) => format!("{PROPERTY_PREFIX}{}", escape_cell(key)),
        }
    }

    /// Returns the other headings that people use for this field.
    pub fn other_headings(&self, schema: &TableSchema) -> Vec<String> {
        match self {
            Self::Name => vec![schema.row_noun.to_owned(), format!("{} {NAME}", schema.row_noun)],
            Self::Cell(index) => {
                let Param { key, label, unit, aliases, .. } = &schema.columns[*index];
                let own = [label.clone(), format!("{label} ({unit})"), format!("{key} ({unit})")];
                own.into_iter().chain(aliases.iter().map(|&alias| alias.to_owned())).collect()
            }
            Self::Text(index) => vec![schema.texts[*index].label.to_owned()],
            Self::Share(_) | Self::Own(_) | Self::Property(_) => Vec::new(),
        }
    }

    pub fn named(schema: &TableSchema, heading: &str) -> Option<Self> {
        if let Some((prefix, key)) = heading.trim_start().split_at_checked(PROPERTY_PREFIX.len())
            && prefix.eq_ignore_ascii_case(PROPERTY_PREFIX)
        {
            return unescape_cell(key).map(|key| Self::Property(key.to_owned()));
        }
        let plain = normalised(heading);
        let is_meant = |known: &String| normalised(known) == plain;
        // Keys come first, because one column's label may be another's key.
        Self::declared(schema)
            .find(|field| is_meant(&field.heading(schema)))
            .or_else(|| Self::declared(schema).find(|field| field.other_headings(schema).iter().any(is_meant)))
            .or_else(|| ShareColumn::headed(schema, heading).map(Self::Share))
    }

    /// Returns the field of one of a sheet's columns. `Armor` names a choice, but numbers under it are shares.
    pub fn at(sheet: &Sheet, column: usize, schema: &TableSchema) -> Result<Option<Self>, Error> {
        let Some(heading) = sheet.mapped_heading(column) else { return Ok(None) };
        if let Some(share) = ShareColumn::headed(schema, heading) {
            let mut has_numbers = false;
            sheet.for_each_row(|line| {
                has_numbers |= line.text(column).contains(|letter: char| letter.is_ascii_digit());
                Ok(())
            })?;
            if has_numbers {
                return Ok(Some(Self::Share(share)));
            }
        }
        let note = Some(normalised(heading)).filter(|note| NOTES.contains(&&**note) && OwnColumn::of(schema).is_none());
        Ok(Self::named(schema, heading).or(note.map(Self::Property)))
    }

    /// Returns the field of each of the sheet's columns, or `None` for a column that has no heading or is ignored.
    pub fn all_in(sheet: &Sheet, schema: &TableSchema) -> Result<Vec<Option<Self>>, Error> {
        let (header, mut seen, mut fields) = (sheet.header(), BTreeSet::new(), Vec::new());
        let columns = mapping::columns(sheet, schema)?;
        mapping::refuse_unmatched(sheet, schema, &columns)?;
        for (column, field) in columns.into_iter().map(|column| column.field).enumerate() {
            let same =
                |field: &Self| if let Self::Own(key) = field { Self::Own(key.to_lowercase()) } else { field.clone() };
            if let Some(twice) = field.as_ref().filter(|field| !seen.insert(same(field))) {
                let problem = Problem::duplicate("column", twice.heading(schema));
                return Err(header.error(format!(", column {}: {problem}", column + 1)));
            }
            fields.push(field);
        }
        if !seen.contains(&Self::Name) && !schema.is_one_row() {
            return Err(
                header.error(format!(": the column `{NAME}` is missing, and each {} needs one", schema.row_noun))
            );
        }
        Ok(fields)
    }
}

/// Removes what varies from one typist to the next: letter case, and the separators between words.
pub(super) fn normalised(words: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && !"_-()[]\u{feff}".contains(*letter);
    words.chars().filter(is_kept).flat_map(char::to_lowercase).collect()
}

pub(super) fn no_header(schema: &TableSchema) -> Error {
    let examples: Vec<String> = Field::declared(schema).take(3).map(|field| field.heading(schema)).collect();
    let (table, examples) = (schema.key.clone(), examples.join("`, `"));
    Error::invalid(format!("there is no header: no row names columns of the table `{table}`, such as `{examples}`"))
}
