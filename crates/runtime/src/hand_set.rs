//! The values in a level that a person set by hand: finding them, keeping them through a refresh, and listing what
//! a refresh changes.
//!
//! Content is handled here as JSON, so this module knows no kind. A value has a path such as
//! `enemies.1000003.stats.health`, in which an item of a list is identified by its id, or else by its name.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use levelwright_core::{PatchedFields, Rename, Span, Value, is_same_name};
use serde::Serialize;
use serde_json::Value as Json;

use super::{Content, Level, Recipe};
use crate::Kind;

/// Without better evidence, a number counts as set by hand if it is this many times beyond those of all its peers.
const OUTLIER_FACTOR: f64 = 1.5;
/// If a table change affects its peers too, the number must also lie this many times their spread away from them.
const OUTLIER_SPREADS: f64 = 20.0;

/// A value that a refresh changes, or would change if it were not set by hand.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ValueChange {
    pub path: String,
    /// The species or the kind of the thing that has the value, if the path names that thing by its id.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub owner: String,
    /// Null stands for a value that is not there.
    pub before: Json,
    pub after: Json,
}

impl ValueChange {
    /// The path as people read it: `hitman 1000003: stats.health`.
    pub fn label(&self) -> String {
        match self.path.splitn(3, '.').collect::<Vec<_>>()[..] {
            [_, id, field] if !self.owner.is_empty() => format!("{} {id}: {field}", self.owner),
            _ => self.path.clone(),
        }
    }

    /// The value before and after, as people read them.
    pub fn texts(&self) -> [String; 2] {
        [&self.before, &self.after].map(|value| match value {
            Json::Null => "nothing".to_owned(),
            Json::Number(number) => format!("{}", (number.as_f64().unwrap_or_default() * 1e4).round() / 1e4),
            other => other.to_string(),
        })
    }
}

/// A short hash of each value that a refresh may change. A kept level's file holds them, so that whatever is
/// edited in that file can be told from what we wrote.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fingerprints(BTreeSet<u32>);

impl Fingerprints {
    const DIGITS: usize = 6;

    pub fn of(content: &Content) -> Self {
        Self(patched_values(content).iter().map(|(path, value)| value.fingerprint(path)).collect())
    }

    /// Parses what [`fmt::Display`] writes, and returns `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let read = |digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        text.as_bytes().chunks(Self::DIGITS).map(read).collect::<Option<_>>().map(Self)
    }
}

impl fmt::Display for Fingerprints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|hash| write!(f, "{hash:00$x}", Self::DIGITS))
    }
}

/// What is known of a level as it was before someone may have edited its file.
pub enum Original {
    /// The fingerprints are known. `written` is the content as in the file: what that omits was not set by hand.
    Known { fingerprints: Fingerprints, written: Option<Json> },
    /// The level has been edited, and only in its file.
    EditedInFile,
    /// Levelwright edited the level, and perhaps a person edited its file too.
    Unknown,
}

impl Recipe {
    /// Marks as set by hand the values in which the level differs from its original. If the original is not known,
    /// they are guessed from this recipe's tables.
    #[doc(hidden)]
    pub fn note_hand_edits(&self, level: Level, original: Original) -> Level {
        let original = self.rebuild_original(&level, original);
        self.note_differences(level, &original)
    }

    /// Works like [`Self::note_hand_edits`] but never guesses, for a level whose own recipe is not available.
    pub(crate) fn note_certain_hand_edits(&self, level: Level, original: Original) -> Level {
        match self.rebuild_original(&level, original) {
            known @ Original::Known { .. } => self.note_differences(level, &known),
            Original::EditedInFile | Original::Unknown => level,
        }
    }

