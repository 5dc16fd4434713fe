//! Visiting every reference to a species, a move, a type or another record by its name.

use levelwright_core::{NameList, NameVisitor, OwnFields, Reference, Rename, Row, Tables, is_same_name};
use serde_json::Value as Json;

use super::record_tables::rename_attackers;
use super::rulebook::Compiled;
use super::{Encounter, Logs, Move, Npc, RecordTable, Rulebook, TableText};

pub(crate) const SPECIES: &str = RecordTable::Species.key();
const MOVES: &str = RecordTable::Moves.key();
pub(crate) const TYPES: &str = RecordTable::Types.key();
/// The key of the list that has all the records of another game's grammar.
const RECORDS: &str = "records";
/// The lists that can define the name of a record.
pub(super) const ANY_LIST: &[&str] = &[RECORDS, SPECIES, MOVES, TYPES];

impl Rulebook {
    /// A list that the grammar does not draw from is not exhaustive, since the grammar then spells out such names itself.
    pub(super) fn name_lists(&self) -> Vec<NameList> {
        let mut lists = self.drawn_name_lists();
        for table in RecordTable::ALL {
            if lists.iter().all(|list| list.key != table.key()) {
                let names = self.rows(table).iter().map(|row| row.name.clone()).collect();
                lists.push(NameList { is_exhaustive: false, ..NameList::new(table.key(), table.noun(), names) });
            }
        }
        lists
    }

    fn drawn_name_lists(&self) -> Vec<NameList> {
        let Some(Compiled { grammar, npc_rules, game_data }) = self.compiled() else { return Vec::new() };
        let list =
            |key, noun, names: Vec<&str>| NameList::new(key, noun, names.into_iter().map(str::to_owned).collect());
        let mut lists = match npc_rules {
            None => vec![list(RECORDS, "record", grammar.tables.iter().flat_map(|table| table.names()).collect())],
            Some(npc_rules) => {
                // The first of these rules names an NPC, and the others do where a derivation leaves it out.
                let naming = [npc_rules.name, npc_rules.species, Some(npc_rules.base)].into_iter().flatten();
                let species: Vec<_> = naming.map_while(|rule| grammar.records_of(rule)).collect();
                vec![
                    list(SPECIES, "species", species.iter().flat_map(|records| records.names()).collect()),
                    list(MOVES, "move", game_data.moves().map(|one| one.name.as_str()).collect()),
                    list(TYPES, "type", game_data.elements.iter().map(String::as_str).collect()),
                ]
            }
        };
        lists.retain(|list| !list.names.is_empty());
        lists
    }

    /// Returns the rulebook with the new name in its text and tables, and everything else as it was typed.
    pub(super) fn renamed(&self, rename: &Rename) -> Self {
        if rename.list == "numbers" {
            return self.with_text(&with_parameter_renamed(self.text(), rename));
        }
        let mut renamed = self.with_text(&with_strings_renamed(self.text(), rename, |_| true));
        let json_files = self.files().iter().filter(|file| self.record_table(file).is_none());
        for (file, table) in json_files.filter_map(|file| Some((file, self.table(file)?))) {
            // Only the type chart has names as its keys.
            let is_meant = |rest: &str| rename.list == TYPES || !rest.trim_start().starts_with(':');
            let text = with_strings_renamed(&table.text, rename, is_meant);
            if text != *table.text {
                renamed = renamed.with_table(file, TableText::new(&text).into());
            }
        }
        renamed
    }
}

/// Replaces each quoted string that is the old name, if `is_meant` accepts the text after it.
fn with_strings_renamed(text: &str, rename: &Rename, is_meant: impl Fn(&str) -> bool) -> String {
    let parts: Vec<&str> = text.split('"').collect();
    let escaped = serde_json::Value::from(rename.to.as_str()).to_string();
    let renamed = parts.iter().enumerate().map(|(index, &part)| {
        let is_name =
            index > 0 && is_same_name(part, &rename.from) && parts.get(index + 1).is_some_and(|rest| is_meant(rest));
        if is_name { &escaped[1..escaped.len() - 1] } else { part }
    });
    renamed.collect::<Vec<_>>().join("\"")
}

