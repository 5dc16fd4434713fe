//! Lists what has changed from one description to another.

use serde_json::Value as Json;

use super::Description;

impl Description {
    /// Returns a line for each difference in `newer`, such as "params.dug.max: from 0.6 to 0.8".
    pub fn differences(&self, newer: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        compare("", &self.json, &newer.json, &mut lines);
        lines
    }
}

fn compare(path: &str, old: &Json, new: &Json, lines: &mut Vec<String>) {
    let (Some(before), Some(after)) = (parts(old), parts(new)) else {
        return lines.extend((old != new).then(|| format!("{path}: from {old} to {new}")));
    };
    let inside = |step: &str| format!("{path}{}{}", if path.is_empty() { "" } else { "." }, step.escape_debug());
    let count = lines.len();
    for &(step, value) in &after {
        match before.iter().find(|(known, _)| *known == step) {
            Some((_, earlier)) => compare(&inside(step), earlier, value, lines),
            None => lines.push(format!("{}: added", inside(step))),
        }
    }
    let removed = before.iter().filter(|(step, _)| after.iter().all(|(known, _)| known != step));
    lines.extend(removed.map(|(step, _)| format!("{}: removed", inside(step))));
    if lines.len() == count && old != new {
        lines.push(format!("{path}: in another order"));
    }
}

/// Returns an object's fields, or a list's entries under their keys or names. Anything else is compared whole.
fn parts(json: &Json) -> Option<Vec<(&str, &Json)>> {
    match json {
        Json::Object(fields) => Some(fields.iter().map(|(key, value)| (key.as_str(), value)).collect()),
        Json::Array(entries) => {
            entries.iter().map(|entry| Some((entry.get("name").or(entry.get("key"))?.as_str()?, entry))).collect()
        }
        _ => None,
    }
}
