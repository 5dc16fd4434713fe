//! A recipe's grammar and logs.

use levelwright_core::files::text::Text;
use levelwright_core::{Error, KindInputs, NameList, NameVisitor, Problem, Rename, Table, Tables};
use ron::value::RawValue;
use serde::Deserialize;
use serde::ser::SerializeStruct;

use crate::files::WrittenGrammar;
use crate::{Logs, READABLE, RecordTable, Rulebook};

/// A recipe's inputs beside its tables.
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

    /// Records that cannot be rows stay JSON, and their table is emptied so that they are edited in one place.
    fn move_into_tables(&mut self, tables: &mut Tables) {
        if RecordTable::ALL.iter().all(|table| self.rulebook.record_table(table.file()).is_some()) {
            return;
        }
        if let Ok(Some(rulebook)) = self.rulebook.following(tables) {
            self.rulebook = rulebook;
        }
        for (table, rows) in RecordTable::ALL.map(|table| (table, self.rows_of_json(table))) {
            match rows {
                None => {}
                Some(Err(_)) => tables.table_mut(table.schema()).rows.clear(),
                Some(Ok(rows)) => {
                    *tables.table_mut(table.schema()) = rows;
                    self.rulebook = self.rulebook.without_table(table.file());
                }
            }
        }
    }

    fn following(&self, tables: &Tables) -> Result<Option<Self>, Problem> {
        for table in RecordTable::ALL.into_iter().filter(|table| self.rulebook.record_table(table.file()).is_none()) {
            if !tables.table(table.schema()).rows.is_empty() {
                let (file, key) = (table.file(), table.key());
                return Err(Problem::Invalid(format!(
                    "the table `{key}` stays empty while the recipe holds `{file}` as JSON: edit or discard that, under Records"
                )));
            }
        }
        Ok(self.rulebook.following(tables)?.map(|rulebook| Self { rulebook, logs: self.logs.clone() }))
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
    /// If the recipe holds JSON in place of a table, returns its records as rows, or the reason why they cannot be.
    fn rows_of_json(&self, table: RecordTable) -> Option<Result<Table, String>> {
        let records = self.rulebook.own_tables().get(table.file())?.records.as_ref();
        // Another game's content holds whole records, so there any change would show.
        let can_tell = |key: Option<&str>| key.map_or(!self.is_of_enemies(), |key| self.rulebook.mentions(key));
        Some(records.map_err(|_| "it has an error".to_owned()).and_then(|records| table.table_of(records, can_tell)))
    }

    fn is_of_enemies(&self) -> bool {
        self.rulebook.compiled().is_some_and(|compiled| compiled.npc_rules.is_some())
    }

    /// Returns a sentence for each table that could not take its file's records, or that was edited to no effect.
    pub(crate) fn table_warnings(&self) -> Vec<String> {
        let warning = |table| {
            self.why_held_as_json(table)
                .or_else(|| self.why_unused(table).filter(|_| self.rulebook.has_own_rows(table)))
        };
        RecordTable::ALL.into_iter().filter(|_| self.is_of_enemies()).filter_map(warning).collect()
    }

    pub fn why_held_as_json(&self, table: RecordTable) -> Option<String> {
        let why = self.rows_of_json(table)?.err()?;
        Some(format!("`{}` is held as JSON, and not as the table `{}`: {why}", table.file(), table.key()))
    }

    pub(crate) fn why_unused(&self, table: RecordTable) -> Option<String> {
        (!self.rulebook.draws_from(table)).then(|| {
            format!("the table `{}` has no effect, because the grammar has no `from: {}`", table.key(), table.file())
        })
    }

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
    pub(crate) fn ignores(&self, key: &str) -> bool {
        let own_number = key.strip_prefix("numbers.").and_then(|rest| rest.strip_suffix(".value"));
        let name = own_number.or(READABLE.iter().any(|known| known.eq_ignore_ascii_case(key)).then_some(key));
        self.rulebook.compiled().zip(name).is_some_and(|(compiled, name)| {
            let is_level = name.eq_ignore_ascii_case("level")
                && compiled.npc_rules.as_ref().is_some_and(|npc_rules| npc_rules.level.is_none());
            !is_level && !compiled.grammar.reads_param(name)
        })
    }
}
