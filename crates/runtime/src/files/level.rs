//! Levels as RON and JSON. Both have the same fields.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use levelwright_core::files::header::{FORMAT, Header, Holds};
use levelwright_core::files::text::{self, Text, pretty_ron};
use levelwright_core::{Error, LevelContent, Named, ParamValue, Problem};
use serde::{Deserialize, Serialize};

use crate::kinds::{KindTask, ListedGenerator};
use crate::{Content, ContentHash, Fingerprints, Kind, Level, LevelId, Original, Recipe};

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Level", deny_unknown_fields)]
pub struct LevelFile<'a, C> {
    format: u64,
    kind: Kind,
    /// The id never changes once the level is kept.
    id: LevelId,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    recipe: Cow<'a, str>,
    seed: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    edited: bool,
    /// A hash of the content that its figures were worked out for. It is left out while the id says the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
    /// The values in its content that a person set, which a refresh leaves alone.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    hand_set: Cow<'a, BTreeSet<String>>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    warnings: Cow<'a, [String]>,
    params: Cow<'a, Named<ParamValue>>,
    /// Written like parameters, so that a count has no decimal point.
    #[serde(default)]
    metrics: Named<ParamValue>,
    content: C,
    /// Only in a project: short hashes of its values, by which edits to this file are found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprints: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Ron,
    Json,
}

impl Syntax {
    pub fn of(path: &Path) -> Self {
        let is = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if is("json") || is("jsonl") { Self::Json } else { Self::Ron }
    }
}

impl Level {
    /// Loads a level file: JSON if its name ends in `.json` or `.jsonl`, and RON otherwise. The metrics are recomputed
    /// from the content, and so are the links, routes and warnings if the file was edited.
    ///
    /// # Errors
    /// When the file cannot be read, is not one valid level, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), |text| Ok(read_one(text, Syntax::of(path.as_ref()))?.verified(None)))
    }

    /// Reads a level from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When the text is not a valid level, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(read_one(&Text::decode(ron.as_ref())?, Syntax::Ron)?.verified(None))
    }

    /// Reads a level from the text or bytes of a JSON file.
    ///
    /// # Errors
    /// When the text is not exactly one valid level, or comes from a later release.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(read_one(&Text::decode(json.as_ref())?, Syntax::Json)?.verified(None))
    }

    /// The level as a RON file, with a line for each tile row and each placed thing.
    pub fn to_ron(&self) -> String {
        pretty_ron(&self.to_file(), 3)
    }

    /// The level as one line of JSON, with no line break at its end.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.to_file()).expect("a level is plain data")
    }

    /// The level as a project stores it.
    #[doc(hidden)]
    pub fn to_kept_ron(&self) -> String {
        let fingerprints = Some(Fingerprints::of(&self.content).to_string());
        pretty_ron(&LevelFile { fingerprints, ..self.fields() }, 3)
    }

    #[doc(hidden)]
    pub fn to_file(&self) -> impl Serialize {
        self.fields()
    }

    fn fields(&self) -> LevelFile<'_, &Content> {
        LevelFile {
            checksum: (LevelId::from_hash(self.content_hash) != self.id).then(|| self.content_hash.to_string()),
            hand_set: Cow::Borrowed(&self.hand_set),
            fingerprints: None,
            format: FORMAT,
            kind: self.kind,
            id: self.id,
            name: Cow::Borrowed(&self.name),
            recipe: Cow::Borrowed(&self.recipe),
            seed: self.seed,
            edited: self.is_edited,
            warnings: Cow::Borrowed(&self.warnings),
            params: Cow::Borrowed(&self.params),
            metrics: self.metrics.present().map(|&value| ParamValue::Number(value)),
            content: &self.content,
        }
    }
}

/// A level as it was read from a file. If the file was edited, its metrics and warnings may be out of date.
pub struct StoredLevel {
    pub unverified: Level,
    /// Whether the content is still that for which the metrics and warnings were computed.
    pub is_intact: bool,
    fingerprints: Option<String>,
}

impl StoredLevel {
    pub fn verified(self, own_recipe: Option<&Recipe>) -> Level {
        self.unverified.verified(self.is_intact, own_recipe)
    }

