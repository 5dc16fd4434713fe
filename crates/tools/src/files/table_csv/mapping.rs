//! Says what each of a sheet's columns stands for, and suggests a meaning for those that the table does not know.

use levelwright_core::{Error, Hint, TableSchema};

use super::field::{Field, PROPERTY_PREFIX, normalised};
use super::own_fields::OwnColumn;
use crate::sheet::{IGNORE, Sheet, key_of};

/// The words that studios put beside a stat's name, and that do not change which stat it is.
const QUALIFIERS: [&str; 8] = ["maximum", "max", "base", "starting", "initial", "unit", "spawn", "drop"];
/// A studio's word, and the headings of ours that it may stand for.
const SYNONYMS: [(&str, &[&str]); 12] = [
    ("hp", &["health"]),
    ("hitpoints", &["health", "hp"]),
    ("life", &["health", "hp"]),
    ("gold", &["cost", "price", "reward"]),
    ("price", &["cost"]),
    ("reward", &["bounty"]),
    ("dmg", &["damage"]),
    ("attack", &["damage", "atk"]),
    ("speed", &["move_speed"]),
    ("movespeed", &["speed"]),
    ("displayname", &["name"]),
    ("title", &["name"]),
];

/// One of a sheet's columns.
pub struct MappedColumn {
    pub heading: String,
    /// The column's first cell that is not empty.
    pub example: String,
    /// The heading of ours that it is read as, or `ignore`. It is `None` while the column is unmatched.
    pub target: Option<String>,
    /// What an unmatched column most likely is. If it is like none of ours, this is a property.
    pub suggestion: String,
    pub(super) field: Option<Field>,
    /// Whether the suggestion is one of the table's own columns.
    resembles_ours: bool,
}

impl MappedColumn {
    /// Returns the target that keeps the column as a property.
    pub fn as_property(&self) -> String {
        format!("{PROPERTY_PREFIX}{}", key_of(&self.heading))
    }

    pub(crate) fn is_of_table(&self) -> bool {
        self.resembles_ours || !matches!(self.field, None | Some(Field::Property(_) | Field::Own(_)))
    }

    pub(crate) fn is_own_field(&self) -> bool {
        matches!(self.field, Some(Field::Own(_)))
    }
}

/// Lists the headings that a column can be mapped to.
pub(crate) fn targets(schema: &TableSchema) -> Vec<String> {
    Field::declared(schema).map(|field| field.heading(schema)).collect()
}

pub(crate) fn columns(sheet: &Sheet, schema: &TableSchema) -> Result<Vec<MappedColumn>, Error> {
    let fields =
        (0..sheet.headings.len()).map(|column| Field::at(sheet, column, schema)).collect::<Result<Vec<_>, _>>()?;
    let mut absent = Vec::from_iter(Field::declared(schema).filter(|field| !fields.contains(&Some(field.clone()))));
    let takes_own = OwnColumn::of(schema).is_some() && missing_for_own(schema, &absent).is_empty();
    let mut columns = Vec::new();
    for (column, field) in fields.into_iter().enumerate() {
        let meant = sheet.mapped_heading(column).map(str::trim).filter(|meant| !meant.is_empty());
        let is_slip = |meant: &str| {
            absent
                .iter()
                .any(|own| strsim::damerau_levenshtein(&normalised(&own.heading(schema)), &normalised(meant)) <= 1)
        };
        let own = meant.filter(|meant| takes_own && !is_slip(meant)).map(|meant| Field::Own(meant.to_owned()));
        let field = field.or(own);
        let likely = meant.filter(|_| field.is_none()).and_then(|meant| likely_field(schema, meant, &absent));
        absent.retain(|field| Some(field) != likely.as_ref());
        let mut cells = sheet.head.iter().filter_map(|record| record.get(column)).map(str::trim);
        let mut mapped = MappedColumn {
            heading: sheet.headings[column].clone(),
            example: cells.find(|cell| !cell.is_empty()).unwrap_or_default().to_owned(),
            target: field.as_ref().map(|field| field.heading(schema)).or(meant.is_none().then(|| IGNORE.to_owned())),
            suggestion: String::new(),
            field,
            resembles_ours: likely.is_some(),
        };
        mapped.suggestion = likely.map_or_else(|| mapped.as_property(), |field| field.heading(schema));
        columns.push(mapped);
    }
    // A sheet most often heads its names with what the rows are, such as "Creep".
    let has_no_names = Field::named(schema, "name").is_some_and(|name| absent.contains(&name));
    if let Some(first) =
        columns.first_mut().filter(|first| has_no_names && first.target.is_none() && !first.resembles_ours)
        && first.example.starts_with(char::is_alphabetic)
    {
        first.suggestion = "name".to_owned();
    }
    Ok(columns)
}