    /// An id is a hash of the first content, so a level that is built with this id is the original.
    fn rebuild_original(&self, level: &Level, original: Original) -> Original {
        // Reading a level must not run its program.
        if !matches!(original, Original::EditedInFile) || level.params.is_empty() || level.kind == Kind::External {
            return original;
        }
        let rebuilt = [self, level.kind.default_recipe()]
            .into_iter()
            .filter_map(|recipe| recipe.build(&recipe.values_of(level), level.seed).ok());
        let mut known =
            rebuilt.filter(|rebuilt| rebuilt.id == level.id).map(|rebuilt| Fingerprints::of(&rebuilt.content));
        known.next().map_or(original, |fingerprints| Original::Known { fingerprints, written: None })
    }

    fn note_differences(&self, mut level: Level, original: &Original) -> Level {
        let (own, patched) = (patched_values(&level.content), patched_values(&self.patched(&level)));
        let found: Vec<&String> = match original {
            Original::Known { fingerprints, written } => {
                let is_known = |(path, value): &(&String, &Located)| fingerprints.0.contains(&value.fingerprint(path));
                let is_written = |(_, value): &(&String, &Located)| {
                    written.as_ref().is_none_or(|written| written.pointer(&value.pointer).is_some())
                };
                let changed = own.iter().filter(|entry| !is_known(entry) && is_written(entry));
                let deleted = patched.iter().filter(|entry| !own.contains_key(entry.0) && is_known(entry));
                changed.chain(deleted).map(|(path, _)| path).collect()
            }
            unknown => guess_hand_edits(&own, &patched, matches!(unknown, Original::EditedInFile)),
        };
        level.hand_set.extend(found.into_iter().cloned());
        level
    }

    /// The hand-set values of a level that differ from what the tables would give them.
    #[doc(hidden)]
    pub fn blocked_changes(&self, level: &Level) -> Vec<ValueChange> {
        let mut changes = if level.hand_set.is_empty() { Vec::new() } else { level.changes_to(&self.patched(level)) };
        changes.retain(|change| level.hand_set.iter().any(|path| is_within(&change.path, path)));
        changes
    }

    /// Gives the level new parameter values. Any content that they change overrides an earlier hand edit.
    #[doc(hidden)]
    pub fn with_values(&self, level: &Level, values: &[Value]) -> Level {
        let mut changed = Level { params: self.schema().name_values(values), ..level.clone() };
        if !level.hand_set.is_empty() {
            let [before, after] =
                [&self.values_of(level), values].map(|values| patched_values(&self.patch(level, values)));
            changed.hand_set.retain(|path| before.get(path) == after.get(path));
        }
        changed
    }
}

impl Level {
    /// Returns `patched` with this level's hand-set values restored, or the level's content if that is not valid.
    pub(super) fn with_hand_set_values(&self, patched: Content) -> Content {
        self.try_with_hand_set_values(patched).unwrap_or_else(|| self.content.clone())
    }

    /// Returns `patched` with this level's hand-set values restored, or `None` if that is not valid.
    pub(super) fn try_with_hand_set_values(&self, patched: Content) -> Option<Content> {
        if self.hand_set.is_empty() || patched == self.content {
            return Some(patched);
        }
        let merged = merged(Some(&fields_of(&self.content)), Some(&fields_of(&patched)), "", &self.hand_set);
        patched.with_fields(merged?)
    }

    /// Lists every value that follows a table or a game constant, and that is different in `other`.
    #[doc(hidden)]
    pub fn changes_to(&self, other: &Content) -> Vec<ValueChange> {
        let fields = self.content.patched_fields();
        let [before, after] = [&self.content, other].map(|content| Walk::run(&fields_of(content), fields, false));
        let paths: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
        let change = |path: &String| {
            let sides = [before.get(path), after.get(path)];
            let owner = sides[1].or(sides[0])?.owner.clone();
            let [before, after] = sides.map(|side| side.map_or(Json::Null, |located| located.value.clone()));
            (before != after).then(|| ValueChange { path: path.clone(), owner, before, after })
        };
        paths.into_iter().filter_map(change).collect()
    }