    /// Works like [`Self::verified`], and also marks what a person changed. `ron` is the file's text, if it is RON.
    pub fn with_hand_edits(self, ron: Option<&Text>, own_recipe: Option<&Recipe>) -> Level {
        #[derive(Deserialize)]
        #[serde(rename = "Level")]
        struct Written {
            content: serde_json::Value,
        }
        if self.is_intact {
            return self.verified(own_recipe);
        }
        let original = match self.fingerprints.as_deref().and_then(Fingerprints::parse) {
            Some(fingerprints) => {
                let written = ron.and_then(|text| text.ron::<Written>().ok()).map(|written| written.content);
                Original::Known { fingerprints, written }
            }
            None if self.unverified.is_edited => Original::Unknown,
            None => Original::EditedInFile,
        };
        match (own_recipe, self.verified(own_recipe)) {
            (Some(recipe), level) => recipe.note_hand_edits(level, original),
            (None, level) => level.kind.default_recipe().note_certain_hand_edits(level, original),
        }
    }
}

pub fn read_one(text: &Text, syntax: Syntax) -> Result<StoredLevel, Error> {
    let [level] = <[StoredLevel; 1]>::try_from(read_all(text, syntax)?)
        .map_err(|levels| Error::invalid(format!("there are {} levels here, where one is needed", levels.len())))?;
    Ok(level)
}

/// Reads every level in a text. RON holds one level, and JSON holds any number of one kind, usually one a line.
pub fn read_all(text: &Text, syntax: Syntax) -> Result<Vec<StoredLevel>, Error> {
    if let Some(kind) = peek_kind(text.as_str()) {
        return kind.with_types(ReadLevels { text, syntax });
    }
    let headers: Vec<Header> = match syntax {
        Syntax::Ron => vec![text.ron()?],
        Syntax::Json => text.json_values()?,
    };
    headers.iter().try_for_each(|header| header.expect(Holds::Level))?;
    let named = headers.first().ok_or_else(|| Error::invalid("the file is empty"))?.kind.as_deref();
    // Any kind will do for an unknown name, since the full parse reports that name with its location.
    let kind = named.and_then(|name| Kind::named(name).ok()).unwrap_or(Kind::ALL[0]);
    kind.with_types(ReadLevels { text, syntax })
}

struct ReadLevels<'a> {
    text: &'a Text<'a>,
    syntax: Syntax,
}

impl KindTask for ReadLevels<'_> {
    type Output = Result<Vec<StoredLevel>, Error>;

    fn run<G: ListedGenerator>(self) -> Self::Output {
        let files: Vec<LevelFile<G::Content>> = match self.syntax {
            Syntax::Ron => vec![self.text.ron()?],
            Syntax::Json => self.text.json_values()?,
        };
        files.into_iter().map(|file| Ok(file.into_level()?)).collect()
    }
}

impl<C: LevelContent + Into<Content>> LevelFile<'_, C> {
    fn into_level(self) -> Result<StoredLevel, Problem> {
        // A refresh once stored this verdict of the bots. It is now worked out whenever a level is checked.
        const STORED_VERDICT: &str = "no bot finishes it any more";
        const OVERRULED: &str = ", so an edit to them has no effect: edit that instead";
        let overruled = self.content.overruled_stats();
        let content: Content = self.content.validate()?.into();
        let content_hash = ContentHash::of(&content);
        let is_intact = !content.needs_derive()
            && match &self.checksum {
                Some(checksum) => *checksum == content_hash.to_string(),
                None => self.id == LevelId::from_hash(content_hash),
            };
        let mut metrics = self.metrics.iter();
        if let Some((key, other)) = metrics.find(|(_, value)| !matches!(value, ParamValue::Number(_))) {
            return Err(Problem::NotAllowed {
                key: key.to_owned(),
                found: format!("`{other}`"),
                allowed: "a number".into(),
            });
        }
        // Where the content has changed, the stats may merely be out of date.
        let overruled = overruled.into_iter().filter(|_| is_intact).map(|sentence| sentence + OVERRULED);
        let stored = self.warnings.iter().filter(|warning| *warning != STORED_VERDICT && !warning.ends_with(OVERRULED));
        let unverified = Level {
            kind: self.kind,
            id: self.id,
            content_hash,
            name: self.name.into_owned(),
            recipe: self.recipe.into_owned(),
            seed: self.seed,
            is_edited: self.edited,
            hand_set: self.hand_set.into_owned(),
            metrics: self.metrics.map(|value| if let ParamValue::Number(number) = value { *number } else { 0.0 }),
            params: self.params.into_owned(),
            warnings: stored.cloned().chain(overruled).collect(),
            content,
        };
        Ok(StoredLevel { unverified, is_intact, fingerprints: self.fingerprints })
    }
}

/// Reads the kind from the start of a level file that we wrote. Skipping the header halves a project's load time.
fn peek_kind(ron: &str) -> Option<Kind> {
    let rest = ron.strip_prefix(&format!("(\n    format: {FORMAT},\n    kind: \""))?;
    let (kind, rest) = rest.split_once('"')?;
    Kind::named(kind).ok().filter(|_| rest.starts_with(",\n    id: "))
}