/// Lists the columns that a sheet lacks, and must have before unknown headings are taken for the designer's own fields.
fn missing_for_own(schema: &TableSchema, absent: &[Field]) -> Vec<&'static str> {
    let required = OwnColumn::of(schema).into_iter().flat_map(|own| own.required).copied();
    required.filter(|key| absent.iter().any(|field| field.heading(schema) == *key)).collect()
}

fn likely_field(schema: &TableSchema, heading: &str, absent: &[Field]) -> Option<Field> {
    let plain = normalised(heading);
    let stem =
        QUALIFIERS.iter().find_map(|word| plain.strip_prefix(word).or(plain.strip_suffix(word))).unwrap_or(&plain);
    let synonyms = SYNONYMS.iter().filter(|(word, _)| *word == stem).flat_map(|(_, ours)| ours.iter().copied());
    let known = absent.iter().flat_map(|field| field.other_headings(schema).into_iter().chain([field.heading(schema)]));
    let known = Vec::from_iter(known.filter(|heading| !heading.ends_with("()")));
    let nearest = match Hint::new(heading, known.iter().map(String::as_str)) {
        Hint::Nearest(nearest) => Some(nearest),
        _ => None,
    };
    let mut guesses = [stem].into_iter().chain(synonyms).chain(nearest.as_deref());
    guesses.find_map(|guess| Field::named(schema, guess).filter(|field| absent.contains(field)))
}

/// Lists every heading that stands for nothing, with the flags that would take the suggestions.
pub(super) fn refuse_unmatched(sheet: &Sheet, schema: &TableSchema, columns: &[MappedColumn]) -> Result<(), Error> {
    let unmatched = Vec::from_iter(columns.iter().enumerate().filter(|(_, column)| column.target.is_none()));
    let place = match unmatched[..] {
        [] => return Ok(()),
        [(only, _)] => format!(", column {}", only + 1),
        _ => String::new(),
    };
    let named = unmatched.iter().map(|&(index, column)| {
        let unit = schema
            .column(&column.suggestion)
            .ok()
            .map(|index| &schema.columns[index].unit)
            .filter(|unit| !unit.is_empty());
        let unit = unit
            .filter(|_| column.heading.contains('('))
            .map(|unit| format!(" It is in ({unit})."))
            .unwrap_or_default();
        let hint = column.resembles_ours.then(|| format!(" (did you mean `{}`?{unit})", column.suggestion));
        format!("`{}`{}", sheet.mapped_heading(index).unwrap_or_default().trim(), hint.unwrap_or_default())
    });
    let flags = unmatched.iter().map(|(_, column)| {
        let entry = format!("{}={}", column.heading, column.suggestion);
        format!("--map {}", shlex::try_quote(&entry).unwrap_or_default())
    });
    let absent = Vec::from_iter(
        Field::declared(schema).filter(|field| columns.iter().all(|own| own.field.as_ref() != Some(field))),
    );
    let own = match &missing_for_own(schema, &absent)[..] {
        [] => String::new(),
        missing => format!(" It can be a field of your own only if the sheet also has `{}`.", missing.join("`, `")),
    };
    Err(sheet.header().error(format!(
        "{place}: the table `{}` has no column {}.{own} Map a heading to a column, to `{PROPERTY_PREFIX}NAME` or to `{IGNORE}`, as in: {}",
        schema.key,
        Vec::from_iter(named).join(", nor "),
        Vec::from_iter(flags).join(" ")
    )))
}