    /// Renames within the paths of the hand-set values. The content must have been renamed already.
    pub(super) fn rename_in_hand_set(&mut self, rename: &Rename) {
        if self.hand_set.is_empty() {
            return;
        }
        let values = patched_values(&self.content);
        let renamed = |path: &String| {
            let parts = path.split('.').map(|part| if is_same_name(part, &rename.from) { &rename.to } else { part });
            Some(parts.collect::<Vec<_>>().join("."))
                .filter(|new| !values.contains_key(path) && values.contains_key(new))
                .unwrap_or_else(|| path.clone())
        };
        self.hand_set = self.hand_set.iter().map(renamed).collect();
    }
}

/// Finds the values that a refresh would change but no table change explains, since that would reach their peers too.
fn guess_hand_edits<'a>(own: &'a ValuesByPath, patched: &ValuesByPath, was_edited: bool) -> Vec<&'a String> {
    let would_change = |path: &String| patched.get(path).map(|new| &new.value) != Some(&own[path].value);
    let group =
        |path: &'a String| (&own[path].owner, path.splitn(3, '.').nth(2).filter(|_| !own[path].owner.is_empty()));
    let is_hand_edit = |path: &&'a String| {
        let is_peer = |other: &&'a String| other != path && group(path).1.is_some() && group(other) == group(path);
        let peers: Vec<&String> = own.keys().filter(is_peer).collect();
        let values = || peers.iter().map(|&peer| &own[peer].value);
        let peers_change = peers.iter().any(|peer| would_change(peer));
        let stands_out = match &own[*path].value {
            _ if peers.is_empty() => false,
            text @ Json::String(_) => values().all(|other| other != text && *other == own[peers[0]].value),
            Json::Number(number) => {
                let (number, others) = (number.as_f64().unwrap_or_default(), values().filter_map(Json::as_f64));
                let Span { low, high } = others.fold(Span::new(f64::INFINITY, f64::NEG_INFINITY), Span::including);
                let is_far = peers.len() > 1 && (number - high).max(low - number) > OUTLIER_SPREADS * (high - low);
                (number > OUTLIER_FACTOR * high || OUTLIER_FACTOR * number < low) && (is_far || !peers_change)
            }
            _ => false,
        };
        stands_out || was_edited && !peers_change
    };
    own.keys().filter(|path| would_change(path)).filter(is_hand_edit).collect()
}

fn fields_of(content: &Content) -> Json {
    serde_json::to_value(content).expect("content is plain data")
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| outer.is_empty() || rest.is_empty() || rest.starts_with('.'))
}

fn joined(path: &str, step: &str) -> String {
    if path.is_empty() { step.to_owned() } else { [path, ".", step].concat() }
}

/// Returns the fields of an object or the items of a list of objects, each with its path segment, or else `None`.
fn parts(json: &Json) -> Option<Vec<(String, &Json)>> {
    match json {
        Json::Object(fields) => Some(fields.iter().map(|(key, value)| (key.clone(), value)).collect()),
        Json::Array(things) if things.iter().all(Json::is_object) => {
            let mut taken = BTreeSet::new();
            let step = |(index, thing): (usize, &Json)| {
                let own =
                    thing.get("id").map(Json::to_string).or_else(|| Some(thing.get("name")?.as_str()?.to_owned()));
                own.filter(|own| taken.insert(own.clone())).unwrap_or_else(|| format!("#{index}"))
            };
            Some(things.iter().enumerate().map(step).zip(things).collect())
        }
        _ => None,
    }
}

