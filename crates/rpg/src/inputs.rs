//! A recipe's grammar and logs.

use levelwright_core::files::text::Text;
use levelwright_core::{Error, KindInputs, NameList, NameVisitor, Rename};
use ron::value::RawValue;
use serde::Deserialize;
use serde::ser::SerializeStruct;

use crate::files::WrittenGrammar;
use crate::{Logs, READABLE, Rulebook};

/// A recipe's inputs beside its tables of numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NpcInputs {
    pub rulebook: Rulebook,
    pub logs: Logs,
}

impl KindInputs for NpcInputs {
    const KEYS: &'static [&'static str] = &["grammar", "logs"];

    fn read(&mut self, key: &str, text: &Text, value: &RawValue) -> Result<(), Error> {
        match key {
            "grammar" => self.rulebook = WrittenGrammar::read(text, value)?,
            _ => self.logs = text.ron_part(value, |part| Logs::deserialize(part))?,
        }
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        if self.logs != Logs::default() {
            fields.serialize_field("logs", &self.logs)?;
        }
        if self.rulebook != Rulebook::default() {
            fields.serialize_field("grammar", &WrittenGrammar::of(&self.rulebook))?;
        }
        Ok(())
    }

    fn name_lists(&self) -> Vec<NameList> {
        self.rulebook.name_lists()
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.logs.visit_names(visitor);
    }

    fn rename_in_text(&mut self, rename: &Rename) {
        self.rulebook = self.rulebook.renamed(rename);
    }
}

impl NpcInputs {
    /// Returns a sentence for each name in the logs that the tables lack.
    pub fn unknown_name_warnings(&self) -> Vec<String> {
        let Some(compiled) = self.rulebook.compiled().filter(|compiled| compiled.npc_rules.is_some()) else {
            return Vec::new();
        };
        let types = self.logs.player_types.iter().filter(|name| compiled.game_data.find_element(name).is_none());
        let moves = self.logs.player_moves_used.iter().filter(|name| compiled.game_data.find_move(name).is_none());
        (types.map(|name| format!("the player's type `{name}` is not in the type chart, so it is neutral")))
            .chain(moves.map(|name| format!("the player's move `{name}` is in no table, so the bots play without it")))
            .collect()
    }

    /// Returns whether `key` is a parameter that only a grammar could use, and that this grammar does not use.
    pub fn ignores(&self, key: &str) -> bool {
        let own_number = key.strip_prefix("numbers.").and_then(|rest| rest.strip_suffix(".value"));
        let name = own_number.or(READABLE.iter().any(|known| known.eq_ignore_ascii_case(key)).then_some(key));
        self.rulebook.compiled().zip(name).is_some_and(|(compiled, name)| {
            let is_level = name.eq_ignore_ascii_case("level")
                && compiled.npc_rules.as_ref().is_some_and(|npc_rules| npc_rules.level.is_none());
            !is_level && !compiled.grammar.reads_param(name)
        })
    }
}
