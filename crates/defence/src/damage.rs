//! Types of damage, and the resistances that units have to them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use levelwright_core::{Problem, Span, listed_names};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) const MAX_DAMAGE_TYPES: usize = 16;
/// The longest name of a damage type, in bytes.
const MAX_NAME: usize = 48;
/// A resistance below zero is a weakness.
const RESISTANCES: Span = Span { low: -10.0, high: 1.0 };

/// The type of a tower's damage, which decides the armour and the resistance that lessen it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DamageType {
    /// Physical armour lessens this damage.
    #[default]
    Physical,
    /// Electric armour lessens this damage.
    Electric,
    /// The damage has a type that the designer named, such as `magic`.
    Own(DamageName),
}

/// The name of one of the designer's own types of damage, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DamageName(ArrayString<MAX_NAME>);

impl DamageType {
    /// The types that are built in.
    pub const ALL: &'static [Self] = &[Self::Physical, Self::Electric];

    /// Returns the name that files use for the type.
    pub fn name(&self) -> &str {
        match self {
            Self::Physical => "physical",
            Self::Electric => "electric",
            Self::Own(name) => &name.0,
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, Problem> {
        let name = name.trim().to_lowercase();
        if let Some(&built_in) = Self::ALL.iter().find(|known| known.name() == name || name.is_empty()) {
            return Ok(built_in);
        }
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
        let own = ArrayString::from_str(&name).ok().filter(|_| is_plain);
        own.map(|own| Self::Own(DamageName(own))).ok_or_else(|| {
            Problem::Invalid(format!(
                "`{name}` cannot be a damage type: give one name, such as `magic`, of at most {MAX_NAME} letters"
            ))
        })
    }
}

impl fmt::Display for DamageType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Serialize for DamageType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for DamageType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
levelwright_core::written_as!(DamageType: "DamageType" = |_| {"type": "string"});

/// The share of the damage that a unit is spared, by the name of the damage's type.
pub(crate) type Resistances = BTreeMap<String, f64>;

/// One entry of a list of resistances, as it was typed: `magic 85%`, `fire: -0.5` or `30% physical`.
pub(crate) struct Resistance<'a> {
    /// The name of the damage type, which is a slice of the parsed text because renaming uses its offset.
    pub name: &'a str,
    share: &'a str,
}

impl<'a> Resistance<'a> {
    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        let is_gap = |letter: char| letter.is_whitespace() || ":=".contains(letter);
        listed_names(text).map(move |entry| {
            let is_number = |letter: char| letter.is_ascii_digit() || ".+-−%".contains(letter);
            let (name, share) = match entry.find(char::is_alphabetic) {
                Some(start @ 1..) => (&entry[start..], &entry[..start]),
                _ => {
                    let last = entry.trim_end_matches(['%', ' ']).trim_end_matches(is_number);
                    entry.split_at(last.len())
                }
            };
            Self { name: name.trim_matches(is_gap), share: share.trim_matches(is_gap) }
        })
    }

    fn share(&self) -> Option<f64> {
        let typed = self.share.replace('−', "-");
        // Dividing by 100 would not always give the same float as parsing `0.333` does.
        typed.strip_suffix('%').map_or(typed.clone(), |percent| format!("{}e-2", percent.trim())).parse().ok()
    }
}

/// Reads a list such as `physical 30%, magic 85%`. A resistance of zero is left out.
pub(crate) fn parse_resistances(text: &str) -> Result<Resistances, Problem> {
    let entry = |entry: Resistance| match entry.share().filter(|_| !entry.name.is_empty()) {
        Some(share) => Ok((entry.name.to_owned(), share)),
        None => Err(Problem::Invalid(format!(
            "`{text}` cannot be read: write a damage type and a share for each, as in `physical 30%, magic 85%`"
        ))),
    };
    validate_resistances(Resistance::all_in(text).map(entry).collect::<Result<Vec<_>, _>>()?)
}

/// Checks each name and share, and puts the names in lower case.
pub(crate) fn validate_resistances(entries: impl IntoIterator<Item = (String, f64)>) -> Result<Resistances, Problem> {
    let mut resistances = Resistances::new();
    for (name, share) in entries {
        let name = DamageType::named(&name)?.to_string();
        if !RESISTANCES.contains(share) {
            let allowed = "a share up to 100%, written as `30%` or `0.3`, or down to -1000% for a weakness".to_owned();
            return Err(Problem::NotAllowed { key: name, found: share.to_string(), allowed });
        }
        if resistances.insert(name.clone(), share).is_some() {
            return Err(Problem::duplicate("resistance", name));
        }
    }
    resistances.retain(|_, share| *share != 0.0);
    Ok(resistances)
}
