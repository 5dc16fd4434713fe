//! The fields that a designer adds to a table's row, which are kept together in one text column.

use std::fmt;

use serde_json::Value as Json;

use crate::{Named, Problem};

/// Values under the designer's own keys. Their text is the inside of a JSON object: `"habitat": "cave", "cost": 3`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnFields(pub std::collections::BTreeMap<String, Json>);

impl OwnFields {
    /// Reads the text of the column `key`, with or without braces round it.
    pub fn parse(key: &str, text: &str) -> Result<Self, Problem> {
        let text = text.trim();
        let object = if text.starts_with('{') { text.to_owned() } else { format!("{{{text}}}") };
        let fields: Named<Json> = serde_json::from_str(&object).map_err(|_| Problem::NotAllowed {
            key: key.to_owned(),
            found: format!("`{text}`"),
            allowed: r#"a list such as `"key": 1.5, "other": "text"`, with each key once"#.to_owned(),
        })?;
        Ok(Self(fields.iter().map(|(key, value)| (key.to_owned(), value.clone())).collect()))
    }
}

impl fmt::Display for OwnFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, (key, value))| {
            write!(f, "{}{}: {value}", if index > 0 { ", " } else { "" }, Json::from(key.as_str()))
        })
    }
}