/// Returns `patched`, with the values of `own` at the paths in `hand_set`. `None` stands for a missing value.
fn merged(own: Option<&Json>, patched: Option<&Json>, path: &str, hand_set: &BTreeSet<String>) -> Option<Json> {
    if !hand_set.iter().any(|held| is_within(held, path)) {
        return patched.cloned();
    }
    // A thing whose values a person deleted is gone as a whole.
    let is_deleted = own.is_none() && patched.is_some_and(|thing| thing.get("id").or(thing.get("name")).is_some());
    let Some(patched_parts) = patched.and_then(parts).filter(|_| !hand_set.contains(path) && !is_deleted) else {
        return own.cloned();
    };
    let own_parts = own.and_then(parts).unwrap_or_default();
    let sides = [&own_parts, &patched_parts].map(|parts| parts.iter().cloned().collect::<BTreeMap<_, _>>());
    let steps = patched_parts.iter().chain(own_parts.iter().filter(|(step, _)| !sides[1].contains_key(step)));
    let values = steps.filter_map(|(step, _)| {
        let [own, patched] = sides.each_ref().map(|side| side.get(step).copied());
        Some((step.clone(), merged(own, patched, &joined(path, step), hand_set)?))
    });
    Some(match patched {
        Some(Json::Array(_)) => values.map(|(_, value)| value).collect(),
        _ => Json::Object(values.collect()),
    })
}

type ValuesByPath = BTreeMap<String, Located>;

#[derive(Debug, PartialEq)]
struct Located {
    value: Json,
    /// See [`ValueChange::owner`].
    owner: String,
    /// The value's location by keys and indices, as a JSON pointer.
    pointer: String,
}

impl Located {
    fn fingerprint(&self, path: &str) -> u32 {
        let mut value = Cow::Borrowed(&self.value);
        if value.is_object() || value.is_array() {
            value.to_mut().sort_all_objects();
        }
        (xxhash_rust::xxh3::xxh3_64(format!("{path}={value}").as_bytes()) >> (64 - 4 * Fingerprints::DIGITS)) as u32
    }
}

/// Collects the values that a refresh may change, and that a hand edit can therefore protect.
fn patched_values(content: &Content) -> ValuesByPath {
    Walk::run(&fields_of(content), content.patched_fields(), true)
}

struct Walk {
    fields: PatchedFields,
    /// Whether each of [`PatchedFields::whole`] counts as one value.
    groups_whole_fields: bool,
    found: ValuesByPath,
}

impl Walk {
    fn run(content: &Json, fields: PatchedFields, groups_whole_fields: bool) -> ValuesByPath {
        let mut walk = Self { fields, groups_whole_fields, found: ValuesByPath::new() };
        walk.enter(content, "", "", "", false);
        walk.found
    }

    fn enter(&mut self, json: &Json, path: &str, pointer: &str, owner: &str, is_patched: bool) {
        let group = ["species", "kind"].into_iter().find_map(|key| json.get(key)?.as_str());
        let owner = group.filter(|_| json.get("id").is_some()).unwrap_or(owner);
        for (index, (step, part)) in parts(json).unwrap_or_default().into_iter().enumerate() {
            let is_field_of = |fields: &[&str]| json.is_object() && fields.contains(&step.as_str());
            let is_whole = !is_patched && is_field_of(self.fields.whole);
            let is_patched = is_patched || is_whole || is_field_of(self.fields.by_value);
            let has_parts = part.is_object() || part.as_array().is_some_and(|all| all.iter().all(Json::is_object));
            // Things that have neither an id nor a name, such as a schedule's waves, are not from a table.
            if !is_patched && (!has_parts || json.is_array() && part.get("id").or(part.get("name")).is_none()) {
                continue;
            }
            let key = if json.is_array() { index.to_string() } else { step.replace('~', "~0").replace('/', "~1") };
            let (path, pointer) = (joined(path, &step), [pointer, "/", &key].concat());
            if has_parts && !(is_whole && self.groups_whole_fields) {
                self.enter(part, &path, &pointer, owner, is_patched);
            } else {
                self.found.insert(path, Located { value: part.clone(), owner: owner.to_owned(), pointer });
            }
        }
    }
}
