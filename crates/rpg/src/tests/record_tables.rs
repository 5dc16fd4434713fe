use levelwright_core::{Generator, KindInputs, Tables};
use serde_json::{Value as Json, json};

use super::{Fixture, NpcInputs, Rulebook, TableText, set, shipped_tables};
use crate::RecordTable::{self, Moves, Species, Types};
use crate::rulebook::shipped_table;
use crate::{Encounter, NpcGenerator};

fn shipped_records(table: RecordTable) -> Vec<Json> {
    shipped_table(table.file()).unwrap().records.as_ref().unwrap().rows.clone()
}

/// Returns the shipped records, with these fields of the first replaced. A null takes a field away.
fn changed(table: RecordTable, changes: Json) -> Vec<Json> {
    let mut records = shipped_records(table);
    let first = records[0].as_object_mut().unwrap();
    first.extend(changes.as_object().unwrap().clone());
    first.retain(|_, value| !value.is_null());
    records
}

fn take_in(rulebook: &Rulebook, table: RecordTable, records: &[Json]) -> Fixture {
    let rulebook = rulebook.with_table(table.file(), TableText::new(&json!(records).to_string()).into());
    let (mut own, mut tables) = (NpcInputs { rulebook, ..NpcInputs::default() }, shipped_tables());
    own.move_into_tables(&mut tables);
    Fixture::with_tables(tables, own)
}

fn drawn_from(fixture: &Fixture, table: RecordTable) -> &[Json] {
    &fixture.generator.own.rulebook.table(table.file()).unwrap().records.as_ref().unwrap().rows
}

fn levels(fixture: &Fixture) -> Vec<Encounter> {
    (0..60).map(|seed| fixture.generator.encounter(&fixture.params(seed), &[]).unwrap()).collect()
}

fn refusal(tables: &Tables) -> String {
    NpcGenerator::new(tables, &NpcInputs::default()).err().unwrap().to_string()
}

#[test]
fn the_shipped_rows_give_back_the_shipped_records() {
    for table in RecordTable::ALL {
        let written = table.text_of(&table.schema().default_table().rows).unwrap();
        assert_eq!(written.records.unwrap().rows, shipped_records(table));
    }
}

#[test]
fn records_with_fields_of_any_shape_become_rows_that_give_them_back() {
    for (table, changes) in [
        (Species, json!({"habitat": "cave", "drops": [{"item": "ash", "chance": 0.5}], "rank": "", "guard": null})),
        (Species, json!({"element": ["Ember", "Gale"], "properties": {"prefab": "soot"}})),
        (Species, json!({"properties": {"prefab": "soot", "scale": 2}})),
        (Moves, json!({"pp": 20, "secondary": {}})),
        (Moves, json!({"secondary": {"status": "brn", "self-buff": {"self": {"boosts": {"atk": 1}}}}})),
        (
            Moves,
            json!({"secondary": {"drain": 3, "boosts": {"spe": -6}, "debuff": {"chance": 5, "boosts": {"def": 2}}}}),
        ),
        (Types, json!({"colour": "red", "damageTaken": {"Tide": 0, "hail": 3}})),
    ] {
        let records = changed(table, changes);
        let fixture = take_in(&Rulebook::default(), table, &records);
        assert!(fixture.generator.own.rulebook.own_tables().is_empty(), "{}", records[0]);
        assert_eq!(drawn_from(&fixture, table), records);
    }
}

#[test]
fn records_that_cannot_be_rows_stay_json_and_their_table_is_empty() {
    let many = (0..501).map(|nth| changed(Species, json!({"name": format!("No. {nth}")})).swap_remove(0)).collect();
    for (table, records, why) in [
        (Species, many, "501 records"),
        (Species, changed(Species, json!({"name": "Wickmoth"})), "in record 2"),
        (Species, changed(Species, json!({"hp": 5000})), "`hp`"),
        (Species, changed(Species, json!({"spe": null})), "`spe`"),
        (Moves, changed(Moves, json!({"basePower": null})), "`basePower`, which the grammar reads"),
        (Types, changed(Types, json!({"damageTaken": {"Tide": 4}})), "the code 4"),
    ] {
        let fixture = take_in(&Rulebook::default(), table, &records);
        let advice = &fixture.schema.advice;
        assert!(advice.iter().any(|advice| advice.contains(why)), "{advice:?}");
        assert!(drawn_from(&fixture, table) == records && fixture.tables.table(table.schema()).rows.is_empty());
        assert!(NpcGenerator::new(&shipped_tables(), &fixture.generator.own).is_err());
    }
}