fn with_parameter_renamed(text: &str, rename: &Rename) -> String {
    const PREFIX: &str = "PARAMS.";
    let renamed = text.split(PREFIX).enumerate().map(|(index, part)| {
        let (key, rest) =
            part.split_at(part.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(part.len()));
        if index > 0 && is_same_name(key, &rename.from) { format!("{}{rest}", rename.to) } else { part.to_owned() }
    });
    renamed.collect::<Vec<_>>().join(PREFIX)
}

/// A row does not say which list a text of its own is from, so each one is offered to them all.
pub(super) fn visit_tables(tables: &mut Tables, visitor: &mut NameVisitor) {
    for table in RecordTable::ALL {
        for row in &mut tables.table_mut(table.schema()).rows {
            visitor.visit(Reference::optional(&[RECORDS]), &mut row.name);
            let types = Reference::optional(&[TYPES, RECORDS]);
            match table {
                RecordTable::Species | RecordTable::Moves => visitor.visit(types, &mut row.texts[0]),
                RecordTable::Types => rename_attackers(row, |name| visitor.visit(types, name)),
            }
            visit_own_fields(row, visitor);
        }
    }
}

fn visit_own_fields(row: &mut Row, visitor: &mut NameVisitor) {
    fn visit(json: &mut Json, visitor: &mut NameVisitor) {
        match json {
            Json::String(name) => visitor.visit(Reference::optional(ANY_LIST), name),
            Json::Array(items) => items.iter_mut().for_each(|item| visit(item, visitor)),
            Json::Object(entries) => {
                for (mut key, mut value) in std::mem::take(entries) {
                    visitor.visit(Reference::optional(&[TYPES]), &mut key);
                    visit(&mut value, visitor);
                    entries.insert(key, value);
                }
            }
            _ => {}
        }
    }
    let Some(text) = row.texts.last_mut().filter(|text| !text.is_empty()) else { return };
    let Ok(before) = OwnFields::parse("", text) else { return };
    let mut after = before.clone();
    after.0.values_mut().for_each(|value| visit(value, visitor));
    if after != before {
        *text = after.to_string();
    }
}

pub(super) fn visit_encounter(encounter: &mut Encounter, visitor: &mut NameVisitor) {
    for npc in &mut encounter.npcs {
        visitor.visit(Reference::required(&[SPECIES]), &mut npc.name);
        visit_fighter(npc, true, visitor);
    }
    // The player comes from the logs, which may know more than the tables.
    encounter.player.iter_mut().for_each(|player| visit_fighter(player, false, visitor));
    encounter.tree.iter_mut().for_each(|tree| tree.visit_names(visitor));
}

fn visit_fighter(npc: &mut Npc, is_required: bool, visitor: &mut NameVisitor) {
    visit_distinct(&mut npc.types, |name| name, Reference { lists: &[TYPES], is_required }, visitor);
    visit_moves(&mut npc.moves, is_required, visitor);
    let factors = std::mem::take(&mut npc.damage_taken).into_iter().map(|(mut attacker, factor)| {
        visitor.visit(Reference::optional(&[TYPES]), &mut attacker);
        (attacker, factor)
    });
    npc.damage_taken = factors.collect();
}

pub(crate) fn visit_moves(moves: &mut Vec<Move>, is_required: bool, visitor: &mut NameVisitor) {
    moves.iter_mut().for_each(|one| visitor.visit(Reference::optional(&[TYPES]), &mut one.element));
    visit_distinct(moves, |one| &mut one.name, Reference { lists: &[MOVES], is_required }, visitor);
}

/// Visits a list whose names must differ. An entry that gets the name of an earlier one is dropped.
pub(crate) fn visit_distinct<T>(
    entries: &mut Vec<T>,
    name_of: fn(&mut T) -> &mut String,
    reference: Reference,
    visitor: &mut NameVisitor,
) {
    let mut seen: Vec<String> = Vec::new();
    entries.retain_mut(|entry| {
        let name = name_of(entry);
        visitor.visit(reference, name);
        let is_new = !seen.iter().any(|earlier| is_same_name(earlier, name));
        seen.push(name.clone());
        is_new
    });
}

impl Logs {
    pub(super) fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visit_distinct(&mut self.player_types, |name| name, Reference::optional(&[TYPES]), visitor);
        self.player_moves_used.iter_mut().for_each(|name| visitor.visit(Reference::optional(&[MOVES]), name));
        self.enemy_names.iter_mut().for_each(|name| visitor.visit(Reference::optional(&[SPECIES]), name));
    }
}
