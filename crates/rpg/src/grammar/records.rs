//! A table that a rule draws from: a JSON array of records.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

#[derive(Debug, Default)]
pub struct Records {
    /// Each row is a JSON object.
    pub rows: Vec<Json>,
    names: Vec<Option<String>>,
    /// The index of the first row of each name. The keys are in lower case.
    by_name: BTreeMap<String, usize>,
    /// The names of all fields at any depth, in lower case.
    fields: BTreeSet<String>,
}

impl Records {
    pub const MOST: usize = 20_000;
    /// Nesting is limited because a record is copied into content, whose files have a nesting limit of their own.
    const DEEPEST: usize = 8;

    pub fn new(mut rows: Vec<Json>) -> Result<Self, String> {
        if !(1..=Self::MOST).contains(&rows.len()) {
            return Err(format!("a table has from 1 to {} records, and this has {}", Self::MOST, rows.len()));
        }
        rows.iter_mut().for_each(tidy);
        // Any crate in a game can make serde_json keep the order of a file, and content must not depend on that.
        rows.iter_mut().for_each(Json::sort_all_objects);
        let (mut by_name, mut fields) = (BTreeMap::new(), BTreeSet::new());
        for (index, row) in rows.iter().enumerate() {
            if note_fields(row, &mut fields) > Self::DEEPEST {
                return Err(format!("record {} is nested past the limit of {} levels", index + 1, Self::DEEPEST));
            }
            if let Some(name) = name_of(row) {
                by_name.entry(name.to_ascii_lowercase()).or_insert(index);
            }
        }
        let names = rows.iter().map(|row| name_of(row).map(str::to_owned)).collect();
        Ok(Self { rows, names, by_name, fields })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().flatten().map(String::as_str)
    }

    pub fn name(&self, index: usize) -> Option<&str> {
        self.names[index].as_deref()
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains(&name.to_ascii_lowercase())
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(String::as_str)
    }
}

/// Takes out what a spreadsheet adds: space round a string, and a point after a whole number.
fn tidy(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(tidy),
        Json::Object(entries) => entries.values_mut().for_each(tidy),
        Json::String(text) => *text = text.trim().to_owned(),
        _ => *json = whole(json).map_or_else(|| json.take(), Json::from),
    }
}

/// Adds the keys in a value to `fields`, and returns how deeply the value is nested.
fn note_fields(json: &Json, fields: &mut BTreeSet<String>) -> usize {
    let deepest = match json {
        Json::Array(items) => items.iter().map(|item| note_fields(item, fields)).max(),
        Json::Object(entries) => {
            fields.extend(entries.keys().map(|key| key.to_ascii_lowercase()));
            entries.values().map(|value| note_fields(value, fields)).max()
        }
        _ => None,
    };
    deepest.map_or(0, |depth| depth + 1)
}

/// Finds a record's field by its name in any letter case.
pub(crate) fn field<'a>(record: &'a Json, name: &str) -> Option<&'a Json> {
    record.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

pub(crate) fn name_of(record: &Json) -> Option<&str> {
    field(record, "name")?.as_str()
}

/// Reads a whole number, and accepts `45.0` because spreadsheets write 45 that way.
pub(crate) fn whole(json: &Json) -> Option<i64> {
    json.as_i64()
        .or_else(|| json.as_f64().filter(|real| real.fract() == 0.0 && real.abs() < 1e15).map(|real| real as i64))
}