#[test]
fn a_record_is_respelled_only_where_the_levels_stay_the_same() {
    let respelled = |record: &Json| {
        let fields = record.as_object().unwrap().iter().filter(|(key, value)| *key != "accuracy" || **value != 1000);
        fields.map(|(key, value)| (key.to_uppercase(), value.clone())).collect()
    };
    let records: Vec<Json> = shipped_records(Moves).iter().map(respelled).collect();
    let fixture = take_in(&Rulebook::default(), Moves, &records);
    assert!(fixture.tables == shipped_tables() && fixture.generator.own == NpcInputs::default());

    let of_tree = Rulebook::default().with_text("CARD := \"*\"\n from: moves.json");
    assert_eq!(drawn_from(&take_in(&of_tree, Moves, &records), Moves), records);
}

#[test]
fn a_cell_and_an_own_field_reach_the_grammar() {
    let mut tables = shipped_tables();
    set(&mut tables, "species.Flue Serpent.hp", "90");
    set(&mut tables, "species.Flue Serpent.fields", r#""habitat": "pond""#);
    let rulebook = Rulebook::shipped("paper").unwrap();
    let text = rulebook.text().replace("BASE := HP ~", "HABITAT := \"pond\"\nBASE := HABITAT ~ HP ~");
    let fixture =
        Fixture::with_tables(tables, NpcInputs { rulebook: rulebook.with_text(&text), ..NpcInputs::default() });
    assert!(
        levels(&fixture)
            .iter()
            .flat_map(|level| &level.npcs)
            .all(|npc| npc.name == "Flue Serpent" && npc.base.hp == 90)
    );
}

#[test]
fn a_type_chart_takes_any_multiplier_and_a_grammar_still_sees_its_codes() {
    let mut tables = shipped_tables();
    set(&mut tables, "types.Ember.multipliers", r#""Tide": 1.5, "Rime": 0.75, "Halo": 0"#);
    let typed = Fixture::with_tables(tables.clone(), NpcInputs::default());
    let given = json!({"damageTaken": {"Tide": 2, "Halo": 3}, "damageMultiplier": {"Tide": 1.5, "Rime": 0.75}});
    assert_eq!(
        take_in(&Rulebook::default(), Types, &changed(Types, given)).tables.table(Types.schema()).rows[0].texts[0],
        r#""Halo": 0, "Rime": 0.75, "Tide": 1.5"#
    );
    assert_eq!(drawn_from(&typed, Types)[0]["damageTaken"], json!({"Tide": 1, "Rime": 2, "Halo": 3}));
    // The player is of the types Ember and Gale, and Gale takes double from Rime.
    let player = levels(&typed).swap_remove(0).player.unwrap();
    assert_eq!(["Tide", "Rime", "Halo"].map(|attacker| player.factor_against(attacker)), [1.5, 1.5, 0.0]);
}

#[test]
fn a_text_that_its_column_cannot_read_is_refused_with_its_row() {
    for (key, text, words) in [
        ("moves.Stoke.boosts", "atk +7", "at most 6 stages"),
        ("moves.Stoke.boosts", "atc +1", "did you mean `atk`"),
        ("moves.Stoke.debuff", "é", "such as `atk +2, def -1`"),
        ("moves.Stoke.fields", "pp: 5", "with each key once"),
        ("moves.Stoke.fields", r#""Accuracy": 5"#, "also has a column"),
        ("types.Tide.multipliers", r#""Ember": -1"#, "from 0.01 to 100"),
    ] {
        let mut tables = shipped_tables();
        set(&mut tables, key, text);
        let error = refusal(&tables);
        assert!(error.contains(words) && error.contains(key.split('.').nth(1).unwrap()), "{error}");
    }
}
